"""`course demo`."""

from pathlib import Path

import click

from autograder import paths
from autograder.commands.grade import grade, jobs_option, sandbox_option
from autograder.errors import CourseError


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="demo-class",
    show_default=True,
)
@click.option("--students", type=click.IntRange(1), default=100, show_default=True)
@click.option(
    "--chapter", type=click.Choice(paths.chapter_names()), default=paths.chapter_names()[0]
)
@jobs_option
@sandbox_option
@click.pass_context
def demo(
    context: click.Context, out: Path, students: int, chapter: str, jobs: int, no_sandbox: bool
) -> None:
    """Generate an example class, and grade it."""
    from autograder.example_class import write_class

    handed_in = out / "generated-class"
    if (out / "gradebook.db").exists() and not handed_in.exists():
        raise CourseError(f"{out} holds real grades. Give the demo a folder of its own.")
    write_class(handed_in, chapter, students)
    click.echo(f"Generated {students} submissions of {chapter} in {handed_in}")
    context.invoke(grade, paths=(handed_in,), out=out, jobs=jobs, no_sandbox=no_sandbox)
