"""Spread jobs over this machine's cores."""

import gc
import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from autograder.course.errors import CourseError
from autograder.grading.job import Job, run_job
from autograder.sandbox.launch import ONE_THREAD

Key = TypeVar("Key")
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_MOST_WORKERS_ON_WINDOWS = 61
_FEWEST_QUEUED_EACH, _MOST_QUEUED_EACH, _MOST_BYTES_QUEUED = 4, 32, 32 * 2**20


def local_pool(workers: int) -> Executor:
    """Worker processes that end when this one does."""
    os.environ.update(ONE_THREAD)
    context = multiprocessing.get_context("spawn")
    if os.name == "nt":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    return ProcessPoolExecutor(workers, context, initializer=_start_worker)


def run_all(
    pool: Executor, jobs: Iterable[tuple[Key, Job]], workers: int
) -> Iterator[tuple[Key, tuple[str, bool]]]:
    """Results as they finish.

    Small jobs queue up far enough to keep the workers busy while the caller waits for its disk.
    Of large ones, only a few are in memory at a time.
    """
    running: dict[Future[tuple[str, bool]], tuple[Key, int]] = {}
    done = queue.SimpleQueue[Future[tuple[str, bool]]]()

    def is_full() -> bool:
        if len(running) >= _MOST_QUEUED_EACH * workers:
            return True
        held = sum(size for _, size in running.values())
        return len(running) >= _FEWEST_QUEUED_EACH * workers and held > _MOST_BYTES_QUEUED

    def next_result() -> tuple[Key, tuple[str, bool]]:
        future = done.get()
        return running.pop(future)[0], future.result()

    try:
        for key, job in jobs:
            future = pool.submit(run_job, job)
            running[future] = key, job.size
            future.add_done_callback(done.put)
            while is_full():
                yield next_result()
        while running:
            yield next_result()
    except BrokenProcessPool:
        raise CourseError("A worker was killed. Run the same command again to go on.") from None
    finally:
        for future in running:
            future.cancel()


def _start_worker() -> None:
    # Parsing makes many objects and few cycles, and the modules never become garbage.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _follow_parent()


def _follow_parent() -> None:
    """Make this worker end when the grader does, even if that is killed."""

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
