"""Exercise 5. Our ``trainLinearReg`` is exact; the curves' tolerance allows for an optimiser."""

from pyported.assignments import OCTAVE_REF, Assignment, Function
from pyported.course.anchoring import part
from pyported.course.ex5 import cases, helpers, mistakes
from pyported.course.outline import COURSE
from pyported.ports import linear

assignment = Assignment(
    format=1,
    name="ex5",
    title="Bias and variance",
    solutions=["given", OCTAVE_REF / "linear"],
    helpers=[
        "given",
        OCTAVE_REF / "linear/featureNormalize.m",
        OCTAVE_REF / "optimize/fmincg.m",
    ],
    python_helpers={"trainLinearReg": helpers.trainLinearReg},
    course=COURSE,
    functions=[
        Function(
            "[J, grad] = linearRegCostFunction(X, y, theta, lambda)",
            cases.cost,
            [part("Regularised cost", 25, ["J"]), part("Regularised gradient", 25, ["grad"])],
            solution=linear.linearRegCostFunction,
            mistakes=mistakes.COST,
            gradient=True,
        ),
        Function(
            "[error_train, error_val] = learningCurve(X, y, Xval, yval, lambda)",
            cases.learning_curve,
            [part("Learning curve", 20, rtol=1e-3, atol=1e-4)],
            solution=linear.learningCurve,
            mistakes=mistakes.LEARNING_CURVE,
            uses=["linearRegCostFunction"],
        ),
        Function(
            "X_poly = polyFeatures(X, p)",
            cases.powers,
            [part("Polynomial features", 10)],
            solution=linear.polyFeatures,
            mistakes=mistakes.POWERS,
        ),
        Function(
            "[lambda_vec, error_train, error_val] = validationCurve(X, y, Xval, yval)",
            cases.validation_curve,
            [part("Validation curve", 20, rtol=1e-3, atol=1e-4)],
            solution=linear.validationCurve,
            mistakes=mistakes.VALIDATION_CURVE,
            uses=["linearRegCostFunction", "learningCurve"],
            starter=lambda *sets: (mistakes.LAMBDAS, 0 * mistakes.LAMBDAS, 0 * mistakes.LAMBDAS),
        ),
    ],
)
