"""Small functions that are copied for the translations that call them, by `emit.python.helpers`.

A translation thus needs nothing of pyported's. Each function in this package has a name that starts
with an underscore, may use only NumPy, SciPy, a few standard modules and the others, and is copied
without its annotations. Keep each to a few lines that a student can read. A short function of
`pyported.compat` joins them if a module here gives it such a name.
"""

import ast
import inspect
import pkgutil
from functools import cache
from importlib import import_module

Definition = ast.FunctionDef | ast.ClassDef


@cache
def definitions() -> dict[str, Definition]:
    """Each function or class by its name, as it is copied."""
    found = {}
    for module in pkgutil.iter_modules(__path__):
        for name, function in vars(import_module(f"{__name__}.{module.name}")).items():
            is_code = inspect.isfunction(function) or inspect.isclass(function)
            if name.startswith("_") and is_code and name not in found:
                found[name] = _without_annotations(name, inspect.getsource(function))
    return found


def _without_annotations(name: str, source: str) -> Definition:
    [definition] = ast.parse(source).body
    assert isinstance(definition, Definition)
    definition.name = name
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return definition
