"""Make and select cases, for ``init``, ``validate`` and ``migrate``.

==============  ==============================================================================
``redraw``      Fresh arguments with the structure of recorded ones
``variations``  Arguments that differ from recorded ones in a place or two, near boundaries
``nearby``      Arguments that keep most of a model, where few others are accepted
``edges``       Edge cases made from an ordinary case
``attacks``     Cases of other types, ranks and extremes than a translation has seen
``branches``    Candidates that may reach lines which have not run
``guesses``     Arguments for a function that nothing calls, from its code and its comments
``mutants``     Small wrong versions of a solution, which good cases must catch
``script_code`` The part of a script that grading runs, which alone has mutants
``slips``       The operators and functions that people confuse, for mutants and for repairs
``select``      The loop that drops repeated candidates, runs the rest and keeps those that pass
``solution``    Runs an instructor's solution and its mutants; ``loops`` ends endless ones
``own``         The instructor's own calls as cases
``vetting``     The tests that a fresh case must pass before students are graded on it
``limits``      Which calls stay inside the task, and which are edge cases
``properties``  What all the instructor's calls share; ``structure`` lists what one value may have
``behaviour``   Whether a fresh case's results are like the recorded ones
``rounding``    Rounding errors, added to show whether a result is sensitive to them
``tolerances``  Tolerances that suit the size of the results
``stopping``    How far right answers may differ, when an argument says where to stop
``fixed_numbers`` The numbers that all the calls share, and other values for them
``forms``       Arguments as Octave holds them, converted to suit both languages
``places``      The parts of a call's arguments; ``literals`` has those of the code
``roles``       Which variables the code uses as the step of a grid, or as a flag
==============  ==============================================================================

``redraw``, ``edges``, ``branches`` and ``guesses`` give arguments as Octave holds them, so with
arrays of at least two dimensions.
"""

from typing import NamedTuple, TypeAlias

from pyported.assignments import Case
from pyported.values import Value

Args: TypeAlias = tuple[Value, ...]


class Solved(NamedTuple):
    """A case with the solution's outputs. One that must raise an error has none."""

    case: Case
    values: tuple[Value, ...]
