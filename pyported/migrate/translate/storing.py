"""Assignments to part of a variable: elements, fields, growth and deletion."""

import ast
from dataclasses import replace

from pyported.migrate.trace.kinds import (
    EMPTY,
    NUMBER_TYPES,
    SIZED_INTEGERS,
    TEXT,
    Form,
    Kind,
    join,
    wider_type,
)
from pyported.migrate.trace.nodes import Chain
from pyported.migrate.translate import indexing, sharing
from pyported.migrate.translate.code import (
    Code,
    call_code,
    code,
    constant,
    list_code,
    own_name,
    plus,
    same,
    statement,
)
from pyported.migrate.translate.concatenation import concatenated
from pyported.migrate.translate.convert import (
    as_matrix,
    as_number,
    as_scalar,
    as_type,
    flattened,
    in_form,
    shaped,
    with_rank,
)
from pyported.migrate.translate.expressions import Expressions
from pyported.migrate.translate.model import Refusal
from pyported.migrate.translate.operators import negation, saturated
from pyported.migrate.translate.scope import Binding
from pyported.migrate.translate.sizes import element_count, sizes
from pyported.migrate.translate.strings import as_text
from pyported.migrate.translate.subscripts import Subscript, subscripted
from pyported.migrate.translate.widening import widened
from pyported.syntax import tree


