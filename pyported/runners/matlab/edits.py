"""Change source text so that every line keeps its number."""

from collections.abc import Iterable
from typing import NamedTuple

from pyported.syntax import tree
from pyported.syntax.splicing import spliced


class Edit(NamedTuple):
    """Put ``text``, which is one line, in the place of ``source[start:end]``."""

    start: int
    end: int
    text: str


def replacing(node: tree.Node, text: str) -> Edit:
    return Edit(node.span.start, node.span.end, text)


def wrapping(node: tree.Node, function: str) -> list[Edit]:
    """The edits that pass an expression through a function."""
    start, end = node.span.start, node.span.end
    return [Edit(start, start, f"{function}("), Edit(end, end, ")")]


def edited(source: str, edits: Iterable[Edit], line_end: str) -> str:
    """``source`` with the edits made. ``line_end`` stands for each line break that one removes."""
    kept = [
        (start, end, text + line_end * source.count("\n", start, end)) for start, end, text in edits
    ]
    return spliced(source, kept)
