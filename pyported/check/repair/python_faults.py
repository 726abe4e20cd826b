"""Things in a Python function that are almost never meant, each with the edits that mend it."""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from pyported.check.repair.edits import Edit, Fault, Slip, quoted, renamed, together
from pyported.check.repair.python_statements import first_values, moved_out, returns
from pyported.check.repair.python_text import FunctionText, last_line
from pyported.syntax.python import TopLevel, loose, names_in

_BUILT_IN = frozenset(vars(builtins))
_IN_PLACE = frozenset("append extend insert remove sort reverse clear".split())
_RESIZING = frozenset("append extend insert remove pop".split())
_PURE = frozenset("sorted reversed list tuple set max min len sum abs round int float str".split())
_IMPORTS = {
    "np": "import numpy as np", "numpy": "import numpy", "math": "import math",
    "copy": "import copy", "reduce": "from functools import reduce",
    **{name: f"from math import {name}" for name in "sqrt pi exp log floor ceil inf".split()},
    **{name: f"from collections import {name}" for name in ("Counter", "OrderedDict", "deque")},
}  # fmt: skip


def faults_in(
    function: FunctionText,
    module: TopLevel,
    supplied: Collection[str],
    undefined: Collection[str],
    is_graded: bool,
) -> Iterator[Fault]:
    """The faults that the text shows, the surest first.

    A name can come from where the text does not show, so it is called unset in words only if it is
    among those that a run found ``undefined``.
    """
    for name in function.uses:
        if loose(name) not in supplied and _is_unset(function, module, name):
            fault = _unset_name(function, module, name)
            yield fault if name in undefined else fault._replace(words="")
    yield from _hidden_functions(function)
    for fault in _no_return(function):
        yield fault if is_graded else fault._replace(words="", is_sure=False)
    for find in _none_used, _no_effect, _single_pass, _changed_in_its_loop, _after_its_loop:
        for node in function.nodes:
            yield from find(function, node)
    yield from _never_read(function)


def _unset_name(function: FunctionText, module: TopLevel, name: str) -> Fault:
    uses = function.uses[name]
    line, spans = uses[0].lineno, [(function.start(use), function.end(use)) for use in uses]
    lines = [_IMPORTS[name]] if name in _IMPORTS else []
    others, lack = functions_in(module), "nothing defines it"
    if uses[0] not in function.callees and not lines:
        others, lack = function.variables, "no line gives it a first value"
        lines = [f"{name} = {value}" for value in ("[]", "0", "()")]
    others = [*others, *get_close_matches(name, sorted(_BUILT_IN), 2, 0.7), *_capitalised(name)]
    edits = [renamed(function.text, spans, new, line) for new in others if new != name]
    edits += _as_a_method(function, uses[0])
    edits += (edit._replace(anchor=line) for edit in first_values(function, lines, 1.5))
    return Fault(line, f"Line {line} uses `{name}`, but {lack}.", edits)


def _as_a_method(function: FunctionText, use: ast.Name) -> Iterator[Edit]:
    """A list's method that is called as if it were a function."""
    call = function.parents[use]
    if isinstance(call, ast.Call) and call.func is use and hasattr(list, use.id):
        args = list(map(function.source, call.args))
        for name in function.variables:
            rest = args[1:] if args[:1] == [name] else args
            yield function.put(call, f"{name}.{use.id}({', '.join(rest)})", Slip.CALL, 1.2)


def functions_in(module: TopLevel) -> list[str]:
    return [n for n in module.bindings if isinstance(module.definition(n), ast.FunctionDef)]


def _is_unset(function: FunctionText, module: TopLevel, name: str) -> bool:
    if module.star_imports or name.startswith("__") or name in function.bound:
        return False
    if name in function.variables:
        return True
    if name in _BUILT_IN and name not in module.bindings:
        return any(_is_used_as_data(function, use) for use in function.uses[name])
    return name not in module.bindings


def _capitalised(name: str) -> list[str]:
    return [name.title()] if name.lower() in ("true", "false", "none") else []


def _is_used_as_data(function: FunctionText, use: ast.Name) -> bool:
    """Whether a built-in's name stands where only a variable would make sense."""
    match function.parents[use]:
        case ast.Attribute(attr=method):
            return method in _IN_PLACE and use.id != "list"
        case ast.Return() | ast.BinOp() | ast.Subscript() | ast.For() | ast.Call(ast.Name("len")):
            return use not in function.callees
    return False


