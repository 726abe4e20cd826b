import ast
import json

import pytest

from pyported.assignments import OCTAVE_REF
from pyported.authoring.validate import validate
from pyported.cases.mutants import octave_mutants, python_mutants
from pyported.course import BUILT_IN, open_assignment
from pyported.syntax import parse
from tests.authoring.folders import assignment

SQUARE = {"solutions/f.m": "function y = f(x)\n y = x .^ 2;\n"}
VARIED = "lambda rng: [Case(rng.uniform(1, 2, n)) for n in (2, 3)]"


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_course_is_valid(runner, name):
    findings = validate(open_assignment(name), runner, seeds=1, mutants=4)
    assert [problem for each in findings for problem in each.problems] == []
    assert sum(each.mutation.tried for each in findings) > 0


def report(cli, folder, cases=VARIED, part="", settings="", files=SQUARE, mutants=0):
    assignment(folder, f"Function('y = f(x)', {cases}, [Part('p', 1, {part})], {settings})", files)
    result = cli("validate", folder, "--json", "--seeds", 2, "--mutants", mutants)
    [function] = json.loads(result.stdout)["functions"]
    assert result.exit_code == bool(function["problems"])
    return function


@pytest.mark.parametrize(
    ("changes", "check", "message"),
    [
        (
            {"files": {"solutions/f.m": "function y = f(x)\n y = x * x;"}},
            "reference",
            "f.m, line 2",
        ),
        ({"settings": "solution=lambda x: x**3"}, "reference", "f.m does not pass"),
        ({"part": "rule=lambda args, want, got: False"}, "reference", "its rule rejects"),
        ({"cases": "lambda rng: [Case(np.random.rand(2)), Case(3)]"}, "repeatable", "from rng"),
        (
            {"files": {"solutions/f.m": "function y = f(x)\n y = x + rand;"}},
            "repeatable",
            "run to run",
        ),
        ({"cases": "lambda rng: [Case(0)]"}, "starter", "the empty starter earns"),
        ({"cases": "lambda rng: [Case(2), Case(-2)]"}, "constant", "one fixed answer"),
        (
            {"settings": "mistakes=[Mistake('a', '', lambda x: x * abs(x))]"},
            "mistakes",
            "passes every",
        ),
        ({"settings": "mistakes=[Mistake('a', '', lambda: 1)]"}, "mistakes", "crashes on every"),
        (
            {"settings": "mistakes=[Mistake('a', '', lambda x: x), Mistake('b', '', abs)]"},
            "mistakes",
            "behaves like another",
        ),
    ],
)
def test_each_weakness_is_found(cli, tmp_path, changes, check, message):
    problems = report(cli, tmp_path, **changes)["problems"]
    assert any(each["check"] == check and message in each["message"] for each in problems)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("f.m", "function y = f(x)\n y = 0;\n y = x + 1;\n if x(1) > 5, y = -y; end\n"),
        ("f.py", "def f(x):\n\n  y = x + 1\n  return -y if x[0] > 5 else y\n"),
    ],
)
def test_changes_to_code_that_no_case_reaches_are_listed(cli, tmp_path, file, text):
    function = report(cli, tmp_path, files={f"solutions/{file}": text}, mutants=40)
    survivors = function["mutation"]["survivors"]
    assert [each["check"] for each in function["problems"]] == ["mutants"]
    assert any(each["call"].startswith("f(") for each in survivors)
    assert {(each["file"], each["line"]) for each in survivors} == {(file, 4)}
    assert "-y" in [each["old"] for each in survivors]
    assert function["mutation"]["tried"] >= len(survivors) + 3


def test_no_mutant_is_caught_merely_for_being_unreadable():
    for path in sorted(OCTAVE_REF.glob("l*/*.m")):
        original = parse(path.read_text())
        assert all(parse(m.text) != original for m in octave_mutants("", path.read_text())[:10])
    mutants = python_mutants("def f(A, i):\n    return -A[i, 2] * (i > 1 and 0.5)", "f")
    assert len({ast.dump(ast.parse(mutant.text)) for mutant in mutants}) == len(mutants) == 11


def test_changes_to_a_guard_that_make_no_difference_do_not_count(cli, tmp_path):
    solution = (
        "function y = half(x)\nif ~isnumeric(x) || numel(x) < 0\n error('no');\nend\ny = x / 2;"
    )
    cases = "lambda rng: [Case(3.0), Case(8.0), Case([1.0], raises=True)]"
    function = f"Function('y = half(x)', {cases}, [Part('half', 1)])"
    folder = assignment(tmp_path, function, {"solutions/half.m": solution})
    result = cli("validate", folder)
    assert result.exit_code == 0 and result.stdout.count("not caught: half.m, line 2") > 3, (
        result.stdout
    )


@pytest.mark.parametrize(
    ("file", "text"),
    [("f.m", "x = 1.5;\ny = x - 1;\ndisp(y * 2); z = y + 3;\n"), ("f.py", "x = 1.5\ny = x - 1\n")],
)
def test_lines_of_a_script_that_grading_skips_are_not_changed(cli, tmp_path, file, text):
    files = {f"solutions/{file}": text}
    function = report(cli, tmp_path, settings="script=True", files=files, mutants=40)
    assert function["mutation"] == {"tried": 2, "survivors": []}
