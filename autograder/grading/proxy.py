"""A student's functions as the judge sees them: proxies to a sandbox."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from autograder.course.reference import PATIENCE
from autograder.grading.reference_server import ReferenceServer
from autograder.grading.run import CELL_SECONDS, NotebookRun
from autograder.grading.waiting import without_secrets
from autograder.sandbox.protocol import Batch, Message, calls, several
from autograder.sandbox.session import Fault
from course_lib.checking import plain
from course_lib.checking.calling import MAX_TEXT, Answer, Kind, Outcome, step_budget
from course_lib.checking.hints.finding import NO_FINDING, Finding
from course_lib.checking.memory import remembered_if_small
from course_lib.checking.reading import Reading
from course_lib.checking.scoring import Suite, is_same_call
from course_lib.checking.spec import Case
from course_lib.checking.stored import PublicSuite
from course_lib.checking.watching import SECONDS_OF_WATCHING, SECONDS_TO_IMPORT

_BORROWING_COST = 2  # a call through the judge takes longer than the student's own would
_GRACE_SECONDS = 0.3  # in which a runner can stop a call itself, before it is killed
_SEARCH_SECONDS = 3  # the search stops itself long before
_KINDS = frozenset(get_args(Kind))
_SHORTAGES = ("MemoryError", "OSError", "FileNotFoundError", "RecursionError")


@dataclass(frozen=True)
class Description:
    """What the sandbox says of an answer, before it is judged.

    `cell` made the graded definition, or is -1; `cells` made any definition. `obstacle` is the
    missing package or refusal that kept it, or something that it uses, from being defined.
    `source` is the text of that cell, as it was handed in. An answer `was_watched` if its code
    could reach a forbidden library.
    """

    cell: int
    cells: list[int]
    reading: Reading
    obstacle: str = ""
    source: str = ""
    was_watched: bool = True


@dataclass(frozen=True)
class _Terms:
    """Which answer to call, with what lent to it, and within what limits."""

    name: str
    borrowed: Sequence[str]
    seconds: float
    steps: int | None


class Proxy:
    """Calls a notebook's answers, so that none pays for what an earlier call has left behind.

    `errors` holds what each exercise raised. Of a hidden call it holds only the kind of error.
    """

    def __init__(
        self, run: NotebookRun, references: ReferenceServer, cells: Sequence[str] = ()
    ) -> None:
        self._run, self._references = run, references
        self._cells = dict(enumerate(cells, start=1))
        self._order: list[str] = []  # in which the exercises were described
        self._called: set[str] = set()  # in the present session
        self._leave_threads: set[str] = set()
        self.errors: dict[str, list[str]] = defaultdict(list)

    def describe_all(self, suites: Sequence[PublicSuite]) -> dict[str, Description]:
        """Describe each answer as it stands."""
        self._order = [suite.exercise.name for suite in suites]
        described: list[Description] = []
        with contextlib.suppress(Fault):
            while len(described) < len(suites):
                described += self._describe(suites[len(described) :], [])
        described += [self.describe(suite, []) for suite in suites[len(described) :]]
        return dict(zip(self._order, described, strict=True))

    def describe(self, suite: PublicSuite, borrowed: Sequence[str]) -> Description:
        """Describe an answer, with the `borrowed` exercises answered by the reference."""
        try:
            return self._describe([suite], borrowed)[0]
        except Fault:
            return Description(0, [], Reading())

    def answer(self, suite: Suite, borrowed: Sequence[str], patience: float = PATIENCE) -> Answer:
        """The student's function, with `patience` times as long for each call as `check` allows.

        Asked for one of the suite's cases, it answers those that follow too, to have them ready.
        """
        self._run.check_time()
        exercise, is_public = suite.exercise, isinstance(suite, PublicSuite)
        # Called in a loop, an answer that leaves threads would soon fill the sandbox.
        earlier = self._order[: self._order.index(exercise.name)]
        borrowed = sorted({*borrowed, *self._leave_threads.intersection(earlier)})
        terms = _Terms(
            exercise.name,
            borrowed,
            seconds=exercise.seconds * patience * (_BORROWING_COST if borrowed else 1),
            # An answer that ends on the public cases may well need more steps on a hidden one.
            steps=step_budget(exercise.seconds) if is_public else None,
        )
        distinct: list[Case] = []
        positions: dict[int, int] = {}
        for case in suite.cases:
            if not (distinct and is_same_call(distinct[-1], case)):
                distinct.append(case)
            positions[id(case)] = len(distinct) - 1
        ready: dict[int, Outcome] = {}

        def answer(case: Case) -> Outcome:
            position = positions[id(case)]
            if position not in ready:
                ready.update(enumerate(self._call(terms, distinct[position:]), start=position))
            outcome = ready.pop(position)
            if outcome.kind == "error":
                error = outcome.detail
                self.errors[exercise.name].append(error if is_public else without_secrets(error))
            return outcome

        return answer

    def investigate(
        self, name: str, cell: str, borrowed: Sequence[str], work: int
    ) -> Finding | None:
        """Have the sandbox search the text of an answer's cell for the place of its mistake."""
        request = {"name": name, "cell": cell, "borrowed": borrowed, "work": work}
        fields = {field: type(blank) for field, blank in vars(NO_FINDING).items()}
        try:
            (reply,) = self._ask(
                several([{"do": "investigate", **request}]), fields, _SEARCH_SECONDS, borrowed
            )
        except Fault:
            return None
        texts = {field: reply[field][:MAX_TEXT] for field in fields if fields[field] is str}
        return Finding(**{field: reply[field] for field in fields} | texts)

    def _describe(
        self, suites: Sequence[PublicSuite], borrowed: Sequence[str]
    ) -> list[Description]:
        """Describe the first of these answers, and as many more as came with it."""
        requests = [_about(suite, "describe", borrowed) for suite in suites]
        fields = {"cell": int, "cells": list, "obstacle": str}
        fields |= {"needs_watching": bool, "stray": str, "helpers": list}
        replies = self._ask(several(requests), fields, CELL_SECONDS, borrowed)
        described = []
        for suite, reply in zip(suites, replies, strict=False):
            library = self._library_called(suite, borrowed) if reply["needs_watching"] else ""
            described.append(_description(reply, library, self._cells.get(reply["cell"], "")))
        return described

    def _library_called(self, suite: PublicSuite, borrowed: Sequence[str]) -> str:
        """The forbidden library that an answer calls. If it crashes, so will its judged calls."""
        seconds = SECONDS_TO_IMPORT + SECONDS_OF_WATCHING + PATIENCE * suite.exercise.seconds
        request, fields = _about(suite, "find_library", borrowed), {"library": str, "threads": int}
        try:
            (reply,) = self._ask(several([request]), fields, seconds, borrowed)
        except Fault:
            return ""
        self._after_calling(suite.exercise.name, reply["threads"])
        return str(reply["library"][:80])

    def _call(self, terms: _Terms, cases: Sequence[Case]) -> list[Outcome]:
        """The outcome of the first case, and of as many more as came with it."""
        follows_others = bool(self._called - {terms.name})
        try:
            outcomes = self._outcomes(terms, cases)
            if not (follows_others and any(map(_ran_out_of_room, outcomes))):
                return outcomes
            self._restart()  # an earlier answer may have used it up
        except Fault as fault:
            if len(cases) == 1 and not follows_others:
                return [Outcome(fault.kind)]
        try:
            return self._outcomes(terms, cases[:1])
        except Fault as fault:
            return [Outcome(fault.kind)]

    def _outcomes(self, terms: _Terms, cases: Sequence[Case]) -> list[Outcome]:
        batch = calls(cases=[case.encoded for case in cases], **vars(terms))
        fields = {"kind": str, "detail": str, "printed": str, "threads": int}
        replies = self._ask(batch, fields, terms.seconds + _GRACE_SECONDS, terms.borrowed)
        self._after_calling(terms.name, replies[-1]["threads"])
        return [_outcome(reply["kind"], reply["detail"], reply["printed"]) for reply in replies]

    def _after_calling(self, name: str, threads_left: int) -> None:
        self._called.add(name)
        if threads_left > 0:  # they would use the time and memory of later calls
            self._leave_threads.add(name)
            self._run.abandon(at_least=0)
            self._called.clear()

    def _ask(
        self,
        batch: Batch,
        fields: Mapping[str, type],
        seconds: float,
        borrowed: Sequence[str],
    ) -> list[Message]:
        """Send a batch, lending the `borrowed` exercises. A `Fault` ends the session."""

        def call_reference(name: str, arguments: str) -> str:
            return self._references.call_reference(name, arguments) if name in borrowed else ""

        try:
            return self._run.session().ask_batch(batch, fields, seconds, call_reference)
        except Fault:
            self._restart()
            raise

    def _restart(self) -> None:
        self._run.abandon()
        self._called.clear()


