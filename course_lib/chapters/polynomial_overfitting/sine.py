"""The source of chapter 2's practice data: sin(2πx) plus normal noise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array

Answer = Callable[..., Any]
NOISE = 0.3
GRID = np.linspace(0, 1, 201)


def truth(x: Array) -> Array:
    return np.sin(2 * np.pi * x)


def sample(n: int, seed: int, noise: float = NOISE) -> tuple[Array, Array]:
    """(x, t): n evenly spaced inputs from 0 to 1, and their noisy targets."""
    x = np.linspace(0, 1, n)
    return x, truth(x) + np.random.RandomState(seed).normal(0, noise, n)


def scattered_sample(n: int, seed: int) -> tuple[Array, Array]:
    """(u, t) at random inputs x, where u = 2x − 1.

    A polynomial in u makes the same predictions as one in x, and is conditioned well enough for
    the normal equations even when a few inputs bunch together.
    """
    rng = np.random.RandomState(seed)
    x = rng.uniform(0, 1, n)
    return 2 * x - 1, truth(x) + rng.normal(0, NOISE, n)


def curve(w: Array, x: Array = GRID) -> Array:
    """The polynomial with weights w, at x."""
    return np.asarray(np.polynomial.polynomial.polyval(x, w))


def refits(design: Answer, fit: Answer, degree: int, noise: float = NOISE) -> Array:
    """200 curves on GRID, one a row, each fitted to the same ten inputs with fresh noise."""
    x = np.linspace(0, 1, 10)
    X = np.asarray(design(x, degree))
    targets = truth(x) + np.random.RandomState(0).normal(0, noise, (200, len(x)))
    return curve(np.array([fit(X, t) for t in targets]).T)
