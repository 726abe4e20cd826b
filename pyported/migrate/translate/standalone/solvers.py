"""What Octave's solvers do beyond SciPy's."""

from typing import Any

import numpy as np
import scipy

from pyported.migrate.translate.standalone.guards import _finite


def _bracket(f: Any, x0: float) -> Any:
    """Return x0 and a point where f has the other sign, found by ever longer steps from x0."""
    origin = x0 if abs(x0) >= 0.001 else np.copysign(0.1, x0)
    sign = np.sign(f(np.float64(x0)))
    for step in [-0.01, 0.025, -0.05, 0.1, -0.25, 0.5, -1, 2.5, -5, 10, -50, 100, -500, 1000]:
        other = np.float64(origin + origin * step)
        if sign * np.sign(f(other)) <= 0:
            return x0, other
    raise ValueError(f"f does not change sign near {x0}")


def _solve_to_event(f: Any, span: Any, y0: Any, events: Any, **options: Any) -> Any:
    """Return t and y, then the time, the y and the number of each event.

    events(t, y) gives the values to watch, whether the zero of each ends the run, and directions.
    """
    t0, y0 = span[0], np.asarray(y0) + 0.0
    first, stops, directions = np.broadcast_arrays(*map(np.ravel, events(t0, y0)))
    tests = []
    for k in range(len(first)):

        def test(t: Any, y: Any, k: int = k) -> Any:
            value, stop, direction = np.broadcast_arrays(*map(np.ravel, events(t, y)))
            assert (stop[k], direction[k]) == (stops[k], directions[k]), "these must not change"
            return np.nan if t == t0 and value[k] == 0 else value[k]  # the start ends nothing

        vars(test).update(terminal=bool(stops[k]), direction=directions[k])
        tests.append(test)
    solution = scipy.integrate.solve_ivp(f, span, y0, events=tests, **options)
    times, states = solution["t_events"], solution["y_events"]
    rows, found = np.column_stack([solution.t, solution.y.T]), []
    for k, test in enumerate(tests):
        if first[k] == 0 and directions[k] * test(rows[1, 0], rows[1, 1:]) >= 0:
            found.append([k + 1, t0, *y0])
        found += [[k + 1, t, *y] for t, y in zip(times[k], states[k], strict=True)]
    hits = np.reshape(sorted(found, key=lambda hit: abs(hit[1] - t0)), (-1, len(y0) + 2))
    if solution.status == 1 and rows[-1, 0] != hits[-1, 1]:
        rows = np.vstack([rows, hits[-1, 1:]])
    return rows[:, 0].real, rows[:, 1:], hits[:, 1].real, hits[:, 2:], hits[:, 0].real


def _deval(solution: Any, times: Any) -> Any:
    """Return a column for each time, by four Runge-Kutta steps from the point before it."""
    known, found = solution["x"], []
    if not known[0] <= np.min(times) <= np.max(times) <= known[-1]:
        raise ValueError("each time must lie in the solution's interval, which must run forwards")
    for time in np.ravel(times):
        last = np.searchsorted(known, time, "right") - 1
        y, h = np.atleast_2d(solution["y"])[:, last], (time - known[last]) / 4
        for t in known[last] + h * np.arange(4):
            slopes = [np.ravel(solution["slope"](t, y))]
            for step in (h / 2, h / 2, h):
                slopes.append(np.ravel(solution["slope"](t + step, y + step * slopes[-1])))
            y = y + h / 6 * np.dot([1, 2, 2, 1], slopes)
        found.append(y)
    return np.transpose(found)


def _spline(x: Any, y: Any) -> Any:
    """Return the cubic spline. If y has two more values than x, they are the slopes at its ends."""
    order = np.argsort(x)
    if len(y) == len(x) + 2:
        return scipy.interpolate.CubicSpline(x[order], y[1:-1][order], 0, ((1, y[0]), (1, y[-1])))
    assert len(x) == len(y), "each node needs one value"
    return scipy.interpolate.CubicSpline(x[order], y[order])


def _pieces(breaks: Any, coefs: Any) -> dict[str, Any]:
    """Return the struct of a piecewise polynomial, with a row of coefs for each interval."""
    if len(coefs) != len(breaks) - 1 or not coefs.size:
        raise ArithmeticError("expected a row of coefficients for each interval")
    pieces, order = np.array(coefs.shape, dtype=float)
    arrays = {"breaks": breaks + 0.0, "coefs": coefs + 0.0}
    return {"form": "pp", **arrays, "pieces": pieces, "order": order, "dim": 1.0}


def _curve(pp: Any) -> Any:
    """Return the piecewise polynomial pp as SciPy's. Its first and last pieces go on outwards."""
    if pp["dim"] != 1 or not np.all(np.diff(pp["breaks"]) > 0):
        raise ArithmeticError("expected one curve, with breaks that increase")
    return scipy.interpolate.PPoly(_finite(pp["coefs"].T), pp["breaks"])


def _ppval(pp: Any, x: Any) -> Any:
    """Return the piecewise polynomial pp at x."""
    return _curve(pp)(_finite(x))
