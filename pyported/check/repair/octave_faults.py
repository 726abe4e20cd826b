"""Things in an Octave function that are almost never meant, and why it stops with an error."""

import re
from collections.abc import Iterator, Sequence

from pyported.cases.loops import MESSAGE, with_limited_loops
from pyported.cases.mutants import overwritten
from pyported.check.answer import CallingConvention
from pyported.check.repair.edits import Fault, listed, quoted, undefined_name
from pyported.check.repair.octave_text import Scope, blocks_of, calls_error, is_dropped, names_in
from pyported.runners import Call, Failure
from pyported.syntax import tree

_TOO_FEW_OUTPUTS = "function called with too many outputs"
_SIZES = "sizes:"
# Adds a variable to `pyported_sizes`: a number by its value, and all else by its size and class.
_REPORT = (
    "if exist('{0}', 'var'), if isnumeric({0}) && isscalar({0}), pyported_text = num2str({0}); "
    "else, pyported_text = [':' sprintf('%dx', builtin('size', {0})) builtin('class', {0})]; end; "
    "pyported_sizes = [pyported_sizes ' {0}=' pyported_text]; end; "
)
_REPORTED = re.compile(r" (\w+)=(?:([-+.\w]{1,30})|:(\d+(?:x\d+){1,9})x(\w{1,30}))")
_TOLD_CLASSES = frozenset({"cell", "struct", "char", "string", "function_handle"})
_MOST_DESCRIBED = 5
_LOOP_STEPS = 2000


def faults_in(scope: Scope, graded: Sequence[str]) -> Iterator[Fault]:
    """The faults that can be proven from the text, the surest first.

    ``graded`` are the outputs that count.
    """
    is_function = isinstance(scope.node, tree.FunctionDefinition)
    if scope.may_hide_names:
        return
    for name in graded if is_function else ():
        if name not in (*scope.assigned, *scope.parameters):
            yield Fault(0, f"No line gives the output `{name}` a value.")
    for line, _ in scope.remainder_signs:
        yield Fault(line, f"In line {line}, `%` starts a comment: it does not give a remainder.")
    for alone in filter(is_dropped, scope.statements if is_function else ()):
        words = f"Line {alone.line} works out {quoted(scope.source(alone).rstrip(',;'))}"
        yield Fault(alone.line, f"{words} and does not keep the result.", is_sure=False)
    for loop in scope.statements:
        goes_on = any(isinstance(each, tree.Continue) for each in tree.walk(loop))
        if isinstance(loop, tree.For | tree.While) and _always_exits(loop.body) and not goes_on:
            yield Fault(loop.line, f"The loop at line {loop.line} never makes a second pass.")
    for owner in scope.node, *scope.nodes:
        for block in blocks_of(owner):
            yield from _wasted(block)
    for node in scope.nodes:
        match node:
            case tree.Binary("<" | "<=" | ">" | ">=", tree.Binary("<" | "<=" | ">" | ">=")):
                words = "compares the 0 or 1 that one comparison gives with a third value"
                yield Fault(node.line, f"Line {node.line} {words}.")


def _always_exits(block: tree.Block) -> bool:
    for node in block:
        if isinstance(node, tree.Return | tree.Break):
            return True
        if isinstance(node, tree.If):
            branches = [node.otherwise or (), *(each.body for each in node.clauses)]
            if all(map(_always_exits, branches)):
                return True
    return False


def _wasted(block: Sequence[tree.Statement]) -> Iterator[Fault]:
    """Work whose result the very next use of its variable throws away."""
    for node in overwritten(tuple(block)):
        assert isinstance(node, tree.Assign)
        if isinstance(node.value, tree.Binary):
            name = tree.root_name(node.targets[0])
            words = f"What line {node.line} puts in `{name}` is replaced before it is used."
            yield Fault(node.line, words, is_sure=False)


def why_it_stops(scope: Scope, failure: Failure, convention: CallingConvention, call: Call) -> str:
    """What lies behind an error at a line of this scope, or ""."""
    line = failure.line
    if name := undefined_name(failure):
        if name in (*scope.variables, *scope.unset):
            return _unset(scope, name, line, call)
        if failure.identifier == "Octave:undefined-function" and name in names_in(scope.node):
            return f"Line {line} uses `{name}`, but no variable or function has that name."
    if _TOO_FEW_OUTPUTS in failure.message and not line:
        return f"Its header lists {len(scope.outputs)} of the {call.nargout} outputs asked for."
    holding = [each for each in scope.statements if each.line <= line <= each.span.end_line]
    if not holding:
        return ""
    node = max(holding, key=lambda each: each.span.start)
    if calls_error(node):
        return f"Line {line} calls `error` on this input, for which a result is expected."
    names = [name for name in _suspects(node, failure) if name in scope.variables]
    return _sizes(scope, node, names, line, convention, call) if names else ""


