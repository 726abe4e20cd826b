"""Reading part of an array, text, cell or struct."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import TEXT, UNKNOWN, Form, Kind, Property, Type, form_with, join_all
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    constant,
    plus,
    split_constant,
)
from pyported.migrate.translate.emit.ops.concatenation import cell_code
from pyported.migrate.translate.emit.ops.convert import (
    as_number,
    flattened,
    require_rank,
    with_rank,
)
from pyported.migrate.translate.emit.ops.graphics import some_handles
from pyported.migrate.translate.emit.ops.sizes import element_count, sizes
from pyported.migrate.translate.emit.ops.strings import from_codes, transposed_text
from pyported.migrate.translate.emit.ops.subscripts import Subscript, subscripted
from pyported.migrate.translate.model import Refusal


def extent(base: Code, position: int, count: int) -> Code:
    """What ``end`` means as index number ``position`` of ``count``."""
    if count == 1:
        return element_count(base)
    known = sizes(base)
    if count < len(known):
        raise Refusal(f"{count} indices into an array of {len(known)} dimensions")
    return known[position] if position < len(known) else constant(1)


def folded(base: Code, count: int) -> Code:
    """With fewer indices than dimensions, the last index runs through all that are left."""
    if not 1 < count < base.kind.rank:
        return base
    kind = base.kind.shaped(Form.MATRIX if count == 2 else Form.ARRAY, count)
    template = "{0}.reshape(*{0}.shape[:{1}], -1, order='F')"
    return code(template, base, count - 1, kind=kind, view_of=base)


def along_vector(kind: Kind, indices: list[Subscript]) -> Subscript | None:
    """The one index that matters, if the others only name a vector's single row or column."""
    if len(indices) == 1:
        return indices[0]
    if kind.rank >= 2:
        return None
    for axis, form in enumerate((Form.COLUMN, Form.ROW)):
        others = indices[:axis] + indices[axis + 1 :]
        if (kind.form is form or kind.is_scalar) and all(other.is_first for other in others):
            return indices[axis]
    return None


def indexed(base: Code, indices: list[Subscript]) -> Code:
    """``base(indices)``"""
    kind = base.kind
    if not indices:
        return base
    if kind.form is Form.ANY and len(indices) == 1 and indices[0].mode == "all":
        return flattened(base)
    rest, offset = split_constant(require_rank(base).node)
    if kind.type is Type.INT and kind.rank and rest and offset:
        return plus(indexed(Code(rest, kind, shared=True), indices), offset)
    if kind.type is Type.TEXT and kind.form is Form.MATRIX:
        return _text_row(base, indices)
    if only := along_vector(kind, indices):
        if kind.type is Type.GRAPHICS and kind.rank:
            return some_handles(base, only)
        return _by_one_index(base, only, is_alone=len(indices) == 1)
    if kind.is_list or kind.type is Type.TEXT or (kind.type is Type.STRUCT and kind.is_scalar):
        raise Refusal(f"these indices into `{base}`")
    return block(with_rank(base, len(indices)), indices)


def part_of(base: Code, indices: list[Subscript]) -> Code:
    """Like `indexed`, but one cell, or one line of a table of cells or structs, is a list."""
    part = indexed(base, indices)
    if base.kind.type not in (Type.CELL, Type.STRUCT) or base.kind.is_list or not part.kind.is_list:
        return part
    if not part.kind.is_scalar:
        return code("list({})", part, kind=part.kind, shared=True)
    return cell_code([[replace(part, kind=base.kind.item or UNKNOWN, shared=True)]])


