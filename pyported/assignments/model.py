"""What an assignment is. An ``assignment.py`` builds one from these classes."""

import math
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np

from pyported.errors import AssignmentError
from pyported.files.entries import matches
from pyported.observe.task import EFFECTS, Task, rule_problem
from pyported.runners import Call, Job
from pyported.values import Value
from pyported.values.tolerance import Tolerance, positive_number

FORMAT = 2  # it only adds settings to format 1, whose defaults grade as that format does
_MOST_SECONDS = 1_000_000
# By custom, these send a student's answers to a course's server.
SUBMIT_SCRIPTS = ("submit*.m",)
TIGHTEST = 1e-7  # `within` goes no lower, as rounding errors can move a minimum about this far


def _require(condition: object, remedy: str) -> None:
    if not condition:
        raise AssignmentError(remedy)


def _require_list(value: object, what: str, kinds: tuple[type, ...] = (str,)) -> None:
    if isinstance(value, str) or not isinstance(value, Collection):
        raise AssignmentError(f"write {what} as a list: [{value!r}]")
    for item in value:
        _require(isinstance(item, kinds), f"{item!r} in {what} must be a {kinds[0].__name__}")


def _require_text(value: object, what: str) -> None:
    _require(isinstance(value, str), f"write {what} in quotation marks, not as {value!r}")


def _require_names(names: Iterable[str], known: Sequence[str], what: str) -> None:
    _require_list(names, what)
    for name in names:
        _require(name in known, f"{name!r} in {what} must be one of: {', '.join(known)}")


@dataclass(frozen=True, init=False)
class Case:
    """The arguments of one call, or the variables that a script is given."""

    args: tuple[Value, ...]
    edge: str  # what is special about a case outside the task
    drafted: bool  # `init` made it, and not the instructor
    raises: bool  # the call must raise an error, with any message
    slack: float  # it allows this many times the part's tolerance

    def __init__(
        self,
        *args: Value,
        edge: str = "",
        drafted: bool = False,
        raises: bool = False,
        slack: float = 1,
    ) -> None:
        object.__setattr__(self, "args", args)
        object.__setattr__(self, "edge", edge)
        object.__setattr__(self, "drafted", drafted)
        object.__setattr__(self, "raises", raises)
        object.__setattr__(self, "slack", slack)

    def with_args(self, args: Iterable[Value]) -> "Case":
        return Case(*args, **{name: value for name, value in vars(self).items() if name != "args"})


Cases: TypeAlias = Callable[[np.random.Generator], Iterable[Case]]

# rule(args, expected, actual) says whether `actual` is acceptable. `expected` and `actual` hold the
# part's outputs in order; numbers are floats and vectors 1-D, in whichever language they were made.
# A case's slack, unless that is 1, is a fourth argument.
Rule: TypeAlias = Callable[..., bool]


class StoredOutputs:
    """What a handout has in the place of a solution: the outputs on each of its sample cases.

    A case is looked up by the ``id`` of its arguments, because handles cannot be compared.
    """

    def __init__(self, outputs: Mapping[int, tuple[Value, ...]]) -> None:
        self._outputs = outputs

    def outputs_for(self, args: tuple[Value, ...]) -> tuple[Value, ...]:
        return self._outputs[id(args)]

    def __call__(self, *args: Value) -> Value:
        raise LookupError("a handout knows the outputs of its own sample cases only")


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
    classes: bool = False  # a result of an integer class must have that class
    partial: bool = False  # it earns the share of its cases that pass, and not all or nothing
    # For an argument that says when to stop, a factor: a case allows at most that times its value.
    within: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require_text(self.name, "a part's name")
        for setting in ("points", "rtol", "atol"):
            number = getattr(self, setting)
            _require(
                isinstance(number, int | float) and 0 <= number <= sys.float_info.max,
                f"give the part {self.name!r} a number from 0 up as its {setting}, not {number!r}",
            )
        _require(
            isinstance(self.within, Mapping)
            and all(isinstance(each, int | float) and each > 0 for each in self.within.values()),
            f'write `within` for the part {self.name!r} as {{"tol": 10}}, not {self.within!r}',
        )

    @property
    def tolerance(self) -> Tolerance:
        return Tolerance(self.rtol, self.atol)


@dataclass(frozen=True)
class Mistake:
    """A known wrong implementation: a Python function, or the path of a ``.m`` or ``.py`` file."""

    id: str
    hint: str
    wrong: Callable[..., Value] | str

    def __post_init__(self) -> None:
        _require_text(self.id, "a mistake's id")
        _require_text(self.hint, f"the hint for {self.id}")


