"""What a solution may assume of its arguments without checking.

Simpson's rule on an odd number of intervals raises no error, and its result looks like any other.
A right answer by other means would differ from it, so such a case must never be drawn.
"""

import numpy as np

from pyported.values import Value
from pyported.values.predicates import is_numeric, is_scalar, is_sparse
from pyported.values.walk import Place, leaves


def preconditions(args: tuple[Value, ...]) -> set[tuple[Place, str]]:
    found = set()
    has_others = len(args) > 1  # a lone whole number is the subject, as in fib(n), and no count
    for place, leaf in leaves(args):
        # The elements of a cell share a place, and may come and go.
        if "" in place or not is_numeric(leaf) or is_sparse(leaf) or leaf.dtype.kind in "bc":
            continue
        numbers = np.ravel(leaf)
        if has_others and is_scalar(leaf) and numbers[0] > 1 and float(numbers[0]).is_integer():
            found.add((place, "odd" if numbers[0] % 2 else "even"))
        elif leaf.size == 2 and numbers[0] < numbers[1]:
            found.add((place, "an interval"))
        elif leaf.size > 3 and leaf.size in leaf.shape:
            found.add((place, "odd in length" if leaf.size % 2 else "even in length"))
    return found
