"""Repack real repositories in each LMS's layout, and compare `grade` with `check` on each.

    python -m benchmarks.grade_corpus FOLDER [--exercises ex2 ex5] [--jobs N]

FOLDER holds a folder for each repository. `check` reads them in place, with the assignment's own
seed; `grade` draws another, so this also shows whether a grade hangs on the seed.
"""

import argparse
import re
import tempfile
from pathlib import Path

from pyported.api import grade
from pyported.check import Checker, Submission
from pyported.course import BUILT_IN, open_assignment
from pyported.errors import InputError
from pyported.files.tree import read_tree
from pyported.runners import Runner
from tests.lms.archives import write_zip
from tests.lms.layouts import LAYOUTS

LEFT_OUT = re.compile(r"(^|/)\.git/|(token|login)[^/]*(?<!\.m)(?<!\.py)$", re.IGNORECASE)
ALWAYS_PACKED = (".m", ".py", ".ipynb", ".zip")
LARGE = 300_000


def repository_files(folder):
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not path.is_symlink() and not LEFT_OUT.search(name)
        if path.suffix in ALWAYS_PACKED or path.stat().st_size < LARGE
    }


def marks(result):
    return result and [(part.status, part.score) for part in result.parts]


def checked(checker, folder):
    try:
        return marks(checker.check(Submission(read_tree(folder).files)))
    except InputError:
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--exercises", nargs="+", default=BUILT_IN)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    folders = dict(enumerate(sorted(filter(Path.is_dir, options.folder.iterdir())), start=101))
    students = {number: repository_files(folder) for number, folder in folders.items()}
    differences = []
    print(f"| Same as `check`, of {len(folders)} | With points | {' | '.join(LAYOUTS)} |")
    print("|---" * (len(LAYOUTS) + 2) + "|")
    with tempfile.TemporaryDirectory() as home, Runner() as runner:
        downloads = [
            write_zip(Path(home, f"{n}.zip"), pack(students)) for n, pack in LAYOUTS.items()
        ]
        for exercise in options.exercises:
            checker = Checker(open_assignment(exercise), runner)
            expected = {number: checked(checker, folder) for number, folder in folders.items()}
            counts = [sum(any(score for _, score in parts or ()) for parts in expected.values())]
            for download in downloads:
                output = Path(home, f"{exercise}-{download.stem}")
                results = grade(download, exercise, output, jobs=options.jobs)
                graded = {int(row.id.split("-")[0]): marks(row.result) for row in results.students}
                differing = [n for n in folders if graded.get(n, "vanished") != expected[n]]
                counts.append(len(folders) - len(differing))
                differences += [
                    f"{output.name}, seed {results.seed}, {folders[number].name}: "
                    f"{expected[number]} became {graded.get(number)}"
                    for number in differing
                ]
            print(f"| {exercise} | {' | '.join(map(str, counts))} |", flush=True)
    print("", *differences, sep="\n")


if __name__ == "__main__":
    main()
