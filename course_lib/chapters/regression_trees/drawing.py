"""Two pictures of a tree, for use in figures: as a diagram, and as boxes in the plane."""

import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from course_lib.chapters.regression_trees.regions import Box, Tree, count_leaves, regions
from course_lib.figures import GREY, INK, MODEL


def _label(node: Tree, names: Sequence[str]) -> str:
    if "left" in node:
        return f"{names[node['feature']]}\n≤ {node['threshold']:.5g}?".replace("-", "−")
    if "value" in node:
        return f"{node['value']:.3g}"
    bias, *slopes = node["w"]
    terms = (f" {w:+.2g} {name}" for w, name in zip(slopes, names, strict=True) if w)
    return (f"{bias:.2g}" + "".join(terms)).replace("+", "+ ").replace("-", "− ")


def diagram(ax: Axes, tree: Tree, names: Sequence[str] = ()) -> None:
    """The root at the top. Without the features' `names`, only the shape is drawn."""
    places, leaves = itertools.count(), count_leaves(tree)

    def draw(node: Tree, height: int) -> float:
        across: float
        if "left" in node:
            ends = [draw(node[side], height - 1) for side in ("left", "right")]
            across = float(np.mean(ends))
            ax.plot([ends[0], across, ends[1]], [height - 1, height, height - 1], c=GREY, lw=1.2)
            if names and height == 0:
                for end, word, align in zip(
                    ends, ("yes  ", "  no"), ("right", "left"), strict=True
                ):
                    ax.text((across + end) / 2, -0.45, word, ha=align)
        else:
            across = next(places)
            ax.plot(across, height, "s", color=MODEL, markersize=6 if leaves < 40 else 3, zorder=3)
        if names:
            style, edge = ("round", GREY) if "left" in node else ("square", MODEL)
            frame = {"boxstyle": style, "fc": "white", "ec": edge}
            ax.text(across, height, _label(node, names), ha="center", va="center", bbox=frame)
        return across

    draw(tree, 0)
    ax.set_xlim(-0.7, leaves - 0.3)
    ax.margins(y=0.12)
    ax.set_axis_off()


def outlines(ax: Axes, tree: Tree, view: Box) -> None:
    for box, _ in regions(tree, view):
        corner = box.low[0], box.low[1]
        ax.add_patch(Rectangle(corner, *(box.high - box.low), fill=False, ec=INK, lw=1.1, zorder=4))
    ax.set(xlim=(view.low[0], view.high[0]), ylim=(view.low[1], view.high[1]))
