"""Sums, means, extremes and the like, along one dimension."""

from dataclasses import dataclass, replace

from pyported.migrate.kinds import COMPLEX, INT, Form, Kind, Property, Type
from pyported.migrate.translate.builtins.common import complex_if, several
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import (
    Code,
    Converted,
    Flattened,
    Part,
    Trait,
    call_code,
    code,
    constant,
    plus,
)
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
    as_number,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.operators import binary, broadcast
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_SIMPLE = {
    "sum": "np.sum",
    "prod": "np.prod",
    "mean": "np.mean",
    "median": "np.median",
    "any": "np.any",
    "all": "np.all",
    "range": "np.ptp",
}
_SQUARED = {"sumsq": "np.sum", "meansq": "np.mean"}
_CUMULATIVE = {
    "cumsum": "np.cumsum",
    "cumprod": "np.cumprod",
    "cummax": "np.fmax.accumulate",
    "cummin": "np.fmin.accumulate",
}
# For these, f(f(A)) and f(A(:)) both become NumPy's f(A).
_NESTING = ("sum", "prod", "mean", "any", "all", "max", "min")

table.define("nnz", "x", "np.count_nonzero({})", replace(INT, data_dependent=True))


@dataclass(frozen=True)
class Operand:
    """An array, and the axis along which a function works on it."""

    array: Code
    axis: Code | None = None  # None for a 1-D array, or for all the elements
    is_trivial: bool = False  # the dimension has size 1

    def applied(self, function: str, kind: Kind, array: Code | None = None, **more: Part) -> Code:
        """``function(array, axis=axis, **more)``. ``array`` stands in for this operand's own."""
        axis: dict[str, Part] = {"axis": self.axis} if self.axis else {}
        return call_code(function, array or self.array, kind=kind, **axis, **more)

    def reduced(self, function: str, type_: Type, array: Code | None = None, **more: Part) -> Code:
        """Like `applied`, for a function that reduces the axis to one value of ``type_``."""
        kind = self.array.kind
        axis = self.axis.number if self.axis else None
        if self.axis is None:
            return self.applied(function, Kind(type_), array, **more)
        if kind.rank == 2:
            form = Form.COLUMN if axis == 1 else Form.ROW
            vector = Kind(type_, form, data_dependent=kind.data_dependent and axis == 1)
            return self.applied(function, vector, array, **more)
        if axis == kind.rank - 1:
            fewer = kind.of(type_).shaped(Form.MATRIX if axis == 2 else Form.ARRAY, kind.rank - 1)
            return self.applied(function, fewer, array, **more)
        return self.applied(function, kind.of(type_), array, **more, keepdims=True)

    @property
    def length(self) -> Code:
        if self.axis is None:
            return code("len({})", self.array, kind=INT)
        return code("{}.shape[{}]", self.array, self.axis, kind=INT)


def along(call: BuiltinCall, array: Code, dimension: Code | None = None) -> Operand:
    """``array`` along ``dimension``, which by default is the first whose size is not 1."""
    array = require_rank(as_number(array))
    kind = array.kind
    if dimension is not None and dimension.text == "all":
        return Operand(flattened(array))
    if dimension is not None and dimension.number is None:
        if kind.rank != 2:
            raise call.refuse("along a dimension that is not a fixed number")
        call.note("assumed", f"the result of {call.name} is taken to be a row")
        return Operand(array, plus(as_count(dimension), -1))
    if dimension is not None:
        axis = int(dimension.number or 0) - 1
        if kind.rank >= 2:
            return Operand(array, constant(axis), is_trivial=axis >= kind.rank)
        crosswise = kind.is_scalar or (kind.is_vector and axis != (kind.form is Form.ROW))
        return Operand(array, is_trivial=crosswise)
    if kind.rank < 2:
        return Operand(array, is_trivial=kind.is_scalar and not kind.nullable)
    seen = {each.form for each in call.scope.each_seen(call.nodes[0])}
    if kind.rank > 2:
        return Operand(array, constant(0))
    message = f"given a single row, Octave's {call.name} works along it and not down the columns"
    if kind.data_dependent or Form.ROW in seen:
        call.note(
            "edge_case", f"{message}; so does the translation, but axis=0 may be what was meant"
        )
        array = call.scope.temporary(array, "rows")
        return Operand(array, code("1 if len({}) == 1 else 0", array))
    if seen != {Form.COLUMN}:
        call.note("edge_case", f"{message}; the translation always works down the columns")
    return Operand(array, constant(0))


