"""`course grade` on classes as they really come: with endless loops, clutter and new mistakes."""

import ast
import functools
import json
import random
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from autograder.course.model import load_course
from autograder.course.worksheet import Worksheet
from autograder.publishing.mutation.mutants import Mutant, mutants
from autograder.workflows.demo.example_class import write_class
from course_lib.checking.spec import Case
from timing import COURSE, lessons_of, timed

Cells = list[dict[str, Any]]
Habit = Callable[[Cells, Worksheet, random.Random], None]

_REGRESSION = load_course()
_ONE_IN = 20
_ENDLESS_LOOPS = [
    "while True:\n    pass",
    "i, seen = 0, []\nwhile i < 10:\n    seen.append(i)",
    "w = np.ones(3)\nwhile np.linalg.norm(w) > 0:\n    w = w - 0.1 * (w - 2)",
    "error = 1.0\nwhile error > 0:\n    error = np.mean(np.ones(5) ** 2)\n    print(error)",
]
_CLUTTER = [
    "import numpy as np\nimport seaborn as sns\nfrom tqdm import tqdm",
    "%matplotlib inline\nfrom sklearn.linear_model import LinearRegression\nimport scipy.stats",
    "%pip install plotly\nimport plotly.express as px",
    "import matplotlib.pyplot as plt\nplt.hist(np.random.rand(99), bins=30)\nplt.show()",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "%timeit np.ones(100).sum()",
    "print(unclosed",
]


def _code_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}


def endless_loop(cells: Cells, worksheet: Worksheet, rng: random.Random) -> None:
    """Put an endless loop at the top of one answer, and try that answer in a cell of its own."""
    name = rng.choice(worksheet.exercises)
    answer = ast.parse(worksheet.references[name])
    function = next(node for node in answer.body if getattr(node, "name", "") == name)
    assert isinstance(function, ast.FunctionDef)
    function.body[:0] = ast.parse(rng.choice(_ENDLESS_LOOPS)).body
    if _replace_answer(cells, name, answer):
        cells.append(_code_cell(f"{name}(*[1] * {len(function.args.args)})"))


def new_slip(cells: Cells, worksheet: Worksheet, rng: random.Random) -> None:
    """Make one answer the reference with a small random change. Few of these are known mistakes."""
    assert worksheet.specs
    name = rng.choice(worksheet.exercises)
    case = worksheet.specs.public_suites()[name].cases[0]
    if possible := _mutants(worksheet.references[name], name, case):
        _replace_answer(cells, name, rng.choice(possible).tree)


@functools.cache
def _mutants(source: str, name: str, case: Case) -> list[Mutant]:
    """Those that need nothing but the notebook."""
    return [m for m in mutants(source, name, [case]) if "without_repeats" not in m.line]


def _replace_answer(cells: Cells, name: str, answer: ast.Module) -> bool:
    """Say whether there was such a cell: one generated student has lost the labels."""
    for cell in cells:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == name:
            cell["source"] = ast.unparse(ast.fix_missing_locations(answer))
            return True
    return False


def clutter(cells: Cells, _worksheet: Worksheet, rng: random.Random) -> None:
    """Add three cells that no answer needs."""
    for source in rng.sample(_CLUTTER, 3):
        cells.insert(rng.randrange(len(cells)), _code_cell(source))


def seconds_to_grade(folder: Path) -> float:
    """Into a new grading folder."""
    with tempfile.TemporaryDirectory() as out:
        return timed([*COURSE, "grade", folder, "--out", out])


def with_habit(clean: Path, worksheet: Worksheet, habit: Habit, one_in: int) -> Path:
    """A copy of the class, in which one student in `one_in` has the habit."""
    copy = shutil.copytree(clean, clean.with_name(habit.__name__))
    rng = random.Random(0)
    for path in sorted(copy.glob("*/*/*.ipynb"))[one_in - 1 :: one_in]:
        notebook = json.loads(path.read_bytes())
        habit(notebook["cells"], worksheet, rng)
        path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return copy


@click.command(help=__doc__)
@click.argument("chapters", nargs=-1)
@click.option("--students", default=200, help="The size of each class.")
def main(chapters: tuple[str, ...], students: int) -> None:
    click.echo(f"Seconds for {students} students, and how many times the clean class's\n")
    habits = f"An endless loop in 1 of {_ONE_IN} | Clutter in all | A new slip in all"
    click.echo(f"| Chapter | Clean | {habits} |")
    click.echo("|---|--:|--:|--:|--:|")
    chosen = _REGRESSION.select(chapters) if chapters else lessons_of(_REGRESSION)
    with tempfile.TemporaryDirectory() as term:
        for chapter in chosen:
            worksheet = _REGRESSION.worksheet(chapter)
            with tempfile.TemporaryDirectory() as scratch:
                clean = Path(scratch, "clean")
                write_class(clean, _REGRESSION, chapter, students)
                base = seconds_to_grade(clean)
                messy = [
                    seconds_to_grade(with_habit(clean, worksheet, endless_loop, _ONE_IN)),
                    seconds_to_grade(with_habit(clean, worksheet, clutter, 1)),
                    seconds_to_grade(with_habit(clean, worksheet, new_slip, 1)),
                ]
                shutil.copytree(clean, term, dirs_exist_ok=True)
            figures = " | ".join(f"{seconds:.1f} (× {seconds / base:.2f})" for seconds in messy)
            click.echo(f"| {chapter.name} | {base:.1f} | {figures} |")
        whole = seconds_to_grade(Path(term))
    rate = students * len(chosen) / whole
    click.echo(f"\nThe term, {len(chosen)} chapters in one run: {whole:.1f} s, {rate:.1f} a second")


if __name__ == "__main__":
    main()
