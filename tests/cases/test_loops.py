import re

from pyported.cases.loops import with_limited_loops
from pyported.cases.mutants import octave_mutants

NESTED = """function n = f(a)
n = a * 10;
while n > 0
  while a < 9, a = a + 1; end
  n = n - 1;
end
while n < a
  n = max(n, 1) * 2;
end
"""


def test_a_mutants_loops_are_limited_as_if_it_had_been_parsed():
    def without_counter_numbers(text):
        return re.sub(r"__steps_\d+", "", text)

    mutants = octave_mutants("f.m", NESTED)
    assert {mutant.line for mutant in mutants} == {2, 3, 4, 5, 7, 8}
    for mutant in mutants:
        alone = with_limited_loops("f.m", mutant.text, 5)
        shared = with_limited_loops("f.m", mutant.text, 5, original=NESTED)
        assert without_counter_numbers(shared) == without_counter_numbers(alone)
