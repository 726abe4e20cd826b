"""Small functions that are copied for the translations that call them, by `emit.python.helpers`.

A translation thus needs nothing of pyported's. Each function in this package has a name that starts
with an underscore, may use only NumPy, SciPy, a few standard modules and the others, and is copied
without its annotations. Keep each to a few lines that a student can read. A short function of
`pyported.compat` joins them if a module here gives it such a name. Write `import scipy`, which
loads no part of it: every migration imports these modules.
"""

import ast
import copy
import inspect
import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

Definition = ast.FunctionDef | ast.ClassDef


@cache
def definitions() -> dict[str, Definition]:
    """Each function or class by its name, as it is copied."""
    found = {}
    functions: dict[str, Any] = {}
    for module in pkgutil.iter_modules(__path__):
        members: dict[str, Any] = vars(import_module(f"{__name__}.{module.name}"))
        for name, function in members.items():
            is_code = bool(inspect.isfunction(function) or inspect.isclass(function))
            if not (name.startswith("_") and is_code):
                continue
            if functions.setdefault(name, function) is not function:
                raise ValueError(f"the helper {name} is defined twice")
            if name not in found:
                definition = _defined_in(function.__module__)[function.__name__]
                found[name] = _without_annotations(name, copy.copy(definition))
    return found


@cache
def _defined_in(module: str) -> dict[str, Definition]:
    """Far quicker than ``inspect.getsource`` for each."""
    body = ast.parse(inspect.getsource(import_module(module))).body
    return {node.name: node for node in body if isinstance(node, Definition)}


def _without_annotations(name: str, definition: Definition) -> Definition:
    definition.name = name
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return definition
