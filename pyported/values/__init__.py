"""Octave's values as plain Python data.

=================  ==========================================================================
Octave             Python
=================  ==========================================================================
number or array    ``ndarray`` of its class; from Octave always at least 2-D
column vector      going in, a 1-D array (a 2-D array is a matrix, even with one row or column)
row vector         going in, ``Row``
double             going in, also any ``int``, ``float`` or int64 array
text               ``str``; several rows are a 2-D array of single characters
sparse matrix      ``scipy.sparse.csc_array``
cell array         ``ndarray`` of objects; going in, also a ``list`` or ``tuple`` (one row)
struct             ``dict``; a struct array is a structured ``ndarray`` with object fields
function handle    ``Handle``
=================  ==========================================================================
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

Value: TypeAlias = Any


@dataclass(frozen=True)
class Row:
    """A vector that Octave code gets as a row. Python code gets it 1-D, like any vector."""

    values: ArrayLike


@dataclass(frozen=True)
class Handle:
    """A function as an argument: ``Handle("@(x) x.^2 - a", "lambda x: x**2 - a", {"a": 2})``.

    The Python text may use ``np``. Either text may be empty if no code in that language needs it.
    """

    octave: str
    python: str = ""
    captured: Mapping[str, Value] = field(default_factory=dict)
