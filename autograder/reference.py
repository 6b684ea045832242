"""The reference answers, run from the solution notebook: the one place where they are written."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from autograder import paths
from autograder.errors import CourseError
from course_lib.checking.calling import call
from course_lib.checking.marking import Paper
from course_lib.checking.spec import Exercise, draw_cases


def answer_cells(cells: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The source of each code cell that a student fills in, by its `grade_id`."""
    return {
        marks["grade_id"]: "".join(cell["source"])
        for cell in cells
        if cell["cell_type"] == "code"
        and (marks := cell["metadata"].get("nbgrader", {})).get("solution")
    }


def reference_sources(chapter: str) -> dict[str, str]:
    return answer_cells(json.loads(paths.solution_notebook(chapter).read_bytes())["cells"])


def define(sources: Mapping[str, str]) -> dict[str, Any]:
    """Run trusted answer cells, which may rely on `np` and on each other, in a new namespace."""
    namespace: dict[str, Any] = {"__name__": "notebook"}
    for source in ["import numpy as np", *sources.values()]:
        exec(source, namespace)
    return namespace


def set_paper(exercise: Exercise, reference: Mapping[str, Any], seed: int) -> Paper:
    cases = draw_cases(exercise, seed)
    expected = [call(reference[exercise.name], case.encoded) for case in cases]
    for case, outcome in zip(cases, expected, strict=True):
        if outcome.kind != "value":
            raise CourseError(
                f"The reference {exercise.name} fails on {case.group.name!r}: "
                f"{outcome.kind} {outcome.detail}"
            )
    return Paper(exercise, cases, expected)
