"""Gather the files that an instructor gives to ``init``."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pyported.errors import InputError
from pyported.files.own_files import list_files
from pyported.files.text import decode_text
from pyported.files.tree import DATA
from pyported.syntax.modernise import modernise

MAX_FILES = 5000
MAX_BYTES = 100_000_000


class Materials(Mapping[str, bytes]):
    """Code by file name and data by relative path, each read only when it is asked for.

    If two files have one name, the earlier of ``folders`` wins, and within it the shallower file.
    """

    def __init__(self, folders: Sequence[Path], suffix: str, without: Path) -> None:
        self._paths: dict[str, Path] = {}
        for folder in folders:
            for name, path in list_files(folder, MAX_FILES, [without]).items():
                if path.suffix == suffix:
                    self._paths.setdefault(path.name, path)
                elif path.suffix.lower() in DATA:
                    self._paths.setdefault(name, path)

    def __getitem__(self, name: str) -> bytes:
        return read_material(self._paths[name])

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def read_material(path: Path) -> bytes:
    """The file's contents. Code is given as UTF-8, in spellings that every Octave accepts."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB")
    data = path.read_bytes()
    if path.suffix == ".m":
        return modernise(decode_text(data)).text.encode()
    return decode_text(data).encode() if path.suffix == ".py" else data
