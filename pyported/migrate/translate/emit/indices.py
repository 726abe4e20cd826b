"""Indices that Octave rejects and NumPy would take: below 1, fractions, and ranges past the end.

Each is proven not to occur, or else raises an error in Python too.
"""

import ast
from dataclasses import replace

from pyported.migrate.kinds import INT, Form, Type
from pyported.migrate.translate.emit.code import Code, Steps, code, constant, plus, split_constant
from pyported.migrate.translate.emit.ops.convert import as_number, require_rank
from pyported.migrate.translate.emit.ops.operators import binary
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.ops.subscripts import Subscript, falling_slice, subscript
from pyported.migrate.translate.emit.python.nodes import CommentLine, variables_in
from pyported.migrate.translate.emit.scope import Scope
from pyported.syntax import tree

_ONE = tree.Number("1")
_LOOK_BACK = 20  # statements, in search of a weaker assertion


class Dimension:
    """One dimension of an array, which is ``size`` long, or ``end`` in the source."""

    def __init__(self, scope: Scope, size: Code, end: tree.Expression, may_extend: bool) -> None:
        self._scope, self._size, self._end, self._may_extend = scope, size, end, may_extend

    def subscript(self, node: tree.Expression, index: Code) -> Subscript:
        """``index``, which is the value of ``node``, as NumPy takes it."""
        index = index if index.kind.type is Type.BOOL else as_number(index)
        plain = subscript(index, self._size)
        if index.kind.type is Type.BOOL or plain.mode == "mask":
            return plain
        if self._is_the_only_one(node, index):
            return subscript(constant(1), self._size)
        if steps := steps_of(index):
            return self._range(node, index, steps)
        if index.kind.type is Type.INT or index.kind.is_whole:
            from_end = plain.mode == "one" and index.number is None and (plain.code.number or 0) < 0
            if from_end or self._holds(node, node, _ONE):
                return plain
            if index.kind.is_scalar and (self._is_last(node) or self._is_asserted(node, index)):
                return plain
        return _checked_as_it_runs(index)

    def _is_the_only_one(self, node: tree.Expression, index: Code) -> bool:
        """Whether the dimension has a size of 1, and ``index`` is proven or asserted to be 1."""
        if self._size.number != 1 or self._may_extend or not index.kind.is_scalar:
            return False
        if self._holds(node, node, _ONE) and self._holds(node, _ONE, node):
            return True
        return self._scope.check(binary("==", index, constant(1)), "this index must be 1")

    def _is_last(self, node: tree.Expression) -> bool:
        """Such an index is below 1 only in an empty array, where Python raises an error too."""
        is_last = self._holds(node, node, self._end)
        if is_last and self._scope.prelude is not None and not self._scope.tries:
            self._scope.learn(self._without_end(tree.Binary("-", node, _ONE)))
        return is_last

    def _range(self, node: tree.Expression, index: Code, steps: Steps) -> Subscript:
        first, last = _ends(node)
        is_rising = steps.step > 0
        low, high = (first, last) if is_rising else (last, first)
        lowest = steps.start if is_rising else plus(steps.stop, 1)
        # A slice that starts a fixed way from the end is cut short, and so needs the check too.
        if not (self._holds(node, node, _ONE) or self._is_asserted(low, lowest)):
            return _checked_as_it_runs(index)
        if is_rising and not self._cannot_wrap(node, last, plus(steps.stop, -1)):
            stop = code("max({}, 0)", plus(steps.stop, -1), kind=INT)
            index = Steps(steps.start, plus(stop, 1), steps.step).written(form=index.kind.form)
        result = subscript(index, self._size)
        if result.mode != "slice" and first is not node and self._starts_inside(node, first):
            result = falling_slice(index, steps, self._holds(node, last, tree.Number("2")))
        if result.mode != "slice" or self._holds(node, self._end, high):
            return result
        if self._may_extend:
            return replace(result, may_overrun=True)
        highest = plus(steps.stop, -1) if is_rising else steps.start
        if abs(steps.step) == 1 and is_within(self._scope, highest, self._size):
            self._scope.learn(self._without_end(tree.Binary("-", self._end, high)))
            return result
        return Subscript("list", steps.shifted(constant(1), -1).written(form=index.kind.form))

    def _starts_inside(self, node: tree.Expression, first: tree.Expression) -> bool:
        """Whether a range starts below 1 only in an empty array, where any slice is empty."""
        return self._holds(node, first, _ONE) or self._holds(node, first, self._end)

    def _cannot_wrap(self, node: tree.Expression, last: tree.Expression, stop: Code) -> bool:
        """Whether a slice that ends at ``stop`` is empty whenever Octave's range is."""
        match last:
            case tree.End() | tree.Binary("-", tree.End(), tree.Number()):
                return True
        before_end = tree.Binary("-", self._end, _ONE)  # -1 only in an empty array
        if self._holds(node, last, tree.Number("0")) or self._holds(node, last, before_end):
            return True
        # A function must serve a count of 0, but no count is negative, and a script's is not 0.
        is_absurd = split_constant(stop.node)[1] >= (0 if self._scope.function else -2)
        return is_absurd and self._is_asserted(tree.Binary("+", last, _ONE), plus(stop, 1))

    def _holds(self, at: tree.Node, larger: tree.Expression, smaller: tree.Expression) -> bool:
        gap = self._without_end(tree.Binary("-", larger, smaller))
        return self._scope.is_at_least(gap, 0, at=at, is_whole=True)

    def _without_end(self, node: tree.Expression) -> tree.Expression:
        """``node`` with the size in the place of each ``end`` that is this dimension's."""
        match node:
            case tree.End():
                return self._end
            case tree.Index(tree.Name(name)) if name not in self._scope.bindings:
                pass
            case tree.Index() | tree.CellIndex():
                return node
        return tree.map_children(node, self._without_end)  # type: ignore[arg-type]

    def _is_asserted(self, node: tree.Expression, value: Code) -> bool:
        """Assert that ``value`` is at least 1, if it is simple enough to write twice."""
        rest, offset = split_constant(value.node)
        if rest is None or not (Code(rest).is_variable or str(Code(rest)) == str(self._size)):
            return False
        test = code("{} >= {}", rest, 1 - offset)
        if not _asserted(self._scope, test):
            return False
        self._scope.learn(self._without_end(tree.Binary("-", node, _ONE)))
        return True


