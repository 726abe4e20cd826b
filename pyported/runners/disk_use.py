"""Measure a scratch folder, where the kernel does not limit its size."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pyported.runners import limits

_LEAST_BYTES = 4096  # for each name, so that their number is limited too
_BLOCK_BYTES = 512
_DELETED_MAPPING = re.compile(rb" (\d+) +(/tmp|/.*/scratch)/.* \(deleted\)$")


def is_too_full(scratch: Path, processes: Iterable[int] = ()) -> bool:
    """Whether the folder, and the deleted files that these processes keep, are past the limit."""
    total = 0
    for size in _sizes(scratch, processes):
        total += max(size, _LEAST_BYTES)
        if total > limits.DISK:
            return True
    return False


def _sizes(scratch: Path, processes: Iterable[int]) -> Iterator[int]:
    folders = [str(scratch)]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        yield entry.stat(follow_symlinks=False).st_blocks * _BLOCK_BYTES
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # a folder that cannot be read could hold anything
            yield limits.DISK + 1
    yield from _deleted_sizes(processes, scratch.stat().st_dev).values()


def _deleted_sizes(processes: Iterable[int], device: int) -> dict[int, int]:
    """By inode. The size of a file that is only mapped cannot be known, so it counts as large."""
    sizes: dict[int, int] = {}
    for process in processes:
        with suppress(OSError):
            for line in Path(f"/proc/{process}/maps").read_bytes().splitlines():
                if mapped := _DELETED_MAPPING.search(line):
                    sizes.setdefault(int(mapped[1]), limits.DISK // 2)
            for opened in Path(f"/proc/{process}/task").glob("*/fd/*"):
                with suppress(OSError):
                    status = opened.stat()
                    if status.st_dev == device and not status.st_nlink:
                        sizes[status.st_ino] = status.st_blocks * _BLOCK_BYTES
    return sizes
