"""What a study found, as the plain data that --json prints and the reports are drawn from."""

from dataclasses import dataclass
from typing import Any

from pyported.fit.study import Fit, Study, verdicts
from pyported.ports.arguments import Floats


@dataclass(frozen=True)
class CrossCheck:
    """Octave's fit, and how far it is from ours."""

    version: str
    theta: Floats
    cost: float
    accuracy: float | None
    cost_difference: float
    theta_difference: float
    prediction_difference: float
    agrees: bool


def summarize(study: Study, fits: list[Fit], checks: list[CrossCheck | None]) -> dict[str, Any]:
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


def _fit(fit: Fit, verdict: str, check: CrossCheck | None) -> dict[str, Any]:
    entry = {
        "lambda": fit.lambda_,
        "cost": fit.cost,
        "theta": fit.theta.tolist(),
        "accuracy": fit.training.accuracy,
        "training_error": fit.training.error,
        "held_out_error": fit.held_out.error if fit.held_out and _bounded(fit) else None,
        "held_out_accuracy": fit.held_out and fit.held_out.accuracy,
        "verdict": verdict or None,
        "alpha": fit.solution.alpha or None,
        "iterations": fit.solution.steps or None,
        "converged": not fit.solution.shortfall,
        "unique": fit.unique,
        "notes": _notes(fit),
        "octave": check and _present(vars(check) | {"theta": check.theta.tolist()}),
    }
    return _present(entry)


def _bounded(fit: Fit) -> bool:
    return fit.held_out is None or fit.held_out.error < float("inf")


def _present(entry: dict[str, Any]) -> dict[str, Any]:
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
