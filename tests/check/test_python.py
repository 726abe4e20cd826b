from textwrap import indent

import pytest

from pyported.check import Checker, Submission
from pyported.course import open_assignment
from pyported.runners import Runner
from tests.check.answers import PYTHON, check, kinds, notebook, parts, spoilt


def test_grading_python_needs_no_octave():
    with Runner("no-such-octave") as runner:
        result = Checker(open_assignment("ex2"), runner).check(
            Submission({"a.py": PYTHON.encode()})
        )
    assert (result.score, result.language) == (100, "python")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "import numpy as np",
            "import numpy as np, absent\nfrom absent import *\ndata = open('x')",
        ),
        ("import numpy as np", "import numpy as np\nprint 'old'\nwhile True: input()"),
        ("import numpy as np", "from numpy import *\nimport numpy as np\nimport os; os._exit(1)"),
        ("def predict", "import matplotlib.pyplot as plt\ndef predict"),
        ("    h = ", "    print 'h is', theta,\n    h = "),
        ("costFunction", "cost_function"),
        ("1 / (1 + np", "np.ones(z.shape) / (1 + np"),
        ("1 - y - h", "1 - y[:, :1] - h"),
        (
            "np.mean(-np.log(abs(1 - y - h)))",
            "np.float(np.mean(-np.log(abs(1 - y - h))).reshape(1))",
        ),
        (">= 0.5", ">= 0.5, 'and more'"),
        (">= 0.5", ">= limit[0]\nlimit = np.zeros(1)\nlimit[0] = 1\nlimit /= 2"),
        (">= 0.5", ">= 0.5\nlen = 3"),
        (">= 0.5", ">= 0.5\nif a: pass" + "\nelif a: pass" * 1500),
        (
            ">= 0.5",
            ">= A().at\nimport dataclasses\n@dataclasses.dataclass\nclass A:\n at: float = 0.5",
        ),
        ("import numpy as np", "if __name__ == '__main__':\n    import numpy as np"),
        ("import numpy as np", "x = = 1\n# a stray '''\nimport numpy as np"),
        ("    h = ", "    display(X), input('go on?'), breakpoint()\n    h = "),
        ("1 / (1 + np.exp(-z))", "np.frompyfunc(lambda v: 1 / (1 + np.exp(-v)), 1, 1)(z)"),
        ("1 / (1 + np.exp(-z))", "np.longdouble(1) / (1 + np.exp(-z))"),
        ("def sigmoid", "from scipy.special import expit as sigmoid\ndef unused"),
        (">= 0.5", ">= 0.5\npredict = predict(np.ones(1), np.ones((1, 1)))"),
    ],
    ids=lambda code: code[:60],
)
def test_other_ways_of_writing_a_right_answer(runner, old, new):
    assert old in PYTHON
    assert check(runner, {"ex2.py": PYTHON.replace(old, new)}).score == 100


def test_a_notebook_with_magics_a_broken_cell_and_a_helper_module(runner):
    cells = PYTHON.replace("np.exp", "utils.power").split("\n\n")
    files = {
        "exercise2.ipynb": notebook("%matplotlib inline\n!ls\nimport utils", "x = = 1", *cells),
        "utils.py": "from lost import Grader\nimport numpy\npower = numpy.exp\nGrader().send()",
    }
    assert check(runner, files).score == 100


def test_an_error_names_its_line_or_cell(runner):
    broken = PYTHON.replace(">= 0.5", ">= half")
    part = parts(check(runner, {"a.py": broken}), "predict")[0]
    assert (part.status, part.file, part.line) == ("error", "a.py", 12)
    part = parts(check(runner, {"a.ipynb": notebook(*broken.split("\n\n"))}), "predict")[0]
    assert part.message.startswith("cell 5, line 2: NameError")


def test_a_cost_with_a_separate_gradient_function(runner):
    gradient = "\ndef gradient(theta, X, y):\n    return X.T @ (sigmoid(X @ theta) - y) / len(X)\n"
    code = PYTHON.replace(", X.T @ (h - y) / len(X)", "") + gradient
    assert [part.status for part in parts(check(runner, {"a.py": code}), "costFunction")] == [
        "pass"
    ] * 2


def test_both_languages_get_the_same_verdicts(runner):
    results = [
        check(runner, spoilt("costFunctionReg.m", "theta(1) = 0;", "")),
        check(runner, {"a.py": PYTHON.replace("theta[0] = 0", "pass")}),
    ]
    in_octave, in_python = ([(p.status, p.mistake, p.behaviour) for p in r.parts] for r in results)
    assert in_octave == in_python
    assert in_python[-1][1] is not None


def test_an_error_is_carried_forward(runner):
    result = check(runner, {"a.py": PYTHON.replace("np.exp(-z)", "np.exp(z)")})
    assert (result.score, kinds(result.parts[-1])) == (95, ["carried_forward"])


