"""The Landlock rules that show a server what bubblewrap would, where namespaces are forbidden."""

import os
import stat
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pyported.runners.box import Box
from pyported.runners.hidden import paths_to_hide
from pyported.runners.sandbox import DEVICES, SandboxRefused, visible_paths
from pyported.runners.warden import call_libc

_CREATE_RULESET, _ADD_RULE = 444, 445  # system calls
_ASK_VERSION = _PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_READ = _EXECUTE | _READ_FILE | _LIST
_WRITE = _READ_FILE | _WRITE_FILE | _TRUNCATE
_FILE_RIGHTS = _EXECUTE | _WRITE  # a rule on a file may hold no others
_FIRST_RIGHTS = 13  # versions 2 and 3 add one each: moving between folders, and truncating


@contextmanager
def ruleset(box: Box, software: Sequence[Path]) -> Iterator[int]:
    """A descriptor of rules that allow the system, ``software`` and ``box``, and nothing else."""
    known = (1 << _FIRST_RIGHTS + min(version() - 1, 2)) - 1
    rules = [*_readable(software), *((Path(device), _WRITE) for device in DEVICES)]
    rules += [(box.path, _READ), (box.path / "results", _WRITE), (box.scratch, ~_MAKE_DEVICES)]
    descriptor = _call(_CREATE_RULESET, struct.pack("Q", known), 8, 0)
    try:
        for path, rights in rules:
            with suppress(FileNotFoundError, PermissionError):  # it then stays forbidden
                _allow(descriptor, path, rights & known)
        yield descriptor
    finally:
        os.close(descriptor)


def version() -> int:
    return _call(_CREATE_RULESET, 0, 0, _ASK_VERSION)


def _readable(software: Sequence[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a path is hidden by allowing each of its neighbours."""
    shown = [path.resolve() for path in visible_paths(software)[0]]
    hidden = paths_to_hide(shown)
    holding_hidden = {parent for path in hidden for parent in path.parents}
    waiting = list(set(shown))
    while waiting:
        path = waiting.pop()
        if path in holding_hidden and path not in hidden:
            yield path, _LIST
            with os.scandir(path) as entries:
                waiting += [Path(entry) for entry in entries if not entry.is_symlink()]
        elif path not in hidden:
            yield path, _READ


def _allow(descriptor: int, path: Path, rights: int) -> None:
    opened = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    try:
        if not stat.S_ISDIR(os.fstat(opened).st_mode):
            rights &= _FILE_RIGHTS
        _call(_ADD_RULE, descriptor, _PATH_BENEATH, struct.pack("=Qi", rights, opened), 0)
    finally:
        os.close(opened)


def _call(*arguments: int | bytes) -> int:
    try:
        return call_libc("syscall", *arguments)
    except OSError as error:
        raise SandboxRefused(f"Landlock: {error.strerror}") from error
