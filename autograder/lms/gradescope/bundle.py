"""The ZIP: two scripts, a seed, and a wheel of this very grader with one assignment in it."""

import base64
import hashlib
import importlib.metadata
import re
from pathlib import Path

import course_lib
from autograder import paths
from autograder.archives import zipped
from autograder.course import Course, Worksheet
from autograder.errors import CourseError
from autograder.lms.returns import Export
from autograder.seeds import new_seed

_SCRIPTS = ("setup.sh", "run_autograder")
_NOT_FOR_GRADING = re.compile(r"(jupyterlab|jupytext|nbgrader)\b|.*\bextra ==")


def autograder_zip(course: Course, assignment: str) -> Export:
    sheets = [sheet for sheet in course.worksheets.values() if sheet.assignment == assignment]
    if not sheets:
        names = ", ".join(sorted({name for name, _ in course.worksheets}))
        raise CourseError(f"There is no assignment {assignment}. Choose from: {names}.")
    # Git on Windows may have changed the line endings, which bash would not run.
    files = {name: Path(__file__).with_name(name).read_text("utf-8").encode() for name in _SCRIPTS}
    files["seed.txt"] = new_seed().encode()
    files |= _wheel(_code() | _solutions(course, sheets))
    cells = [cell for sheet in sheets for cell in sheet.cells if cell.is_graded]
    by_hand = sum(cell.points for cell in cells if cell.role in ("written", "task"))
    remark = (
        f"In Gradescope, give the autograder {sum(cell.points for cell in cells) - by_hand:g} "
        f"points and manual grading {by_hand:g}. Keep this ZIP from students."
    )
    return Export(f"gradescope-{assignment}.zip", zipped(files, _SCRIPTS), [remark])


def _code() -> dict[str, bytes]:
    return {
        name.as_posix(): path.read_bytes()
        for root in (paths.PACKAGE, Path(course_lib.__file__).parent)
        for path in root.rglob("*")
        if path.is_file()
        and {"__pycache__", "bundled"}.isdisjoint((name := path.relative_to(root.parent)).parts)
    }


def _solutions(course: Course, sheets: list[Worksheet]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for sheet in sheets:
        notebook = f"{sheet.name}.ipynb"
        own = {notebook: (course.source / sheet.assignment / notebook).read_bytes(), **sheet.files}
        files |= {f"autograder/bundled/solutions/{sheet.assignment}/{n}": own[n] for n in own}
    return files


def _wheel(files: dict[str, bytes]) -> dict[str, bytes]:
    """Written here, since an installed copy has no project to hand to a build tool."""
    installed = importlib.metadata.distribution("regression-course")
    version = f"{installed.version}+gradescope"
    info = f"regression_course-{version}.dist-info"
    needs = [need for need in installed.requires or [] if not _NOT_FOR_GRADING.match(need)]
    metadata = ["Metadata-Version: 2.1", "Name: regression-course", f"Version: {version}"]
    metadata += [f"Requires-Dist: {need}" for need in needs]
    files[f"{info}/METADATA"] = "\n".join([*metadata, ""]).encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = [f'"{name}",sha256={_hash(data)},{len(data)}' for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return {f"regression_course-{version}-py3-none-any.whl": zipped(files)}


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
