"""One dataset and model, fitted at each penalty and judged on rows that the fit has not seen."""

from dataclasses import dataclass

import numpy as np

from pyported.errors import InputError
from pyported.fit.data import Dataset, Examples
from pyported.fit.models import LOGISTIC, Model, Score
from pyported.fit.polynomial import Polynomial
from pyported.fit.solvers import Solution, Solver, independent_directions
from pyported.ports.arguments import Floats

FOLDS = 5
LARGEST = 1e150  # squares must not overflow
FLAT = 1e-12  # curvature of the logistic cost, against the linear cost's
AS_GOOD = 1.05  # held-out errors within this ratio of the best are not told apart


@dataclass(frozen=True)
class Fit:
    lambda_: float
    solution: Solution
    cost: float
    training: Score
    held_out: Score | None
    unbounded: bool  # the cost has no minimum: it falls for ever as theta grows

    @property
    def theta(self) -> Floats:
        return self.solution.theta

    @property
    def unique(self) -> bool:
        return self.solution.rank == len(self.theta) and not self.unbounded


class Study:
    """One dataset, model and solver, with the features mapped to their polynomial terms."""

    def __init__(
        self, dataset: Dataset, model: Model, degree: int, solver: Solver, normalize: bool = False
    ):
        self.dataset = dataset
        self.model = model
        self.solver = solver
        self.normalize = normalize
        self.polynomial = Polynomial(len(dataset.features), degree)
        self.training = self._mapped(dataset.training)
        self.validation = dataset.validation and self._mapped(dataset.validation)

    @property
    def folds(self) -> int:
        return min(FOLDS, len(self.training.y))

    def fit(self, lambda_: float, cross_validate: bool = False) -> Fit:
        """Fit all the training rows, and measure the error on held-out rows if there are any.

        Those are the file's validation set or else, with ``cross_validate``, each fold in turn.
        """
        X, y = self.training.X, self.training.y
        penalties = self._penalties(lambda_, X)
        solution = self.solver.solve(self.model, self.training, penalties)
        if solution.rank < X.shape[1]:
            self._require_true_dependence(lambda_, solution.rank)
        theta = solution.theta
        held_out = None
        if self.validation:
            held_out = self.model.score(theta, self.validation)
        elif cross_validate:
            held_out = self._cross_validate(lambda_)
        training = self.model.score(theta, self.training)
        unbounded = self._is_unbounded(lambda_, theta, self.training)
        cost = self.model.cost(theta, X, y, penalties)[0]
        return Fit(lambda_, solution, cost, training, held_out, unbounded)

    def scores(self, theta: Floats, features: Floats) -> Floats:
        """Xθ for unmapped rows, a block at a time so that a plot's grid takes little memory."""
        blocks = np.array_split(features, len(features) * len(theta) // 10**6 + 1)
        return np.concatenate([self.polynomial.map(block) @ theta for block in blocks])

    def _mapped(self, examples: Examples) -> Examples:
        X = self.polynomial.map(examples.X)
        if not max(X.max(), -X.min(), np.abs(examples.y).max()) < LARGEST:
            raise InputError(
                f"{self.dataset.path}: y or the features' powers exceed {LARGEST:g}; "
                "rescale the data or lower --degree"
            )
        return Examples(X, examples.y)

    def _penalties(self, lambda_: float, X: Floats) -> Floats:
        penalties = np.full(X.shape[1], lambda_)
        if self.normalize and len(X) > 1:
            penalties *= X.var(axis=0, ddof=1)
        penalties[0] = 0
        return penalties

    def _is_unbounded(self, lambda_: float, theta: Floats, examples: Examples) -> bool:
        """Whether the cost has no minimum, because θ separates all or some of the rows."""
        if self.model is not LOGISTIC or lambda_ != 0:
            return False
        if self.model.score(theta, examples).accuracy == 1:
            return True
        # Separating some rows leaves a direction in which the cost has no curvature.
        X = examples.X
        doubt = self.model.link(-np.abs(X @ theta))
        weighted = np.sqrt(doubt)[:, None] * (X @ independent_directions(X, np.zeros(len(theta))))
        return bool(np.linalg.eigvalsh(weighted.T @ weighted)[0] < FLAT * len(X))

    def _require_true_dependence(self, lambda_: float, rank: int) -> None:
        """Refuse terms that are dependent only because their powers were rounded.

        Centring and scaling the features first makes such terms independent again.
        """
        features = self.dataset.training.X
        ranges = np.ptp(features, axis=0)
        centred = self.polynomial.map(
            (features - features.mean(axis=0)) / np.where(ranges, ranges, 1)
        )
        if independent_directions(centred, self._penalties(lambda_, centred)).shape[1] > rank:
            raise InputError(
                f"{self.dataset.path}: at degree {self.polynomial.degree} and λ = {lambda_:g} the "
                "terms are too alike to tell apart in double precision. Lower --degree, or "
                "subtract each feature's mean and divide by its range"
            )

    def _cross_validate(self, lambda_: float) -> Score:
        y = self.training.y
        # A fixed shuffle, dealt out in order of y: each fold gets its share of every class.
        shuffled = np.random.RandomState(0).permutation(len(y))
        fold_of = np.empty(len(y), int)
        fold_of[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % self.folds
        error = accuracy = 0.0
        has_accuracy = self.model is LOGISTIC
        for fold in range(self.folds):
            seen, unseen = self.training[fold_of != fold], self.training[fold_of == fold]
            theta = self.solver.solve(self.model, seen, self._penalties(lambda_, seen.X)).theta
            score = self.model.score(theta, unseen)
            error += score.error * len(unseen.y)
            accuracy += (score.accuracy or 0) * len(unseen.y)
            if self._is_unbounded(lambda_, theta, seen):
                # Many boundaries separate these rows. Rounding decides which one the search
                # ends on, and so on which side of it an unseen row falls.
                has_accuracy = False
                # As θ grows without end, so does the error of any row that it gets wrong.
                if self.model.score(theta, seen).accuracy == 1 and score.accuracy != 1:
                    error = np.inf
        return Score(error / len(y), accuracy / len(y) if has_accuracy else None)


def verdicts(fits: list[Fit]) -> list[str]:
    """For each fit, how it compares with the best on held-out rows: "overfit" and so on."""
    errors = [fit.held_out.error for fit in fits if fit.held_out]
    if len(errors) < 2:
        return [""] * len(fits)
    best = fits[int(np.argmin(errors))]
    lambdas = [fit.lambda_ for fit in fits]

    def verdict(fit: Fit, error: float) -> str:
        if fit is best:
            return "just right" if min(lambdas) < fit.lambda_ < max(lambdas) else "best of these"
        if error <= AS_GOOD * min(errors):
            return "about as good"
        return "overfit" if fit.lambda_ < best.lambda_ else "underfit"

    return list(map(verdict, fits, errors))
