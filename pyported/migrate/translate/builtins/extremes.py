"""The largest and smallest elements. Octave passes over NaN, and NumPy's plain functions do not."""

from dataclasses import replace

from pyported.migrate.kinds import SIZED_INTEGERS, Form, Kind, Type
from pyported.migrate.translate.builtins.axes import Operand
from pyported.migrate.translate.builtins.common import several
from pyported.migrate.translate.builtins.context import was_empty
from pyported.migrate.translate.builtins.operands import doubles, reals, vector, whole
from pyported.migrate.translate.builtins.reductions import reduced_operand
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus
from pyported.migrate.translate.emit.ops.convert import as_float, as_int
from pyported.migrate.translate.emit.ops.operators import broadcast, saturated
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()


@table.builtin("max", "min", probed_argument=0)
def _extreme(call: BuiltinCall) -> Code:
    if len(call.nodes) == 2:
        return _of_pair(call)
    if len(call.nodes) > 2 and call.is_given(1):
        raise call.refuse("of two arrays along a dimension")
    operand = reduced_operand(call, 2, ("omitnan",))
    seen = call.scope.seen(call.nodes[0])
    if (
        operand.array.kind.type is Type.COMPLEX
        and operand.axis
        and seen
        and seen.type is not Type.COMPLEX
    ):
        # As after `U = log(C); U(C <= 0) = -Inf`, which leaves no complex element.
        operand = replace(operand, array=reals(operand.array))
    array = operand.array
    if operand.is_trivial:
        ones = code("np.ones({}.shape, dtype=int)", array, kind=array.kind.of(Type.INT))
        return several(array, constant(1) if array.kind.is_scalar else ones)
    if call.nargout > 1 and not call.unused:
        operand = replace(operand, array=call.scope.temporary(array, "values"))
    if array.kind.type is Type.COMPLEX:
        results = _of_complex(call, operand)
    else:
        function = f"_arg{call.name}" if array.kind.type is Type.FLOAT else f"np.arg{call.name}"
        value = _value(call.name, operand, bool(call.scope.function or call.scope.loops))
        results = [value, plus(operand.reduced(function, Type.INT), 1)]
    if array.kind.form is Form.EMPTY or (operand.axis is None and was_empty(call)):
        # Of no elements Octave gives [], where NumPy raises an error.
        results = [_or_empty(result, operand.array) for result in results]
    return several(*results)


def _value(name: str, operand: Operand, may_run_often: bool = False) -> Code:
    type_ = operand.array.kind.type
    may_be_nan = type_ in (Type.FLOAT, Type.UNKNOWN)
    if may_be_nan and may_run_often and operand.axis is None:
        return operand.reduced(f"_nan{name}", type_)
    return operand.reduced(f"np.nan{name}" if may_be_nan else f"np.{name}", type_)


def _or_empty(result: Code, array: Code) -> Code:
    kind = replace(result.kind, nullable=True)
    return code("{} if np.size({}) else np.array([])", result, array, kind=kind)


def _of_complex(call: BuiltinCall, operand: Operand) -> list[Code]:
    if operand.axis is not None:
        raise call.refuse("of a complex matrix")
    array = call.scope.temporary(operand.array, "values")
    direction = ", descending=True" if call.name == "max" else ""
    place = code(f"_sort_order({{}}{direction})[0]", array, kind=Kind(Type.INT))
    return [code("{}[{}]", array, place, kind=Kind(Type.COMPLEX)), plus(place, 1)]


def _of_pair(call: BuiltinCall) -> Code:
    args = [reals(arg) for arg in call.args]
    if any(arg.kind.type is not Type.BOOL for arg in args):
        args = [as_int(arg) if arg.kind.type is Type.BOOL else arg for arg in args]
    (x, y), kind = broadcast(*args)
    if kind.type in SIZED_INTEGERS:
        x, y = (saturated(side, kind.type) for side in (x, y))
    are_whole = all(side.kind.is_whole or side.kind.type is Type.INT for side in (x, y))
    kind = replace(kind, is_whole=are_whole and kind.type is Type.FLOAT)
    if kind.type is not Type.FLOAT:
        function = call.name if kind.is_scalar else f"np.{call.name}imum"
        return call_code(function, x, y, kind=kind)
    # Python's own function passes over NaN only if that comes second.
    for first, second in ((x, y), (y, x)):
        if kind.is_scalar and (first.number is not None or first.kind.type is Type.INT):
            return call_code(call.name, as_float(first), second, kind=kind)
    return call_code(f"np.f{call.name}", x, y, kind=kind)


@table.builtin("range", "bounds", probed_argument=0)
def _both_ends(call: BuiltinCall) -> Code:
    operand = reduced_operand(call, 1)
    array = call.scope.temporary(reals(doubles(operand.array)), "values")
    if call.args[0].kind.type is Type.BOOL:
        raise call.refuse("of logical values")
    low, high = array, array
    if not operand.is_trivial:
        low, high = (_value(name, replace(operand, array=array)) for name in ("min", "max"))
    return (
        several(low, high) if call.name == "bounds" else code("{} - {}", high, low, kind=low.kind)
    )


@table.builtin("maxk", "mink")
def _several_extremes(call: BuiltinCall) -> Code:
    if call.takes(2)[0].kind.type in (Type.BOOL, Type.TEXT):
        raise call.refuse("of logical values or text")
    array = call.scope.temporary(vector(reals(doubles(call.args[0]))), "values")
    kind = replace(array.kind.of(array.kind.type), data_dependent=True)
    keys = code("-{}", array) if call.name == "maxk" else array
    template = "np.argsort({}, stable=True)[: max({}, 0)]"
    order = code(template, keys, whole(call.args[1]), kind=kind.of(Type.INT))
    return several(code("{}[{}]", array, order, kind=kind), plus(order, 1))
