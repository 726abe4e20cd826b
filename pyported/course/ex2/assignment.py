"""Exercise 2."""

from pyported.assignments import OCTAVE_REF, Assignment, Function
from pyported.course.anchoring import part
from pyported.course.ex2 import cases, mistakes
from pyported.course.outline import COURSE
from pyported.course.regression import LOG_GUARD
from pyported.ports import logistic

assignment = Assignment(
    format=1,
    name="ex2",
    title="Logistic regression",
    solutions=[OCTAVE_REF / "logistic"],
    helpers=[OCTAVE_REF / "logistic/mapFeature.m"],
    course=COURSE,
    functions=[
        Function(
            "g = sigmoid(z)",
            cases.any_shape,
            [part("Sigmoid", 5)],
            solution=logistic.sigmoid,
            mistakes=mistakes.SIGMOID,
        ),
        Function(
            "[J, grad] = costFunction(theta, X, y)",
            cases.cost,
            [part("Cost", 30, ["J"], atol=LOG_GUARD), part("Gradient", 30, ["grad"])],
            solution=logistic.costFunction,
            mistakes=mistakes.COST,
            uses=["sigmoid"],
            gradient=True,
        ),
        Function(
            "p = predict(theta, X)",
            cases.predict,
            [part("Prediction", 5)],
            solution=logistic.predict,
            mistakes=mistakes.PREDICT,
            uses=["sigmoid"],
        ),
        Function(
            "[J, grad] = costFunctionReg(theta, X, y, lambda)",
            cases.regularised_cost,
            [
                part("Regularised cost", 15, ["J"], atol=LOG_GUARD),
                part("Regularised gradient", 15, ["grad"]),
            ],
            solution=logistic.costFunctionReg,
            mistakes=mistakes.REGULARISED_COST,
            uses=["sigmoid", "costFunction"],
            gradient=True,
        ),
    ],
)
