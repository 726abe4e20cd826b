"""Options, checked and put in the form that the search uses."""

import math
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyported.errors import ArgumentError
from pyported.optimize.options import FMINUNC_DEFAULTS, Options, is_unset, standardized

# Octave's own tests stop well short of the optimum (5e-3 in theta on the course's data), so ours
# use this fraction of TolFun and TolX.
TOLERANCE_SCALE = 1e-3

FMINUNC_READS = {*FMINUNC_DEFAULTS, "Display", "FunctionTolerance"} - {"AutoScaling"}
# Values of unread options that ask only for what the search does anyway. "off" always does.
_ALREADY_SO = {
    "Algorithm": ("quasi-newton",),
    "Display": ("none",),
    "GradObj": ("on", "true"),
    "HessianApproximation": ("bfgs", "lbfgs"),
    "HessUpdate": ("bfgs", "lbfgs"),
}
_DISPLAYS = ("off", "none", "iter", "final", "notify")


@dataclass(frozen=True)
class Hessian:
    """The exact second derivatives: ``function(x)`` is (n, n) for n parameters.

    ``price`` is its running time, in calls of the cost.
    """

    function: Callable[[NDArray[np.float64]], ArrayLike]
    price: float = 1


@dataclass(frozen=True)
class SearchSettings:
    has_gradient: bool
    max_iterations: float
    max_calls: float = math.inf
    first_round: float = 0  # iterations for which the search must not change variables
    cost_tolerance: float = 0.0
    step_tolerance: float = 0.0
    gradient_tolerance: float = 0.0
    central_differences: bool = False
    typical_x: NDArray[np.float64] | float = 1.0
    check_values: bool = False
    output_function: Callable[..., Any] | None = None
    hessian: Hessian | None = None
    display: str = "off"


def given_options(caller: str, options: Options | None) -> dict[str, Any]:
    if is_unset(options):
        return {}
    if not isinstance(options, Mapping):
        raise ArgumentError(f"{caller}: options must come from optimset, not be {options!r}")
    return standardized(caller, options)


def warn_of_unread(caller: str, given: Options, read: Collection[str]) -> None:
    """Warn, at the line that called the minimizer, of each option that will have no effect."""
    for name, value in given.items():
        harmless = ("off", "false", *_ALREADY_SO.get(name, ()))
        if name not in read and str(value).lower() not in harmless:
            warnings.warn(f"{caller}: the option {name} = {value!r} is ignored", stacklevel=3)


def fminunc_settings(options: Options, size: int, hessian: Hessian | None) -> SearchSettings:
    """``options`` are those that are set, under their standard names."""
    given = {**FMINUNC_DEFAULTS, **options}
    output_function = given["OutputFcn"]
    if output_function is not None and not callable(output_function):
        raise ArgumentError(f"OutputFcn must be a function, not {output_function!r}")
    if hessian is not None and not isinstance(hessian, Hessian):
        raise ArgumentError("hessian must be pyported.optimize.Hessian(function)")
    # MATLAB has split TolFun in two. One test here serves both, so the stricter decides.
    names = [name for name in ("TolFun", "FunctionTolerance") if name in options] or ["TolFun"]
    tol_fun = min(_tolerance(given, name) for name in names)
    return SearchSettings(
        has_gradient=_switch(given, "GradObj"),
        max_iterations=number(given, "MaxIter"),
        max_calls=math.inf if given["MaxFunEvals"] is None else number(given, "MaxFunEvals"),
        cost_tolerance=TOLERANCE_SCALE * tol_fun,
        step_tolerance=TOLERANCE_SCALE * _tolerance(given, "TolX"),
        gradient_tolerance=tol_fun,
        central_differences=_switch(given, "FinDiffType", on="central", off="forward"),
        typical_x=_typical_x(given["TypicalX"], size),
        check_values=_switch(given, "FunValCheck"),
        output_function=output_function,
        hessian=hessian,
        display=_display(given.get("Display", "off")),
    )


def number(given: Options, name: str) -> float:
    value = np.asarray(given[name])
    if value.size != 1 or value.dtype.kind not in "iuf" or math.isnan(value.item()):
        raise ArgumentError(f"{name} must be a number, not {given[name]!r}")
    return float(value.item())


def _tolerance(given: Options, name: str) -> float:
    value = number(given, name)
    if value < 0:
        raise ArgumentError(f"{name} must not be negative, but is {value:g}")
    return value


def _switch(given: Options, name: str, on: str = "on", off: str = "off") -> bool:
    value = given[name]
    if isinstance(value, str) and value.lower() in (on, off):
        return value.lower() == on
    if on == "on" and isinstance(value, bool | np.bool_):
        return bool(value)
    raise ArgumentError(f"{name} must be {on!r} or {off!r}, not {value!r}")


def _display(value: object) -> str:
    display = str(value).lower().removesuffix("-detailed")
    if display not in _DISPLAYS:
        raise ArgumentError(f"Display must be one of {', '.join(_DISPLAYS)}, not {value!r}")
    return display


def _typical_x(value: Any, size: int) -> NDArray[np.float64] | float:
    if value is None:
        return 1.0
    typical = np.ravel(value, order="F")
    if (
        typical.dtype.kind not in "iuf"
        or typical.size not in (1, size)
        or not np.all(np.isfinite(typical) & (typical != 0))
    ):
        raise ArgumentError(f"TypicalX must be {size} finite numbers, none of them zero")
    return np.abs(typical.astype(np.float64))
