"""A handout of format 1. Students keep files like this: never edit it to pass a test."""

from pyported.assignments import Assignment, Case, Function, Mistake, Part
from pyported.authoring import Sample, Samples

SAMPLES_1 = Samples(
    [
        Sample(Case(1.5), (3.0,), (1.5,), {"squared": (2.25,)}),
        Sample(Case(-4), (-8.0,), (-4.0,), {"squared": (16.0,)}),
    ],
)

assignment = Assignment(
    format=1,
    name="kept",
    solutions=[],
    functions=[
        Function(
            "y = twice(x)",
            SAMPLES_1.cases(),
            [Part("Twice", 1.5, [], SAMPLES_1.cases(0), rtol=1e-09, atol=0)],
            solution=SAMPLES_1.solution,
            starter=SAMPLES_1.starter,
            mistakes=[Mistake("squared", "Twice, not squared.", SAMPLES_1.wrong("squared"))],
        ),
    ],
)
