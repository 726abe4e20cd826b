import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy.sparse import csc_array

from pyported.cases.rounding import nudged
from pyported.migrate.harness import codec
from pyported.migrate.harness.judge import judge
from pyported.migrate.harness.model import Trial
from pyported.observe.model import LARGEST_ARRAY, Observation, Search
from pyported.observe.snapshot import snapshot
from pyported.values.containers import cell_row

NUMBERS = arrays.arrays(
    st.sampled_from([np.float64, np.complex128, np.bool_, np.uint8]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=12),
)
VALUES = st.recursive(
    NUMBERS | st.text() | st.integers() | st.floats() | st.none(),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(VALUES)
def test_values_survive_being_stored(value):
    restored = codec.loads(codec.dumps(value))
    np.testing.assert_equal(restored, value)
    assert type(restored) is type(value)
    assert getattr(restored, "dtype", None) == getattr(value, "dtype", None)


WIDE, OFF = np.array([1e8, 1e-3]), np.array([1e8, 5e-3])


@pytest.mark.parametrize(
    ("want", "got", "agrees"),
    [
        (WIDE, OFF, True),
        ({"a": WIDE}, {"a": OFF}, True),
        (cell_row([WIDE, "a"]), [OFF, "a"], True),
        (cell_row([1e8, 1e-3]), [1e8, 5e-3], False),
        (np.array([10**12, 1]), np.array([10**12, 2]), False),
        (csc_array([WIDE]), csc_array([OFF]), False),
        (cell_row([WIDE, "a"]), cell_row([OFF, "a"]), False),
        (np.array([(WIDE,), (1,)], [("a", object)]), [{"a": OFF}, {"a": 1}], False),
        (cell_row(["\ufffd", "a"]), cell_row(["é", "a"]), False),
    ],
)
def test_where_the_allowances_for_translated_values_apply(want, got, agrees):
    trial = Trial("f", Observation([want]), outputs=["y"])
    assert (not judge(trial, Observation([got])).difference) == agrees


@given(st.integers(0, LARGEST_ARRAY))
def test_a_large_array_is_abridged_without_hiding_one_wrong_element(position):
    right = np.ones(LARGEST_ARRAY + 1)
    wrong = right.copy()
    wrong[position] = 1.001
    expected, actual = (Observation([snapshot(v, abridge=True)]) for v in (right, wrong))
    assert judge(Trial("f", expected, outputs=["y"]), actual).difference


@pytest.mark.parametrize(
    ("at_optimum", "reached", "complaint"),
    [(1.0, 0.9, ""), (1.0, 2.0, "the optimizer reaches"), (1.1, 1.0, "at Octave's optimum")],
)
def test_an_optimizer_needs_the_same_cost_and_an_answer_as_good(at_optimum, reached, complaint):
    octave = Observation(searches=[Search(0.0, {}, [5.0], 1.0, 1.0)])
    python = Observation(searches=[Search(0.0, {}, [5.0], at_optimum, reached)])
    found = judge(Trial("f", octave), python).difference
    assert complaint in found if complaint else not found


def test_a_nudge_keeps_ties_and_halves():
    values = np.array([0.1, 0.1, 2.5, 3.0, *np.linspace(0.31, 0.37, 5)])
    moved = nudged((values,), 0)[0].ravel()
    assert moved[0] == moved[1]
    assert moved[2:4].tolist() == [2.5, 3.0]
    assert 0 < np.abs(moved - values).max() < 1e-14
