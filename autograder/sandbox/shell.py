"""An IPython shell for grading: magics work, but nothing is shown, installed or kept."""

import ast
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config.loader import Config


class GradingShell(InteractiveShell):
    """While `forgiving`, a cell goes on after an error, and reports the first."""

    forgiving = False

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        earlier = result and result.error_in_exec
        failed = await super().run_code(code_obj, result, async_=async_)  # type: ignore[no-untyped-call]
        if earlier:
            result.error_in_exec = earlier
        return bool(failed) and not self.forgiving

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
    shell: GradingShell = GradingShell.instance(config=Config(HistoryManager={"enabled": False}))
    for magic in ("pip", "conda", "mamba", "micromamba", "uv", "matplotlib"):
        shell.register_magic_function(lambda line: None, "line", magic)
    shell.run_cell("pass")  # its lazy imports happen now, not in every fork
    return shell
