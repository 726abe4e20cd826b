"""Choose one function's cases: the instructor's own, and fresh ones that catch wrong answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from pyported.assignments import Case, Function, Part
from pyported.authoring.ignored_arguments import cases_that_need
from pyported.authoring.index_names import index_names
from pyported.authoring.mutation import Mutation
from pyported.cases import Args, Solved
from pyported.cases.fixed_numbers import fixed_numbers
from pyported.cases.own import SMALL, OwnCases
from pyported.cases.rounding import Exact
from pyported.cases.solution import SLOWDOWN_ALLOWED, TIME_LIMITS, Solution
from pyported.cases.stopping import tolerance_names
from pyported.cases.tolerances import tolerances
from pyported.cases.vetting import FreshCases, is_stable
from pyported.values import Value
from pyported.values.compare import difference
from pyported.values.predicates import is_numeric_array
from pyported.values.text import case_literal
from pyported.values.tolerance import Tolerance
from pyported.values.walk import element_count, leaves

QUICK_CALLS, QUICK_SECONDS = 30, 0.1  # a solution is quick if it makes that many in that time
CATCHERS_TRIED = 3  # for each mutant, as rounding errors may rule some out
MAX_EDGE_CASES = 5
LOOP_BATCH = 500
FULL_SIZE_SECONDS = 6  # taken as the least for a script that sets its own sizes
LARGE_RESULT = 5000  # numbers, which an answer may work out one at a time
LARGE_RESULT_SECONDS = 60


class Budget(NamedTuple):
    """How much is tried for one function. It counts calls, so that one input gives one draft."""

    redrawn: int  # cases that are kept whatever they catch
    varied: int
    mutants: int
    rounds: tuple[int, ...]  # how many variations each one tries on the mutants that are left

    @property
    def tries(self) -> int:
        """How many calls to try at a time with another value for a number that never changes."""
        return 2 * self.redrawn


QUICK = Budget(redrawn=10, varied=14, mutants=60, rounds=(80, 80))
MODERATE = Budget(redrawn=8, varied=4, mutants=12, rounds=(16,))
SLOW = Budget(redrawn=3, varied=0, mutants=0, rounds=())


@dataclass(frozen=True)
class ChosenCases:
    """One function's cases, and what running its solution on them showed."""

    own: Sequence[Case] = ()
    drafted: Sequence[Case] = ()
    tolerances: Sequence[Tolerance] = ()  # for each output
    within: Mapping[str, float] = field(default_factory=dict)  # for the first output
    constant: Sequence[int] = ()  # the positions of the outputs that never change
    indices: Sequence[str] = ()  # the arguments and outputs that are positions in an array
    unvaried: Sequence[str] = ()  # the arguments that are the same in every case
    has_classes: bool = False  # whether some result is of an integer class
    seconds: float = Function.seconds
    sensitive: Sequence[Args] = ()  # own calls whose results depend on rounding errors


def budget_for(solution: Solution, own: Sequence[Solved], seconds: float) -> Budget:
    """``seconds`` is the time limit that the own cases keep."""
    if seconds > TIME_LIMITS[0]:
        return SLOW
    calls = [each.case.args for each in own if element_count(each.case.args) <= SMALL]
    repeated = (calls * QUICK_CALLS)[:QUICK_CALLS]
    return QUICK if calls and solution.run_within(repeated, QUICK_SECONDS) else MODERATE


def needed_from_loops(solution: Solution, own: OwnCases) -> list[Solved]:
    """Those of a long loop's other calls that catch a mutant which the kept ones do not."""
    if not own.repeated:
        return []
    budget = budget_for(solution, own.kept, own.seconds)
    mutation = Mutation(solution, solution.mutants(budget.mutants))
    mutation.run(own.kept)
    needed: list[Solved] = []
    for start in range(0, len(own.repeated), LOOP_BATCH):
        caught = mutation.catching(own.repeated[start : start + LOOP_BATCH])
        needed += _covering(caught.values(), needed)
        mutation.survivors = [each for each in mutation.survivors if each not in caught]
    return needed


def chosen_cases(solution: Solution, own: OwnCases) -> ChosenCases:
    """The own cases, with fresh ones that reach the solution's branches and boundaries."""
    budget = budget_for(solution, own.kept, own.seconds)
    solution = replace(solution, seconds=max(TIME_LIMITS[budget is not QUICK], 4 * own.seconds))
    fresh, redrawn = None, []
    if any(each.case.args for each in own.every):
        fresh = FreshCases(solution, own.every, np.random.default_rng(0), own.failures)
        redrawn = fresh.redrawn(budget.redrawn)[: budget.redrawn]
    measured = [*own.kept, *redrawn]
    nudged = solution.run_nudged(measured, Exact.WHOLE_ARRAYS) if budget is not SLOW else []
    allowed = tolerances(solution.function, measured, nudged or [()] * len(measured))
    within = _within(solution.function, fresh, allowed[0])
    solution = replace(solution, function=_with_tolerances(solution.function, allowed, within))
    kept = [*own.kept, *needed_from_loops(solution, own)]
    drafted = _searched(solution, fresh, kept, redrawn, budget) if fresh else []
    seconds = own.seconds
    if drafted and budget is not QUICK:
        seconds, _ = solution.timed([each.case.args for each in (*kept, *drafted)], least=seconds)
    if seconds > TIME_LIMITS[0] and not solution.function.script:
        seconds *= len(allowed)  # Octave makes the calls again for each part
    if solution.function.script and not fresh:
        is_large = any(element_count(each.values) > LARGE_RESULT for each in kept)
        seconds = max(seconds, LARGE_RESULT_SECONDS if is_large else FULL_SIZE_SECONDS)
    runs = zip(own.kept, nudged, strict=False)
    return replace(
        _described(solution, kept, drafted, allowed),
        within=within,
        seconds=SLOWDOWN_ALLOWED * seconds,
        sensitive=[each.case.args for each, run in runs if not is_stable(each, run)],
    )


