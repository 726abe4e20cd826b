"""What all the wrong results of a part have in common, where that points at a cause."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pyported.check.cases import PartRun
from pyported.values import Row, Value
from pyported.values.compare import plain
from pyported.values.predicates import is_huge_int
from pyported.values.text import case_literal

_LEAST_FAILING = 3
_SHORT = 20  # characters of a result that is quoted

_Items = list[str]


class _Observed(NamedTuple):
    """The items of the arguments and of one output, on one case."""

    arguments: Sequence[_Items]
    right: _Items
    given: _Items
    fails: bool


# Each with a test of the right items and the given ones. The first that fits is told.
_PATTERNS: list[tuple[str, Callable[[_Items, _Items], bool]]] = [
    ("is empty", lambda right, given: not given),
    ("is in reverse order", lambda right, given: given == right[::-1]),
    ("has the right items in another order", lambda right, given: sorted(given) == sorted(right)),
    ("has only one item", lambda right, given: len(given) == 1 < len(right)),
    ("has one item too many", lambda right, given: len(given) == len(right) + 1),
    ("has one item too few", lambda right, given: len(given) == len(right) - 1),
    ("starts right, but stops too soon", lambda right, given: given == right[: len(given)]),
    ("starts right, but goes on too long", lambda right, given: right == given[: len(right)]),
    (
        "lacks some items, and has no wrong one",
        lambda right, given: Counter(given) < Counter(right),
    ),
    ("has too few items", lambda right, given: len(given) < len(right)),
    ("has all the right items, and more", lambda right, given: Counter(given) > Counter(right)),
]


def symptom(runs: Sequence[PartRun], shown: Callable[[int, Value], str]) -> str:
    """A sentence that holds on all these runs of one part, or "".

    ``shown`` gives an output, by its position, as the student would write it.
    """
    cases = runs[0].cases
    places = [(run, number) for run in runs for number in run.cases.returning]
    answered = [(run, n) for run, n in places if cases.answered(run.outcomes[n])]
    if len(cases.positions) > 1 or len(answered) < _LEAST_FAILING or cases.function.effects:
        return ""
    [at] = cases.positions
    seen = [_observed(run, number, at) for run, number in answered]
    failing = [each for each in seen if each.fails]
    if len(failing) < _LEAST_FAILING:
        return ""
    tried = f"On all {len(seen)} cases for which it gave a result"
    run, first = answered[0]
    if all(each.given == seen[0].given for each in seen):
        text = shown(at, run.outcomes[first].values[at])
        return f"{tried}, that was {text if len(text) <= _SHORT else 'the same'}."
    for place, name in enumerate(cases.function.inputs):
        if all(each.arguments[place : place + 1] == [each.given] for each in seen):
            return f"{tried}, that was `{name}` unchanged."
    is_a_list = all(_is_vector(run.cases.expected[n][at]) for run, n in answered)
    return _pattern(failing) if is_a_list else ""


def _observed(run: PartRun, number: int, at: int) -> _Observed:
    arguments = [items_of(arg) for arg in run.cases.drawn[number].args]
    right, given = run.cases.expected[number][at], run.outcomes[number].values[at]
    return _Observed(arguments, items_of(right), items_of(given), number in run.wrong)


def _pattern(failing: Sequence[_Observed]) -> str:
    if all(len(each.right) < 2 for each in failing):
        return ""
    if any(each.given == each.right for each in failing):
        return ""  # the items are right, so the fault is in their type or shape
    for words, fits in _PATTERNS:
        if all(fits(each.right, each.given) for each in failing):
            # If an argument would fit as well, the words only say that the task is not done.
            if all(any(fits(e.right, arg) for arg in e.arguments if arg[1:]) for e in failing):
                return ""
            return f"In all {len(failing)} wrong results that were seen, the result {words}."
    return ""


def _is_vector(value: Value) -> bool:
    return sum(side > 1 for side in getattr(plain(value), "shape", ())) <= 1


def items_of(value: Value) -> _Items:
    """A text for each item of a list, an array or a text, equal where the items are equal."""
    if isinstance(value, str):
        return list(map(repr, value))
    if isinstance(value, Row):
        value = np.asarray(value.values)
    if isinstance(value, np.ndarray | list | tuple):
        return list(map(_item, value.flat if isinstance(value, np.ndarray) else value))
    return [_item(value)]


def _item(value: Value) -> str:
    if isinstance(value, int | float | np.integer | np.floating | np.bool_):
        return str(value) if is_huge_int(value) else f"{float(value):.7g}"
    if isinstance(value, np.ndarray | list | tuple):
        items = items_of(value)
        return items[0] if len(items) == 1 else repr(items)
    return repr(value) if isinstance(value, str) else case_literal(value)
