"""Finding, sorting and sets."""

from dataclasses import replace

from pyported.migrate.kinds import BOOL, INT, Form, Kind, Type, wider_type
from pyported.migrate.translate.builtins.common import PLACES, several
from pyported.migrate.translate.builtins.reductions import along, may_meet_nan
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, TruePlaces, call_code, code, list_code, plus
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
    as_matrix,
    as_number,
    as_scalar,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.operators import unary
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_SET_OPERATIONS = {
    "union": ("np.union1d", "|"),
    "intersect": ("np.intersect1d", "&"),
    "setdiff": ("np.setdiff1d", "-"),
    "setxor": ("np.setxor1d", "^"),
}

table.define("issorted", "v", "np.all(np.diff({}) >= 0)", BOOL)
table.define("lookup", "vx", "np.searchsorted({}, {}, side='right')", lambda _, y: y.of(Type.INT))


def _list_kind(type_: Type, *sources: Code) -> Kind:
    """A row if the sources are rows, and otherwise a column."""
    is_row = all(x.kind.form in (Form.ROW, Form.SCALAR, Form.EMPTY) for x in sources)
    return Kind(type_, Form.ROW if is_row else Form.COLUMN, data_dependent=True)


@table.builtin("find")
def _find(call: BuiltinCall) -> Code:
    array, *limit = call.takes(1, 3)
    array = require_rank(as_number(array))
    kind = _list_kind(Type.INT, array)
    if call.nargout > 1:
        if limit:
            raise call.refuse("with a limit and several outputs")
        matrix = call.scope.temporary(as_matrix(array), "mask")
        rows, columns = (code("np.nonzero({}.T)[{}]", matrix, axis, kind=kind) for axis in (1, 0))
        values = code("{0}.T[{0}.T != 0]", matrix, kind=kind.of(array.kind.type))
        return several(plus(rows, 1), plus(columns, 1), values)
    places = code(
        "np.flatnonzero({})", code("{}.T", array) if array.kind.rank > 1 else array, kind=kind
    )
    if limit:
        template = "{}[-{}:]" if call.text(2) == "last" else "{}[:{}]"
        places = code(template, places, as_count(limit[0]), kind=kind)
    elif array.kind.rank < 2:
        return replace(plus(places, 1), origin=TruePlaces(array))
    return plus(places, 1)


