"""Who is at fault when a part's rule raises an error."""

import numpy as np

from pyported.values import OctaveValue
from pyported.values.predicates import is_numeric_array
from pyported.values.text import describe

# What NumPy and Python raise for a value of the wrong size or kind.
_MISFITS = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


def answer_explains(
    error: BaseException, expected: tuple[OctaveValue, ...], actual: tuple[OctaveValue, ...]
) -> bool:
    """Whether the rule asserted something, or met an output of a form that it need not handle."""
    if isinstance(error, AssertionError):
        return True
    return isinstance(error, _MISFITS) and list(map(_form, expected)) != list(map(_form, actual))


def _form(value: OctaveValue) -> object:
    if is_numeric_array(value):
        return value.shape, value.dtype.kind, bool(np.isfinite(value).all())
    return str if isinstance(value, str) else describe(value)
