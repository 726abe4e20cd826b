"""Decisions: what a later statement shows about how earlier code must be translated.

A statement adds its decision to `State.decisions`, and `state.fixed_point` then translates the
function again from the top. Decisions are never withdrawn, so the repetition ends.
"""

from dataclasses import dataclass
from typing import TypeAlias

from pyported.migrate.kinds import Type
from pyported.migrate.translate.analysis.bindings import AliasSite
from pyported.syntax import tree


@dataclass(frozen=True)
class MustCopy:
    """The value kept at ``site`` is changed in place later, so it must be a copy."""

    site: AliasSite


@dataclass(frozen=True)
class MustDeepCopy:
    """Something inside the value kept at ``site`` is changed later, so the copy must be deep."""

    site: AliasSite


@dataclass(frozen=True)
class ReturnsHandle:
    """A handle outlives the call, so it must keep its own copy of the caller's arrays."""


@dataclass(frozen=True)
class ValueFirst:
    """The store reads the container that it extends, so its value is worked out beforehand."""

    statement: tree.Span


@dataclass(frozen=True)
class CallsFirst:
    """The statement would make a call twice or never, so each call gets a line of its own."""

    statement: tree.Span


@dataclass(frozen=True)
class AddsField:
    """The store gives one struct of an array a new field, which the others then have too."""

    statement: tree.Span


@dataclass(frozen=True)
class StoredInto:
    """A callee stores numbers into its copy of the array, so that cannot stand for booleans."""

    name: str


@dataclass(frozen=True)
class CountFromOne:
    """Paths disagree on the index base of the variable, so it keeps Octave's on all of them."""

    name: str


@dataclass(frozen=True)
class Widen:
    """The array is given elements of a wider type later, so it has that type from the start."""

    name: str
    type: Type


@dataclass(frozen=True)
class StoresFractions:
    """The array is given fractions later, so it cannot be the integers that a caller passed."""

    name: str


@dataclass(frozen=True)
class CreateBeforeLoop:
    """The loop stores into a variable that does not exist yet, so it is made beforehand."""

    loop: tree.Span
    name: str
    is_logical: bool = False  # it takes the class of the first value that is stored


@dataclass(frozen=True)
class StoresLogical:
    """The loop stores true or false, so an array of zeros that it fills may be of another class."""

    name: str


@dataclass(frozen=True)
class KeepAsArray:
    """The loop uses the vector that it lengthens in a way that a list would not serve."""

    loop: tree.Span
    name: str


@dataclass(frozen=True)
class MayGrow:
    """The assignment can meet an empty array, so it must be ready to extend it."""

    target: tree.Span


@dataclass(frozen=True)
class Resized:
    """A store may change the array's size in Python. Past the end of any other, it is an error."""

    name: str


@dataclass(frozen=True)
class FloatSettings:
    """The script needs floats somewhere, so its arrays are floats whatever is written in them."""


@dataclass(frozen=True)
class OrientationMatters:
    """A later result depends on whether this part of a vector is a row or a column."""

    part: tree.Span
    if_empty: bool  # even if the part has no elements


@dataclass(frozen=True)
class OptionalParameter:
    """The function asks whether the parameter was given, so it defaults to ``None``."""

    name: str


@dataclass(frozen=True)
class CountArguments:
    """The function reads ``nargin``, so it starts by working that out."""


@dataclass(frozen=True)
class StartAsNone:
    """Some path returns without setting the output, so it starts as ``None``."""

    name: str


@dataclass(frozen=True)
class GivenSparse:
    """The variable is given a sparse matrix somewhere."""

    name: str


@dataclass(frozen=True)
class MustBeFull:
    """The variable is also given a full matrix, or is changed in a way that needs one."""

    name: str


@dataclass(frozen=True)
class MustBeAscii:
    """The characters of the text that this variable or call gives are counted or picked later."""

    entrance: str | tree.Span


Decision: TypeAlias = (
    MustBeAscii
    | MustCopy
    | MustDeepCopy
    | ReturnsHandle
    | ValueFirst
    | CallsFirst
    | AddsField
    | StoredInto
    | CountFromOne
    | Widen
    | StoresFractions
    | CreateBeforeLoop
    | StoresLogical
    | KeepAsArray
    | MayGrow
    | Resized
    | FloatSettings
    | OrientationMatters
    | OptionalParameter
    | CountArguments
    | StartAsNone
    | GivenSparse
    | MustBeFull
)
