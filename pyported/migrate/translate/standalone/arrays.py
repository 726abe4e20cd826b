"""Octave's ways along an axis of an array."""

from typing import Any

import numpy as np

from pyported import compat
from pyported.migrate.translate.standalone.checks import _indices
from pyported.migrate.translate.standalone.guards import _finite, _no_inf
from pyported.migrate.translate.standalone.numbers import _integers

_positions = compat.positions
_sort_order = compat.sort_order


def _columns(A: Any) -> Any:
    """Return the matrix A, but a single row or [] as one column, as Octave's functions take it."""
    return A.reshape(-1, 1) if len(A) == 1 or A.shape == (0, 0) else A


def _with_a_column(A: Any) -> Any:
    """Return the matrix A, but [] as an empty column, as Octave's sum(A, 1) takes it."""
    return A.reshape(0, 1) if A.shape == (0, 0) else A


def _linspace(start: Any, stop: Any, count: int) -> Any:
    """Like np.linspace, but a single point is the end, and a NaN spares the other end."""
    if count < 2:
        return np.full(max(count, 0), stop + 0.0)
    points = np.linspace(_no_inf(start), _no_inf(stop), count)
    points[0] = start
    return points


def _first_axis(A: Any) -> int:
    """Return the first axis whose length is not 1, along which Octave's functions work."""
    return next((axis for axis, length in enumerate(A.shape) if length != 1), 0)


def _argmax(x: Any, axis: int = -1, keepdims: bool = False) -> Any:
    """Like np.argmax, but pass over NaN."""
    largest = np.fmax.reduce(x, axis, keepdims=True)
    return np.argmax(x == largest, axis, keepdims=keepdims)


def _argmin(x: Any, axis: int = -1, keepdims: bool = False) -> Any:
    """Like np.argmin, but pass over NaN."""
    smallest = np.fmin.reduce(x, axis, keepdims=True)
    return np.argmax(x == smallest, axis, keepdims=keepdims)


def _mode(x: Any, axis: int = 0, keepdims: bool = False) -> tuple[Any, Any]:
    """Return the least of the commonest values, and its count. Each Inf or NaN counts once."""
    x = np.sort(x, axis)
    counts = np.apply_along_axis(lambda v: v.searchsorted(v, "right") - v.searchsorted(v), axis, x)
    counts[~np.isfinite(x)] = 1
    modes = np.take_along_axis(x, counts.argmax(axis, keepdims=True), axis)
    return modes.max(axis, keepdims=keepdims), counts.max(axis, keepdims=keepdims)


def _nanvar(x: Any, axis: int = 0, keepdims: bool = False) -> Any:
    """Return the sample variance of what is not NaN, which is 0 for a single number."""
    count = np.sum(~np.isnan(x), axis, keepdims=keepdims)
    return np.nanvar(x, axis, keepdims=keepdims) * count / np.maximum(count - 1, 1)


def _nanstd(x: Any, axis: int = 0, keepdims: bool = False) -> Any:
    """Return the sample standard deviation of what is not NaN."""
    return np.sqrt(_nanvar(x, axis, keepdims))


def _rescale(x: Any, low: float = 0, high: float = 1) -> Any:
    """Return x, moved and stretched to reach from low to high. If x is constant, it becomes low."""
    if not low <= high:
        raise ValueError(f"expected a lower and an upper limit; got {low} and {high}")
    return low + (x - np.min(x)) / (np.ptp(_finite(x)) or 1) * _finite(high - low)


