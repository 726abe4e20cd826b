"""The files that a run adds to the current folder. ``__watch_files__.m`` is Octave's side."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pyported.errors import InputError
from pyported.observe.task import MAX_FILE_BYTES


def files_here() -> Iterator[Path]:
    for path in Path().rglob("*"):
        if path.is_file() and not path.is_symlink() and not path.parts[0].startswith("."):
            yield path


def take_new_files(before: set[Path], files: dict[str, Any]) -> None:
    """Read and delete them, so that the next case starts as this one did."""
    for path in set(files_here()) - before:
        with path.open("rb") as file:
            files[path.as_posix()] = np.frombuffer(file.read(MAX_FILE_BYTES), np.uint8)
        if path.suffix == ".mat":
            from pyported.loading.matlab import decode_mat

            with suppress(InputError):
                files[path.as_posix()] = decode_mat(path.read_bytes())
        path.unlink()