def _suspects(statement: tree.Statement, failure: Failure) -> list[str]:
    """The names in the index that the error is about, or else all that its line reads."""
    indexed = failure.message.removeprefix("index ").partition("(")[0]
    is_simple = isinstance(statement, tree.Assign | tree.ExpressionStatement)
    nodes = [each for each in tree.walk(statement) if is_simple or each.line == failure.line]
    indices = [n for n in nodes if isinstance(n, tree.Index) and n.base == tree.Name(indexed)]
    nodes = [each for index in indices for each in tree.walk(index)] or nodes
    only_set = set(map(id, getattr(statement, "targets", ())))
    return list(
        dict.fromkeys(n.id for n in nodes if isinstance(n, tree.Name) and id(n) not in only_set)
    )


def _unset(scope: Scope, name: str, line: int, call: Call) -> str:
    if scope.may_hide_names:
        return ""
    if isinstance(scope.node, tree.FunctionDefinition) and name in scope.parameters:
        if scope.parameters.index(name) < len(call.args):
            return ""
        return f"This call leaves `{name}` out, and it is needed before any line has set it."
    if name not in scope.assigned:
        is_used = name in scope.read and line
        return f"Line {line} uses `{name}`, but no line gives it a value." if is_used else ""
    lines = scope.lines_setting(name)
    where = listed([f"line {each}" for each in lines]) if len(lines) < 5 else "other branches"
    if name in scope.outputs and name not in scope.read:
        return (
            f"On this input it ends without giving `{name}` a value. That is set only in {where}."
        )
    return f"On this input, `{name}` is needed before it has a value. It is set only in {where}."


def _sizes(
    scope: Scope,
    node: tree.Statement,
    names: Sequence[str],
    line: int,
    convention: CallingConvention,
    call: Call,
) -> str:
    """Run it again, with the failing statement made to report its variables."""
    reports = "".join(_REPORT.format(name) for name in names)
    handler = f"catch, pyported_sizes = '{_SIZES}'; {reports}error('%s', pyported_sizes); end;"
    start, end = node.span[:2]
    text = f"{scope.text[:start]}try, {scope.source(node)}\n{handler}{scope.text[end:]}"
    [outcome] = convention.revised(text).run([call])
    if not (outcome.error and outcome.error.message.startswith(_SIZES)):
        return ""
    found = _REPORTED.findall(outcome.error.message)
    found.sort(key=lambda each: bool(each[1]))  # arrays matter most
    values = [
        f"`{name}` is {number or (f'a {size} {kind}' if kind in _TOLD_CLASSES else size)}"
        for name, number, size, kind in found[:_MOST_DESCRIBED]
    ]
    return f"When line {line} stops on this input, {listed(values)}." if values else ""


def why_it_hangs(scopes: Sequence[Scope], convention: CallingConvention, call: Call) -> str:
    """The ``while`` loop that does not end, or ""."""
    loops = [each for scope in scopes for each in scope.statements if isinstance(each, tree.While)]
    if not loops:
        return ""
    limited = with_limited_loops("answer.m", scopes[0].text, _LOOP_STEPS)
    [outcome] = convention.revised(limited).run([call])
    if not (outcome.error and MESSAGE in outcome.error.message):
        return ""
    stopped = outcome.error.line
    # The check stands before the loop's first statement, which may itself be a loop.
    for loop in loops:
        if any(block[0].line == stopped for block in blocks_of(loop)):
            words = f"On this input, the loop at line {loop.line} still runs after"
            words += f" {_LOOP_STEPS:,} passes"
            changed = {name for scope in scopes for name in scope.set_inside(loop)}
            tested = names_in(loop.test).intersection(n for each in scopes for n in each.variables)
            is_hidden = any(each.may_hide_names for each in scopes)
            if tested and changed.isdisjoint(tested) and not is_hidden:
                return f"{words}: no line in it sets a variable of its test."
            return f"{words}."
    return ""
