"""Prove from the source that a value is within a bound, such as that an index is at least 1.

A goal is a `Sum` that must not be negative, in any of its elements. The proof goes back through
the `History`: an assignment is substituted, a condition is subtracted, and a loop needs induction.
A NaN counts as within any bound.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import TypeGuard

from pyported.migrate.trace.nodes import is_deletion
from pyported.migrate.translate.analysis.history import Assigned, Event, History, Ran, Tested
from pyported.migrate.translate.analysis.linear import MARGIN, FormOf, Size, Sum, Term, alone, size
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.size_limits import SizeLimits
from pyported.migrate.translate.analysis.term_limits import TermLimits
from pyported.syntax import tree

_MOST_ATTEMPTS = 150  # for one goal
_DEEPEST = 50  # goals within goals, so that Python's stack suffices
_MOST_EVENTS = 200  # to go back through, so that time stays in proportion to a function's length
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Prover:
    """One attempt at a proof."""

    def __init__(
        self,
        history: History,
        form_of: FormOf,
        unknown: Collection[str],  # variables that other code may change
        settings: Collection[tree.Span],  # assignments whose values a reader may change
        asserted: Mapping[tree.Span, list[Sum]],  # what each statement checks is not negative
        resized: Collection[str],  # arrays that a store may extend
    ) -> None:
        self._resized = resized
        self._history, self._read = history, SizeLimits(form_of)
        self._unknown, self._settings, self._asserted = unknown, settings, asserted
        self._attempts = self._depth = 0
        self._hypotheses: list[tuple[Ran, Sum]] = []

    def reaches(
        self, node: tree.Expression, least: float, at: tree.Span, is_whole: bool, known: list[Sum]
    ) -> bool:
        """Whether ``node`` is at least ``least`` at the place ``at``. ``known`` hold there."""
        slack = 1 - MARGIN if is_whole else 0  # a whole number above 0 is at least 1
        goal, event = self._read.sum(node).plus(Sum(slack - least)), self._history.before.get(at)
        return self.proves(goal, event) or self._uses(goal, known, event)

    def _limits(self, event: Event | None) -> TermLimits:
        def is_at_least(node: tree.Expression, least: float) -> bool:
            return self.proves(self._read.sum(node).plus(Sum(-least)), event)

        return TermLimits(self._read.form_of, is_at_least)

    def proves(self, goal: Sum, event: Event | None) -> bool:
        """Whether ``goal`` is sure not to be negative, just after ``event``."""
        self._attempts += 1
        gives_up = self._attempts > _MOST_ATTEMPTS or self._depth >= _DEEPEST
        if _is_evident(goal) or not goal.terms or gives_up:
            return _is_evident(goal)
        self._depth += 1
        is_proven = self._by_limits(goal, event) or self._going_back(goal, event)
        self._depth -= 1
        return is_proven

    def _by_limits(self, goal: Sum, event: Event | None) -> bool:
        """Put a limit in the place of the first term that is neither a variable nor a size."""
        for term, coefficient in goal.terms.items():
            is_variable = isinstance(term, tree.Name) and self._read.form_of(term.id)
            if not (is_variable or isinstance(term, Size)):
                known = self._limits(event)
                limits = known.lower(term) if coefficient > 0 else known.upper(term)
                return any(self.proves(goal.replacing(term, limit), event) for limit in limits)
        return False

    def _going_back(self, goal: Sum, event: Event | None) -> bool:
        names = {name for term in goal.terms for name in _names(term)}
        if not names.isdisjoint(self._unknown):
            return False
        carried: list[Sum] = []  # that the ranges of the loops around here have elements
        for _ in range(_MOST_EVENTS):
            if event is None:
                break
            carried = [fact for fact in carried if not _changes(event, fact)]
            if isinstance(event, Tested):
                if self._follows_from(goal, event):
                    return True
            elif isinstance(event, Assigned) and event.name in names:
                known = [*self._asserted.get(event.statement.span, ()), *carried]
                goals, before = self._undone(goal, event), event.before
                return any(self.proves(x, before) or self._uses(x, known, before) for x in goals)
            elif isinstance(event, Ran) and not self._survives(goal, names, event):
                return self._by_induction(goal, event)
            if not isinstance(event, Tested) and self._uses(goal, self._known(event), event.before):
                return True
            carried += self._known(event) if _is_loop_header(event) else []
            event = event.before
        return False

    # Conditions

    def _known(self, event: Assigned | Ran) -> list[Sum]:
        """What held as the statement began: its assertions, and that its range has elements."""
        known = list(self._asserted.get(event.statement.span, ()))
        if _is_loop_header(event) and (ends := self._read.ends(event.value)):
            known.append(ends[1].plus(ends[0], -1))
        return known

    def _uses(self, goal: Sum, facts: list[Sum], event: Event | None) -> bool:
        for fact in facts:
            ratios = {goal.terms[term] / c for term, c in fact.terms.items() if term in goal.terms}
            if any(r > 0 and self.proves(goal.plus(fact, -r), event) for r in ratios):
                return True
        return False

    def _follows_from(self, goal: Sum, event: Tested) -> bool:
        for op, gap in self._comparisons(event.test, event.outcome):
            sides = [gap, Sum().plus(gap, -1)]
            if op == "!=":  # a gap that is not negative is then positive
                related = [x for x in sides if x.terms.keys() & goal.terms.keys()]
                sides = [side for side in related if self.proves(side, event.before)]
            elif op != "==":
                sides = sides[:1] if ">" in op else sides[1:]
            margin = Sum(MARGIN if op in ("<", ">", "!=") else 0)
            if self._uses(goal, [side.plus(margin, -1) for side in sides], event):
                return True
        return False

    def _comparisons(self, test: tree.Expression, outcome: bool) -> Iterator[tuple[str, Sum]]:
        """Each comparison with 0 that follows from ``test`` having this outcome."""
        match test:
            case tree.Unary("!", operand):
                yield from self._comparisons(operand, not outcome)
            case tree.Binary("&&" | "||" | "&" | "|" as op, left, right) if ("&" in op) == outcome:
                yield from self._comparisons(left, outcome)
                yield from self._comparisons(right, outcome)
            case tree.Binary(op, left, right) if op in _OPPOSITES:
                gap = self._read.sum(left).plus(self._read.sum(right), -1)
                if self._read.is_one_number(gap):
                    yield op if outcome else _OPPOSITES[op], gap
            case tree.Index(tree.Name("isempty"), (tree.Name(name),)) if not outcome:
                for measure in ("numel", "length", "rows", "columns"):
                    yield ">=", size(measure, name, self._read.form_of).plus(Sum(-1))

    # Assignments

    def _undone(self, goal: Sum, event: Assigned) -> Iterator[Sum]:
        """Goals before the assignment, any of which gives ``goal`` after it."""
        before, waiting = Sum(goal.constant), []
        for term, coefficient in goal.terms.items():
            if event.name not in _names(term):
                before = before.plus(alone(term), coefficient)
            elif isinstance(term, Size):
                waiting.append((self._sizes(term, coefficient > 0, event), coefficient))
            elif isinstance(term, tree.Name):
                waiting.append((self._values(coefficient > 0, event), coefficient))
            else:
                return
        goals = [before]
        for choices, coefficient in waiting:
            goals = [each.plus(choice, coefficient) for each in goals for choice in choices]
        yield from goals
        if isinstance(event.statement, tree.For) and (ends := self._read.ends(event.value)):
            yield from (each.plus(ends[1].plus(ends[0], -1), -1) for each in goals)

    def _values(self, is_lower: bool, event: Assigned) -> list[Sum]:
        """Limits of the variable that ``event`` sets."""
        value = event.value
        if event.output is not None:
            return self._outputs(is_lower, event)
        if event.statement.span in self._settings:
            return []
        if ends := self._read.ends(value):
            return [ends[not is_lower]]
        if isinstance(event.statement, tree.For):  # one element of it, so only a constant will do
            return self._limits(event.before).constants(value) if is_lower else []
        return [self._read.sum(value)]

    def _outputs(self, is_lower: bool, event: Assigned) -> list[Sum]:
        assert isinstance(event.statement, tree.Assign)
        match event.value:
            case tree.Index(tree.Name("size"), (tree.Name(name),)):
                if event.output == 0 or len(event.statement.targets) == 2:
                    return [size("columns" if event.output else "rows", name, self._read.form_of)]
                return [Sum()] if is_lower else []
            case tree.Index(tree.Name("max" | "min" | "sort" | "unique")) if event.output:
                return [Sum(1)] if is_lower else []
            case tree.Index(tree.Name("find" | "ind2sub")) if event.output in (0, 1):
                return [Sum(1)] if is_lower else []
        return []

    def _sizes(self, term: Size, is_lower: bool, event: Assigned) -> list[Sum]:
        """Limits of a size of the variable that ``event`` sets."""
        if event.output is not None or isinstance(event.statement, tree.For):
            return [Sum()] if is_lower else []
        if is_lower:
            limits = self._read.least(term.measure, event.value)
            if event.statement.span in self._settings:  # a reader may shorten it, to two numbers
                limits = [Sum(min(limit.constant, 2)) for limit in limits]
            return [*limits, Sum()]
        exact = self._read.exact(term.measure, event.value)
        if tree.root_name(event.value) != "cell":  # NumPy raises an error for a negative size
            return exact
        return [limit for limit in exact if self.proves(limit, event.before)]

    # Loops and branches

    def _survives(self, goal: Sum, names: set[str], event: Ran) -> bool:
        """Whether no part of the statement can lower ``goal``. A store can only extend an array."""
        if event.sets_anything:
            return False
        for name in names & event.setters.keys():
            is_size = all(
                isinstance(term, Size) and (coefficient > 0 or name not in self._resized)
                for term, coefficient in goal.terms.items()
                if name in _names(term)
            )
            if not (is_size and all(_only_stores(node) for node in event.setters[name])):
                return False
        return True

    def _by_induction(self, goal: Sum, event: Ran) -> bool:
        """The goal holds before the statement, and after each assignment in it that matters."""
        if any(known is event and _is_evident(goal.plus(x, -1)) for known, x in self._hypotheses):
            return True
        names = {name for term in goal.terms for name in _names(term)}
        counter = event.before.name if _is_loop_header(event.before) else None
        if event.sets_anything or counter in names or any(x is event for x, _ in self._hypotheses):
            return False
        setters = {node.span: node for name in names for node in event.setters.get(name, ())}
        afters = [self._history.after.get(span) for span in setters]
        if event in afters or None in afters:
            return False
        self._hypotheses.append((event, goal))
        try:
            return all(self.proves(goal, each) for each in (event.before, *afters))
        finally:
            self._hypotheses.pop()


def _names(term: Term) -> Collection[str]:
    return (term.name,) if isinstance(term, Size) else names_read(term)


def _changes(event: Event, total: Sum) -> bool:
    names = {name for term in total.terms for name in _names(term)}
    if isinstance(event, Ran):
        return event.sets_anything or not names.isdisjoint(event.setters)
    return isinstance(event, Assigned) and event.name in names


def _is_evident(goal: Sum) -> bool:
    """Whether ``goal`` only adds up sizes, or takes an array's ``length`` from its ``numel``."""
    if goal.constant < 0:
        return False
    for term, coefficient in goal.terms.items():
        if not isinstance(term, Size):
            return False
        if coefficient < 0:
            larger = Size("numel", term.name)
            return (
                term.measure == "length"
                and goal.terms.get(larger, 0) > 0
                and _is_evident(goal.plus(alone(larger).plus(alone(term), -1), coefficient))
            )
    return True


def _only_stores(node: tree.Node) -> bool:
    if not isinstance(node, tree.Assign) or is_deletion(node):
        return False
    return not any(isinstance(target, tree.Name) for target in node.targets)


def _is_loop_header(event: Event | None) -> TypeGuard[Assigned]:
    return isinstance(event, Assigned) and isinstance(event.statement, tree.For)