@table.builtin("sort", probed_argument=0)
def _sort(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    dimension = [option for option in options if option.kind.is_number]
    descending = any((option.text or "").lower() == "descend" for option in options)
    if any(option.kind.type is Type.TEXT and option.text is None for option in options):
        raise call.refuse("in a direction that is not written out")
    if array.kind.type in (Type.CELL, Type.TEXT):
        return _sorted_text(array, descending)
    if array.kind.type is Type.COMPLEX and array.kind.rank:
        if array.kind.rank > 1 or dimension:
            raise call.refuse("of a complex matrix, or along a dimension")
        return _sorted_complex(call.scope.temporary(array, "values"), descending)
    return _sorted_numbers(call, array, dimension, descending)


def _sorted_complex(array: Code, descending: bool) -> Code:
    direction = {"descending": True} if descending else {}
    order = call_code("sort_order", array, kind=array.kind.of(Type.INT), **direction)
    values = code("{}[{}]", array, order, kind=array.kind.of(Type.COMPLEX))
    return several(values, plus(order, 1))


def _sorted_numbers(
    call: BuiltinCall, array: Code, dimension: list[Code], descending: bool
) -> Code:
    operand = along(call, array, *dimension)
    kind = operand.array.kind.of(operand.array.kind.type)
    if operand.is_trivial:
        return several(array, code("np.ones_like({}, dtype=int)", array, kind=kind.of(Type.INT)))
    if call.nargout > 1 and not call.unused:
        operand = replace(operand, array=call.scope.temporary(operand.array, "values"))
    values, keys = operand.applied("np.sort", kind), operand.array
    if descending:
        flip = "np.flip({}, axis={})" if operand.axis else "{0}[::-1]"
        values, keys = code(flip, values, operand.axis, kind=kind), unary("-", as_float(keys))
        if may_meet_nan(call):
            keys = code("np.fmax({}, -np.inf)", keys)  # NaN counts as the largest
    order = operand.applied("np.argsort", kind.of(Type.INT), keys, stable=True)
    return several(values, plus(order, 1))


def _sorted_text(items: Code, descending: bool) -> Code:
    reverse = ", reverse=True" if descending else ""
    kind = replace(items.kind, items=())
    values = code(f"sorted({{}}{reverse})", items, kind=kind)
    template = f"np.array(sorted(range(len({{0}})), key={{0}}.__getitem__{reverse}))"
    order = plus(code(template, items, kind=kind.of(Type.INT)), 1)
    return several(_rejoined(values), order)


def _rejoined(items: Code) -> Code:
    """``sorted`` takes text apart into a list of characters."""
    return code("''.join({})", items, kind=items.kind) if items.kind.type is Type.TEXT else items


@table.builtin("sortrows")
def _sortrows(call: BuiltinCall) -> Code:
    array, *columns = call.takes(1, 2)
    matrix = call.scope.temporary(as_matrix(as_number(array)), "table")
    keys = code("{}.T[::-1]", matrix)
    if columns:
        numbers = [part.number for part in columns[0].parts or columns]
        if not all(numbers):
            raise call.refuse("by columns that are not written out")
        picked = [
            code("-{}[:, {}]" if n < 0 else "{}[:, {}]", matrix, abs(int(n)) - 1)
            for n in numbers
            if n
        ]
        keys = list_code(*reversed(picked))
    order = code("np.lexsort({})", keys, kind=Kind(Type.INT, Form.COLUMN))
    return several(code("{}[{}]", matrix, order, kind=matrix.kind), plus(order, 1))


@table.builtin("unique")
def _unique(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    words = {option.text for option in options}
    if not words <= {"rows", "first", "sorted"}:
        raise call.refuse("with these options")
    if array.kind.type in (Type.CELL, Type.TEXT):
        return _rejoined(code("sorted(set({}))", array, kind=replace(array.kind, items=())))
    if "rows" in words:
        kind = replace(array.kind.shaped(Form.MATRIX), data_dependent=True)
        return code("np.unique({}, axis=0)", as_matrix(array), kind=kind)
    kind = _list_kind(array.kind.type, require_rank(array))
    values = code("np.unique({})", array, kind=kind)
    if call.nargout < 2:
        return values
    flat, places = call.scope.temporary(flattened(array), "values"), kind.of(Type.INT)
    first = plus(code("np.unique({}, return_index=True)[1]", flat, kind=places), 1)
    last = code("len({0}) - np.unique({0}[::-1], return_index=True)[1]", flat, kind=places)
    inverse = plus(code("np.unique({}, return_inverse=True)[1]", flat, kind=places), 1)
    if "first" not in words and 1 not in call.unused:
        call.note(
            "assumed", "unique gives the last of equal elements, as Octave does up to version 9"
        )
    return several(values, first if "first" in words else last, inverse)


@table.builtin(*_SET_OPERATIONS)
def _set_operation(call: BuiltinCall) -> Code:
    first, second = call.takes(2)
    function, operator = _SET_OPERATIONS[call.name]
    if first.kind.type == second.kind.type is Type.CELL:
        kind = replace(first.kind.shaped(Form.ROW), item=first.kind.item or second.kind.item)
        return code(f"sorted(set({{}}) {operator} set({{}}))", first, second, kind=kind)
    if not (first.kind.is_number and second.kind.is_number):
        raise call.refuse("of text")
    sources = (
        [require_rank(first)]
        if call.name == "setdiff"
        else [require_rank(first), require_rank(second)]
    )
    kind = _list_kind(wider_type(sources[0].kind.type, sources[-1].kind.type), *sources)
    if call.name == "intersect" and call.nargout > 1:
        both = code(
            "np.intersect1d({}, {}, return_indices=True)", flattened(first), flattened(second)
        )
        both, places = call.scope.temporary(both, "common"), PLACES.shaped(Form.COLUMN)
        indices = (plus(code("{}[{}]", both, k, kind=places), 1) for k in (1, 2))
        return several(code("{}[0]", both, kind=kind), *indices)
    return code(f"{function}({{}}, {{}})", first, second, kind=kind)


@table.builtin("ismember")
def _ismember(call: BuiltinCall) -> Code:
    items, known, *_ = call.takes(2, 3 if call.text(2) == "rows" else 2)
    if call.text(2):
        equal = code("np.all({}[:, None] == {}, axis=2)", as_matrix(items), as_matrix(known))
        found = code("{}.any(axis=1)", equal, kind=Kind(Type.BOOL, Form.COLUMN))
        return as_scalar(found) if items.kind.form is Form.ROW else found
    if items.kind.type is Type.CELL and known.kind.type is Type.TEXT:
        known = code("[{}]", known, kind=items.kind)
    if known.kind.type is Type.CELL and items.kind.type is Type.CELL:
        each = "np.array([{} for item in {}])"
        place = code("{0}.index(item) + 1 if item in {0} else 0", known)
        found = code(each, code("item in {}", known), items, kind=items.kind.of(Type.BOOL))
        return several(found, code(each, place, items, kind=items.kind.of(Type.INT)))
    if known.kind.type is Type.CELL:
        place = code("{1}.index({0}) + 1 if {0} in {1} else 0", items, known, kind=INT)
        return several(code("{} in {}", items, known, kind=BOOL), place)
    items, known = as_number(items), flattened(as_number(known))
    template = "{} in {}" if items.kind.is_scalar else "np.isin({}, {})"
    found = code(template, items, known, kind=items.kind.of(Type.BOOL))
    return several(found, code("positions({}, {})", items, known, kind=items.kind.of(Type.INT)))


@table.builtin("histc")
def _histc(call: BuiltinCall) -> Code:
    values, edges = call.takes(2)
    if require_rank(values).kind.rank > 1:
        raise call.refuse("of a matrix")
    # The last bin holds only what equals the last edge.
    template = "np.histogram({0}, np.append({1}, np.nextafter({1}[-1], np.inf)))[0]"
    kind = replace(_list_kind(Type.INT, values), data_dependent=False)
    return code(template, values, call.scope.temporary(flattened(edges), "edges"), kind=kind)
