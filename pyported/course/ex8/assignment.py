"""Exercise 8."""

from pyported.assignments import OCTAVE_REF, Assignment, Function, Part
from pyported.course import rules
from pyported.course.anchoring import part
from pyported.course.ex8 import cases, mistakes
from pyported.course.outline import COURSE
from pyported.ports import anomaly, recommender

assignment = Assignment(
    format=1,
    name="ex8",
    title="Anomalies and recommenders",
    solutions=[OCTAVE_REF / "anomaly", OCTAVE_REF / "recommender"],
    helpers=[
        OCTAVE_REF / "anomaly/multivariateGaussian.m",
        OCTAVE_REF / "optimize/computeNumericalGradient.m",
        OCTAVE_REF / "recommender/normalizeRatings.m",
    ],
    course=COURSE,
    functions=[
        Function(
            "[mu, sigma2] = estimateGaussian(X)",
            cases.samples,
            [part("Gaussian parameters", 15)],
            solution=anomaly.estimateGaussian,
            mistakes=mistakes.GAUSSIAN,
        ),
        Function(
            "[bestEpsilon, bestF1] = selectThreshold(yval, pval)",
            cases.threshold,
            [Part("Threshold", 15, rule=rules.same_anomalies)],
            solution=anomaly.selectThreshold,
            mistakes=mistakes.THRESHOLD,
        ),
        Function(
            "[J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)",
            cases.regularised,
            [
                part("Collaborative filtering cost", 20, ["J"], cases.unregularised),
                part("Collaborative filtering gradient", 30, ["grad"], cases.unregularised),
                part("Regularised cost", 10, ["J"]),
                part("Regularised gradient", 10, ["grad"]),
            ],
            solution=recommender.cofiCostFunc,
            mistakes=mistakes.COST,
            gradient=True,
            unrolled={"params": cases.shapes, "grad": cases.shapes},
        ),
    ],
)
