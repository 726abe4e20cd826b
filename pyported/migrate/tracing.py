"""The first stage of a migration: run the originals, to gather inputs and learn their kinds."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from pyported.assignments import Case
from pyported.errors import InputError
from pyported.migrate.sources import Folder, free_names
from pyported.migrate.trace import Trace
from pyported.migrate.verify.coverage import unreached_lines
from pyported.migrate.verify.inputs import FunctionInputs, Input, InputSet
from pyported.migrate.verify.inputs.function_inputs import SLOW_SECONDS
from pyported.migrate.verify.inputs.global_values import GlobalValues
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.recording import RecordedCall
from pyported.runners import SCRIPT, Call, Job
from pyported.runners.matlab.readings import ambiguity

_PROBE_SLOWDOWN = 4  # how many times longer a run may take with probes

_CallsMade: TypeAlias = Mapping[str, Sequence[RecordedCall]]  # by callee


class Tracer:
    """Runs the drivers and functions of ``folder``, and adds their inputs to ``input_set``.

    The drivers' calls, or the assignment's cases, are each function's given inputs; without them,
    its examples or a guess. They run with probes, and more are steered to the lines that they
    miss. Fresh and edge inputs and attacks are not traced, and so can test the translation.
    """

    def __init__(
        self,
        folder: Folder,
        octave: OctaveRunner,
        input_set: InputSet,
        seconds: float,
        progress: Callable[[str], object],
    ) -> None:
        """``seconds`` is the limit for one run of a script."""
        self.trace = Trace()
        self.traced: set[Input] = set()
        self.scripts: dict[str, Input] = {}
        self.reruns: list[Input] = []  # of scripts, with other answers
        self._folder = folder
        self._octave = octave
        self._input_set = input_set
        self._seconds = seconds
        self._progress = progress
        self._functions = folder.functions
        self._recorded: defaultdict[str, list[RecordedCall]] = defaultdict(list)  # by callee

    def run(self) -> None:
        self._trace_drivers()
        self._trace_functions()

    def _trace_drivers(self) -> None:
        seconds = self._seconds
        for name, text in self._folder.calls.items():
            self._record_written_call(name, text)
        for name in self._folder.drivers:
            self._progress(f"Running {self._folder.originals[name][0]} in Octave")
            call = SCRIPT if self._folder.is_script(name) else Call((), 0)
            lists = self._input_set.answer_lists(name)
            if call is SCRIPT and name in self._folder.wanted:
                self.scripts[name], *others = (self._trace_script(name, each) for each in lists)
                self.reruns += [item for item in others if item.has_returned]
            else:
                self._keep(*self._record(name, name, [call], seconds))

    def _trace_script(self, name: str, answers: Sequence[str]) -> Input:
        seconds = self._seconds
        [run] = self._octave.observe(name, [SCRIPT], seconds, seed=0, answers=answers)
        if run.ended:
            seconds *= _PROBE_SLOWDOWN
            self._keep(*self._record(name, name, [SCRIPT], seconds, True, answers))
        return Input(name, "given", Case(), name, SCRIPT, run, answers)

    def _record_written_call(self, script: str, text: str) -> None:
        """Make one of the user's calls an input. Raises InputError if it fails by accident."""
        seconds = self._seconds
        called = free_names(self._folder.sources[script]).intersection(self._functions)
        made, _ = self._octave.record(script, [SCRIPT], sorted(called), seconds, trace=False)
        if called and not any(made.values()):
            [run] = self._octave.observe(script, [SCRIPT], seconds)
            cause = run.observed.error.removeprefix(f"{script}.m, line 1: ") or "it calls nothing"
            if any(ambiguity(self._folder.sources[name].text) for name in called):
                cause += ". If it is MATLAB code, give --dialect matlab"
            raise InputError(f"the call {text} gives no result in Octave: {cause}")
        for name, calls in made.items():
            self._recorded[name] += calls
            self._input_set[name].named += calls

    def _trace_functions(self) -> None:
        """Callers come first, as their calls are inputs for the functions that they call."""
        uncalled, values = [], GlobalValues(self._octave, self._seconds)
        for name in self._functions:
            self._octave.global_settings[name] = values.setting(name, self._folder.drivers)
        for names in _callers_first(self._folder, self._functions):
            results = self._octave.runner.map(self._trace_unless_uncalled, names)
            for name, (trace, made) in zip(names, results, strict=True):
                self._keep(trace, made)
                inputs = self._input_set[name]
                if inputs.needs_recorded_calls and not (inputs.returning or inputs.named):
                    uncalled.append(name)  # or none of its calls could be made again
                    self._recorded[name] = []
        for name in uncalled:
            self._recorded[name] = self._recorded[name] or self._input_set[name].finder.guess()
            if self._recorded[name]:
                self._input_set[name].is_guessed = True
                # A guess must not shape the translation of a function whose real inputs are known.
                trace, made = self._trace_function(name)
                self._keep(_within(trace, [*uncalled, *self._input_set.callers.names]), made)

    def _trace_unless_uncalled(self, name: str) -> tuple[Trace, _CallsMade]:
        inputs = self._input_set[name]
        self._input_set.answer_lists(name)
        if inputs.needs_recorded_calls and not self._recorded[name]:
            self._recorded[name] = inputs.finder.examples()
            if not self._recorded[name]:
                return Trace(), {}
        return self._trace_function(name)

    def _trace_function(self, name: str) -> tuple[Trace, _CallsMade]:
        """Gather the function's inputs, trace it, and record the calls that it makes."""
        self._progress(f"Running {name} in Octave")
        inputs = self._input_set[name]
        inputs.add_given(self._recorded[name])
        given = inputs.returning
        if not given:
            return Trace(), {}
        if any(item.run and item.run.seconds > SLOW_SECONDS for item in given):
            given = given[-1:]  # any other that then differs is traced later
        trace, steered = self._trace_inputs(name, given + inputs.add_fewer_outputs()), []
        missed = unreached_lines(self._folder.sources[name], self.trace | trace)
        if missed or inputs.returns_only_zeros:
            steered = inputs.add_steered()
            trace |= self._trace_inputs(name, steered)
        entry = given[-1].entry
        calls = [item.call for item in given[-2:] + steered if item.entry == entry]
        _, made = self._record(name, entry, calls, _PROBE_SLOWDOWN * inputs.time_limit(len(calls)))
        inputs.add_untraced()
        if withheld := inputs.withhold_drawn(self._recorded[name]):
            self.traced.difference_update(withheld)
            trace = self._trace_inputs(name, [i for i in inputs.returning if i.origin == "given"])
        return trace, made

    def _record(
        self,
        name: str,
        entry: str,
        calls: Sequence[Call],
        seconds: float,
        trace: bool = False,
        answers: Sequence[str] | None = None,
    ) -> tuple[Trace, _CallsMade]:
        """Run ``name`` through ``entry``, for its calls to functions that need inputs."""
        functions = (other for other in self._folder.callees(name) if other in self._functions)
        callees = [other for other in functions if self._input_set[other].needs_recorded_calls]
        if not (callees or trace):
            return Trace(), {}
        made, seen = self._octave.record(entry, calls, callees, seconds, trace, answers)
        return seen, made

    def _keep(self, trace: Trace, made: _CallsMade) -> None:
        self.trace |= trace
        for callee in made:
            self._recorded[callee] += made[callee]

    def _trace_inputs(self, name: str, inputs: Sequence[Input]) -> Trace:
        self.traced.update(inputs)
        return trace_inputs(self._octave, self._input_set[name], inputs)


def _callers_first(folder: Folder, functions: Sequence[str]) -> list[list[str]]:
    """The functions, in groups that can run side by side, since none runs another of its group."""
    groups: list[list[str]] = []
    reach = {name: folder.reach(name) for name in functions}
    for name in sorted(functions, key=lambda name: -len(folder.callees(name))):
        if not groups or any(name in reach[other] or other in reach[name] for other in groups[-1]):
            groups.append([])
        groups[-1].append(name)
    return groups


def trace_inputs(octave: OctaveRunner, function: FunctionInputs, inputs: Sequence[Input]) -> Trace:
    """Run some of a function's inputs with probes."""
    jobs = []
    for entry, group in groupby(inputs, lambda item: item.entry):
        calls = [item.call for item in group]
        jobs.append(Job(entry, calls, _PROBE_SLOWDOWN * function.time_limit(len(calls))))
    return octave.trace(jobs)


def _within(trace: Trace, names: Sequence[str]) -> Trace:
    """The part of a trace that is about these files."""
    paths = {f"{name}.m" for name in names}
    return replace(
        trace,
        kinds={place: kinds for place, kinds in trace.kinds.items() if place.path in paths},
        grown=frozenset(place for place in trace.grown if place.path in paths),
    )