class Store:
    """Each method takes the place being changed and the steps into it, and gives its new kind."""

    def __init__(
        self, expressions: Expressions, node: tree.Assign, target: tree.Expression
    ) -> None:
        self._expressions, self._scope = expressions, expressions.scope
        self._node, self._target = node, target
        self._steps: list[Chain] = []
        while isinstance(target, Chain):
            self._steps.insert(0, target)
            target = target.base
        if not isinstance(target, tree.Name):
            raise Refusal("assigning to something that is not a variable")
        self._name = target.id
        self._statements: list[ast.stmt] = []
        self._value: Code | None = None  # None deletes

    def delete(self) -> list[ast.stmt]:
        return self._run()

    def assign(self, value: Code) -> list[ast.stmt]:
        self._value = value
        return self._run()

    def _run(self) -> list[ast.stmt]:
        scope, name = self._scope, self._name
        if name not in scope.bindings or scope.bindings[name].kind.type == "nothing":
            if scope.loops:
                scope.decide("create", scope.loops[0].span, name)
            elif name in scope.bindings:
                self._statements.append(
                    statement("if {0} is None: {0} = np.array([])", own_name(name))
                )
            scope.bindings[name] = Binding(EMPTY)
        kind = self._into(scope.read(name), self._steps, scope.seen(self._node, name))
        scope.bindings[name] = replace(scope.bindings[name], kind=kind, given=False)
        return self._statements

    def _emit(self, template: str, *parts: Code) -> None:
        self._statements.append(statement(template, *parts))

    def _replace(self, place: Code, value: Code) -> Code:
        """Give ``place`` a whole new value, and return it as it then is."""
        if not same(place, value):
            self._changes(place, itself=False)
            self._emit("{} = {}", place, value)
        return Code(place.node, value.kind, shared=True)

    def _changes(self, place: Code, itself: bool = True) -> None:
        depth, node = int(itself), place.node
        while isinstance(node, ast.Subscript):
            depth, node = depth + 1, node.value
        if depth:
            sharing.change(self._scope, self._name, deep=depth > 1)

    def _kept(self, value: Code) -> Code:
        """``value``, about to be held by a cell or struct."""
        value, sites = sharing.share(self._scope, (self._node.span, self._name), value)
        binding = self._scope.bindings[self._name]
        self._scope.bindings[self._name] = replace(binding, holds=binding.holds | sites)
        return value

    def _grows(self, place: Code) -> bool:
        scope, span = self._scope, self._target.span
        if place.kind.form is Form.EMPTY or place.kind.blank:
            scope.decide("grows", span)
        if self._name in scope.state.get("preallocated", ()):
            return False
        in_loops = any(scope.grew(loop, self._name) for loop in scope.loops)
        return scope.decided("grows", span) or scope.grew(self._target) or in_loops

    def _into(self, place: Code, steps: list[Chain], seen: Kind | None) -> Kind:
        step, rest = steps[0], steps[1:]
        if place.kind.type == "unknown" and seen:
            place = place.having(seen)
        if isinstance(step, tree.Field | tree.DynamicField):
            key = (
                constant(step.name)
                if isinstance(step, tree.Field)
                else self._expressions.value(step.name)
            )
            return self._field(place, key, rest, seen)
        if place.kind.type == "map":
            key = self._expressions.value(step.args[0])
            item = self._slot(subscripted(place, key, kind=place.kind.item or EMPTY), rest, None)
            return replace(place.kind, item=join(place.kind.item or item, item))
        value = self._value
        holds = "cell" if isinstance(step, tree.CellIndex) else "struct" if rest else None
        if not holds and place.kind.type in ("cell", "struct"):
            holds = place.kind.type
        elif not holds and value and value.kind.type in ("cell", "struct"):
            holds = value.kind.type
        if value is None and not rest:
            return self._delete(place, self._expressions.subscripts(place, step.args))
        if holds:
            return self._element(place, holds, step, rest, seen)
        assert value is not None
        if place.kind.type == "text" or (
            place.kind.form is Form.EMPTY and value.kind.type == "text"
        ):
            return self._characters(place, step.args, value)
        return self._numbers(place, self._expressions.subscripts(place, step.args), value, seen)

    def _slot(self, place: Code, steps: list[Chain], seen: Kind | None) -> Kind:
        """A field or the content of a cell."""
        if steps:
            return self._into(place, steps, seen)
        assert self._value is not None
        value = self._value
        if (
            self._scope.decided("type", self._name, "float")
            and value.kind.type in ("int", "bool")
            and value.kind.rank
        ):
            value = as_type(value, "float")
        self._changes(place, itself=False)
        self._emit("{} = {}", place, self._kept(value))
        return value.kind

    def _field(self, place: Code, key: Code, steps: list[Chain], seen: Kind | None) -> Kind:
        if place.kind.form is Form.EMPTY and place.kind.type != "struct":
            place = self._replace(place, Code(ast.Dict([], []), Kind("struct")))
        if place.kind.is_list and place.kind.type == "struct":
            if not steps and self._value:
                return self._field_of_each(place, key, self._value)
            # Octave allows this only of an array of one.
            one = code("{}[0]", place, kind=place.kind.shaped(Form.SCALAR))
            return replace(self._field(one, key, steps, seen), form=place.kind.form)
        kind = place.kind
        if kind.type != "struct" or not kind.is_scalar:
            raise Refusal(f"setting a field of `{place}`, which is not a single struct")
        known = kind.field(key.text) if key.text else indexing.field_kind(kind, key)
        if steps and known is None:
            self._changes(place)
            self._emit("{}.setdefault({}, {})", place, key, _empty_for(steps))
            known = _empty_for(steps).kind
        if self._value and not steps:
            self._value = self._scope.module.fields.held(key.text, self._value)
        inner_seen = indexing.field_kind(seen, key) if seen else None
        inner = self._slot(subscripted(place, key, kind=known or EMPTY), steps, inner_seen)
        return replace(kind.with_field(key.text or "", inner), blank=False)

    def _field_of_each(self, place: Code, key: Code, value: Code) -> Kind:
        """``[s.name] = deal(value)``"""
        match self._node.value:
            case tree.Index(tree.Name("deal"), (_, _, *_) | (tree.CellIndex(),)) | tree.CellIndex():
                raise Refusal("giving a field a different value in each element of a struct array")
        sharing.change(self._scope, self._name, deep=True)
        value = self._scope.module.fields.held(key.text, value)
        own = sharing.copied(self._scope, value) if sharing.can_change(value) else value
        self._emit("for item in {}: item[{}] = {}", place, key, own)
        return place.kind.with_field(key.text or "", value.kind)

    def _element(
        self,
        place: Code,
        holds: str,
        step: tree.Index | tree.CellIndex,
        steps: list[Chain],
        seen: Kind | None,
    ) -> Kind:
        """An element of a cell array or of a struct array."""
        grows = self._grows(place)
        form = seen.form if seen and seen.rank else Form.ROW
        if place.kind.form is Form.EMPTY:
            empty = Kind(holds, form if form is not Form.EMPTY else Form.ROW)
            made = code(
                "np.empty((0, 0), dtype=object)" if form is Form.MATRIX else "[]", kind=empty
            )
            place = (
                place.having(empty)
                if place.kind.is_list and empty.is_list
                else self._replace(place, made)
            )
        elif place.kind.type == "struct" and place.kind.is_scalar:
            place = self._replace(place, in_form(place, place.kind.shaped(Form.ROW)))
        kind = place.kind
        indices = self._expressions.subscripts(place, step.args)
        only = indexing.along_vector(kind, indices) if kind.is_list else None
        indices = [only] if only else indices
        if steps or isinstance(step, tree.CellIndex):
            indices = [index.single() for index in indices]
        elif only and kind.type == holds and only.mode != "one" and self._value:
            return self._several_elements(place, only, self._value)
        if (
            kind.type != holds
            or (kind.is_list and not only)
            or any(x.mode != "one" for x in indices)
        ):
            raise Refusal(f"assigning to several elements of `{place}` at once")
        if isinstance(step, tree.Index) and holds == "cell":
            if steps or self._value is None:
                raise Refusal("assigning into a cell array through parentheses")
            if self._value.kind.type == "cell":
                self._value = (
                    self._value.parts[0]
                    if self._value.parts
                    else code(
                        "{}[0]", self._value, kind=self._value.kind.item or EMPTY, shared=True
                    )
                )
        self._changes(place)
        old = kind.shaped(Form.SCALAR) if holds == "struct" else kind.item
        if only and only.appends and not steps and self._value:
            self._emit("{}.append({})", place, self._kept(self._value))
            new = self._value.kind
        else:
            if grows or (only and only.appends):
                filler = {"fill": _blank_struct(kind)} if holds == "struct" else {}
                wanted = [index.highest or constant(0) for index in indices]
                self._emit("{} = {}", place, call_code("grow", place, *wanted, kind=kind, **filler))
            position = constant(-1) if only and only.appends else None
            slot = subscripted(
                place, *([position] if position else [x.code for x in indices]), kind=old or EMPTY
            )
            inner_seen = (
                (seen.item if holds == "cell" else seen.shaped(Form.SCALAR)) if seen else None
            )
            new = self._slot(slot, steps, inner_seen)
        if holds == "struct":
            return replace(join(kind.shaped(Form.SCALAR), new), form=kind.form)
        return replace(
            kind, item=join(old or new, new), items=_with_item(kind, indices, new), blank=False
        )

    def _several_elements(self, place: Code, index: Subscript, value: Code) -> Kind:
        """Part of a list, from another list or from one value for all."""
        kind = place.kind
        is_list = value.kind.is_list and value.kind.type == kind.type
        one = value.parts[0] if is_list and len(value.parts) == 1 else None if is_list else value
        self._changes(place)
        if index.highest and self._grows(place):
            self._emit("{0} = grow({0}, {1})", place, index.highest)
        positions = code("np.arange(len({}))[{}]", place, index.flat())
        if one:
            self._emit("for position in {}: {}[position] = deepcopy({})", positions, place, one)
        else:
            template = (
                "for position, item in zip({}, deepcopy({}), strict=True): {}[position] = item"
            )
            self._emit(template, positions, value, place)
        new = one.kind if one else value.kind.item or value.kind.shaped(Form.SCALAR)
        if kind.type == "struct":
            return replace(join(kind.shaped(Form.SCALAR), new), form=kind.form)
        return replace(kind, item=join(kind.item or new, new), items=())

    def _characters(self, place: Code, args: tuple[tree.Expression, ...], value: Code) -> Kind:
        if place.kind.type != "text":
            place = self._replace(place, constant(""))
        index = indexing.along_vector(TEXT, self._expressions.subscripts(place, args))
        if index is None or place.kind.form is Form.MATRIX:
            raise Refusal("assigning into text with several rows")
        value = as_text(value)
        if index.appends:
            changed = code("{} + {}", place, value)
        elif index.mode == "one" and index.highest:
            changed = code(
                "{0}[:{1}] + {2} + {0}[{3}:]", place, plus(index.highest, -1), value, index.highest
            )
        else:
            changed = code("with_characters({}, {}, {})", place, _as_value(index), value)
        return self._replace(place, changed.having(TEXT)).kind

    def _numbers(
        self, place: Code, indices: list[Subscript], value: Code, seen: Kind | None
    ) -> Kind:
        value = as_number(value)
        grows = self._grows(shaped(place))
        if place.kind.is_scalar and all(index.is_first for index in indices):
            return self._replace(place, as_scalar(value)).kind
        if (appended := _appended(place, indices, value)) is not None:
            return self._replace(place, appended).kind
        place = self._able_to_hold(self._with_dimensions(place, indices, seen), value, seen)
        if place.kind.type in SIZED_INTEGERS and value.kind.type != place.kind.type:
            value = saturated(value, place.kind.type)
        only = indexing.along_vector(place.kind, indices)
        if grows or any(index.appends for index in indices):
            place = self._grown(place, [only] if only else indices, value)
            indices = [replace(x, code=constant(-1)) if x.appends else x for x in indices]
            only = indexing.along_vector(place.kind, indices)
        self._changes(place)
        slot = (
            _linear_slot(place, only, value)
            if only
            else indexing.block(place, indices, squeezed=True)
        )
        value = _fitted(value, slot.kind)
        match value.node:
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as op, right) if (
                same(Code(left), slot) and slot.kind.rank == value.kind.rank
            ):
                assert isinstance(slot.node, ast.Subscript)
                self._statements.append(ast.AugAssign(slot.node, op, right))
            case _:
                self._emit("{} = {}", slot, value)
        return replace(place.kind, whole=False, blank=False, marks=frozenset())

    def _with_dimensions(self, place: Code, indices: list[Subscript], seen: Kind | None) -> Code:
        """``place`` with as many dimensions as ``indices`` reach into."""
        kind = place.kind
        if kind.is_scalar or kind.form is Form.EMPTY:
            reaching = [
                axis for axis, x in enumerate(indices) if not (x.mode == "one" and x.is_first)
            ]
            if len(indices) == 1 or reaching in ([0], [1], []):
                down = (
                    reaching == [0] if len(indices) > 1 else bool(seen and seen.form is Form.COLUMN)
                )
                vector = kind.shaped(Form.COLUMN if down else Form.ROW)
                if kind.form is Form.EMPTY and not self._statements and not self._scope.loops:
                    self._emit("{} = np.array([])", place)
                return self._replace(
                    place,
                    widened(
                        self._scope,
                        self._name,
                        flattened(place).having(vector),
                        is_new=kind.is_scalar,
                    ),
                )
        if indexing.along_vector(kind, indices):
            return place
        wider = with_rank(place, len(indices))
        return self._replace(
            place, widened(self._scope, self._name, wider, is_new=True) if kind.is_scalar else wider
        )

    def _able_to_hold(self, place: Code, value: Code, seen: Kind | None) -> Code:
        """NumPy would cut a number down to the array's type, where Octave widens the array."""
        have, given = place.kind.type, value.kind.type
        if value.kind.type == "unknown":
            given = "float"
        if have not in NUMBER_TYPES or given not in NUMBER_TYPES:
            return place
        if have == "bool" and seen and seen.type == "bool":
            return place  # Octave, too, turns some numbers into true or false
        if given == "float" and not value.kind.whole:
            self._scope.decide("takes fractions", self._name)
        if wider_type(have, given) == have:
            return place
        wider = "complex" if given == "complex" else "float"
        self._scope.decide("type", self._name, wider)
        return self._replace(place, as_type(place, wider))

    def _grown(self, place: Code, indices: list[Subscript], value: Code) -> Code:
        if len(indices) < place.kind.rank:
            return place  # one index cannot make a matrix grow
        spans = [axis for axis, index in enumerate(indices) if index.mode != "one"]
        wanted = []
        for axis, index in enumerate(indices):
            if index.mode != "all" or value.kind.is_scalar:
                wanted.append(index.highest or constant(0))
            else:
                wanted.append(
                    element_count(value)
                    if len(spans) == 1
                    else sizes(value)[min(spans.index(axis), value.kind.rank)]
                )
        return self._replace(place, call_code("grow", place, *wanted, kind=place.kind))

    def _delete(self, place: Code, indices: list[Subscript]) -> Kind:
        kind = shaped(place).kind
        only = indexing.along_vector(kind, indices)
        left = replace(kind.shaped(kind.form if kind.rank else Form.ROW), selected=True)
        if only and only.mode == "all":
            return self._replace(place, code("{}[:0]", place, kind=left)).kind
        if only and kind.type == "text":
            return self._replace(
                place, code("with_characters({}, {}, '')", place, _as_value(only), kind=TEXT)
            ).kind
        if only and kind.is_list:
            if not only.is_advanced:
                self._changes(place)
                self._emit("del {}", subscripted(place, only.code, kind=kind))
                return left
            kept = code(
                "np.delete(np.arange(len({})), {})",
                place,
                _as_value(only),
                kind=Kind("int", Form.ROW),
            )
            index = (
                Subscript("mask", negation(only.code))
                if only.mode == "mask"
                else Subscript("list", kept)
            )
            return self._replace(place, indexing.indexed(place, [index]).having(left)).kind
        if only:
            flat, left = flattened(place), left if kind.is_vector else left.shaped(Form.ROW)
            if only.mode == "mask":
                return self._replace(
                    place, subscripted(flat, negation(only.flat()), kind=left)
                ).kind
            return self._replace(
                place, code("np.delete({}, {})", flat, _as_value(only), kind=left)
            ).kind
        cuts = [axis for axis, index in enumerate(indices) if index.mode != "all"] or [0]
        if len(cuts) > 1:
            raise Refusal("deleting with more than one index that is not a colon")
        matrix = as_matrix(place)
        cut = _as_value(indices[cuts[0]])
        result = code(
            "np.delete({}, {}, axis={})",
            matrix,
            cut,
            cuts[0],
            kind=replace(matrix.kind, selected=True),
        )
        return self._replace(place, result).kind


