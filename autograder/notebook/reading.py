"""Read a notebook's cells from its bytes, trusting nothing about their shape."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.course.errors import CourseError
from autograder.notebook.pictures import (
    Picture,
    joined,
    pasted_pictures,
    saved_plots,
    without_inline_pictures,
)
from autograder.notebook.trimming import without_printed_output
from course_lib.student.library_cell import without_library

MAX_BYTES = 500 * 2**20
MAX_PARSED_BYTES = 100 * 2**20  # what is left without the printed output
MAX_CELLS = 5_000
MAX_TEXT = 5 * 2**20  # of all sources together; pictures do not count
MAX_PARTS = 2_000_000  # JSON objects and lists, each of which costs memory

_TICK = re.compile(r"✓ `(\w+)` passes")
_NOT_NOTEBOOKS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a ZIP or Office file",
    b"\x1f\x8b": "a gzip archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!": "a RAR archive",
    b"http": "a link to a web page",
    b"<": "a web page",
    b"\x89PNG": "a picture",
    b"\xff\xd8": "a picture",
}


class UnreadableError(CourseError):
    """The file cannot be graded. The message gives the cause."""


class Cell(NamedTuple):
    """One of a student's cells. `grade_id` is nbgrader's label, if the cell has kept one.

    `ticked` are the exercises that its saved output shows as passing `check`. It proves nothing.
    """

    is_code: bool
    source: str
    cell_id: str
    grade_id: str
    pictures: tuple[Picture, ...] = ()
    ticked: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notebook:
    """A student's cells, and sentences about what had to be mended to read them."""

    cells: list[Cell]
    repairs: list[str]

    @property
    def size(self) -> int:
        """The characters in its text and pictures."""
        return sum(len(c.source) + sum(len(p.data) for p in c.pictures) for c in self.cells)


def read_notebook(content: bytes) -> Notebook:
    """Read a notebook file, or raise `UnreadableError` with the cause."""
    if len(content) > MAX_BYTES:
        raise UnreadableError(f"It is larger than the limit of {MAX_BYTES >> 20} MB.")
    content = without_printed_output(content)
    if len(content) > MAX_PARSED_BYTES:
        raise UnreadableError(
            f"It is larger than the limit of {MAX_PARSED_BYTES >> 20} MB, which only a sound "
            "notebook's printed output may pass."
        )
    if len(content) > 2 * MAX_PARTS and content.count(b"{") + content.count(b"[") > MAX_PARTS:
        raise UnreadableError(f"It has more than the limit of {MAX_PARTS:,} lists and objects.")
    document, repairs = _parsed(content)
    match document:
        case {"cells": list(raw)}:
            pass
        case {"worksheets": [{"cells": list(raw)}, *_]}:
            repairs.append("The notebook is in a format older than version 4.")
        case _:
            raise UnreadableError("It is JSON, but not a notebook: it has no list of cells.")
    if len(raw) > MAX_CELLS:
        raise UnreadableError(f"It has more than the limit of {MAX_CELLS:,} cells.")
    cells = [_cell(cell) for cell in raw if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in cells) > MAX_TEXT:
        raise UnreadableError(f"Its cells hold more than the limit of {MAX_TEXT >> 20} MB of text.")
    return Notebook(cells, repairs)


def _parsed(content: bytes) -> tuple[Any, list[str]]:
    """The file's JSON, and what had to be mended to read it."""
    encoding = json.detect_encoding(content)
    text = content.decode(encoding, errors="replace")
    repairs = [] if encoding == "utf-8" else [f"The file is encoded as {encoding}."]
    if "\ufffd" in text:
        repairs.append("Some characters are not valid UTF-8, and were replaced.")
    try:
        return json.loads(text, strict=False), repairs
    except RecursionError:
        raise UnreadableError("It is nested far more deeply than any notebook.") from None
    except ValueError as error:
        raise UnreadableError(_why_not_json(content, text, error)) from None


def _why_not_json(content: bytes, text: str, error: ValueError) -> str:
    if not text.strip():
        return "The file is empty."
    for start, kind in _NOT_NOTEBOOKS.items():
        if content.lstrip().startswith(start):
            return f"It is {kind}, not a notebook."
    if "\n<<<<<<< " in text:
        return "It holds the markers of an unresolved merge conflict."
    if text.lstrip().startswith("{"):
        return f"The notebook is cut short or damaged ({error})."
    if '"cells"' in text:
        return "There is other text before the notebook's JSON, so Jupyter cannot open it either."
    return "It is not a notebook. It may be a script or plain text."


def _cell(raw: dict[str, Any]) -> Cell:
    text = joined(raw.get("source", raw.get("input")))
    # JSON can spell half a character, which no file or database can store.
    text = text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\0", "")
    # The grader has its own library. The emptied cell stays, so the others keep their numbers.
    text = without_library(text)
    metadata = raw.get("metadata")
    grade_id = _text_in(metadata.get("nbgrader"), "grade_id") if isinstance(metadata, dict) else ""
    cell_id = _text_in(raw, "id") or _text_in(metadata, "id")  # the second is Colab's
    if raw.get("cell_type") == "code":
        if not (outputs := raw.get("outputs")):
            return Cell(True, text, cell_id, grade_id)
        # A summary such as `progress` is often left stale, so only a check's own tick counts.
        ticked = tuple(name for name in _ticked(outputs) if f"check({name})" in text)
        return Cell(True, text, cell_id, grade_id, tuple(saved_plots(outputs)), ticked)
    pictures = tuple(pasted_pictures(text, raw.get("attachments")))
    return Cell(False, without_inline_pictures(text), cell_id, grade_id, pictures)


def _text_in(fields: object, name: str) -> str:
    """The text under this name, or the empty string if the file has anything else there."""
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""


def _ticked(outputs: Any) -> tuple[str, ...]:
    names: list[str] = []
    for output in outputs if isinstance(outputs, list) else []:
        match output:
            case {"data": {"text/plain": shown}}:
                names += _TICK.findall(joined(shown))
    return tuple(names)
