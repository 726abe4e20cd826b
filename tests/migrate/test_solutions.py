"""When Python may carry on from the answer of one of Octave's solvers."""

from types import SimpleNamespace

import numpy as np
import pytest
import scipy.integrate
import scipy.optimize

from pyported.migrate.harness.solutions import SolutionReplay
from pyported.observe.model import SolverCall
from tests.migrate.folders import migrate

TIMES = np.linspace(0, 2, 7)[:, None]
DECAY = np.exp(-TIMES) * (1 + 1e-5 * TIMES)  # y' = -y, as a solver at 1e-3 might give it
ODE = SolverCall("ode45", [1e-3, 1e-6], 0, np.hstack([TIMES, DECAY]), -DECAY, [TIMES, DECAY])


def replayed(solution, solve):
    replay = SolutionReplay([solution], SimpleNamespace(searching=False))
    with replay.installed():
        return solve(), replay


def test_the_same_problem_gets_octaves_times_and_the_gap_is_measured():
    found, replay = replayed(ODE, lambda: scipy.integrate.solve_ivp(lambda t, y: -y, [0, 2], [1]))
    assert np.array_equal(found.t, TIMES[:, 0])
    assert np.array_equal(found.y.T, DECAY)
    assert 1e-6 < replay.gaps["ode45"] < 1e-3


@pytest.mark.parametrize(
    ("rate", "end", "start", "options", "fault"),
    [
        (1.000001, 2, 1, {}, "the function gives"),  # far inside the solver's tolerance
        (1, 2.001, 1, {}, "ends at time 2 in Octave"),
        (1, 2, 1.000001, {}, "starts at"),
        (1, 2, 1, {"t_eval": [0, 1, 2]}, "Octave solves at 7 times"),
        (1, 2, 1, {"method": "RK23", "rtol": 9, "first_step": 2}, "apart"),
    ],
)
def test_another_problem_keeps_its_own_answer(rate, end, start, options, fault):
    def solve():
        return scipy.integrate.solve_ivp(lambda t, y: -rate * y, [0, end], [start], **options)

    found, replay = replayed(ODE, solve)
    assert fault in replay.fault
    assert not replay.gaps
    assert np.array_equal(found.y, solve().y)


@pytest.mark.parametrize(("start", "is_taken"), [(0.5, True), (-0.5, False)])
def test_only_the_same_minimum_is_taken_over(start, is_taken):
    def cost(x):
        return (x[0] ** 2 - 1) ** 2

    points = np.array([[0.5], [1.0002]])
    values = np.array([[cost(point)] for point in points])
    octave = SolverCall("fminsearch", [1e-4, 1e-4], 0, points, values, [points[1:]])
    [found], _ = replayed(octave, lambda: scipy.optimize.fmin(cost, [start], disp=False))
    assert (found == 1.0002) == is_taken


@pytest.mark.parametrize(("upper", "is_taken"), [(1, True), (1.0001, False)])
def test_only_an_integral_within_the_tolerance_is_taken_over(upper, is_taken):
    octave = SolverCall("quadl", [1e-6, 1e-6], 0, [], [], [np.array([[0.500001]])])
    (found, _), _ = replayed(octave, lambda: scipy.integrate.quad(lambda x: x, 0, upper))
    assert (found == 0.500001) == is_taken


def test_a_pulse_between_the_samples_is_not_taken_for_chaos():
    def slope(t, y):
        return -y + (0.4 < t < 0.6)

    _, replay = replayed(ODE, lambda: scipy.integrate.solve_ivp(slope, [0, 2], [1], max_step=0.02))
    assert "just after time 0.333" in replay.fault


@pytest.mark.parametrize(
    ("integrand", "limits", "is_taken"),
    [(lambda x: x, (0, 1), True), (lambda x: 1 - x, (0, 1), False), (abs, (0, 1.0001), False)],
)
def test_an_integral_needs_the_same_integrand_and_limits(integrand, limits, is_taken):
    values, answer = [[0.2, 0, 1], [0.7, 0, 1]], [np.array([[0.501]])]
    octave = SolverCall("quadl", [1e-2, 1e-2], 0, [[0.2], [0.7]], values, answer)
    (found, _), _ = replayed(octave, lambda: scipy.integrate.quad(integrand, *limits))
    assert (found == 0.501) == is_taken


def test_a_script_is_verified_and_says_how(runner, tmp_path):
    files = {
        "rate.m": "function d = rate(t, y)\nd = [y(2); -sin(y(1))];\nend\n",
        "swing.m": "[t, y] = ode45(@rate, [0 5], [1 0]);\nintegral = trapz(t, y(:, 1))\n",
    }
    swing = migrate(runner, tmp_path, files)["swing"]
    assert swing.verdict.status == "verified", swing.verdict
    assert any("ode45 was compared at its tolerance" in x.message for x in swing.verdict.notes)
    assert "# SciPy chooses other times than ode45" in swing.python
