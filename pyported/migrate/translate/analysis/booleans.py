"""Where booleans cannot stand for numbers.

Octave turns a number that is stored into a logical array into true or false, and rejects booleans
in a range and in ``mod``.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from pyported.migrate.trace.nodes import Chain
from pyported.migrate.translate.analysis.decisions import StoredInto
from pyported.migrate.translate.analysis.orientation import REDUCTIONS
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree
from pyported.syntax.tree import root_name

_HARMLESS = (tree.Number("0"), tree.Number("1"), tree.Matrix(()))


def given_numbers(state: State) -> set[str]:
    """The variables that have a number stored into them or into a copy, here or in a callee."""
    found = [each.name for each in state.decisions if isinstance(each, StoredInto)]
    sources = defaultdict[str | None, set[str]](set)
    for node in tree.walk(state.node):
        match node:
            case tree.For(target, values):
                sources[root_name(target)].update(_passed_on(values, state.usage.variables))
            case tree.Assign(targets, op, value):
                for target in targets:
                    sources[root_name(target)].update(_passed_on(value, state.usage.variables))
                    if isinstance(target, Chain) and not (op == "=" and value in _HARMLESS):
                        found.append(root_name(target) or "")
    reached = set(found)
    while found:
        new = sources.pop(found.pop(), set()) - reached
        reached |= new
        found += new
    return reached


def never_boolean(state: State) -> set[str]:
    """The variables that reach a range, ``mod`` or ``rem`` with no arithmetic done on them."""
    waiting: list[tree.Node] = []
    for node in tree.walk(state.node):
        match node:
            case tree.Range():
                waiting += tree.children(node)
            case tree.Index(tree.Name("mod" | "rem"), args):
                waiting += args
    found: set[str] = set()
    while waiting:
        match waiting.pop():
            case tree.Name(name) | tree.Index(tree.Name(name)) if name not in found:
                found.add(name)
                waiting += state.usage.values.get(name, ())
    return found


def _passed_on(node: tree.Node, variables: Collection[str]) -> Iterator[str]:
    """The variables whose elements may be in ``node`` with no arithmetic done on them."""
    match node:
        case tree.Name(name):
            yield name
        case tree.Binary() | tree.Unary() | tree.Range():
            pass
        case tree.Index(tree.Name(name)) if name in variables:
            yield name
        case tree.Index(tree.Name(name)) if name in REDUCTIONS or name in (
            "size",
            "rows",
            "columns",
        ):
            pass
        case _:
            for child in tree.children(node):
                yield from _passed_on(child, variables)
