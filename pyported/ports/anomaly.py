"""Anomaly detection with a Gaussian model. X has a row for each example."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError
from pyported.ports.arguments import Floats, floats, matrix, require_binary, require_finite, vector


def estimateGaussian(X: ArrayLike) -> tuple[Floats, Floats]:
    """The mean (n,) and variance (n,) of the columns of X (m, n). The variance divides by m."""
    X = matrix(X, "X")
    centred = np.array(X, order="F")
    mu = centred.sum(axis=0) / len(X)
    centred -= mu
    return mu, np.vecdot(centred.T, centred.T) / len(X)


def multivariateGaussian(X: ArrayLike, mu: ArrayLike, Sigma2: ArrayLike) -> Floats:
    """The normal density (m,) at each row of X (m, n), about the mean mu (n,).

    Sigma2 is the variances (n,) or a covariance matrix (n, n). Raises ArgumentError unless it is
    positive definite.
    """
    mu = vector(mu, "mu")
    n = len(mu)
    centred = np.subtract(matrix(X, "X", n, "one for each entry of mu"), mu, order="F").T
    Sigma2 = floats(Sigma2, "Sigma2")
    if Sigma2.ndim == 2 and min(Sigma2.shape) > 1:
        root = _cholesky(Sigma2, n)
        deviations, standard = root.diagonal(), np.linalg.inv(root) @ centred
    else:
        variances = vector(Sigma2, "Sigma2", n, "entry of mu")
        if not variances.min() > 0:
            raise ArgumentError("Sigma2 must be positive: leave out features that never vary")
        deviations = np.sqrt(variances)
        standard = np.divide(centred, deviations[:, None], out=centred)
    # In logarithms, because the determinant alone overflows with a few hundred features.
    log_peak = -n * math.log(2 * math.pi) / 2 - np.log(deviations).sum()
    density: Floats = np.exp(log_peak - 0.5 * np.einsum("ij,ij->j", standard, standard))
    return density


def _cholesky(Sigma2: Floats, n: int) -> Floats:
    if Sigma2.shape != (n, n):
        raise ArgumentError(f"Sigma2 has shape {Sigma2.shape} but needs {(n, n)}, to match mu")
    if not np.abs(Sigma2 - Sigma2.T).max() <= 1e-10 * np.abs(Sigma2).max():
        raise ArgumentError("Sigma2 must be finite and symmetric")
    try:
        return np.asarray(np.linalg.cholesky(Sigma2), np.float64)
    except np.linalg.LinAlgError as error:
        raise ArgumentError(
            "Sigma2 must be positive definite: leave out constant and redundant features"
        ) from error


def selectThreshold(yval: ArrayLike, pval: ArrayLike) -> tuple[float, float]:
    """The first epsilon for which ``pval < epsilon`` has the best F1 score, and that score.

    yval (m,) is 1 for an anomaly, otherwise 0, and pval (m,) holds densities. Epsilon takes 1000
    steps from min(pval) to max(pval). If none finds an anomaly, both results are 0.
    """
    pval = vector(pval, "pval")
    yval = vector(yval, "yval", len(pval), "entry of pval")
    require_binary(yval, "yval")
    require_finite(pval, "pval")
    anomalous = np.sort(pval[yval == 1])
    if not len(anomalous):
        return 0.0, 0.0
    ordered = np.sort(pval)
    low, high = ordered[0], ordered[-1]
    epsilons = np.minimum(low + np.arange(1001) * ((high - low) / 1000), high)
    F1 = 2 * anomalous.searchsorted(epsilons) / (ordered.searchsorted(epsilons) + len(anomalous))
    best = F1.argmax()
    return (float(epsilons[best]), float(F1[best])) if F1[best] else (0.0, 0.0)
