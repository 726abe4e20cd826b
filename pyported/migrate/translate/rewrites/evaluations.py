"""``eval`` of code that is written out, or of a formula in ``x``."""

from collections.abc import Collection, Iterator

from pyported.migrate.sources import free_names
from pyported.migrate.trace import Source
from pyported.migrate.translate.formulas import variables_of
from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.syntax import ParseError, parse, parse_expression, tree
from pyported.syntax.unparse import unparse


def without_eval(source: Source, own: Collection[str]) -> str:
    """``own`` names the program's files, which hide Octave's functions."""
    if "eval" not in free_names(source).difference(own):
        return source.text
    nodes = list(tree.walk(source.tree))
    statements = {id(n.value): n for n in nodes if isinstance(n, tree.ExpressionStatement)}
    edits: list[Edit] = []
    for node in nodes:
        match node:
            case tree.Index(tree.Name("eval"), (tree.String(text),)) if id(node) in statements:
                edits += _assignment(statements[id(node)], text)
            case tree.Index(tree.Name("eval"), (tree.String(text),)):
                if formula := _parsed(text):
                    edits.append(replacing(node, f"({unparse(formula)})"))
            case tree.Index(tree.Name("eval"), (tree.Name(name),)) if id(node) not in statements:
                if name != "x" and _holds_formula(name, nodes) and _is_set_before("x", node, nodes):
                    edits.append(replacing(node, f"feval(inline({name}, 'x'), x)"))
    return edited(source.text, edits, line_end=" ...\n")


def _parsed(text: str) -> tree.Expression | None:
    try:
        return parse_expression(text)
    except ParseError:
        return None


def _assignment(statement: tree.Statement, text: str) -> Iterator[Edit]:
    """For ``eval('a = 3;')``. Whether that prints is up to the text."""
    try:
        body = parse(text).body
    except ParseError:
        return
    if len(body) == 1 and isinstance(body[0], tree.Assign) and not body[0].prints:
        yield replacing(statement, unparse(body[0]).strip())


def _holds_formula(name: str, nodes: list[tree.Node]) -> bool:
    """Whether a variable is only ever passed in, typed in, or given a formula in ``x``."""
    assignments = (node for node in nodes if isinstance(node, tree.Assign))
    for step in (each for each in assignments if name in map(tree.root_name, each.targets)):
        match step.value:
            case tree.Index(tree.Name("input")):
                pass
            case tree.String(text) if (formula := _parsed(text)) and variables_of(formula) == ["x"]:
                pass
            case _:
                return False
    return True


def _is_set_before(name: str, call: tree.Node, nodes: list[tree.Node]) -> bool:
    for node in (each for each in nodes if each.span.start < call.span.start):
        match node:
            case tree.Assign(targets) if node.span.end <= call.span.start:
                if tree.Name(name) in targets:
                    return True
            case tree.For(tree.Name(found)) | tree.Parameter(found) if found == name:
                return True
    return False
