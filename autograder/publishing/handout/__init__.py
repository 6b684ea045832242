"""The student ZIP: notebooks, `course_lib`, and what it takes to install them."""

import importlib.metadata
import re
from collections.abc import Sequence
from pathlib import Path

import course_lib
from autograder import paths
from autograder.archives import zipped
from autograder.publishing.templates import render_all
from course_lib import chapters

_DISTRIBUTION = "regression-course"
_STUDENTS_NEED = re.compile(
    r"(ipykernel|ipython|ipywidgets|jupyterlab|matplotlib|numpy|pandas|scikit-learn)[<=>~]"
)
_DOCUMENTS = ["LICENSE", "docs/data.md", "docs/students.md"]


def default_name(selection: Sequence[str] = ()) -> str:
    numbers = [name.split("_")[0] for name in selection]
    return "-".join([_DISTRIBUTION, *numbers]) + ".zip"


def write_zip(chosen: Sequence[str], target: Path) -> None:
    # Beside `course_lib`, a notebook imports that copy, so one environment serves every release.
    files = {f"{name}.ipynb": paths.student_notebook(name).read_bytes() for name in chosen}
    files |= {name: (paths.COURSE / name).read_bytes() for name in _DOCUMENTS}
    files |= _library(chosen) | _installation(chosen)
    target.parent.mkdir(parents=True, exist_ok=True)
    # A folder of its own, so that unpacking one release never lands on work in another.
    target.write_bytes(zipped({f"{target.stem}/{name}": files[name] for name in sorted(files)}))


def _library(chosen: Sequence[str]) -> dict[str, bytes]:
    root = Path(course_lib.__file__).parent
    shelf, wanted = root / "chapters", {chapters.folder(name) for name in chosen}
    withheld = {path for path in shelf.iterdir() if path.is_dir()} - wanted
    files = {}
    for path in root.rglob("*"):
        name = path.relative_to(root.parent)
        is_litter = any(part.startswith(".") or part == "__pycache__" for part in name.parts)
        if path.is_file() and not is_litter and withheld.isdisjoint(path.parents):
            files[name.as_posix()] = path.read_bytes()
    return files


def _installation(chosen: Sequence[str]) -> dict[str, bytes]:
    course = importlib.metadata.distribution(_DISTRIBUTION)
    texts = render_all(
        Path(__file__).parent,
        chapters=chosen,
        version=course.version,
        python=course.metadata["Requires-Python"],
        requirements=list(filter(_STUDENTS_NEED.match, course.requires or [])),
    )
    return {name: text.encode() for name, text in texts.items()}
