"""What ex6's functions compute with the stand-in helpers. The default steps are the right ones."""

import re
from itertools import product

import numpy as np

from pyported.course.arrays import unchanged
from pyported.course.ex6.cases import VOCABULARY_SIZE
from pyported.course.ex6.helpers import SVC, getVocabList, porterStemmer
from pyported.course.mistake_builders import Step
from pyported.values import Array

GRID = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)


def kernel(
    x1: Array,
    x2: Array,
    sigma: float,
    distance: Step = lambda offsets: np.sum(offsets**2),
    scale: Step = lambda distance, sigma: -distance / (2 * sigma**2),
) -> Array:
    return np.asarray(np.exp(scale(distance(x1 - x2), sigma)))


def search(
    X: Array,
    y: Array,
    Xval: Array,
    yval: Array,
    pairs: Step = lambda: product(GRID, GRID),
    gamma: Step = lambda sigma: 0.5 / sigma**2,
    judged_on: Step = lambda training, validation: validation,
    choose: Step = np.argmax,
    result: Step = unchanged,
) -> tuple[float, float]:
    tried, judge = list(pairs()), judged_on((X, y), (Xval, yval))
    accuracies = [SVC(C, gamma=gamma(sigma)).fit(X, y).score(*judge) for C, sigma in tried]
    C, sigma = result(tried[choose(accuracies)])
    return C, sigma


def look_up(
    email_contents: str,
    stem: Step = porterStemmer,
    vocabulary: Step = unchanged,
    matches: Step = str.__eq__,
    result: Step = unchanged,
) -> Array:
    """Of the starter's clean-up, only what our e-mails need: tags, numbers and punctuation."""
    text = re.sub(r"\d+", "number", re.sub(r"<[^<>]+>", " ", email_contents.lower()))
    entries = vocabulary(list(enumerate(getVocabList(), 1)))
    stems = [stem(word) for word in re.findall(r"[a-z]+", text)]
    found = [index for word in stems for index, entry in entries if matches(word, entry)]
    return np.array(result(found), dtype=float)


def features(
    word_indices: Array, marked: Step = unchanged, entry: Step = lambda counts: counts > 0
) -> Array:
    positions = np.asarray(marked(word_indices), dtype=int) - 1
    return np.asarray(entry(np.bincount(positions, minlength=VOCABULARY_SIZE)))
