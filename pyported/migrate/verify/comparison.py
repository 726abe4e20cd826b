"""Run a draft on inputs that Octave has run, and say what each one shows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pyported.cases.edges import FRACTION, NAN, NEGATIVE, SIZE_OF_ONE
from pyported.cases.rounding import nudged
from pyported.migrate.draft import Draft
from pyported.migrate.harness.judge import Judgement, gap, judge
from pyported.migrate.harness.model import Trial
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.harness.replay import ReplayError
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.observe.model import Observation, PythonRun
from pyported.runners import SCRIPT, Call, Runner
from pyported.values import Value
from pyported.values.predicates import is_numeric, numbers_of
from pyported.values.walk import leaves

# "unstable": Octave's own answer changes with rounding, or is too near zero to compare.
# "rejected": Python raises an error on an edge case for which Octave has only NaN or Inf.
# "broken": when a size is 1 the original gives nothing, or an array, where it owes a single number.
# "miscounted": Python raises an error for a fraction where only whole numbers were ever given.
Finding = Literal["equal", "differs", "unstable", "rejected", "broken", "miscounted"]

_NUDGES = 8
_SENSITIVITY_MARGIN = 30
_EXPLORING_ROUNDS = 2
_EXPLORING_SECONDS = 0.2


@dataclass(frozen=True)
class Comparison:
    input: Input
    recording: RecordedTest
    attempt: PythonRun
    judgement: Judgement
    finding: Finding

    @property
    def differs(self) -> bool:
        return self.finding == "differs"

    @property
    def counts(self) -> bool:
        return self.finding in ("equal", "differs")


def lines_run(results: Iterable[Comparison], module: str) -> set[int]:
    equal = (result for result in results if result.finding == "equal")
    return {line for result in equal for line in result.attempt.lines.get(module, ())}


class Comparer:
    def __init__(
        self, runner: Runner, original: OctaveRunner, input_set: InputSet, answers: Sequence[str]
    ) -> None:
        self._runner = runner
        self._original = original
        self._input_set = input_set
        self._answers = list(answers)
        self._known: dict[tuple[Input, str], Comparison] = {}
        self._reruns: dict[Input, list[Observation]] = {}

    def compare(self, draft: Draft, inputs: Sequence[Input]) -> list[Comparison]:
        """For the inputs that the draft can run. Only what has changed is run again."""
        code = {entry: self._code(draft, entry) for entry in {item.entry for item in inputs}}
        keys = [(item, code[item.entry]) for item in inputs if code[item.entry]]
        new = [item for item, text in keys if (item, text) not in self._known]
        recordings = [self._recording(draft, item) for item in new]
        attempts = draft.run(self._runner, recordings)
        for item, recording, attempt in zip(new, recordings, attempts, strict=True):
            judgement = judge(recording.trial, attempt.observed)
            finding = self._finding(item, recording.trial, attempt.observed, judgement)
            result = Comparison(item, recording, attempt, judgement, finding)
            self._known[item, code[item.entry]] = result
        return [self._known[key] for key in keys]

    def explore(self, draft: Draft, names: Iterable[str], results: Sequence[Comparison]) -> bool:
        """Search, in Python alone, for inputs that reach lines which have not run. Add them."""
        reached: defaultdict[str, set[int]] = defaultdict(set)
        for result in results:
            for module, lines in result.attempt.lines.items():
                reached[module].update(lines)
        models: dict[str, list[Input]] = {name: [] for name in names if self._code(draft, name)}
        added = False
        for _ in range(_EXPLORING_ROUNDS):
            candidates = [
                item
                for name, like in models.items()
                if draft.lines_missed(name, reached[draft.modules[name]])
                for item in self._input_set[name].candidates(like)
                if self._code(draft, item.entry)
            ]
            models = self._covering_inputs(draft, candidates, reached)
            added |= bool(models)
        return added

    def _covering_inputs(
        self, draft: Draft, candidates: Sequence[Input], reached: Mapping[str, set[int]]
    ) -> dict[str, list[Input]]:
        """The candidates that reach new lines and that Octave accepts, the furthest first."""
        attempts = draft.run(self._runner, [self._recording(draft, p) for p in candidates])
        finds = []
        for item, attempt in zip(candidates, attempts, strict=True):
            module = draft.modules[item.function]
            finds.append((item, module, {*attempt.lines.get(module, ())} - reached[module]))
        covering: defaultdict[str, list[Input]] = defaultdict(list)
        # Those that reach least go first: they are the least strange.
        for item, module, lines in sorted(finds, key=lambda find: len(find[2])):
            if lines - reached[module] and self._input_set[item.function].admit([item]):
                reached[module].update(lines)
                covering[item.function].insert(0, item)
        return covering

    def _code(self, draft: Draft, entry: str) -> str:
        """All that a run of ``entry`` depends on, or nothing if it cannot run."""
        if not draft.translations.keys() >= {*draft.needs(entry)}:
            return ""
        parts = [draft.texts.get(name, "") for name in draft.needs(entry)]
        return "\n".join([*parts, repr(draft.translations[entry].signature)])

    def _recording(self, draft: Draft, item: Input) -> RecordedTest:
        translation = draft.translations[item.entry]
        seconds: float
        if item.run:
            expected, seconds = (
                item.run.observed,
                int(3 + 10 * item.run.seconds + len(item.run.observed.marks) / 10),
            )
        else:
            expected, seconds = Observation(), _EXPLORING_SECONDS
        trial = Trial(translation.module, expected, answers=self._answers, seconds=seconds)
        if signature := translation.signature:
            outputs = self._original.sources[item.function].tree.functions[0].outputs
            args = signature.arguments(item.call.args)
            trial = replace(trial, function=signature.name, args=args, outputs=list(outputs))
        else:
            variables = {
                name: (own, offset) for name, (own, offset) in translation.variables.items()
            }
            trial = replace(trial, variables=variables)
        return draft.recording(item.case.edge or item.origin, item.entry, trial)

    def _finding(
        self, item: Input, trial: Trial, observed: Observation, judgement: Judgement
    ) -> Finding:
        if item.call is SCRIPT or judgement == Judgement():
            return "differs" if judgement.difference else "equal"
        if item.case.edge == SIZE_OF_ONE and self._loses_a_number(item.function, trial.expected):
            return "broken"
        # Running out of replayed numbers shows only that the two have taken different paths.
        if observed.error and not observed.error.startswith(ReplayError.__name__):
            if item.case.edge.startswith((FRACTION, NEGATIVE)):
                return "miscounted"
            is_senseless = item.case.edge.startswith(NAN) or _has_no_answer(trial.expected)
            return "rejected" if item.origin == "edge" and is_senseless else "differs"
        reruns = self._rerun_nudged(item)
        of_reruns = [judge(trial, rerun) for rerun in reruns]
        if judgement.difference:
            is_unstable = any(each.difference for each in of_reruns)
            is_excused = is_unstable and _is_within_rounding_sensitivity(
                trial.expected, observed, reruns
            )
            return "unstable" if is_excused else "differs"
        noise = {name for each in of_reruns for name in each.near_zero}
        return "equal" if noise.issuperset(judgement.near_zero) else "unstable"

    def _loses_a_number(self, name: str, expected: Observation) -> bool:
        usual = [
            p.run.observed.outputs
            for p in self._input_set[name].returning
            if p.run and p.origin != "edge"
        ]
        return any(
            not _is_number(value) and all(_is_number(outputs[k]) for outputs in usual)
            for k, value in enumerate(expected.outputs)
        )

    def _rerun_nudged(self, item: Input) -> list[Observation]:
        """What Octave does when the input moves by rounding errors."""
        if item not in self._reruns:
            calls = [Call(nudged(item.call.args, k), item.call.nargout) for k in range(_NUDGES)]
            seconds = self._input_set[item.function].time_limit(len(calls))
            seed = item.run.seed if item.run else 0
            runs = self._original.observe(item.entry, calls, seconds, seed)
            self._reruns[item] = [run.observed for run in runs if run.ended]
        return self._reruns[item]


def _is_within_rounding_sensitivity(
    expected: Observation, actual: Observation, reruns: Sequence[Observation]
) -> bool:
    """A slight sensitivity to rounding in the original must not excuse a large difference."""
    for position, (want, got) in enumerate(zip(expected.outputs, actual.outputs, strict=False)):
        moves = [
            gap(want, rerun.outputs[position]) if rerun.outputs else np.inf for rerun in reruns
        ]
        if gap(want, got) > _SENSITIVITY_MARGIN * max(moves):
            return False
    return True


def _is_number(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.size == 1


def _has_no_answer(expected: Observation) -> bool:
    numbers = [numbers_of(leaf) for _, leaf in leaves(tuple(expected.outputs)) if is_numeric(leaf)]
    return any(not np.isfinite(array).all() for array in numbers)
