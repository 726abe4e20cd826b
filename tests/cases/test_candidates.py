import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyported.cases.attacks import attack_cases
from pyported.cases.branches import branch_candidates
from pyported.cases.edges import SIZE_OF_ONE, edge_cases
from pyported.cases.mutants import overwritten
from pyported.cases.nearby import mixed_signs
from pyported.syntax import parse
from tests.cases.test_fresh import ANY_ARRAY


def test_equal_sizes_shrink_together_unless_a_count_gives_them():
    args = (np.full((5, 3), 0.5), np.full((5, 1), 0.5), 3)
    [case] = [case for case in edge_cases(args, "XyK") if case.edge == SIZE_OF_ONE]
    assert [arg.shape for arg in case.args] == [(1, 3), (1, 1), (1, 1)]


def test_a_logical_flag_is_not_negated():
    assert [case.edge for case in edge_cases((True,), ["on"])] == ["on = 1", "on = 0"]


@settings(max_examples=50)
@given(st.lists(ANY_ARRAY, min_size=1, max_size=3))
def test_edge_cases_keep_the_class_and_rank_of_any_arrays(args):
    with np.errstate(all="ignore"):
        cases = list(edge_cases(tuple(args), "abc"))
    for case in cases:
        assert [(a.dtype, a.ndim) for a in case.args] == [(a.dtype, a.ndim) for a in args]


def test_arguments_are_left_out_only_if_the_code_looks_for_that():
    for body, counts in {"y = e;": {2}, "y = nargin;": {0, 1, 2}}.items():
        code = parse(f"function y = f(x, e)\n{body}")
        assert {len(case.args) for case in branch_candidates((1, 2), "xe", code)} == counts


def test_a_word_in_the_code_is_tried_alone_and_as_an_ending():
    code = parse("function y = f(name)\n y = numel(name) > 12 && endsWith(name, 'csv');")
    texts = [arg for case in branch_candidates(("a",), ["name"], code) for arg in case.args]
    endings = [text for text in texts if isinstance(text, str) and text.endswith("csv")]
    assert "csv" in endings
    assert max(map(len, endings)) > 12


@pytest.mark.parametrize(
    ("code", "is_dead"),
    [
        ("y = 7; y = 1;", True),
        ("y = 7; if x, return, end; y = 1;", False),
        ("y = 7; if x, break, end; y = 1;", False),
        ("y = 7; if x, continue, end; y = 1;", False),
        ("y = 7; while x, return, end; y = 1;", False),
        ("y = 7; while x, break, end; y = 1;", True),
        ("[q, r] = size(x); q = 0; y = q * r;", False),
        ("[q, ~, r] = size(x); q = 0; r = 0;", True),
    ],
)
def test_an_assignment_is_dead_only_if_all_it_sets_is_always_replaced(code, is_dead):
    [loop] = parse(f"for k = 1:2\n{code}\nend").body
    assert list(overwritten(loop.body)) == ([loop.body[0]] if is_dead else [])


@pytest.mark.parametrize("size", [2, 3])
def test_a_tall_matrix_is_no_vector(size):
    [tall] = [c for c in attack_cases((np.eye(size),), "A") if c.edge == "a tall matrix for A"]
    assert tall.args[0].shape == (3, 2)


def test_mixed_signs_keep_a_negative_number_negative():
    [case] = mixed_signs((np.array([[1.5, -2.5, 0.5, 3.5]]),), "v")
    assert case.args[0].tolist() == [[1.5, -2.5, 0.5, -3.5]]
