"""Finding, sorting and counting into bins."""

from dataclasses import replace

from pyported.migrate.kinds import BOOL, SIZED_INTEGERS, Form, Kind, Type
from pyported.migrate.translate.builtins.axes import along, listed_form
from pyported.migrate.translate.builtins.common import several
from pyported.migrate.translate.builtins.context import has_several_rows, require
from pyported.migrate.translate.builtins.guards import at_least, checked, has_at_least
from pyported.migrate.translate.builtins.operands import doubles, matrix, reals, vector
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import (
    Code,
    Steps,
    Trait,
    TruePlaces,
    call_code,
    code,
    list_code,
    plus,
)
from pyported.migrate.translate.emit.ops.convert import (
    as_float,
    as_number,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.operators import unary
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal

table = BuiltinTable()

_SCALINGS = {
    "count": "{0}",
    "probability": "{0} / np.size({1})",
    "countdensity": "{0} / np.diff({2})",
    "pdf": "{0} / (np.size({1}) * np.diff({2}))",
    "cumcount": "np.cumsum({0})",
    "cdf": "np.cumsum({0}) / np.size({1})",
}


@table.builtin("find", probed_argument=0)
def _find(call: BuiltinCall) -> Code:
    array, *limit = call.takes(1, 3)
    array = require_rank(as_number(array))
    takes_one = call.number(1) == 1
    form = Form.ROW if takes_one else listed_form(call, array)
    kind = Kind(Type.INT, form, data_dependent=True)
    if call.nargout > 1:
        array = call.scope.temporary(matrix(array), "mask")
    transposed = code("{}.T", array) if array.kind.rank > 1 else array
    places = code("np.flatnonzero({})", transposed, kind=kind)
    if limit:
        template = "{}[:{}]" if call.word(2, "first", "last") == "first" else "{}[-{}:]"
        places = code(template, places, at_least(call, 1, 1), kind=kind)
    if call.nargout > 1:
        places = call.scope.temporary(places, "places")
        rows = code("{} % len({})", places, array, kind=kind)
        columns = code("{} // len({})", places, array, kind=kind)
        values = code("{}[{}]", flattened(array), places, kind=kind.of(array.kind.type))
        is_text = call.args[0].kind.type is Type.TEXT
        return several(plus(rows, 1), plus(columns, 1), *([] if is_text else [values]))
    is_plain = array.kind.rank < 2 and not limit
    return replace(plus(places, 1), origin=TruePlaces(array) if is_plain else None)


@table.builtin("sort", probed_argument=0)
def _sort(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    dimension = [option for option in options if option.kind.is_number]
    words = [k for k, option in enumerate(options, 1) if not option.kind.is_number]
    if dimension[1:] or words[1:]:
        raise call.refuse()
    descending = bool(words) and call.word(words[0], "ascend", "descend") == "descend"
    if array.kind.type in (Type.CELL, Type.TEXT, Type.COMPLEX):
        if require_rank(array).kind.rank > 1 or dimension:
            raise call.refuse(f"of {array.kind.type} along a dimension")
        if array.kind.type is not Type.COMPLEX:
            return _sorted_text(array, descending)
        if array.kind.rank:
            return _sorted_complex(call.scope.temporary(array, "values"), descending)
    return _sorted_numbers(call, as_number(array), dimension, descending)


def _sorted_complex(array: Code, descending: bool) -> Code:
    direction = {"descending": True} if descending else {}
    order = call_code("_sort_order", array, kind=array.kind.of(Type.INT), **direction)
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
    values, places = operand.applied("np.sort", kind), kind.of(Type.INT)
    order = operand.applied("np.argsort", places, stable=True)
    if descending:
        flip = "np.flip({}, axis={})" if operand.axis else "{0}[::-1]"
        values = code(flip, values, operand.axis, kind=kind)
        order = operand.applied("_descending_order", places)
        if kind.type is not Type.FLOAT:
            keys = unary("-", as_float(operand.array))
            order = operand.applied("np.argsort", places, keys, stable=True)
    return several(values, plus(order, 1))


def _sorted_text(items: Code, descending: bool) -> Code:
    reverse = ", reverse=True" if descending else ""
    kind = replace(items.kind, items=())
    values = code(f"sorted({{}}{reverse})", items, kind=kind)
    template = f"np.array(sorted(range(len({{0}})), key={{0}}.__getitem__{reverse}), dtype=int)"
    order = plus(code(template, items, kind=kind.of(Type.INT)), 1)
    return several(rejoined(values), order)


def rejoined(items: Code) -> Code:
    """``sorted`` takes text apart into a list of characters."""
    return code("''.join({})", items, kind=items.kind) if items.kind.type is Type.TEXT else items


@table.builtin("sortrows")
def _sortrows(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    if array.kind.type is Type.TEXT and array.kind.rank == 2 and not options and call.nargout < 2:
        return code("sorted({})", array, kind=array.kind)
    is_table = array.kind.type is Type.CELL and array.kind.rank == 2
    if not (array.kind.is_number or is_table) or array.kind.form is Form.ROW:
        raise call.refuse("of text, a list of cells or one row")
    rows = call.scope.temporary(array if is_table else matrix(reals(array)), "table")
    order = code("np.lexsort({})", _keys(call, rows, options), kind=Kind(Type.INT, Form.COLUMN))
    return several(code("{}[{}]", rows, order, kind=rows.kind, shared=is_table), plus(order, 1))


def _keys(call: BuiltinCall, rows: Code, options: list[Code]) -> Code:
    """The keys of ``np.lexsort`` for the columns and the direction that ``options`` give."""
    columns = [option for option in options[:1] if option.kind.is_number]
    if options[len(columns) + 1 :]:
        raise call.refuse(f"with the option {options[-1]}")
    descends = call.word(1 + len(columns), "ascend", "descend") == "descend"
    numbers = [part.number or 0 for each in columns for part in each.parts or [each]]
    is_plain = all(number > 0 for number in numbers)
    if options[1:] and not is_plain:
        raise call.refuse("with a direction, for columns that are not written out")
    if rows.kind.is_number and is_plain and not descends:
        keys = [code("{}[:, {}]", rows, int(k) - 1) for k in reversed(numbers)]
        return list_code(*keys) if keys else code("{}.T[::-1]", rows)
    chosen = code("np.arange({}.shape[1]) + 1", rows)
    if columns:
        chosen = vector(reals(doubles(columns[0])))
    return code("_sort_keys({}, -{})" if descends else "_sort_keys({}, {})", rows, chosen)


@table.builtin("issorted")
def _issorted(call: BuiltinCall) -> Code:
    [items] = call.takes(1)
    if items.kind.is_list:
        return code("{0} == sorted({0})", items, kind=BOOL)
    return code(
        "np.array_equal({0}, np.sort({0}), equal_nan=True)", vector(reals(items)), kind=BOOL
    )


@table.builtin("lookup")
def _lookup(call: BuiltinCall) -> Code:
    entries, values = map(_real_numbers, call.takes(2))
    return code("_lookup({}, {})", vector(entries), values, kind=values.kind.of(Type.INT))


def _real_numbers(value: Code) -> Code:
    if not value.kind.is_number:
        raise Refusal(f"`{value}` where numbers are needed")
    return reals(value)


@table.builtin("histc", probed_argument=0)
def _histc(call: BuiltinCall) -> Code:
    values, edges = (require_rank(reals(arg)) for arg in call.takes(2))
    if values.kind.form is Form.EMPTY:
        raise call.refuse("of []")
    if values.kind.form is Form.ROW and not has_at_least(call, 0, 2):
        values = checked(call, values, "len({}) > 1", message="histc needs several values")
    edges = call.scope.temporary(flattened(edges), "edges")
    bins = code("_bins({}, {})", values, edges, kind=values.kind.of(Type.INT))
    if call.nargout > 1:
        bins = call.scope.temporary(bins, "bins")
    if values.kind.rank < 2:
        form = Form.ROW if values.kind.form is Form.ROW else Form.COLUMN
        template = "np.bincount({}, minlength=len({}) + 1)[1:]"
        return several(code(template, flattened(bins), edges, kind=Kind(Type.INT, form)), bins)
    if values.kind.rank > 2 or not has_several_rows(call):
        raise call.refuse("of a matrix that may have one row")
    template = "np.apply_along_axis(np.bincount, 0, {}, minlength=len({}) + 1)[1:]"
    return several(code(template, bins, edges, kind=Kind(Type.INT, Form.MATRIX)), bins)


@table.builtin("histcounts")
def _histcounts(call: BuiltinCall) -> Code:
    values, edges = map(_real_numbers, call.takes(2, 4)[:2])
    if not edges.kind.is_vector or len(call.args) == 3:
        raise call.refuse("without edges")
    if not isinstance(edges.origin, Steps) and edges.origin is not Trait.INCREASING:
        require(call, "np.all(np.diff({}) > 0)", edges, message="the edges must increase")
    edges = as_float(edges) if edges.kind.type in SIZED_INTEGERS else edges
    call.word(2, "Normalization")
    scaling = call.word(3, *_SCALINGS)
    counts = code("np.histogram({}, {})[0]", values, edges)
    kind = Kind(Type.INT if scaling.endswith("count") else Type.FLOAT, Form.ROW)
    row = edges.having(edges.kind.shaped(Form.ROW))
    bins = code("np.minimum(_bins({0}, {1}), len({1}) - 1)", values, edges)
    scaled = code(_SCALINGS[scaling], counts, values, edges, kind=kind)
    return several(scaled, row, bins.having(values.kind.of(Type.INT)))


@table.builtin("discretize", floats=True)
def _discretize(call: BuiltinCall) -> Code:
    values, edges = map(_real_numbers, call.takes(2))
    if not edges.kind.is_vector:
        raise call.refuse("without edges")
    bins = call.scope.temporary(code("_bins({}, {})", values, edges), "bins")
    template = "np.where({0} > 0, np.minimum({0}, len({1}) - 1), np.nan)[()]"
    return code(template, bins, edges, kind=values.kind.of(Type.FLOAT))


@table.builtin("ismissing", "rmmissing")
def _missing(call: BuiltinCall) -> Code:
    values = _real_numbers(*call.takes(1))
    if call.name == "ismissing":
        return code("np.isnan({})", values, kind=values.kind.of(Type.BOOL))
    if not values.kind.is_vector:
        raise call.refuse("of anything but a vector")
    kind = replace(values.kind.of(values.kind.type), data_dependent=True)
    return code("{0}[~np.isnan({0})]", values, kind=kind)
