"""Give Python the random numbers that Octave drew, if it asks for the same distribution."""

import math
from typing import Any

import numpy as np

from pyported.observe.model import GENERATORS, Observation
from pyported.values import Array

from .model import ReplayError


class DrawReplay:
    """Its ``rand``, ``randn``, ``randint`` and ``permutation`` stand in for NumPy's."""

    def __init__(self, expected: Observation) -> None:
        self._numbers = expected.draws
        self._distributions = expected.distributions
        self._count = 0  # of random numbers asked for
        self._misfit = ""  # the first call whose distribution is not Octave's

    @property
    def drawn(self) -> Array:
        """Those of Octave's random numbers that Python has used."""
        return self._numbers[: self._count]

    @property
    def error(self) -> str:
        """After the run: an error if Python drew from another distribution than Octave.

        With unequal counts there is none, as the numbers may then have gone to the wrong calls.
        """
        if self._misfit and self._count == self._numbers.size:
            return f"{ValueError.__name__}: {self._misfit}"
        return ""

    def rand(self, *shape: int) -> Any:
        numbers = self._draw("rand", "rand", shape)
        return numbers if shape else float(numbers)

    def randn(self, *shape: int) -> Any:
        numbers = self._draw("randn", "randn", shape)
        return numbers if shape else float(numbers)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        if high is None:
            low, high = 0, low
        shape = np.broadcast(low, high).shape if size is None else tuple(np.atleast_1d(size))
        call = f"randint({low}, {high})"
        numbers = self._draw(call, "randi", shape, low, np.subtract(high, 1))
        return numbers.astype(dtype) if shape else int(numbers)

    def permutation(self, items: Any) -> Any:
        count = len(items) if np.ndim(items) else items
        order = self._draw(f"permutation({count})", "randperm", (count,), 1, count).astype(int) - 1
        return np.asarray(items)[order] if np.ndim(items) else order

    def _draw(
        self, call: str, generator: str, shape: tuple[int, ...], low: Any = 0, high: Any = 0
    ) -> Array:
        """Octave's next numbers. Whole ones are moved into a range as wide as their own."""
        start, self._count = self._count, self._count + int(math.prod(shape))
        if self._count > self._numbers.size:
            raise ReplayError("it draws more random numbers than Octave did")
        numbers = self._numbers[start : self._count].reshape(shape, order="F").copy()
        if not self._distributions.size:  # recordings before format 3 have none
            return numbers
        places = np.arange(start, self._count).reshape(shape, order="F")
        rows = self._distributions[np.searchsorted(self._distributions[:, 0], places, "right")]
        used, least, greatest = rows[..., 1], rows[..., 2], rows[..., 3]
        fits = (used == GENERATORS.index(generator)) & (greatest - least == high - low)
        if fits.all():
            return np.asarray(numbers + (low - least))
        if not self._misfit:
            self._misfit = f"np.random.{call} where Octave has {_as_call(*rows[~fits][0][1:])}"
        return numbers


def _as_call(generator: float, least: float, greatest: float) -> str:
    name = GENERATORS[int(generator)]
    arguments = {"randi": f"([{least:.15g}, {greatest:.15g}])", "randperm": f"({greatest:.15g})"}
    return name + arguments.get(name, "")
