"""A few numbers that stand for a result, so that thousands of results compare at once.

The sandbox makes the sketches and is never given the expected ones. A sketch only screens: a
repair is proven by the ordinary comparison.
"""

import cmath
import zlib
from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any

import numpy as np

# A record of one run is a sketch whose count may instead be one of these, and then a line number.
NO_RESULT, ERROR, NOT_RUN = -1, -2, -3

LEADING = 12  # how many of a result's first numbers a sketch holds
WIDTH = 3 + LEADING
ABSENT = -1e300  # in the place of a number that the result lacks

_PADDING = [ABSENT] * LEADING
_MOST_ELEMENTS = 512
_WEIGHTS = (1 + np.arange(_MOST_ELEMENTS) ** 2 * 0.6180339887 % 1).tolist()  # from 1 to 2


def sketch(outputs: Sequence[Any]) -> list[float]:
    """How many numbers the outputs hold, their sum, a sum that depends on their order, and then
    the first few of each output."""
    numbers: list[Any] = []
    leading: list[Any] = []
    share = LEADING // len(outputs)
    for output in outputs:
        own = flattened(output)
        numbers += own
        leading += (own + _PADDING)[:share]
    total = sum(numbers)
    is_complex = isinstance(total, complex)
    if not cmath.isfinite(total):
        numbers = [each if cmath.isfinite(each) else 7.25 for each in numbers]
        total = sum(numbers)
    record = [len(numbers), total, sum(map(mul, numbers, _WEIGHTS)), *leading, *_PADDING][:WIDTH]
    if is_complex:
        return [each.real + 0.7 * each.imag for each in record]
    return record


def failure(kind: int, line: int = 0, is_accident: bool = False) -> list[float]:
    """The record of a run with no result. An accident is an error that nobody raises on purpose."""
    return [kind, line, is_accident, *_PADDING]


def flattened(value: Any) -> list[Any]:
    """The first numbers in a value, in order. A text inside it counts as one number."""
    if isinstance(value, str):
        return list(map(ord, value[:_MOST_ELEMENTS]))
    numbers: list[Any] = []
    _gather([value], numbers)
    return numbers


def _gather(items: Any, numbers: list[Any]) -> None:
    for item in items:
        kind = type(item)
        if kind is int or kind is float or kind is bool:
            numbers.append(item)
        elif kind is tuple or kind is list or kind is range:
            _gather(item[:_MOST_ELEMENTS], numbers)
        elif isinstance(item, str):
            numbers.append(zlib.crc32(item.encode(errors="replace")) % 97)
        elif isinstance(item, np.ndarray | np.generic):
            elements = np.asarray(item).ravel()[:_MOST_ELEMENTS].tolist()
            if item.dtype.kind in "biufc":
                numbers += elements
            else:
                _gather(elements, numbers)
        elif isinstance(item, Mapping):
            _gather([item[key] for key in sorted(item, key=str)], numbers)
        elif hasattr(item, "toarray"):
            _gather([item.toarray()], numbers)
        else:
            numbers.append(item if kind is complex else 3.25)
        if len(numbers) > 4 * _MOST_ELEMENTS:
            return
