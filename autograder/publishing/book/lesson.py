"""A solution notebook, and the passages of it that the book's other pages gather."""

import re
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode

from autograder import paths
from autograder.errors import CourseError


@dataclass(frozen=True)
class Lesson:
    name: str
    notebook: NotebookNode

    @classmethod
    def read(cls, name: str) -> "Lesson":
        notebook = nbformat.read(paths.solution_notebook(name), as_version=4)
        if not any(cell.get("outputs") for cell in notebook.cells):
            raise CourseError(f"{name} has no stored outputs to show. Run `course build`.")
        return cls(name, notebook)

    @property
    def number(self) -> int:
        return int(self.name.split("_")[0])

    @property
    def prose(self) -> str:
        cells = self.notebook.cells
        return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")

    @property
    def title(self) -> str:
        return self._passage(r"^# ([^\n]+)", "a title")

    @property
    def opening(self) -> str:
        return self._passage(r"^# [^\n]+\n+(.+?)\n\n", "a paragraph under its title")

    @property
    def objectives(self) -> str:
        return self._passage(r"^(\*\*By the end.+?)\n\n(?!- )", "a list headed **By the end**")

    @property
    def prerequisites(self) -> str:
        return self._passage(r"^(\*\*You need.+?)\n\n", "a paragraph that starts **You need**")

    @property
    def notation(self) -> str:
        return self._passage(
            r"^## Summary.*?^(\| *Symbol[^\n]*(?:\n\|[^\n]*)+)", "a Symbol table in its summary"
        )

    def _passage(self, pattern: str, description: str) -> str:
        if found := re.search(pattern, self.prose, re.MULTILINE | re.DOTALL):
            return found[1]
        raise CourseError(f"For the book, {self.name} needs {description}.")
