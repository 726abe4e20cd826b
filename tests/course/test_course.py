"""The exercises' form, and that their cases are fair and telling whatever the seed."""

import re

import numpy as np
import pytest

from pyported.assignments import draw_cases
from pyported.assignments.reference import attempt
from pyported.check import Submission
from pyported.check.context import Context
from pyported.course import BUILT_IN, open_assignment
from pyported.course.ex6 import cases, formulas, helpers
from pyported.files.tree import read_tree
from pyported.ports import spam
from pyported.runners import Call

# The course's own grader, except that ex4 lists sigmoidGradient before the cost that uses it.
POINTS = {
    "ex1": [10, 40, 50, 0, 0, 0, 0],
    "ex2": [5, 30, 30, 5, 15, 15],
    "ex3": [30, 20, 20, 30],
    "ex4": [5, 30, 15, 40, 10],
    "ex5": [25, 25, 20, 10, 20],
    "ex6": [25, 25, 25, 25],
    "ex7": [30, 30, 20, 10, 10],
    "ex8": [15, 15, 20, 30, 10, 10],
}

ONLY_AT_AN_EDGE = {"half_counts_as_zero", "lone_member_collapses"}


@pytest.mark.parametrize("exercise", BUILT_IN)
def test_parts_and_points_are_the_courses(exercise):
    functions = open_assignment(exercise).functions
    assert [part.points for each in functions for part in each.parts] == POINTS[exercise]


def unnamed_mistakes(assignment, seed):
    """Those that would pass, or would be taken for another, with this seed."""
    context = Context(assignment, None, seed)
    for function in assignment.functions:
        drawn = context.cases(function)
        for mistake in function.mistakes:
            marks = drawn.compare(context.reference.run_mistake(function, mistake, drawn.calls))
            strict = mistake.id in ONLY_AT_AN_EDGE
            failed = [each for each in marks if not each.passes(strict)]
            names = {context.catalogue.known_mistake(each) for each in failed} - {None}
            if {name.id for name in names} != {mistake.id}:
                yield f"{function.name} {mistake.id}"


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("exercise", BUILT_IN)
def test_every_mistake_fails_and_is_told_from_the_others(exercise, seed):
    assert list(unnamed_mistakes(open_assignment(exercise), seed)) == []


@pytest.mark.parametrize("exercise", BUILT_IN)
def test_no_seed_gives_a_case_that_rounding_could_decide(exercise):
    """Measured inputs move by far more than rounding would move them, and no answer changes."""
    assignment, rng = open_assignment(exercise), np.random.default_rng(0)

    def shaken(value):
        measured = isinstance(value, np.ndarray) and value.dtype == float and np.any(value % 1)
        return value * (1 + 1e-11 * rng.standard_normal(value.shape)) if measured else value

    for seed in range(15):
        context = Context(assignment, None, seed)
        for function in assignment.functions:
            for part in context.cases(function).parts:
                for number in part.ordinary:
                    call = part.calls[number]
                    moved = Call(tuple(map(shaken, call.args)), call.nargout)
                    outcome = attempt(function.solution, moved)
                    assert part.agrees(number, part.expected[number], outcome), (seed, call)


def test_ex2_takes_few_calls():
    functions = open_assignment("ex2").functions
    assert sum(len(draw_cases(each, part, 0)) for each in functions for part in each.parts) <= 60


def test_the_vocabulary_has_the_courses_size():
    assert len(set(helpers.getVocabList())) == cases.VOCABULARY_SIZE


def test_the_stand_in_stemmer_and_look_up_agree_with_the_ports():
    for seed in range(40):
        for case in cases.emails(np.random.default_rng(seed)):
            (text,) = case.args
            for word in re.findall("[a-z]+", text.lower()):
                assert helpers.porterStemmer(word) == spam.porterStemmer(word)
            expected = spam.processEmail(text, helpers.getVocabList())
            assert formulas.look_up(text).tolist() == expected.tolist()


def test_the_example_submission_has_one_mistake(checker, request):
    files = read_tree(request.config.rootpath / "examples/submission").files
    result = checker("ex2").check(Submission(files))
    assert result.score == 85
    assert [part.mistake.id for part in result.parts if part.mistake] == ["bias_penalised_in_cost"]
