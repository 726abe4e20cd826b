"""Time ``pyported migrate``, side by side with another release.

    python -m benchmarks.migrate_speed [COURSE]... [--against COMMAND] [--solution FOLDER]
                                       [--measure length courses exercises]

``length`` migrates one function of 1,000 lines and one of 4,000. ``courses`` migrates each COURSE
whole, and divides by the number of its files.
``exercises`` migrates the graded functions of ex2 and ex6 from one solution of the course.
Each row gives seconds of wall time, which need a quiet machine, and seconds of CPU, of the command
and of all that it starts. It needs Linux.
"""

import argparse
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.migrate import exercise_folders
from benchmarks.migrate_courses import SCRIPT_SECONDS

SET_CHILD_SUBREAPER = 36  # so that the time of a worker whose parent has ended still counts
MEASURES = ("length", "courses", "exercises")
BRANCH = "v{k} = y + {n} * x(1);\nif v{k} > 0\n  y = v{k} / 2;\nend\n"
LOOP = "w = x * {n};\nfor j = 1:2\n  y = y + w(j) / 9;\nend\n"


class Timing(NamedTuple):
    wall: float
    cpu: float
    statuses: list[str]  # of each file

    def for_each_file(self) -> "Timing":
        count = len(self.statuses)
        return Timing(self.wall / count, self.cpu / count, self.statuses)


def timed(command: list[str], *arguments: object) -> Timing:
    before, started = sum(os.times()[2:4]), time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        words = [*command, "migrate", *map(str, arguments), "-o", "python", "--json"]
        done = subprocess.run(words, capture_output=True, cwd=scratch)
        wall = time.perf_counter() - started
    with suppress(ChildProcessError):
        while os.wait():
            pass
    if not done.stdout:
        sys.exit(f"{' '.join(words)} failed: {done.stderr.decode()}")
    report = json.loads(done.stdout)
    statuses = [file["status"] for file in report["functions"] + report["scripts"]]
    return Timing(wall, sum(os.times()[2:4]) - before, statuses)


def row(label: str, timings: list[Timing]) -> None:
    cells = [label]
    for seconds in [each.wall for each in timings], [each.cpu for each in timings]:
        ratio = [seconds[0] / seconds[1]] if seconds[1:] else []
        cells += [f"{number:.2f}" for number in seconds + ratio]
    counts = (f"{each.statuses.count('verified')} of {len(each.statuses)}" for each in timings)
    print(f"| {' | '.join([*cells, *counts])} |", flush=True)


def length(commands: list[list[str]]) -> None:
    for lines in 1000, 4000:
        body = "".join((BRANCH if k % 2 else LOOP).format(k=k, n=k % 7) for k in range(lines // 4))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "f.m").write_text(f"function y = f(x)\ny = 5;\n{body}end\n")
            Path(folder, "go.m").write_text("f([1 2 3]);\n")
            times = [timed(command, Path(folder, "f.m")) for command in commands]
        row(f"A function of {lines:,} lines", times)


def courses(commands: list[list[str]], folders: list[Path]) -> None:
    for folder in folders:
        runs = [timed(each, folder.resolve(), "--seconds", SCRIPT_SECONDS) for each in commands]
        row(f"Each file of {folder.name}", [each.for_each_file() for each in runs])


def exercises(commands: list[list[str]], course: Path) -> None:
    homes = exercise_folders(course.resolve())
    for name in sorted(homes.keys() & {"ex2", "ex6"}):
        options = homes[name], "-a", name, "--functions-only"
        row(f"The graded functions of {name}", [timed(each, *options) for each in commands])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--against", help="the pyported command of another release")
    parser.add_argument("courses", type=Path, nargs="*", help="a repository of Octave code")
    parser.add_argument("--solution", type=Path, help="one solution of the built-in course")
    parser.add_argument("--measure", nargs="+", choices=MEASURES, default=MEASURES)
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    commands = [[sys.executable, "-m", "pyported"]]
    commands += [[options.against]] if options.against else []
    heads = ["`migrate`", "Wall", "CPU", "Verified"]
    if options.against:
        heads[1:] = "Wall", "Other", "Ratio", "CPU", "Other", "Ratio", "Verified", "Other"
    print(f"| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    if "length" in options.measure:
        length(commands)
    if "courses" in options.measure:
        courses(commands, options.courses)
    if "exercises" in options.measure and options.solution:
        exercises(commands, options.solution)


if __name__ == "__main__":
    main()
