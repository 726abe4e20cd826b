"""The tree of an Octave file.

Nodes are frozen and compare by meaning, not by place: tell two equal expressions apart by their
``span``. Parentheses leave no node, and each operator has one spelling (``~=`` is ``!=``, ``**``
is ``^``, ``.+`` is ``+``). Comments and blank lines are statements, in source order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeAlias, TypeVar

from pyported.syntax.dialect import Dialect


class Span(NamedTuple):
    """``text[start:end]`` is a node's source, without any parentheses around the whole of it."""

    start: int
    end: int
    line: int  # from 1
    end_line: int


NOWHERE = Span(0, 0, 0, 0)


@dataclass(frozen=True)
class Node:
    span: Span = field(default=NOWHERE, kw_only=True, compare=False, repr=False)

    @property
    def line(self) -> int:
        return self.span.line

    @cached_property
    def _children(self) -> tuple[Node, ...]:
        fields = (getattr(self, name) for name in self.__dataclass_fields__ if name != "span")
        return tuple(node for value in fields for node in _nodes_in(value))

    @cached_property
    def _descendants(self) -> tuple[Node, ...]:
        found, pending = [], list(reversed(self._children))
        while pending:
            found.append(node := pending.pop())
            pending += node._children[::-1]
        return tuple(found)


class Expression(Node):
    pass


class Statement(Node):
    pass


Block: TypeAlias = tuple[Statement, ...]


@dataclass(frozen=True)
class Number(Expression):
    text: str  # as written: "1e-3", "2i", "0x1F"

    @property
    def value(self) -> float | complex:
        digits = self.text.lower().replace("_", "")
        if digits.startswith(("0x", "0b")):
            return float(int(digits.partition("u")[0].partition("s")[0], 0))
        digits = digits.replace("d", "e")
        return complex(0, float(digits[:-1])) if digits[-1] in "ij" else float(digits)


@dataclass(frozen=True)
class String(Expression):
    value: str  # with doubled quotes and, between double quotes, backslash escapes resolved
    quote: str = "'"


@dataclass(frozen=True)
class StringScalar(Expression):
    """MATLAB's ``"text"``, which is one string and not a row of characters."""

    value: str


@dataclass(frozen=True)
class NamedArgument(Expression):
    """MATLAB's ``Name=value`` in a call, which passes ``'Name'`` and then the value."""

    name: str
    value: Expression


@dataclass(frozen=True)
class Name(Expression):
    id: str


@dataclass(frozen=True)
class Colon(Expression):
    """A bare ``:`` among indices."""


@dataclass(frozen=True)
class End(Expression):
    """``end`` among indices."""


@dataclass(frozen=True)
class Ignored(Expression):
    """``~`` among assignment targets."""


@dataclass(frozen=True)
class Unary(Expression):
    op: str  # - + !
    operand: Expression


@dataclass(frozen=True)
class Transpose(Expression):
    op: str  # ' .'
    operand: Expression


@dataclass(frozen=True)
class Increment(Expression):
    """``x++`` or ``--x`` inside an expression. As a whole statement it becomes ``x += 1``."""

    op: str  # ++ --
    operand: Expression
    prefix: bool


@dataclass(frozen=True)
class Binary(Expression):
    op: str  # + - * / \ ^ .* ./ .\ .^ < <= == != >= > & | && ||
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Range(Expression):
    start: Expression
    step: Expression | None
    stop: Expression


@dataclass(frozen=True)
class Index(Expression):
    """``base(args)``: indexing or a call, which only the meaning of ``base`` tells apart."""

    base: Expression
    args: tuple[Expression, ...]


@dataclass(frozen=True)
class CellIndex(Expression):
    """``base{args}``"""

    base: Expression
    args: tuple[Expression, ...]


@dataclass(frozen=True)
class Field(Expression):
    """``base.name``"""

    base: Expression
    name: str


@dataclass(frozen=True)
class DynamicField(Expression):
    """``base.(name)``"""

    base: Expression
    name: Expression


@dataclass(frozen=True)
class Matrix(Expression):
    rows: tuple[tuple[Expression, ...], ...]  # no row is empty: ``[]`` has none


@dataclass(frozen=True)
class Cell(Expression):
    rows: tuple[tuple[Expression, ...], ...]


@dataclass(frozen=True)
class Parameter(Node):
    """A function's parameter (perhaps named ``~``), or a name in a declaration."""

    name: str
    default: Expression | None = None


@dataclass(frozen=True)
class FunctionHandle(Expression):
    """``@name``"""

    name: str


@dataclass(frozen=True)
class AnonymousFunction(Expression):
    parameters: tuple[Parameter, ...]
    body: Expression


@dataclass(frozen=True)
class AssignExpression(Expression):
    """An assignment used as a value: the inner one in ``a = b = 1``, or ``while (s = f())``."""

    targets: tuple[Expression, ...]
    op: str
    value: Expression


