"""Functions as values."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np


def first_output(result: Any) -> Any:
    """The first output of a function that may have returned one or several."""
    return result[0] if isinstance(result, tuple) else result


def function_named(function: str | Callable[..., Any]) -> Any:
    """What ``feval`` calls. A name is looked up among the translated files, then in NumPy."""
    if callable(function):
        return function
    try:
        return getattr(import_module(function), function)
    except ModuleNotFoundError:
        return getattr(np, function)


def function_text(function: Any) -> str:
    """Stands in for ``func2str``: a function's name, or the names that a lambda uses."""
    if function.__name__ != "<lambda>":
        return str(function.__name__)
    return "@() " + " ".join(function.__code__.co_names)
