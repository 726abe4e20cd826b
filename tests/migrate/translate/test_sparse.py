"""A sparse matrix stays sparse, and is compared without being filled."""

import numpy as np
import scipy.sparse

from pyported.observe.snapshot import snapshot
from tests.migrate.folders import migrate

POISSON = """
n = 100;
T = spdiags(ones(n, 1) * [-1 2 -1], -1:1, n, n);
A = kron(speye(n), T) + kron(T, speye(n));
A(1, :) = 0;
A(1, 1) = 1;
u = A \\ ones(size(A, 1), 1);
energy = u' * A * u
"""


def test_a_system_too_large_to_fill_is_verified(runner, tmp_path):
    poisson = migrate(runner, tmp_path, {"poisson.m": POISSON})["poisson"]
    assert poisson.verdict.status == "verified", poisson.verdict
    assert "toarray" not in poisson.python


def test_a_large_sparse_matrix_has_the_sums_of_the_full_one():
    matrix = scipy.sparse.random_array((300, 250), density=0.01, random_state=0)
    own, full = (snapshot(each, abridge=True) for each in (matrix, matrix.toarray()))
    assert np.array_equal(own["size"], full["size"])
    assert np.allclose(own["sums"], full["sums"], rtol=1e-14, atol=0)
