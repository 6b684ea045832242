"""Let idle workers begin on notebooks before it is settled which of them need grading."""

import contextlib
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Any

from autograder.grading.job import Job, run_job

_AHEAD_EACH = 2  # so that an error in the download has few jobs to wait for


class HeadStart(Executor):
    """A pool that does not run a job again if the very same one was offered to it earlier."""

    def __init__(self, pool: Executor, workers: int) -> None:
        self._pool, self._room = pool, _AHEAD_EACH * workers
        self._begun: dict[int, tuple[Job, Future[Any]]] = {}  # by the identity of the notebook
        self._running: list[Future[Any]] = []

    def offer(self, job: Job) -> None:
        """Begin this job if a worker is about to be free. Its result may never be asked for."""
        self._running = [future for future in self._running if not future.done()]
        if len(self._running) < self._room:
            with contextlib.suppress(BrokenExecutor):  # the first job that is needed reports it
                self._running.append(self._pool.submit(run_job, job))
                self._begun[id(job.notebook)] = job, self._running[-1]

    def submit(self, function: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        (job,) = args
        offered, future = self._begun.pop(id(job.notebook), (None, None))
        return future if future and offered == job else self._pool.submit(function, job)
