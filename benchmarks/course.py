"""Grade the course solutions in a folder of git repositories, with their earlier drafts.

    python -m benchmarks.course CORPUS [--octave PATH]... [--seeds N] [--only ex2] [--list]

Only ``.m`` files are read, straight from git, and they run only in the sandbox. Each distinct
version of a function counts once. ``--list`` names every deduction, for reading the code behind it.
"""

import argparse
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from pyported.assignments import Assignment, Case, Function, Part, draw_cases
from pyported.check import Checker, Submission
from pyported.course import BUILT_IN, open_assignment
from pyported.results import Verdict
from pyported.runners import Runner
from pyported.values.fingerprint import fingerprint

# Other exercises hand out files of these names, so they do not tell which exercise a folder is.
SHARED = {"sigmoid.m", "predict.m", "featureNormalize.m"}
_NOT_WRONG = ("right", "right so far", "not attempted")


@dataclass(frozen=True)
class Folder:
    """One exercise at one commit."""

    repository: Path
    commit: str
    path: str
    exercise: str
    final: bool
    blobs: dict[str, str]  # git's id for each file name

    def submission(self) -> Submission:
        return Submission(dict(zip(self.blobs, read_blobs(self), strict=True)))


def git(repository: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    command = ["git", "-C", str(repository), *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


def read_blobs(folder: Folder) -> Iterator[bytes]:
    wanted = "\n".join(folder.blobs.values()).encode()
    rest = git(folder.repository, "cat-file", "--batch", stdin=wanted)
    while rest:
        header, rest = rest.split(b"\n", 1)
        size = int(header.split()[2])
        yield rest[:size]
        rest = rest[size + 1 :]


def octave_files(repository: Path, commit: str) -> dict[str, dict[str, str]]:
    folders: dict[str, dict[str, str]] = defaultdict(dict)
    listing = git(repository, "ls-tree", "-rz", commit).decode(errors="replace")
    for entry in filter(None, listing.split("\0")):
        details, name = entry.split("\t", 1)
        path = PurePosixPath(name)
        if path.suffix == ".m" and not path.name.startswith("submit"):
            folders[str(path.parent)][path.name] = details.split()[2]
    return folders


def exercise_folders(repository: Path, graded: dict[str, set[str]]) -> Iterator[Folder]:
    """Newest first; an earlier folder only if it holds a version of a function not yet seen."""
    seen: set[tuple[str, str]] = set()
    for age, commit in enumerate(git(repository, "rev-list", "HEAD").decode().split()):
        for path, blobs in octave_files(repository, commit).items():
            for exercise, names in graded.items():
                present = names & blobs.keys()
                versions = {(exercise, blobs[name]) for name in present}
                if present - SHARED and len(present) > 1 and not versions <= seen:
                    seen |= versions
                    yield Folder(repository, commit, path, exercise, age == 0, blobs)


Grades = dict[tuple[str, str, str, str], tuple[Folder, list[Verdict]]]


def with_cases_of(seeds: range, assignment: Assignment, shared: bool) -> Assignment:
    """The assignment with every distinct case of these seeds, or with those that they all share."""

    def pooled(function: Function, part: Part) -> Part:
        draws = [
            {fingerprint(list(case.args)): case for case in draw_cases(function, part, seed)}
            for seed in seeds
        ]
        every = {key: case for draw in draws for key, case in draw.items()}
        common = [case for key, case in every.items() if all(key in draw for draw in draws)]
        cases: list[Case] = common if shared and common else list(every.values())
        return replace(part, cases=lambda rng: cases)

    functions = [
        replace(f, parts=[pooled(f, part) for part in f.parts], seconds=f.seconds * len(seeds))
        for f in assignment.functions
    ]
    return replace(assignment, functions=functions)


def grade(folders: list[Folder], octave: str | None, seeds: range, shared: bool = False) -> Grades:
    """The verdicts on each distinct version of each function, on the cases of all these seeds."""
    grades: Grades = {}
    with Runner(octave=octave) as runner:
        exercises = {folder.exercise for folder in folders}
        checkers = {
            name: Checker(with_cases_of(seeds, open_assignment(name), shared), runner)
            for name in exercises
        }
        for folder in folders:
            for verdict in checkers[folder.exercise].check(folder.submission()).parts:
                blob = folder.blobs.get(f"{verdict.function}.m", "")
                key = folder.repository.name, folder.exercise, verdict.function, blob
                first, verdicts = grades.setdefault(key, (folder, []))
                if first is folder:
                    verdicts.append(verdict)
    return grades


def outcome(verdicts: list[Verdict]) -> str:
    statuses = {verdict.status for verdict in verdicts}
    failed = [verdict for verdict in verdicts if verdict.status in ("fail", "error", "timeout")]
    if not failed:
        if "pass" not in statuses:
            return "not attempted"
        return "right" if statuses == {"pass"} else "right so far"
    if any(verdict.mistake for verdict in failed):
        return "wrong, mistake named"
    return "wrong, not named" if "fail" in statuses else "error shown"


def list_deductions(grades: Grades) -> None:
    for (repository, _, function, blob), (folder, verdicts) in grades.items():
        if outcome(verdicts) not in ("right", "not attempted"):
            print(f"{repository} {folder.commit[:8]} {folder.path}/{function}.m {blob[:10]}")
            for verdict in verdicts:
                cause = verdict.mistake.id if verdict.mistake else verdict.message
                print(f"    {verdict.name}: {verdict.status} {cause}")


def differing(first: Grades, second: Grades) -> list[str]:
    def scores(verdicts: list[Verdict]) -> list[bool]:
        return [verdict.status == "pass" for verdict in verdicts]

    shared = [key for key in second if first[key][0] is second[key][0]]
    return [" ".join(key) for key in shared if scores(first[key][1]) != scores(second[key][1])]


def differing_by_seed(folders: list[Folder], octave: str | None, seeds: range) -> list[str]:
    """The functions whose grade may depend on the seed.

    A part that passes the cases of all the seeds together passes with each. One that fails the
    cases that they share fails with each. That takes two runs, however many seeds there are.
    """
    pooled = grade(folders, octave, seeds)
    failing = {id(f): f for f, verdicts in pooled.values() if outcome(verdicts) not in _NOT_WRONG}
    return differing(pooled, grade(list(failing.values()), octave, seeds, shared=True))


def find_folders(corpus: Path, exercises: list[str]) -> list[Folder]:
    graded = {
        name: {f"{function.name}.m" for function in open_assignment(name).functions}
        for name in exercises
    }
    repositories = sorted(path.parent for path in corpus.glob("*/.git"))
    return [folder for each in repositories for folder in exercise_folders(each, graded)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--octave", action="append", help="give twice to compare two versions")
    parser.add_argument("--seeds", type=int, default=1, help="how many seeds to compare")
    parser.add_argument("--only", action="append", choices=BUILT_IN)
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()

    folders = find_folders(options.corpus, options.only or list(BUILT_IN))
    octave, *other_octaves = options.octave or [None]
    grades = grade(folders, octave, range(1))
    if options.list:
        list_deductions(grades)

    repositories = {folder.repository for folder in folders}
    print(f"{len(folders)} exercise folders from {len(repositories)} repositories\n")
    print("| Functions | Final versions | Earlier drafts |\n|---|---|---|")
    counts = Counter((outcome(verdicts), folder.final) for folder, verdicts in grades.values())
    for name in sorted({name for name, _ in counts}):
        print(f"| {name} | {counts[name, True]} | {counts[name, False]} |")

    for other in other_octaves:
        changed = differing(grades, grade(folders, other, range(1)))
        print(f"\n{other}: {len(changed)} grades differ", *changed, sep="\n")
    if options.seeds > 1:
        changed = differing_by_seed(folders, octave, range(options.seeds))
        print(f"\n{options.seeds} seeds: {len(changed)} grades differ", *changed, sep="\n")


if __name__ == "__main__":
    main()
