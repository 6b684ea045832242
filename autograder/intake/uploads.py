"""A file that someone handed in."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograder.records.receipts import Sender


@dataclass(frozen=True)
class Upload:
    """`origin` says where it was found. `read` gives at most one byte more than the size limit.

    `path` is set if it is an ordinary file on disk.
    """

    sender: Sender
    origin: str
    read: Callable[[], bytes]
    path: Path | None = None


def student_id(text: str) -> str:
    """Safe as a folder name and in formgrader's pages. Different texts stay different."""
    text = unicodedata.normalize("NFC", text)
    safe = re.sub(r"[^\w .@,-]|^[ .@-]|[ .]$", "_", text)[:60]
    if safe == text and safe:
        return safe
    return f"{safe}-{hashlib.sha256(ascii(text).encode()).hexdigest()[:6]}"
