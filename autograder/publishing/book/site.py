"""`course book`: lay out the pages in a scratch folder, and have Sphinx build them."""

import shutil
import tempfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from autograder import paths
from autograder.errors import CourseError
from autograder.publishing import handout
from autograder.publishing.book import chapter
from autograder.publishing.book.folder import publish
from autograder.publishing.book.lesson import Lesson
from autograder.publishing.book.links import Links
from autograder.publishing.templates import render_all
from autograder.publishing.workspace import add_notebooks, built_chapters

_HERE = Path(__file__).parent


def build(out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, site, cache = (Path(scratch, name) for name in ("source", "site", "cache"))
        _lay_out(source)
        if build_main(["-q", "-c", str(_HERE), "-d", str(cache), str(source), str(site)]):
            raise CourseError("Sphinx could not build the book; its message is above.")
        # GitHub Pages would otherwise leave out the folders whose names start with "_".
        (site / ".nojekyll").touch()
        publish(site, out)


def _lay_out(source: Path) -> None:
    names = built_chapters()
    add_notebooks(source)
    archive = handout.default_name()
    handout.write_zip(names, source / archive)
    lessons = [Lesson.read(name) for name in names]
    links = Links(lessons)
    for lesson in lessons:
        nbformat.write(chapter.page(lesson, links), source / f"{lesson.name}.ipynb")
    for name, text in render_all(_HERE / "pages", lessons=lessons, archive=archive).items():
        (source / name).write_text(links.added_to(text), encoding="utf-8")
    for name in ("students.md", "data.md"):
        shutil.copyfile(paths.COURSE / "docs" / name, source / name)
