import numpy as np

from pyported.cases.fixed_numbers import FixedNumber, fixed_numbers


def test_only_numbers_that_every_call_shares_are_fixed():
    calls = [
        (0, [0, 1], {"g": 9.8, "m": 1}, np.zeros(3), np.array([6.0, 7])),
        (0, [0, 2], {"g": 9.8, "m": 2}, np.zeros(4), np.array([6.0, 7, 8]), 5),
    ]
    found = {each.address: each.value for each in fixed_numbers(calls)}
    assert found == {(0,): 0, (1, 0): 0, (2, "g"): 9.8, (3,): 0, (5,): 5}


def test_a_tolerance_is_only_made_smaller():
    assert list(FixedNumber((0,), 1e-6).changes_of((1e-6,), is_tolerance=True)) == [(1e-9,)]
    assert list(FixedNumber((0,), 1e-12).changes_of((1e-12,), is_tolerance=True)) == []
