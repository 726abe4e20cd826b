"""Solutions and drivers that are inside notebooks, live scripts and scripts."""

import pytest

from pyported.assignments import load_assignment
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.authoring.embedded import EmbeddedFiles
from pyported.check import Checker, Submission
from pyported.errors import InputError
from tests.authoring.folders import write
from tests.check.test_matlab import mlx, notebook

TWICE = "function y = twice(x)\ny = 2 * x;\nend"
IN_PYTHON = "def twice(x):\n    return 2 * x"


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("hw.mlx", mlx(("text", "Doubling"), ("code", f"twice(3)\n{TWICE}"))),
        ("hw 1.ipynb", notebook("octave", TWICE.replace("2", "5"), TWICE, "twice(3)").encode()),
        ("twice.ipynb", notebook("python", "%matplotlib inline", IN_PYTHON, "twice(3)").encode()),
    ],
    ids=["live script", "Octave notebook", "Python notebook"],
)
def test_one_document_may_hold_the_solution_and_its_calls(runner, tmp_path, name, contents):
    source = tmp_path / name
    source.write_bytes(contents)
    draft = draft_assignment(runner, DraftRequest(source, tmp_path / "hw", [source]))
    [function] = draft.functions
    assert [case.args for case in function.chosen.own] == [(3,)]
    [solution] = (tmp_path / "hw").glob("solutions/*")
    assert solution.stem == "twice" and "2 * x" in solution.read_text()


@pytest.mark.parametrize(
    ("files", "names", "expected"),
    [
        ({"all.m": f"x = 1;\n{TWICE}", "other.m": "1;\nfunction f, end"}, [], {"twice.m"}),
        ({"a.ipynb": notebook("python", f"%%file twice.m\n{TWICE}")}, [], {"twice.m", "a.py"}),
        ({"a.ipynb": notebook("matlab", TWICE), "twice.m": TWICE, "b.ipynb": "{"}, [], set()),
        ({"demo.m": f"twice(half(1))\n{TWICE}", "half.m": "function half(x)"}, [], set()),
        (
            {"demo.m": f"twice(f(1))\n{TWICE}", "f.m": "function f"},
            ["twice"],
            {"twice.m", "demo.m"},
        ),
    ],
)
def test_a_document_is_opened_only_for_what_has_no_file(tmp_path, files, names, expected):
    paths = sorted(write(tmp_path, {"demo.m": "twice(1)"} | files).iterdir())
    assert EmbeddedFiles(paths, [tmp_path / "demo.m"], names, []).files.keys() == expected


def test_a_damaged_notebook_that_is_needed_is_named(tmp_path):
    paths = list(write(tmp_path, {"hw.ipynb": "{"}).iterdir())
    with pytest.raises(InputError, match=r"hw\.ipynb is not a readable notebook"):
        EmbeddedFiles(paths, [], [], [])


def test_a_notebook_may_be_a_script_that_starts_with_a_function(runner, tmp_path):
    source = write(tmp_path / "mine", {"sums.ipynb": notebook("matlab", TWICE, "s = twice(4)")})
    draft_assignment(runner, DraftRequest(source, tmp_path / "hw", problems=["sums.ipynb:s"]))
    checker = Checker(load_assignment(tmp_path / "hw"), runner)
    assert (
        checker.check(Submission({"sums.ipynb": (source / "sums.ipynb").read_bytes()})).score == 10
    )
