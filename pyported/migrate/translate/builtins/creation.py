"""New arrays: constant, evenly spaced and random."""

from dataclasses import replace

from pyported.migrate.kinds import (
    BOOL,
    EMPTY,
    FLOAT,
    INT,
    NOTHING,
    SIZED_INTEGERS,
    Form,
    Kind,
    Property,
    Type,
    outputs,
)
from pyported.migrate.translate.builtins.common import MATRIX, ROW, complex_if
from pyported.migrate.translate.builtins.context import assume, is_at_least, require
from pyported.migrate.translate.builtins.guards import finite_argument
from pyported.migrate.translate.builtins.magnitudes import is_finite
from pyported.migrate.translate.builtins.operands import (
    doubles,
    not_empty,
    only_doubles,
    reals,
    vector,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Trait, call_code, code, constant, plus, same
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_int,
    as_scalar,
    as_type,
    as_whole,
    require_rank,
)
from pyported.migrate.translate.emit.ops.operators import saturated
from pyported.migrate.translate.emit.ops.sizes import layout
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal

table = BuiltinTable()

_CLASSES = {"logical": Type.BOOL, "double": Type.FLOAT} | {t.value: t for t in SIZED_INTEGERS}
# For each function: one element, an array of a given shape, and the kind of an element.
_FILLS = {
    "true": ("True", "np.ones({}, dtype=bool)", BOOL),
    "false": ("False", "np.zeros({}, dtype=bool)", BOOL),
    "zeros": ("0", "np.zeros({})", FLOAT),
    "ones": ("1", "np.ones({})", FLOAT),
    **dict.fromkeys(("Inf", "inf"), ("np.inf", "np.full({}, np.inf)", FLOAT)),
    **dict.fromkeys(("NaN", "nan", "NA"), ("np.nan", "np.full({}, np.nan)", FLOAT)),
}


def _toeplitz(vector: Code) -> Code:
    # A complex vector is the first row to Octave, and the first column to SciPy.
    turned = ".T" if vector.kind.type is Type.COMPLEX else ""
    kind = complex_if(MATRIX, vector.kind)
    return code(f"scipy.linalg.toeplitz({{}}){turned}", vector, kind=kind, has_floats=True)


table.define("hilb", "n", "scipy.linalg.hilbert({})", MATRIX, floats=True)
table.define("vander", "f", "np.vander({})", MATRIX, floats=True)
table.define("vander", "fn", "np.vander({}, {})", MATRIX, floats=True)
table.define("toeplitz hankel", "ff", "scipy.linalg.{name}({}, {})", MATRIX, floats=True)
table.define("hankel", "f", "scipy.linalg.hankel({})", MATRIX, floats=True)
table.delegate("toeplitz", "f", _toeplitz)
table.define("pascal", "n", "scipy.linalg.pascal({}).astype(float)", MATRIX, floats=True)
table.define("invhilb", "n", "scipy.linalg.invhilbert({})", MATRIX, floats=True)
table.define("hadamard", "n", "scipy.linalg.hadamard({}, dtype=float)", MATRIX, floats=True)
table.define("compan", "f", "scipy.linalg.companion({})", MATRIX, floats=True)
table.define("magic", "n", "_magic({})", MATRIX, floats=True)
table.define("randperm", "n", "np.random.permutation({}) + 1", ROW.of(Type.INT))
table.define("randperm", "nn", "np.random.permutation({})[:{}] + 1", ROW.of(Type.INT))


def dimensions(call: BuiltinCall, args: list[Code]) -> list[Code]:
    """The sizes in the arguments of ``zeros`` and its like."""
    if not all(arg.kind.is_number or arg.kind.type is Type.UNKNOWN for arg in args):
        raise call.refuse("with sizes that are not numbers")
    if len(args) != 1:
        return list(map(_size, args)) or [constant(1), constant(1)]
    size = require_rank(args[0])
    if size.kind.is_scalar:
        return [_size(size)] * 2
    if size.parts:
        return list(map(_size, size.parts))
    if not size.kind.is_vector:
        raise call.refuse("with sizes that are not in a vector")
    return _listed_sizes(call, call.scope.temporary(size, "sizes"))


def _size(value: Code) -> Code:
    """One size. A fraction is an error, as in Octave."""
    if value.kind.form is Form.EMPTY or len(value.parts) > 1:
        raise Refusal(f"`{value}` as one size")
    return as_whole(as_scalar(reals(value)))


