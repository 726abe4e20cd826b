"""Reach the arrays, strings and handles inside cells, structs and handles."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from pyported.values import Handle, Leaf, Value
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell, is_numeric, numbers_of

# The argument's position, then a field's or captured variable's name, or "" for a cell's element.
Place: TypeAlias = tuple[int | str, ...]
Change: TypeAlias = Callable[[Place, Leaf], Value]


def map_leaves(change: Change, args: tuple[Value, ...]) -> tuple[Value, ...]:
    """``change`` gets each leaf as Octave holds it, and a handle after its captured values."""
    return tuple(_mapped(change, (position,), value) for position, value in enumerate(args))


def _mapped(change: Change, place: Place, value: Value) -> Value:
    value = to_octave(value)
    if isinstance(value, Handle):
        return change(place, replace(value, captured=_mapped(change, place, value.captured)))
    if isinstance(value, Mapping):
        return {name: _mapped(change, (*place, name), item) for name, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.names is not None:
        structs = value.copy()
        for name in value.dtype.names:
            structs[name] = _mapped(change, (*place, name), value[name])
        return structs
    if is_cell(value):
        items = (_mapped(change, (*place, ""), item) for item in value.flat)
        return np.fromiter(items, object, value.size).reshape(value.shape)
    return change(place, value)


def leaves(args: tuple[Value, ...]) -> Iterator[tuple[Place, Leaf]]:
    found: list[tuple[Place, Leaf]] = []

    def note(place: Place, leaf: Leaf) -> Value:
        found.append((place, leaf))
        return leaf

    map_leaves(note, args)
    return iter(found)


def element_count(args: tuple[Value, ...]) -> int:
    return sum(numbers_of(leaf).size if is_numeric(leaf) else 1 for _, leaf in leaves(args))
