"""The types in a function's header. The decorator `_checked` enforces those that it knows."""

import ast
from collections.abc import Sequence

from pyported.migrate.kinds import Form, Kind, Type
from pyported.migrate.translate.emit import contract
from pyported.migrate.translate.emit.code import Code, code

# The type that stands for each check of a parameter. `standalone.declared` reads it back.
_TYPES = {
    "_real({})": "float",
    "_whole({})": "int",
    "_flag({})": "bool",
    "_text({})": "str",
    "_ascii_text({})": "_AsciiText",
    "_as_vector({})": "_{vector}",
    "_as_matrix({})": "_Matrix",
    "_as_array({})": "_Array",
    "_real({0}) if np.size({0}) else np.array([])": "_NumberOrEmpty",
    "_as_matrix({0}) if np.size({0}) else np.array([])": "_MatrixOrEmpty",
    "_as_vector(np.atleast_1d({}))": "_NumberOr{vector}",
    "_numbers({})": "_Number",
    "_numbers({}, 1)": "_Numeric{vector}",
    "_numbers({}, 2)": "_NumericMatrix",
    "_giving_real({})": "_Function",
    "_giving_real({}, 1)": "_VectorFunction",
}
_VECTORS = {Form.ROW: "Row", Form.COLUMN: "Column"}
_RESULTS = {Form.ROW: "_Row", Form.COLUMN: "_Column", Form.MATRIX: "_Matrix", Form.ANY: "_Array"}


def enforced_type(variable: Code, check: Code) -> str | None:
    """The type with which the header does the work of ``check``, if there is one."""
    types = {template.format(variable): type_ for template, type_ in _TYPES.items()}
    type_ = types.get(str(check))
    return type_ and type_.format(vector=_VECTORS.get(variable.kind.form, "Column"))


def annotation(type_: str, may_be_none: bool) -> ast.expr:
    return code(f"{type_} | None" if may_be_none else type_).node


def passive_annotation(kind: Kind, may_be_none: bool) -> ast.expr | None:
    """For a parameter that the decorator must leave as it is."""
    plain = contract.annotation(kind, False)
    is_enforced = plain is not None and str(Code(plain)) in _TYPES.values()
    return None if is_enforced else contract.annotation(kind, may_be_none)


def result_annotation(kinds: Sequence[Kind]) -> ast.expr | None:
    """It is given only if some result is an array, whose shape differs most from Octave's."""
    types = list(map(_result_type, kinds))
    if not all(types) or not any(each.startswith("_") for each in types):
        return None
    return code(f"tuple[{', '.join(types)}]" if types[1:] else types[0]).node


def _result_type(kind: Kind) -> str:
    if kind.type in (Type.INT, Type.FLOAT) and kind.form in _RESULTS:
        return _RESULTS[kind.form]
    plain = contract.annotation(kind, False)
    return str(Code(plain)) if plain and kind.type is not Type.COMPLEX else ""  # it may be real
