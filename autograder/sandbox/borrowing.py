"""Inside a runner, functions that have the judge ask the reference for their results."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

from autograder.sandbox.protocol import Message
from course_lib.checking import plain
from course_lib.checking.time_limit import time_limit

_STEPS_OF_A_CALL = 10  # about what a short function of the student's own would take


class Borrower:
    """Makes stand-ins for exercises. `limit` is that of the answer which is calling them."""

    def __init__(self, exchange: Callable[[Message], Message]) -> None:
        self._exchange = exchange
        self.limit: time_limit | None = None

    def stand_ins(self, names: Iterable[str]) -> dict[str, Callable[..., Any]]:
        return {name: self._stand_in(name) for name in names}

    def _stand_in(self, name: str) -> Callable[..., Any]:
        @functools.lru_cache(maxsize=256)  # a loop that has converged repeats its calls
        def borrow(arguments: str) -> str:
            return str(self._exchange({"borrow": name, "arguments": arguments})["result"])

        def ask(*args: Any, **kwargs: Any) -> Any:
            def result() -> Any:
                if not (encoded := borrow(plain.encode([kwargs, *args]))):
                    raise ValueError(f"a right {name} cannot take the arguments given to it")
                return plain.decode(encoded)

            # Stopped half way, an exchange with the judge would be out of step for good.
            return self.limit.excuse(result, _STEPS_OF_A_CALL) if self.limit else result()

        return ask
