"""Join a download to the class. Nobody leaves the class, and old work never replaces newer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from pyported.errors import InputError
from pyported.files.entries import ARCHIVES
from pyported.files.notebooks import source_text
from pyported.files.tree import CODE, DATA, Tree, is_code, is_private, read_attempts
from pyported.grade.class_store import EarlierWork, FileStore, Work
from pyported.grade.sources import digest
from pyported.lms.gradebook import Gradebook
from pyported.lms.model import HandIn, ordered_words
from pyported.report.class_results import file_names

_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d")
_MOST_PLACES = 100
_MOST_UNUSED = 20
_UNUSED_BYTES = 2**16


@dataclass(frozen=True)
class JoinedClass:
    works: list[Work]
    replaced: list[str]  # the stems of students whose work this download has replaced
    outdated: list[str]  # and of those for whom the class holds later work than this download


def read_work(hand_in: HandIn, source: str, files: FileStore) -> Work:
    """Store a hand-in's files. The Work has no stem until it joins the class."""
    remarks = list(hand_in.remarks)
    if len(hand_in.attempts) > 1:
        remarks.append(f"the last of {len(hand_in.attempts)} attempts")
    uploaded = (entry for attempt in reversed(hand_in.attempts) for entry in attempt if entry.name)
    places: dict[str, str] = {}
    for entry in sorted(uploaded, key=lambda entry: entry.suffix not in CODE | ARCHIVES)[
        :_MOST_PLACES
    ]:
        places.setdefault(entry.path, entry.listed_as or entry.path)
    work = Work(replace(hand_in, attempts=(), remarks=tuple(remarks)), "", source, places=places)
    try:
        tree, borrowed = read_attempts(hand_in.attempts, "the submission")
    except InputError as error:
        return replace(work, refusal=str(error))
    return replace(
        work,
        files={path: files.put(contents) for path, contents in tree.files.items()},
        problems=tree.problems,
        ignored=tree.ignored,
        unused={path: files.put(contents) for path, contents in _unused_texts(tree)},
        saved={
            path: entry.saved
            for path, entry in tree.entries.items()
            if is_code(path) and entry.saved
        },
        borrowed=tuple(borrowed),
    )


def _unused_texts(tree: Tree) -> Iterator[tuple[str, bytes]]:
    """Ignored files that may be misnamed code, for a person to see if they hold up the grade."""
    entries = [tree.entries[path] for path in tree.ignored if path in tree.entries]
    small = (each for each in entries if each.size <= _UNUSED_BYTES and not is_private(each.path))
    for entry in islice((each for each in small if each.suffix not in DATA), _MOST_UNUSED):
        with suppress(InputError):
            if b"\0" not in (contents := entry.read()):
                yield entry.path, contents


def join(
    works: Sequence[Work], batch: Sequence[Work], files: FileStore, book: Gradebook | None
) -> JoinedClass:
    """The class with a batch in it, in the order of the names."""
    remaining = dict(enumerate(works))
    joined, newcomers, replaced, outdated = [], [], [], []
    same_students = list(_same_students(works, batch, book))
    for new, places in zip(batch, same_students, strict=True):
        places = [place for place in places if place in remaining]
        if not places:
            newcomers.append(new)
            continue
        # Several submissions may share an id.
        old = remaining.pop(min(places, key=lambda at: works[at].hand_in.name != new.hand_in.name))
        if _is_same_work(old, new, files):
            joined.append(_in_place_of(old, new))
        elif _is_outdated(old, new, files):
            joined.append(old)
            outdated.append(old.stem)
        else:
            mended = new.source == old.source and Path(new.source).is_dir()
            earlier = EarlierWork(
                old.source, _code(old, files), old.complete, answered(old), mended
            )
            joined.append(replace(_in_place_of(old, new), earlier=(*old.earlier, earlier)))
            replaced.append(old.stem)
    # The batch has all that there is under each of its ids, so a mended duplicate goes.
    ids = {(new.hand_in.layout, new.hand_in.id) for new in batch}
    joined += [w for w in remaining.values() if (w.hand_in.layout, w.hand_in.id) not in ids]
    people = [(new.hand_in.name, new.hand_in.id) for new in newcomers]
    stems = file_names(people, taken=[work.stem for work in joined])
    joined += [replace(new, stem=stem) for new, stem in zip(newcomers, stems, strict=True)]
    return JoinedClass(in_order(joined), replaced, outdated)


def in_order(works: Iterable[Work]) -> list[Work]:
    """By name, whether it is written "Doe, Jane" or "doejane"."""
    return sorted(
        works,
        key=lambda work: ("".join(ordered_words(work.hand_in.name)), work.hand_in.id, work.stem),
    )


