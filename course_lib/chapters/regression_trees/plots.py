"""Chapter 6's figures. Whatever is an exercise arrives as an argument."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course_lib.arrays import Array
from course_lib.chapters.regression_trees.drawing import diagram, outlines
from course_lib.chapters.regression_trees.regions import Box, Tree, count_leaves, regions
from course_lib.figures import DATA, GREY, HELD_OUT, INK, MODEL, PURPLE, TRUTH, canvas, figure
from course_lib.sliders import Control, slider

Answer = Callable[..., Any]
_SQUARE = Box(np.zeros(2), np.full(2, 10.0))
_PRICE = "median house value (100,000 dollars)"


def _points(ax: Axes, X: Array, t: Array) -> None:
    ax.scatter(X[:, 0], t, s=14, color=DATA, alpha=0.7)
    ax.set(xlabel="input $x$", ylabel="target $t$", ylim=(-0.5, 10))


def _pieces(ax: Axes, X: Array, t: Array, cuts: Sequence[float], degree: int) -> None:
    """A separate polynomial between each cut and the next."""
    _points(ax, X, t)
    x = X[:, 0]
    for low, high in zip([0, *cuts], [*cuts, 10], strict=True):
        inside = (low < x) & (x <= high)
        w = np.polyfit(x[inside], t[inside], degree)
        ax.plot([low, high], np.polyval(w, [low, high]), color=MODEL)
    for cut in cuts:
        ax.axvline(cut, color=INK, ls=":", lw=1.3)


def _fit(ax: Axes, X: Array, t: Array, tree: Tree, predict: Answer, beyond: float = 0) -> None:
    _points(ax, X, t)
    view = Box(_SQUARE.low[:1] - beyond, _SQUARE.high[:1] + beyond)
    boxes = [box for box, _ in regions(tree, view)]
    ends = np.array([[box.low[0] + 1e-9, box.high[0]] for box in boxes])
    y = np.reshape(predict(tree, ends.reshape(-1, 1)), ends.shape)
    ax.plot(ends.T, y.T, color=MODEL)
    ax.vlines(ends[:-1, 1], 0, 1, GREY, ":", lw=1, transform=ax.get_xaxis_transform(), zorder=0)


def _mse(tree: Tree, predict: Answer, X: Array, t: Array) -> float:
    return float(np.mean((predict(tree, X) - t) ** 2))


def _shade(ax: Axes, tree: Tree, view: Box, dots: Any, alpha: float = 1) -> None:
    """Fill each constant leaf's box on the colour scale of `dots`."""
    for box, leaf in regions(tree, view):
        across, up = zip(box.low, box.high, strict=True)
        ax.fill_between(across, *up, color=dots.to_rgba(leaf["value"]), alpha=alpha, zorder=0)


def _plane(ax: Axes, X: Array, t: Array) -> Any:
    ax.set(xlabel="feature 0", ylabel="feature 1", aspect="equal")
    return ax.scatter(X[:, 0], X[:, 1], c=t, s=16)


def _map(ax: Axes, longitude: Any, latitude: Any, prices: Any) -> Any:
    ax.set(xlabel="longitude", ylabel="latitude", aspect=1.25)
    return ax.scatter(longitude, latitude, c=prices, s=5, vmin=0.5, vmax=4.5, linewidths=0)


@figure("A map of California's districts. Prices are high around San Francisco and Los Angeles.")
def price_map(table: pd.DataFrame) -> Figure:
    fig, ax = canvas(size=(6.4, 5.2))
    dots = _map(ax, table["Longitude"], table["Latitude"], table["MedHouseVal"])
    fig.colorbar(dots, label=_PRICE, extend="both")
    for name, place, text in [
        ("San Francisco", (-122.5, 37.7), (-124.6, 35.9)),
        ("Los Angeles", (-118.5, 34.0), (-121.8, 32.9)),
        ("Central Valley", (-119.8, 36.8), (-118.2, 38.8)),
    ]:
        ax.annotate(name, place, text, arrowprops={"arrowstyle": "-", "color": INK})
    return fig


@figure("A zigzag of points fitted by one line, by three constants and by three lines.")
def local_models(X: Array, t: Array) -> Figure:
    fig, axes = canvas(1, 3, (10, 3.3), sharey=True)
    panels = [("One line", [], 1), ("Three constants", [3, 7], 0), ("Three lines", [3, 7], 1)]
    for ax, (title, cuts, degree) in zip(axes, panels, strict=True):
        _pieces(ax, X, t, cuts, degree)
        ax.set_title(title)
        ax.label_outer()
    return fig