@dataclass(frozen=True)
class Comment(Statement):
    """One comment line, or one ``%{ %}`` block.

    A trailing comment follows the statement whose line it shares, or opens the block whose header's
    line it shares. One from the middle of a continued statement follows that statement.
    """

    text: str  # what follows the one marker ("%% Part 1" gives "% Part 1"), or a block's lines
    trailing: bool = False
    block: bool = False


@dataclass(frozen=True)
class Blank(Statement):
    """One or more blank lines."""


@dataclass(frozen=True)
class ExpressionStatement(Statement):
    value: Expression
    prints: bool = False  # no semicolon follows


@dataclass(frozen=True)
class Assign(Statement):
    """``x = v``, ``x(i) += v`` or ``[a, ~] = v``. ``[a] = v`` is ``a = v``."""

    targets: tuple[Expression, ...]
    op: str  # "=", or a Binary's op followed by "="
    value: Expression
    prints: bool = False


@dataclass(frozen=True)
class Command(Statement):
    """``hold on``, which means ``hold('on')``."""

    name: str
    words: tuple[str, ...]
    prints: bool = False


@dataclass(frozen=True)
class Clause(Node):
    """An ``if``, ``elseif`` or ``case`` with its block."""

    test: Expression
    body: Block


@dataclass(frozen=True)
class If(Statement):
    clauses: tuple[Clause, ...]
    otherwise: Block | None = None


@dataclass(frozen=True)
class Switch(Statement):
    """Comments before the first ``case`` open that case's block."""

    subject: Expression
    clauses: tuple[Clause, ...]
    otherwise: Block | None = None


@dataclass(frozen=True)
class For(Statement):
    target: Expression  # a Matrix in ``for [value, key] = s``
    values: Expression
    body: Block


@dataclass(frozen=True)
class While(Statement):
    test: Expression
    body: Block


@dataclass(frozen=True)
class DoUntil(Statement):
    body: Block
    test: Expression


@dataclass(frozen=True)
class Try(Statement):
    body: Block
    error_name: str | None
    handler: Block


@dataclass(frozen=True)
class UnwindProtect(Statement):
    body: Block
    cleanup: Block


@dataclass(frozen=True)
class Break(Statement):
    pass


@dataclass(frozen=True)
class Continue(Statement):
    pass


@dataclass(frozen=True)
class Return(Statement):
    pass


@dataclass(frozen=True)
class Declaration(Statement):
    kind: str  # "global" or "persistent"
    names: tuple[Parameter, ...]


@dataclass(frozen=True)
class ArgumentRule(Node):
    """One line of an ``arguments`` block: ``name (size) class {validators} = default``."""

    name: str  # "options.Name" for a name-value argument
    size: tuple[Expression, ...]
    class_name: str
    validators: tuple[Expression, ...]
    default: Expression | None


@dataclass(frozen=True)
class ArgumentsBlock(Node):
    rules: tuple[ArgumentRule, ...]
    is_output: bool = False
    is_repeating: bool = False


@dataclass(frozen=True)
class FunctionDefinition(Statement):
    name: str
    parameters: tuple[Parameter, ...]
    outputs: tuple[str, ...]
    body: Block
    arguments: tuple[ArgumentsBlock, ...] = ()  # in the source they come before the body


@dataclass(frozen=True)
class File(Node):
    body: Block
    dialect: Dialect | None = None  # what the file declares

    @property
    def functions(self) -> tuple[FunctionDefinition, ...]:
        """The functions defined at the top level, in order."""
        return tuple(item for item in self.body if isinstance(item, FunctionDefinition))

    @property
    def is_script(self) -> bool:
        """Octave's rule: a file is a function file if its first code is a definition."""
        code = (item for item in self.body if not isinstance(item, Comment | Blank))
        return not isinstance(next(code, None), FunctionDefinition)


def root_name(target: Expression) -> str | None:
    """The variable that ``target`` is, or is a part of."""
    while isinstance(target, Index | CellIndex | Field | DynamicField):
        target = target.base
    return target.id if isinstance(target, Name) else None


def children(node: Node) -> Iterator[Node]:
    """The nodes directly inside ``node``, in source order."""
    return iter(node._children)


def _nodes_in(value: object) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _nodes_in(item)


def walk(node: Node) -> Iterator[Node]:
    """``node`` and everything inside it, parents first, in source order."""
    return chain((node,), node._descendants)


AnyNode = TypeVar("AnyNode", bound=Node)


def map_children(node: AnyNode, change: Callable[[Node], Node]) -> AnyNode:
    """A copy of ``node`` with ``change`` applied to each node directly inside it."""

    def changed(value: Any) -> Any:
        if isinstance(value, Node):
            return change(value)
        return tuple(map(changed, value)) if isinstance(value, tuple) else value

    names = (name for name in node.__dataclass_fields__ if name != "span")
    return replace(node, **{name: changed(getattr(node, name)) for name in names})
