"""Bring an argument to the type that an entry is right for, or refuse it."""

from dataclasses import replace

from pyported.migrate.kinds import FLOAT, SIZED_INTEGERS, Form, Kind, Type
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.convert import (
    as_float,
    as_matrix,
    as_number,
    as_scalar,
    as_whole,
    flattened,
    require_rank,
)
from pyported.migrate.translate.model import Refusal


def doubles(value: Code) -> Code:
    """Numbers of Octave's class double. NumPy would work on booleans in half precision."""
    value = as_number(_not_of(value, Type.TEXT, *SIZED_INTEGERS))
    return as_float(value) if value.kind.type is Type.BOOL else value


def only_doubles(value: Code) -> Code:
    """Like `doubles`, for a function whose result is logical if its argument is."""
    return doubles(_not_of(value, Type.BOOL))


def _not_of(value: Code, *types: Type) -> Code:
    if value.kind.type in types:
        raise Refusal(f"`{value}` here, as it is of type {value.kind.type}")
    return value


def floats(value: Code) -> Code:
    """Like `doubles`, and never held as integers, which overflow without a word."""
    return as_float(doubles(value))


def widened(value: Code) -> Code:
    """Like `doubles`, for a function that also takes Octave's integers, and gives doubles."""
    return as_float(value) if value.kind.type in SIZED_INTEGERS else doubles(value)


def reals(value: Code) -> Code:
    """Numbers with no imaginary part. At run time, any other raises an error."""
    value = as_number(value)
    if value.kind.type is not Type.COMPLEX:
        return value
    return code("_real_part({})", value, kind=value.kind.of(Type.FLOAT), has_floats=True)


def whole(value: Code) -> Code:
    """One whole number, as an ``int``. At run time, several or a fraction raise an error."""
    if len(value.parts) > 1 or value.kind.form is Form.EMPTY:
        raise Refusal(f"`{value}` where one number is needed")
    return as_whole(as_scalar(reals(_not_of(value, Type.BOOL, Type.TEXT))))


def vector(value: Code) -> Code:
    """A 1-D array, for a function that would treat a matrix in another way."""
    if require_rank(value).kind.rank > 1:
        raise Refusal(f"the matrix `{value}` where a vector is needed")
    return flattened(not_empty(value))


def matrix(value: Code) -> Code:
    """A 2-D array."""
    if require_rank(value).kind.rank > 2:
        raise Refusal(f"`{value}` here, as it has more than two dimensions")
    return as_matrix(not_empty(value))


def not_empty(value: Code) -> Code:
    """Anything but ``[]`` itself, for which many functions have a rule of their own."""
    if value.kind.form is Form.EMPTY:
        raise Refusal(f"`{value}` here, as it is always empty")
    return value


def whole_float(template: str, *parts: Code, like: Kind = FLOAT) -> Code:
    """An expression that gives whole numbers as floats, in the shape of ``like``."""
    return code(template, *parts, kind=replace(like.of(Type.FLOAT), is_whole=True), has_floats=True)


def line(value: Code) -> Code:
    """One line of text, for a function that does not take numbers for character codes."""
    if value.kind.type not in (Type.TEXT, Type.UNKNOWN) or value.kind.form is Form.MATRIX:
        raise Refusal(f"`{value}` where one line of text is needed")
    return value


def narrowed(value: Code) -> Code:
    """Complex numbers as real ones if they all are. Octave holds them so."""
    if value.kind.type is not Type.COMPLEX:
        return value
    return code("_narrowed({})", value, kind=value.kind)
