"""What is known at one point of one function or script."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from pyported.migrate.kinds import Kind, Property, join_all
from pyported.migrate.trace.model import Place, Source, Trace
from pyported.migrate.trace.nodes import Loop
from pyported.migrate.translate.analysis.liveness import Liveness
from pyported.migrate.translate.analysis.usage import Usage
from pyported.migrate.translate.emit.code import Code, plus, source_name, statement
from pyported.migrate.translate.model import Note, NoteKind
from pyported.syntax import tree

if TYPE_CHECKING:
    from pyported.migrate.translate.emit.module import Module

# Where a variable came to share an array: a statement or function header, and the variable.
Site: TypeAlias = tuple[tree.Span, str]


@dataclass(frozen=True)
class Binding:
    kind: Kind
    offset: int = 0  # Octave's value less Python's: 1 for an index that counts from 0
    # The sites that must copy if the variable is changed in place, or something inside it is.
    shares: frozenset[Site] = frozenset()
    holds: frozenset[Site] = frozenset()
    given: bool = False  # still the argument that the caller passed
    partial: bool = False  # some path here never set it


Bindings: TypeAlias = dict[str, Binding]


@dataclass
class Facts:
    """What holds for a whole function, through every attempt at translating it.

    A statement sometimes shows that earlier code should have been different: that an array should
    have been copied, say. It records that as a decision, and the function is translated again.
    """

    node: tree.FunctionDefinition | tree.File
    usage: Usage
    liveness: Liveness
    decisions: set[Hashable] = field(default_factory=set)


class Scope:
    def __init__(self, module: Module, facts: Facts, is_free: bool = False) -> None:
        self.module = module
        self.source: Source = module.source
        self.trace: Trace = module.trace
        self.facts = facts
        self.is_free = is_free  # some parameters have been left open to any shape
        self.usage, self.liveness = facts.usage, facts.liveness
        self.function = facts.node if isinstance(facts.node, tree.FunctionDefinition) else None
        self.bindings: Bindings = {}
        self.declared: dict[str, Kind] = {}  # global and persistent variables
        self.loops: list[Loop] = []
        self.preallocated: frozenset[str] = frozenset()  # made at full size for these loops
        self.assigning: set[str] = set()  # the variables that the latest assignment sets
        self.notes: dict[Note, None] = {}
        self.state: dict[str, Any] = {}  # for entries in the table of built-ins
        # Statements to go before the current one; None where nothing can, as in a lambda.
        self.prelude: list[ast.stmt] | None = None
        self._temporaries: set[str] = set()

    def decide(self, *decision: Hashable) -> None:
        self.facts.decisions.add(decision)

    def decided(self, *decision: Hashable) -> bool:
        return decision in self.facts.decisions

    def note(self, node: tree.Node, kind: NoteKind, message: str) -> None:
        self.notes[Note(node.line, kind, message)] = None

    def seen(self, node: tree.Node, label: str = "") -> Kind | None:
        return self.trace.seen(self.source, node, label)

    def each_seen(self, node: tree.Node, label: str = "") -> tuple[Kind, ...]:
        return self.trace.each(self.source, node, label)

    def seen_anywhere(self, name: str) -> Kind | None:
        """The kind of all that was seen assigned to ``name``."""
        nodes = (node for node in tree.walk(self.facts.node) if isinstance(node, tree.Assign))
        return join_all(kind for node in nodes for kind in self.each_seen(node, name))

    def grew(self, node: tree.Node, label: str = "") -> bool:
        return Place(self.source.path, node.span, label) in self.trace.grown

    @cached_property
    def ranks_with_nan(self) -> set[int]:
        return self.trace.ranks_with_nan(self.source)

    @cached_property
    def may_divide_by_zero(self) -> bool:
        """Whether finite arguments were seen to give Inf or NaN, perhaps too late for any probe."""
        if (function := self.function) is None:
            return False

        def any_not_finite(labels: Iterable[str]) -> bool:
            kinds = (kind for label in labels for kind in self.each_seen(function, label))
            return any(kind.has(Property.NAN, Property.INFINITE) for kind in kinds)

        given = any_not_finite(parameter.name for parameter in function.parameters)
        return not given and any_not_finite(f"={name}" for name in function.outputs)

    def read(self, name: str) -> Code:
        binding = self.bindings[name]
        variable = Code(source_name(name), binding.kind, shared=True)
        return plus(variable, binding.offset) if binding.offset else variable

    def unused_name(self, wanted: str) -> str:
        taken = self.usage.names | self._temporaries
        candidates = (wanted if k == 1 else f"{wanted}{k}" for k in range(1, len(taken) + 2))
        return next(name for name in candidates if name not in taken)

    def temporary(self, value: Code, wanted: str) -> Code:
        """``value`` in a form that is cheap to repeat: if need be, a new variable."""
        calls = (ast.Call, ast.BinOp, ast.Compare, ast.Slice)
        if self.prelude is None or not any(isinstance(n, calls) for n in ast.walk(value.node)):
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
