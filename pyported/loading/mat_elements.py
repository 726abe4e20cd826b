"""Prepare a MAT file of version 5 to 7 for SciPy: one variable at a time, with its text recoded.

SciPy stops at the first variable that it cannot read. It also decodes text down the columns, and
counts one character for each stored code, so it garbles or refuses whatever is not ASCII.
"""

import math
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from pyported.errors import InputError
from pyported.loading.variables import text_of_codes

_HEADER_BYTES = 128
# The codes of data types and of array classes, from MathWorks' "MAT-File Format".
_INT32, _MATRIX, _COMPRESSED, _UTF8, _UTF32 = 5, 14, 15, 16, 18
_CELL, _STRUCT, _CHAR, _OPAQUE = 1, 2, 4, 17


class DataElement(NamedTuple):
    type: int
    data: memoryview | bytes


class MatElements:
    def __init__(self, data: bytes) -> None:
        self._header, self._body = data[:_HEADER_BYTES], memoryview(data)[_HEADER_BYTES:]
        self._order = "<" if self._header.endswith(b"IM") else ">"

    def variables(self) -> Iterator[tuple[str, DataElement]]:
        """Each variable's name and element. Raises InputError if the file is damaged."""
        try:
            for stored in self._split(self._body):
                matrix = stored
                if stored.type == _COMPRESSED:
                    matrix = next(self._split(zlib.decompress(stored.data)))
                flags, *others = islice(self._split(matrix.data), 3)
                name = others[0] if self._array_class(flags) == _OPAQUE else others[1]
                if name.data:  # MATLAB keeps the insides of objects in a variable with no name
                    yield bytes(name.data).decode("latin-1"), matrix
        except (struct.error, zlib.error, ValueError, IndexError, StopIteration) as error:
            raise InputError(f"the MAT file is damaged or cut short ({error})") from error

    def file_of(self, matrix: DataElement) -> bytes:
        """A MAT file that holds only this variable."""
        return self._header + self._join([self._with_utf32_text(matrix)])

    def _split(self, data: memoryview | bytes) -> Iterator[DataElement]:
        data, position = memoryview(data), 0
        while position < len(data):
            kind, size = struct.unpack_from(f"{self._order}2I", data, position)
            start = position + 8
            if kind >> 16:  # a small element shares its eight bytes with its tag
                kind, size, start = kind & 0xFFFF, kind >> 16, position + 4
            end = start + size
            if end > len(data):
                raise ValueError("a value runs past the end")
            yield DataElement(kind, data[start:end])
            position = end if kind == _COMPRESSED else end + -end % 8

    def _join(self, elements: Iterable[DataElement]) -> bytes:
        pieces: list[memoryview | bytes] = []
        for kind, data in elements:
            tag = struct.pack(f"{self._order}2I", kind, len(data))
            pieces += [tag, data, bytes(-len(data) % 8)]
        return b"".join(pieces)

    def _array_class(self, flags: DataElement) -> int:
        return int(struct.unpack_from(f"{self._order}I", flags.data)[0]) & 0xFF

    def _with_utf32_text(self, element: DataElement) -> DataElement:
        if element.type != _MATRIX or not element.data:
            return element
        array_class = self._array_class(next(self._split(element.data)))
        if array_class in (_CELL, _STRUCT):
            parts = map(self._with_utf32_text, self._split(element.data))
            return DataElement(_MATRIX, self._join(parts))
        if array_class == _CHAR:
            return DataElement(_MATRIX, self._join(self._recoded(*self._split(element.data))))
        return element

    def _recoded(
        self, flags: DataElement, dimensions: DataElement, name: DataElement, text: DataElement
    ) -> list[DataElement]:
        shape = np.frombuffer(dimensions.data, f"{self._order}i4").tolist()
        count = math.prod(shape)
        code_bytes = 1 if text.type == _UTF8 else len(text.data) // max(count, 1)
        # Otherwise the shape counts characters, as SciPy assumes, or there are none.
        if code_bytes not in (1, 2) or len(text.data) != count * code_bytes or not count:
            return [flags, dimensions, name, text]
        codes = np.frombuffer(text.data, f"{self._order}u{code_bytes}").reshape(shape, order="F")
        decoded = text_of_codes(codes)
        characters = np.array([list(decoded)] if isinstance(decoded, str) else decoded)
        return [
            flags,
            DataElement(_INT32, np.array(characters.shape, f"{self._order}i4").tobytes()),
            name,
            DataElement(_UTF32, characters.astype(f"{self._order}U1").tobytes(order="F")),
        ]
