"""Stop a runaway answer inside this process, with no thread, on any system and in a browser."""

import contextlib
import importlib
import math
import signal
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any, TypeVar

from course_lib.checking.finite_algebra import refusing_infinity
from course_lib.checking.steps import StepCounter

T = TypeVar("T")
_TICK_SECONDS = 0.02
_HEAD_START_SECONDS = 0.05
_WAITING_FACTOR = 20  # so that an answer which sleeps in its loop ends too
_HAS_TIMERS = hasattr(signal, "setitimer")
# `signal.signal` tries to make an enum of each handler, which takes longer than most answers run.
_set_handler = importlib.import_module("_signal").signal


class OutOfTime(BaseException):
    """Stops the code under a `time_limit`. Not an `Exception`, which an answer might catch."""


class time_limit:
    """Raise `OutOfTime` in a block that uses `seconds` of processor time, or takes `steps` steps.

    Steps are those of the functions whose globals are `notebook`. The time is read by a timer
    signal or, where there is none, at every line.

    `supervised` is for the grader, which watches this process from outside. Sleep is then left to
    it, and steps are counted only after a head start, so that a quick call is never traced.
    """

    def __init__(
        self,
        seconds: float,
        steps: int | None = None,
        notebook: Mapping[str, Any] | None = None,
        supervised: bool = False,
    ) -> None:
        self.was_reached = False
        self._seconds = seconds
        self._clock_seconds = math.inf if supervised else seconds * _WAITING_FACTOR
        self._counter = None if steps is None else StepCounter(steps, notebook or {}, self._stop)
        self._has_timer = _HAS_TIMERS and threading.current_thread() is threading.main_thread()
        self._has_head_start = supervised and self._has_timer
        self._is_active = False
        self._entered_at: dict[FrameType, int] = {}  # each running frame's line
        self._earlier_line_tracers: dict[FrameType, Any] = {}
        self._finite_algebra = refusing_infinity()

    def __enter__(self) -> "time_limit":
        self._processor_start, self._clock_start = time.process_time(), time.monotonic()
        self._earlier_tracer = sys.gettrace()
        self._finite_algebra.__enter__()
        if self._has_timer:
            self._earlier_handler = _set_handler(signal.SIGALRM, self._on_timer)
            self._earlier_timer = signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
        else:
            self._entered_at = dict(traceback.walk_stack(sys._getframe(1)))
        if not self._has_head_start:
            self._trace(list(reversed(self._entered_at)))
        self._is_active = True
        return self

    def __exit__(self, *error: object) -> None:
        self._is_active = False
        if sys.gettrace() is not self._earlier_tracer:
            sys.settrace(self._earlier_tracer)
        while self._earlier_line_tracers:
            frame, tracer = self._earlier_line_tracers.popitem()
            frame.f_trace = tracer
        if self._has_timer:  # that of an enclosing limit, or of the program that we run in
            signal.setitimer(signal.ITIMER_REAL, *self._earlier_timer)
            _set_handler(signal.SIGALRM, self._earlier_handler or signal.SIG_DFL.value)
        self._finite_algebra.__exit__()
        self._entered_at.clear()

    @property
    def steps_taken(self) -> int:
        return self._counter.taken if self._counter else 0

    def excuse(self, work: Callable[[], T], steps: int) -> T:
        """Do work that is not the student's code. It is never stopped, and counts as `steps`."""
        was_active, self._is_active = self._is_active, False
        taken = self.steps_taken
        try:
            return work()
        finally:
            if self._counter:
                self._counter.recount(taken, steps)
            self._is_active = was_active

    def _trace(self, running: list[FrameType]) -> None:
        """Begin to trace, if there is a need. `running` frames are listed from the outermost."""
        tracer = self._counter if self._has_timer else self._on_every_line
        if tracer is not None:
            for frame in running:
                self._earlier_line_tracers.setdefault(frame, frame.f_trace)
                frame.f_trace = tracer(frame, "resume", None)
            sys.settrace(tracer)

    def _may_stop(self, frame: FrameType) -> bool:
        """Whether to stop now: not while the block is being left, or the limit would outlive it."""
        is_ours = frame.f_globals is globals() or frame.f_globals is vars(contextlib)
        return self._is_active and not is_ours

    def _on_timer(self, _signal: int, frame: FrameType | None) -> None:
        if frame is None or not self._may_stop(frame):
            return
        if self.was_reached or self._is_late():
            self._stop()
        if self._has_head_start and self._counter and self._used() > _HEAD_START_SECONDS:
            running = _stack(frame)
            if any(map(self._counter.would_count, running)):
                self._has_head_start = False
                self._trace(running)

    def _on_every_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        """The trace function where there is no timer: it reads the time, and counts steps too."""
        count_line = self._counter and self._counter(frame, event, argument)
        with_line = self._entered_at.get(frame)  # it runs again as the block is left

        def on_line(frame: FrameType, event: str, argument: Any) -> Any:
            if count_line and self._is_active:
                count_line(frame, event, argument)
            is_due = event == "line" and (self.was_reached or self._is_late())
            if is_due and self._may_stop(frame) and frame.f_lineno != with_line:
                self._stop()
            return on_line

        return on_line

    def _used(self) -> float:
        return time.process_time() - self._processor_start

    def _is_late(self) -> bool:
        passed = time.monotonic() - self._clock_start  # far cheaper to read than processor time
        if passed <= self._seconds:
            return False
        return passed > self._clock_seconds or self._used() > self._seconds

    def _stop(self) -> None:
        self.was_reached = True
        raise self._persistent_error()

    def _persistent_error(self) -> OutOfTime:
        """An error that is raised again if a bare `except:` swallows it.

        Python drops a trace function that raises, so tracing resumes when the error is discarded.
        """
        error = OutOfTime()
        weakref.finalize(error, self._resume_tracing)
        return error

    def _resume_tracing(self) -> None:
        if self._is_active:
            self._trace(_stack(sys._getframe(2)))


def _stack(innermost: FrameType) -> list[FrameType]:
    """The frames that are running, from the outermost."""
    return [frame for frame, _ in traceback.walk_stack(innermost)][::-1]
