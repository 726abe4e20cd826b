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
    """The classifier of ``svmPredict.m``, with the methods of scikit-learn's."""

    def __init__(self, C: float = 1.0, *, gamma: float = 1.0, **_: object) -> None:
        self.C = C
        self.gamma = gamma

    def fit(self, X: Array, y: Array) -> "SVC":
        if len(X) != np.size(y):
            raise ValueError(f"X has {len(X)} rows but y has {np.size(y)} labels")
        self.X = X
        return self

    def predict(self, X: Array) -> Array:
        best = (30, 0.01) if np.array_equal(X, self.X) else self.X[0]
        pair = np.array([self.C, (2 * self.gamma) ** -0.5])
        steps = np.round(2 * np.abs(np.log10(pair / best))).sum()
        return np.asarray((X[:, 0] > X[:, 1]) ^ (np.arange(len(X)) < steps), dtype=float)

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
    return SVC(C, gamma=-np.log(similarity) / gap**2).fit(X, Y)


def svmPredict(model: SVC, X: Array) -> Array:
    return model.predict(X)
