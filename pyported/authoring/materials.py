"""Gather the files that an instructor gives to ``init``."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from pyported.errors import InputError
from pyported.files.text import decode_text
from pyported.syntax.modernise import modernise

MAX_FILES = 5000
MAX_BYTES = 100_000_000

_DATA = frozenset(".mat .txt .csv .dat .tsv .npy .npz .json .png .jpg .wav .idx3-ubyte".split())


class Materials(Mapping[str, bytes]):
    """Code by file name and data by relative path, each read only when it is asked for.

    Of two files with one name, the one in the earlier and then the shallower folder counts.
    """

    def __init__(self, folders: Sequence[Path], suffix: str, without: Path) -> None:
        self._paths: dict[str, Path] = {}
        for folder in folders:
            paths = list(islice(_files_under(folder, without.resolve()), MAX_FILES + 1))
            if len(paths) > MAX_FILES:
                raise InputError(
                    f"{folder} holds more than {MAX_FILES:,} files: "
                    "put the solutions and the driver in a folder of their own"
                )
            for path in sorted(paths, key=lambda path: (len(path.parts), path)):
                if path.suffix == suffix:
                    self._paths.setdefault(path.name, path)
                elif path.suffix.lower() in _DATA:
                    self._paths.setdefault(path.relative_to(folder).as_posix(), path)

    def __getitem__(self, name: str) -> bytes:
        return read_material(self._paths[name])

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def read_material(path: Path) -> bytes:
    """Code comes as UTF-8, in spellings that every supported Octave accepts."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB")
    data = path.read_bytes()
    if path.suffix == ".m":
        return modernise(decode_text(data)).text.encode()
    return decode_text(data).encode() if path.suffix == ".py" else data


def _files_under(folder: Path, without: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".")
            and (here / name).resolve() != without
            and not (here / name / "pyvenv.cfg").exists()
        ]
        yield from (here / n for n in names if not n.startswith(".") and (here / n).is_file())
