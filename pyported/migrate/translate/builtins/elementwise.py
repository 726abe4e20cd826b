"""Functions that work on each element, and constants."""

from dataclasses import replace
from functools import partial, reduce

from pyported.migrate.kinds import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    SIZED_INTEGERS,
    Form,
    Property,
    Type,
    join,
    wider_type,
)
from pyported.migrate.translate.builtins.common import complex_if
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Ratio, Trait, code
from pyported.migrate.translate.emit.handles import function_argument
from pyported.migrate.translate.emit.ops.convert import (
    as_bool,
    as_float,
    as_int,
    as_number,
    as_type,
)
from pyported.migrate.translate.emit.ops.operators import (
    binary,
    broadcast,
    saturated,
    transposed,
    unary,
)
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_FLOAT_RESULT = {
    **{name: f"np.{name}({{0}})" for name in "exp expm1 log1p sin cos tan sinh cosh tanh".split()},
    **{name: f"np.{name}({{0}})" for name in "cbrt deg2rad rad2deg sinc".split()},
    **{f"a{name}": f"np.arc{name}({{0}})" for name in "tan sinh cosh".split()},
    **{name: f"scipy.special.{name}({{0}})" for name in "erf erfc erfinv gamma gammaln".split()},
    **{f"{name}d": f"scipy.special.{name}dg({{0}})" for name in "sin cos tan".split()},
    **{f"a{name}d": f"np.rad2deg(np.arc{name}({{0}}))" for name in "sin cos tan".split()},
    "sec": "1 / np.cos({0})",
    "csc": "1 / np.sin({0})",
    "cot": "1 / np.tan({0})",
    "lgamma": "scipy.special.gammaln({0})",
    "factorial": "np.round(scipy.special.factorial({0}))",
    "pow2": "np.exp2({0})",
}
_REAL_RESULT = {"angle": "np.angle({0})", "arg": "np.angle({0})", "imag": "np.imag({0})"}
# NumPy gives NaN where these leave the real line, unless they come from np.emath.
_MAY_TURN_COMPLEX = {name: name for name in ("sqrt", "log", "log2", "log10")} | {
    "asin": "arcsin",
    "acos": "arccos",
    "atanh": "arctanh",
}
_ROUNDING = {"floor": "np.floor", "ceil": "np.ceil", "fix": "np.trunc", "round": "round_half_away"}
_OF_TWO = {
    "atan2": "np.arctan2({0}, {1})",
    "hypot": "np.hypot({0}, {1})",
    "beta": "scipy.special.beta({0}, {1})",
    "nthroot": "np.sign({0}) * np.abs({0}) ** (1 / {1})",
    "nchoosek": "np.round(scipy.special.comb({0}, {1}))",
}
_OF_INTEGERS = {
    "gcd": "np.gcd({0}, {1})",
    "lcm": "np.lcm({0}, {1})",
    "bitand": "{0} & {1}",
    "bitor": "{0} | {1}",
    "bitxor": "{0} ^ {1}",
}
_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "times": ".*",
    "rdivide": "./",
    "ldivide": ".\\",
    "power": ".^",
    "mtimes": "*",
    "mrdivide": "/",
    "mldivide": "\\",
    "mpower": "^",
    "and": "&",
    "or": "|",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}

table.define("pi", "", "np.pi", FLOAT, floats=True)
table.define("e", "", "np.e", FLOAT, trait=Trait.EULER)
table.define("i j I J", "", "1j", COMPLEX)
table.define("realmax", "", "np.finfo(float).max", FLOAT, floats=True)
table.define("realmin", "", "np.finfo(float).tiny", FLOAT, floats=True)
table.define("flintmax", "", "2.0**53", FLOAT, floats=True)
table.define("intmax", "", "np.iinfo(np.int32).max", INT)
table.define("eps", "", "np.finfo(float).eps", FLOAT, floats=True)
table.define(
    "eps", "x", "np.spacing(np.abs({}), dtype=float)", lambda x: x.of(Type.FLOAT), floats=True
)
table.define("isnan isinf isfinite", "x", "np.{name}({})", lambda x: x.of(Type.BOOL))
table.define("conj", "x", "np.conj({})", lambda x: x.of(x.type))
table.define("nextpow2", "x", "math.ceil(math.log2(abs({})))", INT)
table.define(
    "isprime", "n", "{0} > 1 and all({0} % k for k in range(2, math.isqrt({0}) + 1))", BOOL
)
table.delegate("logical", "*", as_bool)
table.delegate("not", "*", partial(unary, "!"))
table.delegate("uminus", "*", partial(unary, "-"))
table.delegate("transpose", "*", transposed)
table.delegate("ctranspose", "*", partial(transposed, conjugate=True))


@table.builtin(*_FLOAT_RESULT, *_REAL_RESULT, floats="exp sin cos sec csc cot".split())
def _function(call: BuiltinCall) -> Code:
    x = _no_narrower_than_double(*call.takes(1))
    if call.name in _REAL_RESULT:
        return code(_REAL_RESULT[call.name], x, kind=x.kind.of(Type.FLOAT))
    return code(_FLOAT_RESULT[call.name], x, kind=complex_if(x.kind.of(Type.FLOAT), x.kind))


def _no_narrower_than_double(x: Code) -> Code:
    """NumPy would work on booleans and small integers in half precision."""
    x = as_number(x)
    return x if x.kind.type is Type.INT else as_float(x)


