"""Mark spec-based exercises from outside the sandbox.

Every public case is tried before any hidden one. Feedback quotes only the public ones, so
nothing that student code learns from a hidden call can reach the student.
"""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from autograder.course import reference
from autograder.course.cells import SourceCell
from autograder.course.errors import CourseError
from autograder.course.reference import PATIENCE
from autograder.course.spare_cases import without_spare_cases
from autograder.course.worksheet import Worksheet
from autograder.grading.proxy import Description, Proxy
from autograder.grading.result import Item, status_of
from course_lib.checking import scoring
from course_lib.checking.calling import Outcome
from course_lib.checking.diagnosis import Verdict, diagnose, library_verdict
from course_lib.checking.memory import remembered_if_small
from course_lib.checking.plots.illustration import pictures_of
from course_lib.checking.reading import Reading
from course_lib.checking.scoring import Suite, Trial
from course_lib.checking.stored import PublicSuite


@dataclass(frozen=True)
class ExerciseTest:
    """An exercise's test cell, with its public and its hidden cases."""

    cell: SourceCell
    public: PublicSuite
    hidden: Suite


@dataclass(frozen=True)
class _Attempt:
    """An answer on the public cases, with the `borrowed` exercises answered by the reference."""

    borrowed: list[str]
    reading: Reading
    trials: list[Trial]
    share: float

    @property
    def never_ends_in(self) -> set[str]:
        return {t.case.group.name for t in self.trials if t.outcome.kind in scoring.NEVER_ENDED}


def prepare_tests(worksheet: Worksheet, seed: int) -> list[ExerciseTest]:
    """Work out what the reference returns on each exercise's public and hidden cases."""
    specs = worksheet.specs
    if specs is None:
        return []
    stored = specs.public_suites()
    right = reference.define(specs.setup, worksheet.references)
    tests = []
    for cell in worksheet.with_role("exercise"):
        if cell.name not in stored:
            raise CourseError(f"{specs.file} has no spec for {cell.name}. Add one, and build.")
        public = reference.public_suite(stored[cell.name], right, specs.library_rule)
        hidden = reference.hidden_suite(public.exercise, right, seed, worksheet.hidden_files)
        tests.append(ExerciseTest(cell, public, without_spare_cases(hidden, public)))
    return tests


def judge(tests: list[ExerciseTest], proxy: Proxy) -> Iterator[tuple[Item, Description, Verdict]]:
    """Mark each exercise, and say which of the student's definitions was marked, and how."""
    described = proxy.describe_all([test.public for test in tests])
    attempts: dict[str, _Attempt] = {}
    for test in tests:
        name = test.cell.name
        attempts[name] = _best_attempt(test.public, described[name], attempts, proxy)
    failed: list[str] = []
    for test in tests:
        name = test.cell.name
        attempt, description = attempts[name], described[name]
        share, trials = _try_hidden(test.hidden, attempt, proxy)
        leaned_on = [other for other in failed if other in description.reading.helpers]
        if share < 1 and attempt.share == 1 and set(leaned_on) - set(attempt.borrowed):
            retry = replace(attempt, borrowed=leaned_on)
            if (retried := _try_hidden(test.hidden, retry, proxy))[0] > share:
                attempt, (share, trials) = retry, retried
        verdict = Verdict(name, "passed")
        if share < 1:
            failed.append(name)
            verdict = _verdict(test.public, attempt, trials, description.source)
        yield _item(test, attempt, share, verdict), description, verdict


def _best_attempt(
    suite: PublicSuite, description: Description, earlier: Mapping[str, _Attempt], proxy: Proxy
) -> _Attempt:
    """The answer with earlier errors carried forward or, if that does better, as it stands."""
    exercise, reading = suite.exercise, description.reading
    if description.cell < 0:
        return _Attempt([], reading, [], 0.0)

    def attempt(borrowed: list[str], patience: float = PATIENCE) -> _Attempt:
        # What was found may lie in one of the exercises that are now borrowed.
        is_in_doubt = borrowed and (description.was_watched or reading.stray)
        found = proxy.describe(suite, borrowed).reading if is_in_doubt else reading
        if found.library:
            return _Attempt(borrowed, found, [], 0.0)
        trials = _trials(suite, proxy, borrowed, patience)
        return _Attempt(borrowed, found, trials, scoring.share(exercise, trials))

    failed = [
        name for name, other in earlier.items() if other.share < 1 and name in reading.helpers
    ]
    first = attempt(failed)
    if first.share == 1 or not failed or any(earlier[name].never_ends_in for name in failed):
        return first
    # It may make up for the earlier error. More often it diverges, so it gets only check's time.
    if first.trials and not reading.library:
        decisive = _trials(_decisive_cases(suite, first), proxy, [], patience=1)
        if all(trial.fault for trial in decisive):
            return first
    return max(first, attempt([], patience=1), key=lambda tried: tried.share)


