"""Run a draft on inputs that Octave has run, and say what each one shows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pyported.cases.edges import FRACTION, NAN, NEGATIVE, SIZE_OF_ONE, nudged
from pyported.migrate.draft import Draft
from pyported.migrate.harness.judge import Judgement, gap, judge
from pyported.migrate.harness.model import Attempt, Observation, Trial
from pyported.migrate.harness.recorded import Recording
from pyported.migrate.harness.replay import ReplayError
from pyported.migrate.verify.inputs import Probe, Supply
from pyported.migrate.verify.observe import Original
from pyported.migrate.verify.observe.octave_runner import SCRIPT
from pyported.runners import Call, Runner
from pyported.values import Value
from pyported.values.predicates import is_numeric, numbers_of
from pyported.values.walk import leaves

# "unstable": Octave's own answer changes with rounding, or is too near zero to compare.
# "rejected": Python raises an error on an edge case for which Octave has only NaN or Inf.
# "broken": when a size is 1 the original gives nothing, or an array, where it owes a single number.
# "miscounted": Python raises an error for a fraction where only whole numbers were ever given.
Finding = Literal["equal", "differs", "unstable", "rejected", "broken", "miscounted"]

_NUDGES = 8
_WOBBLE_MARGIN = 30
_EXPLORING_ROUNDS = 2
_EXPLORING_SECONDS = 0.2


@dataclass(frozen=True)
class Comparison:
    probe: Probe
    recording: Recording
    attempt: Attempt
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
        self, runner: Runner, original: Original, supply: Supply, answers: Sequence[str]
    ) -> None:
        self._runner = runner
        self._original = original
        self._supply = supply
        self._answers = list(answers)
        self._known: dict[tuple[Probe, str], Comparison] = {}
        self._reruns: dict[Probe, list[Observation]] = {}

    def compare(self, draft: Draft, probes: Sequence[Probe]) -> list[Comparison]:
        """For the probes that the draft can run. Only what has changed is run again."""
        code = {entry: self._code(draft, entry) for entry in {probe.entry for probe in probes}}
        keys = [(probe, code[probe.entry]) for probe in probes if code[probe.entry]]
        new = [probe for probe, text in keys if (probe, text) not in self._known]
        recordings = [self._recording(draft, probe) for probe in new]
        attempts = draft.attempt(self._runner, recordings)
        for probe, recording, attempt in zip(new, recordings, attempts, strict=True):
            judgement = judge(recording.trial, attempt.observed)
            finding = self._finding(probe, recording.trial, attempt.observed, judgement)
            result = Comparison(probe, recording, attempt, judgement, finding)
            self._known[probe, code[probe.entry]] = result
        return [self._known[key] for key in keys]

    def explore(self, draft: Draft, names: Iterable[str], results: Sequence[Comparison]) -> bool:
        """Search, in Python alone, for inputs that reach lines which have not run. Add them."""
        reached: defaultdict[str, set[int]] = defaultdict(set)
        for result in results:
            for module, lines in result.attempt.lines.items():
                reached[module].update(lines)
        models: dict[str, list[Probe]] = {name: [] for name in names if self._code(draft, name)}
        added = False
        for _ in range(_EXPLORING_ROUNDS):
            candidates = [
                probe
                for name, like in models.items()
                if draft.lines_missed(name, reached[draft.modules[name]])
                for probe in self._supply.candidates(name, like)
                if self._code(draft, probe.entry)
            ]
            models = self._pioneers(draft, candidates, reached)
            added |= bool(models)
        return added

    def _pioneers(
        self, draft: Draft, candidates: Sequence[Probe], reached: Mapping[str, set[int]]
    ) -> dict[str, list[Probe]]:
        """The candidates that reach new lines and that Octave accepts, the furthest first."""
        attempts = draft.attempt(self._runner, [self._recording(draft, p) for p in candidates])
        finds = []
        for probe, attempt in zip(candidates, attempts, strict=True):
            module = draft.modules[probe.function]
            finds.append((probe, module, {*attempt.lines.get(module, ())} - reached[module]))
        pioneers: defaultdict[str, list[Probe]] = defaultdict(list)
        # Those that reach least go first: they are the least strange.
        for probe, module, lines in sorted(finds, key=lambda find: len(find[2])):
            if lines - reached[module] and self._supply.admit(probe.function, [probe]):
                reached[module].update(lines)
                pioneers[probe.function].insert(0, probe)
        return pioneers

    def _code(self, draft: Draft, entry: str) -> str:
        """All that a run of ``entry`` depends on, or nothing if it cannot run."""
        if not draft.translations.keys() >= {*draft.needs(entry)}:
            return ""
        parts = [draft.texts.get(name, "") for name in draft.needs(entry)]
        return "\n".join([*parts, repr(draft.translations[entry].signature)])

    def _recording(self, draft: Draft, probe: Probe) -> Recording:
        translation = draft.translations[probe.entry]
        seconds: float
        if probe.run:
            expected, seconds = (
                probe.run.observed,
                int(3 + 10 * probe.run.seconds + len(probe.run.observed.marks) / 10),
            )
        else:
            expected, seconds = Observation(), _EXPLORING_SECONDS
        trial = Trial(translation.module, expected, answers=self._answers, seconds=seconds)
        if signature := translation.signature:
            outputs = self._original.sources[probe.function].tree.functions[0].outputs
            args = signature.arguments(probe.call.args)
            trial = replace(trial, function=signature.name, args=args, outputs=list(outputs))
        else:
            variables = {
                name: (own, offset) for name, (own, offset) in translation.variables.items()
            }
            trial = replace(trial, variables=variables)
        return draft.recording(probe.case.edge or probe.origin, probe.entry, trial)

    def _finding(
        self, probe: Probe, trial: Trial, observed: Observation, judgement: Judgement
    ) -> Finding:
        if probe.call is SCRIPT or judgement == Judgement():
            return "differs" if judgement.difference else "equal"
        if probe.case.edge == SIZE_OF_ONE and self._loses_a_number(probe.function, trial.expected):
            return "broken"
        # Running out of replayed numbers shows only that the two have taken different paths.
        if observed.error and not observed.error.startswith(ReplayError.__name__):
            if probe.case.edge.startswith((FRACTION, NEGATIVE)):
                return "miscounted"
            is_senseless = probe.case.edge.startswith(NAN) or _has_no_answer(trial.expected)
            return "rejected" if probe.origin == "edge" and is_senseless else "differs"
        reruns = self._rerun_nudged(probe)
        wobbles = [judge(trial, rerun) for rerun in reruns]
        if judgement.difference:
            is_unstable = any(wobble.difference for wobble in wobbles)
            is_excused = is_unstable and _is_within_wobble(trial.expected, observed, reruns)
            return "unstable" if is_excused else "differs"
        noise = {name for wobble in wobbles for name in wobble.faint}
        return "equal" if noise.issuperset(judgement.faint) else "unstable"

    def _loses_a_number(self, name: str, expected: Observation) -> bool:
        usual = [
            p.run.observed.outputs
            for p in self._supply.returning(name)
            if p.run and p.origin != "edge"
        ]
        return any(
            not _is_number(value) and all(_is_number(outputs[k]) for outputs in usual)
            for k, value in enumerate(expected.outputs)
        )

    def _rerun_nudged(self, probe: Probe) -> list[Observation]:
        """What Octave does when the input moves by rounding errors."""
        if probe not in self._reruns:
            calls = [Call(nudged(probe.call.args, k), probe.call.nargout) for k in range(_NUDGES)]
            seconds = self._supply.seconds(probe.function, len(calls))
            seed = probe.run.seed if probe.run else 0
            runs = self._original.observe(probe.entry, calls, seconds, seed)
            self._reruns[probe] = [run.observed for run in runs if run.ended]
        return self._reruns[probe]


def _is_within_wobble(
    expected: Observation, actual: Observation, reruns: Sequence[Observation]
) -> bool:
    """A small wobble in Octave's answer must not excuse a large difference."""
    for position, (want, got) in enumerate(zip(expected.outputs, actual.outputs, strict=False)):
        moves = [
            gap(want, rerun.outputs[position]) if rerun.outputs else np.inf for rerun in reruns
        ]
        if gap(want, got) > _WOBBLE_MARGIN * max(moves):
            return False
    return True


def _is_number(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.size == 1


def _has_no_answer(expected: Observation) -> bool:
    numbers = [numbers_of(leaf) for _, leaf in leaves(tuple(expected.outputs)) if is_numeric(leaf)]
    return any(not np.isfinite(array).all() for array in numbers)
