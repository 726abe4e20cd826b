"""A call of each port, on generated data of the size that the course uses or a multiple of it."""

from dataclasses import dataclass

import numpy as np

import pyported
from pyported.values import Handle

LINEAR = Handle("@linearKernel", "k", {"k": pyported.linearKernel})
GAUSSIAN = Handle(
    "@(a, b) gaussianKernel(a, b, 0.1)",
    "lambda a, b: gaussianKernel(a, b, 0.1)",
    {"gaussianKernel": pyported.gaussianKernel},
)
BOWL = Handle("@(t) t' * t", "lambda t: t @ t")


@dataclass(frozen=True)
class Repeated:
    """A large argument, which each language builds for itself by repeating the rows."""

    rows: np.ndarray
    copies: int


@dataclass(frozen=True, init=False)
class Timed:
    function: str
    outputs: int
    args: tuple
    scale: int

    def __init__(self, function, outputs, *args, scale=None):
        vars(self).update(function=function, outputs=outputs, args=args, scale=scale)


def _design(rng, rows, features):
    return np.column_stack([np.ones(rows), rng.normal(size=(rows, features))])


def _regression(rng, rows, features):
    X = _design(rng, rows, features)
    return X, X @ rng.normal(size=features + 1) + rng.normal(size=rows)


def linear(rng, scale):
    X, y = _regression(rng, 97 * scale, 1)
    yield Timed("linear/computeCost", 1, X, y, np.ones(2))
    yield Timed("linear/gradientDescent", 2, X, y, np.zeros(2), 0.01, 1500)
    X, y = _regression(rng, 47 * scale, 2)
    yield Timed("linear/computeCostMulti", 1, X, y, np.ones(3))
    yield Timed("linear/gradientDescentMulti", 2, X, y, np.zeros(3), 0.01, 400)
    yield Timed("linear/gradientDescentReg", 2, X, y, np.zeros(3), 0.01, 400, 1.0)
    yield Timed("linear/featureNormalize", 3, X[:, 1:].copy())
    yield Timed("linear/normalEqn", 1, X, y)
    X, y = _regression(rng, 33 * scale, 8)
    training, validation = (X[: 12 * scale], y[: 12 * scale]), (X[12 * scale :], y[12 * scale :])
    yield Timed("linear/linearRegCostFunction", 2, *training, np.ones(9), 1.0)
    yield Timed("linear/normalEqnReg", 1, *training, 1.0)
    yield Timed("linear/trainLinearReg", 1, *training, 1.0)
    yield Timed("linear/polyFeatures", 1, training[1], 8)
    yield Timed("linear/learningCurve", 2, *training, *validation, 1.0)
    yield Timed("linear/validationCurve", 3, *training, *validation)
    if scale == 1:
        yield Timed("linear/warmUpExercise", 1)


def logistic(rng, scale):
    X, score = _regression(rng, 100 * scale, 2)
    y = (score > 0).astype(float)
    yield Timed("logistic/sigmoid", 1, score)
    yield Timed("logistic/costFunction", 2, np.ones(3), X, y)
    yield Timed("logistic/predict", 1, np.ones(3), X)
    x1, x2 = rng.uniform(-1, 1, (2, 118 * scale))
    X = np.ascontiguousarray(pyported.mapFeature(x1, x2))
    y = (x1**2 + x2**2 + rng.normal(0, 0.2, len(X)) < 0.6).astype(float)
    yield Timed("logistic/mapFeature", 1, x1, x2)
    yield Timed("logistic/costFunctionReg", 2, np.ones(28), X, y, 1.0)
    yield Timed("logistic/logisticDescentReg", 2, X, y, np.zeros(28), 1.0, 400, 1.0)
    yield Timed("logistic/trainLogisticReg", 3, X, y, 1.0)
    yield Timed("optimize/computeNumericalGradient", 1, BOWL, np.ones(38 * scale))


