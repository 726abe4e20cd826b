"""How many wrong answers get a repair, a cause or a condition, and at what cost.

    python -m benchmarks.repair live DATA.zip [TASK...] [--every N] [--show]
    python -m benchmarks.repair history GIT_FOLDER... [--every N] [--show]

`live` takes the wrong attempts of benchmarks.live_class. `history` takes every version of a course
function in these repositories that loses points, and grades it with no listed mistakes.
An answer counts as explained in a way only if all its failing parts are.
"""

import argparse
import subprocess
import tempfile
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.live_class import TASKS, write_task
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.check import Checker, Submission
from pyported.course import BUILT_IN, open_assignment
from pyported.results import NoteKind
from pyported.runners import Runner

WAYS = ["repair", "cause", "condition", "unwritten", "nothing"]


def cpu_seconds():
    """That of this process, its sandboxes and all that they have waited for."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True)))


def way(part):
    kinds = {note.kind for note in part.notes}
    has_cause = part.mistake or kinds & {NoteKind.CAUSE, NoteKind.SIGNATURE}
    is_unwritten = part.status in ("missing", "not_attempted")
    found = part.repair, has_cause, NoteKind.CONDITION in kinds, is_unwritten, True
    return next(name for name, has in zip(WAYS, found, strict=True) if has)


def tally(checker, answers, counted, show):
    """Grade each answer. The seconds are those of grading the wrong ones, search included."""
    counts = Counter()
    for label, files in answers:
        started = cpu_seconds()
        failed = [part for part in checker.check(Submission(files)).parts if part.status in counted]
        kinds = {note.kind for part in failed for note in part.notes}
        if "missing" not in counted and NoteKind.SIGNATURE in kinds:
            continue  # another exercise's function of the same name
        if failed:
            counts.update({max(map(way, failed), key=WAYS.index): 1, "wrong": 1})
            counts["seconds"] += cpu_seconds() - started
        for part in failed if show else ():
            print(label, part.name, way(part), part.message, sep=" | ")
            if part.repair:
                print(f"  - {part.repair.before}\n  + {part.repair.after}")
            for note in part.notes:
                print(f"  {note.message}")
    return counts


def live(args, runner):
    counted = {"fail", "error", "timeout", "missing", "not_attempted"}
    with zipfile.ZipFile(args.sources[0]) as data, tempfile.TemporaryDirectory() as scratch:
        for task in args.sources[1:] or TASKS:
            work = Path(scratch, task)
            write_task(data, task, args.every, work)
            solutions = work / "solutions"
            draft_assignment(
                runner, DraftRequest(solutions, work / "hw", [solutions / "driver.py"])
            )
            paths = sorted(work.glob("class/wrong-*/answer.py"))
            answers = [(path.parent.name, {path.name: path.read_bytes()}) for path in paths]
            checker = Checker(open_assignment(work / "hw"), runner, explains=True)
            yield f"task {task}", tally(checker, answers, counted, args.show)


def versions(repositories):
    """The git command that shows each distinct file in any commit, by its hash and its name."""
    found = {}
    for repository in repositories:
        git = ["git", "-C", repository]
        listing = subprocess.check_output(
            [*git, "rev-list", "--all", "--objects", "--missing=allow-any"]
        )
        for line in listing.decode(errors="replace").splitlines():
            blob, _, path = line.partition(" ")
            found[blob, Path(path).name] = [*git, "cat-file", "blob", blob]
    return found


def history(args, runner):
    total, found = Counter(), versions(args.sources)
    for name in BUILT_IN:
        assignment = open_assignment(name)
        functions = [replace(function, mistakes=()) for function in assignment.functions]
        checker = Checker(replace(assignment, functions=functions), runner, explains=True)
        names = {f"{function.name}.m" for function in functions}
        chosen = sorted(key for key in found if key[1] in names)[:: args.every]
        answers = [
            (blob[:10], {file: subprocess.check_output(found[blob, file])}) for blob, file in chosen
        ]
        total.update(tally(checker, answers, {"fail", "error", "timeout"}, args.show))
    yield "ex1..ex8", total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["live", "history"])
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth answer")
    parser.add_argument("--show", action="store_true", help="print each explanation")
    args = parser.parse_args()
    print("| Answers | Wrong | Repair | Else a cause | Else a condition | Nothing | Mean CPU |")
    print("|---|---|---|---|---|---|---|")
    with Runner() as runner:
        for label, counts in (live if args.kind == "live" else history)(args, runner):
            mean = f"{counts['seconds'] / max(counts['wrong'], 1):.2f} s"
            row = [label, counts["wrong"], *(counts[each] for each in WAYS), mean]
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
