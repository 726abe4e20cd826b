import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from pyported.cases.redraw import fresh
from pyported.cases.redraw.handles import shifted
from pyported.values import Handle, Row
from pyported.values.convert import to_python

RNG = np.random.default_rng(0)
M = RNG.normal(size=(5, 5))
BANDED = np.diag([2.0] * 5) - np.eye(5, k=1) - np.eye(5, k=-1)


def draws(*args):
    rng = np.random.default_rng(1)
    return [fresh(args, rng) for _ in range(25)]


@pytest.mark.parametrize(
    ("model", "holds"),
    [
        (
            np.c_[np.ones(30), RNG.normal(size=(30, 3))],
            lambda X: (X == 1).all(axis=0).tolist() == [True] + [False] * (X.shape[1] - 1),
        ),
        (RNG.integers(0, 2, 30), lambda y: set(y.flat) == {0, 1}),
        (RNG.integers(1, 4, 30), lambda y: min(np.unique(y, return_counts=True)[1]) >= 2),
        (RNG.integers(-50, 50, (3, 5)), lambda A: np.array_equal(A, A.round())),
        (M + M.T, lambda A: np.array_equal(A, A.T)),
        (M @ M.T, lambda A: np.linalg.eigvalsh(A)[0] > 0),
        (np.tril(M), lambda A: np.array_equal(A, np.tril(A)) and np.diag(A).all()),
        (np.linalg.qr(M)[0], lambda Q: np.allclose(Q @ Q.T, np.eye(len(Q)))),
        (BANDED, lambda A: not np.triu(A, 2).any() and (2 * np.diag(A) > abs(A).sum(1)).all()),
        (scipy.sparse.csc_array(BANDED), lambda S: S.nnz <= 3 * S.shape[0] - 2),
        (np.linspace(0, 1, 50), lambda x: np.ptp(np.diff(x.ravel())) < 1e-12),
        (np.array([0.2, 0.5, 0.3]), lambda p: np.isclose(p.sum(), 1) and p.min() > 0),
        (Row(RNG.normal(size=64) * 1j), lambda x: x.shape[0] == 1 and x.size.bit_count() == 1),
        (np.array([1.5, np.nan, 2, 0.5]), lambda x: np.isnan(x).any()),
        (RNG.normal(size=(3, 4, 6)) > 0, lambda A: A.dtype == bool and A.ndim == 3),
    ],
)
def test_structure_stays_while_sizes_change(model, holds):
    drawn = [value for (value,) in draws(model)]
    assert all(map(holds, drawn))
    assert len({value.shape for value in drawn}) > 1


def test_sizes_that_were_tied_stay_tied():
    X, y = RNG.normal(size=(500, 40)), RNG.integers(1, 8, 500)
    for weights, inputs, hidden, classes, new_X, new_y in draws(
        RNG.normal(size=1207), 40, 25, 7, X, y
    ):
        assert weights.size == hidden * (inputs + 1) + classes * (hidden + 1)
        assert new_X.shape == (len(new_y), inputs.item())
        assert set(new_y.flat) == set(range(1, int(classes.item()) + 1))
        assert len(new_X) < 30


def test_two_unrolled_factors_keep_their_shared_side():
    for both, rows, columns, rank in draws(RNG.normal(size=(40 + 23) * 7), 40, 23, 7):
        assert both.size == (rows + columns) * rank


def test_bounds_keep_their_order_and_tolerances_their_value():
    drawn = [[value.item() for value in args] for args in draws(1, 2, 1e-8)]
    assert all(a < b and tolerance == 1e-8 for a, b, tolerance in drawn)
    assert len({b for _, b, _ in drawn}) > 1


def test_ratings_stay_inside_their_mask():
    mask = RNG.random((9, 6)) < 0.5
    for ratings, rated in draws(mask * RNG.integers(1, 6, mask.shape), mask):
        assert np.array_equal(ratings != 0, rated)


def test_subscripts_and_indices_stay_inside_their_array():
    sizes = np.array([[3.0, 2, 4]])
    for subscripts, new_sizes in draws(np.array([[3.0, 1, 4], [1, 2, 2]]), sizes):
        assert np.all((subscripts >= 1) & (subscripts <= new_sizes))
    for indices, new_sizes in draws(np.arange(1.0, 25), sizes):
        assert indices.max() <= new_sizes.prod()


def test_options_stay_and_prose_changes():
    drawn = draws("central", "some plain words", 1.5)
    assert {option for option, _, _ in drawn} == {"central"}
    assert len({prose for _, prose, _ in drawn}) == len(drawn)


def test_a_shifted_function_is_shifted_in_both_languages():
    handle = shifted(Handle("@(x, k) k * x^2 + s.x", "lambda x, k: k * x**2"), 0.25)
    assert handle.octave == "@(x, k) k * (x - 0.25) ^ 2 + s.x"
    assert to_python(handle)(1.25, 3) == 3
    assert to_python(shifted(Handle("@exp", "np.exp"), -1.0))(-1.0) == 1


ANY_ARRAY = arrays.arrays(
    st.sampled_from([float, complex, bool, np.int32, np.uint8, np.float32]),
    arrays.array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=5),
)


@settings(max_examples=100)
@given(st.lists(ANY_ARRAY, min_size=1, max_size=3), st.integers(0, 100))
def test_any_arrays_give_arrays_of_their_class_and_rank(args, seed):
    for old, new in zip(args, fresh(tuple(args), np.random.default_rng(seed)), strict=True):
        assert (new.dtype, new.ndim) == (old.dtype, old.ndim)
