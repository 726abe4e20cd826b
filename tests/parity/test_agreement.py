"""Every port against real Octave, and proof that the comparison can fail."""

import shutil

import numpy as np
import pytest

import pyported
from pyported.course import open_assignment
from tests.parity import test_training
from tests.parity.agreement import differences
from tests.parity.cases import CASES
from tests.parity.reference import OCTAVE_REF

pytestmark = pytest.mark.parity

SEEDS = range(3)
ASSIGNMENTS = [open_assignment(f"ex{number}") for number in range(1, 9)]


def reference_of(assignment, function):
    if function.name == "predict":
        return "logistic/predict" if assignment.name == "ex2" else "neural/predict"
    (file,) = OCTAVE_REF.glob(f"*/{function.name}.m")
    return f"{file.parent.name}/{file.stem}"


GRADED = {reference_of(a, function): function for a in ASSIGNMENTS for function in a.functions}


def grading_calls(function, seeds=SEEDS):
    graded = GRADED[function]
    generators = dict.fromkeys(part.cases or graded.cases for part in graded.parts)
    rngs = map(np.random.default_rng, seeds)
    return [case.args for rng in rngs for generator in generators for case in generator(rng)]


@pytest.fixture
def in_folder_with_vocabulary(octave, tmp_path, monkeypatch):
    (vocabulary,) = ASSIGNMENTS[5].folder.rglob("vocab.txt")
    shutil.copy(vocabulary, tmp_path)
    monkeypatch.chdir(tmp_path)
    previous = octave.feval("pwd")
    octave.feval("cd", str(tmp_path), nout=0)
    yield
    octave.feval("cd", previous, nout=0)


def test_the_course_has_33_graded_functions():
    assert len(GRADED) == 33


@pytest.mark.parametrize("function", sorted(GRADED))
def test_ports_agree_on_the_cases_of_grading(reference, function, request):
    if function == "spam/processEmail":
        request.getfixturevalue("in_folder_with_vocabulary")
    seeds = SEEDS[:1] if function == "svm/dataset3Params" else SEEDS
    assert differences(reference, function, grading_calls(function, seeds)) == []


@pytest.mark.parametrize("function", sorted(CASES))
def test_ports_agree_on_random_and_edge_cases(reference, function):
    calls = list(CASES[function](np.random.default_rng(0)))
    assert calls
    assert differences(reference, function, calls) == []


def test_files_are_read_alike(reference, in_folder_with_vocabulary):
    assert differences(reference, "spam/getVocabList", [(), ("vocab.txt",)]) == []
    assert differences(reference, "spam/readFile", [("vocab.txt",)]) == []


def test_no_function_goes_without_a_parity_test():
    covered = {*CASES, *GRADED, *test_training.COVERED, "spam/getVocabList", "spam/readFile"}
    assert covered == {f"{file.parent.name}/{file.stem}" for file in OCTAVE_REF.glob("*/*.m")}


def intercept_penalised(theta, X, y, lambda_):
    J, grad = pyported.costFunction(theta, X, y)
    return J + lambda_ * (theta @ theta) / (2 * len(y)), grad + lambda_ * theta / len(y)


def gradient_not_divided_by_m(theta, X, y, lambda_):
    J, grad = pyported.costFunctionReg(theta, X, y, lambda_)
    return J, grad * len(y)


def guarded_logarithm(theta, X, y):
    h = pyported.sigmoid(X @ theta)
    J = -np.mean(y * np.log(h + 1e-10) + (1 - y) * np.log(1 - h + 1e-10))
    return J, X.T @ (h - y) / len(y)


def population_deviation(X):
    return (X - X.mean(axis=0)) / X.std(axis=0), X.mean(axis=0), X.std(axis=0)


def unrolled_by_rows(params, Y, R, users, movies, features, lambda_):
    X, Theta = np.split(params.reshape(-1, features), [movies])
    by_columns = np.concatenate([X.ravel("F"), Theta.ravel("F")])
    return pyported.cofiCostFunc(by_columns, Y, R, users, movies, features, lambda_)


def transposed_directions(X):
    U, S = pyported.pca(X)
    return U.T, S


@pytest.mark.parametrize(
    ("function", "wrong"),
    [
        ("logistic/costFunctionReg", intercept_penalised),
        ("logistic/costFunctionReg", gradient_not_divided_by_m),
        ("logistic/costFunction", guarded_logarithm),
        ("logistic/predict", lambda theta, X: pyported.sigmoid(X @ theta) > 0.5),
        ("logistic/sigmoid", lambda z: pyported.sigmoid(z).astype(np.float32)),
        ("logistic/oneVsAll", lambda X, y, K, λ: pyported.oneVsAll(X, y, K, 1.01 * λ)),
        ("linear/computeCost", lambda X, y, t: np.sum((X @ t - y[:, None]) ** 2) / (2 * len(y))),
        ("linear/featureNormalize", population_deviation),
        ("clustering/findClosestCentroids", lambda X, C: pyported.findClosestCentroids(X, C) - 1),
        ("recommender/cofiCostFunc", unrolled_by_rows),
        ("reduction/pca", transposed_directions),
    ],
)
def test_wrong_ports_are_caught(reference, function, wrong):
    assert differences(reference, function, grading_calls(function), port=wrong)
