"""Arrays that are made step by step."""

from typing import Any

import numpy as np

from pyported import compat
from pyported.migrate.translate.standalone.checks import _last

_inclusive_range = compat.inclusive_range
_stack_rows = compat.stack_rows
_stack_columns = compat.stack_columns
_with_characters = compat.with_characters


def _steps(start: int, stop: float, step: int = 1) -> Any:
    """Return the integers from start to stop, which is included. A step of 0 gives none."""
    if step > 0 and not isinstance(stop, int):
        stop = _last(stop)
    return np.arange(start, stop + np.sign(step), step) if step else np.arange(0)


class _Room(np.ndarray):
    """Zeros, of which an array that may grow again uses a corner."""

    used: tuple[int, ...] = ()


def _grow(array: Any, *shape: int, colons: Any = ()) -> Any:
    """Return array padded with zeros to at least shape, as assigning past its end does.

    The axes in colons grow only if array is [].
    """
    if array.ndim < len(shape):
        array = array.reshape((0,) * len(shape))
    if colons and any(array.shape[:2]):
        shape = tuple(0 if axis in colons else size for axis, size in enumerate(shape))
    wanted, room = tuple(map(max, array.shape, shape)), array.base
    if wanted == array.shape:
        return array
    has_room = isinstance(room, _Room) and room.used == array.shape
    if not has_room or tuple(map(max, wanted, room.shape)) != room.shape:
        sizes = zip(wanted, array.shape, strict=True)
        room = _Room([new if new == old else max(new, 2 * old) for new, old in sizes], array.dtype)
        room.fill(0)
        room[tuple(map(slice, array.shape))] = array
    room.used = wanted
    return np.ndarray(wanted, array.dtype, room, strides=room.strides)


def _put(values: list[Any], index: int, value: Any) -> None:
    """Set values[index]. A list that is too short is first padded with zeros."""
    values.extend([0.0] * (index + 1 - len(values)))
    values[index] = value
