"""Chapter 5's small data sets. Targets are matrices, with one column for each output."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from course_lib.arrays import Array

Layers = list[tuple[Array, Array]]

_ISLAND_CENTRES = np.array([[-1.1, -0.9], [1.1, -0.7], [0.0, 1.1]])
_ISLAND_RADIUS = 0.65


def xor() -> tuple[Array, Array]:
    """(X, T): the target is 1 where exactly one of the two inputs is 1."""
    return np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]])


def islands(n: int, seed: int) -> tuple[Array, Array]:
    """(X, T): points in a square. The target is 1 on three separate discs, and 0 elsewhere."""
    X = np.random.RandomState(seed).uniform(-2, 2, (n, 2))
    nearest = np.linalg.norm(X[:, None] - _ISLAND_CENTRES, axis=2).min(axis=1, keepdims=True)
    return X, (nearest < _ISLAND_RADIUS).astype(float)


def curve() -> tuple[Array, Array]:
    """(X, T): 60 evenly spaced points on t = cos 2x, which falls and rises twice."""
    X = np.linspace(-3, 3, 60)[:, None]
    return X, np.cos(2 * X)


def as_arrays(layers: Iterable[Any]) -> Layers:
    """The same layers as arrays of floats, since a right answer may return lists."""
    return [(np.asarray(W, dtype=float), np.asarray(b, dtype=float)) for W, b in layers]


def arbitrary_layers(sizes: list[int]) -> Layers:
    """Fixed, irregular weights and biases, none of them zero, on which to test a gradient."""
    rng = np.random.RandomState(0)
    return [(rng.uniform(-1, 1, shape), rng.uniform(-1, 1, shape[1])) for shape in pairwise(sizes)]
