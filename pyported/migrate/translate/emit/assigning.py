"""Assignments to whole variables."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.kinds import UNKNOWN, Form, Kind, Property, Type
from pyported.migrate.trace.nodes import root_name
from pyported.migrate.translate.emit import sharing
from pyported.migrate.translate.emit.code import (
    OWN,
    Code,
    code,
    plus,
    source_name,
    split_constant,
    statement,
    tuple_code,
    variables_in,
)
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.ops.convert import as_float, as_int, in_form
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.scope import Binding, Scope
from pyported.migrate.translate.emit.storing import store_into
from pyported.migrate.translate.emit.widening import widened
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree

_DELETING = (tree.Matrix(()), tree.String(""), tree.String("", '"'))


def assignment(expressions: Expressions, node: tree.Assign) -> list[ast.stmt]:
    targets, value = node.targets, node.value
    if node.op != "=":
        value = tree.Binary(node.op[:-1], targets[0], value, span=node.span)
    if isinstance(value, tree.AssignExpression):
        inner = tree.Assign(value.targets, value.op, value.value, span=value.span)
        return assignment(expressions, inner) + assignment(
            expressions, replace(node, value=value.targets[0])
        )
    scope = expressions.scope
    scope.assigning = set(filter(None, map(root_name, targets)))
    if len(targets) > 1:
        return _several(expressions, node)
    if value in _DELETING and isinstance(targets[0], tree.Index):
        return store_into(expressions, node, targets[0], None)
    return _one(expressions, node, targets[0], expressions.value(value))


def _one(
    expressions: Expressions, node: tree.Assign, target: tree.Expression, value: Code
) -> list[ast.stmt]:
    if isinstance(target, tree.Ignored):
        return [ast.Expr(value.node)]
    if isinstance(target, tree.Name):
        step = bind(expressions.scope, node, target.id, value)
        return [] if _is_idle(step) else [step]
    return store_into(expressions, node, target, value)


def _is_idle(step: ast.stmt) -> bool:
    """``x = x``, which is what ``x = x(:)`` and ``x = x'`` come to for a vector."""
    match step:
        case ast.Assign([ast.Name(target)], ast.Name(source)):
            return target == source
    return False


def bind(scope: Scope, node: tree.Node, name: str, value: Code) -> ast.stmt:
    """``name = value``"""
    if name in scope.declared:
        value = in_form(value, scope.declared[name])
        value = (
            as_int(value)
            if scope.declared[name].type is Type.INT and value.kind.is_scalar
            else value
        )
        value = (
            as_float(value)
            if value.kind.rank and scope.declared[name].type is Type.FLOAT
            else value
        )
        scope.bindings[name] = Binding(scope.declared[name])
        is_shared = value.shared and sharing.can_change(value)
        return statement(
            "{} = {}", source_name(name), sharing.copied(scope, value) if is_shared else value
        )
    value = value.having(_refined(scope, node, name, value)) if not value.parts else value
    was = scope.bindings.get(name)
    value = widened(scope, name, value, is_new=was is None or was.kind.is_scalar)
    kind, offset = value.kind, 0
    if _is_count(scope, node, name, kind):
        value = as_int(value)
    if _counts_from_zero(scope, name, value):
        steps = steps_of(value)
        value = (
            steps.shifted(code("1"), -1).written(form=kind.form)
            if steps
            else plus(as_int(value), -1)
        )
        offset = 1
    if value.number == 0 and scope.usage.assignments[name] > 1:
        value = value.having(replace(value.kind, data_dependent=True))
    value, sites = sharing.share(scope, (node.span, name), value)
    own = frozenset() if isinstance(value.node, ast.List | ast.Dict) else sites
    scope.bindings[name] = Binding(value.kind, offset, shares=own, holds=sites)
    # A number's place may be taken by an array, which "+=" would change for all who hold it.
    may_be_shared = (
        scope.function and value.kind.type is not Type.INT and name in scope.usage.aliased
    )
    return _written(name, value, in_place=not may_be_shared)


