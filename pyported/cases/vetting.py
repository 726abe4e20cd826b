"""Choose the cases of a drafted assignment: those on which every right answer gives one result."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from numpy.random import Generator

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.behaviour import NormalBehaviour, agree
from pyported.cases.forms import ArgumentForms
from pyported.cases.redraw import inside_task
from pyported.cases.rounding import Exact, nudged, with_nudged_quotients
from pyported.cases.select import Selector
from pyported.recording.calls import RecordedCall
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.values import Handle, Value
from pyported.values.predicates import is_numeric_array
from pyported.values.text import case_literal
from pyported.values.walk import element_count, leaves

RECORDED_KEPT = 4
FRESH_KEPT = 40
FRESH_TIMED = 20
ROUNDS = 8
DRAWS_PER_ROUND = 30
MAX_ELEMENTS = 1000  # in a stored case's arguments, and in its results
MAX_ELEMENTS_REPLAYED = 100_000  # a larger recorded call is only a model for fresh ones
CALLS_PER_BATCH = 10
SECONDS_PER_BATCH = 2.0
MAX_HANGS = 4
NUDGE = 1e-13


@dataclass(frozen=True)
class VettedCases:
    """The arguments of one function's cases, and what running its solution on them showed."""

    recorded: Sequence[Args] = ()
    fresh: Sequence[Args] = ()
    nargout: int = 0  # how many outputs the solution gives
    constant: Sequence[int] = ()  # the positions of the outputs that never change
    permutations: Sequence[int] = ()  # the positions of the outputs that reorder 1..n
    seconds_per_call: float = 0.0
    problem: str = ""  # why there are no cases


def vetted_cases(
    runner: Runner,
    program: Program,
    function: str,
    calls: Sequence[RecordedCall],
    nargout: int,
    rng: Generator,
) -> VettedCases:
    """Some of the recorded ``calls``, and fresh cases like them, on which the solution behaves.

    ``function`` is named as for a ``Job``, and ``nargout`` is how many outputs it declares.
    """
    solution = _Solution(runner, program, function, ArgumentForms(calls), nargout)
    calls = _distinct(calls)
    replayed, problem = solution.replay([c for c in calls if _size(c) <= MAX_ELEMENTS_REPLAYED])
    models = replayed + [call for call in calls if _size(call) > MAX_ELEMENTS_REPLAYED]
    if not models:
        return VettedCases(problem=problem)
    recorded, fresh = _share_out(replayed, _fresh_calls(solution, models, replayed, rng))
    if not recorded and not fresh:
        return VettedCases(
            problem="the driver's arguments are too large, and no smaller ones worked"
        )
    return _summary(solution, recorded, fresh)


@dataclass
class _Solution:
    """Runs the instructor's function on arguments as Octave holds them."""

    runner: Runner
    program: Program
    function: str
    forms: ArgumentForms
    nargout: int
    hangs_left: int = MAX_HANGS

    def run(self, cases: Sequence[Args], program: Program | None = None) -> list[Outcome]:
        """An outcome for each case. Once too many have hung, the rest count as timeouts."""
        calls = [Call(self.forms.arguments(args), self.nargout) for args in cases]
        job = Job(self.function, calls, SECONDS_PER_BATCH)
        got = self.runner.run_each(program or self.program, job, CALLS_PER_BATCH, self.hangs_left)
        self.hangs_left -= sum(outcome.timeout for outcome in got)
        return got + [Outcome(timeout=True)] * (len(cases) - len(got))

    def replay(self, calls: list[RecordedCall]) -> tuple[list[RecordedCall], str]:
        """The calls that are repeatable and stable, now with every output.

        The second result says why the last of the other calls was dropped.
        """
        outcomes = self.run([call.args for call in calls])
        asked = max((call.nargout for call in calls), default=self.nargout)
        if 0 < asked < self.nargout and any(outcome.error for outcome in outcomes):
            self.nargout = asked  # the later outputs are not always set
            return self.replay(calls)
        repeatable, problem = [], ""
        for call, outcome in zip(calls, outcomes, strict=True):
            if fault := _replay_fault(call, outcome):
                problem = fault
            else:
                repeatable.append(replace(call, values=outcome.values))
        self.hangs_left = MAX_HANGS
        stable = self.stable(repeatable, Exact.WHOLE_ARRAYS)
        if len(stable) < len(repeatable):
            problem = "on the driver's arguments, rounding errors change its results"
        self.hangs_left = MAX_HANGS
        return stable, problem

    def stable(self, calls: list[RecordedCall], exact: Exact) -> list[RecordedCall]:
        """The calls whose results survive rounding errors in the arguments and the quotients."""
        for size, program in self._nudged_programs.items():
            outcomes = self.run([nudged(c.args, size=size, exact=exact) for c in calls], program)
            pairs = zip(calls, outcomes, strict=True)
            # An error is no instability: the solution may check for a sum of exactly 1.
            calls = [call for call, got in pairs if got.error or agree(call.values, got.values)]
        return calls

    @cached_property
    def _nudged_programs(self) -> dict[float, Program]:
        """Up and down, since a tie, as between two pivots, survives a nudge towards its winner."""
        return {size: with_nudged_quotients(self.program, size) for size in (NUDGE, -NUDGE)}