def _hidden_functions(function: FunctionText) -> Iterator[Fault]:
    """A variable that has the name of a built-in function which the code also calls."""
    for name, uses in function.uses.items():
        calls = [use for use in uses if use in function.callees]
        is_own = name in function.variables and name not in function.parameters
        if calls and is_own and name in _BUILT_IN:
            line = calls[0].lineno
            spans = [(function.start(n), function.end(n)) for n in uses if n not in calls]
            words = f"Line {line} calls `{name}`, which is also the name of a variable here."
            edits = [renamed(function.text, spans, f"{name}_", line)] if spans else []
            yield Fault(line, words, edits)


def _never_read(function: FunctionText) -> Iterator[Fault]:
    """A variable that a loop keeps changing, and that nothing then reads."""
    if isinstance(function.node, ast.Module):
        return  # a script's variables are its results
    loops = [node for node in function.nodes if isinstance(node, ast.For | ast.While)]
    for name in (each for each in function.variables if each not in function.parameters):
        uses = function.uses.get(name, [])
        lines = [u.lineno for u in uses if any(e.lineno < u.lineno <= last_line(e) for e in loops)]
        if lines and all(_only_changes(function, use) for use in uses):
            words = f"Line {lines[0]} changes `{name}`, but no line reads it."
            yield Fault(lines[0], words, is_sure=False)


def _only_changes(function: FunctionText, use: ast.Name) -> bool:
    match function.parents[use]:
        case ast.Assign(value=ast.Name()) if use.id in function.collections:
            return False  # the list has another name too
        case ast.Assign() | ast.AugAssign():
            return isinstance(use.ctx, ast.Store)
        case ast.Attribute(attr=method):
            return method in _IN_PLACE
    return False


def _no_return(function: FunctionText) -> Iterator[Fault]:
    own = [n for n in function.nodes if function.enclosing(n, ast.FunctionDef) is function.node]
    if isinstance(function.node, ast.Module) or any(map(_gives_a_value, own)):
        return
    words, edits = "No line of it returns a value.", list(returns(function))
    for node in own:
        match node:
            case ast.Expr(ast.Call(ast.Name("print"), [value])):
                words = f"Line {node.lineno} prints a value, but no line returns one."
                new = f"return {function.source(value)}"
                edits.append(function.put(node, new, Slip.RESULT, 1.2))
    yield Fault(0, words, edits)


def _gives_a_value(node: ast.AST) -> bool:
    is_return = isinstance(node, ast.Return) and node.value is not None
    return is_return or isinstance(node, ast.Yield | ast.YieldFrom)


def _none_used(function: FunctionText, node: ast.AST) -> Iterator[Fault]:
    """The result of ``print``, or of a method that changes its list."""
    if not isinstance(node, ast.Call) or isinstance(function.parents[node], ast.Expr):
        return
    source, statement = function.source(node), function.enclosing(node, ast.stmt)
    assert statement
    match node.func:
        case ast.Name("print") if len(node.args) == 1:
            edits = [function.put(node, function.source(node.args[0]), Slip.RESULT)]
        case ast.Attribute(ast.Name(name), method) if method in _IN_PLACE:
            if name not in function.variables or not isinstance(
                function.parents[node], ast.Assign | ast.Return | ast.Call | ast.Attribute | ast.For
            ):
                return
            edits = _called_first(function, node, statement, name)
        case _:
            return
    words = f"Line {node.lineno} uses the result of {quoted(source)}, which is always None."
    yield Fault(node.lineno, words, edits)


def _called_first(
    function: FunctionText, call: ast.Call, statement: ast.stmt, name: str
) -> list[Edit]:
    """The call on a line of its own, and its list where it stood."""
    source, indent, start = function.source(call), function.indent(statement), function.start
    if function.source(statement).replace(" ", "") == f"{name}={source}".replace(" ", ""):
        return [function.put(statement, source, Slip.CALL)]
    if indent is None or function.text.startswith("elif", start(statement)):
        return []
    before = function.text[start(statement) : start(call)]
    new = f"{source}\n{indent}{before}{name}"
    return [Edit(start(statement), function.end(call), new, Slip.CALL, call.lineno, 1.3)]


def _no_effect(function: FunctionText, node: ast.AST) -> Iterator[Fault]:
    """A method that is not called, or a value that is worked out and dropped."""
    if not isinstance(node, ast.Expr | ast.Attribute):
        return
    source, line = function.source(node), node.lineno
    match node:
        case ast.Attribute(ast.Name(name), method) if name in function.variables:
            is_dropped = isinstance(function.parents[node], ast.Expr | ast.Assign | ast.Return)
            if is_dropped and method in _IN_PLACE | _RESIZING | {"copy"}:
                edit = function.put(node, f"{source}()", Slip.BRACKETS)
                words = f"Line {line} names {quoted(source)} but does not call it."
                yield Fault(line, words, [edit])
        case ast.Expr(ast.BinOp() | ast.Compare() | ast.Call() as value):
            pure = _PURE | _own_name(function)
            if isinstance(value, ast.Call) and getattr(value.func, "id", "") not in pure:
                return
            edits = [function.put(node, new, slip, 1.2) for new, slip in _kept(function, value)]
            words = f"Line {line} works out {quoted(source)} and does not keep the result."
            yield Fault(line, words, edits)


