"""Small wrong versions of a solution: one operator, constant, index or condition changed."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pyported.cases.slips import BOUNDARIES, FUNCTIONS, OCTAVE_OPERATORS, PYTHON_OPERATORS
from pyported.syntax import parse, tree
from pyported.syntax.unparse import unparse


@dataclass(frozen=True)
class Mutant:
    """A file in which ``old``, an expression or a statement on ``line``, has become ``new``."""

    line: int
    old: str
    new: str
    text: str  # the whole file
    in_table: bool = False  # it changes one of a matrix of constants


def _other_number(value: float) -> str:
    if float(value).is_integer() and value < 1e6:
        return str(int(value) + 1)
    return f"{2 * value:g}"


_PRINTING = frozenset({"disp", "display", "fprintf", "print", "printf"})
_MESSAGES = frozenset({"error", "warning"})


def octave_mutants(file: str, text: str, in_printing: bool = False) -> list[Mutant]:
    """The mutants of a script or of a file's functions, except in messages and dead assignments.

    What is printed is changed only with ``in_printing``.
    """
    mutants = []
    parsed = parse(text, file)
    skipped = _MESSAGES if in_printing else _MESSAGES | _PRINTING
    for function in [parsed] if parsed.is_script else parsed.functions:
        variables = _variables(function)
        dead = list(overwritten(function.body))
        for node in _live_nodes(function, dead, skipped):
            for old, new in (*_octave_changes(node, variables), *_octave_conditions(node)):
                before, after = text[: old.span.start], text[old.span.end :]
                spliced = f"({unparse(new)})" if isinstance(new, tree.Expression) else unparse(new)
                in_table = isinstance(node, tree.Matrix)
                whole = old if isinstance(node, tree.Clause) else node
                shown = unparse(new if old is whole else _with_child(whole, old, new)).strip()
                mutants.append(
                    Mutant(
                        old.line, unparse(whole).strip(), shown, before + spliced + after, in_table
                    )
                )
    return mutants


def _with_child(parent: tree.Node, old: tree.Node, new: tree.Node) -> tree.Node:
    return tree.map_children(parent, lambda child: new if child is old else child)


def _variables(function: tree.Node) -> set[str]:
    names = {each.name for each in tree.walk(function) if isinstance(each, tree.Parameter)}
    for node in tree.walk(function):
        for target in node.targets if isinstance(node, tree.Assign) else ():
            names.update([each.id for each in tree.walk(target) if isinstance(each, tree.Name)][:1])
    return names


def overwritten(body: tree.Block) -> Iterator[tree.Statement]:
    """Assignments such as a starter's ``J = 0``, whose value is replaced before it is used."""
    for position, statement in enumerate(body):
        if isinstance(statement, tree.Assign) and isinstance(statement.targets[0], tree.Name):
            kept = (each for each in statement.targets if not isinstance(each, tree.Ignored))
            if all(_is_replaced(target, body[position + 1 :]) for target in kept):
                yield statement


def _is_replaced(target: tree.Node, following: tree.Block) -> bool:
    """Whether ``target`` is a variable that is set again before any use or any way out."""
    if not isinstance(target, tree.Name):
        return False
    for statement in following:
        match statement:
            case tree.Assign(targets, "=", value) if target in targets:
                return target not in tree.walk(value)
        if target in tree.walk(statement) or _may_leave(statement):
            return False
    return False


def _may_leave(node: tree.Node) -> bool:
    """Whether it may jump out of the block that holds it."""
    if isinstance(node, tree.For | tree.While | tree.DoUntil):
        return any(isinstance(each, tree.Return) for each in tree.walk(node))
    is_jump = isinstance(node, tree.Return | tree.Break | tree.Continue)
    return is_jump or any(map(_may_leave, tree.children(node)))


def _live_nodes(
    node: tree.Node, dead: list[tree.Statement], skipped: frozenset[str]
) -> Iterator[tree.Node]:
    is_skipped = isinstance(node, tree.Index) and getattr(node.base, "id", "") in skipped
    if not is_skipped and not any(node is statement for statement in dead):
        yield node
        for child in tree.children(node):
            yield from _live_nodes(child, dead, skipped)


def _octave_changes(node: tree.Node, variables: set[str]) -> Iterator[tuple[tree.Node, tree.Node]]:
    """Pairs of a node to replace, which is ``node`` or one of its children, and its replacement."""
    match node:
        case tree.Binary(op) if op in OCTAVE_OPERATORS:
            yield node, replace(node, op=OCTAVE_OPERATORS[op][0])
        case tree.Assign(op=op) if op[:-1] in OCTAVE_OPERATORS:
            yield node, replace(node, op=OCTAVE_OPERATORS[op[:-1]][0] + "=")
        case tree.Unary("-" | "!", operand):
            yield node, operand
        case tree.Index(tree.Name(name), args) if name in variables:
            for index in args:
                if isinstance(index, tree.Name | tree.End):
                    yield index, tree.Binary("-", index, tree.Number("1"))
        case tree.Index(tree.Name(name)) if name in FUNCTIONS:
            yield node, replace(node, base=tree.Name(FUNCTIONS[name][0]))
        case tree.Index(tree.Name("abs"), [operand]):
            yield node, operand
        case tree.Range(stop=stop) if not isinstance(stop, tree.Number):
            yield stop, tree.Binary("-", stop, tree.Number("1"))
    if isinstance(node, tree.Expression | tree.Assign):
        for child in tree.children(node):
            if isinstance(child, tree.Number) and isinstance(child.value, float):
                yield child, tree.Number(_other_number(child.value))


