import numpy as np
import pytest

from pyported.cases.invariants import Invariants

MAKERS = {
    "unit vector": lambda v: (v / np.linalg.norm(v),),
    "centred": lambda v: (v - v.mean(),),
    "percentages": lambda v: (100 * v / v.sum(),),
    "closed polygon": lambda v: (np.append(v, v[0]),),
    "key in a list": lambda v: (v.tolist(), v[-1]),
    "centred columns": lambda v: (np.c_[v - v.mean(), v**2 - np.mean(v**2)],),
}


@pytest.mark.parametrize("name", MAKERS)
def test_a_cut_breaks_what_a_new_call_keeps(name):
    rng = np.random.default_rng(0)
    *calls, new = (MAKERS[name](rng.uniform(1, 9, size)) for size in (8, 9, 12, 5))
    invariants = Invariants(calls)
    assert invariants.hold_in(new)
    assert not invariants.hold_in((new[0][:3], *new[1:]))


def test_one_call_shows_no_fixed_sum_but_may_not_be_rounded_away():
    v = np.array([0.01, 0.03, 0.02, 0.04])
    invariants = Invariants([(v, "text", [[1], [2, 3]])])
    assert invariants.hold_in((v[:3], "text", []))
    assert not invariants.hold_in((v.round(1), "text", []))
