"""Structs, cell arrays, maps, and functions that apply a function."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import BOOL, INT, TEXT, UNKNOWN, Form, Kind, Property, Type, join_all
from pyported.migrate.translate.builtins.common import (
    COLUMN,
    MATRIX,
    TEXTS,
    for_each,
    several,
    vector_form,
)
from pyported.migrate.translate.builtins.operands import doubles, line, matrix, reals, vector
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.text import texts
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    list_code,
    source_name,
    statement,
)
from pyported.migrate.translate.emit.handles import call_handle, function_argument, function_value
from pyported.migrate.translate.emit.ops.concatenation import concatenated, elements, is_spread
from pyported.migrate.translate.emit.ops.convert import as_type, require_rank
from pyported.migrate.translate.emit.ops.indexing import field, in_common_rank, spread
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree

table = BuiltinTable()

_NAMES = TEXTS.shaped(Form.COLUMN)
_NO_STRUCTS = Kind(Type.STRUCT, Form.EMPTY)

table.delegate("getfield", "**", field)
table.delegate("fieldnames", "*", lambda x: code("list({})", _one_struct(x), kind=_NAMES))
table.delegate("numfields", "*", lambda x: code("len({})", _one_struct(x), kind=INT))


@table.builtin("struct")
def _struct(call: BuiltinCall) -> Code:
    if len(call.args) == 1 and call.args[0].kind.form is Form.EMPTY:
        return code("[]", kind=_NO_STRUCTS)
    if len(call.args) % 2:
        raise call.refuse()
    names, values, items, cells = call.args[::2], [], [], []
    for position, (name, value) in enumerate(zip(names, call.args[1::2], strict=True)):
        if value.kind.type is Type.CELL and len(value.parts) == 1:
            [value] = value.parts
        elif value.kind.type is Type.CELL:
            # The result is a struct array, and the cell gives one value to each element.
            variable = call.scope.unused_name(name.text or f"item{position}")
            cells.append(value)
            items.append(Code(source_name(variable), value.kind.item or UNKNOWN))
            value = in_common_rank(items[-1])
        values.append(call.scope.as_field(name.text, value))
    fields = tuple((n.text or "", v.kind) for n, v in zip(names, values, strict=True))
    display = ast.Dict([name.node for name in names], [value.node for value in values])
    one = Code(display, Kind(Type.STRUCT, fields=fields), shared=True)
    if not cells:
        return one
    if cells[0].kind.form is Form.EMPTY:
        return code("[]", kind=_NO_STRUCTS)
    return for_each(one, items, cells, one.kind.shaped(cells[0].kind.form))


def _one_struct(struct: Code) -> Code:
    if struct.kind.type not in (Type.STRUCT, Type.UNKNOWN):
        raise Refusal(f"the fields of `{struct}`, which is not a struct")
    return code("{}[0]", struct) if struct.kind.is_list else struct


def _one(call: BuiltinCall, struct: Code) -> Code:
    if struct.kind.type not in (Type.STRUCT, Type.UNKNOWN) or struct.kind.is_list:
        raise call.refuse("of anything but one struct")
    return struct


@table.builtin("isfield", "isKey")
def _isfield(call: BuiltinCall) -> Code:
    struct, name = call.takes(2)
    is_container = struct.kind.type in (Type.STRUCT, Type.MAP, Type.UNKNOWN)
    if name.kind.rank > 1 or (name.kind.is_number and (name.kind.rank or call.name == "isfield")):
        raise call.refuse("of anything but names or one key")
    if name.kind.type is Type.CELL:
        if not is_container:
            raise call.refuse("of several names in what is not a struct")
        template = "np.array([name in {} for name in {}], dtype=bool)"
        container = struct if struct.kind.type is Type.MAP else _one_struct(struct)
        return code(template, container, name, kind=name.kind.of(Type.BOOL))
    if struct.kind.is_list and is_container:
        return code("any({1} in item for item in {0})", struct, name, kind=BOOL)
    if struct.kind.type not in (Type.STRUCT, Type.MAP) or struct.kind.nullable:
        return code("isinstance({0}, dict) and {1} in {0}", struct, name, kind=BOOL)
    return code("{1} in {0}", struct, name, kind=BOOL)


@table.builtin("setfield")
def _setfield(call: BuiltinCall) -> Code:
    struct, name, value = _one(call, call.takes(3)[0]), line(call.args[1]), call.args[2]
    value = call.scope.as_field(name.text, value)
    kind = Kind(Type.STRUCT, fields=struct.kind.fields).with_field(name.text or "", value.kind)
    return Code(ast.Dict([None, name.node], [struct.node, value.node]), kind, shared=True)


@table.builtin("rmfield")
def _rmfield(call: BuiltinCall) -> Code:
    structs, name = call.takes(2)
    is_array = structs.kind.type is Type.STRUCT and structs.kind.is_list
    struct = code("item") if is_array else _one(call, structs)
    test = "not in" if name.kind.type is Type.CELL else "!="
    template = f"{{{{key: value for key, value in {{}}.items() if key {test} {{}}}}}}"
    rest = code(template, struct, name, kind=structs.kind, shared=True)
    return for_each(rest, [struct], [structs], structs.kind) if is_array else rest


@table.builtin("struct2cell")
def _struct2cell(call: BuiltinCall) -> Code:
    struct = _one(call, *call.takes(1))
    kind = Kind(Type.CELL, Form.COLUMN, item=join_all(kind for _, kind in struct.kind.fields))
    return code("list({}.values())", struct, kind=kind, shared=True)


@table.builtin("cell2struct")
def _cell2struct(call: BuiltinCall) -> Code:
    values, names, *_ = call.takes(2, 3)
    if values.kind.type is Type.CELL and values.kind.rank == 2 and call.seen:
        lines = values if call.word(2, 1, 2) == 2 else code("{}.T", values)
        kind = call.seen.shaped(Form.COLUMN)
        template = "[dict(zip({}, line, strict=True)) for line in {}]"
        return code(template, texts(names), lines, kind=kind, shared=True)
    # Along the other dimension, each cell would give a struct of its own.
    if not values.kind.is_list or call.word(2, 1, 2) != 1 + (values.kind.form is Form.ROW):
        raise call.refuse("into a struct array")
    names = texts(names)
    kind = call.seen or Kind(Type.STRUCT)
    return code("dict(zip({}, {}, strict=True))", names, values, kind=kind, shared=True)


@table.builtin("num2cell")
def _num2cell(call: BuiltinCall) -> Code:
    array = require_rank(call.takes(1, 2)[0])
    if call.args[1:]:
        return _lines_in_cells(call, array)
    if array.kind.type is Type.CELL or array.kind.rank > 1 + array.kind.is_number:
        raise call.refuse("of cells, or of anything but numbers in several rows and columns")
    if array.kind.rank == 2:
        kind = Kind(Type.CELL, Form.MATRIX, item=array.kind.shaped(Form.SCALAR))
        return code("{}.astype(object)", array, kind=kind)
    form = array.kind.form if array.kind.rank else Form.ROW
    kind = Kind(Type.CELL, form, item=array.kind.shaped(Form.SCALAR))
    return code("list({})", elements(array), kind=kind)


def _lines_in_cells(call: BuiltinCall, array: Code) -> Code:
    """``num2cell(A, 1)`` has a column of ``A`` in each cell, and ``num2cell(A, 2)`` a row."""
    if not array.kind.is_number or array.kind.rank != 2 or call.number(1) not in (1, 2):
        raise call.refuse("along a dimension, of anything but a matrix")
    if call.number(1) == 1:
        kind = Kind(Type.CELL, Form.ROW, item=array.kind.shaped(Form.COLUMN))
        return code("list({}.T.copy())", array, kind=kind)
    kind = Kind(Type.CELL, Form.COLUMN, item=array.kind.shaped(Form.ROW))
    return code("list({}.copy())", array, kind=kind)


@table.builtin("mat2cell")
def _mat2cell(call: BuiltinCall) -> Code:
    array, *sizes = call.takes(3)
    array = matrix(doubles(array))
    kind = Kind(Type.CELL, Form.MATRIX, item=array.kind)
    return call_code("_blocks", array, *(vector(reals(doubles(x))) for x in sizes), kind=kind)


@table.builtin("cell2mat")
def _cell2mat(call: BuiltinCall) -> Code:
    [cell] = call.takes(1)
    if cell.kind.rank == 2 and cell.kind.item and cell.kind.item.is_number:
        kind = cell.kind.item.of(cell.kind.item.type).shaped(Form.MATRIX)
        if cell.kind.item.form is not Form.COLUMN:
            return code("np.block({}.tolist())", cell, kind=kind)
    is_mixed = cell.kind.item is not None and cell.kind.item.type is Type.UNKNOWN
    if cell.kind.rank == 2 and is_mixed and call.seen and call.seen.type is Type.FLOAT:
        template = "np.vectorize(_real, otypes=[float])({})"  # each cell must hold one number
        return code(template, cell, kind=MATRIX, has_floats=True)
    if not cell.kind.is_list or cell.kind.item is None:
        raise call.refuse("of anything but one row or column of cells")
    item = cell.kind.item
    if is_mixed and call.seen and call.seen.form is cell.kind.form is Form.COLUMN:
        numbers = code("np.array([_real(item) for item in {}])", cell, has_floats=True)
        return numbers.having(COLUMN)
    return concatenated(list(cell.parts) or [spread(cell, item)], cell.kind.form)


@table.builtin("containers.Map")
def _map(call: BuiltinCall) -> Code:
    if not call.args or (call.text(0) or "").lower() == "keytype":
        return code("{{}}", kind=Kind(Type.MAP))
    keys, values = call.takes(2, 4)[:2]
    call.word(2, "UniformValues")
    if values.kind.type is Type.CELL and keys.kind.type is not Type.CELL and len(values.parts) == 1:
        [values] = values.parts
    if keys.kind.type is not Type.CELL and (keys.kind.type is Type.TEXT or keys.kind.is_scalar):
        return code("{{{}: {}}}", keys, values, kind=Kind(Type.MAP, item=values.kind))
    item = values.kind.item if values.kind.type is Type.CELL else values.kind.shaped(Form.SCALAR)
    return code("dict(zip({}, {}, strict=True))", keys, values, kind=Kind(Type.MAP, item=item))


@table.builtin("keys", "values")
def _map_contents(call: BuiltinCall) -> Code:
    mapping, *wanted = call.takes(1, 1 if call.name == "keys" else 2)
    if wanted:
        kind = Kind(Type.CELL, wanted[0].kind.form, item=mapping.kind.item)
        return code("[{}[key] for key in {}]", mapping, *wanted, kind=kind, shared=True)
    if call.name == "keys":
        return code("sorted({})", mapping, kind=call.seen or TEXTS)
    kind = Kind(Type.CELL, Form.ROW, item=mapping.kind.item)
    return code("[{0}[key] for key in sorted({0})]", mapping, kind=kind, shared=True)


@table.builtin("remove")
def _remove(call: BuiltinCall) -> Code | list[ast.stmt]:
    mapping, key = call.takes(2)
    if key.kind.type is Type.CELL:
        raise call.refuse("of several keys")
    if call.nargout:  # the result is the map itself
        return code("({0}.pop({1}), {0})[1]", mapping, key, kind=mapping.kind, shared=True)
    return [statement("del {}[{}]", mapping, key)]


@table.builtin("deal")
def _deal(call: BuiltinCall) -> Code:
    values = call.args * max(call.nargout, 1) if len(call.args) == 1 else call.args
    call.ignore(*range(1, len(values)))  # the caller may take fewer
    if any(map(is_spread, values)):
        return values[0] if len(call.args) == 1 else spread(list_code(*values), UNKNOWN)
    return several(*values)


@table.builtin("cellfun", "arrayfun")
def _apply_to_each(call: BuiltinCall) -> Code:
    args, is_uniform = _arrays_and_uniformity(call)
    if call.name == "cellfun" and any(x.kind.type not in (Type.CELL, Type.UNKNOWN) for x in args):
        raise call.refuse("of anything but cell arrays")
    items = [_item(call, position, require_rank(arg).kind) for position, arg in enumerate(args)]
    count, sources = max(call.nargout, 1), list(map(elements, args))
    given = list(map(in_common_rank, items))
    body = function_argument(call.expressions, call.nodes[0], given, count)
    if count == 1:
        return _collected(body, items, sources, args[0], is_uniform)
    if len(body.kind.items) < count:
        raise call.refuse(f"of a function that does not give {count} outputs")
    results = call.scope.temporary(for_each(body, items, sources, UNKNOWN), "results")
    each = code(call.scope.unused_name("result"))
    outputs = [code("{}[{}]", each, k, kind=kind) for k, kind in enumerate(body.kind.items[:count])]
    return several(*(_collected(x, [each], [results], args[0], is_uniform) for x in outputs))


def _arrays_and_uniformity(call: BuiltinCall) -> tuple[list[Code], bool]:
    """The arguments after the function, and the value of UniformOutput."""
    args, is_uniform = call.expressions.arguments(call.nodes[1:]), True
    if len(args) > 2 and (args[-2].text or "").lower().startswith("uni"):
        if args[-1].number is None:
            raise call.refuse("with a UniformOutput that is not written out")
        args, is_uniform = args[:-2], bool(args[-1].number)
    if not args or any(map(is_spread, args)) or any(arg.text for arg in args[1:]):
        raise call.refuse("with these options")
    return args, is_uniform


def _collected(
    body: Code, items: list[Code], sources: list[Code], like: Code, is_uniform: bool
) -> Code:
    """Each value of ``body``, in an array or else in cells, shaped as ``like`` is."""
    kind = Kind(Type.CELL, vector_form(like.kind), item=body.kind)
    results = for_each(body, items, sources, kind)
    if is_uniform:
        return _uniform(results, body.kind, like)
    if like.kind.rank > 1:
        template = "_as_table({}).reshape({}.shape, order='F')"
        return code(template, results, like, kind=kind.shaped(Form.MATRIX), shared=True)
    return results


def _item(call: BuiltinCall, position: int, array: Kind) -> Code:
    """The variable that runs over one array. An anonymous function's parameter names it."""
    if call.name == "arrayfun" and array.type is Type.CELL:
        raise call.refuse("of a cell array")
    function = call.nodes[0]
    if isinstance(function, tree.AnonymousFunction) and position < len(function.parameters):
        name = function.parameters[position].name
    else:
        name = call.scope.unused_name(f"item{position or ''}")
    kind = (array.item or UNKNOWN) if call.name != "arrayfun" else array.shaped(Form.SCALAR)
    return Code(source_name(name), kind, shared=True)


