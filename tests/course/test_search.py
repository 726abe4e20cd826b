"""``dataset3Params`` passes any honest search, whatever its grid and its SVM."""

from itertools import product

import numpy as np
import pytest
from sklearn.svm import SVC

from pyported.course.ex6 import cases, formulas, helpers
from pyported.course.rules import best_pair
from tests.check.answers import check

GRIDS = [
    *((grid, grid) for grid in (formulas.GRID, [0.1, 1, 10], [0.1, 0.3, 1, 3], [0.05, 0.5, 5])),
    *((grid, grid) for grid in (0.01 * 3.0 ** np.arange(8), 4.0 ** np.arange(-3, 4))),
    ([1, 3, 10, 30, 100], [0.03, 0.1, 0.3, 1, 3]),
    ([0.3, 1, 3], [0.03, 0.1, 0.3]),
    ([0.1, 1, 10, 100], (2 * np.logspace(-2, 3, 6)) ** -0.5),  # a grid of gamma
]


@pytest.mark.parametrize("classifier", [SVC, helpers.SVC])
def test_every_pair_that_is_best_on_a_grid_is_accepted(classifier):
    for case in cases.search(np.random.default_rng(1)):
        X, y, Xval, yval = case.args
        expected = np.array(formulas.search(*case.args))
        for grid in GRIDS:
            pairs = np.array(list(product(*grid)), dtype=float)
            models = (classifier(C=C, gamma=0.5 / sigma**2).fit(X, y) for C, sigma in pairs)
            errors = np.array([np.sum(model.predict(Xval) != yval) for model in models])
            assert grid is not GRIDS[0] or np.sum(errors == errors.min()) == 1
            for pair in pairs[errors == errors.min()]:
                assert best_pair(case.args, expected, pair), grid


@pytest.mark.parametrize("classifier", [SVC, helpers.SVC])
def test_a_coarse_search_has_one_grade_over_twenty_seeds(classifier):
    pairs = np.array(list(product([0.1, 1, 10], [0.1, 1])))
    bests = [formulas.search(*case.args) for case in cases.search(np.random.default_rng(1))]
    for seed in range(20):
        for case, best in zip(cases.search(np.random.default_rng(seed)), bests, strict=True):
            X, y, Xval, yval = case.args
            models = (classifier(C=C, gamma=0.5 / sigma**2).fit(X, y) for C, sigma in pairs)
            errors = np.array([np.sum(model.predict(Xval) != yval) for model in models])
            for pair in pairs[errors == errors.min()]:
                assert best_pair(case.args, np.array(best), pair), seed


def status(runner, imports, result):
    code = f"import numpy as np\n{imports}\ndef dataset3Params(X, y, Xval, yval):\n    {result}"
    return check(runner, {"a.py": code}, "ex6").parts[1].status


def searching(accuracy):
    return f"return max(({accuracy}, C, s) for C in (0.1, 1, 10) for s in (0.1, 1))[1:]"


RBF = "(C=C, gamma=0.5 / s**2).fit(X, y).score(Xval, yval)"
GRAM = "K = lambda A, B, s: np.exp(-((A[:, None] - B) ** 2).sum(2) / 2 / s**2)"
PRECOMPUTED = "SVC(C=C, kernel='precomputed').fit(K(X, X, s), y).score(K(Xval, X, s), yval)"


@pytest.mark.parametrize(
    ("imports", "result"),
    [
        ("", f"from sklearn.svm import SVC; {searching('SVC' + RBF)}"),
        ("import sklearn.svm as sk", searching(f"sk.SVC{RBF}")),
        (f"from sklearn.svm import SVC\n{GRAM}", searching(PRECOMPUTED)),
    ],
)
def test_any_way_of_using_scikit_learn(runner, imports, result):
    assert status(runner, imports, result) == "pass"


@pytest.mark.parametrize("result", ["X[0, 0], X[0, 1]", "Xval[0, 0], Xval[0, 1]", "10, X.std()"])
def test_the_pair_cannot_be_read_off_the_arguments(runner, result):
    assert status(runner, "", f"return {result}") == "fail"
