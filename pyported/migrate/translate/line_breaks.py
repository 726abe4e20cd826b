"""Break long lines where a person would, in the cases in which ruff's formatter does not."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator
from itertools import accumulate

from pyported.migrate.translate.emit.python.printer import LINE_WIDTH
from pyported.syntax.splicing import Splice, spliced

# ruff keeps parentheses that hold a comment, and then breaks at the weakest operator in them.
_MARK = "  # break at operators"
_WIDE_TABLE = 56  # A matrix that takes more characters has a line for each row.
_INDENT = "    "
_LONE_STRING = re.compile(r'( +)(f?)"((?:[^"\\]|\\.)*)"(,?)')
# A word with its blank or its newlines. Braces and escapes are never parted.
_WORD = re.compile(r"(?:\{\{|\{(?:[^{}]|\{[^{}]*\})*\}|\\[^n]|[^ \\])*(?:(?:\\n)+| +|$)")


class ModuleText:
    """A module's text, in which to find its nodes."""

    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = self._offset(node.end_lineno or 0, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def _offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def on_one_line(self, node: ast.expr) -> str:
        text = re.sub(r",?\n *(?=[\])}])|(?<=[\[({])\n *", "", self.text[slice(*self.span(node))])
        return re.sub(r"\n *", " ", text)


def before_formatting(text: str) -> str:
    """``text`` with each long formula marked, so that it is not broken inside ``(2 * m)``."""
    return _edited(text, _marked_formulas)


def after_formatting(text: str) -> str:
    """``text`` without the marks, with lists in rows, and with long strings in pieces."""
    text = _edited(text.replace(_MARK + "\n", "\n"), _laid_out_lists)
    return _edited(_edited(text, _scaled_sums), _split_strings)


def _edited(text: str, edits: Callable[[ModuleText, ast.Module], Iterator[Splice]]) -> str:
    if not re.search(rf"(?m)^.{{{LINE_WIDTH + 1}}}|\($|\(\[\[", text):
        return text
    try:
        module = ast.parse(text)
    except SyntaxError:  # it stays as it is, and fails when it is run
        return text
    return spliced(text, list(edits(ModuleText(text), module)))


def _values(module: ast.Module) -> Iterator[tuple[ast.stmt, ast.expr]]:
    pending: list[ast.AST] = [module]
    for node in pending:
        pending += (x for x in ast.iter_child_nodes(node) if not isinstance(x, ast.expr))
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr) and node.value:
            yield node, node.value


def _marked_formulas(text: ModuleText, module: ast.Module) -> Iterator[Splice]:
    for statement, value in _values(module):
        if not isinstance(value, ast.BinOp) or isinstance(statement, ast.Expr):
            continue
        formula = text.on_one_line(value)
        line = text.lines[statement.lineno - 1]
        is_broken = statement.end_lineno != statement.lineno
        is_long = is_broken or value.col_offset + len(formula.replace(" ** ", "**")) > LINE_WIDTH
        # In `0.5 * (a long sum)`, the parentheses that are there serve best.
        ends_long = 2 * len(text.on_one_line(value.right)) > len(formula)
        if not is_long or (ends_long and not isinstance(value.op, ast.Add | ast.Sub)):
            continue
        start, end = text.span(value)
        if not (is_broken and "#" in line):
            yield start, end, f"({_MARK}\n{text.text[start:end]}\n)"


def _scaled_sums(text: ModuleText, module: ast.Module) -> Iterator[Splice]:
    """ruff would give a line to each factor of ``h / 3 * (a long sum)``."""
    for statement, value in _values(module):
        match value:
            case ast.BinOp(_, ast.Mult() | ast.Div(), ast.BinOp(op=ast.Add() | ast.Sub()) as total):
                (start, end), (inside, _) = text.span(statement), text.span(total)
                head = re.sub(r"\(\n *", "", text.text[start:inside], count=1)
                head, indent = " ".join(head.split()), " " * statement.col_offset
                is_in_parentheses = value.lineno > statement.lineno and head.endswith("(")
                if is_in_parentheses and len(indent + head) <= LINE_WIDTH and "#" not in head:
                    terms = text.text[slice(*text.span(total))].replace(f"\n{_INDENT}", "\n")
                    if len(f"{indent}{_INDENT}{text.on_one_line(total)}") <= LINE_WIDTH:
                        terms = text.on_one_line(total)
                    yield start, end, f"{head}\n{indent}{_INDENT}{terms}\n{indent})"


