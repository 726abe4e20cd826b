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
    Type,
)
from pyported.migrate.translate.builtins.common import MATRIX, ROW, several
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Trait, call_code, code, constant, plus, same
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_int,
    as_type,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.sizes import layout
from pyported.migrate.translate.emit.table import BuiltinCall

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

table.define("logspace", "xx", "np.logspace({}, {})", ROW, floats=True, trait=Trait.INCREASING)
table.define("logspace", "xxn", "np.logspace({}, {}, {})", ROW, floats=True, trait=Trait.INCREASING)
table.define("hilb", "n", "scipy.linalg.hilbert({})", MATRIX, floats=True)
table.define("vander", "v", "np.vander({})", MATRIX)
table.define("toeplitz", "v", "scipy.linalg.toeplitz({})", MATRIX)
table.define("toeplitz", "vv", "scipy.linalg.toeplitz({}, {})", MATRIX)
table.define("pascal", "n", "scipy.linalg.pascal({}).astype(float)", MATRIX, floats=True)
table.define(
    "primes",
    "n",
    "np.array([k for k in range(2, {} + 1) if all(k % d for d in range(2, math.isqrt(k) + 1))])",
    ROW.of(Type.INT),
)
table.define("perms", "v", "np.array(list(permutations(np.sort({})[::-1])))", MATRIX)
table.define("magic", "n", "magic({})", MATRIX, floats=True)
table.define("randperm", "n", "np.random.permutation({}) + 1", ROW.of(Type.INT))
table.define("randperm", "nn", "np.random.permutation({})[:{}] + 1", ROW.of(Type.INT))


def dimensions(call: BuiltinCall, args: list[Code]) -> list[Code]:
    """The sizes in the arguments of ``zeros`` and its like."""
    if len(args) != 1:
        return [as_count(arg) for arg in args] or [constant(1), constant(1)]
    size = require_rank(args[0])
    if size.kind.is_scalar:
        return [as_count(size)] * 2
    if size.parts:
        return [as_count(part) for part in size.parts]
    # The sizes are in a variable, so only the trace knows which of them are 1.
    seen = call.seen or MATRIX
    listed = [
        as_int(code("{}[{}]", size, k, kind=size.kind.shaped(Form.SCALAR)))
        for k in range(max(seen.rank, 2))
    ]
    one = {Form.ROW: 0, Form.COLUMN: 1}.get(seen.form)
    return [constant(1) if k == one else length for k, length in enumerate(listed)]


def _shape(call: BuiltinCall, args: list[Code], type_: Type) -> tuple[Code, Kind]:
    if len(args) == 1 and args[0].kind.type is Type.SHAPE:
        return args[0], Kind(type_, Form.ANY)
    return layout(dimensions(call, args), type_)


@table.builtin(*_FILLS, floats=_FILLS.keys() - {"true", "false"})
def _filled(call: BuiltinCall) -> Code:
    value, template, kind = _FILLS[call.name]
    args, type_ = call.args, None
    if args and (class_name := args[-1].text):
        args, type_ = args[:-1], _CLASSES.get(class_name)
        if type_ is None:
            raise call.refuse(f"of class {class_name}")
    shape, array = _shape(call, args, kind.type)
    if array.is_scalar:
        origin = Trait.INFINITY if call.name in ("Inf", "inf") else None
        result = code(value, kind=INT if value.isdigit() else kind, origin=origin)
    else:
        result = code(template, shape, kind=array)
    return as_type(result, type_) if type_ else result


@table.builtin("eye", floats=True)
def _eye(call: BuiltinCall) -> Code:
    rows, columns = dimensions(call, call.takes(1, 2))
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


@table.builtin("linspace", floats=True)
def _linspace(call: BuiltinCall) -> Code:
    start, stop, *count = call.takes(2, 3)
    n = as_count(count[0]) if count else constant(100)
    if require_rank(start).kind.rank or require_rank(stop).kind.rank:
        return code(
            "np.linspace({}, {}, {}, axis=1)", flattened(start), flattened(stop), n, kind=MATRIX
        )
    if any(kind.is_scalar for kind in call.scope.each_seen(call.node)):
        # Of one point, Octave gives the end and NumPy the start.
        start = code("{} if {} > 1 else {}", start, n, stop)
    return code("np.linspace({}, {}, {})", start, stop, n, kind=ROW, origin=Trait.INCREASING)


@table.builtin("meshgrid", "ndgrid")
def _grid(call: BuiltinCall) -> Code:
    axes = [flattened(arg) for arg in call.takes(1, 2)]
    axes = axes * 2 if len(axes) == 1 else axes
    indexing = {"indexing": "ij"} if call.name == "ndgrid" else {}
    kind = several(*(axis.having(MATRIX.of(axis.kind.type)) for axis in axes)).kind
    return call_code("np.meshgrid", *axes, kind=kind, **indexing)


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
    return _seeded(call, call.takes(1, 2)[0])


def _seeded(call: BuiltinCall, seed: Code) -> Code:
    call.note("assumed", "NumPy draws other random numbers than Octave from the same seed")
    return call_code("np.random.seed", as_count(seed) if seed.kind.is_number else 0, kind=NOTHING)


@table.builtin("randi")
def _random_integers(call: BuiltinCall) -> Code:
    limits, *sizes = call.takes(1, 4)
    low, high = limits.parts if len(limits.parts) == 2 else (constant(1), limits)
    if not high.kind.is_scalar:
        low, high = (
            code("{}[{}]", limits, k, kind=limits.kind.shaped(Form.SCALAR)) for k in (0, 1)
        )
    shape, kind = _shape(call, sizes, Type.INT)
    size = [] if kind.is_scalar else [shape]
    return call_code("np.random.randint", as_int(low), plus(as_int(high), 1), *size, kind=kind)
