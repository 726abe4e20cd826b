"""Compare SciPy's solvers with Octave's at their tolerance, and carry on from Octave's answers.

An adaptive solver chooses its own steps, so its answer cannot be compared digit by digit. Instead,
Python takes over Octave's answer if it posed the same problem, to full precision, and if its own
answer is within the solver's tolerance. All that follows is then compared as strictly as ever.
Otherwise Python keeps its own answer, and the ordinary comparison finds the difference.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Protocol

import numpy as np

from pyported.observe.model import SOLVERS, SolverCall
from pyported.observe.python import replaced
from pyported.values import Array

from .model import SAME_NUMBER

# A solver's tolerance bounds the error of one step, so its answer may be off by this many times it.
MARGIN = 10
_INTEGRATORS = ("quad", "quad_vec", "dblquad", "tplquad")
_FINER = 1e-3  # the tolerances of a run that stands for the exact solution, as a share of the given
# Gives that solution at some times, from its value at the first of them.
_ExactSolver = Callable[[Array, Array], Any]


class Searcher(Protocol):
    searching: bool  # while it is true, nothing is recorded or replayed


class _Fault(Exception):
    """Python may not take over Octave's answer."""


class SolutionReplay:
    """Stands in for SciPy's solvers. ``expected`` are Octave's calls of its own, in order."""

    def __init__(self, expected: Sequence[SolverCall], state: Searcher) -> None:
        self._waiting = list(expected)
        self._state = state
        self.gaps: dict[str, float] = {}
        self.fault = ""

    @contextmanager
    def installed(self) -> Iterator[None]:
        import scipy.integrate
        import scipy.optimize

        checks: dict[tuple[object, str], dict[str, Any]] = {
            (scipy.integrate, "ode"): {"solve_ivp": _solve_ivp, "odeint": _odeint},
            (scipy.integrate, "integral"): dict.fromkeys(_INTEGRATORS, _integral),
            (scipy.optimize, "zero"): {"brentq": _point, "fsolve": _point, "least_squares": _fit},
            (scipy.optimize, "minimum"): dict.fromkeys(["fminbound", "fmin"], _point),
        }
        with ExitStack() as stack:
            for (module, sort), named in checks.items():
                for name, check in named.items():
                    stand_in = partial(self._solve, getattr(module, name), sort, check)
                    stack.enter_context(replaced(module, name, stand_in))
            yield

    def _solve(self, real: Any, sort: str, check: Any, /, *args: Any, **named: Any) -> Any:
        octave = self._waiting[0] if self._waiting else None
        if self._state.searching or octave is None or SOLVERS[octave.solver] != sort:
            return real(*args, **named)
        self._state.searching = True
        try:
            own = real(*args, **named)
            try:
                answer, gap = check(octave, real, own, *args, **named)
            except _Fault as fault:
                self.fault = f"in {octave.solver}, {fault}"
                return own
            except (TypeError, ValueError, IndexError):  # a port may use SciPy in any other way
                return own
        finally:
            self._state.searching = False
        self._waiting.pop(0)
        self.fault = ""
        self.gaps[octave.solver] = max(gap, self.gaps.get(octave.solver, 0.0))
        return answer


def _largest(values: Any, axis: int | None = None) -> Any:
    sizes = np.abs(values)
    return np.max(sizes, axis=axis, initial=0, where=np.isfinite(sizes))


def _allowance(octave: SolverCall, size: Any) -> Any:
    relative, absolute = np.asarray(octave.tolerance)
    return MARGIN * (max(relative, octave.inner_tolerance) * size + absolute)


def _share(gap: Any, size: Any) -> float:
    return float(np.max(gap) / (np.max(size) or 1))


def _check_function(
    octave: SolverCall, values_at: Callable[[Array], Any], what: str = "the function"
) -> None:
    """The function must have Octave's values at Octave's points."""
    wanted = np.asarray(octave.values)
    own = np.array([np.ravel(values_at(point.copy())) for point in np.asarray(octave.points)])
    if own.shape != wanted.shape:
        raise _Fault(f"{what} gives {wanted.shape[1]} values in Octave, {own.shape[1]} in Python")
    # Values that cancel, as they do at a zero, are judged on the scale of the others.
    share = max(SAME_NUMBER.rtol, MARGIN * octave.inner_tolerance)
    floor = share if SOLVERS[octave.solver] == "zero" or octave.inner_tolerance else share / 100
    slack = floor * _largest(wanted, axis=0) + 1e-13 * _largest(wanted)
    differs = ~np.isclose(own, wanted, rtol=share, atol=slack, equal_nan=True)
    if differs.any():
        want, got = wanted[differs][0], own[differs][0]
        raise _Fault(f"{what} gives {want:.8g} in Octave, {got:.8g} in Python")


