"""The class that an output folder holds: each student's work, and the grader's choices so far.

Late batches, overrides and appeals all start from it, so none of them needs an earlier download.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from pyported.errors import InputError
from pyported.files.output_folder import PRIVATE, Journal, OutputFolder
from pyported.files.tree import Tree, Withheld
from pyported.lms.model import HandIn
from pyported.results import Result, from_json

FORMAT = 2  # it only adds a checksum to format 1
_FILE = f"{PRIVATE}/class.json"
_DIGEST_LENGTH = 32

Record = TypeVar("Record")


@dataclass(frozen=True)
class EarlierWork:
    """Work of a student's that other work has replaced."""

    source: str
    code: Mapping[str, str]  # a digest of each code file's text, by path
    complete: bool
    answered: tuple[str, ...]  # the functions that were found in it
    mended: bool = False  # it was changed in its own folder, and so by the grader


@dataclass(frozen=True)
class Work:
    """What one student handed in last, and how it went."""

    hand_in: HandIn  # without its attempts
    stem: str  # of this student's files in the output folder
    source: str  # the download that it came in
    files: Mapping[str, str] = field(default_factory=dict)  # keys of the FileStore, by path
    problems: tuple[str, ...] = ()  # as in a Tree
    ignored: tuple[str, ...] = ()
    unused: Mapping[str, str] = field(default_factory=dict)  # small ignored files, for the page
    places: Mapping[str, str] = field(default_factory=dict)  # the download's name for each file
    saved: Mapping[str, str] = field(default_factory=dict)  # the date of each code file
    refusal: str = ""  # why none of it could be read
    borrowed: tuple[str, ...] = ()  # the paths that are from earlier attempts
    complete: bool = True  # False if only the code on a page of release 0.1.0 is known
    earlier: tuple[EarlierWork, ...] = ()  # oldest first
    result: Result | None = None
    doubts: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class GradebookChoice:
    """An export, and how to fill it in."""

    name: str
    export: str  # its key in the FileStore
    column: str | None = None
    out_of: float | None = None
    replace: bool = False  # the grades that are already in the column

    @property
    def output(self) -> str:
        return f"gradebook{Path(self.name).suffix or '.csv'}"


@dataclass(frozen=True)
class StoredClass:
    assignment: str = ""
    functions: tuple[str, ...] = ()
    works: tuple[Work, ...] = ()
    strict: bool = False
    gradebook: GradebookChoice | None = None
    layouts: Mapping[str, str] = field(default_factory=dict)  # of each download, by its path
    unattributed: Mapping[str, list[str]] = field(default_factory=dict)  # by download
    inputs: tuple[str, ...] = ()  # the paths of all downloads and exports
    # For each row of overrides.csv, how often its student's work had been replaced before it.
    decided: Mapping[str, int] = field(default_factory=dict)


class FileStore:
    """The contents of files, each kept once however many students handed it in."""

    def __init__(self, folder: Path) -> None:
        self._journal = Journal(folder / "files.jsonl")
        self._places: dict[str, int] = {}

    def __enter__(self) -> Self:
        for place, record in self._journal.records():
            match record:
                case {"key": str(key), "packed": str()}:
                    self._places[key] = place
        return self

    def __exit__(self, *_: object) -> None:
        self._journal.close()

    def put(self, contents: bytes) -> str:
        """Keep the contents, and return their key."""
        withheld = isinstance(contents, Withheld)
        key = hashlib.sha256(contents).hexdigest()[:_DIGEST_LENGTH] + "-withheld" * withheld
        if key not in self._places:
            packed = base64.b64encode(zlib.compress(contents, 1)).decode()
            self._places[key] = self._journal.append({"key": key, "packed": packed})
        return key

    def get(self, key: str) -> bytes:
        """Raises InputError if the contents are lost."""
        try:
            contents = zlib.decompress(
                base64.b64decode(self._journal.at(self._places[key])["packed"])
            )
        except (KeyError, ValueError, zlib.error) as error:
            raise InputError(
                f"{self._journal.path} is damaged: delete it, and grade the download and the "
                "gradebook again"
            ) from error
        return Withheld(contents) if key.endswith("-withheld") else contents

    def tree(self, work: Work) -> Tree:
        """Raises InputError if the work could not be read, or is lost."""
        if work.refusal:
            raise InputError(work.refusal)
        files = {path: self.get(key) for path, key in work.files.items()}
        return Tree(files, work.problems, work.ignored)


def load_class(folder: OutputFolder) -> StoredClass | None:
    """None if the folder has no such record. Raises InputError if it cannot be understood."""
    path = folder.path / _FILE
    if not path.exists():
        return None
    try:
        document = json.loads(path.read_bytes())
        number = document.pop("format")
        if number > FORMAT:
            raise InputError(f"{path} has a later format: upgrade pyported")
        if number != 1 and document.pop("checksum") != _checksum(json.dumps(document)):
            raise ValueError("its checksum is wrong")
        book = document["gradebook"]
        return _record(
            StoredClass,
            document,
            works=tuple(map(_work, document["works"])),
            gradebook=book and GradebookChoice(**book),
        )
    except InputError:
        raise
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: grade the class into a new folder") from error


def save_class(folder: OutputFolder, stored: StoredClass) -> None:
    text = json.dumps(vars(stored), default=vars)
    header = f'"format": {FORMAT}, "checksum": "{_checksum(text)}", '
    folder.write(_FILE, "{" + header + text.removeprefix("{"))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


def _work(document: dict[str, Any]) -> Work:
    return _record(
        Work,
        document,
        hand_in=_record(HandIn, document["hand_in"]),
        earlier=tuple(_record(EarlierWork, each) for each in document["earlier"]),
        result=document["result"] and from_json(document["result"]),
    )


def _record(kind: type[Record], document: dict[str, Any], **nested: object) -> Record:
    plain = {
        name: tuple(each) if isinstance(each, list) else each for name, each in document.items()
    }
    return kind(**plain | nested)
