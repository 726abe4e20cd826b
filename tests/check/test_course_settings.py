"""``course`` and ``ignored``, on an assignment that has nothing to do with the built-in ones."""

from dataclasses import replace

import pytest

from pyported.assignments import Assignment, Case, Course, Function, Part
from pyported.check import Checker, Submission
from pyported.errors import AssignmentError

COURSE = Course(
    {"hw1": ["twice"], "hw2": ["thrice", "half"]}, shared=["twice"], aliases={"sheet2": "hw2"}
)
RIGHT, WRONG = b"def twice(x):\n    return 2 * x\n", b"def twice(x):\n    return x\n"


def assignment(name="twice", **settings):
    cases = lambda rng: [Case(2.0), Case(3.0)]  # noqa: E731
    function = Function(f"y = {name}(x)", cases, [Part("Twice", 1)], solution=lambda x: 2 * x)
    return Assignment(1, "hw1", [function], **settings)


def score(runner, assignment, files):
    return Checker(assignment, runner).check(Submission(files)).score


@pytest.mark.parametrize(
    ("other", "earned"),
    [("hw2", 0), ("hw1/HW_02", 0), ("my-Sheet 2", 0), ("hw21", 1), ("hw2/hw1", 1)],
)
def test_a_copy_in_another_assignments_folder_is_no_answer(runner, other, earned):
    files = {"hw1/a.py": WRONG, f"{other}/a.py": RIGHT}
    assert score(runner, assignment(course=COURSE), files) == earned
    assert score(runner, assignment(), files) == 1


def test_a_misnamed_folder_is_the_answer_unless_it_holds_another_assignment(runner):
    hw1 = assignment(course=COURSE)
    assert score(runner, hw1, {"hw2/a.py": RIGHT}) == 1
    assert score(runner, hw1, {"hw2/a.py": RIGHT + b"def thrice(x):\n    return 3 * x\n"}) == 0


def test_only_the_files_that_the_assignment_ignores_never_run(runner):
    files = {
        "twice.m": b"function y = twice(x)\ny = submitted(x);",
        "submitted.m": b"function y = submitted(x)\ny = 2 * x;",
    }
    assert score(runner, assignment(), files) == 0
    assert score(runner, assignment(ignored=[]), files) == 1
    assert score(runner, assignment(ignored=["SUBMIT*.m"]), files) == 0
    assert score(runner, assignment("submitted"), files) == 1
    assert assignment("submitted").ignores("work/submit.m")
    assert assignment("sub").ignores("work/submit.m")


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda: assignment(ignored="submit*.m"), "write ignored as a list"),
        (lambda: assignment("other", course=COURSE), "list hw1 in its Course"),
        (lambda: replace(COURSE, shared=["twine"]), "'twine' in the course's shared"),
        (lambda: replace(COURSE, aliases={"sheet3": "hw3"}), "'hw3' in the course's aliases"),
    ],
)
def test_a_wrong_setting_is_refused(make, told):
    with pytest.raises(AssignmentError, match=told):
        make()
