"""Give Python the random numbers that Octave drew, its optima and the limits of its axes."""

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

from .draws import DrawReplay
from .model import ReplayError
from .solutions import SolutionReplay


class Replay:
    """Stands in for ``np.random`` and pyported's optimizers, and notes what is asked of them.

    ``with_scipy``, it stands in for ``scipy.optimize.minimize`` too, wherever Octave optimized.
    """

    def __init__(self, expected: Observation, with_scipy: bool = False) -> None:
        self._with_scipy = with_scipy
        self._expected = expected
        self.draws = DrawReplay(expected)
        self.searches: list[Search] = []
        # The two optimizers take different paths, so nothing along them is recorded or replayed.
        self.searching = False
        self.solutions = SolutionReplay(expected.solutions, self)

    @contextmanager
    def installed(self) -> Iterator[None]:
        with ExitStack() as stack:
            for name in ("rand", "randn", "randint", "permutation"):
                stand_in = self._unless_searching(
                    getattr(np.random, name), getattr(self.draws, name)
                )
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