def digits(rng, scale):
    """5,000 noisy copies of ten pictures of 400 pixels."""
    labels = rng.integers(1, 11, 5000).astype(float)
    pictures = rng.normal(0, 0.05, (11, 400))[labels.astype(int)] + rng.normal(0, 0.3, (5000, 400))
    X, y = Repeated(pictures, scale), Repeated(labels, scale)
    with_ones = Repeated(np.column_stack([np.ones(5000), pictures]), scale)
    Theta1, Theta2 = rng.normal(0, 0.1, (25, 401)), rng.normal(0, 0.1, (10, 26))
    params = np.concatenate([Theta1.ravel("F"), Theta2.ravel("F")])
    is_one = Repeated((labels == 1).astype(float), scale)
    yield Timed("logistic/lrCostFunction", 2, Theta1[0], with_ones, is_one, 0.1)
    yield Timed("logistic/predictOneVsAll", 1, Theta1[:10], X)
    few = min(scale, 4)
    X_few, y_few = Repeated(pictures, few), Repeated(labels, few)
    yield Timed("logistic/oneVsAll", 1, X_few, y_few, 10, 0.1 * few, scale=few)
    yield Timed("neural/predict", 1, Theta1, Theta2, X)
    yield Timed("neural/nnCostFunction", 2, params, 400, 25, 10, X, y, 1.0)
    yield Timed("neural/sigmoidGradient", 1, Repeated(rng.normal(size=(5000, 25)), scale))
    yield Timed("neural/randInitializeWeights", 1, 400 * scale, 25)
    yield Timed("neural/debugInitializeWeights", 1, 5 * scale, 3)
    if scale == 1:
        yield Timed("neural/checkNNGradients", 1, 3.0)


def _points(rng, rows):
    X = rng.random((rows, 2))
    return X, (np.sin(6 * X[:, 0]) / 4 + rng.normal(0.5, 0.03, rows) > X[:, 1]).astype(float)


def svm(rng, scale):
    yield Timed("svm/linearKernel", 1, *rng.normal(size=(2, 3 * scale)))
    yield Timed("svm/gaussianKernel", 1, *rng.normal(size=(2, 3 * scale)), 20.0)
    yield Timed("svm/svmTrain", 1, *_points(rng, 51 * scale), 1.0, LINEAR)
    training = _points(rng, 211)
    yield Timed("svm/svmPredict", 1, *training, 1.0, GAUSSIAN, _points(rng, 200 * scale)[0])
    few = min(scale, 4)
    sets = *_points(rng, 211 * few), *_points(rng, 200 * few)
    yield Timed("svm/dataset3Params", 2, *sets, scale=few)


def spam(rng, scale):
    roots = ["".join(rng.choice(list("aeioubcdlmnprst"), 5)) for _ in range(1899)]
    vocabulary = [pyported.porterStemmer(root) for root in roots]
    endings = rng.choice(["", "", "s", "ing", "ed,", "ation."], 60 * scale)
    text = " ".join(map(str.__add__, rng.choice(roots, len(endings)), endings))
    yield Timed("spam/processEmail", 1, text, vocabulary)
    yield Timed("spam/emailFeatures", 1, rng.integers(1, 1900, 53 * scale))
    if scale == 1:
        yield Timed("spam/porterStemmer", 1, "expecting")


def unsupervised(rng, scale):
    X = rng.normal(size=(300 * scale, 2))
    yield Timed("clustering/findClosestCentroids", 1, X, X[:3])
    yield Timed("clustering/computeCentroids", 1, X, rng.integers(1, 4, len(X)).astype(float), 3)
    yield Timed("clustering/kMeansInitCentroids", 1, X, 3)
    yield Timed("clustering/runkMeans", 2, X, X[:3], 10)
    X = rng.normal(size=(50 * scale, 2))
    U = pyported.pca(X)[0]
    yield Timed("reduction/pca", 2, X)
    yield Timed("reduction/projectData", 1, X, U, 1)
    yield Timed("reduction/recoverData", 1, X[:, :1].copy(), U, 1)
    X = rng.normal(size=(307 * scale, 2))
    yield Timed("anomaly/estimateGaussian", 2, X)
    yield Timed("anomaly/multivariateGaussian", 1, X, np.zeros(2), np.ones(2))
    pval = rng.random(len(X))
    yield Timed("anomaly/selectThreshold", 2, (pval < 0.03).astype(float), pval)


def recommender(rng, scale):
    rated = rng.random((1682, 943)) < 0.063
    Y, R = Repeated(rated * rng.integers(1.0, 6, rated.shape) * 1.0, scale), Repeated(rated, scale)
    params = rng.normal(size=(1682 * scale + 943) * 10)
    yield Timed("recommender/cofiCostFunc", 2, params, Y, R, 943, 1682 * scale, 10, 10.0)
    yield Timed("recommender/normalizeRatings", 2, Y, R)
    if scale == 1:
        yield Timed("recommender/checkCostFunction", 1, 1.5)


def calls(scale, seed=0):
    for topic in linear, logistic, digits, svm, spam, unsupervised, recommender:
        yield from topic(np.random.default_rng(seed), scale)