def _uniform(results: Code, item: Kind, like: Code) -> Code:
    """The list ``results``, of values of the kind ``item``, as an array shaped as ``like`` is."""
    form = results.kind.form
    if item.type is Type.STRUCT:
        return results.having(item.shaped(form))
    if item.type is Type.TEXT:
        return code("''.join({})", results, kind=TEXT)
    type_ = item.type if item.is_number else Type.FLOAT
    if like.kind.is_scalar:
        return code("{}[0]", results, kind=Kind(type_))
    flat = code("np.ravel({})" if item.rank else "np.array({})", results, kind=Kind(type_, form))
    if type_ in (Type.BOOL, Type.INT) and not item.rank:  # of no items, NumPy would make floats
        flat = as_type(flat.having(Kind(Type.FLOAT, form)), type_)
    if like.kind.rank > 1:
        return code("{}.reshape({}.shape, order='F')", flat, like, kind=like.kind.of(type_))
    return flat


@table.builtin("structfun")
def _apply_to_fields(call: BuiltinCall) -> Code:
    [struct, *others], is_uniform = _arrays_and_uniformity(call)
    if others:
        raise call.refuse("with these options")
    fields = join_all(kind for _, kind in _one(call, struct).kind.fields)
    values = code("{}.values()", struct, kind=Kind(Type.CELL, Form.COLUMN, item=fields))
    item = _item(call, 0, values.kind)
    if not is_uniform:
        return _with_each_field(call, struct, item)
    body = function_argument(call.expressions, call.nodes[0], [in_common_rank(item)])
    return _uniform(for_each(body, [item], [values], values.kind), body.kind, values)


