"""Make and select cases, for ``init``, ``validate`` and ``migrate``.

=============  ===============================================================================
``redraw``     Fresh arguments with the structure of recorded ones
``edges``      Edge cases made from an ordinary case
``branches``   Candidates that may reach lines which have not run
``guesses``    Arguments for a function that nothing calls
``mutants``    Small wrong versions of a solution, which good cases must catch
``select``     The loop that drops repeated candidates, runs the rest and keeps those that pass
``vetting``    The tests that a case must pass before students are graded on it
``behaviour``  Whether a fresh case's results are like the recorded ones
``rounding``   Rounding errors, added to show whether a result is sensitive to them
``forms``      Arguments as Octave holds them, converted to suit both languages
=============  ===============================================================================

Every maker gives arguments as Octave holds them, so with arrays of at least two dimensions.
"""

from typing import TypeAlias

from pyported.values import Value

Args: TypeAlias = tuple[Value, ...]
