"""Results that are easy to miss: renamed, tiny, in a handle, in bins, or left for the next call."""

import pytest

from pyported.migrate.harness.recorded import read_recordings
from tests.migrate.folders import migrate, verify

NP, PLT = "import numpy as np\n", "import matplotlib.pyplot as plt\n"
PHOTON = "f = 5e14;\n"
HIST = "x = [1 2 2 3 3 3 4 5]; hist(x, 4);", PLT + "x = [1, 2, 2, 3, 3, 3, 4, 5]\nplt.hist(x, 4)"
# The original, a right port, the edit that makes it wrong, and the wrong one's status.
PORTS = {
    "renamed": (
        "n = 4; h = 1 / n; unused = 9.81; squares = (1:n) .^ 2; [top, at] = max(squares);\n"
        "area = h * sum(squares) + top; [r, c] = size(squares);",
        "n = 4\ntotal_area = sum(k**2 for k in range(n + 1)) / n + n**2",
        ("k**2", "k**3"),
        "unchecked",
    ),
    "handle": (
        "function f = NAME(a)\nf = @(x) a * abs(x);",
        "def NAME(a): return lambda x: a * abs(x)",
        ("abs(x)", "x"),
        "differs",
    ),
    "domain": (
        "function f = NAME(a)\nf = @(x) a * log(min(x, 2));",
        "import math\ndef NAME(a): return lambda x: a * math.log(min(x, 2))",
        ("min(x, 2)", "x"),
        "differs",
    ),
    "bins": (*HIST, ("x, 4", "x, 40"), "differs"),
    "weights": (*HIST, ("x, 4", "x, 4, weights=x"), "differs"),
    "dwarfed": (
        "function s = NAME(x)\ns.v = [1e20 * x, x];",
        "def NAME(x): return {'v': [1e20 * x, x]}",
        (", x]", ", -x]"),
        "differs",
    ),
    "beside": (
        "x = 0.3; v = [1e12 * x, x / 7, 0.1 + 0.2 - 0.3];",
        NP + "x = 0.3\nv = np.array([1e12 * x, x / 7, 0])",
        ("x / 7", "x / 8"),
        "differs",
    ),
    "printed": (
        PHOTON + "disp(['E = ' num2str(6.626e-34 * f)]); fprintf('%g', 3 * (0.1 + 0.2 - 0.3));",
        "f = 5e14\nprint('E =', 6.626e-34 * f, 0)",
        ("6.626", "1.05"),
        "differs",
    ),
    "displayed": (
        PHOTON + "disp(6.626e-34 * f)",
        "f = 5e14\nprint(6.626e-34 * f)",
        ("6.626", "1.05"),
        "differs",
    ),
    "written": (
        PHOTON + "csvwrite('e.txt', 1 / f);",
        "f = 5e14\nwith open('e.txt', 'w') as file: print(1 / f, file=file)",
        ("1 / f", "2 / f"),
        "differs",
    ),
    "highest": (
        "function y = NAME(x)\npersistent m\nif isempty(m), m = x; end\nm = max(m, x); y = m;",
        "def NAME(x, seen=[]):\n    seen.append(x)\n    return max(seen)",
        ("max(seen)", "x"),
        "differs",
    ),
    "setter": (
        "function y = NAME(x)\nglobal G\nG = 2 * x; y = x + 1;",
        "def NAME(x):\n    global G\n    G = 2 * x\n    return x + 1",
        ("2 * x", "3 * x"),
        "differs",
    ),
    "tally": (
        "function y = NAME(x)\nglobal calls\ncalls = calls + 1; y = x;",
        "calls = 0\ndef NAME(x):\n    global calls\n    calls += 1\n    return x",
        ("+= 1", "+= 2"),
        "unchecked",
    ),
    "forgetter": (
        "function y = NAME(x)\nglobal H\nH = 2 * x; y = x + 1;",
        "import settings\ndef NAME(x):\n    settings.H = 2 * x\n    return x + 1",
        ("settings.H", "unused"),
        "unchecked",
    ),
}


@pytest.fixture(scope="module")
def verified(runner, tmp_path_factory):
    folder, octave, python = tmp_path_factory.mktemp("ports"), {}, {"settings.py": ""}
    for name, (original, right, edit, _) in PORTS.items():
        for own, text in (name, right), (f"{name}_wrong", right.replace(*edit)):
            octave[f"{own}.m"] = original.replace("NAME", own)
            python[f"{own}.py"] = text.replace("NAME", own)
    return folder, verify(runner, folder, octave, python)


@pytest.mark.parametrize("name", PORTS)
def test_only_the_right_port_is_verified(verified, name):
    folder, files = verified
    right, wrong = files[name], files[f"{name}_wrong"]
    assert (right.status, wrong.status) == ("verified", PORTS[name][-1]), (right, wrong)
    assert "Python stops" not in wrong.reason
    for file in right, wrong:
        tests = read_recordings(folder / "out", file.name)
        found = (test.port_difference(folder / "python", folder / "out") for test in tests)
        assert any(found) == (file.status == "differs")


def test_their_translations_are_verified(runner, tmp_path):
    names = ("handle", "domain", "bins", "beside", "printed", "highest")
    files = {f"{name}.m": PORTS[name][0].replace("NAME", name) for name in names}
    for name, item in migrate(runner, tmp_path, files).items():
        assert item.verdict.status == "verified", (name, item.verdict)