def _listed_sizes(call: BuiltinCall, size: Code) -> list[Code]:
    """The sizes in a variable. Only the trace knows how many they are, and which of them are 1."""
    seen = call.seen or MATRIX
    count, item = max(seen.rank, 2), size.kind.shaped(Form.SCALAR)
    listed = [as_whole(code("{}[{}]", size, k, kind=item)) for k in range(count)]
    one = {Form.ROW: 0, Form.COLUMN: 1}.get(seen.form)
    if one is not None:
        message = f"{size} must be the size of a {seen.form.value}"
        if assume(call, "len({0}) == 2 and {0}[{1}] == 1", size, constant(one), message=message):
            listed[one] = constant(1)
            return listed
    if call.name != "reshape":  # which raises an error by itself
        message = f"{size} must hold {count} sizes"
        require(call, "len({}) == {}", size, constant(count), message=message)
    return listed


def _shape(call: BuiltinCall, args: list[Code], type_: Type) -> tuple[Code, Kind]:
    if len(args) == 1 and args[0].kind.type is Type.SHAPE:
        return args[0], Kind(type_, Form.ANY)
    return layout(dimensions(call, args), type_)


def _sizes_and_class(call: BuiltinCall, args: list[Code]) -> tuple[list[Code], Type | None]:
    """``args``, which end the call, without any name of a class at their end; and that class."""
    if not args or args[-1].kind.type is not Type.TEXT:
        return args, None
    return args[:-1], _CLASSES[call.word(len(call.args) - 1, *_CLASSES)]


def _class_like(call: BuiltinCall) -> Type | None:
    """The class of the last argument, for ``zeros(n, 'like', x)``. None for doubles."""
    type_ = call.args[-1].kind.type
    call.ignore(len(call.args) - 1)
    if call.name not in ("zeros", "ones") or type_ not in (Type.INT, Type.FLOAT, *SIZED_INTEGERS):
        raise call.refuse("like a value of this class")
    return type_ if type_ in SIZED_INTEGERS else None


@table.builtin(*_FILLS, floats=_FILLS.keys() - {"true", "false"})
def _filled(call: BuiltinCall) -> Code:
    value, template, kind = _FILLS[call.name]
    if call.args[1:] and call.args[-2].text == "like":
        args, type_ = call.args[:-2], _class_like(call)
    else:
        args, type_ = _sizes_and_class(call, call.args)
    shape, array = _shape(call, args, kind.type)
    if array.is_scalar:
        origin = Trait.INFINITY if call.name in ("Inf", "inf") else None
        result = code(value, kind=INT if value.isdigit() else kind, origin=origin)
    else:
        result = code(template, shape, kind=array)
    return as_type(result, type_) if type_ else result


@table.builtin("eye", floats=True)
def _eye(call: BuiltinCall) -> Code:
    rows, columns, *more = dimensions(call, call.takes(1, 2))
    if more:
        raise call.refuse()
    _, kind = layout([rows, columns])
    if kind.is_vector:
        kind = replace(kind, properties=frozenset({Property.DIAGONAL}))
        return code("np.eye({}, {}).ravel()", rows, columns, kind=kind)
    return call_code("np.eye", *([rows] if same(rows, columns) else [rows, columns]), kind=MATRIX)


@table.builtin("cell")
def _cell(call: BuiltinCall) -> Code:
    sizes = dimensions(call, call.args) if call.args else [constant(0)] * 2
    shape, kind = layout(sizes, Type.CELL)
    kind = replace(kind, item=EMPTY)
    if all(size.number == 0 for size in sizes):
        return code("[]", kind=kind.shaped(Form.EMPTY))
    if kind.rank == 2:
        return code("grow(np.empty((0, 0), dtype=object), {}, {})", *sizes, kind=kind)
    if kind.rank > 2:
        raise call.refuse("with more than two dimensions")
    return code(
        "[np.array([])] * {}", shape, kind=kind.shaped(kind.form if kind.rank else Form.ROW)
    )


