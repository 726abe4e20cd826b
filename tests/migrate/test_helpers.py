"""The module of helpers that translations share."""

import ast
import runpy
import subprocess
import sys

import numpy as np
import pytest

from pyported.errors import InputError
from pyported.migrate.translate import standalone
from pyported.migrate.translate.emit.python.helpers import plain_name, shared_module
from tests.migrate.folders import names_of
from tests.migrate.test_project import function, migrate_all


def test_no_plain_name_is_given_twice_or_hidden_by_a_variable():
    definitions = standalone.definitions()
    assert len(set(map(plain_name, definitions))) == len(definitions)
    for name, definition in definitions.items():
        nodes = list(ast.walk(definition))
        words = {getattr(node, "id", getattr(node, "arg", "")) for node in nodes}
        assert words.isdisjoint(map(plain_name, words & definitions.keys())), name
    exec(shared_module(definitions), {})


def test_the_files_of_a_folder_share_one_module_that_needs_only_numpy(runner, tmp_path):
    files = {
        "half.m": function("half", "x / 2"),
        "demo.m": "solve = [2 0; 0 4] \\ [1; 2];\ny = half(solve)\n",
    }
    migration = migrate_all(runner, tmp_path, files, starter=True)
    assert {each.status for each in migration.files} == {"verified"}
    out = tmp_path / "out"
    assert "import solve as octave_solve" in (out / "demo.py").read_text()
    assert "def " not in (out / "demo.py").read_text()
    assert (out / "starter/octave_helpers.py").read_text() == (
        out / "octave_helpers.py"
    ).read_text()
    alone = "import sys; sys.modules['pyported'] = None; import demo"
    done = subprocess.run([sys.executable, "-c", alone], cwd=out, capture_output=True, text=True)
    assert done.stdout == "y = [0.25 0.25]\n"

    (tmp_path / "course/demo.m").write_text("y = half(3)\n")
    migrate_all(runner, tmp_path, {})
    assert "solve" in runpy.run_path(out / "octave_helpers.py")

    (out / "octave_helpers.py").write_text("")
    with pytest.raises(InputError, match=r"octave_helpers\.py was edited"):
        migrate_all(runner, tmp_path, {})


DECLARED = """\
from octave_helpers import Column, Function, NumericMatrix as octave_NumericMatrix, checked

@checked
def f(v: Column, n: int, A: octave_NumericMatrix | None = None, h: float = 2, g: Function = None):
    return v, n, A, h, g
"""


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"])
def test_a_header_converts_its_arguments_and_defaults_or_names_the_one_that_is_wrong(future):
    f = names_of(future + DECLARED)["f"]
    v, n, matrix, h, g = f([1, 2], n=1e2, g=lambda: 3)
    assert (v.dtype, type(n), matrix, type(h), type(g())) == (float, int, None, *[np.float64] * 2)
    wrong = {"v": [[1], [2]], "n": 0.5, "A": [[True]], "h": 1j}
    for name, value in wrong.items():
        with pytest.raises(TypeError, match=f"^{name}: expected"):
            f(**{"v": [1], "n": 1, name: value})
    with pytest.raises(TypeError, match=r"^v: expected"):
        f(None, 1)
