"""The Python twin of ``trainLinearReg.m``. It runs beside students' code, so it stands alone."""

from typing import Any

import numpy as np


def trainLinearReg(*args: Any, **options: Any) -> Any:
    """Takes ``X, y, lambda_``, after the cost function if the caller follows the notebooks."""
    X, y, *rest = args[1:] if callable(args[0]) else args
    named = (value for name, value in options.items() if "lam" in name.lower())
    lambda_ = rest[0] if rest else next(named, 0)
    X = np.atleast_2d(np.asarray(X, dtype=float))
    penalty = lambda_ * np.diag(np.arange(X.shape[1]) > 0)
    return np.linalg.pinv(X.T @ X + penalty) @ X.T @ np.atleast_1d(y)
