"""What works on any system, with no Octave and no sandbox. `.ci/wine` runs this on Windows."""

import subprocess
import sys

import numpy as np
import pytest

from examples.class_download import answer, zipped
from pyported import api, costFunction, fminunc, load, optimset
from pyported.runners import Runner
from pyported.runners.sandbox import PACKAGE
from tests.runners.programs import python, value

SENSORS = PACKAGE.parent / "examples/data/sensors.csv"


def test_a_logistic_fit_to_a_constant_is_the_log_of_the_odds():
    y = load(SENSORS)[:, 2]
    X, options = np.ones((len(y), 1)), optimset("GradObj", "on")
    theta = fminunc(lambda theta: costFunction(theta, X, y), np.zeros(1), options)[0]
    assert theta[0] == pytest.approx(np.log(y.mean() / (1 - y.mean())), abs=1e-6)


def test_piped_output_keeps_its_greek_letters():
    command = [sys.executable, "-m", "pyported", "fit", SENSORS]
    assert "λ" in subprocess.run(command, input=b"", capture_output=True).stdout.decode()


def test_code_that_sleeps_runs_out_of_time():
    with Runner(trusted=True) as runner:
        assert python(runner, "time.sleep(20)", seconds=0.5).timeout
        assert value(python(runner, "return 1")) == 1


def test_a_class_of_python_answers_is_graded(tmp_path):
    right = answer(0, python=True, wrong=0)["ex2.py"]
    wrong = right.replace(b"np.r_[0, theta[1:]]", b"theta")
    download = tmp_path / "class.zip"
    download.write_bytes(zipped({"right_1_1_ex2.py": right, "wrong_2_2_ex2.py": wrong}))
    graded = api.grade(download, "ex2", output=tmp_path / "graded", trusted=True, jobs=1)
    assert [student.score for student in graded.students] == [100, 70]
    assert (tmp_path / "graded/index.html").is_file()