def _integral(
    octave: SolverCall, real: Any, own: Any, f: Any, *limits: Any, args: Any = (), **named: Any
) -> tuple[Any, float]:
    def values_at(point: Array) -> Array:
        outer = (point[: k // 2] for k in range(2 * len(point)))
        ends = [end(*at) if callable(end) else end for end, at in zip(limits, outer, strict=False)]
        return np.append(f(*point[::-1], *args), ends)  # SciPy passes the innermost variable first

    if np.size(np.asarray(octave.points)):
        _check_function(octave, values_at, "the integrand or a limit")
    wanted = np.reshape(np.asarray(octave.answer[0]), np.shape(own[0]))
    gap, size = np.abs(own[0] - wanted), _largest(wanted)
    if not np.all(gap <= _allowance(octave, size)):
        raise _Fault(f"the integral is {wanted} in Octave, {own[0]} in Python")
    return (wanted.copy() if wanted.ndim else wanted.item(), *own[1:]), _share(gap, size)


def _point(
    octave: SolverCall, real: Any, own: Any, f: Any, *more: Any, args: Any = (), **named: Any
) -> tuple[Any, float]:
    """A zero or a minimum."""
    point = own[0] if isinstance(own, tuple) else own
    wanted = np.reshape(np.asarray(octave.answer[0]), np.shape(point))

    def values_at(x: Array) -> Any:
        return f(x.reshape(wanted.shape)[()], *args)

    def cost(x: Any) -> float:
        values = values_at(np.array(x))
        return float(np.linalg.norm(values) if SOLVERS[octave.solver] == "zero" else np.sum(values))

    _check_function(octave, values_at)
    gap, size = _largest(point - wanted), _largest(wanted)
    # Near a minimum or a double zero the cost is flat, and pins the point down to half the digits.
    is_near = gap <= np.sqrt(_allowance(octave, 1) / MARGIN) * max(size, 1)
    is_good = gap <= _allowance(octave, size) or (is_near and cost(point) <= cost(wanted))
    if not is_good or not np.isfinite(point).all():
        raise _Fault(f"the answer is {wanted} in Octave, {point} in Python")
    answer = wanted.copy() if wanted.ndim else wanted.item()
    if isinstance(own, tuple) and SOLVERS[octave.solver] == "minimum":
        answer = (answer, np.asarray(octave.values)[-1, 0], *own[2:])
    elif isinstance(own, tuple):
        answer = (answer, *own[1:])
    return answer, _share(gap, max(size, 1))


def _fit(
    octave: SolverCall, real: Any, own: Any, f: Any, *more: Any, **named: Any
) -> tuple[Any, float]:
    """The point at which the residuals are least."""
    point, gap = _point(octave, real, own.x, f, args=named.get("args", ()))
    residuals = np.ravel(np.asarray(octave.values)[-1]).copy()
    own.update(x=point, fun=residuals, cost=residuals @ residuals / 2)
    return own, gap


def _check_start(wanted: Array, own: Array) -> None:
    if not np.allclose(own[0], wanted[0], rtol=SAME_NUMBER.rtol, atol=1e-13 * _largest(wanted[:2])):
        raise _Fault(f"the solution starts at {wanted[0]} in Octave, {own[0]} in Python")


def _check_path(octave: SolverCall, own: Array, exact: _ExactSolver) -> float:
    """``own`` is Python's solution at the first of Octave's times. Returns how far it is off."""
    times = np.ravel(np.asarray(octave.answer[0]))[: len(own)]
    wanted = np.asarray(octave.answer[1])[: len(own)]
    gap, size = np.abs(own - wanted).max(axis=0), _largest(wanted, axis=0)
    _check_start(wanted, own)
    allowed = _allowance(octave, size)
    if np.all(gap <= allowed):
        return _share(gap, size)
    # Errors add up, above all in chaos. Python may still be as near the truth as Octave is.
    truth = exact(times, wanted[0])
    errors = [np.abs(path - truth).max(axis=0) for path in (own, wanted)]
    if not np.all(errors[0] <= np.maximum(allowed, MARGIN * errors[1])):
        raise _Fault(f"the solutions are up to {gap.max():.3g} apart")
    # That truth is Python's, so Octave's path must also solve Python's equation piece by piece.
    for k in range(len(times) - 1):
        miss = np.abs(exact(times[k : k + 2], wanted[k])[-1] - wanted[k + 1])
        if not np.all(miss <= allowed):
            raise _Fault(f"the solutions part by {miss.max():.3g} just after time {times[k]:g}")
    return _share(gap, size)


def _odeint(
    octave: SolverCall, real: Any, own: Any, f: Any, y0: Any, t: Any, args: Any = (), **named: Any
) -> tuple[Any, float]:
    def exact(times: Array, start: Array) -> Any:
        return real(f, start, times, args, rtol=1e-12, atol=1e-13, mxstep=50_000)

    _check_times(np.ravel(np.asarray(octave.answer[0])), np.asarray(t))
    _check_function(octave, lambda point: f(point[1:], point[0], *args))
    return np.array(octave.answer[1]), _check_path(octave, own, exact)


def _check_times(wanted: Array, own: Array) -> None:
    if own.shape != wanted.shape or _largest(own - wanted) > SAME_NUMBER.rtol * np.ptp(wanted):
        raise _Fault(f"Octave solves at {wanted.size} times up to {wanted[-1]:g}, Python at others")


def _solve_ivp(
    octave: SolverCall, real: Any, own: Any, f: Any, t_span: Any, y0: Any, **named: Any
) -> tuple[Any, float]:
    times, wanted = np.ravel(np.asarray(octave.answer[0])), np.asarray(octave.answer[1])
    events, args = named.get("events") or [], named.get("args") or ()
    events = [events] if callable(events) else events
    _check_function(octave, partial(_ode_values, f, events, args, own.t[0]))
    if own.status < 0:
        return _given_up(octave, own, t_span[-1])
    _check_ends(octave, own, named.get("t_eval") is not None)
    # Octave finds an event by a straight line between two of its points, so the last is left out.
    shared = times[:-1] if own.status == 1 else times
    shared = shared[np.abs(shared - times[0]) <= abs(_end(own) - times[0]) * (1 + SAME_NUMBER.rtol)]
    common = named | {"t_eval": None, "events": None, "dense_output": True}

    def path(share: float, at: Array, start: Any, end: float | None = None) -> Any:
        options = common | {"rtol": max(share * named.get("rtol", 1e-3), 1e-13)}
        options["atol"] = share * np.asarray(named.get("atol", 1e-6))
        if end is None:
            options["first_step"], end = None, at[-1]
        return real(f, (at[0], end), start, **options).sol(at).T

    is_at_hand = named.get("t_eval") is not None
    found = own.y.T[: len(shared)] if is_at_hand else path(1, shared, y0, _end(own))
    gap = _check_path(octave, found, partial(path, _FINER))
    if own.status == 1:
        gap = max(gap, abs(_end(own) - times[-1]) / np.ptp(times))
    # Octave's last point is that of the event already, so the status no longer asks for it.
    own.update(_events(octave, own) if events else {}, t=times.copy(), y=wanted.T.copy(), status=0)
    return own, gap


def _given_up(octave: SolverCall, own: Any, end: float) -> tuple[Any, float]:
    """Both solvers must give up at the same time, as they do where the solution has a pole."""
    times, wanted = np.ravel(np.asarray(octave.answer[0])), np.asarray(octave.answer[1])
    gap = abs(own.t[-1] - times[-1])
    if times[-1] == end or own.t[0] != times[0] or gap > _allowance(octave, np.ptp(times)):
        raise _Fault(f"the solution ends at time {times[-1]:g} in Octave, {own.t[-1]:g} in Python")
    _check_start(wanted, own.y.T)
    own.update(t=times.copy(), y=wanted.T.copy())
    return own, _share(gap, np.ptp(times))


def _ode_values(f: Any, events: Sequence[Any], args: Any, start: float, point: Array) -> Array:
    t, y = point[0].real, point[1:]
    values = [event(t, y, *args) for event in events]
    return np.concatenate(
        [
            np.ravel(f(t, y, *args)),
            np.nan_to_num(values) if t == start else values,  # NaN hides a zero at the start
            [bool(getattr(event, "terminal", False)) for event in events],
            [getattr(event, "direction", 0) for event in events],
        ]
    )


def _end(own: Any) -> float:
    """The time at which SciPy stopped."""
    events = list(np.concatenate(own.t_events)) if own.status == 1 else []
    return float(max([own.t[-1], *events], key=lambda time: abs(time - own.t[0])))


def _check_ends(octave: SolverCall, own: Any, has_given_times: bool) -> None:
    times = np.ravel(np.asarray(octave.answer[0]))
    slack = SAME_NUMBER.rtol * np.ptp(times)
    if abs(own.t[0] - times[0]) > slack:
        raise _Fault(f"the solution starts at time {times[0]:g} in Octave, {own.t[0]:g} in Python")
    count = len(times)
    if own.status == 1:  # at an event, which Octave places only to within one of its steps
        slack, count = 2 * np.abs(np.diff(times)).max(), min(count - 1, len(own.t))
    if abs(_end(own) - times[-1]) > slack:
        raise _Fault(f"the solution ends at time {times[-1]:g} in Octave, {_end(own):g} in Python")
    if has_given_times:
        _check_times(times[:count], own.t[:count] if own.status == 1 else own.t)


def _events(octave: SolverCall, own: Any) -> dict[str, Any]:
    """Octave's events in SciPy's form, if the code asked for them. SciPy has none at the start."""
    if len(octave.answer) < 5:
        return {}
    times, numbers = (np.ravel(np.asarray(octave.answer[k])) for k in (2, 4))
    states = np.reshape(np.asarray(octave.answer[3]), (len(times), len(own.y)))
    chosen = [(numbers == k + 1) & (times != own.t[0]) for k in range(len(own.t_events))]
    counts = [int(each.sum()) for each in chosen], list(map(len, own.t_events))
    if counts[0] != counts[1]:
        raise _Fault(f"the events happen {counts[0]} times in Octave, {counts[1]} in Python")
    return {"t_events": [times[x] for x in chosen], "y_events": [states[x] for x in chosen]}
