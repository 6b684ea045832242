"""`course build`."""

import click

from autograder import paths
from autograder.errors import CourseError


@click.command()
@click.argument(
    "chapters", nargs=-1, type=click.Choice(paths.chapter_names()), metavar="[CHAPTER]..."
)
@click.option("--check", is_flag=True, help="Change nothing; fail if anything is out of date.")
def build(chapters: tuple[str, ...], check: bool) -> None:
    """Regenerate notebooks/ and the stored check values.

    Rebuilds the chapters named, or else all that are out of date.
    """
    from autograder.authoring import build as builder

    if not paths.IS_CHECKOUT:
        raise CourseError("Building needs a checkout of the course, installed with pip install -e.")
    if check:
        if stale := list(filter(builder.is_stale, chapters or paths.chapter_names())):
            raise CourseError(f"Out of date: {', '.join(stale)}. Run `course build`.")
    else:
        for chapter in chapters or filter(builder.is_stale, paths.chapter_names()):
            click.echo(f"Building {chapter}")
            builder.build(chapter)
    click.echo("Up to date.")
