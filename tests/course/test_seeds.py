"""The seed decides no grade, even for an answer that is barely right or barely wrong."""

import re

import numpy as np
import pytest

from pyported.check.context import Context
from pyported.course import BUILT_IN, open_assignment
from pyported.runners import Job, Program
from tests.course.octave_answers import RIGHT

pytestmark = pytest.mark.parity

SEEDS = range(20)
_INLINE_SIGMOID = "sigmoid = @(z) 1 ./ (1 + {} .^ -z);"
_LOGISTIC = ["ex2 costFunction", "ex2 costFunctionReg", "ex3 lrCostFunction", "ex4 nnCostFunction"]
_COSTS = [*_LOGISTIC, "ex1 computeCost", "ex5 linearRegCostFunction", "ex8 cofiCostFunc"]


def _guarded(body, guard):
    return re.sub(r"log\((h|1 - h)\)", rf"log(\1 + {guard})", body)


def borderline(exercise, function):
    """Bodies of the function, each with whether its first part is right."""
    place, right = f"{exercise} {function.name}", RIGHT[exercise][function.name]
    if function.inputs and function.name not in ("dataset3Params", "processEmail", "oneVsAll"):
        yield "".join(f"{name} = single({name});" for name in function.inputs) + right, True
    if place in _COSTS:
        yield from ((f"{right} J = J {change};", False) for change in ("+ 1.5e-4", "- 1.5e-4"))
        yield f"{right} J = round(J * 100) / 100;", False
    if place in _LOGISTIC:
        yield _INLINE_SIGMOID.format(2.71828) + right, True
        yield _INLINE_SIGMOID.format(2.7) + right, False
        yield from ((_guarded(right, guard), guard < 1e-4) for guard in (1e-15, 1e-5, 1e-4))
    if place == "ex2 sigmoid":
        yield from ((f"g = 1 ./ (1 + {e} .^ -z);", e > 2.718) for e in (2.71828, 2.7183, 2.718))
        yield "g = 1 ./ (1 + exp(-max(z, -5)));", False
    if place == "ex2 predict":
        yield from ((right.replace("0.5", str(p)), False) for p in (0.51, 0.49, 0.5001, 0.4999))
    if place in ("ex3 predict", "ex3 predictOneVsAll"):
        rounded = right.replace("max(sigmoid(", "max(round(1000 * sigmoid(")
        yield rounded.replace("), [", ")), ["), False
    if place == "ex7 findClosestCentroids":
        yield right.replace("sum(offsets .^ 2, 2)", "round(100 * sumsq(offsets, 2))"), False


@pytest.mark.parametrize("exercise", BUILT_IN)
def test_a_borderline_answer_has_one_grade_over_twenty_seeds(runner, exercise):
    assignment = open_assignment(exercise)
    contexts = [Context(assignment, runner, seed) for seed in SEEDS]

    def file(function, body):
        return {f"{function.name}.m": f"function {function.signature}\n{body}\nend".encode()}

    files = dict(contexts[0].helpers)
    for function in assignment.functions:
        files |= file(function, RIGHT[exercise][function.name])
    wrongly_graded = []
    for function in assignment.functions:
        for body, is_right in borderline(exercise, function):
            program = Program("octave", files | file(function, body), usual_names=True)
            grades = _grades(runner, program, [context.cases(function) for context in contexts])
            expected = all(grades[0]) if is_right else not grades[0][0]
            if len(set(grades)) > 1 or not expected:
                wrongly_graded.append((function.name, body[:40], body[-40:], set(grades)))
    assert wrongly_graded == []


def _grades(runner, program, draws):
    """For each draw, whether each part passes. A case that they share is run once."""

    def key(call):
        return call.nargout, *(np.asarray(arg).tobytes() for arg in call.args)

    calls = {key(call): call for draw in draws for call in draw.calls}
    (outcomes,) = runner.run(program, [Job(draws[0].function.name, list(calls.values()), 30)])
    by_call = dict(zip(calls, outcomes, strict=True))
    runs = (draw.compare([by_call[key(call)] for call in draw.calls]) for draw in draws)
    return [tuple(part.passes(strict=False) for part in run) for run in runs]
