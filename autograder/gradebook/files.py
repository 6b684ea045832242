"""Write files safely, and keep what was handed in under its digest."""

import contextlib
import hashlib
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from autograder.course.errors import CourseError

STORE = "attempts"
_SPARE_BYTES = 16 * 2**20  # for the databases' journals, the tables and the report


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def stored_file(root: Path, digest: str) -> Path:
    """Where a grading folder keeps the file with this digest."""
    return root / STORE / digest


def store(root: Path, content: bytes, digest: str = "") -> str:
    """Keep a file, unless it is there already, and return its digest. Safe in threads."""
    digest = digest or digest_of(content)
    path = stored_file(root, digest)
    if not (path.is_file() and path.read_bytes() == content):
        write_whole(path, content, draft_name=f".{uuid.uuid4().hex}.draft")
    return digest


def write_whole(path: Path, content: bytes, draft_name: str = "") -> None:
    """Write a file so that a killed run leaves the old one or the new, never half of either."""
    with _draft_of(path, draft_name) as draft:
        draft.write_bytes(content)


def copy_whole(source: Path, path: Path) -> None:
    """Like `write_whole`, with the content of another file."""
    with _draft_of(path) as draft:
        shutil.copyfile(source, draft)


@contextlib.contextmanager
def _draft_of(path: Path, name: str = "") -> Iterator[Path]:
    """Where to write a file, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(name or f".{path.name}.draft")
    try:
        yield draft
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def check_space(root: Path, needed: int = 0) -> None:
    """Refuse to start on a disk that has no room for `needed` bytes more."""
    existing = next(path for path in (root, *root.resolve().parents) if path.exists())
    free, wanted = shutil.disk_usage(existing).free, needed + _SPARE_BYTES
    if free < wanted:
        raise CourseError(
            f"The disk of {root} is full: {free >> 20:,} MB are free, and this needs about "
            f"{wanted >> 20:,} MB. Make room, and run the same command again."
        )