def _moving(function: Any, x: Any, width: int, before: int | None = None) -> Any:
    """Apply function to a window about each element of x. It is cut short at the ends."""
    if width < 1:
        raise ValueError(f"expected a window of at least one element; got {width}")
    starts = np.arange(len(x)) - (width // 2 if before is None else before)
    return np.array([function(x[max(start, 0) : start + width]) for start in starts])


def _descending_order(x: Any, axis: int = 0) -> Any:
    """Return the indices that sort x from the top, with NaN first and ties in their order."""
    return np.lexsort([-x, ~np.isnan(x)], axis=axis)


def _sort_keys(A: Any, columns: Any) -> list[Any]:
    """Return np.lexsort's keys for these columns of A, from 1. A negative one descends."""
    ranks = [np.unique(A[:, abs(int(k)) - 1].tolist(), return_inverse=True)[1] for k in columns]
    return [np.sign(k) * rank for k, rank in zip(columns, ranks, strict=True)][::-1]


def _bins(x: Any, edges: Any) -> Any:
    """Return for each x the number, from 1, of the last edge not above it; 0 if it is outside."""
    if not np.all(edges[1:] >= edges[:-1]):
        raise ArithmeticError("expected edges that increase")
    return np.searchsorted(edges, x, side="right") * (x <= edges[-1])


def _squeeze(A: Any) -> Any:
    """Return A without its dimensions of size 1, as a matrix. It must have at most two others."""
    if A.size == A.shape[0] * A.shape[1] and 0 not in A.shape:
        return A.reshape(A.shape[:2])
    rows, columns = A.squeeze().shape if A.squeeze().ndim > 1 else (A.size, 1)
    return A.reshape(rows, columns)


def _diagonal(A: Any, k: int = 0) -> Any:
    """Return a diagonal of A, which must not be a single row or column."""
    if 1 in A.shape and (A.size != 1 or k):
        raise ArithmeticError("expected a matrix; of a vector, Octave's diag makes a matrix")
    return np.diag(A, k)


def _folded(shape: Any, count: int) -> list[int]:
    """Return shape in count sizes, of which the last stands for all that are left."""
    sizes = [*shape, *[1] * count]
    return [*sizes[: count - 1], int(np.prod(sizes[count - 1 :]))]


def _lookup(table: Any, x: Any) -> Any:
    """Return how many entries of the sorted table are not beyond each x. It may descend."""
    if np.any(np.isnan(table)):
        raise ArithmeticError("expected a table with no NaN")
    return np.where(np.isnan(x), len(table), np.digitize(x, table, table[0] > table[-1]))[()]


def _length(A: Any) -> int:
    """Return the size of the longest side of A, or 0 if it has no elements."""
    return int(max(A.shape)) if A.size else 0


def _nanmax(x: Any) -> Any:
    """Like np.nanmax of all of x, in a quarter of its time for a short array."""
    return np.fmax.reduce(x, None)


def _nanmin(x: Any) -> Any:
    """Like np.nanmin of all of x, in a quarter of its time for a short array."""
    return np.fmin.reduce(x, None)


def _row_positions(A: Any, B: Any) -> Any:
    """Return for each row of A its last position, from 1, among the rows of B; 0 if absent."""
    if A.shape[1] != B.shape[1] and B.size:
        raise ValueError("expected rows of one length")
    last = {tuple(row): k for k, row in enumerate(B.tolist(), 1)}
    return np.array([last.get(tuple(row), 0) for row in A.tolist()], dtype=int)


def _in_order(x: Any) -> Any:
    """Return the distinct elements of x, in the order in which they first occur."""
    return x[np.sort(np.unique(x, return_index=True, equal_nan=False)[1])]


def _accumulated(places: Any, values: Any, function: Any, shape: Any = None, fill: Any = 0) -> Any:
    """Return an array with function of the values that have each row of places as their index."""
    groups: dict[Any, list[Any]] = {}
    for place, value in zip(_indices(places), np.broadcast_to(values, len(places)), strict=True):
        groups.setdefault(tuple(place), []).append(value)
    result = np.full(_integers(places.max(axis=0) if shape is None else shape), fill, dtype=float)
    if fill is None and len(groups) < result.size:
        raise ArithmeticError("expected a value for each index")
    for place, group in groups.items():
        result[place] = function(np.array(group, dtype=float))
    return result


def _integer_median(values: Any, axis: Any = None, keepdims: bool = False) -> Any:
    """Return the median in the type of values. Octave 7 clips the sum of the middle two."""
    middle = np.median(values, axis=axis, keepdims=keepdims)
    count = values.size if axis is None else values.shape[axis]
    limits = np.iinfo(values.dtype)
    overflows = np.any((2 * middle > limits.max) | (2 * middle < limits.min))
    if not count or (count % 2 == 0 and overflows):
        raise ArithmeticError("Octave's versions disagree on this median; convert to float first")
    return np.trunc(middle + np.copysign(0.5, middle)).astype(values.dtype)
