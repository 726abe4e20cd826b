"""Edits that add a term of the reference which a student's sum leaves out, such as a penalty."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from pyported.check.repair.edits import Edit, Need, Slip, tokens
from pyported.check.repair.octave_statements import added
from pyported.check.repair.octave_text import Scope, is_code, names_in
from pyported.syntax import tree
from pyported.syntax.unparse import unparse

_MOST_TOKENS = 70
_DEEPEST = 3  # how many of the reference's variables may be written out inside one another


def missing_terms(scope: Scope, reference: Scope) -> Iterator[Edit]:
    """A short term with a parameter in it, added to a value that the student has worked out."""
    names = {name: name for name in scope.variables}
    names |= dict(zip(reference.header, scope.header, strict=False))
    values = single_values(reference)
    statements = [(each, scope.set_inside(each)) for each in scope.node.body if is_code(each)]
    for target, value in values.items():
        setting = [each for each, targets in statements if names.get(target) in targets]
        if not (setting and any(isinstance(each, tree.Binary) for each in tree.walk(setting[-1]))):
            continue
        for sign, term in _terms(value)[1:]:
            whole = written_out(term, values, known=names)
            used = names_in(whole).intersection(reference.variables)
            text = unparse(_renamed(whole, names))
            is_small = len(tokens(text)) <= _MOST_TOKENS
            if is_small and used <= names.keys() and not used.isdisjoint(reference.parameters):
                line = f"{names[target]} = {names[target]} {sign} {text};"
                edit = added(scope, setting[-1], line, 1.6, after=True)
                parameters = {names[each] for each in used.intersection(reference.parameters)}
                need = Need.LIKELY if parameters - names_in(setting[-1]) else Need.NONE
                yield edit._replace(slip=Slip.TERM, need=need, is_borrowed=True)


@lru_cache(maxsize=16)
def single_values(scope: Scope) -> dict[str, tree.Expression]:
    """The value of each variable that is set just once, outside any block."""
    counts = Counter(name for each in scope.node.body for name in _targets_in(each))
    found = {}
    for node in scope.node.body:
        match node:
            case tree.Assign([tree.Name(name)], "=", value):
                if counts[name] == 1 and name not in scope.parameters:
                    found[name] = value
    return found


def _targets_in(statement: tree.Node) -> list[str]:
    targets = (t for node in tree.walk(statement) for t in getattr(node, "targets", ()))
    return [name for name in map(tree.root_name, targets) if name]


def _terms(node: tree.Expression) -> list[tuple[str, tree.Expression]]:
    """What it adds up, each with its sign. A common divisor goes with each."""
    match node:
        case tree.Binary("+" | "-" as op, left, right):
            is_sum = isinstance(right, tree.Binary) and right.op in ("+", "-")
            return _terms(left) if is_sum else [*_terms(left), (op, right)]
        case tree.Binary("/", left, divisor) if len(terms := _terms(left)) > 1:
            return [(sign, tree.Binary("/", term, divisor)) for sign, term in terms]
    return [("+", node)]


def written_out(
    node: tree.Node,
    values: Mapping[str, tree.Expression],
    known: Collection[str] = (),
    depth: int = _DEEPEST,
) -> tree.Node:
    """With the value of each variable in its place, unless the variable is ``known``."""
    if isinstance(node, tree.Name) and node.id in values and node.id not in known:
        return written_out(values[node.id], values, known, depth - 1) if depth else node
    return tree.map_children(node, lambda child: written_out(child, values, known, depth))


def _renamed(node: tree.Node, names: Mapping[str, str]) -> tree.Node:
    if isinstance(node, tree.Name):
        return tree.Name(names.get(node.id, node.id))
    return tree.map_children(node, lambda child: _renamed(child, names))
