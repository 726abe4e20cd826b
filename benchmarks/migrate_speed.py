"""Time ``pyported migrate``, side by side with another release.

    python -m benchmarks.migrate_speed [--against COMMAND] [--corpus FOLDER] [--files N]
                                       [--course FOLDER] [--measure length files exercises]

``length`` migrates one function of 1,000 lines and one of 4,000. ``files`` migrates the first N
files of each repository in CORPUS, as ``migrate_courses`` draws them, each by a command of its own.
``exercises`` migrates the graded functions of ex2, ex5 and ex6 from one solution of the course.
Times are seconds of CPU, of the command and of all that it starts. It needs Linux.
"""

import argparse
import ctypes
import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.migrate import exercise_folders
from benchmarks.migrate_courses import SCRIPT_SECONDS, drawn_files

SET_CHILD_SUBREAPER = 36  # so that the time of a worker whose parent has ended still counts
MEASURES = ("length", "files", "exercises")
BRANCH = "v{k} = y + {n} * x(1);\nif v{k} > 0\n  y = v{k} / 2;\nend\n"
LOOP = "w = x * {n};\nfor j = 1:2\n  y = y + w(j) / 9;\nend\n"


def timed(command: list[str], *arguments: object) -> tuple[float, list[str]]:
    """The seconds of CPU, and the status of each file."""
    before = sum(os.times()[2:4])
    with tempfile.TemporaryDirectory() as scratch:
        words = [*command, "migrate", *map(str, arguments), "-o", "python", "--json"]
        done = subprocess.run(words, capture_output=True, cwd=scratch)
    with suppress(ChildProcessError):
        while os.wait():
            pass
    report = json.loads(done.stdout or "{}")
    files = report.get("functions", []) + report.get("scripts", [])
    return sum(os.times()[2:4]) - before, [file["status"] for file in files]


def row(label: str, seconds: list[float]) -> None:
    ratio = [f"{seconds[0] / seconds[1]:.2f}"] if seconds[1:] else []
    print(f"| {' | '.join([label, *(f'{each:.1f}' for each in seconds), *ratio])} |", flush=True)


def length(commands: list[list[str]]) -> None:
    for lines in 1000, 4000:
        body = "".join((BRANCH if k % 2 else LOOP).format(k=k, n=k % 7) for k in range(lines // 4))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "f.m").write_text(f"function y = f(x)\ny = 5;\n{body}end\n")
            Path(folder, "go.m").write_text("f([1 2 3]);\n")
            times = [timed(command, Path(folder, "f.m"))[0] for command in commands]
        row(f"A function of {lines:,} lines", times)


def files(commands: list[list[str]], corpus: Path, count: int) -> None:
    repositories = (path for path in sorted(corpus.resolve().iterdir()) if path.is_dir())
    paths = [path for repository in repositories for path in drawn_files(repository, count)]
    runs = [[timed(c, path, "--seconds", SCRIPT_SECONDS) for c in commands] for path in paths]
    alike = [each for each in runs if all({*statuses} == {"verified"} for _, statuses in each)]
    for label, chosen in ("files", runs), ("files that every command verifies", alike):
        if chosen:
            columns = zip(*chosen, strict=True)
            medians = [statistics.median(seconds for seconds, _ in column) for column in columns]
            row(f"One command for each of {len(chosen)} {label}: median", medians)


def exercises(commands: list[list[str]], course: Path) -> None:
    homes = exercise_folders(course.resolve())
    for name in sorted(homes.keys() & {"ex2", "ex5", "ex6"}):
        options = homes[name], "-a", name, "--functions-only"
        row(f"The graded functions of {name}", [timed(each, *options)[0] for each in commands])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--against", help="the pyported command of another release")
    parser.add_argument("--corpus", type=Path, help="a folder of repositories")
    parser.add_argument("--files", type=int, default=1, help="from each repository")
    parser.add_argument("--course", type=Path, help="one solution of the built-in course")
    parser.add_argument("--measure", nargs="+", choices=MEASURES, default=MEASURES)
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    commands = [[sys.executable, "-m", "pyported"]]
    commands += [[options.against]] if options.against else []
    heads = ["Seconds of CPU", "This", *(["The other", "Ratio"] if options.against else [])]
    print(f"| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    if "length" in options.measure:
        length(commands)
    if "files" in options.measure and options.corpus:
        files(commands, options.corpus, options.files)
    if "exercises" in options.measure and options.course:
        exercises(commands, options.course)


if __name__ == "__main__":
    main()
