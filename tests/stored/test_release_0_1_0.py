"""What release 0.1.0 wrote must open in every later release.

The zip holds that release's own output, byte for byte: never make it again to pass a test.
``hw1``, ``handout`` and ``graded`` come from ``init``, ``pack`` and ``grade`` on the tutorial's
files, and ``migrated`` from ``migrate`` on a script and three functions.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.grade.classes import grades

pytestmark = pytest.mark.usefixtures("warm_workers")

SCORES = {"student-01": 30, "student-02": 30, "student-03": 20, "student-04": 0}


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    with ZipFile(Path(__file__).with_name("release-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def run_recorded_tests():
    command = [sys.executable, "-m", "pytest", "-q", "migrated"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_an_assignment_is_still_valid_and_still_packs(cli):
    assert cli("validate", "hw1").exit_code == 0
    assert cli("pack", "hw1", "-o", "handout").exit_code == 0


@pytest.mark.parametrize("student", ["student-02", "student-03"])
def test_a_handout_gives_the_same_scores(cli, student):
    checked = cli("check", f"class/{student}", "-a", "handout/samples", "--json")
    assert json.loads(checked.stdout)["score"] == SCORES[student]


def test_grading_again_into_a_graded_folder_gives_the_same_scores(cli):
    before = grades(Path("graded"))
    assert cli("grade", "class", "-a", "hw1", "-o", "graded", "-j", 1).exit_code == 0
    for rows in (before, grades(Path("graded"))):
        assert {student: float(row["score"]) for student, row in rows.items()} == SCORES


def test_a_late_batch_joins_a_graded_folder(cli):
    feedback = Path("graded/feedback/student-03.txt").read_text()
    shutil.copytree("class/student-01", "late/student-05")
    shutil.copytree("class/student-01", "late/student-04")
    joined = SCORES | {"student-04": 30, "student-05": 30}
    for source in "late", "class":  # the first download again brings no old work back
        assert cli("grade", source, "-a", "hw1", "-o", "graded", "-j", 1).exit_code == 0
        assert {key: float(row["score"]) for key, row in grades(Path("graded")).items()} == joined
        assert "gaussSeidel" in Path("graded/students/student-03.html").read_text()
        if source == "late":
            assert Path("graded/feedback/student-03.txt").read_text() == feedback


def test_a_graded_folder_refuses_another_assignment(cli):
    run = cli("grade", "class", "-a", "ex2", "-o", "graded")
    assert (run.exit_code, "another assignment, hw1" in run.stderr) == (2, True)


def test_migrated_code_passes_its_recorded_tests():
    tests = run_recorded_tests()
    assert tests.returncode == 0, tests.stdout
    assert "36 passed" in tests.stdout


def test_recorded_tests_still_catch_a_wrong_edit():
    module = Path("migrated/twoPointMean.py")
    module.write_text(module.read_text().replace("/ 2", "/ 3"))
    assert "FAILED migrated/test_migration.py::test_twoPointMean" in run_recorded_tests().stdout


def test_migrating_again_keeps_an_edited_module_and_replaces_the_others(cli):
    source = Path("source")
    source.mkdir()
    (source / "twoPointMean.m").write_text("function m = twoPointMean(a, b)\nm = (a + b) / 2;\n")
    (source / "lab.m").write_text("middle = twoPointMean(1, 4);\n")
    module = Path("migrated/twoPointMean.py")
    module.write_text(edited := "def twoPointMean(a, b):\n    return 0.5 * (a + b)\n")
    assert cli("migrate", source, "-o", "migrated").exit_code == 0
    assert module.read_text() == edited and "middle" in Path("migrated/lab.py").read_text()
