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
    """The files under ``folder``. A ``depth`` of 1 enters no subfolder.

    Hidden files, caches, virtual environments and the paths in ``without`` are left out.
    """
    left_out = set(map(os.path.realpath, without))

    def is_wanted(path: Path) -> bool:
        is_clutter = path.name.startswith(".") or path.name in JUNK
        return not is_clutter and not (left_out and os.path.realpath(path) in left_out)

    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        level = len(here.relative_to(folder).parts) + 1
        if level > 1 and "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = [name for name in sorted(folders) if level != depth and is_wanted(here / name)]
        paths = (here / name for name in sorted(names))
        # Path.is_file would raise for a link into a folder that may not be read.
        yield from (path for path in paths if is_wanted(path) and os.path.isfile(path))  # noqa: PTH113


def list_files(folder: Path, limit: int, without: Iterable[Path] = ()) -> dict[str, Path]:
    """What ``walk`` finds by relative path, shallowest first. Raises past ``limit`` files."""
    found = {}
    for path in walk(folder, without):
        found[path.relative_to(folder).as_posix()] = path
        if len(found) > limit:
            raise InputError(
                f"{folder} holds more than the limit of {limit:,} files: "
                "put the assignment's files in a folder of their own"
            )
    return dict(sorted(found.items(), key=lambda item: item[0].count("/")))


def read_file(path: Path) -> bytes:
    """A file's contents. Octave code comes as UTF-8, which is how students' code is run too."""
    data = path.read_bytes()
    return decode_text(data).encode() if path.suffix == ".m" else data
