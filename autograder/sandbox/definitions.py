"""Keep track, as cells run, of which definition of each exercise is the one to grade."""

import builtins
import contextlib
import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import CodeType, FunctionType
from typing import Any

from course_lib.checking.examine import examine
from course_lib.checking.reading import is_stub, read
from course_lib.checking.stored import public_suites

_CHECKS_COMPARED = 3
_LARGEST_COPIED = 100


@dataclass(frozen=True)
class Definition:
    """A function, the cell that made it, and the notebook's names as they stood at the time.

    `pinned` names overrule even the graded definitions of other exercises.
    """

    function: Any
    cell: int
    names: Mapping[str, Any]
    pinned: Mapping[str, Any] = field(default_factory=dict)


class Definitions:
    """Every definition that a notebook gives the `exercises` of the chapter in `package`."""

    def __init__(self, namespace: dict[str, Any], package: str, exercises: list[str]) -> None:
        self._namespace, self._package, self.exercises = namespace, package, exercises
        self._history: dict[str, list[Definition]] = defaultdict(list)
        self._checked: dict[str, list[Definition]] = defaultdict(list)
        self._checked_in_cell: set[str] = set()
        self._final: dict[str, Any] = {}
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
        for name in self.exercises:
            if self._namespace.get(name) is answer:
                self._note_check(name)

    def choose(self, by_trial: bool) -> None:
        """Settle which definitions are graded. With `by_trial`, public cases decide in doubt."""
        self._final = dict(self._namespace)
        for name in self.exercises:
            if self._history[name]:
                self._chosen[name] = self._version(name, by_trial)
        if by_trial:
            for name, definition in self._chosen.items():
                self._chosen[name] = self._with_helpers(name, definition)

    def graded(self, name: str) -> Definition | None:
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
                    own.__code__ = _forwarding_code(other)
            yield definition.function

    def _version(self, name: str, by_trial: bool) -> Definition:
        """The one in force at the check; if that is missing or the stub, the last one.

        Of several checks, one that passes counts: the others were drafts or experiments.
        """
        checked = self._checked[name][-_CHECKS_COMPARED:]
        if by_trial and len({id(definition.function) for definition in checked}) > 1:
            for definition in reversed(checked):
                if self._passes(name, definition):
                    return definition
        return (checked or self.attempts(name) or self._history[name])[-1]

    def _with_helpers(self, name: str, definition: Definition) -> Definition:
        """A form of the definition that passes, with its names as at its check or at the end."""
        self._wind_back(name, definition)
        used = set(read(definition.function, self._namespace).helpers) - {name}
        versions = [definition]
        for names in (definition.names, self._final):
            pinned = {
                other: names[other]
                for other in used & names.keys()
                if names[other] is not self._namespace.get(other)
            }
            if pinned:
                versions.append(replace(definition, pinned=pinned))
        if len(versions) == 1:
            return definition
        return next((version for version in versions if self._passes(name, version)), definition)

    def _passes(self, name: str, definition: Definition) -> bool:
        self._wind_back(name, definition)
        suites = public_suites(self._package)
        return examine(suites, name, definition.function, self._namespace).state == "passed"

    def _wind_back(self, name: str, definition: Definition) -> None:
        """Give the notebook's names the values that they had for this definition.

        Names defined only later are kept, since students run cells out of order. Not so a later
        `sum = 0`, which would hide the built-in.
        """
        self._namespace.update(self._final)
        for hidden in (self._namespace.keys() & vars(builtins).keys()) - definition.names.keys():
            del self._namespace[hidden]
        self._namespace.update(definition.names)
        self._namespace.update({other: chosen.function for other, chosen in self._chosen.items()})
        self._namespace.update(definition.pinned)
        self._namespace[name] = definition.function

    def _notice(self) -> None:
        """Record any definition that is new."""
        for name in self.exercises:
            function, history = self._namespace.get(name), self._history[name]
            if callable(function) and not (history and history[-1].function is function):
                history.append(Definition(function, self._cell, dict(self._namespace)))

    def _note_check(self, name: str) -> None:
        """Record the definition that is in force at a check, with the names around it."""
        function = self._namespace.get(name)
        if callable(function) and not is_stub(function):
            cell = self._history[name][-1].cell
            names = {key: _as_it_is_now(value) for key, value in self._namespace.items()}
            self._checked[name].append(Definition(function, cell, names))
            self._checked_in_cell.add(name)


@functools.cache
def _forwarding_code(name: str) -> CodeType:
    """The code of a function that passes its arguments on to the stand-in for `name`."""
    code: CodeType = eval(f"lambda *a, **k: _borrowed_{name}(*a, **k)").__code__
    return code


def _as_it_is_now(value: Any) -> Any:
    """A copy of a small table, which may be changed in place further down. Else the value."""
    return value.copy() if type(value) in (dict, list) and len(value) <= _LARGEST_COPIED else value
