"""Follow an assignment's target, such as ``s.a{2}(i)``, through the fields and cells on its way.

The functions that recurse take a place, the steps that lead on from it, the value (None deletes)
and the kind that the trace saw the place have afterwards. They return the place's new kind.
"""

import ast
from dataclasses import replace

from pyported.migrate.kinds import EMPTY, Form, Kind, Property, Type, join
from pyported.migrate.trace.nodes import Chain
from pyported.migrate.translate.analysis import aliasing
from pyported.migrate.translate.analysis.bindings import Binding
from pyported.migrate.translate.analysis.decisions import AddsField, CreateBeforeLoop, ValueFirst
from pyported.migrate.translate.emit import unmade
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    constant,
    empty_array,
    list_code,
    source_name,
    statement,
)
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops import indexing
from pyported.migrate.translate.emit.ops.convert import in_form
from pyported.migrate.translate.emit.ops.subscripts import Subscript, subscripted
from pyported.migrate.translate.emit.storing.arrays import (
    positions_to_store,
    store_characters,
    store_numbers,
)
from pyported.migrate.translate.emit.storing.deletion import delete
from pyported.migrate.translate.emit.storing.properties import store_handle
from pyported.migrate.translate.emit.storing.sparse import store_sparse
from pyported.migrate.translate.emit.storing.store import Store
from pyported.migrate.translate.emit.variables import copied, in_storage_type
from pyported.migrate.translate.model import Refusal
from pyported.syntax import parse_expression, tree

_STRUCT = Kind(Type.STRUCT)
_NOTHING = tuple(map(parse_expression, ("[]", "struct", "struct()", "struct([])")))


def store_into(
    expressions: Expressions, node: tree.Assign, target: tree.Expression, value: Code | None
) -> list[ast.stmt]:
    """``target = value``, or ``target = []`` if ``value`` is None."""
    steps: list[Chain] = []
    root = target
    while isinstance(root, Chain):
        steps.insert(0, root)
        root = root.base
    if not isinstance(root, tree.Name):
        raise Refusal("assigning to something that is not a variable")
    scope, name = expressions.scope, root.id
    store = Store(expressions, node, target, name)
    if value and (scope.tries or ValueFirst(node.span) in scope.decisions):
        value = _worked_out_first(store, value)
    _make_if_missing(store, value if isinstance(steps[0], tree.Index) and not steps[1:] else None)
    cannot_make_it = value is None or tree.End() in tree.walk(steps[0])
    if cannot_make_it and not (checked := unmade.checked(scope, name)).is_variable:
        store.emit("{}", checked)
    unmade.mark(scope, [name], is_unmade=False)
    before = scope.read(name)
    if store_sparse(store, before, steps, value):
        return store.statements
    kind = _into(store, before, steps, value, scope.seen(node, name))
    has_floats = before.has_floats and kind.is_number and not before.kind.is_scalar
    scope.bindings[name] = replace(
        scope.bindings[name], kind=kind, is_argument=False, has_floats=has_floats
    )
    return store.statements


def _make_if_missing(store: Store, elements: Code | None) -> None:
    """Start the variable empty. ``elements`` are what is stored, if it is a plain array."""
    scope, name = store.scope, store.name
    binding = scope.bindings.get(name)
    if binding and binding.kind.type is not Type.NOTHING:
        is_number = (
            elements and elements.kind.type is not Type.BOOL and elements.number not in (0, 1)
        )
        if binding.may_be_unmade and binding.kind.type is Type.BOOL and is_number:
            raise Refusal(f"storing a number into `{name}`, which is logical on only some paths")
        return
    is_logical = elements is not None and elements.kind.type is Type.BOOL
    empty = empty_array(is_logical)
    if binding:
        store.emit("if {0} is None: {0} = {1}", source_name(name), empty)
    elif scope.loops:
        scope.decisions.add(CreateBeforeLoop(scope.loops[0].span, name, is_logical))
    else:
        store.emit("{} = {}", source_name(name), empty)
    scope.bindings[name] = Binding(empty.kind, has_floats=empty.has_floats)


def _worked_out_first(store: Store, value: Code) -> Code:
    """``value`` in a variable: both it and a handler must find the container as it was."""
    can_fail = any(isinstance(node, ast.Call | ast.Subscript) for node in ast.walk(value.node))
    if not can_fail or value.kind.type is Type.HANDLE:
        return value
    name = source_name(store.scope.unused_name("value"))
    store.emit("{} = {}", name, value)
    return replace(value, node=name, parts=(), viewed=value.owners, origin=None)


