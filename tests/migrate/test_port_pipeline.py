"""``verify``: ports with the mistakes that people report, and right ones in each convention."""

import json
import re
import runpy

import numpy as np
import pytest
import scipy.io
from click.testing import CliRunner

from pyported.cli import main
from pyported.errors import InputError
from pyported.migrate.harness.recorded import read_recordings
from tests.migrate.folders import verify, write

X = "[1 1; 1 2; 1 4]"
LINEAR = "J = NAME(X, y, t)\nJ = sum((X * t - y) .^ 2) / (2 * rows(X));"
LINEAR_CALL = f"NAME({X}, [1; 3; 4], [0.5; 1])"
LOGISTIC = """J = NAME(t, X, y)
h = 1 ./ (1 + exp(-X * t));
J = mean(-y .* log(h) - (1 - y) .* log(1 - h)) + sum(t(2:end) .^ 2) / rows(X);"""
LOGISTIC_CALL = f"NAME([0.5; -0.25], {X}, [1; 0; 1])"
LOGISTIC_PORT = """(t, X, y):
    h = 1 / (1 + np.exp(-X @ t))
    J = np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))
    return J + np.sum(t[1:] ** 2) / len(X)"""
FIT = """x = [30; 45; 60; 75; 90; 100];
y = [0; 0; 1; 0; 1; 1];
h = @(t) 1 ./ (1 + exp(-t(1) - t(2) * x));
theta = fminunc(@(t) mean(-y .* log(h(t)) - (1 - y) .* log(1 - h(t))), [0; 0]);
"""
FIT_PORT = """import numpy as np
from scipy.optimize import minimize
x = np.array([30, 45, 60, 75, 90, 100.0])
y = np.array([0, 0, 1, 0, 1, 1.0])
def cost(t):
    h = 1 / (1 + np.exp(-t[0] - t[1] * x))
    return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))
theta = minimize(cost, np.zeros(2), method="Nelder-Mead").x
"""
LABELS = "load('labels.mat');\ntotal = sum(-y);\n"
LABELS_PORT = """from scipy.io import loadmat
y = loadmat("labels.mat")["y"].astype(float)
total = (-y).sum()
"""

