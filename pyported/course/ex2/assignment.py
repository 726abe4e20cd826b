"""Exercise 2."""

from pyported.assignments import OCTAVE_REF, Assignment, Function, Part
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
            [Part("Sigmoid", 5)],
            solution=logistic.sigmoid,
            mistakes=mistakes.SIGMOID,
        ),
        Function(
            "[J, grad] = costFunction(theta, X, y)",
            cases.cost,
            [Part("Cost", 30, ["J"], atol=LOG_GUARD), Part("Gradient", 30, ["grad"])],
            solution=logistic.costFunction,
            mistakes=mistakes.COST,
            uses=["sigmoid"],
            gradient=True,
        ),
        Function(
            "p = predict(theta, X)",
            cases.predict,
            [Part("Prediction", 5)],
            solution=logistic.predict,
            mistakes=mistakes.PREDICT,
            uses=["sigmoid"],
        ),
        Function(
            "[J, grad] = costFunctionReg(theta, X, y, lambda)",
            cases.regularised_cost,
            [
                Part("Regularised cost", 15, ["J"], atol=LOG_GUARD),
                Part("Regularised gradient", 15, ["grad"]),
            ],
            solution=logistic.costFunctionReg,
            mistakes=mistakes.REGULARISED_COST,
            uses=["sigmoid", "costFunction"],
            gradient=True,
        ),
    ],
)