def _by_one_index(base: Code, index: Subscript, is_alone: bool) -> Code:
    """``is_alone`` tells ``x(i)`` from ``x(1, i)`` and ``x(i, 1)``."""
    kind = base.kind
    if index.mode == "all":
        if not is_alone or kind.is_scalar:
            return base
        if kind.type is Type.TEXT:
            return transposed_text(base)
        column = flattened(base)
        return replace(column, kind=replace(column.kind, form=Form.COLUMN))
    if kind.is_list or kind.type is Type.TEXT:
        return _from_sequence(base, index)
    if index.is_first and kind.is_scalar:
        return base
    if index.mode == "one" and index.code.number in range(-len(base.parts), len(base.parts)):
        return base.parts[int(index.code.number or 0)]
    return _linear(base, index if is_alone else replace(index, code=index.flat()))


def _linear(base: Code, index: Subscript) -> Code:
    kind, of_index = base.kind, index.code.kind
    if index.mode == "one":
        return subscripted(flattened(base), index.code, kind=kind.shaped(Form.SCALAR))
    if index.mode == "mask" and kind.rank == of_index.rank == 2:
        selection = replace(kind.shaped(Form.COLUMN), data_dependent=True)
        return code("{}.T[{}.T]", base, index.code, kind=selection)
    if index.mode == "list" and of_index.rank >= 2:
        return subscripted(
            flattened(base), index.code, kind=kind.shaped(of_index.form, of_index.dimensions)
        )
    # Part of a vector has the vector's orientation, and part of a matrix has that of the index.
    is_row = (kind if kind.is_vector else of_index).form is Form.ROW
    form = Form.ROW if is_row else Form.COLUMN
    result = replace(kind.shaped(form), data_dependent=index.selects or kind.data_dependent)
    return subscripted(
        flattened(base), index.flat(), kind=result, shared=base.shared and index.mode == "slice"
    )


def block(base: Code, indices: list[Subscript], squeezed: bool = False) -> Code:
    """``base`` by one index for each dimension. With ``squeezed``, single ones drop theirs."""
    kept = [axis for axis, index in enumerate(indices) if index.mode != "one"]
    advanced = sum(index.is_advanced for index in indices)
    kind = _block_kind(base.kind, indices, kept)
    if advanced > 1 or (advanced and len(indices) > 2 and len(kept) < len(indices)):
        # NumPy would pair these indices up, where Octave takes every combination of them.
        mesh = call_code("np.ix_", *map(Subscript.as_array, indices, sizes(base)))
        whole = base.kind.shaped(base.kind.form, len(indices))
        return subscripted(base, mesh, kind=replace(whole, data_dependent=kind.data_dependent))
    inside: list[Code] = []
    for axis, index in enumerate(indices):
        inside.append(index.flat())
        if kind.rank > max(2, axis) and index.mode == "one" and not squeezed:
            inside.append(constant(None))
    if squeezed and kind.rank > 2:
        kind = kind.shaped({1: Form.COLUMN, 2: Form.MATRIX}.get(len(kept), Form.ARRAY), len(kept))
    return subscripted(base, *inside, kind=kind, shared=base.shared and bool(kept) and not advanced)


def _block_kind(base: Kind, indices: list[Subscript], kept: list[int]) -> Kind:
    """The kind of a block in which only the axes ``kept`` may be longer than 1."""
    form = form_with(many_rows=0 in kept, many_columns=1 in kept)
    rank = max(kept, default=0) + 1
    rows = indices[0]
    length_varies = rows.selects or (rows.mode == "all" and base.data_dependent)
    length_varies |= form is Form.ROW and indices[1].selects
    kind = base.shaped(Form.ARRAY if rank > 2 else form, rank)
    return replace(kind, data_dependent=bool(kept) and length_varies)


def _text_row(base: Code, indices: list[Subscript]) -> Code:
    if len(indices) != 2 or indices[0].mode != "one":
        return from_codes(indexed(as_number(base), indices))
    row = subscripted(base, indices[0].code, kind=TEXT)
    return row if indices[1].mode == "all" else indexed(row, indices[1:])