@dataclass(frozen=True)
class Function:
    """One function that students write, named by its Octave signature.

    A ``script`` has a signature too: its inputs are the variables that it is given, and its outputs
    those that it must set.
    """

    signature: str  # "[x, steps] = newton(f, x0)"
    cases: Cases
    parts: Sequence[Part]
    solution: Callable[..., Value] | None = None  # by default found in the assignment's solutions
    mistakes: Sequence[Mistake] = ()
    uses: Sequence[str] = ()  # earlier functions that it may call; their errors cost it nothing
    seconds: float = 5.0  # the time limit for all its cases together
    # The outputs that an untouched starter file gives for these arguments, if not all zeros.
    starter: Callable[..., Value] | None = None
    rows: Sequence[str] = ()  # outputs that a Python solution gives 1-D, and Octave as a row
    gradient: bool = False  # the second output is the gradient of the first
    # The arguments and outputs that Python answers may count from 0.
    indices: Sequence[str] = ()
    # Those that they may unroll row by row. Each maps the arguments to the matrices' shapes.
    unrolled: Mapping[str, Callable[..., Sequence[tuple[int, int]]]] = field(default_factory=dict)
    script: bool = False
    # More outputs, after the signature's: "printed text", "written files" and "plotted data".
    effects: Sequence[str] = ()
    typed: bool = False  # each case has one more argument: a list of the answers to `input`
    # Each case ends with a list of argument lists. A handle among the outputs is called with each.
    handle_calls: bool = False
    # Functions, keywords and "recursion". An answer that breaks one of these rules earns nothing.
    forbid: Sequence[str] = ()
    require: Sequence[str] = ()
    one_result: bool = False  # whatever Python code returns is one output, even a tuple or None

    def __post_init__(self) -> None:
        _require_names(self.effects, EFFECTS, f"the effects of {self.name}")
        _require(self.outputs, f"give {self.name} an output, or list its effects")
        for setting in ("forbid", "require"):
            _require_list(getattr(self, setting), f"what {self.name} must {setting}")
        for name in (*self.forbid, *self.require):
            _require(not (problem := rule_problem(name)), problem)
        _require(
            not self.solution or isinstance(self.solution, StoredOutputs) or not self._runs_in_file,
            f"put the solution of {self.name} in a file, as it is more than a plain function",
        )
        _require(callable(self.cases), f"the cases of {self.name} must be a function of rng")
        _require(self.parts, f"give {self.name} at least one Part")
        _require(
            0 < self.seconds <= _MOST_SECONDS,
            f"give {self.name} a time limit above 0 seconds, and of at most {_MOST_SECONDS:,}",
        )
        _require_list(self.mistakes, f"the mistakes of {self.name}", (Mistake,))
        for part in self.parts:
            _require(
                isinstance(part, Part), f"write each part of {self.name} as Part(name, points)"
            )
            _require_names(part.outputs, self.outputs, f"the outputs of {part.name!r}")
            _require_names(part.within, self.inputs, f"`within` of {part.name!r}")
        _require_names(self.rows, self.outputs, f"the rows of {self.name}")
        _require_names(self.indices, self.inputs + self.outputs, f"the indices of {self.name}")
        _require_names(self.unrolled, self.inputs + self.outputs, f"what {self.name} unrolls")

    @cached_property
    def _header(self) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
        found = re.fullmatch(
            r"\s*(?:\[?([\w\s,]+)\]?\s*=\s*)?([A-Za-z]\w*)\s*(?:\(([\w\s,]*)\))?\s*", self.signature
        )
        if not found:
            raise AssignmentError(
                f"cannot read the signature {self.signature!r}: write it as '[a, b] = name(x, y)'"
            )
        outputs, name, inputs = found.groups("")
        return tuple(re.findall(r"\w+", outputs)), name, tuple(re.findall(r"\w+", inputs))

    @property
    def outputs(self) -> tuple[str, ...]:
        """All that can be graded: what it returns, and then its effects."""
        return (*self._header[0], *self.effects)

    @property
    def name(self) -> str:
        return self._header[1]

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._header[2]

    @cached_property
    def task(self) -> Task:
        return Task(
            self.inputs,
            self._header[0],
            self.script,
            tuple(self.effects),
            self.typed,
            self.handle_calls,
            frozenset([*self.forbid, *self.require]),
            self.one_result,
        )

    @property
    def _runs_in_file(self) -> bool:
        return any((self.script, self.effects, self.typed, self.handle_calls, self.one_result))

    def tolerance(self, part: Part, case: Case) -> Tolerance:
        """How far the outputs of one of its parts may be off on this case."""
        given = dict(zip(self.inputs, case.args, strict=False))
        limits = [
            factor * tol
            for name, factor in part.within.items()
            if (tol := positive_number(given.get(name)))
        ]
        limit = max([TIGHTEST, *limits]) if limits else math.inf
        return Tolerance(case.slack * min(part.rtol, limit), case.slack * min(part.atol, limit))

    def job(
        self, target: str, calls: Sequence[Call], overrides: Mapping[str, object] | None = None
    ) -> Job:
        """The job that makes these calls of ``target``, an implementation of this function.

        Whatever the kind of task, each outcome's values are the function's ``outputs``.
        """
        if self.task.is_plain:
            return Job(target, calls, self.seconds, overrides or {})
        from pyported.observe.harness import TaskHarness  # slow to load

        return Job(target, calls, self.seconds, overrides or {}, TaskHarness(self.task))


