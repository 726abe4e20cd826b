"""Small wrong versions of a solution: one operator, constant or index changed."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pyported.syntax import parse, tree
from pyported.syntax.unparse import unparse


@dataclass(frozen=True)
class Mutant:
    """A file in which ``old``, an expression or a statement on ``line``, has become ``new``."""

    line: int
    old: str
    new: str
    text: str  # the whole file


def _other_number(value: float) -> str:
    return f"{value + 1:g}" if float(value).is_integer() else f"{2 * value:g}"


_OCTAVE_OPERATORS = {
    "+": "-", "-": "+", "*": "/", "/": "*", ".*": "./", "./": ".*", "^": "*", ".^": ".*",
    "\\": "*", "<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "!=", "!=": "==",
    "&": "|", "|": "&", "&&": "||", "||": "&&",
}  # fmt: skip
_PRINTING = frozenset({"disp", "display", "error", "fprintf", "print", "printf", "warning"})


def octave_mutants(file: str, text: str) -> list[Mutant]:
    """The mutants of every function in the text, except in printing and in dead assignments."""
    mutants = []
    for function in parse(text, file).functions:
        variables = _variables(function)
        dead = list(_overwritten(function.body))
        for node in _live_nodes(function, dead):
            for old, new in _octave_changes(node, variables):
                before, after = text[: old.span.start], text[old.span.end :]
                spliced = f"({unparse(new)})" if isinstance(new, tree.Expression) else unparse(new)
                shown = unparse(new if old is node else _with_child(node, old, new)).strip()
                mutants.append(
                    Mutant(old.line, unparse(node).strip(), shown, before + spliced + after)
                )
    return mutants


def _with_child(parent: tree.Node, old: tree.Node, new: tree.Node) -> tree.Node:
    return tree.map_children(parent, lambda child: new if child is old else child)


def _variables(function: tree.FunctionDefinition) -> set[str]:
    names = {parameter.name for parameter in function.parameters}
    for node in tree.walk(function):
        for target in node.targets if isinstance(node, tree.Assign) else ():
            names.update([each.id for each in tree.walk(target) if isinstance(each, tree.Name)][:1])
    return names


def _overwritten(body: tree.Block) -> Iterator[tree.Statement]:
    """Assignments such as a starter's ``J = 0``, whose value is replaced before it is used."""
    for position, statement in enumerate(body):
        if isinstance(statement, tree.Assign) and isinstance(statement.targets[0], tree.Name):
            name = statement.targets[0]
            later = next((each for each in body[position + 1 :] if name in tree.walk(each)), None)
            match later:
                case tree.Assign(targets, "=", value) if name in targets:
                    if name not in tree.walk(value):
                        yield statement


def _live_nodes(node: tree.Node, dead: list[tree.Statement]) -> Iterator[tree.Node]:
    is_printing = isinstance(node, tree.Index) and getattr(node.base, "id", "") in _PRINTING
    if not is_printing and not any(node is statement for statement in dead):
        yield node
        for child in tree.children(node):
            yield from _live_nodes(child, dead)


def _octave_changes(node: tree.Node, variables: set[str]) -> Iterator[tuple[tree.Node, tree.Node]]:
    """Pairs of a node to replace, which is ``node`` or one of its children, and its replacement."""
    match node:
        case tree.Binary(op) if op in _OCTAVE_OPERATORS:
            yield node, replace(node, op=_OCTAVE_OPERATORS[op])
        case tree.Assign(op=op) if op[:-1] in _OCTAVE_OPERATORS:
            yield node, replace(node, op=_OCTAVE_OPERATORS[op[:-1]] + "=")
        case tree.Unary("-" | "!", operand):
            yield node, operand
        case tree.Index(tree.Name(name), args) if name in variables:
            for index in args:
                if isinstance(index, tree.Name | tree.End):
                    yield index, tree.Binary("-", index, tree.Number("1"))
        case tree.Range(stop=stop) if not isinstance(stop, tree.Number):
            yield stop, tree.Binary("-", stop, tree.Number("1"))
    if isinstance(node, tree.Expression | tree.Assign):
        for child in tree.children(node):
            if isinstance(child, tree.Number) and isinstance(child.value, float):
                yield child, tree.Number(_other_number(child.value))


_PYTHON_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult, ast.FloorDiv: ast.Mod, ast.Mod: ast.FloorDiv, ast.USub: ast.UAdd,
    ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq, ast.And: ast.Or, ast.Or: ast.And,
}  # fmt: skip


def python_mutants(text: str, name: str) -> list[Mutant]:
    """The mutants of the function ``name``, except in printing, ``raise`` and ``assert``."""
    module = ast.parse(text)
    function = next(n for n in module.body if isinstance(n, ast.FunctionDef) and n.name == name)
    mutants = []
    for node in _live_python_nodes(function):
        for field, value in _python_changes(node):
            old, original = ast.unparse(node), getattr(node, field)
            setattr(node, field, value)
            mutants.append(Mutant(node.lineno, old, ast.unparse(node), ast.unparse(module)))
            setattr(node, field, original)
    return mutants


def _live_python_nodes(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    is_printing = isinstance(node, ast.Call) and getattr(node.func, "id", "") in _PRINTING
    if not is_printing and not isinstance(node, ast.Raise | ast.Assert):
        if isinstance(node, ast.expr | ast.stmt):
            yield node
        for child in ast.iter_child_nodes(node):
            yield from _live_python_nodes(child)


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
