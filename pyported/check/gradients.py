"""Test a wrong gradient against the slope of the student's own cost."""

from typing import TypeGuard

import numpy as np

from pyported.check.answer import CallingConvention
from pyported.check.cases import PartCases, PartRun
from pyported.results import Diagnosis
from pyported.runners import Call
from pyported.values import Array, Value
from pyported.values.compare import plain

_STEP = 1e-5
_CLEARLY_APART = 1e-3


def inconsistent_gradient(run: PartRun, convention: CallingConvention) -> Diagnosis | None:
    """Name the mistake if, on every failed case, a central difference contradicts the gradient."""
    cases = run.cases
    wrong = [number for number in run.wrong if number in cases.ordinary]
    if not (wrong and _grades_gradient(cases)):
        return None
    if not all(cases.answered(run.outcomes[number]) for number in wrong):
        return None
    if (at := _parameters_position(cases)) is None:
        return None
    calls, claimed = [], []
    for number in wrong:
        args, gradient = cases.drawn[number].args, plain(run.outcomes[number].values[1])
        parameters = np.asarray(args[at])
        if not _is_real(gradient) or gradient.size != parameters.size:
            return None
        direction = np.cos(np.arange(gradient.size))
        claimed.append(direction @ gradient.ravel())
        for step in (_STEP, -_STEP):
            calls.append(Call((*args[:at], parameters + step * direction, *args[at + 1 :])))
    costs = [plain(outcome.values[0]) for outcome in convention.run(calls) if outcome.values]
    if len(costs) < len(calls) or not all(_is_real(cost) and cost.ndim == 0 for cost in costs):
        return None
    slopes = (np.array(costs[::2]) - np.array(costs[1::2])) / (2 * _STEP)
    if not np.all(np.abs(slopes - claimed) > _CLEARLY_APART * np.abs(slopes) + 1e-8):
        return None
    cost, gradient_name = cases.function.outputs[:2]
    return Diagnosis(
        "gradient_inconsistent",
        f"{gradient_name} is not the derivative of your own {cost}. Compare them term by term.",
    )


def _grades_gradient(cases: PartCases) -> bool:
    return cases.function.gradient and 1 in cases.positions and not cases.raising


def _parameters_position(cases: PartCases) -> int | None:
    """The first vector argument that has the gradient's size on every case."""
    sizes = [np.asarray(expected[1]).size for expected in cases.expected]
    for at in range(len(cases.function.inputs)):
        arguments = (case.args[at] for case in cases.drawn)
        if all(
            isinstance(argument, np.ndarray) and argument.shape == (size,)
            for argument, size in zip(arguments, sizes, strict=True)
        ):
            return at
    return None


def _is_real(value: Value) -> TypeGuard[Array]:
    return isinstance(value, np.ndarray) and value.dtype == float