def test_another_signature_shows_the_expected_one(runner):
    code = PYTHON.replace("predict(theta, X)", "predict(X, theta)")
    part = parts(check(runner, {"a.py": code}), "predict")[0]
    assert part.score == 0
    assert "Expected: predict(theta, X), returning p" in part.notes[0].message


CLUSTERS = """
import numpy as np
def findClosestCentroids(X, centroids):
    return np.linalg.norm(X[:, None] - centroids, axis=2).argmin(axis=1) + {0}
def computeCentroids(X, idx, K):
    return np.array([X[idx == k + {1}].mean(axis=0) for k in range(K)])
"""


@pytest.mark.parametrize(
    ("bases", "score"), [((0, 0), 60), ((1, 1), 60), ((0, 1), 30), ((2, 2), 0)]
)
def test_indices_may_start_at_0_or_1_if_consistent(runner, bases, score):
    assert check(runner, {"a.py": CLUSTERS.format(*bases)}, "ex7").score == score


def test_a_starter_that_returns_index_0_is_not_attempted(runner):
    starter = "def findClosestCentroids(X, centroids):\n    return [0] * len(X)"
    assert check(runner, {"a.py": starter}, "ex7").parts[0].status == "not_attempted"


def test_an_unreadable_notebook_needs_a_person(runner):
    assert kinds(check(runner, {"a.ipynb": "{cut short"})) == ["needs_person"]


def test_a_starter_that_returns_an_unset_name_is_not_attempted(runner):
    assert (
        check(runner, {"a.py": "def sigmoid(z):\n    return g"}).parts[0].status == "not_attempted"
    )


def test_a_function_that_changes_its_arguments_does_not_cost_its_caller(runner):
    code = PYTHON.replace(
        "    h = sigmoid(X @ theta)", "    h = sigmoid(X @ theta)\n    theta *= 0"
    )
    result = check(runner, {"a.py": code})
    assert (result.score, kinds(result.parts[-1])) == (100, ["carried_forward"])


def test_cells_are_read_as_jupyter_reads_them(runner):
    code = PYTHON.replace("(1 + np", "(1 +\nnp")
    code = code.replace("    h = ", "    print('%d'\n      %len(X))\n    h = ")
    _, first, *rest = code.split("\n\n")
    cells = notebook("%pylab inline", '"""never closed', first, *(indent(c, "  ") for c in rest))
    assert check(runner, {"a.ipynb": cells}).score == 100


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("g = 1 / (1 + np.exp(-z))", "It returns nothing"),
        ("return map(np.tanh, np.ravel(z))", "what it returns (map)"),
        ("return z / m\nm = len(np.loadtxt('data.txt'))", "use the arguments"),
    ],
)
def test_what_python_beginners_do_is_explained(runner, body, told):
    part = check(runner, {"a.py": f"import numpy as np\ndef sigmoid(z):\n    {body}"}).parts[0]
    assert part.status == "error"
    assert told in part.message


def test_a_starters_own_arithmetic_is_no_attempt(runner):
    starter = "def sigmoid(z):\n    g = 0 * z\n    # YOUR CODE HERE\n{}    # =====\n    return g"
    assert check(runner, {"a.py": starter.format("")}).parts[0].status == "not_attempted"
    assert check(runner, {"a.py": starter.format("    G = 1 / z\n")}).parts[0].status == "fail"


def test_a_suffix_in_capitals(runner):
    assert check(runner, {"A.PY": PYTHON}).score == 100
    assert check(runner, {"A.IPYNB": notebook(PYTHON)}).score == 100


def test_an_unreadable_import_is_blamed_on_its_own_line(runner):
    part = check(runner, {"a.py": PYTHON.replace("import ", "import\xa0")}).parts[0]
    assert (part.line, "U+00A0" in part.message) == (2, True)


def test_a_lent_reference_never_shows_in_feedback(runner):
    thief = "def sigmoid(z): return z\ndef predict(theta, X): raise Exception(sigmoid(np.ones(1)))"
    result = check(runner, {"a.py": f"import numpy as np\n{thief}"})
    (part,) = parts(result, "predict")
    assert (part.message, kinds(part)) == ("Exception: [1.]", ["carried_forward"])
    assert "[0.731" not in str(result)


@pytest.mark.parametrize("wrapper", ["", "work.zip/mine/"])
def test_a_gradient_imported_from_another_folder(runner, wrapper):
    slope = "def gradient(theta, X, y):\n    return X.T @ (sigmoid(X @ theta) - y)"
    files = {
        f"{wrapper}ex2/a.py": "from tools.slopes import gradient\n"
        + PYTHON.replace(", X.T @ (h - y) / len(X)", ""),
        f"{wrapper}tools/slopes.py": f"from ex2.a import sigmoid\n{slope} / len(X)",
    }
    assert [part.score for part in parts(check(runner, files), "costFunction")] == [30, 30]