def is_within(scope: Scope, highest: Code, size: Code) -> bool:
    """Assert that a range ends inside its array, and say whether that was possible."""
    match highest.node:
        case ast.Call(ast.Name("max"), [stop, ast.Constant(0)]):  # no size is below 0
            highest = Code(stop, INT)
    return _asserted(scope, binary(">=", size, highest))


def _asserted(scope: Scope, test: Code) -> bool:
    is_possible = scope.check(test, before_loops=True)
    for block in (scope.prelude or [], *(around for _, around in scope.plain_loops)):
        _drop_weaker(block)
    return is_possible


def _drop_weaker(block: list[ast.stmt]) -> None:
    """If ``block`` ends with ``assert n >= 2``, put that in the place of ``assert n >= 1``."""
    if not block or not (last := _least(block[-1])):
        return
    for position in reversed(range(max(len(block) - _LOOK_BACK, 0), len(block) - 1)):
        step = block[position]
        if (earlier := _least(step)) and earlier[0] == last[0]:
            stronger = max(step, block.pop(), key=lambda each: _least(each) or ())
            block[position] = stronger
            return
        targets = step.targets if isinstance(step, ast.Assign) else None
        if isinstance(step, ast.Assert | CommentLine):
            continue
        if not targets or variables_in(targets[0]) & variables_in(block[-1]):
            return


def _least(step: ast.stmt) -> tuple[str, int] | None:
    match step:
        case ast.Assert(ast.Compare(value, [ast.GtE()], [least])):
            rest, offset = split_constant(least)
            return f"{Code(value)} >= {Code(rest) if rest else 0}", offset
    return None


def _ends(node: tree.Expression) -> tuple[tree.Expression, tree.Expression]:
    """Where a range starts and stops, even if a number was added to it."""
    match node:
        case tree.Range(start, _, stop):
            return start, stop
        case tree.Transpose(_, operand):
            return _ends(operand)
        case tree.Binary("+" | "-" as op, left, right):
            (first, last), (other_first, other_last) = _ends(left), _ends(right)
            return tree.Binary(op, first, other_first), tree.Binary(op, last, other_last)
    return node, node


def _checked_as_it_runs(index: Code) -> Subscript:
    if index.kind.type is Type.UNKNOWN or require_rank(index).kind.form is Form.SCALAR:
        position = code("_index({})", index, kind=INT)
        return Subscript("one", position, plus(position, 1))
    positions = code("_indices({})", index, kind=index.kind.of(Type.INT))
    return Subscript("list", positions, code("np.max({}, initial=-1) + 1", positions, kind=INT))
