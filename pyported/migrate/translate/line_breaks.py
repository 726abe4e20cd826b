"""Break long lines where a person would, in the cases in which ruff's formatter does not."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator
from itertools import accumulate

from pyported.migrate.translate.emit.python.printer import INDENT, LINE_WIDTH
from pyported.migrate.translate.long_formulas import statement_lines
from pyported.syntax.python import with_inner_statements
from pyported.syntax.splicing import Splice, spliced

_WIDE_TABLE = 56  # A matrix that takes more characters has a line for each row.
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
        text = self.text[slice(*self.span(node))]
        # ruff ends a broken list with a comma, but that of `(x,)` must stay.
        has_single = any(isinstance(x, ast.Tuple) and len(x.elts) == 1 for x in ast.walk(node))
        comma = "" if has_single else ",?"
        text = re.sub(rf"{comma}\n *(?=[\])}}])|(?<=[\[({{])\n *", "", text)
        return re.sub(r"\n *", " ", text)


def after_formatting(text: str) -> str:
    """``text`` with lists in rows, formulas in terms, and long strings in pieces."""
    for edits in (_laid_out_lists, _laid_out_formulas, _split_strings):
        text = _edited(text, edits)
    return text


def _edited(text: str, edits: Callable[[ModuleText, ast.Module], Iterator[Splice]]) -> str:
    if not re.search(rf"(?m)^.{{{LINE_WIDTH + 1}}}|[(\[]$|\(\[\[", text):
        return text
    try:
        module = ast.parse(text)
    except SyntaxError:  # it stays as it is, and fails when it is run
        return text
    return spliced(text, list(edits(ModuleText(text), module)))


def _values(module: ast.Module) -> Iterator[tuple[ast.stmt, ast.expr]]:
    for node in with_inner_statements([module]):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr) and node.value:
            yield node, node.value


def _laid_out_formulas(text: ModuleText, module: ast.Module) -> Iterator[Splice]:
    """ruff would break one inside ``(2 * m)``, or give a line to each factor."""
    for statement, value in _values(module):
        is_broken = statement.end_lineno != statement.lineno
        if not (is_broken and isinstance(value, ast.BinOp)) or isinstance(statement, ast.Expr):
            continue
        start, end = text.span(statement)
        head = text.text[start : text.span(value)[0]].rstrip("( \n") + " "
        if "\n" in head or _has_comment(text, statement):
            continue
        lines = statement_lines(head, text.on_one_line(value), " " * statement.col_offset)
        if lines:
            yield start, end, "\n".join(lines).lstrip()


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
                lines = [*_rows(text, items, indent + INDENT), f"{indent}]{''.join(rest)})"]
                if max(map(len, lines)) <= LINE_WIDTH:
                    yield start, end, "\n".join([f"{text.on_one_line(function)}([", *lines])
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and node.end_lineno != node.lineno:
            names = _filled(", ".join(map(ast.unparse, node.names)) + ",", INDENT, INDENT)
            yield *text.span(node), "\n".join([f"from {node.module} import (", *names, ")"])


def _has_comment(text: ModuleText, node: ast.expr | ast.stmt) -> bool:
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
