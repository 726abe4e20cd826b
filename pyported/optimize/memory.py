"""The limited-memory BFGS estimate of the inverse Hessian."""

import sys

import numpy as np

from pyported.optimize.objective import Vector
from pyported.optimize.progress import norm

LENGTH = 20  # steps remembered


class Memory:
    """The last steps s and the changes y of the gradient over them, as the rows of S and Y.

    Each loop of the usual two-loop recursion solves a system with R, the upper triangle of S Yᵀ.
    Keeping R's inverse turns a loop into one product, which NumPy does in the time of one round.
    A row that is not in use holds zeros, and so has no effect.
    """

    def __init__(self, size: int):
        self._steps = np.zeros((LENGTH, size))
        self._changes = np.zeros((LENGTH, size))
        self._curvatures = np.zeros(LENGTH)  # s·y
        self._inverse = np.zeros((LENGTH, LENGTH))
        self._scale = 0.0  # of the identity that the estimate starts from
        self._count = 0

    def add(self, step: Vector, change: Vector) -> None:
        """Replace the oldest step, unless the cost does not curve upward along this one."""
        curvature, square = float(step.dot(change)), float(change.dot(change))
        if not (curvature > 0 and square > sys.float_info.min):
            return
        row, inverse = self._count % LENGTH, self._inverse
        self._count += 1
        self._steps[row], self._changes[row], self._curvatures[row] = step, change, curvature
        self._scale = curvature / square
        inverse[row] = 0
        inverse[:, row] = inverse.dot(self._steps.dot(change)) / -curvature
        inverse[row, row] = 1 / curvature

    def newton_step(self, gradient: Vector) -> Vector:
        """What to subtract from the point. With no step remembered, it has length 1."""
        if not self._count:
            return gradient / norm(gradient)
        weights = self._inverse.dot(self._steps.dot(gradient))
        rest = self._scale * (gradient - weights.dot(self._changes))
        corrections = (self._curvatures * weights - self._changes.dot(rest)).dot(self._inverse)
        step: Vector = rest + corrections.dot(self._steps)
        return step
