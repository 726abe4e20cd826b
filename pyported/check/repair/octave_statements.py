"""Edits of whole Octave statements: a stray one, a missing one, or one in the wrong place."""

from collections.abc import Iterator

from pyported.check.repair.borrowed import Borrowed
from pyported.check.repair.edits import Edit, Need, Slip, one_line, operator_edits
from pyported.check.repair.octave_text import Scope, blocks_of, is_code, names_in, portable
from pyported.syntax import tree
from pyported.syntax.unparse import unparse

_COMPOUND = (tree.If, tree.For, tree.While)
_MAX_BORROWED_LINES = 10


def statement_edits(scope: Scope, borrowed: Borrowed) -> Iterator[Edit]:
    for owner in scope.node, *scope.nodes:
        for block in blocks_of(owner):
            for at, statement in enumerate(block):
                yield from _rewritten(scope, statement)
                yield from _moved(scope, owner, block, at)
            for line in borrowed.lines(owner is scope.node)[:_MAX_BORROWED_LINES]:
                yield added(scope, block[-1], line, 3.5, after=True)._replace(is_borrowed=True)
            if isinstance(owner, tree.Clause):
                for jump in "return;", "break;":
                    yield added(scope, block[-1], jump, 2, after=True)
    for block in blocks_of(scope.node):
        yield from _missing_values(scope, block)
        for guard in borrowed.guards():
            edit = added(scope, block[0], guard, 2.5, after=False)
            yield edit._replace(slip=Slip.UNHANDLED, is_borrowed=True)


def guards_of(scope: Scope) -> Iterator[str]:
    """Each `if` that leaves the function early and needs only its parameters, on one line."""
    defaults = []
    for node in scope.node.body:
        if names_in(node).intersection(scope.variables) - set(scope.header):
            return
        match node:
            case tree.Assign([tree.Name(name)], "=") if name in scope.outputs:
                defaults.append(node)
            case tree.If([tree.Clause(test, body)], None):
                *steps, last = [each for each in body if is_code(each)] or [node]
                is_simple = all(isinstance(each, tree.Assign) for each in steps)
                raises = "error" in names_in(last) and isinstance(last, tree.ExpressionStatement)
                if is_simple and (raises or isinstance(last, tree.Return)):
                    lines = [last] if raises else [*defaults, *steps, last]
                    code = " ".join(unparse(each).strip().rstrip(";") + ";" for each in lines)
                    yield portable(f"if {unparse(test)}, {code} end")


def _rewritten(scope: Scope, node: tree.Statement) -> Iterator[Edit]:
    start, end = node.span[:2]
    yield Edit(start, end, "", Slip.STRAY, node.line, 1.2 + (node.span.end_line - node.line) / 2)
    match node:
        case tree.Assign([tree.Name(name) as target], op, value):
            for other in scope.variables:
                cost = 1.4 if other in scope.outputs else 2.6
                yield scope.put(target, tree.Name(other), Slip.VARIABLE, cost)
            if op == "=" and not isinstance(scope.parent(node), tree.FunctionDefinition):
                yield scope.put(value, tree.Binary("+", tree.Name(name), value), Slip.EXPRESSION, 2)
            if op != "=":
                span = target.span.end, value.span.start
                yield from operator_edits(scope.text, *span, ("=", "+=", "-="), Slip.OPERATOR)
        case tree.ExpressionStatement(value):
            for name in scope.outputs:
                summary = f"assign `{one_line(scope.source(value))}` to `{name}`"
                yield Edit(start, start, f"{name} = ", Slip.RESULT, node.line, 1.5, summary)
        case tree.Break():
            yield Edit(start, end, "continue;", Slip.FLOW, node.line, 1.5)
        case tree.Continue() | tree.Return():
            yield Edit(start, end, "break;", Slip.FLOW, node.line, 1.5)


def _indent(scope: Scope, node: tree.Node) -> str:
    line = scope.text[scope.text.rfind("\n", 0, node.span.start) + 1 : node.span.start]
    return line[: len(line) - len(line.lstrip())]


def added(scope: Scope, beside: tree.Statement, line: str, cost: float, after: bool) -> Edit:
    indent = _indent(scope, beside)
    if not after:
        start = beside.span.start
        return Edit(start, start, f"{line}\n{indent}", Slip.MISSING, beside.line, cost)
    end, told = beside.span.end, beside.span.end_line
    return Edit(end, end, f"\n{indent}{line}", Slip.MISSING, told, cost, anchor=beside.line)


def _moved(scope: Scope, owner: tree.Node, block: list[tree.Statement], at: int) -> Iterator[Edit]:
    node = block[at]
    if isinstance(node, _COMPOUND):
        return
    (start, end), source, text = node.span[:2], scope.source(node), scope.text

    def move(beside: tree.Node, after: bool, slip: Slip, how: str) -> Edit:
        place, indent = beside.span[after], _indent(scope, beside)
        moved = f"\n{indent}{source}" if after else f"{source}\n{indent}"
        span, new = (start, place), text[end:place] + moved
        if place <= start:
            span, new = (place, end), moved + text[place:start]
        return Edit(*span, new, slip, node.line, 2, f"{how} `{one_line(source)}`")

    outer = scope.parent(owner) if isinstance(owner, tree.Clause) else owner
    if isinstance(outer, _COMPOUND):
        yield move(outer, at == len(block) - 1, Slip.NESTING, "move out")
    if at:
        yield move(block[at - 1], False, Slip.ORDER, "move up")
        for inner in blocks_of(block[at - 1]):
            yield move(inner[-1], True, Slip.NESTING, "move in")
    for inner in blocks_of(block[at + 1]) if at + 1 < len(block) else ():
        yield move(inner[0], False, Slip.NESTING, "move in")


def _missing_values(scope: Scope, block: list[tree.Statement]) -> Iterator[Edit]:
    """A first value for a variable, or a last one for an output."""
    for name in dict.fromkeys([*scope.unset, *scope.outputs, *scope.assigned]):
        values = ["0", "1", "[]", "false", "true"] if name in scope.outputs else ["0", "1", "[]"]
        if name in scope.unset:
            values += [f"size({each}, {n})" for each in scope.parameters for n in (1, 2)]
        if name not in scope.parameters:
            cost = 2.8 if name in scope.assigned and name not in scope.outputs else 1.8
            for value in values:
                edit = added(scope, block[0], f"{name} = {value};", cost, after=False)
                yield edit._replace(need=Need.LIKELY) if name in scope.unset else edit
    for output in scope.outputs:
        for name in scope.assigned:
            if name in scope.outputs:
                continue
            cost = 2.2 if name in scope.read else 1.3
            yield added(scope, block[-1], f"{output} = {name};", cost, after=True)
