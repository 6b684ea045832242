"""Chapter 1's figures. Whatever is an exercise arrives as an argument."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course_lib.arrays import Array
from course_lib.figures import DATA, GREY, INK, MODEL, TRUTH, canvas, figure
from course_lib.sliders import Control, slider

Answer = Callable[..., Any]
_W0, _W1 = (-1.0, 17.0), (-2.0, 12.0)


def example() -> tuple[Array, Array]:
    """(x, t): 100 points with t = 10 + 5x + noise of standard deviation 1."""
    rng = np.random.RandomState(1)
    x = rng.uniform(0, 2, 100)
    return x, 10 + 5 * x + rng.normal(size=100)


def _points(ax: Axes, x: Array, t: Array, y: Array | None = None) -> None:
    ax.scatter(x, t, s=18, color=DATA, zorder=3)
    ax.set(xlabel="input $x$", ylabel="target $t$")
    if y is not None:
        ax.vlines(x, t, y, color=GREY, linewidth=0.9)
        order = np.argsort(x)
        ax.plot(x[order], np.asarray(y)[order], color=MODEL, zorder=4)


def _countries(ax: Axes, table: pd.DataFrame) -> None:
    ax.scatter(table["gdp_per_capita"], table["life_satisfaction"], s=18, color=DATA, alpha=0.8)
    ax.set(xlabel="GDP per person (US dollars)", ylabel="life satisfaction (0 to 10)")
    ax.xaxis.set_major_formatter("{x:,.0f}")


def _contours(ax: Axes, x: Array, t: Array, score: Answer, labelled: bool = False) -> None:
    """Contours of `score(w0, w1)`, with a star on the lowest point."""
    # The error is quadratic, so a few of the student's values fix the whole surface.
    coarse = [(a, b, score(a, b)) for a in np.linspace(*_W0, 4) for b in np.linspace(*_W1, 4)]
    a, b, heights = np.array(coarse, dtype=float).T
    terms = np.linalg.lstsq(np.array([a**0, a, b, a * a, a * b, b * b]).T, heights)[0]
    a, b = np.meshgrid(np.linspace(*_W0, 140), np.linspace(*_W1, 140))
    surface = np.tensordot(terms, [a**0, a, b, a * a, a * b, b * b], 1)
    levels = [60, 150, 400, 1000, 2500, 5000, 10000]
    lines = ax.contour(a, b, surface, levels, colors=GREY, linewidths=0.9)
    if labelled:
        ax.clabel(lines, levels[1:], fontsize=9, fmt="%d")
    ax.plot(*np.polyfit(x, t, 1)[::-1], "*", color=TRUTH, markersize=14, zorder=5)
    ax.set(xlabel="intercept $w_0$", ylabel="slope $w_1$", xlim=_W0, ylim=_W1, aspect="equal")


@figure("Life satisfaction against GDP per person for 145 countries: it rises, then levels off.")
def countries(table: pd.DataFrame) -> Figure:
    fig, ax = canvas()
    _countries(ax, table)
    rows = table.set_index("country")
    offsets = {
        "Finland": 5,
        "Costa Rica": 6,
        "Luxembourg": -15,
        "Afghanistan": -4,
        "Singapore": -13,
    }
    for name, lift in offsets.items():
        gdp, satisfaction = rows.loc[name].to_numpy()
        sideways = -55 if name == "Luxembourg" else 6
        ax.annotate(name, (gdp, satisfaction), (sideways, lift), textcoords="offset points")
    return fig


@figure("A line through a cloud of points, with a vertical stick from each point to the line.")
def residuals(x: Array, t: Array, y: Array) -> Figure:
    fig, ax = canvas()
    _points(ax, x, t, y)
    ax.set_title("A guess at the line, and its residuals")
    return fig


@figure("Four points around two lines. Each residual is the side of a shaded square.")
def squares(x: Array, t: Array, predictions: Sequence[Array], errors: Sequence[float]) -> Figure:
    fig, axes = canvas(1, 2, (8.5, 3.9), sharex=True, sharey=True)
    for ax, y, error in zip(axes, predictions, errors, strict=True):
        _points(ax, x, t, y)
        for across, target, miss in zip(x, t, np.asarray(y) - t, strict=True):
            ax.add_patch(Rectangle((across, target), abs(miss), miss, color=MODEL, alpha=0.2))
        total = np.sum(np.asarray(y) - t)
        ax.set(title=f"sum of residuals = {total:g},   E = {error:g}", aspect="equal")
    return fig


def explore_error(x: Array, t: Array, predict: Answer, error: Answer) -> None:
    def draw(w0: float, w1: float) -> Figure:
        fig, (left, right) = canvas(1, 2, (9, 3.8))
        y = predict(x, w0, w1)
        _points(left, x, t, y)
        left.set(title=f"One line:  E = {error(t, y):,.1f}", ylim=(0, 26))
        _contours(right, x, t, lambda a, b: error(t, predict(x, a, b)))
        right.plot(w0, w1, "o", color=MODEL, markersize=9, zorder=6)
        right.set_title("Every line: contours of E")
        return fig

    slider(
        draw,
        "A line with its residuals, beside the same line as one point on the error contours.",
        w0=Control("intercept w0", np.arange(0, 16.1, 0.25), 6),
        w1=Control("slope w1", np.arange(0, 10.1, 0.25), 4),
    )


@figure("Elliptical error contours, with arrows that cross them at right angles, pointing down.")
def downhill(x: Array, t: Array, predict: Answer, error: Answer, gradient: Answer) -> Figure:
    fig, ax = canvas(size=(6.4, 4.8))
    _contours(ax, x, t, lambda a, b: error(t, predict(x, a, b)), labelled=True)
    starts = np.array([(a, b) for a in range(1, 17, 3) for b in range(0, 12, 2)], dtype=float)
    steps = -0.0009 * np.array([gradient(x, t, a, b) for a, b in starts])
    ax.quiver(*starts.T, *steps.T, color=MODEL, angles="xy", scale_units="xy", scale=1, width=0.005)
    ax.set_title("Minus the gradient, drawn to scale")
    return fig


@figure("Two straight lines across the error contours, which cross at the lowest point.")
def flat_lines(x: Array, t: Array, predict: Answer, error: Answer, A: Array, b: Array) -> Figure:
    fig, ax = canvas(size=(6.4, 4.8))
    _contours(ax, x, t, lambda w0, w1: error(t, predict(x, w0, w1)))
    w0 = np.array(_W0)
    for row, (colour, style) in enumerate([(DATA, "-"), (MODEL, "--")]):
        w1 = (b[row] - A[row][0] * w0) / A[row][1]
        ax.plot(w0, w1, style, color=colour, label=rf"$\partial E / \partial w_{row} = 0$")
    ax.legend(loc="lower left", frameon=True, framealpha=1)
    ax.set_title("Each equation is a line of weights")
    return fig


@figure("The fitted line lies almost on the true one, and passes through the mean of the points.")
def fit_and_truth(x: Array, t: Array, w0: float, w1: float) -> Figure:
    fig, ax = canvas()
    _points(ax, x, t)
    ends = np.array([0, 2])
    ax.plot(ends, w0 + w1 * ends, color=MODEL, label=f"fitted: {w0:.2f} + {w1:.2f}x", zorder=4)
    ax.plot(ends, 10 + 5 * ends, "--", color=TRUTH, label="true: 10 + 5x", zorder=4)
    centre = r"$(\bar{x}, \bar{t})$"
    ax.plot(x.mean(), t.mean(), "P", color=INK, mec="white", ms=13, label=centre, zorder=5)
    ax.legend()
    return fig


def explore_descent(x: Array, t: Array, predict: Answer, error: Answer, descend: Answer) -> None:
    def score(w0: float, w1: float) -> Any:
        return error(t, predict(x, w0, w1))

    def draw(rate: float) -> Figure:
        fig, (left, right) = canvas(1, 2, (9, 3.8))
        path = np.array([descend(x, t, rate, steps) for steps in range(41)], dtype=float)
        _contours(left, x, t, score)
        left.plot(*path.T, "o-", color=MODEL, markersize=3.5, linewidth=1.1)
        left.set_title(f"40 steps with η = {rate:g}")
        errors = [score(*weights) for weights in path]
        right.plot(errors, color=MODEL)
        right.axhline(score(*np.polyfit(x, t, 1)[::-1]), color=TRUTH, ls="--", label="lowest E")
        right.set(xlabel="step", ylabel="E", yscale="log", ylim=(20, 1e5))
        right.set_title(f"After 40 steps:  E = {errors[-1]:,.1f}")
        right.yaxis.set_major_formatter("{x:,.0f}")
        right.minorticks_off()
        right.legend()
        return fig

    rates = [0.0002, 0.0005, 0.001, 0.002, 0.004, 0.006, 0.008, 0.009, 0.0093, 0.0095, 0.01]
    slider(
        draw,
        "The path of gradient descent across the error contours, beside the error at each step.",
        rate=Control("learning rate η", rates, 0.002),
    )


@figure("A straight line through the countries, and its residuals, which form a U.")
def country_fit(table: pd.DataFrame, y: Array) -> Figure:
    fig, (left, right) = canvas(1, 2, (9.5, 3.8))
    gdp, t = table["gdp_per_capita"].to_numpy(), table["life_satisfaction"].to_numpy()
    _countries(left, table)
    left.plot(np.sort(gdp), np.asarray(y)[np.argsort(gdp)], color=MODEL)
    left.set(title="The least-squares line", xticks=[0, 40_000, 80_000, 120_000])
    right.scatter(gdp, y - t, s=18, color=DATA, alpha=0.8)
    right.axhline(0, color=MODEL)
    right.set(xscale="log", xlabel="GDP per person (US dollars, log scale)")
    right.set(ylabel="residual $y - t$", title="Its residuals")
    right.xaxis.set_major_formatter("{x:,.0f}")
    return fig


@figure("Against the logarithm of GDP, the countries lie along a straight line.")
def country_log_fit(table: pd.DataFrame, y: Array) -> Figure:
    fig, ax = canvas()
    ax.set_xscale("log")
    _countries(ax, table)
    gdp = table["gdp_per_capita"].to_numpy()
    ax.plot(np.sort(gdp), np.asarray(y)[np.argsort(gdp)], color=MODEL)
    ax.set(xlabel="GDP per person (US dollars, log scale)", title="The same method, a better input")
    return fig