# The original, a call of it, a right port, and the edit that makes the port wrong.
FUNCTIONS = {
    "broadcast": (
        LINEAR,
        LINEAR_CALL,
        "(X, y, t):\n    return np.sum((X @ t - y) ** 2) / (2 * len(X))",
        ("X @ t - y", "(X @ t).reshape(-1, 1) - y.ravel()"),
    ),
    "star": (
        LINEAR,
        "NAME([1 1; 1 2], [2; 3], [1; 2])",
        "(X, y, t):\n    return np.sum((X @ t - y) ** 2) / (2 * len(X))",
        ("X @ t", "X * t"),
    ),
    "inPlace": (LOGISTIC, LOGISTIC_CALL, None, ("    return", "    t[0] = 0\n    return")),
    "intercept": (LOGISTIC, LOGISTIC_CALL, None, ("t[1:]", "t")),
    "epsilon": (LOGISTIC, LOGISTIC_CALL, None, ("log(h)", "log(h + 1e-5)")),
    "unsquared": (LOGISTIC, LOGISTIC_CALL, None, ("np.sum(t[1:] ** 2)", "np.linalg.norm(t[1:])")),
    "descent": (
        "t = NAME(X, y, t)\nt = t - 0.1 * X' * (X * t - y) / rows(X);",
        LINEAR_CALL,
        """(X, y, t):
    new = t.copy()
    for j in range(len(t)):
        new[j] -= 0.1 * X[:, j] @ (X @ t - y) / len(X)
    return new""",
        ("X @ t", "X @ new"),
    ),
    "overflow": (
        "J = NAME(t, X, y)\nz = X * t;\nJ = mean(log1p(exp(-abs(z))) + max(z, 0) - y .* z);",
        "NAME([0; 40], [1 1; 1 -1], [0; 1])",
        "(t, X, y):\n    z = X @ t\n    return np.mean(np.logaddexp(0, z) - y * z)",
        ("np.logaddexp(0, z)", "-np.log(1 - 1 / (1 + np.exp(-z)))"),
    ),
    "deviation": (
        "s = NAME(A)\ns = std(A, 0, 1);",
        "NAME([1 10; 2 30; 6 20])",
        "(A):\n    return A.std(axis=0, ddof=min(1, len(A) - 1))",
        ("min(1, len(A) - 1)", "0"),
    ),
    "unroll": (
        "v = NAME(A)\nv = A(:);",
        "NAME([1 2 3; 4 5 6])",
        "(A):\n    return A.ravel(order='F')",
        ("order='F'", ""),
    ),
    "label": (
        "p = NAME(S)\n[~, p] = max(S, [], 2);",
        "NAME([0.1 0.2 0.7; 0.6 0.3 0.1])",
        "(S):\n    return np.nanargmax(S, axis=1) + 1",
        (" + 1", ""),
    ),
    "flattened": (
        "s = NAME(A)\ns = std(A, 0, 1);",
        "NAME([1 10; 2 30; 6 20])",
        "(A):\n    return A.std(axis=0, ddof=min(1, len(A) - 1))",
        ("axis=0, ", ""),
    ),
    "truncated": (
        "y = NAME(x)\ny = x / 97;",
        "NAME([1.5 2 4])",
        "(x):\n    y = np.zeros(len(x))\n    y[:] = x / 97\n    return y",
        ("np.zeros(len(x))", "np.zeros_like(x)"),
    ),
    "singular": (
        "B = NAME(A)\n[U, S, V] = svd(A, 'econ');\nB = V * S * U';",
        "NAME([3 1; 2 4])",
        "(A):\n    U, s, V = np.linalg.svd(A, full_matrices=False)\n    return V.T * s @ U.T",
        ("V.T", "V"),
    ),
}
SCRIPTS = {
    "stuck": (FIT, FIT_PORT, ('"Nelder-Mead"', '"L-BFGS-B"')),
    "unfinished": (FIT, FIT_PORT, ('"Nelder-Mead"', '"Nelder-Mead", options={"maxiter": 5}')),
    "column": (FIT, FIT_PORT, ("np.zeros(2)", "np.zeros((2, 1))")),
    "pair": (FIT, FIT_PORT, ("    return np.mean", "    return t, np.mean")),
    "wrapped": (LABELS, LABELS_PORT, (".astype(float)", ".astype('uint8')")),
}
# These are also run without their edit.
RIGHT = ["intercept", "unroll", "stuck"]


@pytest.fixture(scope="module")
def traps(runner, tmp_path_factory):
    """Each wrong port and, named with `Right`, a few right ones."""
    folder = tmp_path_factory.mktemp("traps")
    octave, python, calls = {}, {"port.py": "import numpy as np\n"}, []
    for name, (original, call, right, edit) in FUNCTIONS.items():
        ports = {name: (right or LOGISTIC_PORT).replace(*edit)}
        if name in RIGHT:
            ports[f"{name}Right"] = right or LOGISTIC_PORT
        for each, port in ports.items():
            octave[f"{each}.m"] = f"function {original.replace('NAME', each)}\nend\n"
            python["port.py"] += f"def {each}{port}\n"
            calls.append(call.replace("NAME", each))
    for name, (original, right, edit) in SCRIPTS.items():
        octave[f"{name}.m"], python[f"{name}.py"] = original, right.replace(*edit)
        if name in RIGHT:
            octave[f"{name}Right.m"], python[f"{name}Right.py"] = original, right
    (folder / "octave").mkdir()
    scipy.io.savemat(folder / "octave/labels.mat", {"y": np.array([1.0, 0, 1])})
    return verify(runner, folder, octave, python, calls=calls)


