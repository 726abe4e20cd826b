"""How many wrong answers get a repair, a cause or a condition, and at what cost.

    python -m benchmarks.repair live DATA.zip [TASK...] [--every N] [--show]
    python -m benchmarks.repair history GIT_FOLDER... [--every N] [--show]

`live` takes the wrong attempts of benchmarks.live_class. `history` takes every version of a course
function in these repositories that loses points, among the files that it was committed with, and
grades it with no listed mistakes. An answer counts in the worst column of its failing parts.
"""

import argparse
import subprocess
import tempfile
import time
import zipfile
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.live_class import TASKS, write_task
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.check import Checker, Submission
from pyported.course import BUILT_IN, open_assignment
from pyported.results import NoteKind
from pyported.runners import Runner

WAYS = ["repair", "cause", "condition", "unwritten", "nothing"]


def sandbox_seconds():
    """The CPU time of this process's sandboxes, with all that has been waited for."""
    own = psutil.Process()
    running = sum(sum(each.cpu_times()[:4]) for each in own.children(recursive=True))
    return running + sum(own.cpu_times()[2:4])


def way(part):
    kinds = {note.kind for note in part.notes}
    has_cause = part.mistake or kinds & {NoteKind.CAUSE, NoteKind.SIGNATURE}
    is_unwritten = part.status in ("missing", "not_attempted")
    found = part.repair, has_cause, NoteKind.CONDITION in kinds, is_unwritten, True
    return next(name for name, has in zip(WAYS, found, strict=True) if has)


class TimedChecker(Checker):
    """Adds up the CPU time of explaining alone."""

    seconds = 0.0

    def _explained(self, verdicts, failed):
        before, start = sandbox_seconds(), time.process_time()
        explained = super()._explained(verdicts, failed)
        self.seconds += time.process_time() - start
        spent = sandbox_seconds() - before
        # The count is lost with a sandbox that was killed, so its time limit is charged.
        self.seconds += spent if spent > -0.05 else self.assignment.functions[0].seconds
        return explained


def tally(label, failed, show):
    """Count one answer, given the parts that it fails."""
    for part in failed if show else ():
        print(label, part.name, way(part), part.message, sep=" | ")
        if part.repair:
            print(f"  - {part.repair.before}\n  + {part.repair.after}")
        for note in part.notes:
            print(f"  {note.message}")
    return Counter([max(map(way, failed), key=WAYS.index), "wrong"] if failed else [])


def live(args, runner):
    with zipfile.ZipFile(args.sources[0]) as data, tempfile.TemporaryDirectory() as scratch:
        for task in args.sources[1:] or TASKS:
            work = Path(scratch, task)
            write_task(data, task, args.every, work)
            solutions = work / "solutions"
            draft_assignment(
                runner, DraftRequest(solutions, work / "hw", [solutions / "driver.py"])
            )
            drafted = open_assignment(work / "hw")
            # An endless answer takes all its time to grade, and the search does not depend on it.
            brief = replace(drafted, functions=[replace(f, seconds=1) for f in drafted.functions])
            checker, counts = TimedChecker(brief, runner, explains=True), Counter()
            for path in sorted(work.glob("class/wrong-*/answer.py")):
                parts = checker.check(Submission({path.name: path.read_bytes()})).parts
                failed = [part for part in parts if part.status != "pass"]
                counts += tally(path.parent.name, failed, args.show)
            yield f"task {task}", counts, checker.seconds


def folders(repositories):
    """For each folder of each commit, oldest first: its repository, and its `.m` files' hashes."""
    for repository in repositories:
        git = ["git", "-C", repository]
        for commit in subprocess.check_output([*git, "rev-list", "--all", "--reverse"]).split():
            listing = subprocess.check_output([*git, "ls-tree", "-rz", commit])
            found = defaultdict(dict)
            for entry in listing.decode(errors="replace").split("\0"):
                details, _, path = entry.partition("\t")
                if path.endswith(".m") and not Path(path).name.startswith("submit"):
                    found[Path(path).parent][Path(path).name] = details.split()[2]
            yield from ((git, hashes) for hashes in found.values())


def history(args, runner):
    checkers, counts, seen = {}, Counter(), set()
    for assignment in map(open_assignment, BUILT_IN):
        functions = [replace(function, mistakes=()) for function in assignment.functions]
        names = frozenset(f"{function.name}.m" for function in functions)
        checkers[names] = TimedChecker(
            replace(assignment, functions=functions), runner, explains=True
        )
    seconds = 0
    for git, hashes in islice(folders(args.sources), 0, None, args.every):
        names = max(checkers, key=lambda names: len(names & hashes.keys()) / len(names))
        new = {name for name in names & hashes.keys() if (names, hashes[name]) not in seen}
        seen.update((names, hashes[name]) for name in new)
        if not new:
            continue
        shown = {name: [*git, "cat-file", "blob", blob] for name, blob in hashes.items()}
        files = {name: subprocess.check_output(command) for name, command in shown.items()}
        checker = checkers[names]
        checker.seconds = 0
        parts = checker.check(Submission(files)).parts
        wrong = [part for part in parts if part.status in ("fail", "error", "timeout")]
        for name in sorted(new):
            failed = [part for part in wrong if f"{part.function}.m" == name]
            counts += tally(hashes[name][:8], failed, args.show)
        seconds += checker.seconds
    yield "ex1..ex8", counts, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["live", "history"])
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth answer")
    parser.add_argument("--show", action="store_true", help="print each explanation")
    args = parser.parse_args()
    columns = ["Answers", "Wrong", *map(str.capitalize, WAYS), "Mean CPU"]
    print("|", " | ".join(columns), "|")
    print("|---" * len(columns) + "|")
    with Runner() as runner:
        for label, counts, seconds in (live if args.kind == "live" else history)(args, runner):
            mean = f"{seconds / max(counts['wrong'], 1):.2f} s"
            row = [label, counts["wrong"], *(counts[each] for each in WAYS), mean]
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
