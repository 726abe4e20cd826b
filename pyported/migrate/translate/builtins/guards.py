"""Keep from an entry the values on which NumPy and Octave part. A proof spares the check."""

from pyported.migrate.kinds import SIZED_INTEGERS, Type
from pyported.migrate.translate.builtins.context import (
    assume,
    is_at_least,
    is_builtin,
    sole_assignment,
)
from pyported.migrate.translate.builtins.operands import whole
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.convert import provided
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

_WHOLE_TYPES = (Type.BOOL, Type.INT, *SIZED_INTEGERS)
_MAKE_FINITE = frozenset("eye hamming hanning hilb magic ones pascal rand randn zeros".split())
_MODEST = 1e20  # no product that fits on a line overflows, if its factors are below this


def finite(value: Code) -> Code:
    """``value``, or an error if it holds Inf or NaN, which each library spreads in its own way."""
    if value.kind.type in _WHOLE_TYPES or value.number is not None:
        return value
    return code("_finite({})", value, kind=value.kind, view_of=value)


def finite_argument(call: BuiltinCall, position: int, value: Code) -> Code:
    """Like `finite`, for a ``value`` that has the elements of the argument at ``position``."""
    return value if is_finite(call, position) else finite(value)


def is_finite(call: BuiltinCall, position: int) -> bool:
    """Whether the source proves that an argument holds neither Inf nor NaN."""
    if call.args[position].kind.type in _WHOLE_TYPES:
        return True
    return _is_finite(call, call.nodes[position], frozenset())


def _is_finite(call: BuiltinCall, node: tree.Expression, visited: frozenset[str]) -> bool:
    match node:
        case tree.Range():
            return True
        case tree.Transpose(_, operand):
            return _is_finite(call, operand, visited)
        case tree.Matrix(rows):
            return all(_is_finite(call, item, visited) for row in rows for item in row)
        case tree.Index(tree.Name(name), args) if is_builtin(call, name):
            if name == "linspace":
                return all(_is_modest(call, end) for end in args[:2])
            return name in _MAKE_FINITE
        case tree.Name(name) if name not in visited and (step := sole_assignment(call, name)):
            return _is_finite(call, step.value, visited | {name})  # a setting stays finite
    return _is_modest(call, node)


def _is_modest(call: BuiltinCall, node: tree.Expression) -> bool:
    """Whether ``node`` is simple arithmetic on counts and literals, such as ``2 * pi``."""
    match node:
        case tree.Number():
            return abs(node.value) < _MODEST
        case tree.Name(name) if name in call.scope.bindings:
            step = sole_assignment(call, name)
            if step and step.span in call.scope.usage.settings.spans:
                return _is_modest(call, step.value)
            return call.scope.bindings[name].kind.type in _WHOLE_TYPES
        case tree.Name("pi" | "e" | "i" | "j" as name):
            return is_builtin(call, name)
        case tree.Unary(_, operand):
            return _is_modest(call, operand)
        case tree.Binary("+" | "-" | "*" | ".*", left, right):
            return _is_modest(call, left) and _is_modest(call, right)
        case tree.Binary("/" | "./", left, tree.Number() as divisor):
            return abs(divisor.value) > 1 / _MODEST and _is_modest(call, left)
    return False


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
