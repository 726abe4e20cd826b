"""Arrays that a loop fills element by element, which Python can make at full size beforehand."""

from collections.abc import Iterator
from typing import NamedTuple

from pyported.migrate.kinds import EMPTY, Form, Type
from pyported.migrate.trace.nodes import Loop, is_deletion, replaced_in, stored_in, targets_in
from pyported.migrate.translate.analysis.decisions import StoresLogical
from pyported.migrate.translate.analysis.linear import as_sum, size_call
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree
from pyported.syntax.tree import root_name

_ONE = tree.Number("1")
_Sizes = tuple[tree.Expression, ...]


def arrays_to_preallocate(state: State, loop: Loop) -> dict[str, _Sizes]:
    """The arguments of ``zeros`` for each new array whose final size is known before ``loop``."""
    found: dict[str, _Sizes] = {}
    for name, store, sizes in _filling_stores(loop, {}, replaced_in(loop)):
        binding, seen = state.bindings.get(name), state.seen(store, name)
        if binding is None:
            is_new = not state.loops  # an outer loop would come round and empty it again
        else:
            is_new = binding.kind.form is Form.EMPTY and binding.kind.is_number
        holds_numbers = seen is not None and seen.type in (Type.FLOAT, Type.COMPLEX)
        is_unobserved = _size_is_unobserved(name, loop) and _reads_only_behind(store, loop)
        is_logical = StoresLogical(name) in state.decisions
        if is_new and holds_numbers and is_unobserved and not is_logical:
            found.setdefault(name, (_ONE, *sizes) if len(sizes) == 1 else sizes)
    return found


class Extension(NamedTuple):
    """A loop stores into ``name`` at its counter plus ``offset``, along ``axis``."""

    name: str
    axis: int
    offset: int
    # The array reaches up to the first store, so a loop with no rounds need not be told apart.
    is_adjacent: bool


def arrays_to_extend(state: State, loop: Loop) -> Iterator[Extension]:
    """The arrays that ``loop`` lengthens in every round, which can be done once beforehand."""
    if not (isinstance(loop, tree.For) and isinstance(steps := loop.values, tree.Range)):
        return
    changing = replaced_in(loop) | stored_in(loop)
    if steps.step or names_read(steps) & changing or has_jumps(loop):
        return
    counter = root_name(loop.target)
    if any(counter in replaced_in(node) for node in loop.body):
        return
    for node in loop.body:
        match node:
            case tree.Assign((tree.Index(tree.Name(name), args) as target,), "="):
                if _is_extended(state, loop, name, target) and not is_deletion(node):
                    yield from _extension(state, loop, steps, name, args)


def _is_extended(state: State, loop: Loop, name: str, target: tree.Index) -> bool:
    kind = state.bindings[name].kind if name in state.bindings else EMPTY
    if not kind.is_number or kind.form in (Form.EMPTY, Form.ANY) or kind.nullable:
        return False
    grew = state.grew(loop, name) or state.grew(target, name)
    is_settled = name in replaced_in(loop) or name in state.preallocated
    return grew and kind.rank == len(target.args) and not is_settled


def _extension(
    state: State, loop: tree.For, steps: tree.Range, name: str, args: _Sizes
) -> Iterator[Extension]:
    moving = [axis for axis, arg in enumerate(args) if not isinstance(arg, tree.Colon)]
    if len(moving) != 1 or not _size_is_unobserved(name, loop, moving[0], len(args)):
        return
    [axis] = moving
    offset = as_sum(tree.Binary("-", args[axis], loop.target), lambda _: None)
    if offset.terms or offset.constant % 1:
        return
    size = size_call(name, axis, len(args))
    first = tree.Binary("+", steps.start, tree.Number(f"{offset.constant:g}"))
    is_adjacent = state.is_at_least(tree.Binary("-", size, first), -1, at=steps)
    yield Extension(name, axis, int(offset.constant), is_adjacent)


