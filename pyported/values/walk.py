"""Reach the arrays, strings and handles inside cells, structs and handles."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from pyported.values import Handle, Value
from pyported.values.convert import is_cell, is_sparse, to_octave

# The argument's position, then a field's or captured variable's name, or "" for a cell's element.
Place: TypeAlias = tuple[int | str, ...]
Change: TypeAlias = Callable[[Place, Value], Value]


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


def leaves(args: tuple[Value, ...]) -> Iterator[tuple[Place, Value]]:
    found: list[tuple[Place, Value]] = []

    def note(place: Place, leaf: Value) -> Value:
        found.append((place, leaf))
        return leaf

    map_leaves(note, args)
    return iter(found)


def is_numeric(leaf: Value) -> bool:
    return is_sparse(leaf) or (isinstance(leaf, np.ndarray) and leaf.dtype.kind in "biufc")


def numbers_of(leaf: Value) -> Value:
    """The stored elements of a full or sparse array, in one row."""
    return leaf.data if is_sparse(leaf) else np.ravel(leaf)


def is_whole(leaf: Value) -> bool:
    numbers = numbers_of(leaf)
    if numbers.dtype.kind in "biu":
        return True
    numbers = numbers[np.isfinite(numbers)]
    return bool(np.all(numbers == np.round(numbers)))


def is_scalar(leaf: Value) -> bool:
    return is_numeric(leaf) and not is_sparse(leaf) and leaf.size == 1


def element_count(args: tuple[Value, ...]) -> int:
    return sum(numbers_of(leaf).size if is_numeric(leaf) else 1 for _, leaf in leaves(args))
