"""Pieces of Python, built from templates."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeAlias

from pyported.migrate.kinds import BOOL, FLOAT, INT, NOTHING, TEXT, Kind

Constant: TypeAlias = bool | int | float | complex | str | None

# Starts the names that come from the source until all names are known and clashes are settled.
OWN = "§"


@dataclass(frozen=True)
class Code:
    """A Python expression and what it gives."""

    node: ast.expr
    kind: Kind = NOTHING
    parts: tuple[Code, ...] = ()  # the elements, if the source lists them one by one
    shared: bool = False  # it may be, or be a view of, an array that something else holds

    def having(self, kind: Kind) -> Code:
        return replace(self, kind=kind, parts=())

    @property
    def number(self) -> float | None:
        """The value of a literal real number."""
        match self.node:
            case ast.Constant(int() | float() as value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
                return -value
        return None

    @property
    def text(self) -> str | None:
        """The value of a literal string."""
        match self.node:
            case ast.Constant(str() as value):
                return value
        return None

    def __str__(self) -> str:
        return ast.unparse(self.node).replace(OWN, "")


Part: TypeAlias = Code | ast.expr | Constant


def node_of(part: Part) -> ast.expr:
    if isinstance(part, Code):
        return part.node
    if isinstance(part, ast.expr):
        return part
    if isinstance(part, int | float) and part < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-part))
    return ast.Constant(part)


def constant(value: Constant) -> Code:
    kinds = {bool: BOOL, int: INT, float: FLOAT, str: TEXT}
    return Code(node_of(value), kinds.get(type(value), NOTHING))


def source_name(name: str) -> ast.Name:
    return ast.Name(OWN + name)


@cache
def _parsed(template: str, count: int) -> ast.stmt:
    return ast.parse(template.format(*(f"__{k}__" for k in range(count)))).body[0]


def substituted(template: Any, parts: dict[str, ast.expr]) -> Any:
    """A copy of a tree with ``parts`` in the place of the names that they are listed under."""
    if isinstance(template, list):
        return [substituted(item, parts) for item in template]
    if isinstance(template, ast.Name) and template.id in parts:
        return parts[template.id]
    if not isinstance(template, ast.AST):
        return template
    return type(template)(**{k: substituted(v, parts) for k, v in ast.iter_fields(template)})


def statement(template: str, *parts: Part) -> ast.stmt:
    """The statement ``template`` with ``parts`` in the place of ``{}`` or ``{0}``, ``{1}``..."""
    nodes = {f"__{k}__": node_of(part) for k, part in enumerate(parts)}
    result: ast.stmt = substituted(_parsed(template, len(parts)), nodes)
    return result


def code(template: str, *parts: Part, kind: Kind = NOTHING, shared: bool = False) -> Code:
    """Like ``statement``, for an expression. Parentheses come where the tree needs them."""
    result = statement(template, *parts)
    assert isinstance(result, ast.Expr)
    return Code(result.value, kind, shared=shared)


def call_code(function: str | Code, *args: Part, kind: Kind = NOTHING, **keywords: Part) -> Code:
    callee = code(function) if isinstance(function, str) else function
    named = [ast.keyword(name, node_of(value)) for name, value in keywords.items()]
    return Code(ast.Call(callee.node, list(map(node_of, args)), named), kind)


def tuple_code(*parts: Part) -> Code:
    return Code(ast.Tuple(list(map(node_of, parts))))


def list_code(*parts: Part, kind: Kind = NOTHING) -> Code:
    return Code(ast.List(list(map(node_of, parts))), kind)


def grouped(value: Code, *operators: type[ast.operator]) -> Code:
    """In parentheses that only a reader needs, if ``value`` is one of these operations."""
    if isinstance(value.node, ast.BinOp) and isinstance(value.node.op, operators):
        return Code(ast.Call(ast.Name(""), [value.node], []), value.kind)
    return value


def same(first: Code, second: Code) -> bool:
    return ast.dump(first.node) == ast.dump(second.node)


def split_constant(node: ast.expr) -> tuple[ast.expr | None, int]:
    """``n + 2`` as ``(n, 2)`` and ``3`` as ``(None, 3)``."""
    match node:
        case ast.Constant(int() as value) if not isinstance(value, bool):
            return None, value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() as value)):
            return None, -value
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, ast.Constant(int() as value)):
            rest, offset = split_constant(left)
            return rest, offset + (value if isinstance(op, ast.Add) else -value)
        case ast.BinOp(ast.Constant(int() as value), ast.Add(), right):
            rest, offset = split_constant(right)
            return rest, offset + value
    return node, 0


def plus(value: Code, amount: int) -> Code:
    """``value + amount``, with constants folded: this is what turns ``x(i + 1)`` into ``x[i]``."""
    rest, offset = split_constant(value.node)
    offset += amount
    if rest is None:
        return Code(node_of(offset), value.kind)
    if offset == 0:
        return Code(rest, value.kind, shared=isinstance(rest, ast.Name | ast.Subscript))
    op = ast.Add() if offset > 0 else ast.Sub()
    return Code(ast.BinOp(rest, op, ast.Constant(abs(offset))), value.kind)


def add(left: Code, right: Code, sign: int = 1) -> Code:
    """The sum or difference of two integers, with their constants gathered at the end."""
    first, first_offset = split_constant(left.node)
    second, second_offset = split_constant(right.node)
    offset = first_offset + sign * second_offset
    if second is None:
        return plus(left, sign * second_offset)
    if first is None and sign < 0:
        return (
            code("{} - {}", offset, second, kind=left.kind)
            if offset
            else code("-{}", second, kind=left.kind)
        )
    if first is None:
        return plus(Code(second, left.kind), offset)
    return plus(code("{} + {}" if sign > 0 else "{} - {}", first, second, kind=left.kind), offset)


def called(value: Code) -> str:
    """The function, such as ``np.zeros``, that ``value`` is a call of."""
    match value.node:
        case ast.Call(ast.Name(name)):
            return name
        case ast.Call(ast.Attribute(ast.Name(module), name)):
            return f"{module}.{name}"
    return ""


def arguments_of(value: Code, kind: Kind = NOTHING) -> list[Code]:
    assert isinstance(value.node, ast.Call)
    return [Code(arg, kind) for arg in value.node.args]


def variables_in(node: ast.AST) -> set[str]:
    names = (inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return {name.removeprefix(OWN) for name in names if name.startswith(OWN)}