def line_at_fault(file):
    return file.file.read_text().split("\n")[file.line - 1]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_wrong_function_differs_on_a_small_input_at_its_line(traps, name):
    *_, right, edit = FUNCTIONS[name]
    right, file = right or LOGISTIC_PORT, traps[name]
    assert file.status == "differs", file.reason
    assert line_at_fault(file) in set(right.replace(*edit).split("\n")) - set(right.split("\n"))
    numbers = re.findall(r"[\d.]+", file.input)
    assert len(numbers) <= 9 and max(map(len, numbers)) <= 3, file.input


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_wrong_script_differs_at_its_line(traps, name):
    assert traps[name].status == "differs", traps[name].reason
    assert ("loadmat(" if name == "wrapped" else "minimize(") in line_at_fault(traps[name])


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_port_is_verified(traps, name):
    assert traps[f"{name}Right"].status == "verified", traps[f"{name}Right"]


@pytest.fixture(scope="module")
def others(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("others")
    cell = {"cell_type": "code", "source": "def sum_of_squares(v):\n    return (v.T @ v)[0, 0]"}
    octave = {
        "sumOfSquares.m": "function s = sumOfSquares(v)\ns = v' * v;\nend",
        "tax.m": "function t = tax(x)\nt = x / 10;\nif x >= 2000\nt = 500;\nend\nend",
        "hidden.m": "function t = hidden(x)\nt = x;\nif x ^ 2 == 7569\nt = 0;\nend\nend",
        "twice.m": "function y = twice(f, x)\ny = eval(['f(' 'f(x))']);\nend",
        "apply.m": "function y = apply(f, x)\ny = f(f(x));\nend",
        "repeated.m": "function x = repeated(f, x, n)\nfor k = 1:n, x = f(x); end\nend",
        "short.m": "function x = short(f, x, n)\nfor k = 1:n, x = f(x); end\nend",
        "parsed.m": "function y = parsed(x)\ny = eval(['x' '+1']);\nend",
        "noise.m": "function y = noise(x)\ny = x + rand();\nend",
        "absent.m": "function y = absent(x)\ny = x;\nend",
        "leaning.m": "function y = leaning(x)\ny = absent(x) + 1;\nend",
        "gain.m": "function y = gain(x)\ny = 3 * (x + 1);\nend",
        "quiet.m": "a = 1;\n",
        "steps.m": "function y = steps(x)\na = x / 2;\nbigSum = sind(a);\ny = bigSum;\nend",
        "ridge.m": "function t = ridge(y, a)\nt = fminunc(@(t) cosh(y) + a * (t - y) ^ 2, 0);\nend",
        "chain.m": "a = 30;\nb = sind(a);\nc = b * 2;\n",
    }
    python = {
        "week/work.ipynb": json.dumps({"nbformat": 4, "cells": [cell]}),
        "quiet.py": "b = 2\n",
        "chain.py": "import math\na = 30\nb = math.sin(a)\nc = b * 2\n",
        "rest.py": """import numpy as np
def tax(x): return x / 10
def hidden(x): return x
def leaning(x): return absent(x) + 1
def twice(f, x): return f(f(x))
def apply(f, x): return f(f(x))
def parsed(x): return x + 1
def repeated(f, x, n):
    for _ in range(n): x = f(x)
    return x
def short(f, x, n):
    for _ in range(1, n):
        x = f(x)
    return x
def gain(x):
    more = x - 1
    return 3 * more
def steps(x):
    a = x / 2
    big_sum = np.sin(a)
    y = big_sum
    return y
from scipy.optimize import minimize
def ridge(y, a):
    return minimize(lambda t: np.cosh(y) + a * (t[0] - y) ** 2, [0.0], bounds=[(-50, 50)]).x
def noise(x): return x + np.random.default_rng().random()
open("left.txt", "w").write("the rest of the file never runs")
""",
    }
    calls = ["sumOfSquares([1.5; 2; 3])", "tax(20.5)", "hidden(0.5)", "parsed(0.5)", "noise(0.5)"]
    calls += [
        "ridge(1.5, 0.5)",
        "steps(60)",
        "repeated(@(x) x / 2 + 1, 0.5, 3)",
        "short(@(x) x / 2 + 1, 0.5, 3)",
        "twice(@(x) x ^ 2 + 1, 0.5)",
        "apply(@(x) x ^ 2 + 1, 0.5)",
    ]
    return folder, verify(runner, folder, octave, python, calls=calls)


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("sumOfSquares", "verified", "equal"),
        ("parsed", "verified", "equal"),  # which the translator refuses
        ("apply", "verified", "equal"),
        ("leaning", "verified", "equal"),  # which is lent a translation of its helper
        ("twice", "verified", "equal"),
        ("repeated", "verified", "equal"),  # which takes a handle and a count
        ("ridge", "verified", "equal"),
        ("tax", "differs", "t is 500 in Octave"),
        ("hidden", "unchecked", "line 4 of the original never ran"),
        ("noise", "unchecked", "random numbers"),
        ("absent", "unchecked", "no function named absent"),
        ("quiet", "unchecked", "nothing that can be compared"),
    ],
)
def test_verdicts(others, name, status, reason):
    file = others[1][name]
    assert (file.status, reason in file.reason) == (status, True), file.reason


