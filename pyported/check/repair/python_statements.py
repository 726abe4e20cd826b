"""Edits of whole Python statements: a stray one, a missing one, or one in the wrong place."""

import ast
from collections.abc import Iterator, Sequence

from pyported.check.repair.borrowed import Borrowed
from pyported.check.repair.edits import Edit, Slip, one_line, operator_edits
from pyported.check.repair.python_text import FunctionText, is_remark, last_line

_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
_LOOPS = (ast.For, ast.While)
_MAX_BORROWED_LINES = 12


def statement_edits(
    function: FunctionText, borrowed: Borrowed, unset: Sequence[str]
) -> Iterator[Edit]:
    """``unset`` are the names that the function reads and nothing sets."""
    statements = (node for node in function.nodes if isinstance(node, ast.stmt))
    for owner in function.node, *statements:
        for block in _blocks(owner):
            for at, statement in enumerate(block):
                yield from _rewritten(function, statement, block)
                if function.indent(statement) is not None and not _is_elif(function, statement):
                    yield from _moved(function, owner, block, at)
            if function.indent(block[-1]) is not None and not _is_elif(function, block[-1]):
                yield from _appended(function, owner, block, borrowed)
    yield from _prepended(function, unset)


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
    cost = 1.5 + (last_line(node) - node.lineno) / 2
    after = (
        function.lines[last_line(node) - 1].encode(errors="replace")[node.end_col_offset :].strip()
    )
    has_own_lines = function.indent(node) is not None and after[:1] in (b"", b"#")
    summary = f"delete `{one_line(function.source(node))}`"
    if has_own_lines and (len(block) > 1 or _is_elif(function, node)):
        return Edit(*_span(function, node), "", Slip.STRAY, node.lineno, cost, summary)
    return function.put(node, "pass", Slip.STRAY, cost)._replace(summary=summary)


def _other_statements(function: FunctionText, node: ast.stmt) -> Iterator[tuple[str, Slip]]:
    source, indent = function.source, function.indent(node)
    match node:
        case ast.Break():
            yield "continue", Slip.FLOW
        case ast.Continue():
            yield "break", Slip.FLOW
        case ast.Return(None) | ast.Pass():
            yield from ((f"return {value}", Slip.RESULT) for value in _results(function))
        case ast.Return(ast.Call(ast.Attribute(ast.Name(name))) as call) if indent is not None:
            yield f"{source(call)}\n{indent}return {name}", Slip.RESULT
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield f"return {source(value)}", Slip.RESULT
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield f"{source(left)} = {source(right)}", Slip.OPERATOR
        case ast.Expr(value):
            yield f"return {source(value)}", Slip.RESULT
            used = dict.fromkeys(n.id for n in ast.walk(value) if isinstance(n, ast.Name))
            for name in (name for name in used if name in function.variables):
                yield f"{name} = {source(value)}", Slip.VARIABLE
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(ast.Name(base))) as call):
            yield source(call), Slip.CALL  # a method that changes its list returns None
            if indent is not None and name != base:
                yield f"{source(call)}\n{indent}{name} = {base}", Slip.CALL
    if isinstance(node, ast.Return) and _enclosing_loop(function, node):
        yield from ((jump, Slip.FLOW) for jump in ("continue", "break"))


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


