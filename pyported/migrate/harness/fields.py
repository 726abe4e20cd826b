"""Check that a record which was read from a file has the types that its class declares."""

from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin

import numpy as np

from pyported.values import Value

_ALIKE: dict[type, Any] = {
    bool: bool | np.bool_,
    int: int | np.integer,
    float: int | float | np.number,
}


def check_fields(record: Any) -> None:
    """Raises TypeError for the first field that does not fit, at any depth."""
    for field in fields(record):
        if not _fits(getattr(record, field.name), field.type):
            raise TypeError(f"{type(record).__name__}.{field.name} must be a {field.type}")


def _fits(value: Any, declared: Any) -> bool:
    if declared is Value:
        return True
    kind, parts = get_origin(declared) or declared, get_args(declared)
    if kind is UnionType:
        return any(_fits(value, part) for part in parts)
    if is_dataclass(kind) and type(value) is kind:
        check_fields(value)
        return True
    if kind is list:
        return isinstance(value, list) and all(_fits(item, parts[0]) for item in value)
    if kind is dict:
        return isinstance(value, dict) and all(
            all(map(_fits, item, parts)) for item in value.items()
        )
    if kind is tuple and Ellipsis not in parts:
        is_as_long = isinstance(value, tuple) and len(value) == len(parts)
        return is_as_long and all(map(_fits, value, parts))
    # Later versions of NumPy declare an array by an alias, which is no class.
    return not isinstance(kind, type) or isinstance(value, _ALIKE.get(kind, kind))
