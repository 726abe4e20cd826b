"""Prove from the source that a value holds neither Inf nor NaN, by a limit on its magnitude."""

import math

from pyported.migrate.kinds import SIZED_INTEGERS, Type
from pyported.migrate.translate.builtins.context import is_builtin, sole_assignment
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

WHOLE_TYPES = (Type.BOOL, Type.INT, *SIZED_INTEGERS)
_MODEST = 1e20  # the limit of a count, and of a script's constant however it is edited
_LARGEST = 1e300
_MOST_STEPS = 200  # expressions to look at for one value
_CONSTANTS = frozenset({"pi", "e", "i", "j"})
_MAKE_MODEST = frozenset(
    "eye hamming hanning hilb length magic numel ones rand randn size zeros".split()
)
_KEEP_LIMITS = frozenset("abs fliplr flipud imag linspace real".split())
_WAVES = frozenset({"cos", "sin"})


def is_finite(call: BuiltinCall, position: int) -> bool:
    """Whether the source proves that an argument holds neither Inf nor NaN."""
    if call.args[position].kind.type in WHOLE_TYPES:
        return True
    return _Limits(call).of(call.nodes[position]) < _LARGEST


class _Limits:
    """Each limit is Inf where nothing is proven. None is below 1, so none is ever NaN."""

    def __init__(self, call: BuiltinCall) -> None:
        self._call, self._steps = call, 0

    def of(self, node: tree.Expression) -> float:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            return math.inf
        match node:
            case tree.Number():
                return max(abs(node.value), 1)
            case tree.Name(name):
                return self._of_name(name, is_read_here=self._is_in_call(node))
            case tree.Range(start, _, stop):  # Python raises an error for an endless one
                return min(max(self.of(start), self.of(stop)), _LARGEST / 2)
            case tree.Unary(_, operand) | tree.Transpose(_, operand):
                return self.of(operand)
            case tree.Matrix(rows):
                items = (item for row in rows for item in row if not _is_modest_literal(item))
                return max([_MODEST, *map(self.of, items)])
            case tree.Binary():
                return self._of_operation(node)
            case tree.Index(tree.Name(name), args) if is_builtin(self._call, name):
                return self._of_call(name, args)
        return math.inf

    def _of_name(self, name: str, is_read_here: bool) -> float:
        if is_builtin(self._call, name):
            return math.pi if name in _CONSTANTS else math.inf
        binding = self._call.scope.bindings.get(name)
        is_whole = binding is not None and binding.kind.type in WHOLE_TYPES
        # Its kind here says nothing of another value that it had where it was read.
        if is_whole and (is_read_here or self._has_one_value(name)):
            return _MODEST
        step = sole_assignment(self._call, name)
        if step is None or len(step.targets) > 1:
            return math.inf
        is_setting = step.span in self._call.scope.usage.settings.spans
        return max(self.of(step.value), _MODEST if is_setting else 1)

    def _is_in_call(self, node: tree.Node) -> bool:
        return self._call.node.span.start <= node.span.start < self._call.node.span.end

    def _has_one_value(self, name: str) -> bool:
        scope = self._call.scope
        return scope.usage.assignments[name] + (name in scope.parameters) <= 1

    def _of_operation(self, node: tree.Binary) -> float:
        match node:
            case tree.Binary("+" | "-", left, right):
                return self.of(left) + self.of(right)
            case tree.Binary("*" | ".*", left, right):
                return self.of(left) * self.of(right)
            case tree.Binary("/" | "./", left, tree.Number() as divisor) if divisor.value:
                return self.of(left) * max(1 / abs(divisor.value), 1)
        return math.inf

    def _of_call(self, name: str, args: tuple[tree.Expression, ...]) -> float:
        if name in _MAKE_MODEST:
            return _MODEST
        if name in _KEEP_LIMITS and args:
            return max(map(self.of, args[:2]))
        if name in _WAVES and len(args) == 1 and self._is_real(args[0]):
            return 1 if self.of(args[0]) < _LARGEST else math.inf
        return math.inf

    def _is_real(self, node: tree.Expression) -> bool:
        """The sine of a complex number has no limit."""
        for inner in tree.walk(node):
            if isinstance(inner, tree.Number) and isinstance(inner.value, complex):
                return False
            if isinstance(inner, tree.Name) and not self._is_real_name(inner.id):
                return False
        return True

    def _is_real_name(self, name: str) -> bool:
        if is_builtin(self._call, name):
            return name not in ("i", "j")
        binding = self._call.scope.bindings.get(name)
        return binding is not None and binding.kind.type in (Type.FLOAT, *WHOLE_TYPES)


def _is_modest_literal(node: tree.Expression) -> bool:
    number = node.operand if isinstance(node, tree.Unary) else node
    return isinstance(number, tree.Number) and abs(number.value) < _MODEST
