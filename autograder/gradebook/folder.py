"""Open a grading folder: check its format, lock it, and read its history."""

import contextlib
import errno
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from autograder.course.errors import CourseError
from autograder.gradebook import format_1
from autograder.gradebook.databases import GRADEBOOK, HISTORY, connect, format_of, new_history
from autograder.gradebook.facts import Location
from autograder.gradebook.files import (
    STORE,
    check_space,
    copy_whole,
    digest_of,
    store,
    stored_file,
    write_whole,
)
from autograder.gradebook.history import History
from autograder.gradebook.nbgrader_tables import open_gradebook
from autograder.gradebook.settings import SETTINGS
from autograder.gradebook.stored import FORMAT, UnknownFormError

_SIGNS_OF_A_COURSE = ("course.toml", "nbgrader_config.py", "source")


@dataclass(frozen=True)
class Folder:
    """A grading folder that this process has to itself."""

    root: Path
    history: History
    _just_stored: set[str] = field(default_factory=set, init=False, compare=False)

    def keep(self, content: bytes, digest: str) -> None:
        """Store a file that was handed in, unless there is one with its digest. Safe in threads."""
        if not stored_file(self.root, digest).exists():
            self._just_stored.add(store(self.root, content, digest))

    def copy_out(self, digest: str, target: Path) -> bool:
        """Copy a stored file, and say whether there was a sound one to copy."""
        source = stored_file(self.root, digest)
        if digest in self._just_stored and source.exists():  # so it need not be read and checked
            copy_whole(source, target)
        elif (content := self.stored(digest)) is not None:
            write_whole(target, content)
        else:
            return False
        return True

    def stored(self, digest: str) -> bytes | None:
        """The file that was handed in with this digest, unless it has been deleted or damaged."""
        path = stored_file(self.root, digest)
        content = path.read_bytes() if path.is_file() else None
        return content if content is not None and digest_of(content) == digest else None

    def location(self, name: str) -> Path | None:
        """Where the "course" or the "settings" are, or None for the default.

        What was moved or copied together with the folder is found in its new place.
        """
        known = self.history.locations.get(name)
        if not known or not known.path:
            return None
        path = Path(known.path)
        with contextlib.suppress(ValueError):  # on another drive
            beside = (self.root / os.path.relpath(path, known.folder)).resolve()
            if beside.is_file() or any((beside / sign).exists() for sign in _SIGNS_OF_A_COURSE):
                return beside
        return path

    @property
    def settings_file(self) -> Path:
        """The one that was given, or else the folder's own. It need not exist."""
        return self.location("settings") or self.root / SETTINGS

    def remember(self, name: str, path: Path | None) -> None:
        location = Location(name, str(path.resolve()) if path else "", str(self.root))
        if self.history.locations.get(name) != location:
            self.history.add(location)


def is_grading_folder(root: Path) -> bool:
    return (root / HISTORY).exists() or (root / GRADEBOOK).exists()


@contextlib.contextmanager
def open_folder(root: Path, create: bool = False) -> Iterator[Folder]:
    """Lock the folder against other runs, and migrate it if it has an older format."""
    _check_usable(root, create)
    check_space(root)
    root.mkdir(parents=True, exist_ok=True)
    with _naming_a_full_disk(root), _locked(root):
        found = format_of(root)
        if found == 1:
            format_1.migrate(root.resolve())
        elif found is None:
            new_history(root / HISTORY)
        with open_history(root) as history:
            with open_gradebook(root):
                pass  # so that it is always there, and tells older releases of the format
            yield Folder(root.resolve(), history)


@contextlib.contextmanager
def open_history(root: Path) -> Iterator[History]:
    """Open the history with no lock, to read it or to mark while another run is grading."""
    if _check_usable(root, create=False) != FORMAT:
        with open_folder(root):
            pass
    with connect(root / HISTORY) as db:
        try:
            yield History(db)
        except UnknownFormError as error:
            raise CourseError(
                f"{root} was written by a newer release ({error}). Upgrade to open it."
            ) from error


def _check_usable(root: Path, create: bool) -> int | None:
    """The folder's format, or None if it is new. Writes nothing."""
    found = format_of(root)
    if found and found > FORMAT:
        raise CourseError(
            f"{root} has format {found}, so a newer release wrote it. This one reads up to "
            f"format {FORMAT}. Upgrade to open it."
        )
    if found is None and ((root / STORE).exists() or (root / "files.csv").exists()):
        lost = HISTORY if (root / STORE).exists() else GRADEBOOK
        raise CourseError(
            f"{root / lost} is missing or empty, and it held the grades and your marks. Nothing "
            "was changed. Restore it from a backup, or grade into a new folder with --out."
        )
    if found is None and not create:
        raise CourseError(f"{root} is not a grading folder. Run `course grade PATH` first.")
    return found


@contextlib.contextmanager
def _locked(root: Path) -> Iterator[None]:
    lock = filelock.FileLock(root / ".lock")
    try:
        lock.acquire(timeout=2)
    except filelock.Timeout:
        raise CourseError(f"Another run is using {root}. Try again when it has ended.") from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def _naming_a_full_disk(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise CourseError(
            f"The disk of {root} is full. Nothing is lost: make room, and run the command again."
        ) from error
