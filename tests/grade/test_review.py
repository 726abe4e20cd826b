import json
import re

import pytest

from examples.class_download import answer
from tests.grade.classes import grades
from tests.lms.archives import write_folder

pytestmark = pytest.mark.usefixtures("warm_workers")

OCTAVE = answer(1, python=False, wrong=0)
PREDICT = OCTAVE.pop("predict.m")
PYTHON = answer(1, python=True, wrong=0)["ex2.py"]
# Each lacks only `predict`. Beside it, what the teacher must be told.
HELD = {
    "misspelt": (OCTAVE | {"predcit.m": PREDICT.replace(b"predict", b"predcit")}, "predcit.m"),
    "misspelt-python": ({"ex2.py": PYTHON.replace(b"predict", b"predcit")}, "ex2.py"),
    "no-extension": (OCTAVE | {"homework": PREDICT}, "homework may hold predict"),
    "backup": (OCTAVE | {"predict-1.asv": PREDICT}, "predict-1.asv"),
    "live-script": (OCTAVE | {"homework.mlx": b"PK"}, "homework.mlx"),
    "text": (OCTAVE | {"predict.m.txt": PREDICT}, "predict.m.txt"),
    "damaged": (OCTAVE | {"predict.ipynb": b'{"cells": ['}, "not a readable notebook"),
    "empty": (OCTAVE | {"predict.m": b""}, "nothing in predict.m"),
    "rich-text": (OCTAVE | {"predict.m": b"{\\rtf1 " + PREDICT + b"}"}, "rich text"),
    "matlab": (OCTAVE | {"predict.m": PREDICT.replace(b"sigmoid", b"logsig")}, "logsig"),
    "package": (
        {"ex2.py": PYTHON.replace(b"return sigmoid(X", b"import exotic; return exotic.f(X")},
        "exotic",
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, cli):
    home = tmp_path_factory.mktemp("review")
    students = {name: files for name, (files, _) in HELD.items()}
    students["skipped"] = OCTAVE | {"plotData.m": b"1;", "report.pdf": b"", "LICENSE": b""}
    for name, files in students.items():
        write_folder(home / "class" / name, files)
    arguments = "grade", home / "class", "-a", "ex2", "-o", home / "out", "-j", 1, "--json"
    cli(*arguments)
    return json.loads(cli(*arguments).stdout), home / "out"


@pytest.mark.parametrize("student", HELD)
def test_work_that_was_not_found_or_cannot_run_here_is_held_and_told_once(graded, student):
    document, output = graded
    [message] = [item["message"] for item in document["needs_person"] if item["student"] == student]
    assert HELD[student][1] in message
    assert grades(output)[student]["score"] == ""


def test_a_function_that_was_simply_left_out_costs_its_points(graded):
    assert grades(graded[1])["skipped"]["score"] == "95"


def test_the_teacher_sees_the_file_in_doubt(graded):
    page = (graded[1] / "students/misspelt.html").read_text()
    assert "p = predcit(" in re.sub(r"<[^>]*>", "", page)


def test_held_work_is_not_graded_again_while_nothing_has_changed(graded):
    assert all(each["reused"] for each in graded[0]["results"])