def _refined(scope: Scope, node: tree.Node, name: str, value: Code) -> Kind:
    """The kind of ``value``, with the gaps filled from the trace."""
    kind, seen = value.kind, scope.seen(node, name)
    if kind.type is Type.UNKNOWN and not seen:
        return scope.seen_anywhere(name) or kind  # the line never ran, so go by the others
    if kind.type is Type.NOTHING and not seen:
        raise Refusal(f"assigning `{value}`, which gives no value")
    if not seen:
        return kind
    if kind.type in (Type.UNKNOWN, Type.NOTHING):
        ranks = {each.rank for each in scope.each_seen(node, name)}
        return (
            seen.shaped(Form.ANY) if len(ranks) > 1 and seen.is_number and scope.is_free else seen
        )
    if kind.type is Type.STRUCT == seen.type:
        return replace(kind, fields=tuple((dict(seen.fields) | dict(kind.fields)).items()))
    if kind.type is Type.CELL == seen.type and (kind.item or UNKNOWN).type is Type.UNKNOWN:
        return replace(kind, item=seen.item, items=kind.items or seen.items)
    if kind.is_vector and {each.form for each in scope.each_seen(node, name)} - {Form.SCALAR} == {
        seen.form
    }:
        # One function may serve for both rows and columns.
        return replace(kind, form=seen.form) if seen.is_vector else kind
    if kind.is_number and seen.is_scalar and kind.rank and not kind.data_dependent:
        return replace(kind, properties=kind.properties | {Property.ONE_ELEMENT})
    return kind


def _is_count(scope: Scope, node: tree.Node, name: str, kind: Kind) -> bool:
    """Whether a float is better made an integer here than at each of its uses."""
    if kind.type is not Type.FLOAT or not kind.is_scalar or kind.nullable:
        return False
    seen = scope.seen(node, name)
    was_whole = seen is not None and not seen.has(Property.FRACTION, Property.INFINITE)
    return (
        name in scope.usage.counts if kind.is_whole else was_whole and name in scope.usage.indices
    )


def _counts_from_zero(scope: Scope, name: str, value: Code) -> bool:
    """Whether ``name`` is only an index, and is simpler for counting from 0."""
    is_output = scope.function is not None and name in scope.function.outputs
    if is_output or not value.kind.is_number or value.kind.type is Type.BOOL:
        return False
    steps = steps_of(value)
    is_setting = value.number is not None and scope.usage.assignments[name] == 1
    if split_constant(steps.start.node if steps else value.node)[1] < 1 or is_setting:
        return False
    return not scope.decided("from one", name) and scope.usage.only_indexes(name)


def _written(name: str, value: Code, in_place: bool) -> ast.stmt:
    match value.node:
        case ast.Lambda(arguments, body):
            return ast.FunctionDef(OWN + name, arguments, [ast.Return(body)], [], lineno=0)
        case ast.BinOp(ast.Name(left), op, right) if left == OWN + name and (
            value.kind.is_scalar or value.kind.type is Type.TEXT
        ):
            if in_place and not isinstance(op, ast.MatMult):
                return ast.AugAssign(source_name(name), op, right)
    return statement("{} = {}", source_name(name), value)


def _several(expressions: Expressions, node: tree.Assign) -> list[ast.stmt]:
    """``[a, b] = f(x)``"""
    scope, targets = expressions.scope, node.targets
    live = scope.liveness.after.get(node.span, frozenset())
    unused = frozenset(
        k
        for k, target in enumerate(targets)
        if isinstance(target, tree.Ignored)
        or (scope.function and isinstance(target, tree.Name) and target.id not in live)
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
    if result.parts and not _reads_earlier_target(targets, result.parts, wanted):
        return [s for k in wanted for s in _one(expressions, node, targets[k], result.parts[k])]
    if result.parts:
        result = tuple_code(*result.parts[: len(targets)])
        kinds = kinds[: len(targets)]
    return _unpacked(expressions, node, result, kinds)


def _reads_earlier_target(
    targets: tuple[tree.Expression, ...], parts: tuple[Code, ...], wanted: list[int]
) -> bool:
    return any(
        root_name(targets[earlier]) in variables_in(parts[later].node)
        for later in wanted
        for earlier in wanted
        if earlier < later
    )


def _unpacked(
    expressions: Expressions, node: tree.Assign, result: Code, kinds: Sequence[Kind]
) -> list[ast.stmt]:
    """Unpack straight into the targets, and through a temporary where a target needs more."""
    scope = expressions.scope
    names: list[ast.expr] = []
    after: list[ast.stmt] = []
    for target, kind in zip(node.targets, kinds, strict=False):
        if isinstance(target, tree.Ignored):
            names.append(ast.Name("_"))
            continue
        name = (
            target.id
            if isinstance(target, tree.Name)
            else scope.unused_name(f"output{len(names) + 1}")
        )
        names.append(source_name(name))
        if result.shared:
            sharing.share(scope, (node.span, name), replace(result, kind=kind))
        after += _one(
            expressions, node, target, Code(source_name(name), kind, shared=result.shared)
        )
    spare = len(kinds) - len(names)
    names += [ast.Name("_")] * spare if spare < 3 else [ast.Starred(ast.Name("_"))]
    return [statement("{} = {}", ast.Tuple(names), result), *after]