def explore_cut(X: Array, t: Array, error: Answer) -> None:
    cuts = np.arange(0.25, 9.8, 0.25)
    errors = {cut: float(error(t[X[:, 0] <= cut], t[X[:, 0] > cut])) for cut in cuts}

    def draw(cut: float) -> Figure:
        fig, (left, right) = canvas(1, 2, (9, 3.6))
        _pieces(left, X, t, [cut], 0)
        left.set_title(f"One cut:  S = {errors[cut]:.1f}")
        right.plot(cuts, list(errors.values()), color=GREY)
        right.plot(cut, errors[cut], "o", color=MODEL, markersize=9)
        right.set(xlabel="threshold $θ$", ylabel="$S$", title="S for each threshold")
        return fig

    slider(
        draw,
        "Two constants either side of a cut, beside the error of every cut, which has three dips.",
        cut=Control("threshold θ", cuts, 4),
    )


@figure("A noisy step. The sum of squares is lowest at the step, the sum of variances at an end.")
def two_scores(t: Array, weighted: Sequence[float], unweighted: Sequence[float]) -> Figure:
    fig, (first, *others) = canvas(1, 3, (10, 3.2))
    first.scatter(np.arange(1, len(t) + 1), t, s=14, color=DATA)
    first.set(xlabel="row, in order of $x$", ylabel="target $t$", title="A step after row 40")
    panels = {"Sums of squares, added": weighted, "Variances, added": unweighted}
    for ax, (title, scores) in zip(others, panels.items(), strict=True):
        ax.plot(np.arange(1, len(t)), scores, color=GREY)
        ax.plot(np.argmin(scores) + 1, min(scores), "o", color=MODEL, markersize=9)
        ax.set(xlabel="rows on the left", ylabel="score", title=title)
    return fig


@figure("Points in a square with the best cut across them, and the error of every candidate cut.")
def search(X: Array, t: Array, split: Any, thresholds: Answer, error: Answer) -> Figure:
    fig, (left, right) = canvas(1, 2, (9.5, 3.9))
    fig.colorbar(_plane(left, X, t), label="target $t$")
    feature, threshold = split
    (left.axhline if feature else left.axvline)(threshold, color=MODEL)
    left.set_title(f"Best: feature {feature} ≤ {threshold:.2f}")
    for column, (x, colour, style) in enumerate(zip(X.T, (PURPLE, INK), ("--", "-"), strict=True)):
        cuts = list(thresholds(x, 1))
        errors = [error(t[x <= cut], t[x > cut]) for cut in cuts]
        right.plot(cuts, errors, style, color=colour, label=f"feature {column}")
    right.set(xlabel="threshold $θ$", ylabel="$S$", title="All the candidates")
    right.legend()
    return fig


@figure("A tree with three leaves, beside the three boxes into which it divides a square.")
def tree_and_boxes(tree: Tree, predict: Answer) -> Figure:
    fig, (left, right) = canvas(1, 2, (9.5, 3.9))
    diagram(left, tree, ["x[0]", "x[1]"])
    grid = np.stack(np.meshgrid(*[np.arange(0.1, 10, 0.2)] * 2), axis=-1)
    y = np.reshape(predict(tree, grid.reshape(-1, 2)), grid.shape[:2])
    fig.colorbar(right.imshow(y, origin="lower", extent=(0, 10, 0, 10)), label="prediction $y$")
    outlines(right, tree, _SQUARE)
    right.set(xlabel="feature 0", ylabel="feature 1")
    return fig


@figure("Lines fitted either side of the cut that each criterion chooses on a single peak.")
def two_criteria(X: Array, t: Array, by_variance: Any, by_lines: Any) -> Figure:
    fig, axes = canvas(1, 2, (9, 3.5), sharey=True)
    for ax, name, split in zip(axes, ("Variance", "Linear"), (by_variance, by_lines), strict=True):
        _pieces(ax, X, t, [split[1]], 1)
        ax.set(title=f"{name} criterion: cut at {split[1]:.2f}", xlim=(0, 7))
        ax.label_outer()
    return fig


def explore_growth(
    training: tuple[Array, Array], held_out: tuple[Array, Array], grow: Answer, predict: Answer
) -> None:

    def draw(max_depth: int, min_leaf: int) -> Figure:
        fig, (left, right) = canvas(1, 2, (9.5, 3.7), width_ratios=[3, 2])
        tree = grow(*training, max_depth, min_leaf, "variance")
        _fit(left, *training, tree, predict)
        seen, unseen = (_mse(tree, predict, *rows) for rows in (training, held_out))
        left.set_title(f"MSE: training {seen:.2f}, validation {unseen:.2f}")
        diagram(right, tree)
        right.set_title(f"Leaves: {count_leaves(tree)}")
        return fig

    slider(
        draw,
        "A staircase fitted to the zigzag, beside the shape of the tree that makes it.",
        max_depth=Control("max_depth", [0, 1, 2, 3, 4, 5, 6, 8, 10, 15], 3),
        min_leaf=Control("min_leaf", [1, 2, 3, 5, 10, 20, 40], 1),
    )


