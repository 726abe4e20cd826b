"""Edits of whole Python statements: a stray one, a missing one, or one in the wrong place."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence

from pyported.check.repair.borrowed import Borrowed
from pyported.check.repair.edits import Edit, Slip, one_line, operator_edits
from pyported.check.repair.python_text import FunctionText, is_remark, last_line
from pyported.syntax.python import names_in

_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
_LOOPS = (ast.For, ast.While)
_COMPOUND = (ast.If, *_LOOPS)
_MAX_BORROWED_LINES = 12


def statement_edits(function: FunctionText, borrowed: Borrowed) -> Iterator[Edit]:
    statements = (node for node in function.nodes if isinstance(node, ast.stmt))
    for owner in function.node, *statements:
        for block in _blocks(owner):
            for at, statement in enumerate(block):
                yield from _rewritten(function, statement, block)
                if function.indent(statement) is not None and not _is_elif(function, statement):
                    yield from _moved(function, owner, block, at)
                    yield from _reindented(function, owner, block, at)
                    yield from _other_branches(function, block, at)
            if function.indent(block[-1]) is not None and not _is_elif(function, block[-1]):
                yield from _appended(function, owner, block, borrowed)
    yield from _prepended(function)
    for edit in first_values(function, borrowed.guards(), 2.5):
        yield edit._replace(slip=Slip.UNHANDLED, is_borrowed=True)


def guards_of(function: FunctionText) -> Iterator[str]:
    """Each opening ``if`` that leaves the function at once."""
    for node in (each for block in _blocks(function.node) for each in block):
        match node:
            case ast.If(test, [ast.Return() | ast.Raise() as jump], []):
                yield f"if {ast.unparse(test)}:\n\t{ast.unparse(jump)}"
            case _:
                return


def _blocks(owner: ast.AST) -> list[list[ast.stmt]]:
    found = (getattr(owner, field, ()) for field in ("body", "orelse"))
    blocks = ([each for each in block if not is_remark(each)] for block in found)
    return [block for block in blocks if block]


def _is_elif(function: FunctionText, statement: ast.stmt) -> bool:
    return function.text.startswith("elif", function.start(statement))


def _rewritten(function: FunctionText, node: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    """The statement deleted, or changed where it stands."""
    text = function.source(node)
    if not isinstance(node, ast.Pass | ast.FunctionDef):
        yield _deleted(function, node, block)
    for new, slip in _other_statements(function, node):
        yield function.put(node, new, slip, 1.5)
    if isinstance(node, ast.AugAssign | ast.Assign):
        target = node.target if isinstance(node, ast.AugAssign) else node.targets[-1]
        span = function.end(target), function.start(node.value)
        signs = ("=", "+=", "-=", "*=") if isinstance(node, ast.AugAssign) else ("+=",)
        for edit in operator_edits(function.text, *span, signs, Slip.OPERATOR):
            yield edit._replace(cost=1.5)
    keyword = text.partition(" ")[0].partition("(")[0]
    for other in {"if": ("while", "elif"), "elif": ("if",), "while": ("if",)}.get(keyword, ()):
        start = function.start(node)
        yield Edit(start, start + len(keyword), other, Slip.FLOW, node.lineno, 1.8)


def _deleted(function: FunctionText, node: ast.stmt, block: list[ast.stmt]) -> Edit:
    cost = 1.3 + (last_line(node) - node.lineno) / 2
    after = (
        function.lines[last_line(node) - 1].encode(errors="replace")[node.end_col_offset :].strip()
    )
    has_own_lines = function.indent(node) is not None and after[:1] in (b"", b"#")
    summary = f"delete `{one_line(function.source(node))}`"
    if has_own_lines and (len(block) > 1 or _is_elif(function, node)):
        return Edit(*_span(function, node), "", Slip.STRAY, node.lineno, cost, summary)
    return function.put(node, "pass", Slip.STRAY, cost)._replace(summary=summary)


def _other_statements(function: FunctionText, node: ast.stmt) -> Iterator[tuple[str, Slip]]:
    source = function.source
    match node:
        case ast.Break():
            yield "continue", Slip.FLOW
            yield from ((f"return {name}", Slip.FLOW) for name in function.variables)
        case ast.Continue():
            yield "break", Slip.FLOW
        case ast.Return(None):
            yield from ((f"return {value}", Slip.RESULT) for value in _results(function))
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield f"return {source(value)}", Slip.RESULT
        case ast.Expr(ast.Call() as call):
            yield f"return {source(call)}", Slip.RESULT
            for name in sorted(names_in(call).intersection(function.variables)):
                yield f"{name} = {source(call)}", Slip.KEPT
            yield from _other_additions(function, call)
        case ast.Assign(
            [ast.Name() | ast.Subscript() as target], ast.Name() | ast.Subscript() as value
        ):
            yield f"{source(value)} = {source(target)}", Slip.VARIABLE
        case ast.AugAssign(ast.Name(name), ast.Add(), value) if name in function.collections:
            yield f"{name} = {function.operand(value)} + {name}", Slip.ORDER
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), ast.Name()):
            yield f"{name} += 1", Slip.CONSTANT
        case ast.Assign([ast.Name()], ast.Call(ast.Attribute(attr="pop")) as call):
            yield source(call), Slip.CALL
    for new in _other_removals(function, node):
        yield new, Slip.CALL
    if isinstance(node, ast.Return) and _enclosing_loop(function, node):
        yield from ((jump, Slip.FLOW) for jump in ("continue", "break"))


def _other_removals(function: FunctionText, node: ast.stmt) -> Iterator[str]:
    """An item taken for its position or the reverse, or a list subtracted from."""
    match node:
        case ast.Delete([ast.Name(name)]):
            yield from (f"{items}.remove({name})" for items in function.collections)
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(name), "remove" | "pop"), [ast.Subscript(_, at)])
        ):
            yield f"{name}.pop({function.source(at)})"
        case (
            ast.Delete([ast.Subscript(ast.Name(name), item)])
            | ast.AugAssign(ast.Name(name), ast.Sub(), item)
            | ast.Assign(_, ast.BinOp(ast.Name(name), ast.Sub(), item))
        ) if name in function.collections:
            inside = item.elts[0] if isinstance(item, ast.List | ast.Tuple) and item.elts else item
            yield f"{name}.remove({function.source(inside)})"


def _other_additions(function: FunctionText, call: ast.Call) -> Iterator[tuple[str, Slip]]:
    match call:
        case ast.Call(ast.Attribute(ast.Name(name), "append"), [item]):
            yield f"{name}.insert(0, {function.source(item)})", Slip.CALL
        case ast.Call(ast.Attribute(ast.Name(name), "insert"), [*_, item]):
            yield f"{name}.append({function.source(item)})", Slip.CALL


def _enclosing_loop(function: FunctionText, node: ast.AST) -> ast.For | ast.While | None:
    parent = function.parents.get(node)
    if parent is None or isinstance(parent, _LOOPS):
        return parent
    return _enclosing_loop(function, parent)


def _span(function: FunctionText, node: ast.stmt) -> tuple[int, int]:
    """The whole lines that it stands on."""
    return function.line_start(node.lineno), function.line_start(last_line(node) + 1)


def _lines_at(function: FunctionText, node: ast.stmt, indent: str) -> str:
    """Its lines, with another indentation."""
    own = function.indent(node) or ""
    lines = function.lines[node.lineno - 1 : last_line(node)]
    return "".join(f"{indent}{line.removeprefix(own)}\n" for line in lines)


def _move(
    function: FunctionText, node: ast.stmt, place: int, indent: str, how: str, cost: float
) -> Edit:
    """The statement's lines, put at ``place`` with another indentation."""
    owner, text, (start, end) = function.parents[node], function.text, _span(function, node)
    left = f"{function.indent(node)}pass\n" if [node] in _blocks(owner) else ""
    lines = _lines_at(function, node, indent)
    if place <= start:
        span, new = (place, end), lines + text[place:start] + left
    else:
        between = text[end:place] if text[place - 1] == "\n" else f"{text[end:place]}\n"
        span, new = (start, place), left + between.removeprefix("\n" * (place == end)) + lines
    slip = Slip.ORDER if how in ("move up", "move down") else Slip.NESTING
    summary = f"{how} `{_first_line(function, node)}`"
    return Edit(*span, new, slip, node.lineno, cost, summary, _anchor(owner, node))


