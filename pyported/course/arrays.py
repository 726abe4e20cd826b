"""Array helpers shared by the cases and the mistakes."""

from typing import Any

import numpy as np

from pyported.values import Array


def with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def unroll(*matrices: Array) -> Array:
    return np.concatenate([matrix.ravel(order="F") for matrix in matrices])


def roll(params: Array, shapes: list[tuple[int, int]]) -> tuple[Array, Array]:
    """The two matrices inside an unrolled vector."""
    first, second = np.split(params, [shapes[0][0] * shapes[0][1]])
    return first.reshape(shapes[0], order="F"), second.reshape(shapes[1], order="F")


def unchanged(values: Array) -> Array:
    return values


def zeroed(values: Array, index: Any) -> Array:
    copy = np.array(values, dtype=float)
    copy[index] = 0
    return copy
