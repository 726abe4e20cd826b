"""What a function takes: the check of each parameter, which `header` may turn into its type.

The body is written for the kinds that were traced. The check turns lists and integers into those,
and raises an error for anything on which the body could give another value than Octave.
"""

import ast
import keyword
import textwrap
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pyported.migrate.kinds import BOOL, SIZED_INTEGERS, Form, Kind, Property, Type
from pyported.migrate.translate.analysis.parameters import is_only_tested
from pyported.migrate.translate.emit.code import Code, call_code, code, statement, tuple_code
from pyported.migrate.translate.emit.ops.convert import checked_real
from pyported.migrate.translate.emit.scope import Scope
from pyported.syntax import tree

_WIDTH = 84  # of a line in a function's body
_ANNOTATIONS = {
    Type.CELL: "list",
    Type.STRUCT: "dict",
    Type.MAP: "dict",
    Type.HANDLE: "Callable",
    Type.TEXT: "str",
}
_ORIENTATIONS = {Form.ROW: "row", Form.COLUMN: "column"}


def annotation(kind: Kind, may_be_none: bool) -> ast.expr | None:
    """The Python type of a parameter, if it has only one."""
    if kind.is_number and kind.form is Form.ANY:
        text = "float | np.ndarray"
    elif kind.is_number and kind.is_scalar:
        text = f"np.{kind.type}" if kind.type in SIZED_INTEGERS else kind.type.value
    elif _is_list_of_texts(kind):
        text = "list[str]"
    elif kind.is_list:
        text = "list"
    elif kind.is_number or (kind.type in (Type.CELL, Type.STRUCT) and kind.rank > 1):
        text = "np.ndarray"
    elif kind.type in _ANNOTATIONS:
        text = _ANNOTATIONS[kind.type]
    else:
        return None
    return code(f"{text} | None" if may_be_none else text).node


def checked(scope: Scope, name: str, value: Code, any_rank: bool = False) -> Code:
    """``value``, the parameter ``name``, as the numbers that its kind describes, or an error."""
    kind = value.kind
    if kind.type is Type.HANDLE:
        return _function(scope, name, value)
    if kind.type is Type.STRUCT and kind.rank < 2 and not scope.tests_types:
        return _structs(scope, value)
    if (_is_text(kind) or _is_list_of_texts(kind)) and not (scope.tests_types or kind.nullable):
        return replace(value, node=call_code("_text" if _is_text(kind) else "_texts", value).node)
    if not kind.is_number or kind.form is Form.EMPTY:
        return value
    if kind.is_scalar and not kind.nullable and is_only_tested(name, scope.node):
        return code("_flag({})", value, kind=BOOL)
    # Booleans are a mask as an index, and turn what is stored into them into true or false.
    has_other_rules = name in scope.usage.indices or name in scope.given_numbers
    no_booleans = name in scope.never_boolean or (has_other_rules and not kind.is_scalar)
    result = _checked_numbers(value, any_rank, no_booleans)
    if kind.nullable and kind.rank != 1:
        result = code("{} if np.size({}) else np.array([])", result, value)
    has_floats = kind.type in (Type.FLOAT, Type.COMPLEX)
    return replace(value, node=result.node, has_floats=has_floats)


def _function(scope: Scope, name: str, value: Code) -> Code:
    """A handle whose results are checked, if all its calls take one result of the same rank."""
    nodes, variable = list(tree.walk(scope.node)), tree.Name(name)
    calls = [node for node in nodes if isinstance(node, tree.Index) and node.base == variable]
    seen = {(kind.type, kind.rank) for call in calls for kind in scope.each_seen(call)}
    is_plain = len(value.kind.items) == 1 and not scope.usage.assignments[name]
    if not is_plain or len(seen) != 1 or nodes.count(variable) > len(calls):
        return value
    [(type_, rank)] = seen
    if type_ is not Type.FLOAT:
        return value
    scope.result_ranks[name] = rank
    return call_code("_giving_real", value, *([rank] if rank else []), kind=value.kind)


def _is_list_of_texts(kind: Kind) -> bool:
    if kind.type is Type.TEXT:
        return kind.form is Form.MATRIX
    return kind.type is Type.CELL and kind.is_list and kind.item is not None and _is_text(kind.item)


