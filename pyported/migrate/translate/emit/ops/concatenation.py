"""Matrices in brackets and cells in braces."""

import ast
from dataclasses import replace
from functools import reduce

from pyported.migrate.kinds import (
    EMPTY,
    SIZED_INTEGERS,
    TEXT,
    Form,
    Kind,
    Type,
    join_all,
    wider_type,
)
from pyported.migrate.translate.emit.code import (
    Code,
    JoinedSteps,
    call_code,
    code,
    empty_array,
    list_code,
)
from pyported.migrate.translate.emit.ops.convert import (
    as_matrix,
    flattened,
    require_rank,
    with_rank,
)
from pyported.migrate.translate.emit.ops.graphics import joined_handles
from pyported.migrate.translate.emit.ops.operators import saturated
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.ops.strings import TEXT_ROWS, as_text, joined_text
from pyported.migrate.translate.model import Refusal


def matrix_code(rows: list[list[Code]]) -> Code:
    """``[a, b; c, d]``"""
    if not rows:
        return empty_array()
    if rows[1:] and all(len(row) == 1 and _is_row_of_numbers(row[0]) for row in rows):
        rows = [list(row[0].parts) for row in rows]  # as in `[[1 2]; [3 4]]`
    parts = [part for row in rows for part in row]
    if len(rows) > 1 and len(rows[0]) > 1 and all(map(_is_one_number, parts)):
        type_ = _common_type(parts)
        nested = list_code(*(list_code(*(_in_class(x, type_) for x in row)) for row in rows))
        return call_code("np.array", nested, kind=Kind(type_, Form.MATRIX))
    return concatenated([concatenated(row, Form.ROW) for row in rows], Form.COLUMN)


def _is_row_of_numbers(part: Code) -> bool:
    is_plain = part.kind.form is Form.ROW and part.kind.type in (Type.INT, Type.FLOAT)
    return is_plain and len(part.parts) > 1 and all(map(_is_one_number, part.parts))


def _is_one_number(part: Code) -> bool:
    return (
        part.kind.is_scalar
        and part.kind.is_number
        and not part.kind.nullable
        and not is_spread(part)
    )


def is_spread(part: Code) -> bool:
    """Whether ``part`` stands for any number of values, as ``c{:}`` does."""
    return isinstance(part.node, ast.Starred)


def _common_type(parts: list[Code]) -> Type:
    filled = [part.kind for part in parts if part.kind.form is not Form.EMPTY or part.kind.nullable]
    type_ = reduce(wider_type, (kind.type for kind in filled or [EMPTY]))
    # NumPy's empty array is of floats, and so is whatever is joined to it.
    return wider_type(type_, Type.FLOAT) if any(p.kind.form is Form.EMPTY for p in parts) else type_


def concatenated(parts: list[Code], direction: Form) -> Code:
    """``parts`` side by side if ``direction`` is ROW, or one under another if it is COLUMN."""
    if len(parts) == 1 and not is_spread(parts[0]):
        return parts[0]
    types = {part.kind.type for part in parts}
    if types & {Type.CELL, Type.STRUCT}:
        return _joined_lists(parts, direction)
    if Type.GRAPHICS in types:
        return joined_handles(parts)
    if Type.TEXT in types:
        return _joined_texts(parts, direction)
    if types & {Type.HANDLE, Type.NOTHING, Type.MAP, Type.SYSTEM}:
        raise Refusal("a matrix of things that are not numbers")
    kind = Kind(_common_type([require_rank(part) for part in parts]), direction)
    parts = [_in_class(part, kind.type) for part in parts]
    kind = replace(
        kind, data_dependent=any(part.kind.data_dependent and part.kind.rank for part in parts)
    )
    forms = {part.kind.form for part in parts}
    if forms == {Form.SCALAR} and not any(part.kind.nullable for part in parts):
        array = call_code("np.array", listed(parts), kind=kind)
        return array if any(map(is_spread, parts)) else replace(array, parts=tuple(parts))
    if forms <= {Form.SCALAR, Form.EMPTY, direction}:
        return _joined_vectors(parts, kind)
    if Form.ARRAY in forms:
        return along_axis(parts, 1 if direction is Form.ROW else 0)
    return _stacked(parts, direction, replace(kind, form=Form.MATRIX))


def _in_class(part: Code, type_: Type) -> Code:
    """Beside one of Octave's integer classes, every number is converted to that class."""
    if type_ not in SIZED_INTEGERS or part.kind.type is type_:
        return part
    if is_spread(part):
        raise Refusal(f"joining {type_} with a list of other numbers")
    return saturated(part, type_)


def listed(parts: list[Code]) -> Code:
    """A list of all the values that ``parts`` stand for."""
    match parts:
        case [Code(ast.Starred(values))]:
            return Code(values, has_floats=parts[0].has_floats)
    return list_code(*parts)


def _joined_vectors(parts: list[Code], kind: Kind) -> Code:
    if any(is_spread(part) or (part.kind.is_scalar and part.kind.nullable) for part in parts):
        return call_code("np.hstack", listed(parts), kind=kind)
    if len(parts) == 2 and not parts[0].kind.is_scalar and parts[1].kind.is_scalar:
        return call_code("np.append", *parts, kind=kind)
    pieces = [list_code(part) if part.kind.is_scalar else part for part in parts]
    ranges = tuple(filter(None, map(steps_of, parts)))
    origin = JoinedSteps(ranges) if len(ranges) == len(parts) else None
    return code("np.concatenate({})", list_code(*pieces), kind=kind, origin=origin)


