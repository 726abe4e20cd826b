"""What goes into a runner and what comes out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from pyported.values import Value

Language: TypeAlias = Literal["octave", "python"]

CUT_SHORT = "pyported:cut-short"  # the identifier of a failure that ended the whole job
UNDEFINED = re.compile(r"'(\w+)' undefined")  # Octave's message for a name that it cannot find
# Errors that no code raises on purpose: it cannot be read, lacks a name, or is still the starter.
_ACCIDENTS = frozenset(
    {
        *("Octave:parse-error", "Octave:undefined-function", "Octave:invalid-fun-call"),
        *("SyntaxError", "IndentationError", "NameError", "UnboundLocalError", "ImportError"),
        *("ModuleNotFoundError", "NotImplementedError", "pyported:not-attempted", CUT_SHORT),
    }
)


@dataclass(frozen=True)
class Program:
    """All that the running code can see: relative path to contents, read-only.

    Octave has the top folder on its path, where ``load`` and ``fopen`` also look for data, and an
    empty, writable current folder unless ``current_folder.program_in`` made the program.
    Plotting, ``pause`` and ``keyboard`` do nothing unless the
    program brings its own.
    """

    language: Language
    files: Mapping[str, bytes]
    # The files' names are no secret, so a worker may keep its listing of them for later jobs.
    usual_names: bool = False
    preload: tuple[str, ...] = ()  # Python modules to import once, in a worker kept for them
    provided: frozenset[str] = frozenset()  # the paths of the files that the author did not write


@dataclass(frozen=True)
class Call:
    """The arguments of one call, and how many outputs it asks for."""

    args: tuple[Value, ...]
    nargout: int = 1


SCRIPT = Call((), nargout=-1)  # Octave only: run the job's function as a script


class Harness(Protocol):
    """What is put around a job's calls, so that their outcomes tell more than return values."""

    def prepare(self, program: Program, job: "Job") -> tuple[Program, "Job"]:
        """What to run instead: a job with a call for each of this one's, and no harness."""

    def read(self, program: Program, call: Call, outcome: "Outcome") -> "Outcome":
        """The outcome of an original call, from that of the one that was made for it.

        It keeps the doubts.
        """


@dataclass(frozen=True, eq=False)
class Job:
    """Calls of one function, made in order in a process of their own.

    ``seconds`` limits the time that all the calls together spend computing or sleeping; waiting
    for a busy machine is free. For Python, ``function`` is ``"path/to/file.py:name"``.
    """

    function: str
    calls: Sequence[Call]
    seconds: float = 5.0
    # Python only: values that replace the program's definitions, or supply missing ones.
    overrides: Mapping[str, object] = field(default_factory=dict)
    harness: Harness | None = None


@dataclass(frozen=True)
class Failure:
    """An error that the code raised, or the reason why its job ended early."""

    message: str
    identifier: str = ""  # Octave's error identifier, or the Python exception's name
    file: str = ""  # the innermost place in the program's own files
    line: int = 0
    # Every file and line of the program's own that led to the error, innermost first.
    stack: tuple[tuple[str, int], ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Outcome:
    """What one call did: it returned ``values``, raised ``error`` or ran out of time.

    Octave gives ``nargout`` values; Python as many as it returned. Once a job is out of time or
    its process has died, its remaining calls end the same way.
    """

    values: tuple[Value, ...] = ()
    error: Failure | None = None
    timeout: bool = False
    # Python only: it changed an argument, or returned something that only resembles an array.
    mutated_or_odd_type: bool = False
    # Python only: a sentence on each way in which this run may differ from its author's own.
    doubts: tuple[str, ...] = field(default=(), compare=False)
    # Of the functions and keywords that the job's harness watches for, those that ran.
    used: frozenset[str] = frozenset()
    # Other jobs with this result may get this very object, so its values must never be changed.
    is_shared: bool = field(default=False, compare=False, repr=False)

    @property
    def returned(self) -> bool:
        return self.error is None and not self.timeout

    @property
    def raised(self) -> bool:
        """Whether it ended in an error that code might raise on purpose."""
        if self.error is None or "undefined in return list" in self.error.message:
            return False
        return self.error.identifier not in _ACCIDENTS

    @property
    def cut_short(self) -> bool:
        """Whether the job stopped at this call or before it, perhaps without making it."""
        return self.timeout or (self.error is not None and self.error.identifier == CUT_SHORT)
