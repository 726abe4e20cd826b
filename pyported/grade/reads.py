"""Note the files that an assignment's own code reads or imports, wherever they are."""

import hashlib
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import Any, TypeAlias

import pyported

# Paths as the code gave them, each with the digest that it had then.
FilesRead: TypeAlias = frozenset[tuple[str, str]]

_EVENTS = frozenset({"open", "os.listdir", "os.scandir"})


class ReadLog:
    """Listens for the rest of this process's life, as an audit hook cannot be removed."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}
        folders = [sysconfig.get_path("stdlib"), Path(pyported.__file__).parent]
        folders += [*site.getsitepackages(), site.getusersitepackages()]
        self._installed = tuple(f"{folder}{os.sep}" for folder in folders)
        sys.addaudithook(self._hear)

    def files(self) -> FilesRead:
        return frozenset(self._digests.items())

    def note(self, path: str) -> None:
        if path not in self._digests:
            self._digests[path] = ""  # we hear our own reading too
            self._digests[path] = _digest(path)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(arguments[0], int):
            return
        caller = sys._getframe(1)
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
            return
        if event != "open" and caller.f_code.co_filename.startswith("<frozen importlib"):
            return  # an import lists every folder on the path
        path = os.fsdecode(arguments[0] or ".")
        if not path.startswith(self._installed) and self._has_assignments_code(caller):
            is_bytecode = Path(path).parent.name == "__pycache__"
            self.note(importlib.util.source_from_cache(path) if is_bytecode else path)

    def _has_assignments_code(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code.co_filename.startswith((*self._installed, "<")):
            frame = frame.f_back
        return frame is not None


def are_unchanged(files: Iterable[tuple[str, str]]) -> bool:
    return all(_digest(path) == digest for path, digest in files)


def _digest(name: str) -> str:
    """A digest of a file's contents or of a folder's names. Empty if there is neither."""
    path = Path(name)
    try:
        if path.is_dir():
            names = sorted({entry.name for entry in path.iterdir()} - {"__pycache__"})
            return hashlib.sha256(ascii(names).encode()).hexdigest()
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return ""