def _into(
    store: Store, place: Code, steps: list[Chain], value: Code | None, seen: Kind | None
) -> Kind:
    if not steps:
        assert value is not None
        return _whole(store, place, value)
    step, *rest = steps
    if place.kind.type is Type.UNKNOWN and seen:
        place = place.having(seen)
    kind, expressions = place.kind, store.expressions
    if isinstance(step, tree.Field):
        return _field(store, place, constant(step.name), rest, value, seen)
    if isinstance(step, tree.DynamicField):
        return _field(store, place, expressions.value(step.name), rest, value, seen)
    if kind.type is Type.MAP:
        store.is_in_map = True
        entry = subscripted(place, expressions.value(step.args[0]), kind=kind.item or EMPTY)
        item = _into(store, entry, rest, value, None)
        return replace(kind, item=join(kind.item or item, item))
    if isinstance(step, tree.CellIndex) or rest:
        return _element(store, place, step, rest, value, seen)
    if value is None:
        return delete(store, place, expressions.subscripts(place, step.args))
    if {kind.type, value.kind.type} & {Type.CELL, Type.STRUCT}:
        return _element(store, place, step, rest, value, seen)
    if value.kind.type is Type.GRAPHICS:
        return store_handle(store, place, step, value)
    if kind.type is Type.TEXT or (kind.form is Form.EMPTY and value.kind.type is Type.TEXT):
        return store_characters(store, place, step.args, value)
    return store_numbers(store, place, step, value, seen)


def _whole(store: Store, place: Code, value: Code) -> Kind:
    """Replace a field, or the content of a cell, as a whole."""
    if value.kind.rank and value.kind.type is not Type.BOOL:
        value = in_storage_type(store.scope, store.name, value)
    store.changes(place, itself=False)
    store.emit("{} = {}", place, store.kept(value))
    return value.kind


def _field(
    store: Store, place: Code, key: Code, steps: list[Chain], value: Code | None, seen: Kind | None
) -> Kind:
    if place.kind.form is Form.EMPTY and place.kind.type is not Type.STRUCT:
        place = store.replace(place, code("{{}}", kind=_STRUCT))
    kind = place.kind
    if kind.type is not Type.STRUCT or kind.rank > 1:
        raise Refusal(f"setting a field of `{place}`, which is not a single struct")
    store.fill_if_empty(place, "[{{}}]" if kind.is_list else "{{}}")
    if value and not steps:
        value = store.scope.as_field(key.text, value)
        if kind.is_list:
            return _field_of_each(store, place, key, value)
    if kind.is_list:  # Octave allows this only of an array of one
        one = code("{}[0]", place, kind=kind.shaped(Form.SCALAR))
        return replace(_field(store, one, key, steps, value, seen), form=kind.form)
    known = kind.field(key.text) if key.text else indexing.field_kind(kind, key)
    if steps and known is None:
        empty = _empty_for(steps)
        store.changes(place)
        store.extends(value)
        store.emit("{}.setdefault({}, {})", place, key, empty)
        known = empty.kind
    inner_seen = indexing.field_kind(seen, key) if seen else None
    inner = _into(store, subscripted(place, key, kind=known or EMPTY), steps, value, inner_seen)
    return replace(kind.with_field(key.text or "", inner), nullable=False)


def _empty_for(steps: list[Chain]) -> Code:
    """The empty container that ``steps`` can go into."""
    if isinstance(steps[0], tree.Field | tree.DynamicField):
        return code("{{}}", kind=_STRUCT)
    if isinstance(steps[0], tree.CellIndex):
        return code("[]", kind=Kind(Type.CELL, Form.EMPTY))
    if steps[1:]:
        return code("[]", kind=Kind(Type.STRUCT, Form.EMPTY))
    return empty_array()


def _field_of_each(store: Store, place: Code, key: Code, value: Code) -> Kind:
    """``[s.name] = deal(value)``"""
    match store.node.value:
        case tree.Index(tree.Name("deal"), (_, _, *_) | (tree.CellIndex(),)) | tree.CellIndex():
            raise Refusal("giving a field a different value in each element of a struct array")
    aliasing.record_mutation(store.scope, store.name, deep=True)
    own = copied(store.scope, value) if aliasing.is_mutable(value.kind) else value
    store.emit("for item in {}: item[{}] = {}", place, key, own)
    return place.kind.with_field(key.text or "", value.kind)


