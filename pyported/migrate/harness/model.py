"""One run to be made of the Python. Users' recorded tests hold it under its fields' names."""

from dataclasses import dataclass, field

from pyported.observe.model import Observation
from pyported.values import Value

# The folder, beside the Python, for what only its tests need.
RECORDED = "recorded"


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
