"""Figures that redraw as sliders move, and stay a picture where widgets do not render."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from course_lib.arrays import Array
from course_lib.figures import render, show

WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
# Where the sliders stand in the still picture, for readers who have only that.
SETTINGS_TYPE = "application/vnd.regression-course.sliders+json"


@dataclass(frozen=True)
class Control:
    """One slider: the values it steps through, and the one nearest to which it starts."""

    label: str
    values: Sequence[float] | Array
    start: float
    number_format: str = "g"


def slider(draw: Callable[..., Figure], alt: str, **controls: Control) -> None:
    """Show `draw(**values)` under one slider for each keyword."""
    import ipywidgets as widgets

    handles = {
        name: widgets.SelectionSlider(
            options=[(format(value, control.number_format), value) for value in control.values],
            value=min(control.values, key=lambda value: abs(value - control.start)),
            description=control.label,
            continuous_update=False,
            style={"description_width": "9em"},
            layout={"width": "32em", "max_width": "100%"},
        )
        for name, control in controls.items()
    }

    def current() -> Figure:
        return draw(**{name: handle.value for name, handle in handles.items()})

    png, width = render(current)
    picture = widgets.Image(value=png, format="png", width=width, layout={"max_width": "100%"})
    problem = widgets.Label()

    def redraw(_change: Any) -> None:
        try:
            picture.value, problem.value = render(current)[0], ""
        except Exception as error:  # Jupyter would hide it in the log console
            problem.value = f"Cannot draw this setting. {type(error).__name__}: {error}"

    for handle in handles.values():
        handle.observe(redraw, names="value")
    box = widgets.VBox([*handles.values(), picture, problem])
    view = box._repr_mimebundle_()[WIDGET_TYPE]
    settings = [
        f"{control.label} = {handles[name].value:{control.number_format}}"
        for name, control in controls.items()
    ]
    show(png, width, alt, {WIDGET_TYPE: view, SETTINGS_TYPE: {"settings": settings}})
