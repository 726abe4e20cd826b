"""Gather one function's inputs, and run the original on them."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Literal, TypeAlias

import numpy as np

from pyported.assignments import Case, Function, draw_cases
from pyported.cases import Args
from pyported.cases.branches import branch_candidates
from pyported.cases.edges import edge_cases
from pyported.cases.forms import ArgumentForms
from pyported.cases.guesses import guessed_arguments
from pyported.cases.other_types import other_type_cases
from pyported.cases.redraw import fresh
from pyported.cases.select import Selector, representatives, size_variety
from pyported.migrate.verify.inputs.callers import Callers
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.observe.octave.observer import OctaveRun
from pyported.recording import RecordedCall
from pyported.runners import Call
from pyported.syntax import tree
from pyported.values.walk import element_count

# Given inputs are traced, so the translation is made from them. The others test it.
Origin: TypeAlias = Literal["given", "fresh", "edge", "other type"]

_MAX_SECONDS = 20.0  # for one batch of calls
_BATCH_SECONDS = 2.0  # what a batch should take
_GUESSING_SECONDS = 1.0
_FIGURE_SECONDS = 0.2
_MIN_BATCH = 3
_FRESH_DRAWS = 8
_MAX_ELEMENTS_REPLAYED = 2_500  # a larger recorded call is only a model for fresh ones


@dataclass(eq=False)
class Input:
    """A case of ``function``, the call that runs it and, once it is made, Octave's run."""

    function: str
    origin: Origin
    case: Case
    entry: str  # what `call` calls: the function or, if the case holds handles, a caller of it
    call: Call
    run: OctaveRun | None = None


