"""`course export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.commands.grade import existing_file, out_option
from autograder.errors import CourseError

if TYPE_CHECKING:
    from autograder.lms.returns import Export

sheet_argument = click.argument("sheet", type=existing_file)
assignment_option = click.option("--assignment", metavar="NAME", help="Such as 01_line_fit.")
to_option = click.option(
    "--to",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: in export/ in the grading folder]",
)


@click.group()
def export() -> None:
    """Make the files to upload to an LMS or to Gradescope."""


@export.command()
@sheet_argument
@assignment_option
@click.option("--column", metavar="TITLE", help="Its title in Canvas, if that is not its name.")
@out_option
@to_option
def canvas(
    sheet: Path, assignment: str | None, column: str | None, out: Path, to: Path | None
) -> None:
    """Fill in a copy of the gradebook SHEET exported from Canvas."""
    from autograder.lms import returns
    from autograder.records.folder import open_folder

    with open_folder(out) as folder:
        _deliver(returns.canvas_sheet(folder, sheet, assignment, column), out, to)


@export.command()
@sheet_argument
@assignment_option
@out_option
@to_option
def moodle(sheet: Path, assignment: str | None, out: Path, to: Path | None) -> None:
    """Fill in a copy of the grading worksheet, SHEET, downloaded from Moodle."""
    from autograder.lms import returns
    from autograder.records.folder import open_folder

    with open_folder(out) as folder:
        _deliver(returns.moodle_sheet(folder, sheet, assignment), out, to)


@export.command()
@assignment_option
@out_option
@to_option
def feedback(assignment: str | None, out: Path, to: Path | None) -> None:
    """Pack the feedback on fully marked work into a ZIP."""
    from autograder.lms import returns
    from autograder.records.folder import open_folder

    with open_folder(out) as folder:
        _deliver(returns.feedback_zip(folder, assignment), out, to)


@export.command()
@click.argument("assignment")
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Another nbgrader course.  [default: that of the grading folder, if there is one]",
)
@out_option
@to_option
def gradescope(assignment: str, course: Path | None, out: Path, to: Path | None) -> None:
    """Build the Gradescope autograder of one ASSIGNMENT. It holds the solutions."""
    from autograder import pipeline
    from autograder.course import load_course
    from autograder.lms.gradescope.bundle import autograder_zip
    from autograder.records.folder import open_folder

    if course or not (out / "gradebook.db").exists():
        chosen = load_course(course)
    else:
        with open_folder(out) as folder:
            chosen = pipeline.course_of(folder)
    _deliver(autograder_zip(chosen, assignment), out, to)


def _deliver(made: "Export", out: Path, to: Path | None) -> None:
    from autograder.records.folder import write_whole

    to = to or out / "export" / made.name
    if to.suffix.lower() != Path(made.name).suffix:
        raise CourseError(f"--to must name a {Path(made.name).suffix} file, not {to}.")
    write_whole(to, made.content)
    click.echo("\n".join([*made.remarks, f"Wrote {to}"]))
