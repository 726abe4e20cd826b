"""Octave's packages in what is recorded, reused and packed."""

import json
import zipfile

import pytest

from pyported.api import check
from pyported.assignments import Assignment, Case, Function, Part
from pyported.check import Checker, Submission
from pyported.course.names import open_assignment
from pyported.errors import AssignmentError
from pyported.grade.gradescope import build_bundle
from pyported.grade.sources import fingerprint
from pyported.grade.worker import GradingSettings
from pyported.runners import octave_packages
from pyported.runners.octave_packages import OctavePackage


@pytest.fixture
def pretend(monkeypatch, tmp_path):
    """Make it seem that only these versions of packages are installed."""

    def install(**versions):
        packages = {}
        for name, version in versions.items():
            folder = tmp_path / f"{name}-{version}"
            folder.mkdir(exist_ok=True)
            packages[name] = OctavePackage(name, version, folder, frozenset())
        monkeypatch.setattr(octave_packages, "_installed_in", lambda _: packages)

    return install


def test_an_answer_that_needs_a_package_passes_and_its_version_is_recorded(tmp_path):
    answer = tmp_path / "sigmoid.m"
    answer.write_text("function g = sigmoid(z)\ng = 1 ./ (1 + exp(-z)) * normcdf(0) * 2;\nend\n")
    result = check(answer, "ex2")
    assert result.score == 5
    assert result.versions["octave-statistics"][0].isdigit()


def test_doctor_names_what_to_install(cli, pretend):
    pretend(signal="1.0", control="2.0", optim="3.0")
    finding = json.loads(cli("doctor", "--json").stdout)["Toolboxes"]
    assert not finding["ok"]
    assert "apt-get install octave-statistics octave-image`" in finding["message"]


def test_another_version_changes_what_is_reused_and_packed(pretend, tmp_path):
    assignment = open_assignment("ex2")
    fingerprints = set()
    for versions in {}, {"signal": "1.0"}, {"signal": "1.1"}:
        pretend(**versions)
        fingerprints.add(fingerprint(assignment, GradingSettings(assignment.folder, None), []))
    assert len(fingerprints) == 3
    with zipfile.ZipFile(build_bundle(assignment, tmp_path / "bundle.zip")) as bundle:
        assert bundle.read("octave-packages.txt") == b"signal 1.1\n"


@pytest.mark.parametrize(
    ("file", "code", "ending"),
    [
        ("f.m", "function y = f(x)\ny = qammod(x, 4);", "-forge communications` in another."),
        ("f.py", "def f(x):\n import absent", "Install its package in pyported's environment."),
        ("f.m", "function y = f(x)\ny = sigma + x;", "Correct the solution, or the cases."),
    ],
)
def test_a_solution_that_lacks_a_package_is_not_called_wrong(runner, tmp_path, file, code, ending):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / file).write_text(code)
    function = Function("y = f(x)", lambda rng: [Case(1.0)], [Part("F", 1)])
    with pytest.raises(AssignmentError) as raised:
        checker = Checker(Assignment(2, "a", [function], folder=tmp_path), runner)
        checker.check(Submission({"f.m": b"function y = f(x)\ny = x;"}))
    assert str(raised.value).endswith(ending)
