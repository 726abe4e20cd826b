"""What makes a class quick to grade changes no result."""

import numpy as np
import pytest

from examples.class_download import answer
from pyported.assignments import Assignment, Case, Function, Mistake, Part
from pyported.check import Checker, Submission
from pyported.course import open_assignment
from pyported.runners import Runner

VECTORS = [Case(np.array([3.0, 1.0, 2.0])), Case(np.array([5.0, 4.0]))]


@pytest.fixture(scope="module")
def sharing():
    with Runner(shares_outcomes=True) as runner:
        yield runner


def python(body):
    return Submission(files={"f.py": f"import numpy as np\ndef f(x): return {body}".encode()})


@pytest.mark.parametrize("is_python", [False, True])
def test_shared_outcomes_give_the_results_of_separate_ones(runner, sharing, is_python):
    alone, together = (Checker(open_assignment("ex2"), each) for each in (runner, sharing))
    answers = [Submission(files=answer(number, python=is_python)) for number in range(12)]
    results = list(map(together.check, answers))
    assert results == list(map(alone.check, answers))
    assert len({result.score for result in results}) > 2


def test_a_rule_that_sorts_in_place_changes_nothing_that_is_shown(sharing):
    def has_the_same_items(args, expected, actual):
        expected[0].sort(), actual[0].sort()
        return np.array_equal(expected[0], actual[0])

    parts = [Part("Items", 1, rule=has_the_same_items), Part("Order", 1)]
    function = Function("y = f(x)", lambda rng: VECTORS, parts, solution=lambda x: x)
    result = Checker(Assignment(2, "hw", [function]), sharing).check(python("x[::-1]"))
    assert [part.status for part in result.parts] == ["pass", "fail"]


def test_code_for_columns_passes_although_on_vectors_it_makes_a_listed_mistake(runner):
    inner = Mistake("inner", "That is the inner product.", lambda x: x @ x)
    function = Function(
        "y = f(x)",
        lambda rng: VECTORS,
        [Part("F", 1)],
        solution=lambda x: np.outer(x, x),
        mistakes=[inner],
    )
    checker = Checker(Assignment(2, "hw", [function]), runner)
    assert checker.check(python("x @ x.T")).score == 1
    assert checker.check(python("x.T @ x")).parts[0].mistake.id == "inner"


@pytest.mark.parametrize(
    ("header", "body", "statuses"),
    [
        ("[a, b]", "a = min(x); b = max(x);", ["pass", "pass"]),
        ("[a, b]", "a = min(x);", ["pass", "error"]),
        ("a", "a = min(x);", ["pass", "error"]),
        ("[a, b]", "a = min(x) + (nargout < 2); b = max(x);", ["fail", "pass"]),
        ("[a, b]", "a = min(x); if isargout(2), b = x(9); end", ["pass", "error"]),
    ],
)
def test_each_part_is_judged_on_the_outputs_that_it_asks_for(runner, header, body, statuses):
    parts = [Part("Least", 1, outputs=["a"]), Part("Most", 1, outputs=["b"])]
    function = Function(
        "[a, b] = f(x)", lambda rng: VECTORS, parts, solution=lambda x: (x.min(), x.max())
    )
    answer = Submission(files={"f.m": f"function {header} = f(x)\n{body}\nend".encode()})
    result = Checker(Assignment(2, "hw", [function]), runner).check(answer)
    assert [part.status for part in result.parts] == statuses