def _within(function: Function, fresh: FreshCases | None, allowed: Tolerance) -> dict[str, float]:
    is_single_precision = allowed.rtol > Part.rtol
    if not (fresh and fresh.stopping_factor) or is_single_precision:
        return {}
    return dict.fromkeys(tolerance_names(function), fresh.stopping_factor)


def _described(
    solution: Solution,
    own: Sequence[Solved],
    drafted: Sequence[Solved],
    allowed: Sequence[Tolerance],
) -> ChosenCases:
    graded = [each for each in (*own, *drafted) if not each.case.edge]
    by_output = list(zip(*(each.values for each in graded if each.values), strict=False))
    has_errors = any(each.case.raises for each in graded)
    return ChosenCases(
        own=[each.case for each in own],
        drafted=[each.case for each in drafted],
        tolerances=allowed,
        constant=[
            at
            for at, (values, tolerance) in enumerate(zip(by_output, allowed, strict=False))
            if not has_errors and _are_alike(values, tolerance)
        ],
        indices=index_names(solution, [each for each in graded if each.values]),
        unvaried=_unvaried(solution.function, graded),
        has_classes=any(_has_integer_class(each.values) for each in graded),
    )


def _unvaried(function: Function, cases: Sequence[Solved]) -> list[str]:
    """Not a ``tol``: it stays only if another one gives the same results."""
    names = []
    for at, name in enumerate(function.inputs):
        given = (each.case.args[at : at + 1] for each in cases)
        first = case_literal(next(given))
        if at < len(cases[0].case.args) and all(case_literal(each) == first for each in given):
            names.append(name)
    return [name for name in names if name not in tolerance_names(function)]


def _are_alike(values: Sequence[Value], tolerance: Tolerance) -> bool:
    return not any(difference(values[0], value, tolerance) for value in values)


def _with_tolerances(
    function: Function, allowed: Sequence[Tolerance], within: Mapping[str, float]
) -> Function:
    parts = [
        Part(output, 1, [output], rtol=each.rtol, atol=each.atol, classes=True)
        for output, each in zip(function.outputs, allowed, strict=True)
    ]
    return replace(function, parts=[replace(parts[0], within=within), *parts[1:]])


def _searched(
    solution: Solution,
    fresh: FreshCases,
    own: Sequence[Solved],
    redrawn: Sequence[Solved],
    budget: Budget,
) -> list[Solved]:
    """``redrawn``, a range of variations, and the variations that catch the remaining mutants."""
    mutation = Mutation(solution, solution.mutants(budget.mutants))
    chosen = list(redrawn)
    if budget.rounds:
        chosen += [*fresh.rejected(), *fresh.across_boundaries()]
    for fixed in fixed_numbers([each.case.args for each in own if each.values]):
        chosen += cases_that_need(fixed, solution, fresh, [*own, *chosen], budget.tries)
    mutation.run([*own, *chosen])
    beyond: dict[object, Solved] = {}  # for each mutant that only an edge case catches
    for number, count in enumerate(budget.rounds):
        wanted = budget.varied + budget.redrawn - len(redrawn) if number == 0 else 0
        pool = fresh.varied(count if mutation.survivors else min(count, 3 * wanted), chosen)
        assorted = _assorted([each for each in pool if not each.case.edge])[: 2 * wanted]
        caught = {m: cases[:CATCHERS_TRIED] for m, cases in mutation.catching(pool).items()}
        shortlist = {id(each): each for each in chain(assorted, *caught.values())}
        stable = set(map(id, fresh.stable(list(shortlist.values()))))
        chosen += [each for each in assorted if id(each) in stable][:wanted]
        for mutant, cases in caught.items():
            usable = [each for each in cases if id(each) in stable]
            if inside := [each for each in usable if not each.case.edge]:
                chosen += _covering([inside], chosen)
                mutation.survivors.remove(mutant)
            elif usable:
                beyond.setdefault(mutant, usable[0])
    edges = _covering(([beyond[m]] for m in mutation.survivors if m in beyond), [])
    if not chosen:  # as when every argument is tiny, and so taken for a setting
        for number_in_call in fixed_numbers([each.case.args for each in own if each.values][:1]):
            chosen += cases_that_need(number_in_call, solution, fresh, own[:1], budget.tries)
    return [*chosen, *edges[:MAX_EDGE_CASES]]


def _covering(choices: Iterable[Sequence[Solved]], chosen: Sequence[Solved]) -> list[Solved]:
    """The first case of each choice from which none has been chosen yet."""
    taken = set(map(id, chosen))
    added = []
    for cases in choices:
        if taken.isdisjoint(map(id, cases)):
            added.append(cases[0])
            taken.add(id(cases[0]))
    return added


def _assorted(cases: Sequence[Solved]) -> list[Solved]:
    """The cases, taking turns by result, so that a rare result is as common as a frequent one."""
    by_result: dict[str, list[Solved]] = {}
    for each in cases:
        by_result.setdefault(case_literal(each.values), []).append(each)
    return [each for turn in zip_longest(*by_result.values()) for each in turn if each]


def _has_integer_class(values: tuple[Value, ...]) -> bool:
    return any(is_numeric_array(leaf) and leaf.dtype.kind in "iu" for _, leaf in leaves(values))
