"""Print the output tree. This is the only place where it becomes text."""

import ast
import math
import re
import textwrap
from collections.abc import Sequence

import numpy as np

from pyported.migrate.translate.emit.python.nodes import (
    CommentLine,
    Docstring,
    NamedLambda,
    Parentheses,
    RawString,
    SourceName,
    SourceParameter,
    TryCatch,
    Verbatim,
    rewritten,
)
from pyported.syntax.starter_markers import has_marker

LINE_WIDTH = 88  # as ruff formats
INDENT = "    "
_OVERHANG = 12  # by which a comment may be too long, and yet stay on its line


def module_text(body: Sequence[ast.stmt]) -> str:
    """The source of a module. Long lines are left for ruff to wrap."""
    printer = _Printer()
    printer.block(body, "")
    return "\n".join(printer.lines).strip("\n") + "\n"


def printed(node: ast.AST) -> str:
    """The source of an expression, or of a statement that holds no block."""
    standard = rewritten(node, _standard)
    return ast.unparse(ast.copy_location(standard, ast.Pass(lineno=0)))


def _standard(node: ast.AST) -> ast.AST:
    """``node`` for `ast.unparse`, which writes out whatever text a name holds."""
    match node:
        case SourceName():
            return ast.Name(node.id)
        case SourceParameter():
            return ast.arg(node.arg, node.annotation)
        case RawString(value=str() as text):
            return ast.Name(f'r"{text}"')
        case ast.Attribute(ast.Call(ast.Attribute(matrix, "toarray")), "shape"):
            return ast.Attribute(matrix, "shape")  # a sparse matrix knows its own
        case ast.Call(ast.Name("len"), [ast.Call(ast.Attribute(matrix, "toarray"))]):
            return ast.Subscript(ast.Attribute(matrix, "shape"), ast.Constant(0))
        case ast.Constant(float() as value) if "e" in (text := _numeral(value)):
            return ast.Name(text)
        case ast.BoolOp(op, values):
            return _condition(op, values)
        case Parentheses(value):
            return ast.Call(ast.Name(""), [value], [])
        case ast.Call(function, [ast.GeneratorExp() as only], []):
            return ast.Call(function, [ast.Name(ast.unparse(only)[1:-1])], [])
    return node


def _numeral(value: float) -> str:
    """``1e-6``, which `repr` writes as ``1e-06``. Likewise ``1e-4`` and ``2e6``."""
    if value and not 1e-3 <= value < 1e6 and math.isfinite(value):
        digits, exponent = np.format_float_scientific(value, trim="-").split("e")
        return min(f"{digits}e{int(exponent)}", repr(value), key=len)
    return repr(value)


def _condition(op: ast.boolop, values: list[ast.expr]) -> ast.expr:
    """`ast.unparse` would put parentheses round late operands, and none round ``a and b``."""
    operands = []
    for value in values:
        is_weaker = isinstance(value, ast.BoolOp | ast.IfExp | ast.Lambda | ast.NamedExpr)
        text = ast.unparse(value)
        operands.append(ast.Name(f"({text})" if is_weaker else text))
    return ast.BoolOp(op, operands)  # type: ignore[arg-type]


def _without_parentheses(node: ast.expr) -> str:
    if isinstance(node, ast.Tuple) and len(node.elts) == 1:
        return printed(node)
    is_several = isinstance(node, ast.Tuple) and len(node.elts) > 1
    return printed(node)[1:-1] if is_several else printed(node)


def _without_outer_blanks(body: Sequence[ast.stmt]) -> Sequence[ast.stmt]:
    filled = [k for k, node in enumerate(body) if not isinstance(node, CommentLine) or node.text]
    return body[filled[0] : filled[-1] + 1] if filled else []


