"""load, and the whole ``pyported fit`` command with its start-up, against the alternatives.

    python -m benchmarks.fit [--octave PATH]

The scripts read the same CSV file and fit the same logistic model, each with its usual
tolerances, which are looser than ours. Times are CPU seconds on one BLAS thread.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import least_seconds
from pyported import load
from pyported.assignments import OCTAVE_REF
from pyported.runners import find_octave

OCTAVE_LOAD = "for k = 1:3, t = cputime(); D = load('data.csv'); disp(cputime() - t); end"
OCTAVE_FIT = (
    "D = load('data.csv'); trainLogisticReg([ones(rows(D), 1), D(:, 1:end-1)], D(:, end), 1)"
)
SCIKIT_LEARN_FIT = (
    "import numpy; from sklearn.linear_model import LogisticRegression; "
    "D = numpy.loadtxt('data.csv', delimiter=','); "
    "print(LogisticRegression().fit(D[:, :-1], D[:, -1]).coef_)"
)
# Linux counts the peak in kB, afresh for each program.
LOAD_MEMORY = """
import re, time
from pyported import load
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
before, start = peak(), time.process_time()
load("data.csv")
print(peak() - before, time.process_time() - start)
"""
NARROW_BYTES = 40_000_000


def process_seconds(run):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(3):
        before = spent()
        run()
        times.append(spent() - before)
    return min(times)


def compare(folder, octave):
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True, text=True)
    in_octave = [octave.executable, "-qfH", "--path", OCTAVE_REF / "logistic", "--eval"]
    run_octave = partial(run, env={**os.environ, **octave.env})
    octave_load = min(map(float, run_octave([*in_octave, OCTAVE_LOAD]).stdout.split()))
    _, our_load = least_seconds(partial(load, folder / "data.csv"), 0.3)
    command = [sys.executable, "-m", "pyported", "fit", "data.csv", "--lambda", "1"]
    ours = process_seconds(partial(run, command))
    octave_fit = process_seconds(partial(run_octave, [*in_octave, OCTAVE_FIT]))
    scikit_learn = process_seconds(partial(run, [sys.executable, "-c", SCIKIT_LEARN_FIT]))
    return octave_load / our_load, ours, octave_fit / ours, scikit_learn / ours


def narrow_tables():
    print("\n| Rows of a 40 MB table | Peak memory / file | Seconds |\n|---|---|---|")
    for row in ("1", "1,0", "51.2,1", "51,2;1"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "data.csv").write_text(f"{row}\n" * (NARROW_BYTES // (len(row) + 1)))
            command = [sys.executable, "-c", LOAD_MEMORY]
            memory, seconds = map(float, subprocess.check_output(command, cwd=folder).split())
        print(f"| `{row}` | {memory / NARROW_BYTES:.1f} | {seconds:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--octave")
    octave = find_octave(parser.parse_args().octave)
    rng = np.random.default_rng(0)
    print("| Table | Octave's load / ours | fit, s | Octave script / fit | scikit-learn / fit |")
    print("|---" * 5 + "|")
    for m, n in ((100, 2), (10_000, 20), (100_000, 20)):
        X = rng.normal(size=(m, n))
        table = np.column_stack([X, X.sum(axis=1) + rng.logistic(size=m) > 0])
        with tempfile.TemporaryDirectory() as folder:
            np.savetxt(Path(folder, "data.csv"), table, fmt="%.6g", delimiter=",")
            figures = compare(Path(folder), octave)
        print(f"| {m:,}×{n + 1} | " + " | ".join(f"{figure:.2f}" for figure in figures) + " |")
    narrow_tables()


if __name__ == "__main__":
    main()
