"""One run of a function or script, and all that is observed of it, in either language."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pyported.values import Value

# The folder, beside the Python, for what only its tests need.
RECORDED = "recorded"

# What stands for the values that the two languages cannot share.
FUNCTION = "<function>"
GRAPHICS_HANDLE = -987654321.0

# An array in a script's variables that is larger than this is compared by BLOCKS weighted sums.
LARGEST_ARRAY = 50_000
BLOCKS = 5_000


@dataclass(frozen=True)
class Mark:
    """One series, image or surface. Marks with the same ``picture`` are seen together."""

    kind: str
    picture: int
    data: list[Value]


@dataclass(frozen=True)
class Search:
    """One call of an optimizer. Both languages evaluate ``at_optimum`` at Octave's answer."""

    start: Value
    options: Value
    at_start: list[Value]  # the cost and, if the optimizer uses it, the gradient
    at_optimum: Value
    reached: Value  # the cost at this language's own answer
    outputs: list[Value] = field(default_factory=list)


@dataclass(frozen=True)
class Observation:
    outputs: list[Value] = field(default_factory=list)
    # A script's variables, under their Octave names, at the end of each section.
    sections: list[dict[str, Value]] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    draws: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    error: str = ""
    deliberate: bool = False  # the code itself raised the error
    changed_arguments: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Trial:
    """How to run the Python, and what Octave did in its place."""

    module: str
    expected: Observation
    function: str = ""  # none for a script
    args: tuple[Value, ...] = ()
    outputs: list[str] = field(default_factory=list)
    # A script's variables: the Octave name to the Python name and what to add to its value.
    variables: dict[str, tuple[str, int]] = field(default_factory=dict)
    answers: list[str] = field(default_factory=list)  # typed at the keyboard
    seconds: float = 10.0


@dataclass(frozen=True)
class Attempt:
    """What came of a trial."""

    observed: Observation
    lines: dict[str, list[int]] = field(default_factory=dict)  # those that ran, in each module
    pictures: list[str] = field(default_factory=list)  # PNG files in base 64
    # The sections of a script that drew on a figure from an earlier one.
    redrawn: list[int] = field(default_factory=list)