def _first_line(function: FunctionText, node: ast.stmt) -> str:
    return function.source(node).partition("\n")[0].strip()


def moved_out(function: FunctionText, node: ast.stmt) -> Iterator[Edit]:
    """The statement after each of the blocks that hold it."""
    outer = function.parents[node]
    while isinstance(outer, _COMPOUND) and function.indent(node) is not None:
        if not _is_elif(function, outer) and (indent := function.indent(outer)) is not None:
            yield _move(function, node, _span(function, outer)[1], indent, "unindent", 1.3)
        outer = function.parents[outer]


def _moved(
    function: FunctionText, owner: ast.AST, block: list[ast.stmt], at: int
) -> Iterator[Edit]:
    node, own = block[at], function.indent(block[at]) or ""
    if at == len(block) - 1 and (at or not isinstance(node, _COMPOUND)):
        yield from moved_out(function, node)
    if at and function.indent(inner := block[at - 1]) is not None:
        yield _move(function, node, _span(function, inner)[0], own, "move up", 2)
        while isinstance(inner, _COMPOUND):
            inner = (inner.orelse or inner.body)[-1]
            if (indent := function.indent(inner)) is not None:
                edit = _move(function, node, _span(function, node)[0], indent, "indent", 1.5)
                yield edit._replace(anchor=block[at - 1].lineno)
    if at + 2 < len(block) and isinstance(owner, _LOOPS):
        yield _move(function, node, _span(function, block[-1])[1], own, "move down", 2.5)
    if isinstance(node, ast.Assign):
        for loop in block[at + 1 :]:
            if isinstance(loop, _LOOPS) and (indent := function.indent(loop.body[0])):
                yield _move(
                    function, node, _span(function, loop.body[0])[0], indent, "move in", 1.8
                )
        if isinstance(owner, _LOOPS) and (indent := function.indent(owner)) is not None:
            yield _move(function, node, _span(function, owner)[0], indent, "move out", 2)


