"""Decode each result once: a class gives few different ones, down to the last bit."""

from dataclasses import replace

import numpy as np

from pyported.runners.model import Outcome
from pyported.runners.records import read_outcomes
from pyported.values import Value

_MOST_REMEMBERED = 256
_MOST_BYTES = 100_000


class SharedOutcomes:
    """Reads records as ``read_outcomes`` does. Equal small ones give the very same objects."""

    def __init__(self) -> None:
        self._remembered: dict[tuple[bytes, int], list[Outcome]] = {}  # the latest used is last

    def read(self, data: bytes, count: int) -> list[Outcome]:
        outcomes = self._remembered.pop((data, count), None)
        if outcomes is None:
            outcomes = read_outcomes(data, count)
            decoded = sum(_size(value) for outcome in outcomes for value in outcome.values)
            if max(len(data), decoded) > _MOST_BYTES:
                return outcomes
            outcomes = [replace(outcome, is_shared=True) for outcome in outcomes]
        self._remembered[data, count] = outcomes
        if len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return list(outcomes)


def _size(value: Value) -> float:
    """In bytes. A container may hold a range, which is far larger than its record."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.nbytes
    return len(value) if isinstance(value, str) else np.inf
