"""A chapter's `checks.json`: public cases, and what the reference and each mistake return.

The inputs are stored too, because NumPy may change its random streams between versions.
"""

import functools
import json
from dataclasses import dataclass

from course_lib import chapters
from course_lib.checking.calling import Outcome
from course_lib.checking.marking import Paper
from course_lib.checking.spec import Case


@dataclass(frozen=True)
class KnownMistake:
    name: str
    hint: str
    section: str
    outcomes: list[Outcome]


@dataclass(frozen=True)
class PublicPaper(Paper):
    parameters: list[str]
    mistakes: list[KnownMistake]


@functools.cache
def public_papers(chapter: str) -> dict[str, PublicPaper]:
    stored = json.loads(chapters.checks_path(chapter).read_bytes())
    papers = {}
    for exercise in chapters.exercises(chapter):
        entry, groups = stored[exercise.name], {group.name: group for group in exercise.groups}
        papers[exercise.name] = PublicPaper(
            exercise,
            [Case(groups[group], encoded) for group, encoded in entry["cases"]],
            [Outcome("value", encoded) for encoded in entry["expected"]],
            entry["parameters"],
            [
                KnownMistake(name, hint, section, [Outcome(*outcome) for outcome in outcomes])
                for name, hint, section, outcomes in entry["mistakes"]
            ],
        )
    return papers


def store(chapter: str, papers: list[PublicPaper]) -> None:
    entries = {
        paper.exercise.name: {
            "parameters": paper.parameters,
            "cases": [[case.group.name, case.encoded] for case in paper.cases],
            "expected": [outcome.detail for outcome in paper.expected],
            "mistakes": [
                [m.name, m.hint, m.section, [[o.kind, o.detail] for o in m.outcomes]]
                for m in paper.mistakes
            ],
        }
        for paper in papers
    }
    chapters.checks_path(chapter).write_bytes(json.dumps(entries).encode() + b"\n")
    public_papers.cache_clear()
