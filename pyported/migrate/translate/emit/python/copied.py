"""The functions of `standalone` that a translation calls, as a part of its module."""

import ast
import inspect
from collections.abc import Set
from functools import cache

from pyported.migrate.translate import standalone
from pyported.migrate.translate.emit.python.naming import library_names
from pyported.migrate.translate.emit.python.nodes import Verbatim


@cache
def _definitions() -> dict[str, ast.FunctionDef]:
    module = ast.parse(inspect.getsource(standalone))
    for node in ast.walk(module):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}


def standalone_functions(used: Set[str]) -> list[ast.stmt]:
    """The definitions of those among the names ``used``, and of those that they call in turn."""
    definitions = _definitions()
    wanted = [name for name in definitions if name in used]
    for name in wanted:
        wanted += sorted(library_names(definitions[name]) & definitions.keys() - set(wanted))
    return [Verbatim(ast.unparse(definitions[name])) for name in definitions if name in wanted]
