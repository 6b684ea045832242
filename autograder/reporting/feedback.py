"""A submission's feedback page: the student's own code, marks and hints, and nothing secret."""

from autograder.course import Worksheet
from autograder.records.folder import Folder, write_whole
from autograder.records.marks import Submission
from autograder.reporting.marking_copy import write_marking_copy
from autograder.reporting.pages import render


def write_feedback(folder: Folder, submission: Submission, worksheet: Worksheet) -> None:
    """Bring the page, and the copy that formgrader shows, up to date."""
    path = folder.root / submission.key.path("feedback", ".html")
    stamp = f"<!-- {submission.stamp} -->\n".encode()
    if path.is_file() and path.read_bytes().endswith(stamp):
        return
    write_marking_copy(folder, submission, worksheet)
    prose = {cell.grade_id for cell in worksheet.cells if cell.cell_type != "code"}
    write_whole(path, render("feedback.html", submission=submission, prose=prose) + stamp)
