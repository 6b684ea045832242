"""Cut what was printed out of a large notebook, without ever holding it as text.

An endless loop can print hundreds of megabytes, and parsing those takes many times their size.
Here the parser only steps over them.
"""

import codecs
import contextlib
import itertools
import re
from collections.abc import Callable
from typing import Any

import msgspec

from autograder.notebook.pictures import MEDIA_TYPES, MOST_PLOTS
from course_lib.student.library_cell import FUNCTION

_WORTH_TRIMMING = 4 * 2**20
_MOST_OUTPUTS = 200_000  # that are searched for plots; also more cells than any notebook may have
_HAS_PICTURE = re.compile(rb'"image\\?/')
_ARCHIVE_OPENS = b'    packed = \\"UEsD'  # as JSON spells it; a ZIP in base64 begins so
_NEAR_THE_TOP, _NEAR_THE_FUNCTION = 100_000, 500  # in bytes
_CELL_FIELDS = ("cell_type", "id", "metadata", "source", "attachments", "outputs")


def without_printed_output(content: bytes) -> bytes:
    """The notebook less any library that it carries and, if large, any outputs but its plots."""
    content = _without_carried_archive(content)
    if len(content) < _WORTH_TRIMMING:
        return content

    def record(name: str, fields: list[Any], **options: Any) -> Any:
        namespace = {"__post_init__": _allowance()}
        return msgspec.defstruct(name, fields, namespace=namespace, omit_defaults=True, **options)

    unparsed = msgspec.Raw
    cell_type = record("Cell", [(name, unparsed, unparsed()) for name in _CELL_FIELDS])
    names = {f"picture_{number}": media for number, media in enumerate(MEDIA_TYPES)}
    bundle_type = record("Bundle", [(name, unparsed, unparsed()) for name in names], rename=names)
    output_type = record("Output", [("data", bundle_type | None, None)])
    notebook_type = record("Notebook", [("cells", list[cell_type])])  # type: ignore[valid-type]
    outputs_decoder: Any = msgspec.json.Decoder(list[output_type])  # type: ignore[valid-type]

    def plots_among(outputs: msgspec.Raw) -> list[Any]:
        if _HAS_PICTURE.search(memoryview(outputs)):
            with contextlib.suppress(msgspec.DecodeError):
                displayed = (output for output in outputs_decoder.decode(outputs) if output.data)
                plots = (o for o in displayed if any(msgspec.structs.astuple(o.data)))
                return list(itertools.islice(plots, MOST_PLOTS))
        return []

    start = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0
    try:
        notebook = msgspec.json.decode(memoryview(content)[start:], type=notebook_type)
        for cell in notebook.cells:
            cell.outputs = plots_among(cell.outputs)
        return msgspec.json.encode(notebook)
    except (ValueError, RecursionError):
        return content  # the reader repairs it, or says what is wrong with it


def _without_carried_archive(content: bytes) -> bytes:
    """Skip the megabyte in a stand-alone notebook's first cell, which is dropped once parsed."""
    function = content.find(f"def {FUNCTION}(".encode(), 0, _NEAR_THE_TOP)
    opening = content.find(_ARCHIVE_OPENS, function, function + _NEAR_THE_FUNCTION)
    if min(function, opening) < 0:
        return content
    start = opening + len(_ARCHIVE_OPENS)
    quote = content.find(b'"', start)
    # Only within one string of the JSON, and one line of the code.
    if quote < 0 or content.find(b"\\", start) != quote - 1:
        return content
    return content[:start] + content[quote - 1 :]


def _allowance() -> Callable[[object], None]:
    """A hook that stops the parser once it has built too many objects of one kind."""
    built = itertools.count()

    def spend(_: object) -> None:
        if next(built) > _MOST_OUTPUTS:
            raise ValueError("too many")

    return spend
