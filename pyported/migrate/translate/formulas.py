"""Formulas in quotes, such as ``'x^2 - 1'``, which older code passes in place of functions."""

from pyported.syntax import ParseError, parse_expression, tree

_CONSTANTS = frozenset("Inf NaN e eps i inf j nan pi".split())


def variables_of(formula: tree.Expression) -> list[str]:
    """The names that are neither called nor constants, in alphabetical order."""
    nodes = list(tree.walk(formula))
    called = {id(node.base) for node in nodes if isinstance(node, tree.Index)}
    names = {node.id for node in nodes if isinstance(node, tree.Name) and id(node) not in called}
    return sorted(names - _CONSTANTS)


def as_function(text: str) -> tree.Expression | None:
    """The function that ``text`` names, spells out or is a formula for. None if it is none.

    ``x`` alone is a formula, and an equation stands for the difference of its sides.
    """
    left, is_equation, right = text.partition("=")
    try:
        if text.startswith("@") or (text.isidentifier() and text != "x"):
            return parse_expression(f"@{text.removeprefix('@')}")
        formula = parse_expression(f"({left}) - ({right.lstrip('=')})" if is_equation else text)
    except ParseError:
        return None
    names = variables_of(formula) or ["x"]
    return tree.AnonymousFunction(tuple(map(tree.Parameter, names)), formula)
