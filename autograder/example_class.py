"""A generated class, made from the reference answers, other right answers and known mistakes."""

import ast
import functools
import json
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder import paths
from autograder.answers import answers_of
from autograder.example_styles import restyled
from autograder.reference import reference_sources

Notebook = dict[str, Any]

_SCRATCH_CELLS = [
    "print(np.linspace(0, 1, {n}))",
    "draft = np.arange({n}).reshape(-1, 1)\ndraft.shape",
    "np.ones({n}) @ np.ones({n} + 1)",
    "import matplotlib.pyplot as plt\n\nplt.plot(np.arange({n}) ** 2)\nplt.show()",
]
# By number, the students who give the report something to find.
_LENDER, _BORROWER, _COPIES_SOLUTIONS, _LOSES_METADATA, _RENAMES_FUNCTION = 22, 27, 33, 36, 39
_STYLES = 12


def answered(chapter: str, answers: Mapping[str, str]) -> Notebook:
    """The student notebook, with these texts in the cells of these `grade_id`s."""
    notebook: Notebook = json.loads(paths.student_notebook(chapter).read_bytes())
    for cell in notebook["cells"]:
        text = answers.get(cell["metadata"].get("nbgrader", {}).get("grade_id"))
        if text is not None:
            lines = text.splitlines(keepends=True)
            cell["source"] = "".join(x for x in lines if not x.lstrip().startswith("### "))
    return notebook


def write_class(folder: Path, chapter: str, size: int, seed: int = 0) -> None:
    """Write `<student>/<chapter>/<chapter>.ipynb` for each student. No two are alike."""
    for number in range(1, size + 1):
        student = f"student_{number:0{max(3, len(str(size)))}}"
        rng = random.Random(f"{seed} {chapter} {number}")
        notebook = _notebook(chapter, student, _code(chapter, number, rng), rng)
        if number == _LOSES_METADATA:
            for cell in notebook["cells"]:
                cell["metadata"] = {}
        path = folder / student / chapter / f"{chapter}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def _code(chapter: str, number: int, rng: random.Random) -> dict[str, str]:
    choices = _choices(chapter)
    if number == _COPIES_SOLUTIONS:
        return reference_sources(chapter)
    if number in (_LENDER, _BORROWER):
        shared = random.Random(chapter)
        lent = {name: restyled(right[-1], shared, steps=5) for name, (right, _) in choices.items()}
        return lent if number == _LENDER else {n: restyled(lent[n], rng, steps=0) for n in lent}
    skill = rng.betavariate(5, 1.6)
    code = {}
    for name, (right, wrong) in choices.items():
        if rng.random() < skill:
            text = rng.choice(right)
        elif rng.random() < 0.85:
            # As in a real class, a few mistakes are far commoner than the rest.
            (text,) = rng.choices(wrong, [1 / rank for rank in range(1, len(wrong) + 1)])
        else:
            continue
        code[name] = _in_style(text, rng.randrange(_STYLES))
    if number == _RENAMES_FUNCTION:
        name, (right, _) = list(choices.items())[-1]
        code[name] = right[0].replace(name, f"my_{name}")
    return code


@functools.cache
def _in_style(source: str, style: int) -> str:
    return restyled(source, random.Random(f"{style} {source}"), steps=style % 3)


def _notebook(chapter: str, student: str, code: dict[str, str], rng: random.Random) -> Notebook:
    answers = {name: f"# Generated for {student}\n{text}" for name, text in code.items()}
    pictures, written = _from_solution(chapter)
    if rng.random() < 0.9:
        answers[written] = f"A generated placeholder for the written answer of {student}."
    notebook = answered(chapter, answers)
    cells = notebook["cells"]
    for cell in cells:
        if cell["id"] in pictures:  # real submissions are mostly pictures, by size
            cell["outputs"] = pictures[cell["id"]]
    first_code = next(index for index, cell in enumerate(cells) if cell["cell_type"] == "code")
    for extra in range(rng.randrange(3)):
        (source,) = rng.choices(_SCRATCH_CELLS, [3, 3, 3, 1])
        scratch: Notebook = {
            "cell_type": "code",
            "id": f"scratch-{extra}",
            "metadata": {},
            "outputs": [],
        }
        scratch |= {"execution_count": None, "source": source.format(n=rng.randrange(2, 50))}
        cells.insert(rng.randrange(first_code + 1, len(cells)), scratch)
    return notebook


@functools.cache
def _choices(chapter: str) -> dict[str, tuple[list[str], list[str]]]:
    """Each exercise's right answers, and its wrong ones from the commonest down."""
    sources = reference_sources(chapter)
    choices = {
        name: (
            [sources[name], *(right.rewrite(sources[name]) for right in variants.alternatives)],
            [wrong.rewrite(sources[name]) for wrong in variants.mistakes],
        )
        for name, variants in answers_of(chapter).items()
    }
    rounded = [(name, text) for name in choices if (text := _rounded(sources[name]))]
    for name, text in rounded[:2]:
        choices[name][1].insert(1, text)
    return choices


def _rounded(source: str) -> str | None:
    """A mistake that no hint covers, for an answer that ends in arithmetic."""
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    last = function.body[-1]
    if not (isinstance(last, ast.Return) and isinstance(last.value, ast.BinOp)):
        return None
    last.value = ast.parse(f"np.round({ast.unparse(last.value)}, 1)", mode="eval").body
    return ast.unparse(function)


@functools.cache
def _from_solution(chapter: str) -> tuple[dict[str, Any], str]:
    """The outputs of the demo cells by cell id, and the written answer's `grade_id`."""
    cells = json.loads(paths.solution_notebook(chapter).read_bytes())["cells"]
    demos = [cell for cell in cells if "demo" in cell["metadata"].get("tags", [])]
    prose = [cell["metadata"] for cell in cells if cell["cell_type"] == "markdown"]
    written = next(marks["nbgrader"]["grade_id"] for marks in prose if "nbgrader" in marks)
    return {cell["id"]: cell["outputs"] for cell in demos}, written
