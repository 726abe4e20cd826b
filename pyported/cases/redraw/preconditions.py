"""What a solution may assume of its arguments without checking.

Simpson's rule on an odd number of intervals raises no error, and its result looks like any other.
A right answer by other means would differ from it, so such a case must never be drawn.
"""

import numpy as np

from pyported.cases import Args
from pyported.values import Array
from pyported.values.predicates import is_numeric_array
from pyported.values.walk import Place, leaves


def preconditions(args: Args) -> set[tuple[Place, str]]:
    """The properties of ``args`` that a solution may rely on, each with its place."""
    found = set()
    for place, leaf in leaves(args):
        is_in_cell = "" in place  # a cell's elements share one place, so they cannot be matched
        if is_in_cell or not is_numeric_array(leaf) or leaf.dtype.kind in "bc":
            continue
        if name := _property(leaf, is_only_argument=len(args) == 1):
            found.add((place, name))
    return found


def _property(array: Array, is_only_argument: bool) -> str:
    numbers = np.ravel(array)
    # A whole number on its own is the subject of the task, as in fib(n), rather than a count.
    if array.size == 1 and not is_only_argument:
        if numbers[0] > 1 and float(numbers[0]).is_integer():
            return "odd" if numbers[0] % 2 else "even"
    elif array.size == 2 and numbers[0] < numbers[1]:
        return "an interval"
    elif array.size > 3 and array.size in array.shape:
        return "odd in length" if array.size % 2 else "even in length"
    return ""
