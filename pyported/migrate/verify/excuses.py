"""Recognise the differences that say nothing about a translation."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Literal, TypeAlias

import numpy as np

from pyported.cases.attacks import SAME_KIND
from pyported.cases.branches import MISFIT
from pyported.cases.edges import FRACTION, NAN, NEGATIVE, SIZE_OF_ONE
from pyported.cases.rounding import Exact, nudged
from pyported.migrate import HELPERS
from pyported.migrate.harness.judge import (
    FALLS_SHORT,
    PRINTED_NUMBERS,
    WRITTEN_NUMBERS,
    Judgement,
    gap,
    judge,
)
from pyported.migrate.harness.model import ReplayError, Trial
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.inputs.explorer import Explorer
from pyported.migrate.verify.inputs.function_inputs import FEWER_OUTPUTS
from pyported.migrate.verify.noise import SENSITIVITY_MARGIN, noisy_reruns, without_noise
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.small_numbers import COARSE_ERRORS, with_allowances, with_tiny_numbers
from pyported.observe.model import Observation, PythonRun
from pyported.runners import SCRIPT, Call
from pyported.values import Value
from pyported.values.predicates import is_numeric, is_numeric_array, numbers_of
from pyported.values.walk import leaves

Excuse: TypeAlias = Literal[
    "rounding",  # Octave's own answer changes with rounding, or is too near zero to compare
    "nan_or_inf",  # Python raises an error on an edge case that Octave answers with NaN or Inf
    "nan_for_inf",  # given a NaN, one language answers with NaN and the other with Inf
    "no_minimum",  # on an edge case the cost falls without end, and each optimizer stops elsewhere
    "size_of_one",  # given a size of 1, the original's result or a product changes its meaning
    "not_a_count",  # Python raises an error for a fraction or negative where only counts were seen
    "outside_contract",  # Python raises an error on an attack, or an assert refuses an edge case
    "check",  # a copied check refuses an edge case. Tracing the case may yet mend that
    "outside_port",  # a port, which states no contract, gives another value for another type
    "too_slow",  # rounding moves Octave's answer on other inputs, and no time is left to try here
    "not_replayed",  # a port has random numbers or an optimizer of its own
]

_NEGATIVE_SIZE = "negative dimensions are not allowed"  # NumPy's words. Octave makes it 0
# Octave takes a vector of one element for a number, and so multiplies any matrix by it.
_FACTOR_OF_ONE = re.compile(r"matmul: .*\(size (1 is different from \d+|\d+ is different from 1)\)")
_IN_TEXT = {PRINTED_NUMBERS, WRITTEN_NUMBERS}
_NO_GRID = "must be at least a (2, 2)"  # Octave's contour refuses it too, but its stand-in does not
_NUDGES = 8
_NUDGING_SECONDS = 3.0  # for the slow inputs of one function, once rounding is seen to matter
_SLOW_SECONDS = 0.05  # more than a job of its own costs


class ExcuseFinder:
    def __init__(self, octave: OctaveRunner, input_set: InputSet) -> None:
        self._octave = octave
        self._input_set = input_set
        self._reruns: dict[Input, list[Observation]] = {}
        self._noisy_runs: dict[Input, list[Observation]] = {}
        self._nudges = Counter[Input]()
        self._seconds = defaultdict[str, float](float)
        self._sensitive: set[str] = set()

    def judged(self, item: Input, trial: Trial, python: Observation) -> tuple[Trial, Judgement]:
        """The judgement, on a trial that tells small results from rounding errors."""
        trial, judgement = self._without_noise(item, trial, python)
        if judgement.difference or python.error or trial.expected.error:
            return trial, judgement
        nudged_runs = cache(partial(self._nudged_throughout, item))
        strict = with_allowances(trial, python, nudged_runs)
        if _has_no_arguments(item) and _IN_TEXT.intersection(judgement.near_zero):
            coarse = noisy_reruns(self._octave, item, COARSE_ERRORS, in_sums=True)
            strict = with_tiny_numbers(strict, nudged_runs(), coarse)
        if strict is not trial and (stricter := judge(strict, python)).difference:
            return strict, stricter
        return trial, judgement

    def _nudged_throughout(self, item: Input) -> list[Observation]:
        if _has_no_arguments(item):
            return noisy_reruns(self._octave, item, in_sums=True)
        self._rerun([item], _NUDGES)
        return self._reruns[item]

    def _without_noise(
        self, item: Input, trial: Trial, python: Observation
    ) -> tuple[Trial, Judgement]:
        """Where there is no argument to nudge, the trial loses its noise."""
        judgement = judge(trial, python)
        is_settled = not judgement.difference and {*judgement.near_zero} <= _IN_TEXT
        if is_settled or python.error or not _has_no_arguments(item):
            return trial, judgement
        if item not in self._reruns:
            self._reruns[item] = noisy_reruns(self._octave, item)
        return without_noise(trial, python, self._reruns[item])

    def find(
        self, item: Input, trial: Trial, run: PythonRun, judgement: Judgement
    ) -> Excuse | None:
        """Why this input should count neither for nor against the translation, if it should not."""
        python = run.observed
        if trial.port and _is_not_replayed(trial.expected, python):
            return "not_replayed"
        if judgement.difference and (outside := _outside(item, trial, run)):
            return outside
        if _has_no_arguments(item) or judgement == Judgement():
            return None
        if item.case.edge == SIZE_OF_ONE and self._loses_a_number(item.function, trial.expected):
            return "size_of_one"
        # Running out of replayed numbers shows only that the two have taken different paths.
        raises = python.error and not python.error.startswith(ReplayError.__name__)
        if raises and judgement.difference:
            return self._excuse_for_error(item, trial, run)
        has_nan = item.case.edge.startswith(NAN)
        if has_nan and judgement.difference and _differs_only_in_nan(trial, python):
            return "nan_for_inf"
        if judgement.difference.startswith(FALLS_SHORT) and self._has_no_minimum(item, trial):
            return "no_minimum"
        return self._rounding(item, trial, python, judgement)

    def _excuse_for_error(self, item: Input, trial: Trial, run: PythonRun) -> Excuse | None:
        edge = item.case.edge
        if edge.startswith((FRACTION, NEGATIVE)):
            return "not_a_count"
        if item.origin == "edge":
            if edge.startswith(NAN) or _returns_nan_or_inf(trial.expected):
                return "nan_or_inf"
            if _NEGATIVE_SIZE in run.observed.error:
                return "not_a_count"
            if _FACTOR_OF_ONE.search(run.observed.error) or _NO_GRID in run.observed.error:
                return "size_of_one"
            if not trial.port and run.raised_in == HELPERS:
                return "check"
        return "not_a_count" if self._indexes_by_fractions(item) else None

    def _indexes_by_fractions(self, item: Input) -> bool:
        """Whether a drawn input makes Octave round a range, as ``x(n/2:n)`` with an odd n."""
        if item.origin == "given" and not self._input_set[item.function].is_guessed:
            return False
        runs = Explorer(self._octave, item.function).run([item.case.args], item.call.nargout)
        return any("non-integer range" in run.error for run in runs)

    def _rounding(
        self, item: Input, trial: Trial, python: Observation, judgement: Judgement
    ) -> Excuse | None:
        if judgement.difference:
            return self._excuse_for_difference(item, trial, python)
        self._rerun([item], _NUDGES)
        of_reruns = [judge(trial, rerun) for rerun in self._reruns[item]]
        # Tiny values that differ count as equal only if rounding moves them in Octave too.
        noise = {name for each in of_reruns for name in each.near_zero}
        return None if noise.issuperset(judgement.near_zero) else "rounding"

    def _excuse_for_difference(
        self, item: Input, trial: Trial, python: Observation
    ) -> Excuse | None:
        """A slow input is nudged once at a time, as the first nudge often shows enough."""
        name = item.function
        for count in range(1 if _is_slow(item) else _NUDGES, _NUDGES + 1):
            if item.run and _is_slow(item) and self._nudges[item] < count:
                if name in self._sensitive and self._seconds[name] > _NUDGING_SECONDS:
                    return "too_slow"
                self._seconds[name] += item.run.seconds
            self._rerun([item], count)
            reruns = self._reruns[item]
            if any(judge(trial, rerun).difference for rerun in reruns):
                self._sensitive.add(name)
                if _is_within_sensitivity(trial.expected, python, reruns):
                    return "rounding"
        return "rounding" if self._rounds_inside(item, trial, python) else None

    def _rounds_inside(self, item: Input, trial: Trial, python: Observation) -> bool:
        """Whole numbers get no nudge, so on them only errors in the code's own steps can show."""
        arrays = [x for _, x in leaves(item.call.args) if is_numeric_array(x) and x.size > 1]
        is_exact = all(np.all(Exact.BINARY_FRACTIONS.holds_for(1.0 * x)) for x in arrays)
        if item.is_ordinary or not (arrays and is_exact) or _is_slow(item):
            return False
        if item not in self._noisy_runs:
            self._noisy_runs[item] = noisy_reruns(self._octave, item)
        reruns = self._noisy_runs[item]
        is_moved = any(judge(trial, rerun).difference for rerun in reruns)
        return is_moved and _is_within_sensitivity(trial.expected, python, reruns)

    def _has_no_minimum(self, item: Input, trial: Trial) -> bool:
        """Whether a cost that no ordinary input makes negative is so here, as by a bad penalty."""
        ordinary = (each for each in self._input_set[item.function].returning if each.is_ordinary)
        usual = (_least_cost(each.run.observed) for each in ordinary if each.run)
        return _least_cost(trial.expected) < 0 <= min(usual)

    def _loses_a_number(self, name: str, octave: Observation) -> bool:
        """Whether an output that is one number on every ordinary input is something else here."""
        ordinary = (item for item in self._input_set[name].returning if item.is_ordinary)
        usual = [item.run.observed.outputs for item in ordinary if item.run]
        return any(
            not _is_number(value) and all(_is_number(outputs[position]) for outputs in usual)
            for position, value in enumerate(octave.outputs)
        )

    def rerun_nudged(self, items: Sequence[Input]) -> None:
        """Learn what Octave does when the inputs move by rounding errors, in few jobs.

        The slow ordinary ones for which there is time get their first nudge here, side by side.
        """
        self._rerun([item for item in items if not _is_slow(item)], _NUDGES)
        slow = []
        for item in filter(_is_slow, items):
            is_new = item.is_ordinary and not (self._nudges[item] or _has_no_arguments(item))
            if item.run and is_new and self._seconds[item.function] <= _NUDGING_SECONDS:
                self._seconds[item.function] += item.run.seconds
                slow.append(item)
        self._octave.runner.map(lambda item: self._rerun([item], 1), slow)

    def _rerun(self, items: Sequence[Input], count: int) -> None:
        """Bring each input up to ``count`` nudged runs."""
        batches = defaultdict(list)
        for item in items:
            if self._nudges[item] < count and not _has_no_arguments(item):
                seed = item.run.seed if item.run and item.run.observed.draws.size else 0
                key = item.function, item.entry, seed, self._nudges[item], item.earlier
                batches[key].append(item)
        for (function, entry, seed, done, earlier), batch in batches.items():
            calls = [
                Call(nudged(item.call.args, k), item.call.nargout)
                for item in batch
                for k in range(done, count)
            ]
            seconds = len(batch) * self._input_set[function].time_limit(count - done)
            after = [each.call for each in earlier]
            runs = iter(self._octave.observe(entry, calls, seconds, seed, after=after))
            for item in batch:
                ended = (run.observed for run in islice(runs, count - done) if run.ended)
                self._reruns.setdefault(item, []).extend(ended)
                self._nudges[item] = count


