import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import rosen, rosen_der, rosen_hess

from benchmarks.minimization.problems import logistic, with_ones
from pyported import costFunctionReg, fminunc, linearRegCostFunction, optimset
from pyported.errors import ArgumentError, DivergenceError
from pyported.optimize import Hessian
from pyported.optimize.memory import LENGTH, Memory

GRADIENT = optimset("GradObj", "on")
START = [-1.2, 1]
both_ways = pytest.mark.parametrize("options", [GRADIENT, None], ids=["gradient", "differences"])


def bowl(x):
    return np.sum((x - 3) ** 2) + 1, 2 * (x - 3)


def valley(x):
    return rosen(x), rosen_der(x)


@both_ways
@pytest.mark.parametrize("shape", [(), (1,), (4,), (4, 1), (1, 4), (2, 3), (2, 1, 2)])
def test_the_function_and_the_outputs_have_the_shape_of_x0(options, shape):
    target = np.arange(np.prod(shape)).reshape(shape)

    def cost(x):
        assert x.shape == shape
        return np.sum((x - target) ** 2), 2 * (x - target)

    x, fval, info, _, grad = fminunc(cost, np.ones(shape, int), options, nargout=5)
    assert x.shape == grad.shape == shape
    assert_allclose(x, target, atol=1e-7)
    assert (type(fval), type(info)) == (float, int)
    assert info > 0


@both_ways
def test_all_six_outputs(options):
    calls = []
    outputs = fminunc(lambda x: calls.append(x) or valley(x), START, options, nargout=5)
    x, fval, _, output, grad = outputs
    assert fval == rosen(x)
    assert_allclose(grad, rosen_der(x), atol=1e-7)
    assert output["funcCount"] == len(calls)
    assert output["iterations"] == output["successful"] + 1
    assert_allclose(fminunc(valley, START, options, nargout=6)[5], rosen_hess([1, 1]), rtol=1e-3)
    assert_allclose(fminunc(valley, START, options, nargout=1), [1, 1], atol=1e-6)


def test_a_function_may_change_its_argument_and_reuse_its_gradient():
    buffer = np.empty(2)

    def careless(x):
        cost, buffer[:] = valley(x)
        x[:] = 0
        return np.array([[cost]]), buffer

    x0 = np.array(START)
    x0.flags.writeable = False
    assert_allclose(fminunc(careless, x0, GRADIENT)[0], [1, 1], atol=1e-7)


def test_with_gradobj_off_a_placeholder_gradient_is_ignored():
    assert_allclose(fminunc(lambda x: (bowl(x)[0], np.zeros(2)), [0, 0])[0], 3, atol=1e-6)


@both_ways
@pytest.mark.filterwarnings("error")
def test_a_naive_cost_that_is_nan_one_step_downhill(options):
    X, y = with_ones([30.0, 45, 60, 75, 90, 100]), np.array([0.0, 0, 1, 0, 1, 1])
    theta, J, info = fminunc(logistic("", X, y, 0).cost_and_gradient, np.zeros(2), options)
    assert 0.41665671868632043 - 1e-9 < J <= 0.41665671868632043  # Octave's
    assert_allclose(theta, [-5.55117, 0.0826271], rtol=1e-4)
    assert info > 0


@pytest.mark.parametrize("shape", [(2,), (2, 1)])
def test_the_converged_answer_is_octaves_for_a_flat_or_a_column_start(shape):
    X, y = [[1, 1], [1, 2], [1, 4]], [1, 0, 1]
    theta, J, _ = fminunc(lambda t: costFunctionReg(t, X, y, 2), np.zeros(shape), GRADIENT)
    assert theta.shape == shape
    assert_allclose(J, 0.63040173035795699, rtol=1e-14)
    assert_allclose(theta.ravel(), [0.43925495257293995, 0.11018304299817674], atol=1e-7)


@both_ways
@pytest.mark.parametrize("log", [np.log, np.emath.log], ids=["nan", "complex"])
def test_it_backs_out_of_where_the_function_is_undefined(options, log):
    x, _, _ = fminunc(lambda x: (x @ log(x), log(x) + 1), [0.9, 1e-3], options)
    assert_allclose(x, 1 / np.e, atol=1e-6)


@both_ways
@pytest.mark.parametrize("unit", [1e-20, 1e40])
def test_the_costs_unit_does_not_matter(options, unit):
    x, _, info = fminunc(lambda x: [unit * part for part in valley(x)], START, options)
    assert_allclose(x, [1, 1], atol=1e-5)
    assert info > 0


@both_ways
def test_a_parameter_on_a_far_larger_scale_is_not_taken_for_converged(options):
    weights, target = np.array([1, 1e-12]), np.array([1, 1e5])

    def cost(x):
        return 1 + weights @ (x - target) ** 2, 2 * weights * (x - target)

    assert_allclose(fminunc(cost, [0, 0], options)[0], target, rtol=1e-4)


