"""``global`` and ``persistent`` variables, which become attributes of one object, ``GLOBALS``."""

import keyword
from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.kinds import UNKNOWN, Kind, Property, Type, join_all
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import stored_in
from pyported.migrate.translate.analysis.state import State
from pyported.migrate.translate.analysis.usage import Usage
from pyported.syntax import tree


def declared_attributes(node: tree.Node) -> dict[str, str]:
    """The attribute for each variable that ``node`` declares."""
    function = f"{node.name}_" if isinstance(node, tree.FunctionDefinition) else ""
    attributes = {}
    for inner in tree.walk(node):
        if isinstance(inner, tree.Declaration):
            prefix = function if inner.kind == "persistent" else ""
            for name in (variable.name for variable in inner.names):
                attributes[name] = prefix + name + ("_" if keyword.iskeyword(name) else "")
    return attributes


def declared_kind(state: State, sources: Sequence[Source], name: str) -> Kind:
    """Any function may have set the variable last, so its kind joins all that were traced."""
    wanted = declared_attributes(state.node)[name]
    owners = [
        (source, owner)
        for source in sources
        for owner in (*source.tree.functions, *([source.tree] if source.tree.is_script else []))
        if declared_attributes(owner).get(name) == wanted
    ]
    kind = join_all(
        kind
        for source, owner in owners
        for node in tree.walk(owner)
        if isinstance(node, tree.Assign | tree.Declaration)
        for kind in state.trace.each(source, node, name)
    )
    if kind is None:
        return UNKNOWN
    was_whole = kind.type is Type.FLOAT and kind.is_scalar and not kind.has(Property.FRACTION)
    if was_whole and any(name in Usage(owner).counts for _, owner in owners):
        return replace(kind, type=Type.INT)
    return kind


def stored_globals(sources: Sequence[Source]) -> set[str]:
    """The declared variables of which some function assigns a part."""
    functions = (function for source in sources for function in source.tree.functions)
    return {name for f in functions for name in stored_in(f) & declared_attributes(f).keys()}


def keeping_state(sources: Sequence[Source]) -> set[str]:
    """The functions that assign to a global or persistent variable."""
    functions = (function for source in sources for function in source.tree.functions)
    return {f.name for f in functions if declared_attributes(f).keys() & Usage(f).variables}
