"""Keep `inf` and `nan` from LAPACK's SVD, which may never return, and cannot be interrupted.

NumPy reaches it from `lstsq`, `svd`, `pinv`, `matrix_rank`, `polyfit` and others, all through one
table of routines. Its eigenvalue routines, and all of SciPy's, end by themselves.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

_LINALG: Any = np.linalg._linalg


class _GuardedRoutines:
    """Stands in for NumPy's table of LAPACK routines."""

    def __init__(self, routines: Any) -> None:
        for name, routine in vars(routines).items():
            setattr(self, name, _guarded(routine) if name.startswith(("lstsq", "svd")) else routine)


def _guarded(routine: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(matrix: Any, *args: Any, **kwargs: Any) -> Any:
        if np.count_nonzero(np.isfinite(matrix)) < matrix.size:  # quicker than `all`
            raise np.linalg.LinAlgError(
                "the matrix holds inf or nan, from an overflow or a division by zero"
            )
        return routine(matrix, *args, **kwargs)

    return guarded


_GUARDED = _GuardedRoutines(_LINALG._umath_linalg)


class refusing_infinity:
    """Within the block, those routines raise `LinAlgError` on a matrix that holds either."""

    def __enter__(self) -> None:
        self._earlier, _LINALG._umath_linalg = _LINALG._umath_linalg, _GUARDED

    def __exit__(self, *error: object) -> None:
        _LINALG._umath_linalg = self._earlier
