"""Call an answer once, and record what happened as plain data."""

import contextlib
import functools
import io
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from course_lib.checking import kinds, plain
from course_lib.checking.spec import Case
from course_lib.checking.time_limit import OutOfTime, time_limit

Kind: TypeAlias = Literal[
    "value", "changed_input", "not_plain", "error", "unfinished", "timeout", "crash"
]
MAX_TEXT = 600
# Steps allowed for each second that an exercise allows. Right answers take a few thousand at most.
STEPS_A_SECOND = 400_000


@dataclass(frozen=True)
class Outcome:
    """How one call ended, and what it printed.

    `detail` is the encoded result if `kind` is "value", and otherwise says what went wrong.
    """

    kind: Kind
    detail: str = ""
    printed: str = ""

    @functools.cached_property
    def value(self) -> Any:
        return plain.decode(self.detail)


Answer: TypeAlias = Callable[[Case], Outcome]


class _FirstLines(io.StringIO):
    """Keeps the beginning of what is printed, and drops the rest."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


def step_budget(seconds: float) -> int:
    """The steps allowed to a call of an exercise that allows it `seconds`."""
    return round(seconds * STEPS_A_SECOND)


def call(function: Callable[..., Any], encoded: str, limit: time_limit | None = None) -> Outcome:
    """Call `function` on its own copy of the `encoded` arguments, within `limit` if given."""
    arguments = plain.decode(encoded)
    printed = _FirstLines()
    try:
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            kinds.prepared_call(function, arguments) as make_call,
            limit or contextlib.nullcontext(),
        ):
            result = plain.encode(make_call())
    except OutOfTime:
        if not (limit and limit.was_reached):
            raise  # it is an enclosing limit's
        return Outcome("timeout", "", printed.getvalue())
    except plain.NotPlainError as error:
        return Outcome("not_plain", str(error), printed.getvalue())
    except NotImplementedError:
        return Outcome("unfinished")
    except (Exception, SystemExit) as error:
        return Outcome("error", _describe(error, function), printed.getvalue())
    if limit and limit.was_reached:  # the answer caught the error, and gave up
        return Outcome("timeout", "", printed.getvalue())
    if _changed(arguments, encoded):
        return Outcome("changed_input", "", printed.getvalue())
    return Outcome("value", result, printed.getvalue())


def local_answer(function: Callable[..., Any], seconds: float, steps: int | None = None) -> Answer:
    """An answer that runs in this process, with a limit on each call's time and steps.

    `steps` defaults to the budget that goes with `seconds`.
    """
    budget = step_budget(seconds) if steps is None else steps
    notebook = _notebook_of(function)

    def answer(case: Case) -> Outcome:
        return call(function, case.encoded, time_limit(seconds, budget, notebook))

    return answer


def _notebook_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The globals of the student's code: the function's own or, if it is wrapped, the kernel's."""
    notebook: dict[str, Any] = getattr(function, "__globals__", vars(sys.modules["__main__"]))
    return notebook


def _changed(arguments: Any, encoded: str) -> bool:
    try:
        return plain.encode(arguments) != encoded
    except plain.NotPlainError:
        return True


def _describe(error: BaseException, function: Callable[..., Any]) -> str:
    """The error, then the last line of the student's own code that it passed through."""
    summary = f"{type(error).__name__}: {error}"[: MAX_TEXT // 2]
    notebook = getattr(function, "__globals__", None)
    own = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is notebook]
    line = traceback.StackSummary.extract(iter(own[-1:]))[0].line if own else None
    return f"{summary}\nat the line: {line}"[:MAX_TEXT] if line else summary
