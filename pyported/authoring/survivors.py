"""The small changes to a solution that its cases miss, and calls that would catch them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyported.assignments import Part
from pyported.assignments.solutions import solution_files
from pyported.authoring.case_files import call_text
from pyported.authoring.definitions import Definition, reachable
from pyported.authoring.mutation import Mutation
from pyported.authoring.search import budget_for
from pyported.cases import Solved
from pyported.cases.mutants import Mutant
from pyported.cases.solution import SLOWDOWN_ALLOWED, Solution
from pyported.cases.vetting import FreshCases
from pyported.check.context import Context
from pyported.runners import Program
from pyported.values.walk import as_held

FEWEST = 3


@dataclass(frozen=True)
class Survivor:
    """A mutant that passes every case."""

    file: str
    line: int
    old: str
    new: str
    call: str = ""  # one that would catch it, if any was found
    edge: str = ""  # how that call goes beyond the task's cases, if it does
    # It changes when an error is raised. The cases test errors, and no call tells the two apart.
    in_guard: bool = False


@dataclass(frozen=True)
class MutationScore:
    tried: int = 0
    survivors: Sequence[Survivor] = ()

    @property
    def is_weak(self) -> bool:
        """Whether most mutants pass. One that makes no difference is no sign of weak cases."""
        guards = sum(each.in_guard for each in self.survivors)
        return 2 * (len(self.survivors) - guards) > self.tried - guards > 1


def solution_of(context: Context, definition: Definition) -> Solution:
    assignment, function = context.assignment, context.functions[definition.name]
    files = context.helpers | reachable(
        context.helpers | solution_files(assignment), [definition.file]
    )
    overrides = assignment.python_helpers if definition.language == "python" else {}
    program = Program(definition.language, files)
    return Solution(context.runner, program, definition.file, function, overrides)


def mutation_score(
    context: Context, definition: Definition, limit: int, budget: float = math.inf
) -> MutationScore:
    """Run at most ``limit`` mutants of a solution on the cases of the context's seed.

    It runs fewer, but at least ``FEWEST``, if they may take more than ``budget`` seconds.
    """
    solution = solution_of(context, definition)
    function = solution.function

    groups: dict[object, list[Part]] = {}  # the parts that share their cases
    for part in function.parts:
        groups.setdefault(part.cases, []).append(part)
    solved: dict[object, list[Solved]] = {}
    seconds = 0.0
    for key, parts in groups.items():
        cases = context.cases(function).parts[function.parts.index(parts[0])].drawn
        if definition.language == "octave":
            cases = [case.with_args(as_held(case.args)) for case in cases]
        seconds, outcomes = solution.timed([case.args for case in cases], least=seconds)
        pairs = zip(cases, outcomes, strict=True)
        solved[key] = [Solved(case, got.values) for case, got in pairs if got.values or case.raises]

    solution = replace(solution, seconds=min(function.seconds, SLOWDOWN_ALLOWED * seconds / 2))
    limit = int(min(limit, max(FEWEST, budget / seconds)))
    mutation = Mutation(solution, _one_for_each_table(solution.mutants(limit)))
    for key, parts in groups.items():
        mutation.run([each for each in solved[key] if not each.case.edge], parts)
    every = [each for cases in solved.values() for each in cases]
    catchers = _catchers(solution, mutation, every, seconds)
    survivors = []
    for mutant in mutation.survivors:
        survivor = Survivor(definition.file, mutant.line, mutant.old, mutant.new)
        if mutant in catchers:
            case = catchers[mutant].case
            survivor = replace(survivor, call=call_text(definition, case.args), edge=case.edge)
        elif any(each.case.raises for each in every):
            lines = (mutant.line, mutant.line + 1)
            is_guard = any(solution.raises_at(definition.file, line) for line in lines)
            survivor = replace(survivor, in_guard=is_guard)
        survivors.append(survivor)
    return MutationScore(mutation.tried, survivors)


def _one_for_each_table(mutants: Sequence[Mutant]) -> list[Mutant]:
    """A long table of constants must not outweigh the rest of the code."""
    return list({(m.line, m.old) if m.in_table else m: m for m in mutants}.values())


def _catchers(
    solution: Solution, mutation: Mutation, cases: Sequence[Solved], seconds: float
) -> dict[Mutant, Solved]:
    """For the survivors that it can, an edge case or a variation of a case that catches them."""
    inside = [each for each in cases if not each.case.edge]
    if not mutation.survivors or not any(each.case.args for each in inside):
        return {}
    pool = [each for each in cases if each.case.edge]
    # A rule may be written for the assignment's own cases alone.
    has_rule = any(part.rule for part in solution.function.parts)
    if not has_rule and (rounds := budget_for(solution, inside, seconds).rounds):
        fresh = FreshCases(solution, inside, np.random.default_rng(1))
        pool += fresh.varied(rounds[0])
    return {mutant: found[0] for mutant, found in mutation.catching(pool).items()}
