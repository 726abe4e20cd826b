"""On an assignment that lists no mistakes of its own."""

import numpy as np
import pytest

from pyported.assignments import Assignment, Case, Function, Part
from pyported.check import Checker, Submission


def cases(rng):
    for m, n, weight in [(3, 2, 0), (5, 2, 0.5), (4, 3, 2), (6, 4, 0), (7, 5, 3)]:
        yield Case(rng.normal(size=n), rng.normal(size=(m, n)), float(weight))


def solution(w, A, weight):
    return np.sum((A @ w) ** 2) / 2 + weight * w.sum(), A.T @ A @ w + weight, A * w


ASSIGNMENT = Assignment(
    format=1,
    name="energy",
    functions=[
        Function(
            "[E, g, B] = energy(w, A, weight)",
            cases,
            [Part(name, 1, [name]) for name in ("E", "g", "B")],
            solution=solution,
            gradient=True,
            seconds=0.3,
        )
    ],
)
ANSWER = """function [E, g, B] = energy(w, A, weight)
E = sumsq(A * w) / 2 + weight * sum(w); g = A' * A * w + weight; B = A .* w';
"""


def failed(runner, slip):
    files = {"energy.m": (ANSWER + slip).encode()}
    return [p for p in Checker(ASSIGNMENT, runner).check(Submission(files)).parts if not p.score]


@pytest.mark.parametrize(
    ("slip", "mistake", "words"),
    [
        ("g = -g;", "sign", "opposite sign"),
        ("E *= 2;", "factor", "2 times"),
        ("E *= rows(A);", "factor", "multiplied by the number of rows of A."),
        ("g /= 2 * rows(A);", "factor", "divided by the number of rows of A, and then"),
        ("g /= 2 * rows(A);", "factor", "and then by a factor of 2."),
        ("B = B';", "transposed", "transposed"),
        ("E += 1;", "off_by_one", "too high"),
        ("g(end) = [];", "off_by_one", "lacks its last"),
        ("g = [0; g];", "off_by_one", "one entry too many"),
        ("g(1) = 7;", "first_element", "first element"),
        ("g += weight ^ 2;", "only_for_zero", "weight is 0"),
        ("B = B(:, 1:2);", "only_for_one_size", "columns of A is 2"),
        ("g = A' * A * w .^ 2;", "gradient_inconsistent", "not the derivative"),
    ],
)
def test_the_mistake_is_named(runner, slip, mistake, words):
    (part,) = failed(runner, slip)
    assert part.mistake.id == mistake
    assert words in part.mistake.message


@pytest.mark.parametrize(
    "slip",
    [
        "E = sin(E);",
        "E *= 1 + (rows(A) < 7);",  # twice too large, but not on every case
        "E += sumsq(w) / 2; g += w;",  # wrong, yet the derivative of its own cost
    ],
)
def test_nothing_is_named_unless_it_explains_every_case(runner, slip):
    assert {part.mistake for part in failed(runner, slip)} == {None}


def test_an_endless_loop_costs_only_the_parts_that_reach_it(runner):
    (part,) = failed(runner, "while nargout > 2, end")
    assert (part.name, part.status) == ("B", "timeout")


def test_the_smallest_failing_input_is_shown(runner):
    (part,) = failed(runner, "B = B(:, 1:2);")
    assert part.counterexample.inputs["weight"] == "2"
