"""Reach the arrays, strings and handles inside cells, structs and handles."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

from pyported.values import Handle, Leaf, Value
from pyported.values.containers import is_container, map_children
from pyported.values.convert import to_octave
from pyported.values.predicates import is_numeric, numbers_of

# The argument's position, then a field's or captured variable's name, or "" for a cell's element.
Place: TypeAlias = tuple[int | str, ...]
Change: TypeAlias = Callable[[Place, Leaf], Value]


def map_leaves(change: Change, args: tuple[Value, ...]) -> tuple[Value, ...]:
    """A copy of the arguments, with ``change(place, leaf)`` in place of each leaf.

    Leaves come as Octave holds them. A handle is a leaf too, and comes after its captured values.
    """
    return tuple(_mapped(change, (position,), value) for position, value in enumerate(args))


def as_held(args: tuple[Value, ...]) -> tuple[Value, ...]:
    """The arguments as Octave holds them, at every depth."""
    return map_leaves(lambda place, leaf: leaf, args)


def _mapped(change: Change, place: Place, value: Value) -> Value:
    def inside(name: str, item: Value) -> Value:
        return _mapped(change, (*place, name), item)

    held = to_octave(value)
    if isinstance(held, Handle):
        captured = {name: inside(name, item) for name, item in held.captured.items()}
        return change(place, replace(held, captured=captured))
    if isinstance(held, Mapping) or is_container(held):
        return map_children(inside, held)
    return change(place, held)


def leaves(args: tuple[Value, ...]) -> Iterator[tuple[Place, Leaf]]:
    """Each leaf with its place, in the order in which ``map_leaves`` visits them."""
    found: list[tuple[Place, Leaf]] = []

    def note(place: Place, leaf: Leaf) -> Value:
        found.append((place, leaf))
        return leaf

    map_leaves(note, args)
    return iter(found)


def element_count(args: tuple[Value, ...]) -> int:
    """The stored numbers in all the leaves, and one for each other leaf."""
    return sum(numbers_of(leaf).size if is_numeric(leaf) else 1 for _, leaf in leaves(args))
