"""List the files of a folder or an archive. No file is ever extracted under its own name."""

import errno
import io
import math
import os
import re
import stat
import subprocess
import sys
import tempfile
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO, Any, NamedTuple

from pyported.errors import InputError
from pyported.files import repack
from pyported.files.text import guess_encoding

JUNK = frozenset(
    {
        "__MACOSX",
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        ".git",
        ".ipynb_checkpoints",
        ".pyported",
        ".venv",
        "__pycache__",
        "node_modules",
        "site-packages",
    }
)
ARCHIVES = frozenset(".zip .7z .rar .tar .tgz .tbz2 .txz .gz .bz2 .xz".split())
MAX_PATH = 1000
MAX_UNPACKED_BYTES = 2**28  # of a 7z, RAR or tar archive, which cannot be read in part
# How each kind of archive other than a zip starts, with libarchive's format and filter for it.
_SIGNATURES = {
    rb"7z\xbc\xaf\x27\x1c": ("7zip", "none"),
    rb"Rar!\x1a\x07\x00": ("rar", "none"),
    rb"Rar!\x1a\x07\x01": ("rar5", "none"),
    rb"\x1f\x8b": ("tar", "gzip"),
    rb"BZh": ("tar", "bzip2"),
    rb"\xfd7zXZ": ("tar", "xz"),
    rb"(?!PK\x03\x04).{257}ustar": ("tar", "none"),
}
_SIGNATURE_BYTES = 512
_UTF8_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1
# Words with a few accented letters in code page 850, which Windows gives to zips in the West.
_WESTERN_NAMES = re.compile(
    rb"(?:[\0-\x7f]++|[\x80-\x90\x93-\x9b\x9d\xa0-\xa7\xb5-\xb7\xc6\xc7\xe0\xe1\xe4]{1,2}+(?![\x80-\xff]))*+"
)
_DIRECTORY_BYTES_PER_FILE = 400
_END_RECORD_BYTES = 2**17  # with the longest comment that a zip can have
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class UnreadableError(InputError):
    """One file cannot be read. The files beside it may be fine."""


class Entry(NamedTuple):
    """One file, which is at ``origin``: a path on disk, or a member of an open zip.

    An entry whose path ends in a slash is a folder, listed so that an empty one is not lost.
    """

    path: str  # relative, with forward slashes
    size: int
    origin: str | tuple[zipfile.ZipFile, zipfile.ZipInfo]
    obstacle: str = ""  # why it cannot be read, if that is known beforehand
    listed_as: str = ""  # its first path, if it has been given another

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        _, dot, ending = self.name.rpartition(".")
        return f".{ending.lower()}" if dot else ""

    def at(self, path: str) -> "Entry":
        """The same file under another path."""
        return Entry(path, self.size, self.origin, self.obstacle, self.listed_as or self.path)

    @property
    def saved(self) -> str:
        """When the file was last changed, to the minute. Empty if that is not known."""
        if isinstance(self.origin, str):
            try:
                moment = time.localtime(os.lstat(self.origin).st_mtime)[:6]
            except (OSError, OverflowError):
                return ""
        else:
            moment = self.origin[1].date_time
        # A zip without dates has 1980.
        return "{}-{:02}-{:02} {:02}:{:02}".format(*moment) if moment[0] > 1980 else ""

    def read(self) -> bytes:
        """At most ``size`` bytes, whatever the archive really holds."""
        if self.obstacle:
            raise UnreadableError(f"{self.path} {self.obstacle}")
        try:
            if isinstance(self.origin, str):
                with open(self.origin, "rb") as file:  # noqa: PTH123 (Path objects are slow)
                    return file.read(self.size)
            archive, member = self.origin
            with archive.open(member) as packed:
                return packed.read(self.size + 1)  # reaching the end is what tests the checksum
        except OSError as error:
            raise UnreadableError(f"{self.path} cannot be read: {error.strerror}") from error
        except _DAMAGE as error:
            raise UnreadableError(f"{self.path} is damaged: {error}") from error


@contextmanager
def open_entries(
    path: Path, limit: int, without: Iterable[Path] = (), most_bytes: int = MAX_UNPACKED_BYTES
) -> Iterator[list[Entry]]:
    """The files of a folder, of an archive, or the one file at ``path``."""
    if path.is_dir():
        yield _folder_entries(path.resolve(), limit, {str(other.resolve()) for other in without})
    elif not path.is_file():
        raise InputError(f"{path}: no such file or folder")
    elif path.suffix.lower() in ARCHIVES:
        with path.open("rb", buffering=0) as file:
            kind = _archive_kind(file.read(_SIGNATURE_BYTES))
            file.seek(0)
            if not kind:
                yield zip_entries(io.BufferedReader(file), str(path), limit)
                return
            with tempfile.TemporaryFile() as copy:
                _repack(kind, str(path), limit, most_bytes, stdin=file, stdout=copy)
                yield zip_entries(copy, str(path), limit)
    else:
        yield [Entry(_disk_name(path.name), path.stat().st_size, str(path))]


def as_zip(archive: bytes, label: str, limit: int, most_bytes: int) -> bytes:
    """An archive of any kind as a zip, whatever its name says.

    Raises InputError if it must be unpacked and holds over ``limit`` files or ``most_bytes``.
    """
    kind = _archive_kind(archive[:_SIGNATURE_BYTES])
    if not kind:
        return archive
    return _repack(kind, label, limit, most_bytes, input=archive, stdout=subprocess.PIPE)


def _archive_kind(start: bytes) -> tuple[str, str] | None:
    return next((kind for mark, kind in _SIGNATURES.items() if re.match(mark, start, re.S)), None)


