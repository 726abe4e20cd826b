"""One run to be made of the Python. Users' recorded tests hold it under its fields' names."""

from dataclasses import dataclass, field

from pyported.observe.model import Observation
from pyported.values import Array, Value
from pyported.values.tolerance import Tolerance

# The folder, beside the Python, for what only its tests need.
RECORDED = "recorded"

SAME_NUMBER = Tolerance(rtol=1e-7)


class ReplayError(Exception):
    """The Python asked for something that Octave did not."""


@dataclass(frozen=True)
class PortCall:
    """How to run Python that pyported did not write. A function's place is its path and name."""

    path: str
    # By their Octave names: the port's functions that a caller calls, or those lent to the port.
    called: dict[str, tuple[str, str]] = field(default_factory=dict)
    # For those functions: the positions at which they are given a whole number as an int.
    counts: dict[str, list[int]] = field(default_factory=dict)
    skipped: int = 0  # extra outputs before the original's
    gradient: tuple[str, str] | None = None  # a second function that gives the second output
    counted_from_zero: list[int] = field(default_factory=list)  # positions of outputs
    # For each output that is unrolled row by row: where it has each of Octave's elements.
    reordered: dict[int, Array] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """How to run the Python, and what Octave did in its place."""

    module: str
    expected: Observation
    function: str = ""  # none for a script
    args: tuple[Value, ...] = ()
    outputs: list[str] = field(default_factory=list)  # their names in Octave
    # A script's variables: the Octave name to the Python name and what to add to its value.
    variables: dict[str, tuple[str, int]] = field(default_factory=dict)
    answers: list[str] = field(default_factory=list)  # typed at the keyboard
    seconds: float = 10.0
    nargout: int = 0  # to pass, if the function's results depend on it
    left_out: list[str] = field(default_factory=list)  # the values that are only rounding noise
    constants: dict[str, float] = field(default_factory=dict)  # changed in the script, by name
    port: PortCall | None = None  # none for a translation
    search_path: list[str] = field(default_factory=list)  # other folders that it imports from
    # The arguments of the calls to make first, for what they leave in the function's variables.
    earlier: list[tuple[Value, ...]] = field(default_factory=list)
    globals: list[str] = field(default_factory=list)  # those to compare, after a port's call
    # By name: what an array's elements may be off by, where its small ones are no rounding errors.
    allowances: dict[str, float] = field(default_factory=dict)
    # The tiny numbers that Octave printed, displayed or wrote, and that are no rounding errors.
    tiny: Observation | None = None
