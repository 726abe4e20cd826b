"""Octave's own fminunc on the same problems."""

from pathlib import Path

from pyported.runners import Call, Job, Program


def solve_in_octave(runner, problems, gradient, budget):
    """A row for each problem: the final cost, info and the least CPU time within ``budget``."""
    files = {file.name: file.read_bytes() for file in Path(__file__).parent.glob("*.m")}
    described = [[problem.cost_name, problem.x0, problem.data] for problem in problems]
    job = Job("solve_problems", [Call((described, gradient, budget))], seconds=600)
    [[outcome]] = runner.run(Program("octave", files), [job])
    if not outcome.returned:
        raise RuntimeError(f"Octave failed: {outcome}")
    return outcome.values[0]
