"""Give Python the random numbers that Octave drew, its optima and the limits of its axes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import pyported
from pyported import optimize
from pyported.observe.model import Observation, Search
from pyported.observe.python import replaced
from pyported.observe.snapshot import snapshot
from pyported.optimize.catalog import OPTIMIZERS
from pyported.values import Array

from .solutions import SolutionReplay


class ReplayError(Exception):
    """The Python asked for something that Octave did not."""


class Replay:
    """Stands in for ``np.random`` and pyported's optimizers, and notes what is asked of them.

    ``with_scipy``, it stands in for ``scipy.optimize.minimize`` too, wherever Octave optimized.
    """

    def __init__(self, expected: Observation, with_scipy: bool = False) -> None:
        self._with_scipy = with_scipy
        self._expected = expected
        self._count = 0  # of random numbers asked for
        self._misfit = ""  # the first call that could not have given Octave's numbers
        self.searches: list[Search] = []
        # The two optimizers take different paths, so nothing along them is recorded or replayed.
        self.searching = False
        self.solutions = SolutionReplay(expected.solutions, self)

    @property
    def drawn(self) -> Array:
        """Those of Octave's random numbers that Python has used."""
        return self._expected.draws[: self._count]

    @property
    def draw_error(self) -> str:
        """After the run: an error if Python was given a number that its call cannot give.

        With unequal counts there is none, as the numbers may then have gone to the wrong calls.
        """
        if self._misfit and self._count == self._expected.draws.size:
            return f"{ValueError.__name__}: {self._misfit}"
        return ""

    @contextmanager
    def installed(self) -> Iterator[None]:
        generators: dict[str, Callable[..., Any]] = {
            "rand": self._rand,
            "randn": self._randn,
            "randint": self._randint,
            "permutation": lambda count: self._draw_whole(count) - 1,
        }
        with ExitStack() as stack:
            for name, generator in generators.items():
                stand_in = self._unless_searching(getattr(np.random, name), generator)
                stack.enter_context(replaced(np.random, name, stand_in))
            for name in OPTIMIZERS:
                real = getattr(optimize, name)
                stand_in = self._unless_searching(real, partial(self._optimize, real))
                stack.enter_context(replaced(pyported, name, stand_in))
            if self._with_scipy and self._expected.searches:
                import scipy.optimize

                real = scipy.optimize.minimize
                stand_in = self._unless_searching(real, partial(self._minimize, real))
                stack.enter_context(replaced(scipy.optimize, "minimize", stand_in))
            if self._expected.solutions:
                stack.enter_context(self.solutions.installed())
            if self._expected.readings:
                _replay_readings(iter(self._expected.readings), stack)
            yield

    def _unless_searching(
        self, real: Callable[..., Any], replayed: Callable[..., Any]
    ) -> Callable[..., Any]:
        return lambda *args, **named: (real if self.searching else replayed)(*args, **named)

    def _draw(self, shape: tuple[int, ...]) -> Any:
        start, self._count = self._count, self._count + int(math.prod(shape))
        if self._count > self._expected.draws.size:
            raise ReplayError("it draws more random numbers than Octave did")
        numbers = self._expected.draws[start : self._count]
        return numbers.reshape(shape, order="F").copy() if shape else float(numbers[0])

    def _rand(self, *shape: int) -> Any:
        numbers = self._draw(shape)
        self._check("rand", numbers, (numbers >= 0) & (numbers <= 1))
        return numbers

    def _randn(self, *shape: int) -> Any:
        return self._draw(shape)

    def _randint(self, low: Any, high: Any = None, size: Any = None) -> Any:
        if high is None:
            low, high = 0, low
        start, whole = self._count, self._draw_whole(size)
        # Octave's stand-in for `randi` accepts an empty range, so that shows no fault.
        if np.ndim(low) == np.ndim(high) == 0 and low < high:
            numbers = self.drawn[start:]
            fits = (numbers >= low) & (numbers < high) & (numbers == np.floor(numbers))
            self._check(f"randint({low}, {high})", numbers, fits)
        return whole

    def _check(self, call: str, numbers: Any, fits: Any) -> None:
        if not self._misfit and not np.all(fits):
            number = np.ravel(numbers)[np.argmin(np.ravel(fits))]
            self._misfit = f"np.random.{call} cannot give {number:g}, which Octave drew"

    def _draw_whole(self, size: Any) -> Any:
        if size is None:
            return int(self._draw(()))
        return self._draw(tuple(np.atleast_1d(size))).astype(int)

    def _optimize(
        self,
        optimizer: Callable[..., Any],
        cost: Any,
        start: Any,
        options: Any = None,
        *args: Any,
        **named: Any,
    ) -> Any:
        only_the_point = named.get("nargout") == 1
        if only_the_point:
            named["nargout"] = 2  # so that the result is a tuple
        run = partial(optimizer, cost, start, options, *args, **named)
        outputs = self._search(run, lambda x: cost(x, *args), start, options)
        return outputs[0] if only_the_point else outputs

    def _minimize(
        self, minimize: Any, fun: Any, x0: Any, args: Any = (), *more: Any, **named: Any
    ) -> Any:
        results = []

        def run() -> Sequence[Any]:
            results.append(minimize(fun, x0, args, *more, **named))
            return [results[0].x]

        extra = args if isinstance(args, tuple) else (args,)
        [optimum] = self._search(run, lambda x: fun(x, *extra), x0, None)
        # SciPy's options have other names and meanings, so they are not compared.
        options = self._expected.searches[len(self.searches) - 1].options
        search = self.searches[-1] = replace(self.searches[-1], options=options)
        results[0].update(x=optimum, fun=np.asarray(search.at_optimum).item())
        return results[0]

    def _search(
        self, run: Callable[[], Sequence[Any]], function: Any, start: Any, options: Any
    ) -> tuple[Any, ...]:
        """Run the optimizer and note how it did, but return Octave's answer to carry on from."""
        if len(self.searches) == len(self._expected.searches):
            raise ReplayError("it calls an optimizer more often than Octave did")
        octave = self._expected.searches[len(self.searches)]

        def evaluate(x: Any) -> list[Any]:
            returned = function(np.array(x, float))
            return list(returned) if isinstance(returned, tuple) else [returned]

        self.searching = True
        try:
            own = run()
            optimum = np.reshape(np.array(octave.outputs[0]), np.shape(own[0]), order="F").copy()
            search = Search(
                start=snapshot(start),
                options=snapshot(options or {}),
                at_start=[snapshot(value) for value in evaluate(start)[: len(octave.at_start)]],
                at_optimum=snapshot(evaluate(optimum)[0]),
                reached=snapshot(evaluate(own[0])[0]),
            )
            self.searches.append(search)
        finally:
            self.searching = False
        others = map(_in_the_form_of, own[1:], octave.outputs[1:])
        return (optimum if optimum.ndim else optimum[()], *others, *own[len(octave.outputs) :])


