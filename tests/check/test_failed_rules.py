"""An error in a rule, or in the search for a mistake, is never taken for a wrong answer."""

from itertools import product

import numpy as np
import pytest

from pyported.assignments import Assignment, Case, Function, Part
from pyported.check import Checker, Submission
from pyported.check.cases import PartCases
from pyported.check.feedback import behaviour
from pyported.check.patterns import general_mistake
from pyported.errors import AssignmentError, RunnerError
from pyported.runners import Outcome
from tests.values.strategies import SAMPLES


def function_with(rule):
    cases = [Case(np.array([1.0, 2.0])), Case(np.array([3.0, 5.0]))]
    return Function("y = f(x)", lambda rng: cases, [Part("F", 1, rule=rule)], solution=lambda x: x)


def is_held(runner, rule, answer):
    submission = Submission(files={"f.m": f"function y = f(x)\ny = {answer};\nend".encode()})
    [part] = Checker(Assignment(2, "hw", [function_with(rule)]), runner).check(submission).parts
    assert part.score == 0
    return any(note.kind.holds_grade for note in part.notes)


def raising(error):
    def rule(args, expected, actual):
        if np.array_equal(expected[0], actual[0]):
            return True
        raise error

    return rule


@pytest.mark.parametrize(
    ("error", "answer", "held"),
    [
        *((error, "-x", True) for error in (NameError, ValueError, MemoryError, SystemExit)),
        *((ValueError, answer, False) for answer in ("[x; 1]", "'ab'", "{x}", "x / 0")),
        (NameError, "[x; 1]", True),
        (AssertionError, "-x", False),
    ],
)
def test_a_rule_that_raises_holds_an_answer_of_the_right_form(runner, error, answer, held):
    assert is_held(runner, raising(error), answer) == held


def test_a_rule_that_fails_on_the_solution_or_on_a_file_grades_nobody(runner):
    with pytest.raises(AssignmentError, match=r"test_failed_rules.py, line \d+: IndexError"):
        is_held(runner, lambda args, expected, actual: actual[1], "x")
    with pytest.raises(RunnerError):
        is_held(runner, raising(OSError), "-x")


def test_the_search_for_a_pattern_bears_every_pair_of_types():
    function = function_with(None)
    small = [value for value in SAMPLES if getattr(value, "shape", ()) != (6000, 6000)]
    for expected, actual in product(small, small):
        cases = PartCases(function, function.parts[0], function.cases(None), [(expected,)] * 2)
        run = cases.compare([Outcome((actual,))] * 2)
        with np.errstate(all="ignore"):
            assert not general_mistake(run) or run.wrong
            assert len(behaviour(run)) == 12


def test_numbers_in_the_place_of_text_are_judged(runner):
    function = Function("t = f(s)", lambda rng: [Case("abc")], [Part("F", 1)], solution=str.upper)
    checker = Checker(Assignment(2, "hw", [function]), runner)
    [part] = checker.check(Submission({"f.m": b"function t = f(s)\nt = s - 32;\nend"})).parts
    assert (part.status, part.score) == ("fail", 0)
