"""Functions that are made from text while the program runs."""

from dataclasses import replace

from pyported.migrate.kinds import FLOAT, HANDLE, TEXT, Form
from pyported.migrate.translate.builtins.context import made_by, sole_value
from pyported.migrate.translate.builtins.guards import checked
from pyported.migrate.translate.builtins.operands import line
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.handles import function_value
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_FORMULA = replace(HANDLE, items=(FLOAT.shaped(Form.ANY),))


def _function_in(call: BuiltinCall, text: Code, *names: Code) -> Code:
    """The function that ``text`` spells out. At run time, any but a simple one raises an error."""
    if "pi" in call.scope.usage.variables:
        raise call.refuse("of a formula, where pi is a variable")
    return call_code("_inline", line(text), *map(line, names), kind=_FORMULA)


def anonymous_function_in(call: BuiltinCall, text: Code) -> Code:
    """The same, for text that must name its parameters."""
    text, message = call.scope.temporary(text, "formula"), "a function must start with @"
    return _function_in(call, checked(call, text, "{}.lstrip().startswith('@')", message=message))


@table.builtin("inline")
def _inline(call: BuiltinCall) -> Code:
    return _function_in(call, *call.takes(1, 9))


@table.builtin("vectorize")
def _vectorize(call: BuiltinCall) -> Code:
    return code(r"re.sub('[.]?([*/^])', '.\\1', {})", line(*call.takes(1)), kind=TEXT)


@table.builtin("str2func")
def _str2func(call: BuiltinCall) -> Code:
    [text] = call.takes(1)
    if isinstance(call.nodes[0], tree.String) or not _is_source_text(call):
        return function_value(call.expressions, call.nodes[0])
    return anonymous_function_in(call, text)


def _is_source_text(call: BuiltinCall) -> bool:
    """Whether the argument is typed in or starts with ``@(``, and so is no function's name."""
    parts = tree.walk(sole_value(call, 0) or call.node)
    texts = (part for part in parts if isinstance(part, tree.String))
    return made_by(call, 0) == "input" or next(texts, tree.String("")).value.startswith("@(")
