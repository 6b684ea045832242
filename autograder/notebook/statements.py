"""Split a cell into its top-level statements, with the global names each binds and reads."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from autograder.course.cells import without_magics

ANY_NAME = "*"  # what `from module import *` binds

_UNINDENTED = re.compile(r"^(?=[A-Za-z_@])", re.MULTILINE)
# Most answers: comments, and then one function with neither defaults nor annotations.
_LONE_FUNCTION = re.compile(r"((?:#.*\n|\n)*+)(def \w+\([\w\s,]*\):(?:\n+[ \t].*)++)\n*")
_LONGEST = 200_000  # parsing costs hundreds of bytes a character, outside the sandbox
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    """One top-level statement of a cell.

    `binds` includes a name whose item or attribute it sets. `reads_at_once` leaves out what is read
    only when a function is called. If it `is_fixed`, what it binds holds no state that other code
    could change. `lines` are its indices in the cell, unless the cell has a syntax error.
    """

    source: str
    binds: frozenset[str]
    reads: frozenset[str]
    reads_at_once: frozenset[str]
    is_fixed: bool
    lines: range

    @property
    def is_future_import(self) -> bool:
        return self.source.startswith("from __future__ ")


@functools.lru_cache(maxsize=2048)
def statements(source: str) -> tuple[Statement, ...]:
    """A cell's statements or, if it has a syntax error, those that are whole in themselves."""
    if len(source) > _LONGEST:
        return ()
    plain = without_magics(source)
    with warnings.catch_warnings(action="ignore"):
        if whole := _parse(source) or _parse(plain):
            return whole
        pieces = _UNINDENTED.split(plain)
        return tuple(replace(part, lines=range(0)) for piece in pieces for part in _parse(piece))


def _parse(source: str) -> tuple[Statement, ...]:
    lines = source.split("\n")
    try:
        if lone := _LONE_FUNCTION.fullmatch(source):  # its tree would take longer than all else
            first, text = lone[1].count("\n"), lone[2].rstrip()
            return (_with_names(text, range(first, first + text.count("\n") + 1), is_fixed=True),)
        return tuple(_statement(node, lines) for node in ast.parse(source).body)
    except _UNPARSABLE:
        return ()


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    first_line = decorators[0].lineno if decorators else node.lineno
    span = range(first_line - 1, node.end_lineno or node.lineno)
    if isinstance(node, ast.FunctionDef) and not decorators:
        text = "\n".join(lines[span.start : span.stop])
    else:
        text = ast.unparse(node)
    set_into = () if isinstance(node, ast.FunctionDef) else _names_set_into(node)
    statement = _with_names(text, span, _is_fixed(node), set_into)
    if isinstance(node, ast.ImportFrom) and node.names[0].name == ANY_NAME:
        return replace(statement, binds=statement.binds | {ANY_NAME})
    return statement


def _with_names(text: str, span: range, is_fixed: bool, set_into: Iterable[str] = ()) -> Statement:
    """The statement with this text, which also sets an item or attribute of each of `set_into`."""
    table = symtable.symtable(text, "<cell>", "exec")
    symbols = table.get_symbols()
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    altered = {s.get_name() for s in symbols if s.is_declared_global()}.union(set_into)
    return Statement(
        source=text,
        binds=frozenset(binds | altered),
        reads=frozenset(_globals_read(table)),
        reads_at_once=frozenset(s.get_name() for s in symbols if s.is_referenced()),
        is_fixed=is_fixed and not altered,
        lines=span,
    )


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    names = table.get_globals() if isinstance(table, symtable.Function) else table.get_identifiers()
    symbols = map(table.lookup, names)
    yield from (s.get_name() for s in symbols if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from _globals_read(child)


def _names_set_into(node: ast.AST) -> Iterator[str]:
    """The `a` of each `a[i] = ...` or `a.b.c = ...` that runs with the statement itself."""
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        owner = node.value
        while isinstance(owner, ast.Attribute | ast.Subscript):
            owner = owner.value
        if isinstance(owner, ast.Name):
            yield owner.id
    elif not isinstance(node, ast.FunctionDef | ast.Call):
        for child in ast.iter_child_nodes(node):
            yield from _names_set_into(child)


def _is_fixed(node: ast.AST) -> bool:
    """Whether it makes only a module, a plain function or a constant."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Constant():
            return True
        case ast.FunctionDef(args=arguments, decorator_list=[]) | ast.Lambda(args=arguments):
            defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
            return all(map(_is_fixed, defaults))
        case ast.Assign(value=value) | ast.UnaryOp(operand=value):
            return _is_fixed(value)
        case ast.BinOp(left=left, right=right):
            return _is_fixed(left) and _is_fixed(right)
        case ast.Tuple(elts=items):
            return all(map(_is_fixed, items))
    return False
