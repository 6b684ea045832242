"""Try an answer on cases with known results, and work out its share of the marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from course_lib.checking import plain
from course_lib.checking.calling import Answer, Outcome
from course_lib.checking.compare import difference
from course_lib.checking.kinds import steady_threads
from course_lib.checking.leniency import Leniency
from course_lib.checking.memory import remembered_if_small
from course_lib.checking.spec import Case, Corner, Exercise, WrongFormError

NEVER_ENDED = ("timeout", "crash")


@dataclass(frozen=True)
class Suite:
    """An exercise's cases under one seed, with what the reference returns for each.

    `leniency` widens the tolerances when the suite is used for marks.
    """

    exercise: Exercise
    cases: Sequence[Case]
    expected: Sequence[Outcome]
    leniency: Leniency | None = field(default=None, kw_only=True)


class Trial(NamedTuple):
    """One case as answered. `fault` is None when the answer is right."""

    case: Case
    expected: Outcome
    outcome: Outcome
    fault: str | None


def run_cases(suite: Suite, answer: Answer) -> list[Trial]:
    """Answer every case."""
    with steady_threads(suite.exercise):
        return list(each_trial(suite, answer))


def passes(suite: Suite, answer: Answer) -> bool:
    """Whether the answer is right on every case. It is not called again after a fault."""
    return not any(trial.fault for trial in each_trial(suite, answer))


def each_trial(suite: Suite, answer: Answer) -> Iterator[Trial]:
    """Answer the cases one by one, without waiting again where the answer never ends."""
    stuck: dict[str, Outcome] = {}
    trials: list[Trial] = []
    for case, expected in zip(suite.cases, suite.expected, strict=True):
        outcome = stuck.get(case.group.name) or _repeated(case, trials) or answer(case)
        if outcome.kind in NEVER_ENDED:
            affected = [case] if case.group.edge else suite.cases
            stuck.update({other.group.name: outcome for other in affected})
        fault = disagreement(suite.exercise, case, outcome, expected, suite.leniency)
        trials.append(Trial(case, expected, outcome, fault))
        if broken := _broken_relation(trials):
            trials[-1] = trials[-1]._replace(fault=broken)
        yield trials[-1]


def is_same_call(earlier: Case, case: Case) -> bool:
    """Whether a case only judges the call before it again, by another group's standard."""
    return earlier.group is not case.group and earlier.encoded == case.encoded


def _repeated(case: Case, trials: Sequence[Trial]) -> Outcome | None:
    return trials[-1].outcome if trials and is_same_call(trials[-1].case, case) else None


def _broken_relation(trials: Sequence[Trial]) -> str | None:
    """If the last trial completes a corner with a relation, the claims that do not hold."""
    corner = trials[-1].case.group
    if not isinstance(corner, Corner) or corner.relation is None:
        return None
    results = [t.outcome.value for t in trials if t.case.group is corner and not t.fault]
    if len(results) < corner.cases:
        return None
    claims = corner.relation(*results)
    unmet = [f"{claim}: no, but should be yes" for claim, holds in claims.items() if not holds]
    return "; ".join(unmet) or None


def run_hidden_cases(hidden: Suite, answer: Answer, public: Sequence[Trial]) -> list[Trial]:
    """Answer the hidden cases that can still change the marks, given the `public` trials."""
    if share(hidden.exercise, public) == 0:
        return []
    return run_cases(still_open(hidden, public), answer)


def still_open(hidden: Suite, public: Sequence[Trial]) -> Suite:
    """The hidden cases of the groups that have not failed in the `public` trials."""
    failed = failed_groups(public)
    kept = [n for n, case in enumerate(hidden.cases) if case.group.name not in failed]
    cases, expected = [hidden.cases[n] for n in kept], [hidden.expected[n] for n in kept]
    return replace(hidden, cases=cases, expected=expected)


def failed_groups(trials: Sequence[Trial]) -> list[str]:
    """The names of the groups in which any trial has a fault."""
    return list(dict.fromkeys(trial.case.group.name for trial in trials if trial.fault))


def share(exercise: Exercise, trials: Sequence[Trial]) -> float:
    """The fraction of the marks that these trials earn: that of the groups with no fault.

    Edge groups count only once a typical group passes. Corners cost one share between them, and
    only if no group has failed, so that a mistake costs marks once.
    """
    failed, groups = failed_groups(trials), exercise.scoring_groups
    passed = [group for group in groups if group.name not in failed]
    if all(group.edge for group in passed):
        return 0.0
    if failed and len(passed) == len(groups):
        return 1 - 1 / max(len(groups), 2)
    return len(passed) / len(groups)


def marks(points: float, fraction: float) -> float:
    """That fraction of the points, to two decimal places unless it is all of them."""
    return points if fraction == 1 else round(points * fraction, 2)


def disagreement(
    exercise: Exercise, case: Case, got: Outcome, wanted: Outcome, leniency: Leniency | None = None
) -> str | None:
    """How two outcomes of one case differ. `wanted` is the reference's, or a known mistake's."""
    if got.kind != wanted.kind:
        return got.kind if got.kind != "value" else f"no {wanted.kind}"
    if got.kind != "value":
        return None if got.detail.split(":")[0] == wanted.detail.split(":")[0] else got.kind
    if got.detail == wanted.detail:
        return None
    return _comparison(exercise, case, got, wanted, leniency)


@remembered_if_small(8192)
def _comparison(
    exercise: Exercise, case: Case, got: Outcome, wanted: Outcome, leniency: Leniency | None
) -> str | None:
    """How two results differ, if they do by more than the tolerance."""
    if plain.holds_table(got.detail) and not plain.holds_table(wanted.detail):
        got = Outcome("value", plain.without_tables(got.detail))  # a Series will do for an array
    tolerance = case.group.tolerance or exercise.tolerance
    try:
        target = judged(exercise, case, wanted)
    except WrongFormError:  # two malformed results can still be the same mistake
        return difference(got.value, wanted.value, tolerance)
    if leniency:
        tolerance = leniency.widen(tolerance, target)
    try:
        return difference(judged(exercise, case, got), target, tolerance)
    except WrongFormError as error:
        return str(error)


def judged(exercise: Exercise, case: Case, outcome: Outcome) -> Any:
    """The part of a result that counts."""
    view = case.group.view or exercise.view
    if view is None:
        return outcome.value
    try:
        with np.errstate(all="ignore"):
            return view(outcome.value, *case.arguments)
    except WrongFormError:
        raise
    except Exception as error:  # a view need only understand well-formed results
        raise WrongFormError(f"the result should be {exercise.returns}") from error
