"""The state of emission in one function or script, and what its parts need of each other."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, TypeAlias

from pyported.migrate.kinds import Form, Kind, Type
from pyported.migrate.trace.model import Source
from pyported.migrate.translate.analysis import booleans
from pyported.migrate.translate.analysis.bindings import Binding, Bindings
from pyported.migrate.translate.analysis.fields import Fields
from pyported.migrate.translate.analysis.output_count import depends_on_nargout
from pyported.migrate.translate.analysis.state import State
from pyported.migrate.translate.analysis.usage import tried
from pyported.migrate.translate.emit.code import (
    Code,
    code,
    plus,
    source_name,
    statement,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.convert import in_form, with_floats
from pyported.migrate.translate.emit.ops.sparse import in_full
from pyported.migrate.translate.emit.python.nodes import variables_in
from pyported.migrate.translate.model import ASSERTED, LineNote, LineNoteKind, Refusal, Signature
from pyported.syntax import tree

PlainLoops: TypeAlias = tuple[tuple[set[str], list[ast.stmt]], ...]
_LOOK_BACK = 30  # statements, in search of an assertion that was made already


class RunScript(NamedTuple):
    """A script that other code runs, with the Python name and the last binding of each variable."""

    source: Source
    variables: Mapping[str, tuple[str, Binding]]


class GrowingList(NamedTuple):
    """A vector that Python holds in a list while a loop runs."""

    loop: tree.Span
    appending: set[tree.Span]  # the stores that are proven to be just past its end
    is_read: bool  # the loop reads its elements, so each must be a float already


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

    def is_script(self, name: str) -> bool:
        """Whether ``name`` is a script of the folder."""

    def is_run(self) -> bool:
        """Whether other code runs this file."""

    def script(self, name: str) -> RunScript:
        """The script ``name``, which this file runs. Raises `Refusal` if that is refused."""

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
    # The handles that were wrapped on entry, with the rank that each result is checked to have.
    result_ranks: dict[str, int] = field(init=False, default_factory=dict)
    # The loops in whose every round this statement runs, outermost first. Each has the variables
    # whose values or sizes it changes, and the block that it is in.
    plain_loops: PlainLoops = field(init=False, default=())
    lists: dict[str, GrowingList] = field(init=False, default_factory=dict)
    appended_lines: set[tree.Span] = field(init=False, default_factory=set)  # rows or columns
    cleanups: int = field(init=False, default=0)  # how many `unwind_protect` blocks are around here
    tries: int = field(init=False, default=0)  # how many `try` blocks are around here
    # The bindings before each statement inside the `try` blocks around here, for their handlers.
    attempts: list[Bindings] = field(init=False, default_factory=list)
    # The calls of this statement that must be made once, and the variables that hold any of them.
    calls: list[tuple[tree.Span, list[ast.Call]]] = field(init=False, default_factory=list)
    results: dict[tree.Span, ast.expr] = field(init=False, default_factory=dict)
    # The temporaries of the latest statement that are there only to spare work.
    spares: set[str] = field(init=False, default_factory=set)
    _temporaries: set[str] = field(init=False, default_factory=set)

    @cached_property
    def given_numbers(self) -> set[str]:
        return booleans.given_numbers(self)

    @cached_property
    def takes_nargout(self) -> bool:
        return self.function is not None and depends_on_nargout(self.function, self.module.sources)

    @cached_property
    def never_boolean(self) -> set[str]:
        return booleans.never_boolean(self)

    @cached_property
    def is_called_in_try(self) -> bool:
        return self.function is not None and self.function.name in tried(self.module.sources)

    def note(self, node: tree.Node, kind: LineNoteKind, message: str) -> None:
        """Tell the user something about the translation of ``node``."""
        self.notes.add(LineNote(node.line, kind, message))

    def read(self, name: str) -> Code:
        """The value that the variable ``name`` has in Octave."""
        binding = self.bindings[name]
        if binding.is_sparse:
            return in_full(Code(source_name(name)), binding.kind.type)
        variable = Code(source_name(name), binding.kind, shared=True, has_floats=binding.has_floats)
        return plus(variable, binding.offset) if binding.offset else variable

    def assume(self, node: tree.Node, condition: Code, message: str) -> bool:
        """Assert ``condition`` before the statement at ``node``, and say whether that was possible.

        ``message`` says what must hold, as in "X must have several rows". If the answer is False,
        the caller must write the general spelling instead. ``condition`` is evaluated once more
        than in Octave, so its operands should be variables or come from `temporary`.
        """
        if is_possible := self.check(condition, message):
            self.note(node, "assumed", message + ASSERTED)
        return is_possible

    def check(self, condition: Code, message: str = "", before_loops: bool = False) -> bool:
        """Like `assume`, with no note, for a condition without which Octave fails too.

        With ``before_loops``, the assertion goes before the loops that cannot change its outcome.
        """
        if self.prelude is None or self.tries:  # a handler would take the failure for Octave's
            return False
        step = ast.Assert(condition.node, ast.Constant(message) if message else None)
        block = self.prelude
        for changed, around in reversed(self.plain_loops if before_loops else ()):
            if changed & variables_in(step):
                break
            block = around
        if not _still_holds(step, block):
            block.append(step)
        return True

    def as_field(self, name: str | None, value: Code) -> Code:
        """``value`` in the rank and type that the field ``name`` has in every struct."""
        fields = self.module.fields
        widest = fields.widest(name, value.kind)
        if widest and widest.form is not Form.EMPTY and value.kind.form is not Form.ANY:
            value = in_form(value, widest)
        if (
            name in fields.stored_into
            and value.kind.type in (Type.INT, Type.FLOAT)
            and value.kind.rank
        ):
            return with_floats(value)
        return value

    def unused_name(self, wanted: str) -> str:
        """``wanted``, with a number after it if the source or a temporary has that name."""
        taken = self.usage.names | self._temporaries
        candidates = (wanted if k == 1 else f"{wanted}{k}" for k in range(1, len(taken) + 2))
        return next(name for name in candidates if name not in taken)

    def new_temporary(self, wanted: str) -> str:
        """An unused name, which is taken until the statement ends."""
        name = self.unused_name(wanted)
        self._temporaries.add(name)
        return name

    def temporary(self, value: Code, wanted: str) -> Code:
        """``value`` in a form that is cheap to repeat: if need be, a new variable."""
        costly = (ast.Call, ast.BinOp, ast.Compare, ast.Slice)
        if self.prelude is None or not any(isinstance(n, costly) for n in ast.walk(value.node)):
            return value
        name = self.new_temporary(wanted)
        self.spares.add(name)
        self.prelude.append(statement("{} = {}", source_name(name), value))
        return Code(source_name(name), value.kind, shared=True)

    def unpacked(self, results: Code, **kinds: Kind) -> list[Code]:
        """All the new values in the tuple ``results``, in variables if that is possible."""
        if self.prelude is None:
            return [code("{}[{}]", results, k, kind=kind) for k, kind in enumerate(kinds.values())]
        parts = [Code(source_name(self.new_temporary(name)), kinds[name]) for name in kinds]
        self.spares.update(map(str, parts))
        self.prelude.append(statement("{} = {}", tuple_code(*parts), results))
        return parts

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
                refusal.span = node.span
                refusal.args = (refusal.construct, refusal.path, refusal.line)
            raise


def _still_holds(assertion: ast.stmt, block: Sequence[ast.stmt]) -> bool:
    """Whether ``block`` has made the assertion, and has only set other variables since."""
    wanted, variables = ast.dump(assertion), variables_in(assertion)
    for earlier in reversed(block[-_LOOK_BACK:]):
        match earlier:
            case ast.Assert() if ast.dump(earlier) == wanted:
                return True
            case ast.Assign([ast.Name() | ast.Tuple() as target]):
                if variables & variables_in(target):
                    break
            case _ if variables & variables_in(earlier) and not isinstance(earlier, ast.Assert):
                break
    return False


class ExpressionWalker(Protocol):
    """How a call, a handle or a built-in translates the expressions inside it."""

    scope: Scope

    def value(self, node: tree.Expression) -> Code:
        """The single value of ``node``."""

    def arguments(self, nodes: Sequence[tree.Expression]) -> list[Code]:
        """A list of arguments, in which ``c{:}`` and the like stay several values."""

    def outputs(self, node: tree.Expression, count: int) -> Code:
        """``node``, asked for ``count`` outputs."""

    def effect(self, node: tree.Expression) -> Code | Sequence[Code | ast.stmt]:
        """``node`` as a whole statement."""

    def is_variable(self, name: str) -> bool:
        """Whether ``name`` is a variable here, and not a function."""
