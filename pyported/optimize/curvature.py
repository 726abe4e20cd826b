"""Measuring the Hessian, and the change of variables that makes it the identity."""

import math
from contextlib import suppress

import numpy as np

from pyported.errors import ArgumentError
from pyported.optimize.objective import Objective, Point, Vector

# Curvatures below these fractions of the typical one are lost in the error of the differences.
NOISE_WITH_GRADIENT = 1e-10
NOISE_WITHOUT_GRADIENT = 1e-7


def calls_to_measure(objective: Objective) -> float:
    """How long measuring the Hessian takes, in calls of the cost."""
    if objective.settings.hessian:
        return objective.settings.hessian.price
    size = math.prod(objective.shape)
    return size if objective.settings.has_gradient else size * (size + 3) // 2


def measure_hessian(objective: Objective, point: Point) -> Vector:
    """The Hessian (n, n). An entry is not finite if its difference left the cost's domain."""
    if objective.settings.hessian:
        exact = np.asarray(objective.settings.hessian.function(objective.shaped(point.x)), float)
        if exact.shape != (point.x.size, point.x.size):
            raise ArgumentError(
                f"the Hessian has shape {exact.shape}, but there are {point.x.size} parameters"
            )
        return exact
    if objective.settings.has_gradient:
        return _from_gradients(objective, point)
    return _from_costs(objective, point)


def whitening(objective: Objective, curvature: Vector, point: Point) -> Vector:
    """A basis (n, n) in which the Hessian is a multiple of the identity.

    It is scaled so that Newton's step has length 1, like the first step that L-BFGS tries.
    Negative curvature counts as positive, so that the step leads away from a saddle.
    """
    curvature = np.where(np.isfinite(curvature), curvature, 0)
    diagonal = np.abs(curvature.diagonal())
    # Where the curvature is 0, use the one that makes the step as large as the parameter.
    diagonal = np.where(diagonal > 0, diagonal, np.abs(point.gradient) / objective.scales(point.x))
    scales = np.where(diagonal > 0, diagonal, diagonal.max() or 1) ** -0.5
    noise = NOISE_WITH_GRADIENT if objective.settings.has_gradient else NOISE_WITHOUT_GRADIENT
    basis = scales[:, None] * _inverse_root(curvature * scales * scales[:, None], noise)
    return np.asarray(basis * np.linalg.norm(point.gradient @ basis))


def _inverse_root(matrix: Vector, noise: float) -> Vector:
    # Cholesky's factor is several times quicker than the eigenvectors, where it exists.
    with suppress(np.linalg.LinAlgError):
        root = np.asarray(np.linalg.inv(np.linalg.cholesky(matrix).T), np.float64)
        if np.linalg.norm(root) ** 2 < 1 / noise:
            return root
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors / np.sqrt(np.maximum(np.abs(values), noise)))


def newton_point(point: Point, basis: Vector) -> Point | None:
    """Where the minimum is, and how low, if the cost is quadratic; ``None`` on overflow."""
    slopes = point.gradient @ basis
    slope = float(np.linalg.norm(slopes))
    if not 0 < slope < math.inf:
        return None
    return Point(point.x - basis @ (slopes / slope), point.cost - slope / 2, np.zeros(slopes.size))


def _from_gradients(objective: Objective, point: Point) -> Vector:
    steps = objective.steps(point.x, order=1)
    gradients = np.full((steps.size, steps.size), np.nan)
    for index, moved in enumerate(point.x + np.diag(steps)):
        _, gradient = objective.evaluate(moved)
        if gradient is not None:
            gradients[index] = gradient
    slopes = (gradients - point.gradient) / steps[:, None]
    return np.asarray((slopes + slopes.T) / 2)


def _from_costs(objective: Objective, point: Point) -> Vector:
    steps = objective.steps(point.x, order=2)
    moves = np.diag(steps)
    moved = point.x + moves
    rises = np.array([objective.cost(x) for x in moved]) - point.cost
    double_rises = np.empty_like(moves)
    for row, move in enumerate(moves):
        costs = np.array([objective.cost(x) for x in moved[row:] + move])
        double_rises[row, row:] = double_rises[row:, row] = costs - point.cost
    return np.asarray((double_rises - rises - rises[:, None]) / np.outer(steps, steps))
