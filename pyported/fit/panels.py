"""What to draw for each fit: a boundary, a curve or, with more features, predictions against y."""

from typing import Any

import numpy as np

from pyported.fit.models import LOGISTIC
from pyported.fit.study import Study
from pyported.ports.arguments import Floats
from pyported.report.fit_plot import Boundary, Curve, Panel, Predictions

MOST_POINTS = 3000
GRID = 300


def panels(study: Study, summary: dict[str, Any]) -> list[Panel]:
    """One panel for each fit in the summary, all on the same sample of the rows."""
    features, y = study.dataset.training.X, study.dataset.training.y
    shown = np.sort(np.random.RandomState(0).permutation(len(y))[:MOST_POINTS])
    return [
        _panel(study, np.array(fit["theta"]), features[shown], y[shown]) for fit in summary["fits"]
    ]


def _panel(study: Study, theta: Floats, features: Floats, y: Floats) -> Panel:
    link = study.model.link
    if features.shape[1] == 1:
        across = _span(features[:, 0])
        return Curve(features[:, 0], y, across, link(study.scores(theta, across[:, None])))
    if features.shape[1] == 2 and study.model is LOGISTIC:
        across, up = _span(features[:, 0]), _span(features[:, 1])
        grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        return Boundary(features, y, across, up, study.scores(theta, grid).reshape(GRID, GRID))
    return Predictions(link(study.scores(theta, features)), y)


def _span(values: Floats) -> Floats:
    margin = 0.06 * (np.ptp(values) or abs(values[0]) or 1)
    return np.linspace(values.min() - margin, values.max() + margin, GRID, dtype=np.float64)