def _is_text(kind: Kind) -> bool:
    return kind.type is Type.TEXT and kind.form is not Form.MATRIX and not kind.nullable


def _structs(scope: Scope, value: Code) -> Code:
    """A struct or a list of them, with the fields that the function names checked."""
    named = {node.name for node in tree.walk(scope.node) if isinstance(node, tree.Field)}
    checks = _field_checks(value.kind, named)
    if not checks or value.kind.nullable:
        return value
    each = call_code("_fields", code("item") if value.kind.is_list else value, **checks)
    result = code("[{} for item in {}]", each, value) if value.kind.is_list else each
    return replace(value, node=result.node)


def _field_checks(struct: Kind, named: Collection[str]) -> dict[str, Any]:
    """What `_fields` takes for each of the fields of ``struct`` that are ``named``."""
    checks: dict[str, Any] = {}
    for name, field in struct.fields:
        varies = field.nullable or field.form is Form.EMPTY or field.has(Property.MIXED_RANKS)
        if name not in named or keyword.iskeyword(name) or varies:
            continue
        if field.type is Type.FLOAT:
            checks[name] = field.rank
        elif _is_text(field):
            checks[name] = code("str")
        elif field.type is Type.BOOL and field.rank:
            checks[name] = code("bool")
        elif field.rank < 2 and (inner := _field_checks(field, named)):
            checks[name] = call_code("dict", **inner)
    return checks


def _checked_numbers(value: Code, any_rank: bool, no_booleans: bool) -> Code:
    kind = value.kind
    ndim = None if any_rank or kind.form is Form.ANY else kind.rank
    if kind.type is Type.INT and ndim == 0:
        return call_code("_whole", value)
    if kind.type in (Type.INT, Type.FLOAT):
        if not no_booleans:
            return checked_real(value, ndim)
        return call_code("_numbers", value) if ndim == 0 else call_code("_numbers", value, ndim)
    if kind.type in SIZED_INTEGERS:
        return code(f"_typed({{}}, {{}}, np.{kind.type})", value, ndim)
    accepted = "bool" if kind.type is Type.BOOL else "complex, float, int"
    return code(f"_typed({{}}, {{}}, {accepted})", value, ndim)


def in_few_lines(assignments: Sequence[tuple[Code, Code]]) -> list[ast.stmt]:
    """Independent assignments of variables, as many to a line as fit."""
    lines: list[list[tuple[Code, Code]]] = []
    room = 0
    for variable, value in assignments:
        width = len(f"{variable}_, as{value}, ")  # with room for their final names
        if width > room:
            lines.append([])
            room = _WIDTH + len("__, ")
        lines[-1].append((variable, value))
        room -= width
    return [_together(line) for line in lines]


def _together(assignments: Sequence[tuple[Code, Code]]) -> ast.stmt:
    if len(assignments) == 1:
        return statement("{} = {}", *assignments[0])
    variables, values = zip(*assignments, strict=True)
    return statement("{} = {}", tuple_code(*variables), tuple_code(*values))


def described(parameters: Mapping[str, Kind]) -> str:
    """A sentence on the arrays among ``parameters``, whose annotations do not give their shapes."""
    groups = defaultdict(list)
    for name, kind in parameters.items():
        if kind.is_number and kind.form not in (Form.SCALAR, Form.EMPTY):
            groups[f"{_elements(kind)} ", kind.form, kind.rank].append(name)
    clauses = [_clause(names, *key) for key, names in groups.items()]
    return textwrap.fill(f"Takes {'; '.join(clauses)}.", _WIDTH) if clauses else ""


def _elements(kind: Kind) -> str:
    return {Type.INT: "real", Type.FLOAT: "real", Type.BOOL: "boolean"}.get(kind.type, kind.type)


def _clause(names: list[str], elements: str, form: Form, rank: int) -> str:
    *first, last = names
    listed = f"{', '.join(first)} and {last}" if first else last
    if form is Form.ANY:
        return f"{listed} as {elements}numbers in any shape"
    noun = f"{elements}{rank}-D {_ORIENTATIONS.get(form, 'array')}"
    return f"{listed} as {noun}s" if first else f"{listed} as a {noun}"