def _least_cost(run: Observation) -> float:
    costs = (np.real(np.asarray(search.at_optimum).flat[0]) for search in run.searches)
    return float(min(costs, default=0))


def _is_slow(item: Input) -> bool:
    return item.run is not None and item.run.seconds > _SLOW_SECONDS


def _has_no_arguments(item: Input) -> bool:
    """Whether it runs a script, or is the one ordinary input of a function that takes nothing."""
    return item.call is SCRIPT or (item.is_ordinary and not item.call.args)


def _outside(item: Input, trial: Trial, run: PythonRun) -> Excuse | None:
    """For a difference on an input that the Python does not claim to take."""
    if _is_outside_contract(item, trial, run):
        return "outside_contract"
    is_other_type = item.origin == "attack" and not item.case.edge.startswith(SAME_KIND)
    is_unusual = is_other_type or item.case.edge.startswith(FEWER_OUTPUTS)
    return "outside_port" if trial.port and trial.function and is_unusual else None


def _is_outside_contract(item: Input, trial: Trial, run: PythonRun) -> bool:
    error = run.observed.error
    if not error or item.is_ordinary or error.startswith(ReplayError.__name__):
        return False
    if item.origin == "attack" or item.case.edge.startswith(MISFIT):
        return True
    return error.startswith(AssertionError.__name__) and not trial.port


