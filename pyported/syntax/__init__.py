"""Read source code: Octave's lexer, grammar and tree, Python files, and starter markers."""

from typing import TYPE_CHECKING

from pyported.syntax.errors import ParseError

if TYPE_CHECKING:
    from pyported.syntax import tree

__all__ = ["ParseError", "parse", "parse_expression"]


def parse(text: str, file: str = "") -> "tree.File":
    """The tree of a script or function file. ``file`` names it in a ``ParseError``."""
    from pyported.syntax import parser  # grading needs only the lexer, and Lark is slow to load

    return parser.parse(text, file)


def parse_expression(text: str) -> "tree.Expression":
    """The tree of one expression, such as a handle's text. Spans are those of ``(text)``."""
    from pyported.syntax import parser

    return parser.parse_expression(text)
