"""Copy a rule or helper into a handout as source text, with all that it uses and no solution.

Copying its whole file would hand out the solutions and mistakes defined beside it. A pickle could
not be read by the instructor, or loaded by another version of Python.
"""

import ast
import sys
import textwrap
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np

from pyported.assignments import Assignment
from pyported.assignments.error_location import place_of
from pyported.errors import AssignmentError
from pyported.recording.sandboxed.run_driver import definition_of
from pyported.values.text import case_literal, container_literal

_PLAIN = (type(None), bool, int, float, complex, str, np.generic, np.ndarray)


def _is_installed(module: ModuleType) -> bool:
    """Whether the module is a library, which a student can import too."""
    package = module.__name__.partition(".")[0]
    if package == "pyported":
        return not module.__name__.startswith("pyported.assignments.loaded_")
    if package in sys.stdlib_module_names:
        return True
    folders = Path(getattr(module, "__file__", None) or "").parts
    return "site-packages" in folders or "dist-packages" in folders


class Excerpts:
    """Writes functions and data as expressions, and gathers the ``definitions`` that they need."""

    def __init__(self, assignment: Assignment) -> None:
        self.definitions: list[str] = []
        self._secrets = [
            function.solution for function in assignment.functions if function.solution
        ]
        self._graded = {function.name for function in assignment.functions}
        self._makers: dict[FunctionType, str] = {}  # the definition that returns each copy
        self._copying: list[FunctionType] = []  # each is needed by the one before it

    def expression(self, value: object) -> str:
        """Python text that gives ``value``, when it is placed below the ``definitions``.

        Raises AssignmentError if the value uses a solution, or anything that cannot be copied.
        """
        if isinstance(value, _PLAIN):
            return case_literal(value)
        if text := container_literal(value, self.expression):
            return text
        if isinstance(value, partial):
            args, keywords = map(self.expression, ((value.func, *value.args), value.keywords))
            return f"import_module('functools').partial(*{args}, **{keywords})"
        if isinstance(value, ModuleType) and _is_installed(value):
            return f"import_module({value.__name__!r})"
        return self._callable(value)

    def _callable(self, value: object) -> str:
        name = getattr(value, "__qualname__", getattr(value, "__name__", ""))
        module = sys.modules.get(getattr(value, "__module__", None) or "numpy")
        if module and _is_installed(module) and getattr(module, name, None) is value:
            return f"import_module({module.__name__!r}).{name}"
        if name in self._graded or any(value is secret for secret in self._secrets):
            raise self._refusal(value, "uses the solution: compare with `expected` instead")
        if not isinstance(value, FunctionType) or value in self._copying:
            what = name or type(value).__name__
            raise self._refusal(value, f"uses {what}: keep to plain functions and data")
        if value not in self._makers:
            self._copy(value)
        return f"{self._makers[value]}()"

    def _copy(self, function: FunctionType) -> None:
        """Define a maker: a function that sets the names that ``function`` uses and returns it."""
        code = function.__code__
        node = definition_of(code)
        if node is None:
            raise self._refusal(function, "has no source to copy: make it a plain function")
        self._copying.append(function)
        node.args.defaults = [ast.Name(self.expression(v)) for v in function.__defaults__ or ()]
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        scope = function.__globals__ | dict(zip(code.co_freevars, cells, strict=True))
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} & scope.keys()
        used -= {*code.co_varnames, *code.co_cellvars, code.co_name}
        lines = [f"{name} = {self.expression(scope[name])}" for name in sorted(used)]
        if isinstance(node, ast.Lambda):
            lines.append(f"return {ast.unparse(node)}")
        else:
            lines += [ast.unparse(node), f"return {node.name}"]
        self._copying.pop()
        maker = self._makers[function] = f"make_function_{len(self._makers) + 1}"
        self.definitions.append(f"def {maker}():\n" + textwrap.indent("\n".join(lines), "    "))

    def _refusal(self, value: object, cause: str) -> AssignmentError:
        user = self._copying[-1] if self._copying else value
        return AssignmentError(f"{place_of(user)}: a handout needs this function, but it {cause}")
