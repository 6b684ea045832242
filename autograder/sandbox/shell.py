"""An IPython shell for grading: magics work, but nothing is shown, installed or kept."""

from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config.loader import Config


class GradingShell(InteractiveShell):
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
