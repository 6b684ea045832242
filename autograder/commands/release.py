"""`course release`."""

from pathlib import Path

import click

from autograder import paths
from autograder.errors import CourseError


@click.command()
@click.argument(
    "chapters", nargs=-1, type=click.Choice(paths.chapter_names()), metavar="[CHAPTER]..."
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The ZIP to write.  [default: regression-course.zip, plus any chosen chapters' numbers]",
)
def release(chapters: tuple[str, ...], out: Path | None) -> None:
    """Make the ZIP to hand to students.

    It holds the chapters named, or else all, and no solution or hidden test.
    """
    from autograder.authoring.build import is_stale
    from autograder.publishing import handout

    named = sorted(set(chapters))
    chosen = named or paths.chapter_names()
    out = out or Path(handout.default_name(named))
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out must name a .zip file, not {out}.")
    # Someone may have tried out answers in notebooks/.
    if paths.IS_CHECKOUT and (stale := list(filter(is_stale, chosen))):
        raise CourseError(f"Edited or out of date: {', '.join(stale)}. Run `course build`.")
    handout.write_zip(chosen, out)
    click.echo(f"Wrote {out}, with {', '.join(chosen)}.")
