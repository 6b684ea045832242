"""An nbgrader course as the grader sees it: source notebooks, and the part each cell plays."""

import fnmatch
import functools
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from autograder import paths
from autograder.errors import CourseError
from course_lib import chapters

# "exercise" is a spec's test cell and "test" an ordinary one. "written" is any answer marked by
# hand, and "task" a mark by hand that has no answer cell.
Role = Literal["text", "demo", "code", "locked", "answer", "exercise", "test", "written", "task"]

_SECRET = re.compile(
    r"^.*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*$\n?", flags=re.MULTILINE
)
_STUB_LINES = {"# YOUR CODE HERE", "raise NotImplementedError()", "YOUR ANSWER HERE"}
_DELIMITERS = {
    "SOLUTION": ("ClearSolutions", "solution"),
    "HIDDEN TESTS": ("ClearHiddenTests", "test"),
    "MARK SCHEME": ("ClearMarkScheme", "mark_scheme"),
}
_NBGRADER_TIMEOUT = 30
_NBGRADER_IGNORES = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]


def essence(text: str) -> tuple[str, ...]:
    """A cell's lines, less blank ones, trailing space and nbgrader's placeholders."""
    lines = (line.rstrip() for line in text.splitlines())
    return tuple(line for line in lines if line and line.lstrip() not in _STUB_LINES)


@dataclass(frozen=True)
class SourceCell:
    """`visible` is the text without its solution, hidden tests and mark scheme."""

    role: Role
    cell_type: str
    source: str
    visible: str
    cell_id: str
    grade_id: str
    points: float

    @property
    def is_graded(self) -> bool:
        return self.role in ("exercise", "test", "written", "task")

    @property
    def name(self) -> str:
        return self.grade_id.removeprefix("test_") if self.role == "exercise" else self.grade_id


