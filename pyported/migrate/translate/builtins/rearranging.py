"""The same elements in another arrangement."""

from dataclasses import replace

from pyported.migrate.kinds import TEXT, Form, Type
from pyported.migrate.translate.builtins.common import COLUMN, several, vector_form
from pyported.migrate.translate.builtins.creation import dimensions
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus, tuple_code
from pyported.migrate.translate.emit.ops.concatenation import along_axis, concatenated
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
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
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()


@table.builtin("reshape")
def _reshape(call: BuiltinCall) -> Code:
    array, *sizes = call.takes(2, 9)
    if sizes[0].kind.type is Type.SHAPE:
        kind = array.kind.shaped(Form.ANY)
        return code("np.reshape({}, {}, order='F')", array, sizes[0], kind=kind, view_of=array)
    sizes = [constant(-1) if size.kind.form is Form.EMPTY else size for size in sizes]
    shape, new = layout(dimensions(call, sizes))
    kind = array.kind.shaped(new.form, new.dimensions)
    if new.rank < 2:
        call.ignore(1, 2)  # a vector's length follows from the elements
        flat = array if array.kind.is_scalar and new.is_scalar else flattened(array)
        return as_scalar(flat) if new.is_scalar else flat.having(kind)
    if not array.kind.is_number:
        raise call.refuse("of text or cells into several rows and columns")
    array = flattened(array) if array.kind.is_scalar else array
    template = "{}.reshape({}, order='F')"
    if array.kind.form is Form.ANY:  # it may be a Python number
        template = "np.reshape({}, {}, order='F')"
    return code(template, array, shape, kind=kind, view_of=array)


@table.builtin("vec")
def _vec(call: BuiltinCall) -> Code:
    flat = flattened(*call.takes(1))
    return flat.having(flat.kind.shaped(Form.COLUMN))


@table.builtin("repmat")
def _repmat(call: BuiltinCall) -> Code:
    array, *sizes = call.takes(2, 5)
    counts = dimensions(call, sizes)
    shape, tiles = layout(counts)
    kind = require_rank(array).kind
    if tiles.is_scalar:
        return array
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
    if kind.type is Type.STRUCT and array.kind.is_scalar and tiles.rank == 2:
        template = "grow(np.empty((0, 0), dtype=object), {}, {}, fill={})"
        return code(template, *counts, array, kind=kind)
    if not tiles.is_vector or (kind.type is Type.TEXT and tiles.form is not Form.ROW):
        raise call.refuse("of text, cells or structs in two directions")
    if kind.type is Type.TEXT:
        return code("{} * {}", array, count, kind=TEXT)
    if not array.kind.is_scalar:
        return code("[deepcopy(item) for item in {} * {}]", array, count, kind=kind)
    item = code("deepcopy({})", array) if array.owners else array
    return code("[{} for _ in range({})]", item, count, kind=kind)


@table.builtin("repelem")
def _repelem(call: BuiltinCall) -> Code:
    array, counts = call.takes(2)
    flat = flattened(as_number(array))
    kind = flat.kind.shaped(vector_form(array.kind))
    return code("np.repeat({}, {})", flat, as_int(counts), kind=kind)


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


@table.builtin("fliplr", "flipud", "flip")
def _flip(call: BuiltinCall) -> Code:
    array = require_rank(call.takes(1, 2 if call.name == "flip" else 1)[0])
    kind = array.kind
    dimension = {"flipud": 1, "fliplr": 2}.get(call.name) or call.number(1)
    if kind.rank > 1:
        template = "np.flip({}, axis={})" if call.name == "flip" else f"np.{call.name}({{0}})"
        return code(template, array, int(dimension or 1) - 1, kind=kind, view_of=array)
    if kind.is_scalar or dimension == (1 if kind.form is Form.ROW else 2):
        return array
    return code("{}[::-1]", array, kind=replace(kind, items=kind.items[::-1]), view_of=array)


@table.builtin("rot90")
def _rot90(call: BuiltinCall) -> Code:
    array, *turns = call.takes(1, 2)
    matrix = as_matrix(array)
    return replace(
        call_code("np.rot90", matrix, *map(as_count, turns), kind=matrix.kind), shared=array.shared
    )


