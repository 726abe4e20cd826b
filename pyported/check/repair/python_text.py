"""A Python function's place in its file, for edits that keep the student's own layout."""

import ast
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias, TypeVar

from pyported.check.repair.edits import Edit, Slip, outer_tokens
from pyported.syntax.python import positional_parameters

Placed: TypeAlias = ast.expr | ast.stmt
Node = TypeVar("Node", bound=ast.AST)

_TIGHT = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred)


class FunctionText:
    """A top-level function, or a whole script, with its variables and the span of each node."""

    def __init__(self, text: str, node: ast.FunctionDef | ast.Module) -> None:
        self.text = text
        self.node = node
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parameters = () if isinstance(node, ast.Module) else positional_parameters(node.args)
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes = list(self._walk(node))

    def _walk(self, parent: ast.AST) -> Iterator[Placed]:
        for child in ast.iter_child_nodes(parent):
            self.parents[child] = parent
            if isinstance(child, Placed) and not is_remark(child):
                yield child
            if not (is_remark(child) or isinstance(child, ast.JoinedStr)):
                yield from self._walk(child)

    @cached_property
    def variables(self) -> list[str]:
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        stored = (name.id for name in names if isinstance(name.ctx, ast.Store))
        inner = (node.arg for node in self.parents if isinstance(node, ast.arg))
        return list(dict.fromkeys([*self.parameters, *stored, *inner]))

    @cached_property
    def uses(self) -> dict[str, list[ast.Name]]:
        """Each place where a name stands, in the order of the text."""
        names = (node for node in self.nodes if isinstance(node, ast.Name))
        found: dict[str, list[ast.Name]] = {}
        for name in sorted(names, key=self.start):
            found.setdefault(name.id, []).append(name)
        return found

    @cached_property
    def callees(self) -> set[ast.expr]:
        return {node.func for node in self.nodes if isinstance(node, ast.Call)}

    @cached_property
    def bound(self) -> set[str]:
        """The names that something gives a value without reading them first."""
        names = set()
        for node in self.parents:
            match node, self.parents[node]:
                case ast.Name(), ast.AugAssign():
                    pass
                case ast.Name(name, ast.Store()), ast.Assign(value=value):
                    names |= {name} - {e.id for e in ast.walk(value) if isinstance(e, ast.Name)}
                case (ast.Name(name, ast.Store()) | ast.arg(name), _):
                    names.add(name)
                case ast.Global(declared) | ast.Nonlocal(declared), _:
                    names.update(declared)
                case ast.alias(name, other), _:
                    names.add(other or name.partition(".")[0])
                case _:
                    names.add(getattr(node, "name", ""))  # of a function, a class or an exception
        return names

    @cached_property
    def collections(self) -> list[str]:
        """The variables that the code indexes, measures, loops over or calls a method of."""
        used = set()
        for node in self.parents:
            match node:
                case (
                    ast.Subscript(ast.Name(name))
                    | ast.Attribute(ast.Name(name))
                    | ast.For(iter=ast.Name(name))
                    | ast.comprehension(iter=ast.Name(name))
                    | ast.Call(ast.Name("len" | "enumerate" | "max" | "min"), [ast.Name(name)])
                    | ast.Assign([ast.Name(name)], ast.List() | ast.Tuple() | ast.ListComp())
                ):
                    used.add(name)
        return [name for name in self.variables if name in used]

    def enclosing(self, node: ast.AST, kind: type[Node]) -> Node | None:
        """The nearest node of this kind that holds ``node``."""
        parent = self.parents.get(node)
        if parent is None or isinstance(parent, kind):
            return parent
        return self.enclosing(parent, kind)

    def line_start(self, line: int) -> int:
        return min(self._starts[line - 1], len(self.text))

    def start(self, node: Placed) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Placed) -> int:
        return self._offset(last_line(node), node.end_col_offset or 0)

    def _offset(self, line: int, column: int) -> int:
        if not self.lines[line - 1].isascii():  # Python counts bytes
            column = len(
                self.lines[line - 1].encode(errors="replace")[:column].decode(errors="ignore")
            )
        return self._starts[line - 1] + column

    def source(self, node: Placed) -> str:
        return self.text[self.start(node) : self.end(node)]

    def operand(self, node: ast.expr) -> str:
        """The source, in brackets unless it can take a suffix as it is."""
        is_whole = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.List)
        return (
            self.source(node)
            if is_whole or self.source(node).isdecimal()
            else f"({self.source(node)})"
        )

    def indent(self, statement: ast.stmt) -> str | None:
        """What stands before it on its line, or None unless that is only space."""
        before = self.text[self.line_start(statement.lineno) : self.start(statement)]
        return None if before.strip() else before

    def put(self, node: Placed, new: str, slip: Slip, cost: float = 1) -> Edit:
        """Replace a node, with brackets if its neighbours would bind the new text otherwise."""
        parent = self.parents[node]
        is_base = isinstance(parent, ast.Subscript) and parent.value is node
        if (is_base or isinstance(parent, _TIGHT)) and _has_operator(new):
            new = f"({new})"
        return Edit(self.start(node), self.end(node), new, slip, node.lineno, cost)


def last_line(node: Placed) -> int:
    return node.end_lineno or node.lineno


def is_remark(node: ast.AST) -> bool:
    """Whether it is a docstring, or other text that stands alone."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _has_operator(text: str) -> bool:
    words = "not", "and", "or", "in", "if"
    return any(token[0] in "+-*/%@<>=!&|" or token in words for token in outer_tokens(text))
