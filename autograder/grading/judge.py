"""Mark spec-based exercises from outside the sandbox.

Every public case is tried before any hidden one. Feedback quotes only the public ones, so
nothing that student code learns from a hidden call can reach the student.
"""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from autograder import reference
from autograder.course import SourceCell, Worksheet
from autograder.grading.proxy import Description, Proxy
from autograder.grading.result import Item, status_of
from autograder.hidden import PATIENCE
from course_lib import chapters
from course_lib.checking import marking
from course_lib.checking.calling import call
from course_lib.checking.diagnosis import Verdict, diagnose, library_verdict
from course_lib.checking.marking import Paper, Trial
from course_lib.checking.reading import Reading
from course_lib.checking.stored import PublicPaper, public_papers


@dataclass(frozen=True)
class Exam:
    """An exercise's test cell, with its public and its hidden cases."""

    cell: SourceCell
    public: PublicPaper
    hidden: Paper


@dataclass(frozen=True)
class _Attempt:
    """An answer on the public cases, with the `borrowed` exercises answered by the reference."""

    borrowed: list[str]
    reading: Reading
    trials: list[Trial]
    share: float

    @property
    def never_ends_in(self) -> set[str]:
        return {t.case.group.name for t in self.trials if t.outcome.kind in marking.NEVER_ENDED}


def set_exams(worksheet: Worksheet, seed: int) -> list[Exam]:
    right = reference.define(worksheet.references)
    exams = []
    for cell in worksheet.with_role("exercise"):
        public = public_papers(chapters.chapter_of(cell.name))[cell.name]
        # The reference may have been corrected since the stored results were built.
        public = replace(public, expected=[call(right[cell.name], c.encoded) for c in public.cases])
        exams.append(Exam(cell, public, reference.set_paper(public.exercise, right, seed)))
    return exams


def judge(exams: list[Exam], proxy: Proxy) -> Iterator[tuple[Item, Description]]:
    described, attempts = {}, dict[str, _Attempt]()
    for exam in exams:
        name = exam.cell.name
        described[name] = proxy.describe(exam.public.exercise)
        attempts[name] = _best_attempt(exam.public, described[name], attempts, proxy)
    failed: list[str] = []
    for exam in exams:
        name = exam.cell.name
        attempt, description = attempts[name], described[name]
        share, trials = _sit_hidden(exam.hidden, attempt, proxy)
        leaned_on = [other for other in failed if other in description.reading.helpers]
        if share < 1 and attempt.share == 1 and set(leaned_on) - set(attempt.borrowed):
            retry = replace(attempt, borrowed=leaned_on)
            if (retried := _sit_hidden(exam.hidden, retry, proxy))[0] > share:
                attempt, (share, trials) = retry, retried
        if share < 1:
            failed.append(name)
        yield _item(exam, attempt, share, trials), description


def _best_attempt(
    paper: PublicPaper, description: Description, earlier: Mapping[str, _Attempt], proxy: Proxy
) -> _Attempt:
    """The answer with earlier errors carried forward or, if that does better, as it stands."""
    exercise, reading = paper.exercise, description.reading
    if description.cell < 0:
        return _Attempt([], reading, [], 0.0)

    def attempt(borrowed: list[str], patience: float = PATIENCE) -> _Attempt:
        found = proxy.describe(exercise, borrowed).reading if borrowed else reading
        if found.library:
            return _Attempt(borrowed, found, [], 0.0)
        trials = marking.sit(paper, proxy.answer(exercise, borrowed, patience))
        return _Attempt(borrowed, found, trials, marking.share(exercise, trials))

    failed = [
        name for name, other in earlier.items() if other.share < 1 and name in reading.helpers
    ]
    first = attempt(failed)
    if first.share == 1 or not failed or any(earlier[name].never_ends_in for name in failed):
        return first
    # It may make up for the earlier error. More often it diverges, so it gets only check's time.
    return max(first, attempt([], patience=1), key=lambda tried: tried.share)


def _sit_hidden(paper: Paper, attempt: _Attempt, proxy: Proxy) -> tuple[float, list[Trial]]:
    if all(trial.outcome.kind == "unfinished" for trial in attempt.trials):
        return 0.0, []
    answer = proxy.answer(paper.exercise, attempt.borrowed)
    trials = marking.sit(paper, answer, hopeless=attempt.never_ends_in)
    return marking.share(paper.exercise, trials), trials


def _item(exam: Exam, attempt: _Attempt, share: float, hidden: list[Trial]) -> Item:
    cell = exam.cell
    score = marking.marks(cell.points, share)
    item = Item(cell.name, cell.grade_id, cell.name, cell.points, score, status_of(share, 1))
    item.carried = attempt.borrowed
    if share < 1:
        verdict = _verdict(exam.public, attempt, hidden)
        item.mistake, item.hint, item.section = verdict.mistake, verdict.hint, verdict.section
        item.evidence, item.behaviour = verdict.evidence, _behaviour(attempt.trials)
        if verdict.state == "unfinished" and not share:
            item.status, item.hint = "unanswered", ""
    return item


def _verdict(paper: PublicPaper, attempt: _Attempt, hidden: list[Trial]) -> Verdict:
    exercise = paper.exercise
    if attempt.reading.library:
        return library_verdict(exercise, attempt.reading.library)
    if not attempt.trials:
        return Verdict(exercise.name, "unfinished")
    if attempt.share < 1:
        return diagnose(paper, attempt.trials, attempt.reading)
    hint = (
        "It is right on the inputs that `check` uses, but not on other numbers of the same kind. "
        "Look for something that fits only those inputs."
    )
    evidence = [("Fails on", "; ".join(marking.failed_groups(hidden)))]
    return Verdict(exercise.name, "failed", "", hint, exercise.section, evidence)


def _behaviour(trials: list[Trial]) -> str:
    def rounded(value: object) -> object:
        if isinstance(value, np.ndarray):
            return rounded(value.tolist())
        if isinstance(value, dict):
            return sorted((str(key), repr(rounded(item))) for key, item in value.items())
        if isinstance(value, list | tuple):
            return [rounded(item) for item in value]
        return f"{value:.5g}" if isinstance(value, float) else str(value)

    seen = [
        rounded(o.value) if o.kind == "value" else (o.kind, o.detail.partition(":")[0])
        for o in (trial.outcome for trial in trials)
    ]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:12]
