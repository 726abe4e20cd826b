"""`Code`, a Python expression with all that is known about its value, and how to build one."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import NamedTuple, TypeAlias

from pyported.migrate.kinds import BOOL, EMPTY, FLOAT, INT, NOTHING, TEXT, Form, Kind, Type
from pyported.migrate.translate.emit.python.nodes import (
    Parentheses,
    RawString,
    SourceName,
    rewritten,
    variables_in,
)
from pyported.migrate.translate.emit.python.printer import printed

Constant: TypeAlias = bool | int | float | complex | str | None


@dataclass(frozen=True)
class Code:
    """A Python expression, and the facts about its value that later operations need.

    The operation that builds the expression sets the facts. None is worked out again from `node`.
    """

    node: ast.expr
    kind: Kind = NOTHING
    parts: tuple[Code, ...] = ()  # the elements or outputs, if each has an expression of its own
    shared: bool = False  # the value may be, or be a view of, something that a variable holds
    viewed: frozenset[str] | None = None  # those variables, if not just any that `node` mentions
    # NumPy is sure to hold floats. A kind of FLOAT is not enough, as a caller may pass integers.
    has_floats: bool = False
    origin: Origin | None = None

    def having(self, kind: Kind) -> Code:
        """The same expression, taken to be of another kind."""
        return replace(self, kind=kind, parts=())

    @property
    def owners(self) -> frozenset[str]:
        """The variables whose memory the value may share, if it is `shared`."""
        return frozenset(variables_in(self.node)) if self.viewed is None else self.viewed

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

    @property
    def is_container_literal(self) -> bool:
        """Whether this builds a new list or dict, in which only the items can be shared."""
        return isinstance(self.node, ast.List | ast.Dict)

    @property
    def is_variable(self) -> bool:
        return isinstance(self.node, SourceName)

    def __str__(self) -> str:
        return printed(self.node)


class Steps(NamedTuple):
    """A range of integers as Python counts it: up to but without ``stop``."""

    start: Code
    stop: Code
    step: int = 1

    def shifted(self, amount: Code, sign: int = 1) -> Steps:
        return Steps(add(self.start, amount, sign), add(self.stop, amount, sign), self.step)

    def written(self, function: str = "np.arange", form: Form = Form.ROW) -> Code:
        start, stop = Code(self.start.node, INT), Code(self.stop.node, INT)
        args = [start, stop, constant(self.step)]
        if self.step == 1:
            args = [stop] if start.number == 0 else [start, stop]
        made = call_code(function, *args, kind=Kind(Type.INT, form))
        return replace(made, origin=Steps(start, stop, self.step))


class JoinedSteps(NamedTuple):
    """Ranges side by side, as in ``[1:i - 1, i + 1:n]``."""

    ranges: tuple[Steps, ...]


class SizeOf(NamedTuple):
    """The length of ``array`` along ``axis``."""

    array: Code
    axis: int


class TruePlaces(NamedTuple):
    """The places, from 1, where the vector ``mask`` is true."""

    mask: Code


class Occurrences(NamedTuple):
    """The places where ``pattern`` starts in ``text``."""

    text: Code
    pattern: Code


class Flattened(NamedTuple):
    """The elements of ``array``, in some order."""

    array: Code


class Converted(NamedTuple):
    """The array ``value``, cast to another type."""

    value: Code


class Ratio(NamedTuple):
    """The quotient of two integers, plus ``offset``."""

    dividend: Code
    divisor: Code
    offset: int = 0

    def rounded_down(self, kind: Kind = INT, added: int = 0) -> Code:
        """With ``added`` to the dividend first."""
        quotient = code("{} // {}", plus(self.dividend, added), self.divisor, kind=kind)
        return plus(quotient, self.offset)


class Trait(Enum):
    """An origin that needs no operands."""

    EULER = auto()
    INFINITY = auto()
    STDOUT = auto()
    INCREASING = auto()  # evenly spaced numbers
    COMPARISON = auto()
    PRODUCT = auto()  # a product or a power
    NEGATION = auto()


# How a value was made, where a later operation has a better translation for knowing it.
Origin: TypeAlias = (
    Steps | JoinedSteps | SizeOf | TruePlaces | Occurrences | Flattened | Converted | Ratio | Trait
)
Part: TypeAlias = Code | ast.expr | Constant


def node_of(part: Part) -> ast.expr:
    if isinstance(part, Code):
        return part.node
    if isinstance(part, ast.expr):
        return part
    if isinstance(part, int | float) and part < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-part))
    return ast.Constant(part)


def any_floats(parts: Iterable[Part]) -> bool:
    """Whether NumPy is sure to give floats for arithmetic on ``parts``."""
    values = (part for part in parts if isinstance(part, Code))
    return any(x.has_floats and x.kind.type not in (Type.BOOL, Type.INT) for x in values)


def constant(value: Constant) -> Code:
    """A literal, with its kind."""
    kinds = {bool: BOOL, int: INT, float: FLOAT, str: TEXT}
    kind = kinds.get(type(value), NOTHING)
    return Code(node_of(value), kind, has_floats=kind is FLOAT)


def raw_string(text: str) -> Code:
    """A literal that shows its backslashes as they are, where Python allows that."""
    can_be_raw = "\\" in text and text.isprintable() and '"' not in text and text[-1] != "\\"
    return Code(RawString(text), TEXT) if can_be_raw else constant(text)


def source_name(name: str) -> SourceName:
    """The source's variable ``name``, which gets its Python name at the end."""
    return SourceName(name)


