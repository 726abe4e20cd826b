"""Turn what callers pass into float arrays of a known shape, or say why that cannot be done.

Cost functions run these on every call of an optimizer, so the usual case copies nothing.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyported.errors import ArgumentError
from pyported.values.predicates import is_sparse

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

_DOUBLE = np.dtype(np.float64)
_NOT_REAL = {"c": "complex numbers", "M": "dates", "m": "durations", "V": "records"}


def floats(value: ArrayLike, name: str) -> Floats:
    """``value`` as float64, of any shape. It may share memory with ``value``: never write to it."""
    if type(value) is np.ndarray and value.dtype is _DOUBLE:
        return value
    if isinstance(value, np.ndarray) and np.any(getattr(value, "mask", False)):
        raise ArgumentError(f"{name} has masked entries: fill or drop them first")
    if is_sparse(value):  # as load gives it
        value = value.toarray()
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biufO" and value is not None:
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{name} must be a rectangular array of real numbers") from error
    found = "None" if value is None else _NOT_REAL.get(array.dtype.kind, "text")
    raise ArgumentError(f"{name} must hold real numbers, not {found}")


def vector(value: ArrayLike, name: str, size: int | None = None, per: str = "") -> Floats:
    """A row, column or scalar as a 1-D array. ``size`` asks for one entry ``per`` something."""
    array = floats(value, name)
    if array.ndim != 1:
        if array.size and (array.ndim > 2 or (array.ndim == 2 and 1 not in array.shape)):
            raise ArgumentError(f"{name} must be a vector, but its shape is {array.shape}")
        array = array.ravel()
    if size is not None and len(array) != size:
        raise ArgumentError(f"{name} has {len(array)} entries but needs {size}, one for each {per}")
    return array


def matrix(value: ArrayLike, name: str, columns: int | None = None, why: str = "") -> Floats:
    """A 2-D array with at least one row. 1-D input is a column, unless it fits as one row."""
    array = floats(value, name)
    if array.ndim != 2:
        if array.ndim > 2:
            raise ArgumentError(f"{name} must be a matrix, but its shape is {array.shape}")
        array = array.reshape((1, array.size) if array.size == columns else (array.size, 1))
    if not array.size:
        raise ArgumentError(f"{name} is empty: its shape is {array.shape}")
    if columns is not None and array.shape[1] != columns:
        raise ArgumentError(f"{name} has {array.shape[1]} columns but needs {columns}, {why}")
    return array


def scalar(value: ArrayLike, name: str) -> float:
    """One finite number."""
    if type(value) is float or type(value) is int:
        number = float(value)
    else:
        array = floats(value, name)
        if array.size != 1:
            raise ArgumentError(f"{name} must be one number, but its shape is {array.shape}")
        number = array.item()
    if not math.isfinite(number):
        raise ArgumentError(f"{name} must be finite, not {number}")
    return number


def positive(value: ArrayLike, name: str) -> float:
    number = scalar(value, name)
    if number <= 0:
        raise ArgumentError(f"{name} must be positive, not {number:g}")
    return number


def non_negative(value: ArrayLike, name: str) -> float:
    number = scalar(value, name)
    if number < 0:
        raise ArgumentError(f"{name} must not be negative, but it is {number:g}")
    return number


def count(value: ArrayLike, name: str, least: int = 1) -> int:
    """A whole number, which may arrive as a float or a 1x1 array, as it does from a .mat file."""
    number = scalar(value, name)
    if number < least or not number.is_integer():
        raise ArgumentError(f"{name} must be a whole number of at least {least}, not {number:g}")
    return int(number)


def require_binary(array: NDArray[Any], name: str) -> None:
    wrong = array.astype(bool) != array
    if np.count_nonzero(wrong):
        raise ArgumentError(f"{name} must hold only 0 and 1, but it holds {array[wrong][0]:g}")


def require_finite(array: Floats, name: str) -> None:
    if not np.isfinite(array).all():
        raise ArgumentError(f"{name} holds NaN or Inf: remove or fill in those values")


def positions(labels: Floats, name: str, highest: int) -> Indices:
    """Labels 1..highest as positions counted from 0."""
    return whole_labels(labels, name, highest) - 1


def whole_labels(labels: NDArray[Any], name: str, highest: int) -> Indices:
    """A vector of labels 1..highest as integers. It may share memory with ``labels``."""
    if labels.size and not (
        # argmin takes half the time of min, and finds NaN too.
        labels[labels.argmin()] >= 1
        and labels[labels.argmax()] <= highest
        and (labels.dtype.kind != "f" or not np.count_nonzero(np.rint(labels) != labels))
    ):
        wrong = np.rint(labels).clip(1, highest) != labels
        raise ArgumentError(
            f"{name} must hold whole numbers from 1 to {highest}, counted from 1 as in Octave, "
            f"but it holds {labels[wrong][0]:g}"
        )
    return labels.astype(np.intp, copy=False)


def examples(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """A matrix with a row for each example, and a vector with an entry for each."""
    X = matrix(X, "X")
    return X, vector(y, "y", len(X), "row of X")


def validation_set(Xval: ArrayLike, yval: ArrayLike, X: Floats) -> tuple[Floats, Floats]:
    """Further examples, with as many columns as the training set X."""
    Xval = matrix(Xval, "Xval", X.shape[1], "like X")
    return Xval, vector(yval, "yval", len(Xval), "row of Xval")


def regression(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike
) -> tuple[Floats, Floats, Floats, tuple[int, ...]]:
    """X, y and a 1-D theta that fit together, and the shape that theta came in."""
    given = floats(theta, "theta")
    theta = given if given.ndim == 1 else vector(given, "theta")
    X = matrix(X, "X", len(theta), "one for each entry of theta, the intercept included")
    return X, vector(y, "y", len(X), "row of X"), theta, given.shape


def penalty(lambda_: ArrayLike, parameters: int) -> float | Floats:
    """One penalty for all the parameters, or one for each."""
    if isinstance(lambda_, float | int):
        return non_negative(lambda_, "lambda_")
    weights = floats(lambda_, "lambda_")
    if weights.size == 1:
        return non_negative(weights, "lambda_")
    weights = vector(weights, "lambda_", parameters, "parameter, the intercept included")
    require_finite(weights, "lambda_")
    non_negative(weights.min(), "every entry of lambda_")
    return weights


def row_blocks(rows: int, columns: int, elements: int = 2**16) -> list[slice]:
    """Slices that cut a matrix into pieces small enough to work on in the processor's cache."""
    if rows * columns <= elements:
        return [slice(None)]
    height = max(elements // columns, 16)
    return [slice(start, start + height) for start in range(0, rows, height)]
