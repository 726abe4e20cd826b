"""Loops. A body is translated again until the bindings at its head reach a fixed point."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pyported.migrate.kinds import TEXT, UNKNOWN, Form, Kind, Property, Type, join_all
from pyported.migrate.trace.nodes import Loop, stored_in
from pyported.migrate.translate.analysis import aliasing, index_bases
from pyported.migrate.translate.analysis.bindings import AliasSite, Binding, Bindings, merged
from pyported.migrate.translate.analysis.decisions import CreateBeforeLoop
from pyported.migrate.translate.analysis.preallocation import (
    Extension,
    arrays_to_extend,
    arrays_to_preallocate,
)
from pyported.migrate.translate.analysis.usage import only_accumulates
from pyported.migrate.translate.emit import characters, growing, orientation, unmade
from pyported.migrate.translate.emit.code import (
    Code,
    JoinedSteps,
    Steps,
    call_code,
    code,
    constant,
    empty_array,
    list_code,
    plus,
    source_name,
    split_constant,
    statement,
)
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.flow import FlowPath, FlowWalker, Jumps
from pyported.migrate.translate.emit.ops.convert import require_rank
from pyported.migrate.translate.emit.ops.operators import binary, transposed
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.variables import bind, copied, in_storage_type, kept, unshared
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree
from pyported.syntax.tree import root_name

# Kinds only ever widen, so a few rounds settle them unless a value nests inside itself.
_MOST_ROUNDS = 8
# Each level may double the work, and Python itself allows only 20 nested blocks.
MAX_LOOP_DEPTH = 10


class _Header(NamedTuple):
    """``for target in values``, and the variables that it binds."""

    target: ast.expr
    values: Code
    bindings: Bindings


def translate_loop(walker: FlowWalker, node: Loop, out: list[ast.stmt]) -> None:
    """Add the loop to ``out``, after whatever must be made or converted before it."""
    scope = walker.scope
    if len(scope.loops) >= MAX_LOOP_DEPTH:
        raise Refusal(f"loops nested more than {MAX_LOOP_DEPTH} deep")
    outer_preallocated = scope.preallocated
    existing = set(scope.bindings)
    out += _new_arrays(walker.expressions, node)
    unmade.mark(scope, scope.bindings.keys() - existing)
    lists = growing.begin_lists(scope, node, out)
    out += _extended_arrays(walker.expressions, node)
    header, emptying = None, []
    if isinstance(node, tree.For):
        header = _header(walker.expressions, node)
        emptying = _empty_counter(scope, node)
        out += emptying
    entry, live = FlowPath(out, dict(scope.bindings)), scope.liveness.at_head[node.span]
    scope.loops.append(node)
    loop, head, jumps = _settled_loop(walker, node, header)
    scope.loops.pop()
    scope.preallocated = outer_preallocated
    for path in jumps.continues + jumps.breaks:
        walker.align(path, head, live)
    # A total may start as a plain number, as NumPy broadcasts that to the shape of what is added.
    totals = {
        name
        for name, binding in entry.bindings.items()
        if name in live and binding.kind.is_scalar and not binding.offset
        if only_accumulates(name, node)
    }
    scope.bindings = dict(entry.bindings)
    ends = [path.bindings for path in jumps.continues + jumps.breaks]
    made = unmade.sure_to_be_made(walker.expressions, node, ends)
    walker.align(entry, head, live - totals)
    joins = list(growing.joined_once(scope, node, loop, out))
    out += [loop, *joins, *growing.end_lists(scope, node, lists, loop, head)]
    is_endless = isinstance(loop, ast.While) and bool(Code(loop.test).number)
    scope.bindings, walker.reachable = dict(head), bool(jumps.breaks) or not is_endless
    unmade.mark(scope, made, is_unmade=False)
    for name in header.bindings.keys() & head if header and emptying else ():
        scope.bindings[name] = replace(head[name], kind=replace(head[name].kind, nullable=True))


def _settled_loop(
    walker: FlowWalker, node: Loop, header: _Header | None
) -> tuple[ast.For | ast.While, Bindings, Jumps]:
    """The loop, the bindings that hold before every round, and the paths out of its body."""
    head, returns = dict(walker.scope.bindings), len(walker.returns)
    live = walker.scope.liveness.at_head[node.span]
    for _ in range(_MOST_ROUNDS):
        del walker.returns[returns:]
        loop, jumps = _round(walker, node, head, header)
        ends = [path.bindings for path in jumps.continues + jumps.breaks]
        before, head = head, merged([head, *ends], live, mark_unset=False)
        if all(before.get(name) == head.get(name) for name in live):
            return loop, head, jumps
    raise Refusal("a loop in which a variable keeps changing its type")


def _round(
    walker: FlowWalker, node: Loop, head: Bindings, header: _Header | None
) -> tuple[ast.For | ast.While, Jumps]:
    """The loop as translated from ``head``. The end of its body counts as a ``continue``."""
    scope, test = walker.scope, constant(True)
    scope.bindings = dict(head)
    walker.jumps.append(Jumps())
    if isinstance(node, tree.While):
        with scope.collecting(None):
            condition = walker.expressions.condition(node.test)
        test = test if condition.number else condition
    body, end = walker.path(node.body, scope.bindings | (header.bindings if header else {}))
    jumps = walker.jumps.pop()
    if end:
        jumps.continues.insert(0, end)
    if end and isinstance(node, tree.DoUntil):
        with scope.collecting(body):
            until = walker.expressions.condition(node.test)
        leaving: list[ast.stmt] = [ast.Break()]
        body.append(ast.If(until.node, leaving, []))
        jumps.breaks.append(FlowPath(leaving, dict(end.bindings)))
    if header:
        return ast.For(header.target, header.values.node, body, []), jumps
    return ast.While(test.node, body, []), jumps


def _empty_counter(scope: Scope, loop: tree.For) -> list[ast.stmt]:
    """A loop with no rounds leaves its counter empty in Octave, and unset in Python."""
    name = root_name(loop.target)
    returned = scope.seen(scope.function, f"={name}") if scope.function else None
    is_stale = name in scope.bindings and name in scope.liveness.after[loop.span]
    if name and (is_stale or (returned and returned.has(Property.NO_ELEMENTS))):
        scope.bindings.pop(name, None)
        return [statement("{} = np.array([])", source_name(name))]
    return []


def _header(expressions: Expressions, node: tree.For) -> _Header:
    scope, values = expressions.scope, expressions.value(node.values)
    characters.inspect(scope, node.values, values)
    orientation.observe(scope, [node.values], if_empty=False)
    match node.target:
        case tree.Name(name):
            return _counter_header(scope, node, name, values)
        case tree.Matrix(((tree.Name(value), tree.Name(key)),)) if values.kind.type is Type.STRUCT:
            kind = scope.seen_anywhere(value) or join_all(k for _, k in values.kind.fields)
            target = ast.Tuple([source_name(key), source_name(value)])
            bindings = {key: Binding(TEXT), value: Binding(kind or UNKNOWN)}
            values, bindings[value] = _shared_with(scope, node, value, values, bindings[value])
            return _Header(target, code("{}.items()", values), bindings)
    raise Refusal("a loop whose variable is not a plain name")


def _counter_header(scope: Scope, node: tree.For, name: str, values: Code) -> _Header:
    if values.kind.type is Type.UNKNOWN:
        item = scope.seen(node, name) or UNKNOWN
        values = values.having(item.shaped(Form.ROW if item.is_scalar else Form.MATRIX))
    if values.shared and values.owners & (stored_in(node) | scope.declared.keys()):
        values = copied(scope, values)
    if name not in scope.liveness.in_body[node.span] | scope.liveness.after[node.span]:
        return _Header(ast.Name("_"), _iterable(values, from_zero=True)[0], {})
    from_zero = index_bases.loop_counts_from_zero(scope, node, name)
    counter = _iterable(values, from_zero)[1]
    if counter.kind.rank and counter.kind.is_number:
        values = in_storage_type(scope, name, values)
    values, counter = _shared_with(scope, node, name, values, counter)
    return _Header(source_name(name), _iterable(values, from_zero)[0], {name: counter})


def _shared_with(
    scope: Scope, node: tree.For, name: str, values: Code, counter: Binding
) -> tuple[Code, Binding]:
    """The loop's variable holds parts of ``values``, which are copied if either is changed."""
    if not aliasing.is_mutable(counter.kind):
        return values, counter
    own, sites = kept(scope, AliasSite(node.span, name), values)
    if own is not values:
        return unshared(scope, values), counter
    return values, replace(counter, aliases=sites, item_aliases=sites)


