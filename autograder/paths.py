"""Where the course's notebooks are: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IS_CHECKOUT = not (PACKAGE / "bundled" / "solutions").is_dir()
COURSE = PACKAGE.parent if IS_CHECKOUT else PACKAGE / "bundled"
SOLUTIONS = COURSE / "solutions"
NOTEBOOKS = COURSE / "notebooks"


def chapter_names() -> list[str]:
    return sorted(path.name for path in SOLUTIONS.glob("[0-9]*") if path.is_dir())


def solution_notebook(chapter: str) -> Path:
    return SOLUTIONS / chapter / f"{chapter}.ipynb"


def student_notebook(chapter: str) -> Path:
    return NOTEBOOKS / chapter / f"{chapter}.ipynb"
