from pyported.check.repair.octave_scalars import Scalars
from pyported.check.repair.octave_text import Scope
from pyported.syntax import parse, tree

TEXT = """function [cost, slope] = f(x)
  gap = x - 1;
  twice = 2 * gap;
  steps = 3;
  cost = gap ^ 2;
  unused = 1;
  for k = 1:steps
    slope(k) = twice;
  end
"""


def test_only_lines_that_feed_other_outputs_alone_are_ruled_out():
    scope = Scope(TEXT, parse(TEXT).functions[0])
    assert scope.lines_for_others(["cost"]) == {3, 8}
    assert scope.lines_for_others(["slope"]) == {5}
    assert scope.lines_for_others(["cost", "slope"]) == set()


def test_a_variable_is_a_single_number_only_if_its_one_value_is():
    scope = Scope(TEXT, parse(TEXT).functions[0])

    def single(parameters):
        scalars = Scalars(scope, parameters)
        return {name for name in scope.variables if tree.Name(name) in scalars}

    assert single([]) == {"steps", "unused", "k"}
    assert single(["x"]) == set(scope.variables) - {"slope"}