def test_differences_suit_a_single_precision_cost():
    assert_allclose(fminunc(lambda x: np.float32(bowl(x)[0]), [0, 1])[0], 3, atol=1e-3)


@settings(max_examples=40)
@given(seed=st.integers(0, 2**31), size=st.integers(1, 30), spread=st.floats(0, 3))
def test_it_finds_the_least_squares_cost_however_the_columns_are_scaled(seed, size, spread):
    rng = np.random.default_rng(seed)
    A, b = rng.normal(size=(2 * size + 3, size)), rng.normal(size=2 * size + 3)
    least = np.linalg.lstsq(A, b)[1].item()
    A *= 10 ** rng.uniform(-spread, spread, size)

    def cost(x):
        return np.sum((A @ x - b) ** 2), 2 * (A @ x - b) @ A

    _, fval, info = fminunc(cost, np.zeros(size), GRADIENT)
    assert info > 0
    assert_allclose(fval, least, rtol=1e-8)


def test_more_parameters_than_a_dense_hessian_is_worth():
    weights = np.linspace(1, 50, 3000)
    x, _, info = fminunc(
        lambda x: (weights @ (x - 3) ** 2, 2 * weights * (x - 3)), 0 * weights, GRADIENT
    )
    assert_allclose(x, 3, atol=1e-6)
    assert info > 0


@pytest.mark.parametrize("price", [1, 50])
def test_an_exact_hessian_gives_the_same_answer_in_fewer_calls(price):
    A = np.vander(np.linspace(0, 1, 40), 8)
    b = np.sin(np.arange(40))

    def cost(x):
        return np.sum((A @ x - b) ** 2), 2 * (A @ x - b) @ A

    exact = Hessian(lambda x: 2 * A.T @ A, price)
    x, _, info, output = fminunc(cost, np.zeros(8), GRADIENT, nargout=4, hessian=exact)
    assert info > 0
    assert_allclose(x, np.linalg.lstsq(A, b)[0], rtol=1e-5)
    assert output["funcCount"] < fminunc(cost, np.zeros(8), GRADIENT, nargout=4)[3]["funcCount"]


@pytest.mark.parametrize("start", [START, [0, 1]], ids=["overshoots", "not convex"])
def test_where_newtons_step_fails_the_general_search_takes_over(start):
    x, _, _ = fminunc(valley, start, GRADIENT, hessian=Hessian(rosen_hess))
    assert_allclose(x, [1, 1], atol=1e-7)


@pytest.mark.parametrize("limit", [0, 1, 20, 25])
def test_maxiter_gives_info_0(limit):
    _, _, info, output = fminunc(valley, START, optimset(GRADIENT, MaxIter=limit), nargout=4)
    assert (info, output["successful"]) == (0, limit)


def test_maxfunevals_gives_info_0():
    _, _, info, output = fminunc(rosen, START, optimset(MaxFunEvals=30), nargout=4)
    assert info == 0
    assert 30 <= output["funcCount"] < 45


def test_looser_tolerances_stop_sooner():
    def steps(**tolerances):
        options = optimset(GRADIENT, **tolerances)
        cost = lambda x: (np.sum(x**4) + 1, 4 * x**3)  # noqa: E731
        return fminunc(cost, np.arange(1.0, 30), options, nargout=4)[3]["successful"]

    assert steps(TolFun=1e-2) < steps()


@both_ways
@pytest.mark.parametrize(
    "cost", [lambda x: (-x.sum(), -np.ones(2)), lambda x: (-x @ x, -2 * x)], ids=["plane", "dome"]
)
def test_an_unbounded_cost_is_never_a_success(options, cost):
    assert fminunc(cost, [1, 1], options)[2] <= 0


def test_a_gradient_of_the_wrong_sign_gives_info_minus_3():
    x, _, info = fminunc(lambda x: (x @ x, -2 * x), [1, 1], GRADIENT)
    assert (x.tolist(), info) == ([1, 1], -3)


@both_ways
def test_starting_at_the_minimum_gives_info_1(options):
    x, fval, info = fminunc(bowl, [3, 3], options)
    assert (x.tolist(), fval, info) == ([3, 3], 1, 1)


def test_an_empty_start_returns_at_once():
    assert fminunc(lambda x: 5, [])[1:] == (5, 0)


def test_outputfcn_sees_each_iteration_and_can_stop_the_search():
    seen = []

    def watch(x, values, state):
        assert values["fval"] == rosen(x)
        seen.append((state, values["iter"]))
        return len(seen) == 3

    assert fminunc(valley, START, optimset(GRADIENT, OutputFcn=watch))[2] == -1
    assert seen == [("init", 1), ("iter", 2), ("iter", 3)]
    x, _, info = fminunc(valley, START, optimset(OutputFcn=lambda *_: True))
    assert (x.tolist(), info) == (START, -1)


