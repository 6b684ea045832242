"""Keep a wrong loop or recursion out of demos, which have no time limit."""

from collections.abc import Callable
from typing import Any

from course_lib.checking.student import examine, exercise_name


def only_if_right(*answers: Callable[..., Any]) -> None:
    """Raise unless every answer passes its check. Inside `needs`, that becomes one line."""
    for answer in answers:
        name = exercise_name(answer, answer.__globals__)
        if examine(name, answer, answer.__globals__).state != "passed":
            raise RuntimeError(f"{name} does not pass its check yet")
