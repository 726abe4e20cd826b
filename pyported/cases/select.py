"""Make a pool of cases from recorded calls, keeping those on which the solution behaves well."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from pyported.cases.behaviour import Behaviour, Values, is_steady
from pyported.cases.forms import Forms
from pyported.cases.fresh import fresh
from pyported.cases.handles import shifted
from pyported.cases.preconditions import preconditions
from pyported.cases.rounding import NUDGE, nudged, with_nudged_quotients
from pyported.recording.calls import RecordedCall
from pyported.recording.literals import literal
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.values import Handle
from pyported.values.walk import element_count, leaves

RECORDED_KEPT = 4
FRESH_KEPT = 40
ROUNDS = 8
DRAWS_PER_ROUND = 30
TRIES_PER_DRAW = 30
MAX_ELEMENTS = 1000  # in a case's arguments, and in its results
MAX_ELEMENTS_REPLAYED = 100_000
SECONDS_PER_BATCH = 2.0
MAX_TIMEOUTS = 4


@dataclass(frozen=True)
class Pool:
    """The arguments of cases, and why there are none if so."""

    recorded: Sequence[Values] = ()
    fresh: Sequence[Values] = ()
    nargout: int = 0  # how many outputs the solution gives
    constant: Sequence[int] = ()  # the positions of the outputs that never change
    seconds_per_call: float = 0.0
    problem: str = ""
    permutations: Sequence[int] = ()  # the positions of the outputs that reorder 1..n


def vetted_cases(
    runner: Runner,
    program: Program,
    function: str,
    calls: Sequence[RecordedCall],
    nargout: int,
    rng: Generator,
) -> Pool:
    """``function`` is named as for a ``Job``; ``nargout`` is how many outputs it declares."""
    trial = _Trial(runner, program, function, Forms(calls), nargout)
    calls = list({literal(c.args) if _fits(c) else id(c): c for c in calls}.values())
    small = [call for call in calls if _size(call) <= MAX_ELEMENTS_REPLAYED]
    replayed, problem = trial.replay(small)
    models = replayed + [call for call in calls if _size(call) > MAX_ELEMENTS_REPLAYED]
    if not models:
        return Pool(problem=problem)
    new = trial.fresh_cases(models, replayed, rng)
    kept = [call for call in replayed if _fits(call)] or ([] if new else replayed[:1])
    # Spread over the driver's run, and ending with its last.
    kept = kept[:: -max(1, len(kept) // RECORDED_KEPT)][:RECORDED_KEPT][::-1]
    if new:  # where few inputs are possible, the driver may have used most of them
        others = (call for call in replayed if _fits(call) and all(call is not k for k in kept))
        new = [*new, *(call.args for call in others)][:FRESH_KEPT]
    recorded = [trial.forms.arguments(call.args) for call in kept]
    if not recorded and not new:
        return Pool(problem="the driver's arguments are too large, and no smaller ones worked")
    started = time.perf_counter()
    timed = trial.run([*(call.args for call in kept), *new[:20]])
    seconds = (time.perf_counter() - started) / len(timed)
    outputs = list(zip(*(outcome.values for outcome in timed if outcome.returned), strict=False))
    return Pool(
        recorded,
        list(map(trial.forms.arguments, new)),
        trial.nargout,
        [at for at, seen in enumerate(outputs) if _is_constant(seen)],
        seconds,
        permutations=[at for at, seen in enumerate(outputs) if _are_permutations(seen)],
    )


def _is_constant(seen: Values) -> bool:
    return all(is_steady(seen[:1], (value,)) for value in seen)


def _are_permutations(seen: Values) -> bool:
    if not all(isinstance(value, np.ndarray) and value.dtype.kind in "fi" for value in seen):
        return False
    lists = [value.ravel().tolist() for value in seen]
    is_shuffled = any(each != sorted(each) for each in lists)
    return is_shuffled and all(sorted(each) == list(range(1, len(each) + 1)) for each in lists)


def _size(call: RecordedCall) -> int:
    return max(element_count(call.args), element_count(call.values))


def _fits(call: RecordedCall) -> bool:
    return _size(call) <= MAX_ELEMENTS


@dataclass
class _Trial:
    runner: Runner
    program: Program
    function: str
    forms: Forms
    nargout: int
    timeouts: int = 0

    @cached_property
    def nudged_programs(self) -> dict[float, Program]:
        """Both ways, since a tie, as between two pivots, survives a nudge towards its winner."""
        return {size: with_nudged_quotients(self.program, size) for size in (NUDGE, -NUDGE)}

    def run(self, cases: Sequence[Values], program: Program | None = None) -> list[Outcome]:
        """A call that never ends costs only itself, until there have been too many."""
        outcomes: list[Outcome] = []
        while len(outcomes) < len(cases) and self.timeouts < MAX_TIMEOUTS:
            batch = cases[len(outcomes) :][:10]
            calls = [Call(self.forms.arguments(args), self.nargout) for args in batch]
            job = Job(self.function, calls, SECONDS_PER_BATCH)
            [results] = self.runner.run(program or self.program, [job])
            finished = [outcome for outcome in results if not outcome.timeout]
            self.timeouts += len(finished) < len(results)
            outcomes += results[: len(finished) + 1]
        return outcomes + [Outcome(timeout=True)] * (len(cases) - len(outcomes))

    def replay(self, calls: list[RecordedCall]) -> tuple[list[RecordedCall], str]:
        """The calls that give their results again, with every output; and why the last did not."""
        outcomes = self.run([call.args for call in calls])
        asked = max((call.nargout for call in calls), default=self.nargout)
        if 0 < asked < self.nargout and any(outcome.error for outcome in outcomes):
            self.nargout = asked  # the later outputs are not always set
            return self.replay(calls)
        good, problem = [], ""
        for call, outcome in zip(calls, outcomes, strict=True):
            if outcome.error:
                problem = f"it fails when called alone: {outcome.error.message}"
            elif outcome.timeout:
                problem = f"one call takes over {SECONDS_PER_BATCH:g} seconds"
            elif any(isinstance(leaf, Handle) for _, leaf in leaves(outcome.values)):
                problem = "it returns a function, and only data can be compared"
            elif not is_steady(call.values, outcome.values):
                problem = "its results change from run to run, as with random numbers or a global"
            else:
                good.append(replace(call, values=outcome.values))
        self.timeouts = 0
        steady = self.steady(good, whole_arrays=False)
        if len(steady) < len(good):
            problem = "on the driver's arguments, rounding errors change its results"
        self.timeouts = 0
        return steady, problem

    def steady(self, calls: Sequence[RecordedCall], whole_arrays: bool) -> list[RecordedCall]:
        for size, program in self.nudged_programs.items():
            shaken = self.run([nudged(call.args, whole_arrays, size) for call in calls], program)
            pairs = zip(calls, shaken, strict=True)
            # A solution may refuse the nudged arguments, as one that checks for a sum of 1 would.
            calls = [call for call, got in pairs if got.error or is_steady(call.values, got.values)]
        return list(calls)

    def fresh_cases(
        self, models: list[RecordedCall], replayed: list[RecordedCall], rng: Generator
    ) -> list[Values]:
        behaviour = Behaviour(models)
        # Whole numbers that are labels cannot be nudged; those in a singular matrix must be.
        whole_arrays = len(self.steady(replayed, whole_arrays=True)) == len(replayed) > 0
        seen = {literal(call.args) for call in models if _fits(call)}
        kept: list[Values] = []
        for round_number in range(ROUNDS):
            draws = []
            for _ in range(DRAWS_PER_ROUND):
                model = models[rng.integers(len(models))]
                args = _draw(model.args, rng, caution=(round_number + 1) / (ROUNDS + 2))
                if element_count(args) <= MAX_ELEMENTS and (text := literal(args)) not in seen:
                    seen.add(text)
                    draws.append(args)
            ran = zip(draws, self.run(draws), strict=True)
            calls = [RecordedCall(args, got.values) for args, got in ran if got.returned]
            calls = [c for c in calls if _fits(c) and behaviour.is_normal(c.args, c.values)]
            kept += [call.args for call in self.steady(calls, whole_arrays)]
            if len(kept) >= FRESH_KEPT:
                break
        return kept[:FRESH_KEPT]


def _draw(args: Values, rng: Generator, caution: float) -> Values:
    """The more cautious, the likelier that the sizes and some arguments stay as recorded."""
    keep = [at for at in range(len(args)) if rng.random() < caution / 3]
    resize, wanted = rng.random() > caution, preconditions(args)
    draws = (fresh(args, rng, resize, keep) for _ in range(TRIES_PER_DRAW))
    new = next((drawn for drawn in draws if wanted <= preconditions(drawn)), args)
    if rng.random() > caution:
        shift = float(rng.choice([-1, 1]) * rng.integers(5, 50) / 100)
        new = tuple(shifted(item, shift) if isinstance(item, Handle) else item for item in new)
    return new
