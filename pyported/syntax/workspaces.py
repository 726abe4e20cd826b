"""Which names are variables in each function of a file, and in its script."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyported.syntax import tree


class Workspace(NamedTuple):
    """A script's statements, or a function with any that are nested in it."""

    nodes: list[tree.Node]  # parents first, in source order
    variables: frozenset[str]


def workspaces(file: tree.File) -> list[Workspace]:
    """The script's workspace, which is empty in a function file, and then each function's."""
    script = [node for node in file.body if not isinstance(node, tree.FunctionDefinition)]
    found = []
    bodies: list[Sequence[tree.Statement]] = [script, *([each] for each in file.functions)]
    for statements in bodies:
        nodes = [node for statement in statements for node in tree.walk(statement)]
        found.append(Workspace(nodes, frozenset(name for node in nodes for name in _set_by(node))))
    return found


def _set_by(node: tree.Node) -> Iterator[str]:
    match node:
        case tree.Assign(targets) | tree.AssignExpression(targets):
            yield from filter(None, map(tree.root_name, targets))
        case tree.For(tree.Name(name)) | tree.Parameter(name) | tree.Try(_, str(name)):
            yield name
        case tree.FunctionDefinition(outputs=outputs):
            yield from outputs
