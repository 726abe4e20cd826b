"""The files that a run writes in the current folder. ``__watch_files__.m`` is Octave's side."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyported.errors import InputError
from pyported.observe.task import MAX_FILE_BYTES


class FileState(NamedTuple):
    modified: int  # in nanoseconds
    contents: bytes


def files_here() -> dict[Path, FileState | None]:
    """Each file's state, or None for code and for a file that is too large to watch."""
    return {path: _state(path) for path in _paths()}


def _paths() -> Iterator[Path]:
    for path in Path().rglob("*"):
        if path.is_file() and not path.is_symlink() and not path.parts[0].startswith("."):
            yield path


def _state(path: Path) -> FileState | None:
    status = path.stat()
    if path.suffix in (".py", ".ipynb") or status.st_size > MAX_FILE_BYTES:
        return None
    return FileState(status.st_mtime_ns, path.read_bytes())


def take_written_files(before: Mapping[Path, FileState | None], files: dict[str, Any]) -> None:
    """Read the new and changed ones, and undo all that, so that the next case starts afresh."""
    for path in set(_paths()) - before.keys():
        files[path.as_posix()] = _read(path)
        path.unlink()
    for path, state in before.items():
        if state is None or (path.is_file() and _state(path) == state):
            continue
        if path.is_file():
            files[path.as_posix()] = _read(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(state.contents)


def _read(path: Path) -> Any:
    if path.suffix == ".mat":
        from pyported.loading.matlab import decode_mat

        with suppress(InputError):
            return decode_mat(path.read_bytes())
    with path.open("rb") as file:
        return np.frombuffer(file.read(MAX_FILE_BYTES), np.uint8)
