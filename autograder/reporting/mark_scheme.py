"""The instructor's side of a source cell: its model answer and its mark scheme."""

import re

from autograder.course import SourceCell

_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*$", re.MULTILINE)
_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def model_answer(cell: SourceCell) -> str:
    return _MARKER.sub("", _SCHEME.sub("", cell.source)).strip()


def mark_scheme(cell: SourceCell) -> str:
    return "\n".join(_SCHEME.findall(cell.source)).strip()
