import copy

import numpy as np
import pytest
from scipy import sparse

from pyported.values.containers import cell_row
from pyported.values.fingerprint import fingerprint

DIFFERENT = [
    np.array([1.0, np.nan]),
    np.array([[1.0, np.nan]]),
    np.array([2.0, np.nan]),
    np.zeros(2),
    np.zeros(2, int),
    float("nan"),
    "nan",
    {"a": [1.0]},
    {"b": [1.0]},
    cell_row([np.ones(2), "a"]),
    cell_row([np.zeros(2), "a"]),
    sparse.csc_array(np.eye(2)),
    sparse.csc_array(np.eye(2)[::-1]),
    np.sin,
]


@pytest.mark.parametrize("value", DIFFERENT)
def test_only_a_copy_has_the_same_fingerprint(value):
    wanted = fingerprint(copy.deepcopy(value))
    assert [other is value for other in DIFFERENT] == [fingerprint(o) == wanted for o in DIFFERENT]