def _operand(call: BuiltinCall, position: int) -> Operand:
    """The first argument, along the dimension that the argument at ``position`` gives."""
    match call.nodes:
        case (tree.Index(tree.Name(inner), (node, *rest)),) if (
            inner == call.name in _NESTING and not call.expressions.is_variable(inner)
        ):
            is_plain = not rest or (len(rest) == 1 and inner not in ("max", "min"))
            if is_plain and call.nargout < 2:
                whole = require_rank(as_number(call.expressions.value(node)))
                if whole.kind.rank <= 2:
                    return Operand(whole, is_trivial=whole.kind.is_scalar)
    args = call.takes(1, position + 1)
    result = along(call, args[0], args[position] if position < len(args) else None)
    origin = result.array.origin
    is_whole_array = call.name in _NESTING and call.nargout < 2 and not result.is_trivial
    if is_whole_array and isinstance(origin, Flattened):
        return Operand(Code(origin.array.node, result.array.kind))
    return result


@table.builtin(*_SIMPLE, *_SQUARED, probed_argument=0, floats=("mean", "meansq"))
def _reduction(call: BuiltinCall) -> Code:
    operand = _operand(call, 1)
    array, name = operand.array, call.name
    if name in ("mean", "sum") and not operand.is_trivial:
        array = _unconverted(array)
    if name in _SQUARED:
        size = code("np.abs({})", array, kind=array.kind.of(Type.FLOAT))
        array = binary(
            ".^", size if array.kind.type is Type.COMPLEX else as_float(array), constant(2)
        )
    if name == "prod" or (name == "range" and array.kind.type is Type.BOOL):
        array = as_float(array)  # a product of integers soon overflows
    type_ = complex_if(Kind(Type.FLOAT), array.kind).type
    if name in ("any", "all"):
        type_ = Type.BOOL
    elif name == "sum" and array.kind.type in (Type.BOOL, Type.INT):
        type_ = Type.INT
    if operand.is_trivial and name not in ("any", "all", "range"):
        return array
    if operand.is_trivial:
        return code("{} != 0" if type_ is Type.BOOL else "0 * {}", array, kind=array.kind.of(type_))
    return operand.reduced((_SIMPLE | _SQUARED)[name], type_, array)


def _unconverted(array: Code) -> Code:
    """``a == b`` for ``double(a == b)``, as NumPy adds booleans up correctly."""
    match array.origin:
        case Converted(test) if test.origin is Trait.COMPARISON:
            return Code(test.node, array.kind.of(Type.BOOL))
    return array


@table.builtin("std", "var", probed_argument=0, floats=True)
def _spread(call: BuiltinCall) -> Code:
    operand = _operand(call, 2)
    if call.is_given(1) and call.number(1) not in (0, 1):
        raise call.refuse("with weights")
    if operand.is_trivial:
        return code("0.0 * {}", operand.array, kind=operand.array.kind.of(Type.FLOAT))
    if call.number(1) == 1:
        return operand.reduced(f"np.{call.name}", Type.FLOAT)
    ddof = constant(1)
    seen = {kind.form for kind in call.scope.each_seen(call.nodes[0])}
    crosswise = {1: Form.ROW, 2: Form.COLUMN}.get(int(call.number(2) or 0))
    if operand.array.kind.data_dependent or Form.SCALAR in seen or crosswise in seen:
        # Of a single number Octave gives 0, and NumPy with ddof=1 gives NaN.
        count = operand.length if call.number(2) else code("{}.size", operand.array)
        ddof = code("1 if {} > 1 else 0", count)
    return operand.reduced(f"np.{call.name}", Type.FLOAT, ddof=ddof)


