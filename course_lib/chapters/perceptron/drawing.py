"""What chapter 4's figures share: two classes of points, a boundary, and a run of updates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from course_lib.arrays import Array
from course_lib.figures import DATA, GREY, INK, MODEL, PURPLE

Answer = Callable[..., Any]
CLASSES = [(-1, DATA, "o"), (1, PURPLE, "^")]


@dataclass(frozen=True)
class Step:
    """The weights just after `row` caused an update. The start has no row."""

    w: Array
    b: float
    epoch: int = 0
    row: int | None = None


def updates(
    X: Array, t: Array, start: Step, rate: float, epochs: int, update: Answer
) -> list[Step]:
    """The start, then every change that the student's `update` makes."""
    steps = [start]
    for visit in range(epochs * len(X)):
        epoch, row = divmod(visit, len(X))
        w, b = update(steps[-1].w.copy(), steps[-1].b, X[row], t[row], rate)
        if not np.allclose(w, steps[-1].w) or not np.isclose(b, steps[-1].b):
            steps.append(Step(np.array(w, dtype=float), float(b), epoch + 1, row))
    return steps


def wrong(X: Array, t: Array, w: Array, b: float, predict: Answer) -> Array:
    return np.asarray(np.asarray(predict(X, np.asarray(w), b)) != t)


def square(ax: Axes, low: float = -3, high: float = 3, labelled: bool = True) -> None:
    ax.set(xlim=(low, high), ylim=(low, high), aspect="equal")
    if labelled:
        ax.set(xlabel="$x_1$", ylabel="$x_2$")
    else:
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=GREY)


def points(
    ax: Axes, X: Array, t: Array, size: float = 45, names: Sequence[str] = ("t = −1", "t = +1")
) -> None:
    for (label, colour, marker), name in zip(CLASSES, names, strict=True):
        x1, x2 = X[t == label].T
        ax.scatter(x1, x2, s=size, color=colour, marker=marker, label=name, zorder=3)


def rings(ax: Axes, X: Array, size: float = 220) -> None:
    ax.scatter(
        X[:, 0], X[:, 1], s=size, facecolors="none", edgecolors=INK, linewidths=1.3, zorder=4
    )


def boundary(ax: Axes, w: Array, b: float, old: bool = False, label: str | None = None) -> None:
    """The line where the score is zero, with the +1 side shaded. Set the limits first."""
    w = np.asarray(w, dtype=float)
    if not (w.any() and np.isfinite(w).all()):
        return
    normal = w / np.hypot(*w)
    foot, along = -b * normal / np.hypot(*w), 100 * normal[::-1] * [1, -1]
    ends = np.array([foot - along, foot + along])
    if old:
        ax.plot(*ends.T, "--", color=GREY, linewidth=1.5, label=label)
    else:
        ax.plot(*ends.T, color=MODEL, label=label)
        side = np.vstack([ends, ends[::-1] + 100 * normal])
        ax.fill(*side.T, color=PURPLE, alpha=0.12, linewidth=0)


def arrow(ax: Axes, tail: Any, head: Any, colour: str = INK) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", head, tail, arrowprops=style, zorder=5)


def move(ax: Axes, X: Array, t: Array, steps: Sequence[Step], k: int, size: float = 45) -> None:
    """Update `k`: the boundary before and after it, and a ring on the sample that caused it."""
    points(ax, X, t, size)
    boundary(ax, steps[k].w, steps[k].b)
    if (row := steps[k].row) is not None:
        boundary(ax, steps[k - 1].w, steps[k - 1].b, old=True)
        rings(ax, X[[row]], 5 * size)


def counts(ax: Axes, values: Any, xlabel: str, ylabel: str, first: int = 1) -> None:
    steps = first + np.arange(len(values))
    ax.plot(steps, values, "o-", color=MODEL, markersize=4, linewidth=1.3, clip_on=False)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.set_ylim(bottom=0)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
