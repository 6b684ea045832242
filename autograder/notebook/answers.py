"""Find what a student wrote for each answer cell, wherever they put it."""

import re
from dataclasses import replace
from urllib.parse import unquote

from autograder.course.cells import significant_lines
from autograder.course.worksheet import Worksheet
from autograder.notebook.alignment import Placed
from autograder.notebook.reading import Cell, Notebook

_HEADER_OR_DOCSTRING = re.compile(
    r'^ *(?:def|class) [^:]{0,300}+:$|r?"""(?:[^"]++|"(?!""))*+"""', re.MULTILINE
)


def text_of(cells: list[Cell]) -> str:
    """The text of an answer that is spread over these cells."""
    return "\n\n".join(dict.fromkeys(cell.source for cell in cells))


def find_answer_cells(
    worksheet: Worksheet, placed: list[Placed]
) -> tuple[dict[str, list[Cell]], list[str]]:
    """Each answer by `grade_id`, as cells that hold only the student's part, and doubts to flag."""
    answers, claimed = _answers_in_place(worksheet, placed)
    unclaimed = [item for item in placed if not item.unchanged and item.number not in claimed]
    elsewhere = _students_part([item for item in unclaimed if _is_prose(item)], worksheet)
    flags = []
    for cell in worksheet.with_role("written"):
        if elsewhere and not answers[cell.grade_id]:
            answers[cell.grade_id] = elsewhere
            flags.append(
                f"{cell.grade_id} is empty, but there is other text in the notebook, which is "
                "shown for marking in its place."
            )
    return answers, flags


def count_begun(worksheet: Worksheet, placed: list[Placed]) -> int:
    """How many answers the student has begun, in the places meant for them.

    Text elsewhere may be just their name, and a stub may be that of another edition.
    """
    answers, _ = _answers_in_place(worksheet, placed)
    return sum(
        any(not (cell.is_code and _is_stub(cell.source)) for cell in cells)
        for cells in answers.values()
    )


def without_given_plots(notebook: Notebook, placed: list[Placed]) -> Notebook:
    """The notebook less the plots of the instructor's own cells, which are most of its size."""
    given = {item.number for item in placed if item.unchanged and item.cell.is_code}
    cells = [
        cell._replace(pictures=()) if cell.pictures and number in given else cell
        for number, cell in enumerate(notebook.cells, start=1)
    ]
    return replace(notebook, cells=cells)


def _is_stub(code: str) -> bool:
    """Whether the code is still only headers and docstrings around nbgrader's placeholder."""
    if "raise NotImplementedError" not in code:
        return False
    return not significant_lines(_HEADER_OR_DOCSTRING.sub("", code))


def _answers_in_place(
    worksheet: Worksheet, placed: list[Placed]
) -> tuple[dict[str, list[Cell]], set[int]]:
    """The answers that are in or beside their own cells, and the numbers of the cells used."""
    answers, claimed = {}, set[int]()
    for index, cell in enumerate(worksheet.cells):
        if cell.role in ("answer", "written", "task"):
            own = [item for item in placed if item.origin == index and not item.unchanged]
            if cell.role != "answer" or not own:
                own += _added_near(index, placed, worksheet)
            own.sort(key=lambda item: item.number)
            claimed.update(item.number for item in own)
            answers[cell.grade_id] = _students_part(own, worksheet)
    return answers, claimed


def _students_part(items: list[Placed], worksheet: Worksheet) -> list[Cell]:
    """The cells with their new text, less any attachment that the text no longer shows."""
    cells = []
    for item in items:
        if text := _new_text(item, worksheet):
            addresses = f"{text} {unquote(text)}"
            shown = tuple(p for p in item.cell.pictures if p.address in addresses)
            cells.append(item.cell._replace(source=text, pictures=shown))
    return cells


def _is_prose(item: Placed) -> bool:
    """Text, or a code cell that holds only comments or begins with a string."""
    lines = [line.lstrip() for line in significant_lines(item.cell.source)]
    code = [line for line in lines if not line.startswith("#")]
    return not item.cell.is_code or not code or code[0].startswith(("'", '"'))


def _added_near(index: int, placed: list[Placed], worksheet: Worksheet) -> list[Placed]:
    """New cells just after the answer cell or its question, and text typed into the question."""
    is_prose = worksheet.cells[index].cell_type != "code"
    has_question = index > 0 and worksheet.cells[index - 1].role == "text"
    anchors = (index, index - 1) if has_question else (index,)
    near, inside = [], False
    for item in placed:
        if item.origin is not None:
            inside = item.origin in anchors
        edited_question = is_prose and item.origin == index - 1 and _is_extended(item, worksheet)
        if inside and (item.origin is None or edited_question):
            near.append(item)
    return near


def _is_extended(item: Placed, worksheet: Worksheet) -> bool:
    assert item.origin is not None
    return set(significant_lines(item.cell.source)) > set(
        significant_lines(worksheet.cells[item.origin].visible)
    )


def _new_text(item: Placed, worksheet: Worksheet) -> str:
    """The cell's text; for the instructor's prose, only the lines that were added to it."""
    lines = significant_lines(item.cell.source)
    if item.origin is not None and worksheet.cells[item.origin].role in ("text", "task"):
        given = set(significant_lines(worksheet.cells[item.origin].visible))
        return "\n".join(line for line in lines if line not in given)
    return item.cell.source.strip("\n") if lines else ""
