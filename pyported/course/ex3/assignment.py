"""Exercise 3. As in the course, the cost and its gradient are one part here."""

from pyported.assignments import OCTAVE_REF, Assignment, Function, Part
from pyported.course import regression, rules
from pyported.course.anchoring import part
from pyported.course.ex2.cases import regularised_cost
from pyported.course.ex3 import cases, mistakes
from pyported.course.outline import COURSE
from pyported.optimize import fmincg
from pyported.ports import logistic, neural

assignment = Assignment(
    format=1,
    name="ex3",
    title="One-vs-all and forward propagation",
    solutions=[OCTAVE_REF / "neural", OCTAVE_REF / "logistic"],
    helpers=[OCTAVE_REF / "logistic/sigmoid.m", OCTAVE_REF / "optimize/fmincg.m"],
    python_helpers={"sigmoid": regression.logistic, "fmincg": fmincg},
    course=COURSE,
    functions=[
        Function(
            "[J, grad] = lrCostFunction(theta, X, y, lambda)",
            regularised_cost,
            [part("Regularised logistic regression", 30, atol=regression.LOG_GUARD)],
            solution=logistic.lrCostFunction,
            mistakes=mistakes.COST,
            gradient=True,
        ),
        Function(
            "all_theta = oneVsAll(X, y, num_labels, lambda)",
            cases.one_vs_all,
            [Part("One-vs-all training", 20, rule=rules.same_probabilities)],
            solution=logistic.oneVsAll,
            mistakes=mistakes.ONE_VS_ALL,
            uses=["lrCostFunction"],
            indices=["y"],
        ),
        Function(
            "p = predictOneVsAll(all_theta, X)",
            cases.predict_one_vs_all,
            [part("One-vs-all prediction", 20)],
            solution=logistic.predictOneVsAll,
            mistakes=mistakes.PREDICT_ONE_VS_ALL,
            indices=["p"],
        ),
        Function(
            "p = predict(Theta1, Theta2, X)",
            cases.predict,
            [part("Network prediction", 30)],
            solution=neural.predict,
            mistakes=mistakes.PREDICT,
            uses=["predictOneVsAll"],
            indices=["p"],
        ),
    ],
)
