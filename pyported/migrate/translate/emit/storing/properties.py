"""MATLAB's ``h.LineWidth = 2``, which means ``set(h, 'LineWidth', 2)``."""

import ast

from pyported.migrate.kinds import Type
from pyported.migrate.translate.emit.code import Code
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.syntax import tree


def store_property(expressions: Expressions, node: tree.Assign) -> list[ast.stmt] | None:
    """The statements for ``node`` if it sets a property of a graphics handle, and else None."""
    handle, names = node.targets[0], list[str]()
    while isinstance(handle, tree.Field):
        names.insert(0, handle.name)
        handle = handle.base
    if not names or not isinstance(handle, tree.Name) or node.op != "=" or node.targets[1:]:
        return None
    binding = expressions.scope.bindings.get(handle.id)
    if binding is None or binding.kind.type is not Type.GRAPHICS:
        return None
    args = handle, tree.String(".".join(names)), node.value
    steps = expressions.effect(tree.Index(tree.Name("set"), args, span=node.span))
    steps = [steps] if isinstance(steps, Code) else steps
    return [ast.Expr(step.node) if isinstance(step, Code) else step for step in steps]
