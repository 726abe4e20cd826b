"""Comments and help text. Python's tree has no comments, so each rides in it as a name, which
``ast.unparse`` writes out as it stands."""

import ast
import re
import textwrap

from pyported.files.text import printable
from pyported.syntax import tree

_COMMENT, _TRAILING = "#", "\0#"


def _line(text: str) -> ast.stmt:
    return ast.Expr(ast.Name(text))


def blank_line() -> ast.stmt:
    return _line("")


def is_comment(node: ast.stmt, trailing: bool = True) -> bool:
    """Whether ``node`` is a comment or a blank line."""
    match node:
        case ast.Expr(ast.Name(text)):
            return not text or text.startswith((_COMMENT, _TRAILING) if trailing else _COMMENT)
    return False


def _tidied(text: str) -> str:
    return printable(text, keep_tabs=True).rstrip()


def is_section(node: tree.Node) -> bool:
    return (
        isinstance(node, tree.Comment) and not node.block and bool(re.match(r"%(\s|$)", node.text))
    )


def comment_lines(node: tree.Comment, sections: bool) -> list[ast.stmt]:
    """With ``sections``, ``%% Title`` becomes the cell mark that editors and notebooks know."""
    if node.block:
        return [_line(_tidied(f"# {line}")) for line in textwrap.dedent(node.text).splitlines()]
    if sections and is_section(node) and not node.trailing:
        return [_line(_tidied(f"# %{node.text}"))]
    text = node.text.lstrip("%#") or "-" * len(node.text)
    text = text if text[:1] in " \t" else f" {text}"
    return [_line((_TRAILING if node.trailing else _COMMENT) + _tidied(text.expandtabs(4)))]


def with_body(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A block that Python accepts, even if it holds only comments."""
    return [*statements, ast.Pass()] if all(map(is_comment, statements)) else statements


def leading_comments(body: tree.Block) -> tuple[list[tree.Comment], tree.Block]:
    """The first run of comment lines, and the rest of ``body``."""
    start = next((k for k, node in enumerate(body) if not isinstance(node, tree.Blank)), 0)
    found: list[tree.Comment] = []
    for node in body[start:]:
        if not isinstance(node, tree.Comment) or "YOUR CODE HERE" in node.text:
            break
        if found and is_section(node):
            break
        found.append(node)
    return found, body[start + len(found) :] if found else body


def help_text(comments: list[tree.Comment], name: str = "") -> str:
    """The summary line, a blank line and the rest, without the customary ``NAME`` in front."""
    lines = [
        _tidied(line if node.block else line.lstrip("%#")).expandtabs(4)
        for node in comments
        for line in node.text.splitlines() or [""]
    ]
    first, *rest = "\n".join(lines).strip().splitlines() or [""]
    if name:
        first = re.sub(rf"^{re.escape(name.upper())}\b[\s:-]*(?=\w)", "", first)
    details = textwrap.dedent("\n".join(rest)).strip("\n")
    continues = details[:1].islower() and not re.match(r"\w+\s*[=(]", details)
    return first + ("\n" if continues else "\n\n") + details if details else first


def docstring(text: str, indent: str = "") -> list[ast.stmt]:
    if "\n" in text:
        text = textwrap.indent(text, indent).lstrip() + "\n" + indent
    return [ast.Expr(ast.Constant(text))] if text else []


def source_text(module: ast.Module) -> str:
    # Innermost first, remove parentheses that ast.unparse would write and a person would not.
    for node in reversed(list(ast.walk(ast.fix_missing_locations(module)))):
        match node:
            case ast.Return(ast.Tuple(values)):
                node.value = ast.Name(", ".join(map(ast.unparse, values)))
            case ast.Call(_, [ast.GeneratorExp() as only], []):
                node.args = [ast.Name(ast.unparse(only)[1:-1])]
    text = ast.unparse(module)
    text = re.sub(r"\s*\0#", "  #", text)
    return re.sub(r"(?m)^[ ]+$", "", text).strip("\n") + "\n"
