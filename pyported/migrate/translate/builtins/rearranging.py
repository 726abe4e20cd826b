"""The same elements in another arrangement."""

from dataclasses import replace

from pyported.migrate.kinds import TEXT, Form, Property, Type
from pyported.migrate.translate.builtins.axes import along
from pyported.migrate.translate.builtins.common import MATRIX, several, vector_form
from pyported.migrate.translate.builtins.context import assume, made_by, require
from pyported.migrate.translate.builtins.creation import dimensions
from pyported.migrate.translate.builtins.guards import at_least, checked, has_at_least, not_single
from pyported.migrate.translate.builtins.operands import (
    doubles,
    matrix,
    only_doubles,
    reals,
    vector,
    whole,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.text import in_one_list
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus, tuple_code
from pyported.migrate.translate.emit.ops.concatenation import along_axis, concatenated
from pyported.migrate.translate.emit.ops.convert import (
    as_int,
    as_matrix,
    as_number,
    as_scalar,
    flattened,
    require_rank,
    with_rank,
)
from pyported.migrate.translate.emit.ops.operators import broadcast
from pyported.migrate.translate.emit.ops.sizes import layout, shape_code
from pyported.migrate.translate.emit.ops.strings import as_text, from_codes
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()


def _numbers(call: BuiltinCall, array: Code) -> Code:
    if not array.kind.is_number and array.kind.type is not Type.UNKNOWN:
        raise call.refuse(f"of a {array.kind.type}")
    return array


def _with_elements(call: BuiltinCall, array: Code) -> Code:
    """``array``, if it holds numbers or else is one line of text, cells or structs."""
    is_sequence = array.kind.is_list or (array.kind.type is Type.TEXT and array.kind.rank < 2)
    return array if is_sequence else _numbers(call, array)


def _keeps_length(call: BuiltinCall) -> bool:
    """Whether the source proves that ``n`` in ``reshape(x, 1, n)`` is the number of elements."""
    array, *sizes = call.nodes
    lengths = [size for size in sizes if size != tree.Number("1")]
    if len(sizes) != 2 or len(lengths) != 1:
        return False
    count = tree.Index(tree.Name("numel"), (array,))
    gaps = tree.Binary("-", count, lengths[0]), tree.Binary("-", lengths[0], count)
    return all(call.scope.is_at_least(gap, 0, at=call.node) for gap in gaps)


@table.builtin("reshape")
def _reshape(call: BuiltinCall) -> Code:
    array, *sizes = call.takes(2, 9)
    if sizes[0].kind.type is Type.SHAPE:
        kind = array.kind.shaped(Form.ANY)
        return code("np.reshape({}, {}, order='F')", array, sizes[0], kind=kind, view_of=array)
    if array.kind.type is Type.TEXT and (
        len(sizes) != 2 or sizes[0].number != 1 or array.kind.rank > 1
    ):
        codes = _reshape(call.with_argument(0, as_number(array)))
        assert isinstance(codes, Code)
        return from_codes(codes)
    array = _with_elements(call, in_one_list(array))
    sizes = [constant(-1) if size.kind.form is Form.EMPTY else size for size in sizes]
    shape, new = layout(dimensions(call, sizes))
    kind = array.kind.shaped(new.form, new.dimensions)
    if new.rank < 2:
        call.ignore(1, 2)  # a vector's length follows from the elements
        flat = array if array.kind.is_scalar and new.is_scalar else flattened(array)
        if new.is_vector and shape.number != -1 and not _keeps_length(call):
            message = "reshape must keep the number of elements"
            flat = checked(call, flat, "len({}) == {}", shape, message=message)
        return as_scalar(flat) if new.is_scalar else flat.having(kind)
    if array.kind.type is Type.CELL and new.rank == 2:
        array = code("_as_table({})", array, kind=kind, shared=True)
    elif not array.kind.is_number:
        raise call.refuse("of structs into several rows and columns, or of cells into more")
    array = flattened(array) if array.kind.is_scalar else array
    template = "{}.reshape({}, order='F')"
    if array.kind.form is Form.ANY:  # it may be a Python number
        template = "np.reshape({}, {}, order='F')"
    return code(template, array, shape, kind=kind, view_of=array)


@table.builtin("vec")
def _vec(call: BuiltinCall) -> Code:
    flat = flattened(_numbers(call, *call.takes(1)))
    return flat.having(flat.kind.shaped(Form.COLUMN))


@table.builtin("repmat")
def _repmat(call: BuiltinCall) -> Code:
    array, *sizes = call.takes(2, 5)
    counts = dimensions(call, sizes)
    shape, tiles = layout(counts)
    kind = require_rank(array).kind
    if tiles.is_scalar:
        return array
    if kind.form is Form.EMPTY:
        raise call.refuse("of []")
    if not kind.is_number:
        return _repeated_items(call, array, counts)
    result = kind.shaped(tiles.form, tiles.dimensions)
    if kind.is_scalar:
        return code("np.full({}, {})", shape, array, kind=result)
    if kind.is_vector and kind.form is tiles.form:
        return code("np.tile({}, {})", array, shape, kind=result)
    if kind.form is not Form.ROW or len(counts) > 2:
        array = with_rank(array, len(counts))
    counts += [constant(1)] * (array.kind.rank - len(counts))
    result = array.kind if array.kind.rank > 2 else kind.shaped(Form.MATRIX)
    result = replace(result, data_dependent=tiles.data_dependent)
    return code("np.tile({}, {})", array, shape_code(counts), kind=result)


def _repeated_items(call: BuiltinCall, array: Code, counts: list[Code]) -> Code:
    """``repmat`` of text, cells or structs."""
    count, tiles = layout(counts)
    kind = array.kind.shaped(tiles.form)
    if tiles.rank > 2:
        raise call.refuse("of text, cells or structs in three directions")
    is_one_cell = kind.type is Type.CELL and len(array.parts) == 1
    if tiles.rank == 2 and (is_one_cell or (kind.type is Type.STRUCT and array.kind.is_scalar)):
        template = "grow(np.empty((0, 0), dtype=object), {}, {}, fill={})"
        return code(template, *counts, array.parts[0] if is_one_cell else array, kind=kind)
    if kind.type is Type.TEXT and array.kind.rank < 2 and tiles.form is not Form.ROW:
        rows, columns = counts
        return code("[{} * {}] * {}", array, columns, rows, kind=TEXT.shaped(Form.MATRIX))
    is_one = array.kind.is_scalar or len(array.parts) == 1
    if not tiles.is_vector or not (is_one or array.kind.form is tiles.form):
        raise call.refuse("of text, cells or structs in two directions")
    if kind.type is Type.TEXT:
        return code("{} * {}", array, count, kind=TEXT)
    if not array.kind.is_scalar:
        return code("[deepcopy(item) for item in {} * {}]", array, count, kind=kind)
    item = code("deepcopy({})", array) if array.owners else array
    return code("[{} for _ in range({})]", item, count, kind=kind)


@table.builtin("repelem")
def _repelem(call: BuiltinCall) -> Code:
    array, *counts = call.takes(2, 3)
    counts = [as_int(reals(doubles(count))) for count in counts]
    if any(require_rank(count).kind.rank > 1 for count in counts):
        raise call.refuse("with a matrix of counts")
    if counts[1:]:
        array = matrix(_numbers(call, array))
        template = "np.repeat(np.repeat({}, {}, axis=0), {}, axis=1)"
        return code(template, array, *counts, kind=array.kind)
    if array.kind.type is Type.TEXT:
        return code("''.join(np.repeat(list({}), {}))", as_text(array), *counts, kind=TEXT)
    flat = vector(_numbers(call, array))
    if array.kind.form is Form.COLUMN:
        flat = not_single(call, 0, flat)
    return code("np.repeat({}, {})", flat, *counts, kind=flat.kind.shaped(vector_form(array.kind)))


@table.builtin("repelems")
def _repelems(call: BuiltinCall) -> Code:
    """The second argument has a row of positions and a row of counts."""
    items, plan = flattened(_numbers(call, call.takes(2)[0])), matrix(reals(doubles(call.args[1])))
    plan = checked(call, plan, "len({}) == 2", message="repelems needs two rows")
    template = "np.repeat({0}[_indices({1}[0])], _integers({1}[1]))"
    return code(template, items, plan, kind=items.kind.shaped(Form.ROW))


@table.builtin("postpad", "prepad")
def _padded(call: BuiltinCall) -> Code:
    items, _, *filler = (reals(only_doubles(arg)) for arg in call.takes(2, 3))
    if not items.kind.is_vector or not all(each.kind.is_scalar for each in filler):
        raise call.refuse("of anything but a vector")
    if not has_at_least(call, 0, 2):
        items = checked(call, items, "len({}) > 1", message=f"{call.name} needs several elements")
    length = at_least(call, 1, 1)
    padding = code("np.full({}, {}, dtype=float)", length, *(filler or [constant(0)]))
    template = (
        "np.append({0}, {1})[:{2}]" if call.name == "postpad" else "np.append({1}, {0})[-{2}:]"
    )
    return code(template, items, padding, length, kind=items.kind.of(Type.FLOAT))


@table.builtin("horzcat", "vertcat")
def _concatenate(call: BuiltinCall) -> Code:
    return concatenated(call.takes(1, 99), Form.ROW if call.name == "horzcat" else Form.COLUMN)


@table.builtin("cat")
def _cat(call: BuiltinCall) -> Code:
    dimension, *parts = call.takes(2, 99)
    if dimension.number is None:
        raise call.refuse("along a dimension that is not a fixed number")
    if dimension.number > 2:
        return along_axis(parts, int(dimension.number) - 1)
    return concatenated(parts, Form.ROW if dimension.number == 2 else Form.COLUMN)


@table.builtin("fliplr", "flipud", "flip", "flipdim", probed_argument=0)
def _flip(call: BuiltinCall) -> Code:
    array = require_rank(call.takes(1, 2 if call.name in ("flip", "flipdim") else 1)[0])
    kind = array.kind
    dimension = {"flipud": 1, "fliplr": 2}.get(call.name)
    if call.args[1:]:
        dimension = call.word(1, 1, 2, 3)
    if kind.is_scalar or (dimension or 0) > max(kind.rank, 2):
        return array
    if kind.rank < 2:
        if dimension == (1 if kind.form is Form.ROW else 2):
            return array
        return code("{}[::-1]", array, kind=replace(kind, items=kind.items[::-1]), view_of=array)
    if kind.type is Type.TEXT:
        template = "[row[::-1] for row in {}]" if dimension == 2 else "{}[::-1]"
        return code(template, array, kind=kind)
    if call.name in ("fliplr", "flipud"):
        return code(f"np.{call.name}({{}})", array, kind=kind, view_of=array)
    axis = along(call, array).axis if dimension is None else dimension - 1
    return code("np.flip({}, axis={})", array, axis, kind=kind, view_of=array)


@table.builtin("rot90")
def _rot90(call: BuiltinCall) -> Code:
    array, *turns = call.takes(1, 2)
    array = as_matrix(_numbers(call, array))
    turned = call_code("np.rot90", array, *map(whole, turns), kind=array.kind.of(array.kind.type))
    return replace(turned, shared=array.shared)


@table.builtin("circshift", "shift", probed_argument=0)
def _circshift(call: BuiltinCall) -> Code:
    array, shift, *dimension = call.takes(2, 3)
    kind = require_rank(_with_elements(call, array)).kind
    if shift.kind.rank and kind.is_number and not dimension:
        if len(shift.parts) != 2:
            require(call, "len({}) == 2", vector(shift), message="circshift must have two shifts")
        shifts = (
            tuple_code(*map(whole, shift.parts)) if shift.parts else code("_integers({})", shift)
        )
        array = as_matrix(array)
        return code("np.roll({}, {}, axis=(0, 1))", array, shifts, kind=array.kind)
    if dimension and kind.rank < 2:
        dimension = [constant(call.word(2, 1, 2))]
    operand = along(call, array, *dimension)
    if operand.is_trivial:
        call.ignore(1)
        return array
    if kind.is_number:
        axis = {"axis": operand.axis} if operand.axis else {}
        return call_code("np.roll", operand.array, whole(shift), kind=operand.array.kind, **axis)
    cut = call.scope.temporary(code("-{} % max(len({}), 1)", whole(shift), array), "cut")
    return code("{0}[{1}:] + {0}[:{1}]", array, cut, kind=replace(kind, items=()), shared=True)


@table.builtin("permute")
def _permute(call: BuiltinCall) -> Code:
    array, order = _numbers(call, call.takes(2)[0]), call.args[1]
    axes = [int(part.number) - 1 for part in order.parts if part.number]
    if not axes or len(axes) < len(order.parts):
        raise call.refuse("in an order that is not written out")
    rank = max(require_rank(array).kind.rank, 2)
    array = with_rank(array, len(axes))
    result = code("{}.transpose({})", array, tuple_code(*axes), kind=array.kind, view_of=array)
    while len(axes) > 2 and axes.pop() >= rank:
        fewer = result.kind.shaped(Form.ARRAY if len(axes) > 2 else Form.MATRIX, len(axes))
        result = code("{}[..., 0]", result, kind=fewer, view_of=array)
    return result


@table.builtin("squeeze")
def _squeeze(call: BuiltinCall) -> Code:
    [array] = call.takes(1)
    if require_rank(array).kind.rank <= 2:
        return array
    seen = call.seen or MATRIX
    if seen.rank > 2:
        message = "squeeze must find no dimension of size 1"
        require(call, "1 not in {}.shape", array, message=message)
        return array
    squeezed = code("_squeeze({})", array, kind=array.kind.shaped(Form.MATRIX), view_of=array)
    if seen.is_scalar:
        return as_scalar(array)
    if seen.rank == 2:
        return squeezed
    # This raises an error unless the other size is 1.
    template = "{}.squeeze(axis=0)" if seen.form is Form.ROW else "{}.squeeze(axis=1)"
    return code(template, squeezed, kind=array.kind.shaped(seen.form), view_of=array)


@table.builtin("diag", probed_argument=0)
def _diag(call: BuiltinCall) -> Code:
    array, *offset = call.takes(1, 2)
    array, offset = require_rank(_numbers(call, array)), list(map(whole, offset))
    if array.kind.form is Form.EMPTY and offset:
        raise call.refuse("of [], off the diagonal")
    if array.kind.is_scalar and not offset:
        return array
    kind = array.kind.of(array.kind.type)
    seen = call.scope.each_seen(call.nodes[0])
    if array.kind.rank == 2 and seen and all(each.is_vector for each in seen):
        require(call, "1 in {}.shape", array, message="diag must be given a vector")
        array = flattened(array)
    if array.kind.rank < 2:
        return call_code("np.diag", flattened(array), *offset, kind=kind.shaped(Form.MATRIX))
    # Octave takes a matrix with one row or column for a vector, and makes a matrix of it.
    function = "np.diag" if not offset and _is_square(call, matrix(array)) else "_diagonal"
    diagonal = call_code(function, array, *offset, kind=kind.shaped(Form.COLUMN))
    return replace(diagonal, shared=True)  # NumPy's diagonal is a read-only view


def _is_square(call: BuiltinCall, array: Code) -> bool:
    """Whether the first argument is square: by the function that made it, or by an assertion."""
    if made_by(call, 0) in ("chol", "cov", "eig", "expm", "inv"):
        return True
    seen = call.scope.seen(call.nodes[0])
    if not array.is_variable or seen is None or seen.has(Property.NOT_SQUARE):
        return False
    return assume(call, "len({0}) == {0}.shape[1]", array, message=f"{array} must be square")


@table.builtin("triu", "tril")
def _triangle(call: BuiltinCall) -> Code:
    array, *offset = call.takes(1, 2)
    array = matrix(_numbers(call, array))
    return call_code(
        f"np.{call.name}", array, *map(whole, offset), kind=array.kind.of(array.kind.type)
    )


def _sizes_in(size: Code) -> Code:
    if size.parts:
        return shape_code([as_int(part) for part in size.parts])
    return as_int(vector(reals(size)))


@table.builtin("sub2ind")
def _sub2ind(call: BuiltinCall) -> Code:
    size, *subscripts = call.takes(2, 9)
    kind = broadcast(*subscripts)[1].of(Type.INT)
    places = tuple_code(*(plus(as_int(each), -1) for each in subscripts))
    template = "np.ravel_multi_index({}, {}, order='F')"
    return plus(code(template, places, _sizes_in(size), kind=kind), 1)


@table.builtin("ind2sub")
def _ind2sub(call: BuiltinCall) -> Code:
    size, index = call.takes(2)
    index, count = as_int(reals(index)), max(call.nargout, 1)
    sizes = _sizes_in(size)
    if len(size.parts) != count:
        # The last output counts through all the dimensions that are left.
        sizes = code("_folded({}, {})", sizes, count)
    places = code("np.unravel_index({}, {}, order='F')", plus(index, -1), sizes)
    places, kind = call.scope.temporary(places, "position"), index.kind.of(Type.INT)
    return several(*(plus(code("{}[{}]", places, k, kind=kind), 1) for k in range(count)))
