"""`report.html`: the class at a glance, for the instructor."""

from collections.abc import Sequence

from autograder.course import Course
from autograder.records.folder import Folder
from autograder.records.marks import Submission
from autograder.records.totals import Total


def write_report(
    folder: Folder,
    course: Course,
    graded: Sequence[Submission],
    totals: Sequence[Total],
    notices: Sequence[str],
) -> None:
    pass