def _with_each_field(call: BuiltinCall, struct: Code, item: Code) -> Code:
    """A struct of the function's results. One spelling must serve all the fields."""
    if item.kind.type is Type.UNKNOWN or item.kind.has(Property.MIXED_RANKS):
        raise call.refuse("of fields that differ in class or rank")
    if len({kind.form for _, kind in struct.kind.fields}) > 1:
        raise call.refuse("of rows and columns")
    body = function_argument(call.expressions, call.nodes[0], [item])
    kind = Kind(Type.STRUCT, fields=tuple((name, body.kind) for name, _ in struct.kind.fields))
    name = code(call.scope.unused_name("name"))
    template = "{{{0}: {1} for {0}, {2} in {3}.items()}}"
    return code(template, name, body, item, struct, kind=kind, shared=True)


@table.builtin("orderfields")
def _orderfields(call: BuiltinCall) -> Code:
    struct = _one(call, *call.takes(1))
    kind = replace(struct.kind, fields=tuple(sorted(struct.kind.fields)))
    return code("dict(sorted({}.items()))", struct, kind=kind, shared=True)


@table.builtin("feval")
def _feval(call: BuiltinCall) -> Code:
    match call.nodes:
        case (tree.String(name) | tree.FunctionHandle(name), *args):
            direct = tree.Index(tree.Name(name), tuple(args), span=call.node.span)
            return call.expressions.outputs(direct, call.nargout)
        case (function, *args):
            handle = function_value(call.expressions, function)
            return call_handle(
                call.expressions, handle, call.expressions.arguments(args), call.node, call.nargout
            )
    raise call.refuse()


@table.builtin("func2str")
def _func2str(call: BuiltinCall) -> Code:
    return code("function_text({})", *call.takes(1), kind=TEXT)
