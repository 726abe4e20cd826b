"""An array that a loop lengthens is a list while the loop runs, so that no round copies it."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from pyported.migrate.kinds import FLOAT, Form, Kind, Type
from pyported.migrate.trace.nodes import Loop, stored_in
from pyported.migrate.translate.analysis import growth
from pyported.migrate.translate.analysis.bindings import Binding, Bindings
from pyported.migrate.translate.analysis.decisions import KeepAsArray
from pyported.migrate.translate.analysis.preallocation import arrays_to_extend
from pyported.migrate.translate.emit.code import Code, code, list_code, source_name, statement
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.flow import last_assignment
from pyported.migrate.translate.emit.ops.convert import with_floats
from pyported.migrate.translate.emit.python.comments import is_cell_mark
from pyported.migrate.translate.emit.python.nodes import SourceName, variables_in
from pyported.migrate.translate.emit.scope import GrowingList, Scope
from pyported.migrate.translate.emit.storing.store import written_items
from pyported.syntax import tree

_LOOK_BACK = 60  # statements, in search of the array's first value
_JOINS = ("np.vstack", "np.column_stack", "np.concatenate", "_stack_rows", "_stack_columns")
_EMPTIES = ("np.array([])", "np.empty((0, 0))")


def begin_lists(scope: Scope, loop: Loop, out: list[ast.stmt]) -> list[str]:
    """Make a list of each vector that ``loop`` lengthens by single numbers. Give their names."""
    names = []
    scope.appended_lines -= {node.span for node in tree.walk(loop)}  # from an earlier round
    scope.appended_lines |= growth.appended_lines(scope, loop)
    # After an error, a handler would find the list.
    vectors = {} if scope.tries or scope.cleanups else growth.growing_vectors(scope, loop)
    for name, form in vectors.items():
        if name in scope.preallocated or KeepAsArray(loop.span, name) in scope.decisions:
            continue
        start, items = _start(scope, name, out)
        length = _length(scope, name, items)
        appending = growth.appending_stores(scope, loop, growth.additions_to(name, loop), length)
        if not appending and any(each.name == name for each in arrays_to_extend(scope, loop)):
            continue  # one allocation serves
        _as_list(scope, name, out, start, items)
        before = scope.bindings[name]
        is_empty = before.kind.form is Form.EMPTY or before.kind.nullable
        kind = Kind(Type.FLOAT, form, data_dependent=before.kind.data_dependent, nullable=is_empty)
        scope.bindings[name] = Binding(kind, has_floats=True, may_be_unmade=before.may_be_unmade)
        scope.lists[name] = GrowingList(loop.span, appending, growth.reads_elements(loop, name))
        scope.preallocated |= {name}
        names.append(name)
    return names


def _length(scope: Scope, name: str, items: list[ast.expr] | None) -> int | None:
    """That of the vector before the loop, unless a reader may add to the numbers that set it."""
    if scope.bindings[name].kind.is_scalar:
        return 1
    assignments = (node for node in tree.walk(scope.node) if isinstance(node, tree.Assign))
    settings = (node for node in assignments if node.span in scope.usage.settings.spans)
    if items is None or (items and any(tree.Name(name) in node.targets for node in settings)):
        return None
    return len(items)


def _recent(out: list[ast.stmt]) -> list[ast.stmt]:
    """The last statements of this section. Another's variables are compared as they stand."""
    steps = takewhile(lambda step: not is_cell_mark(step), reversed(out[-_LOOK_BACK:]))
    return list(steps)[::-1]


def _start(
    scope: Scope, name: str, out: list[ast.stmt]
) -> tuple[ast.Assign | None, list[ast.expr] | None]:
    """The statement that wrote the vector out and its items, if a list would have served since."""
    for step in reversed(_recent(out)):
        if (items := written_items(step, Code(source_name(name)))) is not None:
            assert isinstance(step, ast.Assign)
            return step, items
        if not _only_reads_elements(step, name):
            break
    return None, None


def _only_reads_elements(step: ast.stmt, name: str) -> bool:
    match step:
        case ast.Assign([target], value) if name not in variables_in(target):
            reads = (x for x in ast.walk(value) if isinstance(x, ast.Subscript))
            known = [x.value for x in reads if Code(x.slice).number is not None]
            return all(use in known for use in _uses(value, name))
    returns = any(isinstance(node, ast.Return) for node in ast.walk(step))  # with every output
    return name not in variables_in(step) and not returns


def _uses(node: ast.AST, name: str) -> list[ast.AST]:
    return [x for x in ast.walk(node) if isinstance(x, SourceName) and x.id == name]


def _as_list(
    scope: Scope,
    name: str,
    out: list[ast.stmt],
    start: ast.Assign | None,
    items: list[ast.expr] | None,
) -> None:
    variable = scope.read(name)
    if start and items is not None:
        is_float = variable.has_floats and len(items) == 1 and "dtype" not in str(Code(start.value))
        values = [Code(item, FLOAT, has_floats=is_float) for item in items]
        start.value = list_code(*map(with_floats, values)).node
    else:
        template = "[{}]" if variable.kind.is_scalar else "list({})"
        step = _setting(out, name)
        value = Code(step.value, variable.kind, has_floats=variable.has_floats)
        step.value = code(template, with_floats(value)).node