@dataclass(frozen=True)
class Course:
    """Assignments whose answers a student may hand in side by side, as in one repository.

    Knowing them lets the checker leave out the folders that answer another assignment.
    """

    functions: Mapping[str, Sequence[str]]  # those that each assignment grades, by its name
    shared: Sequence[str] = ()  # graded in one assignment, and given to students in another
    # Other ways to write an assignment's name in a folder's, such as {"homework1": "hw1"}.
    aliases: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, functions in self.functions.items():
            _require_list(functions, f"the functions of {name}")
        every = [name for functions in self.functions.values() for name in functions]
        _require_names(self.shared, every, "the course's shared functions")
        _require_names(self.aliases.values(), list(self.functions), "the course's aliases")


@dataclass(frozen=True)
class Assignment:
    """The functions to grade and the files they need. Paths are relative to ``folder``."""

    format: int
    name: str
    functions: Sequence[Function]
    title: str = ""
    seed: int = 0
    solutions: Sequence[str | Path] = ("solutions",)  # folders of .m or .py files
    # Paths of .m files and data that replace every student's own copies. Their code can read them.
    helpers: Sequence[str | Path] = ()
    # The same for Python answers: functions by name.
    python_helpers: Mapping[str, Callable[..., object]] = field(default_factory=dict)
    folder: Path = Path()  # loading fills it in
    ignored: Sequence[str] = SUBMIT_SCRIPTS  # patterns for the names of files that never run
    course: Course | None = None  # the other assignments that a submission may hold
    drivers: Sequence[str | Path] = ()  # the instructor's scripts, whose calls are the cases

    def __post_init__(self) -> None:
        _require(
            self.format in range(1, FORMAT + 1),
            f"this pyported reads formats up to {FORMAT}, not {self.format!r}: upgrade pyported",
        )
        _require(self.functions, "give the assignment at least one Function")
        _require_list(self.functions, "functions", (Function,))
        _require_text(self.name, "the assignment's name")
        _require_text(self.title, "the assignment's title")
        _require(
            isinstance(self.seed, int | np.integer) and self.seed >= 0,
            f"give the assignment a whole number from 0 up as its seed, not {self.seed!r}",
        )
        for setting in ("solutions", "helpers", "drivers"):
            _require_list(getattr(self, setting), setting, (str, Path))
        _require_list(self.ignored, "ignored")
        names = [function.name for function in self.functions]
        if self.course:
            _require(
                set(self.course.functions.get(self.name, ())) >= set(names),
                f"list {self.name} in its Course, with the functions {', '.join(names)}",
            )
        parts = [part.name for function in self.functions for part in function.parts]
        for listed in (names, parts):
            for name in listed:
                _require(listed.count(name) == 1, f"{name!r} is there twice: rename one")
        for position, function in enumerate(self.functions):
            # Only earlier functions, or two empty ones could earn points by using each other.
            _require_names(function.uses, names[:position], f"what {function.name} uses")

    def ignores(self, path: str) -> bool:
        """Whether a student's file must never run. The file of a graded function always may."""
        if not matches(path, self.ignored):
            return False
        graded = [f"{f.name}*.m" for f in self.functions if matches(f"{f.name}.m", self.ignored)]
        return not matches(path, graded)

    @property
    def max_score(self) -> float:
        return sum(part.points for function in self.functions for part in function.parts)
