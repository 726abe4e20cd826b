"""Give Python the random numbers that Octave drew, and the optima that it found."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

import pyported
from pyported import optimize
from pyported.values import Value

from .model import Observation, Search
from .snapshot import snapshot


class ReplayError(Exception):
    """The Python asked for something that Octave did not."""


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


class Replay:
    def __init__(self, expected: Observation) -> None:
        self._expected = expected
        self.drawn = 0
        self.searches: list[Search] = []
        # The two optimizers take different paths, so nothing along them is recorded or replayed.
        self.searching = False

    def install(self, stack: ExitStack) -> None:
        def draw(*shape: int) -> Any:
            return self._draw(shape)

        generators: dict[str, Callable[..., Any]] = {
            "rand": draw,
            "randn": draw,
            "randint": lambda low, high=None, size=None: self._draw_whole(size),
            "permutation": lambda count: self._draw_whole(count) - 1,
        }
        for name, generator in generators.items():
            stand_in = self._unless_searching(getattr(np.random, name), generator)
            stack.enter_context(replaced(np.random, name, stand_in))
        for name, optimizer in ("fminunc", self._fminunc), ("fmincg", self._fmincg):
            stand_in = self._unless_searching(getattr(optimize, name), optimizer)
            stack.enter_context(replaced(pyported, name, stand_in))

    def _unless_searching(
        self, real: Callable[..., Any], replayed: Callable[..., Any]
    ) -> Callable[..., Any]:
        return lambda *args, **named: (real if self.searching else replayed)(*args, **named)

    def _draw(self, shape: tuple[int, ...]) -> Any:
        start, self.drawn = self.drawn, self.drawn + int(np.prod(shape))
        if self.drawn > self._expected.draws.size:
            raise ReplayError("it draws more random numbers than Octave did")
        numbers = self._expected.draws[start : self.drawn]
        return numbers.reshape(shape, order="F").copy() if shape else float(numbers[0])

    def _draw_whole(self, size: Any) -> Any:
        if size is None:
            return int(self._draw(()))
        return self._draw(tuple(np.atleast_1d(size))).astype(int)

    def _fminunc(self, fun: Any, x0: Any, options: Any = None, *, nargout: int = 3) -> Any:
        def run() -> Any:
            return optimize.fminunc(fun, x0, options, nargout=max(nargout, 2))

        outputs = self._search(run, fun, x0, options)
        return outputs[0] if nargout == 1 else outputs[:nargout]

    def _fmincg(self, f: Any, X: Any, options: Any = None, *args: Any) -> Any:
        def run() -> Any:
            return optimize.fmincg(f, X, options, *args)

        return self._search(run, lambda x: f(x, *args), X, options)

    def _search(
        self, run: Callable[[], Sequence[Any]], function: Any, start: Any, options: Any
    ) -> tuple[Any, ...]:
        if len(self.searches) == len(self._expected.searches):
            raise ReplayError("it calls an optimizer more often than Octave did")
        octave = self._expected.searches[len(self.searches)]

        def evaluate(x: Any) -> list[Any]:
            returned = function(np.array(x, float))
            return list(returned) if isinstance(returned, tuple) else [returned]

        self.searching = True
        try:
            own = run()
            optimum = np.reshape(octave.outputs[0], np.shape(own[0]), order="F").copy()
            costs = evaluate(start)[: len(octave.at_start)], evaluate(optimum)[0]
            found = (start, options or {}, *costs, evaluate(own[0])[0])
            self.searches.append(Search(*map(snapshot, found)))
        finally:
            self.searching = False
        others = map(_in_the_form_of, own[1:], octave.outputs[1:])
        return (optimum if optimum.ndim else optimum[()], *others, *own[len(octave.outputs) :])


def _in_the_form_of(own: Any, octave: Value) -> Any:
    if isinstance(own, dict):
        return {key: _in_the_form_of(own.get(key), item) for key, item in octave.items()}
    if isinstance(own, int | float):
        return type(own)(np.ravel(octave)[0])
    return np.ravel(octave).copy() if np.ndim(own) == 1 else octave
