"""Python twins of the helpers that ex6 gives to students, as quick as the ``.m`` stand-ins.

They are sent into the sandbox by value, so none of them may mention an answer.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pyported.values import Array

_VOCABULARY = (Path(__file__).parent / "given/vocab.txt").read_text("ascii").split()[1::2]

# Porter's stems of those words in our e-mails that are not their own stems.
STEMS = {
    "asked": "ask",
    "books": "book",
    "calling": "call",
    "helped": "help",
    "jumping": "jump",
    "offers": "offer",
    "times": "time",
    "walked": "walk",
    "winning": "win",
}


def getVocabList(*_: object) -> list[str]:
    return list(_VOCABULARY)


class _Stemmer:
    def stem(self, word: str, *_: object) -> str:
        return STEMS.get(word, word)


def porterStemmer(word: str | None = None) -> str | _Stemmer:
    """Serves ``porterStemmer(word)`` and ``PorterStemmer().stem(word)``."""
    return _Stemmer() if word is None else _Stemmer().stem(word)


class SVC:
    """The least-squares SVM of ``svmTrain.m``, with the main methods of scikit-learn's class.

    It saves importing scikit-learn. Code that needs more of that is run again with the real one.
    """

    def __init__(self, C: float = 1.0, *, gamma: float, kernel: str = "rbf", **_: object) -> None:
        if kernel != "rbf":
            raise TypeError("the stand-in SVM has only a Gaussian kernel")
        self.C = C
        self.gamma = gamma

    def fit(self, X: Array, y: Array) -> "SVC":
        count = len(X)
        if count != np.size(y):
            raise ValueError(f"X has {count} rows but y has {np.size(y)} labels")
        self.X, self.classes = np.asarray(X), np.array([np.min(y), np.max(y)])
        system = np.ones((count + 1, count + 1))
        system[:-1, :-1], system[-1, -1] = self._similarities(X) + np.eye(count) / self.C, 0
        signs = np.where(np.ravel(y) > 0, 1, -1)
        self.weights = np.linalg.solve(system, np.append(signs, 0))
        return self

    def _similarities(self, X: Array) -> Array:
        distances = np.square(np.asarray(X)[:, None] - self.X).sum(axis=2)
        return np.asarray(np.exp(-self.gamma * distances))

    def predict(self, X: Array) -> Array:
        scores = self._similarities(X) @ self.weights[:-1] + self.weights[-1]
        return np.asarray(self.classes[(scores >= 0).astype(int)])

    def score(self, X: Array, y: Array) -> float:
        return float(np.mean(self.predict(X) == np.ravel(y)))


class svm:
    """Stands in for the module ``sklearn.svm``."""

    SVC = SVC


class sklearn:
    svm = svm


def svmTrain(
    X: Array,
    Y: Array,
    C: float,
    kernelFunction: Callable[..., Any],
    tol: float = 1e-3,
    max_passes: int = 5,
    args: tuple[Any, ...] = (),
) -> SVC:
    gap = 0.01
    similarity = np.asarray(kernelFunction(np.zeros(2), np.array([gap, 0]), *args)).item()
    return SVC(C, gamma=-np.log(max(similarity, np.finfo(float).tiny)) / gap**2).fit(X, Y)


def svmPredict(model: SVC, X: Array) -> Array:
    return model.predict(X)
