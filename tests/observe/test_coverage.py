import py_compile

from pyported.observe.python.observer import PythonObserver

MODULE = '''\
"""Help."""
from __future__ import annotations
def sign(x):
    """More help."""
    if x > 0:
        return (1,
                sign.__doc__)
    elif x == 0:
        try:
            return 1 / x
        except ZeroDivisionError:
            return 0
    match x:
        case -1:
            return -1
    return -2
'''


def test_only_the_statements_that_ran_are_covered_and_the_code_is_unchanged(tmp_path):
    (tmp_path / "m.py").write_text(MODULE)
    runs = {x: PythonObserver(tmp_path).call("m", "sign", [x]) for x in (1, 0, -1, -2)}
    assert runs[1].observed.outputs[1] == "More help."
    assert {x: run.lines["m"][5:] for x, run in runs.items()} == {
        1: [6, 7],
        0: [8, 9, 10, 12],
        -1: [8, 13, 15],
        -2: [8, 13, 16],
    }


def test_bytecode_is_neither_read_nor_left(tmp_path):
    path = tmp_path / "m.py"
    path.write_text(MODULE)
    PythonObserver(tmp_path).call("m", "sign", [1])
    assert list(tmp_path.iterdir()) == [path]
    py_compile.compile(str(path))
    assert 6 in PythonObserver(tmp_path).call("m", "sign", [1]).lines["m"]
