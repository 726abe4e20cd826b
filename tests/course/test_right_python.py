"""Python answers in the style of the course's notebooks: from 0, by rows, with ``utils``."""

import pytest

from pyported.check import Submission

HEADER = "import numpy as np\nimport utils\nfrom scipy import optimize\n"

LOGISTIC = """
def lrCostFunction(theta, X, y, lambda_):
    h, rest = utils.sigmoid(X @ theta), np.r_[0, theta[1:]]
    J = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)) + lambda_ * rest @ rest / (2 * len(y))
    return J, (X.T @ (h - y) + lambda_ * rest) / len(y)

def oneVsAll(X, y, num_labels, lambda_):
    X = np.c_[np.ones(len(X)), X]
    return np.array([
        optimize.minimize(lrCostFunction, np.zeros(X.shape[1]), (X, 1.0 * (y == c), lambda_),
                          jac=True, method="METHOD", options={"maxiter": 50}).x
        for c in range(num_labels)])

def predictOneVsAll(all_theta, X):
    return np.argmax(np.c_[np.ones(len(X)), X] @ all_theta.T, axis=1)
"""

NETWORK = """
def nnCostFunction(nn_params, inputs, hidden, num_labels, X, y, lambda_=0.0):
    T1 = nn_params[: hidden * (inputs + 1)].reshape(hidden, -1)
    T2 = nn_params[hidden * (inputs + 1) :].reshape(num_labels, -1)
    m, Y = len(y), np.eye(num_labels)[y]
    a1 = np.c_[np.ones(m), X]
    a2 = np.c_[np.ones(m), utils.sigmoid(a1 @ T1.T)]
    h = utils.sigmoid(a2 @ T2.T)
    rest = np.concatenate([np.c_[0 * T[:, 0], T[:, 1:]].ravel() for T in (T1, T2)])
    J = -np.sum(Y * np.log(h) + (1 - Y) * np.log(1 - h)) + lambda_ / 2 * rest @ rest
    d2 = ((h - Y) @ T2 * a2 * (1 - a2))[:, 1:]
    return J / m, (np.r_[(d2.T @ a1).ravel(), ((h - Y).T @ a2).ravel()] + lambda_ * rest) / m
"""

CURVE = """
def learningCurve(X, y, Xval, yval, lambda_=0):
    errors = []
    for i in range(1, len(y) + 1):
        theta = TRAIN
        errors += [[np.mean((X[:i] @ theta - y[:i]) ** 2), np.mean((Xval @ theta - yval) ** 2)]]
    return tuple(np.array(errors).T / 2)
"""

SEARCH = """
def gaussianKernel(x1, x2, sigma):
    return np.exp(-np.sum((x1 - x2) ** 2) / (2 * sigma**2))

def dataset3Params(X, y, Xval, yval):
    values = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
    return min((np.mean(PREDICT != yval), C, s) for C in values for s in values)[1:]
"""
BY_UTILS = "utils.svmPredict(utils.svmTrain(X, y, C, gaussianKernel, args=(s,)), Xval)"
BY_SCIKIT_LEARN = "SVC(C=C, kernel='rbf', gamma=0.5 / s**2).fit(X, y).predict(Xval)"

EMAIL = """
import re

def processEmail(email_contents, verbose=True):
    vocabulary, stemmer = utils.getVocabList(), utils.PorterStemmer()
    text = re.sub("[0-9]+", " number ", re.sub("<[^<>]+>", " ", email_contents.lower()))
    stems = map(stemmer.stem, re.findall("[a-z]+", text))
    return [vocabulary.index(stem) for stem in stems if stem in vocabulary]

def emailFeatures(word_indices):
    x = np.zeros(1899)
    x[word_indices] = 1
    return x
"""

CLUSTERS = """
def findClosestCentroids(X, centroids):
    return np.linalg.norm(X[:, None] - centroids, axis=2).argmin(axis=1)

def computeCentroids(X, idx, K):
    return np.array([X[idx == k].mean(axis=0) for k in range(K)])

def pca(X):
    return np.linalg.svd(X.T @ X / len(X))[:2]
"""

RECOMMENDER = """
def selectThreshold(yval, pval):
    def F1(epsilon):
        return 2 * np.sum(yval[pval < epsilon]) / (np.sum(pval < epsilon) + np.sum(yval))
    best = max(np.linspace(1.01 * min(pval), max(pval), 1000), key=F1)
    return best, F1(best)

def cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda_=0.0):
    X, Theta = np.split(params.reshape(-1, num_features), [num_movies])
    E = (X @ Theta.T - Y) * R
    grad = np.r_[E @ Theta, E.T @ X].ravel() + lambda_ * params
    return (np.sum(E**2) + lambda_ * params @ params) / 2, grad
"""

ANSWERS = {
    "ex3 CG": LOGISTIC.replace("METHOD", "CG"),
    "ex3 TNC": LOGISTIC.replace("METHOD", "TNC"),
    "ex4 notebook": NETWORK,
    "ex5 notebook": CURVE.replace(
        "TRAIN", "utils.trainLinearReg(print, X[:i], y[:i], lambda_=lambda_)"
    ),
    "ex5 port": CURVE.replace("TRAIN", "trainLinearReg(X[:i], y[:i], lambda_)"),
    "ex6 notebook": SEARCH.replace("PREDICT", BY_UTILS) + EMAIL,
    "ex6 class": "from sklearn.svm import SVC\n" + SEARCH.replace("PREDICT", BY_SCIKIT_LEARN),
    "ex6 module": "from sklearn import svm\n" + SEARCH.replace("PREDICT", f"svm.{BY_SCIKIT_LEARN}"),
    "ex6 alias": "import sklearn.svm as svm\n"
    + SEARCH.replace("PREDICT", f"svm.{BY_SCIKIT_LEARN}"),
    "ex7 notebook": CLUSTERS,
    "ex8 notebook": RECOMMENDER,
}


@pytest.mark.parametrize("name", ANSWERS)
def test_every_function_that_is_written_passes(checker, name):
    code = HEADER + ANSWERS[name]
    result = checker(name.split()[0]).check(Submission({"answer.py": code.encode()}))
    written = [verdict for verdict in result.parts if f"def {verdict.function}(" in code]
    assert {(verdict.status, verdict.message) for verdict in written} == {("pass", "")}
