"""Linear algebra in which Octave chooses a method, or gives more than NumPy."""

from typing import Any

import numpy as np
import scipy

from pyported import compat
from pyported.migrate.translate.standalone.guards import _finite, _not_empty

_is_symmetric = compat.is_symmetric
_magic = compat.magic


def _eig(A: Any, rounding: float = 0) -> Any:
    """Return the eigenvalues and eigenvectors of A. They are sorted if A is symmetric."""
    if _is_symmetric(A, rounding):
        return scipy.linalg.eigh(A, lower=False, driver="ev")
    return np.linalg.eig(A)


def _generalized_eig(A: Any, B: Any, rounding: float = 0) -> Any:
    """Solve A v = lambda B v. The values are sorted if A is symmetric and B positive definite."""
    if _is_symmetric(A, rounding) and _is_symmetric(B, rounding) and min(np.linalg.eigvalsh(B)) > 0:
        return scipy.linalg.eigh(A, B, lower=False, driver="gv")
    values, vectors = scipy.linalg.eig(A, B)
    return values, vectors / np.max(np.abs(vectors.real) + np.abs(vectors.imag), axis=0)


def _chol(A: Any, lower: bool = False) -> tuple[Any, int]:
    """Return A's Cholesky factor and 0 or, if it fails at row p, that of the rows before and p."""
    factorize = scipy.linalg.get_lapack_funcs("potrf", [_finite(A)])
    factor, p = factorize(A, lower=lower)  # type: ignore[operator]
    return (factor[: p - 1, : p - 1] if p else factor), p


def _inverse(A: Any) -> Any:
    """Return the inverse of A, which is all Inf if A is singular."""
    if np.linalg.slogdet(_finite(A))[0] == 0 and not np.array_equal(A, np.diag(A.diagonal())):
        return np.full(A.shape, np.inf)
    return np.linalg.inv(A)


def _rcond(A: Any) -> Any:
    """Return LAPACK's estimate of 1 / cond(A, 1), by the routine that Octave picks for A."""
    norm, lapack = np.linalg.norm(_finite(_not_empty(A)), 1), scipy.linalg.lapack
    if A.shape != A.T.shape:
        raise ValueError("expected a square matrix")
    if A.diagonal().all() and not (np.tril(A, -1).any() and np.triu(A, 1).any()):
        return lapack.dtrcon(A, uplo="L" if np.tril(A, -1).any() else "U")[0]
    factor, failure = lapack.dpotrf(A)
    if np.array_equal(A, A.T) and not failure:
        return lapack.dpocon(factor, norm)[0]
    factors, _, failure = lapack.dgetrf(A)
    return 0.0 if failure else lapack.dgecon(factors, norm)[0]


def _givens(x: float, y: float) -> Any:
    """Return the rotation that turns (x, y) onto the first axis."""
    cosine, sine, _ = scipy.linalg.lapack.dlartg(_finite(x), _finite(y))  # type: ignore[call-arg]
    return np.array([[cosine, sine], [-sine, cosine]])


def _wilkinson(n: int) -> Any:
    """Return Wilkinson's tridiagonal matrix, whose eigenvalues come in close pairs."""
    return np.diag(np.abs(np.arange(n) - (n - 1) / 2)) + np.eye(n, k=1) + np.eye(n, k=-1)


def _cond(A: Any, p: Any) -> Any:
    """Return the norm of A times that of its inverse, which for a matrix of zeros is 0 * Inf."""
    return np.linalg.cond(_finite(A), p) if p == 2 or _not_empty(A).any() else np.nan


def _logm(A: Any) -> Any:
    """Return the logarithm of the matrix A, which must not be singular."""
    if np.linalg.matrix_rank(_finite(A)) < len(A):
        raise ArithmeticError("a singular matrix has no logarithm")
    return scipy.linalg.logm(A)