@table.builtin("circshift")
def _circshift(call: BuiltinCall) -> Code:
    array, shift, *dimension = call.takes(2, 3)
    kind = require_rank(as_number(array)).kind
    if shift.parts and not dimension:
        shifts, matrix = tuple_code(*map(as_int, shift.parts)), as_matrix(array)
        return code("np.roll({}, {}, axis=(0, 1))", matrix, shifts, kind=matrix.kind)
    if kind.rank > 1:
        axis = plus(as_count(dimension[0]), -1) if dimension else 0
        return code("np.roll({}, {}, axis={})", array, as_count(shift), axis, kind=kind)
    if kind.is_scalar or call.number(2) == (1 if kind.form is Form.ROW else 2):
        return array
    return code("np.roll({}, {})", as_number(array), as_count(shift), kind=kind)


@table.builtin("permute")
def _permute(call: BuiltinCall) -> Code:
    array, order = call.takes(2)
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
    if call.seen is None:
        raise call.refuse("on a line that never ran, as its result's shape is unknown")
    kind = array.kind.shaped(call.seen.form, call.seen.dimensions)
    if kind.rank < 2:
        return as_scalar(array) if kind.is_scalar else flattened(array).having(kind)
    return code("np.squeeze({})", array, kind=kind, view_of=array)


@table.builtin("diag")
def _diag(call: BuiltinCall) -> Code:
    array, *offset = call.takes(1, 2)
    array = require_rank(as_number(array))
    if array.kind.is_scalar and not offset:
        return array
    is_matrix = array.kind.rank == 2
    kind = array.kind.of(array.kind.type).shaped(Form.COLUMN if is_matrix else Form.MATRIX)
    result = call_code(
        "np.diag", array if is_matrix else flattened(array), *map(as_count, offset), kind=kind
    )
    return replace(result, shared=is_matrix)  # NumPy's diagonal is a read-only view


@table.builtin("triu", "tril")
def _triangle(call: BuiltinCall) -> Code:
    array, *offset = call.takes(1, 2)
    matrix = as_matrix(as_number(array))
    return call_code(f"np.{call.name}", matrix, *map(as_count, offset), kind=matrix.kind)


def _sizes_in(size: Code) -> Code:
    return (
        shape_code([as_int(part) for part in size.parts])
        if size.parts
        else as_int(require_rank(size))
    )


@table.builtin("sub2ind")
def _sub2ind(call: BuiltinCall) -> Code:
    size, *subscripts = call.takes(2, 9)
    kind = broadcast(*subscripts)[1].of(Type.INT)
    places = tuple_code(*(plus(as_int(each), -1) for each in subscripts))
    return plus(
        code("np.ravel_multi_index({}, {}, order='F')", places, _sizes_in(size), kind=kind), 1
    )


@table.builtin("ind2sub")
def _ind2sub(call: BuiltinCall) -> Code:
    size, index = call.takes(2)
    places = code("np.unravel_index({}, {}, order='F')", plus(as_int(index), -1), _sizes_in(size))
    places, kind = call.scope.temporary(places, "position"), index.kind.of(Type.INT)
    if call.nargout < 2:
        return index
    return several(*(plus(code("{}[{}]", places, k, kind=kind), 1) for k in range(call.nargout)))


@table.builtin("accumarray")
def _accumarray(call: BuiltinCall) -> Code:
    places, values, *size = call.takes(2, 3)
    if require_rank(places).kind.form is not Form.COLUMN or (size and len(size[0].parts) != 2):
        raise call.refuse("into more than one column")
    more = {"minlength": as_count(size[0])} if size else {}
    indices = plus(as_int(places), -1)
    if values.kind.is_scalar:
        counts = call_code("np.bincount", indices, kind=COLUMN, **more)
        return code("{} * {}", counts, as_float(values), kind=COLUMN)
    return call_code("np.bincount", indices, weights=flattened(values), kind=COLUMN, **more)
