"""What translated code calls where NumPy and Python have no equivalent of Octave's behaviour."""

from pyported.compat.arrays import (
    GLOBALS,
    cell_table,
    grow,
    is_equal,
    is_symmetric,
    magic,
    natural,
    positions,
    sort_order,
    stack_columns,
    stack_rows,
)
from pyported.compat.formatting import mat2str, num2str, number_rows, sprintf
from pyported.compat.functions import first_output, function_named, function_text
from pyported.compat.patterns import python_pattern, python_replacement
from pyported.compat.rounding import mod, rem, round_half_away, saturate
from pyported.compat.scanning import fscanf
from pyported.compat.text import (
    character_codes,
    read_line,
    str2double,
    strfind,
    strtok,
    with_characters,
)
from pyported.compat.workbooks import xlsread
from pyported.values.ranges import inclusive_range

__all__ = [
    "GLOBALS",
    "cell_table",
    "character_codes",
    "first_output",
    "fscanf",
    "function_named",
    "function_text",
    "grow",
    "inclusive_range",
    "is_equal",
    "is_symmetric",
    "magic",
    "mat2str",
    "mod",
    "natural",
    "num2str",
    "number_rows",
    "positions",
    "python_pattern",
    "python_replacement",
    "read_line",
    "rem",
    "round_half_away",
    "saturate",
    "sort_order",
    "sprintf",
    "stack_columns",
    "stack_rows",
    "str2double",
    "strfind",
    "strtok",
    "with_characters",
    "xlsread",
]
