import json

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from pyported.files.notebooks import place_in_notebook, read_notebook


def read(*cells, **metadata):
    cells = [{"cell_type": "code", "source": cell} for cell in cells]
    return read_notebook(json.dumps({"cells": cells, "metadata": metadata}).encode())


def values(code, **given):
    names = dict(given)
    exec(code, names)
    return {name: names[name] for name in names.keys() & {"a", "b", "k"}}


class Shell:
    def __getattr__(self, name):
        return lambda *args: None


@pytest.mark.parametrize(
    "cell",
    [
        "k = 4\na = (7\n%k\n)",
        "k = 4\na = 7 \\\n  %k",
        "k = 4\na = [7\n  % k, 1\n  != 2]\n%matplotlib inline\nb = 1",
        "a = '''\n%not a magic\n!nor this\n'''\n!echo it's (\nb = 2",
        "a = '(' # (\n%ls\nb = ')'",
        "if True:\n    !ls \\\n  -l\n    a = 1",
        "len?\n?len\na = 'why?'",
        "files = !ls\na = 1",
        "  a = 1\n  b = 2",
        ">>> a = 1\n>>> for k in (1, 2):\n...     b = k",
    ],
)
def test_a_cell_means_what_ipython_makes_of_it(cell):
    expected = values(TransformerManager().transform_cell(cell), get_ipython=Shell)
    code = read(cell).python_code()
    assert values(code) == expected != {}
    assert code.count("\n") == cell.count("\n") + 2


@pytest.mark.parametrize(
    ("cell", "a"),
    [
        *((f"%%{magic}\na = 2", 2) for magic in ("time", "capture out", "prun")),
        *((f"\n%%{magic}\na = 2", 1) for magic in ("script false", "writefile x.py", "timeit")),
        ("%time a = 2", 2),
        ("a = %time 1 + 1", 2),
        ("%timeit a = 2", 1),
    ],
)
def test_only_some_magics_run_their_code(cell, a):
    assert values(read("a = 1", cell).python_code()) == {"a": a}


def test_files_that_cells_write():
    notebook = read("%%file a.m\nold", "%%file ./a.m\nx", "%%writefile -a a.m\ny", "%%file ../b\nz")
    assert notebook.written_files() == {"a.m": "x\ny\n", "b": "z\n"}


def test_format_3_and_the_kernels_language():
    cells = [{"cell_type": "heading", "source": "T"}, {"cell_type": "code", "input": ["%%time\nx"]}]
    notebook = read_notebook(json.dumps({"worksheets": [{"cells": cells}]}).encode())
    assert notebook.language == "python"
    assert place_in_notebook(notebook.python_code(), 3) == "cell 2, line 2"
    assert read(kernelspec={"language": "Octave"}).language == "octave"


def test_half_of_a_character_does_not_spoil_a_notebook():
    assert values(read("a = 1  # \ud83d").python_code().encode()) == {"a": 1}