def _laid_out_lists(text: ModuleText, module: ast.Module) -> Iterator[Splice]:
    """ruff would give each number of a long list its own line, and join the rows of a matrix."""
    for statement, value in _values(module):
        match value:
            case ast.Call(function, [ast.List(items)], keywords) if (
                items and value.lineno == statement.lineno
            ):
                start, end = text.span(value)
                is_broken = value.end_lineno != value.lineno
                is_table = isinstance(items[-1], ast.List) and end - start > _WIDE_TABLE
                rest = [f", {k.arg}={text.on_one_line(k.value)}" for k in keywords if k.arg]
                is_plain = len(rest) == len(keywords) and not _has_comment(text, value)
                if not (is_plain and (is_broken or is_table)):
                    continue
                indent = " " * statement.col_offset
                lines = [*_rows(text, items, indent + _INDENT), f"{indent}]{''.join(rest)})"]
                if max(map(len, lines)) <= LINE_WIDTH:
                    yield start, end, "\n".join([f"{text.on_one_line(function)}([", *lines])
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and node.end_lineno != node.lineno:
            names = _filled(", ".join(map(ast.unparse, node.names)) + ",", _INDENT, _INDENT)
            yield *text.span(node), "\n".join([f"from {node.module} import (", *names, ")"])


def _has_comment(text: ModuleText, node: ast.expr) -> bool:
    return "#" in text.text[slice(*text.span(node))]


def _rows(text: ModuleText, items: list[ast.expr], indent: str) -> list[str]:
    """The lines between the brackets. Only numbers are broken apart or run together."""
    nodes = [inner for item in items for inner in ast.walk(item)]
    has_text = any(isinstance(getattr(node, "value", None), str) for node in nodes)
    has_text |= any(isinstance(node, ast.JoinedStr) for node in nodes)
    if not has_text and all(isinstance(item, ast.List) for item in items):
        return [line for row in items for line in _row(text, row, indent)]
    if not has_text and all(isinstance(x, ast.Constant | ast.UnaryOp | ast.Name) for x in items):
        return _filled(", ".join(map(text.on_one_line, items)) + ",", indent, indent)
    return [f"{indent}{text.on_one_line(item)}," for item in items]


def _row(text: ModuleText, row: ast.expr, indent: str) -> list[str]:
    return _filled(f"{text.on_one_line(row)},", indent, f"{indent} ")


def _filled(items: str, first_indent: str, indent: str) -> list[str]:
    """``items`` on as few lines as fit, broken only after commas."""
    joined = re.sub(r"(?<!,) ", "\0", items)
    options = {"initial_indent": first_indent, "subsequent_indent": indent}
    wrapper = textwrap.TextWrapper(LINE_WIDTH, **options)  # type: ignore[arg-type]
    wrapper.break_long_words = wrapper.break_on_hyphens = False
    return [line.replace("\0", " ") for line in wrapper.wrap(joined)]


def _split_strings(text: ModuleText, module: ast.Module) -> Iterator[Splice]:
    long = {k for k, line in enumerate(text.lines, 1) if len(line) > LINE_WIDTH}
    calls = (node for node in ast.walk(module) if isinstance(node, ast.Call)) if long else ()
    values = [each for call in calls for each in call.args]
    values += (value for step, value in _values(module) if value.lineno > step.lineno)
    for argument in (each for each in values if each.lineno in long):
        found = _LONE_STRING.fullmatch(text.lines[argument.lineno - 1])
        # A call between the braces of the string has arguments on that line too.
        if found and text.text[slice(*text.span(argument))] == found[0].strip(" ,"):
            indent, prefix, inside, _ = found.groups()
            pieces = _pieces(inside, LINE_WIDTH - len(f'{indent}f"",'))
            quoted = (f'{prefix * bool({*"{}"} & {*piece})}"{piece}"' for piece in pieces)
            yield *text.span(argument), f"\n{indent}".join(quoted)


def _pieces(inside: str, width: int) -> list[str]:
    pieces = [""]
    for word in filter(None, _WORD.findall(inside)):
        if pieces[-1] and (len(pieces[-1] + word) > width or pieces[-1].endswith("\\n")):
            pieces.append("")
        pieces[-1] += word
    return pieces
