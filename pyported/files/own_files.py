"""Find and read files that the user vouches for: an assignment, solutions, or code to test.

Links to files are followed here. For what somebody else handed in, use ``entries``, which follows
none.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyported.errors import InputError
from pyported.files.entries import JUNK
from pyported.files.text import decode_text


def walk(folder: Path, without: Iterable[Path] = (), depth: int | None = None) -> Iterator[Path]:
    """The files under ``folder``, the shallowest first. A ``depth`` of 1 enters no subfolder.

    Hidden files, caches, virtual environments and the paths in ``without`` are left out.
    """
    left_out = {path.resolve() for path in without}
    folders = [(folder, 1)]
    for parent, level in folders:
        for item in _listing(parent, is_required=level == 1):
            path = parent / item.name
            if item.name.startswith(".") or item.name in JUNK:
                continue
            if left_out and path.resolve() in left_out:
                continue
            if os.path.isfile(path):  # noqa: PTH113 (Path's raises for a link that may not be read)
                yield path
            elif level != depth and item.is_dir(follow_symlinks=False) and not _is_venv(path):
                folders.append((path, level + 1))


def list_files(folder: Path, limit: int, without: Iterable[Path] = ()) -> dict[str, Path]:
    """What ``walk`` finds, by relative path. Raises InputError past ``limit`` files."""
    found = {}
    for path in walk(folder, without):
        found[path.relative_to(folder).as_posix()] = path
        if len(found) > limit:
            raise InputError(
                f"{folder} holds more than the limit of {limit:,} files: "
                "put the assignment's files in a folder of their own"
            )
    return found


def read_file(path: Path) -> bytes:
    """A file's contents. Octave code comes as UTF-8, which is how students' code is run too."""
    data = path.read_bytes()
    return decode_text(data).encode() if path.suffix == ".m" else data


def _listing(folder: Path, is_required: bool) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as items:
            return sorted(items, key=lambda item: item.name)
    except OSError:
        if is_required:
            raise
        return []


def _is_venv(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg")  # noqa: PTH110 (as above)
