"""Sums, means and the like, along one dimension."""

from dataclasses import replace

from pyported.migrate.kinds import BOOL, FLOAT, INT, SIZED_INTEGERS, Kind, Type
from pyported.migrate.translate.builtins.axes import Operand, along
from pyported.migrate.translate.builtins.common import complex_if, several
from pyported.migrate.translate.builtins.context import has_rows, is_at_least, require
from pyported.migrate.translate.builtins.guards import (
    finite,
    finite_argument,
    has_at_least,
    with_elements,
)
from pyported.migrate.translate.builtins.operands import doubles, floats, only_doubles, reals, whole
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
)
from pyported.migrate.translate.emit.ops.convert import (
    as_float,
    as_int,
    as_number,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.operators import binary
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_CUMULATIVE = {
    "cumsum": "np.cumsum",
    "cumprod": "np.cumprod",
    "cummax": "np.fmax.accumulate",
    "cummin": "np.fmin.accumulate",
}
# For these, f(f(A)) and f(A(:)) both become NumPy's f(A).
_NESTING = ("sum", "prod", "mean", "any", "all", "max", "min")
# Down the columns of [], these give one value and not none.
_ONE_OF_NOTHING = ("sum", "prod", "any", "all", "sumsq", "meansq", "rms", "vecnorm")
_MOVING = {
    **{f"mov{name}": f"np.{name}" for name in ("mean", "median", "prod", "sum")},
    **{f"mov{name}": f"np.nan{name}" for name in ("max", "min")},
    **{f"mov{name}": f"lambda x: np.{name}(x, ddof=min(len(x) - 1, 1))" for name in ("std", "var")},
}
_ON_NAN = ("omitnan", "includenan")

table.define("nnz", "x", "np.count_nonzero({})", replace(INT, data_dependent=True))
table.define("sumsqr", "r", "np.sum(_finite({}) ** 2.0)", FLOAT, floats=True)
table.define("anynan", "x", "np.any(np.isnan({}))", BOOL)
table.define("allfinite", "x", "np.all(np.isfinite({}))", BOOL)


def reduced_operand(call: BuiltinCall, position: int, options: tuple[str, ...] = ()) -> Operand:
    """The first argument, along the dimension at ``position``. One of ``options`` may follow."""
    if everything := _nested(call):
        return Operand(everything, is_trivial=everything.kind.is_scalar)
    args = call.takes(1, position + 1 + bool(options))
    if args[1:] and args[-1].text in options:
        args = args[:-1]
    elif len(args) > position + 1:
        raise call.refuse(f"with the option {args[-1]}")
    dimension = args[position] if position < len(args) else None
    operand = along(call, as_number(args[0]), dimension, reduces=True)
    if dimension is not None and call.name in _ONE_OF_NOTHING:
        operand = _with_a_column(call, operand)
    origin = operand.array.origin
    takes_any_shape = call.name in _NESTING and call.nargout < 2 and not operand.is_trivial
    if (
        takes_any_shape
        and isinstance(origin, Flattened)
        and origin.array.kind.type is not Type.COMPLEX
    ):
        array = operand.array
        return Operand(Code(origin.array.node, array.kind, has_floats=array.has_floats))
    return operand


def _with_a_column(call: BuiltinCall, operand: Operand) -> Operand:
    """``operand``, made an empty column if it is ``[]``."""
    array, axis = operand.array, operand.axis
    if axis is None or axis.number or array.kind.rank != 2 or has_rows(call, 0, 1):
        return operand
    return replace(operand, array=code("_with_a_column({})", array, kind=array.kind))


def _nested(call: BuiltinCall) -> Code | None:
    """``A``, if the call is ``sum(sum(A))`` or the like, and so takes all its elements."""
    match call.nodes:
        case (tree.Index(tree.Name(inner), (node,) | (node, tree.Number("1" | "2")) as args),):
            is_same = inner == call.name in _NESTING and not call.expressions.is_variable(inner)
            if is_same and call.nargout < 2 and not (args[1:] and inner in ("max", "min")):
                array = require_rank(as_number(call.expressions.value(node)))
                if array.kind.rank <= 2 and array.kind.type is not Type.COMPLEX:
                    return array
    return None


def _omits_nan(call: BuiltinCall) -> bool:
    return any(isinstance(node, tree.String) and node.value == "omitnan" for node in call.nodes[1:])


def _function(call: BuiltinCall, name: str) -> str:
    return f"np.nan{name}" if _omits_nan(call) else f"np.{name}"


def _of_one_each(call: BuiltinCall, array: Code) -> Code:
    """The result along a dimension of size 1, which is ``array`` itself."""
    if _omits_nan(call):
        raise call.refuse("with omitnan along a dimension of size 1")
    return array


@table.builtin("sum", probed_argument=0)
def _sum(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 1, (*_ON_NAN, "double"))
    array = operand.array if operand.is_trivial else _unconverted(operand.array)
    array = as_float(array) if array.kind.type in SIZED_INTEGERS else array
    if operand.is_trivial:
        return _of_one_each(call, as_int(array) if array.kind.type is Type.BOOL else array)
    is_count = array.kind.type in (Type.BOOL, Type.INT)
    type_ = Type.INT if is_count else complex_if(Kind(Type.FLOAT), array.kind).type
    return operand.reduced(_function(call, "sum"), type_, array)


def _unconverted(array: Code) -> Code:
    """``a == b`` for ``double(a == b)``, as NumPy adds booleans up correctly."""
    match array.origin:
        case Converted(test) if test.origin is Trait.COMPARISON:
            return Code(test.node, array.kind.of(Type.BOOL))
    return array


@table.builtin("prod", "mean", "median", probed_argument=0, floats=True)
def _product_or_average(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 1, _ON_NAN)
    array = operand.array
    if call.name == "median":
        if array.kind.type is Type.BOOL:
            raise call.refuse("of logical values")
        if array.kind.type in SIZED_INTEGERS and not operand.is_trivial:
            return operand.reduced("_integer_median", array.kind.type)
        array = reals(doubles(array))
    if operand.is_trivial:
        return _of_one_each(call, as_float(array))
    array = as_float(array) if call.name == "prod" else _unconverted(array)
    type_ = complex_if(Kind(Type.FLOAT), array.kind).type
    return operand.reduced(_function(call, call.name), type_, array)


@table.builtin("any", "all", probed_argument=0)
def _any_or_all(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 1)
    array = operand.array
    truths = array.kind.of(Type.BOOL)
    if call.name == "any" and array.kind.type in (Type.FLOAT, Type.COMPLEX, Type.UNKNOWN):
        array = code("np.abs({}) > 0", array, kind=truths)  # to `any`, NaN is not true
    elif array.kind.type in (Type.FLOAT, Type.COMPLEX) and call.nodes[1:] and call.number(1) != 1:
        # Along a later dimension, what Octave makes of NaN depends on the size.
        array = finite(array)
    if operand.is_trivial:
        return array if array.kind.type is Type.BOOL else code("{} != 0", array, kind=truths)
    return operand.reduced(f"np.{call.name}", Type.BOOL, array)


@table.builtin("sumsq", "meansq", "rms", probed_argument=0, floats=True)
def _of_squares(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 1)
    array = as_float(operand.array)
    if call.name != "sumsq":
        array = with_elements(call, 0, array)
    if array.kind.type is Type.COMPLEX:
        array = code("np.abs({})", array, kind=array.kind.of(Type.FLOAT))
    result = binary(".^", array, constant(2))
    if not operand.is_trivial:
        result = operand.reduced(
            "np.sum" if call.name == "sumsq" else "np.mean", Type.FLOAT, result
        )
    return code("np.sqrt({})", result, kind=result.kind) if call.name == "rms" else result


@table.builtin("std", "var", probed_argument=0, floats=True)
def _spread(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 2, _ON_NAN)
    array = doubles(operand.array)
    of_sample = (len(call.args) == 2 and call.text(1) in _ON_NAN) or call.word(1, 0, 1) == 0
    if operand.is_trivial:
        zeros = code("np.abs({0} - {0})", as_float(array), kind=array.kind.of(Type.FLOAT))
        return _of_one_each(call, zeros)
    function = _function(call, call.name)
    if not of_sample:
        return operand.reduced(function, Type.FLOAT, array)
    if _omits_nan(call):
        return operand.reduced(f"_nan{call.name}", Type.FLOAT, array)
    # Of a single number Octave gives 0, and NumPy with ddof=1 gives NaN.
    has_several = operand.axis and not call.is_given(2) and operand.array.node is call.args[0].node
    is_plain = len(array.parts) > 1 or (has_several and operand.axis and operand.axis.number == 0)
    is_plain = is_plain or (call.args[0].kind.is_vector and has_at_least(call, 0, 2))
    ddof = constant(1) if is_plain else code("1 if {} > 1 else 0", operand.length)
    return operand.reduced(function, Type.FLOAT, array, ddof=ddof)


@table.builtin("zscore", "center", "normalize", probed_argument=0, floats=True)
def _standardized(call: BuiltinCall) -> Code:
    values, *options = call.takes(1, {"zscore": 3, "normalize": 2, "center": 1}[call.name])
    values = floats(reals(values))
    values = with_elements(call, 0, values) if call.nargout > 1 else values
    operand = along(call, values, *options[1:])
    operand = replace(operand, array=call.scope.temporary(operand.array, "values"))
    array = operand.array
    if operand.is_trivial and call.name != "center":
        raise call.refuse("along a dimension of size 1")
    if call.name == "normalize" and call.word(1, "zscore", "range") == "range":
        low, extent = (_kept(operand, name, finite(array)) for name in ("np.min", "np.ptp"))
        return code("({} - {}) / {}", array, low, _nonzero(call, extent), kind=array.kind)
    mean = _kept(operand, "np.mean")
    if call.name == "center":
        return code("{} - {}", array, mean, kind=array.kind)
    is_sample = call.name == "normalize" or call.word(1, 0, 1) == 0
    ddof = {"ddof": code("1 if {} > 1 else 0", operand.length)} if is_sample else {}
    spread = _kept(operand, "np.std", array, **ddof)
    if call.name == "normalize":
        return code("({} - {}) / {}", array, mean, finite(spread), kind=array.kind)
    if call.nargout > 1:
        mean, spread = call.scope.temporary(mean, "mean"), call.scope.temporary(spread, "spread")
    scores = code("({} - {}) / {}", array, mean, _nonzero(call, spread), kind=array.kind)
    return several(scores, mean, spread)


def _kept(operand: Operand, function: str, array: Code | None = None, **more: Part) -> Code:
    """A reduction that NumPy lines up with the operand's array."""
    if operand.axis is None or (operand.axis.number == 0 and operand.array.kind.rank == 2):
        return operand.reduced(function, Type.FLOAT, array, **more)
    return operand.applied(function, operand.array.kind, array, **more, keepdims=True)


def _nonzero(call: BuiltinCall, spread: Code) -> Code:
    """A divisor that makes a constant column zeros, and not NaN."""
    return code("np.where({0} == 0, 1, {0})", call.scope.temporary(spread, "spread"))


@table.builtin(
    *"nanmax nanmean nanmedian nanmin nanstd nansum nanvar".split(), probed_argument=0, floats=True
)
def _without_nan(call: BuiltinCall) -> Code:
    is_spread = call.name in ("nanstd", "nanvar")
    call.takes(1, 2 if call.name in ("nanmean", "nanmedian", "nansum") else 1)
    operand = reduced_operand(call, 1)
    if operand.is_trivial:
        raise call.refuse("along a dimension of size 1")
    function = f"_{call.name}" if is_spread else f"np.{call.name}"
    values = with_elements(call, 0, as_float(reals(only_doubles(operand.array))))
    return operand.reduced(function, Type.FLOAT, values)


@table.builtin("rescale", floats=True)
def _rescale(call: BuiltinCall) -> Code:
    values, *ends = (reals(doubles(arg)) for arg in call.takes(3 if call.args[1:] else 1))
    if not all(end.kind.is_scalar for end in ends):
        raise call.refuse("with arrays for its limits")
    return call_code("_rescale", values, *ends, kind=values.kind.of(Type.FLOAT))


@table.builtin("mode", probed_argument=0)
def _mode(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 1)
    array = reals(operand.array)
    if call.args[0].kind.type in (Type.BOOL, Type.TEXT):
        raise call.refuse("of logical values or text")
    if operand.is_trivial:
        return array
    both = operand.reduced("_mode", array.kind.type, array)
    kind = both.kind
    if call.nargout > 1:
        both = call.scope.temporary(both, "commonest")
    return several(code("{}[0]", both, kind=kind), code("{}[1]", both, kind=kind.of(Type.INT)))


@table.builtin(*_CUMULATIVE, probed_argument=0)
def _cumulative(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    backwards = bool(options) and options[-1].text == "reverse"
    dimension = options[:-1] if backwards else options
    if dimension[1:]:
        raise call.refuse(f"with the option {options[-1]}")
    array = as_number(array)
    if call.name in ("cummax", "cummin"):
        array = reals(array)
    elif call.name == "cumprod" or array.kind.type in SIZED_INTEGERS:
        array = as_float(array)
    elif array.kind.type is Type.BOOL:
        array = array.having(array.kind.of(Type.INT)) if array.kind.rank else as_int(array)
    operand = along(call, array, *dimension)
    kind = operand.array.kind.of(array.kind.type)
    if operand.is_trivial:
        return as_int(call.args[0]) if array.kind.type is Type.INT else array
    items = operand.applied("np.flip", kind) if backwards else operand.array
    result = operand.applied(_CUMULATIVE[call.name], kind, items)
    return operand.applied("np.flip", kind, result) if backwards else result


@table.builtin("diff", probed_argument=0)
def _diff(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    operand = along(call, doubles(as_number(array)), *options[1:])
    if operand.is_trivial:
        raise call.refuse("along a dimension of size 1")
    kind, order = operand.array.kind.of(operand.array.kind.type), {}
    if call.is_given(1) and call.number(1) != 1:
        order = {"n": whole(call.args[1])}
        if len(options) < 2:
            # When the dimension is used up, Octave goes on to another.
            message = "diff must leave something"
            require(call, "{} > {}", operand.length, order["n"], message=message)
    result = operand.applied("np.diff", kind, **order)
    return replace(result, shared=bool(order))  # of order 0, it is the array itself


@table.builtin("dot", probed_argument=0)
def _dot(call: BuiltinCall) -> Code:
    x, y = (require_rank(doubles(arg)) for arg in call.takes(2, 3)[:2])
    x = as_float(x) if y.kind.type is Type.INT else x
    kind = complex_if(Kind(Type.FLOAT), x.kind, y.kind)
    if len(call.args) == 2 and min(x.kind.rank, y.kind.rank) < 2:
        function = "np.vdot" if x.kind.type is Type.COMPLEX else "np.dot"
        sides = (flattened(side) if side.kind.rank > 1 else side for side in (x, y))
        return call_code(function, *sides, kind=kind)
    if x.kind.form is not y.kind.form:
        raise call.refuse("of arrays of different shapes along a dimension")
    conjugate = code("np.conj({})", x, kind=x.kind) if x.kind.type is Type.COMPLEX else x
    operand = along(call, binary(".*", conjugate, y), *call.args[2:], reduces=True)
    return operand.array if operand.is_trivial else operand.reduced("np.sum", kind.type)


@table.builtin("vecnorm", probed_argument=0, floats=True)
def _vecnorm(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 2)
    array = with_elements(call, 0, floats(operand.array))
    order: dict[str, Part] = {}
    if call.is_given(1) and call.number(1) != 2:
        order = {"ord": reals(doubles(call.args[1]))}
        if not is_at_least(call, 1, 1):
            order = {"ord": code("_positive({})", order["ord"])}
        if not call.args[1].kind.is_scalar or operand.is_trivial:
            raise call.refuse()
        array = finite(array)  # for p = Inf, Octave passes over NaN
    if operand.is_trivial:
        return code("np.abs({})", array, kind=array.kind.of(Type.FLOAT))
    return operand.reduced("np.linalg.norm", Type.FLOAT, array, **order)


@table.builtin("trapz", "cumtrapz", probed_argument=0, floats=True)
def _trapezoids(call: BuiltinCall) -> Code:
    *x, y = (require_rank(doubles(arg)) for arg in call.takes(1, 3)[:2])
    dimension = call.args[2:]
    if y.kind.is_scalar or (x and y.kind.rank < x[0].kind.rank):
        raise call.refuse("of one number, or of more points than values")
    if x and y.kind.rank > 1 and not dimension:  # the probe is on x
        operand = Operand(with_elements(call, 1, y), code("_first_axis({})", y))
    else:
        operand = along(call, with_elements(call, len(x), y) if y.kind.rank > 1 else y, *dimension)
    if operand.is_trivial:
        raise call.refuse("along a dimension of size 1")
    spacing = {"x": x[0]} if x else {}
    if x and x[0].kind.is_scalar:
        spacing = {"dx": finite_argument(call, 0, x[0])}
    kind = complex_if(operand.array.kind.of(Type.FLOAT), *(arg.kind for arg in (*x, y)))
    if call.name == "cumtrapz":
        return operand.applied("scipy.integrate.cumulative_trapezoid", kind, **spacing, initial=0)
    if operand.axis is None or operand.axis.number is not None:
        return operand.reduced("np.trapezoid", kind.type, **spacing)
    integrals = operand.applied("np.trapezoid", kind, **spacing)
    return code("np.expand_dims({}, {})", integrals, operand.axis, kind=kind)


@table.builtin(*_MOVING, floats=True)
def _moving(call: BuiltinCall) -> Code:
    array, window = require_rank(floats(reals(call.takes(2)[0]))), call.args[1]
    if not array.kind.is_vector:
        raise call.refuse("of anything but a vector")
    if len(window.parts) == 2:
        before, after = (code("_not_negative({})", whole(part)) for part in window.parts)
        sizes = [code("{} + {} + 1", before, after), before]
    else:
        sizes = [whole(window)]
    return call_code("_moving", code(_MOVING[call.name]), array, *sizes, kind=array.kind)
