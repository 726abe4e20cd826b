"""What a run shows, writes and assumes. Ports stand in for translations that get it wrong."""

import numpy as np
import pytest

from pyported.migrate.harness.displayed import missing_value
from pyported.values.containers import cell_of
from tests.migrate.folders import verify

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2], [3, 4])\n"
WRITING = "f = fopen('out.txt', 'w');\nfprintf(f, '%d\\n', 12);\nfclose(f);"
# The original, a right port, the edit that makes it wrong, and the reason that is then given.
SCRIPTS = {
    "shown": ("disp([1.5 2; 3 4])", "print([[1.5, 2], [3, 4]])", ("3", "5"), "Octave displays"),
    "said": ("disp('well done')", "print('well done')", ("ne", "nw"), "and Python 'well donw'"),
    "echoed": ("1 + 2", "print(3)", ("3", "4"), "Octave displays 3"),
    "listed": ("disp({2.5, 'ab', int8(3)})", "print([2.5, 'ab', 3])", ("b", "c"), "displays 'ab'"),
    "fielded": ("struct('z', [1i 2])", "print({'z': [1j, 2 + 0j]})", ("1j", "-1j"), "displays"),
    "written": (WRITING, "out = open('out.txt', 'w')\nout.write('12\\n')", ("12", "13"), "out.txt"),
    "scaled": (
        "plot([1 2], [3 4]);\nset(gca, 'YScale', 'log');",
        PLOT + "plt.yscale('log')",
        ("yscale", "xscale"),
        "a log y axis in Octave, a log x axis in Python",
    ),
    "stepped": (
        "h = 1;\ntotal = sum(0:h:4);",
        "import numpy as np\nh = 1\ntotal = np.arange(0, 4 + 1e-9, h).sum()",
        ("1e-9", "1"),
        "with h changed to 1.5, total is 4.5 in Octave",
    ),
}
FUNCTIONS = """import numpy as np
def total(x):
    return np.sum(x * x)
def guarded(x):
    if not isinstance(x, np.ndarray) or x.dtype != float or x.ndim != 1:
        raise TypeError("x must be a vector of floats")
    return np.sum(x * x)
"""


@pytest.fixture(scope="module")
def files(runner, tmp_path_factory):
    octave, python = {}, {"functions.py": FUNCTIONS}
    for name, (original, right, edit, _) in SCRIPTS.items():
        octave |= {f"{name}.m": original, f"{name}Right.m": original}
        python |= {f"{name}.py": right.replace(*edit), f"{name}Right.py": right}
    for name in ("total", "guarded"):
        octave[f"{name}.m"] = f"function s = {name}(x)\ns = sum(abs(x) .^ 2)\nend"
    calls = ["total([0.5; 1.5; 2])", "guarded([0.5; 1.5; 2])"]
    return verify(runner, tmp_path_factory.mktemp("effects"), octave, python, calls=calls)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_differs_only_if_it_is_wrong(files, name):
    assert files[f"{name}Right"].status == "verified", files[f"{name}Right"].reason
    assert (files[name].status, SCRIPTS[name][-1] in files[name].reason) == ("differs", True)


def test_another_value_for_another_type_is_named_and_an_error_is_not(files):
    [note] = files["total"].notes
    assert note.message.endswith("for uint8 arrays, complex numbers, a matrix for x")
    assert (files["guarded"].status, files["guarded"].notes) == ("verified", ())


@pytest.mark.parametrize("seed", range(20))
def test_whatever_numpy_prints_is_found(seed):
    rng = np.random.default_rng(seed)
    value = rng.normal(size=(2, 3)) * 10.0 ** rng.integers(-5, 9)
    value[0, 0] = rng.choice([np.nan, -np.inf, 0])
    shown = [value, value > 0]
    assert missing_value(shown, f"x1 =\n{value}\n{value > 0}", 1e-9) is None
    assert missing_value(shown, f"{value * 1.001}\n{value > 0}", 1e-9) is not None


@pytest.mark.parametrize("seed", range(10))
def test_complex_numbers_are_found_inside_cells_and_structs(seed):
    rng = np.random.default_rng(seed)
    value = np.round(rng.normal(size=(2, 3, 2)) @ [1, 1j] * 10.0 ** rng.integers(1, 9), seed % 3)
    value[0, 0] = rng.choice([complex(np.nan, np.nan), complex(np.inf, 0), 1j])
    shown = [{"a": cell_of([value, "it's"], (1, 2)), "b": np.array([[True]])}]
    assert missing_value(shown, str({"b": np.True_, "a": [value, "it's"]}), 1e-9) is None
    assert missing_value(shown, str({"b": True, "a": [value.conj(), "it's"]}), 1e-9) is not None


def test_a_complex_array_counts_as_real_only_without_imaginary_parts():
    value = np.array([4.32, -0.5, 2])
    assert missing_value([value], str(value + 0j), 1e-9) is None
    assert missing_value([value], str(value + 0.25j), 1e-9) is not None
