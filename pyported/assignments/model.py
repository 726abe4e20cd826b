"""What an assignment is. An ``assignment.py`` builds one from these classes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np

from pyported.errors import AssignmentError
from pyported.values import Value

FORMAT = 1


@dataclass(frozen=True, init=False)
class Case:
    """The arguments of one call. ``edge`` names what is special about a case outside the task."""

    args: tuple[Value, ...]
    edge: str

    def __init__(self, *args: Value, edge: str = "") -> None:
        object.__setattr__(self, "args", args)
        object.__setattr__(self, "edge", edge)


Cases: TypeAlias = Callable[[np.random.Generator], Iterable[Case]]

# rule(args, expected, actual) says whether `actual` is acceptable. `expected` and `actual` hold the
# part's outputs in order; numbers are floats and vectors 1-D, in whichever language they were made.
Rule: TypeAlias = Callable[[tuple[Value, ...], tuple[Value, ...], tuple[Value, ...]], bool]


@dataclass(frozen=True)
class Part:
    """What earns points: some outputs of a function, right on all the cases."""

    name: str
    points: float
    outputs: Sequence[str] = ()  # by default all
    cases: Cases | None = None  # by default the function's
    rtol: float = 1e-6  # relative to each element
    atol: float = 1e-9  # beside rtol, for elements that should be zero
    rule: Rule | None = None  # takes the place of the tolerances


@dataclass(frozen=True)
class Mistake:
    """A known wrong implementation: a Python function, or the path of a ``.m`` or ``.py`` file."""

    id: str
    hint: str
    wrong: Callable[..., Value] | str


@dataclass(frozen=True)
class Function:
    """One function that students write, named by its Octave signature."""

    signature: str  # "[J, grad] = costFunctionReg(theta, X, y, lambda)"
    cases: Cases
    parts: Sequence[Part]
    solution: Callable[..., Value] | None = None  # by default found in the assignment's solutions
    mistakes: Sequence[Mistake] = ()
    uses: Sequence[str] = ()  # graded functions it may build on; their errors are carried forward
    seconds: float = 5.0
    # The outputs that an untouched starter file gives for these arguments, if not all zeros.
    starter: Callable[..., Value] | None = None
    gradient: bool = False  # the second output is the gradient of the first
    # Python answers may count these arguments and outputs from 0,
    indices: Sequence[str] = ()
    # and may unroll these row by row. Each maps the arguments to the shapes of the matrices inside.
    unrolled: Mapping[str, Callable[..., Sequence[tuple[int, int]]]] = field(default_factory=dict)

    @cached_property
    def _header(self) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
        found = re.fullmatch(
            r"\s*\[?([\w\s,]+)\]?\s*=\s*([A-Za-z]\w*)\s*(?:\(([\w\s,]*)\))?\s*", self.signature
        )
        if not found:
            raise AssignmentError(
                f"cannot read the signature {self.signature!r}: write it as '[a, b] = name(x, y)'"
            )
        outputs, name, inputs = found.groups("")
        return tuple(re.findall(r"\w+", outputs)), name, tuple(re.findall(r"\w+", inputs))

    @property
    def outputs(self) -> tuple[str, ...]:
        return self._header[0]

    @property
    def name(self) -> str:
        return self._header[1]

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._header[2]


@dataclass(frozen=True)
class Assignment:
    """Paths are relative to ``folder``, which loading fills in."""

    format: int
    name: str
    functions: Sequence[Function]
    title: str = ""
    seed: int = 0
    solutions: Sequence[str | Path] = ("solutions",)  # folders of .m or .py files
    # Given to every student, in the place of their own copies: .m files and data files by path,
    helpers: Sequence[str | Path] = ()
    # and Python functions by name. Students' code can read all of these.
    python_helpers: Mapping[str, Callable[..., Value]] = field(default_factory=dict)
    folder: Path = Path()

    @property
    def max_score(self) -> float:
        return sum(part.points for function in self.functions for part in function.parts)
