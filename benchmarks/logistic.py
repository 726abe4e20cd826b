"""trainLogisticReg against scikit-learn's LogisticRegression, at equal accuracy.

    PYPORTED_COURSE_DATA=FOLDER python -m benchmarks.logistic

Each ratio is scikit-learn's time over ours. Ours runs as it always does; each of scikit-learn's
solvers gets the loosest tolerance that brings it as near the least cost, or within 1e-12. One more
column lets its default solver stop at 1e-9. One BLAS thread; memory is tracemalloc's peak.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.minimization.problems import course_problems, with_ones
from benchmarks.timing import least_seconds
from pyported import costFunctionReg, trainLogisticReg

FINE, ROUGH = 1e-12, 1e-9  # above the least cost
BUDGET = 0.4
SOLVERS = ("lbfgs", "newton-cg", "newton-cholesky")  # liblinear would penalise the intercept


def datasets():
    if "PYPORTED_COURSE_DATA" in os.environ:
        for problem in course_problems(Path(os.environ["PYPORTED_COURSE_DATA"])):
            if problem.name in ("ex2data1", "ex2data2, λ = 1"):
                yield problem.name, *problem.data
    rng = np.random.default_rng(0)
    for m, n in ((5000, 401), (100_000, 50)):
        for kind in ("independent", "correlated"):
            features = rng.normal(size=(m, n - 1))
            if kind == "correlated":  # neighbours are alike, as pixels are
                features = (features + np.roll(features, 1, 1) + np.roll(features, 2, 1)) / 3**0.5
            y = features @ rng.normal(size=n - 1) * 2 / n**0.5 + rng.logistic(size=m) > 0
            yield f"{m:,}×{n}, {kind}", with_ones(features), y * 1.0, 1.0


def scikit_learn(features, y, lambda_, solver, tolerance):
    C = 1 / lambda_ if lambda_ else np.inf
    model = LogisticRegression(C=C, solver=solver, tol=tolerance, max_iter=10_000).fit(features, y)
    return np.concatenate([model.intercept_, model.coef_[0]])


def extra_memory(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare(X, y, lambda_):
    theirs = partial(scikit_learn, X[:, 1:].copy(), y, lambda_)
    least = costFunctionReg(theirs("newton-cholesky", 1e-14), X, y, lambda_)[0]

    def excess(theta):
        return costFunctionReg(theta, X, y, lambda_)[0] - least

    ours = partial(trainLogisticReg, X, y, lambda_)
    (theta, _, _), seconds = least_seconds(ours, BUDGET)
    if excess(theta) > ROUGH:
        raise RuntimeError("trainLogisticReg stopped short of the optimum")

    def ratio(solver, accuracy):
        runs = (partial(theirs, solver, 10 ** (-half / 2)) for half in range(4, 21))
        run = next((run for run in runs if excess(run()) <= accuracy), None)
        return f"{least_seconds(run, BUDGET)[1] / seconds:.2f}" if run else "stops short"

    equal = max(excess(theta), FINE)
    ratios = [*(ratio(solver, equal) for solver in SOLVERS), ratio("lbfgs", ROUGH)]
    return [f"{seconds * 1e3:.3g}", *ratios, f"{extra_memory(ours) / X.nbytes:.2f}"]


def main():
    warnings.simplefilter("ignore")
    print(f"| Data | Ours, ms | {' | '.join(SOLVERS)} | lbfgs to {ROUGH:g} | Extra memory / X |")
    print("|---" * 7 + "|")
    for name, X, y, lambda_ in datasets():
        print(f"| {name} | {' | '.join(compare(X, y, lambda_))} |")


if __name__ == "__main__":
    main()
