"""Fresh cases that are fit for grading: those on which every right answer gives one result."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice

from numpy.random import Generator

from pyported.assignments import Case
from pyported.cases import Args, Solved
from pyported.cases.behaviour import NormalBehaviour, agree
from pyported.cases.edges import edge_cases
from pyported.cases.fixed_numbers import FixedNumber
from pyported.cases.forms import in_form_of, with_arrays
from pyported.cases.limits import TaskLimits
from pyported.cases.own import SMALL
from pyported.cases.redraw import redrawn
from pyported.cases.redraw.steps import with_whole_steps
from pyported.cases.rounding import Exact
from pyported.cases.select import Selector
from pyported.cases.solution import Solution
from pyported.cases.stopping import FACTORS, factors_needed, tolerance_names, tolerances_given
from pyported.cases.variations import Change, Variations
from pyported.runners import Failure, Outcome
from pyported.values.text import case_literal
from pyported.values.walk import as_held, element_count

TRIES_PER_CANDIDATE = 4
EDGE_SHARE = 0.25  # of the candidates in a batch
MAX_REPLAYED = 30  # how many of the own calls are run again with a small change
MAX_NEIGHBOURS = 12


class FreshCases:
    """Draws candidates like the instructor's ``own`` cases, and runs the solution on them.

    A candidate may raise an error only if that is one of ``failures``: the same, at the same line.
    """

    def __init__(
        self,
        solution: Solution,
        own: Sequence[Solved],
        rng: Generator,
        failures: Collection[Failure] = (),
    ) -> None:
        self._solution = solution
        self._rng = rng
        self._failures = failures
        self._limits = TaskLimits(solution, own)
        self._own = self._limits.models
        self._returning = [each for each in self._own if not each.case.raises]
        self._small = [each for each in self._own if _is_small(each)]
        self._most = max([SMALL, *(element_count(each.values) for each in self._small)])
        self._normal = NormalBehaviour(self._returning)
        self._variations = Variations(self._limits.raising, solution.literals, rng)
        self._selector = Selector(known=(each.case.args for each in own if _is_small(each)))
        self._tried: Counter[Change] = Counter()
        self._failed: Counter[Change] = Counter()

    def redrawn(self, count: int) -> list[Solved]:
        """About ``count`` cases with all new values, and none of them an edge case."""

        def batches() -> Iterator[list[Case]]:
            for caution in (0.1, 0.3, 0.5, 0.7, 0.9):  # each is closer to the own calls
                drawn = (self._redrawn(caution) for _ in range(count + count // 2))
                yield [Case(*args) for args in drawn if element_count(args) <= SMALL]

        def screen(cases: Sequence[Case]) -> list[Solved]:
            inside = [case for case in cases if not self._limits.returning.broken_by(case.args)]
            solved = map(self._solved, inside, self._solution.run([c.args for c in inside]))
            return self.stable([each for each in solved if each])

        return self._selector.select(batches(), screen, count) if self._returning else []

    def _redrawn(self, caution: float) -> Args:
        model = self._returning[self._rng.integers(len(self._returning))].case.args
        recorded = tuple(map(with_arrays, model))
        held = redrawn(recorded, self._rng, caution)
        held = with_whole_steps(recorded, held, self._solution.steps, self._rng)
        return tuple(map(in_form_of, model, held))

    def rejected(self) -> list[Solved]:
        """If the own calls test how bad input is rejected, a good one with each argument spoilt."""
        accepted = [each.case.args for each in self._limits.accepted if _is_small(each)]
        if not accepted or not (self._failures or self._limits.rejection):
            return []
        model = max(accepted, key=len)
        names = self._solution.function.task.case_inputs
        edges = edge_cases(as_held(tuple(map(with_arrays, model))), names)
        spoilt = (tuple(map(in_form_of, model, case.args)) for case in edges)
        cases = [Case(*args) for args in spoilt if self._selector.is_new(args)]
        solved = map(self._solved, cases, self._solution.run([case.args for case in cases]))
        return [
            each for each in solved if each and self._limits.rejects(each) and not each.case.edge
        ]

    def across_boundaries(self) -> list[Solved]:
        """Neighbours of the own calls that get another of the results which those calls share.

        Whoever tests 29 February 1900 has a boundary in mind, and 28 February is its other side.
        """
        results = Counter(case_literal(each.values) for each in self._small)
        if len(results) == len(self._small):
            return []
        pairs = [
            (each, Case(*args))
            for each in self._small[:MAX_REPLAYED]
            for args in self._variations.neighbours(each.case.args)
            if not self._limits.raising.broken_by(args)
        ]
        outcomes = self._solution.run([case.args for _, case in pairs])
        found = []
        for (model, case), outcome in zip(pairs, outcomes, strict=True):
            solved = self._solved(case, outcome)
            if solved and not solved.case.edge:
                result = case_literal(solved.values)
                is_across = result in results and result != case_literal(model.values)
                if is_across and self._selector.is_new(case.args):
                    found.append(solved)
        return self.stable(found[:MAX_NEIGHBOURS])

    def varied(self, count: int, parents: Sequence[Solved] = ()) -> list[Solved]:
        """At most ``count`` variations of the own cases and of ``parents``, edge cases included.

        Rounding errors may change their results: pass those that are wanted through ``stable``.
        """
        models = [*self._small, *parents]
        candidates: list[tuple[Case, set[Change]]] = []
        edges = 0
        for _ in range(TRIES_PER_CANDIDATE * count if models else 0):
            args, changes = self._variations.of(models[self._rng.integers(len(models))].case.args)
            if self._selector.is_new(args):
                case = Case(*args, edge=self._limits.raising.broken_by(args))
                if not case.edge or (edges := edges + 1) <= EDGE_SHARE * count:
                    candidates.append((case, changes))
            if len(candidates) == count:
                break
        outcomes = self._solution.run([case.args for case, _ in candidates])
        for (case, changes), outcome in zip(candidates, outcomes, strict=True):
            if not case.edge and len(changes) == 1:
                self._tried.update(changes)
                if not outcome.returned and outcome.error not in self._failures:
                    self._failed.update(changes)
        # If most changes of a size or a count make the solution fail, it follows from the other
        # arguments. The few that run do so by accident.
        rigid = {
            change for change, count in self._failed.items() if 2 * count > self._tried[change]
        }
        solved = (
            self._solved(case, outcome)
            for (case, changes), outcome in zip(candidates, outcomes, strict=True)
            if rigid.isdisjoint(changes)
        )
        return [each for each in solved if each]

    def with_another(
        self, number: FixedNumber, parents: Sequence[Solved], count: int
    ) -> list[Solved]:
        """At most ``count`` new cases inside the task: ``parents`` with only ``number`` changed.

        Rounding errors may change their results: pass those that are wanted through ``stable``.
        """
        candidates = [
            args
            for model in (each.case.args for each in parents if _is_small(each))
            for args in number.changes_of(
                model, number.address[0] in tolerances_given(self._solution.function, model)
            )
        ]
        shuffled = (candidates[at] for at in self._rng.permutation(len(candidates)))
        inside = (args for args in shuffled if not self._limits.returning.broken_by(args))
        cases = [Case(*args) for args in islice(filter(self._selector.is_new, inside), count)]
        solved = map(self._solved, cases, self._solution.run([case.args for case in cases]))
        return [each for each in solved if each and each.values]

    def _solved(self, case: Case, outcome: Outcome) -> Solved | None:
        """The case with its outputs, if the solution behaves on it as it does on the own cases."""
        if outcome.error in self._failures:
            return Solved(self._limits.case(case.args, values=()), ())
        if len(outcome.values) < len(self._solution.function.outputs):
            return None
        solved = Solved(self._limits.case(case.args, outcome.values), outcome.values)
        return (
            solved
            if element_count(solved.values) <= self._most and self._normal.includes(solved)
            else None
        )

    def stable(self, cases: Sequence[Solved]) -> list[Solved]:
        """The cases whose results survive rounding errors, and stopping at another point."""
        runs = self._solution.run_nudged(cases, self._exact) if cases else []
        kept = [each for each, run in zip(cases, runs, strict=True) if is_stable(each, run)]
        if not self.stopping_factor:
            return kept
        needs = zip(kept, factors_needed(self._solution, kept), strict=True)
        return [each for each, factor in needs if factor and factor <= self.stopping_factor]

    @cached_property
    def stopping_factor(self) -> int | None:
        """How many times their ``tol`` right answers may be off, if the own calls show a limit."""
        if not tolerance_names(self._solution.function):
            return None
        factors = factors_needed(self._solution, self._small[:MAX_REPLAYED])
        return max(filter(None, factors), default=FACTORS[0]) if all(factors) else None

    @cached_property
    def _exact(self) -> Exact:
        """Whole arrays are nudged too, to find singular matrices and ties.

        They are not if that upsets the driver's own calls, as it does with labels or indices.
        """
        returning = [each for each in self._small if not each.case.raises]
        replayed = returning[:: 1 + len(returning) // MAX_REPLAYED]
        runs = self._solution.run_nudged(replayed, Exact.WHOLE_SCALARS)
        if replayed and all(map(is_stable, replayed, runs)):
            return Exact.WHOLE_SCALARS
        return Exact.WHOLE_ARRAYS


def is_stable(solved: Solved, nudged: Sequence[Outcome]) -> bool:
    """An error is no instability: the solution may check for a sum of exactly 1."""
    return all(got.error or agree(solved.values, got.values) for got in nudged)


def _is_small(solved: Solved) -> bool:
    return element_count(solved.case.args) <= SMALL
