"""Arguments as a case holds them: Octave's own columns, rows and scalars are all 2-D."""

from typing import TypeAlias

import numpy as np

from pyported.values import Row, Value

Args: TypeAlias = tuple[Value, ...]


def as_case(args: Args, like: Args = ()) -> Args:
    """Vectors 1-D or ``Row`` and scalars bare. What is a matrix in ``like`` stays one."""
    return tuple(_formed(arg, like[k] if k < len(like) else None) for k, arg in enumerate(args))


def _formed(value: Value, like: Value) -> Value:
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biufc" or value.ndim != 2:
        return value
    like_rank = like.ndim if isinstance(like, np.ndarray) else 0
    if like_rank >= 2 or 1 not in value.shape:
        return value
    if value.size == 1 and not like_rank and not isinstance(like, Row):
        return value[0, 0]
    is_row = value.shape[1] != 1 or (value.size == 1 and isinstance(like, Row))
    return Row(value[0]) if is_row else value[:, 0]
