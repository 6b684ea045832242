"""Recognise each upload, choose the one that counts, and store it in the grading folder."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from autograder.course import Course, Worksheet
from autograder.intake.uploads import Upload
from autograder.records.folder import Folder, Key, write_whole
from autograder.records.receipts import (
    FileFate,
    Receipt,
    Sender,
    receipts,
    save_fates,
    save_receipt,
)
from autograder.repair.alignment import align
from autograder.repair.answers import find_answers
from autograder.repair.reading import UnreadableError, read_notebook
from autograder.repair.recognition import Recogniser


@dataclass(frozen=True)
class _Candidate:
    upload: Upload
    digest: str
    repairs: list[str]


def admit(folder: Folder, course: Course, found: Iterable[Upload | FileFate]) -> list[FileFate]:
    """Returns what became of each file. Originals are only ever read."""
    known = receipts(folder)
    candidates, others = _recognise(course, found, known)
    with folder.db:
        outcomes = [
            fate
            for key, rivals in candidates.items()
            for fate in _store_best(folder, key, course.worksheets[key.worksheet], rivals, known)
        ]
        outcomes += _in_context(others, candidates)
        _note_missing(folder, course, known)
        save_fates(folder, outcomes)
    return outcomes


def _recognise(
    course: Course, found: Iterable[Upload | FileFate], known: dict[Key, Receipt]
) -> tuple[dict[Key, list[_Candidate]], list[FileFate]]:
    recogniser = Recogniser(course.worksheets.values())
    recognised = defaultdict(list)  # parsing is most of the cost of a rerun
    for key, receipt in known.items():
        if key.worksheet in course.worksheets:
            recognised[receipt.origin, receipt.digest].append(course.worksheets[key.worksheet])
    candidates, others = defaultdict(list), []
    for upload in found:
        if isinstance(upload, FileFate):
            others.append(upload)
            continue
        student, path = upload.sender.student, PurePath(upload.origin)
        named = recogniser.by_name(path)
        try:
            content = upload.read()
            digest = hashlib.sha256(content).hexdigest()
            sheets = recognised.get((upload.origin, digest))
            sheets = sheets or recogniser.by_content(read_notebook(content)) or named
            if not sheets:
                raise UnreadableError("It is a notebook, but not one of this course's.")
        except (UnreadableError, OSError) as error:
            assignment = named[0].assignment if named else ""
            others.append(FileFate(upload.origin, "unreadable", str(error), student, assignment))
            continue
        for sheet in sheets:
            is_renamed = sheet not in named if named else path.stem != student
            repairs = [f"{path.name} was recognised by its content."] * is_renamed
            candidates[Key(student, *sheet.key)].append(_Candidate(upload, digest, repairs))
    return candidates, others


def _order(sender: Sender) -> tuple[float, int]:
    return sender.submitted_at.timestamp() if sender.submitted_at else 0, sender.attempt or 0


def _store_best(
    folder: Folder, key: Key, sheet: Worksheet, rivals: list[_Candidate], known: dict[Key, Receipt]
) -> Iterator[FileFate]:
    latest = max(_order(rival.upload.sender) for rival in rivals)
    tied = [rival for rival in rivals if _order(rival.upload.sender) == latest]
    best, flags = tied[0], []
    if len({rival.digest for rival in tied}) > 1:
        best = max(tied, key=lambda rival: _completeness(rival.upload, sheet))
        names = ", ".join(PurePath(rival.upload.origin).name for rival in tied)
        flags.append(
            f"Several notebooks, and nothing says which is latest: {names}. The most complete "
            f"was graded: {best.upload.origin}."
        )
    stored = known.get(key)
    if stored and _is_later(stored.sender, best.upload.sender):
        winner = None
    else:
        winner, upload = best, best.upload
        file = _store(folder, key, best)
        sender = upload.sender
        if stored and stored.digest == best.digest and not any(_order(sender)):
            # The same work from a source that knows less, such as the folder's own copy.
            sender = replace(stored.sender, lms=stored.sender.lms | sender.lms)
        known[key] = Receipt(sender, upload.origin, file, best.digest, best.repairs, flags)
        if known[key] != stored:
            save_receipt(folder, key, known[key])
    for rival in rivals:
        if rival is winner:
            yield FileFate(rival.upload.origin, "graded", "", key.student, key.assignment)
        else:
            detail = f"{known[key].origin} counts."
            yield FileFate(rival.upload.origin, "superseded", detail, key.student, key.assignment)


def _is_later(first: Sender, second: Sender) -> bool:
    """Only when both say when they came."""
    pairs = zip(_order(first), _order(second), strict=True)
    return next(
        (ours > theirs for ours, theirs in pairs if ours and theirs and ours != theirs), False
    )


def _completeness(upload: Upload, sheet: Worksheet) -> tuple[int, bool]:
    answers, _ = find_answers(sheet, align(sheet, read_notebook(upload.read()).cells))
    return sum(map(bool, answers.values())), PurePath(upload.origin).stem == sheet.name


def _store(folder: Folder, key: Key, candidate: _Candidate) -> str:
    """Copy it into `submitted/`, keeping whatever was there before."""
    source = candidate.upload.path
    if source and source.is_relative_to(folder.root / "submitted"):
        return source.relative_to(folder.root).as_posix()
    target = folder.root / key.path("submitted")
    if (old := _digest(target)) != candidate.digest:
        if old:
            kept = folder.root / key.path("superseded", f"-{old[:12]}.ipynb")
            write_whole(kept, target.read_bytes())
        write_whole(target, candidate.upload.read())
    return key.path("submitted").as_posix()


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def _in_context(others: list[FileFate], graded: Iterable[Key]) -> Iterator[FileFate]:
    """A file that is no notebook matters only if it may be all, or the last, of someone's work."""
    handed_in = defaultdict(set)
    for key in graded:
        handed_in[key.student].add(key.assignment)
    assignments = set().union(*handed_in.values())
    for file in others:
        own = handed_in[file.student]
        is_beside_work = file.assignment in own if file.assignment else bool(own)
        if (
            file.fate == "unreadable"
            and is_beside_work
            and ".ipynb" not in file.origin[-12:].lower()
        ):
            yield file._replace(fate="ignored")
        elif file.fate == "unreadable" and not file.assignment and len(assignments) == 1:
            yield file._replace(assignment=min(assignments))
        else:
            yield file


def _note_missing(folder: Folder, course: Course, known: dict[Key, Receipt]) -> None:
    """In an assignment of several notebooks, nbgrader expects a row for those not handed in."""
    for key, receipt in list(known.items()):
        for assignment, notebook in course.worksheets:
            sibling = Key(key.student, assignment, notebook)
            if assignment == key.assignment and sibling not in known:
                known[sibling] = Receipt(receipt.sender)
                save_receipt(folder, sibling, known[sibling])
