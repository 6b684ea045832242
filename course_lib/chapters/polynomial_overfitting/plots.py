"""Chapter 2's figures of polynomial fits. Whatever is an exercise arrives as an argument."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course_lib.arrays import Array
from course_lib.chapters.polynomial_overfitting import sine
from course_lib.chapters.polynomial_overfitting.sine import GRID, NOISE, Answer
from course_lib.figures import DATA, GREY, HELD_OUT, INK, MODEL, PURPLE, TRUTH, canvas, figure
from course_lib.sliders import Control, slider
from course_lib.weight_tables import shaded_table

_DEGREE = "degree $M$"


def _sine(ax: Axes, reach: float = 1.6) -> None:
    ax.plot(GRID, sine.truth(GRID), "--", color=TRUTH, label="truth: sin(2πx)", zorder=3)
    ax.set(xlabel="input $x$", ylabel="target $t$", ylim=(-reach, reach), xticks=[0, 0.5, 1])


def _fit(ax: Axes, x: Array, t: Array, w: Array | None = None) -> None:
    _sine(ax)
    ax.scatter(x, t, s=34 if len(x) < 40 else 12, color=DATA, label="training points", zorder=5)
    if w is not None:
        ax.plot(GRID, sine.curve(w), color=MODEL, label="fit", zorder=4)


def _legend_below(fig: Figure, axes: Sequence[Axes]) -> None:
    for ax in axes:
        ax.label_outer()
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)


def _errors(ax: Axes, across: Sequence[int], train: Array, test: Array) -> None:
    ax.plot(across, train, "o-", color=DATA, label="training error", clip_on=False)
    ax.plot(across, test, "s--", color=HELD_OUT, label="test error")
    ax.axhline(NOISE**2, color=GREY, ls=":", label="noise alone, 0.09")
    ax.set_ylabel("mean squared error")


def _bundle(ax: Axes, Y: Array, reach: float = 2.0) -> None:
    first, *_ = ax.plot(GRID, Y[:25].T, color=MODEL, alpha=0.35, linewidth=0.9)
    first.set_label("single fits")
    ax.plot(GRID, Y.mean(axis=0), color=INK, linewidth=1.8, label="average fit")
    _sine(ax, reach)


@figure("Ten points scattered about one period of a sine wave.")
def points(x: Array, t: Array) -> Figure:
    fig, ax = canvas()
    _fit(ax, x, t)
    ax.legend()
    return fig


@figure("The first four powers of x, the same powers times their weights, and their wavy sum.")
def ingredients(X: Array, w: Sequence[float]) -> Figure:
    fig, (left, middle, right) = canvas(1, 3, (10, 3.4))
    names, styles = ["$1$", "$x$", "$x^2$", "$x^3$"], ["-", "--", "-.", ":"]
    colours = [GREY, DATA, PURPLE, INK]
    for column, weight, name, style, colour in zip(X.T, w, names, styles, colours, strict=True):
        left.plot(GRID, column, style, color=colour, label=name)
        middle.plot(GRID, weight * column, style, color=colour, label=f"${weight:g}$ · {name}")
    left.set(title="The columns of X", ylim=(-0.05, 1.3), yticks=[0, 0.5, 1])
    left.legend(ncols=4, loc="upper center", columnspacing=0.8, handletextpad=0.3)
    middle.set_title("Each times its weight")
    middle.legend(loc="lower left")
    right.plot(GRID, X @ w, color=MODEL)
    right.set_title("Their sum, Xw")
    for ax in (left, middle, right):
        ax.set(xlabel="input $x$", xticks=[0, 0.5, 1])
    return fig


@figure("Fits of degree 0, 1, 3 and 9. The cubic follows the sine; degree 9 swings wildly.")
def four_fits(x: Array, t: Array, weights: Mapping[int, Array]) -> Figure:
    fig, axes = canvas(1, 4, (10.5, 3.5), sharey=True)
    for ax, (degree, w) in zip(axes, weights.items(), strict=True):
        _fit(ax, x, t, w)
        ax.set_title(f"M = {degree}")
    _legend_below(fig, axes)
    return fig


@figure("A table of the four fits' weights: below 30 up to degree 3, and a million at degree 9.")
def weight_table(weights: Mapping[int, Array]) -> Figure:
    columns = {f"M = {degree}": w for degree, w in weights.items()}
    return shaded_table(columns, "The weights of the four fits")


@figure("As the degree rises, training error falls to zero; test error falls, levels, then leaps.")
def error_against_degree(degrees: Sequence[int], train: Array, test: Array) -> Figure:
    fig, ax = canvas()
    _errors(ax, degrees, train, test)
    ax.text(1.2, 0.55, "underfitting", ha="center")
    ax.text(8.6, 1.4, "overfitting", ha="right")
    ax.set(xlabel=_DEGREE, xticks=degrees, ylim=(0, None), title="Ten training points")
    ax.legend(loc="upper left")
    return fig


def explore_fit(design: Answer, fit: Answer, errors: Answer) -> None:
    x_test, t_test = sine.sample(1000, seed=1)

    def draw(degree: int, n: int) -> Figure:
        fig, ax = canvas()
        x, t = sine.sample(n, seed=2)
        _fit(ax, x, t, fit(np.asarray(design(x, degree)), t))
        (train,), (test,) = errors(x, t, x_test, t_test, [degree])
        ax.set(title=f"M = {degree}, N = {n}:  training MSE {train:.3f},  test MSE {test:.3f}")
        ax.set_ylim(-2, 2)
        ax.legend(loc="upper right")
        return fig

    slider(
        draw,
        "A polynomial of the chosen degree fitted to the chosen number of points.",
        degree=Control("degree M", range(10), 9),
        n=Control("points N", [10, 12, 15, 20, 30, 50, 100, 300], 10),
    )


@figure("Training and test error meet as N grows: high for degree 1, at the noise for 3 and 9.")
def error_against_size(errors: Answer) -> Figure:
    sizes, degrees = [12, 15, 20, 30, 50, 100, 200], [1, 3, 9]
    # Random inputs, since an even grid gives the two ends more than their share of a small sample.
    tests = [sine.scattered_sample(200, seed) for seed in range(100, 200)]
    scores = [
        [errors(*sine.scattered_sample(n, seed), *test, degrees) for seed, test in enumerate(tests)]
        for n in sizes
    ]
    fig, axes = canvas(1, 3, (10, 3.7), sharey=True)
    for ax, degree, (train, test) in zip(axes, degrees, np.median(scores, axis=1).T, strict=True):
        _errors(ax, sizes, train, test)
        ax.set(xscale="log", xlabel="training points $N$", title=f"M = {degree}", ylim=(0, 0.6))
        ax.set_xticks([12, 20, 50, 100, 200], ["12", "20", "50", "100", "200"])
        ax.minorticks_off()
    _legend_below(fig, axes)
    return fig


@figure("Refitted lines agree but miss the sine. Degree 9 fits disagree, but average to it.")
def refits(curves: Mapping[int, Array]) -> Figure:
    fig, axes = canvas(1, 3, (10, 3.8), sharey=True)
    for ax, (degree, Y) in zip(axes, curves.items(), strict=True):
        _bundle(ax, Y)
        ax.set_title(f"M = {degree}")
    _legend_below(fig, axes)
    return fig


@figure("Stacked bars by degree: constant noise, a squared bias that falls, a variance that rises.")
def decomposition(parts: Sequence[Sequence[float]]) -> Figure:
    fig, ax = canvas()
    bias, variance = np.array(parts, dtype=float).T
    degrees, floor = range(len(parts)), NOISE**2
    ax.bar(degrees, floor, color="#CCCCCC", ec="white", label="noise")
    ax.bar(degrees, bias, bottom=floor, color=DATA, ec="white", hatch="//", label="squared bias")
    tops = ax.bar(degrees, variance, bottom=floor + bias, color=MODEL, ec="white", label="variance")
    ax.bar_label(tops, [f"{total:.2f}" for total in floor + bias + variance], fontsize=10)
    ax.set(xlabel=_DEGREE, xticks=degrees, ylabel="expected error on new points")
    ax.margins(y=0.1)
    ax.legend(loc="upper center", reverse=True)
    return fig


def explore_trade_off(design: Answer, fit: Answer, decompose: Answer) -> None:
    def draw(degree: int, noise: float) -> Figure:
        fig, ax = canvas()
        Y = sine.refits(design, fit, degree, noise)
        bias, variance = decompose(sine.truth(GRID), Y)
        _bundle(ax, Y, reach=1.5 + 2 * noise)
        total = f"squared bias {bias:.4f} + variance {variance:.4f} = {bias + variance:.4f}"
        ax.set_title(f"M = {degree}, σ = {noise:g}\n{total}")
        _legend_below(fig, [ax])
        return fig

    slider(
        draw,
        "Many refits at the chosen degree and noise, with their squared bias and variance.",
        degree=Control("degree M", range(10), 5),
        noise=Control("noise σ", [0.05, 0.1, 0.3, 0.6, 1, 1.5], NOISE),
    )
