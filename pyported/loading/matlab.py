"""MAT files up to version 7, with the types that Octave gives their variables.

SciPy reads only version 4 here. For the later ones it garbles text that is not ASCII, loses either
an array's class or its imaginary part, and can crash the process on a damaged file.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pyported.errors import InputError
from pyported.loading.variables import HOLDS_OBJECT, Variables, text_of_codes, text_of_rows
from pyported.values import Array, Value
from pyported.values.containers import cell_of
from pyported.values.predicates import is_sparse

_HEADER_BYTES = 128
# The codes of data types, array classes and flags, from MathWorks' "MAT-File Format".
_MATRIX, _COMPRESSED, _UTF8 = 14, 15, 16
_STORED_AS = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8"}
_STORED_AS |= {12: "i8", 13: "u8", _UTF8: "u1", 17: "u2", 18: "u4"}
_CELL, _STRUCT, _CHAR, _SPARSE, _OPAQUE = 1, 2, 4, 5, 17
_OBJECTS = (3, 16, _OPAQUE)
_NUMERIC = dict(enumerate("f8 f4 i1 u1 i2 u2 i4 u4 i8 u8".split(), start=6))
_CLASS_BITS, _LOGICAL, _COMPLEX = 0xFF, 0x200, 0x800
_DAMAGE = (struct.error, zlib.error, ValueError, LookupError, StopIteration)


class _Element(NamedTuple):
    type: int
    data: memoryview


def decode_mat(data: bytes) -> Variables:
    """The variables in a file of version 5, 6 or 7. Raises InputError if it is damaged."""
    reader = _Reader("<" if data[:_HEADER_BYTES].endswith(b"IM") else ">")
    variables = Variables()
    try:
        for name, matrix in reader.matrices(memoryview(data)[_HEADER_BYTES:]):
            variables.read(name, partial(reader.checked_value, matrix))
    except _DAMAGE as error:
        raise InputError(f"the MAT file is damaged or cut short ({error})") from error
    return variables


class _Reader:
    def __init__(self, byte_order: str) -> None:
        self._order = byte_order

    def matrices(self, data: memoryview) -> Iterator[tuple[str, _Element]]:
        """Each variable's name and element."""
        for stored in self._split(data):
            matrix = stored
            if stored.type == _COMPRESSED:
                matrix = next(self._split(memoryview(zlib.decompress(stored.data))))
            flags, *others = islice(self._split(matrix.data), 3)
            is_opaque = self._counts(flags)[0] & _CLASS_BITS == _OPAQUE
            name = others[0] if is_opaque else others[1]
            if name.data:  # MATLAB keeps the insides of objects in a variable with no name
                yield bytes(name.data).decode("latin-1"), matrix

    def checked_value(self, matrix: _Element) -> Value:
        try:
            return self._value(matrix)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"its data is damaged ({error})") from error

    def _split(self, data: memoryview) -> Iterator[_Element]:
        position = 0
        while position < len(data):
            kind, size = struct.unpack_from(f"{self._order}2I", data, position)
            start = position + 8
            if kind >> 16:  # a small element shares its eight bytes with its tag
                kind, size, start = kind & 0xFFFF, kind >> 16, position + 4
            end = start + size
            if end > len(data):
                raise ValueError("a value runs past the end")
            yield _Element(kind, data[start:end])
            position = end if kind == _COMPRESSED else end + -end % 8

    def _numbers(self, element: _Element) -> Array:
        """As they are stored, which for whole numbers is often in fewer bytes than their class."""
        if element.type not in _STORED_AS:
            raise ValueError(f"numbers of the unknown type {element.type}")
        return np.frombuffer(element.data, self._order + _STORED_AS[element.type])

    def _counts(self, element: _Element) -> list[int]:
        """A few sizes or flags."""
        counts: list[int] = self._numbers(element).tolist()
        if not all(type(count) is int and count >= 0 for count in counts):
            raise ValueError("a size is no count")
        return counts

    def _value(self, matrix: _Element) -> Value:
        if matrix.type != _MATRIX:
            raise ValueError("an array is missing")
        if not matrix.data:
            return np.zeros((0, 0))
        header, dimensions, _, *parts = self._split(matrix.data)
        flags = self._counts(header)[0]
        kind = flags & _CLASS_BITS
        if kind in _OBJECTS:
            raise InputError(HOLDS_OBJECT)
        shape = tuple(self._counts(dimensions))
        if kind == _CELL:
            return self._cell(parts, shape)
        if kind == _STRUCT:
            return self._structs(parts, shape)
        if kind == _CHAR:
            return self._text(parts[0], shape)
        # Octave marks a sparse logical matrix as a full one.
        if kind == _SPARSE or (flags & _LOGICAL and len(parts) == 3):
            return self._sparse(parts, shape, flags)
        dtype = "bool" if flags & _LOGICAL else _NUMERIC[kind]
        return self._elements(parts, dtype, flags).reshape(shape, order="F")

    def _elements(self, parts: list[_Element], dtype: str, flags: int) -> Array:
        real = self._numbers(parts[0])
        if not flags & _COMPLEX:
            return real.astype(dtype)
        numbers = real.astype(np.result_type(dtype, np.complex64))
        numbers.imag = self._numbers(parts[1]).reshape(real.shape)
        return numbers

    def _cell(self, parts: list[_Element], shape: tuple[int, ...]) -> Array:
        return cell_of(map(self._value, parts), shape[::-1]).T

    def _structs(self, parts: list[_Element], shape: tuple[int, ...]) -> Value:
        width, padded, members = self._counts(parts[0])[0], parts[1].data, parts[2:]
        fields = (bytes(padded[at : at + width]) for at in range(0, len(padded), width or 1))
        names = [field.partition(b"\0")[0].decode("latin-1") for field in fields]
        if len(members) != len(names) * math.prod(shape):
            raise ValueError("a struct's size does not fit its contents")
        if shape == (1, 1):
            return dict(zip(names, map(self._value, members), strict=True))
        structs = np.empty(shape, [(name, object) for name in dict.fromkeys(names)])
        for at, name in enumerate(names):
            structs[name] = self._cell(members[at :: len(names)], shape)
        return structs

    def _text(self, part: _Element, shape: tuple[int, ...]) -> Value:
        codes = self._numbers(part)
        if not codes.size:  # some writers give an empty text a length
            return ""
        if part.type == _UTF8 and codes.size != math.prod(shape):  # the shape counts characters
            codes = np.frombuffer(
                bytes(part.data).decode(errors="replace").encode("utf-32-le"), "<u4"
            )
        return text_of_codes(codes.reshape(shape, order="F"))

    def _sparse(self, parts: list[_Element], shape: tuple[int, ...], flags: int) -> Value:
        from scipy.sparse import csc_array

        starts = self._numbers(parts[1]).astype(np.int32)
        count = starts.item(-1)
        rows = self._numbers(parts[0])[:count].astype(np.int32)
        if flags & _LOGICAL:  # MATLAB gives the wrong type for these values, which are all true
            values = np.ones(rows.size, bool)
        else:
            values = self._elements(parts[2:], "f8", flags)[:count]
        if np.any(np.diff(starts) < 0):
            raise ValueError("a sparse matrix's columns are out of order")
        matrix = csc_array((values, rows, starts), shape=(shape[0], shape[1]))
        matrix.check_format(full_check=True)
        return matrix


def decode_mat4(data: bytes) -> Variables:
    """The variables in a file of version 4, which holds only matrices."""
    from scipy.io import loadmat
    from scipy.sparse import csc_array

    stream: Any = io.BytesIO(data)  # the stubs allow only a path
    try:
        found = loadmat(stream, chars_as_strings=False)
    except Exception as error:  # SciPy raises half a dozen kinds for a damaged file
        raise InputError(f"the MAT file is damaged or cut short ({error})") from error
    variables = Variables()
    for name, value in found.items():
        if is_sparse(value):
            variables[name] = csc_array(value)
        elif isinstance(value, np.ndarray) and value.dtype.kind == "U":
            variables[name] = text_of_rows(["".join(row) for row in value])
        else:
            variables[name] = np.asarray(value, complex if np.iscomplexobj(value) else float)
    return variables
