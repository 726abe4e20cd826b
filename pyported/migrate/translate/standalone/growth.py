"""Arrays that are made step by step."""

from pyported import compat
from pyported.compat import arrays

_grow = arrays.padded
_inclusive_range = compat.inclusive_range
_stack_rows = compat.stack_rows
_stack_columns = compat.stack_columns
_with_characters = compat.with_characters
