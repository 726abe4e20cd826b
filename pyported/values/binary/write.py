"""Write Octave's binary format."""

import struct
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from pyported.errors import ArgumentError
from pyported.values import Array, Handle, Sparse, Value
from pyported.values.binary.characters import encode_characters
from pyported.values.binary.layout import ANONYMOUS, CELL_ELEMENT, EXACT, FLOATING, HEADER, STORAGE
from pyported.values.convert import to_octave
from pyported.values.predicates import is_sparse
from pyported.values.text import describe

_ELEMENT_NAMES = {dtype: name for name, dtype in (FLOATING | EXACT).items()}


class StringArray(dict[str, Value]):
    """Reaches Octave as a MATLAB string array. Its one field, ``texts``, is a cell of text."""


def encode_file(variables: Mapping[str, Value]) -> bytes:
    return HEADER + _fields(variables)


def encode_variable(name: str, value: Value) -> bytes:
    kind, payload = _value(to_octave(value))
    return _heading(name, kind) + payload


@lru_cache(maxsize=256)
def _heading(name: str, kind: str) -> bytes:
    return _text(name) + b"\0\0\0\0\0\xff" + _text(kind)


def _value(value: Value) -> tuple[str, bytes]:
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, str):
        data = encode_characters(value)
        return "sq_string", _shape((1 if data else 0, len(data))) + data
    if isinstance(value, StringArray):
        return "class", _text("string") + _integers(1) + _fields({"texts": [value["texts"]]})
    if isinstance(value, Mapping):
        return "scalar struct", _integers(len(value)) + _fields(value)
    if isinstance(value, Handle):
        return "function handle", _handle(value)
    if is_sparse(value):
        return _sparse(value)
    raise ArgumentError(f"{describe(value)} is not a value that Octave has")


def _array(array: Array) -> tuple[str, bytes]:
    shape, elements = _shape(array.shape), array.ravel(order="F")
    if array.dtype.names is not None:
        fields = {name: array[name].astype(object) for name in array.dtype.names}
        return "struct", shape + _integers(len(fields)) + _fields(fields)
    if array.dtype.kind == "U" and array.dtype.itemsize == 4:
        return "sq_string", shape + elements.view(np.uint32).astype(np.uint8).tobytes()
    if array.dtype.kind in "OU":
        return "cell", shape + b"".join(encode_variable(CELL_ELEMENT, item) for item in elements)
    if array.dtype not in _ELEMENT_NAMES:
        raise ArgumentError(f"an array of {array.dtype} is not a value that Octave has")
    element = _ELEMENT_NAMES[array.dtype]
    if array.shape == (1, 1):
        return "bool" if element == "bool" else f"{element} scalar".strip(), _numbers(elements)
    return f"{element} matrix".strip(), shape + _numbers(elements)


def _numbers(elements: Array) -> bytes:
    if elements.dtype.kind in "fc":
        return bytes([STORAGE.index(elements.real.dtype)]) + elements.tobytes()
    return elements.tobytes()


def _sparse(value: Sparse) -> tuple[str, bytes]:
    element = {"b": "bool", "c": "complex"}.get(value.dtype.kind, "")
    matrix = value.astype((FLOATING | EXACT)[element]).tocsc(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    layout = np.concatenate([[-2, *matrix.shape, matrix.nnz], matrix.indptr, matrix.indices])
    kind = " ".join(filter(None, ("sparse", element, "matrix")))
    return kind, layout.astype("<i4").tobytes() + _numbers(matrix.data)


def _handle(handle: Handle) -> bytes:
    text = handle.octave.strip()
    if not text.startswith("@"):
        raise ArgumentError(f"the handle {handle.python or text!r} needs Octave text such as @sin")
    if text[1:].isidentifier():
        return _text(f"{text[1:]}@<simple>\n\n")
    count = f" {len(handle.captured)}" if handle.captured else ""
    return _text(ANONYMOUS + count) + _text(text) + _fields(handle.captured)


def _fields(fields: Mapping[str, Value]) -> bytes:
    return b"".join(encode_variable(str(name), value) for name, value in fields.items())


@lru_cache(maxsize=256)
def _shape(shape: tuple[int, ...]) -> bytes:
    return _integers(-len(shape), *shape)


def _integers(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers)


def _text(text: str) -> bytes:
    data = text.encode()
    return _integers(len(data)) + data
