"""Work on each outcome only once, since much of a class returns the very same results."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from course_lib.checking.calling import Outcome

Function = TypeVar("Function", bound=Callable[..., Any])
_LONGEST = 5_000  # in characters, so that thousands may be kept


def remembered_if_small(most: int) -> Callable[[Function], Function]:
    """Cache the `most` recent calls of a function, except those that are given a large outcome."""

    def decorate(function: Function) -> Function:
        remembered = functools.lru_cache(most)(function)

        @functools.wraps(function)
        def either(*arguments: Any) -> Any:
            for argument in arguments:
                if isinstance(argument, Outcome) and len(argument.detail) > _LONGEST:
                    return function(*arguments)
            return remembered(*arguments)

        return cast(Function, either)

    return decorate
