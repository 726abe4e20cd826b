import json
import subprocess
import sys

import nbformat
import pytest

from tests.migrate.folders import write

pytestmark = pytest.mark.usefixtures("warm_workers")

COST = """function [J, grad] = costFunctionReg(theta, X, y, lambda)
%COSTFUNCTIONREG Penalised logistic cost <b>and</b> gradient
m = length(y);
J = 0;
grad = zeros(size(theta));

% ====================== YOUR CODE HERE ======================
% Instructions: leave the first parameter unpenalised.

h = sigmoid(X * theta);
rest = [0; theta(2:end)];  % the secret step
J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * sum(rest .^ 2);
grad = (X' * (h - y) + lambda * rest) / m;

% =============================================================
end
"""
SIGMOID = "function g = sigmoid(z)\n% Función logística\ng = 1 ./ (1 + exp(-z));\nend\n"
FILES = {
    "sigmoid.m": SIGMOID.encode("latin-1"),
    "costFunctionReg.m": COST.replace("\n", "\r\n"),
    "demo.m": """%% Demo

%% Data
% Three *examples*.
X = load('points.txt');
plot(X(:, 1), X(:, 2));
%% Cost
J = costFunctionReg([0.1; 0.2], X, [1; 0; 1], 1);
hold on; plot(1, J, 'o');
""",
    "points.txt": "1 0.5\n1 -2\n1 3\n",
}


def run_module(folder, *command):
    return subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def migrated(cli, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("ex2"), FILES)
    options = ["-a", "ex2", "--starter", "--notebook", "--json"]
    result = cli("migrate", folder, "-o", folder / "out", *options)
    assert result.exit_code == 0, result.output
    return folder / "out", json.loads(result.stdout)


def test_json_names_each_file(migrated):
    out, document = migrated
    found = [
        (e["name"], e["status"], e["file"]) for e in document["functions"] + document["scripts"]
    ]
    assert found == [
        ("costFunctionReg", "verified", str(out / "costFunctionReg.py")),
        ("sigmoid", "verified", str(out / "sigmoid.py")),
        ("demo", "verified", str(out / "demo.ipynb")),
    ]
    assert "Función logística" in (out / "sigmoid.py").read_text(encoding="utf-8")


def test_the_python_earns_full_marks_and_its_starter_none(cli, migrated, tmp_path):
    for version, status in ("starter", "not_attempted"), ("", "pass"):
        names = ["sigmoid.py", "costFunctionReg.py"]
        names += [] if version else ["octave_helpers.py"]  # students need not hand it in
        write(tmp_path, {name: (migrated[0] / version / name).read_bytes() for name in names})
        parts = json.loads(cli("check", tmp_path, "-a", "ex2", "--json").stdout)["parts"]
        assert {part["status"] for part in parts if f"{part['function']}.py" in names} == {status}


def test_a_starter_keeps_the_instructions_and_nothing_of_the_solution(migrated):
    cost = (migrated[0] / "starter/costFunctionReg.py").read_text()
    assert "leave the first parameter unpenalised" in cost
    assert "# Arrays in 1-D: theta, y. In 2-D: X.\ndef costFunctionReg(" in cost
    assert "secret" not in cost and "octave_helpers" not in cost
    assert "log(" not in cost
    assert "exp" not in (migrated[0] / "starter/sigmoid.py").read_text(encoding="utf-8")


def test_the_output_has_no_undefined_name(migrated):
    options = "--select", "F811,F82", "--isolated", "--no-cache"
    done = run_module(migrated[0], "ruff", "check", *options)
    assert done.returncode == 0, done.stdout


def test_the_notebook_has_a_cell_for_each_section(migrated):
    notebook = nbformat.read(migrated[0] / "demo.ipynb", as_version=4)
    nbformat.validate(notebook)
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    assert prose == ["# Demo", "## Data\n\nThree \\*examples\\*.", "## Cost"]
    assert notebook.cells[-1].source.endswith("plt.gcf()")


def test_the_generated_tests_pass_until_the_python_is_broken(migrated, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "/no/octave")
    out, command = migrated[0], ["pytest", "-q", "-p", "no:cacheprovider", "--tb=line"]
    done = run_module(out, *command)
    assert done.returncode == 0, done.stdout
    right = (out / "sigmoid.py").read_bytes()
    (out / "sigmoid.py").write_bytes(right.replace(b"-z", b"z"))
    done = run_module(out, *command, "-x")
    (out / "sigmoid.py").write_bytes(right)
    assert "in Octave" in done.stdout


def test_the_report_shows_both_sides_as_text(migrated):
    page = (migrated[0] / "report.html").read_text(encoding="utf-8")
    assert page.count("&lt;b&gt;and&lt;/b&gt;") == 2
    assert "data:image/png;base64," in page


def test_what_is_not_verified_is_marked_and_edits_are_never_overwritten(cli, tmp_path):
    source = write(tmp_path, {"f.m": "function y = f(x)\ny = eval(x);\nend\n"}) / "f.m"
    written = tmp_path / "out/f.py"
    result = cli("migrate", source, "-o", written.parent)
    assert (result.exit_code, result.stdout.split()[:2]) == (1, ["refused", "f"])
    assert written.read_text().startswith("# NOT VERIFIED (refused): line 2: cannot translate")
    written.write_text("mine")
    result = cli("migrate", source, "-o", written.parent)
    assert (result.exit_code, written.read_text()) == (1, "mine")
    assert "was edited" in result.stdout
