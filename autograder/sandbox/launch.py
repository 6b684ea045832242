"""Start runners: confined forks of a warm parent, or with `--no-sandbox` ordinary processes."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

import psutil

from autograder import paths
from autograder.errors import CourseError

_PASSED_ON = (
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "OPENBLAS_CORETYPE",
    "MPLCONFIGDIR",
    "PYTHONUSERBASE",
)
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")}


class SandboxError(CourseError):
    def __str__(self) -> str:
        return (
            f"The sandbox does not work here, so nothing more was graded: {self.args[0]}\n"
            "It needs Linux 5.13 or newer with Landlock enabled, and libseccomp. Use such a "
            "machine, or pass --no-sandbox if you trust every notebook."
        )


@dataclass(frozen=True)
class Process:
    handle: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path


class Launcher(Protocol):
    def launch(self, files: Mapping[str, bytes]) -> contextlib.AbstractContextManager[Process]:
        """A fresh runner in a scratch folder that holds `files`. Both end with the block."""


class Confined:
    """Its warm parent ends by itself once this process has gone."""

    def __init__(self, secrets: Sequence[Path]) -> None:
        if sys.platform != "linux":
            raise SandboxError("this is not Linux.")
        home = Path(tempfile.mkdtemp(prefix="course-"))
        self._scratches = home / "scratch"
        self._scratches.mkdir()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._parent = subprocess.Popen(
                [*_python("warm"), str(theirs.fileno()), home, *secrets],
                env=_environment(home),
                cwd=home,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )

    @contextlib.contextmanager
    def launch(self, files: Mapping[str, bytes]) -> Iterator[Process]:
        with _scratch(files, self._scratches) as scratch:
            (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
            pid = self._ask(os.fsencode(scratch), [their_in, their_out])
            os.close(their_in)
            os.close(their_out)
            try:
                with os.fdopen(our_out, "wb", 0) as requests, os.fdopen(our_in, "rb") as replies:
                    yield Process(psutil.Process(pid), requests, replies, scratch)
            finally:
                self._ask(str(pid).encode(), [])

    def _ask(self, request: bytes, pipes: list[int]) -> int:
        try:
            socket.send_fds(self._control, [request], pipes)
            return int(self._control.recv(32))
        except (OSError, ValueError):
            complaint = self._parent.communicate()[1].decode(errors="replace").strip()
            raise SandboxError(complaint.rpartition("\n")[2] or "its process was ended.") from None


class Unconfined:
    @contextlib.contextmanager
    def launch(self, files: Mapping[str, bytes]) -> Iterator[Process]:
        with _scratch(files, None) as scratch:
            child = psutil.Popen(
                _python("runner"),
                env=_environment(scratch),
                cwd=scratch,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            try:
                yield Process(child, child.stdin, child.stdout, scratch)
            finally:
                kill(child)
                child.wait()


def kill(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.Error):
        for member in (*process.children(recursive=True), process):
            with contextlib.suppress(psutil.Error):
                member.kill()


@contextlib.contextmanager
def _scratch(files: Mapping[str, bytes], parent: Path | None) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
    try:
        for name, content in files.items():
            Path(folder.name, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder.name, name).write_bytes(content)
        yield Path(folder.name)
    finally:
        with contextlib.suppress(RecursionError):  # a tower of folders goes with the warm parent
            folder.cleanup()


def _python(module: str) -> list[str]:
    return [sys.executable, "-P", "-X", "utf8", "-m", f"autograder.sandbox.{module}"]


def _environment(home: Path) -> dict[str, str]:
    """Nothing of the instructor's, beyond what it takes to find Python's libraries."""
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **ONE_THREAD,
        **({"PYTHONPATH": str(paths.COURSE)} if paths.IS_CHECKOUT else {}),
        "HOME": str(Path.home()),  # for matplotlib's font cache; each runner resets it
        "USERPROFILE": str(Path.home()),
        "IPYTHONDIR": str(home / "ipython"),
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve much of the memory allowed
        "MPLBACKEND": "agg",
        "PYTHONHASHSEED": "0",
    }
