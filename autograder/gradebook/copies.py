"""`submitted/` and `superseded/`: readable copies of the attempts, in nbgrader's layout."""

import contextlib
import shutil
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from autograder.gradebook.counting import counted
from autograder.gradebook.facts import Attempt, Key, Renamed
from autograder.gradebook.files import digest_of, store, stored_file
from autograder.gradebook.folder import Folder
from autograder.gradebook.groups import has_lost_work
from autograder.gradebook.written import Written, note_written, written_files

_WRITERS = 3
KEPT_STAGES, REBUILT_STAGES = ("submitted", "superseded"), ("autograded", "feedback")


class EditedCopy(NamedTuple):
    """A file in `submitted/` that someone has changed, and the digest that it has now."""

    key: Key
    path: Path
    digest: str


class Copies:
    """Writes the copies, and tells which are no longer as they were written."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._history = folder, folder.history
        self._written = written_files(self._history)
        self._by_key: dict[Key, list[Attempt]] = {}
        for attempt in self._history.attempts():
            if attempt.notebook:
                self._by_key.setdefault(attempt.key, []).append(attempt)

    def edits(self) -> Iterator[EditedCopy]:
        """The files in `submitted/` that have changed and not yet been taken in."""
        for key, attempts in self._by_key.items():
            name = _submitted(key)
            found, written = self._look_at(name), self._written.get(name)
            if found is None or (written and written.digest == found.digest):
                continue
            if written:
                counts = counted(self._history, key).attempt
                is_edit = not counts or counts.digest != found.digest
            else:
                is_edit = all(attempt.digest != found.digest for attempt in attempts)
            if is_edit:
                yield EditedCopy(key, self._folder.root / name, found.digest)

    def is_ours(self, path: Path) -> bool:
        """Whether this is a copy that we wrote, as we wrote it."""
        if not path.is_relative_to(self._folder.root / "submitted"):
            return False
        name = path.relative_to(self._folder.root).as_posix()
        written, found = self._written.get(name), self._look_at(name)
        return bool(written and found and written.digest == found.digest)

    def write(self, leaving: Collection[Key] = ()) -> None:
        """Bring the copies up to date, except for the edited ones, `leaving`."""
        wanted = {}
        for key, attempts in self._by_key.items():
            counts = counted(self._history, key).attempt
            assert counts
            if key not in leaving:
                wanted[_submitted(key)] = counts.digest
            for digest in {attempt.digest for attempt in attempts} - {counts.digest}:
                path = self._folder.root / key.path("superseded", f"-{digest[:12]}.ipynb")
                if not path.exists():
                    self._folder.copy_out(digest, path)
                elif not stored_file(self._folder.root, digest).exists():
                    store(self._folder.root, path.read_bytes())
        found = {
            name: self._write_submitted(name, wanted[name])
            for name in wanted
            if name in self._written
        }
        new = [name for name in wanted if name not in self._written]
        # Reading, hashing and writing all let other threads run.
        with ThreadPoolExecutor(_WRITERS) as pool:
            written = pool.map(self._write_submitted, new, map(wanted.__getitem__, new))
            found.update(zip(new, written, strict=True))
        changed = {
            name: now for name, now in found.items() if now and now != self._written.get(name)
        }
        note_written(self._history, changed)
        self._written |= changed

    def _write_submitted(self, name: str, digest: str) -> Written | None:
        root, found = self._folder.root, self._look_at(name)
        if found and not stored_file(root, found.digest).exists():
            store(root, (root / name).read_bytes())  # it may be the only copy left
        if found and found.digest == digest:
            return found
        is_copied = self._folder.copy_out(digest, root / name)
        return Written.of(root / name, digest) if is_copied else None

    def _look_at(self, name: str) -> Written | None:
        """The file as it is now. It is read only if its size or date has changed."""
        path = self._folder.root / name
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        written = self._written.get(name)
        if written and (written.size, written.modified) == (status.st_size, status.st_mtime_ns):
            return written
        return Written(digest_of(path.read_bytes()), status.st_size, status.st_mtime_ns)


def follow_new_ids(folder: Folder) -> None:
    """Move the folders of students who now go by another id."""
    history = folder.history
    for student, record in history.records.items():
        for former in {fact.former for fact in record.all(Renamed)} - history.records.keys():
            for stage in KEPT_STAGES:
                if (source := folder.root / stage / former).is_dir():
                    shutil.copytree(source, source.with_name(student), dirs_exist_ok=True)
            remove_folders(folder, former)


def follow_groups(folder: Folder) -> None:
    """Delete the pages under ids that, as the groups now stand, have no grade for that work."""
    for student, record in folder.history.records.items():
        for assignment in record.memberships:
            if has_lost_work(folder.history, student, assignment):
                for stage in REBUILT_STAGES:
                    shutil.rmtree(folder.root / stage / student / assignment, ignore_errors=True)
                    with contextlib.suppress(OSError):  # unless it holds other work
                        (folder.root / stage / student).rmdir()


def remove_folders(folder: Folder, student: str) -> None:
    """Delete all the copies and pages under one id."""
    paths = [folder.root / stage / student for stage in KEPT_STAGES + REBUILT_STAGES]
    if present := [path for path in paths if path.is_dir()]:
        prefix = f"submitted/{student}/"
        folder.history.db.execute("DELETE FROM written WHERE instr(path, ?) = 1", [prefix])
        for path in present:
            shutil.rmtree(path)


def _submitted(key: Key) -> str:
    return f"submitted/{key.student}/{key.assignment}/{key.notebook}.ipynb"
