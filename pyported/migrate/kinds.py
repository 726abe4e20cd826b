"""The translator's type system: a `Kind` is a value's element type and its shape without sizes.

A trace reports kinds and the translator infers them, so this module stands below both.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from functools import reduce


class Form(Enum):
    """A shape without its sizes, which fixes the value's rank in Python."""

    EMPTY = "empty"  # Octave's []; in Python 1-D
    SCALAR = "scalar"
    ROW = "row"  # 1-D
    COLUMN = "column"  # 1-D
    MATRIX = "matrix"  # 2-D, even when a size happens to be 1
    ARRAY = "array"  # three dimensions or more
    ANY = "any"  # whatever the caller passed: only work done element by element is safe


class Type(StrEnum):
    """What a value holds. The value of a number type is its name in Python or NumPy."""

    BOOL = auto()
    INT = auto()  # an Octave double that Python holds as an integer
    FLOAT = auto()
    COMPLEX = auto()
    # Octave's integer classes, whose arithmetic rounds and saturates.
    INT8 = auto()
    INT16 = auto()
    INT32 = auto()
    INT64 = auto()
    UINT8 = auto()
    UINT16 = auto()
    UINT32 = auto()
    UINT64 = auto()
    TEXT = auto()  # a str, or a list of them for a character matrix
    CELL = auto()  # a list, or an array of objects for a cell matrix
    STRUCT = auto()  # a dict, or a list of them for a struct array
    MAP = auto()  # containers.Map, as a dict
    HANDLE = auto()  # a function handle
    SYSTEM = auto()  # a transfer function of the control package
    GRAPHICS = auto()  # a graphics handle, as matplotlib's object; `fields` name what it may be
    FILE = auto()  # an open file, where Octave has a file number
    STREAM = auto()  # stdout or stderr
    SHAPE = auto()  # all the sizes of an array, as NumPy's tuple
    ERROR = auto()  # the exception that `catch` binds
    OUTPUTS = auto()  # the tuple that a function with several outputs returns
    NOTHING = auto()  # no value: an unset variable, or a call that returns nothing
    UNKNOWN = auto()


class Property(Enum):
    """Something that was true of a value at least once, in the trace or by inference."""

    # Observed by the trace.
    FRACTION = auto()  # an element is not a whole number
    NAN = auto()
    INFINITE = auto()
    ALL_ZERO = auto()
    NO_ELEMENTS = auto()
    ASYMMETRIC = auto()
    NOT_SQUARE = auto()
    SINGLE = auto()  # in single precision
    DIAGONAL = auto()  # Octave holds it as a diagonal or permutation matrix. Also inferred
    # Added by `join` when ranks differ: MIXED_RANKS, and the form that had the lower rank.
    MIXED_RANKS = auto()
    SOMETIMES_SCALAR = auto()
    SOMETIMES_ROW = auto()
    SOMETIMES_COLUMN = auto()
    # Inferred by the translator.
    ONE_ELEMENT = auto()  # an array by inference, but every traced value had one element


# Each of these can hold the ones before it.
NUMBER_TYPES = (Type.BOOL, Type.INT, Type.FLOAT, Type.COMPLEX)
SIZED_INTEGERS = tuple(type_ for type_ in Type if type_[-1].isdigit())
# A form can hold the values of each form with a lower number.
_WIDTHS = {form: k for k, form in enumerate(Form)} | {Form.COLUMN: list(Form).index(Form.ROW)}
_SOMETIMES = {
    Form.SCALAR: Property.SOMETIMES_SCALAR,
    Form.ROW: Property.SOMETIMES_ROW,
    Form.COLUMN: Property.SOMETIMES_COLUMN,
}


