"""Find the values that Octave displayed in what Python printed, whatever their layout."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pyported.observe.model import GRAPHICS_HANDLE
from pyported.values import Array, Value
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.tolerance import largest_magnitude

MOST_ELEMENTS = 1000  # NumPy leaves out the middle of a longer array
# Octave shows five digits of an array's largest element.
_DISPLAYED_SHARE = 1e-4
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?|-?\b(?:inf|nan|true|false)\b", re.IGNORECASE)
_TYPE_NAME = re.compile(r"np\.\w+")  # as in a printed list: [np.float64(0.5)]
# Octave shows a complex array as real if it has no imaginary parts. NumPy shows them.
_ZERO_IMAGINARY = re.compile(r" *[-+]0\.?0*(?:e\+00)? *j")
_LOGICALS = {"True": "1", "False": "0"}


def comparable(displayed: Sequence[Value]) -> list[Array]:
    """Those that Python shows as a plain run of numbers: real vectors and matrices, if short."""
    return [
        value.astype(float)
        for value in displayed
        if is_numeric_array(value)
        and value.dtype.kind != "c"
        and value.ndim <= 2
        and 0 < value.size <= MOST_ELEMENTS
        and value.flat[0] != GRAPHICS_HANDLE
    ]


def missing_value(displayed: Sequence[Value], printed: str, near_zero: float) -> Array | None:
    """The first value whose elements ``printed`` lacks, row by row and in order; None if none."""
    wanted = comparable(displayed)
    words = _NUMBER.findall(_ZERO_IMAGINARY.sub("", _TYPE_NAME.sub("", printed))) if wanted else []
    numbers = np.array([_LOGICALS.get(word.title(), word) for word in words], float)
    for value in wanted:
        start = _position(value.ravel(), numbers, near_zero)
        if start is None:
            return value
        numbers = numbers[start + value.size :]
    return None


def _position(wanted: Array, numbers: Array, near_zero: float) -> int | None:
    if numbers.size < wanted.size:
        return None
    largest = largest_magnitude(wanted)
    is_exact = is_whole(wanted) and largest < 1e5
    allowed = near_zero + largest * (1e-7 if is_exact else _DISPLAYED_SHARE)
    runs = sliding_window_view(numbers, wanted.size)
    for start in range(len(runs)):
        if np.allclose(runs[start], wanted, rtol=0, atol=allowed, equal_nan=True):
            return start
    return None
