"""Output, input, warnings and errors."""

import ast
import re

from pyported.migrate.kinds import FLOAT, NOTHING, TEXT, Form, Type
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Trait, call_code, code, statement
from pyported.migrate.translate.emit.ops.convert import as_condition
from pyported.migrate.translate.emit.ops.operators import binary
from pyported.migrate.translate.emit.ops.strings import as_text, formatted
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()


def _without_newline(text: Code) -> Code | None:
    """``text`` without its final newline; None unless it ends with a literal one."""
    match text.node:
        case ast.Constant(str() as value) if value.endswith("\n"):
            return Code(ast.Constant(value[:-1]), TEXT)
        case ast.JoinedStr([*values, ast.Constant(str() as last)]) if last.endswith("\n"):
            return Code(ast.JoinedStr([*values, ast.Constant(last[:-1])]), TEXT)
    return None


def _print(text: Code, file: Code | None = None) -> Code:
    to = {}
    if file and file.number != 1 and file.origin is not Trait.STDOUT:
        to = {"file": code("sys.stderr") if file.number == 2 else file}
    line = _without_newline(text)
    if line is None:
        return call_code("print", text, end="", kind=NOTHING, **to)
    return call_code("print", *([] if line.text == "" else [line]), kind=NOTHING, **to)


@table.builtin("fprintf", "printf")
def _printf(call: BuiltinCall) -> Code | list[ast.stmt]:
    args, file = call.takes(1, 99), None
    if call.name == "fprintf" and args[0].kind.type is not Type.TEXT and len(args) > 1:
        file, *args = args
    to_screen = file is None or file.kind.type is not Type.FILE
    values = args[-1]
    is_one_vector = len(args) == 2 and values.kind.is_vector and values.kind.is_number
    may_be_empty = values.kind.data_dependent or values.kind.nullable
    if is_one_vector and call.scope.prelude is not None:
        # Octave repeats the template for each element.
        each = formatted(args[0], [code("value", kind=values.kind.shaped(Form.SCALAR))], to_screen)
        if isinstance(each.node, ast.JoinedStr) and not may_be_empty:
            return [statement("for value in {}: {}", values, _print(each, file))]
    return _print(formatted(args[0], args[1:], for_display=to_screen), file)


@table.builtin("puts", "fputs")
def _puts(call: BuiltinCall) -> Code:
    *file, text = call.takes(1 if call.name == "puts" else 2)
    return _print(as_text(text), *file)


@table.builtin("disp", "display")
def _disp(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type is Type.TEXT and value.kind.form is Form.MATRIX:
        return code("print(*{}, sep='\\n')", value)
    return code("print({})", value)


def _message(args: list[Code]) -> Code:
    """The text of an error or warning, without any identifier before it."""
    has_identifier = len(args) > 1 and re.fullmatch(r"[\w-]+(:[\w-]+)+", args[0].text or "")
    template, *values = args[1:] if has_identifier else args
    text = formatted(template, values, for_display=True)
    return _without_newline(text) or text


@table.builtin("error")
def _error(call: BuiltinCall) -> list[ast.stmt]:
    return [statement("raise ValueError({})", _message(call.takes(1, 99)))]


@table.builtin("print_usage")
def _print_usage(call: BuiltinCall) -> list[ast.stmt]:
    return [statement("raise TypeError({})", f"Invalid call to {call.scope.source.name}")]


@table.builtin("rethrow")
def _rethrow(call: BuiltinCall) -> list[ast.stmt]:
    return [statement("raise {}", *call.takes(1))]


@table.builtin("warning")
def _warning(call: BuiltinCall) -> list[Code]:
    if call.text(0) in ("on", "off", "error"):
        return []
    return [code("warnings.warn({}, stacklevel=2)", _message(call.takes(1, 99)))]


@table.builtin("assert")
def _assert(call: BuiltinCall) -> list[ast.stmt]:
    first, *rest = call.takes(1, 99)
    if not rest:
        return [statement("assert {}", as_condition(first))]
    if rest[0].kind.type is Type.TEXT and first.kind.type is not Type.TEXT:
        return [statement("assert {}, {}", as_condition(first), _message(rest))]
    if first.kind.type is Type.TEXT:
        return [statement("assert {} == {}", first, rest[0])]
    if len(rest) == 1:
        return [statement("assert {}", as_condition(binary("==", first, rest[0])))]
    # A negative tolerance is a relative one.
    relative = (rest[1].number or 0) < 0
    tolerances = (-(rest[1].number or 0), 0) if relative else (0, rest[1])
    return [statement("assert np.allclose({}, {}, rtol={}, atol={})", first, rest[0], *tolerances)]


@table.builtin("input")
def _input(call: BuiltinCall) -> Code:
    prompt = call.takes(1, 2)[0]
    if prompt.text and "%" not in prompt.text:
        prompt = formatted(prompt, [])  # resolves its escapes
    typed = code("input({})", prompt, kind=TEXT)
    if len(call.args) == 2:
        return typed
    if call.seen and call.seen.is_vector:
        template = "np.array(re.findall(r'[^][,;\\s]+', {}), dtype=float)"
        return code(template, typed, kind=call.seen.of(Type.FLOAT))
    call.note("assumed", "what is typed is taken to be one number")
    return code("float({})", typed, kind=FLOAT)
