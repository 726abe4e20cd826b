"""Find calls of a function that no driver calls: the examples in its comments, or else a guess."""

from collections.abc import Iterable, Iterator

import numpy as np

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.guesses import GuessSpace
from pyported.cases.guesses.descriptions import comment_lines
from pyported.cases.guesses.examples import example_script
from pyported.cases.guesses.sorts import SAMPLE_FILES
from pyported.migrate.trace import Source
from pyported.migrate.verify.inputs.explorer import Explorer
from pyported.migrate.verify.inputs.guessing import TriedGuess, search
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.recording import RecordedCall
from pyported.runners import SCRIPT, Call
from pyported.values.walk import leaves

_EXAMPLE_SECONDS = 5.0
_GUESS_SECONDS = 4.0
_GUESSES_TO_STEER = 20


class CallFinder:
    def __init__(self, octave: OctaveRunner, name: str) -> None:
        self.accepted: TriedGuess | None = None  # which can draw more like itself
        self.rejected: TriedGuess | None = None  # the best guess, if the original accepts none
        self._octave = octave
        self._name = name

    def examples(self) -> list[RecordedCall]:
        """The calls that the file's own comments and tests make."""
        name, code = self._name, self._octave.sources[self._name].tree
        parameters = [each.name for each in code.functions[0].parameters]
        text = example_script(comment_lines(code), [name, code.functions[0].name], parameters)
        if not text:
            return []
        script = Source.parse(f"examples_of_{name}__.m", text)
        self._octave.add(script)
        made, _ = self._octave.record(script.name, [SCRIPT], [name], _EXAMPLE_SECONDS, trace=False)
        return [call for call in made[name] if call.args]

    def guess(self) -> list[RecordedCall]:
        """One guessed call that the original accepts, or none."""
        nargout = len(self._octave.sources[self._name].tree.functions[0].outputs)
        explorer = Explorer(self._octave, self._name)
        tried = search(explorer, self._space(), nargout)
        if nargout > 1 and not any(each.may_return for each in tried):
            tried, nargout = search(explorer, self._space(), 1), 1
        if not tried:
            return []
        best = tried[0]
        if not best.may_return:  # the fault may lie with an optional argument
            shorter = [best.args[:count] for count in range(len(best.args) - 1, 0, -1)]
            for args, run in zip(shorter, explorer.run(shorter, nargout), strict=False):
                if not run.error and run.is_plain:
                    return [RecordedCall(args, (None,) * nargout)]
        self.keep_samples([best.args])
        if best.run.error and not self._returns(best, nargout):
            self.rejected = best
            return []
        self.accepted = best
        return [RecordedCall(best.args, (None,) * nargout)]

    def _returns(self, guess: TriedGuess, nargout: int) -> bool:
        """Whether it returns with more time than an exploration has, and with any answers."""
        if not (guess.run.is_slow or self._octave.asks_for_input(self._name)):
            return False
        [run] = self._octave.observe(self._name, [Call(guess.args, nargout)], _GUESS_SECONDS)
        return not run.observed.error

    def suggestions(self, model: Args) -> Iterator[Case]:
        """``model`` with guesses for the arguments that it leaves out, or for a file's name."""
        space = self._space()
        for guess in [space.likeliest, *space.neighbours(space.likeliest)[:_GUESSES_TO_STEER]]:
            args = space.draw(guess, np.random.default_rng(0))
            for count in range(len(model) + 1, len(args) + 1):
                yield Case(*model, *args[len(model) : count], edge=f"{count} arguments")
            if _samples_in(args):
                yield Case(*args, edge="a sample file")

    def keep_samples(self, calls: Iterable[Args]) -> None:
        """Give the folder the sample files that these calls read, and those of the same sort."""
        sorts = tuple(name.rpartition("_")[0] for args in calls for name in _samples_in(args))
        self._octave.add_data({n: data for n, data in SAMPLE_FILES.items() if n.startswith(sorts)})

    def _space(self) -> GuessSpace:
        return GuessSpace.of([source.tree for source in self._octave.involved(self._name)])


def _samples_in(args: Args) -> list[str]:
    return [leaf for _, leaf in leaves(args) if isinstance(leaf, str) and leaf in SAMPLE_FILES]
