import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pyported.cases.branches import branch_candidates
from pyported.cases.edges import SIZE_OF_ONE, edge_cases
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
