"""The equalities that hold in all of a task's calls, such as a length of 1 or a key in its list.

Cutting or rounding an input breaks these easily, although it keeps its signs and its order.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import TypeAlias

import numpy as np

from pyported.cases import Args
from pyported.cases.properties import ENOUGH_VALUES
from pyported.values import Array, Row, Value
from pyported.values.text import case_literal

# What is measured, and the positions of the arguments.
_Measure: TypeAlias = tuple[str, int, *tuple[int, ...]]
_CLOSE = 1e-9


class Invariants:
    """Learns the measures that have one value in all ``calls``."""

    def __init__(self, calls: Sequence[Args]) -> None:
        seen: dict[_Measure, list[tuple[float, Args]]] = {}
        for args in calls:
            for measure, value in _measures(args).items():
                seen.setdefault(measure, []).append((value, args))
        self._constants = {
            measure: found[0][0] for measure, found in seen.items() if _is_constant(measure, found)
        }

    def hold_in(self, args: Args) -> bool:
        values = _measures(args)
        shared = values.keys() & self._constants.keys()
        return all(_is_close(values[measure], self._constants[measure]) for measure in shared)


def _is_constant(measure: _Measure, found: Sequence[tuple[float, Args]]) -> bool:
    """Any value but 0 or 1 must recur in several different arguments, or it may be an accident."""
    first = found[0][0]
    if not all(_is_close(value, first) for value, _ in found):
        return False
    if _is_close(first, 0) or _is_close(first, 1):
        return True
    return len({case_literal(args[measure[1]]) for _, args in found}) >= ENOUGH_VALUES


def _is_close(value: float, other: float) -> bool:
    return abs(value - other) <= _CLOSE * max(1, abs(other))


def _measures(args: Args) -> dict[_Measure, float]:
    arrays = {at: array for at, array in enumerate(map(_as_array, args)) if array.size}
    found: dict[_Measure, float] = {}
    with np.errstate(all="ignore"):
        for at, array in arrays.items():
            found |= {(name, at): float(value) for name, value in _of_array(array)}
        for (at, array), (other_at, other) in permutations(arrays.items(), 2):
            # A relation is measured as 0 where it holds. That it never holds is no invariant.
            found["is among", at, other_at] = 0 if np.isin(array, other).all() else np.nan
            found["has the sum of", at, other_at] = (
                0 if _is_close(array.sum(), other.sum()) else np.nan
            )
    return found


def _as_array(value: Value) -> Array:
    """The real numbers of an array or of nested lists. Any other value has none."""
    try:
        array = np.asarray(value.values if isinstance(value, Row) else value)
    except ValueError:  # lists of unequal lengths
        return np.zeros(0)
    return array.astype(float).squeeze() if array.dtype.kind in "biuf" else np.zeros(0)


def _of_array(array: Array) -> Iterator[tuple[str, float]]:
    yield "is all zero", not array.any()
    tables = {"whole": array.reshape(-1, 1)}
    if array.ndim == 2:
        tables |= {"column": array, "row": array.T}
    for part, table in tables.items():
        for name, values in _of_columns(table).items():
            # The first and the last stand for all, and may also have a role of their own.
            yield f"{name} of the first {part}", values[0]
            yield f"{name} of the last {part}", values[-1]


def _of_columns(table: Array) -> dict[str, Array]:
    return {
        "sum": table.sum(0),
        "length": np.linalg.norm(table, axis=0),
        "deviation": table.std(0),
        "least": table.min(0),
        "greatest": table.max(0),
        "start": table[0],
        "end": table[-1],
        "gap between the ends": table[-1] - table[0],
        "count of ties": (np.diff(np.sort(table, axis=0), axis=0) == 0).sum(0),
    }
