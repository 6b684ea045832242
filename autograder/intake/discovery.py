"""Find the files under the given paths, and whose each one is."""

import functools
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from autograder.intake.uploads import Upload, student_id
from autograder.records.receipts import FileFate, Sender
from autograder.repair.reading import MAX_BYTES


def discover(
    paths: Sequence[Path], course_names: Collection[str], out: Path
) -> Iterator[Upload | FileFate]:
    """`course_names` are those of assignments and notebooks, which are never a student's."""
    for path in map(Path.resolve, paths):
        if (path / "submitted").is_dir():
            path = path / "submitted"
        root = path if path.is_dir() else path.parent
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            parts = file.relative_to(root).parts
            if file.is_dir() or (file.is_relative_to(out) and not path.is_relative_to(out)):
                continue
            if any(part.startswith(".") or part.startswith("__") for part in parts):
                yield FileFate(str(file), "ignored", "A hidden file or a checkpoint.")
            elif not file.is_file() or not file.resolve().is_relative_to(root):
                yield FileFate(str(file), "unreadable", "It is a link or a special file.")
            elif file.name != "timestamp.txt":
                owner = parts[0] if len(parts) > 1 else file.stem
                if owner in course_names:
                    owner = next(p.name for p in file.parents if p.name not in course_names)
                sender = Sender(student_id(owner), submitted_at=_timestamp(file.parent))
                yield Upload(sender, str(file), functools.partial(_read, file), file)


def _read(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(min(file.stat().st_size, MAX_BYTES + 1))


def _timestamp(folder: Path) -> datetime | None:
    file = folder / "timestamp.txt"
    if not file.is_file():
        return None
    return datetime.fromisoformat(file.read_text().strip().removesuffix(" UTC")).replace(tzinfo=UTC)
