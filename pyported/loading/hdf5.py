"""MATLAB's ``-v7.3`` files, which are HDF5 with each array's dimensions in reverse order."""

from functools import partial
from typing import Any, BinaryIO

import numpy as np

from pyported.errors import InputError, SetupError
from pyported.loading.variables import HOLDS_OBJECT, Variables, text_of_codes
from pyported.values import Array, Value
from pyported.values.containers import cell_of

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_DTYPES = {name: name for name in ("double", "single", *_INTEGERS)} | {
    "logical": "bool",
    "char": "uint16",
    "canonical empty": "double",  # a cell's element that was never set
    "cell": "object",
    "struct": "object",
}


def decode_hdf5_mat(stream: BinaryIO) -> Variables:
    try:
        import h5py
    except ImportError:
        raise SetupError(
            'a MAT file of version 7.3 needs h5py: run pip install ".[hdf5]" in the clone, '
            "or save the file again with -v7"
        ) from None
    variables = Variables()
    try:
        with h5py.File(stream, "r") as file:
            for name in file:
                if not name.startswith("#"):  # those hold the contents of cells and objects
                    variables.read(name, partial(_member, file, name))
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"the MAT file is damaged or cut short ({error})") from error
    return variables


def _member(group: Any, name: str) -> Value:
    return _value(group[name])


def _value(node: Any) -> Value:
    matlab_class = node.attrs["MATLAB_class"].decode()
    if matlab_class not in _DTYPES:
        raise InputError(HOLDS_OBJECT)
    dtype = _DTYPES[matlab_class]
    if "MATLAB_sparse" in node.attrs:
        return _sparse(node, dtype)
    if node.attrs.get("MATLAB_empty"):  # the data is then the shape
        shape = node[()].ravel().tolist()
        if matlab_class == "struct":
            fields = [(name, object) for name in _field_names(node)]
            return {} if shape == [1, 1] else np.empty(shape, fields)
        return "" if matlab_class == "char" else np.zeros(shape, dtype)
    if matlab_class == "struct":
        return _struct(node)
    if matlab_class == "cell":
        return _cell(node)
    array = _numbers(node, dtype)
    return text_of_codes(array) if matlab_class == "char" else array


def _numbers(dataset: Any, dtype: str) -> Array:
    stored = dataset[()].T
    if not stored.dtype.names:
        return np.asarray(stored, dtype)
    numbers = stored["real"].astype(np.result_type(dtype, np.complex64))
    numbers.imag = stored["imag"]
    return np.asarray(numbers)


def _cell(dataset: Any) -> Array:
    references = dataset[()].T
    return cell_of((_value(dataset.file[item]) for item in references.flat), references.shape)


def _field_names(node: Any) -> list[str]:
    import h5py

    names = node.attrs.get("MATLAB_fields")
    if names is None:
        return list(node) if isinstance(node, h5py.Group) else []
    if isinstance(names, h5py.Reference):  # a long list is stored apart
        names = node.file[names]
    return [name.tobytes().decode() for name in names]


def _struct(group: Any) -> Value:
    members = {name: group[name] for name in _field_names(group)}
    # A struct array stores each field as references, which have no class of their own.
    if all("MATLAB_class" in member.attrs for member in members.values()):
        return {name: _value(member) for name, member in members.items()}
    cells = {name: _cell(member) for name, member in members.items()}
    structs = np.empty(next(iter(cells.values())).shape, [(name, object) for name in cells])
    for name, cell in cells.items():
        structs[name] = cell
    return structs


def _sparse(group: Any, dtype: str) -> Value:
    from scipy.sparse import csc_array

    starts = group["jc"][()]
    shape = int(group.attrs["MATLAB_sparse"]), len(starts) - 1
    if "data" not in group:
        return csc_array((np.empty(0, dtype), np.empty(0, int), starts), shape=shape)
    matrix = csc_array((_numbers(group["data"], dtype), group["ir"][()], starts), shape=shape)
    matrix.check_format(full_check=True)
    return matrix
