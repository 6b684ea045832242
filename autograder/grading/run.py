"""A notebook's cells, run in a sandbox that is rebuilt without whatever brings it down."""

import contextlib
import itertools
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from autograder.course.worksheet import Worksheet
from autograder.notebook.statements import statements
from autograder.notebook.step import Step
from autograder.sandbox.launch import Launcher
from autograder.sandbox.protocol import Message
from autograder.sandbox.session import (
    CellReport,
    CellRequest,
    Fault,
    Session,
    open_session,
)

CELL_SECONDS = 10
LONGEST_CELL_SECONDS = 600  # whatever timeout a course sets
# Past the first, only what answers depend on is run. Past the second, a person takes over.
SPARING_SECONDS = 30
NOTEBOOK_SECONDS = 180
_SLOW_CELLS = 3  # that a notebook has room for, where a course allows long ones
_RESTART_SECONDS = 1  # charged at the least, so that quick crashes cannot go on for ever
_CHOOSING_SECONDS = 30
_MOST_TOGETHER, _SECONDS_TOGETHER = 100, 3
_FEW_THREADS = 16  # a pool may stay; more would slow down or crowd out what follows
_INDENTED_IMPORT = re.compile(r"^[ \t]+((?:from [\w.]+ )?import [\w., ]+)", re.MULTILINE)
_FAULTS = {"timeout": "ran too long", "crash": "crashed or passed a limit on memory or files"}


class OutOfTimeError(Exception):
    """The notebook as a whole has used up its time. The argument is that time, in seconds."""


