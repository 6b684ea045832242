"""The workers of one run. They begin while its download is still being read."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.model import Course
from autograder.course.worksheet import Worksheet
from autograder.gradebook.editions import seed_of, with_earlier_lines
from autograder.gradebook.facts import Attempt
from autograder.gradebook.files import stored_file
from autograder.gradebook.folder import Folder
from autograder.grading.head_start import HeadStart
from autograder.grading.job import Job
from autograder.grading.pool import local_pool, run_all
from autograder.notebook.reading import Notebook
from autograder.notebook.trimming import without_printed_output
from autograder.sandbox.environment import Environment

_ENOUGH_TO_START = 20  # new notebooks; fewer are read before a worker could start
_MOST_KEPT = 32 * 2**20  # characters; the notebooks past that are read again


@dataclass(frozen=True)
class Workers:
    """Who grades, and how. `pool` is given the number of workers, if there is work to do.

    `own_code` holds the digests of notebooks that we generated, which alone need no sandbox.
    """

    count: int
    sandbox: bool = True
    pool: Callable[[int], contextlib.AbstractContextManager[Executor]] = local_pool
    own_code: frozenset[str] = frozenset()


class Graders(contextlib.ExitStack):
    """Grades attempts in a pool that ends with the block. `paths` are kept from their code."""

    def __init__(
        self, folder: Folder, course: Course, workers: Workers, paths: Sequence[Path]
    ) -> None:
        super().__init__()
        self._folder, self._course, self._workers = folder, course, workers
        self._secrets = (folder.root, course.source, *(path.resolve() for path in paths))
        self._kept: dict[tuple[str, tuple[str, str]], Notebook] = {}
        self._characters_seen = self._notebooks_seen = 0
        self._started: tuple[Environment, HeadStart] | None = None
        self._early_blank: Job | None = None  # while notebooks may be begun early

    def expect(self, digest: str, worksheet: Worksheet, notebook: Notebook) -> None:
        """Get ready for a notebook that has just been read, and will probably need grading."""
        self._characters_seen += notebook.size
        self._notebooks_seen += 1
        is_kept = self._characters_seen <= _MOST_KEPT
        if is_kept:
            self._kept[digest, worksheet.key] = notebook
        is_own_code = digest in self._workers.own_code
        if self._notebooks_seen == _ENOUGH_TO_START:
            self._warm_up(worksheet, is_own_code)
        elif self._early_blank and self._early_blank.worksheet.key != worksheet.key:
            self._early_blank = None  # several worksheets will need other sandboxes
        elif self._early_blank and is_kept:
            job = replace(self._early_blank, notebook=notebook, is_own_code=is_own_code)
            self._pool(job.environment).offer(job)

    def _warm_up(self, worksheet: Worksheet, is_own_code: bool) -> None:
        """Start the workers, each on a notebook with no cells."""
        blank = replace(self._blank_jobs([worksheet.key])[worksheet.key], is_own_code=is_own_code)
        for _ in range(min(self._workers.count, _ENOUGH_TO_START)):
            self._pool(blank.environment).offer(blank)  # if it fails, so will the first real job
        # Unconfined, nothing runs that need not. Without specs, other files may yet come.
        if blank.sandbox and worksheet.specs:
            self._early_blank = blank

    def results(self, attempts: Sequence[Attempt]) -> Iterator[tuple[Attempt, str, bool]]:
        """Each attempt as it finishes, with its result as JSON and whether that is final."""
        blanks = self._blank_jobs(attempt.key.worksheet for attempt in attempts)
        pool = self._pool(next(iter(blanks.values())).environment)
        jobs = (
            (index, self._job(attempt, blanks[attempt.key.worksheet]))
            for index, attempt in enumerate(attempts)
        )
        with self:
            for index, (text, is_final) in run_all(pool, jobs, self._workers.count):
                yield attempts[index], text, is_final

    def _pool(self, environment: Environment) -> HeadStart:
        """The pool that has started, unless its sandboxes were made for other worksheets."""
        if self._started is None or self._started[0] != environment:
            self.close()
            pool = self.enter_context(self._workers.pool(self._workers.count))
            self._started = environment, HeadStart(pool, self._workers.count)
        return self._started[1]

    def _blank_jobs(self, keys: Iterable[tuple[str, str]]) -> Mapping[tuple[str, str], Job]:
        """For each of these worksheets, the job of grading a notebook with no cells."""
        history, seed = self._folder.history, seed_of(self._folder)
        sheets = [
            with_earlier_lines(history, self._course.worksheets[key]) for key in sorted(set(keys))
        ]
        environment = Environment.for_worksheets(sheets, self._secrets)
        sandbox, self_checks = self._workers.sandbox, self._folder.root / "self_checks"
        return {
            sheet.key: Job(Notebook([], []), sheet, seed, environment, sandbox, False, self_checks)
            for sheet in sheets
        }

    def _job(self, attempt: Attempt, blank: Job) -> Job:
        own_files = {
            name: self._content(digest, f"{name} beside {attempt.origin}")
            for name, digest in (attempt.files or {}).items()
        }
        kept = self._kept.pop((attempt.digest, attempt.key.worksheet), None)
        return replace(
            blank,
            notebook=kept or without_printed_output(self._content(attempt.digest, attempt.origin)),
            is_own_code=attempt.digest in self._workers.own_code and not own_files,
            own_files=own_files,
        )

    def _content(self, digest: str, origin: str) -> bytes:
        content = self._folder.stored(digest)
        if content is None:
            path = stored_file(self._folder.root, digest)
            path.unlink(missing_ok=True)  # so that the next copy to be seen takes its place
            raise CourseError(
                f"{path}, the copy of {origin}, has gone or is damaged. Grade its download again."
            )
        return content
