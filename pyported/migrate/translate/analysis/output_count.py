"""Whether a function's results depend on how many of them its caller asks for."""

from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.trace.model import Source, runs
from pyported.migrate.trace.nodes import replaced_in, stored_in
from pyported.migrate.translate.analysis.declarations import keeping_state
from pyported.migrate.translate.analysis.liveness import Liveness, names_read
from pyported.syntax import tree

_NAMES = frozenset({"nargout", "isargout"})
_RANDOM = frozenset({"rand", "randi", "randn", "randperm"})
_WITH_EFFECTS = (tree.ExpressionStatement, tree.Command, tree.Return, tree.Break, tree.Continue)


def depends_on_nargout(function: tree.FunctionDefinition, sources: Sequence[Source]) -> bool:
    """False if ``nargout`` only spares the work for outputs that were not asked for."""
    if _NAMES.isdisjoint(names_read(function)):
        return False
    stateful = keeping_state(sources)
    extras = {
        node.span: (node, least)
        for node in tree.walk(function)
        if isinstance(node, tree.If) and (least := _least_count(node, len(function.outputs)))
    }

    def without(node: tree.Node, least: int) -> tree.Node:
        """``node`` without the branches that need ``least`` outputs or more."""
        if node.span in extras and isinstance(node, tree.If) and extras[node.span][1] >= least:
            return replace(node, clauses=())
        return tree.map_children(node, lambda child: without(child, least))

    if _NAMES & names_read(without(function, 1)):
        return True
    for node, least in extras.values():
        fewer = without(function, least)
        assert isinstance(fewer, tree.FunctionDefinition)
        live = Liveness(fewer.body, function.outputs[: least - 1]).after.get(node.span, frozenset())
        has_effects = _has_effects(node) or not stateful.isdisjoint(names_read(node))
        if has_effects or live & (replaced_in(node) | stored_in(node)):
            return True
    return False


def _least_count(node: tree.If, most: int) -> int | None:
    """The number of outputs from which ``node`` runs its only branch, if that is all it tests."""
    if len(node.clauses) > 1 or any(map(runs, node.otherwise or ())):
        return None
    least = None
    match node.clauses[0].test:
        case tree.Binary(op, tree.Name("nargout"), tree.Number(text)) if text.isdigit():
            least = {">": int(text) + 1, ">=": int(text)}.get(op)
            least = most if op == "==" and int(text) == most else least
        case tree.Index(tree.Name("isargout"), (tree.Number(text),)) if text.isdigit():
            least = int(text)
    return least if least and least <= most else None


def _has_effects(node: tree.If) -> bool:
    inside = tree.walk(node)
    return any(isinstance(x, _WITH_EFFECTS) for x in inside) or bool(_RANDOM & names_read(node))
