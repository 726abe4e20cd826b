"""Three ways to the same optimum. Each returns θ for the features as they were given."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyported.errors import DivergenceError
from pyported.fit.data import Examples
from pyported.fit.models import LINEAR, Model
from pyported.optimize import Hessian, fminunc, optimset
from pyported.ports.arguments import Floats
from pyported.ports.linear import normalEqnReg

DESCENT_STEPS = 50_000
DESCENT_BATCH = 100
# Columns are dependent if a combination of them cancels to this fraction of their length.
DEPENDENT = 1e-12
WELL_CONDITIONED = 1e5
# Up to this many multiplications, an exact Hessian or a general inverse is the quicker way.
SMALL = 1e8


@dataclass(frozen=True)
class Solution:
    theta: Floats
    rank: int  # less than len(theta) if other values of theta fit equally well
    shortfall: str = ""  # why this is not the optimum, if it is not
    alpha: float = 0.0  # with steps, what gradient descent did
    steps: int = 0


@dataclass(frozen=True)
class Solver:
    name: str = "fminunc"
    alpha: float | None = None
    max_steps: int = DESCENT_STEPS

    def solve(self, model: Model, examples: Examples, penalties: Floats) -> Solution:
        """Minimize the cost on mapped examples, with a penalty for each term."""
        basis = independent_directions(examples.X, penalties)
        if self.name == "normal":
            return Solution(normalEqnReg(examples.X, examples.y, penalties), basis.shape[1])
        optimum = _minimize(model, examples, penalties, basis)
        return self._descend(model, examples, penalties, optimum) if self.name == "gd" else optimum

    def _descend(
        self, model: Model, examples: Examples, penalties: Floats, optimum: Solution
    ) -> Solution:
        """Gradient descent, until the cost is as low as the ``optimum``'s.

        Descent by itself cannot tell a plateau from the minimum.
        """
        X, y = examples.X, examples.y
        # Normalised features, with penalties changed to match, have the same optimum.
        means = X.mean(axis=0)
        means[0] = 0
        scaled = X - means
        spreads = np.sqrt(np.mean(scaled**2, axis=0) + penalties / len(y))
        spreads[spreads <= DEPENDENT * np.abs(means)] = np.inf  # the intercept covers a constant
        scaled /= spreads
        scaled_penalties = penalties / spreads**2

        curvature = model.slope(np.zeros(1)) * (scaled.T @ scaled) + np.diag(scaled_penalties)
        safe_alpha = len(y) / float(np.linalg.eigvalsh(curvature)[-1])
        alpha = self.alpha or safe_alpha
        lowest = model.cost(optimum.theta, X, y, penalties)[0]
        goal = lowest * (1 + 1e-12) + 1e-14 * (y.var() or y[0] ** 2)
        theta, steps, cost = np.zeros(X.shape[1]), 0, np.inf
        while cost > goal and steps < self.max_steps:
            batch = min(DESCENT_BATCH, self.max_steps - steps)
            try:
                theta, history = model.descent(scaled, y, theta, alpha, batch, scaled_penalties)
            except DivergenceError as error:
                raise DivergenceError(
                    f"gradient descent diverges with --alpha {alpha:g}. "
                    f"Lower it, or leave it out to use {safe_alpha:.3g}"
                ) from error
            steps, cost = steps + batch, history[-1]

        theta /= spreads
        theta[0] -= means @ theta
        shortfall = optimum.shortfall
        if not model.same_cost(cost, lowest, y):
            shortfall = (
                f"after {steps:,} steps of gradient descent the cost is {cost - lowest:.2g} above "
                "its minimum. Raise --iterations, or use --solver fminunc"
            )
        return replace(optimum, theta=theta, shortfall=shortfall, alpha=alpha, steps=steps)


def _minimize(model: Model, examples: Examples, penalties: Floats, basis: Floats) -> Solution:
    # The intercept is free, so it can take y's mean, which would drown the rest in rounding.
    offset = examples.y.mean() if model is LINEAR else 0.0
    y = examples.y - offset

    def cost(z: Floats) -> tuple[float, Floats]:
        J, grad = model.cost(basis @ z, examples.X, y, penalties)
        return J, grad @ basis

    options = optimset(GradObj="on", MaxIter=2000, TolFun=1e-12, TolX=1e-12)
    small = examples.X.size * len(basis) <= SMALL
    hessian = _hessian(model, examples.X, penalties, basis) if small else None
    z, J, info = fminunc(cost, np.zeros(basis.shape[1]), options, hessian=hessian)
    converged = info > 0 or model.same_cost(J, 0, examples.y)  # no cost is below 0
    shortfall = "" if converged else f"fminunc ended with info {info}. Raise λ or lower --degree"
    theta = basis @ z
    theta[0] += offset
    return Solution(theta, basis.shape[1], shortfall)


def _hessian(model: Model, X: Floats, penalties: Floats, basis: Floats) -> Hessian:
    terms = X @ basis
    shrinkage = (basis.T * penalties) @ basis
    return Hessian(lambda z: ((terms.T * model.slope(terms @ z)) @ terms + shrinkage) / len(X))


def independent_directions(X: Floats, penalties: Floats) -> Floats:
    """A basis (terms, rank) for θ in which the linear cost's Hessian is the identity.

    Powers of a feature differ so much in size, and so little in shape, that no optimizer finds the
    minimum in θ itself.
    """
    gram = X.T @ X + np.diag(penalties)
    lengths = np.sqrt(gram.diagonal())
    lengths[lengths == 0] = 1
    try:
        basis = _triangular_inverse(
            np.linalg.cholesky(gram / lengths / lengths[:, None], upper=True)
        )
    except np.linalg.LinAlgError:
        basis = None
    if basis is None or np.linalg.norm(basis) > WELL_CONDITIONED:
        # Slower, but keeps the half of the digits that forming XᵀX loses.
        stacked = np.vstack([np.linalg.qr(X, mode="r"), np.diag(np.sqrt(penalties))])
        _, sizes, directions = np.linalg.svd(stacked / lengths, full_matrices=False)
        kept = sizes > DEPENDENT * sizes[0]
        basis = directions[kept].T / sizes[kept]
    return np.asarray(basis * np.sqrt(len(X)) / lengths[:, None])


def _triangular_inverse(upper: NDArray[Any]) -> Floats:
    if len(upper) ** 3 <= SMALL:
        return np.asarray(np.linalg.inv(upper), np.float64)
    from scipy.linalg import solve_triangular

    return np.asarray(solve_triangular(upper, np.eye(len(upper))), np.float64)
