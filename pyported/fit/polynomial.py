"""``mapFeature`` for any number of features."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from pyported.errors import InputError
from pyported.ports.arguments import Floats

MAX_TERMS = 5000
MAX_ELEMENTS = 200_000_000


class Polynomial:
    """Every product of the features up to a degree: 1, x1, x2, x1², x1·x2, x2², ..."""

    def __init__(self, features: int, degree: int):
        if degree > MAX_TERMS or math.comb(features + degree, degree) > MAX_TERMS:
            raise InputError(
                f"{features:,} features to degree {degree} give more than the limit of "
                f"{MAX_TERMS:,} terms"
            )
        self.degree = degree
        self.terms = [
            factors
            for total in range(degree + 1)
            for factors in combinations_with_replacement(range(features), total)
        ]

    def map(self, X: Floats) -> Floats:
        if len(X) * len(self.terms) > MAX_ELEMENTS:
            raise InputError(
                f"{len(X):,} rows of {len(self.terms):,} terms are past the limit of "
                f"{MAX_ELEMENTS:,} numbers"
            )
        row_of = {factors: row for row, factors in enumerate(self.terms)}
        rows = np.empty((len(self.terms), len(X)))
        rows[0] = 1
        with np.errstate(over="ignore", invalid="ignore"):
            for row, factors in enumerate(self.terms[1:], 1):
                np.multiply(rows[row_of[factors[:-1]]], X[:, factors[-1]], out=rows[row])
        return rows.T

    def names(self, features: Sequence[str]) -> list[str]:
        def name(factors: tuple[int, ...]) -> str:
            powers = Counter(factors).items()
            return "*".join(features[f] + (f"^{power}" if power > 1 else "") for f, power in powers)

        return [name(factors) or "1" for factors in self.terms]
