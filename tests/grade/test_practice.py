"""Handing in again and again teaches the formula, and never a table of the graded cases."""

import re

import pytest

from pyported.assignments import Assignment, Case, Function, Part, draw_cases
from pyported.check import Submission
from pyported.errors import RunnerError
from pyported.grade.practice import check_secretly
from pyported.report.terminal import feedback_text

GENERATORS = {
    "random": lambda rng: [Case(0.0), *(Case(float(rng.integers(1, 10**6))) for _ in range(2))],
    "few values": lambda rng: [Case(float(x)) for x in rng.permutation(6)[:3]],
    "fixed": lambda rng: [Case(float(x)) for x in range(3)],
    "drafted": lambda rng: [Case(1.0), Case(2.0, drafted=True)],
    "one": lambda rng: [Case(1.0)],
}


def hand_in(runner, cases, body):
    function = Function("y = f(x)", cases, [Part("F", 10)], solution=lambda x: 7 * x + 1000)
    submission = Submission(files={"f.m": f"function y = f(x)\n{body}\nend".encode()})
    return check_secretly(Assignment(2, "hw", [function]), runner, submission, 5, strict=False)


@pytest.mark.parametrize("kind", GENERATORS)
def test_a_table_of_all_that_was_shown_earns_nothing(runner, kind):
    table = "y = x .^ 2 + 1;"
    for _ in range(4):
        [part] = hand_in(runner, GENERATORS[kind], table).parts
        assert part.score == 0
        if not (example := part.counterexample):
            assert "hidden case" in part.message
            break
        table += f" if x == {example.inputs['x']}, y = {example.expected}; end"
    assert ("if x" in table) == (kind != "one")
    assert hand_in(runner, GENERATORS[kind], "y = 7 * x + 1000;").score == 10


def test_an_error_message_carries_no_graded_argument_out(runner):
    cases = GENERATORS["random"]
    function = Function("y = f(x)", cases, [Part("F", 10)])
    secret = {f"{case.args[0]:.0f}" for case in draw_cases(function, function.parts[0], 5)}
    text = feedback_text(hand_in(runner, cases, "y = 1000; if x, error('got %d', x); end"))
    assert "got " in text
    assert not (secret - {"0"}) & set(re.findall(r"\d+", text))


def test_a_crash_of_our_loader_gives_no_score(runner):
    function = Function("y = f(x)", GENERATORS["fixed"], [Part("F", 10)], solution=lambda x: x)
    breaking = b"import sys\ndef f(x):\n sys.modules['__main__'].fingerprint = None\n return x"
    with pytest.raises(RunnerError, match="pyported itself failed"):
        check_secretly(
            Assignment(2, "hw", [function]), runner, Submission({"f.py": breaking}), 5, False
        )
