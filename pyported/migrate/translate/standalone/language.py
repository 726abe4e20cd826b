"""Where Octave's operators and assignments are stricter than NumPy's, or follow other rules."""

from typing import Any

import numpy as np

from pyported.migrate.translate.standalone.checks import _power, _real


def _logical(x: Any) -> Any:
    """Return whether each element of x is not 0. NaN is neither true nor false."""
    if x != x if isinstance(x, float) else np.any(x != x):
        raise ValueError("NaN is neither true nor false")
    return x != 0


def _flag(value: Any) -> bool:
    """Return value as True or False. It must be one number or boolean."""
    return bool(_logical(_real(value)))


def _no_nan(product: Any) -> Any:
    """Return a product with a diagonal matrix. Octave's zeros stay 0 beside Inf or NaN."""
    if np.isnan(product).any():
        raise ArithmeticError("expected no Inf or NaN in a product with a diagonal matrix")
    return product


def _provided(value: Any, condition: bool, message: str) -> Any:
    """Return value if condition holds. This serves where there is no place for an assert."""
    if not condition:
        raise ArithmeticError(message)
    return value


def _store(array: Any, index: Any, values: Any) -> None:
    """Set array[index] to values. Unlike NumPy, this repeats nothing but a single number."""
    shape = array[index].shape
    sizes = [[size for size in each if size != 1] for each in (shape, values.shape)]
    if values.size == 1:
        array[index] = values.item()
    elif sizes[0] == sizes[1]:
        array[index] = values.reshape(shape).copy()  # it may be a view of array
    elif values.size or 0 not in shape:
        raise ArithmeticError(f"cannot store values of shape {values.shape} in shape {shape}")


def _complex_power(base: Any, exponent: Any) -> Any:
    """Return base ** exponent, which is complex for a root of a negative number."""
    is_root = (np.imag(base) == 0) & (np.real(base) < 0) & (exponent != np.floor(exponent))
    is_real = np.all(np.isreal(base))
    if np.any(is_root) and not is_real:
        raise ArithmeticError("among complex numbers, the sign of a zero would choose the root")
    if is_real and not np.any(is_root):
        result = np.asarray(_power(np.real(base), exponent))
    else:
        size = np.abs(base) ** exponent
        angle = np.where(exponent == 0, 0, np.angle(np.add(base, 0j)))
        result = np.array(size * np.cos(angle * exponent), complex)
        result.imag = np.where(angle == 0, 0, size * np.sin(angle * exponent))
    if result.ndim and np.isinf(result).any():
        raise ArithmeticError("among complex numbers, NumPy would spread this Inf as NaN")
    return result[()]


def _error(identifier: str, message: str) -> ValueError:
    """Return an error that has an identifier, such as "bisect:noRoot"."""
    error = ValueError(message)
    vars(error)["identifier"] = identifier
    return error
