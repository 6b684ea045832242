"""One package a chapter, found by name: `01_line_fit` is `line_fit`, with `specs` and `plots`."""

import functools
import importlib
from collections.abc import Sequence
from pathlib import Path

from course_lib.checking.spec import Exercise

_HERE = Path(__file__).parent


def package(chapter: str) -> str:
    return chapter.lstrip("0123456789_")


def packages() -> list[str]:
    return sorted(path.parent.name for path in _HERE.glob("*/specs.py"))


def folder(chapter: str) -> Path:
    return _HERE / package(chapter)


def checks_path(chapter: str) -> Path:
    return folder(chapter) / "checks.json"


def exercises(chapter: str) -> Sequence[Exercise]:
    """A chapter's exercises, in the order in which they are taught."""
    specs = importlib.import_module(f"{__name__}.{package(chapter)}.specs")
    listed: Sequence[Exercise] = specs.EXERCISES
    return listed


@functools.cache
def chapter_of(exercise: str) -> str:
    for chapter in packages():
        if any(spec.name == exercise for spec in exercises(chapter)):
            return chapter
    raise LookupError(exercise)