def _replay_readings(readings: Iterator[Any], stack: ExitStack) -> None:
    """Where the code reads limits, ticks or clicks, give it those that Octave read."""
    import matplotlib.pyplot as plt

    def stand_in(real: Callable[..., Any], *args: Any, **named: Any) -> Any:
        reading = None if args or named else next(readings, None)
        if reading is None:
            return real(*args, **named)
        numbers = np.ravel(reading).copy()
        return (numbers, []) if real.__name__.endswith("ticks") else tuple(numbers)

    def clicks(*args: Any, **named: Any) -> list[Any]:
        if (points := next(readings, None)) is None:
            raise ReplayError("it asks for more clicks than Octave did")
        return list(map(tuple, np.reshape(points, (-1, 2))))

    stack.enter_context(replaced(plt, "ginput", clicks))
    for name in ("axis", "xlim", "xticks", "ylim", "yticks"):
        stack.enter_context(replaced(plt, name, partial(stand_in, getattr(plt, name))))


def _in_the_form_of(own: Any, octave: Any) -> Any:
    """One of Octave's outputs, with the type and rank that the Python optimizer gives it."""
    if isinstance(own, dict):
        return {key: _in_the_form_of(own.get(key), item) for key, item in octave.items()}
    if isinstance(own, int | float):
        return type(own)(np.ravel(octave)[0])
    return np.ravel(octave).copy() if np.ndim(own) == 1 else octave