def _stacked(parts: list[Code], direction: Form, kind: Kind) -> Code:
    # Each NumPy function takes a 1-D array to lie across the direction of stacking.
    pieces = [as_matrix(part) if part.kind.form is direction else part for part in parts]
    function = "np.column_stack" if direction is Form.ROW else "np.vstack"
    if any(part.kind.nullable or part.kind.form is Form.EMPTY for part in parts):
        function = "_stack_columns" if direction is Form.ROW else "_stack_rows"
        kind = replace(kind, data_dependent=True)
    return call_code(function, listed(pieces), kind=kind)


def along_axis(parts: list[Code], axis: int) -> Code:
    """``parts`` joined into an array of three dimensions or more."""
    rank = max(axis + 1, *(require_rank(part).kind.rank for part in parts))
    kind = Kind(_common_type(parts), Form.ARRAY, rank)
    if axis == rank - 1 and all(part.kind.rank == axis for part in parts):
        return call_code("np.stack", listed(parts), axis=axis, kind=kind)
    if any(is_spread(part) and part.kind.rank < rank for part in parts):
        raise Refusal("joining a list of vectors along a later dimension")
    pieces = list_code(*(with_rank(part, rank) for part in parts))
    return call_code("np.concatenate", pieces, axis=axis, kind=kind)


def _joined_texts(parts: list[Code], direction: Form) -> Code:
    if direction is Form.COLUMN:
        if any(part.kind.is_number and part.kind.form is not Form.EMPTY for part in parts):
            raise Refusal("rows of numbers above or below text")
        if len({len(part.text or "") for part in parts}) == 1 and parts[0].text:
            return list_code(*parts, kind=TEXT_ROWS)
        return call_code("_text_rows", *parts, kind=TEXT_ROWS)
    if any(part.kind.type is Type.TEXT and part.kind.rank == 2 for part in parts):
        if any(part.kind.is_number and part.kind.form is not Form.EMPTY for part in parts):
            raise Refusal("numbers beside text of several rows")
        return call_code("_side_by_side", *parts, kind=TEXT_ROWS)
    pieces = [
        code("''.join({})", listed([part]), kind=TEXT) if is_spread(part) else as_text(part)
        for part in parts
    ]
    return joined_text(pieces)


def _joined_lists(parts: list[Code], direction: Form) -> Code:
    type_ = Type.CELL if any(part.kind.type is Type.CELL for part in parts) else Type.STRUCT
    lists = [
        _as_list(part, type_)
        for part in parts
        if part.kind.type == type_ or part.kind.form is not Form.EMPTY
    ]
    kind = _list_kind([x.kind for x in lists], type_, direction)
    if all(x.kind.form in (direction, Form.EMPTY) or _has_one_item(x) for x in lists):
        pieces = [
            x.node.elts if isinstance(x.node, ast.List) else [ast.Starred(x.node)] for x in lists
        ]
        return Code(ast.List([node for piece in pieces for node in piece]), kind, shared=True)
    # Each part gives whole rows, or whole columns, of a table.
    lines: list[ast.expr] = []
    for part in lists:
        if part.kind.is_vector:
            lines.append(part.node)
        else:
            is_turned = direction is Form.ROW and part.kind.rank == 2
            lines.append(ast.Starred(code("{}.T", part).node if is_turned else part.node))
    template = "_cell_table({})" if direction is Form.COLUMN else "_cell_table({}).T"
    return code(template, ast.List(lines), kind=kind.shaped(Form.MATRIX), shared=True)


def _list_kind(lists: list[Kind], type_: Type, direction: Form) -> Kind:
    if type_ is Type.STRUCT and (struct := join_all(x.shaped(Form.SCALAR) for x in lists)):
        return struct.shaped(direction)
    return Kind(Type.CELL, direction, item=join_all(x.item for x in lists if x.item))


def _as_list(part: Code, type_: Type) -> Code:
    """``part`` as an array of ``type_``, if it is only an element of one."""
    kind = part.kind
    if kind.type == type_ and (type_ is Type.CELL or kind.rank):
        return part
    one = Kind(Type.CELL, Form.ROW, item=kind) if type_ is Type.CELL else kind.shaped(Form.ROW)
    return list_code(part, kind=one)


def _has_one_item(items: Code) -> bool:
    match items.node:
        case ast.List([only]):
            return not isinstance(only, ast.Starred)
    return items.kind.is_scalar or len(items.kind.items) == 1


def cell_code(rows: list[list[Code]]) -> Code:
    """``{a, b; c, d}``"""
    parts = [part for row in rows for part in row]
    item = join_all(part.kind for part in parts)
    types = {part.kind.type for part in parts if part.kind.form is not Form.EMPTY}
    if item and item.type in SIZED_INTEGERS and len(types) > 1:
        raise Refusal("a cell array of integers and other numbers")
    if len(rows) > 1 and (len(rows[0]) > 1 or any(map(is_spread, parts))):
        nested = list_code(*(list_code(*row) for row in rows))
        return code(
            "_cell_table({})", nested, kind=Kind(Type.CELL, Form.MATRIX, item=item), shared=True
        )
    form = Form.COLUMN if len(rows) > 1 else Form.ROW
    fixed = () if any(map(is_spread, parts)) else tuple(parts)
    kind = Kind(
        Type.CELL,
        form if parts else Form.EMPTY,
        item=item,
        items=tuple(part.kind for part in fixed),
    )
    return Code(list_code(*parts).node, kind, fixed, shared=True)


def elements(value: Code) -> Code:
    """``value`` as a 1-D array or a list, for iterating in Octave's order."""
    if value.kind.is_list or value.kind.type is Type.TEXT:
        return value
    if value.kind.type is Type.STRUCT:
        return list_code(value, kind=value.kind.shaped(Form.ROW))
    return flattened(value)
