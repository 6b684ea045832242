"""Chapter 5's diagrams of networks, with the numbers that the text works out by hand."""

from collections.abc import Sequence
from itertools import pairwise, product

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from course_lib.figures import DATA, GREY, INK, MODEL, canvas, figure

Point = tuple[float, float]
_RADIUS = 0.36


def _sheet(size: Point, across: Point, up: Point) -> tuple[Figure, Axes]:
    fig, ax = canvas(size=size)
    ax.set(xlim=across, ylim=up, aspect="equal")
    ax.set_axis_off()
    return fig, ax


def _write(ax: Axes, at: Point, text: str, colour: str = INK) -> None:
    ax.text(*at, text, color=colour, ha="center", va="center", fontsize=12, zorder=4)


def _node(ax: Axes, at: Point, text: str = "", colour: str = INK) -> None:
    ax.add_patch(Circle(at, _RADIUS, facecolor="white", edgecolor=colour, lw=1.8, zorder=3))
    _write(ax, at, text)


def _arrow(ax: Axes, start: Point, end: Point, colour: str, gap: float, width: float = 1.8) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": gap, "shrinkB": gap}
    ax.annotate("", end, start, arrowprops=style, zorder=2)


@figure("Columns of neurons, with an arrow from each to every neuron in the next column.")
def network(sizes: Sequence[int]) -> Figure:
    last = len(sizes) - 1
    fig, ax = _sheet((7.5, 3.9), (-1, 2.6 * last + 1), (-2.7, 2))
    columns = [[(2.6 * i, (n - 1) / 2 - j) for j in range(n)] for i, n in enumerate(sizes)]
    for left, right in pairwise(columns):
        for start, end in product(left, right):
            _arrow(ax, start, end, GREY, gap=19, width=0.8)
    for i, column in enumerate(columns):
        letter = {0: "x", last: "y"}.get(i, "a")
        for j, at in enumerate(column, 1):
            _node(ax, at, f"${letter}_{j}$", INK if i else DATA)
        role = "output" if i == last else "hidden"
        _write(ax, (2.6 * i, -2.35), f"layer {i}\n({role})" if i else "inputs")
    return fig


@figure("The chain x, z, a, y, E with its values, above the derivatives that flow back along it.")
def chain() -> Figure:
    fig, ax = _sheet((9.5, 3.7), (-0.7, 11), (-2.75, 1.1))
    places = [2.55 * i for i in range(5)]
    for at, letter, value in zip(places, "xzayE", [2, 0, 0.5, 4, 2], strict=True):
        _node(ax, (at, 0), f"${letter}$", DATA)
        _write(ax, (at, 0.65), f"{value:g}", DATA)
    links = ["× 0.5, − 1", r"$\sigma$", "× 6, + 1", r"$\frac{1}{2}(2 - y)^2$"]
    for (left, right), link in zip(pairwise(places), links, strict=True):
        _arrow(ax, (left, 0), (right, 0), DATA, gap=22)
        _write(ax, ((left + right) / 2, 0.28), link)
    back = [r"$\delta_1 = 3$", r"$\frac{\partial E}{\partial a} = 12$", r"$\delta_2 = 2$", "start"]
    for at, text in zip(places[1:], back, strict=True):
        _write(ax, (at, -1.3), text, MODEL)
    factors = [r"× $\sigma'(z)$ = 0.25", "× $w_2$ = 6", "$y - t$ = 2"]
    for (left, right), factor in zip(pairwise(places[1:]), factors, strict=True):
        _arrow(ax, (right, -1.3), (left, -1.3), MODEL, gap=32)
        _write(ax, ((left + right) / 2, -1.0), factor)
    for at, layer, source, result in [(places[1], 1, "x", 6), (places[3], 2, "a", 1)]:
        _arrow(ax, (at, -1.4), (at, -2.25), MODEL, gap=7)
        gradient = rf"$\partial E / \partial w_{layer} = \delta_{layer}\, {source} = {result}$"
        _write(ax, (at, -2.4), gradient)
    _write(ax, (0.2, -0.65), "forward →", DATA)
    _write(ax, (0.2, -1.3), "← backward", MODEL)
    return fig


@figure("Two deltas flow back along two weights, add up, and are scaled by a neuron's derivative.")
def routes() -> Figure:
    fig, ax = _sheet((8.5, 3.2), (-4.3, 5.3), (-1.75, 1.75))
    _node(ax, (0, 0), "$j$")
    for k, (height, weight, delta) in enumerate([(1.1, "3", "2"), (-1.1, "4", "-1")], 1):
        _node(ax, (3.2, height), f"${k}$")
        _arrow(ax, (3.2, height), (0, 0), MODEL, gap=24)
        _write(ax, (1.4, 0.85 * height), rf"$W^\mathrm{{next}}_{{j{k}}} = {weight}$")
        _write(ax, (4.4, height), rf"$\delta^\mathrm{{next}}_{k} = {delta}$", MODEL)
    _write(ax, (2.5, 0), "add: 2 × 3 − 1 × 4 = 2")
    _arrow(ax, (0, 0), (-3.2, 0), MODEL, gap=24)
    _write(ax, (-1.6, 0.3), "× $f'(z_j)$ = 0.25")
    _write(ax, (-3.5, 0), r"$\delta_j = 0.5$", MODEL)
    return fig
