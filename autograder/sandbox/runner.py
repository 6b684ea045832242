"""The process that runs a student's code, one request at a time. Nothing it says is trusted."""

import contextlib
import io
import os
import random
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import ExecutionResult

import course_lib
from autograder.sandbox.borrowing import Borrower
from autograder.sandbox.definitions import Definitions
from autograder.sandbox.protocol import Message, as_line, read_line
from autograder.sandbox.shell import GradingShell
from course_lib import figures, sliders
from course_lib.checking import calling, plain, reading
from course_lib.checking.hints.finding import NO_FINDING
from course_lib.checking.hints.investigation import investigate
from course_lib.checking.stored import public_suites
from course_lib.checking.tables import is_table
from course_lib.checking.time_limit import time_limit
from course_lib.checking.watching import library_called, needs_watching
from course_lib.student import commands

_QUICK_SECONDS = 0.05
_HARMLESS_THREADS = 2
_THREAD_STACK = 2**20  # at the usual 8 MB, a hundred threads would use up a sandbox's memory


class _Nowhere(io.TextIOWrapper):
    """Discards what is printed. It holds no file, since a sandbox may have only a few open."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8")

    def write(self, text: str) -> int:
        return len(text)


class Runner:
    """Carries out the judge's requests. Each public method answers the one of its name."""

    def __init__(self, shell: GradingShell, exchange: Callable[[Message], Message]) -> None:
        self._shell, self._borrower = shell, Borrower(exchange)
        self._definitions = Definitions(shell.user_ns, "", [])
        self._package = ""

    def several(self, requests: list[Message]) -> Message:
        """Answer requests in turn, for as long as they are quick."""
        return _while_quick(getattr(self, request.pop("do"))(**request) for request in requests)

    def watch(self, package: str, exercises: list[str]) -> Message:
        """Begin to follow the definitions of these exercises, and switch off what only shows."""
        self._definitions = Definitions(self._shell.user_ns, package, exercises)
        self._package = package
        for module in (course_lib, commands):
            vars(module).update(
                check=self._definitions.check,
                needs=lambda *answers: contextlib.suppress(Exception),
                progress=lambda chapter: None,
            )
        for module in (figures, sliders):  # no one would see the picture
            vars(module).update(render=lambda draw: (b"", 0))
        return {}

    def run(
        self,
        source: str,
        cell: int,
        checks: str,
        wants_value: bool,
        forgiving: bool,
        is_test: bool,
        is_one_statement: bool,
    ) -> Message:
        """Run one cell, and report its first error, its last value and the threads that it left."""
        error = value = ""
        shell, threads = self._shell, threading.active_count()
        shell.forgiving, shell.obstacle = forgiving, ""
        shell.obstacles.spares_top_level = not is_test  # a test's own import may be the test
        sys.stdout, sys.stderr = _Nowhere(), _Nowhere()  # an earlier cell may have closed them
        with self._definitions.running(cell, checks):
            if source and not wants_value:
                error, value = _as_text(shell.run_quietly(source, is_one_statement))
            elif source:
                error, value = _as_text(shell.run_cell(source, store_history=True))
        if forgiving and cell == 0 and self._definitions.exercises and not shell.set_up:
            shell.set_up = dict(shell.user_ns)
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
            pyplot.close("all")  # as Jupyter does, so that each cell starts a new figure
        threads_left = _threads_left(threads)
        return {"error": error, "value": value, "obstacle": shell.obstacle, "threads": threads_left}

    def choose(self, by_trial: bool, imports: list[str]) -> Message:
        """Settle which definition of each exercise is graded.

        `imports` are statements inside the answers. They run now, so that no call pays for them.
        """
        for statement in imports:
            with contextlib.suppress(Exception):  # if it matters, it fails again in the call
                exec(statement, {})
        self._definitions.choose(by_trial)
        return {}

    def describe(self, name: str, rule: dict[str, list[str]], borrowed: list[str]) -> Message:
        """Say where the graded definition was made, and what it relies on. Nothing is called."""
        definition = self._definitions.graded(name)
        obstacles, notebook = self._shell.obstacles, self._shell.user_ns
        if definition is None:
            nothing = {**vars(reading.Reading()), "needs_watching": False}
            return {"cell": -1, "cells": [], "obstacle": obstacles.behind([name]), **nothing}
        stand_ins = self._borrower.stand_ins(borrowed)
        with self._definitions.in_force(name, stand_ins) as function:
            found = reading.read(function, notebook)
            is_doubtful = needs_watching(function, notebook, _rule(rule), stand_ins.values())
        cells = [attempt.cell for attempt in self._definitions.attempts(name)]
        reply = {"cell": definition.cell, "cells": cells, "needs_watching": is_doubtful}
        return {**reply, "obstacle": obstacles.behind([name, *found.helpers]), **vars(found)}

    def find_library(self, name: str, rule: dict[str, list[str]], borrowed: list[str]) -> Message:
        """Run the graded definition, and say which forbidden library it calls, if any."""
        suite = replace(public_suites(self._package)[name], library_rule=_rule(rule))
        threads = threading.active_count()
        with self._definitions.in_force(name, self._borrower.stand_ins(borrowed)) as function:
            library = library_called(function, self._shell.user_ns, suite, self._new_limit)
        return {"library": library, "threads": _threads_left(threads)}

    def call(
        self, name: str, cases: list[str], borrowed: list[str], seconds: float, steps: int | None
    ) -> Message:
        """Call the graded definition on each case's arguments, for as long as that is quick.

        Stopping a call here spares the judge a new sandbox.
        """
        notebook = self._shell.user_ns

        def outcomes(function: Callable[..., Any]) -> Iterator[Message]:
            names = dict(notebook)
            for arguments in cases:
                threads = threading.active_count()
                limit = self._new_limit(seconds, steps, notebook)
                outcome = calling.call(function, arguments, limit)
                notebook.update(names)  # the answer may have rebound some
                yield {**vars(outcome), "threads": _threads_left(threads)}

        with self._definitions.in_force(name, self._borrower.stand_ins(borrowed)) as function:
            return _while_quick(outcomes(function))

    def investigate(self, name: str, cell: str, borrowed: list[str], work: int) -> Message:
        """Search the text of the graded definition for the place where it goes wrong."""
        suites = public_suites(self._package)
        if surface := sys.modules.get("course_lib.checking.plots.surface"):
            surface.SPARE_AXES.discard()  # or the search would misjudge what a call costs
        with self._definitions.in_force(name, self._borrower.stand_ins(borrowed)):
            finding = investigate(suites, name, cell, self._shell.user_ns, work, borrowed)
        return vars(finding or NO_FINDING)

    def call_reference(self, package: str, name: str, arguments: str) -> Message:
        """Answer another runner's call to a borrowed exercise. Only a reference does this."""
        kwargs, *args = plain.decode(arguments)
        example = public_suites(package)[name].cases[0].arguments
        try:
            args = [*map(_typed_like, args, example), *args[len(example) :]]
            return {"result": plain.encode(self._shell.user_ns[name](*args, **kwargs))}
        except Exception:
            return {"result": ""}  # the error could quote the reference

    def _new_limit(
        self, seconds: float, steps: int | None, notebook: Mapping[str, Any]
    ) -> time_limit:
        """The limit on the next call. It is kept, so that it can excuse a stand-in."""
        self._borrower.limit = time_limit(seconds, steps, notebook, supervised=True)
        return self._borrower.limit


