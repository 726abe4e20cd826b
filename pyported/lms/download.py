"""Recognise a class's download and say whose each file is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pyported.errors import ArgumentError, InputError
from pyported.files.entries import ARCHIVES, Entry, open_entries
from pyported.files.tree import CODE, MB
from pyported.lms import blackboard, brightspace, canvas, folders, gradescope, moodle
from pyported.lms.model import Download, HandIn, Lms

MAX_FILES = 1_000_000
MAX_UNPACKED_BYTES = 16_384 * MB
MAX_WRAPPERS = 4

# The more particular a layout's names, the earlier it stands.
SYSTEMS: dict[str, Lms] = {
    "gradescope": gradescope,
    "moodle": moodle,
    "brightspace": brightspace,
    "blackboard": blackboard,
    "canvas": canvas,
    "folders": folders,
}

_EXERCISE = re.compile(r"(.*[-_ ])?(ex|week ?)\d\d?", re.IGNORECASE)


def require_known(lms: str | None) -> None:
    """Raise ArgumentError unless ``lms`` is None or a key of SYSTEMS."""
    if lms and lms not in SYSTEMS:
        raise ArgumentError(f"lms must be one of {', '.join(SYSTEMS)}, not {lms!r}")


@contextmanager
def open_download(
    source: Path, *, lms: str | None = None, without: Sequence[Path] = ()
) -> Iterator[tuple[Lms, Download]]:
    """Give the download's LMS and its hand-ins, whose files can be read inside the ``with`` block.

    ``lms`` is a key of SYSTEMS, if the layout is known. Paths in ``without`` are passed over.
    """
    require_known(lms)
    if source.is_file() and source.suffix.lower() not in ARCHIVES:
        raise InputError(f"{source} is neither a folder nor an archive")
    with open_entries(source, MAX_FILES, without, MAX_UNPACKED_BYTES) as entries:
        systems = [SYSTEMS[lms]] if lms else list(SYSTEMS.values())
        try:
            system, download = _recognise(entries, systems)
        except InputError as error:
            raise InputError(f"{source}: {error}") from error
        if not download.hand_ins:
            raise InputError(
                f"found no submissions in {source}: expected an LMS download, or a folder or zip "
                "for each student. For one student's files, use `pyported check`"
            )
        layout = layout_of(system)
        hand_ins = [replace(each, layout=layout) for each in _doubt_shared_ids(download.hand_ins)]
        hand_ins.sort(key=lambda hand_in: (hand_in.name.casefold(), hand_in.id))
        yield system, Download(hand_ins, [entry for entry in download.unattributed if entry.name])


def layout_of(system: Lms) -> str:
    return next(layout for layout, each in SYSTEMS.items() if each is system)


def _recognise(entries: Sequence[Entry], systems: Sequence[Lms]) -> tuple[Lms, Download]:
    """Look inside wrapper folders for a level at which some LMS accounts for most names."""
    plain = folders.collect(entries) if folders in systems else Download([], [])
    outside: list[Entry] = []
    for _ in range(MAX_WRAPPERS):
        for system in systems:
            found = system.collect(entries)
            if system is not folders and _accounts_for_most(found):
                return system, replace(found, unattributed=[*outside, *found.unattributed])
            if system is folders and _is_a_class(found):
                plain = replace(found, unattributed=[*outside, *found.unattributed])
        inside = [entry for entry in entries if "/" in entry.path]
        loose = [entry for entry in entries if "/" not in entry.path]
        if len({entry.path.partition("/")[0] for entry in entries if _may_be_work(entry)}) != 1:
            break
        outside += loose
        entries = [e.at(path) for e in inside if (path := e.path.partition("/")[2])]
    return folders, plain


def _accounts_for_most(download: Download) -> bool:
    strays = {
        entry.path.partition("/")[0] for entry in download.unattributed if _may_be_work(entry)
    }
    return len(download.hand_ins) >= max(1, len(strays))


def _is_a_class(download: Download) -> bool:
    """Whether the folders are students, not the exercises of one student."""
    exercises = {_EXERCISE.sub(r"\1", hand_in.id) for hand_in in download.hand_ins}
    code = sum(entry.suffix in CODE for entry in download.unattributed)
    return len(exercises) > max(1, code)


def _may_be_work(entry: Entry) -> bool:
    return "/" in entry.path or entry.suffix in ARCHIVES


def _doubt_shared_ids(hand_ins: Sequence[HandIn]) -> Iterator[HandIn]:
    counts = Counter(hand_in.id for hand_in in hand_ins)
    for hand_in in hand_ins:
        if counts[hand_in.id] > 1:
            doubt = f"{counts[hand_in.id]} submissions have the id {hand_in.id}"
            yield replace(hand_in, doubts=(*hand_in.doubts, doubt))
        else:
            yield hand_in
