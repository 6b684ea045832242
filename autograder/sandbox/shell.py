"""An IPython shell for grading: magics work, but nothing is shown, installed or kept."""

import ast
from collections.abc import Mapping
from types import CodeType, MappingProxyType
from typing import Any

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config.loader import Config

from autograder.sandbox.obstacles import Obstacles


class GradingShell(InteractiveShell):
    """Runs cells, and reports the first error in each.

    While `forgiving`, a cell goes on after any error. It always goes on after one that an obstacle
    caused, as it would have on the student's machine. `obstacle` is the cell's first such cause.
    The names in `set_up` come back after a `%reset`, since the student will have run that again.
    """

    forgiving = False
    obstacle = ""
    obstacles: Obstacles
    set_up: Mapping[str, Any] = MappingProxyType({})

    def run_quietly(self, source: str, is_one_statement: bool = False) -> ExecutionResult:
        """Run a cell whose last value is of no interest.

        Plain Python is run directly, since `run_cell` takes longer than most cells do.
        """
        compiler: Any = self.compile  # it remembers `from __future__`, and keeps the source
        try:
            name = compiler.cache(source, self.execution_count)
            if is_one_statement:  # taking it apart would double the time
                compiled = [compiler(f"{source}\n", name, "exec")]
            else:
                nodes = compiler.ast_parse(source, name).body
                compiled = [compiler(ast.Module([node], []), name, "exec") for node in nodes]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            with_magics: ExecutionResult = self.run_cell(source, silent=True)
            return with_magics
        result = ExecutionResult(None)
        with self.builtin_trap:
            for code in compiled:
                error = None
                try:
                    exec(code, self.user_ns)
                except BaseException as raised:
                    error = raised
                if not self._goes_on(code, error, result):
                    break
        return result

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement for `run_cell`, and say whether the cell must stop."""
        own = ExecutionResult(None)
        await super().run_code(code_obj, own, async_=async_)  # type: ignore[no-untyped-call]
        return not self._goes_on(code_obj, own.error_in_exec, result or own)

    def _goes_on(self, code: CodeType, error: BaseException | None, cell: ExecutionResult) -> bool:
        """Take note of how a statement ended, and say whether its cell goes on."""
        obstacle = self.obstacles.after_statement(code, error)
        self.obstacle = self.obstacle or obstacle
        for name in self.set_up.keys() - self.user_ns.keys():
            self.user_ns[name] = self.set_up[name]
        if cell.error_in_exec is None:
            cell.error_in_exec = error
        return error is None or self.forgiving or bool(obstacle)

    def transform_cell(self, raw_cell: str) -> str:
        """Searching for magics costs more than running most cells, and plain Python has none."""
        try:
            ast.parse(raw_cell)
        except (SyntaxError, ValueError):
            return str(super().transform_cell(raw_cell))  # type: ignore[no-untyped-call]
        return raw_cell

    def _ignore(self, *args: Any, **kwargs: Any) -> Any:
        return None

    # Formatting a traceback costs more than grading a notebook, and shell escapes cannot run.
    showtraceback = showsyntaxerror = showindentationerror = _ignore
    system = getoutput = enable_gui = ask_exit = _ignore


def make_shell() -> GradingShell:
    """The one shell of this process, with the magics that install or display switched off."""
    shell: GradingShell = GradingShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.obstacles = Obstacles(shell.user_ns)
    for magic in ("pip", "conda", "mamba", "micromamba", "uv", "matplotlib"):
        shell.register_magic_function(lambda line: None, "line", magic)
    shell.run_cell("pass")  # its lazy imports happen now, not in every fork
    return shell