def _own_name(function: FunctionText) -> set[str]:
    """The function's name, if it returns values and changes no collection."""
    changes = (n for n in function.nodes if getattr(n, "attr", "") in _IN_PLACE | _RESIZING)
    stores = (
        n
        for n in function.nodes
        if isinstance(n, ast.Subscript) and not isinstance(n.ctx, ast.Load)
    )
    is_pure = any(map(_gives_a_value, function.nodes)) and not any(changes) and not any(stores)
    return {getattr(function.node, "name", "")} if is_pure else set()


def _kept(function: FunctionText, value: ast.expr) -> Iterator[tuple[str, Slip]]:
    source = function.source
    yield f"return {source(value)}", Slip.RESULT
    for name in sorted(names_in(value).intersection(function.variables)):
        yield f"{name} = {source(value)}", Slip.KEPT
    match value:
        case ast.BinOp(left, _, right) | ast.Compare(left, [_], [right]):
            yield f"{source(left)} = {source(right)}", Slip.OPERATOR


def _single_pass(function: FunctionText, node: ast.AST) -> Iterator[Fault]:
    if not isinstance(node, ast.For | ast.While):
        return
    exits = _exits(node.body)
    if exits and not any(isinstance(each, ast.Continue) for each in ast.walk(node)):
        why = (
            f"line {exits[0].lineno} ends it" if len(exits) == 1 else "each of its branches ends it"
        )
        words = f"The loop at line {node.lineno} never makes a second pass: {why}."
        yield Fault(node.lineno, words, [e for each in exits for e in moved_out(function, each)])


def _exits(block: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The jumps, one of which ends every way through the block. Empty if some way gets through."""
    for statement in block:
        if isinstance(statement, ast.Return | ast.Break):
            return [statement]
        if isinstance(statement, ast.If):
            taken, other = _exits(statement.body), _exits(statement.orelse)
            if taken and other:
                return taken + other
    return []


def _changed_in_its_loop(function: FunctionText, node: ast.AST) -> Iterator[Fault]:
    """It has no words, as only a run shows whether the list does change."""
    match node:
        case ast.For(iter=ast.Name(name) as items):
            changes = (each for each in ast.walk(node) if isinstance(each, ast.Attribute))
            if any(e.attr in _RESIZING and function.source(e.value) == name for e in changes):
                edit = function.put(items, f"{name}[:]", Slip.CHANGED, 1.2)
                yield Fault(node.lineno, "", [edit], is_sure=False)


def _found_by(loop: ast.For, variable: str) -> list[str]:
    """What the loop may have picked out: its other variables, or their positions."""
    inside = (each for each in ast.walk(loop) if isinstance(each, ast.Name))
    names = sorted({each.id for each in inside if isinstance(each.ctx, ast.Store)} - {variable})
    match loop.iter:
        case ast.Call(ast.Name("range"), [*_, ast.Call(ast.Name("len"), [ast.Name(items)])]):
            return [*names, *(f"{items}.index({name})" for name in names)]
    return names


def _after_its_loop(function: FunctionText, loop: ast.AST) -> Iterator[Fault]:
    """A loop's variable that is used after a loop which always runs to its end."""
    if not (isinstance(loop, ast.For) and isinstance(loop.target, ast.Name)):
        return
    name = loop.target.id
    later = [use for use in function.uses[name] if use.lineno > last_line(loop)]
    stops = any(isinstance(each, ast.Break) for each in ast.walk(loop))
    is_set_again = any(
        isinstance(use.ctx, ast.Store) for use in function.uses[name] if use is not loop.target
    )
    if later and not (stops or is_set_again or name in function.parameters):
        line = later[0].lineno
        others = _found_by(loop, name)
        changes = ([function.put(use, other, Slip.VARIABLE) for use in later] for other in others)
        edits = [together(function.text, each, 1.3) for each in changes]
        words = f"Line {line} uses `{name}` after the loop at line {loop.lineno}, so it is always"
        yield Fault(line, f"{words} that loop's last item.", edits, is_sure=False)