def _wrapped(line: str, width: int) -> list[str]:
    """A comment or a line of help text, in several lines if it is prose and far too long."""
    lead = re.match(r"[#\s]*", line)[0]  # type: ignore[index]
    words = line.removeprefix(lead)
    is_prose = not (re.search(r"^%%|;$|\s{3}", words) or has_marker(words))
    if len(line) <= width + _OVERHANG or not is_prose:
        return [line]
    room = max(width - len(lead), _OVERHANG)
    even = min(room, len(words) // math.ceil(len(words) / room) + _OVERHANG)
    pieces = textwrap.wrap(words, even, break_long_words=False, break_on_hyphens=False)
    return [lead + piece for piece in pieces]


class _Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def block(self, body: Sequence[ast.stmt], indent: str) -> None:
        for node in body:
            self._statement(node, indent)

    def _suite(self, header: str, body: Sequence[ast.stmt], indent: str) -> None:
        self.lines.append(f"{indent}{header}:")
        self.block(_without_outer_blanks(body), indent + INDENT)
        if all(isinstance(node, CommentLine | Docstring) for node in body):
            self.lines.append(f"{indent}    pass")

    def _statement(self, node: ast.stmt, indent: str) -> None:
        match node:
            case CommentLine():
                self._comment(node, indent)
            case Docstring(text):
                width = LINE_WIDTH - len(f'{indent}"""')
                text = "\n".join(x for line in text.split("\n") for x in _wrapped(line, width))
                if "\n" in text:
                    text = textwrap.indent(text, indent).lstrip() + "\n" + indent
                self.lines.append(indent + printed(ast.Module([ast.Expr(ast.Constant(text))], [])))
            case ast.FunctionDef(name, parameters, body, decorators, returns):
                self._leave_room()
                self.lines += [f"{indent}@{printed(each)}" for each in decorators]
                result = f" -> {printed(returns)}" if returns else ""
                self._suite(f"def {name}({printed(parameters)}){result}", body, indent)
            case NamedLambda(targets=[name], value=ast.Lambda(parameters, result)):
                self._leave_room()
                header = f"def {printed(name)}({printed(parameters)})"
                self._suite(header, [ast.Return(result)], indent)
            case ast.If():
                self._if(node, indent)
            case ast.For(target, values, body):
                header = f"for {_without_parentheses(target)} in {printed(values)}"
                self._suite(header, body, indent)
            case ast.While(test, body):
                self._suite(f"while {printed(test)}", body, indent)
            case TryCatch(body, passed, caught, error, handler):
                self._suite("try", body, indent)
                if passed:
                    self._suite(f"except {printed(passed)}", [ast.Raise()], indent)
                binding = f" as {printed(error)}" if error else ""
                self._suite(f"except {printed(caught)}{binding}", handler, indent)
            case ast.Try(body, finalbody=cleanup):
                self._suite("try", body, indent)
                self._suite("finally", cleanup, indent)
            case ast.Return(ast.expr() as value):
                self.lines.append(f"{indent}return {_without_parentheses(value)}")
            case ast.Assign([ast.Tuple() as targets], values):
                line = f"{_without_parentheses(targets)} = {_without_parentheses(values)}"
                self.lines.append(indent + line)
            case Verbatim(text):
                self.lines += ["", *text.splitlines()]
            case _:
                self.lines.append(indent + printed(node))

    def _leave_room(self) -> None:
        """A blank line before a definition. The comments just above it stay with it."""
        start = len(self.lines)
        while start and re.match(r" *#(?! %%)", self.lines[start - 1]):
            start -= 1
        self.lines.insert(start, "")

    def _after_code(self, comment: str) -> None:
        """Put ``comment`` on the last line or, so that the code need not be broken, above it."""
        line = self.lines[-1]
        code = line.lstrip()
        indent = line.removesuffix(code)
        if len(f"{line}  {comment}") <= LINE_WIDTH or code.startswith(("#", '"', "'")):
            self.lines[-1] += f"  {comment}"
        elif re.match(r"(elif|else|except|finally)\b", code):
            self.lines.append(f"{indent}    {comment}")
        else:
            self.lines.insert(-1, indent + comment)

    def _comment(self, node: CommentLine, indent: str) -> None:
        if node.trailing and any(self.lines):
            while not self.lines[-1]:
                self.lines.pop()
            self._after_code(node.text)
        elif node.text:
            self.lines += [indent + line for line in _wrapped(node.text, LINE_WIDTH - len(indent))]
        elif self.lines[-1:] != [""]:
            self.lines.append("")

    def _if(self, node: ast.If, indent: str) -> None:
        self._suite(f"if {printed(node.test)}", node.body, indent)
        while len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
            node = node.orelse[0]
            self._suite(f"elif {printed(node.test)}", node.body, indent)
        if node.orelse:
            self._suite("else", node.orelse, indent)
