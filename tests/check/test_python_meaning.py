"""A Python answer means what Python or Jupyter would make of it, or its loss is held."""

import pytest

from pyported.files.tree import Tree, Withheld
from pyported.grade.review import doubts_about
from tests.check.answers import Markdown, check, notebook

NUMPY = "import numpy as np\n"
RIGHT = "def sigmoid(z): return 1 / (1 + np.exp(-z))\n"
WRONG = "def sigmoid(z): return np.tanh(z)\n"
STUB = "def sigmoid(z): return np.zeros(np.shape(z))\n"


def using(one):
    """A sigmoid that is right if this expression is 1."""
    return f"{NUMPY}def sigmoid(z): return 1 / (({one}) + np.exp(-z))\n"


def verdict(runner, files):
    files = {"a.py": files} if isinstance(files, str) else files
    files = {"a.ipynb": notebook(*files)} if isinstance(files, list) else files
    result = check(runner, files)
    if result.parts[0].status == "pass":
        assert not result.notes
        return "right"
    return "held" if doubts_about(result, Tree({})) else "wrong"


RIGHT_ANSWERS = [
    f"{NUMPY}USE_TANH = False\nif USE_TANH:\n {WRONG}else:\n {RIGHT}",
    f"{NUMPY}try:\n import absent\n {WRONG}except ImportError:\n {RIGHT}",
    f"{NUMPY}if True:\n import absent\n data = open('x')\n {RIGHT}",
    using("sum(K)") + "K = []\nK.append(1)",
    using("cfg['k']") + "cfg = {'k': 2}\ncfg.update(k=1)",
    using("C.k") + "class C: k = 2\nC.k = 1",
    f"{NUMPY}def make(k): return lambda z: 1 / (k + np.exp(-z))\nsigmoid = make(1)",
    [NUMPY, RIGHT, f"%%script false\n{WRONG}", f"%%writefile old.py\n{WRONG}"],
    [using("5\n%k") + "k = 4"],
    [
        "%%writefile one.py\nK = 1",
        "%%file k.txt\n1",
        "import one",
        using("one.K * np.loadtxt('k.txt')"),
    ],
    [f"%%writefile answer.py\n{NUMPY}{RIGHT}"],
    [NUMPY, STUB, RIGHT],
    using("int(os.getenv('K'))") + "import os\nos.environ.setdefault('K', '1')",
    [NUMPY, RIGHT, f"{WRONG}x = = 1"],
    [using("k"), "k = 2", "if __name__ == '__main__': k = 1"],
    {"a.ipynb": notebook("%run ./b.ipynb", using("k")), "b.ipynb": notebook("k = 1")},
    {"w/a.py": using("k") + "import json\nk = json.load(open('cfg.json'))", "w/cfg.json": "1"},
    {"w/a.py": using("np.loadtxt('../data/t.txt')"), "data/t.txt": "1"},
    {"a.py": using("np.loadtxt(f'data/t{1}.txt')"), "data/t1.txt": "1"},
    {"a.py": using("one.K") + "import one", "one.py": "K = 2", "one-1.py": "K = 1"},
]
WRONG_ANSWERS = [
    f"{NUMPY}{WRONG}if False:\n {RIGHT}",
    using("sum(K)") + "K = [1]\nK.append(1)",
    f"{NUMPY}import absent, pandas\n{WRONG}data = np.loadtxt('absent.txt')\nprint(sigmoid(data))",
    [NUMPY, Markdown("Write `def sigmoid(z)` here."), WRONG, NUMPY, WRONG],
    [using("k") + "k = 1\nk += 1"],
    using("len(plt.hist(z)[0])") + "import matplotlib.pyplot as plt",
]
HELD_ANSWERS = [
    [NUMPY, RIGHT, STUB],
    [NUMPY, RIGHT, WRONG],
    [NUMPY, RIGHT + WRONG],
    [NUMPY, "def one(): return 1", using("one()"), "def one(): return 2"],
    ["eps = 0", using("1 + eps"), "eps = 0.1"],
    ["K = [1]", using("sum(K)"), "K.append(1)"],
    [Markdown(NUMPY), RIGHT],
    [NUMPY, Markdown(RIGHT), STUB],
    [NUMPY, Markdown(RIGHT), "def predict(theta, X): return X"],
    [NUMPY, f"%%timeit\n{RIGHT}", WRONG],
    using("k") + "k = 2\nk = np.loadtxt('absent.txt')",
    using("k") + "k = 2\nif __name__ == '__main__': k = 1",
    using("sum(K)") + "K = []\nK.append(01)",
    using("k") + "from absent import *",
    f"{NUMPY}try:\n import absent\n {RIGHT}except ImportError:\n {WRONG}",
    using("one()") + "def one():\n try: import absent\n except ImportError: return 2\n return 1",
    using("k") + "import os\nk = os._exit(0)",
    using("len(sns.histplot([1], bins=1).patches)") + "import seaborn as sns",
    using("np.loadtxt('absent.txt')"),
    {
        "a.py": using("1 if os.path.exists('big.npy') else 2") + "import os",
        "big.npy": Withheld.because("is large"),
    },
    using("np.array(z).iloc[0]"),
    f"{NUMPY}import pandas\ndef sigmoid(z): return z / z.std()",
    f"{NUMPY}def sigmoid(z): return z * z\nsigmoid(np.matrix(1))",
    using("scipy.exp(0)") + "import scipy",
    using("3 / 2") + "print 'done'",
    using("[0, 1][2 / 2]"),
    {"a.py": using("3 / 2"), "main.py": "print 'done'"},
    using("reduce(max, [0, 1])"),
    using("map(abs, [1])[0]"),
    {"a.ipynb": notebook(using("3 / 2"), language_info={"version": "2.7.9"})},
]


@pytest.mark.parametrize("files", RIGHT_ANSWERS)
def test_right(runner, files):
    assert verdict(runner, files) == "right"


@pytest.mark.parametrize("files", WRONG_ANSWERS)
def test_wrong_with_no_doubt(runner, files):
    assert verdict(runner, files) == "wrong"


@pytest.mark.parametrize("files", HELD_ANSWERS)
def test_held(runner, files):
    assert verdict(runner, files) == "held"


def test_a_column_as_scipys_starting_point_is_held(runner):
    start = "minimize(lambda x: x @ x, np.ones((1, 1))).success"
    assert verdict(runner, using(start) + "from scipy.optimize import minimize") == "held"


@pytest.mark.parametrize(
    "breaking",
    [
        "sys.modules['pyported.runners.loader'].Project._module = None",
        "sys.modules['pyported.runners.own_modules'].OwnModules.find = None; import math",
        "sys.modules['__main__'].fingerprint = None",
    ],
)
def test_a_crash_of_our_loader_is_held(runner, breaking):
    """The answer is right, and stands in for a fault of ours by breaking its own process."""
    answer = using("one()") + f"import sys\ndef one():\n {breaking}\n return 1"
    result = check(runner, {"a.py": answer})
    assert "pyported itself failed" in " ".join(doubts_about(result, Tree({})))