def _trials(
    suite: Suite, proxy: Proxy, borrowed: list[str], patience: float = PATIENCE
) -> list[Trial]:
    return list(scoring.each_trial(suite, proxy.answer(suite, borrowed, patience)))


def _decisive_cases(suite: PublicSuite, attempt: _Attempt) -> PublicSuite:
    """A few cases that the attempt failed. Another that fails them all can do no better."""
    failed: dict[str, Trial] = {}
    for trial in attempt.trials:
        # While no typical group passes, the edges earn nothing.
        if trial.fault and (attempt.share or not trial.case.group.edge):
            failed.setdefault(trial.case.group.name, trial)
    cases = [trial.case for trial in failed.values()]
    return replace(suite, cases=cases, expected=[trial.expected for trial in failed.values()])


def _try_hidden(suite: Suite, attempt: _Attempt, proxy: Proxy) -> tuple[float, list[Trial]]:
    """The share earned on the public and hidden cases together, and the hidden trials."""
    if attempt.share == 0:
        return 0.0, []
    undecided = scoring.still_open(suite, attempt.trials)
    trials = _trials(undecided, proxy, attempt.borrowed)
    return scoring.share(suite.exercise, [*attempt.trials, *trials]), trials


def _item(test: ExerciseTest, attempt: _Attempt, share: float, verdict: Verdict) -> Item:
    cell = test.cell
    score = scoring.marks(cell.points, share)
    item = Item(cell.name, cell.grade_id, cell.name, cell.points, score, status_of(share, 1))
    item.carried = attempt.borrowed
    item.pictures = pictures_of(test.public.exercise, attempt.trials)
    if share < 1:
        item.mistake, item.hint, item.section = verdict.mistake, verdict.hint, verdict.section
        item.evidence, item.behaviour = verdict.evidence, _behaviour(attempt.trials)
        if verdict.state == "unfinished" and not share:
            item.status, item.hint, item.section = "unanswered", "", test.public.exercise.section
    return item


def _verdict(suite: PublicSuite, attempt: _Attempt, hidden: list[Trial], cell: str) -> Verdict:
    exercise = suite.exercise
    if attempt.reading.library:
        return library_verdict(suite, attempt.reading.library)
    if not attempt.trials:
        return Verdict(exercise.name, "unfinished")
    if attempt.share < 1:
        return diagnose(suite, attempt.trials, attempt.reading, cell)
    hint = (
        "It is right on the inputs that `check` uses, but not on other numbers of the same kind. "
        "Look for something that fits only those inputs."
    )
    evidence = [("Fails on", "; ".join(scoring.failed_groups(hidden)))]
    return Verdict(exercise.name, "failed", "", hint, exercise.section, evidence)


def _behaviour(trials: list[Trial]) -> str:
    """A digest of the results, which answers that are wrong in the same way share."""
    seen = [_gist(trial.outcome) for trial in trials]
    return hashlib.sha256(f"[{', '.join(seen)}]".encode()).hexdigest()[:12]


@remembered_if_small(2048)
def _gist(outcome: Outcome) -> str:
    if outcome.kind == "value":
        return ascii(_rounded(outcome.value))
    return ascii((outcome.kind, outcome.detail.partition(":")[0]))


def _rounded(value: object) -> object:
    if isinstance(value, np.ndarray):
        return _rounded(value.tolist())
    if isinstance(value, dict):
        return sorted((str(key), repr(_rounded(item))) for key, item in value.items())
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return f"{value:.5g}" if isinstance(value, float) else str(value)
