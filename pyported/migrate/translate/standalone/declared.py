"""The types that a function's header declares, and the decorator that enforces them."""

import functools
import re
from typing import Any

import numpy as np

from pyported.migrate.translate.standalone.checks import (
    _giving_real,
    _numbers,
    _real,
    _text,
    _whole,
)
from pyported.migrate.translate.standalone.guards import _ascii_text
from pyported.migrate.translate.standalone.language import _flag


class _Row:
    """Real numbers in a list or a 1-D array, which Octave holds as a row."""


class _Column:
    """Real numbers in a list or a 1-D array, which Octave holds as a column."""


class _Matrix:
    """Real numbers in a 2-D array, or in a list of rows."""


class _Array:
    """One real number, or an array of them in any shape."""


class _Number:
    """A real number, but not True or False."""


class _NumericRow:
    """A Row that does not hold booleans."""


class _NumericColumn:
    """A Column that does not hold booleans."""


class _NumericMatrix:
    """A Matrix that does not hold booleans."""


class _NumberOrRow:
    """A Row, or one real number, which then becomes its only element."""


class _NumberOrColumn:
    """A Column, or one real number, which then becomes its only element."""


class _NumberOrEmpty:
    """One real number, or an empty list or array."""


class _MatrixOrEmpty:
    """A Matrix, or an empty list or array."""


class _AsciiText:
    """A str of ASCII characters. In any other text, Octave would count bytes."""


class _Function:
    """A function that returns one real number."""


class _VectorFunction:
    """A function that returns real numbers in a 1-D array."""


def _real_or_one(value: Any, ndim: int) -> Any:
    """Like _real, but one number becomes an array of one element."""
    return _real(np.atleast_1d(value), ndim)


def _real_or_empty(value: Any, ndim: int) -> Any:
    """Like _real, but anything with no elements becomes an empty array."""
    return _real(value, ndim) if np.size(value) else np.array([])


def _conversion(annotation: Any) -> tuple[Any, Any]:
    """Return the function that gives a value the declared type, and its ndim if it takes one."""
    name = annotation.__name__ if type(annotation) is type else str(annotation)
    return {
        "float": (_real, 0),
        "int": (_whole, ...),
        "bool": (_flag, ...),
        "str": (_text, ...),
        "AsciiText": (_ascii_text, ...),
        "Row": (_real, 1),
        "Column": (_real, 1),
        "Matrix": (_real, 2),
        "Array": (_real, None),
        "Number": (_numbers, 0),
        "NumericRow": (_numbers, 1),
        "NumericColumn": (_numbers, 1),
        "NumericMatrix": (_numbers, 2),
        "NumberOrRow": (_real_or_one, 1),
        "NumberOrColumn": (_real_or_one, 1),
        "NumberOrEmpty": (_real_or_empty, 0),
        "MatrixOrEmpty": (_real_or_empty, 2),
        "Function": (_giving_real, 0),
        "VectorFunction": (_giving_real, 1),
    }.get(re.sub(r".*[._]| \| None", "", name), (None, ...))


def _checked(function: Any) -> Any:
    """Give each argument of function the type that its header declares, or raise TypeError."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    conversions = {name: _conversion(function.__annotations__.get(name)) for name in names}
    defaults = function.__defaults__ or ()
    optional = names[len(names) - len(defaults) :]

    def converted(name: str, value: Any) -> Any:
        convert, ndim = conversions[name]
        if convert is None or (value is None and name in optional):
            return value
        try:
            return convert(value) if ndim is ... else convert(value, ndim)
        except TypeError as error:
            raise TypeError(f"{name}: {error}") from None

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        for name in keywords.keys() & names if keywords else ():
            keywords[name] = converted(name, keywords[name])
        return function(*map(converted, names, args), *args[len(names) :], **keywords)

    function.__defaults__ = tuple(map(converted, optional, defaults))
    return call
