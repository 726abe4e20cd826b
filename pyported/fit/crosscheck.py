"""The same fit, from the same unmapped data, by octave_ref in real Octave."""

from pathlib import Path

import numpy as np

from pyported.assignments import OCTAVE_REF
from pyported.errors import RunnerError
from pyported.fit.models import LOGISTIC
from pyported.fit.study import Fit, Study
from pyported.fit.summary import Summary
from pyported.runners import Call, Job, Program, Runner
from pyported.values import Struct
from pyported.values.compare import difference, distance
from pyported.values.expect import expect_array
from pyported.values.tolerance import Tolerance

SECONDS = 600
SHARE_OF_RANGE = 1e-4  # how far two predictions may differ, against the range of y


def cross_check(study: Study, fit: Fit, runner: Runner) -> Summary:
    """Octave's fit and its distance from ours, for the summary. May raise RunnerError."""
    examples = study.dataset.training
    request: Struct = {
        "model": study.model.name,
        "solver": study.solver.name,
        "degree": study.polynomial.degree,
        "lambda": fit.lambda_,
        "normalize": study.normalize,
        "alpha": fit.solution.alpha,
        "steps": fit.solution.steps,
    }
    job = Job("fitInOctave", [Call((examples.X, examples.y, request), nargout=3)], SECONDS)
    [[outcome]] = runner.run(_program(), [job])
    if not outcome.returned:
        cause = outcome.error.message if outcome.error else f"it passed the limit of {SECONDS} s"
        raise RunnerError(f"Octave could not fit λ = {fit.lambda_:g}: {cause}")
    theta, *scalars = (expect_array(value).ravel() for value in outcome.values)
    cost, accuracy = (scalar.item() for scalar in scalars)
    if not np.isfinite([cost, *theta]).all():
        raise RunnerError(f"Octave's fit for λ = {fit.lambda_:g} is not finite")

    # Predictions are compared, not θ: they are the same even where many θ fit equally well.
    X, link = study.training.X, study.model.link
    octave, python = link(X @ theta), link(X @ fit.theta)
    spread = float(np.ptp(examples.y) or abs(examples.y[0]))
    same_predictions = not difference(octave, python, Tolerance(atol=SHARE_OF_RANGE * spread))
    return {
        "version": runner.version("octave"),
        "theta": theta.tolist(),
        "cost": cost,
        "accuracy": accuracy if study.model is LOGISTIC else None,
        "cost_difference": abs(cost - fit.cost),
        "theta_difference": distance(theta, fit.theta),
        "prediction_difference": distance(octave, python),
        "agrees": same_predictions and study.model.same_cost(cost, fit.cost, examples.y),
    }


def _program() -> Program:
    folders = [OCTAVE_REF / topic for topic in ("linear", "logistic", "optimize")]
    files = [file for folder in [*folders, Path(__file__).parent] for file in folder.glob("*.m")]
    return Program("octave", {file.name: file.read_bytes() for file in files})
