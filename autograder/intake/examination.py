"""Read each upload: say which worksheets it answers and how far, and keep a copy of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple

from autograder.course.model import Course
from autograder.course.worksheet import Worksheet
from autograder.gradebook.editions import with_earlier_lines
from autograder.gradebook.facts import work_of
from autograder.gradebook.files import check_space, digest_of
from autograder.gradebook.folder import Folder
from autograder.intake.uploads import Upload
from autograder.notebook.alignment import align
from autograder.notebook.answers import count_begun, without_given_plots
from autograder.notebook.reading import MAX_BYTES, Notebook, UnreadableError, read_notebook
from autograder.notebook.recognition import Recogniser

OnRead = Callable[[str, Worksheet, Notebook], None]
_READERS = 3


@dataclass(frozen=True)
class Candidate:
    """An upload that is a notebook for `sheet`, with `answered` of its answers begun."""

    upload: Upload
    sheet: Worksheet
    digest: str
    answered: int
    repairs: list[str]
    files: dict[str, str] = field(default_factory=dict)

    @property
    def work(self) -> str:
        return work_of(self.digest, self.files)


@dataclass(frozen=True)
class Failure:
    """An upload that cannot be graded. `assignment` is the one that its name gives, if any."""

    upload: Upload
    cause: str
    assignment: str
    digest: str

    @property
    def work(self) -> str:
        return self.digest


def examine(
    folder: Folder, course: Course, uploads: Iterable[Upload], on_read: OnRead | None = None
) -> list[Candidate | Failure]:
    """One candidate for each worksheet that an upload answers, or else a failure.

    `on_read` is given the digest, worksheet and cells of each notebook that is new to the folder.
    """
    uploads, history = list(uploads), folder.history
    if not uploads:
        return []
    new = (u.file for u in uploads if u.file.origin not in history.files and u.file.has_notebook)
    check_space(folder.root, 2 * sum(file.size for file in new if file.size <= MAX_BYTES))
    examiner = _Examiner(folder, course)
    examined = []
    # Unzipping, hashing and writing all let other threads run.
    with ThreadPoolExecutor(_READERS) as pool:
        for item, notebook in chain.from_iterable(pool.map(examiner.examine, uploads)):
            examined.append(item)
            if on_read and notebook and isinstance(item, Candidate):
                on_read(item.digest, item.sheet, notebook)
    return examined


class _Reading(NamedTuple):
    """How many of a worksheet's answers are begun, and the notebook if it had to be read."""

    answered: int
    notebook: Notebook | None = None


class _Examiner:
    def __init__(self, folder: Folder, course: Course) -> None:
        self._folder = folder
        self._worksheets = {
            key: with_earlier_lines(folder.history, sheet)
            for key, sheet in course.worksheets.items()
        }
        self._recogniser = Recogniser(self._worksheets.values())
        # Parsing would be most of the cost of a rerun. By digest and file name, then worksheet.
        self._known: dict[tuple[str, str], dict[tuple[str, str], _Reading]] = defaultdict(dict)
        for attempt in folder.history.attempts():
            if attempt.key.worksheet in course.worksheets:
                file = (attempt.digest, attempt.file_name)
                self._known[file][attempt.key.worksheet] = _Reading(attempt.answered)

    def examine(self, upload: Upload) -> list[tuple[Candidate | Failure, Notebook | None]]:
        path = PurePath(upload.file.origin)
        named, digest = self._recogniser.by_name(path), ""
        try:
            content = upload.file.read()
            digest = digest_of(content)
            readings = self._known.get((digest, path.name)) or self._read(content, named)
        except (UnreadableError, OSError) as error:
            assignment = named[0].assignment if named else ""
            return [(Failure(upload, str(error), assignment, digest), None)]
        self._folder.keep(content, digest)
        candidates: list[tuple[Candidate | Failure, Notebook | None]] = []
        for key, (count, notebook) in readings.items():
            is_renamed = key != named[0].key if named else path.stem != upload.sender.student
            repairs = [f"{path.name} was recognised by its content."] if is_renamed else []
            candidate = Candidate(upload, self._worksheets[key], digest, count, repairs)
            candidates.append((candidate, notebook))
        return candidates

    def _read(self, content: bytes, named: list[Worksheet]) -> dict[tuple[str, str], _Reading]:
        """Read the notebook as an answer to each worksheet that it holds."""
        notebook = read_notebook(content)
        sheets = self._recogniser.by_content(notebook) or named
        if not sheets:
            raise UnreadableError("It is a notebook, but not one of this course's.")
        readings = {}
        for sheet in sheets:
            placed = align(sheet, notebook.cells)
            smaller = without_given_plots(notebook, placed)
            readings[sheet.key] = _Reading(count_begun(sheet, placed), smaller)
        return readings
