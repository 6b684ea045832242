"""A student's functions as the judge sees them: proxies to a sandbox."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from autograder.grading.run import CELL_SECONDS, NotebookRun
from autograder.hidden import PATIENCE
from autograder.sandbox.launch import Launcher
from autograder.sandbox.session import Fault, Session, open_session
from course_lib.checking import plain
from course_lib.checking.calling import MAX_TEXT, Answer, Kind, Outcome
from course_lib.checking.reading import Reading
from course_lib.checking.spec import Case, Exercise

_BORROWING_COST = 4  # a call through the judge takes longer than the student's own would


@dataclass(frozen=True)
class Description:
    """`cell` made the graded definition, or is -1; `cells` made any definition."""

    cell: int
    cells: list[int]
    reading: Reading


class Lender(contextlib.ExitStack):
    """Answers calls to failed exercises with the reference.

    The arguments are the student's choice, so the reference runs in a sandbox of its own.
    """

    def __init__(self, launcher: Launcher, references: Mapping[str, str]) -> None:
        super().__init__()
        self._launcher, self._references = launcher, references
        self._session: Session | None = None
        self._given_up = False

    def lend(self, name: str, arguments: str) -> str:
        if self._given_up:
            return ""
        try:
            if self._session is None:
                self._session = self.enter_context(open_session(self._launcher, {}))
                everything = "\n".join(["import numpy as np", *self._references.values()])
                self._session.run(everything, CELL_SECONDS)
            request = {"do": "lend", "name": name, "arguments": arguments}
            result: str = self._session.ask(request, {"result": str}, CELL_SECONDS)["result"]
            self._given_up = self._session.spent() > 3 * CELL_SECONDS
        except Fault:
            self._given_up, result = True, ""
        return result


class Proxy:
    def __init__(self, run: NotebookRun, lender: Lender) -> None:
        self._run, self._lender = run, lender

    def describe(self, exercise: Exercise, borrowed: Sequence[str] = ()) -> Description:
        request = {"name": exercise.name, "forbids": exercise.forbids, "borrowed": borrowed}
        fields = {"cell": int, "cells": list, "library": str, "stray": str, "helpers": list}
        try:
            reply = self._run.session().ask({"do": "describe", **request}, fields, CELL_SECONDS)
        except Fault:
            self._run.abandon()
            return Description(0, [], Reading())
        reading = Reading(reply["library"][:80], reply["stray"][:80], reply["helpers"])
        return Description(reply["cell"], [n for n in reply["cells"] if type(n) is int], reading)

    def answer(self, exercise: Exercise, borrowed: Sequence[str]) -> Answer:
        self._run.check_time()

        def lend(name: str, arguments: str) -> str:
            return self._lender.lend(name, arguments) if name in borrowed else ""

        def answer(case: Case) -> Outcome:
            request = {"name": exercise.name, "arguments": case.encoded, "borrowed": borrowed}
            fields = {"kind": str, "detail": str, "printed": str}
            seconds = exercise.seconds * PATIENCE * (_BORROWING_COST if borrowed else 1)
            try:
                reply = self._run.session().ask({"do": "call", **request}, fields, seconds, lend)
                return _outcome(reply["kind"], reply["detail"], reply["printed"][:MAX_TEXT])
            except Fault as fault:
                self._run.abandon()
                return Outcome(fault.kind)

        return answer


def _outcome(kind: Kind, detail: str, printed: str) -> Outcome:
    if kind not in get_args(Kind):
        raise Fault("crash")
    if kind != "value":
        return Outcome(kind, detail[:MAX_TEXT], printed)
    outcome = Outcome(kind, detail, printed)
    try:
        _ = outcome.value
    except plain.NotPlainError:
        raise Fault("crash") from None
    return outcome