def _moved(
    function: FunctionText, owner: ast.AST, block: list[ast.stmt], at: int
) -> Iterator[Edit]:
    node = block[at]
    start, end = _span(function, node)
    own, first = function.indent(node) or "", function.lines[node.lineno - 1].strip()

    def move(place: int, indent: str, slip: Slip, how: str, cost: float) -> Edit:
        left = "" if len(block) > 1 else f"{own}pass\n"
        lines, text = _lines_at(function, node, indent), function.text
        if place <= start:
            span, new = (place, end), lines + text[place:start] + left
        else:
            between = text[end:place] if text[place - 1] == "\n" else f"{text[end:place]}\n"
            span, new = (start, place), left + between.removeprefix("\n" * (place == end)) + lines
        return Edit(*span, new, slip, node.lineno, cost, f"{how} `{first}`", _anchor(owner, node))

    outer = owner
    while at == len(block) - 1 and isinstance(outer, (ast.If, *_LOOPS)):
        if not _is_elif(function, outer) and (indent := function.indent(outer)) is not None:
            yield move(_span(function, outer)[1], indent, Slip.NESTING, "unindent", 1.3)
        outer = function.parents[outer]
    if at and function.indent(inner := block[at - 1]) is not None:
        yield move(_span(function, inner)[0], own, Slip.ORDER, "move up", 2)
        while isinstance(inner, (ast.If, *_LOOPS)):
            inner = (inner.orelse or inner.body)[-1]
            if (indent := function.indent(inner)) is not None:
                yield move(start, indent, Slip.NESTING, "indent", 1.5)
    if isinstance(node, ast.Assign):
        for loop in block[at + 1 :]:
            if isinstance(loop, _LOOPS) and (indent := function.indent(loop.body[0])):
                yield move(_span(function, loop.body[0])[0], indent, Slip.NESTING, "move in", 1.8)
        if isinstance(owner, _LOOPS) and (indent := function.indent(owner)) is not None:
            yield move(_span(function, owner)[0], indent, Slip.NESTING, "move out", 2)


def _anchor(owner: ast.AST, node: ast.stmt) -> int:
    """The line of the block's header. The statement itself may never run where it is."""
    return owner.lineno if isinstance(owner, (ast.If, *_LOOPS)) else node.lineno


def _results(function: FunctionText) -> list[str]:
    lengths = (f"len({name})" for name in function.collections)
    return [*function.variables, *lengths, "0", "False", "True", "[]"]


def _appended(
    function: FunctionText, owner: ast.AST, block: list[ast.stmt], borrowed: Borrowed
) -> Iterator[Edit]:
    """One more line at the end of a block, or before the jump that ends it."""
    last = block[-1]
    ends_in_jump = isinstance(last, _JUMPS)
    lines = [(line, 3.5) for line in borrowed.lines(owner is function.node)[:_MAX_BORROWED_LINES]]
    if isinstance(owner, ast.FunctionDef) and not ends_in_jump:
        lines += [(f"return {value}", 1.5) for value in _results(function)]
        if isinstance(last, ast.FunctionDef):
            lines += [(f"return {last.name}({name})", 3) for name in function.variables]
    if isinstance(owner, ast.If) and _enclosing_loop(function, owner) and not ends_in_jump:
        lines.append(("break", 1.5))
    if loop := _enclosing_loop(function, last):
        tested = {n.id for n in ast.walk(getattr(loop, "test", last)) if isinstance(n, ast.Name)}
        counters = sorted(tested - set(function.collections)) if isinstance(loop, ast.While) else []
        lines += [(f"{name} {sign}= 1", 2.5) for name in counters for sign in "+-"]
    place = _span(function, last)[not ends_in_jump]
    opening = "" if function.text[place - 1] == "\n" else "\n"
    told = last.lineno if ends_in_jump else last_line(last)
    anchor = block[0].lineno
    for line, cost in lines:
        new = f"{opening}{function.indent(last)}{line}\n"
        yield Edit(place, place, new, Slip.MISSING, told, cost, anchor=anchor)


def _prepended(function: FunctionText, unset: Sequence[str]) -> Iterator[Edit]:
    """A first value for a variable, or an early return for an empty argument."""
    for first, *_ in _blocks(function.node):
        indent, place = function.indent(first), function.line_start(first.lineno)
        if indent is None:
            return
        # A variable may be read before it is set.
        changed = [name for name in function.variables if name not in function.parameters]
        for name in *unset, *changed:
            for value in "[]", "0":
                new = f"{indent}{name} = {value}\n"
                cost = 1.5 if name in unset else 2.5
                yield Edit(place, place, new, Slip.MISSING, first.lineno, cost)
        for name in function.parameters:
            for value in "0", "[]", "False":
                new = f"{indent}if not {name}:\n{indent * 2}return {value}\n"
                yield Edit(place, place, new, Slip.UNHANDLED, first.lineno, 2.2)
