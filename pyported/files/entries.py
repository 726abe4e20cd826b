"""List the files of a folder or a zip without reading them. Nothing is ever extracted to disk."""

import math
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO, NamedTuple

from pyported.errors import InputError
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
MAX_PATH = 1000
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

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        _, dot, ending = self.name.rpartition(".")
        return f".{ending.lower()}" if dot else ""

    def at(self, path: str) -> "Entry":
        """The same file under another path."""
        return Entry(path, self.size, self.origin, self.obstacle)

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
def open_entries(path: Path, limit: int, without: Iterable[Path] = ()) -> Iterator[list[Entry]]:
    """The files of a folder, of a zip, or the one file at ``path``."""
    if path.is_dir():
        yield _folder_entries(path.resolve(), limit, {str(other.resolve()) for other in without})
    elif not path.is_file():
        raise InputError(f"{path}: no such file or folder")
    elif path.suffix.lower() == ".zip":
        with path.open("rb") as file:
            yield zip_entries(file, str(path), limit)
    else:
        yield [Entry(_disk_name(path.name), path.stat().st_size, str(path))]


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
        raise UnreadableError(f"{label} is damaged, or is not a zip file") from error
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
            entries.append(Entry(path, member.file_size, (archive, member), _obstacle(member)))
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


def _obstacle(member: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return "is a link or a special file"
    if member.flag_bits & _ENCRYPTED_FLAG:
        return "is protected by a password"
    # ZipFile unpacks the other methods without any bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed with a method other than deflate"
    return ""