class FunctionInputs:
    """The inputs of one function. ``graded`` is its entry in the assignment, if it has one."""

    def __init__(
        self, name: str, graded: Function | None, octave: OctaveRunner, callers: Callers, seed: int
    ) -> None:
        self.name = name
        self.graded = graded
        self.kept: list[Input] = []
        self.named: list[RecordedCall] = []  # the calls that the user wrote: all are compared
        self.failure = ""  # why no given input can be used
        self.is_guessed = False  # no call was recorded, so the inputs come from a guess
        self._octave = octave
        self._callers = callers
        self._seed = seed
        self._draws = 0  # each batch has a seed of its own
        self._selector = Selector()
        self._models: list[Args] = []  # what fresh inputs are drawn like
        self._nargout = 0
        self._seconds_per_call: float | None = None

    @property
    def needs_recorded_calls(self) -> bool:
        return not self.graded and bool(self._definition.parameters)

    @property
    def returning(self) -> list[Input]:
        """The inputs on which the original returns."""
        return [item for item in self.kept if item.run and not item.run.observed.error]

    def add_given(self, recorded: Sequence[RecordedCall] = ()) -> None:
        """Run the assignment's cases, or else some recorded calls and a few drawn like them."""
        if self.graded:
            cases = [case for case in self._assigned_cases() if not case.edge]
        elif recorded:
            self._models = representatives(call.args for call in recorded)
            cases = [_as_case(args) for args in self._models if _is_replayable(args)]
        else:
            cases = [Case()]
        cases += [_as_case(call.args) for call in self.named]
        for nargout in self._output_counts(recorded):
            self._nargout, self._selector = nargout, Selector()
            self._select([cases], "given")
            if not cases:  # redrawn inputs are small, so one that takes long may never end
                self._seconds_per_call = _BATCH_SECONDS / _FRESH_DRAWS
            self._select([self._redrawn(max(_MIN_BATCH, len(self._models)))], "given")
            if self.returning:
                self.failure = ""
                return

    def add_untraced(self) -> None:
        """Run new fresh inputs, and edge cases made from one of them."""
        assigned = self._assigned_cases() + self._assigned_cases()
        added = self._select(self._fresh_batches(assigned), "fresh")
        edges = [case for case in assigned if case.edge]
        returning = self.returning
        if usable := [item for item in added if item in returning] or returning:
            model = max((item.case.args for item in usable), key=size_variety)
            edges += edge_cases(model, self._parameters)
        self._select([self._affordable(edges)], "edge")

    def add(self, cases: Iterable[Case], origin: Origin) -> list[Input]:
        """Run as many of the cases as time allows, and give those that are new and usable."""
        return self._select([self._affordable(list(cases))], origin)

    def add_candidates(self) -> None:
        """Run candidates whatever lines of the Python they reach."""
        self.add((item.case for item in self.candidates()), "edge")

    def of_other_types(self) -> list[Input]:
        """Inputs of other types and ranks on which the original returns. They are not kept."""
        models = [i for i in self.returning if i.origin == "fresh" and i.entry == self.name]
        if not models:
            return []
        model = max((item.case.args for item in models), key=size_variety)
        cases = self._affordable(list(other_type_cases(model, self._parameters)))
        inputs = self._inputs(cases, "other type")
        calls = [item.call for item in inputs]
        runs = self._octave.observe(self.name, calls, self.time_limit(len(calls))) if calls else []
        ran = zip(inputs, runs, strict=True)
        return [replace(item, run=run) for item, run in ran if not run.observed.error]

    def guess_call(self) -> list[RecordedCall]:
        """One guessed call that the original accepts, or none."""
        nargout = len(self._definition.outputs)
        guesses = guessed_arguments(self._definition)
        for batch in guesses[:4], guesses[4:]:  # one of the first few usually works
            calls = [Call(args, nargout) for args in batch]
            runs = self._octave.observe(self.name, calls, _GUESSING_SECONDS)
            for args, run in zip(batch, runs, strict=True):
                if not run.observed.error:
                    return [RecordedCall(args, tuple(run.observed.outputs))]
                if is_missing_file(run.observed.error):  # any other error may be the guess's fault
                    self.failure = run.observed.error
        return []

    def candidates(self, models: Sequence[Input] = ()) -> list[Input]:
        """Inputs like ``models`` that may reach other lines. Pass the useful ones to ``admit``."""
        code = self._octave.sources[self.name].tree
        models = models or sorted(self.returning, key=lambda item: item.origin != "fresh")
        made = (branch_candidates(item.case.args, self._parameters, code) for item in models[:2])
        return self._inputs((case for cases in made for case in cases), "edge")

    def admit(self, inputs: Sequence[Input]) -> list[Input]:
        """Run ``inputs``, and keep those on which the original returns or calls ``error``."""
        kept = []
        for entry, group in groupby(sorted(inputs, key=attrgetter("entry")), attrgetter("entry")):
            batch = list(group)
            calls = [item.call for item in batch]
            runs = self._octave.observe(entry, calls, self.time_limit(len(calls)))
            for item, run in zip(batch, runs, strict=True):
                item.run = run
                if item.origin == "given":
                    self.failure = self.failure or run.observed.error
                    if run.ended:
                        self._seconds_per_call = max(self._seconds_per_call or 0, run.seconds)
                if not run.observed.error or run.observed.deliberate:
                    kept.append(item)
        self.kept += kept
        return kept

    def time_limit(self, count: int) -> float:
        """Seconds enough for ``count`` ordinary calls, and few enough to wait out a hang."""
        if self._seconds_per_call is None:
            return _MAX_SECONDS
        return min(1 + 2 * count * self._seconds_per_call, _MAX_SECONDS)

    def _select(self, batches: Iterable[Iterable[Case]], origin: Origin) -> list[Input]:
        """Keep the usable cases of the first batch that has any."""
        return self._selector.select(batches, lambda new: self.admit(self._inputs(new, origin)))

    def _inputs(self, cases: Iterable[Case], origin: Origin) -> list[Input]:
        inputs = []
        for case in cases:
            if made := self._callers.without_handles(self.name, Call(case.args, self._nargout)):
                inputs.append(Input(self.name, origin, case, *made))
            elif not self.failure:
                self.failure = "a handle that it is given is inside a cell, or cannot be parsed"
        return inputs

    def _output_counts(self, recorded: Sequence[RecordedCall]) -> Iterable[int]:
        """Python returns every output, so try all of them, then as many as the callers took."""
        outputs = self._definition.outputs
        taken = max((call.nargout for call in recorded), default=min(len(outputs), 1))
        every = len(outputs) - 1 + taken if "varargout" in outputs else len(outputs)
        return dict.fromkeys([every, taken])

    def _fresh_batches(self, assigned: Sequence[Case]) -> Iterator[Sequence[Case]]:
        """The assignment's cases, then redrawn ones in case it has none that are new."""
        yield self._affordable([case for case in assigned if not case.edge])
        self._models = self._models or [item.case.args for item in self.returning]
        yield self._affordable(self._redrawn(_FRESH_DRAWS))

    def _affordable(self, cases: Sequence[Case]) -> Sequence[Case]:
        """As many as fit in a batch's time, so that a slow function gets fewer."""
        seconds = self._seconds_per_call or 0.0
        series = max((len(item.run.observed.marks) for item in self.kept if item.run), default=0)
        if series:
            seconds += _FIGURE_SECONDS * (1 + series / 20)
        return cases[: max(_MIN_BATCH, int(_BATCH_SECONDS / max(seconds, 1e-3)))]

    def _assigned_cases(self) -> list[Case]:
        """A new draw from each of the assignment's case generators for this function."""
        if not (graded := self.graded):
            return []
        self._draws += 1
        seed = 1000 * self._seed + self._draws
        parts = {id(part.cases or graded.cases): part for part in graded.parts}
        return [case for part in parts.values() for case in draw_cases(graded, part, seed)]

    def _redrawn(self, count: int) -> list[Case]:
        self._draws += 1
        rng = np.random.default_rng([self._seed, self._draws, zlib.crc32(self.name.encode())])
        drawn = []
        for number, model in enumerate((self._models * count)[:count]):
            # Sizes may be part of the task, so every third draw keeps them.
            drawn.append(fresh(model, rng, resize=number % 3 != 2 or not _is_replayable(model)))
        if self.graded:  # the assignment's own Python, such as its starter, may be given these
            forms = ArgumentForms([RecordedCall(args, ()) for args in self._models])
            return [Case(*forms.arguments(args)) for args in drawn]
        return list(map(_as_case, drawn))

    @property
    def _definition(self) -> tree.FunctionDefinition:
        return self._octave.sources[self.name].tree.functions[0]

    @property
    def _parameters(self) -> list[str]:
        return [parameter.name for parameter in self._definition.parameters]


def _as_case(args: Args) -> Case:
    """Each argument in its own lowest rank, so that the translation accepts that rank too."""
    return Case(*ArgumentForms([RecordedCall(args, ())]).arguments(args))


def _is_replayable(args: Args) -> bool:
    return element_count(args) <= _MAX_ELEMENTS_REPLAYED


def is_missing_file(error: str) -> bool:
    """Whether an error of Octave's says that a data file is not there."""
    return "unable to find file" in error or "unable to open file" in error
