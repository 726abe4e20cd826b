"""Loops. A body is translated again until the kinds at its start no longer change."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pyported.migrate.kinds import EMPTY, TEXT, UNKNOWN, Form, Kind, Property, Type, join_all
from pyported.migrate.trace.nodes import Loop, replaced_in, root_name, stored_in, targets_in
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.usage import only_accumulates
from pyported.migrate.translate.emit import flow, sharing
from pyported.migrate.translate.emit.assigning import bind
from pyported.migrate.translate.emit.code import (
    Code,
    code,
    constant,
    plus,
    source_name,
    split_constant,
    statement,
)
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.flow import Path
from pyported.migrate.translate.emit.ops.convert import require_rank
from pyported.migrate.translate.emit.ops.operators import transposed
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.python.comments import with_body
from pyported.migrate.translate.emit.scope import Binding, Bindings, Scope
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree

if TYPE_CHECKING:
    from pyported.migrate.translate.emit.statements import Statements

# Kinds only ever widen, so a few rounds settle them unless a value nests inside itself.
_MOST_ROUNDS = 8
# Each level may double the work, and Python itself allows only 20 nested blocks.
MAX_LOOP_DEPTH = 10


@dataclass
class Jumps:
    """The paths that leave one loop early, and those that start its next round early."""

    breaks: list[Path] = field(default_factory=list)
    continues: list[Path] = field(default_factory=list)


@dataclass
class _Header:
    target: ast.expr
    values: Code
    bindings: Bindings


def translate_loop(statements: Statements, node: Loop, out: list[ast.stmt]) -> None:
    scope = statements.scope
    if len(scope.loops) >= MAX_LOOP_DEPTH:
        raise Refusal(f"loops nested more than {MAX_LOOP_DEPTH} deep")
    outer_preallocated = scope.preallocated
    _prepare_arrays(statements.expressions, node, out)
    header = _header(statements.expressions, node) if isinstance(node, tree.For) else None
    if header and isinstance(header.target, ast.Name):
        _empty_counter(scope, node, out)
    entry, live = Path(out, dict(scope.bindings)), scope.liveness.at_head[node.span]
    head, returns = entry.bindings, len(statements.returns)
    scope.loops.append(node)
    for _ in range(_MOST_ROUNDS):
        del statements.returns[returns:]
        statements.jumps.append(Jumps())
        loop, repeats = _round(statements, node, head, header)
        jumps = statements.jumps.pop()
        repeats += jumps.continues
        states = [head, *(path.bindings for path in repeats + jumps.breaks)]
        before, head = head, flow.met(states, live, mark_partial=False)
        if all(before.get(name) == head.get(name) for name in live):
            break
    else:
        raise Refusal("a loop in which a variable keeps changing its type")
    scope.loops.pop()
    scope.preallocated = outer_preallocated
    for path in repeats + jumps.breaks:
        flow.align(scope, path, head, live)
    from_zero = {n for n in live & entry.bindings.keys() if entry.bindings[n].kind.is_scalar}
    flow.align(
        scope,
        entry,
        head,
        live - {n for n in from_zero if only_accumulates(n, node) and not entry.bindings[n].offset},
    )
    loop.body = with_body(loop.body)
    out.append(loop)
    is_endless = (
        isinstance(loop, ast.While) and isinstance(loop.test, ast.Constant) and loop.test.value
    )
    scope.bindings, statements.reachable = dict(head), bool(jumps.breaks) or not is_endless


def _empty_counter(scope: Scope, loop: Loop, out: list[ast.stmt]) -> None:
    """A loop with no rounds leaves its counter empty in Octave, and unset in Python."""
    if not (isinstance(loop, tree.For) and scope.function and (name := root_name(loop.target))):
        return
    returned = scope.seen(scope.function, f"={name}")
    if returned and returned.has(Property.NO_ELEMENTS):
        out.append(statement("{} = np.array([])", source_name(name)))


def _round(
    statements: Statements, node: Loop, head: Bindings, header: _Header | None
) -> tuple[ast.For | ast.While, list[Path]]:
    """The loop, and the path from the end of its body."""
    scope = statements.scope
    scope.bindings = dict(head)
    test = constant(True)
    if isinstance(node, tree.While):
        with scope.collecting(None):
            test = statements.expressions.condition(node.test)
    body, end = statements.path(node.body, scope.bindings | (header.bindings if header else {}))
    if isinstance(node, tree.DoUntil) and end:
        with scope.collecting(body):
            until = statements.expressions.condition(node.test)
        leaving: list[ast.stmt] = [ast.Break()]
        body.append(ast.If(until.node, leaving, []))
        statements.jumps[-1].breaks.append(Path(leaving, dict(end.bindings)))
    if header:
        return ast.For(header.target, header.values.node, body, [], lineno=0), [end] if end else []
    return ast.While(constant(True).node if test.number else test.node, body, []), [
        end
    ] if end else []


def _header(expressions: Expressions, node: tree.For) -> _Header:
    scope, values = expressions.scope, expressions.value(node.values)
    match node.target:
        case tree.Name(name):
            pass
        case tree.Matrix(((tree.Name(value), tree.Name(key)),)) if values.kind.type is Type.STRUCT:
            item = Binding(
                scope.seen_anywhere(value) or join_all(k for _, k in values.kind.fields) or UNKNOWN
            )
            target = ast.Tuple([source_name(key), source_name(value)])
            return _Header(target, code("{}.items()", values), {key: Binding(TEXT), value: item})
        case _:
            raise Refusal("a loop whose variable is not a plain name")
    if values.kind.type is Type.UNKNOWN:
        values = values.having(scope.seen(node, name) or UNKNOWN)
        values = values.having(
            values.kind.shaped(Form.ROW if values.kind.is_scalar else Form.MATRIX)
        )
    if name not in scope.liveness.in_body[node.span] | scope.liveness.after[node.span]:
        values, _, _ = _items(values, from_zero=True)
        return _Header(ast.Name("_"), values, {})

    def is_handle(variable: str) -> bool:
        return variable in scope.bindings and scope.bindings[variable].kind.type is Type.HANDLE

    if values.shared and names_read(node.values) & stored_in(node):
        values = sharing.copied(scope, values)
    values, kind, offset = _items(values, scope.usage.subscripts_with(name, node, is_handle))
    if kind.rank and kind.is_number and name in scope.usage.stored:
        values = code("{}.copy()", values)
    return _Header(source_name(name), values, {name: Binding(kind, offset)})


def _items(values: Code, from_zero: bool) -> tuple[Code, Kind, int]:
    """What Python goes through, the kind of each item, and by how much the items fall short."""
    kind = require_rank(values).kind
    one = kind.shaped(Form.SCALAR)
    if kind.form is Form.ROW and (steps := steps_of(values)):
        lowest = steps.start if steps.step > 0 else plus(steps.stop, 1)
        offset = int(from_zero and (lowest.number is None or lowest.number > 0))
        return steps.shifted(constant(offset), -1).written("range"), one, offset
    if kind.type is Type.CELL and kind.form in (Form.ROW, Form.EMPTY):
        single = Kind(Type.CELL, Form.ROW, item=kind.item)
        return code("([item] for item in {})", values), single, 0
    if kind.form in (Form.ROW, Form.EMPTY):
        if values.parts and not from_zero:
            return Code(ast.List([part.node for part in values.parts])), one, 0
        offset = int(from_zero and kind.type is Type.INT and split_constant(values.node)[1] == 1)
        return plus(values, -offset) if offset else values, one, offset
    if kind.form is Form.MATRIX and kind.is_number:
        return transposed(values), kind.shaped(Form.COLUMN), 0
    if kind.rank < 2:
        return code("[{}]", values), kind, 0  # Octave goes through columns, and here is just one
    raise Refusal(f"a loop over `{values}`")


def _prepare_arrays(expressions: Expressions, node: Loop, out: list[ast.stmt]) -> None:
    """Make the arrays that the loop fills, at their full size if that is known."""
    scope = expressions.scope
    made: list[ast.stmt] = []
    for name, store, bounds in _filled_arrays(node, {}, replaced_in(node)):
        binding, seen = scope.bindings.get(name), scope.seen(store, name)
        is_new = binding is None or (binding.kind.form is Form.EMPTY and binding.kind.is_number)
        if (
            is_new
            and seen
            and seen.type in (Type.FLOAT, Type.COMPLEX)
            and _only_subscripted(name, node)
        ):
            if binding is None and scope.loops:
                continue  # an outer loop would come round to make it again
            sizes = (tree.Number("1"), *bounds) if len(bounds) == 1 else bounds
            zeros = expressions.value(tree.Index(tree.Name("zeros"), sizes, span=node.span))
            if not zeros.kind.is_scalar:
                made.append(bind(scope, node, name, zeros))
                scope.preallocated |= {name}
    for name in sorted(stored_in(node) - scope.bindings.keys()):
        if scope.decided("create", node.span, name):
            made.append(bind(scope, node, name, code("np.array([])", kind=EMPTY)))
    out += made


def _filled_arrays(
    node: tree.Statement, bounds: dict[str, tree.Expression], changing: set[str]
) -> Iterator[tuple[str, tree.Assign, tuple[tree.Expression, ...]]]:
    """Assignments such as ``A(i, j) = ...`` that run for every ``i = 1:m`` and ``j = 1:n``."""
    match node:
        case tree.For(tree.Name(counter), tree.Range(tree.Number("1"), None, stop), body):
            jumps = (tree.Break, tree.Continue, tree.Return)
            if names_read(stop) & changing or any(isinstance(n, jumps) for n in tree.walk(node)):
                return
            for inner in body:
                yield from _filled_arrays(inner, bounds | {counter: stop}, changing)
        case tree.Assign((tree.Index(tree.Name(name), args),), "=") if name not in changing:
            sizes = [
                bounds.get(arg.id)
                if isinstance(arg, tree.Name)
                else arg
                if arg == tree.Number("1")
                else None
                for arg in args
            ]
            if all(sizes):
                yield name, node, tuple(filter(None, sizes))


def _only_subscripted(name: str, loop: Loop) -> bool:
    """Whether the loop cannot tell how large ``name`` is so far, and stores to it in one place."""
    uses = [
        node
        for node in tree.walk(loop)
        if isinstance(node, tree.Index) and node.base == tree.Name(name)
    ]
    plain = all(not isinstance(n, tree.End | tree.Colon) for use in uses for n in tree.walk(use))
    stores = {target for target in targets_in(loop) if root_name(target) == name}
    return (
        plain
        and len(stores) == 1
        and len(uses) == sum(n == tree.Name(name) for n in tree.walk(loop))
    )