def _from_sequence(base: Code, index: Subscript) -> Code:
    """Part of a ``str`` or ``list``, which take no arrays as indices."""
    kind, is_text = base.kind, base.kind.type is Type.TEXT
    part = kind.shaped(kind.form if kind.is_vector else Form.ROW)
    if index.mode == "one":
        item = subscripted(base, index.code, kind=kind.shaped(Form.SCALAR), shared=True)
        if kind.type is not Type.CELL:
            return item
        content = _content_kind(kind, index)
        return code(
            "[{}]",
            item,
            kind=Kind(Type.CELL, Form.ROW, item=content, items=(content,)),
            shared=True,
        )
    if index.mode == "slice":
        return subscripted(base, index.code, kind=part, shared=True)
    positions = code("np.flatnonzero({})", index.flat()) if index.mode == "mask" else index.flat()
    template = "''.join({}[k] for k in {})" if is_text else "[{}[k] for k in {}]"
    return code(template, base, positions, kind=part, shared=True)


def _content_kind(cell: Kind, index: Subscript) -> Kind:
    position = index.code.number
    if position is not None and -len(cell.items) <= position < len(cell.items):
        return cell.items[int(position)]
    return cell.item or UNKNOWN


def in_common_rank(item: Code) -> Code:
    """An item of a cell that holds numbers of several ranks, brought to the highest of them."""
    kind = item.kind
    if not kind.has(Property.MIXED_RANKS) or not kind.is_number:
        return item
    if kind.is_vector:
        template = "np.atleast_1d({})"
    elif kind.rank > 2 or {Property.SOMETIMES_ROW, Property.SOMETIMES_COLUMN} <= kind.properties:
        return item.having(kind.shaped(Form.ANY))
    else:
        template = (
            "np.column_stack([{}])" if kind.has(Property.SOMETIMES_COLUMN) else "np.atleast_2d({})"
        )
    return code(template, item, kind=kind.shaped(kind.form), shared=True)


def content(base: Code, indices: list[Subscript]) -> Code:
    """``base{indices}``. Several values come as one starred expression."""
    kind = base.kind
    if kind.type is Type.UNKNOWN:
        base, kind = base.having(Kind(Type.CELL, Form.ROW)), Kind(Type.CELL, Form.ROW)
    if kind.type is not Type.CELL:
        raise Refusal(f"braces after `{base}`, which is not a cell array")
    if all(index.mode == "one" for index in indices):
        if kind.is_list:
            if not (only := along_vector(kind, indices)):
                raise Refusal(f"these indices into `{base}`")
            return in_common_rank(
                subscripted(base, only.code, kind=_content_kind(kind, only), shared=True)
            )
        return in_common_rank(
            replace(indexed(base, indices), kind=kind.item or UNKNOWN, shared=True)
        )
    return spread(indexed(base, indices), kind.item or UNKNOWN)


def spread(values: Code, kind: Kind) -> Code:
    """Each item of ``values`` as a value of its own, which Octave calls a cs-list."""
    return Code(ast.Starred(values.node), kind, shared=True)


def field(base: Code, name: Code) -> Code:
    """``base.name``"""
    kind = base.kind
    if kind.type is Type.ERROR and name.text == "message":
        return code("str({})", base, kind=TEXT)
    if kind.type is Type.ERROR and name.text == "identifier":
        return code("{}.identifier", base, kind=TEXT)  # which Python's own errors lack
    if kind.type is Type.MAP and name.text == "Count":
        return element_count(base)
    if kind.type not in (Type.STRUCT, Type.UNKNOWN) and kind.form is not Form.EMPTY:
        raise Refusal(f"the field {name} of `{base}`, which is not a struct")
    found = field_kind(kind, name)
    if kind.type is Type.STRUCT and kind.rank:
        return spread(code("[item[{}] for item in {}]", name, flattened(base)), found)
    return subscripted(base, name, kind=found, shared=True)


def field_kind(struct: Kind, name: Code) -> Kind:
    """The kind of the field ``name`` or, if that is computed, of any field."""
    if name.text is not None:
        return struct.field(name.text) or UNKNOWN
    return join_all(kind for _, kind in struct.fields) or UNKNOWN
