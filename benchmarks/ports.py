"""Each port against octave_ref, at the course's size and at 100 times that.

    python -m benchmarks.ports [--octave PATH ...] [--only NAME ...]

Both sides get the same data and one BLAS thread, and time themselves in CPU seconds. With several
Octaves, the fastest counts for each call. The largest calls need about 8 GB of memory.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import math
import statistics
import subprocess
import tempfile
import tracemalloc
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

import pyported
from benchmarks.port_calls import Repeated, calls
from benchmarks.timing import least_seconds
from pyported.runners import find_octave
from pyported.values import Handle
from pyported.values.binary import encode_file
from pyported.values.convert import to_python

HERE = Path(__file__).resolve().parent
OCTAVE_REF = HERE.parent / "octave_ref"
BUDGET = 0.1  # seconds of timing for each call, on each side


def python_seconds(call):
    topic, name = call.function.split("/")
    port = getattr(import_module(f"pyported.ports.{topic}"), name)
    args = [
        np.concatenate([arg.rows] * arg.copies) if isinstance(arg, Repeated) else to_python(arg)
        for arg in call.args
    ]
    if name == "svmPredict":
        args = [pyported.svmTrain(*args[:-1]), args[-1]]
    return least_seconds(partial(port, *args), BUDGET)[1]


def octave_seconds(call, octave):
    def sent(arg):
        if isinstance(arg, Handle):
            return {"handle": arg.octave}
        return arg.rows if isinstance(arg, Repeated) else arg

    topic, name = call.function.split("/")
    description = {
        "name": name,
        "outputs": call.outputs,
        "args": [sent(arg) for arg in call.args],
        "copies": np.array([getattr(arg, "copies", 1) for arg in call.args]),
        "budget": BUDGET,
    }
    folders = [OCTAVE_REF / topic, OCTAVE_REF / "logistic", OCTAVE_REF / "optimize", HERE]
    command = [octave.executable, "-qfH", "--path", os.pathsep.join(map(str, folders))]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "call").write_bytes(encode_file(description))
        done = subprocess.run(
            [*command, "--eval", "timeCall('call')"],
            cwd=folder,
            env={**os.environ, **octave.env},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(f"{call.function}: {done.stderr}")
    return float(done.stdout)


def duration(seconds):
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def speed_table(octaves, only):
    cells, ratios = {}, {1: {}, 100: {}}
    for scale, found in ratios.items():
        for call in calls(scale):
            if only and call.function.split("/")[1] not in only:
                continue
            theirs = min(octave_seconds(call, octave) for octave in octaves)
            ours = python_seconds(call)
            found[call.function] = theirs / ours
            size = f" (at {call.scale}x)" if call.scale not in (None, scale) else ""
            cells.setdefault(call.function, []).extend(
                [duration(ours), f"{theirs / ours:.2f}{size}"]
            )
    print("| Port | Course size | Octave / port | 100 times | Octave / port |\n" + "|---" * 5 + "|")
    for function, row in cells.items():
        print(f"| {function} | " + " | ".join([*row, "", ""][:4]) + " |")
    for scale, found in ratios.items():
        slower = [function for function, ratio in found.items() if ratio < 1]
        median = statistics.median(found.values()) if found else math.nan
        print(f"\nAt {scale}x: median {median:.1f}; slower: {', '.join(slower) or 'none'}.")


def memory_table():
    rng = np.random.default_rng(0)
    points, X = rng.normal(size=(1_000_000, 3)), rng.normal(size=(100_000, 50))
    y = (X[:, 1] + rng.normal(size=len(X)) > 0).astype(float)
    print("\n| Call | Peak extra memory / size of X |\n|---|---|")
    for label, data, run in [
        ("findClosestCentroids, 1,000,000x3, K = 16", points, lambda: closest(points, 16)),
        ("findClosestCentroids, 1,000,000x3, K = 256", points, lambda: closest(points, 256)),
        ("costFunctionReg, 100,000x50", X, lambda: pyported.costFunctionReg(X[0], X, y, 1)),
        ("trainLogisticReg, 100,000x50", X, lambda: pyported.trainLogisticReg(X, y, 1)),
    ]:
        run()  # imports are not the call's memory
        tracemalloc.start()
        run()
        print(f"| {label} | {tracemalloc.get_traced_memory()[1] / data.nbytes:.2f} |")
        tracemalloc.stop()


def closest(points, K):
    return pyported.findClosestCentroids(points, points[:K])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--octave", nargs="+", default=[None])
    parser.add_argument("--only", nargs="+", default=[])
    options = parser.parse_args()
    speed_table([find_octave(path) for path in options.octave], options.only)
    if not options.only:
        memory_table()


if __name__ == "__main__":
    main()