def _about(suite: PublicSuite, action: str, borrowed: Sequence[str]) -> Message:
    """A request that concerns one answer as a whole."""
    rule = vars(suite.library_rule)
    return {"do": action, "name": suite.exercise.name, "rule": rule, "borrowed": borrowed}


def _description(reply: Message, library: str, source: str) -> Description:
    helpers = [helper for helper in reply["helpers"] if type(helper) is str]
    reading = Reading(library, reply["stray"][:80], helpers)
    cells = [number for number in reply["cells"] if type(number) is int]
    obstacle = reply["obstacle"][:MAX_TEXT]
    return Description(reply["cell"], cells, reading, obstacle, source, reply["needs_watching"])


def _ran_out_of_room(outcome: Outcome) -> bool:
    """Whether the call met a limit that the whole sandbox shares, or a setting of its Python."""
    return outcome.kind == "error" and outcome.detail.startswith(_SHORTAGES)


def _outcome(kind: Kind, detail: str, printed: str) -> Outcome:
    """A runner's reply as an outcome. What no honest runner would send counts as a crash."""
    if kind not in _KINDS:
        return Outcome("crash")
    if kind != "value":
        return Outcome(kind, detail[:MAX_TEXT], printed[:MAX_TEXT])
    return _decoded(Outcome("value", detail, printed[:MAX_TEXT]))


@remembered_if_small(4096)
def _decoded(outcome: Outcome) -> Outcome:
    """An equal outcome whose value has been read, or a crash if it cannot be."""
    try:
        _ = outcome.value
    except plain.NotPlainError:
        return Outcome("crash")
    return outcome
