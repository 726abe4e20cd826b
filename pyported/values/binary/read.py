"""Read Octave's binary format. The bytes may come from hostile code, so no size is trusted."""

import math
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyported.errors import InputError
from pyported.values import Array, Handle, Value
from pyported.values.binary.characters import decode_characters
from pyported.values.binary.layout import ANONYMOUS, EXACT, FLOATING, HEADER, MAX_DEPTH, STORAGE
from pyported.values.expect import expect_array
from pyported.values.ranges import inclusive_range

# Ranges and diagonal matrices are stored in a few bytes and can stand for any number of elements.
MAX_IMPLIED_ELEMENTS = 25_000_000

_INT32 = struct.Struct("<i")


def decode_file(data: bytes) -> dict[str, Value]:
    return dict(decode_variables(data))


def decode_variables(data: bytes) -> Iterator[tuple[str, Value]]:
    """Each name and value in turn, so that those before a damaged one are not lost."""
    if not data.startswith(HEADER):
        raise InputError("not in Octave's binary format")
    reader = Reader(data, len(HEADER))
    while reader.position < len(data):
        try:
            variable = reader.variable(depth=0)
        except InputError:
            raise
        except (struct.error, ValueError, IndexError, OverflowError, TypeError) as error:
            raise InputError(f"the data is damaged or cut short ({error})") from error
        yield variable