@table.builtin("zscore", "center", floats=True)
def _standardized(call: BuiltinCall) -> Code:
    array = call.scope.temporary(require_rank(as_number(*call.takes(1))), "values")
    axis = ", axis=0" if array.kind.rank > 1 else ""
    centred = f"{{0}} - np.mean({{0}}{axis})"
    kind = array.kind.of(Type.FLOAT)
    if call.name == "center":
        return code(centred, array, kind=kind)
    spread = code(f"np.std({{}}{axis}, ddof=1)", array)
    # zscore makes a constant column zeros, and not NaN.
    spread = code("np.where({0} == 0, 1, {0})", call.scope.temporary(spread, "spread"))
    return code(f"({centred}) / {{1}}", array, spread, kind=kind)


@table.builtin("mode", probed_argument=0)
def _mode(call: BuiltinCall) -> Code:
    operand = _operand(call, 1)
    if operand.is_trivial:
        return operand.array
    result = operand.reduced("scipy.stats.mode", operand.array.kind.type)
    return code("{}.mode", result, kind=result.kind)


@table.builtin(*_CUMULATIVE, probed_argument=0)
def _cumulative(call: BuiltinCall) -> Code:
    operand = _operand(call, 1)
    array = as_float(operand.array) if call.name == "cumprod" else operand.array
    kind = array.kind.of(
        Type.INT if array.kind.type is Type.BOOL and call.name == "cumsum" else array.kind.type
    )
    return array if operand.is_trivial else operand.applied(_CUMULATIVE[call.name], kind, array)


@table.builtin("diff", probed_argument=0)
def _diff(call: BuiltinCall) -> Code:
    operand = _operand(call, 2)
    array = as_float(operand.array) if operand.array.kind.type is Type.BOOL else operand.array
    if operand.is_trivial:
        raise call.refuse("along a dimension of size 1")
    has_order = call.is_given(1) and call.number(1) != 1
    order = {"n": as_count(call.args[1])} if has_order else {}
    return operand.applied("np.diff", array.kind.of(array.kind.type), array, **order)


def may_meet_nan(call: BuiltinCall) -> bool:
    """Whether the first argument may hold NaN, going by the trace."""
    seen = call.scope.seen(call.nodes[0])
    if seen and not call.scope.loops:
        return seen.has(Property.NAN)
    # Probes see only a loop's first rounds, so an array with NaN anywhere in the file counts.
    return any(call.scope.ranks_with_nan)


@table.builtin("max", "min", probed_argument=0)
def _extreme(call: BuiltinCall) -> Code:
    if len(call.nodes) == 2:
        return _of_pair(call)
    operand = _operand(call, 2)
    array = operand.array
    seen = call.scope.seen(call.nodes[0])
    if array.kind.type is Type.COMPLEX and seen and seen.type is Type.FLOAT:
        array = code("np.real({})", array, kind=array.kind.of(Type.FLOAT))
        operand = replace(operand, array=array)
    if array.kind.type is Type.COMPLEX and not operand.is_trivial:
        return _by_magnitude(call, operand)
    if operand.is_trivial:
        ones = code("np.ones({}.shape, dtype=int)", array, kind=array.kind.of(Type.INT))
        return several(array, constant(1) if array.kind.is_scalar else ones)
    return _extreme_and_place(call, operand, seen)


def _extreme_and_place(call: BuiltinCall, operand: Operand, seen: Kind | None) -> Code:
    name, array = call.name, operand.array
    if call.nargout > 1 and not call.unused:
        operand = replace(operand, array=call.scope.temporary(array, "values"))
    skips_nan = array.kind.type is Type.FLOAT and may_meet_nan(call)
    value = operand.reduced(f"np.nan{name}" if skips_nan else f"np.{name}", array.kind.type)
    # np.nanargmax raises an error if all are NaN, where Octave gives the first.
    no_nan = code("np.fmax({}, -np.inf)" if name == "max" else "np.fmin({}, np.inf)", operand.array)
    place = operand.reduced(f"np.arg{name}", Type.INT, no_nan if skips_nan else None)
    results = [value, plus(place, 1)]
    was_empty = array.kind.rank == 1 and seen and seen.has(Property.NO_ELEMENTS)
    if was_empty or array.kind.form is Form.EMPTY:
        # Of no elements Octave gives [], where NumPy raises an error.
        results = [_or_empty(result, operand.array) for result in results]
    return several(*results)


