"""Limit a file's ``while`` loops. Many mutants never end, and waiting for a timeout is slow."""

import ast

from pyported.syntax import parse, tree

MESSAGE = "the loop does not end"


def with_limited_loops(file: str, text: str, steps: int) -> str:
    """The text, with an error in each ``while`` loop that takes more than ``steps`` steps."""
    if "while" not in text:
        return text
    if file.endswith(".m"):
        return _octave(file, text, steps)
    return ast.unparse(_Python(steps).visit(ast.parse(text)))


def _octave_checks(code: tree.Node, steps: int) -> list[tuple[int, str]]:
    """What to insert, and where in the text, to limit the loops in this code."""
    insertions = []
    for loop in tree.walk(code):
        body = loop.body if isinstance(loop, tree.While) else ()
        inner = [each for each in body if not isinstance(each, tree.Comment | tree.Blank)]
        if inner:
            count = f"__steps_{loop.span.start}__"
            check = f" {count} += 1; if {count} > {steps}, error('{MESSAGE}'); end; "
            insertions += [(loop.span.start, f"{count} = 0; "), (inner[0].span.start, check)]
    return insertions


def _octave(file: str, text: str, steps: int) -> str:
    insertions = _octave_checks(parse(text, file), steps)
    # Where a loop opens another's body, its counter goes after the outer loop's check.
    for place, added in sorted(insertions, key=lambda each: each[0])[::-1]:
        text = text[:place] + added + text[place:]
    return text


class _Python(ast.NodeTransformer):
    def __init__(self, steps: int) -> None:
        self.steps = steps

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        count = f"_steps_{node.lineno}"
        check = f"{count} += 1\nif {count} > {self.steps}: raise TimeoutError({MESSAGE!r})"
        node.body[:0] = ast.parse(check).body
        return [*ast.parse(f"{count} = 0").body, node]
