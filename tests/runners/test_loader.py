import pytest

from pyported.runners import Call, Job, Program
from pyported.runners.loader import Project
from tests.runners.scripts import STORE, script

PLAIN_RUN = b"""
import importlib, sys
def run(name):
    sys.modules.pop("store", None)
    return importlib.import_module(name).f()
"""


def outcome(runner, files, main="a.py"):
    program = Program("python", {name: text.encode() for name, text in files.items()})
    return runner.run(program, [Job(f"{main}:f", [Call(())])])[0][0]


def test_generated_scripts_give_the_values_of_a_plain_run(runner):
    scripts = {f"script{seed}": script(seed) for seed in range(80)}
    files = {f"{name}.py": text.encode() for name, text in scripts.items()}
    program = Program("python", files | {"store.py": STORE.encode(), "plain.py": PLAIN_RUN})
    jobs = [Job(f"{name}.py:f", [Call(())], seconds=30) for name in scripts]
    with runner.one_author():
        [plain] = runner.run(program, [Job("plain.py:run", [Call((n,)) for n in scripts], 30)])
        sliced = runner.run(program, jobs)
    for text, expected, [actual] in zip(scripts.values(), plain, sliced, strict=True):
        assert actual.values[0].tolist() == expected.values[0].tolist(), text
        # A caught import error is recorded, since it could explain a loss.
        assert all("import not_installed" in doubt for doubt in actual.doubts), text


@pytest.mark.parametrize(
    "script",
    [
        "theta = np.zeros(2)\nwhile True: theta -= f() * K.dot(theta) + np.dot(K, theta)",
        "for i in range(10**10): cost = f()\nfor i in range(2): K[i] += 0",
        "def train(X, theta):\n    while True: theta -= X @ theta * h(1)\nw = train(K, np.ones(2))",
        "def train():\n    while True: pass\nw = train()\nplt.plot(K, w)\nprint(K, w)",
        "w = [0 for _ in iter(int, 1)]\nfigure, axes = plt.subplots()\naxes.plot(K, w)",
        "class Model:\n    def fit(self, X):\n        while True: self.w = X * 2\nModel().fit(K)",
        "data = np.loadtxt('absent.txt') * K\nimport absent\nabsent.submit(f)\ninput()\nexit()",
        "if __name__ == '__main__':\n    while True: f()",
    ],
)
def test_what_only_reads_the_functions_data_never_runs(tmp_path, script):
    start = "import numpy as np, matplotlib.pyplot as plt\nK = np.ones(2)\nh = lambda x: x\n"
    (tmp_path / "a.py").write_text(f"{start}def f(): return h(K.sum())\n{script}")
    project = Project(tmp_path, "a.py", {}, seconds=0.2)
    assert (project.function("f")(), project.doubts) == (2, [])


def test_a_long_loop_that_it_depends_on_is_stopped_with_a_doubt(tmp_path):
    (tmp_path / "a.py").write_text("k = 2\nwhile True: k *= 1\nk += 1\ndef f(): return k")
    project = Project(tmp_path, "a.py", {}, seconds=0.05)
    assert project.function("f")() == 3
    assert project.doubts == ["It depends on line 2 of a.py, which was stopped as too slow."]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "import p.q.m\ndef f(): return p.q.m.k", "p/q/m.py": "k = 7\nexit()"},
        {"a.py": "import p.m as m\ndef f(): return m.k", "p/m.py": "k = 7"},
        {"a.py": "from p import f", "p/__init__.py": "from .m import *", "p/m.py": "f = lambda: 7"},
        {
            "a.py": "from p.m import f",
            "p/m.py": "from . import n\nf = n.g",
            "p/n.py": "g = 7 .conjugate",
        },
        {"a.py": "def f():\n    import m\n    return m.k", "m.py": "k = 3\nk += 4\nexit()"},
        {
            "a.py": "import setup, m\nf = lambda: m.K[0]",
            "m.py": "K = []",
            "setup.py": "import m\nm.K.append(7)",
        },
        {
            "a.py": "import sys\nsys.path.append('y')\nfrom m import f",
            "x/m.py": "f = 0",
            "y/m.py": "f = lambda: 7",
        },
        {"a.py": "def f(): return 1\nfrom m import *", "m.py": "def f(): return 7"},
        {"a.py": "def f(): return __import__('m').k", "m.py": "k = 7"},
        {"a.py": "from matplotlib.pyplot import *\nf = lambda: plot() and len(range(7))"},
        {"a.py": "def f(): return k\nif __name__ == '__main__':\n    k = 3\n    k += 4"},
        {"a.py": "from sys import *\nsetrecursionlimit(700)\nf = lambda: getrecursionlimit()/100"},
    ],
)
def test_modules_and_packages(runner, files):
    assert outcome(runner, files).values[0].item() == 7


def test_code_may_write_beside_its_data(runner):
    code = """import os, numpy as np
def f():
    np.savetxt("data/u.txt", [np.loadtxt("data/t.txt") + 4])
    open("data/t.txt", "r+").write("0")
    return np.loadtxt("data/u.txt") + np.loadtxt("../w/data/t.txt")"""
    assert outcome(runner, {"w/a.py": code, "w/data/t.txt": "3"}, "w/a.py").values[0].item() == 7


def test_removing_a_temporary_folder_makes_no_copy_of_the_data(runner):
    code = """import os, tempfile
def f():
    before = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        open(folder + "/u.txt", "w").close()
    return float(os.getcwd() == before)"""
    assert outcome(runner, {"a.py": code, "t.txt": "3"}, "a.py").values[0].item() == 1
