"""Find the help text of a function or a script among its comments."""

import re
import textwrap

from pyported.files.text import printable
from pyported.syntax import tree
from pyported.syntax.starter_markers import has_marker


def printable_line(text: str) -> str:
    """``text`` without control characters, which could end a comment or a line in Python."""
    return printable(text, keep_tabs=True).rstrip()


def is_section(node: tree.Node) -> bool:
    """Whether ``node`` is a ``%% Title`` line."""
    return (
        isinstance(node, tree.Comment) and not node.block and bool(re.match(r"%(\s|$)", node.text))
    )


def leading_comments(body: tree.Block) -> tuple[list[tree.Comment], tree.Block]:
    """The first run of comment lines, and the rest of ``body``."""
    start = next((k for k, node in enumerate(body) if not isinstance(node, tree.Blank)), 0)
    found: list[tree.Comment] = []
    for node in body[start:]:
        if not isinstance(node, tree.Comment) or has_marker(node.text):
            break
        if found and is_section(node):
            break
        found.append(node)
    return found, body[start + len(found) :] if found else body


def function_help(
    file: tree.File, function: tree.FunctionDefinition
) -> tuple[list[tree.Comment], tree.Block]:
    """A function's help text, which opens its body or else stands before it, and its code."""
    comments, body = leading_comments(function.body)
    if not comments and function is file.functions[0] and not file.is_script:
        comments, _ = leading_comments(file.body)
    return comments, body


def help_text(comments: list[tree.Comment], name: str = "") -> str:
    """The summary line, a blank line and the rest, without the customary ``NAME`` in front."""
    lines = [
        printable_line(line if node.block else line.lstrip("%#")).expandtabs(4)
        for node in comments
        for line in node.text.splitlines() or [""]
    ]
    first, *rest = "\n".join(lines).strip().splitlines() or [""]
    if name:
        first = re.sub(rf"^{re.escape(name.upper())}\b[\s:-]*(?=\w)", "", first)
    details = textwrap.dedent("\n".join(rest)).strip("\n")
    if not details:
        return first
    continues = details[:1].islower() and not re.match(r"\w+\s*[=(]", details)
    return first + ("\n" if continues else "\n\n") + details
