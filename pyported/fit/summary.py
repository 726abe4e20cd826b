"""What a study found, as the plain data that --json prints and the reports are drawn from."""

import math
from typing import Any, TypeAlias

from pyported.fit.study import Fit, Study, verdicts

Summary: TypeAlias = dict[str, Any]


def summarize(study: Study, fits: list[Fit], checks: list[Summary | None]) -> Summary:
    """The JSON document that docs/fit.md describes. ``checks`` has an entry for each fit."""
    dataset = study.dataset
    held_out = None
    if dataset.validation:
        held_out = f"the {len(dataset.validation.y):,} rows of Xval and yval"
    elif fits[0].held_out:
        held_out = f"{study.folds}-fold cross-validation"
    return {
        "data": str(dataset.path),
        "rows": len(dataset.training.y),
        "notes": list(dataset.notes),
        "features": list(dataset.features),
        "target": dataset.target,
        "model": study.model.name,
        "degree": study.polynomial.degree,
        "solver": study.solver.name,
        "normalize": study.normalize,
        "terms": study.polynomial.names(dataset.features),
        "held_out": held_out,
        "fits": list(map(_fit, fits, verdicts(fits), checks)),
    }


def _fit(fit: Fit, verdict: str, check: Summary | None) -> Summary:
    held_out = fit.held_out
    entry = {
        "lambda": fit.lambda_,
        "cost": fit.cost,
        "theta": fit.theta.tolist(),
        "accuracy": fit.training.accuracy,
        "training_error": fit.training.error,
        "held_out_error": held_out.error if held_out and held_out.error < math.inf else None,
        "held_out_accuracy": held_out and held_out.accuracy,
        "verdict": verdict or None,
        "alpha": fit.solution.alpha or None,
        "iterations": fit.solution.steps or None,
        "converged": not fit.solution.shortfall,
        "unique": fit.unique,
        "notes": _notes(fit),
        "octave": check and _present(check),
    }
    return _present(entry)


def _present(entry: Summary) -> Summary:
    return {key: value for key, value in entry.items() if value is not None}


def _notes(fit: Fit) -> list[str]:
    notes = []
    if fit.solution.shortfall:
        notes.append(f"Not converged: {fit.solution.shortfall}.")
    if fit.unbounded:
        notes.append(
            "Some or all rows of one class can be set apart exactly, so the cost falls for ever "
            "as θ grows and this θ is one of many. Any λ above 0 has a single best θ."
        )
    elif not fit.unique:
        notes.append(
            f"Only {fit.solution.rank} of the {len(fit.theta)} terms are independent, so other "
            "values of θ fit these rows equally well."
        )
    if fit.held_out and fit.held_out.accuracy is None and fit.training.accuracy is not None:
        notes.append(
            "There is no held-out accuracy. In a fold of the cross-validation the classes can be "
            "set apart exactly, so rounding would decide which θ is tested."
        )
    return notes
