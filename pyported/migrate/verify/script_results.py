"""Which variables are a script's results: what it computes, and then neither uses nor shows."""

from collections.abc import Iterator

from pyported.migrate.verify.octave_runner import CLOCKS
from pyported.syntax import tree

_Loop = tree.For | tree.While | tree.DoUntil
_Compound = _Loop | tree.If | tree.Switch | tree.Clause | tree.Try | tree.UnwindProtect


def unused_results(script: tree.File, compared: set[str]) -> list[str]:
    """The computed variables whose last values reach no ``compared`` one and no other statement.

    Of those that only lead to another, just that other is listed.
    """
    body = (node for node in script.body if not isinstance(node, tree.FunctionDefinition))
    statements = [each for node in body for each in _parts(node, loop_start=None)]
    last: dict[str, tuple[tree.Assign, int]] = {}
    for node, start in statements:
        if isinstance(node, tree.Assign):
            last |= dict.fromkeys(_targets(node), (node, start))
    used = compared | {name for name in last if last[name][0].prints}
    leads_to: dict[str, set[str]] = {name: set() for name in last}
    for node, _ in statements:
        for name in _names_read(node) & last.keys():
            if node.span.start < last[name][1] and not isinstance(node, tree.Declaration):
                continue  # it reads an earlier value
            if isinstance(node, tree.Assign) and not node.prints:
                leads_to[name] |= _targets(node) - {name}
            else:
                used.add(name)
    for _ in last:
        used |= {name for name in last if leads_to[name] & used}
    # An output that comes with a used one, or a constant, need not be in a port at all.
    left = [
        name
        for name, (node, _) in last.items()
        if name not in used and used.isdisjoint(_targets(node)) and _is_computed(name, script)
    ]
    return [name for name in left if not leads_to[name]] or left


def _parts(node: tree.Node, loop_start: int | None) -> Iterator[tuple[tree.Node, int]]:
    """Each simple statement and condition, and the first place in the text that may follow it."""
    if not isinstance(node, _Compound):
        yield node, node.span.end if loop_start is None else loop_start
        return
    if isinstance(node, _Loop) and loop_start is None:
        loop_start = node.span.start
    for child in tree.children(node):
        yield from _parts(child, loop_start)


def _targets(node: tree.Assign) -> set[str]:
    return set(filter(None, map(tree.root_name, node.targets)))


def _names_read(node: tree.Node) -> set[str]:
    if isinstance(node, tree.Command):
        return set() if node.name.startswith("clear") else set(node.words)
    if isinstance(node, tree.Declaration):
        return {each.name for each in node.names}  # other code may read it
    parts = [node]
    if isinstance(node, tree.Assign):
        parts = [node.value, *(each for each in node.targets if not isinstance(each, tree.Name))]
    nodes = [each for part in parts for each in tree.walk(part)]
    names = {each.id for each in nodes if isinstance(each, tree.Name)}
    return names | {each.value for each in nodes if isinstance(each, tree.String)}  # as for `save`


def _is_computed(name: str, script: tree.File) -> bool:
    assignments = (node for node in tree.walk(script) if isinstance(node, tree.Assign))
    return any(_computes(node) for node in assignments if name in _targets(node))


def _computes(node: tree.Assign) -> bool:
    """A timing is no result, nor is the customary ``[m, n] = size(A)``."""
    called = tree.root_name(node.value)
    if called in CLOCKS or (called == "size" and len(node.targets) > 1):
        return False
    return node.op != "=" or any(isinstance(each, tree.Name) for each in tree.walk(node.value))
