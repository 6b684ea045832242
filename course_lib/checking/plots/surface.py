"""Lend an answer a blank Axes, and read what it draws there."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from course_lib.checking.plain import AXES
from course_lib.checking.plots.reading import read_axes

_PYPLOT = threading.RLock()  # its current figure is shared by all threads


class _SpareAxes:
    """Blank Axes made before a fork, since making one takes as long as most answers draw."""

    def __init__(self) -> None:
        self._spare: list[Axes] = []
        self._style: dict[Any, Any] = {}

    def make(self, count: int) -> None:
        self._spare = [Figure().add_subplot() for _ in range(count)]
        self._style = dict(plt.rcParams)

    def discard(self) -> None:
        self._spare = []

    def take(self) -> Axes:
        """A blank Axes in the style that is now in force."""
        if self._spare and self._style == dict(plt.rcParams):
            return self._spare.pop()
        return Figure().add_subplot()


SPARE_AXES = _SpareAxes()


@contextlib.contextmanager
def drawing_call(
    function: Callable[..., Any], arguments: Sequence[Any]
) -> Iterator[Callable[[], Any]]:
    """Give a call of `function`, with an Axes in place of `AXES`, that returns what was drawn."""
    axes = SPARE_AXES.take()

    def draw() -> Any:
        figures_before = len(plt.get_fignums())
        function(*(axes if argument is AXES else argument for argument in arguments))
        made_a_figure = len(plt.get_fignums()) > figures_before
        return replace(read_axes(axes), went_elsewhere=made_a_figure).to_plain()

    with current_axes(axes):
        yield draw


@contextlib.contextmanager
def current_axes(axes: Axes) -> Iterator[None]:
    """Let `plt.plot` and its like draw on these Axes. Nothing is shown, or left open."""
    figure = axes.figure
    assert isinstance(figure, Figure)
    with _PYPLOT:
        already_open, show = set(plt.get_fignums()), plt.show
        # Not through pyplot's back end, which might open a window.
        FigureManagerBase(FigureCanvasAgg(figure), max(already_open, default=0) + 1)
        plt.figure(figure)
        plt.show = lambda *args, **kwargs: None
        try:
            yield
        finally:
            plt.show = show
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)
