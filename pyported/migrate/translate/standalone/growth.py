"""Arrays that are made step by step."""

from typing import Any

import numpy as np

from pyported import compat
from pyported.compat import arrays

_grow = arrays.padded
_inclusive_range = compat.inclusive_range
_stack_rows = compat.stack_rows
_stack_columns = compat.stack_columns
_with_characters = compat.with_characters


def _steps(start: int, stop: int, step: int) -> Any:
    """Return the integers from start to stop, which is included. A step of 0 gives none."""
    return np.arange(start, stop + np.sign(step), step) if step else np.arange(0)
