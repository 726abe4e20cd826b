"""Checks of arguments, and what operators need."""

from typing import Any

import numpy as np


def _real(value: Any, ndim: int | None = 0) -> Any:
    """Return value as floats. It must hold real numbers, in ndim dimensions (None: any)."""
    if not ndim and (isinstance(value, float) or type(value) is int):
        return np.float64(value)
    array = np.asarray(value)
    if ndim and array.ndim == ndim and array.dtype.char == "d":
        return array
    if array.dtype not in (float, int, bool) or ndim not in (array.ndim, None):
        raise TypeError(f"expected real numbers, {ndim=}; got {array.dtype}, shape {array.shape}")
    return array.astype(float, copy=False)[()]


def _as_vector(value: Any) -> Any:
    """Return value as a 1-D array of floats. Another shape is an error."""
    return _real(value, 1)


def _as_matrix(value: Any) -> Any:
    """Return value as a 2-D array of floats. Another shape is an error."""
    return _real(value, 2)


def _as_array(value: Any) -> Any:
    """Return value as floats, in any shape."""
    return _real(value, None)


def _numbers(value: Any, ndim: int | None = 0) -> Any:
    """Like _real, but booleans are an error: Octave has other rules for them here."""
    if np.asarray(value).dtype == bool:
        raise TypeError("expected numbers; got booleans")
    return _real(value, ndim)


def _typed(value: Any, ndim: int | None, *dtypes: Any) -> Any:
    """Return value in the first of dtypes. It must have one of them, and ndim dimensions."""
    array = np.asarray(value)
    if array.dtype not in dtypes or ndim not in (array.ndim, None):
        wanted = np.dtype(dtypes[0])
        raise TypeError(f"expected {wanted}, {ndim=}; got {array.dtype}, shape {array.shape}")
    return array.astype(dtypes[0], copy=False)[()]


def _whole(value: Any) -> int:
    """Return value as an int. It must be a whole number, such as 100 or 1e2."""
    if type(value) is not int and not _numbers(value).is_integer():
        raise TypeError(f"expected a whole number; got {value}")
    return int(value)


def _text(value: Any) -> str:
    """Return value, which must be text."""
    if not isinstance(value, str):
        raise TypeError(f"expected text; got {type(value).__name__}")
    return value


def _texts(values: Any) -> list[str]:
    """Return values, which must be a list of texts."""
    if not isinstance(values, list | tuple):
        raise TypeError(f"expected a list of texts; got {type(values).__name__}")
    return list(map(_text, values))


def _fields(struct: Any, /, **kinds: Any) -> Any:
    """Return a copy of struct. Each of kinds is the ndim of floats, str, bool, or inner fields."""
    checked = dict(struct)
    for name in kinds.keys() & struct.keys():
        value, kind = struct[name], kinds[name]
        if kind is str:
            checked[name] = _text(value)
        elif kind is bool:
            checked[name] = _typed(value, None, bool)
        elif isinstance(kind, int):
            checked[name] = _real(value, kind)
        elif isinstance(value, list):
            checked[name] = [_fields(item, **kind) for item in value]
        else:
            checked[name] = _fields(value, **kind)
    return checked


def _giving_real(function: Any, ndim: int = 0) -> Any:
    """Return function, with each of its results checked and given as floats of its own."""
    if ndim:
        return lambda *args: _real(function(*args), ndim).copy()
    return lambda *args: _real(function(*args))


def _vector(matrix: Any) -> Any:
    """Return a matrix that has one row or one column as a 1-D array."""
    if matrix.size not in (0, *matrix.shape):
        raise TypeError(f"expected one row or one column; got shape {matrix.shape}")
    return matrix.ravel()


def _solve(A: Any, b: Any) -> Any:
    """Solve A x = b, by least squares if A is singular or is not square."""
    if A.size == 1:
        return b / A.item()
    if np.count_nonzero(np.isfinite(A)) < A.size:
        if np.isinf(A).any() or not (np.triu(A, 1).any() and np.tril(A, -1).any()):
            raise ArithmeticError("expected a matrix with no Inf, or a triangular one with no NaN")
        return np.full(A.shape[::-1], np.nan) @ b
    try:
        return np.linalg.solve(A, b)
    except np.linalg.LinAlgError:
        return np.linalg.lstsq(A, b, rcond=-1)[0]


def _power(base: Any, exponent: Any) -> Any:
    """Return base ** exponent, which must be real."""
    if isinstance(base, float) and base > 0:
        return np.float64(base) ** exponent
    is_whole = (exponent == np.floor(exponent)) & (abs(exponent) < 2**31)
    if np.count_nonzero((base < 0) & ~is_whole):
        raise ArithmeticError("a fractional power of a negative number is complex")
    return np.float_power(base, exponent)


def _not_negative(value: Any) -> Any:
    """Return value. It must not be negative."""
    if np.any(value < 0):
        raise ArithmeticError("expected numbers that are not negative")
    return value


def _index(position: Any) -> int:
    """Return the index, from 0, of a position that counts from 1."""
    if position < 1 or position % 1:
        raise IndexError(f"a position must be a whole number from 1; got {position}")
    return int(position) - 1


def _indices(positions: Any) -> Any:
    """Return the indices, from 0, of an array of positions that count from 1."""
    if np.any((positions < 1) | (positions % 1 != 0)):
        raise IndexError(f"positions must be whole numbers from 1; got {positions}")
    return positions.astype(int) - 1


def _last(stop: Any) -> int:
    """Return the last whole number up to stop, allowing for a rounding error as in 0.3 / 0.1."""
    return int(np.floor(stop + 3 * np.finfo(float).eps * abs(stop)))
