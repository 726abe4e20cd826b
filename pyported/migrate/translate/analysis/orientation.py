"""Where it makes no difference whether a vector is a row or a column."""

from collections.abc import Iterable, Iterator, Sequence

from pyported.migrate.trace.nodes import targets_in
from pyported.syntax import tree

# Functions that give one number for a vector.
REDUCTIONS = frozenset(
    "all any isempty length max mean median min nnz norm numel prod std sum sumsq var".split()
)


def either_way(nodes: Sequence[tree.Node], indices: Iterable[tree.Expression]) -> set[tree.Span]:
    """The spans of such expressions among ``nodes``, which are a function's, parents first."""
    found = {node.span for node in (*indices, *_only_elements_taken(nodes))}
    targets = {id(target) for target in targets_in(nodes[0])}
    reads = (node for node in nodes if isinstance(node, tree.Name) and id(node) not in targets)
    oriented = {node.id for node in reads if node.span not in found}
    oriented.update(getattr(nodes[0], "outputs", ()))
    for node in nodes:
        match node:
            case tree.Assign((tree.Name(name), *_), _, value) if name not in oriented:
                found.add(value.span)
            case tree.Binary(_, tree.Number(), array) | tree.Binary(_, array, tree.Number()):
                if node.span in found:
                    found.add(array.span)
    return found


def _only_elements_taken(nodes: Iterable[tree.Node]) -> Iterator[tree.Expression]:
    for node in nodes:
        match node:
            case tree.Index(tree.Name(function), (only,)) if function in REDUCTIONS:
                yield only
            case tree.Index(base, (_,)) | tree.Assign((tree.Index(),), _, base):
                yield base
            case tree.Index(tree.Name("reshape"), (first, *_)):
                yield first
