"""The state of the analysis in one function or script, and its fixed point."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from pyported.migrate.kinds import Form, Kind, Property, join_all
from pyported.migrate.trace.model import Place, Source, Trace, runs
from pyported.migrate.trace.nodes import Loop
from pyported.migrate.translate.analysis.bindings import Bindings
from pyported.migrate.translate.analysis.bounds import Prover
from pyported.migrate.translate.analysis.decisions import Decision, Resized
from pyported.migrate.translate.analysis.element_reads import room_after_indices, values_of
from pyported.migrate.translate.analysis.history import History
from pyported.migrate.translate.analysis.linear import Reader, Sum, as_sum
from pyported.migrate.translate.analysis.liveness import Liveness
from pyported.migrate.translate.analysis.parameters import tests_types
from pyported.migrate.translate.analysis.usage import Usage
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree


@dataclass
class State:
    """What is known at one point of one pass over a function or script."""

    # The same in every pass.
    source: Source
    trace: Trace
    node: tree.FunctionDefinition | tree.File
    usage: Usage
    liveness: Liveness
    history: History
    is_generic: bool = False  # a parameter that was traced in several ranks is left open to any
    is_variant: bool = False  # the parameters have other forms than were traced
    # Carried from each pass to the next.
    decisions: set[Decision] = field(default_factory=set)
    # Built up during a pass.
    bindings: Bindings = field(init=False, default_factory=dict)
    declared: dict[str, Kind] = field(init=False, default_factory=dict)  # global and persistent
    loops: list[Loop] = field(init=False, default_factory=list)  # around here, outermost first
    preallocated: frozenset[str] = field(init=False, default=frozenset())  # for those loops
    assigning: frozenset[str] = field(init=False, default=frozenset())  # by the latest assignment
    statement: tree.Span = field(init=False, default=tree.NOWHERE)  # the latest that was begun
    asserted: dict[tree.Span, list[Sum]] = field(init=False, default_factory=dict)

    @property
    def function(self) -> tree.FunctionDefinition | None:
        """The function being translated, or None in a script."""
        return self.node if isinstance(self.node, tree.FunctionDefinition) else None

    @property
    def parameters(self) -> list[str]:
        """The names of the function's parameters before any ``varargin``."""
        listed = self.function.parameters if self.function else ()
        names = [parameter.name for parameter in listed if parameter.name != "varargin"]
        return [f"_unused{k + 1}" if name == "~" else name for k, name in enumerate(names)]

    @cached_property
    def tests_types(self) -> bool:
        return tests_types(self.node)

    def is_at_least(
        self,
        node: tree.Expression,
        least: float,
        at: tree.Node | None = None,
        is_whole: bool = False,
    ) -> bool:
        """Whether the source proves that no element of ``node`` is below ``least``.

        Give ``at``, the expression where it must hold, if ``node`` is not itself in the source.
        """
        resized = {each.name for each in self.decisions if isinstance(each, Resized)}
        settings = self.usage.settings.spans
        prover = Prover(
            self.history, self._form_of, self.declared, settings, self.asserted, resized
        )
        known = self.asserted.get(self.statement, [])
        return prover.reaches(node, least, (at or node).span, is_whole, known)

    def begin(self, statement: tree.Statement) -> None:
        """Start on a statement, which a loop may have had translated before."""
        self.statement = statement.span
        self.asserted[statement.span] = []
        for value in values_of(statement):
            self.asserted[statement.span] += room_after_indices(value, self._of_numbers)

    @property
    def _of_numbers(self) -> Reader:
        """It knows the forms only of arrays that Python indexes as they are."""

        def form_of(name: str) -> Form | None:
            is_other = name in self.bindings and not self.bindings[name].kind.is_number
            return Form.ANY if is_other else self._form_of(name)

        return Reader(form_of)

    def learn(self, node: tree.Expression) -> None:
        """Record that the current statement checks first that ``node`` is not negative."""
        if self.statement in self.asserted:
            self.asserted[self.statement].append(as_sum(node, self._form_of))

    def _form_of(self, name: str) -> Form | None:
        if name in self.bindings:
            return self.bindings[name].kind.form
        return Form.ANY if name in self.usage.variables else None

    def seen(self, node: tree.Node, label: str = "") -> Kind | None:
        """The join of the kinds traced at ``node``, or None if it never ran."""
        return self.trace.seen(self.source, node, label)

    def each_seen(self, node: tree.Node, label: str = "") -> tuple[Kind, ...]:
        """The different kinds traced at ``node``."""
        return self.trace.each(self.source, node, label)

    def seen_anywhere(self, name: str) -> Kind | None:
        """The join of the kinds traced in all assignments to ``name``."""
        nodes = (node for node in tree.walk(self.node) if isinstance(node, tree.Assign))
        return join_all(kind for node in nodes for kind in self.each_seen(node, name))

    def grew(self, node: tree.Node, label: str = "") -> bool:
        """Whether the trace saw an array extended at ``node``."""
        return Place(self.source.path, node.span, label) in self.trace.grown

    def was_passed_over(self, node: tree.Statement) -> bool:
        """Whether the code around ``node`` was traced, but no run came to it."""
        first = next(filter(runs, self.node.body), node)
        reached, path = self.trace.reached, self.source.path
        return Place(path, first.span) in reached and Place(path, node.span) not in reached

    @property
    def turns_complex(self) -> bool:
        """Whether a root, power or logarithm of this file was complex, unseen by any probe."""
        return self.source.path in self.trace.turned_complex

    @cached_property
    def may_divide_by_zero(self) -> bool:
        """Whether finite arguments were seen to give Inf or NaN.

        Probes see only a loop's first rounds, so the division itself may not have been traced.
        """

        def any_not_finite(labels: Iterable[str]) -> bool:
            kinds = (kind for label in labels for kind in self.each_seen(self.node, label))
            return any(kind.has(Property.NAN, Property.INFINITE) for kind in kinds)

        if self.function is None or any_not_finite(p.name for p in self.function.parameters):
            return False
        return any_not_finite(f"={name}" for name in self.function.outputs)


AnyState = TypeVar("AnyState", bound=State)
Result = TypeVar("Result")


def fixed_point(start: AnyState, one_pass: Callable[[AnyState], Result]) -> Result:
    """Repeat ``one_pass``, each time on a fresh copy of ``start``, until it decides nothing new.

    A refusal stands only if it comes in that last pass, as a new decision may remove its cause.
    """
    decisions: set[Decision] = set()
    while True:
        before = len(decisions)
        try:
            result = one_pass(replace(start, decisions=decisions))
        except Refusal:
            if len(decisions) == before:
                raise
            continue
        if len(decisions) == before:
            return result
