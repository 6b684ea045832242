"""Decide which code to run for a submission, and in what order."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.course import SourceCell, Worksheet
from autograder.repair.alignment import Placed
from autograder.repair.recognition import DEFINITION
from autograder.repair.statements import Statement, statements

_FENCE = re.compile(r"^ *```.*$", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    """Code to run. If it fails, its `essentials`, on which answers depend, are run one by one.

    `number` is the student's cell, or 0 for the instructor's code. `checks` names the exercise
    whose check cell this is, and `test` is the ordinary test that this step scores.
    """

    source: str
    number: int = 0
    checks: str = ""
    test: SourceCell | None = None
    is_demo: bool = False
    essentials: list[str] = field(default_factory=list)


def plan(worksheet: Worksheet, placed: list[Placed]) -> list[Step]:
    """The student's code, with the instructor's protected cells put back and demos left out."""
    restored = _restored(worksheet, placed)
    written = {name for item in placed if item.cell.is_code for name in _answered(item)}
    wanted = {name for c in worksheet.with_role("answer") for name in DEFINITION.findall(c.source)}
    steps = restored[-1]
    for position, item in enumerate(placed):
        origin = None if item.origin is None else worksheet.cells[item.origin]
        role = origin.role if origin else None
        text = item.cell.source
        if origin and item.unchanged and role not in ("code", "answer"):
            is_code = role == "demo" or (role == "written" and origin.cell_type == "code")
            source = origin.visible if is_code else ""
        elif item.cell.is_code:
            source = text
        elif _answered(item) & (wanted - written) or (
            origin and role == "answer" and origin.cell_type == "code" and not _defines(text)
        ):
            source = _FENCE.sub("", text)  # an answer in a cell of the wrong type
        else:
            source = ""
        checks = origin.name if origin and role == "exercise" else ""
        if source or checks:
            is_demo = role == "demo" and item.unchanged
            steps.append(Step(source, item.number, checks, is_demo=is_demo))
        steps += restored[position]
    tested = (statements(cell.source) for cell in worksheet.with_role("test"))
    read_by_tests = {name for test in tested for statement in test for name in statement.reads}
    return _with_dependencies(steps, read_by_tests.union(worksheet.exercises))


def _defines(text: str) -> set[str]:
    return set(DEFINITION.findall(text))


def _answered(item: Placed) -> set[str]:
    return set() if item.unchanged else _defines(item.cell.source)


def _restored(worksheet: Worksheet, placed: list[Placed]) -> dict[int, list[Step]]:
    """The instructor's cells, by the position of the student's cell that each should follow."""
    last = {item.origin: position for position, item in enumerate(placed)}
    after: dict[int, list[Step]] = defaultdict(list)
    reached = -1  # where everything that precedes this cell in the worksheet has run
    seen_code = False
    for index, cell in enumerate(worksheet.cells):
        position = last.get(index)
        if cell.role == "locked" and not seen_code:
            # The set-up comes first wherever it was moved, and again to overrule any edit.
            after[-1].append(Step(cell.source))
            if position is not None and not placed[position].unchanged:
                after[position].append(Step(cell.source))
            continue
        seen_code = seen_code or cell.cell_type == "code"
        if position is not None and position >= reached:
            reached = position
        elif cell.role == "test":
            # Added cells may hold a moved answer, so a displaced test waits for them too.
            while reached + 1 < len(placed) and placed[reached + 1].origin is None:
                reached += 1
        if cell.role == "test":
            after[reached].append(Step(cell.source, test=cell))
        elif cell.role == "locked":
            after[reached if position is None else position].append(Step(cell.source))
    return after


def _with_dependencies(steps: list[Step], graded: set[str]) -> list[Step]:
    """Find each step's essentials, and keep only the demos that an answer takes a name from."""
    binders: dict[str, list[tuple[int, Statement]]] = defaultdict(list)
    for position, step in enumerate(steps):
        for statement in statements(step.source):
            for name in statement.binds:
                binders[name].append((position, statement))
    needed: set[tuple[int, Statement]] = set()
    waiting = [(name, len(steps)) for name in (*graded, "*")]
    followed = set()
    while waiting:
        name, reader = waiting.pop()
        own = [binder for binder in binders[name] if not steps[binder[0]].is_demo]
        if own and name in followed:
            continue
        followed.add(name)
        before = [binder for binder in binders[name] if binder[0] < reader]
        for binder in own or before[-1:] or binders[name][:1]:
            if binder not in needed:
                needed.add(binder)
                waiting += [(read, binder[0]) for read in binder[1].reads]
    kept = []
    for position, step in enumerate(steps):
        essentials = [s.source for s in statements(step.source) if (position, s) in needed]
        if essentials or not step.is_demo:
            kept.append(replace(step, essentials=essentials))
    return kept
