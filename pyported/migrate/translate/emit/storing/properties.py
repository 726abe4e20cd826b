"""Assignments that involve graphics handles."""

import ast

from pyported.migrate.kinds import Kind, Type
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops.graphics import list_kind
from pyported.migrate.translate.emit.ops.indexing import along_vector
from pyported.migrate.translate.emit.storing.store import Store
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree


def store_property(expressions: Expressions, node: tree.Assign) -> list[ast.stmt] | None:
    """MATLAB's ``h.LineWidth = 2``, which means ``set(h, 'LineWidth', 2)``. None for any other."""
    handle, names = node.targets[0], list[str]()
    while isinstance(handle, tree.Field):
        names.insert(0, handle.name)
        handle = handle.base
    variable = handle.base if isinstance(handle, tree.Index) else handle
    if not names or not isinstance(variable, tree.Name) or node.op != "=" or node.targets[1:]:
        return None
    binding = expressions.scope.bindings.get(variable.id)
    if binding is None or binding.kind.type is not Type.GRAPHICS:
        return None
    args = handle, tree.String(".".join(names)), node.value
    steps = expressions.effect(tree.Index(tree.Name("set"), args, span=node.span))
    steps = [steps] if isinstance(steps, Code) else steps
    return [ast.Expr(step.node) if isinstance(step, Code) else step for step in steps]


def store_handle(store: Store, place: Code, step: tree.Index, handle: Code) -> Kind:
    """``h(k) = plot(...)``. Until now ``place`` may have held zeros, or nothing."""
    if place.kind.rank != 1:
        template = "[{}]" if place.kind.is_scalar else "list({}.flat)"
        place = store.replace(place, code(template, place, kind=list_kind([place])))
    indices = store.expressions.subscripts(place, step.args, may_extend=True)
    index = along_vector(place.kind, indices)
    if index is None or index.mode != "one":
        raise Refusal("storing graphics handles in several rows and columns, or several at once")
    kind = list_kind([place, handle])
    if index.appends:
        longer = code("[*{}, *{}]" if handle.kind.rank else "[*{}, {}]", place, handle)
    else:
        one = code("{}[0]", handle) if handle.kind.rank else handle
        longer = code("_with_item({}, {}, {})", place, index.code, one)
    return store.replace(place, longer.having(kind)).kind
