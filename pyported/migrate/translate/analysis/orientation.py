"""Where it makes a difference, and where none, whether a vector is a row or a column."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pyported.migrate.trace.nodes import targets_in
from pyported.syntax import tree

# Functions that give one number for a vector.
REDUCTIONS = frozenset(
    "all any isempty length max mean median min nnz norm numel prod std sum sumsq var".split()
)
_SHAPE_QUERIES = frozenset({"columns", "iscolumn", "isrow", "repmat", "rows", "size"})
_KEEP_SHAPE = frozenset("abs cos cumsum exp log round sin sort sqrt".split())


def reads_orientation(function: str, count: int) -> bool:
    """Whether a built-in, given ``count`` arguments, tells a row from a column in the first."""
    has_dimension = count > (2 if function in ("max", "min", "std", "var") else 1)
    return function in _SHAPE_QUERIES or (function in REDUCTIONS - {"norm"} and has_dimension)


def parts_shaping(
    nodes: Iterable[tree.Expression], values: Mapping[str, Sequence[tree.Expression]]
) -> Iterator[tree.Index]:
    """Each ``x(index)`` that may give ``nodes`` their shapes. Variables are given ``values``."""
    waiting, followed = list(nodes), set()
    while waiting:
        match node := waiting.pop():
            case tree.Name(name) if name not in followed:
                followed.add(name)
                waiting += values.get(name, ())
            case tree.Unary(_, operand) | tree.Transpose(_, operand):
                waiting.append(operand)
            case tree.Binary(_, left, right):
                waiting += left, right
            case tree.Index(tree.Name(name), (only,)) if name in _KEEP_SHAPE:
                waiting.append(only)
            case tree.Index(tree.Name(), (index,)):
                if not isinstance(index, tree.Number | tree.Colon | tree.End):
                    yield node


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
