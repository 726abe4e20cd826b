"""Wrong implementations, made from a right formula by changing some of its steps.

A formula is a function whose keyword arguments are its steps, and whose defaults are right. Hints
describe what the numbers show, in words that fit either language, and never state the answer.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from pyported.assignments.model import Mistake

Step: TypeAlias = Callable[..., Any]


@dataclass(frozen=True)
class Slip:
    """A mistake before it is applied to a formula: which steps change, and to what."""

    id: str
    hint: str
    changes: Mapping[str, Any]  # the formula's keyword arguments


def slip(id: str, hint: str, **changes: Step | float | slice) -> Slip:
    """A slip that replaces the steps named by the keywords."""
    return Slip(id, hint, changes)


def restated(slips: list[Slip], id: str, **changes: Step) -> Slip:
    """The slip with this id, with the changes that make it in another formula."""
    return Slip(id, next(each.hint for each in slips if each.id == id), changes)


def variants(id: str, hint: str, *ways: Mapping[str, Step]) -> list[Slip]:
    """One cause, which shows differently with the code around it."""
    return [Slip(id, hint, changes) for changes in ways]


def paired(firsts: list[Slip], seconds: list[Slip]) -> list[Slip]:
    """Slips in two different steps, made together."""
    return [
        Slip(f"{a.id}+{b.id}", f"Two things. {a.hint} {b.hint}", {**a.changes, **b.changes})
        for a, b in product(firsts, seconds)
    ]


def alone_and_paired(firsts: list[Slip], seconds: list[Slip]) -> list[Slip]:
    return [*firsts, *seconds, *paired(firsts, seconds)]


def mistakes(formula: Step, *slips: Slip | Iterable[Slip]) -> list[Mistake]:
    groups = ([group] if isinstance(group, Slip) else group for group in slips)
    return [
        Mistake(each.id, each.hint, partial(formula, **each.changes))
        for group in groups
        for each in group
    ]