@cache
def _parsed(template: str, count: int) -> ast.stmt:
    return ast.parse(template.format(*(f"__{k}__" for k in range(count)))).body[0]


def statement(template: str, *parts: Part) -> ast.stmt:
    """The statement ``template`` with ``parts`` in the place of ``{}`` or ``{0}``, ``{1}``..."""
    nodes = {f"__{k}__": node_of(part) for k, part in enumerate(parts)}
    return rewritten(
        _parsed(template, len(parts)),
        lambda node: nodes.get(node.id, node) if isinstance(node, ast.Name) else node,
    )


def code(
    template: str,
    *parts: Part,
    kind: Kind = NOTHING,
    shared: bool = False,
    view_of: Code | None = None,
    has_floats: bool = False,
    origin: Origin | None = None,
) -> Code:
    """Like `statement`, for an expression. Parts are nodes, so precedence is always right.

    Give ``view_of`` for a result that shares memory with that one operand, and ``shared`` for one
    that may share with any.
    """
    filled = statement(template, *parts)
    assert isinstance(filled, ast.Expr)
    has_floats = has_floats or any_floats(parts)
    result = Code(filled.value, kind, shared=shared, has_floats=has_floats, origin=origin)
    if view_of and view_of.shared:
        return replace(result, shared=True, viewed=view_of.owners)
    return result


def call_code(function: str | Code, *args: Part, kind: Kind = NOTHING, **keywords: Part) -> Code:
    """A call of ``function``, given by its dotted name or as a value."""
    callee = code(function) if isinstance(function, str) else function
    named = [ast.keyword(name, node_of(value)) for name, value in keywords.items()]
    call = ast.Call(callee.node, list(map(node_of, args)), named)
    return Code(call, kind, has_floats=any_floats([*args, *keywords.values()]))


def tuple_code(*parts: Part) -> Code:
    return Code(ast.Tuple(list(map(node_of, parts))))


def list_code(*parts: Part, kind: Kind = NOTHING) -> Code:
    return Code(ast.List(list(map(node_of, parts))), kind, has_floats=any_floats(parts))


def empty_array(is_logical: bool = False) -> Code:
    """Octave's ``[]``."""
    if is_logical:
        return code("np.array([], dtype=bool)", kind=EMPTY.of(Type.BOOL))
    return code("np.array([])", kind=EMPTY, has_floats=True)


def grouped(value: Code, *operators: type[ast.operator]) -> Code:
    """``value`` in parentheses for the reader's sake, if it is one of these operations."""
    if isinstance(value.node, ast.BinOp) and isinstance(value.node.op, operators):
        return Code(Parentheses(value.node), value.kind, has_floats=value.has_floats)
    return value


def substituted(body: Code, values: Mapping[str, Code]) -> Code:
    """``body`` with ``values`` in the place of the source's variables of those names."""

    def value_of(node: ast.AST) -> ast.AST:
        return values[node.id].node if isinstance(node, SourceName) and node.id in values else node

    has_floats = any_floats([body, *values.values()])
    return Code(rewritten(body.node, value_of), body.kind, has_floats=has_floats)


def same(first: Code, second: Code) -> bool:
    """Whether the two are the same expression."""
    return first.node is second.node or ast.dump(first.node) == ast.dump(second.node)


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
    if amount and isinstance(value.origin, Steps) and value.kind.type is Type.INT:
        return value.origin.shifted(constant(amount)).written(form=value.kind.form)
    rest, offset = split_constant(value.node)
    offset += amount
    if rest is None:
        return Code(node_of(offset), value.kind)
    if offset == 0:
        shared = isinstance(rest, ast.Name | ast.Subscript)
        origin = value.origin if amount == 0 else None
        return Code(rest, value.kind, shared=shared, has_floats=value.has_floats, origin=origin)
    op = ast.Add() if offset > 0 else ast.Sub()
    total = ast.BinOp(rest, op, ast.Constant(abs(offset)))
    return Code(total, value.kind, has_floats=value.has_floats)


def add(left: Code, right: Code, sign: int = 1) -> Code:
    """The sum or difference of two integers, with their constants gathered at the end."""
    first, first_offset = split_constant(left.node)
    second, second_offset = split_constant(right.node)
    offset = first_offset + sign * second_offset
    if second is None:
        return plus(left, sign * second_offset)
    if first is None and sign < 0:
        if offset:
            return code("{} - {}", offset, second, kind=left.kind)
        return code("-{}", second, kind=left.kind, origin=Trait.NEGATION)
    if first is None:
        return plus(Code(second, left.kind), offset)
    return plus(code("{} + {}" if sign > 0 else "{} - {}", first, second, kind=left.kind), offset)
