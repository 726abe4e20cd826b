"""Our optimset and fminunc beside Octave's own, through oct2py."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.minimization import problems
from pyported import fminunc, optimset
from pyported.values.convert import to_octave
from tests.parity.conftest import octave  # noqa: F401

pytestmark = pytest.mark.parity


@pytest.fixture(scope="module")
def session(octave):  # noqa: F811
    octave.addpath(str(Path(problems.__file__).parent), nout=0)
    return octave


def assert_no_higher_than_octave(session, members, gradient):
    described = tuple((p.cost_name, p.x0, tuple(map(to_octave, p.data))) for p in members)
    theirs = session.solve_problems(described, gradient, 0, nout=1)[:, 0]
    assert np.isfinite(theirs).all()
    for problem, octave_cost in zip(members, theirs, strict=True):
        function = problem.cost_and_gradient if gradient == "on" else problem.cost
        _, cost, info = fminunc(function, problem.x0, optimset("GradObj", gradient, "MaxIter", 400))
        assert info > 0, problem.name
        assert cost <= octave_cost + 1e-12 * max(1, octave_cost), problem.name


@pytest.mark.parametrize("gradient", ["on", "off"])
def test_standard_and_random_problems_end_no_higher(session, gradient):
    members = problems.standard_problems() + problems.random_logistic_problems(4, 4)
    assert_no_higher_than_octave(session, members, gradient)


@pytest.mark.parametrize("gradient", ["on", "off"])
def test_the_courses_problems_end_no_higher(session, course_data, gradient):
    assert_no_higher_than_octave(session, problems.course_problems(course_data), gradient)


def test_theta_is_what_octave_reaches_with_its_tolerances_tightened(session, course_data):
    for problem in problems.course_problems(course_data):
        if problem.name in ("ex2data1", "ex2data2, λ = 1", "ex2data2, λ = 100"):
            session.push(["X", "y", "lambda", "x0"], [*problem.data, problem.x0])
            session.eval(
                "tight = optimset('GradObj', 'on', 'TolFun', 1e-15, 'TolX', 1e-15);"
                "theta = fminunc(@(t) costFunctionReg(t, X, y, lambda), x0, tight);"
            )
            theta, _, _ = fminunc(problem.cost_and_gradient, problem.x0, optimset(GradObj="on"))
            assert_allclose(theta, session.pull("theta").ravel(), atol=1e-5, rtol=0)


def test_the_same_option_names(session):
    args = ("gradobj", "on", "maxit", "a", "tolf", "b", "d", "off")
    assert optimset(*args) == dict(session.optimset(*args))
    assert set(optimset()) == set(session.eval("optimset();", nout=1))


@pytest.mark.parametrize(
    ("in_octave", "in_python"),
    [
        ("'MaxIter', 2", {"MaxIter": 2}),
        ("'MaxFunEvals', 4", {"MaxFunEvals": 4}),
        ("'OutputFcn', @(x, v, s) v.iter > 1", {"OutputFcn": lambda x, v, s: v["iter"] > 1}),
    ],
)
def test_the_same_info_and_output_fields_for_a_run_cut_short(session, in_octave, in_python):
    session.eval(
        f"[~, ~, info, output] = fminunc(@(x) sum(x .^ 4), [5; 7], optimset({in_octave}));"
    )
    _, _, info, output = fminunc(lambda x: np.sum(x**4), [5, 7], in_python, nargout=4)
    assert info == session.pull("info")
    assert set(output) == set(session.pull("output"))
