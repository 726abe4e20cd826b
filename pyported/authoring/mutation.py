"""Mutation testing: find the small changes to a solution that its cases do not notice."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyported.assignments import Assignment
from pyported.assignments.solutions import helper_files, solution_files
from pyported.authoring.definitions import Definition, reachable
from pyported.cases.mutants import Mutant, octave_mutants, python_mutants
from pyported.check.cases import FunctionCases
from pyported.files.text import decode_text
from pyported.runners import Job, Program, Runner

# A mutant may loop for ever, so it gets ten times the solution's time, but at least this.
LEAST_SECONDS = 0.2


@dataclass(frozen=True)
class Survivor:
    """A mutant that passes every case."""

    file: str
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class MutationScore:
    tried: int = 0
    survivors: Sequence[Survivor] = ()


def mutate(
    assignment: Assignment, runner: Runner, definition: Definition, cases: FunctionCases, limit: int
) -> MutationScore:
    """Run at most ``limit`` mutants of the solution. One is caught if it would lose a point."""
    helpers = helper_files(assignment)
    files = helpers | reachable(helpers | solution_files(assignment), [definition.file])
    overrides = assignment.python_helpers if definition.language == "python" else {}

    def passes(source: bytes, job: Job) -> bool:
        program = Program(definition.language, files | {definition.file: source})
        [outcomes] = runner.run(program, [job])
        return all(run.right_inside_task for run in cases.compare(outcomes))

    job = Job(definition.target, cases.calls, cases.function.seconds, overrides)
    started = time.perf_counter()
    if not passes(files[definition.file], job):
        return MutationScore()  # every mutant would seem to be caught
    seconds = max(LEAST_SECONDS, 10 * (time.perf_counter() - started))
    job = replace(job, seconds=min(seconds, job.seconds))
    mutants = _sample(definition, decode_text(files[definition.file]), limit)
    survivors = [
        Survivor(definition.file, mutant.line, mutant.old, mutant.new)
        for mutant in mutants
        if passes(mutant.text.encode(), job)
    ]
    return MutationScore(len(mutants), survivors)


def _sample(definition: Definition, text: str, limit: int) -> list[Mutant]:
    if definition.language == "octave":
        mutants = octave_mutants(definition.file, text)
    else:
        mutants = python_mutants(text, definition.name)
    chosen = random.Random(0).sample(mutants, min(limit, len(mutants)))
    return sorted(chosen, key=lambda mutant: mutant.line)
