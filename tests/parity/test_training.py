"""Functions whose outputs are defined by an optimum or by chance, and are compared as such."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyported
from pyported.errors import DivergenceError
from pyported.values import Handle
from pyported.values.convert import to_python
from tests.parity.agreement import differences
from tests.parity.cases import LINEAR, design, kernel

pytestmark = pytest.mark.parity

COVERED = [
    "clustering/kMeansInitCentroids",
    "logistic/trainLogisticReg",
    "neural/checkNNGradients",
    "neural/randInitializeWeights",
    "optimize/descend",
    "optimize/fmincg",
    "recommender/checkCostFunction",
    "svm/svmPredict",
    "svm/svmTrain",
]
BOWL = Handle("@(t) deal(t' * t, 2 * t)", "lambda t: (t @ t, 2 * t)")
OVERLAP = Handle("@(a, b) sum(min(a, b))", "lambda a, b: np.minimum(a, b).sum()")


def test_descend(reference):
    calls = [(BOWL, np.array([1.0, -2]), alpha, 7) for alpha in (0, 0.1, 0.9)]
    assert differences(reference, "optimize/descend", calls) == []


@pytest.mark.parametrize("steps", [1, 30, 2000])
def test_both_sides_report_divergence(reference, steps):
    args = BOWL, np.array([1.0, -2]), 1.5, steps
    with pytest.raises(DivergenceError, match="Lower alpha"):
        pyported.descend(*to_python(args))
    with pytest.raises(RuntimeError, match="lower alpha"):
        reference("optimize/descend", [args])


@pytest.mark.parametrize(
    ("function", "start", "minimum"),
    [
        (Handle("@(t) deal(sum(cosh(t - 3)), sinh(t - 3))",
                "lambda t: (sum(np.cosh(t - 3)), np.sinh(t - 3))"), [0, 9, -20], 3),
        (Handle("@(t) deal(1e-12 * (t - 5) ^ 2, 2e-12 * (t - 5))",
                "lambda t: (1e-12 * sum((t - 5) ** 2), 2e-12 * (t - 5))"), [0], 5),
        (Handle("@(t) deal(1e12 * (t - 5) ^ 2, 2e12 * (t - 5))",
                "lambda t: (1e12 * sum((t - 5) ** 2), 2e12 * (t - 5))"), [0], 5),
        (Handle("@(t) deal(sum(t - log(max(t, 0))), 1 - 1 ./ t)",
                "lambda t: (sum(t - np.log(t)), 1 - 1 / t)"), [50, 0.01], 1),
    ],
    ids=["steep", "tiny cost", "huge cost", "not finite beyond a wall"],
)  # fmt: skip
def test_fmincg_reaches_the_minimum(reference, function, start, minimum):
    args = function, np.array(start, float)
    for x, costs, iterations in (
        reference("optimize/fmincg", [args], 3)[0],
        pyported.fmincg(*to_python(args)),
    ):
        assert_allclose(np.ravel(x), minimum, rtol=1e-7)
        assert np.size(costs) == iterations
        assert np.all(np.diff(np.ravel(costs)) <= 1e-13 * np.ravel(costs)[1:])


def test_the_fminunc_driver_ends_no_higher_than_octaves(reference):
    rng = np.random.default_rng(0)
    calls = [(design(rng, m, n), rng.random(m) < 0.4, 1.0) for m, n in [(9, 1), (30, 3), (80, 9)]]
    results = reference("logistic/trainLogisticReg", calls, 3)
    for args, (theta, J, exit_flag) in zip(calls, results, strict=True):
        our_theta, our_J, our_flag = pyported.trainLogisticReg(*args)
        # Octave stops early: these are its distances from the optimum on the course's data.
        assert J.item() - 2e-6 <= our_J <= J.item() + 1e-12
        assert_allclose(our_theta, theta.ravel(), atol=1e-2)
        assert min(our_flag, exit_flag.item()) > 0


@pytest.mark.parametrize("C", [0.05, 10])
@pytest.mark.parametrize(
    "function",
    [LINEAR, kernel("gaussianKernel(a, b, 0.8)"), OVERLAP],
    ids=["linear", "gaussian", "other"],
)
def test_svms_find_the_same_optimum(octave, function, C):
    rng = np.random.default_rng(0)
    X, grid = rng.uniform(0, 3, (30, 2)), rng.uniform(0, 3, (40, 2))
    y = (X[:, 0] + rng.normal(0, 0.7, 30) > X[:, 1]).astype(float)
    octave.push(["X", "y", "C", "points"], [X, y, C, grid])
    octave.eval(
        f"model = svmTrain(X, y, C, {function.octave}, 1e-9); pred = svmPredict(model, points);"
        "model = rmfield(model, 'kernelFunction');"
    )
    expected, predictions = octave.pull(["model", "pred"])
    model = pyported.svmTrain(X, y, C, to_python(function), 1e-9)
    assert model.keys() == {*expected, "kernelFunction"}
    for field in expected:
        # libsvm keeps the kernel in single precision.
        assert_allclose(np.ravel(model[field]), np.ravel(expected[field]), atol=1e-4, rtol=1e-4)
    assert_array_equal(pyported.svmPredict(model, grid), predictions.ravel())


@pytest.mark.parametrize("label", [0, 1])
def test_an_svm_trained_on_one_class_predicts_it(octave, label):
    model = pyported.svmTrain([[1, 2], [3, 4]], [label] * 2, 1, to_python(kernel("sum(a * b)")))
    assert pyported.svmPredict(model, [0, 0]) == label
    train = f"svmTrain([1 2; 3 4], [{label}; {label}], 1, @(a, b) gaussianKernel(a, b, 1))"
    assert octave.eval(f"svmPredict({train}, [0 0]);") == label


def test_svm_parameters_are_chosen_alike(reference):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (70, 2))
    y = np.hypot(*X.T) + rng.normal(0, 0.1, 70) < 0.7
    assert differences(reference, "svm/dataset3Params", [(X[:30], y[:30], X[30:], y[30:])]) == []


@pytest.mark.parametrize("function", ["neural/checkNNGradients", "recommender/checkCostFunction"])
def test_gradient_checks_pass(reference, function):
    calls = [(), (3.0,)]
    port = getattr(pyported, function.split("/")[1])
    for args, (error,) in zip(calls, reference(function, calls), strict=True):
        assert 0 < error.item() < 1e-9
        assert 0 < port(*args) < 1e-9


def test_random_weights_fill_the_same_range(reference):
    [(theirs,)] = reference("neural/randInitializeWeights", [(99, 50)])
    for W in theirs, pyported.randInitializeWeights(99, 50, rng=0):
        assert W.shape == (50, 100)
        assert -0.12 <= W.min() < -0.118 < 0.118 < W.max() <= 0.12


def test_initial_centroids_are_different_rows(reference):
    X = np.arange(60.0).reshape(30, 2)
    [(theirs,)] = reference("clustering/kMeansInitCentroids", [(X, 30)])
    for rows in theirs, *(pyported.kMeansInitCentroids(X, 30, rng=rng) for rng in (None, 0)):
        assert rows.tolist() != X.tolist() == sorted(rows.tolist())
