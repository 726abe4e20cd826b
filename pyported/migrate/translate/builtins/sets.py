"""Arrays as sets. Each NaN differs from every other, where NumPy takes them for one."""

from dataclasses import replace

from pyported.migrate.kinds import BOOL, INT, TEXT, Form, Kind, Type, wider_type
from pyported.migrate.translate.builtins.axes import listed_form
from pyported.migrate.translate.builtins.common import PLACES, several
from pyported.migrate.translate.builtins.guards import checked, finite, not_single, with_elements
from pyported.migrate.translate.builtins.operands import matrix, only_doubles, reals
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.searching import rejoined
from pyported.migrate.translate.builtins.text import for_each_text, in_one_list
from pyported.migrate.translate.emit.code import Code, Part, call_code, code, plus
from pyported.migrate.translate.emit.ops.convert import (
    as_scalar,
    flattened,
    is_character,
    require_rank,
)
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

# NumPy's function, and Python's operator on sets.
_OPERATIONS = {
    "union": ("np.union1d", "|"),
    "intersect": ("np.intersect1d", "&"),
    "setdiff": ("np.setdiff1d", "-"),
    "setxor": ("np.setxor1d", "^"),
}
_INDICES = PLACES.shaped(Form.COLUMN)


def _distinct(array: Code, kind: Kind, **more: Part) -> Code:
    apart = {"equal_nan": False} if array.kind.type is Type.FLOAT else {}
    return call_code("np.unique", array, kind=kind, **more, **apart)