def _while_quick(replies: Iterable[Message]) -> Message:
    """The first reply, and those after it until time has passed or the judge is needed.

    Waking the judge for each would cost more than most of them do.
    """
    taken = []
    deadline = time.process_time() + _QUICK_SECONDS
    for reply in replies:
        taken.append(reply)
        if reply.get("error") or reply.get("threads") or time.process_time() > deadline:
            break
    return {"replies": taken}


def _threads_left(before: int) -> int:
    """How many more threads run than `before`, unless they are only a library's helper or two."""
    running = threading.active_count()
    return max(0, running - before) if running - 1 > _HARMLESS_THREADS else 0


def _rule(plain_rule: dict[str, list[str]]) -> reading.LibraryRule:
    return reading.LibraryRule(tuple(plain_rule["forbidden"]), tuple(plain_rule["allowed"]))


def _as_text(result: ExecutionResult) -> tuple[str, str]:
    """A cell's error and its last value, each possibly empty."""
    if result.error_before_exec is not None:
        # What a cell that does not parse raises varies with the version of Python.
        return f"SyntaxError: {result.error_before_exec}"[: calling.MAX_TEXT], ""
    if (error := result.error_in_exec) is not None:
        return f"{type(error).__name__}: {error}"[: calling.MAX_TEXT], ""
    if result.result is not None:
        with contextlib.suppress(Exception):
            return "", repr(result.result)[: calling.MAX_TEXT]
    return "", ""


def _typed_like(value: Any, example: Any) -> Any:
    """The value as an array, if the reference expects one where a student passed a list."""
    if is_table(value) and isinstance(example, np.ndarray):
        return value.to_numpy()
    if isinstance(value, list | tuple):
        if isinstance(example, np.ndarray):
            return np.array(value)
        if isinstance(example, list | tuple) and example:
            return type(value)(_typed_like(item, example[0]) for item in value)
    return value


def serve(shell: GradingShell, incoming: int, outgoing: int) -> None:
    """Answer requests until the judge hangs up."""
    requests, replies = os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")

    def exchange(message: Message) -> Message:
        replies.write(as_line(message))
        replies.flush()
        request: Message = read_line(requests.readline())
        return request

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    scratch = str(Path.cwd())
    os.environ.update(HOME=scratch, TMPDIR=scratch, IPYTHONDIR=scratch)
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    tempfile.tempdir = scratch
    sys.path.append(scratch)
    threading.stack_size(_THREAD_STACK)
    shell.obstacles.intercept_imports()
    random.seed(0)
    np.random.seed(0)
    runner, reply = Runner(shell, exchange), dict[str, Any]()
    while True:
        request = exchange(reply)
        reply = getattr(runner, request.pop("do"))(**request)
