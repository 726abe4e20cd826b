"""The table of Octave's built-in functions, and what an entry is given."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from pyported.migrate.kinds import Kind
from pyported.migrate.translate.emit.code import Code
from pyported.migrate.translate.model import NoteKind, Refusal
from pyported.syntax import tree

if TYPE_CHECKING:
    from pyported.migrate.translate.emit.expressions import Expressions
    from pyported.migrate.translate.emit.scope import Scope


@dataclass
class BuiltinCall:
    name: str
    nodes: tuple[tree.Expression, ...]
    nargout: int  # 0 for a whole statement
    node: tree.Expression
    expressions: Expressions
    unused: frozenset[int] = frozenset()  # the outputs that nothing reads

    @cached_property
    def args(self) -> list[Code]:
        return self.expressions.arguments(self.nodes)

    @property
    def scope(self) -> Scope:
        return self.expressions.scope

    @property
    def seen(self) -> Kind | None:
        """The kind of result that the trace saw."""
        return self.scope.seen(self.node)

    @property
    def state(self) -> dict[str, Any]:
        """For entries to remember things along one function or script."""
        return self.scope.state

    def text(self, position: int) -> str | None:
        return self.args[position].text if position < len(self.args) else None

    def number(self, position: int) -> float | None:
        return self.args[position].number if position < len(self.args) else None

    def takes(self, least: int, most: int | None = None) -> list[Code]:
        """The arguments, if there are as many as the entry can translate."""
        if not least <= len(self.args) <= (least if most is None else most):
            raise self.refuse(f"with {len(self.args)} arguments")
        return self.args

    def refuse(self, how: str = "with these arguments") -> Refusal:
        return Refusal(f"{self.name} {how}")

    def note(self, kind: NoteKind, message: str) -> None:
        self.scope.note(self.node, kind, message)


# An entry gives an expression or, for a whole statement, any number of them.
Entry: TypeAlias = Callable[[BuiltinCall], Code | Sequence[Code | ast.stmt]]

BUILTINS: dict[str, Entry] = {}
IMPORTS: dict[str, str] = {}


def builtin(*names: str) -> Callable[[Entry], Entry]:
    """Make the decorated function the entry for each of ``names``."""

    def register(entry: Entry) -> Entry:
        BUILTINS.update(dict.fromkeys(names, entry))
        return entry

    return register


def provide(name: str, import_line: str) -> None:
    """Have ``import_line`` added to every module that uses ``name``."""
    IMPORTS[name] = import_line
