"""What is observed of one run, in either language.

Users' recorded tests hold these records under their fields' names, so the names must stay.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pyported.values import Value

# What stands for the values that the two languages cannot share.
FUNCTION = "<function>"
GRAPHICS_HANDLE = -987654321.0
# Octave's handles lie this far apart, below GRAPHICS_HANDLE: they are distinct, yet compare equal.
HANDLE_STEP = 2.0**-20
# A plot of a function, such as `fplot` draws, has this many evenly spaced points.
CURVE_POINTS = 400
GRID_POINTS = 60  # along each side, for a function of two variables

# How far the clock moves, in seconds, each time that observed code reads it.
TICK = 0.125

# An array in a script's variables that is larger than this is compared by BLOCKS weighted sums.
LARGEST_ARRAY = 50_000
BLOCKS = 5_000

# The solvers whose answers are compared at their tolerance, by the sort of problem that they solve.
SOLVERS = {
    **dict.fromkeys("ode45 ode113 ode23 ode23s ode15s lsode".split(), "ode"),
    **dict.fromkeys(["fzero", "fsolve", "lsqcurvefit", "lsqnonlin"], "zero"),
    **dict.fromkeys(["fminbnd", "fminsearch"], "minimum"),
    **dict.fromkeys("integral quad quadgk quadcc quadl quadv".split(), "integral"),
    **dict.fromkeys("integral2 integral3 dblquad triplequad quad2d".split(), "integral"),
}

# Octave's functions for random numbers. An observation names one by its place here.
GENERATORS = ("rand", "randn", "randi", "randperm")

# The kind of a PlottedSeries that holds one new coordinate for something drawn earlier.
CHANGE = "change of data"
# A picture's logarithmic axes, in words.
SCALES = {"": "linear axes", "x": "a log x axis", "y": "a log y axis", "xy": "two log axes"}


@dataclass(frozen=True)
class PlottedSeries:
    """One line, image or surface. Series with the same ``picture`` number are seen together."""

    kind: str
    picture: int
    data: list[Value]
    # Of a histogram, as far as they are known: its "bins", their "edges", and their "total" height.
    binning: dict[str, Value] = field(default_factory=dict)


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
class SolverCall:
    """One call of a solver in Octave: the problem that it was given, and its answer."""

    solver: str
    tolerance: Value  # relative, then absolute
    # The loosest tolerance of the solvers that the function calls in turn, or else 0.
    inner_tolerance: float
    points: Value  # a row for each point at which the function was sampled: t and y, or x
    values: Value  # a row of the function's values for each, then those of the events
    answer: list[Value]  # the point or the integral; t and y, then te, ye and ie if they were given


@dataclass(frozen=True)
class Observation:
    """All values are snapshots: see ``snapshot``."""

    outputs: list[Value] = field(default_factory=list)
    # A script's variables, under their Octave names, at the end of each section.
    sections: list[dict[str, Value]] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    marks: list[PlottedSeries] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    draws: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # random numbers
    error: str = ""
    deliberate: bool = False  # the code itself raised the error
    changed_arguments: list[int] = field(default_factory=list)  # positions, from 0
    # Octave only: the numbers that `disp` or a missing semicolon showed.
    displayed: list[Value] = field(default_factory=list)
    files: dict[str, Value] = field(default_factory=dict)  # written: bytes, or a .mat's variables
    # The global variables that a function's call left.
    globals: dict[str, Value] = field(default_factory=dict)
    # For each picture, its logarithmic axes: "", "x", "y" or "xy".
    log_axes: dict[int, str] = field(default_factory=dict)
    # The limits and ticks that the code read from its axes. Each library chooses its own.
    readings: list[Value] = field(default_factory=list)
    solutions: list[SolverCall] = field(default_factory=list)  # Octave only
    # Python only: for each solver whose answers it took over, how far its own were from them, as a
    # share of their size; and why it could not take over the next one, if it tried.
    solver_gaps: dict[str, float] = field(default_factory=dict)
    solver_fault: str = ""
    # Octave only: a row for each run of draws from one distribution. It holds the count of draws at
    # the run's end, the place in GENERATORS, and the least and greatest of any whole numbers.
    distributions: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 4)))


@dataclass(frozen=True)
class PythonRun:
    """An observation of Python code, and what only that language's observer knows."""

    observed: Observation
    lines: dict[str, list[int]] = field(default_factory=dict)  # the coverage of each module
    pictures: list[str] = field(default_factory=list)  # a script's figures: PNG files in base 64
    # The sections of a script that drew on a figure from an earlier section.
    redrawn: list[int] = field(default_factory=list)
    raised_in: str = ""  # the name of the module in which the error arose
