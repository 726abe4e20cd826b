"""Candidates that differ from a call in one or two places, and keep its exact types.

New numbers come from the solution's code, from the same call and from the other calls, because
those are where its boundaries lie.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypeAlias, TypeVar, cast

import numpy as np
from numpy.random import Generator

from pyported.cases import Args
from pyported.cases.literals import Literals
from pyported.cases.places import (
    Located,
    distinct_numbers,
    is_record,
    located,
    real_numbers,
    with_value,
)
from pyported.cases.properties import SharedProperties
from pyported.cases.redraw.arguments import TINY
from pyported.values import Array, Handle
from pyported.values.predicates import is_cell
from pyported.values.walk import Place

Change: TypeAlias = tuple[Place, Literal["size", "value"]]
_Item = TypeVar("_Item")

MAX_GROWTH = 100  # a number from the code is tried only if it is at most this many times as large


class Variations:
    """Varies calls at random. Some results are outside the task: test their properties."""

    def __init__(self, properties: SharedProperties, literals: Literals, rng: Generator) -> None:
        self._values = properties.values
        self._vocabularies = properties.vocabularies
        self._literals = literals
        self._rng = rng
        self._numbers = {place: distinct_numbers(found) for place, found in self._values.items()}

    def of(self, args: Args) -> tuple[Args, set[Change]]:
        """A variation of ``args``, and what was changed."""
        changes: set[Change] = set()
        for _ in range(self._one_of([1, 1, 2, 3])):
            # Each argument is as likely as another, however much it holds.
            position = self._rng.integers(max(len(args), 1))
            items = [item for item in located(args) if item.address[0] == position]
            if not items:
                break
            item = items[0] if self._rng.random() < 0.3 else self._one_of(items)
            value = self._changed(item, args)
            is_resized = _size(value) != _size(item.value)
            changes.add((item.place, "size" if is_resized else "value"))
            args = with_value(args, item.address, value)
        return args, changes

    def neighbours(self, args: Args) -> Iterator[Args]:
        """The calls in which one whole number is 1 more or 1 less.

        Where the calls give a number in the place of a character, its code is a neighbour too.
        """
        for position, value in enumerate(args):
            others: list[Any] = []
            if _is_whole_number(value):
                others = [cast(Any, value) + step for step in (-1, 1)]
            elif isinstance(value, str) and len(value) == 1:
                models = filter(_is_whole_number, self._values.get((position,), ()))
                others = [0 * each + ord(value) for each in models][:1]
            yield from (with_value(args, (position,), other) for other in others)

    def _one_of(self, choices: Sequence[_Item]) -> _Item:
        return choices[int(self._rng.random() * len(choices))]

    def _changed(self, item: Located, args: Args) -> Any:
        value = item.value
        if isinstance(value, Handle) or item.place not in self._values:
            return value  # a call's handles belong together, as f and its derivative do
        if self._rng.random() < 0.15:
            return self._one_of(self._values[item.place])
        if isinstance(value, str):
            return self._text(item.place, value)
        if isinstance(value, list | tuple):
            return value if is_record(item) else type(value)(self._items(item.place, list(value)))
        if is_cell(value) and value.ndim == 2 and value.shape[1] > 1:
            return np.delete(value, self._rng.integers(value.shape[1]), axis=1)
        numbers = real_numbers(value)
        if numbers is None or not numbers.size:
            return value
        if isinstance(value, np.ndarray):
            return self._array(item.place, value, args)
        if isinstance(value, bool):
            return not value
        number = self._number(item.place, float(value), args)
        return type(value)(_held_by(np.dtype(type(value)), number))

    def _number(self, place: Place, old: float, args: Args) -> float:
        """A number to try in the place of ``old``. A tolerance or a step stays as it is."""
        seen = self._numbers[place]
        if 0 < abs(old) <= TINY or not seen or not np.isfinite(old):
            return old
        low, high = min(seen), max(seen)
        largest = MAX_GROWTH * max(-low, high, 1)
        in_code = [number for number in self._literals.numbers if abs(number) <= largest]
        between = self._rng.uniform(low, high)
        is_whole = all(number.is_integer() for number in seen)
        sources: list[list[float] | None] = [
            [old - 1, old + 1, old - 1, old + 1, -old, old + 0.5],
            [0.0, 1.0, -1.0],
            [float(round(between)) if is_whole else float(f"{between:.3g}")],
            seen,
            in_code,
            in_code,
            [number + step for number in in_code for step in (-1, 1)],
            None,  # the call's own numbers, which are slow to gather
        ]
        source = self._one_of([each for each in sources if each != []]) or _numbers_in(args)
        return float(f"{self._one_of(source):.12g}") + 0.0

    def _array(self, place: Place, array: Array, args: Args) -> Array:
        if array.size == 1 or self._rng.random() < 0.5:
            changed = array.copy()
            index = self._rng.integers(array.size)
            if array.dtype == bool:
                changed.flat[index] = not array.flat[index]
            else:
                number = self._number(place, float(array.flat[index]), args)
                changed.flat[index] = _held_by(array.dtype, number)
            return changed
        axis = int(self._rng.integers(array.ndim))
        edge = self._one_of([0, -1])
        choices = [
            np.flip(array, axis),
            self._rng.permutation(array.ravel()).reshape(array.shape),
            np.delete(array, edge, axis) if array.shape[axis] > 1 else array[::-1],
            np.take(array, [edge], axis),
            np.concatenate([array, np.take(array, [edge], axis)], axis),
            np.swapaxes(array, 0, -1),
        ]
        if array.dtype.kind in "if":
            choices += [0 - array, 0 - abs(array), abs(array)]
        return np.ascontiguousarray(self._one_of(choices))

    def _items(self, place: Place, items: list[Any]) -> list[Any]:
        """A list's items, with one more or one fewer, or in another order."""
        at = int(self._rng.integers(len(items) + 1))
        choices = [
            items[:at] + items[at + 1 :],
            items[:at],
            items[::-1],
            [items[index] for index in self._rng.permutation(len(items))],
        ]
        if others := [each for found in self._values[place] for each in _as_list(found)]:
            choices += 2 * [[*items[:at], self._one_of(others), *items[at:]]]
        return self._one_of(choices)

    def _text(self, place: Place, text: str) -> str:
        if place in self._vocabularies:
            return self._one_of(self._vocabularies[place])
        at = int(self._rng.integers(len(text) + 1))
        letters = "".join(each for each in self._values[place] if isinstance(each, str))
        letter = self._one_of(letters or " ")
        return self._one_of(
            [
                text[:at] + text[at + 1 :],
                text[:at] + letter + text[at + 1 :],
                text[:at] + letter + text[at:],
                text[:at] + text[at : at + 1].swapcase() + text[at + 1 :],
                text[:at] + text[:at][::-1],
                text[:at],
                text[1:-1],
                text[::-1],
            ]
        )


def _is_whole_number(value: Any) -> bool:
    """Whether it is one double or Python integer, with a whole value."""
    numbers = real_numbers(value)
    if numbers is None or numbers.size != 1:
        return False
    return np.asarray(value).dtype in (np.float64, np.int64) and bool(numbers[0].is_integer())


def _size(value: Any) -> object:
    return len(value) if isinstance(value, list | tuple) else getattr(value, "shape", ())


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else []


def _numbers_in(args: Args) -> list[float]:
    """A call's own numbers, and the lengths of its arguments."""
    lengths = [len(arg) for arg in args if isinstance(arg, str | list | tuple)]
    lengths += [length for arg in args for length in getattr(arg, "shape", ()) if length > 1]
    numbers = distinct_numbers([item.value for item in located(args)])
    return [*numbers, *(float(length + more) for length in lengths for more in (0, 1))]


def _held_by(dtype: np.dtype[Any], number: float) -> float:
    """The nearest number that an array of this type can hold."""
    if dtype.kind not in "iu":
        return number
    return min(max(round(number), np.iinfo(dtype).min), np.iinfo(dtype).max)