def _iterable(values: Code, from_zero: bool) -> tuple[Code, Binding]:
    """What Python iterates over for the columns of ``values``, and the loop variable's binding."""
    kind = require_rank(values).kind
    if kind.form is Form.ROW and (steps := steps_of(values)):
        return _over_ranges([steps], kind, from_zero)
    if kind.form is Form.ROW and kind.type is Type.INT and isinstance(values.origin, JoinedSteps):
        return _over_ranges(values.origin.ranges, kind, from_zero)
    if kind.form in (Form.ROW, Form.EMPTY):
        return _row_iterable(values, from_zero)
    if kind.form is Form.MATRIX and kind.is_number:
        return transposed(values), Binding(kind.shaped(Form.COLUMN))
    if kind.rank < 2:
        return code("[{}]", values), Binding(kind)  # a single column, so a single round
    raise Refusal(f"a loop over `{values}`")


def _over_ranges(ranges: Sequence[Steps], kind: Kind, from_zero: bool) -> tuple[Code, Binding]:
    lowest = (steps.start if steps.step > 0 else plus(steps.stop, 1) for steps in ranges)
    offset = int(from_zero and all(each.number is None or each.number > 0 for each in lowest))
    written = [steps.shifted(constant(offset), -1).written("range") for steps in ranges]
    joined = list_code(*(ast.Starred(each.node) for each in written))
    return joined if written[1:] else written[0], Binding(kind.shaped(Form.SCALAR), offset)


