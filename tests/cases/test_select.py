import numpy as np

from pyported.assignments import Case
from pyported.cases.select import MAX_MODELS, Selector, representatives


def positive(cases):
    return [case.args[0] for case in cases if np.all(case.args[0] > 0)]


def test_arguments_that_are_the_same_to_octave_are_tried_once():
    selector = Selector(known=[(1,)])
    batch = [Case(1.0), Case(2), Case(np.array([[2.0]])), Case(-3), Case(4)]
    assert selector.select([batch], positive) == [2, 4]
    assert selector.select([batch], positive) == []


def test_no_batch_is_drawn_after_enough_are_kept():
    batches = iter([[Case(-1)], [Case(1), Case(2)], [Case(3)], [Case(4)]])
    assert Selector().select(batches, positive, enough=3) == [1, 2, 3]
    assert next(batches) == [Case(4)]


def test_a_rare_shape_is_among_the_representatives():
    calls = [(np.ones((n, 1)),) for n in range(2, 40)] + [(np.ones((30, 30)),)]
    shapes = [array.shape for (array,) in representatives(calls)]
    assert {(2, 1), (30, 30)} <= set(shapes)
    assert len(shapes) <= MAX_MODELS
