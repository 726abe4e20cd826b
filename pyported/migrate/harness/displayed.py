"""Find the values that Octave displayed in what Python printed, whatever their layout."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pyported.observe.snapshot import is_block_sums, is_handle
from pyported.values import Array, Value
from pyported.values.predicates import is_cell, is_numeric_array, is_whole
from pyported.values.tolerance import largest_magnitude

MOST_ELEMENTS = 1000  # NumPy leaves out the middle of a longer array
# Octave shows five digits of an array's largest element.
_DISPLAYED_SHARE = 1e-4
_UNSIGNED = r"(?:\d+\.?\d*(?:e[-+]?\d+)?|\b(?:inf|nan)(?=j?\b))"
_NUMBER = re.compile(
    rf"(?:-?{_UNSIGNED} *[-+] ?|-)?{_UNSIGNED}j\b|-?{_UNSIGNED}|\b(?:true|false)(?=_?\b)",
    re.IGNORECASE,
)
_TYPE_NAME = re.compile(r"np\.\w+\(")  # as in a printed list: [np.float64(0.5)]
_LOGICALS = {"true": "1", "false": "0"}
_UNSHARED = re.compile(r"<[\w.]+>")  # what stands for a function or an object


def comparable(displayed: Sequence[Value]) -> list[Value]:
    """Those that hold something which Python shows too."""
    return [value for value in displayed if list(_items(value))]


def _items(value: Value) -> Iterator[Array | str]:
    """The texts, and the short vectors and matrices, in ``value`` and in its cells and fields."""
    if isinstance(value, str):
        if value.isascii() and not _UNSHARED.fullmatch(value):
            yield value
    elif isinstance(value, dict):
        for field in () if is_block_sums(value) else value.values():
            yield from _items(field)
    elif is_cell(value) and value.size <= MOST_ELEMENTS:
        for item in value.flat:
            yield from _items(item)
    elif is_numeric_array(value) and not is_handle(value):
        yield from [value] if value.ndim <= 2 and 0 < value.size <= MOST_ELEMENTS else []


def missing_value(displayed: Sequence[Value], printed: str, near_zero: float) -> Value | None:
    """The first value that ``printed`` lacks; None if none.

    Values must come in order, and so must an array's elements, row by row. The items of a cell or
    a struct may come in any order.
    """
    wanted = comparable(displayed)
    numbers = _numbers_in(printed if wanted else "")
    for value in wanted:
        ends = [0]
        for item in _items(value):
            if isinstance(item, str):
                if item not in printed and repr(item)[1:-1] not in printed:
                    return item
            elif (start := _position(item.ravel(), numbers, near_zero)) is None:
                return item
            else:
                ends.append(start + item.size)
        numbers = numbers[max(ends) :]
    return None


def _numbers_in(printed: str) -> Array:
    words = _NUMBER.findall(_TYPE_NAME.sub("(", printed).lower())
    return np.array([complex(_LOGICALS.get(word, word.replace(" ", ""))) for word in words])


def _position(wanted: Array, numbers: Array, near_zero: float) -> int | None:
    if numbers.size < wanted.size:
        return None
    wanted = wanted.astype(complex if wanted.dtype.kind == "c" else float)
    largest = largest_magnitude(wanted)
    is_exact = wanted.dtype == float and is_whole(wanted) and largest < 1e5
    allowed = near_zero + largest * (1e-7 if is_exact else _DISPLAYED_SHARE)
    runs = sliding_window_view(numbers, wanted.size)
    for start in range(len(runs)):
        if np.allclose(runs[start], wanted, rtol=0, atol=allowed, equal_nan=True):
            return start
    return None
