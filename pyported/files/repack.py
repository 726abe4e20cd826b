"""A program that copies a 7z, RAR or tar archive from standard input to a zip on standard output.

``entries`` runs it by its path, in a process of its own: libarchive is C that reads students'
files, and neither its memory nor its time has any bound. The zip is then held to every rule that
other zips are. The arguments are libarchive's format and filter, the most files and the most bytes.
"""

import os
import stat
import sys
import time
import zipfile
from contextlib import suppress
from typing import Any

NO_LIBRARY, DAMAGED, TOO_MANY, TOO_LARGE, NOT_WRITTEN = range(10, 15)  # exit statuses
_MEMORY_BYTES = 2**31
_LEAST_SECONDS = 20
_BYTES_A_SECOND = 2**22
_ZIP_TIMES = (315_619_200, 4_102_444_800)  # from 1980 to 2100


def main(kind: str, compression: str, most_files: int, most_bytes: int) -> int:
    limit_resources(_LEAST_SECONDS + most_bytes // _BYTES_A_SECOND)
    try:
        import libarchive
    except (ImportError, OSError, AttributeError, TypeError):
        return NO_LIBRARY
    if stat.S_ISREG(os.fstat(0).st_mode):
        reader = libarchive.fd_reader(0, kind, compression)
    else:
        reader = libarchive.memory_reader(sys.stdin.buffer.read(), kind, compression)
    try:
        with reader as archive, zipfile.ZipFile(sys.stdout.buffer, "w") as copy:
            return _copy(archive, copy, most_files, most_bytes)
    except (libarchive.ArchiveError, ValueError, MemoryError):
        return DAMAGED
    except OSError:
        return NOT_WRITTEN


def _copy(archive: Any, copy: zipfile.ZipFile, most_files: int, most_bytes: int) -> int:
    for count, entry in enumerate(archive, start=1):
        if count > most_files:
            return TOO_MANY
        if (entry.size or 0) > most_bytes:
            return TOO_LARGE
        with copy.open(_member(entry), "w", force_zip64=True) as file:
            for block in entry.get_blocks() if entry.isreg else ():
                most_bytes -= len(block)
                if most_bytes < 0:
                    return TOO_LARGE
                file.write(block)
    return 0


def _member(entry: Any) -> zipfile.ZipInfo:
    name = entry.pathname or "unnamed"
    if isinstance(name, bytes):
        name = name.decode(errors="replace")
    name = name[:4096].rstrip("/") + ("/" if entry.isdir else "")
    saved = min(max(entry.mtime or 0, _ZIP_TIMES[0]), _ZIP_TIMES[1])
    member = zipfile.ZipInfo(name, time.localtime(saved)[:6])
    if entry.islnk or not (entry.isreg or entry.isdir):
        member.external_attr = stat.S_IFLNK << 16
    return member


def limit_resources(seconds: int) -> None:
    """Bound this process's memory, and its processor time."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: _MEMORY_BYTES, resource.RLIMIT_CPU: seconds}
        for limit, most in (limits | {resource.RLIMIT_CORE: 0}).items():
            with suppress(ValueError, OSError):  # a lower limit is in force
                resource.setrlimit(limit, (most, most))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])))
