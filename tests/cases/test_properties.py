import ast

import numpy as np
import pytest

from pyported.cases.forms import in_form_of, with_arrays
from pyported.cases.literals import python_literals
from pyported.cases.places import located
from pyported.cases.properties import SharedProperties
from pyported.cases.redraw import redrawn
from pyported.cases.variations import Variations
from pyported.values.containers import cell_row

PEOPLE = [([("F", 19), ("M", 30), ("F", 23)],), ([("M", 35), ("F", 18)],), ([],)]
SPARSE = [
    (cell_row([np.array([[2.0, 5]]), 0, np.array([[1.0, 5, -3]]), np.array([[2.0, 1, 9]])]),),
    (cell_row([np.array([[6.0, 2]]), -7, np.array([[6.0, 2, 4]])]),),
]
DEFINITE = [(np.array([[4.0, 1], [1, 3]]),)]


def shared(calls, code="pass"):
    return SharedProperties(calls, "ab", python_literals(ast.parse(code)))


def entry(*numbers):
    return (cell_row([np.array([[3.0, 4]]), -1, np.array(numbers, float, ndmin=2)]),)


@pytest.mark.parametrize(
    ("calls", "inside", "outside", "words"),
    [
        (PEOPLE, ([("M", 1), ("M", 2)],), ([("M", 2), ("F", 2)],), "free of ties"),
        (PEOPLE, ([("F", 5)],), ([("X", 5)],), "one of the same words"),
        (SPARSE, entry(3, 4, 8), entry(4, 4, 8), "is within"),
        (SPARSE, entry(3, 4, 8), entry([3], [4], [8]), "holds no column"),
        ([*SPARSE, (SPARSE[0][0][:, :2],)], entry(3, 4, 8), entry(3, 4, 8, 8), "later items"),
        ([(1, [2, 5]), (9, [0, 3, 4])], (3, [3, 8]), (3, [8, 3]), "b is sorted"),
        ([(20, 21), (30, 21)], (21, 21), (21.5, 21), "a is whole"),
        ([(18, 18)], (17, 18), (-1, 18), "a is positive"),
        (DEFINITE, (np.array([[9.0, 2], [2, 5]]),), (np.array([[9.0, 2], [1, 5]]),), "symmetric"),
        (
            [(np.arange(1.0, 7), np.array([2.0, 3]))],
            (np.arange(1.0, 9), np.array([2.0, 4])),
            (np.arange(1.0, 10), np.array([2.0, 4])),
            "within the product of b",
        ),
        ([(2,), (7,), (12,)], (9,), (20,), "no larger"),
        ([(0, 1e-6), (0, 1e-8)], (2, 1e-6), (0.5, 1e-6), "a is whole"),
        ([(0, 3), (0, 5)], (2, 3), (4, 3), "a is below b"),
        ([(0, 3), (1, 5)], (1, 3), (2, 5), "a is 0 or 1"),
    ],
)
def test_a_call_that_lacks_a_shared_property_is_told_apart(calls, inside, outside, words):
    properties = shared(calls)
    assert [properties.broken_by(args) for args in (*calls, inside)] == [""] * (len(calls) + 1)
    assert words in properties.broken_by(outside)


def test_parity_is_kept_only_if_the_code_could_rely_on_it():
    calls = [(0.5, 4), (0.5, 10)]
    assert shared(calls, "range(1, n, 2)").broken_by((0.5, 7)) == "b is even"
    assert shared(calls, "range(n)").broken_by((0.5, 7)) == ""


def test_fresh_arguments_have_the_types_of_their_model():
    model = (3, 2.5, (1, 5, 10), [[1, 2], [3, 4]], [("F", 19)], np.array([4, 1, 7]), {"k": True})
    literals = python_literals(ast.parse("x < 32"))
    rng = np.random.default_rng(0)
    variations = Variations(SharedProperties([model], "abcdefg", literals), literals, rng)

    def types(args):
        return {
            (at, type(value), str(getattr(value, "dtype", ""))) for _, at, value in located(args)
        }

    for _ in range(100):
        held = redrawn(tuple(map(with_arrays, model)), rng, caution=0.2)
        assert types(tuple(map(in_form_of, model, held))) == types(model)
        assert types(variations.of(model)[0]) <= types(model)


def kept_draws(model):
    properties = SharedProperties([model], "abc", python_literals(ast.parse("pass")))
    rng = np.random.default_rng(0)
    drawn = (redrawn(model, rng, caution=0.1) for _ in range(60))
    return [args for args in drawn if not properties.broken_by(args)]


def test_vectors_that_are_quick_to_type_stand_for_others():
    kept = kept_draws((-np.ones((4, 1)), 4 * np.ones((5, 1)), np.arange(1.0, 6)[:, None]))
    assert len(kept) > 30
    assert len({len(b) for _, b, _ in kept}) > 2
    assert any(np.ptp(a) and np.ptp(b) and c[1] - c[0] != 1 for a, b, c in kept)


@pytest.mark.parametrize("points", [[[1.5]], [[0.6, 1.1, 2.9, 1.7]]])
def test_points_stay_inside_their_table(points):
    model = (np.linspace(0.5, 3, 6)[None], np.array([[9.1, 7, 8, 6, 9, 7]]), np.array(points))
    kept = kept_draws(model)
    assert len(kept) > 30
    assert all(x.min() <= u.min() and u.max() <= x.max() for x, _, u in kept)
    beyond = (*model[:2], model[2] + 2)
    properties = SharedProperties([model], "xyu", python_literals(ast.parse("pass")))
    assert properties.broken_by(beyond) == "u is within the range of x"


@pytest.mark.parametrize("count", [3, 4])
def test_a_few_points_in_the_plane_may_become_more(count):
    model = (np.linspace(1.5, 4, count)[None], np.random.default_rng(0).normal(size=(count, 2)))
    rng = np.random.default_rng(0)
    drawn = (redrawn(model, rng, caution=0.1) for _ in range(30))
    shapes = {args[1].shape for args in drawn if not shared([model]).broken_by(args)}
    assert {width for _, width in shapes} == {2}
    assert len(shapes) > 2
