"""`course book`."""

from importlib.util import find_spec
from pathlib import Path

import click

from autograder.errors import CourseError

_EXTRA = ["myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline"]


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="book",
    show_default=True,
    help="The folder to write the site to.",
)
def book(out: Path) -> None:
    """Build the course as a web book that reads offline.

    The book holds the reference answers, folded.
    """
    if not all(map(find_spec, _EXTRA)):
        raise CourseError(
            "The book needs more packages. In a checkout of the course, run: "
            'pip install -e ".[book]"'
        )
    from autograder.publishing.book.site import build

    click.echo("Building the book")
    build(out)
    click.echo(f"Open {(out / 'index.html').resolve().as_uri()}")