@dataclass(frozen=True)
class Worksheet:
    """One source notebook, and the files handed out with it. Each chapter has exactly one."""

    assignment: str
    name: str
    cells: tuple[SourceCell, ...]
    files: Mapping[str, bytes]
    cell_seconds_with_tests: float

    @property
    def key(self) -> tuple[str, str]:
        return self.assignment, self.name

    def with_role(self, *roles: Role) -> list[SourceCell]:
        return [cell for cell in self.cells if cell.role in roles]

    @functools.cached_property
    def exercises(self) -> list[str]:
        return [cell.name for cell in self.with_role("exercise")]

    @functools.cached_property
    def references(self) -> dict[str, str]:
        """The source of each exercise's reference answer."""
        cells = self.with_role("answer")
        return {cell.grade_id: cell.source for cell in cells if cell.grade_id in self.exercises}

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes whenever the same notebook might be graded differently."""
        digest = hashlib.sha256(
            repr((self.cells, sorted(self.files), self.cell_seconds_with_tests)).encode()
        )
        folders = sorted({chapters.folder(chapters.chapter_of(name)) for name in self.exercises})
        for file in (folder / name for folder in folders for name in ("specs.py", "checks.json")):
            digest.update(file.read_bytes())
        for content in (*self.files.values(), _grader_code()):
            digest.update(content)
        return digest.hexdigest()


@dataclass(frozen=True)
class Course:
    source: Path
    worksheets: Mapping[tuple[str, str], Worksheet]


@dataclass(frozen=True)
class _Settings:
    """What matters of an `nbgrader_config.py`. The header and footer hold a notebook or none."""

    source: Path
    ignored: list[str]
    timeout: float = _NBGRADER_TIMEOUT
    own_delimiters: tuple[tuple[str, str], ...] = ()
    header: tuple[Path, ...] = ()
    footer: tuple[Path, ...] = ()


def load_course(root: Path | None = None) -> Course:
    """The nbgrader course in `root`, or by default the regression course."""
    settings = _read_settings(root) if root else _Settings(paths.SOLUTIONS, _NBGRADER_IGNORES)
    source = settings.source
    found = [_worksheet(path, settings) for path in sorted(source.glob("[!.]*/*.ipynb"))]
    if not found:
        raise CourseError(f"No source notebooks in {source}: expected <assignment>/<name>.ipynb.")
    return Course(source.resolve(), {worksheet.key: worksheet for worksheet in found})


def _read_settings(root: Path) -> _Settings:
    from traitlets.config.loader import Config, PyFileConfigLoader

    config = Config()
    if (root / "nbgrader_config.py").exists():
        config = PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
    folders, extras = config.CourseDirectory, config.IncludeHeaderFooter
    root = root / folders.get("root", ".")
    ignored = folders.get("ignore", _NBGRADER_IGNORES)
    timeout = config.Execute.get("timeout", config.ExecutePreprocessor.get("timeout"))
    delimiters = (
        (config[step].get(f"{end}_{option}_delimeter"), f"{end.upper()} {region}")  # sic
        for region, (step, option) in _DELIMITERS.items()
        for end in ("begin", "end")
    )
    return _Settings(
        root / folders.get("source_directory", "source"),
        ignored if isinstance(ignored, list) else ignored.get_value(_NBGRADER_IGNORES[:]),
        max(timeout or 0, _NBGRADER_TIMEOUT),
        tuple((own, usual) for own, usual in delimiters if own),
        *((root / extras[end],) if extras.get(end) else () for end in ("header", "footer")),
    )


def _worksheet(path: Path, settings: _Settings) -> Worksheet:
    try:
        parts = [json.loads(p.read_bytes()) for p in (*settings.header, path, *settings.footer)]
        kernel = parts[len(settings.header)]["metadata"].get("kernelspec", {})
        language = kernel.get("language", "python")
        cells = tuple(_cell(cell, settings) for part in parts for cell in part["cells"])
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"The source notebook {path} cannot be read: {error}") from error
    if language != "python":
        raise CourseError(f"{path} is written in {language}; only Python can be graded.")
    if any(re.search(r"^\s*#+ *(HASHED )?AUTOTEST", cell.source, re.M) for cell in cells):
        raise CourseError(f"{path} uses AUTOTEST lines, which are not supported. Write asserts.")
    # A file named like a source notebook is its Jupytext pair or an export, with the answers.
    twins = {notebook.stem for notebook in path.parent.glob("*.ipynb")}
    files = {
        name.as_posix(): file.read_bytes()
        for file in sorted(path.parent.rglob("*"))
        if file.is_file() and (name := file.relative_to(path.parent)).suffix != ".ipynb"
        if not (name.stem in twins and name.suffix in (".py", ".md", ".html", ".pdf"))
        if not any(fnmatch.filter(name.parts, pattern) for pattern in settings.ignored)
    }
    worksheet = Worksheet(path.parent.name, path.stem, cells, files, settings.timeout)
    for exercise in worksheet.exercises:
        try:
            chapters.chapter_of(exercise)
            worksheet.references[exercise]
        except LookupError:
            raise CourseError(
                f"{path} tests {exercise}, which needs a spec in the installed course_lib and an "
                f"answer cell with the grade_id {exercise}."
            ) from None
    return worksheet


def _cell(cell: dict[str, Any], settings: _Settings) -> SourceCell:
    source, marks = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
    for own, usual in settings.own_delimiters:
        source = re.sub(rf"^.*{re.escape(own)}.*$", f"### {usual}", source, flags=re.MULTILINE)
    # As in nbgrader, an answer with no marked region is secret as a whole.
    all_secret = marks.get("solution") and "BEGIN SOLUTION" not in source
    return SourceCell(
        _role(cell, marks, source),
        cell["cell_type"],
        source,
        "" if all_secret else _SECRET.sub("", source).rstrip(),
        cell.get("id", ""),
        marks.get("grade_id", ""),
        float(marks.get("points", 0)),
    )


def _role(cell: dict[str, Any], marks: dict[str, Any], source: str) -> Role:
    is_code = cell["cell_type"] == "code"
    if marks.get("task"):
        return "task"
    if marks.get("grade") and (marks.get("solution") or not is_code):
        return "written"
    if marks.get("grade"):
        return "exercise" if "from autograder.hidden import" in source else "test"
    if marks.get("solution"):
        return "answer"
    if not is_code:
        return "text"
    if "demo" in cell["metadata"].get("tags", []):
        return "demo"
    return "locked" if marks.get("locked") else "code"


@functools.cache
def _grader_code() -> bytes:
    folders = [paths.PACKAGE / name for name in ("repair", "sandbox", "grading")]
    folders.append(Path(chapters.__file__).parent.parent / "checking")
    return b"".join(file.read_bytes() for folder in folders for file in sorted(folder.glob("*.py")))
