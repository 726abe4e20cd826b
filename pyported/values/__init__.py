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

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from scipy.sparse import csc_array

    Sparse: TypeAlias = csc_array[Any]
else:
    Sparse = Any  # so that importing this package does not import SciPy

# Any full array. Its dtype says whether it holds numbers, text, a cell or a struct array.
Array: TypeAlias = NDArray[Any]
Numeric: TypeAlias = Array | Sparse
Scalar: TypeAlias = int | float | complex | np.generic
Struct: TypeAlias = Mapping[str, "Value"]
# What is not a container, as Octave holds it.
Leaf: TypeAlias = Union[Numeric, str, "Handle"]
# A value as Octave holds it: what ``to_octave`` returns.
OctaveValue: TypeAlias = Leaf | Struct
# A value in the form of either language. Only Python has None.
Value: TypeAlias = Union[OctaveValue, Scalar, "Row", Sequence["Value"], None]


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
