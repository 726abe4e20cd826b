"""Which run of an answer is judged, and what is said about it."""

import numpy as np
import pytest

from pyported.assignments import Assignment, Case, Function, Part
from pyported.check import Checker, Submission
from pyported.check.context import Context
from tests.check.test_matlab import mlx


def vectors(rng):
    return [Case(rng.normal(size=size)) for size in (3, 4, 5)]


def check(runner, function, text, others=None):
    checker = Checker(Assignment(1, "a", [function]), runner)
    return checker.check(Submission({"f.py": text.encode(), **(others or {})}))


@pytest.mark.parametrize(("rule", "score"), [("forbid", 0), ("require", 1)])
def test_rules_hold_with_a_separate_gradient(runner, rule, score):
    settings = {"solution": lambda w: (w @ w / 2, w + 0), "gradient": True, rule: ["for"]}
    function = Function("[J, g] = f(w)", vectors, [Part("p", 1)], **settings)
    text = "def f(w):\n    return sum(x * x / 2 for x in w)\ndef grad(w):\n    return w\n"
    assert check(runner, function, text).score == score


def test_the_convention_that_earns_most_is_chosen(runner):
    parts = [Part("a", 10, ["a"]), Part("b", 1, ["b"]), Part("c", 1, ["c"])]
    function = Function(
        "[a, b, c] = f(w)", vectors, parts, solution=lambda w: (np.outer(w, w), w @ w, 2 * w @ w)
    )
    text = "def f(w):\n    return w * w.T, (w * w.T).sum(), 2 * (w * w.T).sum()\n"
    assert check(runner, function, text).score == 10


@pytest.mark.parametrize("form", ["['a', N]", "{'a': {'b': N}}", "'a' * 80 + str(round(N))"])
def test_answers_that_differ_inside_a_value_are_not_grouped(runner, form):
    function = Function("y = f(w)", vectors, [Part("p", 1)], solution=lambda w: w @ w)
    one, nearly_one, two = (
        check(runner, function, f"def f(w): return {form.replace('N', number)}").parts[0].behaviour
        for number in ("1.0", "1 + 1e-12", "2.0")
    )
    assert one == nearly_one != two


def test_an_output_within_the_slack_is_not_blamed(runner):
    parts = [Part("p", 1, rtol=1e-6)]
    cases = [Case(2.0, slack=1e4)]
    function = Function("[a, b] = f(x)", lambda rng: cases, parts, solution=lambda x: (x, x))
    [verdict] = check(runner, function, "def f(x): return x * 1.001, x * 3").parts
    assert verdict.message.startswith("b is wrong")


def test_only_a_keyword_is_respelt_in_the_expected_signature(runner):
    cases = [Case(1.0, 2.0)]
    function = Function(
        "y = f(lambda, lambda_vec)", lambda rng: cases, [Part("p", 1)], solution=lambda a, b: a + b
    )
    [verdict] = check(runner, function, "def f(a): return a + 1").parts
    assert any("Expected: f(lambda_, lambda_vec)" in note.message for note in verdict.notes)


def test_a_note_names_a_live_script_as_it_was_handed_in(runner):
    function = Function("y = f(w)", vectors, [Part("p", 1)], solution=lambda w: w @ w)
    files = {
        "f.m": b"function y = f(w)\ny = w' * w;\nend",
        "hw.mlx": mlx(("code", "x = 1;\nfunction y = f(w)\ny = 2 * w' * w;\nend")),
    }
    notes = " ".join(note.message for note in check(runner, function, "", files).notes)
    assert "hw.mlx" in notes and "hw.mlxlx" not in notes


def test_parts_that_share_calls_leave_no_edge_case_among_the_ordinary_calls(runner):
    cases = [Case(1.0), Case(2.0), Case(0.0, edge="zero")]
    parts = [Part("b", 1, ["b"]), Part("both", 1)]
    function = Function("[a, b] = f(x)", lambda rng: cases, parts, solution=lambda x: (x, x))
    every = Context(Assignment(1, "a", [function]), runner, 0).cases(function)
    assert [call.args for call in every.ordinary_calls] == [(1.0,), (2.0,)]
