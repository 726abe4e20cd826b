"""Test an assignment's tests."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, TypeAlias

from pyported.assignments import Assignment, Function, Mistake, draw_cases
from pyported.assignments.solutions import solution_files
from pyported.authoring.case_files import call_text
from pyported.authoring.definitions import Definition, graded_definitions, reachable
from pyported.authoring.handout import sample_cases
from pyported.authoring.ignored_arguments import ignorable
from pyported.authoring.starters import solution_language, starter_files
from pyported.authoring.survivors import MutationScore, mutation_score, solution_of
from pyported.check import Checker, Submission
from pyported.check.cases import PartCases
from pyported.check.context import Context
from pyported.errors import AssignmentError
from pyported.runners import Failure, Outcome, Runner
from pyported.values import Value
from pyported.values.text import case_literal

SEEDS = 3
MUTANTS = 40  # for each function
SECONDS_FOR_MUTANTS = 40  # the same; a solution that is too slow for that gets fewer

CheckName: TypeAlias = Literal[
    "reference", "repeatable", "starter", "constant", "hidden", "arguments", "mistakes", "mutants"
]


@dataclass(frozen=True)
class Problem:
    check: CheckName
    message: str


@dataclass
class Findings:
    """What ``validate`` found out about one function. It is valid if it has no ``problems``."""

    name: str
    cases: int = 0  # of the part that has the most
    mistakes: int = 0  # how many the assignment lists
    problems: list[Problem] = field(default_factory=list)
    mutation: MutationScore = field(default_factory=MutationScore)

    def add(self, check: CheckName, message: str) -> None:
        if Problem(check, message) not in self.problems:
            self.problems.append(Problem(check, message))


def validate(
    assignment: Assignment, runner: Runner, seeds: int = SEEDS, mutants: int = MUTANTS
) -> list[Findings]:
    """Check each function's solution, starter, cases and mistakes, and run its mutants.

    Grading draws a seed of its own, so everything but the mutants is tried on several seeds.
    """
    findings = {
        each.name: Findings(each.name, mistakes=len(each.mistakes)) for each in assignment.functions
    }
    definitions = graded_definitions(assignment)
    for seed in range(assignment.seed, assignment.seed + seeds):
        context = Context(assignment, runner, seed)
        solved = []
        for function in assignment.functions:
            try:
                _check_function(context, function, seed, findings[function.name])
                solved.append(function.name)
            except AssignmentError as error:
                findings[function.name].add("reference", str(error))
        if not solved:
            break
        if len(solved) < len(assignment.functions):  # the others are checked all the same
            assignment = _only(assignment, solved)
            context = Context(assignment, runner, seed)
            definitions = {name: each for name, each in definitions.items() if name in solved}
        checker = partial(Checker, assignment, runner, seed, context=context)
        _check_files(checker(strict=True), definitions, findings)
        _check_starters(checker(), findings)
        if assignment.drivers and seed == assignment.seed:
            for name, definition in definitions.items():
                _check_arguments(context, definition, findings[name])
        if mutants and seed == assignment.seed:
            for name, definition in definitions.items():
                _check_mutants(context, definition, mutants, findings[name])
        if all(_has_fixed_cases(function, seed) for function in assignment.functions):
            break
    return list(findings.values())


def _has_fixed_cases(function: Function, seed: int) -> bool:
    """Whether the next seed draws the very same cases, as it does in a draft."""
    for part in function.parts:
        these, following = (draw_cases(function, part, each) for each in (seed, seed + 1))
        if list(map(id, these)) != list(map(id, following)):
            return False
    return True


def _check_arguments(context: Context, definition: Definition, findings: Findings) -> None:
    """A generator may fix an argument on purpose, so this is for drafts alone."""
    parts = context.cases(context.functions[definition.name]).parts
    for name, case in ignorable(solution_of(context, definition), parts):
        findings.add(
            "arguments",
            f"a number in {name} is the same in every case, so an answer that ignores it passes: "
            f"add a call such as {call_text(definition, case.args)} to the driver",
        )


def _check_mutants(
    context: Context, definition: Definition, limit: int, findings: Findings
) -> None:
    score = mutation_score(context, definition, limit, SECONDS_FOR_MUTANTS)
    if score.is_weak and score.tried < MUTANTS:  # a small sample may not decide
        score = mutation_score(context, definition, MUTANTS)
    findings.mutation = score
    if score.is_weak:
        findings.add(
            "mutants",
            f"the cases cannot tell the solution from {len(score.survivors)} of its {score.tried} "
            "small changes: add cases, or tighten the tolerances",
        )


def _only(assignment: Assignment, names: Sequence[str]) -> Assignment:
    functions = [
        replace(function, uses=[name for name in function.uses if name in names])
        for function in assignment.functions
        if function.name in names
    ]
    return replace(assignment, functions=functions)


def _check_function(context: Context, function: Function, seed: int, findings: Findings) -> None:
    parts = context.cases(function).parts
    findings.cases = max(len(cases.drawn) for cases in parts)
    for cases in parts:
        for check, message in _faults(context, cases, seed):
            findings.add(check, f"{cases.part.name}: {message}")
    for mistake in function.mistakes:
        is_reported = any(repr(mistake.id) in problem.message for problem in findings.problems)
        if not is_reported and (fault := _mistake_fault(context, parts, mistake)):
            findings.add("mistakes", f"with seed {seed}, {fault}")


def _faults(context: Context, cases: PartCases, seed: int) -> Iterator[tuple[CheckName, str]]:
    function = cases.function
    first, second = (draw_cases(function, cases.part, seed) for _ in range(2))
    if [case_literal(case.args) for case in first] != [case_literal(case.args) for case in second]:
        yield "repeatable", "one seed gives different cases: draw every random number from rng"
    if cases.compare(list(map(_as_outcome, cases.expected))).wrong:
        yield "reference", "its rule rejects the solution's own answer"
        return
    raising = {*cases.raising, *(2 * len(cases.calls) - 1 - number for number in cases.raising)}
    # Solve twice, the second time backwards, so that random numbers and kept state differ.
    again = context.reference.solve(function, [*cases.calls, *cases.calls[::-1]], raising)
    second_pass = reversed(again[len(cases.calls) :])
    if cases.compare(list(map(_as_outcome, second_pass))).wrong:
        yield "repeatable", "the solution's answers change from run to run: give the part a rule"
    constant = cases.compare([_as_outcome(cases.expected[0])] * len(cases.drawn))
    if constant.right_inside_task and function.task.case_inputs and cases.part.points:
        yield "constant", "one fixed answer passes every case: vary the cases, or tighten the part"
    # An author who writes the cases by hand may mean them all to be known.
    is_drafted = context.assignment.drivers and function.task.case_inputs
    if is_drafted and cases.part.points and _shows_every_case(context, cases):
        remedy = "add calls like yours to tests/drafted"
        yield "hidden", f"the handout shows every case, so copying its results passes: {remedy}"


def _shows_every_case(context: Context, cases: PartCases) -> bool:
    """Whether the handout has the result of each case that costs points."""
    samples = sample_cases(context.assignment, cases.function, cases.part)
    shown = {case_literal(case.args) for case in samples}
    numbers = cases.returning or cases.ordinary
    return all(case_literal(cases.drawn[number].args) in shown for number in numbers)


def _as_outcome(expected: tuple[Value, ...]) -> Outcome:
    """A case that must raise an error has no expected outputs."""
    return Outcome(expected) if expected else Outcome(error=Failure("as the case asks"))


def _mistake_fault(context: Context, parts: Sequence[PartCases], mistake: Mistake) -> str:
    marks = [q.compare(context.reference.run_mistake(q.function, mistake, q.calls)) for q in parts]
    failed = [each for each in marks if each.wrong]
    if not failed:
        return f"the mistake {mistake.id!r} passes every case: add one that shows it"
    if any(context.catalogue.known_mistake(each) for each in failed):
        return ""
    errors = [outcome.error for each in failed for outcome in each.outcomes]
    if all(errors) and errors[0]:
        return f"the mistake {mistake.id!r} crashes on every case: {errors[0].message}"
    return f"the mistake {mistake.id!r} behaves like another: add a case that tells them apart"


def _check_files(
    checker: Checker, definitions: Mapping[str, Definition], findings: Mapping[str, Findings]
) -> None:
    """Hand in the solution files as a student would. Every part must pass."""
    files = solution_files(checker.assignment)
    for language in ("octave", "python"):
        own = {name: each.file for name, each in definitions.items() if each.language == language}
        if not own:
            continue
        for verdict in checker.check(Submission(reachable(files, own.values()))).parts:
            if verdict.function in own and verdict.status != "pass":
                message = (
                    f"{verdict.name}: {own[verdict.function]} does not pass. {verdict.message}"
                )
                findings[verdict.function].add("reference", message)


def _check_starters(checker: Checker, findings: Mapping[str, Findings]) -> None:
    starters = starter_files(checker.assignment, solution_language(checker.assignment))
    for verdict in checker.check(Submission(starters)).parts:
        if verdict.score:
            message = f"{verdict.name}: the empty starter earns its points"
            findings[verdict.function].add("starter", f"{message}: add a case where it is wrong")
