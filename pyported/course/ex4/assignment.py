"""Exercise 4."""

from pyported.assignments import OCTAVE_REF, Assignment, Function, Part
from pyported.course.ex2.cases import any_shape
from pyported.course.ex4 import cases, mistakes
from pyported.course.outline import COURSE
from pyported.course.regression import LOG_GUARD, logistic
from pyported.ports import neural

# Every class adds its own log terms.
GUARDS = 10 * LOG_GUARD

assignment = Assignment(
    format=1,
    name="ex4",
    title="Backpropagation",
    solutions=[OCTAVE_REF / "neural"],
    helpers=[
        OCTAVE_REF / "logistic/sigmoid.m",
        OCTAVE_REF / "neural/debugInitializeWeights.m",
        OCTAVE_REF / "neural/predict.m",
        OCTAVE_REF / "optimize/computeNumericalGradient.m",
        OCTAVE_REF / "optimize/fmincg.m",
    ],
    python_helpers={"sigmoid": logistic},
    course=COURSE,
    functions=[
        Function(
            "g = sigmoidGradient(z)",
            any_shape,
            [Part("Sigmoid gradient", 5)],
            solution=neural.sigmoidGradient,
            mistakes=mistakes.SIGMOID_GRADIENT,
        ),
        Function(
            "[J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, "
            "num_labels, X, y, lambda)",
            cases.regularised,
            [
                Part("Feedforward and cost", 30, ["J"], cases.unregularised, atol=GUARDS),
                Part("Regularised cost", 15, ["J"], atol=GUARDS),
                Part("Backpropagation", 40, ["grad"], cases.unregularised),
                Part("Regularised gradient", 10, ["grad"]),
            ],
            solution=neural.nnCostFunction,
            mistakes=mistakes.COST,
            uses=["sigmoidGradient"],
            gradient=True,
            indices=["y"],
            unrolled={"nn_params": cases.shapes, "grad": cases.shapes},
        ),
    ],
)
