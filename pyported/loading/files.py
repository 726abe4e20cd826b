"""Find the file, tell its format by its contents and hand it to that format's reader."""

import gzip
import io
import json
import os
import re
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

from pyported.errors import ArgumentError, InputError
from pyported.files.text import decode_text
from pyported.loading.matlab import decode_mat
from pyported.loading.octave_text import decode_octave_text
from pyported.loading.table import Table, parse_table
from pyported.values import Value
from pyported.values.binary import decode_file

MAX_MEGABYTES = 500

_OCTAVE_TEXT = re.compile(rb"(?:[#%].*\n|\s)*?[#%] name: .*\n[#%] type: ")
_NOT_READ = {
    b"PK\x03\x04": "is a workbook or a zip archive: save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "is an Excel workbook: save the sheet as CSV",
    b"\x89HDF": "is in HDF5 format: save it again with -v7",
    b"MATLAB 7.3": "is in MATLAB's HDF5 format: save it again with -v7",
    b"Octave-1-B": "is in Octave's big-endian binary format: save it again with -v7",
}


def load(path: str | os.PathLike[str], *names: str, decimal: str | None = None) -> Any:
    """A table as a 2-D float array, or a file of variables as a ``dict`` with Octave's types.

    ``names`` picks some of the variables. ``decimal`` is ``"."`` or ``","``, and is needed only
    for a table whose numbers read both ways, like ``1,234``.
    """
    contents = read_file(path, decimal=decimal)
    if isinstance(contents, Table):
        if names:
            raise InputError(f"{os.fspath(path)} is a table, with no variable named {names[0]!r}")
        return contents.values
    for name in names:
        if name not in contents:
            raise InputError(f"{os.fspath(path)} has no {name!r}, only {', '.join(contents)}")
    return {name: contents[name] for name in names or contents}


def read_file(path: str | os.PathLike[str], decimal: str | None = None) -> Table | dict[str, Value]:
    """Like ``load``, but a table comes with its column names and line numbers."""
    if decimal not in (None, ".", ","):
        raise ArgumentError(f"decimal must be '.' or ',', not {decimal!r}")
    file = Path(os.path.expanduser(path))  # noqa: PTH111  # Path's raises for "~$draft.csv"
    if not file.suffix and not file.is_file() and Path(f"{file}.mat").is_file():
        file = Path(f"{file}.mat")
    try:
        return _decode(_read_bytes(file), file.suffix.lower(), decimal)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from error


def _read_bytes(file: Path) -> bytes:
    too_large = InputError(f"the file is past the limit of {MAX_MEGABYTES} MB")
    if file.stat().st_size > MAX_MEGABYTES * 10**6:
        raise too_large
    with file.open("rb") as stream:
        compressed = stream.peek(2).startswith(b"\x1f\x8b")
        try:
            data = _read_some(gzip.GzipFile(fileobj=stream) if compressed else stream)
        except (EOFError, zlib.error) as error:
            raise InputError(f"the compressed data is damaged ({error})") from error
    if len(data) > MAX_MEGABYTES * 10**6:
        raise too_large
    return data


def _read_some(stream: io.BufferedIOBase) -> bytes:
    """Read until just past the limit. A pipe or compressed data does not give its size ahead."""
    megabytes = iter(lambda: stream.read(10**6), b"")
    return b"".join(islice(megabytes, MAX_MEGABYTES + 1))


def _decode(data: bytes, suffix: str, decimal: str | None) -> Table | dict[str, Value]:
    for signature, problem in _NOT_READ.items():
        if data.startswith(signature):
            raise InputError(f"the file {problem}")
    if data.startswith(b"Octave-1-L"):
        return decode_file(data)
    # Version 4 has no signature; it starts with a small integer.
    if data[124:128] in (b"\0\1IM", b"\1\0MI") or (suffix == ".mat" and b"\0" in data[:4]):
        return decode_mat(data)
    if _OCTAVE_TEXT.match(data, 0, 10_000):
        return decode_octave_text(data)
    if b"\0" in data[:4]:  # UTF-16 or UTF-32, which some instruments write with no byte-order mark
        text = data.decode(json.detect_encoding(data), errors="replace")
    else:
        text = decode_text(data)
    if "\0" in text:
        raise InputError("the file is neither text nor in a format that Octave's save writes")
    return parse_table(text, decimal)