def test_funvalcheck_refuses_even_a_trial_point():
    with pytest.raises(DivergenceError, match="FunValCheck"):
        fminunc(lambda x: x @ np.log(x), [0.9], optimset(FunValCheck="on"))


def test_typicalx_and_findifftype_set_the_differences():
    points = []
    options = optimset(FinDiffType="central", TypicalX=[1e-3], MaxIter=0)
    fminunc(lambda x: points.append(x.item()) or 0, [0], options)
    assert_allclose(points, [0, 6.06e-9, -6.06e-9], rtol=1e-3)


def test_the_functions_own_error_passes_through():
    def failing(x):
        return valley(x) if x[0] < 0 else {}["missing"]

    with pytest.raises(KeyError, match="missing"):
        fminunc(failing, START, GRADIENT)


@pytest.mark.parametrize(
    ("fun", "x0", "options", "message"),
    [
        (bowl(np.zeros(2)), [0, 0], None, "must be a function"),
        (bowl, [np.nan], None, "finite real numbers"),
        (bowl, [[1, 2], [3]], None, "real numbers"),
        (bowl, [0], "GradObj", "must come from optimset"),
        (bowl, [0], {"MaxIter": "abc"}, "MaxIter must be a number"),
        (bowl, [0], {"GradObj": "yes"}, "'on' or 'off'"),
        (bowl, [0], {"TolX": -1}, "TolX must not be negative"),
        (bowl, [0], {"TypicalX": [1, 2]}, "TypicalX"),
        (bowl, [0], {"OutputFcn": "plot"}, "OutputFcn must be a function"),
        (np.sum, [0, 0], GRADIENT, r"must return \(cost, gradient\)"),
        (np.exp, [0, 0], None, r"one number, but has shape \(2,\)"),
        (lambda x: None, [0], None, "must be a number, not NoneType"),
        (lambda x: (1, [1]), [0, 0], GRADIENT, "but there are 2 parameters"),
        (np.log, [-1], None, "cost is nan at the starting point"),
        (lambda x: (1, [np.nan]), [0], GRADIENT, "gradient is not finite"),
    ],
)
def test_faults_are_named(fun, x0, options, message):
    with pytest.raises(ArgumentError, match=message):
        fminunc(fun, x0, options)


@both_ways
@pytest.mark.parametrize(("feature_unit", "y_unit"), [(1e-6, 1), (1e-9, 1), (1, 1e9), (1e-6, 1e12)])
def test_a_parameter_on_a_far_larger_scale_is_not_left_behind(options, feature_unit, y_unit):
    rng = np.random.default_rng(0)
    X = with_ones(rng.normal(size=(100, 30)))
    y = (X.sum(axis=1) + rng.normal(size=100)) * y_unit
    least = np.linalg.lstsq(X, y)[1].item() / 200
    X[:, 1] *= feature_unit
    _, J, info = fminunc(lambda t: linearRegCostFunction(X, y, t, 0), np.zeros(31), options)
    assert (J, info > 0) == (pytest.approx(least, rel=1e-9), True)


@both_ways
@pytest.mark.parametrize("distance", [1e12, 1e20])
def test_a_distant_minimum_is_reached_or_not_claimed(options, distance):
    x, _, info = fminunc(lambda x: ((x - distance) ** 2, 2 * (x - distance)), [0], options)
    assert (info > 0) == (x[0] == pytest.approx(distance))


def test_a_list_is_a_cost_and_its_gradient_but_never_a_vector_of_costs():
    assert_allclose(fminunc(lambda x: list(bowl(x)), [0, 0], nargout=1), 3, atol=1e-6)
    with pytest.raises(ArgumentError, match="must be one number"):
        fminunc(lambda x: list(x**2), [1, 2])


@pytest.mark.parametrize("count", [1, 7, 45])
def test_the_memory_gives_the_step_of_the_bfgs_formula(count):
    rng = np.random.default_rng(count)
    steps = rng.normal(size=(count, 30))
    changes = steps * rng.uniform(1, 9, size=30)
    memory = Memory(30)
    for step, change in zip(steps, changes, strict=True):
        memory.add(step, change)
    inverse = np.eye(30) * (steps[-1] @ changes[-1]) / (changes[-1] @ changes[-1])
    for s, y in zip(steps[-LENGTH:], changes[-LENGTH:], strict=True):
        projection = np.eye(30) - np.outer(s, y) / (s @ y)
        inverse = projection @ inverse @ projection.T + np.outer(s, s) / (s @ y)
    gradient = rng.normal(size=30)
    assert_allclose(memory.newton_step(gradient), inverse @ gradient, rtol=1e-9)
