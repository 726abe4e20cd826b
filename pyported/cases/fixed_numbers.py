"""The numbers that are the same in all of some calls, and other values to try for them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from pyported.cases import Args
from pyported.cases.places import Address, real_numbers, with_value
from pyported.cases.redraw.arguments import TINY
from pyported.values.predicates import is_numeric_array

LEAST_TOL = 1e-10  # with a smaller one, a right answer's loop may never end


@dataclass(frozen=True)
class FixedNumber:
    """A single number, a field, one end of an interval, or an array with only zeros."""

    address: Address
    value: float

    def is_changed_in(self, args: Args) -> bool:
        """Whether ``args`` have something else in its place."""
        held = self._held_by(args)
        return held is not None and bool((np.asarray(held) != self.value).any())

    def restored_in(self, args: Args) -> Args:
        return self._with(args, self.value)

    def changes_of(self, args: Args, is_tolerance: bool) -> Iterator[Args]:
        """``args`` with other values in its place, the plainest first."""
        if self._held_by(args) is not None:
            yield from (self._with(args, value) for value in self._others(is_tolerance))

    def _others(self, is_tolerance: bool) -> list[float]:
        old = self.value
        if is_tolerance:  # never a larger one, for which the part's atol would be too small
            others = [max(old / 1000, LEAST_TOL)] if old > LEAST_TOL else []
        elif 0 < abs(old) <= TINY:
            others = [2 * old, 5 * old]
        elif old.is_integer():
            others = [old + change for change in (1, 2, -1, 0.5, -0.5, 0.25, 0.05)]
        else:
            others = [old / 2, 2 * old, 0.9 * old]
        return [float(f"{each:.12g}") for each in others]

    def _held_by(self, args: Args) -> Any:
        return dict(_real_parts(args)).get(self.address)

    def _with(self, args: Args, value: float) -> Args:
        held = self._held_by(args)
        new = np.full_like(held, value) if isinstance(held, np.ndarray) else type(held)(value)
        changed: Args = with_value(args, self.address, new)
        return changed


def fixed_numbers(calls: Sequence[Args]) -> list[FixedNumber]:
    """Those that have one value in every call that gives their argument."""
    parts = [dict(_real_parts(args)) for args in calls]
    found = []
    for address in dict.fromkeys(chain.from_iterable(parts)):
        giving = (each for each, args in zip(parts, calls, strict=True) if address[0] < len(args))
        rows = [real_numbers(each.get(address)) for each in giving]
        usable = [row for row in rows if row is not None and (row.size == 1 or not row.any())]
        values = np.unique(np.concatenate([[], *usable]))
        if len(usable) == len(rows) and values.size == 1 and np.isfinite(values[0]):
            found.append(FixedNumber(address, float(values[0])))
    return found


def _real_parts(args: Args) -> Iterator[tuple[Address, Any]]:
    """Each argument, field and half of a pair that holds real numbers."""
    for position, arg in enumerate(args):
        parts: dict[Address, Any] = {(position,): arg}
        if isinstance(arg, Mapping):
            parts = {(position, name): value for name, value in arg.items()}
        elif is_numeric_array(arg) and arg.size == 2:
            parts |= {(position, index): arg[index] for index in np.ndindex(arg.shape)}
        elif isinstance(arg, list | tuple) and len(arg) == 2:
            parts = {(position, index): value for index, value in enumerate(arg)}
        yield from (part for part in parts.items() if real_numbers(part[1]) is not None)
