"""The nodes that the output tree needs beyond those of Python's `ast`.

`ast.unparse` does not know them, so only `printer` may turn a tree into text.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)


class SourceName(ast.Name):
    """A variable of the Octave source. `naming` gives it its Python name last of all."""


class SourceParameter(ast.arg):
    """A parameter of the Octave source, renamed as a `SourceName` is."""


class RawString(ast.Constant):
    """A string that is printed as ``r"..."``."""


class NamedLambda(ast.Assign):
    """``f = lambda x: ...``, which is printed as a ``def``."""


@dataclass(eq=False)
class Parentheses(ast.expr):
    """Parentheses that precedence does not need, but a reader does."""

    _fields = ("value",)
    value: ast.expr


@dataclass(eq=False)
class CommentLine(ast.stmt):
    """A comment with its ``#``, or a blank line if ``text`` is empty."""

    _fields = ("text", "trailing")
    text: str = ""
    trailing: bool = False  # it goes at the end of the line before


@dataclass(eq=False)
class Docstring(ast.stmt):
    _fields = ("text",)
    text: str


@dataclass(eq=False)
class Verbatim(ast.stmt):
    """A definition that is already text."""

    _fields = ("text",)
    text: str


@dataclass(eq=False)
class TryCatch(ast.stmt):
    """``try`` with one handler for the errors ``caught``, which may bind a variable."""

    _fields = ("body", "passed", "caught", "error", "handler")
    body: list[ast.stmt]
    passed: ast.expr | None  # an error among them that is raised again
    caught: ast.expr
    error: ast.expr | None
    handler: list[ast.stmt]


def rewritten(node: Node, change: Callable[[ast.AST], ast.AST]) -> Node:
    """A copy of ``node`` with ``change`` applied to each node of it, innermost first."""

    def copied(value: object) -> object:
        if isinstance(value, list):
            return list(map(copied, value))
        if not isinstance(value, ast.AST) or not value._fields:  # such as an operator
            return value
        own = vars(value)  # `ast.iter_fields` is slow where fields are missing, as `ctx` is here
        fields = {name: copied(own[name]) for name in value._fields if name in own}
        return change(type(value)(**fields))

    return copied(node)  # type: ignore[return-value]


def walk(node: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, which is slow where fields are missing."""
    found = [node]
    for inner in found:
        own = vars(inner)
        for name in inner._fields:
            value = own.get(name)
            if isinstance(value, ast.AST):
                found.append(value)
            elif isinstance(value, list):
                found += [item for item in value if isinstance(item, ast.AST)]
    return found


def variables_in(node: ast.AST) -> set[str]:
    """The variables of the source that ``node`` mentions."""
    return {inner.id for inner in walk(node) if isinstance(inner, SourceName)}