def answered(work: Work) -> tuple[str, ...]:
    """The functions that were found in the work."""
    parts = work.result.parts if work.result else ()
    return tuple({part.function: None for part in parts if part.status != "missing"})


def with_history(work: Work) -> Work:
    """Graded work, with a word on what it replaced from another download.

    A student who hands in again only the file that they changed must not lose the rest unseen.
    """
    others = [earlier for earlier in work.earlier if not earlier.mended]
    if not others:
        return work
    name = Path(others[-1].source).name or "another download"
    lost = [function for function in others[-1].answered if function not in answered(work)]
    if lost and work.result and not work.doubts:
        return replace(
            work, doubts=(f"it lacks {', '.join(lost)}, which earlier work in {name} had",)
        )
    return replace(work, remarks=(*work.remarks, f"it replaces earlier work in {name}"))


def _same_students(
    works: Sequence[Work], batch: Sequence[Work], book: Gradebook | None
) -> Iterator[list[int]]:
    """For each work of the batch, the places in the class of that student's."""
    by_id, by_mark = defaultdict(list), defaultdict(list)
    for place, (work, marks) in enumerate(zip(works, _marks(works, book), strict=True)):
        by_id[work.hand_in.layout, work.hand_in.id].append(place)
        for mark in marks:
            by_mark[mark].append(place)
    for new, marks in zip(batch, _marks(batch, book), strict=True):
        layout = new.hand_in.layout
        places = {place for mark in marks for place in by_mark.get(mark, ())}
        # Between layouts, an equal id means one student only if a person chose it for a folder.
        elsewhere = [
            place
            for place in places
            if works[place].hand_in.layout != layout
            and "folders" in (works[place].hand_in.layout, layout)
        ]
        yield by_id.get((layout, new.hand_in.id)) or (elsewhere if len(elsewhere) == 1 else [])


def _marks(works: Sequence[Work], book: Gradebook | None) -> list[set[str | int]]:
    """What each student is known by: ids and keys, and their row of the gradebook."""
    hand_ins = [work.hand_in for work in works]
    marks: list[set[str | int]] = [
        {key.casefold() for key in (each.id, *each.keys)} for each in hand_ins
    ]
    for own, match in zip(marks, book.match(hand_ins) if book else (), strict=False):
        if match.sure and len(match.members) == 1:
            own.add(match.members[0].row)
    return marks


def _in_place_of(old: Work, new: Work) -> Work:
    """A student whom the LMS knows keeps their id when their work comes in a plain folder."""
    hand_in = new.hand_in
    if hand_in.layout == "folders" != old.hand_in.layout:
        hand_in = replace(
            old.hand_in, remarks=hand_in.remarks, doubts=hand_in.doubts, upload_order=()
        )
    elif hand_in.id != old.hand_in.id:
        hand_in = replace(hand_in, keys=(*hand_in.keys, old.hand_in.id))
    elif hand_in.layout == old.hand_in.layout:
        former = (key for key in old.hand_in.keys if key not in hand_in.keys)
        hand_in = replace(hand_in, keys=(*hand_in.keys, *former))
    return replace(new, hand_in=hand_in, stem=old.stem, earlier=old.earlier)


def _is_same_work(old: Work, new: Work, files: FileStore) -> bool:
    if not old.complete:
        return _code(old, files).items() <= _code(new, files).items()
    return (old.files, old.problems, old.refusal) == (new.files, new.problems, new.refusal)


def _is_outdated(old: Work, new: Work, files: FileStore) -> bool:
    """Whether ``new`` is from before the class's work, as when the first download is run again."""
    if new.source == old.source:
        return False
    times = old.hand_in.submitted, new.hand_in.submitted
    if times[0] != times[1] and all(map(_ISO_TIME.fullmatch, times)):
        return times[1] < times[0]
    code = _code(new, files)
    return any(
        earlier.code == code if earlier.complete else _is_within(earlier.code.items(), code)
        for earlier in old.earlier
    )


def _is_within(known: Iterable[tuple[str, str]], code: dict[str, str]) -> bool:
    return all(code.get(path) == text for path, text in known) and (bool(known) or not code)


def _code(work: Work, files: FileStore) -> dict[str, str]:
    """A digest of each code file that is not lost, as a student's page shows it."""
    code = {}
    for path in filter(is_code, work.files):
        with suppress(InputError):
            text = source_text(path if work.complete else "", files.get(work.files[path]))
            code[path] = digest({}, text.rstrip())[:16]
    return code
