"""Turn an ordinary input into the unusual ones on which translations go wrong."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from pyported.assignments import Case
from pyported.cases.octave_arguments import Args, as_case
from pyported.syntax import tree
from pyported.values import Value
from pyported.values.predicates import is_whole
from pyported.values.walk import Place, leaves, map_leaves

FRACTION = "a fraction"
NAN = "a NaN"
NEGATIVE = "a negative number"
SIZE_OF_ONE = "a size of 1"

_MOST_PLACES = 6
_MOST_CANDIDATES = 600
_TRIED_NUMBERS = (0.0, 1.0, -1.0, 2.0, 0.5, 1e-9, 1e3)


def edge_cases(args: Args, names: Sequence[str]) -> Iterator[Case]:
    """Some are outside the function's domain, which Octave shows by raising an error."""
    found = list(leaves(args))
    arrays = [(place, leaf) for place, leaf in found if _is_array(leaf)]
    sizes = sorted({size for _, leaf in arrays for size in leaf.shape if size > 1})
    # A size that a count or a label also gives, perhaps with 1 for a bias, cannot change alone.
    named = {leaf.max() for _, leaf in arrays if leaf.size and _is_real(leaf) and is_whole(leaf)}
    free = [size for size in sizes if named.isdisjoint({size, size - 1})]
    for size in free:
        yield Case(*_resized(args, {size: 1}), edge=SIZE_OF_ONE)
    if len(free) > 1:
        yield Case(*_resized(args, {free[-1]: free[-2]}), edge="equal sizes")

    measured = [
        (place, leaf) for place, leaf in arrays if leaf.dtype.kind == "f" and not is_whole(leaf)
    ][:_MOST_PLACES]
    if measured:
        places = [place for place, _ in measured]
        yield Case(*_changed(args, places, _coarse), edge="ties and halves")
    for place, leaf in measured:
        name = _name(place, names)
        yield Case(*_changed(args, [place], np.zeros_like), edge=f"{name} zero")
        if leaf.min() >= 0:
            yield Case(*_changed(args, [place], np.negative), edge=f"{name} negative")
        if leaf.size > 1:
            yield Case(*_changed(args, [place], _with_nan), edge=f"{NAN} in {name}")
    for place, leaf in arrays[:_MOST_PLACES]:
        name = _name(place, names)
        if _is_real(leaf) and is_whole(leaf) and leaf.size > 1:
            yield Case(*_changed(args, [place], _all_alike), edge=f"{name} all alike")
            yield Case(*_changed(args, [place], _one_odd), edge=f"{name} alike but for one")
        elif _is_real(leaf) and is_whole(leaf) and leaf.size == 1 and leaf.item() not in sizes:
            yield Case(*_changed(args, [place], np.ones_like), edge=f"{name} = 1")
            if not sizes:
                yield Case(*_changed(args, [place], np.zeros_like), edge=f"{name} = 0")
                yield Case(*_changed(args, [place], np.negative), edge=f"{NEGATIVE} for {name}")
        if len(place) == 1 and leaf.dtype.kind == "f" and leaf.size and is_whole(leaf):
            fractional = _changed(args, [place], lambda whole: whole + 0.25)
            yield Case(*fractional, edge=f"{FRACTION} in {name}")
    for place, leaf in found[:_MOST_PLACES]:
        if isinstance(leaf, str) and " " in leaf:
            yield Case(
                *_replaced(args, place, leaf[0]), edge=f"one letter in {_name(place, names)}"
            )
            yield Case(*_replaced(args, place, ""), edge=f"{_name(place, names)} empty")