def _element(
    store: Store,
    place: Code,
    step: tree.Index | tree.CellIndex,
    steps: list[Chain],
    value: Code | None,
    seen: Kind | None,
) -> Kind:
    """An element of a cell array or of a struct array."""
    # `c(i) = value` takes an array of elements, where `c{i} = value` takes an element's content.
    elements = value if isinstance(step, tree.Index) and not steps else None
    grows = store.may_grow(place, step, [])
    place = _as_array(store, place, _array_type(place, step, elements), seen)
    place = _as_table_if_needed(store, place, step)
    indices = _indices(store, place, step)
    if elements and any(index.mode != "one" for index in indices):
        if place.kind.is_list:
            return _several_elements(store, place, step, indices[0], elements)
        return _block_of_cells(store, place, indices, elements)
    indices = [index.single() for index in indices]
    if any(index.mode != "one" for index in indices):
        raise Refusal(f"assigning to several elements of `{place}` at once")
    if elements and elements.kind.is_list:
        value = _only_item(elements)
    store.changes(place)
    appends = place.kind.is_list and store.is_next(place, indices[0])
    if appends and value and not steps:
        store.emit("{}.append({})", place, store.kept(value))
        return _holding(place.kind, indices, value.kind)
    if grows or appends or (place.kind.rank == 2 and any(index.appends for index in indices)):
        store.extends(value)
        _make_room(store, place, indices, appends, seen)
    if steps and place.kind.type is Type.STRUCT:
        _add_field(store, place, indices, steps[0])
    positions = [constant(-1) if appends or index.appends else index.code for index in indices]
    return _holding(place.kind, indices, _into_item(store, place, positions, steps, value, seen))


def _add_field(store: Store, structs: Code, indices: list[Subscript], step: Chain) -> None:
    """A field that is new to one struct of an array is new to them all."""
    if not isinstance(step, tree.Field) or not structs.kind.is_list:
        return
    scope, decision = store.scope, AddsField(store.node.span)
    # Stores that build an array from nothing give the first struct its fields before any other.
    given = scope.usage.values.get(store.name, ())
    is_built = store.name not in scope.parameters and all(each in _NOTHING for each in given)
    is_first = is_built and indices[0].code.number in (0, None)
    if structs.kind.fields and structs.kind.field(step.name) is None and not is_first:
        scope.decisions.add(decision)
    if decision in scope.decisions:
        store.changes(code("{}[0]", structs))
        store.emit("_add_field({}, {})", structs, step.name)


def _array_type(place: Code, step: Chain, elements: Code | None) -> Type:
    if isinstance(step, tree.CellIndex):
        return Type.CELL
    is_cell = elements is not None and Type.CELL in (place.kind.type, elements.kind.type)
    return Type.CELL if is_cell else Type.STRUCT


def _as_table_if_needed(store: Store, place: Code, step: tree.Index | tree.CellIndex) -> Code:
    """A list becomes 2-D if ``step`` may reach beyond its one row or column."""
    if not place.kind.is_list or len(step.args) != 2:
        return place
    across = step.args[place.kind.form is Form.COLUMN]
    if across == tree.Number("1") or store.scope.prelude is None:
        return place
    template = "_as_table({}).T" if place.kind.form is Form.COLUMN else "_as_table({})"
    table = store.replace(place, code(template, place, kind=place.kind.shaped(Form.MATRIX)))
    # The indices may add statements of their own, which must find the table.
    store.scope.prelude += store.statements
    store.statements.clear()
    return table


def _block_of_cells(store: Store, place: Code, indices: list[Subscript], value: Code) -> Kind:
    """``c(i, :) = {a, b}``"""
    if len(indices) != 2 or not place.kind.type is value.kind.type is Type.CELL:
        raise Refusal(f"assigning `{value}` to several elements of `{place}` at once")
    extents = (indexing.extent(place, axis, 2) for axis in range(2))
    rows, columns = map(positions_to_store, indices, extents)
    kind = _holding(place.kind, indices, _item_kind(value.kind) or EMPTY)
    template = "_with_cells({}, {}, {}, {})"
    return store.replace(place, code(template, place, rows, columns, value, kind=kind)).kind


def _indices(store: Store, place: Code, step: tree.Index | tree.CellIndex) -> list[Subscript]:
    """The indices of ``step``. A list takes only one."""
    indices = store.expressions.subscripts(place, step.args, may_extend=True)
    if not place.kind.is_list:
        return indices
    if only := indexing.along_vector(place.kind, indices):
        return [only]
    raise Refusal(f"growing `{place}` into several rows and columns")


