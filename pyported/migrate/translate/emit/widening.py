"""Octave's numbers are all doubles, but a NumPy array of integers cuts down what it is given."""

import ast

from pyported.migrate.kinds import NUMBER_TYPES, Type
from pyported.migrate.translate.emit.code import OWN, Code
from pyported.migrate.translate.emit.ops.convert import as_type
from pyported.migrate.translate.emit.scope import Scope

# Names whose presence makes a whole expression float.
_FLOAT_MAKERS = frozenset(
    "float zeros ones eye empty linspace logspace inf nan pi exp log sqrt sin cos mean std var "
    "linalg fft rand randn load inclusive_range magic".split()
)


def widened(scope: Scope, name: str, value: Code, is_new: bool = False) -> Code:
    """``value`` in the type that later assignments to the elements of ``name`` need.

    With ``is_new``, what ``name`` held so far has not been through here.
    """
    kind = value.kind
    is_count = name in scope.usage.counts
    if kind.type is Type.INT and not is_count and scope.usage.compounds(name, not kind.is_scalar):
        # Factorials and recurrences soon pass 2**63, where NumPy's integers wrap round.
        value = as_type(value, Type.FLOAT)
        kind = value.kind
    if kind.type not in NUMBER_TYPES or kind.is_scalar:
        return value
    for type_ in (Type.COMPLEX, Type.FLOAT):
        if scope.decided("type", name, type_) and NUMBER_TYPES.index(
            kind.type
        ) < NUMBER_TYPES.index(type_):
            return as_type(value, type_)
    if (
        kind.type is Type.FLOAT
        and scope.decided("takes fractions", name)
        and not _is_float(value.node, "" if is_new else name)
    ):
        # It comes from elsewhere, and a caller may well have passed integers.
        return as_type(value.having(kind.of(Type.INT)), Type.FLOAT).having(kind)
    return value


def _is_float(node: ast.expr, name: str) -> bool:
    """Whether ``node`` is sure to give floats, given that the variable ``name`` holds them."""
    match node:
        case ast.Constant(float()) | ast.BinOp(_, ast.Div()) | ast.List([]):
            return True
        case ast.Name(found) | ast.Attribute(_, found) if (
            found in _FLOAT_MAKERS or found == OWN + name
        ):
            return True
        case ast.Subscript(inner):
            return _is_float(inner, name)
        case ast.Call(ast.Name("len" | "int")) | ast.Attribute(_, "shape" | "size") | ast.Compare():
            return False
    inside = (
        getattr(child, "value", child) if isinstance(child, ast.keyword) else child
        for child in ast.iter_child_nodes(node)
    )
    return any(_is_float(child, name) for child in inside if isinstance(child, ast.expr))