def _is_not_replayed(octave: Observation, python: Observation) -> bool:
    if python.error:
        return python.error.startswith(ReplayError.__name__)
    counts = [(run.draws.size, len(run.searches)) for run in (octave, python)]
    return not octave.error and counts[0] != counts[1]


def _is_within_sensitivity(
    octave: Observation, python: Observation, reruns: Sequence[Observation]
) -> bool:
    """A slight sensitivity to rounding in the original must not excuse a large difference."""
    for position, (want, got) in enumerate(zip(octave.outputs, python.outputs, strict=False)):
        moves = [
            gap(want, rerun.outputs[position]) if rerun.outputs else np.inf for rerun in reruns
        ]
        if gap(want, got) > SENSITIVITY_MARGIN * max(moves):
            return False
    return True


def _differs_only_in_nan(trial: Trial, python: Observation) -> bool:
    def blurred(run: Observation) -> Observation:
        outputs = list(run.outputs)
        for position, value in enumerate(outputs):
            if is_numeric_array(value):
                outputs[position] = np.where(np.isinf(value), np.nan, value)
        return replace(run, outputs=outputs)

    return not judge(replace(trial, expected=blurred(trial.expected)), blurred(python)).difference


def _is_number(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.size == 1


def _returns_nan_or_inf(octave: Observation) -> bool:
    numbers = [numbers_of(leaf) for _, leaf in leaves(tuple(octave.outputs)) if is_numeric(leaf)]
    return any(not np.isfinite(array).all() for array in numbers)
