"""``pyported fit``, through the command line."""

import json
import re
import resource
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import savemat
from scipy.io.matlab import MatlabObject
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

from pyported import costFunctionReg, load, mapFeature
from pyported.fit import crosscheck
from pyported.runners import Program

DATA = Path(__file__).parents[2] / "examples/data"
SENSORS, GROWTH = DATA / "sensors.csv", DATA / "growth.csv"
THREE_LAMBDAS = ("--lambda", 0, "--lambda", 1, "--lambda", 100)


@pytest.fixture
def fit(cli):
    def run(*args, status=0):
        result = cli("fit", *args, "--json")
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    return run


@pytest.fixture
def table(tmp_path):
    def save(*columns, header=""):
        path = tmp_path / "table.csv"
        np.savetxt(path, np.column_stack(columns), delimiter=",", header=header, comments="")
        return path

    return save


@pytest.fixture
def three_features(table):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 3)) * [1, 30, 0.1] + [0, 100, 0]
    return table(X, X[:, 0] * X[:, 2] + rng.normal(size=60))


def test_the_example_data_is_what_its_script_writes(tmp_path):
    runpy.run_path(DATA / "generate.py")["main"](tmp_path)
    for file in (SENSORS, GROWTH):
        assert (tmp_path / file.name).read_text() == file.read_text()


@pytest.mark.parametrize("solver", ["fminunc", "gd"])
def test_logistic_theta_is_scikit_learns_on_mapfeatures_columns(fit, solver):
    [found] = fit(SENSORS, "--degree", 6, "--lambda", 1, "--solver", solver)["fits"]
    u, v, y = load(SENSORS).T
    X = mapFeature(u, v)
    model = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X[:, 1:], y)
    assert_allclose(found["theta"], [*model.intercept_, *model.coef_[0]], atol=1e-4)
    assert_allclose(found["cost"], costFunctionReg(found["theta"], X, y, 1)[0], rtol=1e-13)
    assert found["accuracy"] == model.score(X[:, 1:], y)


@pytest.mark.parametrize("solver", ["fminunc", "normal", "gd"])
def test_linear_theta_is_ridges_with_three_badly_scaled_features(fit, three_features, solver):
    summary = fit(three_features, "--degree", 2, "--lambda", 3, "--solver", solver)
    data = load(three_features)
    X = PolynomialFeatures(2, include_bias=False).fit_transform(data[:, :3])
    model = Ridge(3, solver="svd").fit(X, data[:, 3])
    assert_allclose(summary["fits"][0]["theta"], [model.intercept_, *model.coef_], rtol=2e-3)
    assert summary["terms"][4:7] == ["x1^2", "x1*x2", "x1*x3"]
    assert "accuracy" not in summary["fits"][0]


def test_several_lambdas_are_judged_on_held_out_rows_and_fitted_to_all(fit):
    fits = fit(SENSORS, "--degree", 6, *THREE_LAMBDAS)["fits"]
    assert [each["verdict"] for each in fits] == ["overfit", "just right", "underfit"]
    assert fits[1]["theta"] == fit(SENSORS, "--degree", 6, "--lambda", 1)["fits"][0]["theta"]


def test_a_fold_whose_classes_separate_leaves_no_held_out_accuracy(fit):
    fits = fit(SENSORS, "--degree", 6, *THREE_LAMBDAS)["fits"]
    assert ["held_out_accuracy" in each for each in fits] == [False, True, True]
    assert "no held-out accuracy" in fits[0]["notes"][0]
    assert "held_out_accuracy" in fit(SENSORS, "--degree", 2, *THREE_LAMBDAS)["fits"][0]


def test_the_best_at_an_end_of_the_range_is_not_called_just_right(fit):
    fits = fit(GROWTH, "--lambda", 50, "--lambda", 50.1, "--lambda", 1e6)["fits"]
    assert [each["verdict"] for each in fits] == ["best of these", "about as good", "underfit"]


def test_held_out_error_of_five_rows_is_leave_one_out(fit, table):
    x, y = np.arange(5.0), np.array([1.0, 3, 2, 7, 4])
    errors = [np.polyval(np.polyfit(x[x != i], y[x != i], 1), i) - y[i] for i in range(5)]
    found = fit(table(x, y), *THREE_LAMBDAS)["fits"][0]
    assert_allclose(found["held_out_error"], np.mean(np.square(errors)) / 2)


