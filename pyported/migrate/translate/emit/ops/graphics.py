"""Graphics handles, which are matplotlib's objects. An array of them is a list."""

from collections.abc import Sequence

from pyported.migrate.kinds import NOTHING, Form, Kind, Type
from pyported.migrate.translate.emit.code import Code, code, list_code
from pyported.migrate.translate.emit.ops.subscripts import Subscript, subscripted
from pyported.migrate.translate.model import Refusal


def handle_kind(role: str, is_list: bool = False) -> Kind:
    """The kind of a handle to "axes", a "figure", a "line" or another sort of object."""
    return Kind(Type.GRAPHICS, Form.COLUMN if is_list else Form.SCALAR, fields=((role, NOTHING),))


def role_of(value: Code) -> str:
    """The sort of object that ``value`` is a handle to, or "" if that is not known."""
    is_known = value.kind.type is Type.GRAPHICS and len(value.kind.fields) == 1
    return value.kind.fields[0][0] if is_known else ""


def list_kind(parts: Sequence[Code]) -> Kind:
    """The kind of a list that holds the handles of all ``parts``."""
    roles = dict(role for part in parts for role in part.kind.fields)
    return Kind(Type.GRAPHICS, Form.COLUMN, fields=tuple(roles.items()))


def joined_handles(parts: Sequence[Code]) -> Code:
    """``[h1, h2]``"""
    if any(x.kind.type is not Type.GRAPHICS and x.kind.form is not Form.EMPTY for x in parts):
        raise Refusal("joining graphics handles with other values")
    pieces = [code("*{}", part) if part.kind.rank else part for part in parts]
    return list_code(*pieces, kind=list_kind(parts))


def some_handles(handles: Code, index: Subscript) -> Code:
    """``h(index)`` of a list of handles."""
    if index.mode == "all":
        return handles
    if index.mode == "one":
        return subscripted(handles, index.code, kind=handles.kind.shaped(Form.SCALAR))
    if index.mode == "slice":
        return subscripted(handles, index.code, kind=handles.kind)
    places = code("np.arange(len({}))[{}]", handles, index.flat())
    return code("[{}[k] for k in {}]", handles, places, kind=handles.kind)
