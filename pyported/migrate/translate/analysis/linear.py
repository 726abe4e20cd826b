"""Octave expressions as sums of terms, which is the form in which `bounds` reasons about them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from pyported.migrate.kinds import Form
from pyported.syntax import tree

# What a variable is known to be: its form, or None for a name that is not a variable.
FormOf: TypeAlias = Callable[[str], Form | None]

MARGIN = 2.0**-30  # by which a strict inequality holds
_PI = tree.Name("pi")
_LONG_SIDES = {Form.COLUMN: "rows", Form.ROW: "columns"}
_SIDES = {tree.Number("1"): "rows", tree.Number("2"): "columns"}


class Size(NamedTuple):
    """``numel``, ``length``, ``rows`` or ``columns`` of a variable."""

    measure: str
    name: str


# A size, a variable, or an expression that is no sum.
Term: TypeAlias = Size | tree.Expression


@dataclass(frozen=True)
class Sum:
    """A constant, and terms with their coefficients, none of which is 0."""

    constant: float = 0
    terms: Mapping[Term, float] = field(default_factory=dict)

    def plus(self, other: Sum, times: float = 1) -> Sum:
        terms = dict(self.terms)
        for term, coefficient in other.terms.items():
            terms[term] = terms.get(term, 0) + times * coefficient
        kept = {term: coefficient for term, coefficient in terms.items() if coefficient}
        return Sum(self.constant + times * other.constant, kept)

    def replacing(self, term: Term, value: Sum) -> Sum:
        return self.plus(value.plus(alone(term), -1), self.terms[term])


def alone(term: Term) -> Sum:
    return Sum(0, {term: 1})


def size(measure: str, name: str, form_of: FormOf) -> Sum:
    """A size of the variable ``name``. All that mean the length of a vector are one term."""
    form = form_of(name)
    if form in _LONG_SIDES and measure in ("length", _LONG_SIDES[form]):
        measure = "numel"
    elif form in _LONG_SIDES and measure != "numel":
        return Sum(1)
    return alone(Size(measure, name))


def size_call(name: str, position: int, count: int) -> tree.Expression:
    """What ``end`` means as index number ``position`` of ``count`` into the variable ``name``."""
    if count == 1:
        return tree.Index(tree.Name("numel"), (tree.Name(name),))
    return tree.Index(tree.Name("size"), (tree.Name(name), tree.Number(str(position + 1))))


def is_multiple_of_size(
    node: tree.Expression, values: Mapping[str, Sequence[tree.Expression]]
) -> bool:
    """Whether ``node`` is 0 only if some array is empty. Variables are given ``values``."""
    match node:
        case tree.Name(name) if name in values:
            others = {other: each for other, each in values.items() if other != name}
            return all(is_multiple_of_size(value, others) for value in values[name])
        case tree.Binary("*" | ".*", left, right):
            sides = (side for side in (left, right) if not isinstance(side, tree.Number))
            return all(is_multiple_of_size(side, values) for side in sides)
        case tree.Index(tree.Name("columns" | "length" | "numel" | "rows" | "size")):
            return True
    return False


def as_sum(node: tree.Expression, form_of: FormOf) -> Sum:
    match node:
        case tree.Number(value=float() as value):
            return Sum(value)
        case tree.Unary("-" | "+" as op, operand):
            return Sum().plus(as_sum(operand, form_of), -1 if op == "-" else 1)
        case tree.Binary("+" | "-" as op, left, right):
            return as_sum(left, form_of).plus(as_sum(right, form_of), -1 if op == "-" else 1)
        case tree.Binary("*" | ".*", tree.Number(value=float() as factor), other) | tree.Binary(
            "*" | ".*", other, tree.Number(value=float() as factor)
        ):
            return Sum().plus(as_sum(other, form_of), factor)
        case tree.Binary("/" | "./", other, tree.Number(value=float() as divisor)) if divisor:
            return Sum().plus(as_sum(other, form_of), 1 / divisor)
        case tree.Index(tree.Name(function), (tree.Name(name), *more)) if not form_of(function):
            if measure := _measure(function, more):
                return size(measure, name, form_of)
    return alone(node)


def _measure(function: str, more: list[tree.Expression]) -> str | None:
    if function == "size" and len(more) == 1 and isinstance(more[0], tree.Number):
        return _SIDES.get(more[0])
    return function if function in ("numel", "length", "rows", "columns") and not more else None


@dataclass(frozen=True)
class Reader:
    """Reads expressions as sums, at a place where the variables have these forms."""

    form_of: FormOf

    def sum(self, node: tree.Expression) -> Sum:
        return as_sum(node, self.form_of)

    def is_one_number(self, total: Sum) -> bool:
        return all(
            isinstance(term, Size)
            or (term == _PI and not self.form_of("pi"))
            or (isinstance(term, tree.Name) and self.form_of(term.id) is Form.SCALAR)
            for term in total.terms
        )

    def ends(self, node: tree.Expression) -> tuple[Sum, Sum] | None:
        """The limits of a range whose direction is written out: the lower, then the upper."""
        if not isinstance(node, tree.Range):
            return None
        step = self.sum(node.step) if node.step else Sum(1)
        if step.terms or not step.constant:
            return None
        start, stop = self.sum(node.start), self.sum(node.stop)
        return (start, stop) if step.constant > 0 else (stop, start)