def _empty_for(steps: list[Chain]) -> Code:
    if isinstance(steps[0], tree.Field | tree.DynamicField):
        return Code(ast.Dict([], []), Kind("struct"))
    if isinstance(steps[0], tree.CellIndex):
        return code("[]", kind=Kind("cell", Form.EMPTY))
    return (
        code("[]", kind=Kind("struct", Form.EMPTY))
        if steps[1:]
        else code("np.array([])", kind=EMPTY)
    )


def _blank_struct(kind: Kind) -> Code:
    """What Octave pads a struct array with: every field, empty."""
    names = [name for name, _ in kind.fields if name]
    return code("dict.fromkeys({}, np.array([]))", list_code(*names)) if names else code("{{}}")


def _with_item(cell: Kind, indices: list[Subscript], item: Kind) -> tuple[Kind, ...]:
    position = indices[0].code.number
    if len(indices) > 1 or position is None or not 0 <= position <= len(cell.items):
        return ()
    return (*cell.items[: int(position)], item, *cell.items[int(position) + 1 :])


def _as_value(index: Subscript) -> Code:
    """An index that can be passed to a function."""
    is_slice = isinstance(index.code.node, ast.Slice)
    return subscripted(code("np.s_"), index.code, kind=EMPTY) if is_slice else index.flat()


def _appended(place: Code, indices: list[Subscript], value: Code) -> Code | None:
    """``x(end + 1) = v``, and the same for a row or a column."""
    kind = place.kind
    only = indexing.along_vector(kind, indices)
    if only and only.appends:
        down = kind.form is Form.COLUMN or (len(indices) > 1 and only is indices[0])
        return concatenated([place, as_scalar(value)], Form.COLUMN if down else Form.ROW)
    if len(indices) == 2 and value.kind.is_vector:
        for new, whole, along, across in (
            (0, 1, Form.COLUMN, Form.ROW),
            (1, 0, Form.ROW, Form.COLUMN),
        ):
            if indices[new].appends and indices[whole].mode == "all":
                return concatenated([place, value.having(value.kind.shaped(across))], along)
    return None


def _linear_slot(place: Code, index: Subscript, value: Code) -> Code:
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
    if kind.is_scalar or kind.type == "unknown":
        return value
    if slot.is_scalar:
        return as_scalar(value)
    if slot.rank == 1:
        return flattened(value)
    if kind.rank > slot.rank:
        return code("np.squeeze({})", value, kind=slot)
    return as_matrix(value) if shaped(value).kind.form is Form.COLUMN else value
