"""The state of emission in one function or script, and what its parts need of each other."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Protocol

from pyported.migrate.kinds import Form, Kind, Type
from pyported.migrate.trace.model import Source
from pyported.migrate.translate.analysis.fields import Fields
from pyported.migrate.translate.analysis.state import State
from pyported.migrate.translate.emit.code import Code, plus, source_name, statement
from pyported.migrate.translate.emit.ops.convert import as_float, in_form
from pyported.migrate.translate.model import LineNote, LineNoteKind, Refusal, Signature
from pyported.syntax import tree


class ModuleContext(Protocol):
    """What a function needs to know of its file, and of the other files in its folder."""

    sources: Sequence[Source]
    fields: Fields

    def defines(self, name: str) -> bool:
        """Whether ``name`` is a function of this file, or another file of the folder."""

    def is_function(self, name: str) -> bool:
        """Whether ``name`` is defined, or is a built-in."""

    def signature(self, name: str, given: Sequence[Kind] | None) -> Signature:
        """How to call ``name``, which must be defined. ``given`` are this call's arguments."""

    def outputs_asked_by_callees(self, node: tree.Node, handle: str) -> set[int]:
        """The numbers of outputs asked of ``handle`` by the functions ``node`` passes it to."""


@dataclass(kw_only=True)
class Scope(State):
    """The state of the analysis, with what emission adds to it during a pass."""

    module: ModuleContext
    notes: set[LineNote] = field(init=False, default_factory=set)
    # The block being written. An expression may add statements to it, which then come before its
    # own. None where that would change the meaning, as in a lambda or on the right of `&&`.
    prelude: list[ast.stmt] | None = field(init=False, default=None)
    _temporaries: set[str] = field(init=False, default_factory=set)

    def note(self, node: tree.Node, kind: LineNoteKind, message: str) -> None:
        """Tell the user something about the translation of ``node``."""
        self.notes.add(LineNote(node.line, kind, message))

    def read(self, name: str) -> Code:
        """The value that the variable ``name`` has in Octave."""
        binding = self.bindings[name]
        variable = Code(source_name(name), binding.kind, shared=True)
        if len(self.assigning) == 1 and self.is_updating(name):
            variable = replace(variable, has_floats=True)
        return plus(variable, binding.offset) if binding.offset else variable

    def is_updating(self, name: str) -> bool:
        """Whether the assignment replaces the array ``name``, which has its storage type."""
        binding = self.bindings.get(name)
        return name in self.assigning and binding is not None and not binding.kind.is_scalar

    def as_field(self, name: str | None, value: Code) -> Code:
        """``value`` in the rank and type that the field ``name`` has in every struct."""
        fields = self.module.fields
        widest = fields.widest(name, value.kind)
        if widest and widest.form is not Form.EMPTY and value.kind.form is not Form.ANY:
            value = in_form(value, widest)
        if name in fields.stored_into and value.kind.type is Type.INT and value.kind.rank:
            return as_float(value)
        return value

    def unused_name(self, wanted: str) -> str:
        """``wanted``, with a number after it if the source or a temporary has that name."""
        taken = self.usage.names | self._temporaries
        candidates = (wanted if k == 1 else f"{wanted}{k}" for k in range(1, len(taken) + 2))
        return next(name for name in candidates if name not in taken)

    def temporary(self, value: Code, wanted: str) -> Code:
        """``value`` in a form that is cheap to repeat: if need be, a new variable."""
        costly = (ast.Call, ast.BinOp, ast.Compare, ast.Slice)
        if self.prelude is None or not any(isinstance(n, costly) for n in ast.walk(value.node)):
            return value
        name = self.unused_name(wanted)
        self._temporaries.add(name)
        self.prelude.append(statement("{} = {}", source_name(name), value))
        return Code(source_name(name), value.kind, shared=True)

    @contextmanager
    def collecting(self, prelude: list[ast.stmt] | None) -> Iterator[None]:
        """Send the statements that expressions need before them to ``prelude``."""
        outer, temporaries = self.prelude, set(self._temporaries)
        self.prelude = prelude
        try:
            yield
        finally:
            self.prelude, self._temporaries = outer, temporaries

    @contextmanager
    def located(self, node: tree.Node) -> Iterator[None]:
        """Give the file and line of ``node`` to a refusal that has none yet."""
        try:
            yield
        except Refusal as refusal:
            if not refusal.line:
                refusal.path, refusal.line = self.source.path, node.line
                refusal.args = (refusal.construct, refusal.path, refusal.line)
            raise


class ExpressionWalker(Protocol):
    """How a call, a handle or a built-in translates the expressions inside it."""

    scope: Scope

    def value(self, node: tree.Expression) -> Code:
        """The single value of ``node``."""

    def arguments(self, nodes: Sequence[tree.Expression]) -> list[Code]:
        """A list of arguments, in which ``c{:}`` and the like stay several values."""

    def outputs(self, node: tree.Expression, count: int) -> Code:
        """``node``, asked for ``count`` outputs."""

    def is_variable(self, name: str) -> bool:
        """Whether ``name`` is a variable here, and not a function."""