@table.builtin("unique", probed_argument=0)
def _unique(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    known = ("sorted", "stable", "first", "last", "rows")
    words = {call.word(k + 1, *known) for k in range(len(options))}
    if array.kind.type in (Type.CELL, Type.TEXT):
        return _unique_texts(call, in_one_list(array), words)
    array = require_rank(reals(array))
    if "rows" in words:
        array, axis = matrix(array), {"axis": 0}
        kind = replace(array.kind.shaped(Form.MATRIX), data_dependent=True)
    else:
        kind, axis = Kind(array.kind.type, listed_form(call, array), data_dependent=True), {}
    if call.nargout < 2 and "stable" not in words:
        return _distinct(array, kind, **axis)
    if "last" in words or (call.nargout > 2 and "stable" in words):
        raise call.refuse("with these options and outputs")
    array = call.scope.temporary(array if axis else flattened(array), "values")
    both = {"return_index": True, "return_inverse": True} if call.nargout > 2 else {}
    found = _distinct(array, kind, **(both or {"return_index": True}), **axis)
    if "stable" in words:
        first = call.scope.temporary(code("np.sort({}[1])", found, kind=_INDICES), "first")
        return several(code("{}[{}]", array, first, kind=kind), plus(first, 1))
    found = call.scope.temporary(found, "distinct")
    first, inverse = (code(f"{{}}[{k}].ravel()", found, kind=_INDICES) for k in (1, 2))
    return several(code("{}[0]", found, kind=kind), plus(first, 1), plus(inverse, 1))


def _unique_texts(call: BuiltinCall, items: Code, words: set[str]) -> Code:
    if require_rank(items).kind.rank > 1 or words & {"rows", "last"}:
        raise call.refuse("of text in several rows, or with these options")
    template = "list(dict.fromkeys({}))" if "stable" in words else "sorted(set({}))"
    values = code(template, items, kind=replace(items.kind, items=()))
    if call.nargout > 1:
        values = call.scope.temporary(values, "distinct")
    places = "np.array([{}.index(item) + 1 for item in {}], dtype=int)"
    first, inverse = (
        code(places, *pair, kind=_INDICES) for pair in [(items, values), (values, items)]
    )
    return several(rejoined(values), first, inverse)


@table.builtin(*_OPERATIONS, probed_argument=0)
def _operation(call: BuiltinCall) -> Code:
    first, second = map(require_rank, call.takes(2, 3)[:2])
    option = call.word(2, "sorted", "stable", "rows")
    if option == "rows":
        return _of_rows(call, first, second)
    is_stable = option == "stable"
    if not (first.kind.is_number and second.kind.is_number):
        return _of_texts(call, first, second, is_stable)
    first, second = reals(first), reals(second)
    types = {first.kind.type, second.kind.type}
    if len(types) > 1 and types != {Type.INT, Type.FLOAT}:
        raise call.refuse("of numbers of different classes")
    type_ = (
        first.kind.type if call.name == "setdiff" else wider_type(first.kind.type, second.kind.type)
    )
    kind = Kind(type_, _form(call, first, second), data_dependent=True)
    if call.name in ("union", "setxor"):
        first, second = _with_a_true_column(call, first, second)
    return _of_numbers(call, first, second, kind, is_stable)


def _of_numbers(call: BuiltinCall, first: Code, second: Code, kind: Kind, is_stable: bool) -> Code:
    type_ = kind.type
    if call.name == "setdiff" and (is_stable or call.nargout > 1 or type_ is Type.FLOAT):
        return _difference(call, flattened(first), second, kind, is_stable)
    if is_stable:
        if call.name == "setxor":
            raise call.refuse("in a stable order")
        template = "np.append({0}, {1})"
        if call.name == "intersect":
            template = "{0}[np.isin({0}, {1})]"
        chosen = code(template, flattened(first), flattened(second))
        return code("_in_order({})", chosen, kind=kind)
    if call.name == "intersect" and call.nargout > 1:
        template = "np.intersect1d({}, {}, return_indices=True)"
        found = call.scope.temporary(code(template, flattened(first), flattened(second)), "common")
        indices = (plus(code("{}[{}]", found, k, kind=_INDICES), 1) for k in (1, 2))
        return several(code("{}[0]", found, kind=kind), *indices)
    if call.name == "intersect" or type_ is not Type.FLOAT:
        return code(f"{_OPERATIONS[call.name][0]}({{}}, {{}})", first, second, kind=kind)
    if call.name == "setxor":
        first, second = (
            _outside(*map(flattened, pair)) for pair in [(first, second), (second, first)]
        )
    return _distinct(code("np.append({}, {})", first, second, kind=kind), kind)


def _of_rows(call: BuiltinCall, first: Code, second: Code) -> Code:
    first, second = (finite(matrix(reals(only_doubles(side)))) for side in (first, second))
    templates = {
        "union": "np.vstack([{0}, {1}])",
        "intersect": "{0}[_row_positions({0}, {1}) > 0]",
        "setdiff": "{0}[_row_positions({0}, {1}) == 0]",
    }
    if call.name not in templates:
        raise call.refuse("of rows")
    first = call.scope.temporary(with_elements(call, 0, first), "rows")
    type_ = (
        wider_type(first.kind.type, second.kind.type) if call.name == "union" else first.kind.type
    )
    kind = Kind(type_, Form.MATRIX, data_dependent=True)
    return code("np.unique({}, axis=0)", code(templates[call.name], first, second), kind=kind)


def _form(call: BuiltinCall, first: Code, second: Code) -> Form:
    """A row if the arguments are rows, of which `setdiff` looks only at the first."""
    if call.name == "setdiff" or first.kind.rank > 1:
        return listed_form(call, first)
    forms = {first.kind.form, second.kind.form}
    if Form.MATRIX in forms:
        call.note("assumed", f"the result of {call.name} is taken to be a column")
    return Form.ROW if forms <= {Form.ROW, Form.SCALAR, Form.EMPTY} else Form.COLUMN


def _with_a_true_column(call: BuiltinCall, first: Code, second: Code) -> tuple[Code, Code]:
    """The arguments, which must not both be rows by having columns of one element."""
    forms = first.kind.form, second.kind.form
    if forms == (Form.COLUMN, Form.COLUMN):
        if call.node.span in call.scope.usage.either_way:
            return first, second
        message = f"{call.name} needs a column of several elements"
        return checked(call, first, "(len({}), len({})) != (1, 1)", second, message=message), second
    if forms[0] is Form.COLUMN:
        return not_single(call, 0, first), second
    return first, not_single(call, 1, second) if forms[1] is Form.COLUMN else second


def _outside(items: Code, others: Code) -> Code:
    return code("{0}[~np.isin({0}, {1})]", items, others, kind=items.kind)


def _difference(call: BuiltinCall, items: Code, others: Code, kind: Kind, is_stable: bool) -> Code:
    if call.nargout < 2 and not is_stable:
        return _distinct(_outside(items, others), kind)
    first = code("{}[1]", _distinct(items, kind, return_index=True))
    first = call.scope.temporary(code("np.sort({})", first) if is_stable else first, "first")
    kept = code("{0}[~np.isin({1}[{0}], {2})]", first, items, others, kind=_INDICES)
    kept = call.scope.temporary(kept, "kept")
    return several(code("{}[{}]", items, kept, kind=kind), plus(kept, 1))


def _of_texts(call: BuiltinCall, first: Code, second: Code, is_stable: bool) -> Code:
    kinds = first.kind, second.kind
    if any(kind.type not in (Type.CELL, Type.TEXT) or kind.rank > 1 for kind in kinds):
        raise call.refuse("of text with numbers, or in several rows")
    order = ", key=[*{0}, *{1}].index" if is_stable else ""
    template = f"sorted(set({{0}}) {_OPERATIONS[call.name][1]} set({{1}}){order})"
    if first.kind.type is second.kind.type is Type.TEXT:
        return rejoined(code(template, first, second, kind=TEXT))
    kind = Kind(Type.CELL, _form(call, first, second), item=TEXT)
    return code(template, _as_texts(first), _as_texts(second), kind=kind)


def _as_texts(value: Code) -> Code:
    return code("[{}]", value) if value.kind.type is Type.TEXT else value


@table.builtin("ismember")
def _ismember(call: BuiltinCall) -> Code:
    items, known = call.takes(2, 3)[:2]
    if len(call.args) == 3:
        call.word(2, "rows")
        rows = with_elements(call, 0, matrix(reals(items)))
        places = code("_row_positions({}, {})", rows, matrix(reals(known)), kind=_INDICES)
        places = as_scalar(places) if items.kind.form is Form.ROW else places
        places = call.scope.temporary(places, "places") if call.nargout > 1 else places
        return several(code("{} > 0", places, kind=places.kind.of(Type.BOOL)), places)
    if Type.CELL in (items.kind.type, known.kind.type):
        return _among_texts(call, items, known)
    is_line = known.kind.type is Type.TEXT and known.kind.rank < 2
    if is_line and is_character(items) and call.nargout < 2:
        return code("{} in {}", items, known, kind=BOOL)
    items, known = reals(items), flattened(reals(known))
    template = "{} in {}" if items.kind.is_scalar else "np.isin({}, {})"
    found = code(template, items, known, kind=items.kind.of(Type.BOOL))
    return several(found, code("_positions({}, {})", items, known, kind=items.kind.of(Type.INT)))


def _among_texts(call: BuiltinCall, items: Code, known: Code) -> Code:
    known = in_one_list(known)
    if not {items.kind.type, known.kind.type} <= {Type.CELL, Type.TEXT} or known.kind.rank > 1:
        raise call.refuse("of text with numbers, or in several rows")
    known = _as_texts(known)
    last = "len({1}) - {1}[::-1].index({0}) if {0} in {1} else 0"
    return several(
        for_each_text(items, "{} in {}", known, kind=BOOL),
        for_each_text(items, last, known, kind=INT),
    )