def _replay_fault(call: RecordedCall, outcome: Outcome) -> str:
    if outcome.error:
        return f"it fails when called alone: {outcome.error.message}"
    if outcome.timeout:
        return f"one call takes over {SECONDS_PER_BATCH:g} seconds"
    if any(isinstance(leaf, Handle) for _, leaf in leaves(outcome.values)):
        return "it returns a function, and only data can be compared"
    if not agree(call.values, outcome.values):
        return "its results change from run to run, as with random numbers or a global"
    return ""


def _fresh_calls(
    solution: _Solution, models: list[RecordedCall], replayed: list[RecordedCall], rng: Generator
) -> list[RecordedCall]:
    normal = NormalBehaviour(models)
    # Whole arrays are nudged, to find singular matrices, unless that upsets the driver's own
    # calls, as it does if they hold labels or indices.
    exact = Exact.WHOLE_ARRAYS
    if replayed and len(solution.stable(replayed, Exact.WHOLE_SCALARS)) == len(replayed):
        exact = Exact.WHOLE_SCALARS

    def screen(cases: Sequence[Case]) -> list[RecordedCall]:
        ran = zip(cases, solution.run([case.args for case in cases]), strict=True)
        calls = [RecordedCall(case.args, got.values) for case, got in ran if got.returned]
        return solution.stable([c for c in calls if _is_storable(c) and normal.includes(c)], exact)

    selector = Selector(known=(call.args for call in models if _is_storable(call)))
    return selector.select(_rounds(models, rng), screen, enough=FRESH_KEPT)


def _rounds(models: list[RecordedCall], rng: Generator) -> Iterator[list[Case]]:
    """Batches of candidates, each closer to the recorded calls than the one before."""
    for number in range(1, ROUNDS + 1):
        chosen = (models[rng.integers(len(models))] for _ in range(DRAWS_PER_ROUND))
        drawn = (inside_task(model.args, rng, caution=number / (ROUNDS + 2)) for model in chosen)
        yield [Case(*args) for args in drawn if element_count(args) <= MAX_ELEMENTS]


def _share_out(
    replayed: list[RecordedCall], drawn: list[RecordedCall]
) -> tuple[list[Args], list[Args]]:
    """The arguments to store as recorded cases, and those to store as fresh ones."""
    own = [call.args for call in replayed if _is_storable(call)]
    if not own and not drawn:  # one large case is better than none
        return [call.args for call in replayed[:1]], []
    # Spread over the driver's run, and ending with its last call.
    chosen = range(len(own))[:: -max(1, len(own) // RECORDED_KEPT)][:RECORDED_KEPT]
    fresh = [call.args for call in drawn]
    if fresh:  # where few inputs are possible, the driver may have used most of them
        fresh += [args for position, args in enumerate(own) if position not in chosen]
    return [own[position] for position in reversed(chosen)], fresh[:FRESH_KEPT]


def _summary(solution: _Solution, recorded: list[Args], fresh: list[Args]) -> VettedCases:
    started = time.perf_counter()
    outcomes = solution.run([*recorded, *fresh[:FRESH_TIMED]])
    seconds = time.perf_counter() - started
    by_output = list(zip(*(got.values for got in outcomes if got.returned), strict=False))
    return VettedCases(
        recorded=list(map(solution.forms.arguments, recorded)),
        fresh=list(map(solution.forms.arguments, fresh)),
        nargout=solution.nargout,
        constant=[
            at for at, values in enumerate(by_output) if agree(values[:1] * len(values), values)
        ],
        permutations=[at for at, values in enumerate(by_output) if _are_permutations(values)],
        seconds_per_call=seconds / len(outcomes),
    )


def _are_permutations(values: Sequence[Value]) -> bool:
    """Whether each holds 1..n, and not all of them are in order."""
    lists = [v.ravel().tolist() for v in values if is_numeric_array(v) and v.dtype.kind in "fi"]
    if len(lists) < len(values) or all(each == sorted(each) for each in lists):
        return False
    return all(sorted(each) == list(range(1, len(each) + 1)) for each in lists)


def _distinct(calls: Sequence[RecordedCall]) -> list[RecordedCall]:
    """Without repeated arguments. Large calls are all kept, as comparing them would be slow."""
    return list({case_literal(c.args) if _is_storable(c) else id(c): c for c in calls}.values())


def _size(call: RecordedCall) -> int:
    return max(element_count(call.args), element_count(call.values))


def _is_storable(call: RecordedCall) -> bool:
    return _size(call) <= MAX_ELEMENTS
