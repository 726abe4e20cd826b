"""The dimension along which a function works."""

from dataclasses import dataclass

from pyported.migrate.kinds import INT, Form, Kind, Type
from pyported.migrate.translate.builtins.context import assume, has_several_rows, is_argument_of
from pyported.migrate.translate.builtins.operands import reals
from pyported.migrate.translate.emit.code import Code, Part, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import (
    as_matrix,
    as_scalar,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.table import BuiltinCall


@dataclass(frozen=True)
class Operand:
    """An array, and the axis along which a function works on it."""

    array: Code
    axis: Code | None = None  # None for a 1-D array, or for all the elements
    is_trivial: bool = False  # the dimension has size 1

    def applied(self, function: str, kind: Kind, array: Code | None = None, **more: Part) -> Code:
        """``function(array, axis=axis, **more)``. ``array`` stands in for this operand's own."""
        axis: dict[str, Part] = {"axis": self.axis} if self.axis else {}
        return call_code(function, array or self.array, kind=kind, **axis, **more)

    def reduced(self, function: str, type_: Type, array: Code | None = None, **more: Part) -> Code:
        """Like `applied`, for a function that reduces the axis to one value of ``type_``."""
        kind = self.array.kind
        if self.axis is None:
            return self.applied(function, Kind(type_), array, **more)
        axis = self.axis.number
        if kind.rank == 2 and axis is not None:
            form = Form.COLUMN if axis == 1 else Form.ROW
            vector = Kind(type_, form, data_dependent=kind.data_dependent and axis == 1)
            return self.applied(function, vector, array, **more)
        if axis == kind.rank - 1:
            fewer = kind.of(type_).shaped(Form.MATRIX if axis == 2 else Form.ARRAY, kind.rank - 1)
            return self.applied(function, fewer, array, **more)
        return self.applied(function, kind.of(type_), array, **more, keepdims=True)

    @property
    def length(self) -> Code:
        if self.axis is None or self.axis.number == 0:
            return code("len({})", self.array, kind=INT)
        return code("{}.shape[{}]", self.array, self.axis, kind=INT)


def along(
    call: BuiltinCall,
    array: Code,
    dimension: Code | None = None,
    *,
    reduces: bool = False,
    position: int = 0,
) -> Operand:
    """``array`` along ``dimension``, which by default is the first whose size is not 1.

    ``array`` is the call's probed argument, at ``position``. If the function ``reduces`` the
    dimension, the operand's array may have another shape.
    """
    kind = require_rank(array).kind
    if dimension is not None:
        return _along_given(call, array, dimension, reduces)
    if kind.rank < 2:
        return Operand(array, is_trivial=kind.is_scalar and not kind.nullable)
    # Only for a matrix's sums and the like does an assertion read better than the general spelling.
    is_by_column = reduces and kind.rank == 2
    if not kind.data_dependent and has_several_rows(call, position, may_assume=is_by_column):
        return Operand(array, constant(0))
    if kind.data_dependent:
        message = (
            f"given a single row, Octave's {call.name} works along it and not down the columns; "
            "so does the translation, but that may not be what was meant"
        )
        call.note("edge_case", message)
    if is_by_column:
        return Operand(code("_columns({})", array, kind=kind), constant(0))
    return Operand(array, code("_first_axis({})", array))


def _along_given(call: BuiltinCall, array: Code, dimension: Code, reduces: bool) -> Operand:
    kind = array.kind
    is_both = [part.number for part in dimension.parts] == [1, 2] and kind.rank <= 2
    if (dimension.text == "all" or is_both) and reduces:
        return Operand(flattened(array))
    if not dimension.kind.is_number or dimension.parts[1:] or dimension.kind.rank > 1:
        raise call.refuse(f"along {dimension}")
    dimension = as_scalar(dimension)  # `find(size(x) > 1, 1)` is a vector of at most one
    if dimension.number is None:
        # Only a 2-D result keeps its orientation, whichever dimension it is.
        return Operand(as_matrix(array), code("_index({})", reals(dimension), kind=INT))
    axis = int(dimension.number) - 1
    if axis < 0:
        raise call.refuse(f"along {dimension}")
    if kind.rank >= 2:
        return Operand(array, constant(axis), is_trivial=axis >= kind.rank)
    if kind.form is Form.EMPTY:
        return Operand(array, is_trivial=axis != 0)
    crosswise = kind.is_scalar or axis != (kind.form is Form.ROW)
    return Operand(array, is_trivial=crosswise)


def listed_form(call: BuiltinCall, array: Code) -> Form:
    """The orientation of a list of the probed ``array``'s elements: a row only if that is one."""
    kind = require_rank(array).kind
    if kind.rank < 2:
        return Form.COLUMN if kind.form is Form.COLUMN else Form.ROW
    if is_argument_of(call, "isempty", "length", "numel", "sum") or kind.rank > 2:
        return Form.COLUMN
    if not kind.data_dependent and has_several_rows(call):
        return Form.COLUMN
    form = Form.ROW if call.seen and call.seen.form is Form.ROW else Form.COLUMN
    if call.node.span in call.scope.usage.either_way:
        return form
    message = f"the result of {call.name} must be a {form.value}"
    test = "len({}) == 1" if form is Form.ROW else "len({}) != 1"
    is_settled = len({each.form for each in call.scope.each_seen(call.node) if each.is_vector}) < 2
    if not (is_settled and assume(call, test, array, message=message)):
        call.note("assumed", message)
    return form
