"""Turn the calls that an instructor's driver made into cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pyported.assignments import Case
from pyported.cases import Args, Solved
from pyported.cases.behaviour import agree
from pyported.cases.solution import Solution
from pyported.files.text import decode_text
from pyported.recording.calls import RecordedCall
from pyported.runners import Failure, Outcome
from pyported.runners.matlab.string_inputs import makes_strings
from pyported.values import Handle, Value
from pyported.values.text import case_literal
from pyported.values.walk import element_count, leaves

MAX_ELEMENTS = 100_000  # in a case's arguments; a larger call is only a model for fresh ones
SMALL = 1000  # elements, in the arguments of a call that is quick to compare and to store
MAX_WRITTEN = 100  # small calls from one place in a driver; more are taken for a loop's
MAX_LARGE = 10  # the same for larger ones
SAMPLED = 10  # how many of a loop's calls are kept whatever they catch


@dataclass
class OwnCases:
    """What became of a driver's calls of one function."""

    kept: list[Solved] = field(default_factory=list)
    repeated: list[Solved] = field(default_factory=list)  # the rest of a long loop's calls
    untried: int = 0  # how many more calls it made, which are too large to try on every mutant
    too_large: list[Solved] = field(default_factory=list)
    faults: list[tuple[Args, str]] = field(default_factory=list)  # the other calls, with reasons
    failures: set[Failure] = field(default_factory=set)  # of the cases that must raise an error
    seconds: float = 0.0  # one of the solution's TIME_LIMITS, which those that are kept do not pass

    @property
    def every(self) -> list[Solved]:
        return [*self.kept, *self.repeated, *self.too_large]


def own_cases(solution: Solution, calls: Sequence[RecordedCall]) -> OwnCases:
    """Every distinct call that the solution can repeat.

    Those that other solutions make count only if the driver makes none of its own.
    """
    calls = _distinct([call for call in calls if call.site] or calls)
    own = OwnCases()
    by_site: dict[str, list[RecordedCall]] = {}
    for call in calls:
        if element_count(call.args) > MAX_ELEMENTS:
            own.too_large.append(Solved(Case(*call.args), call.values))
        else:
            by_site.setdefault(call.site, []).append(call)
    samples = [_sample(made) for made in by_site.values()]
    kept = [call for sample, _ in samples for call in sample]
    own.seconds, outcomes = solution.timed([call.args for call in kept])
    own.kept = _repeatable(solution, kept, outcomes, own)
    others = [call for _, others in samples for call in others]
    rest = [call for call in others if element_count(call.args + call.values) <= SMALL]
    own.untried = len(others) - len(rest)
    own.repeated = _repeatable(solution, rest, solution.run([call.args for call in rest]), own)
    return own


def _distinct(calls: Sequence[RecordedCall]) -> list[RecordedCall]:
    """Without repeated arguments. The largest calls all stay, as comparing them would be slow."""
    distinct: dict[object, RecordedCall] = {}
    for call in calls:
        is_huge = element_count(call.args) > MAX_ELEMENTS
        distinct.setdefault(id(call) if is_huge else case_literal(call.args), call)
    return list(distinct.values())


def _sample(calls: list[RecordedCall]) -> tuple[list[RecordedCall], list[RecordedCall]]:
    """Of the calls from one place, those to keep, spread from first to last, and the others."""
    most = MAX_WRITTEN if element_count(calls[0].args) <= SMALL else MAX_LARGE
    if len(calls) <= most:
        return calls, []
    chosen = {round(step * (len(calls) - 1) / (SAMPLED - 1)) for step in range(SAMPLED)}
    others = [call for number, call in enumerate(calls) if number not in chosen]
    return [calls[number] for number in sorted(chosen)], others


def _repeatable(
    solution: Solution, calls: Sequence[RecordedCall], outcomes: Sequence[Outcome], own: OwnCases
) -> list[Solved]:
    """The calls whose outcomes are as they were in the driver. ``own`` is told of the others."""
    solved = []
    for call, outcome in zip(calls, outcomes, strict=True):
        if fault := _fault(solution, call, outcome):
            own.faults.append((call.args, fault))
        elif outcome.error:
            own.failures.add(outcome.error)
            solved.append(Solved(Case(*call.args, raises=True), ()))
        else:
            solved.append(Solved(Case(*call.args), outcome.values))
    return solved


def _fault(solution: Solution, call: RecordedCall, outcome: Outcome) -> str:
    """Why the call cannot be a case, if it cannot."""
    if outcome.timeout:
        return "it takes too long"
    if outcome.error and call.ending == "returned":
        return f"it fails when called alone: {outcome.error.message}"
    if error := outcome.error:
        is_meant = call.ending == "caught" or solution.raises_at(error.file, error.line)
        return "" if is_meant and outcome.raised else f"it fails: {error.message}"
    if len(outcome.values) < len(solution.function.outputs):
        return "it returns too few outputs"
    if _holds_handle(outcome.values):
        return "it gives a function that the driver never calls, or an object"
    is_comparable = not (_holds_handle(call.values) or solution.function.one_result)
    is_same = not is_comparable or agree(call.values, outcome.values)
    if not is_same and _may_take_strings(solution, call):
        return (
            "its results differ when it is called again. If it needs a string, declare that in an "
            "arguments block, since cases hold text as characters"
        )
    if call.ending != "returned" or not is_same:
        return "its results change from run to run, as with random numbers or a global"
    return ""


def _may_take_strings(solution: Solution, call: RecordedCall) -> bool:
    code = (data for path, data in solution.program.files.items() if path.endswith(".m"))
    has_text = any(isinstance(leaf, str) for _, leaf in leaves(call.args))
    return has_text and any(makes_strings(decode_text(data)) for data in code)


def _holds_handle(values: tuple[Value, ...]) -> bool:
    return any(isinstance(leaf, Handle) for _, leaf in leaves(values))


def outputs_given(solution: Solution, calls: Sequence[RecordedCall]) -> int:
    """How many outputs to ask for: all, unless the later ones are not always set."""
    declared = len(solution.function.outputs)
    returned = [call for call in calls if call.ending == "returned"]
    asked = max((call.nargout for call in returned), default=declared)
    small = [call.args for call in returned if element_count(call.args) <= SMALL][:MAX_WRITTEN]
    if 0 < asked < declared and any(outcome.error for outcome in solution.run(small)):
        return asked
    return declared
