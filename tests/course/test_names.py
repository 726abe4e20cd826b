"""An instructor's assignment may be named as a built-in one is."""

import json
import re
import shlex
from pathlib import Path

import pytest

from pyported.assignments import load_assignment
from pyported.course import BUILT_IN, find_assignment, open_assignment
from pyported.course.outline import COURSE
from pyported.errors import AssignmentError
from tests.grade.classes import RIGHT, WRONG, grades, write_assignment
from tests.lms.archives import write_folder

pytestmark = pytest.mark.usefixtures("warm_workers")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_assignment_drafted_as_ex1_is_validated_checked_and_graded_as_itself(cli):
    write_folder(Path("solutions"), {"twice.m": RIGHT, "demo.m": "twice([1 2 3]); twice(4.5);"})
    write_folder(Path("class"), {"ada/twice.m": RIGHT, "bob/twice.m": WRONG})
    drafted = cli("init", "solutions", "-o", "ex1", "--script", "solutions/demo.m")
    _, *next_step = shlex.split(drafted.stdout.partition("Next: ")[2])
    validated = cli(*next_step, "--seeds", 1, "--mutants", 1, "--json")
    assert validated.exit_code == 0
    assert [each["name"] for each in json.loads(validated.stdout)["functions"]] == ["twice"]

    result = json.loads(cli("check", "class/ada", "-a", "./ex1", "--json").stdout)
    assert (result["assignment"], result["score"]) == ("ex1", 10)
    assert cli("grade", "class", "-a", "./ex1", "-o", "out", "-j", 1).exit_code == 0
    assert [float(row["score"]) for row in grades(Path("out")).values()] == [10, 0]


@pytest.mark.parametrize(
    "command",
    [
        "validate ex1",
        "pack ex1 -o out",
        "check work -a ex1",
        "grade work -a ex1 -o out",
        "migrate work -a ex1 -o out",
    ],
)
def test_a_name_that_could_mean_either_is_refused(cli, command):
    write_assignment(Path("ex1"))
    write_folder(Path("work"), {"twice.m": RIGHT})
    refused = cli(*command.split())
    assert refused.exit_code == 2
    assert "./ex1" in refused.stderr
    assert "course:ex1" in refused.stderr
    assert not Path("out").exists()


def test_each_meaning_has_a_spelling_of_its_own():
    built_in = find_assignment("ex1")
    write_assignment(Path("ex1"))
    assert find_assignment("course:ex1") == built_in
    assert find_assignment("./ex1") == find_assignment(Path("ex1")) == Path("ex1").resolve()
    with pytest.raises(AssignmentError, match="course:ex9 is neither"):
        find_assignment("course:ex9")


def test_a_students_folder_named_ex2_is_no_ambiguity(cli):
    write_folder(Path("ex2"), {"a.py": "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"})
    assert json.loads(cli("check", "ex2", "-a", "ex2", "--json").stdout)["max_score"] == 100


def test_the_detected_exercise_is_the_built_in_one(cli):
    write_assignment(Path("ex1"))
    write_folder(Path("work"), {"a.py": "def warmUpExercise():\n    return np.eye(5)\n"})
    assert json.loads(cli("check", "work", "--json").stdout)["max_score"] == 100


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_outline_lists_what_each_exercise_grades(name):
    functions = open_assignment(name).functions
    assert [function.name for function in functions] == COURSE.functions[name]


def test_a_handout_of_an_exercise_knows_the_course_even_if_it_does_not_say_so(cli):
    assert cli("pack", "ex2", "-o", "handout").exit_code == 0
    file = Path("handout/samples/assignment.py")
    assert load_assignment(file).course == COURSE
    file.write_text(re.sub(r" +(course|ignored)=.*\n", "", file.read_text()))
    assert load_assignment(file).course is None
    assert open_assignment(file).course == COURSE

    right = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
    other = "def lrCostFunction(theta, X, y, lambda_):\n    pass\n"
    write_folder(Path("class"), {"ada/a.py": right, "bob/a.py": right + other})
    cli("grade", "class", "-a", file.parent, "-o", "out", "-j", 1)
    assert [float(row["score"] or 0) for row in grades(Path("out")).values()] == [5, 0]