@figure("Trees of growing depth follow a diagonal boundary with a finer and finer staircase.")
def staircases(X: Array, t: Array, trees: Sequence[Tree]) -> Figure:
    fig, axes = canvas(1, len(trees), (10, 3.8), sharey=True)
    for ax, tree in zip(axes, trees, strict=True):
        _shade(ax, tree, _SQUARE, _plane(ax, X, t), alpha=0.4)
        outlines(ax, tree, _SQUARE)
        ax.set_title(f"{count_leaves(tree)} leaves")
        ax.label_outer()
    return fig


@figure("Three trees on the zigzag, with constant or linear leaves, drawn beyond the data.")
def kinds_of_leaf(
    training: tuple[Array, Array],
    held_out: tuple[Array, Array],
    trees: Mapping[str, Tree],
    predict: Answer,
) -> Figure:
    fig, axes = canvas(1, len(trees), (10.5, 3.7), sharey=True)
    for ax, (name, tree) in zip(axes, trees.items(), strict=True):
        _fit(ax, *training, tree, predict, beyond=2)
        for side in [(-2, 0), (10, 12)]:
            ax.axvspan(*side, color=GREY, alpha=0.15, linewidth=0)
        title = f"{name}\nvalidation MSE {_mse(tree, predict, *held_out):.2f}"
        ax.set(title=title, xlim=(-2, 12), ylim=(-4, 10), xticks=range(0, 11, 2))
        ax.label_outer()
    return fig


@figure("Validation error against the number of leaves. Linear splits need the fewest leaves.")
def error_by_size(
    held_out: tuple[Array, Array], families: Mapping[str, Sequence[Tree]], predict: Answer
) -> Figure:
    fig, ax = canvas()
    styles = [(GREY, "s:"), (PURPLE, "^--"), (MODEL, "o-")]
    for (name, trees), (colour, style) in zip(families.items(), styles, strict=True):
        errors = [_mse(tree, predict, *held_out) for tree in trees]
        ax.plot([count_leaves(tree) for tree in trees], errors, style, color=colour, label=name)
    ax.axhline(0.25, color=TRUTH, ls="-.", lw=1.3, label="variance of the noise")
    ax.set(xlabel="number of leaves", ylabel="validation MSE", yscale="log", xticks=range(0, 21, 4))
    ax.set_yticks([0.25, 0.5, 1, 2, 4], ["0.25", "0.5", "1", "2", "4"])
    ax.minorticks_off()
    ax.legend()
    return fig


@figure("An overgrown model tree with a jagged fit, and the small tree left after pruning.")
def pruning(
    training: tuple[Array, Array],
    held_out: tuple[Array, Array],
    trees: Mapping[str, Tree],
    predict: Answer,
) -> Figure:
    fig, axes = canvas(2, 2, (9.5, 5.6), sharey="row", height_ratios=[3, 2])
    for (top, bottom), (name, tree) in zip(axes.T, trees.items(), strict=True):
        _fit(top, *training, tree, predict)
        top.scatter(held_out[0], held_out[1], s=16, marker="x", color=HELD_OUT, linewidths=1)
        error = _mse(tree, predict, *held_out)
        top.set_title(f"{name}: {count_leaves(tree)} leaves, validation MSE {error:.2f}")
        diagram(bottom, tree)
    axes[0, 1].legend(
        axes[0, 1].collections[::2], ["training", "validation"], ncols=2, loc="lower right"
    )
    return fig


@figure("Prices on the map of California, beside a tree's boxes, coloured by predicted price.")
def map_of_boxes(places: Array, t: Array, tree: Tree) -> Figure:
    """`places` holds longitude, then latitude."""
    fig, (left, right) = canvas(1, 2, (9, 4.9), sharex=True, sharey=True)
    view = Box(np.array([-124.6, 32.3]), np.array([-114.1, 42.2]))
    dots = _map(left, places[:, 0], places[:, 1], t)
    dots.set_sizes([14])
    _shade(right, tree, view, dots)
    _map(right, places[:, 0], places[:, 1], t).set(array=None, color="white", sizes=[2])
    outlines(right, tree, view)
    left.set_title("Training prices")
    right.set(title=f"Predictions of {count_leaves(tree)} constant leaves", ylabel="")
    fig.colorbar(dots, ax=right, label=_PRICE, extend="both")
    return fig


@figure("A drawn tree of California prices. Its first question is about income.")
def drawn_tree(tree: Tree, names: Sequence[str]) -> Figure:
    fig, ax = canvas(size=(9.5, 3.9))
    diagram(ax, tree, names)
    return fig
