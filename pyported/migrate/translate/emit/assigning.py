"""Assignment statements, with one target or several."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from pyported.migrate.kinds import FLOAT, Kind, Type
from pyported.migrate.trace.nodes import is_deletion, stored_in, targets_in
from pyported.migrate.translate.analysis.bindings import AliasSite
from pyported.migrate.translate.analysis.decisions import FloatSettings, MustCopy, Resized
from pyported.migrate.translate.analysis.declarations import keeping_state
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.emit.code import (
    Code,
    code,
    node_of,
    source_name,
    statement,
    tuple_code,
)
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.growing import added_to_list
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.ops.convert import as_int, with_floats
from pyported.migrate.translate.emit.python.nodes import SourceName, variables_in
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.storing.containers import store_into
from pyported.migrate.translate.emit.storing.properties import store_property
from pyported.migrate.translate.emit.variables import bind, kept, unshared
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree
from pyported.syntax.tree import root_name


def assignment(expressions: Expressions, node: tree.Assign) -> list[ast.stmt]:
    """The statements for ``node``, apart from any printing of its result."""
    scope = expressions.scope
    stored = {root_name(each) for each in node.targets if isinstance(each, tree.Index)}
    arrays = {name for name in stored if name and _is_plain_array(scope, name)}
    steps = _assignment(expressions, node)
    kept_size = arrays - _replaced_by(steps) if steps and arrays else set()
    scope.decisions.update(map(Resized, stored_in(node) - kept_size))
    return steps


def _is_plain_array(scope: Scope, name: str) -> bool:
    binding = scope.bindings.get(name)
    is_array = binding is not None and binding.kind.is_number and not binding.is_sparse
    return is_array and name not in scope.preallocated


def _replaced_by(steps: list[ast.stmt]) -> set[str]:
    """The variables that get a new value, other than their own in another type."""
    names = set()
    for step in (inner for each in steps for inner in ast.walk(each)):
        match step:
            case ast.Assign([SourceName(id=name)], ast.Call(ast.Attribute(own, "astype"))) if (
                isinstance(own, SourceName) and own.id == name
            ):
                pass
            case ast.Assign([SourceName(id=name)]):
                names.add(name)
    return names


def _assignment(expressions: Expressions, node: tree.Assign) -> list[ast.stmt]:
    if (storing := store_property(expressions, node)) is not None:
        return storing
    if (adding := added_to_list(expressions, node)) is not None:
        return adding
    _require_fixed_indices(expressions.scope, node)
    targets, value = node.targets, node.value
    if node.op != "=":
        value = tree.Binary(node.op[:-1], targets[0], value, span=node.span)
    if isinstance(value, tree.AssignExpression):
        inner = tree.Assign(value.targets, value.op, value.value, span=value.span)
        outer = replace(node, value=value.targets[0])
        return assignment(expressions, inner) + assignment(expressions, outer)
    scope = expressions.scope
    scope.assigning = frozenset(filter(None, map(root_name, targets)))
    if len(targets) > 1:
        return _several(expressions, node)
    if is_deletion(node):
        return store_into(expressions, node, targets[0], None)
    result = expressions.value(value)
    if node.span in scope.usage.settings.spans:
        setting = _as_setting(scope, node, result)
        is_number = result.kind.type is Type.INT and result.kind.is_scalar
        if is_number and setting.kind == FLOAT and scope.usage.settings.is_meant_as_count(node):
            return _asserted_count(expressions, node, result)
        result = setting
    return _one(expressions, node, targets[0], result)


def _require_fixed_indices(scope: Scope, node: tree.Assign) -> None:
    """Octave works out the targets' indices before all else, and Python after the value."""
    changed = set(map(root_name, targets_in(node.value)))
    for target in node.targets:
        indices = (arg for step in tree.walk(target) for arg in getattr(step, "args", ()))
        read = names_read(*indices)
        if read & changed:
            raise Refusal("an index that depends on another target of the same assignment")
        changed.add(root_name(target))
        called = set(filter(scope.module.defines, read))
        if called and called & names_read(node.value) & keeping_state(scope.module.sources):
            raise Refusal("a call that changes a global, in both an index and the value")


def _as_setting(scope: Scope, node: tree.Assign, value: Code) -> Code:
    """``value``, with nothing known that would be untrue of another number in its place."""
    if value.kind.type not in (Type.INT, Type.FLOAT):
        return value
    if not value.kind.is_scalar:
        numbers = Code(value.node, value.kind.of(Type.FLOAT))
        # Fractions make floats by themselves. Should they be edited away, later code would cast.
        is_plain = _has_fraction(node.value) and FloatSettings() not in scope.decisions
        is_part = isinstance(node.targets[0], tree.Index)
        return numbers if is_plain or is_part else with_floats(numbers)
    is_whole = value.kind.type is Type.INT or value.kind.is_whole
    if is_whole and scope.usage.settings.is_count(node):
        return as_int(value)
    name = root_name(node.targets[0]) or ""
    if is_whole and scope.usage.compounds(name, by_adding=False):
        # An integer would wrap round, or never overflow. Nobody edits the 1 that starts a product.
        if value.number in (0, 1):
            return Code(node_of(float(value.number)), FLOAT)
        return code("float({})", value, kind=FLOAT, has_floats=True)
    return Code(value.node, FLOAT)


def _asserted_count(expressions: Expressions, node: tree.Assign, value: Code) -> list[ast.stmt]:
    """One assertion reads better than rounding at each use."""
    steps = _one(expressions, node, node.targets[0], value)
    name = root_name(node.targets[0]) or ""
    return [*steps, statement("assert isinstance({}, int)", source_name(name))]


