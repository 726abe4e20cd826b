import copy
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csc_array

from pyported.values import Handle, Row
from pyported.values.compare import Difference, difference
from pyported.values.convert import from_python
from pyported.values.tolerance import EXACT
from tests.values.strategies import SAMPLES, values

VECTOR = np.array([1.0, 2.0, 3.0])


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (VECTOR, Row(VECTOR)),
        (VECTOR > 1, np.array([0, 1, 1])),
        (np.array([np.nan, np.inf]), np.array([np.nan, np.inf])),
        (np.eye(2), csc_array(np.eye(2))),
        ({"a": 1, "b": "x"}, {"b": "x", "a": 1.0}),
        ([1, 2], from_python([1, 2])),
        (np.zeros((0, 3)), from_python([])),
        (np.array([(1,), (2,)], [("a", object)]), from_python([{"a": 1}, {"a": 2}])),
    ],
)
def test_form_makes_no_difference(expected, actual):
    assert difference(expected, actual) is None


@pytest.mark.parametrize(
    ("expected", "actual", "told"),
    [
        (np.ones(3), 1.0, "expected a 3x1 array, got a single number"),
        (np.ones((2, 3)), np.ones((3, 2)), "expected a 2x3 array, got a 3x2 array"),
        (np.eye(2), np.ones((2, 2)), "at (2, 1): expected 0, got 1"),
        (np.inf, 1e308, "expected Inf, got 1e+308"),
        (np.inf, -np.inf, "expected Inf, got -Inf"),
        (1.0, np.inf, "expected 1, got Inf"),
        (1.0, np.nan, "expected 1, got NaN"),
        (1e-18, 2e-18, "expected 1e-18, got 2e-18"),
        (1.0, 1 + 1j, "expected 1, got 1+1i"),
        (np.inf, 10**400, "expected a single number, got a whole number too large for a float"),
        (97, "a", "expected a single number, got the text 'a'"),
        ({"a": [1, VECTOR]}, {"a": [1, -VECTOR]}, "at .a{2}(1): expected 1, got -1"),
    ],
)
def test_the_first_difference_is_named(expected, actual, told):
    assert str(difference(expected, actual)) == told


def test_each_type_of_value_equals_itself_and_can_be_compared_with_every_other():
    for expected, actual in product(SAMPLES, copy.deepcopy(SAMPLES)):
        assert isinstance(difference(expected, actual), Difference | None)
    for value in SAMPLES[2:]:
        assert difference(value, copy.deepcopy(value), EXACT) is None


@settings(derandomize=True, deadline=None)
@given(values | st.sampled_from(SAMPLES), values | st.sampled_from(SAMPLES))
def test_comparing_never_raises_however_values_are_nested(expected, actual):
    for pair in ((expected, actual), ([expected], actual), ({"a": expected}, {"a": actual})):
        assert isinstance(difference(*pair), Difference | None)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("abc", VECTOR),
        ("ab", np.array(["ab", "ab"])),
        (Handle("@() a", captured={"a": VECTOR}), Handle("@() a", captured={"a": -VECTOR})),
        (Handle("@() a", captured={"a": 1}), Handle("@() a", captured={"a": 1 + 1e-15})),
        (SAMPLES[-2], SAMPLES[-1]),
    ],
)
def test_unlike_values_differ(expected, actual):
    assert difference(expected, actual)
