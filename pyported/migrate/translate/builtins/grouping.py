"""``accumarray``: one number for each group of values that have the same index."""

import ast

from pyported.migrate.kinds import Form, Type
from pyported.migrate.translate.builtins.common import COLUMN
from pyported.migrate.translate.builtins.guards import checked
from pyported.migrate.translate.builtins.operands import doubles, only_doubles, reals, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    constant,
    list_code,
    plus,
    source_name,
)
from pyported.migrate.translate.emit.handles import function_argument
from pyported.migrate.translate.emit.ops.convert import (
    as_int,
    as_matrix,
    as_scalar,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.python.nodes import SourceParameter
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_EXTREMES = [(tree.FunctionHandle(name),) for name in ("max", "min")]


@table.builtin("accumarray", floats=True)
def _accumarray(call: BuiltinCall) -> Code:
    if not 2 <= len(call.nodes) <= 5:
        raise call.refuse()
    # The function is translated for each group of values, and not as a value of its own.
    places, values, *rest = call.expressions.arguments([*call.nodes[:3], *call.nodes[4:]])
    if require_rank(places).kind.form not in (Form.COLUMN, Form.MATRIX):
        raise call.refuse("with its indices in a row")
    places, values = reals(doubles(places)), reals(only_doubles(values))
    sizes = _result_sizes(call, places, rest[:1])
    function = _group_function(call)
    if places.kind.rank == 1 and not function and not sizes and not rest[1:]:
        return _sums(places, values)
    more = {"shape": code("np.array({})", list_code(*sizes))} if sizes else {}
    if call.nodes[3:4] in _EXTREMES and call.nodes[4:] != (tree.Name("NaN"),):
        more["fill"] = constant(None)  # what Octave fills in depends on the signs of the values
    elif rest[1:]:
        more["fill"] = as_scalar(reals(doubles(rest[1])))
    if places.kind.rank == 2:
        places = checked(call, places, "{}.shape[1] == 2", message="accumarray needs two indices")
    values = values if values.kind.is_scalar else flattened(values)
    args = as_matrix(places), values, function or code("np.sum")
    return call_code("_accumulated", *args, kind=places.kind.of(Type.FLOAT), **more)


def _result_sizes(call: BuiltinCall, places: Code, given: list[Code]) -> list[Code]:
    """A size for each column of ``places``, or none if they follow from the indices."""
    if not given or given[0].kind.form is Form.EMPTY:
        return []
    sizes = given[0].parts
    if len(sizes) != 2 or (places.kind.rank == 1 and sizes[1].number != 1):
        raise call.refuse("with these sizes")
    return list(map(whole, sizes[: places.kind.rank]))


def _group_function(call: BuiltinCall) -> Code | None:
    """What ``accumarray`` applies to each group, unless it adds them up."""
    if len(call.nodes) < 4 or call.nodes[3] in (tree.FunctionHandle("sum"), tree.Matrix(())):
        return None
    group = Code(source_name(call.scope.unused_name("group")), COLUMN, has_floats=True)
    result = function_argument(call.expressions, call.nodes[3], [group])
    if result.kind.type not in (Type.INT, Type.FLOAT) or not result.kind.is_scalar:
        raise call.refuse("with a function that does not give one number")
    parameters = ast.arguments([], [SourceParameter(str(group))], None, [], [], None, [])
    return Code(ast.Lambda(parameters, result.node))


def _sums(places: Code, values: Code) -> Code:
    if values.kind.is_scalar:
        values = code("np.full(len({}), {})", places, values, kind=COLUMN)
    indices = plus(as_int(places), -1)
    sums = call_code("np.bincount", indices, weights=flattened(values), kind=COLUMN)
    return code("{}.astype(float)", sums, kind=COLUMN)  # of no values, NumPy gives integers