def has_jumps(node: tree.Node) -> bool:
    return any(isinstance(x, tree.Break | tree.Continue | tree.Return) for x in tree.walk(node))


def resized_in(state: State, loop: Loop) -> set[str]:
    """The variables that ``loop`` may replace, extend, shorten or give another rank."""
    resized = replaced_in(loop) | state.declared.keys()
    for node in tree.walk(loop):
        for target in node.targets if isinstance(node, tree.Assign) else ():
            name = root_name(target) or ""
            kind = state.bindings[name].kind if name in state.bindings else EMPTY
            keeps_size = (
                isinstance(target, tree.Index)
                and len(target.args) == kind.rank
                and kind.form is not Form.EMPTY
                and not (kind.nullable or state.grew(loop, name) or state.grew(target, name))
                and not any(isinstance(inner, tree.End) for inner in tree.walk(target))
                and not is_deletion(node)
            )
            if not keeps_size:
                resized.add(name)
    return resized


def _filling_stores(
    node: tree.Statement, bounds: dict[str, tree.Expression], changing: set[str]
) -> Iterator[tuple[str, tree.Assign, _Sizes]]:
    """Assignments such as ``A(i, j) = ...`` that run for every ``i = 1:m`` and ``j = 1:n``."""
    match node:
        case tree.For(tree.Name(counter), tree.Range(tree.Number("1"), None, stop), body):
            is_changed = any(counter in replaced_in(inner) for inner in body)
            if is_changed or names_read(stop) & changing or has_jumps(node):
                return
            for inner in body:
                yield from _filling_stores(inner, bounds | {counter: stop}, changing)
        case tree.If(clauses, otherwise) if otherwise:
            first, *others = (
                [found for inner in body for found in _filling_stores(inner, bounds, changing)]
                for body in (*(clause.body for clause in clauses), otherwise)
            )
            filled = [{(name, sizes) for name, _, sizes in stores} for stores in others]
            yield from (x for x in first if all((x[0], x[2]) in each for each in filled))
        case tree.Assign((tree.Index(tree.Name(name), args),), "=") if name not in changing:
            if set(args) - {_ONE} == set(map(tree.Name, bounds)):
                yield (
                    name,
                    node,
                    tuple(bounds[x.id] if isinstance(x, tree.Name) else x for x in args),
                )


def _reads_only_behind(store: tree.Assign, loop: Loop) -> bool:
    """Whether ``loop`` reads only the elements that ``store`` has made. Octave has no others."""
    [target] = store.targets
    assert isinstance(target, tree.Index)
    plain = (x for x in tree.walk(loop) if isinstance(x, tree.Assign) and x.op == "=")
    stores = [each.targets[0] for each in plain if each.targets == (target,)]
    for use in tree.walk(loop):
        is_read = not any(use is each for each in stores)
        if isinstance(use, tree.Index) and use.base == target.base and is_read:
            pairs = zip(use.args, target.args, strict=False)
            leads = [as_sum(tree.Binary("-", *pair), lambda _: None) for pair in pairs]
            if len(use.args) != len(target.args) or any(x.terms or x.constant > 0 for x in leads):
                return False
            is_too_soon = use.span.start < store.span.end or len(stores) > 1
            if is_too_soon and not any(x.constant for x in leads):
                return False
    return True


def _size_is_unobserved(name: str, loop: Loop, axis: int = 0, rank: int = 0) -> bool:
    """Whether the loop cannot tell how large ``name`` is so far, and stores to it in one place.

    With the ``rank`` of the array, only its size along ``axis`` matters.
    """
    nodes, variable = list(tree.walk(loop)), tree.Name(name)
    uses = [node for node in nodes if isinstance(node, tree.Index) and node.base == variable]
    parts = [use.args[axis] if rank and len(use.args) == rank else use for use in uses]
    if any(isinstance(inner, tree.End | tree.Colon) for x in parts for inner in tree.walk(x)):
        return False
    stores = {target for target in targets_in(loop) if root_name(target) == name}
    return len(stores) == 1 and len(uses) == nodes.count(variable)
