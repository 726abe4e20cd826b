"""One level of a struct, a struct array or a cell. The recursive walks are built on these."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeGuard

import numpy as np

from pyported.values import Array, Struct, Value
from pyported.values.predicates import is_cell, is_struct_array


def is_container(value: object) -> TypeGuard[Struct | Array]:
    return isinstance(value, Mapping) or is_cell(value) or is_struct_array(value)


def cell_of(items: Iterable[object], shape: tuple[int, ...]) -> Array:
    """A cell, filled row by row. ``np.array`` would merge items that are arrays into one."""
    return np.fromiter(items, object).reshape(shape)


def cell_row(items: Sequence[Value]) -> Array:
    """A 1xN cell, or 0x0 if there are no items, as Octave's ``{...}`` gives."""
    return cell_of(items, (1 if items else 0, len(items)))


def cell_of_structs(structs: Array) -> Array:
    """A struct array as a cell of the same shape, with a dict for each element."""
    names = structs.dtype.names or ()
    return cell_of(({name: item[name] for name in names} for item in structs.flat), structs.shape)


def children(container: Struct | Array) -> Iterable[Value]:
    """A struct's values, a cell's elements, or a cell for each field of a struct array."""
    if isinstance(container, Mapping):
        return container.values()
    if container.dtype.names is not None:
        return (container[name] for name in container.dtype.names)
    return container.flat


def map_children(
    change: Callable[[str, Value], Value], container: Struct | Array
) -> Struct | Array:
    """A copy with ``change(field name, child)`` for each of the ``children``.

    The name of a cell's element is "".
    """
    if isinstance(container, Mapping):
        return {name: change(name, item) for name, item in container.items()}
    if container.dtype.names is None:
        return cell_of((change("", item) for item in container.flat), container.shape)
    structs = container.copy()
    for name in container.dtype.names:
        structs[name] = change(name, container[name])
    return structs
