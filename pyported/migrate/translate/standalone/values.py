"""Conditions, comparisons and copies, as Octave makes them."""

import functools
import re
from typing import Any

import numpy as np

from pyported import compat

_first_output = compat.first_output


def _is_true(condition: Any) -> bool:
    """Return whether condition has elements, and all of them are true."""
    if isinstance(condition, float) and condition == condition:
        return bool(condition)
    if np.count_nonzero(condition != condition):
        raise ValueError("NaN is neither true nor false")
    return bool(np.size(condition) > 0 and np.all(condition))


def _is_among(value: Any, cases: Any) -> bool:
    """Return whether a switch on value takes one of cases. A character equals its code."""
    codes = [list(map(ord, x)) if isinstance(x, str) else np.ravel(x) for x in (value, *cases)]
    return any(np.array_equal(codes[0], case) for case in codes[1:])


def _raise_unless_octaves(error: Exception) -> None:
    """Raise error again if it is NumPy's, for a negative size or an empty array: Octave goes on."""
    numpys = "negative dim|zero-size|empty seq|of size 1|at least one|truth value|to unpack"
    if re.search(numpys, str(error)):
        raise error


def _add_field(structs: list[dict[str, Any]], name: str) -> None:
    """Give each of structs the field name, empty, unless they have it."""
    for struct in structs if structs and name not in structs[0] else ():
        struct.setdefault(name, np.array([]))


def _compared(a: Any, b: Any) -> Any:
    """Return a number with the sign of a - b. Complex numbers go by size, and then by angle."""
    if np.all(np.isreal(a)) and np.all(np.isreal(b)):
        return np.where(a == b, 0, np.real(a - b))[()]
    return np.where(abs(a) == abs(b), np.angle(a) - np.angle(b), abs(a) - abs(b))[()]


def _copy(value: Any) -> Any:
    """Return a copy of value in which no two items share anything."""
    if isinstance(value, dict):
        return {name: _copy(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_copy, value))
    if isinstance(value, np.ndarray) and value.dtype == object:
        return np.frompyfunc(_copy, 1, 1)(value)
    return value.copy() if isinstance(value, np.ndarray) else value


def _with_character(text: str, index: int, character: str) -> str:
    """Return text with one character replaced. Text that is too short is padded with zeros."""
    characters = list(text.ljust(index + 1, "\0"))
    characters[index] = chr(ord(character))
    return "".join(characters)


def _with_text(function: Any, text: str | None) -> Any:
    """Return function, with the text that Octave's func2str gives for it."""
    described = functools.partial(function)
    vars(described)["text"] = text
    return described
