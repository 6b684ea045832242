"""Line a student's cells up with the worksheet's, by content first and by labels second."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from autograder.course.cells import significant_lines
from autograder.course.worksheet import Worksheet
from autograder.notebook.old_prose import without_old_prose
from autograder.notebook.reading import Cell
from course_lib.student.ownership import DEFINITION, id_from_text

# A picture that is a link, in HTML or in Markdown.
_LINKED_PICTURE = re.compile(
    r"<a [^<>]*>\s*<img [^<>]*>\s*</a>|\[!\[[^\[\]]*\]\([^()]*\)\]\([^()]*\)"
)


class Placed(NamedTuple):
    """A student's cell. `origin` indexes the worksheet cell that it began as, if there is one."""

    cell: Cell
    number: int
    origin: int | None
    unchanged: bool


def align(worksheet: Worksheet, cells: list[Cell]) -> list[Placed]:
    """Place each cell, but drop empty strays and the prose of another edition of the lesson."""
    by_text: dict[tuple[str, ...], list[int]] = defaultdict(list)
    by_grade_id, by_cell_id, by_function = {}, {}, {}
    for index, source in enumerate(worksheet.cells):
        by_text[significant_lines(source.visible)].append(index)
        by_grade_id[source.grade_id], by_cell_id[source.cell_id] = index, index
        if source.is_answer:
            by_function.update(dict.fromkeys(DEFINITION.findall(source.visible), index))
    for table in (by_grade_id, by_cell_id):
        table.pop("", None)

    placed: list[Placed] = []
    previous = -1
    for number, cell in enumerate(without_old_prose(worksheet, cells), start=1):
        text = significant_lines(cell.source)
        origin = by_grade_id.get(cell.grade_id, by_cell_id.get(cell.cell_id))
        alike = by_text.get(text, [])
        if text and alike and origin not in alike:
            origin = next((index for index in alike if index > previous), alike[-1])
        elif origin is None:
            defined = (by_function.get(name) for name in DEFINITION.findall(cell.source))
            origin = next((index for index in defined if index is not None), None)
        if origin is not None:
            previous = origin
        is_students = not (_is_built_prose(cells[number - 1]) or _is_badge(cell))
        if origin is not None or (text and is_students):
            placed.append(Placed(cell, number, origin, origin in alike))
    return placed


def _is_built_prose(cell: Cell) -> bool:
    """Whether a text cell is still as some build wrote it, and so holds none of the student's."""
    return not cell.is_code and cell.cell_id.partition("-")[0] == id_from_text(cell.source)


def _is_badge(cell: Cell) -> bool:
    """Whether it is only the "Open in Colab" button, or the like, that a service adds on saving."""
    is_button = not cell.is_code and _LINKED_PICTURE.fullmatch(cell.source.strip())
    return bool(is_button and re.search("badge|open-in", cell.source))


def damage(worksheet: Worksheet, placed: list[Placed]) -> list[str]:
    """What was done to the cells that grading depends on, in sentences for the instructor."""
    marked = {index: cell for index, cell in enumerate(worksheet.cells) if cell.grade_id}
    own = [(item, marked[item.origin]) for item in placed if item.origin in marked]
    order = [item.origin for item, _ in own if item.origin is not None]
    counts = Counter(order)
    kinds = {
        "Cells missing": [cell for index, cell in marked.items() if not counts[index]],
        "Cells copied or split": [cell for index, cell in marked.items() if counts[index] > 1],
        "Cells found without their metadata": [
            source for item, source in own if item.cell.grade_id != source.grade_id
        ],
        "Cells of the wrong type": [
            source for item, source in own if item.cell.is_code != (source.cell_type == "code")
        ],
        "Protected cells edited": [
            source
            for item, source in own
            if source.role in ("locked", "exercise", "test") and not item.unchanged
        ],
    }
    repairs = [
        f"{kind}: {', '.join(dict.fromkeys(cell.grade_id for cell in cells))}."
        for kind, cells in kinds.items()
        if cells
    ]
    return repairs + ([] if order == sorted(order) else ["Cells are out of order."])
