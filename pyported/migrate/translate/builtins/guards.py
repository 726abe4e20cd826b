"""Keep from an entry the values on which NumPy and Octave part. A proof spares the check."""

from pyported.migrate.translate.builtins.context import (
    assume,
    is_at_least,
)
from pyported.migrate.translate.builtins.magnitudes import WHOLE_TYPES, is_finite
from pyported.migrate.translate.builtins.operands import whole
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.convert import provided
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree


def finite(value: Code) -> Code:
    """``value``, or an error if it holds Inf or NaN, which each library spreads in its own way."""
    if value.kind.type in WHOLE_TYPES or value.number is not None:
        return value
    return code("_finite({})", value, kind=value.kind, view_of=value)


def finite_argument(call: BuiltinCall, position: int, value: Code) -> Code:
    """Like `finite`, for a ``value`` that has the elements of the argument at ``position``."""
    return value if is_finite(call, position) else finite(value)


def checked(call: BuiltinCall, value: Code, test: str, *others: Code, message: str) -> Code:
    """``value``, once ``test`` of it and ``others`` holds. Where it can be, that is asserted."""
    value = call.scope.temporary(value, "values")
    if assume(call, test, value, *others, message=message):
        return value
    return provided(value, code(test, value, *others), message)


def has_at_least(call: BuiltinCall, position: int, count: int) -> bool:
    """Whether the source proves that an argument has ``count`` elements or more."""
    value = call.args[position]
    if value.parts or (value.kind.is_scalar and not value.kind.nullable):
        return (len(value.parts) or 1) >= count
    size = tree.Index(tree.Name("numel"), (call.nodes[position],))
    return call.scope.is_at_least(size, count, at=call.node)


def with_elements(call: BuiltinCall, position: int, value: Code) -> Code:
    """``value``, which has the elements of an argument, or an error if there are none."""
    if has_at_least(call, position, 1):
        return value
    return code("_not_empty({})", value, kind=value.kind, view_of=value)


def not_single(call: BuiltinCall, position: int, vector: Code) -> Code:
    """An argument that orients the result. With one element, it is neither row nor column."""
    if call.node.span in call.scope.usage.either_way or has_at_least(call, position, 2):
        return vector
    return checked(call, vector, "len({}) != 1", message=f"{call.name} needs several elements")


def at_least(call: BuiltinCall, position: int, least: int) -> Code:
    """A whole argument, for which Octave raises an error below ``least``."""
    count = whole(call.args[position])
    if is_at_least(call, position, least):
        return count
    return code("_within({}, {}, np.inf)", count, least, kind=count.kind)