def test_the_courses_validation_curve_from_its_own_validation_set(fit, course_data):
    path = course_data / "ex5/ex5data1.mat"
    fits = fit(path, "--degree", 8, "--normalize", "--lambda", 0, "--lambda", 3)["fits"]
    assert_allclose([each["held_out_error"] for each in fits], [53.8814, 3.822907], rtol=1e-6)
    assert_allclose(fits[1]["cost"], 15.86768820299744, rtol=1e-10)


def test_a_large_offset_in_y_loses_nothing(fit, table):
    x = np.linspace(-1, 1, 30)
    [found] = fit(table(x, 1e9 + 2 * x - x**3), "--degree", 6)["fits"]
    assert_allclose(found["theta"], [1e9, 2, 0, -1, 0, 0, 0], atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        (([1, 2, 3, 4], [0, 0, 1, 1]), "set apart exactly"),
        (([0, 0, 0, 0, 1, 1], [0, 1, 0, 1, 1, 1]), "set apart exactly"),
        (([1, 2, 3, 4], [1, 2, 3, 4], [2, 3, 5, 6]), "Only 2 of the 3 terms"),
    ],
)
def test_a_theta_that_is_one_of_many_is_said_to_be(fit, table, columns, note):
    free, penalised = fit(table(*columns), "--lambda", 0, "--lambda", 1)["fits"]
    assert not free["unique"]
    assert note in free["notes"][0]
    assert (penalised["unique"], penalised["notes"]) == (True, [])


def test_descent_that_stops_short_says_so_and_fails(fit):
    [found] = fit(GROWTH, "--degree", 8, "--solver", "gd", "--iterations", 50, status=1)["fits"]
    assert (found["converged"], found["iterations"]) == (False, 50)
    assert "above its minimum" in found["notes"][0]


@pytest.mark.parity
def test_the_courses_fit_in_both_languages(cli, course_data):
    path = course_data / "ex2/ex2data2.txt"
    result = cli("fit", path, "--degree", 6, "--lambda", 1, "--cross-check")
    rows = [line.split()[:3] for line in result.stdout.splitlines()]
    assert ["cost", "0.529003", "0.529003"] in rows
    assert ["accuracy", "83.05%", "83.05%"] in rows
    assert result.exit_code == 0


@pytest.mark.parity
@pytest.mark.parametrize(
    "options", [("--solver", "normal"), ("--solver", "gd", "--normalize"), ("--lambda", 0)]
)
def test_each_solver_agrees_with_octave(fit, three_features, options):
    for found in fit(three_features, "--degree", 2, "--lambda", 2, *options, "--cross-check")[
        "fits"
    ]:
        assert found["octave"]["agrees"]
        assert_allclose(found["octave"]["theta"], found["theta"], rtol=1e-4)


def test_the_cross_check_catches_a_penalised_intercept(fit, monkeypatch):
    files = dict(crosscheck._program().files)
    for name, line in (
        ("fitInOctave.m", b"lambda(1) = 0;"),
        ("costFunctionReg.m", b"shrink(1) = 0;"),
    ):
        assert line in files[name]
        files[name] = files[name].replace(line, b"")
    monkeypatch.setattr(crosscheck, "_program", lambda: Program("octave", files))
    [found] = fit(SENSORS, "--degree", 2, "--lambda", 1, "--cross-check", status=1)["fits"]
    assert not found["octave"]["agrees"]


def test_only_the_cross_check_needs_octave(cli, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "/no/such/octave")
    assert cli("fit", GROWTH).exit_code == 0
    result = cli("fit", GROWTH, "--cross-check")
    assert result.exit_code == 2
    assert "Install it with" in result.stderr


def test_a_plot_never_replaces_a_file_unasked(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fit.png").write_text("mine")
    result = cli("fit", SENSORS, "--plot")
    assert (result.exit_code, Path("fit.png").read_text()) == (2, "mine")
    assert cli("fit", SENSORS, "--force", "--plot").exit_code == 0
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("before", [{}, {"fit.png": b"the old picture"}])
def test_a_full_disk_leaves_no_cut_picture(cli, tmp_path, monkeypatch, before):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pyported.cli.fit.render", lambda *_: bytes(10**6 + 1))
    for name, data in before.items():
        Path(name).write_bytes(data)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, limits[1]))
    try:
        result = cli("fit", SENSORS, "--force", "--plot")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.exit_code == 2
    assert "fit.png" in result.output
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_what_is_left_out_of_the_file_is_said(cli, fit, table):
    path = table([0, 1, 2, 3], [5, 1, 4, 2], [1.5, 2, 3, 9], header=",x,y")
    assert "Note: the first column has no name and numbers the rows" in cli("fit", path).output
    years = fit(table([2001, 2002, 2003], [1.5, 2, 3], header=",y"))
    assert years["features"] == ["x"]
    assert "was kept" in years["notes"][0]