def path_finders(args: Args, names: Sequence[str], code: Sequence[tree.Node]) -> list[Case]:
    """Inputs that may reach other lines of ``code``, made with the numbers and words in it."""
    nodes = [node for part in code for node in tree.walk(part)]
    literals = {node.value for node in nodes if isinstance(node, tree.Number)}
    reals = [number for number in literals if isinstance(number, float)]
    numbers = list(dict.fromkeys([*_TRIED_NUMBERS, *sorted(reals)[:12]]))
    texts = sorted({node.value for node in nodes if isinstance(node, tree.String)})
    words = [text for text in texts if re.fullmatch(r"[\w-]{1,20}", text)]

    cases = [Case(*args[:count], edge=f"{count} arguments") for count in range(len(args))]
    for position, name in enumerate(names[: len(args)]):
        emptied = (*args[:position], np.zeros((0, 0)), *args[position + 1 :])
        cases.append(Case(*emptied, edge=f"{name} empty"))
    if len(args) < len(names):
        name = names[len(args)]
        cases += [Case(*args, value, edge=f"{name} given") for value in [*numbers, *words]]
    for place, leaf in list(leaves(args))[: 2 * _MOST_PLACES]:
        values: list[Value] = []
        if isinstance(leaf, str):
            values = [start + word for start, word in product(["", leaf, "relat"], words)]
            values += [" ".join([leaf] * 20), f"{leaf} ."]
        elif _is_array(leaf) and leaf.dtype == bool:
            values = [~leaf]
        elif _is_array(leaf) and leaf.dtype.kind == "f" and leaf.size == 1:
            values = [np.full_like(leaf, number) for number in [*numbers, 20 * leaf.item()]]
        elif _is_array(leaf) and leaf.dtype.kind == "f":
            values = [-leaf, 0 * leaf, 1000 * leaf, leaf / 1000, leaf[::-1], leaf[1:], leaf[:, 1:]]
            for part in np.s_[:1, :1], np.s_[:1], np.s_[:, :1], np.s_[-1:]:
                values.append(leaf.copy())
                values[-1][part] = 0
        edge = f"an unusual {_name(place, names)}"
        cases += [Case(*_replaced(args, place, value), edge=edge) for value in values]
    return cases[:_MOST_CANDIDATES]


def nudged(args: Args, round_number: int) -> Args:
    """Moved by a few rounding errors. Equal numbers stay equal, and halves stay halves."""

    def nudge(place: Place, leaf: Value) -> Value:
        if not _is_array(leaf) or leaf.dtype != np.float64:
            return leaf
        steps = [zlib.crc32(x.tobytes(), round_number) % 17 - 8 for x in leaf.flat]
        with np.errstate(all="ignore"):
            moved = leaf * (1 + np.reshape(steps, leaf.shape) * 2.0**-52)
            return np.where(leaf * 1024 % 1 == 0, leaf, moved)

    return as_case(map_leaves(nudge, args), args)


def _is_array(leaf: Value) -> bool:
    return isinstance(leaf, np.ndarray) and leaf.dtype.kind in "biufc"


def _is_real(leaf: Value) -> bool:
    return bool(leaf.dtype.kind != "c")


def _name(place: Place, names: Sequence[str]) -> str:
    position, *fields = place
    name = names[min(int(position), len(names) - 1)]
    return name + "".join(f".{field}" for field in fields if field)


def _changed(args: Args, places: Sequence[Place], change: Callable[[Value], Value]) -> Args:
    def changed(place: Place, leaf: Value) -> Value:
        return change(leaf) if place in places and _is_array(leaf) and leaf.size else leaf

    return as_case(map_leaves(changed, args), args)


def _replaced(args: Args, place: Place, value: Value) -> Args:
    return as_case(map_leaves(lambda at, leaf: value if at == place else leaf, args), args)


def _resized(args: Args, sizes: dict[int, int]) -> Args:
    def cut(place: Place, leaf: Value) -> Value:
        return leaf[tuple(slice(sizes.get(n)) for n in leaf.shape)] if _is_array(leaf) else leaf

    return as_case(map_leaves(cut, args), args)


def _coarse(array: Value) -> Value:
    if array.size == 1:
        return array
    rounded = np.round(2 * array) / 2 + 0.0
    if rounded.shape[0] > 2:
        rounded[-1] = rounded[0]
    return rounded


def _with_nan(array: Value) -> Value:
    copy = array.copy()
    copy.flat[-1] = np.nan
    return copy


def _all_alike(array: Value) -> Value:
    return np.full_like(array, array.min())


def _one_odd(array: Value) -> Value:
    alike = _all_alike(array)
    alike.flat[-1] = array.max()
    return alike
