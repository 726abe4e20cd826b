"""Exercise 4."""

from pyported.assignments import OCTAVE_REF, Assignment, Function
from pyported.course.anchoring import part
from pyported.course.ex2.cases import any_shape
from pyported.course.ex4 import cases, mistakes
from pyported.course.outline import COURSE
from pyported.course.regression import logistic
from pyported.ports import neural

# Every class adds its own log terms, so what a guard in them changes grows with the cost.
GUARDS = 4e-5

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
            [part("Sigmoid gradient", 5)],
            solution=neural.sigmoidGradient,
            mistakes=mistakes.SIGMOID_GRADIENT,
        ),
        Function(
            "[J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, "
            "num_labels, X, y, lambda)",
            cases.regularised,
            [
                part("Feedforward and cost", 30, ["J"], cases.unregularised, rtol=GUARDS),
                part("Regularised cost", 15, ["J"], rtol=GUARDS),
                part("Backpropagation", 40, ["grad"], cases.unregularised),
                part("Regularised gradient", 10, ["grad"]),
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
