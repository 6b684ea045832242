"""The rows that a verdict shows of a failure: the input, what came back, and what should have."""

import functools
import pprint
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.checking import plain
from course_lib.checking.calling import Outcome
from course_lib.checking.memory import remembered_if_small
from course_lib.checking.plots import illustration
from course_lib.checking.scoring import Trial, failed_groups
from course_lib.checking.stored import PublicSuite
from course_lib.checking.tables import is_table

_MAX_SHOWN = 900


def evidence_rows(
    suite: PublicSuite, trials: Sequence[Trial], first: Trial
) -> list[tuple[str, str]]:
    """(label, text) for the groups that pass and fail, and for the `first` trial with a fault."""
    failed = failed_groups(trials)
    passed = [group.name for group in suite.exercise.groups if group.name not in failed]
    rows = [
        ("Passes on", "; ".join(passed)),
        ("Fails on", "; ".join(failed)),
        ("Input", _shown_input(first.case.encoded, tuple(suite.parameters))),
    ]
    if first.outcome.kind == "value":
        if not illustration.is_plot(suite.exercise):
            rows.append(("Returned", _shown_result(first.outcome)))
            if not suite.exercise.open_ended:
                rows.append(("Expected", _shown_result(first.expected)))
        rows.append(("Difference", str(first.fault)[:_MAX_SHOWN]))
    elif first.outcome.kind == "error":
        rows.append(("Raised", first.outcome.detail))
    rows.append(("Printed", first.outcome.printed.rstrip()))
    return [(label, text) for label, text in rows if text]


# Printing arrays is slow, and a class fails on the same few cases.
@functools.lru_cache(maxsize=256)
def _shown_input(encoded: str, parameters: tuple[str, ...]) -> str:
    inputs = zip(parameters, plain.decode(encoded), strict=False)
    return "\n".join(_shown(value, f"{name} = ") for name, value in inputs)


@remembered_if_small(1024)
def _shown_result(outcome: Outcome) -> str:
    return _shown(outcome.value)


class _Printer(pprint.PrettyPrinter):
    """Prints each array once, where `pprint` would do so again for every level of nesting."""

    @functools.cached_property
    def _printed(self) -> dict[int, tuple[str, bool, bool]]:
        return {}

    def format(self, value: Any, *context: Any) -> tuple[str, bool, bool]:
        if not isinstance(value, np.ndarray):
            return super().format(value, *context)
        if id(value) not in self._printed:
            self._printed[id(value)] = super().format(value, *context)
        return self._printed[id(value)]


def _shown(value: Any, prefix: str = "") -> str:
    with np.printoptions(precision=6, threshold=80, linewidth=80, suppress=True, legacy="1.25"):
        text = _Printer(compact=True, sort_dicts=False).pformat(value)
    text = re.sub(r"\d+\.\d{9,}", lambda digits: f"{float(digits[0]):.8g}", text)
    text = re.sub(r"(?<!\[\]),\s+dtype=int64\)", ")", text)  # as a 32-bit NumPy adds
    text = text if len(text) <= _MAX_SHOWN else text[:_MAX_SHOWN] + " …"
    if is_table(value):  # its columns line up only if all its lines begin alike
        return f"{prefix.rstrip()}\n{text}" if prefix else text
    return prefix + textwrap.indent(text, " " * len(prefix)).lstrip()
