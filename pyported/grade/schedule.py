"""Have each student's work graded unless its result is stored, and review the result."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pyported.errors import InputError, RunnerError
from pyported.files.tree import Tree
from pyported.grade.batches import with_history
from pyported.grade.class_store import FileStore, Work
from pyported.grade.pool import WorkerPool
from pyported.grade.review import doubts_about
from pyported.grade.sources import digest
from pyported.grade.store import ResultStore
from pyported.grade.worker import Reply
from pyported.results import Result

_SEED_SAMPLE = 20
_SEED_HEX_DIGITS = 12


def class_seed(works: Iterable[Work], files: FileStore) -> int:
    """A seed drawn from the work itself: no student can know it, and every rerun finds it again."""
    sample = ""
    for work in islice((work for work in works if not work.refusal), _SEED_SAMPLE):
        sample = digest(files.tree(work).files, sample)
    return int(digest({}, sample)[:_SEED_HEX_DIGITS], 16)


def grade_all(
    works: Sequence[Work],
    files: FileStore,
    pool: WorkerPool,
    store: ResultStore,
    salt: str,
    afresh: Container[str] = (),
) -> Iterator[tuple[Work, bool]]:
    """Yield each work with its result as it finishes, and whether that is from an earlier run.

    Only the files being graded are held in memory. ``salt`` is a digest of all else that a result
    depends on, and is part of the store's keys. The stems in ``afresh`` reuse no result.
    """
    waiting: dict[str, list[tuple[Work, Tree]]] = {}  # identical work is graded once
    graded_now = set()

    def settle(replies: Iterable[tuple[str, Reply]]) -> Iterator[tuple[Work, bool]]:
        for key, reply in replies:
            if isinstance(reply, Result):
                store.put(key, reply, pool.files_read)
            for work, tree in waiting.pop(key):
                yield _review(work, tree, reply), False

    for work in works:
        try:
            tree = files.tree(work)
        except InputError as error:
            yield _review(work, Tree({}), error), False
            continue
        key = digest(tree.files, salt)
        if key in waiting:
            waiting[key].append((work, tree))
        elif work.stem not in afresh and (result := store.get(key)):
            yield _review(work, tree, result), key not in graded_now
        else:
            graded_now.add(key)
            waiting[key] = [(work, tree)]
            yield from settle(pool.submit(key, tree.files))
    yield from settle(pool.drain())


def _review(work: Work, tree: Tree, reply: Reply) -> Work:
    remarks = list(work.hand_in.remarks)
    if isinstance(reply, RunnerError):
        doubts = [f"pyported failed on it, so nothing is scored; run it again ({reply})"]
    elif not isinstance(reply, Result):
        doubts = [*tree.problems, str(reply)]
    else:
        doubts = doubts_about(reply, tree)
        remarks += [problem for problem in tree.problems if problem not in doubts]
        remarks += [
            f"{path} is from an earlier attempt" for path in work.borrowed if path in reply.files
        ]
    return with_history(
        replace(
            work,
            result=reply if isinstance(reply, Result) else None,
            doubts=(*work.hand_in.doubts, *doubts),
            remarks=tuple(remarks),
        )
    )
