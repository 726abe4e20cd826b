"""Gather the files that an instructor gives to ``init``."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pyported.errors import InputError
from pyported.files.live_scripts import octave_code
from pyported.files.own_files import list_files
from pyported.files.text import decode_text
from pyported.syntax import parse
from pyported.syntax.dialect import declaring
from pyported.syntax.modernise import modernise
from pyported.syntax.unparse import unparse

MAX_FILES = 5000
MAX_BYTES = 100_000_000


class Materials(Mapping[str, bytes]):
    """Code by file name and data by relative path, each read only when it is asked for.

    If two files have one name, the earlier of ``folders`` wins, and within it the shallower file.
    """

    def __init__(self, folders: Sequence[Path], suffix: str, without: Sequence[Path] = ()) -> None:
        self._paths: dict[str, Path] = {}
        for folder in folders:
            for name, path in list_files(folder, MAX_FILES, without).items():
                if as_m_file(path).suffix == suffix:
                    self._paths.setdefault(as_m_file(path).name, as_m_file(path))
                elif path.suffix not in (".m", ".py", ".pyc"):
                    self._paths.setdefault(name, path)

    def __getitem__(self, name: str) -> bytes:
        return read_material(self._paths[name])

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def as_m_file(path: Path) -> Path:
    """A live script goes by the name of the ``.m`` file that the draft will hold."""
    return path.with_suffix(".m") if path.suffix == ".mlx" else path


def read_material(path: Path) -> bytes:
    """The file's contents. Code is given as UTF-8, in spellings that every Octave accepts."""
    if path.suffix == ".m":
        return ready_octave(read_code(path))
    return read_code(path).encode() if path.suffix == ".py" else _contents(path)


def read_code(path: Path) -> str:
    """The text of a ``.py`` or ``.m`` file, or of the live script that has the latter's name."""
    if path.suffix == ".py":
        return decode_text(_contents(path))
    if not path.exists() and path.with_suffix(".mlx").exists():
        path = path.with_suffix(".mlx")
    try:
        code, is_live = octave_code(path.name, _contents(path))
    except ValueError as error:
        raise InputError(f"{path} is not a readable live script: {error}") from None
    return declaring(code, "matlab" if is_live else None)


def ready_octave(code: str) -> bytes:
    return modernise(code).text.encode(errors="replace")


def _contents(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB")
    return path.read_bytes()


def with_drivers(
    materials: Materials, drivers: Sequence[Path], embedded: Mapping[str, bytes] | None = None
) -> Mapping[str, bytes]:
    """The materials, the drivers, and a file for each function that an Octave driver defines.

    A handle in a case may point at such a function. The ``embedded`` files come before all others.
    """
    first = dict(embedded or {})
    texts = {path.name: first.get(path.name) or read_material(path) for path in drivers}
    parsed = (parse(data.decode(), name) for name, data in texts.items() if name.endswith(".m"))
    inside = {
        f"{each.name}.m": unparse(each).encode() for file in parsed for each in file.functions
    }
    return ChainMap(first, texts, materials, inside)  # type: ignore[arg-type]
