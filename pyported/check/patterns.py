"""General mistakes: patterns in wrong answers that need no knowledge of the assignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

import numpy as np

from pyported.check.cases import PartCases, PartRun
from pyported.results import Diagnosis
from pyported.values import Array, Numeric, Value
from pyported.values.compare import plain
from pyported.values.convert import to_octave
from pyported.values.predicates import is_numeric, is_numeric_array


def general_mistake(run: PartRun) -> Diagnosis | None:
    """A pattern in the wrong values or, failing that, the one condition for being right."""
    cases = run.cases
    wrong = [number for number in run.wrong if number in cases.ordinary]
    if not cases.raising.isdisjoint(wrong):
        return None
    if len(wrong) < 2:
        return None  # one case fits almost any pattern
    if (output := _wrong_output(run)) and (found := next(_value_patterns(output), None)):
        return found
    conditions = list(_conditions(run, set(cases.ordinary) - set(wrong)))
    return conditions[0] if len(conditions) == 1 else None


@dataclass(frozen=True)
class _Output:
    """The one output that is wrong, with its values on each ordinary case."""

    cases: PartCases
    name: str
    expected: Sequence[Array]
    actual: Sequence[Array]

    def equals(self, values: Sequence[Array | None]) -> bool:
        return not any(
            value is None or self.cases.differs(value, actual)
            for value, actual in zip(values, self.actual, strict=True)
        )


def _wrong_output(run: PartRun) -> _Output | None:
    """None unless exactly one output is wrong, and it is numeric throughout."""
    cases = run.cases
    if not all(cases.answered(run.outcomes[number]) for number in cases.returning):
        return None
    wrong = []
    for at in cases.positions:
        expected = [plain(cases.expected[number][at]) for number in cases.returning]
        actual = [plain(run.outcomes[number].values[at]) for number in cases.returning]
        if any(map(cases.differs, expected, actual)):
            wrong.append((cases.function.outputs[at], expected, actual))
    if len(wrong) != 1:
        return None
    name, expected, actual = wrong[0]
    if _all_numeric(expected) and _all_numeric(actual):
        return _Output(cases, name, expected, actual)
    return None


def _all_numeric(values: Sequence[Value]) -> TypeGuard[Sequence[Array]]:
    return all(map(is_numeric_array, values))


def _value_patterns(output: _Output) -> Iterator[Diagnosis]:
    name = output.name
    if output.equals([-value for value in output.expected]):
        yield Diagnosis("sign", f"{name} has the right size but the opposite sign.")
    if output.equals([value.T for value in output.expected]):
        yield Diagnosis("transposed", f"{name} is transposed: its rows and columns are swapped.")
    for step, direction in ((1, "high"), (-1, "low")):
        if output.equals([expected + step for expected in output.expected]):
            yield Diagnosis("off_by_one", f"{name} is too {direction} by exactly 1 everywhere.")
    yield from _factors(output)
    for end, cut in (("first", slice(1, None)), ("last", slice(-1))):
        if output.equals([value[cut] if value.ndim else None for value in output.expected]):
            yield Diagnosis("off_by_one", f"{name} lacks its {end} entry: check the range's ends.")
        if _agree(output, cut, slice(None)):
            yield Diagnosis("off_by_one", f"{name} has one entry too many, its {end}.")
    if all(value.ndim <= 1 for value in output.expected) and _agree(output, *[slice(1, None)] * 2):
        yield Diagnosis(
            "first_element", f"Only the first element of {name} is wrong. How is it special?"
        )


def _agree(output: _Output, of_actual: slice, of_expected: slice) -> bool:
    """Whether these slices are equal on every case, and hold differing numbers on two or more."""
    pairs = [
        (np.atleast_1d(expected)[of_expected], np.atleast_1d(actual)[of_actual])
        for expected, actual in zip(output.expected, output.actual, strict=True)
    ]
    telling = sum(len(np.unique(expected)) > 1 for expected, _ in pairs)
    return telling > 1 and not any(output.cases.differs(*pair) for pair in pairs)


def _factors(output: _Output) -> Iterator[Diagnosis]:
    """A constant factor, or one that is a size of an argument."""
    ratios = {}  # of the largest elements, by case
    for number, (expected, actual) in enumerate(zip(output.expected, output.actual, strict=True)):
        if expected.shape == actual.shape and np.all(np.isfinite(expected)) and expected.any():
            at = np.argmax(np.abs(expected))
            ratios[number] = complex(actual.flat[at] / expected.flat[at]).real
    if len(ratios) < 2 or not all(1e-12 < abs(ratio) < 1e12 for ratio in ratios.values()):
        return
    first, ratio = next(iter(ratios.items()))
    if output.equals([ratio * value for value in output.expected]):
        yield Diagnosis("factor", f"{output.name} is always {ratio:.4g} times the right value.")
    for label, sizes in _sizes(output.cases).items():
        for power, verb in ((1, "multiplied"), (-1, "divided")):
            constant = round(ratio / sizes[first] ** power, 9)
            scaled = [constant * s**power * e for s, e in zip(sizes, output.expected, strict=True)]
            if constant in (1, 2, 0.5) and output.equals(scaled):
                twice = "" if constant == 1 else f", and then by a factor of {constant**power:g}"
                yield Diagnosis(
                    "factor", f"{output.name} is the right value {verb} by the {label}{twice}."
                )


def _arguments(cases: PartCases) -> Iterator[tuple[str, Sequence[Numeric]]]:
    """Each argument that is numeric on every ordinary case: its name, and its values in Octave."""
    calls = [cases.drawn[number].args for number in cases.ordinary]
    for at, name in enumerate(cases.function.inputs):
        given = (to_octave(args[at]) for args in calls if at < len(args))
        values = [value for value in given if is_numeric(value)]
        if len(values) == len(calls):
            yield name, values


def _sizes(cases: PartCases) -> dict[str, tuple[int, ...]]:
    """The arguments' dimensions that vary among the cases, by a label for feedback.

    If several are equal on every case, a matrix's is preferred to a vector's.
    """
    labels: dict[tuple[int, ...], str] = {}
    arguments = sorted(_arguments(cases), key=lambda item: all(1 in v.shape for v in item[1]))
    for name, values in arguments:
        for axis, word in enumerate(("rows", "columns")):
            sizes = tuple(value.shape[axis] for value in values)
            if len(set(sizes)) > 1 and all(sizes):
                labels.setdefault(sizes, f"number of {word} of {name}")
    return {label: sizes for sizes, label in labels.items()}


def _conditions(run: PartRun, right: set[int]) -> Iterator[Diagnosis]:
    """What the cases that pass have in common, and no case that fails has."""

    def exactly(holds: Sequence[bool]) -> bool:
        return bool(right) and {number for number, flag in enumerate(holds) if flag} == right

    for name, values in _arguments(run.cases):
        scalar = [value.shape == (1, 1) for value in values]
        if all(scalar) and exactly([value[0, 0] == 0 for value in values]):
            yield Diagnosis(
                "only_for_zero", f"It is right only when {name} is 0: check the terms with {name}."
            )
        if exactly(scalar):
            yield Diagnosis(
                "only_for_scalars",
                f"It is right only when {name} is a single number. It has to work on each element.",
            )
            return
    if len(right) < 2:
        return
    for label, sizes in _sizes(run.cases).items():
        size = sizes[min(right)]
        if exactly([each == size for each in sizes]):
            hint = " Is that number in your code?" if size > 1 else ""
            yield Diagnosis(
                "only_for_one_size", f"It is right only when the {label} is {size}.{hint}"
            )
