"""Assigning to elements of an array of numbers, or of text."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import SIZED_INTEGERS, TEXT, Form, Kind, Property, Type
from pyported.migrate.translate.analysis import inference
from pyported.migrate.translate.analysis.decisions import StoresLogical
from pyported.migrate.translate.emit import orientation
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    constant,
    list_code,
    plus,
    same,
    source_name,
    statement,
)
from pyported.migrate.translate.emit.indices import is_within
from pyported.migrate.translate.emit.ops.concatenation import concatenated
from pyported.migrate.translate.emit.ops.convert import (
    as_bool,
    as_matrix,
    as_number,
    as_scalar,
    as_type,
    flattened,
    provided,
    require_rank,
    with_rank,
)
from pyported.migrate.translate.emit.ops.indexing import along_vector, block, extent
from pyported.migrate.translate.emit.ops.operators import binary, saturated
from pyported.migrate.translate.emit.ops.sizes import element_count, sizes
from pyported.migrate.translate.emit.ops.strings import TEXT_ROWS, as_text
from pyported.migrate.translate.emit.ops.subscripts import Subscript, subscript, subscripted
from pyported.migrate.translate.emit.python.nodes import variables_in
from pyported.migrate.translate.emit.storing.store import Store
from pyported.migrate.translate.emit.variables import in_storage_type
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree


def store_characters(
    store: Store, place: Code, args: tuple[tree.Expression, ...], value: Code
) -> Kind:
    """``place(args) = value`` for text. Returns the new kind of ``place``."""
    if place.kind.type is not Type.TEXT:
        place = store.replace(place, constant(""))
    indices = store.expressions.subscripts(place, args, may_extend=True)
    index = along_vector(TEXT, indices)
    if index is None or place.kind.form is Form.MATRIX or (indices[1:] and index.mode == "all"):
        return _store_in_rows(store, place, indices, value)
    value = as_text(value)
    if index.appends:
        changed = code("{} + {}", place, value)
    elif index.mode == "one" and index.highest:
        changed = code("_with_character({}, {}, {})", place, index.code, value)
    else:
        positions = index.as_argument()
        if index.may_overrun and index.highest:  # a list of them raises an error past the end
            positions = index.as_array(code("max(len({}), {})", place, index.highest))
        changed = code("_with_characters({}, {}, {})", place, positions, value)
    return store.replace(place, changed.having(TEXT)).kind


def _store_in_rows(store: Store, place: Code, indices: list[Subscript], value: Code) -> Kind:
    """The same for text that has, or will have, several rows."""
    if len(indices) != 2 or value.kind.type is not Type.TEXT:
        raise Refusal("changing text of several rows by one index, or with numbers")
    rows, columns = map(positions_to_store, indices, (extent(place, k, 2) for k in range(2)))
    changed = code("_with_text_at({}, {}, {}, {})", place, rows, columns, value, kind=TEXT_ROWS)
    return store.replace(place, changed).kind


def positions_to_store(index: Subscript, size: Code) -> Code:
    """An index as an array of positions, which may lie past the end. A colon gives None."""
    if index.mode == "all":
        return constant(None)
    if index.appends:
        return code("[{}]", size)
    return index.as_array(code("max({}, {})", size, index.highest) if index.highest else size)


def store_numbers(
    store: Store, place: Code, step: tree.Index, value: Code, seen: Kind | None
) -> Kind:
    """``place(...) = value`` for numbers. Returns the new kind of ``place``."""
    indices = store.expressions.subscripts(place, step.args, may_extend=True)
    value = _for_elements_of(store, place, as_number(value))
    if indices[1:] and place.kind.is_vector:
        orientation.observe(store.scope, [step.base])
    if len(indices) == 1 and store.is_next(place, indices[0]):
        indices = [replace(indices[0], appends=True)]
    elif _adds_to_column(store, place, indices) and value.kind.is_scalar:
        place = place.having(place.kind.shaped(Form.COLUMN)) if place.kind.rank == 1 else place
        indices = [replace(indices[0], appends=True), indices[1]]
    if store.node.span in store.scope.appended_lines and value.kind.is_vector:
        indices = [replace(index, appends=index.mode == "one") for index in indices]
    grows = store.may_grow(require_rank(place), step, indices) or any(
        index.appends for index in indices
    )
    grows = grows or not _stays_inside(store, place, indices)
    if place.kind.is_scalar and all(index.is_first for index in indices):
        return store.replace(place, as_scalar(value)).kind
    if (appended := _appended(place, indices, value)) is not None:
        if place.kind.type is Type.BOOL and value.kind.type is Type.BOOL:
            appended = appended.having(appended.kind.of(Type.BOOL))  # even if it was empty
        is_one_number = appended.kind.is_vector and value.kind.is_scalar
        if is_one_number and store.write_out(place, value):
            return appended.kind
        return store.replace(place, appended).kind
    if place.kind.form is Form.EMPTY and value.kind.is_scalar and indices[1:]:
        first = subscript(constant(1), constant(0))  # a colon gives [] one row or column
        indices = [first if index.mode == "all" else index for index in indices]
    rank, position = place.kind.rank, len(store.statements)
    reads_place = place.kind.form is not Form.EMPTY and store.name in variables_in(value.node)
    place = _with_dimensions(store, place, indices, seen)
    if reads_place and place.kind.rank != rank:  # the value was written for the old rank
        early = Code(source_name(store.scope.unused_name("value")), value.kind)
        store.statements.insert(position, statement("{} = {}", early, value))
        value = early
    place = _wide_enough(store, place, step, value)
    only = along_vector(place.kind, indices)
    indices = [only] if only else indices
    if grows and len(indices) >= place.kind.rank:  # one index cannot make a matrix grow
        value, indices = _worked_out_first(store, place, indices, value)
        place = store.replace(place, _grown(place, indices, value))
        indices = [replace(x, code=constant(-1)) if x.appends else x for x in indices]
    store.changes(place)
    if only and only.highest and place.kind.rank > 1 and store.scope.tries:
        # Octave extends a single row or column, so a handler must not take this for its error.
        is_inside = binary("<=", only.highest, element_count(place))
        place = provided(place, is_inside, "one index must stay inside a matrix")
    slot = _linear_slot(place, indices[0], value) if only else block(place, indices, squeezed=True)
    # A handler must not go on with an array that grew for values which then do not fit.
    may_misfit = grows and store.scope.tries and not (value.kind.is_scalar or slot.kind.is_scalar)
    if may_misfit or _may_repeat(place, slot, value):
        assert isinstance(slot.node, ast.Subscript)
        values = flattened(value) if only else value
        store.emit("_store({}, {}, {})", slot.node.value, _as_argument(slot.node.slice), values)
    else:
        store.statements.append(_assignment(slot, _fitted(value, slot.kind)))
    # A store on the diagonal leaves a matrix diagonal.
    properties = place.kind.properties & ({Property.DIAGONAL} if slot.kind.is_scalar else set())
    return replace(place.kind, is_whole=False, nullable=False, properties=properties)


def _adds_to_column(store: Store, place: Code, indices: list[Subscript]) -> bool:
    """As in ``dx(1, 1) = a; dx(2, 1) = b``."""
    if len(indices) != 2 or indices[1].code.number != 0:
        return False
    is_column = place.kind.form in (Form.EMPTY, Form.COLUMN) or indices[0].code.number == 1
    return is_column and store.is_next(place, indices[0])


def _worked_out_first(
    store: Store, place: Code, indices: list[Subscript], value: Code
) -> tuple[Code, list[Subscript]]:
    """``value`` and ``indices``, each in a variable if the growth of ``place`` would change it."""

    def kept(part: Code, name: str) -> Code:
        variable = Code(source_name(store.scope.unused_name(name)), part.kind)
        store.emit("{} = {}", variable, part)
        return variable

    settled = list(indices)
    for axis, index in enumerate(indices):
        if (
            index.mode == "one"
            and not index.appends
            and _sees_size(index.code.node, place, indices)
        ):
            position = kept(index.code, "row" if indices[1:] and not axis else "place")
            settled[axis] = replace(index, code=position, highest=plus(position, 1))
    return kept(value, "value") if _sees_size(value.node, place, indices) else value, settled


def _sees_size(node: ast.AST, place: Code, indices: list[Subscript]) -> bool:
    """Whether ``node`` would have another value once ``place`` has grown to take ``indices``."""
    if isinstance(node, ast.Subscript) and same(Code(node.value), place):
        own = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        growing = (x for x, index in zip(own, indices, strict=False) if index.mode != "all")
        is_from_end = any(isinstance(x, ast.Slice | ast.UnaryOp) for x in growing)
        return is_from_end or len(own) != len(indices) or _sees_size(node.slice, place, indices)
    if isinstance(node, ast.expr) and same(Code(node), place):
        return True
    return any(_sees_size(inner, place, indices) for inner in ast.iter_child_nodes(node))


def _may_repeat(place: Code, slot: Code, value: Code) -> bool:
    """Whether NumPy may repeat ``value`` to fill ``slot``, where Octave raises an error."""
    if value.kind.is_scalar or slot.kind.is_scalar or not value.kind.is_number:
        return False
    match slot.node:
        case ast.Subscript(ast.Attribute(_, "flat")):
            return True
    return slot.kind.rank > 1 and not _is_as_large(value.node, slot.node)


def _is_as_large(value: ast.expr, slot: ast.expr) -> bool:
    """Whether ``value`` is worked out element by element from ``slot``, or from a part like it."""
    match value, slot:
        case ast.BinOp(left, op, right), _ if not isinstance(op, ast.MatMult):
            return _is_as_large(left, slot) or _is_as_large(right, slot)
        case ast.Subscript(array, ast.Tuple(own)), ast.Subscript(place, ast.Tuple(wanted)):
            is_same = same(Code(array), Code(place)) and len(own) == len(wanted)
            return is_same and all(map(_are_as_long, own, wanted))
    return same(Code(value), Code(slot))


def _are_as_long(first: ast.expr, second: ast.expr) -> bool:
    if isinstance(first, ast.List) and isinstance(second, ast.List):
        return len(first.elts) == len(second.elts)
    return same(Code(first), Code(second))


def _as_argument(index: ast.expr) -> ast.expr:
    has_slice = any(isinstance(node, ast.Slice) for node in getattr(index, "elts", [index]))
    return ast.Subscript(code("np.s_").node, index) if has_slice else index


def _for_elements_of(store: Store, place: Code, value: Code) -> Code:
    """A logical or integer array keeps its class, and converts what it is given."""
    type_ = place.kind.type
    if value.kind.type is Type.BOOL and store.name in store.scope.preallocated:
        store.scope.decisions.add(StoresLogical(store.name))
    if value.kind.type is Type.UNKNOWN and type_ is not Type.COMPLEX:
        value = code("_real({}, None)", value, kind=value.kind)  # NumPy would drop imaginary parts
    if type_ in SIZED_INTEGERS and value.kind.type != type_:
        return saturated(value, type_)
    if type_ is Type.BOOL and value.kind.type is not Type.COMPLEX:
        return as_bool(value)
    is_binary = value.kind.type is Type.BOOL or value.number in (0, 1)
    if store.scope.bindings[store.name].may_be_boolean and not is_binary:
        raise Refusal(f"storing a number into `{place}`, which is logical on only some paths")
    return value


def _wide_enough(store: Store, place: Code, step: tree.Index, value: Code) -> Code:
    """``place`` in a type that can hold ``value``."""
    if wider := inference.widen_for_store(store.scope, store.name, place.kind, value.kind):
        return store.replace(place, as_type(place, wider))
    if isinstance(step.base, tree.CellIndex) and place.kind.type is Type.FLOAT:
        # The kind covers all the cell's items, and this one may hold integers.
        return store.replace(place, code("np.asarray({}, dtype=float)", place, kind=place.kind))
    if place.kind.type is Type.UNKNOWN:  # as among the items of a cell that also holds text
        floats = code("_real({}, None)", place, kind=place.kind)
        is_complex = value.kind.type is Type.COMPLEX
        return store.replace(place, as_type(floats, Type.COMPLEX) if is_complex else floats)
    return place


def _stays_inside(store: Store, place: Code, indices: list[Subscript]) -> bool:
    """Make sure that no slice is cut short."""
    return all(
        is_within(store.scope, index.highest, extent(place, axis, len(indices)))
        for axis, index in enumerate(indices)
        if index.may_overrun and index.highest
    )


def _assignment(slot: Code, value: Code) -> ast.stmt:
    match value.node:
        case ast.BinOp(
            ast.Subscript() as old, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as op, change
        ):
            if same(Code(old), slot) and slot.kind.rank == value.kind.rank:
                return ast.AugAssign(old, op, change)
    return statement("{} = {}", slot, value)


def _appended(place: Code, indices: list[Subscript], value: Code) -> Code | None:
    """``x(end + 1) = v``, and the same for a row or a column."""
    only = along_vector(place.kind, indices)
    if only and only.appends:
        is_down = place.kind.form is Form.COLUMN or (len(indices) > 1 and only is indices[0])
        return concatenated([place, as_scalar(value)], Form.COLUMN if is_down else Form.ROW)
    if len(indices) != 2 or not value.kind.is_vector:
        return None
    rows, columns = indices
    if rows.appends and columns.mode == "all":
        return concatenated([place, value.having(value.kind.shaped(Form.ROW))], Form.COLUMN)
    if columns.appends and rows.mode == "all":
        return concatenated([place, value.having(value.kind.shaped(Form.COLUMN))], Form.ROW)
    return None


def _with_dimensions(
    store: Store, place: Code, indices: list[Subscript], seen: Kind | None
) -> Code:
    """``place`` with as many dimensions as ``indices`` reach into."""
    kind = place.kind
    reaching = [axis for axis, x in enumerate(indices) if not (x.mode == "one" and x.is_first)]
    if kind.is_scalar:  # a colon takes its one row or column
        reaching = [axis for axis in reaching if not indices[axis].is_first]
    if kind.form in (Form.SCALAR, Form.EMPTY) and reaching in ([], [0], [1]):
        if indices[1:] and not reaching:  # `x(1, 1)` may start either, so later stores decide
            seen = store.scope.seen_anywhere(store.name) if place.is_variable else None
        is_down = seen is not None and seen.form is Form.COLUMN
        is_down = reaching == [0] if indices[1:] and reaching else is_down
        wider = flattened(place).having(kind.shaped(Form.COLUMN if is_down else Form.ROW))
    elif along_vector(kind, indices):
        return place
    else:
        wider = with_rank(place, len(indices))
    if kind.is_scalar:
        wider = in_storage_type(store.scope, store.name, wider)
    return store.replace(place, wider)


def _grown(place: Code, indices: list[Subscript], value: Code) -> Code:
    """``place``, extended to take ``indices``. For a colon, ``value`` gives the size."""
    spanned = [axis for axis, index in enumerate(indices) if index.mode != "one"]
    wanted, has_its_sides = [], place.kind.form is Form.MATRIX and not place.kind.nullable
    for axis, index in enumerate(indices):
        if index.mode != "all" or value.kind.is_scalar or has_its_sides:
            wanted.append(index.highest or constant(0))
        elif len(spanned) == 1:
            wanted.append(element_count(value))
        else:
            wanted.append(sizes(value)[min(spanned.index(axis), value.kind.rank)])
    colons = [axis for axis, index in enumerate(indices) if index.mode == "all"]
    if not colons or value.kind.is_scalar or has_its_sides:
        return call_code("_grow", place, *wanted, kind=place.kind)
    return call_code("_grow", place, *wanted, colons=list_code(*colons), kind=place.kind)


def _linear_slot(place: Code, index: Subscript, value: Code) -> Code:
    """One index counts down the columns, which in NumPy is along the rows of the transpose."""
    kind = place.kind.shaped(Form.SCALAR if index.mode == "one" else Form.COLUMN)
    if place.kind.rank == 1:
        return subscripted(place, index.flat(), kind=kind)
    is_full_mask = index.mode == "mask" and index.code.kind.rank == place.kind.rank
    if value.kind.is_scalar and (is_full_mask or index.mode == "all"):
        return subscripted(place, index.code, kind=kind)
    if is_full_mask:
        return code("{}.T[{}.T]", place, index.code, kind=kind)
    return subscripted(code("{}.T.flat", place), index.flat(), kind=kind)


def _fitted(value: Code, slot: Kind) -> Code:
    """Octave overlooks dimensions of size 1 when it matches a value to the place that takes it."""
    kind = value.kind
    if kind.is_scalar or kind.type is Type.UNKNOWN:
        return value
    if slot.is_scalar:
        return as_scalar(value)
    if slot.rank == 1:
        return flattened(value)
    if kind.rank > slot.rank:
        return code("np.squeeze({})", value, kind=slot)
    return as_matrix(value) if require_rank(value).kind.form is Form.COLUMN else value