@dataclass(frozen=True)
class Kind:
    """All that is known about a value before the program runs."""

    type: Type
    form: Form = Form.SCALAR
    dimensions: int = 0  # how many a Form.ARRAY has; 0 for other forms
    fields: tuple[tuple[str, Kind], ...] = ()  # of a struct, or of each element of a struct array
    item: Kind | None = None  # a kind that covers every element of a cell or value of a map
    items: tuple[Kind, ...] = ()  # each element of a short cell, or each of several outputs
    is_whole: bool = False  # a float that is certain to be a whole number
    # An array whose length or number of rows depends on the data, as that of `x(x > 0)` does, so
    # it may be empty. For a Python number, such as that length: it may be 0.
    data_dependent: bool = False
    nullable: bool = False  # the value may be Octave's [] instead
    properties: frozenset[Property] = frozenset()

    def has(self, *properties: Property) -> bool:
        """Whether the value has any of these properties."""
        return not self.properties.isdisjoint(properties)

    def holds(self, type_: Type) -> bool:
        """Whether the value is of ``type_``, or has a field or an item that is, at any depth."""
        inner = [*dict(self.fields).values(), *filter(None, [self.item])]
        return self.type is type_ or any(kind.holds(type_) for kind in inner)

    @property
    def is_number(self) -> bool:
        return self.type in NUMBER_TYPES or self.type in SIZED_INTEGERS

    @property
    def is_scalar(self) -> bool:
        return self.form is Form.SCALAR

    @property
    def is_vector(self) -> bool:
        return self.form in (Form.ROW, Form.COLUMN)

    @property
    def is_list(self) -> bool:
        """Whether Python holds the value in a list."""
        if self.type is Type.STRUCT:
            return self.rank == 1
        return self.type is Type.CELL and self.form is not Form.MATRIX

    @property
    def rank(self) -> int:
        """The number of dimensions in Python."""
        ranks = {Form.SCALAR: 0, Form.MATRIX: 2, Form.ARRAY: self.dimensions}
        return ranks.get(self.form, 1)

    def field(self, name: str) -> Kind | None:
        return dict(self.fields).get(name)

    def with_field(self, name: str, kind: Kind) -> Kind:
        return replace(self, fields=tuple({**dict(self.fields), name: kind}.items()))

    def of(self, type_: Type) -> Kind:
        """The same shape, of another type."""
        return Kind(type_, self.form, self.dimensions, data_dependent=self.data_dependent)

    def shaped(self, form: Form, dimensions: int = 0) -> Kind:
        """The same type, in another shape."""
        return replace(
            self,
            form=form,
            dimensions=dimensions if form is Form.ARRAY else 0,
            items=(),
            nullable=False,
            properties=frozenset(),
            data_dependent=self.data_dependent and form is not Form.SCALAR,
        )


BOOL, INT, FLOAT, COMPLEX = (Kind(name) for name in NUMBER_TYPES)
TEXT = Kind(Type.TEXT, Form.ROW)
EMPTY = Kind(Type.FLOAT, Form.EMPTY)
HANDLE = Kind(Type.HANDLE)
SYSTEM = Kind(Type.SYSTEM)
NOTHING = Kind(Type.NOTHING)
UNKNOWN = Kind(Type.UNKNOWN, Form.ANY)


def outputs(*kinds: Kind) -> Kind:
    """The kind of a call that gives several outputs."""
    return Kind(Type.OUTPUTS, items=kinds)


def form_with(*, many_rows: bool, many_columns: bool) -> Form:
    if many_rows:
        return Form.MATRIX if many_columns else Form.COLUMN
    return Form.ROW if many_columns else Form.SCALAR


def is_turned(first: Kind, second: Kind) -> bool:
    """Whether one is a row of numbers and the other a column."""
    is_numbers = first.is_number and second.is_number
    return is_numbers and {first.form, second.form} == {Form.ROW, Form.COLUMN}


def wider_type(first: Type, second: Type) -> Type:
    """The narrowest type that can hold values of both types, or else UNKNOWN."""
    if first == second:
        return first
    if first in NUMBER_TYPES and second in NUMBER_TYPES:
        return max(first, second, key=NUMBER_TYPES.index)
    for special, other in ((first, second), (second, first)):
        if special in SIZED_INTEGERS and other in NUMBER_TYPES:
            return special
        if special is Type.GRAPHICS and other in NUMBER_TYPES:  # zeros that wait for handles
            return special
    return Type.UNKNOWN


def join(first: Kind, second: Kind) -> Kind:
    """The least kind that covers both. A row joined with a column takes ``second``'s form."""
    if first == second:
        return first
    for unset, other in ((first, second), (second, first)):
        if unset.type is Type.NOTHING:
            return other
    for empty, other in ((first, second), (second, first)):
        if empty.form is Form.EMPTY and empty.is_number:
            kept = empty.properties & {Property.NO_ELEMENTS}
            return replace(other, nullable=True, properties=other.properties | kept)
    form = max(second.form, first.form, key=_WIDTHS.__getitem__)
    fields = dict(first.fields)
    for name, kind in second.fields:
        fields[name] = join(fields.get(name, kind), kind)
    properties = first.properties | second.properties
    if first.rank != second.rank:
        narrower = min(first, second, key=lambda kind: kind.rank).form
        properties |= {Property.MIXED_RANKS, _SOMETIMES.get(narrower, Property.MIXED_RANKS)}
    same_length = len(first.items) == len(second.items)
    return Kind(
        wider_type(first.type, second.type),
        form,
        max(first.dimensions, second.dimensions),
        tuple(fields.items()),
        join_all(kind.item for kind in (first, second) if kind.item),
        tuple(map(join, first.items, second.items)) if same_length else (),
        first.is_whole and second.is_whole,
        first.data_dependent or second.data_dependent,
        first.nullable or second.nullable,
        properties,
    )


def join_all(kinds: Iterable[Kind]) -> Kind | None:
    """The `join` of any number of kinds; None if there are none."""
    listed = list(kinds)
    return reduce(join, listed) if listed else None
