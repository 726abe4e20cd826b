"""Octave's ways with numbers and arrays."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from operator import ge
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class _Globals:
    """Octave's global and persistent variables. One that was never set is empty."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return np.array([])


GLOBALS = _Globals()


def grow(array: Any, *shape: int, fill: Any = None) -> Any:
    """``array`` padded to at least ``shape``, as assigning past its end does in Octave.

    Numbers are padded with zeros, and cells and structs with ``fill`` or else with empty arrays.
    """
    filler = np.array([]) if fill is None else fill
    if isinstance(array, list):
        return array + [deepcopy(filler) for _ in range(shape[0] - len(array))]
    grown = padded(array, *shape)
    if array.dtype == object and grown is not array:
        for index in np.ndindex(grown.shape):
            if array.size == 0 or any(map(ge, index, array.shape)):
                grown[index] = deepcopy(filler)
    return grown


def padded(array: NDArray[Any], *shape: int) -> NDArray[Any]:
    """Return array padded with zeros to at least shape, as assigning past its end does."""
    if array.ndim < len(shape):
        array = array.reshape((0,) * len(shape))
    wanted = tuple(map(max, array.shape, shape))
    if wanted == array.shape:
        return array
    grown = np.zeros(wanted, dtype=array.dtype)
    grown[tuple(map(slice, array.shape))] = array
    return grown


def stack_rows(parts: Sequence[ArrayLike]) -> NDArray[Any]:
    """``np.vstack``, passing over empty parts as ``[a; b]`` does."""
    filled = [part for part in parts if np.size(part)]
    return np.vstack(filled) if filled else np.empty((0, 0))


def stack_columns(parts: Sequence[ArrayLike]) -> NDArray[Any]:
    """``np.column_stack``, passing over empty parts as ``[a, b]`` does."""
    filled = [part for part in parts if np.size(part)]
    return np.column_stack(filled) if filled else np.empty((0, 0))


def cell_table(rows: Sequence[Sequence[Any]]) -> NDArray[np.object_]:
    """A cell array with several rows and columns: a 2-D array that holds anything."""
    items = [item for row in rows for item in row]
    shape = (len(rows), len(rows[0]) if len(rows) else 0)
    return np.fromiter(items, dtype=object, count=len(items)).reshape(shape)


def positions(items: ArrayLike, among: ArrayLike) -> Any:
    """For each of ``items``, its last position in ``among``, counting from 1; 0 if absent."""
    last = {value: k for k, value in enumerate(np.ravel(among, order="F").tolist(), 1)}
    return np.vectorize(lambda item: last.get(item, 0), otypes=[int])(items)[()]


def sort_order(values: NDArray[Any], descending: bool = False) -> NDArray[np.intp]:
    """The indices that sort complex numbers: by magnitude, then angle, unless all are real."""
    if not np.isfinite(values).all():
        raise ArithmeticError("expected complex numbers with no Inf or NaN")
    sizes = np.hypot(values.real, values.imag)  # np.abs rounds some ties apart
    keys = [np.angle(values), sizes] if np.any(values.imag) else [values.real]
    return np.lexsort(np.negative(keys) if descending else keys)


def is_equal(first: Any, second: Any) -> bool:
    """``isequal`` of values that may hold structs and cells."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(is_equal(first[k], second[k]) for k in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(is_equal, first, second))
    if isinstance(first, dict | list) or isinstance(second, dict | list):
        return False
    return np.array_equal(_comparable(first, second), _comparable(second, first))


def _comparable(value: Any, other: Any) -> NDArray[Any]:
    """``value`` as an array. Text is compared with numbers by the codes of its bytes."""
    if isinstance(value, str) and np.asarray(other).dtype.kind != "U":
        return np.frombuffer(value.encode(errors="surrogateescape"), np.uint8)
    return np.asarray(np.atleast_1d(value))


def is_symmetric(A: NDArray[Any], rounding: float = 1e-14) -> bool:
    """Return whether A is its own conjugate transpose, within a relative rounding error."""
    return bool(np.linalg.norm(A - A.conj().T) <= rounding * np.linalg.norm(A))


def natural(value: Any, ranks: Mapping[str, int] | None = None, rank: int = 0) -> Any:
    """What ``load`` read, as translated code holds it: vectors 1-D, and cell arrays as lists.

    ``ranks`` names the fields that stay arrays, of that many dimensions, however small they are.
    """
    ranks = ranks or {}
    if isinstance(value, dict):
        fields = {name: natural(item, ranks, ranks.get(name, 0)) for name, item in value.items()}
        return [fields] if rank else fields
    if isinstance(value, str) or not hasattr(value, "shape"):
        return value
    value = value.toarray() if hasattr(value, "toarray") else np.atleast_2d(value)
    return _natural_array(value, ranks, rank)


def _natural_array(array: NDArray[Any], ranks: Mapping[str, int], rank: int) -> Any:
    is_vector = rank < 2 and (array.size == 0 or array.size in array.shape)
    if names := array.dtype.names:
        structs = [[{name: item[name] for name in names} for item in row] for row in array]
        array = cell_table(structs)
    if array.dtype == object:
        rows = [[natural(item, ranks) for item in row] for row in array]
        return [item for row in rows for item in row] if is_vector else cell_table(rows)
    if array.size == 1 and not rank:
        return array.flat[0]
    return array.ravel() if is_vector else array


def _magic(n: int) -> Any:
    """The magic square that Octave and MATLAB give."""
    if n == 2:
        return np.array([[4.0, 3], [1, 2]])  # no such square exists, and this is what they give
    row, column = np.indices((n, n), dtype=float)
    if n % 2:
        return n * ((row + column + (n + 1) // 2) % n) + (row + 2 * column + 1) % n + 1
    if n % 4 == 0:
        count = n * row + column + 1
        on_diagonals = (row + 1) % 4 // 2 == (column + 1) % 4 // 2
        return np.where(on_diagonals, n * n + 1 - count, count)
    # Strachey's method: four odd squares, with some of their columns exchanged.
    half, k = n // 2, (n - 2) // 4
    square = np.tile(_magic(half), (2, 2)) + half**2 * np.kron(
        [[0, 2], [3, 1]], np.ones((half, half))
    )
    exchanged = (column < k) | (column > n - k)
    exchanged ^= (row % half == k) & np.isin(column, (0, k)) & (k > 0)
    return np.where(exchanged, np.roll(square, half, axis=0), square)


magic = _magic  # a helper that is copied must call itself by the name that it is copied under
