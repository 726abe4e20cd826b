"""fminunc against Octave's, with the same plain cost functions and the course's options.

    PYPORTED_COURSE_DATA=FOLDER python -m benchmarks.fminunc [--octave PATH ...] [--each]

Times are for one call, on one BLAS thread. With several Octaves, the fastest time and the lowest
cost count for each problem. Without the course's data, its problems are left out.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import statistics
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.minimization import problems
from benchmarks.minimization.in_octave import solve_in_octave
from benchmarks.timing import least_seconds
from pyported import fminunc, optimset
from pyported.runners import Runner

BUDGET = 0.08  # seconds of repeats for each problem, on each side
HEADLINE = "ex2data2, λ = 1"


class Comparison(NamedTuple):
    name: str
    seconds: float
    speed_up: float
    cost: float
    octave_cost: float

    @property
    def higher(self):
        return self.cost > self.octave_cost + 1e-12 * max(1, abs(self.octave_cost))


def compare(problem, gradient, runners):
    theirs = [solve_in_octave(runner, [problem], gradient, BUDGET)[0] for runner in runners]
    octave_cost, _, octave_seconds = np.min(theirs, axis=0)
    function = problem.cost_and_gradient if gradient == "on" else problem.cost
    options = optimset("GradObj", gradient, "MaxIter", 400)
    (_, cost, _), seconds = least_seconds(partial(fminunc, function, problem.x0, options), BUDGET)
    return Comparison(problem.name, seconds, octave_seconds / seconds, cost, octave_cost)


def problem_sets(seed):
    sets = {}
    if "PYPORTED_COURSE_DATA" in os.environ:
        sets["course"] = problems.course_problems(Path(os.environ["PYPORTED_COURSE_DATA"]))
    sets["Moré-Garbow-Hillstrom"] = problems.standard_problems()
    sets["random logistic"] = problems.random_logistic_problems(seed, 12)
    return sets


def print_summary(results):
    print("| Problems | Gradient | Count | Median speed-up | Least | Higher final cost |")
    print("|---" * 6 + "|")
    for gradient, sets in results.items():
        everything = [row for rows in sets.values() for row in rows]
        headline = [row for row in everything if row.name == HEADLINE]
        for name, rows in (sets | {"**all**": everything, HEADLINE: headline}).items():
            if ratios := [row.speed_up for row in rows]:
                print(
                    f"| {name} | {gradient} | {len(rows)} | {statistics.median(ratios):.1f}x "
                    f"| {min(ratios):.1f}x | {sum(row.higher for row in rows)} |"
                )


def print_each(results):
    print("\n| Problem | Gradient | ms | Speed-up | Cost | Octave's cost |\n" + "|---" * 6 + "|")
    for gradient, sets in results.items():
        for row in (row for rows in sets.values() for row in rows):
            print(
                f"| {row.name} | {gradient} | {row.seconds * 1e3:.2f} | {row.speed_up:.1f}x "
                f"| {row.cost:.10g} | {row.octave_cost:.10g} |"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--octave", nargs="+", default=[None])
    parser.add_argument("--seed", type=int, default=11, help="of the random problems")
    parser.add_argument("--each", action="store_true", help="also print every problem")
    options = parser.parse_args()
    with ExitStack() as stack:
        runners = [stack.enter_context(Runner(path, trusted=True)) for path in options.octave]
        results = {
            gradient: {
                name: [compare(problem, gradient, runners) for problem in members]
                for name, members in problem_sets(options.seed).items()
            }
            for gradient in ("on", "off")
        }
    print_summary(results)
    if options.each:
        print_each(results)


if __name__ == "__main__":
    main()
