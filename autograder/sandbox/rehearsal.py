"""Do once, in the warm parent, what each fork would otherwise be the first to do.

Libraries import parts of themselves and fill their caches on first use, and Python tunes a function
once it has run a few times. None of the code here is an exercise's answer.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.sandbox.shell import GradingShell
from course_lib.checking import calling, plain, reading
from course_lib.checking.plots.illustration import is_plot
from course_lib.checking.stored import PublicSuite
from course_lib.checking.time_limit import time_limit

_REPEATS = 20
_NUMBERS = """
def answer(matrix, *rest):
    return np.linalg.solve(matrix, matrix @ np.exp(matrix)), np.mean(matrix), np.unique(matrix)
"""


def rehearse(shell: GradingShell, suites: Sequence[PublicSuite]) -> None:
    """Get ready for the calls that these exercises will bring."""
    namespace: dict[str, Any] = {"np": np}
    exec(_NUMBERS, namespace)
    for _ in range(_REPEATS):
        shell.run_quietly("pass")
        reading.read(namespace["answer"], namespace)
        reading.is_stub(namespace["answer"])
        _call(namespace["answer"], np.eye(2), [1.0, 2], {"a": np.ones(2)})
    if any(plain.holds_table(case.encoded) for suite in suites for case in suite.cases):
        _call(_summarise, _table())
    if plots := [suite for suite in suites if is_plot(suite.exercise)]:
        from course_lib.checking.plots.surface import SPARE_AXES

        _call(_draw, plain.AXES)
        SPARE_AXES.make(2 * max(len(suite.cases) for suite in plots))  # the hidden cases too


def _call(function: Callable[..., Any], *arguments: Any) -> None:
    limit = time_limit(60, 10, {}, supervised=True)
    calling.call(function, plain.encode(arguments), limit)


def _table() -> Any:
    import pandas as pd

    return pd.DataFrame({"kind": ["a", "b"], "x": [1, 2], "y": [0.5, 1.5]})


def _summarise(table: Any) -> Any:
    return table.pivot_table("y", "kind", "x"), table[table["x"] > 1].groupby("kind")["y"].mean()


def _draw(axes: Any) -> None:
    axes.plot([0, 1], label="a")
    axes.scatter([0], [1], label="b")
    axes.bar(["c"], [1])
    axes.legend()
    if "pandas" in sys.modules:
        _table().plot(ax=axes)