@table.builtin(*_MAY_TURN_COMPLEX, floats=("log", "sqrt"))
def _may_turn_complex(call: BuiltinCall) -> Code:
    x = _no_narrower_than_double(*call.takes(1))
    kind = complex_if(x.kind.of(Type.FLOAT), x.kind, call.seen)
    if call.name == "sqrt" and (x.number or 0) < 0:
        kind = COMPLEX
    turns_complex = kind.type is Type.COMPLEX and x.kind.type is not Type.COMPLEX
    module = "np.emath" if turns_complex else "np"
    return code(f"{module}.{_MAY_TURN_COMPLEX[call.name]}({{}})", x, kind=kind)


@table.builtin("abs", "sign", "real")
def _keeps_type(call: BuiltinCall) -> Code:
    x = as_number(*call.takes(1))
    x = as_int(x) if x.kind.type is Type.BOOL else x
    is_real = x.kind.type is Type.COMPLEX and call.name != "sign"
    function = "abs" if call.name == "abs" and x.kind.is_scalar else f"np.{call.name}"
    kind = replace(x.kind.of(Type.FLOAT if is_real else x.kind.type), is_whole=x.kind.is_whole)
    return code(f"{function}({{}})", x, kind=kind, shared=call.name == "real" and x.shared)


@table.builtin(*_ROUNDING)
def _rounding(call: BuiltinCall) -> Code:
    x = as_number(*call.takes(1))
    if x.kind.type not in (Type.FLOAT, Type.COMPLEX, Type.UNKNOWN):
        return x
    if call.name == "floor" and isinstance(x.origin, Ratio):
        return code("{} // {}", *x.origin, kind=x.kind.of(Type.INT))
    kind = complex_if(x.kind.of(Type.FLOAT), x.kind)
    kind = replace(kind, is_whole=kind.type is Type.FLOAT)
    return code(f"{_ROUNDING[call.name]}({{}})", x, kind=kind)


@table.builtin("mod", "rem", probed_argument=1)
def _remainder(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*(as_int(a) if a.kind.type is Type.BOOL else a for a in call.takes(2)))
    divisor = call.scope.seen(call.nodes[-1])
    if (y.number or 0) % 1 or (divisor and divisor.has(Property.FRACTION)):
        # Octave allows for rounding, so that mod(0.3, 0.1) is 0.
        return code(f"{call.name}({{}}, {{}})", x, y, kind=kind)
    if call.name == "rem":
        return code("np.fmod({}, {})", x, y, kind=kind)
    if y.number == 0:
        return x
    # Octave leaves a number as it is when the divisor is 0.
    template = "{0} % {1}" if y.kind.is_scalar else "np.where({1} == 0, {0}, {0} % {1})"
    if y.kind.is_scalar and divisor and divisor.has(Property.ALL_ZERO):
        template += " if {1} else {0}"
    return code(template, x, y, kind=kind)


@table.builtin(*_OF_TWO, "complex")
def _of_two(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*call.takes(2))
    if call.name == "nchoosek" and x.kind.is_vector:
        return code(
            "np.array(list(combinations({}, {})))", x, as_int(y), kind=x.kind.shaped(Form.MATRIX)
        )
    if call.name == "complex":
        return code("{} + 1j * {}", x, y, kind=kind.of(Type.COMPLEX))
    return code(_OF_TWO[call.name], x, y, kind=kind.of(Type.FLOAT))


@table.builtin(*_OF_INTEGERS, "bitshift")
def _of_integers(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*map(as_int, call.takes(2)))
    template = _OF_INTEGERS.get(call.name, "np.floor({0} * 2.0 ** {1})")
    return code(template, x, y, kind=kind if call.name in _OF_INTEGERS else kind.of(Type.FLOAT))


@table.builtin(*_OPERATORS)
def _operator(call: BuiltinCall) -> Code:
    seen = call.seen if "power" in call.name else None
    return reduce(lambda a, b: binary(_OPERATORS[call.name], a, b, seen), call.takes(2, 9))


@table.builtin("xor")
def _xor(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*call.takes(2))
    return code("np.logical_xor({}, {})", x, y, kind=kind.of(Type.BOOL))


@table.builtin("ifelse", "merge")
def _choice(call: BuiltinCall) -> Code:
    mask, x, y = call.takes(3)
    if mask.kind.is_scalar:
        return code("{1} if {0} else {2}", mask, x, y, kind=join(x.kind, y.kind), shared=True)
    (mask, x, y), kind = broadcast(mask, x, y)
    return code(
        "np.where({}, {}, {})", mask, x, y, kind=kind.of(wider_type(x.kind.type, y.kind.type))
    )


@table.builtin("bsxfun")
def _bsxfun(call: BuiltinCall) -> Code:
    if len(call.nodes) != 3:
        raise call.refuse()
    function, x, y = call.nodes[0], *call.expressions.arguments(call.nodes[1:])
    if not isinstance(function, tree.FunctionHandle):
        raise call.refuse("of anything but a named function")
    return function_argument(call.expressions, function, [x, y])


@table.builtin("double", "single")
def _double(call: BuiltinCall) -> Code:
    x = as_number(*call.takes(1))
    if call.name == "single":
        call.note("assumed", "single precision is worked in double")
    return x if x.kind.type is Type.INT else as_float(x)


@table.builtin(*SIZED_INTEGERS)
def _sized_integer(call: BuiltinCall) -> Code:
    return saturated(as_number(*call.takes(1)), Type(call.name))


@table.builtin("idivide")
def _idivide(call: BuiltinCall) -> Code:
    x, y = call.takes(2, 3)[:2]
    kind = broadcast(x, y)[1]
    quotient = binary("./", as_float(x), as_float(y))
    rounding = _ROUNDING.get(call.text(2) or "fix")
    if rounding is None:
        raise call.refuse()
    return as_type(code(f"{rounding}({{}})", quotient, kind=kind.of(Type.FLOAT)), kind.type)
