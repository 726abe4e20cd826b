"""Whole numbers: their divisors and bits, and Octave's classes of number."""

from functools import reduce

from pyported.migrate.kinds import BOOL, INT, SIZED_INTEGERS, Form, Kind, Type
from pyported.migrate.translate.builtins.common import MATRIX, ROW
from pyported.migrate.translate.builtins.context import (
    is_argument_of,
    parent,
    require,
    require_widened,
)
from pyported.migrate.translate.builtins.operands import (
    doubles,
    only_doubles,
    reals,
    vector,
    whole,
    whole_float,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, plus
from pyported.migrate.translate.emit.ops.convert import (
    as_bool,
    as_float,
    as_int,
    as_number,
    as_type,
    require_rank,
)
from pyported.migrate.translate.emit.ops.operators import binary, broadcast, saturated
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_BITS = {"bitand": "&", "bitor": "|", "bitxor": "^"}
_ROUNDING = {
    "fix": "np.trunc(_within({}, 0, np.inf))",  # Octave's versions differ below 0
    "floor": "np.floor({})",
    "ceil": "np.ceil({})",
    "round": "_round({})",
}
_WIDTHS = {Type.INT: 53, Type.FLOAT: 53, Type.UINT8: 8, Type.UINT16: 16, Type.UINT32: 32}
_CLASS_NAMES = [type_.value for type_ in SIZED_INTEGERS]

table.define("primes", "r", "_primes({})", ROW.of(Type.INT))
table.define("factor", "n", "_factor({})", ROW.of(Type.INT))
table.define("nextpow2", "r", "_nextpow2({})", lambda x: x.of(Type.FLOAT), floats=True)


@table.builtin("perms", floats=True)
def _perms(call: BuiltinCall) -> Code:
    items = call.scope.temporary(vector(as_float(reals(only_doubles(*call.takes(1))))), "items")
    # Octave's versions give the rows of any other in different orders.
    require(call, "np.all(np.diff({}) > 0)", items, message="the items for perms must increase")
    return code("np.array(list(permutations({}[::-1])))", items, kind=MATRIX)


@table.builtin("factorial")
def _factorial(call: BuiltinCall) -> Code:
    n = reals(doubles(*call.takes(1)))
    if not n.kind.is_scalar or n.kind.type is not Type.INT:
        return whole_float("_factorial({})", n, like=n.kind)
    match parent(call):
        case tree.Binary("/" | "./", _, divisor) if divisor is call.node:
            return whole_float("math.factorial({})", n)
    # Python's exact integer soon grows too large for NumPy.
    return whole_float("float(math.factorial({}))", n)


@table.builtin("nchoosek")
def _nchoosek(call: BuiltinCall) -> Code:
    items, k = only_doubles(call.takes(2)[0]), whole(call.args[1])
    if items.kind.is_scalar:
        return whole_float("float(math.comb({}, {}))", whole(items), k)
    items = vector(items)
    if len(items.parts) < 2:  # Octave takes one number for a count
        require(call, "len({}) > 1", items, message="nchoosek must have several items")
    template = "np.array(list(combinations({0}, {1}))).reshape(math.comb(len({0}), {1}), {1})"
    return code(template, items, k, kind=MATRIX.of(items.kind.type))


@table.builtin("isprime")
def _isprime(call: BuiltinCall) -> Code:
    n = reals(*call.takes(1))
    if n.kind.is_scalar:
        return code("_is_prime({})", n, kind=BOOL)
    template = "np.vectorize(_is_prime, otypes=[bool])({})"
    return code(template, n, kind=n.kind.of(Type.BOOL))


@table.builtin("gcd", "lcm")
def _common(call: BuiltinCall) -> Code:
    args, kind = broadcast(*(reals(doubles(arg)) for arg in call.takes(2, 9)))
    if call.name == "lcm":  # of negative numbers, Octave's has a sign
        args = list(map(_as_bits, args))
    if kind.is_scalar:
        exact = call_code(f"math.{call.name}", *map(whole, args), kind=INT)
        return exact if call.name == "gcd" else whole_float("float({})", exact)
    # A multiple may be too large for NumPy's integers.
    args = [arg if arg.kind.type is Type.INT else code("_integers({})", arg) for arg in args]
    template = "np.gcd({}, {})" if call.name == "gcd" else "np.lcm({}, {}, dtype=object)"
    result = reduce(lambda x, y: code(template, x, y), args)
    if call.name == "gcd":
        return result.having(kind.of(Type.INT))
    return whole_float("np.array({}, dtype=float)", result, like=kind)


@table.builtin(*_BITS)
def _bitwise(call: BuiltinCall) -> Code:
    (x, y), kind = broadcast(*map(reals, call.takes(2)))
    if kind.type in SIZED_INTEGERS:
        x, y = (
            side if side.kind.type is kind.type else saturated(side, kind.type) for side in (x, y)
        )
    elif kind.type is not Type.BOOL:
        x, y, kind = _as_bits(x), _as_bits(y), kind.of(Type.INT)
    return code(f"{{}} {_BITS[call.name]} {{}}", x, y, kind=kind)


def _as_bits(value: Code) -> Code:
    if value.number is not None and value.number >= 0:
        return as_int(value)
    return code("_bits({})", value, kind=value.kind.of(Type.INT))


@table.builtin("bitshift")
def _bitshift(call: BuiltinCall) -> Code:
    (x, places), kind = broadcast(reals(call.takes(2)[0]), reals(doubles(call.args[1])))
    if kind.type not in _WIDTHS:
        raise call.refuse(f"of class {kind.type}")
    template = f"np.floor({{}} * 2.0 ** {{}}) % 2**{_WIDTHS[kind.type]}"
    shifted = whole_float(template, _as_bits(as_float(x)), as_int(places), like=kind)
    return as_type(shifted, kind.type) if kind.type in SIZED_INTEGERS else shifted


@table.builtin("bitget")
def _bitget(call: BuiltinCall) -> Code:
    x, place, kind = _bit_places(call, *call.takes(2))
    return code("{} >> {} & 1 == 1", x, place, kind=kind.of(Type.BOOL))


@table.builtin("bitset")
def _bitset(call: BuiltinCall) -> Code:
    value, place, *bit = call.takes(2, 3)
    x, place, kind = _bit_places(call, value, place)
    result = code("{} | 1 << {}", x, place, kind=kind.of(Type.INT))
    if bit:
        (result, is_set), kind = broadcast(result, as_bool(bit[0]))
        template = "np.where({}, {}, {} & ~(1 << {}))[()]"
        if not (is_set.kind.is_scalar or is_set.kind.form is value.kind.form):
            raise call.refuse("with bits of another shape")
        result = code(template, is_set, result, x, place, kind=kind.of(Type.INT))
    return as_type(result, value.kind.type) if value.kind.type in SIZED_INTEGERS else result


def _bit_places(call: BuiltinCall, value: Code, place: Code) -> tuple[Code, Code, Kind]:
    """The numbers as NumPy's integers, the places from 0, and the kind of the two together."""
    type_ = value.kind.type
    if type_ not in _WIDTHS:
        raise call.refuse(f"of class {type_}")
    (x, place), kind = broadcast(as_float(value), reals(doubles(place)))
    if not 1 <= (place.number or 0) <= _WIDTHS[type_]:
        place = code("_within({}, 1, {})", place, _WIDTHS[type_], kind=place.kind)
    return _as_bits(x), plus(_as_bits(place), -1), kind


@table.builtin("bitcmp")
def _bitcmp(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type not in (Type.UINT8, Type.UINT16, Type.UINT32):
        raise call.refuse("of anything but unsigned integers")
    return code("~{}", value, kind=value.kind.of(value.kind.type))


@table.builtin("idivide")
def _idivide(call: BuiltinCall) -> Code:
    x, y = map(reals, call.takes(2, 3)[:2])
    kind = broadcast(x, y)[1]
    if kind.type not in SIZED_INTEGERS or Type.FLOAT in (x.kind.type, y.kind.type):
        raise call.refuse("of anything but integers")
    quotient = binary("./", as_float(x), as_float(y))
    template = _ROUNDING[call.word(2, *_ROUNDING)]
    return saturated(code(template, quotient, kind=kind), kind.type)


@table.builtin("intmax", "intmin")
def _limit(call: BuiltinCall) -> Code:
    call.takes(0, 1)
    name = call.word(0, "int32", *_CLASS_NAMES)
    return code(f"np.{name}(np.iinfo(np.{name}).{call.name[3:]})", kind=Kind(Type(name)))


@table.builtin("double", "single", *SIZED_INTEGERS)
def _of_class(call: BuiltinCall) -> Code:
    return _converted(call, call.takes(1)[0], call.name)


@table.builtin("cast")
def _cast(call: BuiltinCall) -> Code:
    names = ["double", "single", "logical", "char", *_CLASS_NAMES]
    return _converted(call, call.takes(2)[0], call.word(1, *names))


def _converted(call: BuiltinCall, value: Code, class_name: str) -> Code:
    if class_name == "char":
        return as_text(value)
    value = as_number(value)
    if class_name == "logical":
        return as_bool(value)
    if class_name == "double":
        return value if value.kind.type is Type.INT else as_float(value)
    if class_name != "single":
        return saturated(reals(value), Type(class_name))
    kind = value.kind.of(Type.FLOAT)
    if is_argument_of(call, "typecast"):
        return code("np.float32({})", reals(value), kind=kind, has_floats=True)
    require_widened(call)
    return code("np.float64(np.float32({}))", reals(value), kind=kind, has_floats=True)


@table.builtin("swapbytes")
def _swapbytes(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type not in SIZED_INTEGERS:
        raise call.refuse("of anything but integers of a fixed size")
    return code("{}.byteswap()", value, kind=value.kind.of(value.kind.type))


@table.builtin("typecast")
def _typecast(call: BuiltinCall) -> Code:
    value, name = reals(call.takes(2)[0]), call.word(1, "double", *_CLASS_NAMES)
    if value.kind.type is Type.BOOL or call.args[0].kind.type is Type.TEXT:
        raise call.refuse("of logical values or text")
    form = Form.COLUMN if require_rank(value).kind.form is Form.COLUMN else Form.ROW
    type_ = Type.FLOAT if name == "double" else Type(name)
    held = as_float(value) if value.kind.type is Type.INT else value
    target = code("float" if name == "double" else f"np.{name}")
    return code(
        "np.frombuffer({}.tobytes(), {}).copy()", vector(held), target, kind=Kind(type_, form)
    )
