"""Faults that are easy to take for equal, each beside a right version that must still pass."""

import subprocess
import sys

import pytest

from pyported.errors import InputError
from pyported.migrate.sources import find_folders
from tests.migrate.folders import migrate, verify, write
from tests.migrate.test_project import function, migrate_all

VERSIONS = {
    "v1/f.m": function("f", "h(x)"),
    "v1/h.m": function("h", "x + 1"),
    "v2/f.m": function("f", "h(x)"),
    "v2/h.m": function("h", "x * 100"),
    "w/one.m": "addpath('../v1');\ny = f(2);\n",
    "w/two.m": "addpath('../v2');\ny = f(2);\n",
}


def test_each_script_calls_the_function_on_its_own_path(runner, tmp_path):
    assert migrate_all(runner, tmp_path, VERSIONS).verified
    for script, value in ("one", 3), ("two", 200):
        check = f"import runpy; assert runpy.run_path('out/w/{script}.py')['y'] == {value}"
        subprocess.run([sys.executable, "-c", check], cwd=tmp_path, check=True)


def test_a_call_that_means_two_files_needs_one_script_named(tmp_path):
    scripts = {name: VERSIONS[name].replace("f(2)", "g(2)") for name in ("w/one.m", "w/two.m")}
    write(tmp_path, VERSIONS | scripts | {"w/g.m": function("g", "f(x)")})
    with pytest.raises(InputError, match="--script"):
        find_folders(tmp_path, tmp_path / "out")
    for script, place in ("one", "v1"), ("two", "v2"):
        [folder] = find_folders(tmp_path, tmp_path / "out", [tmp_path / f"w/{script}.m"])
        assert folder.homes["h"].path == f"{place}/h.m"


@pytest.mark.parametrize("paths", [("../x.txt", "../../x.txt"), ("../../x.txt", "../x.txt")])
def test_two_data_files_from_above_do_not_become_one(tmp_path, paths):
    script = "p = load('{}');\nq = load('{}');\n".format(*paths)
    write(tmp_path, {"a/b/s.m": script, "a/x.txt": "1", "x.txt": "2"})
    [folder] = find_folders(tmp_path, tmp_path / "out")
    assert folder.sources["s"].text == f"p = load('x.txt');\nq = load('{paths[1]}');\n"


DATA = {"v1/d.txt": "1", "v2/d.txt": "2", "w/read.m": "function d = read()\nd = load('d.txt');"}


def test_each_use_of_a_name_reads_the_data_on_the_path_at_that_time(runner, tmp_path):
    scripts = {
        "w/one.m": "addpath('../v1');\ny = 10 * read();\n",
        "w/two.m": "addpath('../v2');\nload d.txt\ny = 10 * d;\n",
        "w/both.m": "addpath ../v1\ny = load('d.txt');\naddpath ../v2\ny += 10 * load('d.txt');\n",
    }
    assert migrate_all(runner, tmp_path, DATA | scripts).verified
    for script, value in ("one", 10), ("two", 20), ("both", 21):
        check = f"import runpy; assert runpy.run_path('{script}.py')['y'] == {value}"
        subprocess.run([sys.executable, "-c", check], cwd=tmp_path / "out", check=True)


def test_a_line_that_reads_two_data_files_needs_one_script_named(tmp_path):
    scripts = {f"w/s{n}.m": f"addpath('../v{n}');\ny = read();\n" for n in "12"}
    write(tmp_path, DATA | scripts)
    with pytest.raises(InputError, match=r"read\.m reads d\.txt, which is v1/d\.txt .*--script"):
        find_folders(tmp_path, tmp_path / "out")
    for n in "12":
        [folder] = find_folders(tmp_path, tmp_path / "out", [tmp_path / f"w/s{n}.m"])
        assert folder.data == {"d.txt": n.encode()}


