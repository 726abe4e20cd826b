"""Find the file, tell its format by its contents and hand it to that format's reader."""

import gzip
import io
import json
import os
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from pyported.errors import ArgumentError, InputError, InputWarning, SetupError
from pyported.files.text import guess_encoding
from pyported.loading.hdf5 import decode_hdf5_mat
from pyported.loading.matlab import decode_mat, decode_mat4
from pyported.loading.octave_binary import decode_octave_binary
from pyported.loading.octave_text import decode_octave_text
from pyported.loading.table import Table, parse_table
from pyported.loading.variables import Variables
from pyported.loading.workbook import read_sheet

MAX_MEGABYTES = 500

_OCTAVE_TEXT = re.compile(rb"(?:[#%].*\n|\s)*?[#%] name: .*\n[#%] type: ")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_READ = {
    b"\x89HDF": "is in HDF5 format, but is not a MAT file: save it again with -v7",
    b"Octave-1-B": "is in Octave's big-endian binary format: save it again with -v7",
}


def load(
    path: str | os.PathLike[str], *names: str, decimal: str | None = None, sheet: str | None = None
) -> Any:
    """A table as a 2-D float array, or a file of variables as a ``dict`` with Octave's types.

    ``names`` picks some of the variables, and ``sheet`` a sheet of a workbook. ``decimal`` is
    ``"."`` or ``","``, and is needed only for a table whose numbers read both ways, like ``1,234``.
    Whatever is left out of the result gives an ``InputWarning``.
    """
    contents, file = read_file(path, decimal, sheet), os.fspath(path)
    for name in names:
        if isinstance(contents, Table):
            raise InputError(f"{file} is a table, with no variable named {name!r}")
        if name in contents.unreadable:
            raise InputError(f"{file}: {contents.problem_with(name)}")
        if name not in contents:
            raise InputError(f"{file} has no {name!r}, only {', '.join(contents)}")
    if isinstance(contents, Variables) and contents.unreadable and not contents:
        raise InputError(f"{file}: {'; '.join(contents.notes)}")
    for note in () if names else contents.notes:
        warnings.warn(f"{file}: {note}", InputWarning, stacklevel=2)
    if isinstance(contents, Table):
        return contents.values
    return {name: contents[name] for name in names or contents}


def read_file(
    path: str | os.PathLike[str], decimal: str | None = None, sheet: str | None = None
) -> Table | Variables:
    """Like ``load``, but with ``notes`` in place of warnings, and a table's names and lines."""
    if decimal not in (None, ".", ","):
        raise ArgumentError(f"decimal must be '.' or ',', not {decimal!r}")
    file = Path(os.path.expanduser(path))  # noqa: PTH111  # Path's raises for "~$draft.csv"
    if not file.suffix and not file.is_file() and Path(f"{file}.mat").is_file():
        file = Path(f"{file}.mat")
    try:
        with _opened(file) as stream:
            return _decode(stream, file.suffix.lower(), decimal, sheet)
    except (InputError, SetupError) as error:
        raise type(error)(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from error


@contextmanager
def _opened(file: Path) -> Iterator[BinaryIO]:
    """The file's contents, with any gzip unpacked, in a stream that can be read again."""
    too_large = InputError(f"the file is past the limit of {MAX_MEGABYTES} MB")
    if file.stat().st_size > MAX_MEGABYTES * 10**6:
        raise too_large
    with file.open("rb") as stream:
        compressed = stream.peek(2).startswith(b"\x1f\x8b")
        if file.is_file() and not compressed:
            yield stream
            return
        try:
            data = _read_some(gzip.GzipFile(fileobj=stream) if compressed else stream)
        except (EOFError, zlib.error) as error:
            raise InputError(f"the compressed data is damaged ({error})") from error
    if len(data) > MAX_MEGABYTES * 10**6:
        raise too_large
    yield io.BytesIO(data)


def _read_some(stream: io.BufferedIOBase) -> bytes:
    """Read until just past the limit. A pipe or compressed data does not give its size ahead."""
    megabytes = iter(lambda: stream.read(10**6), b"")
    return b"".join(islice(megabytes, MAX_MEGABYTES + 1))


def _decode(
    stream: BinaryIO, suffix: str, decimal: str | None, sheet: str | None
) -> Table | Variables:
    head = stream.read(10_000)
    stream.seek(0)
    for signature, problem in _NOT_READ.items():
        if head.startswith(signature):
            raise InputError(f"the file {problem}")
    if head.startswith(_WORKBOOKS):
        return read_sheet(stream, sheet, decimal)
    if sheet is not None:
        raise InputError(f"the file is not a workbook, so it has no sheet {sheet!r}")
    if head.startswith(b"Octave-1-L"):
        return decode_octave_binary(stream.read())
    if head[124:128] in (b"\0\2IM", b"\2\0MI"):
        return decode_hdf5_mat(stream)
    if head[124:128] in (b"\0\1IM", b"\1\0MI"):
        return decode_mat(stream.read())
    # Version 4 has no signature, and starts with a small number.
    if suffix == ".mat" and b"\0" in head[:4]:
        return decode_mat4(stream.read())
    if _OCTAVE_TEXT.match(head):
        return decode_octave_text(stream.read())
    with io.TextIOWrapper(stream, _encoding(stream, head), errors="replace") as text:
        return parse_table(text, decimal)


def _encoding(stream: BinaryIO, head: bytes) -> str:
    # This also knows UTF-16 and UTF-32 with no byte-order mark, as some instruments write them.
    encoding = json.detect_encoding(head)
    if encoding != "utf-8":
        return encoding
    pieces = iter(lambda: stream.read(1000) + stream.readline(1000), b"")
    telling = (piece for piece in pieces if not piece.isascii())
    return guess_encoding(islice(telling, 100))