def _has_fraction(node: tree.Expression) -> bool:
    numbers = (each.value for each in tree.walk(node) if isinstance(each, tree.Number))
    return any(isinstance(number, float) and number % 1 for number in numbers)


def decide_on_settings(scope: Scope, script: list[ast.stmt]) -> None:
    """One ``dtype=float`` where an array is written out reads better than casts at its uses."""
    assignments = (node for node in tree.walk(scope.node) if isinstance(node, tree.Assign))
    settings = (node.value for node in assignments if node.span in scope.usage.settings.spans)
    if not any(_has_fraction(x) and tree.Matrix in map(type, tree.walk(x)) for x in settings):
        return
    for node in ast.walk(ast.Module(script, [])):
        match node:
            case ast.Call(ast.Attribute(_, "astype"), [ast.Name("float")]) | ast.Call(
                ast.Name("float"), [ast.Subscript()]
            ):
                scope.decisions.add(FloatSettings())


def _one(
    expressions: Expressions, node: tree.Assign, target: tree.Expression, value: Code
) -> list[ast.stmt]:
    if isinstance(target, tree.Ignored):
        return [ast.Expr(value.node)]
    if isinstance(target, tree.Name):
        step = bind(expressions.scope, node, target.id, value)
        return [] if _is_self_assignment(step) else [step]
    return store_into(expressions, node, target, value)


def _is_self_assignment(step: ast.stmt) -> bool:
    """``x = x``, which is what ``x = x(:)`` and ``x = x'`` come to for a vector."""
    match step:
        case ast.Assign([SourceName(id=target)], SourceName(id=source)):
            return target == source
    return False


def _several(expressions: Expressions, node: tree.Assign) -> list[ast.stmt]:
    """``[a, b] = f(x)``"""
    scope, targets = expressions.scope, node.targets
    live = scope.liveness.after.get(node.span, frozenset())
    may_drop = scope.function and (scope.function.outputs or not node.prints)  # or it is shown
    unused = frozenset(
        k
        for k, target in enumerate(targets)
        if isinstance(target, tree.Ignored)
        or (may_drop and isinstance(target, tree.Name) and target.id not in live)
    )
    result = expressions.outputs(node.value, len(targets), unused)
    if is_spread(result):
        assert isinstance(result.node, ast.Starred)
        kinds: Sequence[Kind] = [result.kind] * len(targets)
        result = code("{}[:{}]", result.node.value, len(targets), shared=True)
    elif result.kind.type is not Type.OUTPUTS or len(result.kind.items) < len(targets):
        raise Refusal(f"taking {len(targets)} values from `{result}`")
    else:
        kinds = result.kind.items
    wanted = [k for k in range(len(targets)) if k not in unused] or [0]
    are_distinct = len({root_name(targets[k]) for k in wanted}) == len(wanted)
    for order in (wanted, wanted[::-1]) if are_distinct and _only_computes(node) else (wanted,):
        if result.parts and not _reads_earlier_target(targets, result.parts, order):
            return [s for k in order for s in _one(expressions, node, targets[k], result.parts[k])]
    if result.parts:
        parts = result.parts[: len(targets)]
        owners = frozenset().union(*(part.owners for part in parts if part.shared))
        result = replace(tuple_code(*parts), shared=bool(owners), viewed=owners)
        kinds = kinds[: len(targets)]
    return _unpacked(expressions, node, result, kinds)


def _only_computes(node: tree.Assign) -> bool:
    """Whether it is like ``[x, order] = sort(x)``, whose outputs may be worked out in any order."""
    parts = [*node.targets, *getattr(node.value, "args", ())]
    return all(isinstance(part, tree.Name | tree.Number | tree.String) for part in parts)


def _reads_earlier_target(
    targets: tuple[tree.Expression, ...], parts: tuple[Code, ...], wanted: list[int]
) -> bool:
    """Whether assigning the outputs in turn would change what a later one reads."""
    return any(
        root_name(targets[earlier]) in variables_in(parts[later].node)
        for earlier, later in combinations(wanted, 2)
    )


def _unpacked(
    expressions: Expressions, node: tree.Assign, result: Code, kinds: Sequence[Kind]
) -> list[ast.stmt]:
    """Unpack straight into the targets, and through a temporary where a target needs more."""
    scope = expressions.scope
    names: list[ast.expr] = []
    copies: list[ast.stmt] = []
    after: list[ast.stmt] = []
    for target, kind in zip(node.targets, kinds, strict=False):
        if isinstance(target, tree.Ignored):
            names.append(ast.Name("_"))
            continue
        temporary = scope.unused_name(f"output{len(names) + 1}")
        name = target.id if isinstance(target, tree.Name) else temporary
        names.append(source_name(name))
        site = AliasSite(node.span, name)
        kept(scope, site, replace(result, kind=kind))  # records aliases
        has_floats = result.has_floats and not result.parts
        value = Code(source_name(name), kind, shared=result.shared, has_floats=has_floats)
        if name == temporary and MustCopy(site) in scope.decisions:
            # It may be a view of what an earlier target overwrites.
            copies.append(statement("{} = {}", value, unshared(scope, value)))
            value = replace(value, shared=False)
        after += _one(expressions, node, target, value)
    spare = len(kinds) - len(names)
    names += [ast.Name("_")] * spare if spare < 3 else [ast.Starred(ast.Name("_"))]
    return [statement("{} = {}", ast.Tuple(names), result), *copies, *after]
