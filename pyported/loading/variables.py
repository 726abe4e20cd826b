"""What the readers of files of named variables share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyported.files.text import decode_text
from pyported.values import Array, Value

HOLDS_OBJECT = (
    "it holds an object, such as a table, a string or a function handle; save plain arrays"
)


class Variables(dict[str, Value]):
    """A file's variables. ``unreadable`` names those that are left out, each with its cause."""

    def __init__(self) -> None:
        super().__init__()
        self.unreadable: dict[str, str] = {}

    def read(self, name: str, reader: Callable[[], Value]) -> None:
        """Add the value that ``reader`` gives or, if it fails, the cause."""
        try:
            self[name] = reader()
        except Exception as error:  # h5py raises a dozen kinds for a value that it cannot read
            self.unreadable[name] = str(error)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(self.problem_with, self.unreadable))

    def problem_with(self, name: str) -> str:
        return f"{name} cannot be read: {self.unreadable[name]}"


def text_of_rows(rows: Sequence[str]) -> Value:
    """One row as a ``str``; several as an array of characters, padded as ``char`` pads them."""
    width = max(map(len, rows), default=0)
    if len(rows) == 1 or not width:
        return "".join(rows)
    return np.array([list(row.ljust(width)) for row in rows])


def text_of_codes(codes: Array) -> Value:
    """The text in an array of Octave's bytes, MATLAB's UTF-16 units or whole characters.

    A character may take several codes, which lie along its row, so each row is decoded alone.
    """
    if codes.ndim > 2:
        return codes.astype(np.uint32).view("U1")
    return text_of_rows([_decoded(row) for row in codes] if codes.size else [])


def _decoded(row: np.ndarray[Any, Any]) -> str:
    if row.itemsize > 1:
        units = row.astype(f"<u{row.itemsize}").tobytes()
        return units.decode(f"utf-{8 * row.itemsize}-le", errors="replace")
    return text_of_bytes(row.tobytes())


def text_of_bytes(row: bytes) -> str:
    return row.decode() if row.isascii() else decode_text(row, keep_line_endings=True)
