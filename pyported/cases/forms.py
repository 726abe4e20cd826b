"""Turn arguments as Octave holds them into a case's, which suit both languages.

To Octave ``3`` and ``[3]`` are one thing. Python code needs to be given an int, a vector or a
matrix, and always the same kind for the same argument.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pyported.recording.calls import RecordedCall
from pyported.values import Handle, Row, Value
from pyported.values.predicates import is_numeric, is_sparse, is_whole
from pyported.values.walk import Place, leaves


class Forms:
    def __init__(self, calls: Sequence[RecordedCall]) -> None:
        self.ranks: defaultdict[Place, int] = defaultdict(int)
        fractional: set[Place] = set()
        for call in calls:
            for place, leaf in leaves(call.args):
                if is_numeric(leaf):
                    rank = min(sum(size > 1 for size in leaf.shape), 2)
                    self.ranks[place] = max(self.ranks[place], rank)
                    if not is_whole(leaf):
                        fractional.add(place)
        # Whole arrays stay floats, or an answer that works in place would round its results.
        self.integers = {place for place, rank in self.ranks.items() if rank == 0} - fractional
        self.lists: set[Place] = set()
        self.nones: set[Place] = set()
        self._follow_python(calls)

    def _follow_python(self, calls: Sequence[RecordedCall]) -> None:
        said: defaultdict[Place, list[str]] = defaultdict(list)
        for call in calls:
            for position, form in enumerate(call.forms):
                said[position,].append(form)
        for place, forms in said.items():
            words = " ".join(forms).split()
            self.ranks[place] = max((int(word[4]) for word in words if "rank" in word), default=1)
            self.integers.discard(place)
            if words.count("integer") + words.count("none") == len(forms):
                self.integers.add(place)
            if "list" in words:
                self.lists.add(place)
            if "none" in words:
                self.nones.add(place)

    def arguments(self, args: tuple[Value, ...]) -> tuple[Value, ...]:
        shaped = [self._shaped((position,), value) for position, value in enumerate(args)]
        while shaped and shaped[-1] is None:  # an optional argument that was left out
            shaped.pop()
        return tuple(shaped)

    def _shaped(self, place: Place, value: Value) -> Value:
        if isinstance(value, Handle):
            return replace(value, captured=self._shaped(place, value.captured))
        if isinstance(value, Mapping):
            return {name: self._shaped((*place, name), item) for name, item in value.items()}
        if is_sparse(value) or not isinstance(value, np.ndarray):
            return value
        if value.dtype.names is not None:
            structs = value.copy()
            for name in value.dtype.names:
                for index in np.ndindex(value.shape):
                    structs[name][index] = self._shaped((*place, name, ""), value[name][index])
            return structs
        if value.dtype == object:
            items = [self._shaped((*place, ""), item) for item in value.flat]
            if value.shape == (1, len(items)):
                return items
            return np.fromiter(items, object, len(items)).reshape(value.shape)
        return self._numbers(place, value) if is_numeric(value) else value

    def _numbers(self, place: Place, array: Value) -> Value:
        if place in self.nones and array.size == 0:
            return None
        is_double = array.dtype == np.float64 and np.all(abs(array) < 2**53)
        if place in self.integers and is_double and is_whole(array):
            array = array.astype(np.int64)
        rank = self.ranks[place]
        if rank == 0 and array.size == 1:
            is_plain = array.dtype in (np.float64, np.int64, np.complex128, np.bool_)
            return array.item() if is_plain else array
        if rank == 1 and array.ndim == 2 and 1 in array.shape:
            array = array.ravel() if array.shape[1] == 1 else Row(array.ravel())
        return np.asarray(array).tolist() if place in self.lists else array
