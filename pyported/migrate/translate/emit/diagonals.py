"""Octave's diagonal and permutation matrices, such as ``eye(n)`` and the ``S`` of ``svd``.

Octave multiplies by one without touching its zeros, where NumPy makes NaN of 0 times Inf or NaN.
So values that may be held in that way have `Property.DIAGONAL`, and their products are checked.
"""

import ast
from dataclasses import replace

from pyported.migrate.kinds import Form, Kind, Property, Type
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.table import BuiltinCall

_MAKERS = frozenset({"diag", "eye"})
_KEEPERS = frozenset(
    "abs ctranspose double expm imag inv inverse kron pinv real sqrt sqrtm transpose".split()
)
# The outputs, from 0, that are diagonal or a permutation if several are asked for.
_OUTPUTS = {"eig": 1, "eigs": 1, "lu": 2, "qr": 2, "svd": 1, "svds": 1}


def is_diagonal(value: Code) -> bool:
    return value.kind.has(Property.DIAGONAL)


def marked(value: Code) -> Code:
    return replace(value, kind=_marked(value.kind))


def _marked(kind: Kind) -> Kind:
    if kind.form is not Form.MATRIX:
        return kind
    return replace(kind, properties=kind.properties | {Property.DIAGONAL})


def of_call(call: BuiltinCall, result: Code) -> Code:
    """The result of a built-in, marked if it may be diagonal."""
    if call.name in _MAKERS or (call.name in _KEEPERS and any(map(is_diagonal, call.args))):
        is_product = call.name == "kron" and is_diagonal(call.args[0])
        return marked(_checked(result) if is_product else result)
    position = _OUTPUTS.get(call.name)
    if position is None or result.kind.type is not Type.OUTPUTS:
        return result
    items = [_marked(x) if k == position else x for k, x in enumerate(result.kind.items)]
    parts = [marked(x) if k == position else x for k, x in enumerate(result.parts)]
    return replace(result, kind=replace(result.kind, items=tuple(items)), parts=tuple(parts))


def of_operation(op: str, left: Code, right: Code, result: Code) -> Code:
    """The ``result`` of ``left op right``, checked and marked if an operand may be diagonal."""
    others = [side for side in (left, right) if not is_diagonal(side)]
    if op in ("+", "-") and not others:
        return marked(result)
    if len(others) == 2 or op not in ("*", "/", "\\", "^"):
        return result
    if not (others and _keeps_zeros(op, others[0])):
        result = _scaled_identity(op, left, right, result.kind) or _checked(result)
    return marked(result) if all(side.kind.is_scalar for side in others) else result


def _scaled_identity(op: str, left: Code, right: Code, kind: Kind) -> Code | None:
    """``s * eye(n)`` with no product, so that nothing need be checked."""
    for scale, identity in ((left, right), (right, left)):
        match identity.node:
            case ast.Call(ast.Attribute(ast.Name("np"), "eye"), [size], []) if op == "*":
                if scale.kind.is_scalar and not scale.kind.nullable:
                    return code("np.diag(np.full({}, {}))", size, scale, kind=kind)
    return None


def _keeps_zeros(op: str, operand: Code) -> bool:
    """Whether ``operand`` is sure to leave the zeros of the other one as they are."""
    if op == "*":
        return operand.number is not None or operand.kind.type in (Type.BOOL, Type.INT)
    return op != "^" and bool(operand.number)


def _checked(product: Code) -> Code:
    return code("_no_nan({})", product, kind=product.kind)
