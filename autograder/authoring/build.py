"""`course build`: from a chapter's Jupytext file to its stored checks and its two notebooks."""

import hashlib
import json
import logging
import os
import tempfile
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import Config, PyFileConfigLoader

from autograder import paths, reference
from autograder.authoring.public_checks import public_checks
from autograder.errors import CourseError
from course_lib import chapters, figures, sliders
from course_lib.checking import stored

_STAMP = "regression_course"


def build(chapter: str) -> None:
    """Regenerate everything that derives from the chapter's sources."""
    target = paths.student_notebook(chapter)
    if target.exists() and _holds_work(chapter):
        raise CourseError(
            f"{target} has been edited and may hold answers. Move it elsewhere, then build again."
        )
    notebook = _from_script(chapter)
    stored.store(chapter, public_checks(chapter, reference.answer_cells(notebook.cells)))
    # The hidden tests read the reference from this file, so it is written before it is run.
    nbformat.write(notebook, paths.solution_notebook(chapter))
    _execute(notebook, chapter)
    notebook.metadata[_STAMP] = {"built_from": _fingerprint(chapter)}
    nbformat.write(notebook, paths.solution_notebook(chapter))
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(_student_version(chapter), target)


def is_stale(chapter: str) -> bool:
    solution, student = paths.solution_notebook(chapter), paths.student_notebook(chapter)
    if not all(path.exists() for path in (solution, student, chapters.checks_path(chapter))):
        return True
    built = _read(solution)
    return (
        built.metadata.get(_STAMP) != {"built_from": _fingerprint(chapter)}
        or _content(built) != _content(_from_script(chapter))
        or _read(student) != _student_version(chapter)
    )


def _read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def _from_script(chapter: str) -> NotebookNode:
    notebook: NotebookNode = jupytext.read(paths.solution_notebook(chapter).with_suffix(".py"))
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
        # Ids that survive a rebuild keep diffs small, and let the grader place a cell.
        name = cell.metadata.get("nbgrader", {}).get("grade_id") or _digest(cell.source)[:8]
        seen[name] += 1
        cell.id = name if seen[name] == 1 else f"{name}-{seen[name]}"
    return notebook


def _execute(notebook: NotebookNode, chapter: str) -> None:
    client = NotebookClient(
        notebook,
        config=Config(KernelManager={"transport": "ipc" if os.name == "posix" else "tcp"}),
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    try:
        # As under `nbgrader validate`, a check that fails is an error.
        client.execute(env={**os.environ, "NBGRADER_EXECUTION": "validate"})
    except CellExecutionError as error:
        raise CourseError(f"The solution of {chapter} does not run:\n{error}") from error
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(sliders.WIDGET_TYPE, None)  # dead without its kernel
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}


def _student_version(chapter: str) -> NotebookNode:
    config = PyFileConfigLoader("nbgrader_config.py", str(paths.COURSE)).load_config()
    with tempfile.TemporaryDirectory() as scratch:
        config.CourseDirectory.update(
            root=str(paths.COURSE), assignment_id=chapter, release_directory=scratch
        )
        config.GenerateAssignment.update(no_database=True, force=True)
        config.SaveCells.enabled = False
        converter = GenerateAssignment(coursedir=CourseDirectory(config=config), config=config)
        converter.log.setLevel(logging.ERROR)
        converter.start()
        notebook = _read(Path(scratch, chapter, f"{chapter}.ipynb"))
    del notebook.metadata["jupytext"]
    notebook.metadata[_STAMP] = {"as_released": _sources_digest(notebook)}
    return notebook


def _holds_work(chapter: str) -> bool:
    """Stock nbgrader leaves no stamp, so an unstamped notebook is compared with a fresh one."""
    notebook = _read(paths.student_notebook(chapter))
    released = notebook.metadata.get(_STAMP, {}).get("as_released")
    return _sources_digest(notebook) != (released or _sources_digest(_student_version(chapter)))


def _sources_digest(notebook: NotebookNode) -> str:
    return _digest(json.dumps([cell.source for cell in notebook.cells]))


def _content(notebook: NotebookNode) -> list[tuple[str, str, NotebookNode]]:
    return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]


def _fingerprint(chapter: str) -> str:
    """Results differ in their last digits between machines, so staleness goes by the sources."""
    files = [
        *sorted(chapters.folder(chapter).glob("*.py")),
        chapters.checks_path(chapter),
        Path(figures.__file__),
        Path(sliders.__file__),
        paths.PACKAGE / "answers" / f"{chapters.package(chapter)}.py",
    ]
    return _digest("".join(file.read_text(encoding="utf-8") for file in files))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
