"""Sparse matrices and their eigenvalues."""

from typing import Any

import numpy as np
import scipy


def _spdiags(diagonals: Any, offsets: Any, m: int, n: int) -> Any:
    """Return an m by n matrix. Each diagonal is indexed by column or, if m < n, by row."""
    if m < n:
        return scipy.sparse.dia_array((diagonals, -offsets), shape=(n, m)).tocsr().T.tocsr()
    return scipy.sparse.dia_array((diagonals, offsets), shape=(m, n)).tocsr()


def _eigs(A: Any, k: int, M: Any = None, **which: Any) -> Any:
    """Return k eigenvalues of a symmetric matrix and their vectors, in Octave's order."""
    if abs(A - A.T).max() > 0 or k >= A.shape[0]:
        raise ValueError("expected a symmetric matrix with more than k rows")
    values, vectors = scipy.sparse.linalg.eigsh(A, k, M, **which)
    sizes = values if which else np.abs(values)
    order = np.argsort(sizes if which.get("which") == "SA" else -sizes)
    return values[order], vectors[:, order]
