"""Spread jobs over a Dask cluster whose machines have this package installed."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import replace
from typing import Any

from autograder.errors import CourseError
from autograder.grading.job import Job

_WAIT_SECONDS = 10
_prepared: set[tuple[str, int]] = set()
_preparing = threading.Lock()


def cluster_size(address: str) -> int:
    """How many jobs it runs at once."""
    with _connected(address) as client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise CourseError(f"The Dask scheduler at {address} has no workers.") from None
        return int(sum(client.nthreads().values()))


@contextlib.contextmanager
def cluster_pool(address: str) -> Iterator[Executor]:
    with _connected(address) as client:
        try:
            yield _Pool(client.get_executor(pure=False))
        except CourseError:
            raise
        except Exception as error:
            raise CourseError(
                f"The cluster at {address} failed ({type(error).__name__}: {error}). Check that "
                "it is running, with regression-course on the scheduler and on every worker. Then "
                "run the same command again to go on."
            ) from error


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise CourseError(
            '--scheduler needs the cluster extra. In the course\'s folder: pip install ".[cluster]"'
        ) from None
    try:
        return Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from None


class _Pool(Executor):
    def __init__(self, dask: Executor) -> None:
        self._dask = dask

    def submit(self, function: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._dask.submit(_grade_on_worker, function, *args, **kwargs)


def _grade_on_worker(run: Callable[[Job], tuple[str, bool]], job: Job) -> tuple[str, bool]:
    """A worksheet's first job runs the references and swaps `sys.stdout`, so it takes a lock."""
    key = (job.worksheet.fingerprint, job.seed)
    with _preparing:
        if key not in _prepared:
            # The job brings its sender's fingerprint. A copy works out this machine's.
            if replace(job.worksheet).fingerprint != job.worksheet.fingerprint:
                raise CourseError(
                    "A worker has another version of the course, so its grades could differ. "
                    "Install the same one everywhere, and restart the workers."
                )
            result = run(job)
            _prepared.add(key)
            return result
    return run(job)
