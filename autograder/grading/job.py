"""The unit of work that a worker process or a cluster is given."""

import functools
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from autograder.course.errors import CourseError
from autograder.course.worksheet import Worksheet
from autograder.grading.judge import ExerciseTest, prepare_tests
from autograder.grading.notebook import grade_notebook, ungraded
from autograder.grading.self_check import check_solution
from autograder.notebook.reading import Notebook, UnreadableError, read_notebook
from autograder.sandbox.environment import Environment
from autograder.sandbox.launch import Launcher, Unconfined
from autograder.sandbox.selection import confined_launcher, launcher_for_own_code

_tests: dict[tuple[str, int], list[ExerciseTest]] = {}
_worksheets: dict[str, Worksheet] = {}
_self_checked: set[tuple[str, int, str]] = set()


@dataclass(frozen=True)
class Job:
    """One notebook to grade, read or still as its file, with all that it takes to do so.

    `is_own_code` says that the user wrote or generated it, so it may run where no sandbox works.
    `self_checks` is a folder in which to remember that the solution has passed.
    `own_files` are the student's, which lie beside the notebook unless the course has its own.
    """

    notebook: Notebook | bytes
    worksheet: Worksheet
    seed: int
    environment: Environment
    sandbox: bool = True
    is_own_code: bool = False
    self_checks: Path | None = None
    own_files: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """About how many bytes the student's part takes."""
        notebook = len(self.notebook) if isinstance(self.notebook, bytes) else self.notebook.size
        return notebook + sum(map(len, self.own_files.values()))


def run_job(job: Job) -> tuple[str, bool]:
    """The `Result` as JSON, and whether it is final or should be tried again on the next run."""
    launcher = _launcher(job.sandbox, job.is_own_code, job.environment, threading.get_ident())
    key = (job.worksheet.fingerprint, job.seed)
    if key not in _tests:
        _tests[key] = prepare_tests(job.worksheet, job.seed)
    if (*key, launcher.backend) not in _self_checked:
        check_solution(job.worksheet, _tests[key], job.seed, launcher, job.self_checks)
        _self_checked.add((*key, launcher.backend))
    try:
        worksheet = _familiar(job.worksheet)
        if job.own_files:
            worksheet = replace(worksheet, files=_merged(job.own_files, worksheet.files))
        notebook = read_notebook(job.notebook) if isinstance(job.notebook, bytes) else job.notebook
        result = grade_notebook(notebook, worksheet, _tests[key], launcher)
        result.sandbox = launcher.backend
        return result.to_json(), not result.is_waiting
    except UnreadableError as error:
        cause = f"The stored notebook cannot be read. {error}"
    except CourseError:
        raise
    except Exception as error:  # one notebook must not stop the class
        cause = f"The grader failed on this notebook ({type(error).__name__}: {error})."
    return ungraded(job.worksheet, cause).to_json(), False


def _familiar(worksheet: Worksheet) -> Worksheet:
    """The equal worksheet of an earlier job, which remembers what was derived from it."""
    known = _worksheets.setdefault(worksheet.fingerprint, worksheet)
    return known if known == worksheet else worksheet


def _merged(own: Mapping[str, bytes], given: Mapping[str, bytes]) -> dict[str, bytes]:
    """The course's files, and those of the student's that are not in the way of one."""
    folders = {str(folder) for name in given for folder in PurePosixPath(name).parents}
    kept = {
        name: content
        for name, content in own.items()
        if name not in folders and given.keys().isdisjoint(map(str, PurePosixPath(name).parents))
    }
    return {**kept, **given}


@functools.cache
def _launcher(sandbox: bool, is_own_code: bool, environment: Environment, _thread: int) -> Launcher:
    if not sandbox:
        return Unconfined(environment)
    return launcher_for_own_code(environment) if is_own_code else confined_launcher(environment)
