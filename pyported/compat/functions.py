"""Functions as values."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

# NumPy's functions that have an Octave function's name and give its results.
_ALIKE = """abs ceil conj cos cosh exp expm1 floor hypot imag isfinite isinf isnan real sign sin
    sinh tan tanh"""
_BUILT_IN = {
    **{name: getattr(np, name) for name in _ALIKE.split()},
    **{name: getattr(np.emath, name) for name in ("log", "log10", "sqrt")},  # complex below zero
}


def first_output(result: Any) -> Any:
    """The first output of a function that may have returned one or several."""
    return result[0] if isinstance(result, tuple) else result


def function_named(function: str | Callable[..., Any]) -> Any:
    """What ``feval`` calls. A name is looked up among the translated files, then in NumPy.

    Raises ArithmeticError unless NumPy's function is known to equal Octave's.
    """
    if callable(function):
        return function
    try:
        return getattr(import_module(function), function)
    except ModuleNotFoundError:
        if function not in _BUILT_IN:
            raise ArithmeticError(f"cannot call {function!r} by name; pass a function") from None
        return _BUILT_IN[function]


def function_text(function: Any) -> str:
    """``func2str``. A function that was written in Python gives its name, or the names it uses."""
    if hasattr(function, "text"):
        if function.text is None:
            raise ArithmeticError("the text of a function with brackets or quotes is not known")
        return str(function.text)
    if function.__name__ != "<lambda>":
        return str(function.__name__)
    return "@() " + " ".join(function.__code__.co_names)
