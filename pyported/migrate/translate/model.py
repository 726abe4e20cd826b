"""The results of translating a file, and the errors for one that cannot be translated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from pyported.errors import PyportedError
from pyported.migrate.kinds import UNKNOWN, Kind
from pyported.migrate.translate.arguments import python_argument
from pyported.syntax import tree
from pyported.values import Value

LineNoteKind: TypeAlias = Literal["edge_case", "dropped", "assumed"]
ASSERTED = ", or else Python raises an error"  # ends the note on an assumption that is asserted


class Refusal(PyportedError):
    """The source holds a construct that has no faithful translation."""

    def __init__(self, construct: str, path: str = "", line: int = 0) -> None:
        super().__init__(construct, path, line)
        self.construct, self.path, self.line = construct, path, line
        self.span = tree.NOWHERE  # of the innermost node that is to blame

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: cannot translate {self.construct}"


class UnknownShape(Refusal):
    """The construct needs the rank of a value, and neither the code nor the trace settles it."""


class UnknownName(Refusal):
    """A name is neither a variable here nor a function with a known translation."""

    def __init__(self, name: str) -> None:
        known = "a variable here nor a function with a known translation"
        super().__init__(f"`{name}`, which is neither {known}")
        self.name = name


class LineNote(NamedTuple):
    """Something that the user should know about the translation of one line."""

    line: int
    kind: LineNoteKind
    message: str


class ScriptVariable(NamedTuple):
    """A script's variable. Its value in Octave is that of ``python_name`` plus ``offset``."""

    python_name: str
    offset: int = 0


@dataclass(frozen=True)
class Signature:
    """A translated function's name in Python, and the kinds of its values by their Octave names."""

    name: str
    parameters: tuple[tuple[str, Kind], ...]
    outputs: tuple[tuple[str, Kind], ...]
    returns_argument: bool = False  # an output may be one of the arrays that it was given
    # It has the keyword `nargout`, and still returns a value or None for each of its outputs.
    takes_nargout: bool = False
    stores_into: frozenset[int] = frozenset()  # the arguments that it assigns a part of
    returns_floats: bool = False  # NumPy is sure to hold floats in each output of that kind

    @property
    def has_varargout(self) -> bool:
        return any(name == "varargout" for name, _ in self.outputs)

    def parameter_kind(self, position: int) -> Kind | None:
        """The kind of the argument at ``position``, or None if the function takes fewer."""
        if self.parameters and position >= len(self.parameters) - 1:
            name, kind = self.parameters[-1]
            if name == "varargin":
                extra = position - len(self.parameters) + 1
                return kind.items[extra] if extra < len(kind.items) else kind.item or UNKNOWN
        return self.parameters[position][1] if position < len(self.parameters) else None

    def arguments(self, args: Sequence[Value]) -> tuple[Value, ...]:
        """Octave's arguments, or a case's, as the Python function takes them."""
        return tuple(python_argument(arg, self.parameter_kind(k)) for k, arg in enumerate(args))


@dataclass(frozen=True)
class Translation:
    """One file in Python."""

    module: str  # the name to import it by
    text: str  # with its own copy of each helper, so that it runs alone
    short_text: str  # which imports them from the folder's shared module
    notes: tuple[LineNote, ...] = ()
    helpers: tuple[str, ...] = ()  # from pyported.compat
    siblings: tuple[str, ...] = ()  # the paths of the sources that it imports
    signature: Signature | None = None  # of a function file
    variables: Mapping[str, ScriptVariable] = field(default_factory=dict)  # of a script
    draws: bool = False  # it uses matplotlib itself
