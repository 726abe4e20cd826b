"""MAT files up to version 7, read by SciPy and given the types that Octave gives them."""

import io
import warnings
from functools import partial
from typing import Any

import numpy as np

from pyported.errors import InputError
from pyported.loading.mat_elements import DataElement, MatElements
from pyported.loading.variables import HOLDS_OBJECT, Variables
from pyported.values import Array, Value
from pyported.values.containers import cell_of
from pyported.values.predicates import is_sparse


def decode_mat(data: bytes) -> Variables:
    """The variables in a file of version 5, 6 or 7."""
    elements, variables = MatElements(data), Variables()
    for name, matrix in elements.variables():
        variables.read(name, partial(_variable, elements, matrix))
    return variables


def _variable(elements: MatElements, matrix: DataElement) -> Value:
    [value] = _decode(elements.file_of(matrix)).values()
    return value


def decode_mat4(data: bytes) -> Variables:
    """The variables in a file of version 4, which holds only matrices."""
    variables = Variables()
    variables.update(_decode(data))
    return variables


def _decode(data: bytes) -> dict[str, Value]:
    # Whole numbers are stored as small integers. mat_dtype restores their class but drops
    # imaginary parts, so a file that has any is read a second time without it.
    typed, dropped_imaginary = _read(data, mat_dtype=True)
    stored = _read(data, mat_dtype=False)[0] if dropped_imaginary else typed
    return {
        name: _as_in_octave(value, stored[name])
        for name, value in typed.items()
        if not name.startswith("__")
    }


def _read(data: bytes, mat_dtype: bool) -> tuple[dict[str, Any], bool]:
    from scipy.io import loadmat

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        stream: Any = io.BytesIO(data)  # the stubs allow only a path
        try:
            variables = loadmat(stream, mat_dtype=mat_dtype, chars_as_strings=False)
        except Exception as error:  # SciPy raises half a dozen kinds for a damaged file
            raise InputError(
                f"the data is damaged, or of a type that SciPy cannot read ({error}). "
                "If Octave can load it, save it from there without -v6 or -v7"
            ) from error
    return variables, any(item.category is np.exceptions.ComplexWarning for item in caught)


def _as_in_octave(value: Any, stored: Any) -> Value:
    """``value`` has the right class. ``stored`` is the same data with any imaginary parts."""
    from scipy.io.matlab import MatlabFunction, MatlabObject, MatlabOpaque
    from scipy.sparse import csc_array

    if is_sparse(value):
        return csc_array(value, dtype=float if value.dtype.kind in "iu" else value.dtype)
    if not isinstance(value, np.ndarray) or isinstance(
        value, MatlabFunction | MatlabObject | MatlabOpaque
    ):
        raise InputError(HOLDS_OBJECT)
    if value.dtype.names is not None:
        return _structs(value, stored)
    if value.dtype == object:
        if value.shape == (1, 1) and value[0, 0] is None:  # how SciPy gives struct()
            return {}
        return _cell(value, stored)
    if value.dtype.kind == "U":
        return "".join(value.flat) if value.size == 0 or value.shape == (1, value.size) else value
    if stored.dtype.kind == "c":
        return np.asarray(stored, np.result_type(value.dtype, np.complex64))
    return value.astype(value.dtype.newbyteorder("="), copy=False)


def _structs(structs: Array, stored: Array) -> Value:
    fields = {key: _cell(structs[key], stored[key]) for key in structs.dtype.names or ()}
    if structs.shape == (1, 1):
        return {key: cell[0, 0] for key, cell in fields.items()}
    for key, cell in fields.items():
        structs[key] = cell
    return structs


def _cell(cell: Array, stored: Array) -> Array:
    pairs = zip(cell.flat, stored.flat, strict=True)
    return cell_of((_as_in_octave(*pair) for pair in pairs), cell.shape)
