"""The hidden test, as stock nbgrader runs it: unconfined, in the student's own kernel."""

import functools
import json
import sys
from collections.abc import Mapping
from typing import Any

from autograder import paths, reference
from autograder.seeds import new_seed
from course_lib import chapters
from course_lib.checking import marking
from course_lib.checking.calling import local_answer
from course_lib.checking.reading import read
from course_lib.checking.student import exercise_name

# The grader waits longer than `check`, because its machine may be slower than the student's.
PATIENCE = 3


def hidden_test(answer: Any) -> float:
    """The marks that `answer` earns, under the seed in COURSE_SEED or else a random one."""
    notebook = sys._getframe(1).f_globals
    name = exercise_name(answer, notebook)
    chapter = chapters.chapter_of(name)
    answers, points = _solutions(chapter)
    exercise = next(spec for spec in chapters.exercises(chapter) if spec.name == name)
    seed = int(new_seed())
    share = earned(reference.set_paper(exercise, answers, seed), answer, notebook)
    return marking.marks(points[f"test_{name}"], share)


def earned(paper: marking.Paper, answer: Any, notebook: Mapping[str, Any]) -> float:
    """The fraction of the marks that a function in this process earns."""
    exercise = paper.exercise
    if read(answer, notebook, exercise.forbids).library:
        return 0.0
    trials = marking.sit(paper, local_answer(answer, exercise.seconds * PATIENCE))
    return marking.share(exercise, trials)


@functools.cache
def _solutions(package: str) -> tuple[dict[str, Any], dict[str, float]]:
    chapter = next(name for name in paths.chapter_names() if chapters.package(name) == package)
    cells = json.loads(paths.solution_notebook(chapter).read_bytes())["cells"]
    graded = (cell["metadata"].get("nbgrader", {}) for cell in cells)
    points = {marks["grade_id"]: float(marks["points"]) for marks in graded if "points" in marks}
    return reference.define(reference.answer_cells(cells)), points
