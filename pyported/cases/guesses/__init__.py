"""Arguments for a function that nothing calls, and answers for code that asks for input.

``uses`` collects hints from the code and ``descriptions`` from its comments. ``sorts`` ranks the
sorts of value that fit those hints, and draws them. ``space`` combines a choice for each argument
into a guess. ``examples`` finds the calls that are written out in comments and tests.
"""

from pyported.cases.guesses.space import Guess, GuessSpace

__all__ = ["Guess", "GuessSpace"]
