"""Functions that work on each element, and constants."""

import math
from dataclasses import replace
from functools import partial, reduce

from pyported.migrate.kinds import (
    COMPLEX,
    FLOAT,
    SIZED_INTEGERS,
    Kind,
    Type,
    join,
    wider_type,
)
from pyported.migrate.translate.builtins.common import complex_if, several
from pyported.migrate.translate.builtins.context import (
    ELEMENTWISE,
    is_at_least,
    may_be_complex,
    require_widened,
)
from pyported.migrate.translate.builtins.guards import finite
from pyported.migrate.translate.builtins.operands import (
    doubles,
    narrowed,
    reals,
    whole,
    whole_float,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Ratio, Trait, call_code, code, constant
from pyported.migrate.translate.emit.handles import function_argument
from pyported.migrate.translate.emit.ops.convert import as_bool, as_float, as_int, as_number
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

_OF_ANY_NUMBER = {
    **{name: f"np.{name}({{}})" for name in "exp expm1 sin cos tan sinh cosh tanh sinc".split()},
    **{name: f"scipy.special.{name}({{}})" for name in "erf erfc erfcx erfi".split()},
    "sec": "1 / np.cos({})",
    "csc": "1 / np.sin({})",
    "cot": "1 / np.tan({})",
    "sech": "1 / np.cosh({})",
    "csch": "1 / np.sinh({})",
    "coth": "1 / np.tanh({})",
}
_OF_REAL_NUMBERS = {
    **{name: f"np.{name}({{}})" for name in "cbrt deg2rad rad2deg".split()},
    **{name: f"scipy.special.{name}({{}})" for name in "erfinv erfcinv".split()},
    **{name: f"_{name}({{}})" for name in "sind cosd tand gamma".split()},
    **dict.fromkeys(("gammaln", "lgamma"), "scipy.special.gammaln(_not_negative({}))"),
    "psi": "scipy.special.psi(_positive(_no_inf({})))",
    "acotd": "np.rad2deg(np.arctan(np.divide(1, {})))",
    "asec": "np.arccos(_within(np.divide(1, {}), -1, 1))",
    "acsc": "np.arcsin(_within(np.divide(1, {}), -1, 1))",
    "cotd": "1 / _tand({})",
    "secd": "1 / _cosd({})",
    "cscd": "1 / _sind({})",
    "atan": "np.arctan({})",
    "acot": "np.arctan(np.divide(1, {}))",
    "asinh": "np.arcsinh({})",
    "atand": "np.rad2deg(np.arctan({}))",
    # Outside these ranges Octave's result is complex, and NumPy's is NaN.
    "asin": "np.arcsin(_within({}, -1, 1))",
    "acos": "np.arccos(_within({}, -1, 1))",
    "atanh": "np.arctanh(_within({}, -1, 1))",
    "acosh": "np.arccosh(_within({}, 1, np.inf))",
    "asind": "np.rad2deg(np.arcsin(_within({}, -1, 1)))",
    "acosd": "np.rad2deg(np.arccos(_within({}, -1, 1)))",
    "log1p": "np.log1p(_within({}, -1, np.inf))",
    "acoth": "np.arctanh(_within(np.divide(1, {}), -1, 1))",
    "asech": "np.arccosh(_within(np.divide(1, {}), 1, np.inf))",
    "acsch": "np.arcsinh(np.divide(1, {}))",
    "asecd": "np.rad2deg(np.arccos(_within(np.divide(1, {}), -1, 1)))",
    "acscd": "np.rad2deg(np.arcsin(_within(np.divide(1, {}), -1, 1)))",
    "expint": "scipy.special.exp1(_not_negative(_finite({})))",
    "humps": "1 / ((_no_inf({0}) - 0.3) ** 2 + 0.01) + 1 / (({0} - 0.9) ** 2 + 0.04) - 6",
    "sinint": "scipy.special.sici({})[0]",
    "cosint": "scipy.special.sici(_positive({}))[1]",
    "dawson": "scipy.special.dawsn({})",
    "realsqrt": "_sqrt({})",
    "reallog": "_log({})",
}
# For the arguments at which these are complex.
_BEYOND_THE_REAL_RANGE = {
    "asin": "_complex_arc(np.emath.arcsin, {})",
    "acos": "_complex_arc(np.emath.arccos, {})",
    "asind": "_complex_arc(np.emath.arcsin, {}) * 180 / np.pi",
    "acosd": "_complex_arc(np.emath.arccos, {}) * 180 / np.pi",
    "acosh": "np.arccosh(_finite({}) + 0j)",
}
_OF_TWO_REAL_NUMBERS = {
    "atan2": "np.arctan2({0}, {1})",
    "atan2d": "np.rad2deg(np.arctan2({0}, {1}))",
    "realpow": "_power({0}, {1})",
    "bincoeff": "np.round(scipy.special.binom(_within(_bits({0}), 0, 1000), _bits({1})))",
    "hypot": "np.hypot({0}, {1})",
    "beta": "scipy.special.beta(_positive({0}), _positive({1}))",
    "betaln": "scipy.special.betaln(_positive({0}), _positive({1}))",
    "gammaincinv": "scipy.special.gammaincinv(_positive(_finite({1})), _within({0}, 0, 1))",
}
_LIMITS = {"eps": "eps", "realmax": "max", "realmin": "tiny"}
_BESSEL = {"besselj": "jv", "bessely": "yv", "besseli": "iv", "besselk": "kv"}
_ROUNDING = {"floor": "np.floor", "ceil": "np.ceil", "fix": "np.trunc", "round": "_round"}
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


def _as_floats(kind: Kind, *_: Kind) -> Kind:
    return kind.of(Type.FLOAT)


table.define("pi", "", "np.pi", FLOAT, floats=True)
table.define("e", "", "np.e", FLOAT, trait=Trait.EULER)
table.define("i j I J", "", "1j", COMPLEX)
table.define("flintmax", "", "2.0**53", FLOAT, floats=True)
table.define("isnan isinf isfinite", "x", "np.{name}({})", lambda x: x.of(Type.BOOL))
table.define("conj", "d", "np.conj({})", lambda x: x.of(x.type))
table.define("pow2", "r", "np.exp2({})", _as_floats, floats=True)
table.define("pow2", "rn", "{} * np.exp2({})", lambda x, _: _as_floats(x), floats=True)
table.delegate("uplus", "*", partial(unary, "+"))
table.delegate("logical", "*", as_bool)
table.delegate("not", "x", partial(unary, "!"))
table.delegate("uminus", "*", partial(unary, "-"))
table.delegate("transpose", "*", transposed)
table.delegate("ctranspose", "*", partial(transposed, conjugate=True))


@table.builtin(*_LIMITS, floats=True)
def _limit(call: BuiltinCall) -> Code:
    if not call.takes(0, 1) or call.name != "eps" or call.args[0].kind.type is Type.TEXT:
        if call.word(0, "double", "single") == "double":
            return code(f"np.finfo(float).{_LIMITS[call.name]}", kind=FLOAT)
        require_widened(call)
        return code(f"float(np.finfo(np.float32).{_LIMITS[call.name]})", kind=FLOAT)
    x = doubles(call.args[0])
    return code("_spacing({})", x, kind=x.kind.of(Type.FLOAT))


@table.builtin(*_OF_ANY_NUMBER, floats=True)
def _of_any_number(call: BuiltinCall) -> Code:
    x = doubles(*call.takes(1))
    return code(_OF_ANY_NUMBER[call.name], x, kind=complex_if(x.kind.of(Type.FLOAT), x.kind))


@table.builtin(*_OF_REAL_NUMBERS, floats=True)
def _of_real_numbers(call: BuiltinCall) -> Code:
    x = doubles(*call.takes(1))
    if call.name in _BEYOND_THE_REAL_RANGE and _leaves_the_reals(call, x):
        return code(_BEYOND_THE_REAL_RANGE[call.name], narrowed(x), kind=x.kind.of(Type.COMPLEX))
    x = reals(x)
    return code(_OF_REAL_NUMBERS[call.name], x, kind=x.kind.of(Type.FLOAT))


def _leaves_the_reals(call: BuiltinCall, x: Code) -> bool:
    was_complex = call.seen is not None and call.seen.type is Type.COMPLEX
    is_outside = call.name != "acosh" and abs(x.number or 0) > 1
    return was_complex or is_outside or call.scope.turns_complex


@table.builtin(*_OF_TWO_REAL_NUMBERS, floats=True)
def _of_two_real_numbers(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*(reals(doubles(arg)) for arg in call.takes(2)))
    return code(_OF_TWO_REAL_NUMBERS[call.name], x, y, kind=kind.of(Type.FLOAT))


@table.builtin("gammainc", "betainc", "betaincinv", floats=True)
def _incomplete_integral(call: BuiltinCall) -> Code:
    count = 2 if call.name == "gammainc" else 3
    numbers = (reals(doubles(arg)) for arg in call.takes(count, count + 1)[:count])
    (x, *shapes), kind = broadcast(*numbers)
    function = call.name
    if call.word(count, "lower", "upper") == "upper":
        function = call.name.replace("inc", "incc")
    if call.name == "gammainc":
        x, shapes = code("_not_negative({})", x), [code("_positive({})", *shapes)]
    else:  # beyond these limits, Octave's are inexact
        x = code("_within(_finite({}), 0, 1)", x)
        shapes = [code("_within(_finite({}), 0.1, 1e4)", shape) for shape in shapes]
    return call_code(f"scipy.special.{function}", *shapes, x, kind=kind.of(Type.FLOAT))


@table.builtin("sqrt", "log", "log2", "log10", floats=True)
def _root_or_logarithm(call: BuiltinCall) -> Code:
    x = doubles(*call.takes(1))
    kind = x.kind.of(Type.FLOAT)
    if call.name == "log2" and call.nargout == 2:
        both = call.scope.temporary(code("np.frexp({})", reals(x)), "split")
        return several(code("{}[0]", both, kind=kind), whole_float("1.0 * {}[1]", both, like=kind))
    if call.name == "sqrt" and x.number == -1:
        return code("1j", kind=kind.of(Type.COMPLEX), has_floats=True)
    is_complex = complex_if(kind, x.kind, call.seen).type is Type.COMPLEX or (x.number or 0) < 0
    if not is_complex and (call.args[0].kind.type is Type.BOOL or is_at_least(call, 0, 0)):
        return code(f"np.{call.name}({{}})", x, kind=kind)
    if is_complex or call.scope.turns_complex or may_be_complex(call):
        return code(f"np.emath.{call.name}({{}})", narrowed(x), kind=kind.of(Type.COMPLEX))
    return code(f"_{call.name}({{}})", x, kind=kind)


@table.builtin(*_BESSEL, floats=True)
def _bessel(call: BuiltinCall) -> Code:
    (order, x), kind = broadcast(*(reals(doubles(arg)) for arg in call.takes(2)))
    is_whole = order.kind.type is Type.INT or order.kind.is_whole
    if not (is_whole and call.name in ("besselj", "besseli")):
        x = code("_positive({})", x)
    # Octave makes 0 of NaN and a complex number of an overflow, and far out no digit is sure.
    template = f"_finite(scipy.special.{_BESSEL[call.name]}({{}}, _within({{}}, -1e6, 1e6)))"
    return code(template, order, x, kind=kind.of(Type.FLOAT))


@table.builtin("ellipke", floats=True)
def _elliptic_integrals(call: BuiltinCall) -> Code:
    m = reals(doubles(*call.takes(1)))
    m = call.scope.temporary(code("_within(_finite({}), -1e6, 1)", m, kind=m.kind), "parameter")
    kind = m.kind.of(Type.FLOAT)
    return several(*(code(f"scipy.special.ellip{k}({{}})", m, kind=kind) for k in "ke"))


@table.builtin("nthroot", floats=True)
def _nthroot(call: BuiltinCall) -> Code:
    x, degree = (reals(doubles(arg)) for arg in call.takes(2))
    if not degree.kind.is_scalar:
        raise call.refuse("with several degrees")
    template = "np.cbrt({0})" if degree.number == 3 else "_nthroot({0}, {1})"
    return code(template, x, degree, kind=x.kind.of(Type.FLOAT))


@table.builtin("angle", "arg", "imag", floats=("angle", "arg"))
def _of_complex(call: BuiltinCall) -> Code:
    x = doubles(*call.takes(1))
    if call.name == "imag":
        type_ = Type.INT if x.kind.type is Type.INT else Type.FLOAT
        return code(
            "np.imag({}).copy()" if x.kind.rank else "np.imag({})", x, kind=x.kind.of(type_)
        )
    return code("_angle({})", x, kind=x.kind.of(Type.FLOAT))


@table.builtin("abs", "sign", "real")
def _keeps_type(call: BuiltinCall) -> Code:
    x = as_number(*call.takes(1))
    x = as_int(x) if x.kind.type is Type.BOOL else x
    if call.name == "abs" and x.kind.type in SIZED_INTEGERS:
        return saturated(code("np.abs({})", as_float(x), kind=x.kind), x.kind.type)
    if call.name == "sign" and x.kind.type is Type.COMPLEX:
        x = finite(x)
    is_real = x.kind.type is Type.COMPLEX and call.name != "sign"
    function = "abs" if call.name == "abs" and x.kind.is_scalar else f"np.{call.name}"
    kind = replace(x.kind.of(Type.FLOAT if is_real else x.kind.type), is_whole=x.kind.is_whole)
    return code(f"{function}({{}})", x, kind=kind, shared=call.name == "real" and x.shared)


@table.builtin("complex")
def _complex(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*(reals(doubles(arg)) for arg in call.takes(2)))
    function = "complex" if kind.is_scalar else "np.vectorize(complex, otypes=[complex])"
    return code(f"{function}({{}}, {{}})", x, y, kind=kind.of(Type.COMPLEX), has_floats=True)


@table.builtin(*_ROUNDING)
def _rounding(call: BuiltinCall) -> Code:
    x = as_number(call.takes(1, 2 if call.name == "round" else 1)[0])
    if len(call.args) == 2:
        return _to_decimals(reals(doubles(x)), whole(call.args[1]))
    if x.kind.type not in (Type.FLOAT, Type.COMPLEX, Type.UNKNOWN):
        return as_int(x) if x.kind.type is Type.BOOL else x
    if isinstance(x.origin, Ratio) and (divisor := int(x.origin.divisor.number or 0)) > 0:
        added = {"floor": 0, "ceil": divisor - 1, "round": divisor // 2, "fix": 0}[call.name]
        if call.name in ("floor", "ceil") or is_at_least(call, 0, 0):
            return x.origin.rounded_down(x.kind.of(Type.INT), added)
    function = _ROUNDING[call.name]
    if x.kind.type is Type.COMPLEX:
        template = f"{function}(np.real({{0}})) + 1j * {function}(np.imag({{0}}))"
        return code(template, x, kind=x.kind.of(Type.COMPLEX))
    return whole_float(f"{function}({{}})", x, like=x.kind)


def _to_decimals(x: Code, digits: Code) -> Code:
    """MATLAB's ``round(x, digits)``"""
    template, scale = "_round({0} * {1}) / {1}", code("10.0 ** {}", digits)
    if digits.number is not None and abs(digits.number) < 10:
        scale = constant(10 ** abs(digits.number))
        template = template if digits.number >= 0 else "_round({0} / {1}) * {1}"
    return code(template, x, scale, kind=x.kind.of(Type.FLOAT), has_floats=True)


@table.builtin("mod", "rem")
def _remainder(call: BuiltinCall) -> Code:
    args = [reals(arg) for arg in call.takes(2)]
    if any(arg.kind.type is Type.BOOL for arg in args):
        raise call.refuse("of logical values")
    (x, y), kind = broadcast(*args)
    if kind.type in SIZED_INTEGERS:
        x, y = (as_float(saturated(side, kind.type)) for side in (x, y))
        return saturated(code(f"_{call.name}({{}}, {{}})", x, y, kind=kind), kind.type)
    are_whole = [side.kind.type is Type.INT or side.kind.is_whole for side in (x, y)]
    # Octave gives mod(x, 0) as x, and allows for rounding, so that mod(0.3, 0.1) is 0.
    if not (are_whole[1] and (y.number or is_at_least(call, 1, 1))):
        return code(f"_{call.name}({{}}, {{}})", x, y, kind=kind.of(Type.FLOAT), has_floats=True)
    kind = replace(kind, is_whole=all(are_whole) and kind.type is Type.FLOAT)
    if not _divides_exactly(call, x, y):
        kind = replace(kind.of(Type.FLOAT), is_whole=all(are_whole))
        return code(f"_{call.name}({{}}, {{}})", x, y, kind=kind, has_floats=True)
    if call.name == "mod" or (is_at_least(call, 0, 0) and is_at_least(call, 1, 1)):
        return code("{} % {}", x, y, kind=kind)
    return code("np.fmod({}, {})", x, y, kind=kind)


def _divides_exactly(call: BuiltinCall, x: Code, y: Code) -> bool:
    """Python's remainder is always exact. Above 2**53, Octave's is so only for a power of 2."""
    if x.kind.type is Type.INT or (y.number and math.frexp(abs(y.number))[0] == 0.5):
        return True
    negated = tree.Unary("-", call.nodes[0])
    return is_at_least(call, 0, -(2**52)) and call.scope.is_at_least(negated, -(2**52), call.node)


@table.builtin(*_OPERATORS)
def _operator(call: BuiltinCall) -> Code:
    seen = call.seen if "power" in call.name else None
    most = 9 if call.name in ("plus", "times", "mtimes", "and", "or") else 2
    return reduce(lambda a, b: binary(_OPERATORS[call.name], a, b, seen), call.takes(2, most))


@table.builtin("xor")
def _xor(call: BuiltinCall) -> Code:
    return reduce(_one_of_two, map(as_bool, call.takes(2, 9)))


def _one_of_two(first: Code, second: Code) -> Code:
    (x, y), kind = broadcast(first, second)
    return code("np.logical_xor({}, {})", x, y, kind=kind.of(Type.BOOL))


@table.builtin("ifelse", "merge")
def _choice(call: BuiltinCall) -> Code:
    mask, x, y = call.takes(3)
    if mask.kind.is_scalar:
        types = {x.kind.type, y.kind.type}
        if x.kind.form is not y.kind.form or (len(types) > 1 and types != {Type.INT, Type.FLOAT}):
            raise call.refuse("between values of different shapes or classes")
        if len(types) > 1:
            x, y = as_float(x), as_float(y)
        return code("{1} if {0} else {2}", mask, x, y, kind=join(x.kind, y.kind), shared=True)
    if not {x.kind.type, y.kind.type} <= {Type.INT, Type.FLOAT, Type.COMPLEX}:
        raise call.refuse("of anything but doubles")
    (mask, x, y), kind = broadcast(mask, x, y)
    type_ = wider_type(x.kind.type, y.kind.type)
    return code("np.where({}, {}, {})", mask, x, y, kind=kind.of(type_))


@table.builtin("bsxfun")
def _bsxfun(call: BuiltinCall) -> Code:
    if len(call.nodes) != 3:
        raise call.refuse()
    function, x, y = call.nodes[0], *call.expressions.arguments(call.nodes[1:])
    if not _works_on_each(function):
        raise call.refuse("of anything but a function that works on each element")
    return function_argument(call.expressions, function, [x, y])


def _works_on_each(function: tree.Expression) -> bool:
    """Whether ``function`` may be given two whole arrays, in the place of their columns."""
    match function:
        case tree.FunctionHandle(name):
            named = (*_OF_TWO_REAL_NUMBERS, "ldivide", "max", "min", "mod", "rem", "xor")
            return _OPERATORS.get(name) in ELEMENTWISE or name in named
        case tree.AnonymousFunction((first, second), body):
            names = {tree.Name(first.name), tree.Name(second.name)}
            nodes = list(tree.walk(body))
            others = (node for node in nodes if not isinstance(node, tree.Name | tree.Number))
            are_plain = all(isinstance(x, tree.Binary) and x.op in ELEMENTWISE for x in others)
            return are_plain and names == {x for x in nodes if isinstance(x, tree.Name)}
    return False


@table.builtin("clip")
def _clip(call: BuiltinCall) -> Code:
    (x, low, high), kind = broadcast(*(reals(doubles(arg)) for arg in call.takes(3)))
    if low.number is None or high.number is None:  # a limit that is NaN counts as none
        low, high = code("np.fmax({}, -np.inf)", low), code("np.fmin({}, np.inf)", high)
        kind = kind.of(Type.FLOAT)
    return code("np.clip({}, {}, {})", x, low, high, kind=kind)


# The outputs of each change of coordinates.
_COORDINATES = {
    "pol2cart": ["{1} * np.cos({0})", "{1} * np.sin({0})"],
    "cart2pol": ["np.arctan2({1}, {0})", "np.hypot({0}, {1})"],
    "sph2cart": [
        "{2} * np.cos({1}) * np.cos({0})",
        "{2} * np.cos({1}) * np.sin({0})",
        "{2} * np.sin({1})",
    ],
    "cart2sph": [
        "np.arctan2({1}, {0})",
        "np.arctan2({2}, np.hypot({0}, {1}))",
        "np.hypot(np.hypot({0}, {1}), {2})",
    ],
}


@table.builtin(*_COORDINATES, floats=True)
def _coordinates(call: BuiltinCall) -> Code:
    templates = _COORDINATES[call.name]
    if len(call.args) == 3 and "pol" in call.name:
        templates = [*templates, "{2} + 0.0"]  # the height stays as it is
    args = [reals(doubles(arg)) for arg in call.takes(len(templates))]
    if call.nargout < 2:
        raise call.refuse("with one output, which Octave's versions treat differently")
    args, kind = broadcast(*args)
    if len(args) > 2 and len({arg.kind.form for arg in args}) > 1:
        # Not every output depends on all three, but each has the shape of all.
        spread = call.scope.temporary(code("np.broadcast_arrays({}, {}, {})", *args), "points")
        args = [code("{}[{}]", spread, k) for k in range(3)]
    return several(*(code(template, *args, kind=kind.of(Type.FLOAT)) for template in templates))
