"""Alias analysis. Octave copies on assignment and Python does not, so copy where that would show.

An assignment that does not copy is recorded on the variables on both sides of it. If one of them
is mutated later, the assignment gets a `MustCopy` decision.
"""

from collections.abc import Set
from dataclasses import replace

from pyported.migrate.kinds import Kind, Type
from pyported.migrate.trace.nodes import targets_in
from pyported.migrate.translate.analysis.bindings import AliasSite
from pyported.migrate.translate.analysis.decisions import MustCopy, MustDeepCopy, ReturnsHandle
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree
from pyported.syntax.tree import root_name


def is_mutable(kind: Kind) -> bool:
    """Whether Python could change the value in place. A map is a reference in Octave too."""
    if kind.is_number:
        return not kind.is_scalar
    return kind.type in (Type.CELL, Type.STRUCT, Type.UNKNOWN)


def must_copy(state: State, site: AliasSite, owners: Set[str]) -> bool:
    """Whether ``site`` must copy a value that it would share with the variables ``owners``."""
    return MustCopy(site) in state.decisions or not owners.isdisjoint(state.declared)


def record_alias(state: State, site: AliasSite, owners: Set[str], is_whole: bool) -> None:
    """Record that ``site`` shares a variable of ``owners`` or, unless ``is_whole``, part of one."""
    for name in owners & state.bindings.keys():
        binding = state.bindings[name]
        if binding.kind.type in (Type.CELL, Type.STRUCT) and not is_whole:
            state.bindings[name] = replace(binding, item_aliases=binding.item_aliases | {site})
        else:
            state.bindings[name] = replace(binding, aliases=binding.aliases | {site})


def record_mutation(state: State, name: str, deep: bool) -> None:
    """Record that ``name`` is changed in place or, if ``deep``, that an item inside it is."""
    binding = state.bindings[name]
    state.decisions.update(map(MustCopy, binding.aliases))
    if deep:
        for site in binding.aliases | binding.item_aliases:
            state.decisions |= {MustCopy(site), MustDeepCopy(site)}


def can_update_in_place(state: State, name: str, kind: Kind) -> bool:
    """Whether ``name = name + x`` may be written with ``+=``.

    A caller may pass an array where a number was traced, and ``+=`` would then change it for
    everyone who holds it.
    """
    if not (kind.is_scalar or kind.type is Type.TEXT):
        return False
    return not state.function or kind.type is Type.INT or name not in state.usage.aliased


def changed_after_capture(state: State, handle: tree.AnonymousFunction) -> set[str]:
    """The variables that may change after ``handle`` is made.

    Octave's handle keeps the values that they had, where a Python lambda would see the new ones.
    """
    targets = [target for target in targets_in(state.node) if target.span.start > handle.span.end]
    if state.loops:
        targets += targets_in(state.loops[0])
    changed = set(filter(None, map(root_name, targets))) | state.assigning
    return changed | changed_elsewhere(state)


def changed_elsewhere(state: State) -> set[str]:
    """The variables that other code may change while a handle made here is still in use."""
    names = set(state.declared)
    if ReturnsHandle() in state.decisions:
        names |= {
            name
            for name, binding in state.bindings.items()
            if is_mutable(binding.kind) and (binding.aliases or binding.item_aliases)
        }
    return names
