"""Grade the Python answers in a folder of git repositories, with their earlier drafts.

    python -m benchmarks.course_python CORPUS [--list]

Only ``.py`` files and notebooks are read, and they run only in the sandbox. Each distinct
behaviour of a function counts once a repository.
"""

import argparse
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from benchmarks.course import git, outcome
from pyported.check import Checker, Submission
from pyported.course import BUILT_IN, open_assignment
from pyported.course.detection import exercises_answered
from pyported.runners import Runner


@cache
def blob(repository, name):
    """Empty if the clone lacks it."""
    return git(repository, "cat-file", "--batch", stdin=name.encode()).partition(b"\n")[2]


def drafts(repository):
    """Newest first: whether it is final, its files, and the exercises that it changes."""
    seen = set()
    for age, commit in enumerate(git(repository, "rev-list", "HEAD").decode().split()):
        listing = git(repository, "ls-tree", "-rz", commit).decode(errors="replace")
        entries = (entry.split("\t", 1) for entry in listing.split("\0"))
        blobs = {e[1]: e[0].split()[2] for e in entries if e[-1].endswith((".py", ".ipynb"))}
        files = {path: blob(repository, name) for path, name in blobs.items()}
        changed = {Path(path).parent for path, name in blobs.items() if name not in seen}
        seen.update(blobs.values())
        new = Submission({path: files[path] for path in files if Path(path).parent in changed})
        yield age == 0, commit, Submission(files), exercises_answered(new)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    graded = {}
    with Runner() as runner:
        checkers = {name: Checker(open_assignment(name), runner) for name in BUILT_IN}
        for repository in sorted(path.parent for path in options.corpus.glob("*/.git")):
            for final, commit, submission, exercises in drafts(repository):
                for exercise in exercises:
                    functions = defaultdict(list)
                    for part in checkers[exercise].check(submission).parts:
                        if part.status != "missing":
                            functions[part.function].append(part)
                    for name, parts in functions.items():
                        behaviour = tuple((part.status, part.behaviour) for part in parts)
                        key = repository.name, exercise, name, behaviour
                        graded.setdefault(key, (final, commit, parts))
    for (repository, *_), (final, commit, parts) in graded.items() if options.list else ():
        for part in [part for part in parts if part.counterexample][:1]:
            cause = part.mistake.id if part.mistake else part.message
            print(repository, "final" if final else commit[:8], part.file, part.function, cause)
    print(f"{len({key[0] for key in graded})} repositories\n")
    print("| Functions | Final versions | Earlier drafts |\n|---|---|---|")
    counts = Counter((outcome(parts), final) for final, _, parts in graded.values())
    for name in sorted({name for name, _ in counts}):
        print(f"| {name} | {counts[name, True]} | {counts[name, False]} |")


if __name__ == "__main__":
    main()
