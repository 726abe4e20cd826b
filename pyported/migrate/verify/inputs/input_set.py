"""Gather a function's inputs, and run the original on them."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Literal

import numpy as np

from pyported.assignments import Assignment, Case, Function, draw_cases
from pyported.cases.edges import edge_cases, path_finders
from pyported.cases.fresh import fresh
from pyported.cases.guesses import guessed_arguments
from pyported.cases.octave_arguments import Args, as_case
from pyported.migrate.trace import Source
from pyported.migrate.verify.inputs.callers import caller_for, has_handles
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.observe.octave.observer import OctaveRun
from pyported.recording import RecordedCall
from pyported.runners import Call
from pyported.syntax import ParseError, tree
from pyported.values.text import octave_literal
from pyported.values.walk import element_count

Origin = Literal["given", "fresh", "edge"]

SECONDS = 20.0  # for the given inputs of one function

_ENTRY = attrgetter("entry")
_GUESSING_SECONDS = 1.0
_BATCH_SECONDS = 2.0
_FIGURE_SECONDS = 0.2
_FEWEST = 3
_FRESH_DRAWS = 8
_MOST_RECORDED = 5
_LARGEST_REPLAYED = 2_500  # elements; a larger recorded call is only a model for fresh ones


@dataclass(eq=False)
class Input:
    """One input. ``entry`` is the function itself or, if handles are among them, a caller."""

    function: str
    origin: Origin
    case: Case
    entry: str
    call: Call
    run: OctaveRun | None = None


class InputSet:
    def __init__(self, original: OctaveRunner, assignment: Assignment | None, seed: int) -> None:
        self.by_function: defaultdict[str, list[Input]] = defaultdict(list)
        self.failures: dict[str, str] = {}  # why no given input of a function can be used
        self.callers: dict[str, str] = {}  # those made for handles, by their text
        self.guessed: set[str] = set()
        self._original = original
        self._graded = {f.name: f for f in assignment.functions} if assignment else {}
        self._seed = seed
        self._models: dict[str, list[Args]] = {}
        self._nargout: dict[str, int] = {}
        self._seconds: dict[str, float] = {}  # for one call
        self._batches: defaultdict[str, int] = defaultdict(int)
        self._seen: set[tuple[str, str]] = set()

    def graded(self, name: str) -> Function | None:
        return self._graded.get(name)

    def is_self_sufficient(self, name: str) -> bool:
        return name in self._graded or not self._definition(name).parameters

    def start(self, name: str, recorded: Sequence[RecordedCall] = ()) -> None:
        """Run the inputs that will be traced: the assignment's cases, else the recorded calls."""
        outputs = self._definition(name).outputs
        taken = max((call.nargout for call in recorded), default=min(len(outputs), 1))
        if name in self._graded:
            cases = [case for case in self._drawn(name) if not case.edge]
        elif recorded:
            by_size = sorted((call.args for call in recorded), key=element_count)
            self._models[name] = models = _varied(by_size)
            small = [args for args in models if element_count(args) <= _LARGEST_REPLAYED]
            cases = [Case(*as_case(args)) for args in small]
        else:
            cases = [Case()]
        # Python returns every output, so all are compared unless the original leaves some unset.
        counts = [len(outputs) - 1 + taken] if "varargout" in outputs else [len(outputs)]
        for self._nargout[name] in dict.fromkeys([*counts, taken]):
            self._seen = {key for key in self._seen if key[0] != name}
            self.add(name, cases, "given")
            if not cases:  # the redrawn inputs are small, and some may never end
                self._seconds[name] = _BATCH_SECONDS / _FRESH_DRAWS
            self.add(name, self._redrawn(name, max(3, len(self._models.get(name, ())))), "given")
            if self.returning(name):
                self.failures.pop(name, None)
                break

    def guess(self, name: str) -> list[RecordedCall]:
        """A call that the original accepts, if one can be found."""
        count = len(self._definition(name).outputs)
        guesses = guessed_arguments(self._parameters(name))
        for batch in guesses[:4], guesses[4:]:
            runs = self._original.observe(
                name, [Call(args, count) for args in batch], _GUESSING_SECONDS
            )
            for args, run in zip(batch, runs, strict=True):
                if not run.observed.error:
                    return [RecordedCall(args, tuple(run.observed.outputs))]
        return []

    def returning(self, name: str) -> list[Input]:
        return [p for p in self.by_function[name] if p.run and not p.run.observed.error]

    def add_untraced(self, name: str) -> None:
        """Fresh inputs, and edge cases made from them."""
        drawn = self._drawn(name) + self._drawn(name) if name in self._graded else []
        ordinary = [case for case in drawn if not case.edge]
        added = self.add(name, self._affordable(name, ordinary), "fresh")
        if not added:  # there is no assignment, or its cases are always the same
            self._models.setdefault(name, [item.case.args for item in self.returning(name)])
            added = self.add(
                name, self._affordable(name, self._redrawn(name, _FRESH_DRAWS)), "fresh"
            )
        edges = [case for case in drawn if case.edge]
        if usable := [p for p in added if p in self.returning(name)] or self.returning(name):
            model = max(usable, key=lambda item: _variety(item.case.args))
            edges += edge_cases(model.case.args, self._parameters(name))
        self.add(name, self._affordable(name, edges), "edge")

    def _affordable(self, name: str, cases: Sequence[Case]) -> Sequence[Case]:
        """A slow function gets fewer."""
        marks = max((len(p.run.observed.marks) for p in self.by_function[name] if p.run), default=0)
        drawing = _FIGURE_SECONDS * (1 + marks / 20) if marks else 0
        seconds = max(self._seconds.get(name, 0) + drawing, 1e-3)
        return cases[: max(_FEWEST, int(_BATCH_SECONDS / seconds))]

    def candidates(self, name: str, models: Sequence[Input] = ()) -> list[Input]:
        """Inputs like ``models`` that may reach other lines. They have not been run."""
        source = self._original.sources[name]
        models = models or sorted(self.returning(name), key=lambda p: p.origin != "fresh")
        cases = [
            case
            for item in models[:2]
            for case in path_finders(item.case.args, self._parameters(name), [source.tree])
        ]
        return list(filter(None, (self._input(name, case, "edge") for case in cases)))

    def add(self, name: str, cases: Iterable[Case], origin: Origin) -> list[Input]:
        inputs = []
        for case in cases:
            key = name, ",".join(map(octave_literal, case.args))
            if key not in self._seen and (item := self._input(name, case, origin)):
                self._seen.add(key)
                inputs.append(item)
        return self.admit(name, inputs)

    def admit(self, name: str, inputs: Sequence[Input]) -> list[Input]:
        """Keep those on which the original returns, or raises an error of its own."""
        kept = []
        for entry, group in groupby(sorted(inputs, key=_ENTRY), _ENTRY):
            batch = list(group)
            calls = [item.call for item in batch]
            runs = self._original.observe(entry, calls, self.seconds(name, len(calls)))
            for item, run in zip(batch, runs, strict=True):
                item.run = run
                if item.origin == "given" and run.ended:
                    self._seconds[name] = max(self._seconds.get(name, 0), run.seconds)
                if not run.observed.error or run.observed.deliberate:
                    kept.append(item)
                if run.observed.error and item.origin == "given":
                    self.failures.setdefault(name, run.observed.error)
        self.by_function[name] += kept
        return kept

    def seconds(self, name: str, count: int) -> float:
        """Long enough for ``count`` ordinary calls, and short enough to wait for one that hangs."""
        return min(1 + 2 * count * self._seconds.get(name, SECONDS), SECONDS)

    def _input(self, name: str, case: Case, origin: Origin) -> Input | None:
        nargout = self._nargout[name]
        if not has_handles(case.args):
            return Input(name, origin, case, name, Call(case.args, nargout))
        made = caller_for(name, case.args, nargout)
        if not made:
            self.failures.setdefault(name, "function handles inside cells cannot be passed on")
            return None
        text, args = made
        if text not in self.callers:
            caller = f"call_{name}_{len(self.callers) + 1}"
            try:
                self._original.add(Source.parse(f"{caller}.m", text.replace("CALLER", caller, 1)))
            except ParseError:
                return None
            self.callers[text] = caller
        return Input(name, origin, case, self.callers[text], Call(args, nargout))

    def _drawn(self, name: str) -> list[Case]:
        function = self._graded[name]
        self._batches[name] += 1
        generators = {id(part.cases or function.cases): part for part in function.parts}
        seed = 1000 * self._seed + self._batches[name]
        return [case for part in generators.values() for case in draw_cases(function, part, seed)]

    def _redrawn(self, name: str, count: int) -> list[Case]:
        self._batches[name] += 1
        rng = np.random.default_rng([self._seed, self._batches[name], zlib.crc32(name.encode())])
        models = self._models.get(name, [])
        cases = []
        for number in range(count if models else 0):
            model = models[number % len(models)]
            # Sizes may be part of the task, so some draws keep them.
            resize = number % 3 != 2 or element_count(model) > _LARGEST_REPLAYED
            cases.append(Case(*as_case(fresh(model, rng, resize))))
        return cases

    def _definition(self, name: str) -> tree.FunctionDefinition:
        return self._original.sources[name].tree.functions[0]

    def _parameters(self, name: str) -> list[str]:
        return [parameter.name for parameter in self._definition(name).parameters]


def _varied(calls: Sequence[Args]) -> list[Args]:
    """A few of the calls: first one of each form, then others from across the list."""
    forms = {
        tuple(np.minimum(np.shape(a), 2).tobytes() for a in args): args for args in calls[::-1]
    }
    chosen = {id(args): args for args in [*forms.values(), *calls[:: max(1, len(calls) // 3)]]}
    return list(chosen.values())[:_MOST_RECORDED]


def _variety(args: Args) -> tuple[int, int]:
    """With every size different, each can be changed alone."""
    arrays = [getattr(arg, "values", arg) for arg in args if not isinstance(arg, dict)]
    sizes = {size for array in arrays for size in getattr(array, "shape", ()) if size > 1}
    return len(sizes), -element_count(args)
