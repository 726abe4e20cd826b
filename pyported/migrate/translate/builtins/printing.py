"""Output, input, warnings and errors."""

import ast
import re

from pyported.compat.formatting import CONVERSION, unescape
from pyported.migrate.kinds import NOTHING, SIZED_INTEGERS, TEXT, Form, Kind, Type
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.numerals import numbers_typed
from pyported.migrate.translate.builtins.operands import line
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import (
    Code,
    Trait,
    call_code,
    code,
    constant,
    same,
    statement,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.convert import as_condition, as_int
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.ops.sizes import element_count, shape_code, sizes
from pyported.migrate.translate.emit.ops.strings import (
    formatted,
    in_rounds,
)
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()


def _without_newline(text: Code) -> Code | None:
    """``text`` without its final newline; None unless it ends with a literal one."""
    match text.node:
        case ast.Constant(str() as value) if value.endswith("\n"):
            return Code(ast.Constant(value[:-1]), TEXT)
        case ast.JoinedStr([*values, ast.Constant(str() as last)]) if last.endswith("\n"):
            return Code(ast.JoinedStr(values + [ast.Constant(last[:-1])] * (last != "\n")), TEXT)
        case ast.Call(ast.Name("_spelled"), [inner]):
            if ended := _without_newline(Code(inner)):
                return code("_spelled({})", ended, kind=TEXT)
    return None


def _print(text: Code, file: Code | None = None) -> Code:
    to = {}
    if file and file.number != 1 and file.origin is not Trait.STDOUT:
        to = {"file": code("sys.stderr") if file.number == 2 else file}
    ended = _without_newline(text)
    if ended is None:
        return call_code("print", text, end="", kind=NOTHING, **to)
    return call_code("print", *([] if ended.text == "" else [ended]), kind=NOTHING, **to)


@table.builtin("fprintf", "printf")
def _printf(call: BuiltinCall) -> Code | list[ast.stmt]:
    args, file = call.takes(1, 99), None
    if call.name == "fprintf" and args[0].kind.type is not Type.TEXT and len(args) > 1:
        file, *args = args
    if call.nargout:
        raise call.refuse("with an output")
    call.ignore(*range(1, len(call.args)))  # a template may have no place for them
    template, *values = line(args[0]), *args[1:]
    places = sum(found["type"] != "%" for found in CONVERSION.finditer(template.text or ""))
    is_one_round = bool(values) and 0 < len(values[0].parts) <= places
    is_statement = call.scope.prelude is not None and not is_one_round
    is_shown = file is None or file.number is not None or file.kind.type is Type.STREAM
    rounds = is_statement and in_rounds(unescape(template.text or ""), values, is_shown)
    if not rounds:
        return _print(formatted(template, values, is_shown), file)
    rows = _stacked_rows(call)
    if len(rows) == rounds.width > 1:
        # The loop takes a number from each row, and `np.size` need only see the first.
        items = [_item_of(call, row, k) for k, row in enumerate(rows, 1)]
        text, values = formatted(template, items, is_shown), rows
        loop = tuple_code(*items), call_code("zip", *rows, strict=True), _print(text, file)
    else:
        loop = code("value"), rounds.values, _print(rounds.text, file)
    steps = [statement("for {} in {}: {}", *loop)]
    if (rounds.empty.strip() if is_shown else rounds.empty) and not _has_elements(call, values[0]):
        # One statement, since a script's runs would never enter a branch for it.
        once = code("'' if np.size({}) else {}", values[0], constant(rounds.empty), kind=TEXT)
        steps.append(ast.Expr(_print(once, file).node))
    return steps


def _stacked_rows(call: BuiltinCall) -> list[Code]:
    """The vectors in a last argument such as ``[x; y]`` or ``[x, y]'``."""
    match call.nodes[-1]:
        case tree.Matrix(rows) if all(len(row) == 1 for row in rows):
            nodes, form = [row[0] for row in rows], Form.ROW
        case tree.Transpose(_, tree.Matrix((columns,))):
            nodes, form = list(columns), Form.COLUMN
        case _:
            return []
    with call.scope.collecting(None):
        vectors = call.expressions.arguments(nodes)
    are_plain = all(x.kind.form is form and x.kind.type in (Type.INT, Type.FLOAT) for x in vectors)
    return vectors if are_plain else []


def _item_of(call: BuiltinCall, vector: Code, position: int) -> Code:
    name = call.scope.unused_name(f"{vector}_k" if vector.is_variable else f"value{position}")
    return code(name, kind=vector.kind.shaped(Form.SCALAR))


def _has_elements(call: BuiltinCall, array: Code) -> bool:
    """Whether the source proves that ``array``, the last argument or a row of it, is not empty."""
    if array.parts:
        return True
    steps = steps_of(array)
    if steps and steps.start.number is not None and steps.stop.number is not None:
        return (steps.stop.number - steps.start.number) * steps.step > 0
    if not array.is_variable:
        return False
    count = tree.Index(tree.Name("numel"), (tree.Name(str(array)),))
    return call.scope.is_at_least(count, 1, at=call.node)


@table.builtin("puts", "fputs")
def _puts(call: BuiltinCall) -> Code:
    *file, text = call.takes(1 if call.name == "puts" else 2)
    return _print(line(text), *file)


@table.builtin("disp", "display")
def _disp(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if call.nargout:
        raise call.refuse("with an output")
    label = [f"{value} ="] if call.name == "display" and value.is_variable else []
    if value.kind.type is Type.TEXT and value.kind.form is Form.MATRIX:
        return call_code("print", *label, ast.Starred(value.node), sep="\n")
    return call_code("print", *label, as_int(value) if value.kind.type is Type.BOOL else value)


def _identifier(args: list[Code]) -> str:
    """The identifier before the text of an error or warning, if there is one."""
    first = args[0].text or ""
    return first if args[1:] and re.fullmatch(r"[\w-]+(:[\w-]+)+", first) else ""


def _exception_with(call: BuiltinCall, message: Code, identifier: Code) -> Code:
    """The error to raise. It keeps its identifier only if some code reads one."""
    nodes = (node for source in call.scope.module.sources for node in tree.walk(source.tree))
    if any(isinstance(node, tree.Field) and node.name == "identifier" for node in nodes):
        return code("_error({}, {})", identifier, message, kind=Kind(Type.ERROR))
    return code("ValueError({})", message, kind=Kind(Type.ERROR))


def _message(args: list[Code]) -> Code:
    """The text of an error or warning, without any identifier before it."""
    template, *values = args[1:] if _identifier(args) else args
    text = formatted(line(template), values, for_display=True)
    return _without_newline(text) or text


@table.builtin("error")
def _error(call: BuiltinCall) -> list[ast.stmt]:
    call.ignore(*range(1, len(call.args)))  # a template may have no place for them
    args = call.takes(1, 99)
    error = _exception_with(call, _message(args), constant(_identifier(args)))
    return [statement("raise {}", error)]


@table.builtin("print_usage")
def _print_usage(call: BuiltinCall) -> list[ast.stmt]:
    return [statement("raise TypeError({})", f"Invalid call to {call.scope.source.name}")]


@table.builtin("rethrow", "throw")
def _rethrow(call: BuiltinCall) -> list[ast.stmt]:
    return [statement("raise {}", *call.takes(1))]


@table.builtin("warning")
def _warning(call: BuiltinCall) -> list[Code]:
    call.ignore(*range(1, len(call.args)))  # a template may have no place for them
    if call.text(0) in ("on", "off", "error"):
        return []
    return [code("warnings.warn({}, stacklevel=2)", _message(call.takes(1, 99)))]


@table.builtin("assert")
def _assert(call: BuiltinCall) -> list[ast.stmt]:
    first, *rest = call.takes(1, 99)
    if not rest:
        return [statement("assert {}", as_condition(first))]
    if rest[0].kind.type is Type.TEXT and first.kind.type is not Type.TEXT:
        call.ignore(*range(1, len(call.args)))
        return [statement("assert {}, {}", as_condition(first), _message(rest))]
    if first.kind.type is Type.TEXT:
        return [statement("assert {} == {}", first, rest[0])]
    same_size = _assert_same_size(first, rest[0])
    if len(rest) == 1:
        types = {first.kind.type, rest[0].kind.type} - {Type.UNKNOWN}
        if len(types) > 1 and types & {Type.BOOL, *SIZED_INTEGERS}:
            raise call.refuse("of values of different classes, which Octave takes for unequal")
        return [*same_size, statement("np.testing.assert_equal({}, {})", first, rest[0])]
    if rest[1].number is None and not call.scope.is_at_least(call.nodes[2], 0):
        require(call, "np.all({} >= 0)", rest[1], message="the tolerance must not be negative")
    # A negative tolerance is a relative one.
    relative = (rest[1].number or 0) < 0
    tolerances = (-(rest[1].number or 0), 0) if relative else (0, rest[1])
    template = "np.testing.assert_allclose({}, {}, rtol={}, atol={})"
    return [*same_size, statement(template, first, rest[0], *tolerances)]


def _assert_same_size(*sides: Code) -> list[ast.stmt]:
    """NumPy compares one number with each element, and does not tell a row from a column."""
    if any(side.kind.form is Form.ANY for side in sides):
        first, second = map(element_count, sides)
    else:
        first, second = (shape_code(sizes(side)) for side in sides)
    return [] if same(first, second) else [statement("assert {} == {}", first, second)]


@table.builtin("input")
def _input(call: BuiltinCall) -> Code:
    prompt = call.takes(1, 2)[0]
    if prompt.text and "%" not in prompt.text:
        prompt = formatted(prompt, [])  # resolves its escapes
    typed = code("input({})", prompt, kind=TEXT)
    if len(call.args) == 2:
        call.word(1, "s")
        return typed
    return numbers_typed(call, typed)


@table.builtin("MException")
def _exception(call: BuiltinCall) -> Code:
    identifier, template, *values = call.takes(2, 99)
    call.ignore(*range(1, len(call.args)))
    message = formatted(line(template), values)
    return _exception_with(call, _without_newline(message) or message, line(identifier))