def _rref(A: Any) -> Any:
    """Return the reduced row echelon form of A."""
    A, row = _finite(_not_empty(A)).copy(), 0
    tolerance = np.finfo(float).eps * max(A.shape) * np.linalg.norm(A, np.inf)
    for column in range(A.shape[1]):
        if row < len(A) and np.max(np.abs(A[row:, column])) > tolerance:
            best = row + np.argmax(np.abs(A[row:, column]))
            pivot_row, A[best] = A[best] / A[best, column], A[row]
            A -= np.outer(A[:, column], pivot_row)
            A[row] = pivot_row
            row += 1
        A[row:, column] = 0
    return A


def _correlations(X: Any, Y: Any) -> Any:
    """Return the correlation of each column of X with each column of Y."""
    if len(X) < 2 or not (X.size and Y.size):
        raise ArithmeticError("expected several observations")
    return np.corrcoef(X.T, Y.T)[: X.shape[1], X.shape[1] :]


def _corrcoef(X: Any) -> Any:
    """Return the correlations of the columns of X. Even a constant one has 1 with itself."""
    return np.where(np.diag(~np.isnan(X).any(axis=0)), 1.0, _correlations(X, X))


def _correlation_p_values(X: Any) -> Any:
    """Return the p-value of the correlation of each pair of columns of X."""
    if len(X) < 3 or not np.ptp(_finite(X), axis=0).all():
        raise ArithmeticError("expected three observations or more, and no constant column")
    p = scipy.stats.pearsonr(X[:, :, None], X[:, None, :], axis=0).pvalue
    return np.where(np.eye(len(p)), 1.0, p)


def _polyfit_report(x: Any, y: Any, p: Any) -> dict[str, Any]:
    """Return what Octave's polyfit reports about the fit p."""
    X = np.vander(x, len(p))
    _, R, _ = scipy.linalg.qr(X, mode="economic", pivoting=True)
    inverse = np.linalg.pinv(X, rtol=0)
    fit = {"yf": X @ p, "X": X, "R": R, "C": inverse @ inverse.T, "df": len(x) - len(p)}
    return fit | {"normr": np.linalg.norm(X @ p - y)}


def _polyval(p: Any, x: Any) -> Any:
    """Like np.polyval, which starts from 0 * x and so makes NaN of an infinite x."""
    y = np.full(np.shape(x), p[0] if len(p) else 0.0)[()]
    for coefficient in p[1:]:
        y = y * x + coefficient
    return _finite(y) if np.iscomplexobj(y) else y + 0.0


def _matrix_polyval(p: Any, A: Any) -> Any:
    """Return the polynomial p at the square matrix A, with matrix powers."""
    result = np.zeros(_finite(A).shape)
    for coefficient in _finite(p):
        result = result @ A + coefficient * np.eye(len(A))
    return result


def _polyder(p: Any) -> Any:
    """Return the derivative of the polynomial p, which for a constant is [0]."""
    return np.zeros(1) if len(p) == 1 else np.polyder(p)


def _conv2(A: Any, B: Any, shape: str = "full") -> Any:
    """Return the "full", "same" or "valid" part of the convolution of A with B."""
    A = A if B.all() else _finite(A)  # to Octave, a weight of 0 hides Inf and NaN
    full = scipy.signal.convolve2d(_not_empty(A), _finite(B))  # a NaN would meet the padding
    if shape == "full":
        return full
    if shape == "valid":
        return full[B.shape[0] - 1 : A.shape[0], B.shape[1] - 1 : A.shape[1]]
    return full[B.shape[0] // 2 :, B.shape[1] // 2 :][: A.shape[0], : A.shape[1]]


def _ackermann(A: Any, b: Any, poles: Any) -> Any:
    """Return the gains k that give A - b k these poles, by Ackermann's formula."""
    steps = np.hstack([np.linalg.matrix_power(A, k) @ b for k in range(len(A))])
    if len(poles) != len(A) or np.linalg.cond(steps) > 1e8:
        raise ArithmeticError("expected a pole for each state, and a controllable system")
    return np.linalg.solve(steps, _matrix_polyval(np.poly(poles).real, A))[-1]