class NotebookRun(contextlib.ExitStack):
    """Runs a plan's steps in a sandbox, and again in a new one whenever that has to be ended.

    `errors` and `faults` are by cell number, and `tests` holds how each ordinary test ended. With
    `forgiving`, the statements that follow an error in a cell still count. `spent` is the time
    that earlier runs of the same notebook have used.
    """

    def __init__(
        self,
        launcher: Launcher,
        worksheet: Worksheet,
        steps: list[Step],
        exercises: list[str],
        forgiving: bool,
        cell_seconds: float = CELL_SECONDS,
        spent: float = 0.0,
    ) -> None:
        super().__init__()
        self._cell_seconds = cell_seconds
        self._notebook_seconds = round(max(NOTEBOOK_SECONDS, _SLOW_CELLS * cell_seconds))
        self._launcher, self._files, self._steps = launcher, worksheet.files, steps
        self._package = worksheet.specs.package if worksheet.specs else ""
        self._exercises, self._forgiving = exercises, forgiving
        self._has_tests = any(step.test for step in steps)
        self._session: Session | None = None
        self._spent = spent
        self._by_trial = True
        # Cells are sent together until one brings the sandbox down, and must then be found.
        self._one_by_one = self._has_tests
        self.timed_out = False
        self.errors: dict[int, str] = {}
        self.faults: dict[int, str] = {}
        self.tests: dict[str, CellReport] = {}

    def session(self) -> Session:
        """A live session in which all the cells have run."""
        while self._session is None:
            self.check_time()
            self._session = self.enter_context(open_session(self._launcher, self._files))
            watch = {"do": "watch", "package": self._package, "exercises": self._exercises}
            self._session.ask(watch, {}, CELL_SECONDS)
            self._run_steps(self._session)
            self._choose_definitions()
        return self._session

    def abandon(self, at_least: float = _RESTART_SECONDS) -> None:
        """End the session, which is charged `at_least` so long. The next one starts afresh."""
        if self._session:
            self._spent += max(self._session.spent(), at_least)
        self._session = None
        self.close()

    def spent(self) -> float:
        """The seconds used so far."""
        return self._spent + (self._session.spent() if self._session else 0)

    def check_time(self) -> float:
        """The seconds used so far, if they are within the limit."""
        spent = self.spent()
        if spent > self._notebook_seconds:
            raise OutOfTimeError(self._notebook_seconds)
        return spent

    def _choose_definitions(self) -> None:
        """Have the runner settle which definitions count, without trials if a draft crashes."""
        try:
            if self._session:
                request: Message = {"do": "choose", "by_trial": self._by_trial}
                request["imports"] = _inner_imports(self._steps) if self._by_trial else []
                self._session.ask(request, {}, _CHOOSING_SECONDS)
        except Fault:
            self._by_trial = False
            self.abandon()

    def _run_steps(self, session: Session) -> None:
        """Run the steps, and rewrite them so that a later session need not repeat a failure."""
        waiting, self._steps = deque(self._steps), []
        while waiting:
            in_a_hurry = self.check_time() > SPARING_SECONDS and not self._has_tests
            if in_a_hurry and _is_divisible(waiting[0]):
                waiting.extendleft(reversed(_divided(waiting.popleft())))
                continue
            count = 1 if self._one_by_one or in_a_hurry else _MOST_TOGETHER
            requests = [self._request(step) for step in itertools.islice(waiting, count)]
            try:
                seconds = self._cell_seconds if len(requests) == 1 else _SECONDS_TOGETHER
                reports = session.run_several(requests, seconds)
            except Fault as fault:
                self._after_fault(fault, waiting, was_alone=len(requests) == 1)
                return
            for report in reports:
                step = waiting.popleft()
                self._record(step, report)
                if report.threads > _FEW_THREADS and _is_divisible(step):
                    self._give_up_on(step, f"left {report.threads} threads running", waiting)
                    return
                if self._forgiving and _failed_in_one_piece(step, report) and _is_divisible(step):
                    waiting.extendleft(reversed(_divided(step)))
                    break
                self._steps.append(step)

    def _after_fault(self, fault: Fault, waiting: deque[Step], was_alone: bool) -> None:
        """Plan the next session: without the step that is to blame, or else to find which is."""
        if was_alone:
            step = waiting.popleft()
            self.timed_out = self.timed_out or fault.kind == "timeout"
            if step.test:
                self.tests[step.test.grade_id] = CellReport(fault.kind)
            self._give_up_on(step, _FAULTS[fault.kind], waiting)
        else:
            self._one_by_one = True
            self._steps += waiting
            self.abandon()

    def _give_up_on(self, step: Step, fault: str, remaining: Iterable[Step]) -> None:
        """End the session. The next one runs only the essentials of this step."""
        if not step.test:
            self.faults[step.number] = fault
        self._steps += [*_divided(step), *remaining]
        self.abandon()

    def _request(self, step: Step) -> CellRequest:
        return CellRequest(
            step.source,
            step.number,
            step.checks,
            wants_value=self._has_tests,  # a test may read the value of the cell before it, as `_`
            forgiving=self._forgiving and not step.test,
            is_test=step.test is not None,
            is_one_statement=len(statements(step.source)) == 1,
        )

    def _record(self, step: Step, report: CellReport) -> None:
        if step.test:
            self.tests[step.test.grade_id] = report
        elif report.error:
            self.errors.setdefault(step.number, report.error)


def _inner_imports(steps: list[Step]) -> list[str]:
    """The import statements inside the functions that answers depend on."""
    essentials = "\n".join(source for step in steps for source in step.essentials)
    return list(dict.fromkeys(_INDENTED_IMPORT.findall(essentials)))


def _failed_in_one_piece(step: Step, report: CellReport) -> bool:
    """The shell goes on after an error, except where it has no statements to go on with."""
    is_cell_magic = step.source.lstrip().startswith("%%")
    return report.error.startswith("SyntaxError") or (is_cell_magic and bool(report.error))


def _is_divisible(step: Step) -> bool:
    """Whether there is more to the step than its essentials."""
    return bool(step.source) and not step.test and step.essentials != [step.source]


def _divided(step: Step) -> list[Step]:
    """What is left of a step that cannot run whole: its essentials, then its check."""
    if not _is_divisible(step):
        return []
    pieces = [replace(step, source=text, checks="", essentials=[text]) for text in step.essentials]
    return [*pieces, Step("", step.number, step.checks)] if step.checks else pieces
