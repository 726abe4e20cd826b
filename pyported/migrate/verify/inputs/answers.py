"""Answers for code that calls ``input``, where the user gave none."""

import numpy as np

from pyported.cases.guesses import GuessSpace
from pyported.migrate.verify.inputs.explorer import Explorer
from pyported.migrate.verify.inputs.guessing import search
from pyported.migrate.verify.inputs.steering import steer
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.runners import SCRIPT

_FRESH = 2
_MOST_STEERED = 10


def guessed_answers(octave: OctaveRunner, name: str) -> list[list[str]]:
    """Lists of answers with which the original runs to its end, the likeliest first.

    A script's later lists reach its other branches, or are new values like the first.
    """
    if octave.has_answers or not octave.asks_for_input(name):
        return []
    explorer = Explorer(octave, name, with_answers=True)
    files = [source.tree for source in explorer.sources]
    nargout = SCRIPT.nargout if files[0].is_script else len(files[0].functions[0].outputs)
    tried = search(explorer, GuessSpace.of(files, with_answers=True), nargout)
    best = next((each for each in tried if not each.run.error), None)
    if best is None:
        return []
    runs = [best.run]
    if files[0].is_script:
        steered = steer(explorer, [best.args], ["an answer"], nargout)
        runs += [each.run for each in steered if each.is_ordinary][:_MOST_STEERED]
        rng = np.random.default_rng(1)
        runs += explorer.run([best.draw(rng) for _ in range(_FRESH)], nargout)
    lists = dict.fromkeys(tuple(run.answers) for run in runs if not run.error)
    return [list(answers) for answers in lists]
