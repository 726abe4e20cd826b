"""What the reader and the writer agree on."""

from typing import Any

import numpy as np

HEADER = b"Octave-1-L\0"
CELL_ELEMENT = "<cell-element>"
ANONYMOUS = "@<anonymous>"
MAX_DEPTH = 50

# A byte before real or complex data says how it is stored; large whole-number arrays are narrowed.
STORAGE = tuple(np.dtype(code) for code in ("u1", "<u2", "<u4", "i1", "<i2", "<i4", "<f4", "<f8"))

# The words before "scalar" or "matrix" in a type's name.
FLOATING: dict[str, np.dtype[Any]] = {
    "": np.dtype(np.float64),
    "float": np.dtype(np.float32),
    "complex": np.dtype(np.complex128),
    "float complex": np.dtype(np.complex64),
}
EXACT = {"bool": np.dtype(bool)} | {
    name: np.dtype(name) for bits in (8, 16, 32, 64) for name in (f"int{bits}", f"uint{bits}")
}