def _repack(
    kind: tuple[str, str], label: str, limit: int, most_bytes: int, **streams: Any
) -> bytes:
    command = [sys.executable, "-P", repack.__file__, *kind, str(limit), str(most_bytes)]
    # libarchive gives up on names that the locale cannot hold.
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, env=environment, stderr=subprocess.DEVNULL, **streams)
    match done.returncode:
        case 0:
            return bytes(done.stdout or b"")
        case repack.TOO_MANY:
            raise too_many_files(label, limit)
        case repack.TOO_LARGE:
            raise InputError(
                f"{label} unpacks to more than the limit of {most_bytes // 2**20:,} MB"
            )
        case repack.NOT_WRITTEN:
            raise OSError(errno.ENOSPC, f"no room to unpack {label}", tempfile.gettempdir())
        case repack.NO_LIBRARY:
            raise UnreadableError(
                f"{label} was not opened: install libarchive, which reads 7z, RAR and tar files"
            )
    raise UnreadableError(
        f"{label} is damaged, is protected by a password, or is packed in a way that cannot be read"
    )


def zip_entries(file: IO[bytes], label: str, limit: int) -> list[Entry]:
    """The members of a zip, which can be read for as long as ``file`` is open."""
    # Opening a zip loads its whole directory, which would take gigabytes for millions of members.
    directory_bytes = _END_RECORD_BYTES + limit * _DIRECTORY_BYTES_PER_FILE
    metered = _MeteredFile(file, directory_bytes, too_many_files(label, limit))
    try:
        archive = zipfile.ZipFile(metered)
    except InputError:
        raise
    except (OSError, *_DAMAGE) as error:
        raise UnreadableError(f"{label} is damaged, or is not an archive") from error
    metered.allowance = math.inf
    if len(archive.infolist()) > limit:
        raise too_many_files(label, limit)

    entries = []
    for member, name in zip(archive.infolist(), _member_names(archive.infolist()), strict=True):
        if len(name) > MAX_PATH:
            raise InputError(f"{label} has a path longer than the limit of {MAX_PATH:,} characters")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/.|[A-Za-z]:/", name):
            raise InputError(f"{label} is refused: its path {name!r} leads out of the archive")
        if parts and not any(map(_is_junk, parts)):
            path = "/".join([*parts, ""] if name.endswith("/") else parts)
            entries.append(Entry(path, member.file_size, (archive, member), obstacle_to(member)))
    return entries


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether the file's name fits a pattern such as ``test*.m``, in any letter case."""
    name = path.rpartition("/")[2].lower()
    return any(fnmatchcase(name, pattern.lower()) for pattern in patterns)


def too_many_files(label: str, limit: int) -> InputError:
    return InputError(f"{label} holds more than the limit of {limit:,} files")


class _MeteredFile:
    """A file that raises ``refusal`` when it is asked for more than ``allowance`` bytes in all."""

    def __init__(self, file: IO[bytes], allowance: float, refusal: InputError) -> None:
        self.allowance = allowance
        self._file = file
        self._refusal = refusal
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        self.allowance -= max(size, 0)
        if self.allowance < 0:
            raise self._refusal
        return self._file.read(size)


def _folder_entries(root: Path, limit: int, without: set[str]) -> list[Entry]:
    entries: list[Entry] = []
    folders = [("", str(root))]
    for prefix, folder in folders:
        try:
            with os.scandir(folder) as listing:
                items = [
                    item for item in listing if not (_is_junk(item.name) or item.path in without)
                ]
            if prefix and not items:
                entries.append(Entry(prefix, 0, folder))
            for item in items:
                path = prefix + _disk_name(item.name)
                if item.is_dir(follow_symlinks=False):
                    folders.append((f"{path}/", item.path))
                elif item.is_file(follow_symlinks=False):
                    entries.append(Entry(path, item.stat().st_size, item.path))
                else:
                    entries.append(Entry(path, 0, item.path, "is a link or a special file"))
        except OSError as error:
            if not prefix:
                raise
            entries.append(Entry(prefix[:-1], 0, folder, f"cannot be read: {error.strerror}"))
        if len(entries) + len(folders) > limit:
            raise too_many_files(str(root), limit)
    return sorted(entries, key=lambda entry: entry.path)


def _is_junk(name: str) -> bool:
    return name in JUNK or name.startswith("._")


def _disk_name(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def _member_names(members: Sequence[zipfile.ZipInfo]) -> list[str]:
    """The names as they were meant. ZipFile reads any that is not marked as UTF-8 as cp437."""
    names = [member.filename for member in members]
    legacy = {}
    for place, member in enumerate(members):
        if not (member.flag_bits & _UTF8_FLAG or member.filename.isascii()):
            raw = member.orig_filename.encode("cp437")
            try:
                names[place] = raw.decode()  # macOS and several LMSs do not mark their UTF-8
            except UnicodeDecodeError:
                legacy[place] = raw
    if legacy:
        sample = b"\n".join(legacy.values())
        encoding = "cp850" if _WESTERN_NAMES.fullmatch(sample) else guess_encoding([sample])
        for place, raw in legacy.items():
            names[place] = raw.decode(encoding, errors="backslashreplace")
    return [unicodedata.normalize("NFC", name.replace("\\", "/")) for name in names]


def obstacle_to(member: zipfile.ZipInfo) -> str:
    """Why the member is not read, as the rest of a sentence about it. Empty if it is read."""
    if stat.S_ISLNK(member.external_attr >> 16):
        return "is a link or a special file"
    if member.flag_bits & _ENCRYPTED_FLAG:
        return "is protected by a password"
    # ZipFile unpacks the other methods without any bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed with a method other than deflate"
    return ""
