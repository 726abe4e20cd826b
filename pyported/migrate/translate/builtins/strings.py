"""MATLAB's ``string``, where the result at once becomes characters."""

from pyported.migrate.kinds import TEXT, Type
from pyported.migrate.translate.builtins.context import is_argument_of
from pyported.migrate.translate.builtins.operands import line
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.convert import require_rank
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()


@table.builtin("string")
def _string(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if not is_argument_of(call, "char"):
        raise call.refuse("where characters would not do")
    if value.kind.type is Type.TEXT:
        return line(value)
    if not value.kind.is_number or not require_rank(value).kind.is_scalar:
        raise call.refuse("of other than one number or one line of text")
    if value.kind.type is Type.BOOL:
        return code("'true' if {} else 'false'", value, kind=TEXT)
    return call.expressions.value(tree.Index(tree.Name("num2str"), call.nodes, span=call.node.span))