def _make_room(
    store: Store, place: Code, indices: list[Subscript], appends: bool, seen: Kind | None
) -> None:
    kind = place.kind
    if appends and kind.type is Type.STRUCT:
        store.emit("{}.append({})", place, _padding(kind))
    elif seen and seen.type is kind.type:
        _grow(store, place.having(join(kind, seen)), indices)
    else:
        _grow(store, place, indices)


def _into_item(
    store: Store,
    array: Code,
    positions: list[Code],
    steps: list[Chain],
    value: Code | None,
    seen: Kind | None,
) -> Kind:
    item = subscripted(array, *positions, kind=_item_kind(array.kind) or EMPTY)
    if steps and item.kind.has(Property.MIXED_RANKS) and item.kind.is_number:
        item = store.replace(item, indexing.in_common_rank(item))
    return _into(store, item, steps, value, seen and _item_kind(seen))


def _as_array(store: Store, place: Code, type_: Type, seen: Kind | None) -> Code:
    """``place`` as an array of ``type_``. Until now it may have been empty, or one struct."""
    kind = place.kind
    if kind.form is Form.EMPTY:
        form = seen.form if seen and seen.form in (Form.COLUMN, Form.MATRIX) else Form.ROW
        empty = Kind(type_, form, fields=kind.fields)
        if kind.is_list and empty.is_list:
            return place.having(empty)
        return store.replace(
            place, code("[]" if empty.is_list else "np.empty((0, 0), dtype=object)", kind=empty)
        )
    if kind.type != type_:
        raise Refusal(f"using `{place}` as an array of {type_}s")
    if kind.is_list:
        store.fill_if_empty(place, "[]")
    if type_ is Type.STRUCT and kind.is_scalar:
        return store.replace(place, in_form(place, kind.shaped(Form.ROW)))
    return place


def _item_kind(array: Kind) -> Kind | None:
    return array.shaped(Form.SCALAR) if array.type is Type.STRUCT else array.item


def _only_item(items: Code) -> Code:
    if items.parts:
        return items.parts[0]
    return code("{}[0]", items, kind=_item_kind(items.kind) or EMPTY, shared=True)


def _holding(array: Kind, indices: list[Subscript], item: Kind) -> Kind:
    """The kind of ``array`` once it holds ``item`` at ``indices``."""
    any_item = join(_item_kind(array) or item, item)
    if array.type is Type.STRUCT:
        return replace(any_item, form=array.form)
    position, items = indices[0].code.number, list(array.items)
    if len(indices) == 1 and position is not None and 0 <= position <= len(items):
        items[int(position) : int(position) + 1] = [item]
    else:
        items = []
    return replace(array, item=any_item, items=tuple(items), nullable=False)


def _padding(structs: Kind) -> Code:
    """A new element of a struct array has every field, empty."""
    names = [name for name, _ in structs.fields if name]
    return code("dict.fromkeys({}, np.array([]))", list_code(*names)) if names else code("{{}}")


def _grow(store: Store, place: Code, indices: list[Subscript]) -> None:
    kind = place.kind
    padding = {"fill": _padding(kind)} if kind.type is Type.STRUCT else {}
    sizes = [index.highest or constant(0) for index in indices]
    step = statement("{} = {}", place, call_code("grow", place, *sizes, kind=kind, **padding))
    is_fixed = not any(
        isinstance(node, ast.Call | ast.Subscript) for size in sizes for node in ast.walk(size.node)
    )
    if not (is_fixed and place.is_variable and store.has_just_run(step)):
        store.statements.append(step)


def _several_elements(
    store: Store, place: Code, step: Chain, index: Subscript, value: Code
) -> Kind:
    """Assign to several items of a list, from another list or from one value for all."""
    store.changes(place)
    if index.highest and (index.may_overrun or store.may_grow(place, step, [index])):
        store.extends(value)
        _grow(store, place, [index])
    positions = code("np.arange(len({}))[{}]", place, index.flat())
    if value.kind.is_list and value.kind.type == place.kind.type:
        if len(value.parts) != 1:
            template = "for position, item in zip({}, _copy({}), strict=True): {}[position] = item"
            store.emit(template, positions, value, place)
            return _holding(place.kind, [index], _item_kind(value.kind) or EMPTY)
        value = _only_item(value)
    store.emit("for position in {}: {}[position] = _copy({})", positions, place, value)
    return _holding(place.kind, [index], value.kind)
