"""The shaded table of polynomial weights that chapters 2 and 3 both show."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course_lib.arrays import Array
from course_lib.figures import INK, MODEL, canvas


def shaded_table(columns: Mapping[str, Array], title: str) -> Figure:
    fig, ax = canvas(size=(7, 3.9))
    for column, (heading, w) in enumerate(columns.items()):
        ax.text(column + 0.92, -1, heading, ha="right", va="center", weight="bold")
        for row, value in enumerate(w):
            shade = 0.55 * min(1, np.log10(1 + abs(value)) / 6)
            ax.add_patch(Rectangle((column, row - 0.5), 1, 1, fc=MODEL, ec="white", alpha=shade))
            text = f"{value:,.2f}".replace("-", "−")
            ax.text(column + 0.92, row, text, ha="right", va="center", clip_on=True)
    rows = max(map(len, columns.values()))
    for row in range(rows):
        ax.text(-0.2, row, f"$w_{row}$", ha="center", va="center")
    ax.axhline(-0.5, color=INK, linewidth=1)
    ax.set(xlim=(-0.4, len(columns)), ylim=(rows - 0.5, -1.5), title=f"{title}: darker is larger")
    ax.set_axis_off()
    return fig
