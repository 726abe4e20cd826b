"""What the inputs on which an answer fails have in common."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, permutations
from math import comb
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pyported.cases import Args
from pyported.cases.places import real_numbers
from pyported.values import Array, Row, Value

_LEAST_PASSING = 3  # fresh cases outside the condition
_LEAST_FAILING = 3
_LEAST_SHARE = 0.6  # of the cases that meet the condition, those that must fail
_MOST_CHANCE = 0.01  # that any of the conditions tried would fit so well by luck

_Facts = Iterator[tuple[str, bool]]


class Example(NamedTuple):
    facts: Sequence[str]  # the plainest first
    fails: bool
    result: Hashable  # the right one, or None if that is an argument unchanged


def condition(graded: Sequence[Example], fresh: Sequence[Example]) -> str:
    """A condition that every failure meets and most cases that meet it fail, or else "".

    It is chosen on the graded cases, and the fresh ones must bear it out on both sides.
    """
    if sum(not each.fails for each in fresh) < _LEAST_PASSING:
        return ""
    everything = [*graded, *fresh]
    facts = list(dict.fromkeys(fact for each in graded if each.fails for fact in each.facts))
    meeting = {
        fact: frozenset(at for at, each in enumerate(everything) if fact in each.facts)
        for fact in facts
    }
    failing = frozenset(at for at, each in enumerate(everything) if each.fails)
    sure = [fact for fact in facts if meeting[fact] <= failing]
    choices = [*combinations(facts, 1), *combinations(sure, 2)]
    ranked = []
    for any_of in choices:
        inside = frozenset().union(*map(meeting.__getitem__, any_of))
        if failing <= inside and _is_borne_out(any_of, inside, graded, fresh, len(choices)):
            merit = len(failing) / len(inside) - len(any_of) / 4
            outside = [each for at, each in enumerate(everything) if at not in inside]
            overlap = sum(len(meeting[fact]) for fact in any_of)
            ranked.append((merit, -overlap, _is_telling(outside), any_of))
    if not ranked:
        return ""
    *_, is_telling, best = max(ranked, key=lambda each: each[:2])
    return ", or when ".join(best) if is_telling else ""


def _is_telling(outside: Sequence[Example]) -> bool:
    """Not if the cases that pass need no work: "it cannot sort two items" is no news."""
    return len({each.result for each in outside} - {None}) > 1


def _is_borne_out(
    any_of: Sequence[str],
    inside: frozenset[int],
    graded: Sequence[Example],
    fresh: Sequence[Example],
    choices: int,
) -> bool:
    """``inside`` numbers the cases that meet it, graded and then fresh. They hold every failure."""
    old = [each.fails for at, each in enumerate(graded) if at in inside]
    new = [each.fails for at, each in enumerate(fresh, len(graded)) if at in inside]
    if len(fresh) - len(new) < _LEAST_PASSING:
        return False
    if all(fact.endswith(" is empty") for fact in any_of):
        return all(old + new)  # there is only one empty list, so a fresh case may not exist
    failures, total = sum(old + new), len(graded) + len(fresh)
    if not new or failures < _LEAST_FAILING or min(fmean(old), fmean(new)) < _LEAST_SHARE:
        return False
    return choices * comb(len(inside), failures) / comb(total, failures) <= _MOST_CHANCE


def facts_about(names: Sequence[str], args: Args) -> list[str]:
    """Each simple statement that is true of these arguments, the plainest first."""
    values = {name: _unwrapped(value) for name, value in zip(names, args, strict=False)}
    found = [fact for name, value in values.items() for fact in _of_one(name, value)]
    found += [(f"{name} is left out", True) for name in names[len(args) :] if name != "varargin"]
    if len(values) > 1:
        found += _of_any(list(values.values()))
    for (name, value), (other, second) in permutations(values.items(), 2):
        found += _of_two(name, value, other, second)
    return [text for text, holds in found if holds]


def _unwrapped(value: Value) -> Value:
    return np.asarray(value.values) if isinstance(value, Row) else value


def _items(value: Value) -> list[Value] | None:
    """The items of a list, a text or an array. None for a single number and anything else."""
    if isinstance(value, list | tuple | str):
        return list(value)
    if isinstance(value, np.ndarray) and value.ndim and value.shape != (1, 1):
        return list(value.ravel().tolist())
    return None


def _number(value: Value) -> float | None:
    numbers = real_numbers(value) if _items(value) is None else None
    return None if numbers is None else float(numbers[0])


def _numbers(value: Value) -> Array | None:
    items = _items(value)
    is_numeric = items and all(isinstance(item, int | float) for item in items)
    return np.array(items, float) if is_numeric else None


def _of_one(name: str, value: Value) -> _Facts:
    if (number := _number(value)) is not None:
        yield f"{name} is 0", number == 0
        yield f"{name} is not 0", number != 0
        yield f"{name} is 1", number == 1
        yield f"{name} is more than 1", number > 1
        yield f"{name} is negative", number < 0
        yield f"{name} is positive", number > 0
        yield f"{name} is even", number % 2 == 0
        yield f"{name} is odd", number % 2 == 1
        yield f"{name} is not a whole number", number % 1 > 0
    elif not isinstance(value, Mapping) and (items := _items(value)) is not None:
        shape = getattr(value, "shape", ())
        yield from _of_shape(name, shape)
        # Of a table, the count and the order of all the elements say little.
        if sum(side > 1 for side in shape) <= 1:
            yield from _of_items(name, items)
        if (numbers := _numbers(value)) is not None:
            yield from _of_numbers(name, numbers)


def _of_any(values: Sequence[Value]) -> _Facts:
    """The kinds of input that a function is often meant to turn away."""
    numbers = [number for number in map(_number, values) if number is not None]
    yield "an argument is not a single number", len(numbers) < len(values)
    yield "an argument is not a whole number", any(number % 1 for number in numbers)
    yield "an argument is 0 or less", any(number <= 0 for number in numbers)


def _of_items(name: str, items: list[Value]) -> _Facts:
    count, texts = len(items), list(map(repr, items))
    yield f"{name} is empty", count == 0
    yield f"{name} is not empty", count > 0
    yield f"{name} has one element", count == 1
    yield f"{name} has more than one element", count > 1
    yield f"{name} has more than two elements", count > 2
    yield f"{name} has an even number of elements", count % 2 == 0
    yield f"{name} has an odd number of elements", count % 2 == 1
    yield f"{name} holds a value more than once", len(set(texts)) < count
    yield f"{name} holds no value more than once", len(set(texts)) == count
    yield f"{name} holds a value more than twice", any(texts.count(t) > 2 for t in texts[:50])
    yield f"{name} repeats more than one value", sum(n > 1 for n in Counter(texts).values()) > 1
    yield f"{name} repeats a value after a gap", len(list(groupby(texts))) > len(set(texts))
    for end, text in zip(("first", "last"), texts[:1] + texts[-1:], strict=False):
        yield f"the {end} element of {name} is repeated", texts.count(text) > 1
    yield f"{name} has equal neighbours", any(map(str.__eq__, texts, texts[1:]))


def _of_shape(name: str, shape: tuple[int, ...]) -> _Facts:
    if len(shape) == 2:
        rows, columns = shape
        yield f"{name} is not square", rows != columns
        yield f"{name} has one row", rows == 1
        yield f"{name} has one column", columns == 1
        yield f"{name} has more than one row", rows > 1
        yield f"{name} has more than one column", columns > 1
        for size in 2, 3:
            yield f"{name} does not have {size} columns", columns != size
        yield f"{name} has more columns than rows", columns > rows
        yield f"{name} has more rows than columns", rows > columns


def _of_numbers(name: str, numbers: Array) -> _Facts:
    yield f"{name} holds a 0", bool((numbers == 0).any())
    yield f"{name} holds a negative number", bool((numbers < 0).any())
    yield f"{name} holds no positive number", not (numbers > 0).any()
    for end, number in ("first", numbers[0]), ("last", numbers[-1]):
        yield f"the {end} element of {name} is the largest", number == numbers.max()
        yield f"the {end} element of {name} is not the largest", number != numbers.max()
    yield f"{name} is not in ascending order", bool((np.diff(numbers) < 0).any())
    yield f"{name} is not in descending order", bool((np.diff(numbers) > 0).any())


def _of_two(name: str, value: Value, other: str, second: Value) -> _Facts:
    number, items = _number(value), _items(second)
    if number is not None and (compared := _number(second)) is not None:
        yield f"{name} is more than {other}", number > compared
        yield f"{name} is at least {other}", number >= compared
        yield f"{name} equals {other}", number == compared and name < other
    if items is None:
        return
    if isinstance(value, str):
        rows = [item if isinstance(item, list | tuple) else [item] for item in items]
        count = sum(isinstance(each, str) and each == value for row in rows for each in row)
        yield f"{name} is not in {other}", count == 0
        yield f"{name} is in {other}", count > 0
        yield f"{name} is in {other} just once", count == 1
        yield f"{name} is in {other} more than once", count > 1
    if number is not None:
        yield f"{name} is the number of elements of {other}", number == len(items)
        yield f"{name} is more than the number of elements of {other}", number > len(items)
        yield f"{name} is less than the number of elements of {other}", number < len(items)
    if number is not None and (numbers := _numbers(second)) is not None:
        yield f"{name} is in {other}", number in numbers
        yield f"{name} is not in {other}", number not in numbers
        yield f"{name} is above every element of {other}", number > numbers.max()
        yield f"{name} is below every element of {other}", number < numbers.min()
        yield f"{name} is above some element of {other}", number > numbers.min()
        yield f"no element of {other} is above {name}", number >= numbers.max()
