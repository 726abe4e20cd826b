"""Run any task as a plain function: what a run is seen to do becomes its last outputs."""

from dataclasses import dataclass, replace

import numpy as np

from pyported.observe import effects
from pyported.observe.octave import task as octave_task
from pyported.observe.python.task import PythonTask
from pyported.observe.task import PLOTS, Task
from pyported.runners import Call, Failure, Job, Outcome, Program
from pyported.runners.loader import HARNESS, OWN_FAILURE
from pyported.values import Value
from pyported.values.predicates import is_cell, is_scalar


@dataclass(frozen=True)
class TaskHarness:
    """A Harness. In both languages, the prepared call returns a struct of what was seen last."""

    task: Task

    def prepare(self, program: Program, job: Job) -> tuple[Program, Job]:
        if program.language == "octave":
            return octave_task.prepared(self.task, program, job)
        if PLOTS in self.task.effects:
            program = replace(program, preload=(*program.preload, "matplotlib.pyplot"))
        calls = [Call(call.args, len(self.task.outputs)) for call in job.calls]
        overrides = {**job.overrides, HARNESS: PythonTask(self.task, program.provided)}
        return program, replace(job, calls=calls, overrides=overrides, harness=None)

    def read(self, program: Program, call: Call, outcome: Outcome) -> Outcome:
        if outcome.error:
            return replace(outcome, error=_in_own_files(outcome.error, program))
        if not outcome.values:
            return outcome
        *values, seen = outcome.values
        try:
            if program.language == "octave":
                seen = octave_task.translated(self.task, program, seen)
            if self.task.handle_calls:
                values = list(map(_joined, values))
            if len(values) >= len(self.task.outputs):
                given = {path: program.files[path] for path in program.provided & {*program.files}}
                values += [effects.read(name, seen, given) for name in self.task.effects]
            return replace(outcome, values=tuple(values), used=effects.names_used(seen))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            # The code under test could have written anything in that struct, but so could we.
            unread = Failure("what it printed, wrote or plotted cannot be read")
            doubt = f"{OWN_FAILURE}: {type(error).__name__}."
            return Outcome(error=unread, doubts=(*outcome.doubts, doubt))


def _joined(results: Value) -> Value:
    """A cell of single numbers, as a handle's calls often give, is easier to read as a row."""
    if is_cell(results) and results.size and all(map(is_scalar, results.flat)):
        return np.array([[each.item() for each in results.flat]])
    return results


def _in_own_files(failure: Failure, program: Program) -> Failure:
    """The failure without the places in the harness's files."""
    stack = tuple(place for place in failure.stack if place[0] in program.files)
    file, line = stack[0] if stack else ("", 0)
    return replace(failure, file=file, line=line, stack=stack)
