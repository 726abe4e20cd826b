"""Right answers to ex2, for tests to spoil."""

import json
from functools import cache
from textwrap import dedent

from pyported.check import Checker, Submission
from pyported.course import open_assignment

OCTAVE = {
    "sigmoid.m": "function g = sigmoid(z)\n g = 1 ./ (1 + exp(-z));\nend",
    "costFunction.m": """function [J, grad] = costFunction(theta, X, y)
 h = sigmoid(X * theta);
 J = mean(-log(abs(1 - y - h)));
 grad = X' * (h - y) / rows(X);
end""",
    "predict.m": "function p = predict(theta, X)\n p = sigmoid(X * theta) >= 0.5;\nend",
    "costFunctionReg.m": """function [J, grad] = costFunctionReg(theta, X, y, lambda)
 [J, grad] = costFunction(theta, X, y);
 theta(1) = 0;
 J += lambda * sumsq(theta) / (2 * rows(X));
 grad += lambda * theta / rows(X);
end""",
}

PYTHON = """
import numpy as np

def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    return np.mean(-np.log(abs(1 - y - h))), X.T @ (h - y) / len(X)

def predict(theta, X):
    return sigmoid(X @ theta) >= 0.5

def costFunctionReg(theta, X, y, lambda_):
    J, grad = costFunction(theta, X, y)
    theta[0] = 0
    return J + lambda_ * np.sum(theta**2) / (2 * len(X)), grad + lambda_ * theta / len(X)
"""


class Markdown(str):
    pass


def notebook(*cells, **metadata):
    cells = [
        {
            "cell_type": "markdown" if isinstance(cell, Markdown) else "code",
            "source": cell.splitlines(keepends=True),
        }
        for cell in (Markdown("# Title"), *cells)
    ]
    return json.dumps({"cells": cells, "metadata": metadata})


def spoilt(name, old, new):
    assert old in OCTAVE[name]
    return OCTAVE | {name: OCTAVE[name].replace(old, new)}


@cache
def _checker(runner, name, strict):
    return Checker(open_assignment(name), runner, strict=strict)


def check(runner, files, name="ex2", strict=False):
    encoded = {k: v if isinstance(v, bytes) else dedent(v).encode() for k, v in files.items()}
    return _checker(runner, name, strict).check(Submission(encoded))


def parts(result, function):
    return [part for part in result.parts if part.function == function]


def kinds(holder):
    return [note.kind for note in holder.notes]
