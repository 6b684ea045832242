"""The path of a submission: intake, grading, the gradebook, then everything that people read."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import track

from autograder.course import Course, load_course
from autograder.errors import CourseError
from autograder.grading.job import Job
from autograder.grading.notebook import ungraded
from autograder.grading.pool import local_pool, run_all
from autograder.grading.result import Result
from autograder.intake.admission import admit
from autograder.intake.discovery import Discovery
from autograder.intake.tree import Trees
from autograder.lms.roster import read_roster
from autograder.records import marks
from autograder.records.enrolment import enrol
from autograder.records.folder import Folder, Key, open_folder
from autograder.records.gradebook import Gradebook
from autograder.records.notices import notices
from autograder.records.people import People
from autograder.records.receipts import FileFate, Receipt, fates, receipts
from autograder.records.settings import read_deadlines
from autograder.records.totals import Total, totals
from autograder.reporting.feedback import write_feedback
from autograder.reporting.report import write_report
from autograder.reporting.tables import write_files, write_grades, write_scores

_COMMIT_SECONDS = 0.5


@dataclass(frozen=True)
class Workers:
    """`pool` is called, with the number of workers wanted, only if there is work to do."""

    count: int
    sandbox: bool = True
    pool: Callable[[int], contextlib.AbstractContextManager[Executor]] = local_pool


@dataclass(frozen=True)
class Outcome:
    """`files` were handed in on this run; `submissions` and `totals` cover the whole folder."""

    submissions: list[marks.Submission]
    totals: list[Total]
    notices: list[str]
    files: Sequence[FileFate] = ()
    regraded: int = 0


def grade(
    paths: Sequence[Path],
    out: Path,
    course_root: Path | None,
    workers: Workers,
    rosters: Sequence[Path] = (),
    settings: Path | None = None,
) -> Outcome:
    """Take in what is new, and grade whatever has changed since the last run."""
    given = load_course(course_root) if course_root else None
    class_lists = [read_roster(path) for path in rosters]
    with open_folder(out, create=bool(paths or rosters)) as folder:
        if course_root:
            folder.remember("course", str(course_root.resolve()))
        course = given or course_of(folder)
        if class_lists:
            enrol(folder, class_lists)
        files = collect(folder, course, paths)
        if settings:
            folder.remember("settings", str(settings.resolve()))
        read_deadlines(folder, _assignments(course))  # a slip should show before the long wait
        regraded = _grade_changed(folder, course, workers, paths)
        outcome = publish(folder, course)
    notes = [f"{f.student}: {f.detail}" for f in files if f.fate == "graded" and f.detail]
    return Outcome(outcome.submissions, outcome.totals, outcome.notices + notes, files, regraded)


def course_of(folder: Folder) -> Course:
    root = folder.setting("course")
    return load_course(Path(root) if root else None)


def publish(folder: Folder, course: Course) -> Outcome:
    """Bring feedback, tables and the report up to date with the gradebook."""
    graded = list(marks.submissions(folder))
    grades = totals(folder, graded, read_deadlines(folder, _assignments(course)))
    total_of = {(total.sender.student, total.assignment): total for total in grades}
    for submission in graded:
        if worksheet := course.worksheets.get(submission.key.worksheet):
            write_feedback(folder, submission, worksheet, total_of[submission.key[:2]])
    outcome = Outcome(graded, grades, list(notices(grades, People(folder).roster)))
    write_files(folder.root / "files.csv", fates(folder))
    write_scores(folder.root / "scores.csv", graded)
    write_grades(folder.root / "grades.csv", outcome.totals)
    write_report(folder, course, graded, outcome.totals, outcome.notices)
    return outcome


def _assignments(course: Course) -> set[str]:
    return {assignment for assignment, _ in course.worksheets}


def collect(folder: Folder, course: Course, paths: Sequence[Path]) -> list[FileFate]:
    names = {name for key in course.worksheets for name in key}
    with Trees(folder.root) as trees:
        files = admit(folder, course, Discovery(names, People(folder).students).of(trees, paths))
    if paths and all(file.fate == "ignored" for file in files):
        raise CourseError(f"No submissions found in {', '.join(map(str, paths))}.")
    return files


def _grade_changed(folder: Folder, course: Course, workers: Workers, paths: Sequence[Path]) -> int:
    seed, known = folder.seed, receipts(folder)

    def version(key: Key) -> str:
        return f"{known[key].digest} {course.worksheets[key.worksheet].fingerprint} {seed}"

    rows = folder.db.execute(
        "SELECT student, assignment, notebook, graded_as FROM course_submission"
    )
    graded_as = {Key(*key): stored for *key, stored in rows}
    stale = [k for k in known if k.worksheet in course.worksheets and graded_as[k] != version(k)]
    secrets = (folder.root, course.source, *(path.resolve() for path in paths))
    results = _results(folder, course, {key: known[key] for key in stale}, workers, secrets)
    console = Console(stderr=True)
    hidden = not (stale and console.is_terminal)
    gradebook, batch, due = Gradebook(folder), [], time.monotonic() + _COMMIT_SECONDS
    for done, (key, result, is_final) in enumerate(
        track(results, "Grading", len(stale), console=console, disable=hidden), start=1
    ):
        batch.append((key, result, version(key) if is_final else None))
        if time.monotonic() > due or done == len(stale):
            with folder.db:
                for key, result, stamp in batch:
                    worksheet = course.worksheets[key.worksheet]
                    gradebook.record(key, worksheet, known[key].sender, result, stamp)
            # Written now, while the workers are busy, and not all at the end.
            for key, _, _ in batch:
                worksheet = course.worksheets[key.worksheet]
                write_feedback(folder, marks.submission(folder, key), worksheet)
            batch, due = [], time.monotonic() + _COMMIT_SECONDS
    return len(stale)


def _results(
    folder: Folder,
    course: Course,
    stale: dict[Key, Receipt],
    workers: Workers,
    secrets: tuple[Path, ...],
) -> Iterator[tuple[Key, Result, bool]]:
    present = []
    for key, receipt in stale.items():
        worksheet = course.worksheets[key.worksheet]
        if not receipt.file:
            yield key, ungraded(worksheet, None), True
        elif (folder.root / receipt.file).is_file():
            present.append(key)
        else:
            raise CourseError(f"{folder.root / receipt.file} has gone. Grade its download again.")
    if not present:
        return
    seed = folder.seed

    def job(key: Key) -> Job:
        content = (folder.root / stale[key].file).read_bytes()
        return Job(content, course.worksheets[key.worksheet], seed, workers.sandbox, secrets)

    with workers.pool(min(workers.count, len(present))) as pool:
        jobs = ((key, job(key)) for key in present)
        for key, (text, is_final) in run_all(pool, jobs, at_once=4 * workers.count + 8):
            yield key, Result.from_json(text), is_final
