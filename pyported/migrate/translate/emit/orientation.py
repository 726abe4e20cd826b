"""Whether part of an array is a row or a column, which in Octave depends on the array's size.

Part of a vector lies as the vector does, but part of a matrix or of one number lies as the index
does. A translation settles that once, and so asserts the size wherever the difference could show.
"""

from collections.abc import Sequence

from pyported.migrate.kinds import Form, Type
from pyported.migrate.translate.analysis.decisions import OrientationMatters
from pyported.migrate.translate.analysis.linear import size_call
from pyported.migrate.translate.analysis.orientation import parts_shaping
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.convert import provided
from pyported.migrate.translate.emit.ops.subscripts import Subscript
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import parse_expression, tree

_EMPTIES = tuple(map(parse_expression, ("[]", "{}", "''", '""')))


def checked(scope: Scope, node: tree.Index, array: Code, indices: Sequence[Subscript]) -> Code:
    """``array``, after making sure of the orientation of ``node``, which is a part of it."""
    if not (array.kind.is_number and array.is_variable and len(indices) == 1):
        return array
    [index] = indices
    if not (index.mode == "mask" or (index.mode != "one" and index.code.kind.is_vector)):
        return array
    if array.kind.form is Form.MATRIX and node.span not in scope.usage.either_way:
        axis, side = (1, "column") if index.code.kind.form is Form.ROW else (0, "row")
        test = code("{}.shape[{}] != 1", array, axis)
        message = f"{array} must have more than one {side}"
        return array if scope.assume(node, test, message) else provided(array, test, message)
    if not (array.kind.is_vector and _matters_for_one_element(scope, node, array, index)):
        return array
    if scope.is_at_least(size_call(str(array), 0, 1), 2, at=node):
        return array
    test, message = code("len({}) != 1", array), f"{array} must not be a single number"
    return (
        array if scope.check(test, message, before_loops=True) else provided(array, test, message)
    )


def _matters_for_one_element(scope: Scope, node: tree.Index, array: Code, index: Subscript) -> bool:
    # What selects nothing from one number gives 0 by 0, which is neither a row nor a column.
    if index.code.kind.form is array.kind.form and not index.selects:
        return False
    may_repeat = index.mode == "list" and not index.selects
    return OrientationMatters(node.span, if_empty=True) in scope.decisions or (
        may_repeat and OrientationMatters(node.span, if_empty=False) in scope.decisions
    )


def with_both_sides(call: BuiltinCall, result: Code) -> Code:
    """``result``, which may take one side of a vector for 1, though ``[]`` is 0 by 0."""
    name = call.nodes[0].id if call.nodes and isinstance(call.nodes[0], tree.Name) else ""
    if not any(value in _EMPTIES for value in call.scope.usage.values.get(name, ())):
        return result
    read = [x for k, x in enumerate(result.parts or [result]) if k not in call.unused]
    vector = call.scope.read(name)
    if not (vector.kind.is_vector and any(each.number == 1 for each in read)):
        return result
    test, message = code("len({}) > 0", vector), f"{name} must not be empty"
    if call.scope.check(test, message) or result.kind.type is Type.OUTPUTS:
        return result
    return provided(result, test, message)


def observe(scope: Scope, nodes: Sequence[tree.Expression], if_empty: bool = True) -> None:
    """Record that a result depends on the orientations of ``nodes``.

    Without ``if_empty``, it does so only if they have elements.
    """
    for part in parts_shaping(nodes, scope.usage.values):
        array = scope.bindings.get(tree.root_name(part) or "")
        index = scope.bindings.get(part.args[0].id) if isinstance(part.args[0], tree.Name) else None
        is_range = isinstance(part.args[0], tree.Range)
        is_one = index is not None and index.kind.is_scalar
        if array and array.kind.is_vector and not is_one and (if_empty or not is_range):
            scope.decisions.add(OrientationMatters(part.span, if_empty))
