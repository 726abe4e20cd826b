"""Octave's default ``save`` format.

It lays values out as the binary format does, so only the reading of their parts is written here.
"""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyported.errors import InputError
from pyported.loading.octave_binary import FileReader
from pyported.loading.variables import Variables, text_of_bytes, text_of_rows
from pyported.values import Array, Handle, Value
from pyported.values.binary.layout import ANONYMOUS, EXACT, FLOATING, MAX_DEPTH

_DTYPES: dict[str, Any] = {**EXACT, **FLOATING}
_KEYWORD = re.compile(rb"\s*[#%] (\w+): ?(.*)(?:\n|\Z)")
# Not possessive: before Python 3.11.5 that kept what a failed look-ahead had passed over.
_COMMENTS = re.compile(rb"(?:\s+|[#%](?! (?:name|type): ).*)*")
_NUMBERS = re.compile(rb"[^#%]*")


def decode_octave_text(data: bytes) -> Variables:
    if data.partition(b"\n")[0].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n")
    if not data.endswith(b"\n"):  # its last number may have lost digits
        raise InputError("the last line has no line break, so the file seems to be cut short")
    reader = _TextReader(data, 0)
    try:
        return reader.variables()
    except (ValueError, IndexError, OverflowError, TypeError) as error:
        line = data.count(b"\n", 0, reader.position) + 1
        raise InputError(f"line {line}: {error}") from error


class _TextReader(FileReader):
    def variable(self, depth: int) -> tuple[str, Value]:
        if depth > MAX_DEPTH:
            raise InputError(f"cells or structs are nested more than {MAX_DEPTH} deep")
        name, kind = self.keyword("name"), self.keyword("type").removeprefix("global ")
        if kind == "scalar struct":
            self.shape()
        return name, self.value(kind, depth + 1)

    def at_end(self) -> bool:
        self.scan(_COMMENTS)
        return super().at_end()

    def class_name(self) -> str:
        return self.keyword("classname")

    def scan(self, pattern: re.Pattern[bytes]) -> bytes:
        match = pattern.match(self.data, self.position)
        assert match  # both patterns match the empty text
        self.position = match.end()
        return match[0]

    def optional(self, *names: str) -> str | None:
        """The value of the next ``# name: value`` line, if it has one of these names."""
        match = _KEYWORD.match(self.data, self.position)
        if not match or match[1].decode() not in names:
            return None
        self.position = match.end()
        return match[2].decode(errors="replace").strip()

    def keyword(self, *names: str) -> str:
        value = self.optional(*names)
        if value is None:
            raise InputError(f"'# {names[0]}:' is missing; the file is damaged or cut short")
        return value

    def line(self) -> str:
        end = self.data.index(b"\n", self.position)
        return self.take(end + 1 - self.position).decode(errors="replace").strip()

    def count(self, sign: int = 1) -> int:
        number = int(self.keyword("length", "rows", "columns", "size", "nnz", "elements"))
        if number < 0:
            raise InputError("a negative size")
        return number

    def shape(self) -> tuple[int, ...]:
        if self.optional("ndims") is None:
            shape: tuple[int, ...] = (self.count(), self.count())
        else:
            shape = tuple(map(int, self.line().split()))
        if min(shape) <= 0:
            self.imply(math.prod(abs(size) or 1 for size in shape))
        return shape

    def numbers(self, element: str, count: int) -> Array:
        if self.data.startswith(b"# base", self.position):
            self.line()
        start = self.position
        text = self.scan(_NUMBERS).replace(b"NA", b"NaN")
        dtype = _DTYPES[element]
        words = text.translate(bytes.maketrans(b"(,)", b"   ")).split()
        try:
            values = np.fromiter(map(int if dtype.kind in "iub" else float, words), _part(dtype))
            if len(words) != count * (2 if dtype.kind == "c" else 1):
                raise InputError(f"expected {count} values from here on, but found {len(words)}")
        except ValueError:
            self.position = start
            raise
        return np.asarray(values.view(dtype))

    def array(self, element: str, shape: tuple[int, ...]) -> Array:
        # A shape given as rows and columns is followed by rows; one given by ndims, by columns.
        by_rows = self.data.endswith(b"columns: %d\n" % shape[-1], 0, self.position)
        return self.numbers(element, math.prod(shape)).reshape(shape, order="C" if by_rows else "F")

    def characters(self) -> Value:
        if self.data.startswith(b"# ndims", self.position):
            return super().characters()
        rows = [self.take(self.count()) for _ in range(self.count())]
        return text_of_rows(list(map(text_of_bytes, rows)))

    def permutation(self) -> NDArray[np.float64]:
        size, by_columns = self.count(), self.keyword("orient") == "c"
        self.imply(size * size)
        matrix = np.eye(size)[self.numbers("int64", size) - 1]
        return np.asarray(matrix.T if by_columns else matrix)

    def sparse(self, element: str) -> Value:
        from scipy.sparse import csc_array

        entries, rows, columns = self.count(), self.count(), self.count()
        self.imply(columns)
        width = 4 if element == "complex" else 3
        table = self.numbers("", entries * width).reshape(entries, width)
        values = table[:, 2:].copy().view(complex if element == "complex" else float).ravel()
        row_of, column_of = table[:, :2].T.astype(np.int64) - 1
        matrix = csc_array((values, (row_of, column_of)), shape=(rows, columns))
        return matrix.astype(bool) if element == "bool" else matrix

    def handle(self, depth: int) -> Handle:
        while self.optional("octaveroot", "path", "subtype") is not None:
            pass
        name = self.line()
        if name != ANONYMOUS:
            return Handle(f"@{name}")
        return Handle(self.line(), captured=self.fields(int(self.optional("length") or 0), depth))


def _part(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.empty(0, dtype).real.dtype