class Reader:
    def __init__(self, data: bytes, position: int) -> None:
        self.data = data
        self.position = position
        self.implied_elements = 0

    def variable(self, depth: int) -> tuple[str, Value]:
        if depth > MAX_DEPTH:
            raise InputError(f"cells or structs are nested more than {MAX_DEPTH} deep")
        name = self.text()
        self.take(self.count() + 2)  # its help text, the global flag and a marker
        return name, self.value(self.text(), depth + 1)

    def value(self, kind: str, depth: int) -> Value:
        element, _, container = kind.rpartition(" ")
        if element in FLOATING or element in EXACT:
            if container == "scalar":
                return self.array(element, (1, 1))
            if container == "matrix":
                return self.array(element, self.shape())
        match kind:
            case "cell":
                return self.cell(depth)
            case "bool":
                return self.array("bool", (1, 1))
            case "null_matrix":
                return self.array("", self.shape())
            case "string" | "sq_string" | "null_string" | "null_sq_string":
                return self.characters()
            case "scalar struct":
                return self.fields(self.count(), depth)
            case "struct":
                return self.struct_array(depth)
            case "class":
                return self.strings(depth)
            case "range" | "double_range":
                return self.range()
            case "lazy_index":
                return self.variable(depth)[1]
            case "permutation matrix":
                return self.permutation()
            case "function handle":
                return self.handle(depth)
            case "sparse matrix" | "sparse complex matrix" | "sparse bool matrix":
                return self.sparse(element.removeprefix("sparse").strip())
        if (diagonal_of := kind.removesuffix("diagonal matrix").strip()) in FLOATING:
            return self.diagonal(diagonal_of)
        raise InputError(f"a value of type {kind[:40]!r} is not supported")

    def take(self, size: int) -> bytes:
        start = self.position
        self.position += size
        if self.position > len(self.data):
            raise InputError("the data is cut short")
        return self.data[start : self.position]

    def count(self, sign: int = 1) -> int:
        number: int = sign * _INT32.unpack_from(self.data, self.position)[0]
        self.position += 4
        if number < 0:
            raise ValueError("a negative size")
        return number

    def text(self) -> str:
        return self.take(self.count()).decode(errors="replace")

    def shape(self) -> tuple[int, ...]:
        dimensions = self.count(sign=-1)
        if not 2 <= dimensions <= 32:
            raise ValueError(f"{dimensions} dimensions")
        shape = struct.unpack(f"<{dimensions}I", self.take(4 * dimensions))
        if 0 in shape:
            self.imply(math.prod(size or 1 for size in shape))  # printing it would loop that often
        return shape

    def imply(self, elements: int) -> None:
        self.implied_elements += elements
        if self.implied_elements > MAX_IMPLIED_ELEMENTS:
            raise InputError(f"a few bytes stand for more than {MAX_IMPLIED_ELEMENTS:,} elements")

    def raw(self, dtype: np.dtype[Any], count: int) -> Array:
        return np.frombuffer(self.take(count * dtype.itemsize), dtype)

    def numbers(self, element: str, count: int) -> Array:
        if element in EXACT:
            dtype = EXACT[element]
            return self.raw(STORAGE[0] if element == "bool" else dtype, count).astype(dtype)
        stored, dtype = STORAGE[self.take(1)[0]], FLOATING[element]
        if dtype.kind == "c":
            return self.raw(stored, 2 * count).astype(f"f{dtype.itemsize // 2}").view(dtype)
        return self.raw(stored, count).astype(dtype)

    def array(self, element: str, shape: tuple[int, ...]) -> Array:
        return self.numbers(element, math.prod(shape)).reshape(shape, order="F")

    def characters(self) -> Value:
        shape = self.shape()
        data = self.take(math.prod(shape))
        if not data or shape == (1, len(data)):
            return decode_characters(data)
        codes = np.frombuffer(data, np.uint8).astype(np.uint32)
        return codes.view("U1").reshape(shape, order="F")

    def cell(self, depth: int) -> NDArray[np.object_]:
        shape = self.shape()
        items = [self.variable(depth)[1] for _ in range(math.prod(shape))]
        return np.fromiter(items, object, len(items)).reshape(shape, order="F")

    def fields(self, count: int, depth: int) -> dict[str, Value]:
        return dict(self.variable(depth) for _ in range(count))

    def struct_array(self, depth: int) -> Value:
        shape = self.shape()
        fields = {
            name: expect_array(cell) for name, cell in self.fields(self.count(), depth).items()
        }
        if any(cell.shape != shape for cell in fields.values()):
            raise ValueError("a struct's fields differ in size")
        if shape == (1, 1):
            return {name: cell[0, 0] for name, cell in fields.items()}
        self.imply(0 if fields else math.prod(shape))
        structs = np.empty(shape, [(name, object) for name in fields])
        for name, cell in fields.items():
            structs[name] = cell
        return structs

    def strings(self, depth: int) -> Value:
        """A MATLAB string as text, and an array of them as a cell. No other object is read."""
        name = self.text()
        if name != "string":
            raise InputError(f"an object of class {name[:40]!r} is not supported")
        [field] = self.fields(self.count(), depth).values()
        texts = expect_array(expect_array(field).item())
        return texts.item() if texts.size == 1 else texts

    def range(self) -> NDArray[np.float64]:
        first, limit, step = self.numbers("", 3).tolist()
        if step == 0:
            count = max(int(limit), 0)  # how Octave stores a row of equal numbers
            self.imply(count)
            return np.full((1, count), first)
        self.imply(max(int((limit - first) / step), 0))
        return inclusive_range(first, limit, step).reshape(1, -1)

    def diagonal(self, element: str) -> Array:
        rows, columns = self.count(), self.count()
        self.imply((rows or 1) * (columns or 1))
        entries = self.numbers(element, min(rows, columns))
        matrix = np.zeros((rows, columns), entries.dtype)
        np.fill_diagonal(matrix, entries)
        return matrix

    def permutation(self) -> NDArray[np.float64]:
        size, by_columns = self.count(), self.take(1)[0]
        self.imply(size * size)
        matrix: NDArray[np.float64] = np.eye(size)[self.raw(EXACT["int64"], size)]
        return matrix.T if by_columns else matrix

    def sparse(self, element: str) -> Value:
        from scipy.sparse import csc_array

        self.count(sign=-1)
        rows, columns, entries = self.count(), self.count(), self.count()
        starts = self.numbers("int32", columns + 1)
        row_of = self.numbers("int32", entries)
        if starts[-1] != entries or np.any(np.diff(starts.astype(np.int64)) < 0):
            raise ValueError("a sparse matrix's columns are out of order")
        matrix = csc_array((self.numbers(element, entries), row_of, starts), shape=(rows, columns))
        matrix.check_format(full_check=True)
        return matrix

    def handle(self, depth: int) -> Handle:
        name = self.text()
        if name.startswith(ANONYMOUS):
            captured = int(name.removeprefix(ANONYMOUS) or 0)
            return Handle(self.text(), captured=self.fields(captured, depth))
        if "@<scopedfunction>" in name:
            self.cell(depth)  # the functions that enclose it
        return Handle("@" + name.partition("@")[0].partition("\n")[0])