def _or_empty(result: Code, array: Code) -> Code:
    kind = replace(result.kind, nullable=True)
    return code("{} if len({}) else np.array([])", result, array, kind=kind)


def _by_magnitude(call: BuiltinCall, operand: Operand) -> Code:
    if operand.array.kind.rank > 1:
        raise call.refuse("of a complex matrix")
    array = call.scope.temporary(operand.array, "values")
    place = code(f"np.arg{call.name}(np.abs({{}}))", array, kind=INT)
    return several(code("{}[{}]", array, place, kind=COMPLEX), plus(place, 1))


def _of_pair(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*call.args)
    if kind.type is Type.COMPLEX:
        if call.seen and call.seen.type is Type.COMPLEX:
            raise call.refuse("of two complex numbers")
        call.note("assumed", f"the arguments of {call.name} are taken to be real, as when traced")
        x, y = (code("np.real({})", side, kind=side.kind.of(Type.FLOAT)) for side in (x, y))
        kind = kind.of(Type.FLOAT)
    whole = all(side.kind.is_whole or side.kind.type is Type.INT for side in (x, y))
    kind = replace(kind, is_whole=whole and kind.type is Type.FLOAT)
    if kind.is_scalar and (kind.type is not Type.FLOAT or not call.scope.ranks_with_nan):
        return call_code(call.name, x, y, kind=kind)
    # Unlike np.maximum, these pass over NaN as Octave does.
    return call_code(f"np.f{call.name}", x, y, kind=kind)


@table.builtin("dot", probed_argument=0)
def _dot(call: BuiltinCall) -> Code:
    x, y, *dimension = (require_rank(as_number(arg)) for arg in call.takes(2, 3))
    x = as_float(x) if x.kind.type is Type.BOOL else x
    if x.kind.rank < 2 and y.kind.rank < 2 and not dimension:
        kind = complex_if(Kind(Type.FLOAT), x.kind, y.kind)
        return call_code("np.vdot" if x.kind.type is Type.COMPLEX else "np.dot", x, y, kind=kind)
    product = binary(
        ".*", code("np.conj({})", x, kind=x.kind) if x.kind.type is Type.COMPLEX else x, y
    )
    operand = along(call, product, *dimension)
    return product if operand.is_trivial else operand.reduced("np.sum", product.kind.type)


@table.builtin("vecnorm", probed_argument=0, floats=True)
def _vecnorm(call: BuiltinCall) -> Code:
    operand = _operand(call, 2)
    if operand.is_trivial:
        return code("np.abs({})", operand.array, kind=operand.array.kind.of(Type.FLOAT))
    is_default = not call.is_given(1) or call.number(1) == 2
    return operand.reduced(
        "np.linalg.norm", Type.FLOAT, **({} if is_default else {"ord": call.args[1]})
    )


@table.builtin("trapz", probed_argument=0)
@table.builtin("cumtrapz")
def _trapezoids(call: BuiltinCall) -> Code:
    *x, y = call.takes(1, 2)
    operand = along(call, y)
    spacing = {"dx" if points.kind.is_scalar else "x": points for points in x}
    kind = complex_if(y.kind.of(Type.FLOAT), y.kind)
    if call.name == "trapz":
        return operand.reduced("np.trapezoid", kind.type, **spacing)
    return operand.applied("scipy.integrate.cumulative_trapezoid", kind, **spacing, initial=0)


@table.builtin("fft", "ifft", probed_argument=0, floats=True)
def _fourier(call: BuiltinCall) -> Code:
    operand = _operand(call, 2)
    has_length = call.is_given(1)
    if operand.is_trivial and has_length:
        raise call.refuse("along a dimension of size 1")
    length = {"n": as_count(call.args[1])} if has_length else {}
    result = operand.applied(f"np.fft.{call.name}", operand.array.kind.of(Type.COMPLEX), **length)
    if call.name == "ifft" and call.seen and call.seen.type is Type.FLOAT:
        # Octave's result is real when the spectrum is symmetric.
        return code("np.real_if_close({}, tol=1e6)", result, kind=result.kind.of(Type.FLOAT))
    return operand.array if operand.is_trivial else result
