"""The warm parent: imports the libraries once, then forks a confined runner for each request."""

import ast
import contextlib
import gc
import importlib
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.sandbox.environment import Environment
    from course_lib.checking.stored import PublicSuite

# Only folders are opened up: a file here may be a hard link to one of the machine's own.
_DELETE = 'find "$0" -type d ! -perm -u+rwx -exec chmod u+rwx {} ";"; rm -rf "$0"'


def main(backend_name: str, control: socket.socket, home: Path) -> None:
    """Serve the judge at the other end of `control`, and then delete `home`."""
    if os.fork():
        # This one stays unconfined and small, to tidy up even if the grader is killed.
        control.close()
        os.wait()
        subprocess.run(["/bin/sh", "-c", _DELETE, home], check=False)
    else:
        _serve(backend_name, control, home)
    os._exit(0)


def _preload(environment: "Environment") -> list["PublicSuite"]:
    """Import what every fork would otherwise import for itself, and return the exercises."""
    from course_lib.checking.stored import public_suites

    for module in ("matplotlib.pyplot", "matplotlib.backends.backend_agg"):
        importlib.import_module(module)
    if environment.library:
        environment.library.load()
    for source in environment.preload:
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                with contextlib.suppress(Exception):  # it is reported when the notebook runs it
                    exec(ast.unparse(statement), {})
    suites: list[PublicSuite] = []
    for package in environment.packages:
        with contextlib.suppress(Exception):  # the judge reports it
            suites += public_suites(package).values()
    return suites


def _serve(backend_name: str, control: socket.socket, home: Path) -> None:
    """A request with pipes names a scratch folder to start a runner in; one without, one to end."""
    gc.disable()  # importing makes many objects, and next to no garbage
    from autograder.sandbox.backends import load_backend

    backend = load_backend(backend_name)(home)  # first, so that an unusable one costs little time

    from autograder.sandbox import runner
    from autograder.sandbox.access import file_access
    from autograder.sandbox.environment import Environment
    from autograder.sandbox.limits import limit_resources, memory_in_use
    from autograder.sandbox.readiness import reporting_readiness
    from autograder.sandbox.rehearsal import rehearse
    from autograder.sandbox.shell import make_shell

    environment = Environment.from_json(sys.stdin.read())
    suites = _preload(environment)
    shell = make_shell()
    rehearse(shell, suites)
    libraries_size = memory_in_use()
    backend.prepare(file_access(environment))
    gc.freeze()  # or the first collection in each fork would copy every page
    gc.enable()
    children: set[int] = set()
    try:
        while True:
            request, pipes, _, _ = socket.recv_fds(control, 4096, 2)
            if not request:
                break
            if not pipes:
                children.remove(int(request))
                _end(int(request))
                control.send(b"0")
            elif pid := os.fork():
                children.add(pid)
                for pipe in pipes:
                    os.close(pipe)
                control.send(str(pid).encode())
            else:
                try:
                    control.close()
                    incoming, outgoing = pipes
                    with reporting_readiness(outgoing):
                        limit_resources(libraries_size)
                        backend.enter(Path(os.fsdecode(request)))
                    runner.serve(shell, incoming, outgoing)
                finally:
                    os._exit(1)
    finally:
        for pid in children:
            _end(pid)


def _end(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


if __name__ == "__main__":
    main(sys.argv[1], socket.socket(fileno=int(sys.argv[2])), Path(sys.argv[3]))
