"""From a data file to the summary of its fits."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pyported.errors import InputError
from pyported.fit.data import read_dataset
from pyported.fit.models import LOGISTIC, choose_model
from pyported.fit.solvers import Solver
from pyported.fit.study import Study
from pyported.fit.summary import Summary, summarize

if TYPE_CHECKING:
    from pyported.runners import Runner


def fit_file(
    path: Path,
    lambdas: Sequence[float],
    solver: Solver,
    *,
    model_name: str | None,
    degree: int,
    normalize: bool,
    decimal: str | None,
    sheet: str | None,
    runner: Runner | None,
) -> tuple[Study, Summary]:
    """Fit once for each distinct λ. With a ``runner``, Octave repeats each fit as a cross-check."""
    dataset = read_dataset(path, decimal, sheet)
    model = choose_model(dataset, model_name)
    if solver.name == "normal" and model is LOGISTIC:
        raise InputError(
            "the normal equation solves only linear models: "
            "use --solver fminunc or gd, or --model linear"
        )
    study = Study(dataset, model, degree, solver, normalize)
    distinct = dict.fromkeys(lambdas)
    fits = [study.fit(lambda_, cross_validate=len(distinct) > 1) for lambda_ in distinct]
    if runner is None:
        return study, summarize(study, fits, [None] * len(fits))

    from pyported.fit.crosscheck import cross_check  # importing the runners slows start-up

    return study, summarize(study, fits, [cross_check(study, fit, runner) for fit in fits])


def all_succeeded(summary: Summary) -> bool:
    """Whether every fit converged and, where Octave repeated it, agrees with Octave's."""
    fits = summary["fits"]
    converged = all(fit["converged"] for fit in fits)
    return converged and all(fit["octave"]["agrees"] for fit in fits if "octave" in fit)
