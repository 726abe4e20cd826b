"""Format 1, with every setting. Instructors keep files like this: never edit it to pass a test."""

from pathlib import Path

import numpy as np

from pyported.assignments import Assignment, Case, Function, Handle, Mistake, Part, Row
from pyported.recording import stored_cases


def points(rng):
    for size in (2, 3):
        square = Handle("@(x) a * x.^2", "lambda x: a * x**2", {"a": size})
        yield Case(square, Row(rng.normal(size=size)))
    yield Case(square, Row([1.0, 1.0]), edge="a tie")


def lowest(f, x):
    return f(x).min(), f(x).argmin() + 1


assignment = Assignment(
    format=1,
    name="kept",
    title="A stored assignment",
    seed=3,
    solutions=["solutions"],
    helpers=[],
    python_helpers={"magnitude": np.abs},
    functions=[
        Function(
            "y = twice(x)",
            stored_cases(Path(__file__).parent / "cases/twice.py", count=2),
            [Part("Twice", 1.5, rtol=1e-9, atol=0)],
            mistakes=[Mistake("squared", "Twice, not squared.", lambda x: x**2)],
            seconds=2,
            starter=lambda x: x,
            gradient=False,
            unrolled={},
            rows=[],
        ),
        Function(
            "[low, at] = lowest(f, x)",
            points,
            [
                Part("Value", 2, ["low"], cases=points),
                Part("Place", 1, ["at"], rule=lambda args, want, got: want[0] == got[0]),
            ],
            solution=lowest,
            uses=["twice"],
            indices=["at"],
        ),
    ],
)