def _octave_conditions(node: tree.Node) -> Iterator[tuple[tree.Node, tree.Node]]:
    """Changes that only a call on a boundary, or in one branch, can show."""
    match node:
        case tree.Binary(op) if op in BOUNDARIES:
            yield node, replace(node, op=BOUNDARIES[op])
        case tree.Binary("&&" | "||" | "&" | "|", left, right):
            yield from ((node, left), (node, right))
        case tree.Clause(test):
            yield test, tree.Name("false")


def _operator_class(spelling: str) -> type:
    node = ast.parse(f"a {spelling} b", mode="eval").body
    return type(node.ops[0] if isinstance(node, ast.Compare) else vars(node)["op"])


_PYTHON_OPERATORS = {
    _operator_class(old): _operator_class(new[0]) for old, new in PYTHON_OPERATORS.items()
} | {ast.USub: ast.UAdd}
_PYTHON_BOUNDARIES = {_operator_class(old): _operator_class(new) for old, new in BOUNDARIES.items()}


def python_mutants(text: str, name: str, in_printing: bool = False) -> list[Mutant]:
    """The mutants of the function ``name``, or of a script, except in ``raise`` and ``assert``.

    What is printed is changed only with ``in_printing``.
    """
    module = ast.parse(text)
    named = (n for n in module.body if isinstance(n, ast.FunctionDef) and n.name == name)
    mutants = []
    for node in _live_python_nodes(next(named, module), in_printing):
        for field, value in (*_python_changes(node), *_python_conditions(node)):
            old, original = _shown(node), getattr(node, field)
            setattr(node, field, value)
            mutants.append(Mutant(node.lineno, old, _shown(node), ast.unparse(module)))
            setattr(node, field, original)
    return mutants


def _shown(node: ast.AST) -> str:
    """An expression, or the first line of a statement."""
    return ast.unparse(node).partition("\n")[0].removesuffix(":")


def _live_python_nodes(node: ast.AST, in_printing: bool) -> Iterator[ast.expr | ast.stmt]:
    is_printing = isinstance(node, ast.Call) and getattr(node.func, "id", "") in _PRINTING
    if (in_printing or not is_printing) and not isinstance(node, ast.Raise | ast.Assert):
        if isinstance(node, ast.expr | ast.stmt):
            yield node
        for child in ast.iter_child_nodes(node):
            yield from _live_python_nodes(child, in_printing)


def _python_changes(node: ast.AST) -> Iterator[tuple[str, object]]:
    """Pairs of a field of ``node`` and a new value for that field."""
    if other := _PYTHON_OPERATORS.get(type(getattr(node, "op", None))):
        yield "op", other()
    match node:
        case ast.Compare(ops=[op]) if type(op) in _PYTHON_OPERATORS:
            yield "ops", [_PYTHON_OPERATORS[type(op)]()]
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            yield "value", ast.literal_eval(_other_number(number))
        case ast.Subscript(slice=ast.Name() as index):
            yield "slice", ast.BinOp(index, ast.Sub(), ast.Constant(1))
        case ast.Subscript(slice=ast.Tuple(indices)):
            for position, item in enumerate(indices):
                if isinstance(item, ast.Name):
                    changed = list(indices)
                    changed[position] = ast.BinOp(item, ast.Sub(), ast.Constant(1))
                    yield "slice", ast.Tuple(changed, ast.Load())


def _python_conditions(node: ast.AST) -> Iterator[tuple[str, object]]:
    """Changes that only a call on a boundary, in one branch or at the end of a loop can show."""
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                if other := _PYTHON_BOUNDARIES.get(type(op)):
                    yield "ops", [*ops[:at], other(), *ops[at + 1 :]]
        case ast.BoolOp(values=values):
            yield from (("values", values[:at] + values[at + 1 :]) for at in range(len(values)))
        case ast.If() | ast.IfExp():
            yield "test", ast.Constant(False)
        case ast.Call(ast.Name(name)) if name in ("max", "min", "any", "all"):
            yield "func", ast.Name(FUNCTIONS[name][0])
        case ast.Call(ast.Name("range"), [*start, stop]) if len(start) < 2:
            yield "args", [*start, ast.BinOp(stop, ast.Sub(), ast.Constant(1))]
        case ast.For(iter=ast.Name() as items):
            for cut in ("1:", ":-1"):
                yield "iter", ast.parse(f"list({items.id})[{cut}]", mode="eval").body
