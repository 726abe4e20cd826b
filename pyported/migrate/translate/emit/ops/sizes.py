"""The sizes of a value, as Python expressions."""

from dataclasses import replace

from pyported.migrate.kinds import INT, Form, Kind, Type, form_with
from pyported.migrate.translate.emit.code import (
    Code,
    SizeOf,
    code,
    constant,
    same,
    split_constant,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.convert import require_rank


def _counted(value: Code) -> tuple[Code, Kind]:
    """``value`` without any constant added to it, and the kind that its sizes have."""
    rest, _ = split_constant(value.node)
    simpler = Code(rest, value.kind) if rest and value.kind.is_number else value
    return simpler, replace(INT, data_dependent=value.kind.data_dependent)


def sizes(value: Code) -> list[Code]:
    """What Octave's ``size`` gives."""
    value, count = _counted(require_rank(value))
    kind = value.kind
    if kind.type is Type.TEXT and kind.form is Form.MATRIX:
        return [code("len({})", value, kind=INT), code("len({}[0])", value, kind=INT)]
    if kind.rank >= 2:
        origins = (SizeOf(value, axis) for axis in range(kind.rank))
        return [code("{}.shape[{}]", *origin, kind=count, origin=origin) for origin in origins]
    if kind.is_scalar and not kind.nullable:
        return [constant(1), constant(1)]
    length = element_count(value)
    other = code("min({}, 1)", length, kind=count) if kind.nullable else constant(1)
    if kind.form is Form.EMPTY:
        return [length, length]
    return [other, length] if kind.form is Form.ROW else [length, other]


def element_count(value: Code) -> Code:
    """What Octave's ``numel`` gives."""
    if value.parts:
        return constant(len(value.parts))
    value, count = _counted(value)
    kind = value.kind
    if kind.type is Type.MAP:
        return code("len({})", value, kind=count)
    if kind.form is Form.ANY or (kind.is_scalar and kind.nullable):
        return code("np.size({})", value, kind=count)
    if kind.is_scalar:
        return constant(1)
    if kind.type is Type.TEXT and kind.form is Form.MATRIX:
        return code("sum(map(len, {}))", value, kind=count)
    return code("len({})" if kind.rank == 1 else "{}.size", value, kind=count)


def shape_code(dimensions: list[Code]) -> Code:
    """A tuple of sizes, or ``x.shape`` if they are all the sizes of ``x`` in order."""
    if dimensions and isinstance(first := dimensions[0].origin, SizeOf):
        whole = sizes(first.array)
        if len(whole) == len(dimensions) and all(map(same, whole, dimensions)):
            return code("{}.shape", first.array, kind=Kind(Type.SHAPE, Form.ANY))
    return tuple_code(*dimensions)


def layout(dimensions: list[Code], type_: Type = Type.FLOAT) -> tuple[Code, Kind]:
    """The NumPy shape for an array of these Octave sizes, and its kind."""
    while len(dimensions) > 2 and dimensions[-1].number == 1:
        dimensions = dimensions[:-1]
    if len(dimensions) > 2:
        return shape_code(dimensions), Kind(type_, Form.ARRAY, len(dimensions))
    rows, columns = dimensions
    form = form_with(many_rows=rows.number != 1, many_columns=columns.number != 1)
    kind = Kind(type_, form, data_dependent=form is not Form.SCALAR and rows.kind.data_dependent)
    if form is Form.MATRIX:
        return shape_code(dimensions), kind
    return (columns if form is Form.ROW else rows), kind