def _reindented(
    function: FunctionText, owner: ast.AST, block: list[ast.stmt], at: int
) -> Iterator[Edit]:
    """Several statements in a row, from this one on, one level further in or out."""
    node, choices = block[at], []
    if at and isinstance(before := block[at - 1], _COMPOUND):
        inside = function.indent((before.orelse or before.body)[-1])
        choices += [
            (block[at:end], inside, "indent", before) for end in range(at + 2, len(block) + 1)
        ]
    if (
        0 < at < len(block) - 1
        and isinstance(owner, _COMPOUND)
        and block[-1] is (owner.orelse or owner.body)[-1]
    ):
        choices.append((block[at:], function.indent(owner), "unindent", owner))
    for run, indent, how, header in choices:
        if indent is not None and None not in map(function.indent, run):
            start, end = _span(function, node)[0], _span(function, run[-1])[1]
            own = re.escape(function.indent(node) or "")
            new = re.sub(rf"(?m)^{own}(?=.)", indent, function.text[start:end])
            summary = f"{how} the lines from `{_first_line(function, node)}`"
            yield Edit(start, end, new, Slip.NESTING, node.lineno, 1.8, summary, header.lineno)


def _other_branches(function: FunctionText, block: list[ast.stmt], at: int) -> Iterator[Edit]:
    """A missing ``else``, or one that belongs to the loop."""
    node, indent = block[at], function.indent(block[at])
    match block[at - 1] if at else None:
        case ast.If(body=[first, *_], orelse=[]) if inside := function.indent(first):
            new = f"{indent}else:\n{_lines_at(function, node, inside)}"
            summary = f"put `{_first_line(function, node)}` under `else`"
            yield Edit(*_span(function, node), new, Slip.NESTING, node.lineno, 2, summary)
    match node:
        case ast.For(body=[*_, ast.If(orelse=[first, *_] as rest) as last], orelse=[]):
            inside, header = function.indent(last), last_line(last.body[-1]) + 1
            if inside and not _is_elif(function, first) and function.indent(first) is not None:
                new = f"{indent}else:\n" + "".join(_lines_at(function, e, inside) for e in rest)
                span = function.line_start(header), _span(function, node)[1]
                yield Edit(*span, new, Slip.NESTING, first.lineno, 2, "unindent `else`")


