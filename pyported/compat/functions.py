"""Functions as values."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np


def first_output(result: Any) -> Any:
    """The first output of a function that may have returned one or several."""
    return result[0] if isinstance(result, tuple) else result


def function_named(function: str | Callable[..., Any]) -> Any:
    """What ``feval`` calls: a function, or the one of that name in the folder or else in NumPy."""
    if callable(function):
        return function
    try:
        return getattr(import_module(function), function)
    except ModuleNotFoundError:
        return getattr(np, function)


def function_text(function: Any) -> str:
    """A function's name or, of a lambda, the names that it uses, which ``func2str`` shows."""
    if function.__name__ != "<lambda>":
        return str(function.__name__)
    return "@() " + " ".join(function.__code__.co_names)
