"""Search for the likeliest guess at a file's inputs that the original accepts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pyported.cases import Args
from pyported.cases.guesses import Guess, GuessSpace
from pyported.migrate.sources.names import defined_names
from pyported.migrate.verify.inputs.explorer import Exploration, Explorer
from pyported.runners.model import UNDEFINED

_ROUNDS = 6
_BARREN_ROUNDS = 2  # in a row, that find no better guess
_FIRST_BATCH = 24
_BATCH = 120
_RANDOM_GUESSES = 50
_BEAM = 2  # of guesses that return, and of guesses that fail, to look around
# What a guess gains or loses by its run, in the units of its cost.
_RUNNING_EVERY_STATEMENT = 5.0
_ODD_OUTPUT = 2.5
_SLOWNESS = 4.0
_OUTPUT_SIZE = 0.25  # for each doubling: a row that meets a column by mistake gives a matrix
_GOOD_SCORE = 0.0


@dataclass(frozen=True)
class TriedGuess:
    space: GuessSpace
    guess: Guess
    args: Args
    run: Exploration

    def draw(self, rng: Generator) -> Args:
        """Other arguments of the same sorts."""
        return self.space.draw(self.guess, rng, resize=True)

    @property
    def may_return(self) -> bool:
        return not self.run.error or self.run.is_slow

    @property
    def score(self) -> float:
        """Of two guesses that both return, or both fail, the better has the higher score."""
        run, cost = self.run, self.space.cost(self.guess)
        if not self.may_return:
            return 4 * _RUNNING_EVERY_STATEMENT * run.share + len(run.hits) / 10 - cost
        oddness = _SLOWNESS if run.is_slow else _ODD_OUTPUT * (not run.is_plain)
        size = _OUTPUT_SIZE * math.log2(max(run.elements / 8, 1))
        return _RUNNING_EVERY_STATEMENT * run.share - cost - oddness - size


def search(explorer: Explorer, space: GuessSpace, nargout: int) -> list[TriedGuess]:
    """The guesses that were tried, the best first.

    Each round tries the neighbours of the best so far. A guess that fails is better the further it
    gets, so a wrong choice is mended at the line where it first matters.
    """
    tried: dict[Guess, TriedGuess] = {}
    rng, leaders = np.random.default_rng(0), list[Guess]()
    nearest = space.neighbours(space.likeliest)[:_FIRST_BATCH]
    pending = list(dict.fromkeys([space.likeliest, *nearest, *space.uniform()]))
    for round_ in range(_ROUNDS):
        drawn = [space.draw(guess, np.random.default_rng(0)) for guess in pending]
        runs = explorer.run(drawn, nargout)
        for guess, args, run in zip(pending, drawn, runs, strict=False):
            tried[guess] = TriedGuess(space, guess, args, run)
        ranked = _ranked(tried.values())
        is_late = len(runs) < len(pending)
        if (
            not runs
            or _is_hopeless(ranked, explorer)
            or (is_late and (round_ or ranked[0].may_return))
        ):
            break
        leaders.append(ranked[0].guess)
        if leaders[-_BARREN_ROUNDS - 1 :].count(leaders[-1]) > _BARREN_ROUNDS:
            break
        new = (guess for guess in _next_guesses(ranked, rng) if guess not in tried)
        pending = list(dict.fromkeys(new))[:_BATCH]
    return _ranked(tried.values())


def _ranked(tried: Iterable[TriedGuess]) -> list[TriedGuess]:
    return sorted(tried, key=lambda each: (not each.may_return, -each.score))


def _is_hopeless(ranked: Sequence[TriedGuess], explorer: Explorer) -> bool:
    """Whether the best guess stops at a name that nothing sets, which no argument can mend."""
    missing = UNDEFINED.search(ranked[0].run.error)
    if not missing or any(each.may_return for each in ranked):
        return False
    return not any(missing[1] in defined_names(source) for source in explorer.sources)


def _next_guesses(ranked: Sequence[TriedGuess], rng: Generator) -> list[Guess]:
    best, space = ranked[0], ranked[0].space
    if not best.run.error and best.run.is_plain and best.score >= _GOOD_SCORE:
        dearest = _RUNNING_EVERY_STATEMENT - best.score  # any dearer one must score lower
        return [guess for guess in space.neighbours(best.guess) if space.cost(guess) < dearest - 1]
    returning = [each for each in ranked if each.may_return][:_BEAM]
    failing = [each for each in ranked if not each.may_return][:_BEAM]
    near = [guess for each in returning + failing for guess in space.neighbours(each.guess)]
    far = [space.random(rng) for _ in range(_RANDOM_GUESSES)]
    near.sort(key=space.cost)
    return [*near[: _BATCH - _RANDOM_GUESSES], *far, *near]
