"""MATLAB originals run, and none is translated under a reading that nobody chose."""

import pytest

from pyported import api
from pyported.errors import InputError
from pyported.migrate.sources import find_folders
from tests.check.test_matlab import mlx
from tests.migrate.folders import migrate, write

pytestmark = pytest.mark.parity

FILES = {
    "counted.m": 'n = length("hello");',
    "alike.m": 'word = "a"; same = strcmp(word, "a");',
    "live.mlx": mlx(("code", "z = twice(4);\nfunction y = twice(x)\ny = 2 * x;\nend")),
    "scaled.m": "function y = scaled(x, k)\narguments\nx\nk = 2\nend\ny = k * x;\nend",
    "caller.m": "y = scaled(3);",
    "damaged.mlx": b"PK",
}


def test_each_verdict_says_what_the_dialect_changes(runner, tmp_path):
    verdicts = {name: item.verdict for name, item in migrate(runner, tmp_path, FILES).items()}
    assert verdicts["counted"].status == "unchecked"
    assert 'counted.m, line 1: "hello" is one string' in verdicts["counted"].reason
    assert verdicts["alike"].status == verdicts["live"].status == "verified"
    assert "It was read as Octave" in verdicts["alike"].notes[-1].message
    assert verdicts["scaled"].status == verdicts["caller"].status == "verified"
    assert "damaged" in verdicts["damaged"].reason


def test_the_dialect_comes_from_the_file_or_else_from_the_option(tmp_path):
    files = {"a.m": "x = 1;", "b.m": "% dialect: octave-7\nx = 1;", "c.mlx": FILES["live.mlx"]}
    [folder] = find_folders(write(tmp_path, files), tmp_path / "out", dialect="octave")
    assert [folder.sources[name].tree.dialect for name in "abc"] == ["octave", "octave-7", "matlab"]
    [folder] = find_folders(write(tmp_path, {"a.m": 'cd("data\\")'}), tmp_path / "out")
    assert folder.sources["a"].tree.dialect == "matlab"


def test_a_port_of_matlab_code_is_verified(tmp_path):
    top = "function y = top(M)\narguments\nM double\nend\ny = max(M, [], 'all');\nend"
    label = 'function s = label(n)\ns = "n=" + n + " units";\nend'
    source = write(tmp_path / "m", {"top.m": top, "label.m": label})
    code = "import numpy\ndef top(M): return numpy.max(M)\ndef label(n): return f'n={n:g} unit'"
    port = write(tmp_path / "py", {"port.py": code})
    calls = ["label(3)", "top([1 5; 3 4])"]
    with pytest.raises(InputError, match="give --dialect matlab"):
        api.verify(source, port, output=tmp_path / "out", calls=calls)
    verified = api.verify(source, port, output=tmp_path / "out", calls=calls, dialect="matlab")
    assert [each.status for each in verified.files] == ["differs", "verified"]
