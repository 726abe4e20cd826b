"""Questions about a tree that both tracing and translating ask."""

from collections.abc import Iterator

from pyported.migrate.trace.model import runs
from pyported.syntax import tree
from pyported.syntax.tree import root_name

Chain = tree.Index | tree.CellIndex | tree.Field | tree.DynamicField
Loop = tree.For | tree.While | tree.DoUntil
_Assignment = tree.Assign | tree.AssignExpression


def call_of(node: tree.Node) -> tree.Index | None:
    """The call that a statement such as ``f``, ``f(x)`` or ``f x`` makes, spelt as ``f(x)``."""
    match node:
        case tree.Command(name, words):
            args = tuple(tree.String(word, span=node.span) for word in words)
            return tree.Index(tree.Name(name, span=node.span), args, span=node.span)
        case tree.ExpressionStatement(tree.Name() as function):
            return tree.Index(function, (), span=function.span)
        case tree.ExpressionStatement(tree.Index(tree.Name()) as call):
            return call
    return None


def targets_in(node: tree.Node) -> Iterator[tree.Expression]:
    """Everything that is assigned to within ``node``."""
    for inner in tree.walk(node):
        if isinstance(inner, _Assignment):
            yield from inner.targets
        elif isinstance(inner, tree.For):
            yield from (
                inner.target.rows[0] if isinstance(inner.target, tree.Matrix) else [inner.target]
            )


def replaced_in(node: tree.Node) -> set[str]:
    """The variables that are given a whole new value within ``node``."""
    return {target.id for target in targets_in(node) if isinstance(target, tree.Name)}


def stored_in(node: tree.Node) -> set[str]:
    """The variables that have a part changed within ``node``."""
    parts = (target for target in targets_in(node) if isinstance(target, Chain))
    return set(filter(None, map(root_name, parts)))


def leaves(body: tree.Block) -> bool:
    """Whether ``body`` ends by jumping away, or with an error."""
    for last in [node for node in body if runs(node)][-1:]:
        call = call_of(last)
        is_jump = isinstance(last, tree.Return | tree.Break | tree.Continue)
        return is_jump or (call is not None and root_name(call) == "error")
    return False


def is_deletion(node: tree.Node) -> bool:
    """Whether ``node`` is ``x(i) = []``, or the same with empty text."""
    empties = (tree.Matrix(()), tree.String(""), tree.String("", '"'))
    if not (isinstance(node, tree.Assign) and node.op == "=" and len(node.targets) == 1):
        return False
    return isinstance(node.targets[0], tree.Index) and node.value in empties