def test_a_cost_with_no_minimum_is_noted(others):
    assert any("breaks down with a negative" in each.message for each in others[1]["ridge"].notes)


@pytest.mark.parametrize(("name", "line"), [("gain", "more = x - 1"), ("short", "range(1, n)")])
def test_a_difference_has_the_line_that_mends_it(others, name, line):
    file = others[1][name]
    assert line in line_at_fault(file)
    assert "one change makes it equal" in file.notes[0].message


@pytest.mark.parametrize("name", ["steps", "chain"])
def test_a_difference_that_no_edit_mends_has_its_first_wrong_variable(others, name):
    file = others[1][name]
    assert "sin(a)" in line_at_fault(file)
    assert "the first variable that differs" in file.notes[0].message


def test_the_tests_follow_edits_and_the_port_is_only_read(others):
    folder, files = others
    out, port = folder / "out", folder / "python"
    assert files["sumOfSquares"].notes[0].message == "it was called with v as 2-D"
    tests = runpy.run_path(str(out / "test_port.py"))
    for name in ("sumOfSquares", "apply", "parsed", "leaning"):
        tests[f"test_{name}"](read_recordings(out, name)[0])
    assert {path.stem for path in port.rglob("*.*")} == {"work", "quiet", "chain", "rest"}
    assert not list(port.rglob("__pycache__"))
    write(port, {"rest.py": "def parsed(x): return x + 2"})
    with pytest.raises(AssertionError):
        tests["test_parsed"](read_recordings(out, "parsed")[0])


def test_an_assignments_conventions_are_accepted(runner, tmp_path):
    original = """function idx = findClosestCentroids(X, centroids)
idx = zeros(rows(X), 1);
for i = 1:rows(X)
  [~, idx(i)] = min(sum((centroids - X(i, :)) .^ 2, 2));
end
end"""
    port = """import numpy as np
def find_closest_centroids(X, centroids):
    distances = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return np.where(np.isnan(distances), np.inf, distances).argmin(axis=1)
"""
    files = verify(runner, tmp_path, {"findClosestCentroids.m": original}, {"a.py": port}, "ex7")
    [file] = files.values()
    assert file.status == "verified", file
    assert "counted from 0" in file.notes[0].message


@pytest.mark.parametrize(
    ("call", "message"),
    [("g(1)", "names no function"), ("f(1", "cannot be read"), ("f(nope)", "'nope' undefined")],
)
def test_a_bad_call_is_refused(runner, tmp_path, call, message):
    files = {"f.m": "function y = f(x)\ny = x;\nend"}, {"f.py": "def f(x): return x"}
    with pytest.raises(InputError, match=message):
        verify(runner, tmp_path, *files, calls=[call])


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"f.m": "function y = f(x)\ny = 2 * x;\nend", "p/f.py": "f = lambda x: x + 2"})
    result = CliRunner().invoke(main, ["verify", "f.m", "p", "--call", "f(2)", "--json"])
    [function] = json.loads(result.stdout)["functions"]
    assert (result.exit_code, function["status"], function["file"]) == (1, "differs", "p/f.py")
    assert "Verification of f.m" in (tmp_path / "verification/report.html").read_text()
