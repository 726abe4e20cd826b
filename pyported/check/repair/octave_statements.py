"""Edits of whole Octave statements: a stray one, a missing one, or one in the wrong place."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from pyported.check.repair.borrowed import Borrowed
from pyported.check.repair.edits import Edit, Need, Slip, one_line, operator_edits, together
from pyported.check.repair.octave_text import (
    Scope,
    blocks_of,
    calls_error,
    forms_in,
    is_code,
    is_dropped,
    names_in,
    portable,
)
from pyported.syntax import tree
from pyported.syntax.unparse import unparse

_COMPOUND = (tree.If, tree.For, tree.While)
_MAX_BORROWED_LINES = 10
_OUTPUTS = re.compile(r"function\b *((?:[^=(\n]*= *)?)")


def statement_edits(
    scope: Scope, borrowed: Borrowed, lines: Container[int] | None
) -> Iterator[Edit]:
    """Given ``lines``, it leaves out most edits of other lines, unless they are needed."""
    for owner in scope.node, *scope.nodes:
        for block in blocks_of(owner):
            for at, statement in enumerate(block):
                yield from _kept(scope, statement)
                yield from _separate_tests(scope, statement)
                if lines is None or statement.line in lines:
                    yield from _rewritten(scope, statement)
                    yield from _moved(scope, owner, block, at)
            if lines is None or block[-1].line in lines:
                yield from _appended(scope, owner, block[-1], borrowed)
    yield from _without_errors(scope)
    for block in blocks_of(scope.node):
        yield from _missing_values(scope, block)
        for guard in borrowed.guards():
            edit = added(scope, block[0], guard, 2.4 + len(guard) / 1000, after=False)
            yield edit._replace(slip=Slip.UNHANDLED, is_borrowed=True)


def _appended(
    scope: Scope, owner: tree.Node, last: tree.Statement, borrowed: Borrowed
) -> Iterator[Edit]:
    for line in borrowed.lines(owner is scope.node)[:_MAX_BORROWED_LINES]:
        yield added(scope, last, line, 3.5, after=True)._replace(is_borrowed=True)
    if isinstance(owner, tree.Clause):
        yield from (added(scope, last, jump, 2, after=True) for jump in ("return;", "break;"))


def _kept(scope: Scope, node: tree.Statement) -> Iterator[Edit]:
    """A value that is worked out and dropped, given to an output."""
    if isinstance(node, tree.ExpressionStatement):
        start, source = node.span.start, one_line(scope.source(node.value))
        need = Need.SURE if is_dropped(node) else Need.NONE
        for name in scope.outputs:
            summary = f"assign `{source}` to `{name}`"
            yield Edit(start, start, f"{name} = ", Slip.RESULT, node.line, 1.5, summary, need=need)


def _without_errors(scope: Scope) -> Iterator[Edit]:
    """All the calls of ``error`` deleted, where a task wants a result for a wrong input too."""
    raising = [each for each in scope.statements if calls_error(each)]
    edits = [Edit(*each.span[:2], "", Slip.STRAY, each.line) for each in raising]
    if len(edits) > 1:
        yield together(scope.text, edits, 1.5)._replace(summary="delete each call of `error`")


def missing_outputs(scope: Scope, wanted: Sequence[str]) -> Iterator[Edit]:
    """A header that lists too few outputs, with the variables that nothing reads as its outputs."""
    header = _OUTPUTS.match(scope.text, scope.node.span.start)
    if header and isinstance(scope.node, tree.FunctionDefinition):
        results = [n for n in scope.assigned if n in scope.outputs or n not in scope.read]
        if len(scope.outputs) < len(wanted) == len(results):
            new = f"[{', '.join(results)}] = " if results[1:] else f"{results[0]} = "
            yield Edit(*header.span(1), new, Slip.RESULT, scope.node.line, need=Need.SURE)


def remainders(scope: Scope) -> Iterator[Edit]:
    """Each ``%`` that is meant for a remainder, as in other languages, written with ``mod``."""
    edits = [
        Edit(*found.span(), found.expand(r"mod(\1, \2)"), Slip.OPERATOR, line, need=Need.SURE)
        for line, found in scope.remainder_signs
    ]
    if edits:
        yield together(scope.text, edits, 1)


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
                raises = calls_error(last)
                if is_simple and (raises or isinstance(last, tree.Return)):
                    lines = [last] if raises else [*defaults, *steps, last]
                    code = " ".join(unparse(each).strip().rstrip(";") + ";" for each in lines)
                    tests = dict.fromkeys([*_alike_tests(test, scope), unparse(test)])
                    yield from (portable(f"if {each}, {code} end") for each in tests)


def _alike_tests(test: tree.Expression, scope: Scope) -> list[str]:
    """The alternatives of a test, in groups that ask the same of different parameters."""
    groups: dict[object, list[str]] = defaultdict(list)
    while isinstance(test, tree.Binary) and test.op == "||":
        last, test = unparse(test.right), test.left
        groups[frozenset(forms_in(last, scope.parameters))].insert(0, last)
    groups[frozenset(forms_in(unparse(test), scope.parameters))].insert(0, unparse(test))
    return [" || ".join(each) for each in groups.values()]


def _rewritten(scope: Scope, node: tree.Statement) -> Iterator[Edit]:
    start, end = node.span[:2]
    yield Edit(start, end, "", Slip.STRAY, node.line, 1.2 + (node.span.end_line - node.line) / 2)
    yield from _with_dependants(scope, node)
    match node:
        case tree.Assign([tree.Name(name) as target], op, value):
            for other in dict.fromkeys([*scope.outputs, *scope.choices(node, name)]):
                cost = 1.4 if other in scope.outputs else 2.6
                yield scope.put(target, tree.Name(other), Slip.VARIABLE, cost)
            if op == "=" and not isinstance(scope.parent(node), tree.FunctionDefinition):
                yield scope.put(value, tree.Binary("+", tree.Name(name), value), Slip.EXPRESSION, 2)
            if op != "=":
                span = target.span.end, value.span.start
                yield from operator_edits(scope.text, *span, ("=", "+=", "-="), Slip.OPERATOR)
        case tree.For():
            yield from _split_loop(scope, node)
        case tree.Break():
            yield Edit(start, end, "continue;", Slip.FLOW, node.line, 1.5)
        case tree.Continue() | tree.Return():
            yield Edit(start, end, "break;", Slip.FLOW, node.line, 1.5)


def _with_dependants(scope: Scope, node: tree.Statement) -> Iterator[Edit]:
    """An assignment deleted with all that need it: unfinished work on another output may crash."""
    chain = scope.with_dependants(node)
    if len(chain) > 1:
        edits = (Edit(*each.span[:2], "", Slip.STRAY, node.line) for each in chain)
        summary = f"delete `{one_line(scope.source(node))}` and the lines that need it"
        yield together(scope.text, edits, 6)._replace(summary=summary)


def _separate_tests(scope: Scope, node: tree.Statement) -> Iterator[Edit]:
    """An ``elseif`` made an ``if`` of its own, for two things that can both hold."""
    for before, clause in pairwise(node.clauses) if isinstance(node, tree.If) else ():
        start = scope.text.rfind("elseif", 0, clause.test.span.start)
        new = f"end\n{_indent_at(scope, start)}if"
        summary = "`elseif` to `end` and `if`"
        span = start, start + len("elseif")
        edit = Edit(*span, new, Slip.BRANCH, clause.test.line, 1.5, summary, anchor=node.line)
        is_apart = names_in(before).isdisjoint(names_in(clause).intersection(scope.variables))
        yield edit._replace(need=Need.LIKELY) if is_apart else edit


def _split_loop(scope: Scope, loop: tree.For) -> Iterator[Edit]:
    """Its last line in a second loop, for an update that must wait until all else is worked out."""
    for *before, last in blocks_of(loop):
        target = last.targets[0] if isinstance(last, tree.Assign) else None
        is_read = any(tree.root_name(target) in names_in(each) for each in before if target)
        if isinstance(target, tree.Index) and is_read:
            header = f"for {scope.source(loop.target)} = {unparse(loop.values)}"
            outer, start = _indent(scope, loop), last.span.start
            new = f"end\n{outer}{header}\n{_indent(scope, last)}"
            summary = f"give `{one_line(scope.source(last))}` a loop of its own"
            yield Edit(start, start, new, Slip.NESTING, last.line, 1.3, summary)


def _indent(scope: Scope, node: tree.Node) -> str:
    return _indent_at(scope, node.span.start)


def _indent_at(scope: Scope, place: int) -> str:
    line = scope.text[scope.text.rfind("\n", 0, place) + 1 : place]
    return line[: len(line) - len(line.lstrip())]


def added(scope: Scope, beside: tree.Statement, line: str, cost: float, after: bool) -> Edit:
    indent = _indent(scope, beside)
    if not after:
        start = beside.span.start
        new = f"{line}\n{indent}"
        return Edit(start, start, new, Slip.MISSING, beside.line, cost, anchor=beside.line)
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
        if name not in scope.parameters and scope.may_be_read_unset(name):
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
