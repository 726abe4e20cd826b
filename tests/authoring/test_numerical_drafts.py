"""Drafts of numerical methods: steps, arguments that the driver never varies, `tol` and indices."""

import shutil

import pytest

from pyported.assignments import load_assignment
from pyported.authoring import search
from pyported.authoring.refresh import refresh_cases
from pyported.authoring.starters import starter_files
from pyported.authoring.validate import validate
from pyported.check import Checker, Submission
from tests.authoring.test_drafts import cases_of, drafted

BISECT = """\
function root = bisect(f, a, b, tol)
  while b - a > {}
    c = (a + b) / 2;
    if f(a) * f(c) <= 0, b = c; else a = c; end
  end
  root = {};
"""
TRAP = "function I = trap(f, a, b, n)\n {}\n I = h * (sum(f(x)) - (f(x(1)) + f(b)) / 2);\n"
SOLUTIONS = {
    "trap.m": TRAP.format("h = (b - a) / n; x = a:h:b;"),
    "march.m": """\
        function y = march(f, ends, y, h)
          t = ends(1):h:ends(2);
          for k = 1:numel(t) - 1, y = y + h * f(t(k), y); end
    """,
    "bisect.m": BISECT.format("tol", "(a + b) / 2"),
    "big.m": "function [m, i] = big(v)\n [m, i] = max(v);\n",
    "look.m": "function k = look(v, x)\n k = -1;\n for i = 1:numel(v), if v(i)==x, k=i; end; end",
    "above.m": "function [is, n] = above(v)\n is = v > 0; n = numel(v(is));\n",
    "demo.m": """\
        trap(@(x) sin(x), 0, pi, 10); trap(@(x) exp(x), 0, 1, 4);
        march(@(t, y) t - y, [0 1], 1, 0.1); march(@(t, y) t * y, [0 2], 3, 0.2);
        bisect(@(x) x^2 - 2, 0, 2, 1e-4); bisect(@(x) cos(x) - x, 0, 1, 1e-8);
        big([1 5 2]); big([7 2 3 1]); look([4 8 1], 8); look([3 9 2 7], 5);
        above([1 -2 3]); above([-1 4 -2 5 6]);
    """,
}
MARCH = """\
def march(f, ends, y, h):
    for k in range(round((ends[1] - ends[0]) / h)):
        y = y + h * f({} + k * h, y)
    return y
"""


@pytest.fixture(scope="module")
def draft(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("numerical")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "budget_for", lambda *args: search.Budget(4, 1, 0, (2,)))
        assert drafted(runner, folder, SOLUTIONS).is_complete
    assert "Rounding errors" not in (folder / "hw/assignment.py").read_text()
    return folder / "hw"


@pytest.fixture(scope="module")
def checker(runner, draft):
    return Checker(load_assignment(draft), runner)


@pytest.mark.parametrize(
    ("name", "code", "outcome"),
    [
        ("trap.m", TRAP.format("x = linspace(a, b, n + 1); h = x(2) - a;"), "pass"),
        ("trap.m", TRAP.format("h = b / n; x = 0:h:b;"), "fail"),
        ("march.py", MARCH.format("ends[0]"), "pass"),
        ("march.py", MARCH.format("0"), "fail"),
        ("bisect.m", BISECT.format("2 * tol", "a"), "pass"),
        ("bisect.m", BISECT.format("1e-5", "(a + b) / 2"), "fail"),
        ("big.py", "def big(v): return v.max(), v.argmax()", "pass"),
        ("big.py", "def big(v): return v.max(), v.argmax() + 1", "pass"),
        ("big.py", "def big(v): return v.max(), v.argmin()", "fail"),
        ("look.py", "def look(v, x): return list(v).index(x) if x in v else -1", "held"),
        ("above.py", "def above(v): return v > 0, (v > 0).sum() - 1", "held"),
    ],
)
def test_only_right_answers_pass(checker, name, code, outcome):
    result = checker.check(Submission({name: code.encode()}))
    *_, part = (each for each in result.parts if each.function == name.partition(".")[0])
    is_held = any(note.kind.holds_grade for note in part.notes)
    assert ("held" if is_held else part.status) == outcome


def test_no_note_relates_a_number_to_the_size_of_another(draft):
    assert not any("dimension" in case.edge for case in cases_of(draft, "trap"))


def test_the_python_starter_says_how_to_count(checker):
    starter = starter_files(checker.assignment, "python")["answers.py"].decode()
    assert "def big(v):\n    # Count i from 1, as Octave does, or else from 0" in starter
    assert starter.count("# Count") == 2


def test_validate_fails_a_draft_that_lost_its_fresh_cases(runner, draft, tmp_path):
    folder = shutil.copytree(draft, tmp_path / "hw")
    (folder / "tests/drafted.m").write_text("big([2 9 4 6]);\n")
    refresh_cases(load_assignment(folder), runner)
    findings = validate(load_assignment(folder), runner, mutants=0)
    checks = {each.name: {problem.check for problem in each.problems} for each in findings}
    assert (checks["trap"], checks["big"]) == ({"hidden", "arguments"}, set())


def test_a_python_range_keeps_its_fresh_cases(runner, tmp_path, small_search):
    files = {
        "area.py": """\
            import numpy as np
            def area(b, n):
                h = b / n
                return h * np.exp(np.arange(0, b, h)).sum()
            def word(w): return {"a.txt": 1, "b.txt": 2}[w]
        """,
        "demo.py": "from area import *\narea(1.5, 4); area(2.5, 8); word('a.txt'); word('b.txt')",
    }
    area, word = drafted(runner, tmp_path, files).functions
    assert area.chosen.drafted and not (area.to_do or area.chosen.sensitive)
    assert word.to_do.startswith("add calls of word to tests/drafted.py")
