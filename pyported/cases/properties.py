"""The properties that all of an instructor's calls share. They are all that is known of the task.

A solution may rely on any of them without checking, and so may a right answer.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, permutations, takewhile
from typing import Any, TypeAlias

import numpy as np

from pyported.cases import Args, structure
from pyported.cases.edges import place_name
from pyported.cases.literals import Literals
from pyported.cases.places import distinct_numbers, is_number, real_numbers, values_by_place
from pyported.cases.redraw.arguments import TINY
from pyported.cases.redraw.steps import is_multiple
from pyported.cases.redraw.tables import is_within, points_and_grids
from pyported.values import Array, Handle
from pyported.values.predicates import is_cell, is_numeric_array
from pyported.values.text import case_literal
from pyported.values.walk import Place

# The words of a property, with a {} for each of its places.
Property: TypeAlias = tuple[str, *tuple[Place, ...]]
_Facts: TypeAlias = Iterator[tuple[Property, bool]]

ENOUGH_VALUES = 3  # this many different values show that a size or a range is no accident
MAX_FIELDS = 8  # in a vector whose elements each have their own meaning
MAX_RELATED = 24  # how many of a call's numbers and sizes are compared with each other
_KINDS = ("is whole", "is positive", "is not negative", "is 1")  # the last is about a size
_LABELS = ("labels with none missing", "labels that each occur twice")
_ORDER = ("sorted", "sorted downward", "evenly spaced")
_BINARY = "{} is 0 or 1"
_ORDERINGS = ("{} is below {}", "{} is at most {}", "{} is within {}")
_SUBSCRIPTS = ("{} is within the product of {}", "each row of {} is within {}")
_FILE_NAME = re.compile(r".*\.\w{1,4}")


class SharedProperties:
    """Learns from ``calls`` what holds in all of them, and tells what a new call breaks."""

    def __init__(self, calls: Sequence[Args], names: Sequence[str], literals: Literals) -> None:
        self._names = names
        self._halves = literals.halves
        self.values = values_by_place(calls)
        self.vocabularies = _vocabularies(self.values, literals.words)
        self._steps = [
            place
            for place, found in self.values.items()
            if self._name(place) in literals.roles.steps
            and any(number % 1 for number in distinct_numbers(found))
        ]
        self._sizes = _fixed_sizes(self.values)
        self._layouts = _layouts(self.values)
        self._limits = _limits(self.values, literals.numbers)
        self._accidents = {at: _accidents(found) for at, found in self.values.items()}
        self._flags = {at for at in self.values if self._name(at) in literals.roles.flags}
        self._singles = _single_numbers(self.values)
        self._has_handle = any(isinstance(found[0], Handle) for found in self.values.values())
        self._unit_axes = _unit_axes(self.values)
        held: dict[Property, bool] = {}
        with np.errstate(all="ignore"):
            for key, holds in chain.from_iterable(map(self._facts, calls)):
                held[key] = held.get(key, True) and holds
        self._shared = {key for key, holds in held.items() if holds and not self._is_chance(key)}
        self._shared = {key for key in self._shared if key[0] != _BINARY} | set(self._assumed())
        self._broken: dict[str, str] = {}  # by the literal of the arguments

    def broken_by(self, args: Args) -> str:
        """The first shared property that ``args`` lack, in words, or "" if they have them all."""
        text = case_literal(args)
        if text not in self._broken:
            with np.errstate(all="ignore"):
                words, *places = next(self._lacked_by(args), ("",))
            self._broken[text] = words.format(*map(self._name, places))
        return self._broken[text]

    def kinds_broken_by(self, args: Args) -> set[Property]:
        """The shared properties that ``args`` lack, of those that code checks its input for."""
        with np.errstate(all="ignore"):
            return {key for key in self._lacked_by(args) if key[0].endswith(_KINDS)}

    def _is_chance(self, key: Property) -> bool:
        """Whether a relation holds only because a number is 0, and would keep it there."""
        words, places = key[0], key[1:]
        if len(places) != 2 or self._singles.get(places[0]) != [0]:
            return False
        place, other = places[0], places[1]
        if words in _SUBSCRIPTS:
            return True
        if words in _ORDERINGS and (bounds := self._singles.get(other)):
            # The next argument may be the other end of an interval. No tolerance is.
            is_next = len(place) == 1 and other == (int(place[0]) + 1,)
            return bounds[-1] <= TINY or (bounds[-1] < 1 and not is_next)
        return False

    def _assumed(self) -> Iterator[Property]:
        """What is safe to take for a number that is always 0 or 1, as it may be a flag or a count.

        Beside a function, a 0 is a point at which to call it.
        """
        for place, numbers in self._singles.items():
            is_flag = place in self._flags or (numbers == [0, 1] and not self._has_handle)
            if is_flag and len(place) == 1 and set(numbers) <= {0, 1}:
                yield _BINARY, place
            elif numbers == [0] and len(place) == 1 and not self._has_handle:
                yield "{} is not negative", place
                following = self._singles.get((int(place[0]) + 1,), [])
                if not any(TINY < number < 1 for number in following):
                    yield "{} is whole", place

    def _lacked_by(self, args: Args) -> Iterator[Property]:
        return (key for key, holds in self._facts(args) if not holds and key in self._shared)

    def _name(self, place: Place) -> str:
        name = place_name(place[:1], self._names)
        return f"part of {name}" if place[1:] else name

    def _facts(self, args: Args) -> _Facts:
        series: dict[Place, Array] = {}
        sizes: dict[tuple[Place, int], int] = {}
        for place, values in values_by_place([args]).items():
            yield from self._of_sizes(place, values)
            yield from self._of_values(place, values)
            # Nothing counts or indexes the letters of a file's name, an option or a field's text.
            if not isinstance(values[0], str) or (
                len(place) == 1 and place not in self.vocabularies
            ):
                sizes |= {(place, axis): size for axis, size in enumerate(_shape(values[0]))}
            series |= self._series(place, values)
        for place, numbers in series.items():
            found = structure.of_numbers(numbers) | structure.of_series(numbers)
            for name in self._accidents.get(place, ()):
                found.pop(name, None)
            yield from _named(found, place)
            if place in self._singles and set(self._singles[place]) <= {0, 1} and numbers.size == 1:
                yield (_BINARY, place), numbers[0] in (0, 1)
            if place in self._limits and numbers.size:
                is_within = not abs(numbers).max() > self._limits[place]
                yield ("{} is no larger than in your calls", place), is_within
        # A number on its own is the subject of the task, as in fib(n), rather than a count.
        if self._halves and len(args) > 1:
            yield from _parities(series)
        tops = {place: _as_index(each) for place, each in series.items() if each.size}
        # Numbers that stand for any others are no list of indices.
        related = {at: each for at, each in series.items() if not self._accidents.get(at)}
        yield from _within_tables(series)
        yield from _whole_steps(series, self._steps)
        yield from _subscripts(series, tops)
        yield from _between_numbers(related, tops)
        yield from _between_sizes(sizes, self._unit_axes, related, tops)

    def _series(self, place: Place, values: Sequence[Any]) -> dict[Place, Array]:
        """The numbers at a place, and those at each position if it holds vectors of one size."""
        rows = [row for row in map(real_numbers, values) if row is not None]
        if not rows:
            return {}
        found = {place: np.concatenate(rows)}
        length = rows[0].size
        is_fixed = length == 2 or len(place) > 1 or _shape(values[0]) == self._sizes.get(place)
        if is_fixed and 1 < length <= MAX_FIELDS and all(row.size == length for row in rows):
            found |= {(*place, f"{k} of {length}"): c for k, c in enumerate(np.array(rows).T)}
        return found

    def _of_sizes(self, place: Place, values: Sequence[Any]) -> _Facts:
        shapes = set(map(_shape, values))
        if len(values) > 1:
            yield ("the items at {} have one size", place), len(shapes) == 1
        for shape in shapes:
            if place in self._sizes:
                yield ("{} has the same size", place), shape == self._sizes[place]
            for axis, length in enumerate(shape):
                for name, holds in structure.of_length(length, self._halves).items():
                    yield (f"dimension {axis + 1} of {{}} is {name}", place), holds

    def _of_values(self, place: Place, values: Sequence[Any]) -> _Facts:
        if len(values) > 1 and not all(map(is_number, values)):
            yield ("{} is free of repeats", place), _count_distinct(values) == len(values)
        for value in values:
            if isinstance(value, str):
                yield from _named(structure.of_text(value), place)
                if place in self.vocabularies:
                    yield ("{} is one of the same words", place), value in self.vocabularies[place]
            elif is_cell(value):
                yield from self._of_cell(place, _item_shapes(value))
            elif (matrix := _as_matrix(value)) is not None:
                yield from _named(structure.of_matrix(matrix), place)

    def _of_cell(self, place: Place, shapes: Sequence[tuple[int, ...]]) -> _Facts:
        for form, holds in structure.of_item_shapes(shapes).items():
            yield (f"{{}} holds no {form}", place), holds
        if layout := self._layouts.get(place):
            first, later = list(shapes[: len(layout)]), set(shapes[len(layout) :])
            yield ("{} starts with items of the same sizes", place), first == layout
            fixed = (size for at, size in self._sizes.items() if at[:-1] == place)
            yield ("the later items of {} have the same sizes", place), later <= set(fixed)


def _named(found: Mapping[str, bool], place: Place) -> _Facts:
    return (((f"{{}} is {name}", place), holds) for name, holds in found.items())


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, str | list | tuple):
        return (len(value),)
    return tuple(getattr(value, "shape", ()))


def _accidents(values: Sequence[Any]) -> tuple[str, ...]:
    """The properties that ``1:n`` and ``ones(n, 1)`` have only because they are quick to type."""
    if all(_rises_by(0, value) and _as_matrix(value) is None for value in values):
        return (*_LABELS, *_ORDER, "between -1 and 1")
    if not all(_rises_by(1, value) for value in values):
        return ()
    if all(_as_matrix(value) is not None for value in values):
        return (*_LABELS, *_ORDER, "free of ties")
    return _LABELS  # a vector in order may be a grid


def _rises_by(step: int, value: Any) -> bool:
    numbers = real_numbers(value)
    return numbers is not None and numbers.size > 2 and bool((np.diff(numbers) == step).all())


def _count_distinct(values: Sequence[Any]) -> int:
    return len(set(map(case_literal, values)))


def _as_matrix(value: Any) -> Array | None:
    """A 2-D array, or a list of equal lists of numbers, with at least two rows and columns."""
    if isinstance(value, list) and all(isinstance(row, list) for row in value):
        is_table = len(set(map(len, value))) == 1 and all(all(map(is_number, r)) for r in value)
        value = np.array(value, float) if is_table else None
    if is_numeric_array(value) and value.ndim == 2 and min(value.shape) > 1:
        return value * 1.0
    return None


def _parities(series: Mapping[Place, Array]) -> _Facts:
    for place, numbers in series.items():
        if len(place) == numbers.size == 1 and numbers[0] >= 1 and numbers[0] % 1 == 0:
            yield ("{} is odd", place), numbers[0] % 2 == 1
            yield ("{} is even", place), numbers[0] % 2 == 0


def _as_index(numbers: Array) -> float:
    """The largest of the numbers, or infinity if they cannot all be indices or counts."""
    return float(numbers.max()) if numbers.min() >= 0 and not (numbers % 1).any() else np.inf


def _between_numbers(series: Mapping[Place, Array], tops: Mapping[Place, float]) -> _Facts:
    """The order of single numbers, indices within a stated size, and masks."""
    filled = [(place, each) for place, each in series.items() if each.size][:MAX_RELATED]
    for (place, numbers), (other, bound) in permutations(filled, 2):
        if len(place) > 1:
            yield ("{} is within {}", place, other), bound.size == 1 and tops[place] <= bound[0]
        elif bound.size == 1:
            top = numbers[0] if numbers.size == 1 else tops[place]
            yield ("{} is below {}", place, other), top < bound[0]
            if top != bound[0] or numbers.size > 1:
                yield ("{} is at most {}", place, other), top <= bound[0]
        elif numbers.size == bound.size > 4 and not bound.all():
            yield ("{} is zero where {} is", place, other), not numbers[bound == 0].any()


def _within_tables(series: Mapping[Place, Array]) -> _Facts:
    """Right ways to interpolate differ outside the table."""
    arguments = {place: each for place, each in series.items() if len(place) == 1}
    for points, grid in points_and_grids(arguments):
        is_inside = is_within(arguments[points], arguments[grid])
        yield ("{} is within the range of {}", points, grid), is_inside


def _whole_steps(series: Mapping[Place, Array], steps: Sequence[Place]) -> _Facts:
    """Right ways to step through an interval differ if a part of a step is left over."""
    for step in steps:
        if step in series and series[step].size == 1:
            for place, numbers in series.items():
                if place != step and numbers.size == 1:
                    yield (
                        ("{} is a multiple of {}", place, step),
                        is_multiple(numbers, *series[step]),
                    )


def _subscripts(series: Mapping[Place, Array], tops: Mapping[Place, float]) -> _Facts:
    """Linear indices and rows of subscripts, inside the sizes that another argument lists."""
    arguments = [(place, each) for place, each in series.items() if len(place) == 1 and each.size]
    for (place, numbers), (other, sizes) in permutations(arguments[:MAX_RELATED], 2):
        if numbers.size > 1 or sizes.size > 1:
            top = tops[place]
            is_possible = max(top, tops[other]) < np.inf and sizes.size <= MAX_FIELDS
            is_linear = is_possible and top <= sizes.prod()
            yield ("{} is within the product of {}", place, other), is_linear
            is_table = is_possible and numbers.size % sizes.size == 0
            is_inside = is_table and bool((numbers.reshape(-1, sizes.size) <= sizes).all())
            yield ("each row of {} is within {}", place, other), is_inside


def _between_sizes(
    sizes: Mapping[tuple[Place, int], int],
    unit_axes: Collection[tuple[Place, int]],
    series: Mapping[Place, Array],
    tops: Mapping[Place, float],
) -> _Facts:
    """Sizes that are equal or one apart, and whole numbers that count or index an array.

    Nothing counts or indexes one of the ``unit_axes``, whose size is 1 in every call.
    """
    listed = list(sizes.items())[:MAX_RELATED]
    for ((place, axis), size), ((other, other_axis), other_size) in permutations(listed, 2):
        if max(size, other_size) > 1:
            pair = f"dimension {axis + 1} of {{}} is %s dimension {other_axis + 1} of {{}}"
            yield (pair % "equal to", place, other), size == other_size
            # Three points in the plane have one more row than columns only by chance.
            is_table_of_pairs = other_size == 2 and sizes.get((other, 1 - other_axis), 1) > 1
            if place != other and not is_table_of_pairs:
                if (other, other_axis) in unit_axes:
                    yield (f"dimension {axis + 1} of {{}} is 2", place), size == 2
                else:
                    yield (pair % "one more than", place, other), size == other_size + 1
    for place, numbers in list(series.items())[:MAX_RELATED]:
        if numbers.size:
            top = tops[place]
            for (other, axis), size in listed:
                if other[0] != place[0] and (other, axis) not in unit_axes:
                    pair = f"{{}} is %s dimension {axis + 1} of {{}}"
                    yield (pair % "within", place, other), top <= size
                    yield (pair % "below", place, other), top < size
                    if numbers.size == 1:
                        yield (pair % "equal to", place, other), top == size


def _unit_axes(values: Mapping[Place, Sequence[Any]]) -> set[tuple[Place, int]]:
    """The axes of arrays that have a size of 1 in every call."""
    return {
        (place, axis)
        for place, found in values.items()
        if all(isinstance(value, np.ndarray) for value in found)
        for axis, sizes in enumerate(zip(*map(_shape, found), strict=False))
        if set(sizes) == {1}
    }


def _single_numbers(values: Mapping[Place, Sequence[Any]]) -> dict[Place, list[float]]:
    """The different values at each place that always holds one number, or one half of a pair."""
    singles = {}
    for place, found in values.items():
        rows = [row for row in map(real_numbers, found) if row is not None]
        sizes = {row.size for row in rows} if len(rows) == len(found) else set()
        if sizes == {1}:
            singles[place] = distinct_numbers(rows)
        elif sizes == {2}:
            singles |= {(*place, f"{k} of 2"): distinct_numbers(r[k] for r in rows) for k in (0, 1)}
    return singles


def _fixed_sizes(values: Mapping[Place, Sequence[Any]]) -> dict[Place, tuple[int, ...]]:
    """The shape at each place where many different values all have the same one."""
    return {
        place: _shape(found[0])
        for place, found in values.items()
        if len(set(map(_shape, found))) == 1 and _count_distinct(found[:50]) >= ENOUGH_VALUES
    }


def _item_shapes(cell: Array) -> list[tuple[int, ...]]:
    return [getattr(item, "shape", ()) for item in cell.flat]


def _layouts(values: Mapping[Place, Sequence[Any]]) -> dict[Place, list[tuple[int, ...]]]:
    """The shapes of the items with which all the cells at a place start, if they mix shapes."""
    layouts = {}
    for place, found in values.items():
        cells = [_item_shapes(each) for each in found if is_cell(each)]
        if any(len(set(shapes)) > 1 for shapes in cells):
            alike = takewhile(lambda shapes: len(set(shapes)) == 1, zip(*cells, strict=False))
            layouts[place] = [shapes[0] for shapes in alike]
    return layouts


def _limits(values: Mapping[Place, Sequence[Any]], literals: Sequence[float]) -> dict[Place, float]:
    """The largest size of number at each place where the calls leave room for others below it.

    The limit reaches just past any number of that order in the code, which may be a boundary.
    """
    limits = {}
    for place, found in values.items():
        numbers = distinct_numbers(found)
        is_sampled = min(len(found), len(numbers)) >= ENOUGH_VALUES
        if is_sampled and numbers[-1] - numbers[0] >= 2 * len(numbers):
            largest = max(-numbers[0], numbers[-1])
            near = [abs(number) + 1 for number in literals if abs(number) <= 10 * largest]
            limits[place] = max([largest + 1, *near])
    return limits


def _vocabularies(
    values: Mapping[Place, Sequence[Any]], literals: Collection[str]
) -> dict[Place, list[str]]:
    """The words allowed at each place that holds names or options, rather than free text."""
    texts = {
        place: dict.fromkeys(each for each in found if isinstance(each, str))
        for place, found in values.items()
    }
    only_text = all(texts[place] for place in values)
    vocabularies = {}
    for place, words in texts.items():
        is_prose = len(place) == 1 and (only_text or any(" " in word for word in words))
        is_named = any(
            (len(word) > 1 and word in literals) or "%" in word or _FILE_NAME.fullmatch(word)
            for word in words
        )
        if words and (is_named or not is_prose):
            related = (other for other in texts.values() if other.keys() & words.keys())
            vocabularies[place] = list(dict.fromkeys(word for other in related for word in other))
    return vocabularies