NOISY = "n = 12;\nfprintf('det %.6g, total %d\\n', det(hilb(12)) * 1e78, n * 3);"
NOISY_PORT = """from scipy.linalg import hilbert
n = 12
print('det %.6g, total %g' % (np.linalg.det(hilbert(12)) * 1.01e78, n * FACTOR))"""
SHOW = "function NAME(x)\nfprintf('%g\\n', x * 2e-12);\nend"
DISPLAY = "function NAME(x)\ndisp(x * 2e-12);\nend"
RESIDUAL = "function NAME(x)\nfprintf('%g %g\\n', x, (x + 0.1) * 3 - 3 * x - 0.3);\nend"
SAVE = "x = [1 2 3];\nsave('NAME.txt', 'x');"
DICE = "d = randi(6, 1, 99);"
FIND = "v = [1 5 7];\nk = find(v > 2, 1);\ny = v(k);"
FOUND = "v = np.array([1, 5, 7])\nk = np.argmax(v > 2)"
# The original, the port, and its status.
PORTS = {
    "tiny": ("h = 6.626e-34;", "h = 5e-12", "differs"),
    "tiny_right": ("h = [6.626e-34 -1e-19];", "h = np.array([6.626e-34, -1e-19])", "verified"),
    "residual": ("a = 0.1 + 0.2;\nr = a - 0.3;", "a = 0.3\nr = a - 0.3", "verified"),
    "tiny_residual": ("a = 1e-10 + 2e-10;\nr = a - 3e-10;", "a = 3e-10\nr = 1e-26", "verified"),
    "dice": (DICE, "d = np.random.randint(1, 6, 99)", "differs"),
    "dice_right": (DICE, "d = np.random.randint(1, 7, 99)", "verified"),
    "uniform": ("d = randn(1, 99);", "d = np.random.rand(99)", "differs"),
    "normal": ("d = rand(1, 9);", "d = np.random.randn(9)", "differs"),
    "dice_wide": (DICE, "d = np.random.randint(0, 8, 99)", "differs"),
    "dice_narrow": ("d = randi(1e6);", "d = np.random.randint(1, 10**6)", "differs"),
    "dice_low": (DICE, "d = np.random.randint(6, size=99)", "differs"),
    "dice_shifted": (DICE, "d = np.random.randint(6, size=99) + 1", "verified"),
    "bytes": (
        "d = randi(6, 1, 9, 'uint8');",
        "d = np.random.randint(1, 7, 9, dtype='uint8')",
        "verified",
    ),
    "shuffle": ("d = randperm(9);", "d = np.random.randint(1, 10, 9)", "differs"),
    "index": (FIND, f"{FOUND}\ny = v[k]", "verified"),
    "indices": (
        "v = [1 5 7];\nk = find(v > 2);\ny = v(k);",
        "v = [1, 5, 7]\nk = [1, 2]\ny = np.array(v)[k]",
        "verified",
    ),
    "index_misused": (FIND, f"{FOUND}\ny = v[k + 1]", "differs"),
    "index_shown": (f"{FIND}\ndisp(k)", f"{FOUND}\ny = v[k]\nprint(k)", "differs"),
    "no_index": (FIND.replace("v(k)", "5"), f"{FOUND}\ny = v[k]", "differs"),
    "unreplayed": (
        "a = randn(1, 99);\nb = rand(1, 99);",
        "a = np.random.normal(size=99)\nb = np.random.rand(99)",
        "unchecked",
    ),
    "saved": (SAVE, "open('NAME.txt', 'w').write('no')", "unchecked"),
    "saved_too": (SAVE, "x = np.array([1, 2, 3])\nopen('NAME.txt', 'w').write('no')", "verified"),
    "noisy": (NOISY, NOISY_PORT.replace("FACTOR", "4"), "differs"),
    "noisy_right": (NOISY, NOISY_PORT.replace("FACTOR", "3"), "verified"),
    "show": (SHOW, "def NAME(x): print('%g' % (x * -7e-12))", "unchecked"),
    "show_right": (SHOW, "def NAME(x): print('%g' % (x * 2e-12))", "verified"),
    "shown": (DISPLAY, "def NAME(x): print(x * -7e-12)", "unchecked"),
    "shown_right": (DISPLAY, "def NAME(x): print(x * 2e-12)", "verified"),
    "show_residual": (RESIDUAL, "def NAME(x): print('%g 0' % x)", "verified"),
}


@pytest.fixture(scope="module")
def ports(runner, tmp_path_factory):
    octave, python = {}, {}
    for name, (original, port, _) in PORTS.items():
        octave[f"{name}.m"] = original.replace("NAME", name)
        python[f"{name}.py"] = f"import numpy as np\n{port}\n".replace("NAME", name)
    calls = [f"{name}(1.37)" for name in PORTS if name.startswith("show")]
    return verify(runner, tmp_path_factory.mktemp("ports"), octave, python, calls=calls)


@pytest.mark.parametrize("name", PORTS)
def test_the_status_of_a_port(ports, name):
    assert ports[name].status == PORTS[name][2], ports[name].reason


def test_a_file_that_was_not_compared_is_not_called_equal(ports):
    assert ports["saved_too"].reason.endswith(
        "1 variable (written, but not compared: saved_too.txt)"
    )


def test_the_dialect_may_change_only_what_is_displayed_or_written(runner, tmp_path):
    files = {
        "shown.m": 'disp(length("hello"))',
        "written.m": "f = fopen('o.txt', 'w');\nfprintf(f, '%s', \"a\\tb\");\nfclose(f);",
        "alike.m": 'disp("hello")\nword = "a"\nn = 2',
    }
    verdicts = {name: item.verdict for name, item in migrate(runner, tmp_path, files).items()}
    assert "--dialect" in verdicts["shown"].reason
    assert "--dialect" in verdicts["written"].reason
    assert verdicts["alike"].status == "verified", verdicts["alike"].reason
