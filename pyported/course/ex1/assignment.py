"""Exercise 1. The parts with several features are optional, and earn no points."""

from typing import Any

from pyported.assignments import OCTAVE_REF, Assignment, Function
from pyported.course.anchoring import part
from pyported.course.ex1 import cases, mistakes
from pyported.course.outline import COURSE
from pyported.ports import linear


def theta_unchanged(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> Any:
    """The starter's J_history is left out, since it depends on the student's cost function."""
    return theta


assignment = Assignment(
    format=1,
    name="ex1",
    title="Linear regression",
    solutions=[OCTAVE_REF / "linear", OCTAVE_REF / "optimize"],
    course=COURSE,
    functions=[
        Function(
            "A = warmUpExercise()",
            cases.warm_up,
            [part("Warm-up", 10)],
            solution=linear.warmUpExercise,
        ),
        Function(
            "J = computeCost(X, y, theta)",
            cases.cost,
            [part("Cost, one feature", 40)],
            solution=linear.computeCost,
            mistakes=mistakes.COST,
        ),
        Function(
            "[theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)",
            cases.descent,
            [part("Gradient descent, one feature", 50)],
            solution=linear.gradientDescent,
            mistakes=mistakes.DESCENT,
            uses=["computeCost"],
            starter=theta_unchanged,
        ),
        Function(
            "[X_norm, mu, sigma] = featureNormalize(X)",
            cases.normalize,
            [part("Feature normalisation", 0)],
            solution=linear.featureNormalize,
            mistakes=mistakes.NORMALIZE,
            rows=["mu", "sigma"],
            starter=lambda X: (X, 0 * X[0], 0 * X[0]),
        ),
        Function(
            "J = computeCostMulti(X, y, theta)",
            cases.cost_multi,
            [part("Cost, several features", 0)],
            solution=linear.computeCostMulti,
            mistakes=mistakes.COST,
            uses=["computeCost"],
        ),
        Function(
            "[theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)",
            cases.descent_multi,
            [part("Gradient descent, several features", 0)],
            solution=linear.gradientDescentMulti,
            mistakes=mistakes.DESCENT_MULTI,
            uses=["computeCost", "gradientDescent", "computeCostMulti"],
            starter=theta_unchanged,
        ),
        Function(
            "theta = normalEqn(X, y)",
            cases.normal_equation,
            [part("Normal equation", 0)],
            solution=linear.normalEqn,
            mistakes=mistakes.NORMAL_EQUATION,
        ),
    ],
)
