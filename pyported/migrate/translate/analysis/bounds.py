"""Prove from the source that a value is within a bound, such as that an index is at least 1.

A goal is a `Sum` that must not be negative, in any of its elements. The proof goes back through
the `History`: an assignment is substituted, a condition is subtracted, and a loop needs induction.
A NaN counts as within any bound.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from typing import TypeGuard

from pyported.migrate.kinds import Form
from pyported.migrate.trace.nodes import is_deletion
from pyported.migrate.translate.analysis.history import Assigned, Event, History, Ran, Tested
from pyported.migrate.translate.analysis.linear import FormOf, Size, Sum, Term, alone, as_sum, size
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.syntax import tree

_MOST_ATTEMPTS = 150  # for one goal
_MARGIN = 2.0**-30  # by which a strict inequality holds
_NOT_NEGATIVE = frozenset(
    "abs columns cosh eps exp factorial hypot length nchoosek ndims nnz norm numel pi rand rows "
    "size sqrt std sumsq var".split()
)
_AT_LEAST_ONE = frozenset({"find", "ones", "randperm", "strfind", "sub2ind"})
# A result of these is no lower than a whole number that bounds their first argument.
_KEEP_BOUNDS = frozenset(
    "ceil double fix flip fliplr flipud floor max mean median repmat reshape round sort "
    "unique".split()
)
_KEEP_SIGNS = frozenset({"cumsum", "prod", "sum"})
_FILLED = frozenset(
    {"cell", "eye", "false", "nan", "NaN", "ones", "rand", "randn", "true", "zeros"}
)
_KEEP_SIZES = frozenset("abs cos cumsum exp log sin sort sqrt".split())
_ELEMENTWISE = ("+", "-", ".*", "./", ".^")
_TURNED = {"rows": "columns", "columns": "rows"}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass
class Prover:
    """One attempt at a proof."""

    history: History
    form_of: FormOf
    unknown: Collection[str]  # variables that other code may change
    settings: Collection[tree.Span]  # assignments whose values a reader may change
    asserted: dict[tree.Span, list[Sum]]  # what each statement has checked is not negative
    _attempts: int = 0
    _hypotheses: list[tuple[Ran, Sum]] = field(default_factory=list)

    def reaches(
        self, node: tree.Expression, least: float, at: tree.Span, is_whole: bool, known: list[Sum]
    ) -> bool:
        """Whether ``node`` is at least ``least`` at the place ``at``. ``known`` hold there."""
        slack = 1 - _MARGIN if is_whole else 0  # a whole number above 0 is at least 1
        goal, event = self.sum(node).plus(Sum(slack - least)), self.history.before.get(at)
        return self.proves(goal, event) or self._uses(goal, known, event)

    def sum(self, node: tree.Expression) -> Sum:
        return as_sum(node, self.form_of)

    def proves(self, goal: Sum, event: Event | None) -> bool:
        """Whether ``goal`` is sure not to be negative, just after ``event``."""
        self._attempts += 1
        if _is_evident(goal) or not goal.terms or self._attempts > _MOST_ATTEMPTS:
            return _is_evident(goal)
        for term, coefficient in goal.terms.items():
            if not isinstance(term, Size | tree.Name) or self._is_call(term):
                limits = self._lower(term, event) if coefficient > 0 else self._upper(term, event)
                if any(self.proves(goal.replacing(term, limit), event) for limit in limits):
                    return True
                break
        return self._going_back(goal, event)

    def _is_call(self, term: Term) -> bool:
        return (
            isinstance(term, tree.Name) and term.id in _NOT_NEGATIVE and not self.form_of(term.id)
        )

    def _going_back(self, goal: Sum, event: Event | None) -> bool:
        names = {name for term in goal.terms for name in _names(term)}
        if not names.isdisjoint(self.unknown):
            return False
        while event:
            if isinstance(event, Tested):
                if self._follows_from(goal, event):
                    return True
            elif isinstance(event, Assigned) and event.name in names:
                return any(self.proves(x, event.before) for x in self._undone(goal, event))
            elif isinstance(event, Ran) and not self._survives(goal, names, event):
                return self._by_induction(goal, event)
            if not isinstance(event, Tested) and self._uses(goal, self._known(event), event.before):
                return True
            event = event.before
        return False

    # Conditions

    def _known(self, event: Assigned | Ran) -> list[Sum]:
        """What held as the statement began: its assertions, and that its range has elements."""
        known = list(self.asserted.get(event.statement.span, ()))
        if _is_loop_header(event) and (ends := self.ends(event.value)):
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
            margin = Sum(_MARGIN if op in ("<", ">", "!=") else 0)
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
                gap = self.sum(left).plus(self.sum(right), -1)
                if all(map(self._is_one_number, gap.terms)):
                    yield op if outcome else _OPPOSITES[op], gap
            case tree.Index(tree.Name("isempty"), (tree.Name(name),)) if not outcome:
                for measure in ("numel", "length", "rows", "columns"):
                    yield ">=", size(measure, name, self.form_of).plus(Sum(-1))

    def _is_one_number(self, term: Term) -> bool:
        if isinstance(term, tree.Name):
            return self.form_of(term.id) is Form.SCALAR
        return isinstance(term, Size)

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
        if isinstance(event.statement, tree.For) and (ends := self.ends(event.value)):
            yield from (each.plus(ends[1].plus(ends[0], -1), -1) for each in goals)

    def _values(self, is_lower: bool, event: Assigned) -> list[Sum]:
        """Limits of the variable that ``event`` sets."""
        value = event.value
        if event.output is not None:
            return self._outputs(is_lower, event)
        if event.statement.span in self.settings:
            return []
        if ends := self.ends(value):
            return [ends[not is_lower]]
        if isinstance(event.statement, tree.For):  # one element of it, so only a constant will do
            return self._constants(value, event.before) if is_lower else []
        return [self.sum(value)]

    def _outputs(self, is_lower: bool, event: Assigned) -> list[Sum]:
        assert isinstance(event.statement, tree.Assign)
        match event.value:
            case tree.Index(tree.Name("size"), (tree.Name(name),)):
                if event.output == 0 or len(event.statement.targets) == 2:
                    return [size("columns" if event.output else "rows", name, self.form_of)]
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
            return [*self._least_sizes(term.measure, event.value), Sum()]
        is_copy = isinstance(event.value, tree.Name) and self.form_of(event.value.id)
        return self._least_sizes(term.measure, event.value) if is_copy else []

    def _least_sizes(self, measure: str, value: tree.Expression) -> list[Sum]:
        """Lower limits of a size of ``value``."""
        match value:
            case tree.Name(name) if form := self.form_of(name):
                return [Sum(1) if form is Form.SCALAR else size(measure, name, self.form_of)]
            case tree.Transpose(_, operand):
                return self._least_sizes(_TURNED.get(measure, measure), operand)
            case tree.Range(start, None, stop) if measure != "rows":
                return [self.sum(stop).plus(self.sum(start), -1).plus(Sum(1))]
            case tree.Binary(op, left, right) if op in _ELEMENTWISE or self._scales(value):
                return [*self._least_sizes(measure, left), *self._least_sizes(measure, right)]
            case tree.Matrix(rows) if measure == "numel":
                parts = (self._least_sizes(measure, part)[:1] for row in rows for part in row)
                return [reduce(Sum.plus, chain.from_iterable(parts), Sum())]
            case tree.Number():
                return [Sum(1)]
            case tree.Matrix((row,)) if measure in _TURNED:
                return self._side_by_side(measure, row)
            case tree.Index(tree.Name(function), args) if not self.form_of(function):
                return self._least_sizes_of_call(measure, function, args)
        return []

    def _scales(self, node: tree.Binary) -> bool:
        sides = {"*": [node.left, node.right], "/": [node.right]}.get(node.op, [])
        return any(all(map(self._is_one_number, self.sum(side).terms)) for side in sides)

    def _side_by_side(self, measure: str, parts: tuple[tree.Expression, ...]) -> list[Sum]:
        limits = [self._least_sizes(measure, part) for part in parts]
        if measure == "rows":
            return limits[0]
        return [reduce(Sum.plus, (each[0] for each in limits if each), Sum())]

    def _least_sizes_of_call(
        self, measure: str, function: str, args: tuple[tree.Expression, ...]
    ) -> list[Sum]:
        match args:
            case (tree.Index(tree.Name("size"), (array,)),) if function in _FILLED:
                return self._least_sizes(measure, array)
            case _ if function in _FILLED:
                return list(map(self.sum, self._filled(measure, args)))
            case (_, _, count) if function == "linspace" and measure != "rows":
                return [self.sum(count)]
            case (array,) if function in _KEEP_SIZES:
                return self._least_sizes(measure, array)
        return []

    def _filled(self, measure: str, args: tuple[tree.Expression, ...]) -> list[tree.Expression]:
        if len(args) == 1 and self._is_one_number(args[0]) and measure != "numel":
            return list(args)
        if len(args) != 2:
            return []
        if measure in ("rows", "columns"):
            return [args[measure == "columns"]]
        return [args[k] for k in (0, 1) if args[1 - k] == tree.Number("1")]

    # Loops and branches

    def _survives(self, goal: Sum, names: set[str], event: Ran) -> bool:
        """Whether no part of the statement can lower ``goal``. A store can only extend an array."""
        if event.sets_anything:
            return False
        for name in names & event.setters.keys():
            is_size = all(
                isinstance(term, Size) and coefficient > 0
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
        afters = [self.history.after.get(span) for span in setters]
        if event in afters or None in afters:
            return False
        self._hypotheses.append((event, goal))
        try:
            return all(self.proves(goal, each) for each in (event.before, *afters))
        finally:
            self._hypotheses.pop()

    # Terms that are no sums

    def ends(self, node: tree.Expression) -> tuple[Sum, Sum] | None:
        """The limits of a range whose direction is written out: the lower, then the upper."""
        if not isinstance(node, tree.Range):
            return None
        step = self.sum(node.step) if node.step else Sum(1)
        if step.terms or not step.constant:
            return None
        start, stop = self.sum(node.start), self.sum(node.stop)
        return (start, stop) if step.constant > 0 else (stop, start)

    def _is_at_least(self, node: tree.Expression, least: float, event: Event | None) -> bool:
        return self.proves(self.sum(node).plus(Sum(-least)), event)

    def _constants(self, node: tree.Expression, event: Event | None) -> list[Sum]:
        """The higher of 1 and 0 that ``node`` is proven to reach, if either."""
        return [Sum(k) for k in (1, 0) if self._is_at_least(node, k, event)][:1]

    def _lower(self, term: Term, event: Event | None) -> list[Sum]:
        match term:
            case tree.Range() if ends := self.ends(term):
                return [ends[0]]
            case tree.Name() | tree.End():
                return [Sum()]
            case tree.Transpose(_, operand):
                return self._constants(operand, event)
            case tree.Binary() as operation:
                return self._lower_of_operation(operation, event)
            case tree.Matrix(rows):
                items = [item for row in rows for item in row]
                for least in (1, 0):
                    if all(self._is_at_least(item, least, event) for item in items):
                        return [Sum(least)]
            case tree.Index(tree.Name(name) as array, args):
                if self.form_of(name):
                    return self._constants(array, event)
                return self._lower_of_call(name, args, event)
        return []

    def _lower_of_operation(self, node: tree.Binary, event: Event | None) -> list[Sum]:
        left, right = node.left, node.right
        if node.op in _OPPOSITES or node.op in ("&", "|", "&&", "||"):
            return [Sum()]
        if node.op in (".^", "^"):
            power = self.sum(right)
            is_number = all(self.form_of(name) in (Form.SCALAR, None) for name in names_read(left))
            is_even = not power.terms and power.constant % 2 == 0
            if is_even and (node.op == ".^" or is_number or isinstance(left, tree.Index)):
                return [Sum()]
            if is_number or node.op == ".^":
                base = self._constants(left, event)
                return base if self._is_at_least(right, 0, event) else [Sum()] * len(base)
        if node.op in ("*", ".*", "/", "./"):
            return self._lower_of_product(node, event)
        return []

    def _lower_of_product(self, node: tree.Binary, event: Event | None) -> list[Sum]:
        left, right = node.left, node.right
        is_elementwise = "." in node.op or all(map(self._is_one_number, self.sum(right).terms))
        if "*" in node.op and left == right and is_elementwise:
            return [Sum()]
        if node.op == "*" and left == tree.Transpose("'", right) and isinstance(right, tree.Name):
            return [Sum()] if self.form_of(right.id) is Form.COLUMN else []
        if (
            node.op == "/"
            and not is_elementwise
            and not isinstance(right, tree.Index | tree.Binary)
        ):
            return []
        first, second = (self._constants(side, event) for side in (left, right))
        if not (first and second):
            return []
        return [Sum(first[0].constant * second[0].constant * ("*" in node.op and is_elementwise))]

    def _lower_of_call(
        self, name: str, args: tuple[tree.Expression, ...], event: Event | None
    ) -> list[Sum]:
        if name in _NOT_NEGATIVE or name == "zeros":
            return [Sum()]
        if name in _AT_LEAST_ONE or not args:
            return [Sum(1)] * (name in _AT_LEAST_ONE)
        if name == "max" and len(args) == 2:
            return list(map(self.sum, args))
        if name in ("min", "linspace") and len(args) >= 2 and args[1] != tree.Matrix(()):
            return self._constants(tree.Matrix((args[:2],)), event)
        if name in _KEEP_BOUNDS or name == "min":
            return self._constants(args[0], event)
        if name in _KEEP_SIGNS:
            return [Sum()] * self._is_at_least(args[0], 0, event)
        if name == "randi" and all(map(self._is_one_number, self.sum(args[0]).terms)):
            return [Sum(1)]
        if name == "mod" and len(args) == 2 and self._is_at_least(args[1], _MARGIN, event):
            return [Sum()]
        return []

    def _upper(self, term: Term, event: Event | None) -> list[Sum]:
        match term:
            case tree.Range() if ends := self.ends(term):
                return [ends[1]]
            case tree.Index(tree.Name(name), args) if not self.form_of(name):
                if name in ("sin", "cos", "tanh", "rand"):
                    return [Sum(1)]
                if (name, len(args)) in (("min", 2), ("floor", 1)):
                    return list(map(self.sum, args))
        return []


def _names(term: Term) -> Collection[str]:
    return (term.name,) if isinstance(term, Size) else names_read(term)


def _is_evident(goal: Sum) -> bool:
    """Whether ``goal`` only adds up sizes, or takes a side of an array from its ``length``."""
    if goal.constant < 0:
        return False
    for term, coefficient in goal.terms.items():
        if not isinstance(term, Size):
            return False
        if coefficient < 0:
            larger = Size("numel" if term.measure == "length" else "length", term.name)
            return (
                term.measure != "numel"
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
