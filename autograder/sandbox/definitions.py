"""Keep track, as cells run, of which definition of each exercise is the one to grade."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from course_lib.checking.reading import is_stub
from course_lib.checking.student import examine

_CHECKS_COMPARED = 3


@dataclass(frozen=True)
class Definition:
    """A function, the cell that made it, and the notebook's names as they stood at the time."""

    function: Any
    cell: int
    names: Mapping[str, Any]


class Definitions:
    def __init__(self, namespace: dict[str, Any], exercises: list[str]) -> None:
        self._namespace, self._exercises = namespace, exercises
        self._history: dict[str, list[Definition]] = defaultdict(list)
        self._checked: dict[str, list[Definition]] = defaultdict(list)
        self._checked_in_cell: set[str] = set()
        self._final: dict[str, Any] | None = None
        self._chosen: dict[str, Definition] = {}
        self._cell = 0

    @contextlib.contextmanager
    def running(self, cell: int, checks: str) -> Iterator[None]:
        """Watch one cell. `checks` names the exercise whose check cell it is, if any."""
        self._cell, self._checked_in_cell = cell, set()
        yield
        self._notice()
        if checks and checks not in self._checked_in_cell:
            self._note_check(checks)

    def check(self, answer: Any) -> None:
        """Stands in for `course_lib.check`."""
        self._notice()
        for name in self._exercises:
            if self._namespace.get(name) is answer:
                self._note_check(name)

    def graded(self, name: str) -> Definition | None:
        """To be called only once every cell has run."""
        if self._final is None:
            self._final = dict(self._namespace)
            for exercise in self._exercises:
                if self._history[exercise]:
                    self._chosen[exercise] = self._choose(exercise)
        return self._chosen.get(name)

    def attempts(self, name: str) -> list[Definition]:
        """The definitions that the student wrote: neither the stub nor an import."""
        return [
            definition
            for definition in self._history[name]
            if not is_stub(definition.function)
            and getattr(definition.function, "__module__", "__main__") == "__main__"
        ]

    @contextlib.contextmanager
    def in_force(self, name: str, borrowed: Mapping[str, Callable[..., Any]]) -> Iterator[Any]:
        """Give the graded function, with the `borrowed` exercises answered by those functions."""
        definition = self.graded(name)
        assert definition
        self._wind_back(name, definition)
        with contextlib.ExitStack() as undo:
            for other, stand_in in borrowed.items():
                own = self._namespace.get(other)
                self._namespace[other] = self._namespace[f"_borrowed_{other}"] = stand_in
                if isinstance(own, FunctionType) and not own.__closure__:
                    # It may also be held in a table or as a default argument.
                    undo.callback(setattr, own, "__code__", own.__code__)
                    own.__code__ = eval(f"lambda *a, **k: _borrowed_{other}(*a, **k)").__code__
            yield definition.function

    def _choose(self, name: str) -> Definition:
        """The one in force at the check; if that is missing or the stub, the last one.

        Of several checks, one that passes counts: the others were drafts or experiments.
        """
        checked = self._checked[name][-_CHECKS_COMPARED:]
        if len({id(definition.function) for definition in checked}) > 1:
            for definition in reversed(checked):
                self._wind_back(name, definition)
                if examine(name, definition.function, self._namespace).state == "passed":
                    return definition
        return (checked or self.attempts(name) or self._history[name])[-1]

    def _wind_back(self, name: str, definition: Definition) -> None:
        """Names defined only later are kept, since students run cells out of order."""
        self._namespace.update(self._final or {})
        self._namespace.update(definition.names)
        self._namespace.update({other: chosen.function for other, chosen in self._chosen.items()})
        self._namespace[name] = definition.function

    def _notice(self) -> None:
        for name in self._exercises:
            function, history = self._namespace.get(name), self._history[name]
            if callable(function) and not (history and history[-1].function is function):
                history.append(Definition(function, self._cell, dict(self._namespace)))

    def _note_check(self, name: str) -> None:
        function = self._namespace.get(name)
        if callable(function) and not is_stub(function):
            cell = self._history[name][-1].cell
            self._checked[name].append(Definition(function, cell, dict(self._namespace)))
            self._checked_in_cell.add(name)
