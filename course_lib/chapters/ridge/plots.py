"""Chapter 3's figures of data. Whatever is an exercise arrives as an argument."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course_lib.arrays import Array
from course_lib.chapters.ridge.geometry import (
    balls,
    decay,
    explore_kink,
    explore_net,
    shrinkage,
    staircase,
)
from course_lib.figures import DATA, GREY, HELD_OUT, INK, MODEL, PALETTE, TRUTH, canvas, figure
from course_lib.sliders import Control, slider
from course_lib.weight_tables import shaded_table

# The lesson reaches every figure through this module.
__all__ = ["balls", "decay", "explore_kink", "explore_net", "shrinkage", "staircase"]

_GRID = np.linspace(0, 1, 201)
_SINE = np.sin(2 * np.pi * _GRID)


def _curve(w: Array) -> Array:
    return np.asarray(np.polynomial.polynomial.polyval(_GRID, w))


def _fit(ax: Axes, x: Array, t: Array, w: Array, title: str, level: float = 0) -> None:
    ax.plot(_GRID, level + _SINE, "--", color=TRUTH, linewidth=1.6, label="truth")
    ax.plot(_GRID, _curve(w), color=MODEL, label="fit")
    ax.scatter(x, t, s=30, color=DATA, zorder=3, label="data")
    ax.set(xlabel="input $x$", ylim=(level - 1.7, level + 1.7), title=title)
    if ax.get_subplotspec().is_first_col():  # type: ignore[union-attr]
        ax.set_ylabel("target $t$")
        ax.legend(loc="lower left")


@figure("A wild polynomial through ten points, and its ten terms, which reach a million.")
def symptom(x: Array, t: Array, w: Array) -> Figure:
    fig, (left, right) = canvas(1, 2, (9, 3.7))
    _fit(left, x, t, w, "Degree 9, by least squares")
    for power, weight in enumerate(w):
        right.plot(_GRID, weight * _GRID**power, color=GREY, linewidth=1.2)
        if abs(weight) > 1e5:
            right.text(1.01, weight, f"$w_{power} x^{power}$", va="center", fontsize=10)
    right.plot(_GRID, _curve(w), color=MODEL, label="their sum: the curve on the left")
    right.set(xlabel="input $x$", xlim=(0, 1.13), title="Its ten terms")
    right.yaxis.set_major_formatter("{x:,.0f}")
    right.legend(loc="upper left")
    return fig


@figure("Three fits: wild with no penalty, close to the sine with a little, flat with a lot.")
def fits(x: Array, t: Array, weights: Mapping[str, Array]) -> Figure:
    fig, axes = canvas(1, len(weights), (10, 3.4), sharey=True)
    for ax, (title, w) in zip(axes, weights.items(), strict=True):
        _fit(ax, x, t, w, title)
    return fig


@figure("A table of the ten weights at three penalties: up to a million, under 100, and under 1.")
def weight_table(weights: Mapping[str, Array]) -> Figure:
    return shaded_table(weights, "The ten weights")


def explore_lambda(x: Array, t: Array, fit: Callable[[float], Array]) -> None:
    def draw(exponent: float) -> Figure:
        fig, (left, right) = canvas(1, 2, (9, 3.7))
        w = np.asarray(fit(10.0**exponent))
        training = np.mean((np.polynomial.polynomial.polyval(x, w) - t) ** 2)
        _fit(
            left, x, t, w, f"Mean squared gap to the sine: {np.mean((_curve(w) - _SINE) ** 2):.3f}"
        )
        # Drawn as exponents, since a logarithmic axis is slow to lay out.
        right.bar(range(len(w)), np.log10(abs(w) + 1e-9) + 4, bottom=-4, color=MODEL)
        right.set_yticks([-2, 0, 2, 4, 6], ["0.01", "1", "100", "10,000", "1,000,000"])
        right.set(xlabel="power of $x$", ylabel="size of weight", xticks=range(10), ylim=(-4, 6.3))
        right.set_title(f"λ = {10.0**exponent:g}:  training MSE {training:.3f}")
        return fig

    slider(
        draw,
        "The degree-9 fit at one value of λ, beside the sizes of its weights.",
        exponent=Control("log₁₀ λ", range(-13, 3), -2),
    )


@figure("With every target raised by 10, the penalised bias spoils the fit; the free one does not.")
def raised(x: Array, t: Array, weights: Mapping[str, Array], level: float) -> Figure:
    fig, axes = canvas(1, 2, (9, 3.6), sharey=True)
    for ax, (title, w) in zip(axes, weights.items(), strict=True):
        _fit(ax, x, t, w, f"{title}:  $w_0$ = {w[0]:.2f}", level)
        ax.set_ylim(level - 2.6, level + 1.5)
    return fig


@figure("Predictions under two choices of unit: they differ on raw features, and agree on scaled.")
def units(predictions: Mapping[str, Sequence[Array]]) -> Figure:
    fig, axes = canvas(1, 2, (8.2, 4.1), sharex=True, sharey=True)
    for ax, (title, (first, second)) in zip(axes, predictions.items(), strict=True):
        ax.axline((150, 150), slope=1, color=GREY, linewidth=1)
        ax.scatter(first, second, s=10, color=MODEL, alpha=0.7, zorder=3)
        ax.set(title=title, xlabel="prediction, with bmi in kg/m²", aspect="equal")
    axes[0].set_ylabel("prediction, with bmi in kg/cm²")
    return fig


@figure("As λ grows the training error only rises, while the validation error dips, then rises.")
def validation(lams: Array, training: Array, held_out: Array, best: float) -> Figure:
    fig, ax = canvas()
    ax.plot(lams, held_out, "s-", color=HELD_OUT, markersize=5, label="validation")
    ax.plot(lams, training, "o-", color=DATA, markersize=5, label="training")
    ax.axvline(best, color=INK, linestyle=":", linewidth=1.4, label=f"your choice: λ = {best:.3g}")
    ax.set(xscale="log", xlabel="penalty λ", ylabel="mean squared error", ylim=(0, None))
    ax.text(0.02, 0.03, "overfits", transform=ax.transAxes)
    ax.text(0.98, 0.03, "underfits", transform=ax.transAxes, ha="right")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 0.15))
    return fig


def _style(feature: int) -> dict[str, Any]:
    return {"color": PALETTE[feature % 5], "linestyle": "-" if feature < 5 else "--"}


def _paths(ax: Axes, strengths: Array, weights: Array, names: Sequence[str]) -> None:
    """One line for each feature, named at its left end. `strengths` ascends."""
    ax.plot(strengths[[0, -1]], [0, 0], color=GREY, linewidth=0.8)
    height = -np.inf
    for d in np.argsort(weights[0]):
        ax.plot(strengths, weights[:, d], linewidth=1.8, **_style(d))
        height = max(weights[0, d], height + 3.3)  # keeps neighbouring names apart
        ax.annotate(
            names[d],
            (strengths[0], weights[0, d]),
            (strengths[0] / 1.35, height),
            ha="right",
            va="center",
            fontsize=10,
            arrowprops={"arrowstyle": "-", "color": _style(d)["color"], "relpos": (1, 0.5)},
        )
    ax.set(xscale="log", xlim=(strengths[0] / 2.8, strengths[-1]), ylim=(-41, 41), ylabel="weight")


@figure("Ten ridge weights against λ. All fade towards zero together, and none stays at zero.")
def ridge_path(lams: Array, weights: Sequence[Array], names: Sequence[str]) -> Figure:
    fig, ax = canvas(size=(8, 4.4))
    _paths(ax, lams, np.array(weights), names)
    ax.set(xlabel="penalty λ", title="The ridge path")
    return fig


@figure("Ten lasso weights against α. They reach zero one after another, and bmi is the last.")
def lasso_path(X: Array, t: Array, names: Sequence[str], yours: Mapping[float, Array]) -> Figure:
    from sklearn.linear_model import lars_path

    # The path is straight between its corners, so these few points give all of it.
    scaled, _, corners = lars_path(X, t, method="lasso")
    knots = 2 * len(X) * scaled[::-1]
    alphas = np.geomspace(10, 60_000, 600)
    weights = np.column_stack([np.interp(alphas, knots, row[::-1]) for row in corners])
    fig, (top, bottom) = canvas(2, 1, (8, 6.8), sharex=True, height_ratios=[2, 1])
    _paths(top, alphas, weights, names)
    dots = [(alpha, weight) for alpha, w in yours.items() for weight in w]
    top.scatter(*np.transpose(dots), s=26, fc="none", ec=INK, zorder=4, label="your lasso")
    top.legend(loc="lower right")
    top.set_title("The lasso path")
    used = abs(weights) > 1e-9
    order = np.argsort([alphas[column].max(initial=0) for column in used.T])
    for row, d in enumerate(order):
        bottom.fill_between(alphas, row - 0.3, row + 0.3, used[:, d], color=_style(d)["color"])
    bottom.set_yticks(range(len(order)), [names[d] for d in order], fontsize=10)
    bottom.set(xlabel="penalty α", title="Where each weight is not zero")
    return fig


@figure("Weights with bmi entered twice. The elastic net gives the two copies equal weights.")
def twins(names: Sequence[str], weights: Mapping[str, Array]) -> Figure:
    fig, axes = canvas(1, 2, (8.5, 3.2), sharey=True)
    for ax, (title, w) in zip(axes, weights.items(), strict=True):
        ax.bar_label(ax.bar(names, w, color=[MODEL, MODEL, GREY, GREY]), fmt="%.1f")
        ax.set_title(title)
        ax.margins(y=0.12)
    axes[0].set_ylabel("weight")
    return fig
