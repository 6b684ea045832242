"""Keep a lesson's own words out of a student's answers when the lesson has been reworded since."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.course.cells import significant_lines
from autograder.course.worksheet import Worksheet
from autograder.notebook.reading import Cell

_FEWEST_WORDS, _MOST_CHANGED = 6, 2


def without_old_prose(worksheet: Worksheet, cells: Sequence[Cell]) -> list[Cell]:
    """The cells, with only the student's lines left in any that holds the lesson's earlier text.

    A line is the lesson's if an earlier version had it, or if it is a word or two away from a line
    that the notebook lacks. Questions are spared that guess, since answers get typed into them.
    """
    in_notebook = {line for c in cells if not c.is_code for line in significant_lines(c.source)}
    unknown = in_notebook - worksheet.lines
    if not unknown:
        return list(cells)
    old = unknown & worksheet.earlier_lines
    old |= _reworded(unknown, _exposition(worksheet) - in_notebook)
    answer_ids = {cell.grade_id for cell in worksheet.with_role("answer", "written")}

    def students_part(cell: Cell) -> Cell:
        if cell.is_code or cell.grade_id in answer_ids:
            return cell
        if old.isdisjoint(significant_lines(cell.source)):
            return cell
        lines = (line.rstrip() for line in cell.source.splitlines())
        own = [line for line in lines if line not in old and line not in worksheet.lines]
        return cell._replace(source="\n".join(own))

    return [students_part(cell) for cell in cells] if old else list(cells)


def _exposition(worksheet: Worksheet) -> set[str]:
    """The lines of the text cells that ask for no answer."""
    following = [*worksheet.cells[1:], None]
    return {
        line
        for cell, after in zip(worksheet.cells, following, strict=True)
        if cell.role == "text" and not (after and after.role == "written")
        for line in significant_lines(cell.visible)
    }


def _reworded(lines: set[str], lacking: set[str]) -> set[str]:
    """Those of `lines` that are nearly one of the lines `lacking`."""
    by_end = defaultdict(list)
    for words in (line.split() for line in lacking):
        if len(words) >= _FEWEST_WORDS:
            by_end[tuple(words[:2])].append(words)
            by_end[tuple(words[-2:])].append(words)
    found = set()
    for line in lines:
        words = line.split()
        rivals = by_end.get(tuple(words[:2]), []) + by_end.get(tuple(words[-2:]), [])
        if any(_differ_slightly(words, rival) for rival in rivals):
            found.add(line)
    return found


def _differ_slightly(first: list[str], second: list[str]) -> bool:
    """Whether all that differs is one run of a word or two."""
    start = _shared_start(first, second)
    end = _shared_start(first[start:][::-1], second[start:][::-1])
    return max(len(first), len(second)) - start - end <= _MOST_CHANGED


def _shared_start(first: list[str], second: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