@table.builtin("linspace", "logspace", floats=True)
def _spaced(call: BuiltinCall) -> Code:
    start, stop = (require_rank(doubles(arg)) for arg in call.takes(2, 3)[:2])
    kind = complex_if(ROW, start.kind, stop.kind)
    if call.name == "logspace":
        start, stop = as_scalar(reals(start)), _exponent(as_scalar(reals(stop)))
    count = constant(100 if call.name == "linspace" else 50)
    if call.args[2:]:
        count = as_int(as_scalar(not_empty(reals(call.args[2]))))  # a fraction is cut off
    origin = Trait.INCREASING if kind.type is Type.FLOAT else None
    if start.kind.rank or stop.kind.rank:
        require(call, "{} > 1", count, message="linspace must give several points")
        ends = (finite_argument(call, k, vector(end)) for k, end in enumerate([start, stop]))
        return code("np.linspace({}, {}, {}, axis=1)", *ends, count, kind=kind.shaped(Form.MATRIX))
    has_several = not call.args[2:] or is_at_least(call, 2, 2)
    template = "_linspace({}, {}, {})" if call.name == "linspace" else "10 ** _linspace({}, {}, {})"
    if has_several and is_finite(call, 0) and is_finite(call, 1):
        template = f"np.{call.name}({{}}, {{}}, {{}})"
    return code(template, start, stop, count, kind=kind, origin=origin)


def _exponent(stop: Code) -> Code:
    """Given pi for its last exponent, logspace ends at pi itself."""
    if stop.number is not None or stop.kind.type is Type.INT:
        return stop
    if same(stop, code("np.pi")):
        return code("np.log10(np.pi)", kind=FLOAT)
    return code("np.log10({0}) if {0} == np.pi else {0}", stop, kind=FLOAT)


@table.builtin("meshgrid", "ndgrid")
def _grid(call: BuiltinCall) -> Code:
    axes = [vector(only_doubles(arg)) for arg in call.takes(1, 3)]
    if len(axes) == 1:
        if call.name == "ndgrid" and call.nargout < 2:
            raise call.refuse("of one vector, with one output")
        axes *= max(call.nargout, 2)
    if call.name == "meshgrid" and call.nargout > 2 and len(axes) == 2:
        raise call.refuse("of two vectors, with three outputs")
    indexing = {"indexing": "ij"} if call.name == "ndgrid" else {}
    shape = MATRIX if len(axes) == 2 else Kind(Type.FLOAT, Form.ARRAY, len(axes))
    kind = outputs(*(shape.of(axis.kind.type) for axis in axes))
    grids = call_code("np.meshgrid", *axes, kind=kind, **indexing)
    return replace(grids, has_floats=all(axis.has_floats for axis in axes))


@table.builtin("rand", "randn", floats=True)
def _random(call: BuiltinCall) -> Code:
    if call.text(0) in ("seed", "state", "twister"):
        return _seeded(call, call.takes(2)[1])
    shape, kind = _shape(call, call.args, Type.FLOAT)
    if shape.kind.type is Type.SHAPE:
        return code(f"np.random.{call.name}(*{{}})", shape, kind=kind)
    sizes = dimensions(call, call.args) if kind.rank > 1 else [shape] * kind.rank
    return call_code(f"np.random.{call.name}", *sizes, kind=kind)


@table.builtin("rng")
def _rng(call: BuiltinCall) -> Code:
    call.ignore(1)  # the generator's name
    return _seeded(call, call.takes(1, 2)[0])


def _seeded(call: BuiltinCall, seed: Code) -> Code:
    call.note("edge_case", "NumPy draws other random numbers than Octave from the same seed")
    return call_code("np.random.seed", as_count(seed) if seed.kind.is_number else 0, kind=NOTHING)


@table.builtin("randi")
def _random_integers(call: BuiltinCall) -> Code:
    limits, *rest = call.takes(1, 5)
    sizes, type_ = _sizes_and_class(call, rest)
    limits = reals(doubles(limits))
    low, high = limits.parts if len(limits.parts) == 2 else (constant(1), limits)
    if not high.kind.is_scalar:
        item = limits.kind.shaped(Form.SCALAR)
        low, high = (code("{}[{}]", vector(limits), k, kind=item) for k in (0, 1))
    shape, kind = _shape(call, sizes, Type.INT)
    size = [] if kind.is_scalar else [shape]
    drawn = call_code("np.random.randint", as_int(low), plus(as_int(high), 1), *size, kind=kind)
    return saturated(drawn, type_) if type_ in SIZED_INTEGERS else drawn