def _setting(out: list[ast.stmt], name: str) -> ast.Assign:
    """A statement that gives ``name`` its present value, after which nothing has used it."""
    if not (step := last_assignment(_recent(out), name)):
        out.append(step := ast.Assign([source_name(name)], source_name(name)))
    return step


def added_to_list(expressions: Expressions, node: tree.Assign) -> list[ast.stmt] | None:
    """The statement for ``node``, if it adds a number to one of the scope's lists."""
    scope, added = expressions.scope, growth.addition(node)
    if not added or added.name not in scope.lists:
        return None
    name, items = added.name, scope.lists[added.name]
    variable, value = scope.read(name), expressions.value(added.value)
    kind = value.kind
    if kind.type not in (Type.INT, Type.FLOAT) or not kind.is_scalar or kind.nullable:
        scope.decisions.add(KeepAsArray(items.loop, name))
        return None
    value = with_floats(value) if items.is_read else value
    if added.position is None or node.span in items.appending:
        step = statement("{}.append({})", variable, value)
    else:
        [index] = expressions.subscripts(variable, (added.position,), may_extend=True)
        step = statement("_put({}, {}, {})", variable, index.code, value)
    scope.bindings[name] = Binding(replace(variable.kind, nullable=False), has_floats=True)
    return [step]


def end_lists(
    scope: Scope, loop: Loop, names: list[str], written: ast.stmt, inside: Bindings
) -> Iterator[ast.stmt]:
    """Make arrays of the lists again. ``written`` is the loop, with the bindings ``inside``."""
    for name in names:
        items, variable = scope.lists.pop(name), source_name(name)
        indices = (inside.get(each) for each in growth.index_variables(loop, name))
        are_numbers = all(x and x.kind.is_scalar and x.kind.type is not Type.BOOL for x in indices)
        if not (are_numbers and _serves_as_list(written, name)):
            scope.decisions.add(KeepAsArray(loop.span, name))
        if not scope.function or name in scope.liveness.after[loop.span]:
            options = "" if items.is_read and scope.function else ", dtype=float"
            yield statement(f"{{0}} = np.array({{0}}{options})", variable)


def _serves_as_list(loop: ast.stmt, name: str) -> bool:
    served = []
    for node in ast.walk(loop):
        match node:
            case ast.Subscript(array, index) if not isinstance(index, ast.Slice | ast.Tuple):
                served.append(array)
            case ast.Attribute(array, "append") | ast.Call(ast.Name("len" | "_put"), [array, *_]):
                served.append(array)
    return all(use in served for use in _uses(loop, name))


def joined_once(
    scope: Scope, loop: Loop, written: ast.stmt, out: list[ast.stmt]
) -> Iterator[ast.stmt]:
    """Where ``loop`` only joins blocks to an array, collect them. Gives the joins that follow it.

    ``out`` holds the statements before the loop.
    """
    if scope.tries or scope.cleanups or any(isinstance(x, ast.Return) for x in ast.walk(written)):
        return
    joins = list(_joins_in(written))
    for name in dict.fromkeys(name for name, *_ in joins):
        own = [each[1:] for each in joins if each[0] == name]
        functions = {str(Code(value.func)) for _, _, value in own}
        is_local = name not in scope.declared and name in scope.bindings
        if len(functions) > 1 or len(_uses(written, name)) > 2 * len(own) or not is_local:
            continue
        variable, function = source_name(name), functions.pop()
        for block, step, value in own:
            assert isinstance(value.args[0], ast.List)
            block[block.index(step)] = _collected(scope, loop, variable, value.args[0].elts[1:])
        first = _setting(out, name)
        passes_over_it = function.startswith("_") and str(Code(first.value)) in _EMPTIES
        first.value = (list_code() if passes_over_it else list_code(first.value)).node
        yield statement(f"{{0}} = {function}({{0}})", variable)


def _joins_in(loop: ast.stmt) -> Iterator[tuple[str, list[ast.stmt], ast.stmt, ast.Call]]:
    """Each ``x = np.vstack([x, ...])`` or the like: the name, its block, itself and its value."""
    fields = (getattr(node, field, None) for node in ast.walk(loop) for field in ("body", "orelse"))
    for block in (each for each in fields if isinstance(each, list)):
        for step in block:
            match step:
                case ast.Assign(
                    [SourceName(id=name)], ast.Call(join, [ast.List([SourceName() as old, *_])], [])
                ) if old.id == name and str(Code(join)) in _JOINS:
                    assert isinstance(step.value, ast.Call)
                    yield name, block, step, step.value


def _collected(scope: Scope, loop: Loop, variable: SourceName, parts: list[ast.expr]) -> ast.stmt:
    def kept(part: ast.expr) -> Code:
        is_new = isinstance(part, ast.BinOp) or str(Code(part)).startswith("np.array(")
        may_change = not is_new and variables_in(part) & {*stored_in(loop), *scope.declared}
        return code("np.copy({})" if may_change else "{}", part)

    if len(parts) == 1:
        return statement("{}.append({})", variable, kept(parts[0]))
    return statement("{}.extend({})", variable, list_code(*map(kept, parts)))