def _anchor(owner: ast.AST, node: ast.stmt) -> int:
    """The line of the block's header. The statement itself may never run where it is."""
    return owner.lineno if isinstance(owner, _COMPOUND) else node.lineno


def _results(function: FunctionText) -> list[str]:
    lengths = (f"len({name})" for name in function.collections)
    return [*function.variables, *lengths, "0", "False", "True", "[]"]


def returns(function: FunctionText) -> Iterator[Edit]:
    """A ``return`` at the end of the function."""
    for block in _blocks(function.node):
        last, values = block[-1], _results(function)
        if isinstance(last, ast.FunctionDef):
            values += [f"{last.name}({', '.join(function.parameters)})"]
        if isinstance(last, ast.Pass | ast.Return) and not getattr(last, "value", None):
            yield from (function.put(last, f"return {v}", Slip.RESULT, 1.5) for v in values)
        elif not isinstance(last, _JUMPS):
            yield from (_at_the_end(function, block, f"return {v}", 1.5) for v in values)


def _appended(
    function: FunctionText, owner: ast.AST, block: list[ast.stmt], borrowed: Borrowed
) -> Iterator[Edit]:
    """One more line at the end of a block, or before the jump that ends it."""
    for line in borrowed.lines(owner is function.node)[:_MAX_BORROWED_LINES]:
        yield _at_the_end(function, block, line, 3.5)._replace(is_borrowed=True)
    if owner is function.node and isinstance(owner, ast.FunctionDef):
        yield from returns(function)
    loop = _enclosing_loop(function, block[-1])
    if loop and isinstance(owner, ast.If) and not isinstance(block[-1], _JUMPS):
        yield _at_the_end(function, block, "break", 1.5)
    if isinstance(owner, ast.For):
        picked = [name for name in function.variables if name not in function.parameters]
        for given in (name for name in function.parameters if name in function.collections):
            yield from (_at_the_end(function, block, f"{given}.remove({n})", 3.5) for n in picked)
    if isinstance(loop, ast.While):
        for name in sorted(names_in(loop.test).intersection(function.variables)):
            lines = [f"{name} += 1", f"{name} -= 1"]
            if name in function.collections:
                items = (each for each in function.variables if each != name)
                lines = [f"{name}.remove({each})" for each in items]
            yield from (_at_the_end(function, block, line, 2.5) for line in lines)


def _at_the_end(function: FunctionText, block: list[ast.stmt], line: str, cost: float) -> Edit:
    last = block[-1]
    ends_in_jump = isinstance(last, _JUMPS)
    place = _span(function, last)[not ends_in_jump]
    opening = "" if function.text[place - 1] == "\n" else "\n"
    told = last.lineno if ends_in_jump else last_line(last)
    new = f"{opening}{function.indent(last) or ''}{line}\n"
    return Edit(place, place, new, Slip.MISSING, told, cost, anchor=block[0].lineno)


def first_values(function: FunctionText, lines: Sequence[str], cost: float) -> Iterator[Edit]:
    """Each of these as the function's first statement. ``\\t`` is a level of indentation."""
    for first, *_ in _blocks(function.node):
        indent, place = function.indent(first), function.line_start(first.lineno)
        for line in lines if indent is not None else ():
            new = textwrap.indent(line.replace("\t", indent or "    "), indent or "")
            yield Edit(place, place, f"{new}\n", Slip.MISSING, first.lineno, cost)


def _prepended(function: FunctionText) -> Iterator[Edit]:
    """A first value for a variable, or an early return for an empty argument."""
    changed = [name for name in function.variables if name not in function.parameters]
    yield from first_values(function, [f"{n} = {v}" for n in changed for v in ("[]", "0")], 2.5)
    guards = [
        f"if not {name}:\n\treturn {value}"
        for name in function.parameters
        for value in ("0", "[]", "False", "True")
    ]
    yield from (e._replace(slip=Slip.UNHANDLED) for e in first_values(function, guards, 2.2))
