"""Limit a file's ``while`` loops. Many mutants never end, and waiting for a timeout is slow."""

import ast
from collections.abc import Sequence
from functools import lru_cache

from pyported.syntax import parse, tree

MESSAGE = "the loop does not end"


def with_limited_loops(file: str, text: str, steps: int, original: str = "") -> str:
    """The text, with an error in each ``while`` loop that takes more than ``steps`` steps.

    If the text is ``original`` with one simple statement or expression changed, give that too.
    Parsing is slow, and its mutants then share one parse.
    """
    if "while" not in text:
        return text
    if not file.endswith(".m"):
        return ast.unparse(_Python(steps).visit(ast.parse(text)))
    original, limited = original or text, text
    # Where a loop opens another's body, its counter goes after the outer loop's check.
    for place, added in reversed(_octave_checks(file, original, steps)):
        if text[:place] != original[:place]:  # it comes after the change
            place += len(text) - len(original)
        limited = limited[:place] + added + limited[place:]
    return limited


@lru_cache(maxsize=16)
def _octave_checks(file: str, text: str, steps: int) -> Sequence[tuple[int, str]]:
    """Where in the text to insert what, in order, to limit its loops."""
    insertions = []
    for loop in tree.walk(parse(text, file)):
        body = loop.body if isinstance(loop, tree.While) else ()
        inner = [each for each in body if not isinstance(each, tree.Comment | tree.Blank)]
        if inner:
            count = f"__steps_{loop.span.start}__"
            check = f" {count} += 1; if {count} > {steps}, error('{MESSAGE}'); end; "
            insertions += [(loop.span.start, f"{count} = 0; "), (inner[0].span.start, check)]
    return sorted(insertions, key=lambda each: each[0])


class _Python(ast.NodeTransformer):
    def __init__(self, steps: int) -> None:
        self.steps = steps

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        count = f"_steps_{node.lineno}"
        check = f"{count} += 1\nif {count} > {self.steps}: raise TimeoutError({MESSAGE!r})"
        node.body[:0] = ast.parse(check).body
        return [*ast.parse(f"{count} = 0").body, node]
