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
from pyported.migrate.translate.emit.ops.convert import (
    as_matrix,
    flattened,
    require_rank,
    with_rank,
)
from pyported.migrate.translate.emit.ops.sizes import element_count, sizes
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
    return code(template, base, count - 1, kind=kind, shared=base.shared)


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
    require_rank(base)
    rest, offset = split_constant(base.node)
    if kind.type is Type.INT and kind.rank and rest and offset:
        return plus(indexed(Code(rest, kind, shared=True), indices), offset)
    if kind.type is Type.TEXT and kind.form is Form.MATRIX:
        return _text_row(base, indices)
    only = along_vector(kind, indices)
    if only is None and kind.is_vector and len(indices) == 2:
        # Any other single index into the short side would be out of bounds in Octave.
        short, long = indices if kind.form is Form.ROW else reversed(indices)
        only = long if short.mode == "one" else None
    if only is None:
        if kind.is_list or kind.type is Type.TEXT or (kind.type is Type.STRUCT and kind.is_scalar):
            raise Refusal(f"these indices into `{base}`")
        return block(
            with_rank(base, len(indices)) if len(indices) > 2 else as_matrix(base), indices
        )
    if only.mode == "all":
        if len(indices) > 1 or kind.is_scalar or kind.type is Type.TEXT:
            return base
        column = flattened(base)
        return replace(column, kind=replace(column.kind, form=Form.COLUMN))
    if kind.is_list or kind.type is Type.TEXT:
        return _from_sequence(base, only)
    if kind.is_scalar and only.mode == "one":
        return base
    if (
        base.parts
        and only.mode == "one"
        and only.code.number in range(-len(base.parts), len(base.parts))
    ):
        return base.parts[int(only.code.number or 0)]
    return _linear(base, only if len(indices) == 1 else replace(only, code=only.flat()))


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
    form = kind.form if kind.is_vector else Form.ROW if of_index.form is Form.ROW else Form.COLUMN
    result = replace(kind.shaped(form), data_dependent=index.selects or kind.data_dependent)
    return subscripted(
        flattened(base), index.flat(), kind=result, shared=base.shared and index.mode == "slice"
    )


def block(base: Code, indices: list[Subscript], squeezed: bool = False) -> Code:
    """An index for each dimension. With ``squeezed``, single indices leave no dimension behind."""
    kept = [axis for axis, index in enumerate(indices) if index.mode != "one"]
    advanced = [axis for axis, index in enumerate(indices) if index.is_advanced]
    form = form_with(many_rows=0 in kept, many_columns=1 in kept)
    rank = max(kept, default=0) + 1
    kind = base.kind.shaped(Form.ARRAY if rank > 2 else form, rank)
    selected = indices[0].selects or (indices[0].mode == "all" and base.kind.data_dependent)
    kind = replace(
        kind, data_dependent=bool(kept) and (selected or (form is Form.ROW and indices[1].selects))
    )
    if len(advanced) > 1 or (advanced and len(indices) > 2 and len(kept) < len(indices)):
        lengths = sizes(base)
        mesh = call_code("np.ix_", *(x.as_array(n) for x, n in zip(indices, lengths, strict=True)))
        result = subscripted(base, mesh, kind=base.kind.shaped(base.kind.form, len(indices)))
        return replace(result, kind=replace(result.kind, data_dependent=kind.data_dependent))
    inside: list[Code] = []
    for axis, index in enumerate(indices):
        inside.append(index.flat())
        if rank > 2 and axis < rank and index.mode == "one" and not squeezed:
            inside.append(constant(None))
    if squeezed and rank > 2:
        kind = kind.shaped([Form.COLUMN, Form.MATRIX, Form.ARRAY][min(len(kept), 3) - 1], len(kept))
    return subscripted(base, *inside, kind=kind, shared=base.shared and bool(kept) and not advanced)


def _text_row(base: Code, indices: list[Subscript]) -> Code:
    if len(indices) != 2 or indices[0].mode != "one":
        raise Refusal("these indices into text with several rows")
    return (
        indexed(subscripted(base, indices[0].code, kind=TEXT), indices[1:])
        if indices[1].mode != "all"
        else subscripted(base, indices[0].code, kind=TEXT)
    )


def _from_sequence(base: Code, index: Subscript) -> Code:
    """Part of a ``str`` or ``list``, which take no arrays as indices."""
    kind = base.kind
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
    if index.mode == "mask":
        picked = code("list(compress({}, {}))", base, index.flat(), kind=part, shared=True)
        return (
            code("''.join(compress({}, {}))", base, index.flat(), kind=part)
            if kind.type is Type.TEXT
            else picked
        )
    template = "''.join({}[k] for k in {})" if kind.type is Type.TEXT else "[{}[k] for k in {}]"
    return code(template, base, index.flat(), kind=part, shared=True)


def _content_kind(cell: Kind, index: Subscript) -> Kind:
    position = index.code.number
    if position is not None and -len(cell.items) <= position < len(cell.items):
        return cell.items[int(position)]
    return cell.item or UNKNOWN


def in_common_rank(item: Code) -> Code:
    """An element of a cell in which numbers of several ranks lie, in the highest of those."""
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
            only = along_vector(kind, indices) or indices[kind.form is Form.ROW]
            return in_common_rank(
                subscripted(base, only.code, kind=_content_kind(kind, only), shared=True)
            )
        return in_common_rank(
            replace(indexed(base, indices), kind=kind.item or UNKNOWN, shared=True)
        )
    return spread(indexed(base, indices), kind.item or UNKNOWN)


def spread(values: Code, kind: Kind) -> Code:
    return Code(ast.Starred(values.node), kind, shared=True)


def field(base: Code, name: Code) -> Code:
    """``base.name``"""
    kind = base.kind
    if kind.type is Type.ERROR and name.text == "message":
        return code("str({})", base, kind=TEXT)
    if kind.type is Type.MAP and name.text == "Count":
        return element_count(base)
    if kind.type not in (Type.STRUCT, Type.UNKNOWN) and kind.form is not Form.EMPTY:
        raise Refusal(f"the field {name} of `{base}`, which is not a struct")
    found = field_kind(kind, name)
    if kind.type is Type.STRUCT and kind.rank:
        return spread(code("[item[{}] for item in {}]", name, flattened(base)), found)
    return subscripted(base, name, kind=found, shared=True)


def field_kind(struct: Kind, name: Code) -> Kind:
    if name.text is not None:
        return struct.field(name.text) or UNKNOWN
    return join_all(kind for _, kind in struct.fields) or UNKNOWN