def test_an_object_among_the_variables_stops_only_a_fit_that_needs_it(cli, fit, tmp_path):
    odd = MatlabObject(np.array([[(1,)]], [("a", object)]), "thing")
    savemat(tmp_path / "a.mat", {"X": [1, 2, 4], "model": odd, "y": [1.5, 2, 3]})
    assert "model cannot be read" in fit(tmp_path / "a.mat")["notes"][0]
    savemat(tmp_path / "a.mat", {"X": odd, "y": np.eye(2)})
    assert "X cannot be read" in cli("fit", tmp_path / "a.mat").output


@pytest.mark.parametrize(
    ("features", "classes", "label"),
    [
        (1, False, r"$\bad{$"),
        (2, True, r"$\bad{$"),
        (2, False, "predicted target"),
        (3, True, "predicted probability that target = 1"),
    ],
)
def test_each_kind_of_panel_keeps_names_as_text(fit, table, tmp_path, features, classes, label):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, features)), rng.normal(size=20)
    header = ",".join([*[r"$\bad{$", "b", "c"][:features], "target"])
    path = table(X, y > 0 if classes else y, header=header)
    fit(path, "--lambda", 1, "--lambda", 2, "--plot", tmp_path / "plot.svg")
    drawing = (tmp_path / "plot.svg").read_text()
    assert drawing.count("<!-- λ = ") == 2
    assert f"<!-- {label} -->" in drawing


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        ("1,2\n3,NaN\n4,5", (), "line 2 holds nan"),
        ("1\n2\n3", (), "has one column"),
        ("1,2", (), "one example"),
        ("1,1\n2,1\n3,1", (), "both classes must occur"),
        ("1,1\n2,2\n3,1", (), "write them as 0 and 1"),
        ("1,0\n2,1\n3,2", ("--model", "logistic"), "must be 0 or 1 .* holds 2"),
        ("1,0\n2,1\n3,0", ("--solver", "normal"), "only linear models"),
        ("1,0\n2,1\n3,5", ("--lambda", -1), "0 or more"),
        ("1,0\n2,1\n3,5", ("--lambda", "nan"), "finite"),
        ("1,0\n2,1\n3,5", ("--alpha", 1), "need --solver gd"),
        ("1,0\n2,1\n3,5", ("--solver", "gd", "--alpha", 9), "--alpha 9. Lower it, .* use 1$"),
        ("1,0\n2,1\n3,5", ("--degree", 10**9), "limit of 5,000 terms"),
        ("1,0\n2,1\n3,5", ("--degree", 900), "powers exceed"),
        ("1,0\n2,1\n3,5", ("--plot", "out.docx"), "must end in .png"),
        ("\n".join(f"{2000 + i},{i % 7}" for i in range(20)), ("--degree", 8), "too alike"),
        ({"A": np.eye(2), "B": np.eye(2)}, (), "must hold X and y"),
        ({"X": np.eye(3), "y": np.ones(2)}, (), "each of the 3 rows"),
        ({"X": "text", "y": np.ones(2)}, (), "X is not a matrix"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_the_cause(cli, tmp_path, contents, options, message):
    path = tmp_path / "data.mat"
    savemat(path, contents) if isinstance(contents, dict) else path.write_text(contents)
    result = cli("fit", path, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert re.search(message, result.stderr), result.stderr


@pytest.mark.parametrize("data", [SENSORS, GROWTH])
def test_a_small_fit_does_not_wait_for_scipy(data):
    command = [sys.executable, "-Ximporttime", "-m", "pyported", "fit", data, "--degree=3"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports
    assert "scipy" not in imports


def test_wide_characters_line_up(cli, tmp_path):
    (tmp_path / "房 价.csv").write_text("面积,价格\n1,3\n2,5\n4,9\n", encoding="utf-8")
    assert "\n1        1.00000\n面积     2.00000\n" in cli("fit", tmp_path / "房 价.csv").stdout


def test_a_plot_borrows_a_font_for_characters_that_its_own_lacks(cli, table, tmp_path):
    # Matplotlib ships a font with this letter, so the test needs none to be installed.
    data = table([1, 2, 4], [3, 5, 9], header="\N{MATHEMATICAL ITALIC SMALL A},y")
    assert cli("fit", data, "--plot", tmp_path / "fit.svg").exit_code == 0
    assert "LastResort" not in (tmp_path / "fit.svg").read_text(encoding="utf-8")