def _row_iterable(values: Code, from_zero: bool) -> tuple[Code, Binding]:
    kind = values.kind
    if kind.type is Type.CELL:
        one_cell = Kind(Type.CELL, Form.ROW, item=kind.item)
        return code("([item] for item in {})", values), Binding(one_cell)
    item = kind.shaped(Form.SCALAR)
    if values.parts and not from_zero:
        return list_code(*values.parts), Binding(item)
    if from_zero and kind.type is Type.INT and split_constant(values.node)[1] == 1:
        return plus(values, -1), Binding(item, offset=1)
    return values, Binding(item)


def _extended(array: Code, steps: Steps, extension: Extension) -> ast.stmt:
    sizes = [constant(0)] * array.kind.rank
    sizes[extension.axis] = plus(steps.stop, extension.offset - 1)
    step = statement("{} = {}", array, call_code("_grow", array, *sizes))
    if extension.is_adjacent:
        return step
    has_rounds = binary(">=", plus(steps.stop, -1), steps.start)
    return step if has_rounds.number else ast.If(has_rounds.node, [step], [])


def _new_arrays(expressions: Expressions, node: Loop) -> list[ast.stmt]:
    """Make the arrays that the loop fills, at their full size if that is known."""
    scope, made = expressions.scope, []
    # A handler would find the whole array, though an error had ended the loop.
    for name, sizes in () if scope.tries else arrays_to_preallocate(scope, node).items():
        zeros = expressions.value(tree.Index(tree.Name("zeros"), sizes, span=node.span))
        if not zeros.kind.is_scalar:
            made.append(bind(scope, node, name, zeros))
            scope.preallocated |= {name}
    for name in sorted(stored_in(node) - scope.bindings.keys()):
        is_logical = CreateBeforeLoop(node.span, name, is_logical=True) in scope.decisions
        if is_logical or CreateBeforeLoop(node.span, name) in scope.decisions:
            made.append(bind(scope, node, name, empty_array(is_logical)))
    return made


def _extended_arrays(expressions: Expressions, node: Loop) -> list[ast.stmt]:
    """Give their final size to the arrays that the loop lengthens in every round."""
    scope, steps_before = expressions.scope, []
    for extension in () if scope.tries else arrays_to_extend(scope, node):
        assert isinstance(node, tree.For)
        if steps := steps_of(expressions.value(node.values)):
            steps_before.append(_extended(scope.read(extension.name), steps, extension))
            scope.preallocated |= {extension.name}
    return steps_before
