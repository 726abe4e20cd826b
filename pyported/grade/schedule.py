"""Read each hand-in, have it graded unless its result is stored, and review the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pyported.errors import InputError, RunnerError
from pyported.files.tree import Tree, read_attempts
from pyported.grade.pool import WorkerPool
from pyported.grade.review import doubts_about, lacks_package
from pyported.grade.sources import digest
from pyported.grade.store import ResultStore
from pyported.grade.worker import Reply
from pyported.lms.model import HandIn
from pyported.results import Result

_SEED_SAMPLE = 20
_SEED_HEX_DIGITS = 12


@dataclass(frozen=True)
class Reviewed:
    """One hand-in's result, with the reasons why a person has to look at it."""

    place: int  # in the list of hand-ins
    tree: Tree
    result: Result | None
    doubts: tuple[str, ...]
    remarks: tuple[str, ...] = ()
    reused: bool = False


def class_seed(hand_ins: Sequence[HandIn]) -> int:
    """A seed drawn from the work itself: no student can know it, and every rerun finds it again."""
    sample = ""
    for tree in islice(_readable(hand_ins), _SEED_SAMPLE):
        sample = digest(tree.files, sample)
    return int(digest({}, sample)[:_SEED_HEX_DIGITS], 16)


def grade_all(
    hand_ins: Sequence[HandIn], pool: WorkerPool, store: ResultStore, salt: str
) -> Iterator[Reviewed]:
    """Yield each hand-in as it finishes. Only the files being graded are held in memory.

    ``salt`` is a digest of all else that a result depends on, and is part of the store's keys.
    """
    waiting: dict[str, list[tuple[int, Tree, list[str]]]] = {}  # identical work is graded once
    graded_now = set()

    def settle(replies: Iterable[tuple[str, Reply]]) -> Iterator[Reviewed]:
        for key, reply in replies:
            if isinstance(reply, Result) and not lacks_package(reply):
                store.put(key, reply)
            for place, tree, borrowed in waiting.pop(key):
                yield _review(place, hand_ins[place], tree, borrowed, reply, reused=False)

    for place, hand_in in enumerate(hand_ins):
        try:
            tree, borrowed = read_attempts(hand_in.attempts, "the submission")
        except InputError as error:
            yield _review(place, hand_in, Tree({}), [], error, reused=False)
            continue
        key = digest(tree.files, salt)
        if key in waiting:
            waiting[key].append((place, tree, borrowed))
        elif result := store.get(key):
            yield _review(place, hand_in, tree, borrowed, result, reused=key not in graded_now)
        else:
            graded_now.add(key)
            waiting[key] = [(place, tree, borrowed)]
            yield from settle(pool.submit(key, tree.files))
    yield from settle(pool.drain())


def _review(
    place: int, hand_in: HandIn, tree: Tree, borrowed: list[str], reply: Reply, *, reused: bool
) -> Reviewed:
    remarks = list(hand_in.remarks)
    if len(hand_in.attempts) > 1:
        remarks.append(f"the last of {len(hand_in.attempts)} attempts")
    if isinstance(reply, RunnerError):
        doubts = [f"pyported failed, through no fault of the student; run it again ({reply})"]
    elif not isinstance(reply, Result):
        doubts = [*tree.problems, str(reply)]
    else:
        doubts = doubts_about(reply, tree)
        remarks += [problem for problem in tree.problems if problem not in doubts]
        remarks += [
            f"{path} is from an earlier attempt" for path in borrowed if path in reply.files
        ]
    result = reply if isinstance(reply, Result) else None
    return Reviewed(place, tree, result, (*hand_in.doubts, *doubts), tuple(remarks), reused)


def _readable(hand_ins: Sequence[HandIn]) -> Iterator[Tree]:
    for hand_in in hand_ins:
        try:
            yield read_attempts(hand_in.attempts, hand_in.name)[0]
        except InputError:
            continue
