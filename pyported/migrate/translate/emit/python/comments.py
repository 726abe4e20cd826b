"""Octave's comments as Python's."""

import ast
import re
import textwrap

from pyported.migrate.translate.analysis.help_text import is_section, is_template, printable_line
from pyported.migrate.translate.emit.python.nodes import CommentLine, Docstring
from pyported.syntax import tree

# Lines of Octave's own tests, which are Octave code.
_TEST_WORDS = (
    "!test",
    "!assert",
    "!error",
    "!shared",
    "!demo",
    "!warning",
    "!function",
    "!end",
    "! ",
)


def comment_lines(node: tree.Comment, sections: bool) -> list[ast.stmt]:
    """With ``sections``, ``%% Title`` becomes the cell mark that editors and notebooks know."""
    if node.block:
        lines = textwrap.dedent(node.text).splitlines()
        return [CommentLine(printable_line(f"# {line}")) for line in lines]
    if sections and is_section(node) and not node.trailing:
        return [CommentLine(printable_line(f"# %{node.text}"))]
    if node.text.startswith(_TEST_WORDS) or is_template(node.text):
        return []
    # In `%# of steps`, the sign is a word.
    text = re.sub(r"^(%+|##)[%#]*|(?<=\s)%{3,}\s*$", "", node.text) or "-" * len(node.text)
    text = text if text[:1] in " \t" else f" {text}"
    return [CommentLine("#" + printable_line(text.expandtabs(4)), node.trailing)]


def is_cell_mark(step: ast.stmt) -> bool:
    return isinstance(step, CommentLine) and step.text.startswith("# %%")


def docstring(text: str) -> list[ast.stmt]:
    return [Docstring(text)] if text else []
