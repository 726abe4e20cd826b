"""Seconds for one whole ``pyported check`` of a right answer, start-up included."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pyported.assignments.solutions import solution_files
from pyported.course import BUILT_IN, open_assignment


def seconds(*arguments):
    """The median of five runs, on the clock."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        command = [sys.executable, "-m", "pyported", *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return sorted(times)[2]


def main():
    print("| Command | Seconds |\n|---|---|")
    print(f"| `pyported --help` | {seconds('--help'):.2f} |")
    for name in BUILT_IN:
        with tempfile.TemporaryDirectory() as folder:
            for file, contents in solution_files(open_assignment(name)).items():
                Path(folder, file).write_bytes(contents)
            print(f"| `pyported check -a {name}` | {seconds('check', folder, '-a', name):.2f} |")


if __name__ == "__main__":
    main()
