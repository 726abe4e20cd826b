"""What the translator knows about a value: its type, and its shape without the sizes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import reduce


class Form(Enum):
    """A shape without its sizes. It settles the rank of the value in Python."""

    EMPTY = "empty"  # Octave's []; in Python 1-D
    SCALAR = "scalar"
    ROW = "row"  # 1-D
    COLUMN = "column"  # 1-D
    MATRIX = "matrix"  # 2-D, even when a size happens to be 1
    ARRAY = "array"  # three dimensions or more
    ANY = "any"  # whatever the caller passed: only work done element by element is safe


# Each of these can hold the ones before it. Octave's double is "int" where Python has an integer.
NUMBER_TYPES = ("bool", "int", "float", "complex")
SIZED_INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))


@dataclass(frozen=True)
class Kind:
    # A number type, a sized integer, "text", "cell", "struct", "handle", "file", "map",
    # "outputs" (a tuple), "nothing" or "unknown".
    type: str
    form: Form = Form.SCALAR
    dimensions: int = 0  # of an ARRAY
    fields: tuple[tuple[str, Kind], ...] = ()  # of a struct, or of each in an array of them
    item: Kind | None = None  # what any element of a cell holds
    items: tuple[Kind, ...] = ()  # each element of a short cell, or each of several outputs
    whole: bool = False  # a float that is certain to be a whole number
    # The data decide how many rows or elements there are or, of a Python number, whether it is 0.
    selected: bool = False
    blank: bool = False  # it may be [] instead
    # What a trace saw at least once: "fraction", "nan", "infinite", "zero" (all zeros), "none" (no
    # elements), "asymmetric" or "oblong" (not square). And what was worked out since: "uneven"
    # (joined from different ranks, with the name of each narrower form), "single" (always one
    # element, though the code does not show that) or "ratio" (of two integers).
    marks: frozenset[str] = frozenset()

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
        if self.type == "struct":
            return self.rank == 1
        return self.type == "cell" and self.form is not Form.MATRIX

    @property
    def rank(self) -> int:
        """The number of dimensions in Python."""
        ranks = {Form.SCALAR: 0, Form.MATRIX: 2, Form.ARRAY: self.dimensions}
        return ranks.get(self.form, 1)

    def field(self, name: str) -> Kind | None:
        return dict(self.fields).get(name)

    def with_field(self, name: str, kind: Kind) -> Kind:
        return replace(self, fields=tuple({**dict(self.fields), name: kind}.items()))

    def of(self, type_: str) -> Kind:
        """The same shape, of another type."""
        return Kind(type_, self.form, self.dimensions, selected=self.selected)

    def shaped(self, form: Form, dimensions: int = 0) -> Kind:
        """The same type, in another shape."""
        return replace(
            self,
            form=form,
            dimensions=dimensions if form is Form.ARRAY else 0,
            items=(),
            blank=False,
            marks=frozenset(),
            selected=self.selected and form is not Form.SCALAR,
        )


BOOL, INT, FLOAT, COMPLEX = (Kind(name) for name in NUMBER_TYPES)
TEXT = Kind("text", Form.ROW)
EMPTY = Kind("float", Form.EMPTY)
HANDLE = Kind("handle")
NOTHING = Kind("nothing")
UNKNOWN = Kind("unknown", Form.ANY)


def outputs(*kinds: Kind) -> Kind:
    return Kind("outputs", items=kinds)


def form_of(rows: int, columns: int) -> Form:
    if rows == columns == 0:
        return Form.EMPTY
    return form_with(many_rows=rows != 1, many_columns=columns != 1)


def form_with(*, many_rows: bool, many_columns: bool) -> Form:
    if many_rows:
        return Form.MATRIX if many_columns else Form.COLUMN
    return Form.ROW if many_columns else Form.SCALAR


def wider_type(first: str, second: str) -> str:
    """The type that holds values of both."""
    if first == second:
        return first
    if first in NUMBER_TYPES and second in NUMBER_TYPES:
        return max(first, second, key=NUMBER_TYPES.index)
    for sized, other in ((first, second), (second, first)):
        if sized in SIZED_INTEGERS and other in NUMBER_TYPES:
            return sized
    return "unknown"


def join(first: Kind, second: Kind) -> Kind:
    """A kind that holds values of both. Of a row and a column, the second's orientation stays."""
    if first == second:
        return first
    for blank, other in ((first, second), (second, first)):
        if blank.type == "nothing":
            return other
    for blank, other in ((first, second), (second, first)):
        if blank.form is Form.EMPTY and blank.is_number:
            return replace(other, blank=True, marks=other.marks | (blank.marks & {"none"}))
    order = (Form.EMPTY, Form.SCALAR, Form.COLUMN, Form.MATRIX, Form.ARRAY, Form.ANY)
    form = max(
        second, first, key=lambda k: order.index(Form.COLUMN if k.is_vector else k.form)
    ).form
    fields = dict(first.fields)
    for name, kind in second.fields:
        fields[name] = join(fields.get(name, kind), kind)
    narrower = {k.form.value for k in (first, second) if k.rank < max(first.rank, second.rank)}
    same_length = len(first.items) == len(second.items)
    return Kind(
        wider_type(first.type, second.type),
        form,
        max(first.dimensions, second.dimensions),
        tuple(fields.items()),
        join_all(kind.item for kind in (first, second) if kind.item),
        tuple(map(join, first.items, second.items)) if same_length else (),
        first.whole and second.whole,
        first.selected or second.selected,
        first.blank or second.blank,
        first.marks | second.marks | narrower | ({"uneven"} if narrower else set()),
    )


def join_all(kinds: Iterable[Kind]) -> Kind | None:
    listed = list(kinds)
    return reduce(join, listed) if listed else None
