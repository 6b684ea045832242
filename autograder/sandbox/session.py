"""The judge's line to one runner: every request is bounded in time, and every reply checked."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import psutil

from autograder.sandbox.launch import Launcher, Process, kill
from autograder.sandbox.protocol import UNREADABLE, Batch, Message, as_line, read_line, several

MAX_REPLY = 4 * 2**20
MAX_SCRATCH_BYTES = 256 * 2**20
MAX_SCRATCH_FILES = 2_000
MAX_THREADS = 512
MAX_RESIDENT_BYTES = 3 * 2**30  # for macOS and unconfined runners, which nothing else limits
_TICK = 0.05
_START_SECONDS = 60
_SLEEP_RATE = 1 / 3  # on a busy machine a runner also sleeps while it waits for the judge
# Some systems never say that a process is asleep, so the clock has the last word.
_CLOCK_FACTOR = 30
_BORROWING = {"borrow": str, "arguments": str}


class Fault(Exception):
    """The runner was stopped, died or talked nonsense. Its session is over."""

    def __init__(self, kind: Literal["timeout", "crash"]) -> None:
        self.kind = kind


@dataclass(frozen=True)
class CellRequest:
    """A cell to run. `cell` is its number, and `checks` the exercise whose check cell it is."""

    source: str
    cell: int = 0
    checks: str = ""
    wants_value: bool = False
    forgiving: bool = False
    is_test: bool = False
    is_one_statement: bool = False


@dataclass(frozen=True)
class CellReport:
    """How a cell ended: its first error and last value as text, each possibly empty.

    `obstacle` is the missing package or refusal that made a statement fail, if one did.
    `threads` is the number that it left running.
    """

    error: str
    value: str = ""
    obstacle: str = ""
    threads: int = 0


@dataclass
class _Request:
    seconds: float
    deadline: float = 0.0
    waited: float = 0.0


class Session:
    """Sends requests to a runner, and kills it when it passes a limit.

    Time is the runner's processor time plus a share of its sleep, so that a busy machine cannot
    turn a right answer into a timeout.
    """

    def __init__(self, process: Process) -> None:
        self._process = process
        self._worked = self._slept = 0.0
        self._request = _Request(_START_SECONDS)
        self._waiting = self._timed_out = False
        self._over = threading.Event()

    def spent(self) -> float:
        """The seconds that the runner had used at the last tick."""
        return self._worked + self._slept

    def ask(
        self,
        request: Message | None,
        expect: Mapping[str, type],
        seconds: float,
        call_reference: Callable[[str, str], str] | None = None,
    ) -> Message:
        """Send a request, and return a reply that has the fields in `expect`.

        On the way the runner may ask to borrow an exercise, which `call_reference` answers.
        """
        self._request = _Request(seconds)
        while True:
            reply: Message = self._exchange(request)
            if call_reference and _has_fields(reply, _BORROWING):
                request = {"result": call_reference(reply["borrow"], reply["arguments"])}
            elif _has_fields(reply, expect):
                return reply
            else:
                raise Fault("timeout" if self._timed_out else "crash")

    def ask_batch(
        self,
        batch: Batch,
        expect: Mapping[str, type],
        seconds: float,
        call_reference: Callable[[str, str], str] | None = None,
    ) -> list[Message]:
        """The replies to the first part of a batch, and to as many more as were quick.

        A `Fault` does not tell which part caused it, unless there was only one.
        """
        reply = self.ask(batch.request, {"replies": list}, seconds, call_reference)
        replies: list[Message] = reply["replies"]
        if 0 < len(replies) <= batch.size and all(_has_fields(r, expect) for r in replies):
            return replies
        raise Fault("crash")

    def run(self, source: str, seconds: float) -> CellReport:
        """Run a cell."""
        return self.run_several([CellRequest(source)], seconds)[0]

    def run_several(self, cells: Sequence[CellRequest], seconds: float) -> list[CellReport]:
        """Run the first of these cells, and as many more as are quick and raise nothing."""
        fields = {"error": str, "value": str, "obstacle": str, "threads": int}
        batch = several([{"do": "run", **vars(cell)} for cell in cells])
        replies = self.ask_batch(batch, fields, seconds)
        return [CellReport(**{name: reply[name] for name in fields}) for reply in replies]

    def is_alive(self) -> bool:
        """Whether the runner still answers."""
        reply: object = self._exchange(several([]).request)
        return reply == {"replies": []}

    def _exchange(self, request: Message | None) -> Any:
        self._waiting = True
        try:
            if request is not None:
                self._process.requests.write(as_line(request))
                self._process.requests.flush()
            return read_line(self._process.replies.readline(MAX_REPLY))
        except (OSError, *UNREADABLE):
            return None
        finally:
            self._waiting = False

    def watch(self) -> None:
        """Kill the runner when it passes a limit, which also wakes a judge that waits for it."""
        handle = self._process.handle
        while not self._over.wait(_TICK):
            try:
                if self._waiting and handle.status() != psutil.STATUS_RUNNING:
                    self._slept += _TICK * _SLEEP_RATE
                # Most requests end within a tick, so the clock starts at the first one.
                times = handle.cpu_times()
                self._worked = times.user + times.system
                request, spent = self._request, self.spent()
                request.deadline = request.deadline or spent + request.seconds
                if self._waiting:
                    request.waited += _TICK
                is_overdue = request.waited > request.seconds * _CLOCK_FACTOR
                self._timed_out = spent > request.deadline or is_overdue
                if self._timed_out or self._is_too_large() or self._is_flooding():
                    break
            except psutil.Error:
                break
        else:
            return
        kill(handle)

    def _is_too_large(self) -> bool:
        """Whether the runner has too many threads, or holds too much memory."""
        handle = self._process.handle
        return handle.num_threads() > MAX_THREADS or handle.memory_info().rss > MAX_RESIDENT_BYTES

    def _is_flooding(self) -> bool:
        """Whether the scratch folder holds too much."""
        size = count = 0
        folders = [str(self._process.scratch)]
        try:
            while folders:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        count += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if count > MAX_SCRATCH_FILES or size > MAX_SCRATCH_BYTES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
        except FileNotFoundError:
            return False
        except OSError:  # a folder made so that it cannot be measured
            return True
        return False

    def close(self) -> None:
        self._over.set()


def _has_fields(reply: object, fields: Mapping[str, type]) -> bool:
    return isinstance(reply, dict) and [*map(type, map(reply.get, fields))] == [*fields.values()]


@contextlib.contextmanager
def open_session(launcher: Launcher, files: Mapping[str, bytes]) -> Iterator[Session]:
    """A session with a fresh runner, whose folder holds `files`."""
    with launcher.launch(files) as process:
        session = Session(process)
        watchdog = threading.Thread(target=session.watch, daemon=True)
        watchdog.start()
        try:
            session.ask(None, {}, _START_SECONDS)
            yield session
        finally:
            session.close()
            watchdog.join()
