"""The unit of work that a worker process or a cluster is given."""

import functools
import threading
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Worksheet
from autograder.errors import CourseError
from autograder.grading.judge import Exam, set_exams
from autograder.grading.notebook import grade_notebook, ungraded
from autograder.repair.reading import UnreadableError
from autograder.sandbox.canary import probe
from autograder.sandbox.launch import Confined, Launcher, Unconfined

_exams: dict[tuple[str, int], list[Exam]] = {}


@dataclass(frozen=True)
class Job:
    """`secrets` are folders to hide even if they lie among Python's libraries."""

    content: bytes
    worksheet: Worksheet
    seed: int
    sandbox: bool = True
    secrets: tuple[Path, ...] = ()


def run_job(job: Job) -> tuple[str, bool]:
    """The `Result` as JSON, and whether it is final or should be tried again on the next run."""
    launcher = _launcher(job.sandbox, job.secrets, threading.get_ident())
    key = (job.worksheet.fingerprint, job.seed)
    if key not in _exams:
        _exams[key] = set_exams(job.worksheet, job.seed)
    try:
        return grade_notebook(job.content, job.worksheet, _exams[key], launcher).to_json(), True
    except UnreadableError as error:
        cause = f"The stored notebook cannot be read. {error}"
    except CourseError:
        raise
    except Exception as error:  # one notebook must not stop the class
        cause = f"The grader failed on this notebook ({type(error).__name__}: {error})."
    return ungraded(job.worksheet, cause).to_json(), False


@functools.cache
def _launcher(sandbox: bool, secrets: tuple[Path, ...], _thread: int) -> Launcher:
    if not sandbox:
        return Unconfined()
    launcher = Confined(secrets)
    probe(launcher)
    return launcher
