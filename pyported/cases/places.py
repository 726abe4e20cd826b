"""Reach every part of a call's arguments, in the exact form that it has in either language.

``values.walk`` gives leaves as Octave holds them. Here a tuple stays a tuple and an int an int.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pyported.cases import Args
from pyported.values import Array
from pyported.values.predicates import is_cell, is_huge_int, is_numeric_array, is_struct_array
from pyported.values.walk import Place

Address: TypeAlias = tuple[Any, ...]  # the subscripts that lead from the arguments to one value

ANY_ITEM = ""


class Located(NamedTuple):
    """A value inside the arguments. Values that play one role, as a list's do, share a place."""

    address: Address
    place: Place
    value: Any


def located(args: Args) -> Iterator[Located]:
    """Each argument and all that it holds, containers first. Arrays of numbers are not opened."""
    for position, value in enumerate(args):
        yield from _opened(Located((position,), (position,), value))


def values_by_place(calls: Iterable[Args]) -> dict[Place, list[Any]]:
    found: defaultdict[Place, list[Any]] = defaultdict(list)
    for args in calls:
        for _, place, value in located(args):
            found[place].append(value)
    return dict(found)


def _opened(outer: Located) -> Iterator[Located]:
    yield outer
    for subscript, role, item in _items(outer):
        yield from _opened(Located((*outer.address, subscript), (*outer.place, role), item))


def _items(outer: Located) -> Iterator[tuple[Any, int | str, Any]]:
    """The subscript, the role and the value of each item of a container."""
    value = outer.value
    if isinstance(value, Mapping):
        yield from ((key, str(key), item) for key, item in value.items())
    elif is_struct_array(value):
        yield from ((name, name, value[name]) for name in value.dtype.names or ())
    elif is_cell(value):
        # A cell may mix roles, as {[2 3], 0, [1 2 5]} does. Its items' shapes tell them apart.
        for index in np.ndindex(value.shape):
            shape = getattr(value[index], "shape", ())
            yield index, f"#{shape}", value[index]
    elif isinstance(value, list | tuple):
        has_fields = is_record(outer)
        for position, item in enumerate(value):
            yield position, position if has_fields else ANY_ITEM, item


def is_record(item: Located) -> bool:
    """Whether each position of a list or tuple has its own meaning, as in ``("Ann", 19)``."""
    if isinstance(item.value, tuple) and len(item.place) > 1:
        return True
    kinds = {"number" if is_number(each) else type(each) for each in item.value}
    return len(kinds) > 1


def is_number(value: object) -> bool:
    """Whether it is one real number in Python's own form, and not an array."""
    return isinstance(value, int | float | np.integer | np.floating) and not is_huge_int(value)


def real_numbers(value: Any) -> Array | None:
    """The elements of a real number or of a full array of them, as floats in one row."""
    if is_number(value) or (is_numeric_array(value) and value.dtype.kind != "c"):
        return np.asarray(value, float).ravel()
    return None


def distinct_numbers(values: Iterable[Any]) -> list[float]:
    """The finite real numbers among the values and in their arrays, in order and each once."""
    rows = [row for row in map(real_numbers, values) if row is not None]
    numbers = np.unique(np.concatenate([[], *rows]))
    return [float(number) for number in numbers[np.isfinite(numbers)]]


def with_value(container: Any, address: Address, value: Any) -> Any:
    """A copy of the arguments, or of a container, with ``value`` at this address."""
    if not address:
        return value
    subscript = address[0]
    if is_struct_array(container) and len(address) == 1 and np.shape(value) != container.shape:
        return container  # one field cannot have a size of its own
    copy = list(container) if isinstance(container, tuple) else container.copy()
    copy[subscript] = with_value(container[subscript], address[1:], value)
    return tuple(copy) if isinstance(container, tuple) else copy
