"""Stop a runaway answer inside this process, on any operating system."""

import contextlib
import ctypes
import threading
import time
from collections.abc import Iterator

_POLL_SECONDS = 0.02
_WAITING_FACTOR = 20  # so that an answer which sleeps in its loop ends too


class OutOfTime(BaseException):
    """Not an `Exception`, which the answer might catch."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in the block once it has used `seconds` of processor time."""
    caller, done, guard = threading.get_ident(), threading.Event(), threading.Lock()
    processor_end = time.process_time() + seconds
    clock_end = time.monotonic() + seconds * _WAITING_FACTOR
    working = True

    def watch() -> None:
        # Raised again and again, because a bare `except:` can swallow it.
        while not done.wait(_POLL_SECONDS):
            with guard:
                late = time.process_time() > processor_end or time.monotonic() > clock_end
                if late and working:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(caller), ctypes.py_object(OutOfTime)
                    )

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        working = False
        # One may still be on its way, so let it arrive here. Withdrawing it would leave
        # Python 3.11 in a state that hangs debuggers.
        try:
            with guard:
                done.set()
        except OutOfTime:
            done.set()
