"""Older and rarer spellings, such as ``inline``, ``menu`` and ``k++``, as the usual ones."""

from collections.abc import Collection, Iterator

from pyported.migrate.sources import free_names
from pyported.migrate.trace import Source
from pyported.migrate.translate.formulas import variables_of
from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.syntax import ParseError, parse_expression, tree
from pyported.syntax.strings import quote
from pyported.syntax.unparse import unparse


def in_plain_spellings(source: Source, own: Collection[str]) -> str:
    """``own`` names the program's files, which hide Octave's functions."""
    builtins = free_names(source).difference(own)
    edits: list[Edit] = []
    for node in tree.walk(source.tree):
        match node:
            case tree.Index(tree.Name("inline")) if "inline" in builtins:
                edits += _anonymous_function(node)
            case tree.Index(tree.Name("menu"), (_, _, *_)) if "menu" in builtins:
                edits += _question(node)
            case tree.Index(tree.Name("error"), (tree.Index(tree.Name("nargchk"), args),)):
                if "nargchk" in builtins and args[2:3] == (tree.Name("nargin"),):
                    limits = ", ".join(map(unparse, args[:2]))
                    edits.append(replacing(node, f"narginchk({limits})"))
            case tree.Index(tree.Name("fdisp"), (tree.Name("stdout"), value)):
                if {"fdisp", "stdout"} <= builtins:
                    edits.append(Edit(node.span.start, value.span.start, "disp("))
            case tree.Assign() | tree.ExpressionStatement():
                edits += _without_increment(node)
    return edited(source.text, edits, line_end=" ...\n")


def _anonymous_function(call: tree.Index) -> Iterator[Edit]:
    """For ``inline('x^2')`` and ``inline('x * y', 'x', 'y')``."""
    texts = [arg.value for arg in call.args if isinstance(arg, tree.String)]
    if not texts or len(texts) < len(call.args):
        return
    try:
        formula = parse_expression(texts[0])
    except ParseError:
        return
    names = texts[1:] or variables_of(formula) or ["x"]
    if set(variables_of(formula)) <= set(names):  # or the new function would capture variables
        yield replacing(call, f"(@({', '.join(names)}) {unparse(formula)})")


def _question(call: tree.Index) -> Iterator[Edit]:
    """For a menu whose title and items are written out."""
    texts = [arg.value for arg in call.args if isinstance(arg, tree.String)]
    if len(texts) == len(call.args):
        items = ", ".join(f"{number} for {item}" for number, item in enumerate(texts[1:], 1))
        yield replacing(call, f"input({quote(f'{texts[0]} (type {items}) ')})")


def _without_increment(node: tree.Assign | tree.ExpressionStatement) -> list[Edit]:
    """``y(k++) = 0;`` as ``y(k) = 0; k += 1;``, if nothing else in it depends on the order."""
    nodes = list(tree.walk(node))
    match [each for each in nodes if isinstance(each, tree.Increment)]:
        case [tree.Increment(op, tree.Name(name) as variable, is_first) as increment]:
            may_be_skipped = any(
                isinstance(each, tree.AnonymousFunction) or getattr(each, "op", "") in ("&&", "||")
                for each in nodes
            )
            if nodes.count(variable) == 1 and not may_be_skipped and not node.prints:
                at = node.span.start if is_first else node.span.end
                return [Edit(at, at, f" {name} {op[0]}= 1; "), replacing(increment, name)]
    return []
