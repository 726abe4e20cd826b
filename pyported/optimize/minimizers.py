"""``fminunc`` and ``fmincg``: Octave's arguments and outputs around one search."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError
from pyported.optimize.curvature import measure_hessian
from pyported.optimize.objective import Objective, Vector
from pyported.optimize.options import Options
from pyported.optimize.progress import Progress
from pyported.optimize.search import search
from pyported.optimize.settings import (
    FMINUNC_READS,
    Hessian,
    SearchSettings,
    fminunc_settings,
    given_options,
    number,
    warn_of_unread,
)

FMINCG_ITERATIONS = 100


def fminunc(
    fun: Callable[..., Any],
    x0: ArrayLike,
    options: Options | None = None,
    *,
    nargout: int = 3,
    hessian: Hessian | None = None,
) -> Any:
    """Minimize ``fun`` from ``x0``: ``x, fval, info = fminunc(fun, x0, options)``.

    ``fun`` gets an array in the shape of ``x0`` and returns the cost or, with ``GradObj`` on,
    ``(cost, gradient)``. The result is the first ``nargout`` of Octave's six outputs, ``x, fval,
    info, output, grad, hess``; with ``nargout=1`` it is ``x`` itself.

    ``info`` is positive on convergence (1 flat gradient, 2 small step, 3 small decrease), 0 if
    ``MaxIter`` or ``MaxFunEvals`` ended the run, -1 if ``OutputFcn`` did, and -3 if no step helps
    although the gradient is not flat, which usually means that the gradient is wrong.

    ``hessian`` is not Octave's. It spares the search its finite differences of the gradient.
    """
    _check_function(fun)
    if nargout not in range(1, 7):
        raise ArgumentError(f"nargout must be from 1 to 6, not {nargout!r}")
    start = _starting_point(x0)
    given = given_options("fminunc", options)
    warn_of_unread("fminunc", given, FMINUNC_READS)
    settings = fminunc_settings(given, start.size, hessian)
    objective = Objective(fun, start.shape, settings)

    # Trial points overflow a naive cost as a matter of course, and the search handles that.
    with np.errstate(all="ignore"):
        progress = Progress(objective, start.ravel(order="F"))
        info = search(progress)
        progress.display_ending(info)
        x, cost, gradient = progress.best
        steps = len(progress.costs)
        output = {"iterations": steps + 1, "successful": steps, "funcCount": objective.calls}
        outputs = (objective.shaped(x), cost, int(info), output, objective.shaped(gradient))
        if nargout == 6:
            return (*outputs, measure_hessian(objective, progress.best))
    return outputs[0] if nargout == 1 else outputs[: int(nargout)]


def fmincg(
    f: Callable[..., Any], X: ArrayLike, options: Options | None = None, *args: Any
) -> tuple[Vector, Vector, int]:
    """Minimize ``f(X, *args)``, which returns ``(cost, gradient)``: ``X, fX, i = fmincg(...)``.

    ``fX`` is the cost after each of the ``i`` iterations. The search goes on until rounding stops
    it or for ``MaxIter`` iterations (100); a negative ``MaxIter`` limits calls of ``f`` instead.
    Only the interface is the course's: the method is the quasi-Newton one of ``fminunc``, which
    converges where conjugate gradients are still far off.
    """
    _check_function(f)
    start = _starting_point(X)
    given = given_options("fmincg", options)
    warn_of_unread("fmincg", given, ["MaxIter"])
    limit = number({"MaxIter": FMINCG_ITERATIONS, **given}, "MaxIter")
    max_iterations, max_calls = (limit, math.inf) if limit >= 0 else (math.inf, -limit)
    settings = SearchSettings(
        has_gradient=True,
        max_iterations=max_iterations,
        max_calls=max_calls,
        # In its first round the search moves only along gradients, as conjugate gradients do.
        # Of many equal minima, both then find the one nearest to the start.
        first_round=min(abs(limit) / 2, FMINCG_ITERATIONS),
    )
    objective = Objective((lambda x: f(x, *args)) if args else f, start.shape, settings)

    with np.errstate(all="ignore"):
        progress = Progress(objective, start.ravel(order="F"))
        search(progress)
    # A line search that gave up may still have found a lower point.
    if progress.costs:
        progress.costs[-1] = progress.best.cost
    return objective.shaped(progress.best.x), np.array(progress.costs), len(progress.costs)


def _check_function(function: object) -> None:
    if not callable(function):
        raise ArgumentError(
            f"the first argument must be a function, such as lambda t: cost(t, X, y), "
            f"not {type(function).__name__}"
        )


def _starting_point(x0: ArrayLike) -> Vector:
    try:
        start = np.asarray(x0)
        if start.dtype == object:  # as from a pandas table of nullable columns
            start = start.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentError("the starting point must be an array of real numbers") from error
    if start.dtype.kind not in "biuf" or not np.isfinite(start).all():
        raise ArgumentError("the starting point must be an array of finite real numbers")
    return start.astype(np.float64)
