"""An entry in the table of Octave's built-in functions, and the call that it translates."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias, TypeVar

from pyported.migrate.kinds import Form, Kind, Type
from pyported.migrate.translate.emit.code import Code
from pyported.migrate.translate.emit.scope import ExpressionWalker, Scope
from pyported.migrate.translate.model import LineNoteKind, Refusal
from pyported.syntax import tree

Choice = TypeVar("Choice", bound=str | int)


class OptionInVariable(Refusal):
    """A rule needs to know an option that is known only at run time."""

    def __init__(self, name: str, position: int, choices: Sequence[str | int]) -> None:
        super().__init__(f"{name} with an option that is not written out")
        self.position, self.choices = position, choices


@dataclass
class BuiltinCall:
    """One call of a built-in in the Octave source."""

    name: str
    nodes: tuple[tree.Expression, ...]  # the arguments, not yet translated
    nargout: int  # 0 for a whole statement
    node: tree.Expression
    expressions: ExpressionWalker
    unused: frozenset[int] = frozenset()  # the outputs that nothing reads
    ignored: set[int] = field(default_factory=set)  # see `ignore`

    @cached_property
    def args(self) -> list[Code]:
        return self.expressions.arguments(self.nodes)

    def with_argument(self, position: int, value: Code) -> BuiltinCall:
        """The same call, with ``value`` in the place of one argument."""
        changed = replace(self, ignored=set(self.ignored))
        changed.args = [value if k == position else arg for k, arg in enumerate(self.args)]
        return changed

    @property
    def scope(self) -> Scope:
        return self.expressions.scope

    @property
    def seen(self) -> Kind | None:
        """The kind of result that the trace saw."""
        return self.scope.seen(self.node)

    def text(self, position: int) -> str | None:
        """The argument at ``position``, if it is a literal string."""
        return self.args[position].text if position < len(self.args) else None

    def number(self, position: int) -> float | None:
        """The argument at ``position``, if it is a literal number."""
        return self.args[position].number if position < len(self.args) else None

    def word(self, position: int, *choices: Choice) -> Choice:
        """Which of ``choices`` the option at ``position`` is: the first, if it is not given.

        Letter case does not count, and any other option is refused. If a variable holds the
        option, the table runs the rule for each choice, and the Python picks one at run time.
        """
        if not self.is_given(position):
            return choices[0]
        given = self.args[position]
        literal = given.number if given.text is None else given.text.lower()
        if literal is None:
            is_text = given.kind.type is Type.TEXT
            possible = [choice for choice in choices if isinstance(choice, str) == is_text]
            if possible and (is_text or given.kind.is_scalar):
                raise OptionInVariable(self.name, position, possible)
        for choice in choices:
            if literal == (choice.lower() if isinstance(choice, str) else choice):
                return choice
        raise self.refuse(f"with the option {given}")

    def ignore(self, *positions: int) -> None:
        """Say that these arguments rightly leave no mark on the Python. Others must leave one."""
        self.ignored.update(positions)

    def is_given(self, position: int) -> bool:
        """Whether there is an argument at ``position``, other than ``[]`` for the default."""
        return position < len(self.args) and self.args[position].kind.form is not Form.EMPTY

    def takes(self, least: int, most: int | None = None) -> list[Code]:
        """The arguments. Refuses the call unless there are ``least`` (up to ``most``) of them."""
        if not least <= len(self.args) <= (least if most is None else most):
            raise self.refuse(f"with {len(self.args)} arguments")
        return self.args

    def refuse(self, how: str = "with these arguments") -> Refusal:
        return Refusal(f"{self.name} {how}")

    def note(self, kind: LineNoteKind, message: str) -> None:
        self.scope.note(self.node, kind, message)


# A rule gives an expression or, for a call that is a whole statement, any number of statements.
BuiltinRule: TypeAlias = Callable[[BuiltinCall], Code | Sequence[Code | ast.stmt]]


@dataclass(frozen=True)
class Builtin:
    """All that pyported knows about one of Octave's functions."""

    rule: BuiltinRule
    # The argument whose traced kind the rule reads. The trace covers no other argument.
    probed_argument: int | None = None
    is_graphics: bool = False  # it acts on a figure
    gives_floats: bool = False  # NumPy's result holds floats even if the arguments hold integers

    def translate(self, call: BuiltinCall) -> Code | Sequence[Code | ast.stmt]:
        result = self.rule(call)
        if not isinstance(result, Code):
            return result
        if self.gives_floats and result.number is None:
            parts = tuple(replace(part, has_floats=True) for part in result.parts)
            return replace(result, has_floats=True, parts=parts)
        return result
