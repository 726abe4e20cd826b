"""Whether Python did what Octave did."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from pyported.observe.model import Observation, Search
from pyported.values import Value
from pyported.values.compare import Difference, difference, plain
from pyported.values.predicates import is_cell
from pyported.values.tolerance import EXACT, Tolerance

from .model import Trial
from .printing import missing_text

RTOL = 1e-7
# Beside RTOL, for elements that cancel: this share of the largest element of the same array.
SHARE_OF_LARGEST = 1e-10
# Two unequal values that are both below this may be rounding errors, or may not.
NEAR_ZERO = 1e-9
# Python's optimizer may fall short of Octave's cost by this share of Octave's descent.
SHORTFALL = 1e-3


@dataclass(frozen=True)
class Judgement:
    difference: str = ""  # the first one
    near_zero: tuple[str, ...] = ()  # what was unequal, but too near zero to tell


def judge(trial: Trial, actual: Observation) -> Judgement:
    near_zero: list[str] = []
    for what, want, got in _pairs(trial, actual):
        if found := _first_difference(want, got):
            if max(_largest(want), _largest(got)) > NEAR_ZERO or difference(
                want, got, Tolerance(atol=2 * NEAR_ZERO)
            ):
                place = f"{what}{found.where}" if found.where[:1] in "({." else what
                return Judgement(f"{place} is {found.expected} in Octave, {found.actual} in Python")
            near_zero.append(what)
    return Judgement(next(_other_differences(trial, actual), ""), tuple(dict.fromkeys(near_zero)))


def _pairs(trial: Trial, actual: Observation) -> Iterator[tuple[str, Value, Value]]:
    expected = trial.expected
    for own, octave in zip(actual.searches, expected.searches, strict=False):
        yield "the optimizer's starting point", octave.start, own.start
        yield "the optimizer's options", octave.options, own.options
        for name, *values in zip(("cost", "gradient"), octave.at_start, own.at_start, strict=False):
            yield f"the {name} at the optimizer's start", values[0], values[1]
        # Beside the first cost, so that one near zero is judged on the scale of the problem.
        yield "the costs at the start and at Octave's optimum", _costs(octave), _costs(own)
    for want, got in _sections(expected, actual):
        for name, value in want.items():
            if name in trial.variables:
                yield name, value, got.get(name, "<not set>")
    if not actual.error:
        for position, value in enumerate(expected.outputs):
            name = trial.outputs[min(position, len(trial.outputs) - 1)]
            yield name, value, (actual.outputs[position:] or ["<not returned>"])[0]
    for number, (octave_mark, mark) in enumerate(zip(expected.marks, actual.marks, strict=False)):
        if (mark.kind, len(mark.data)) == (octave_mark.kind, len(octave_mark.data)):
            for want, got in zip(octave_mark.data, mark.data, strict=True):
                yield f"the data of plot {number + 1} ({mark.kind}) ", want, got


def _sections(expected: Observation, actual: Observation) -> Iterator[tuple[Any, Any]]:
    if expected.error or actual.error or len(expected.sections) == len(actual.sections):
        return zip(expected.sections, actual.sections, strict=False)
    return zip(expected.sections[-1:], actual.sections[-1:], strict=False)


def _costs(search: Search) -> Value:
    return np.concatenate([np.ravel(search.at_start[0]), np.ravel(search.at_optimum)])


def _other_differences(trial: Trial, actual: Observation) -> Iterator[str]:
    expected = trial.expected
    if expected.error:
        if not actual.error:
            yield f"Octave stops with an error ({expected.error}), and Python does not"
        elif expected.deliberate and not actual.deliberate:
            yield f"Octave stops with its own error ({expected.error}), Python with {actual.error}"
        return
    if actual.error:
        yield f"Python stops with {actual.error}"
    for position in actual.changed_arguments:
        yield f"Python changes its argument number {position + 1}"
    if actual.draws.size != expected.draws.size:
        yield f"Octave draws {expected.draws.size} random numbers, Python {actual.draws.size}"
    if len(actual.searches) != len(expected.searches):
        yield f"Octave optimizes {len(expected.searches)} times, Python {len(actual.searches)}"
    for octave, own in zip(expected.searches, actual.searches, strict=False):
        start, best = np.real(_costs(octave)[[0, -1]])
        reached = np.real(np.ravel(own.reached)[0])
        if reached > best + SHORTFALL * abs(start - best) + RTOL * abs(best) + NEAR_ZERO**2:
            yield f"the optimizer reaches a cost of {best:.6g} in Octave, {reached:.6g} in Python"
    for number, marks in enumerate(zip_longest(expected.marks, actual.marks), 1):
        want, got = (f"a {m.kind} in picture {m.picture}" if m else "missing" for m in marks)
        if want != got or len(marks[0].data) != len(marks[1].data):
            yield f"plot {number} is {want} in Octave, {got} in Python"
    if text := missing_text(expected.printed, "".join(actual.printed), RTOL, NEAR_ZERO):
        yield f"Octave prints {text.strip()[:100]!r}, and Python does not"


def gap(want: Value, got: Value) -> float:
    """How far apart two values are: 0 if they count as equal, infinite if they are unlike."""
    if not _first_difference(want, got):
        return 0.0
    first, second = plain(want), plain(got)
    arrays = [value for value in (first, second) if isinstance(value, np.ndarray)]
    if (
        len(arrays) < 2
        or first.shape != second.shape
        or any(a.dtype.kind not in "fc" for a in arrays)
    ):
        return np.inf
    with np.errstate(all="ignore"):
        distances = np.abs(first - second)[~EXACT.accepts(first, second)]
    return float(np.nan_to_num(distances, nan=np.inf, posinf=np.inf).max())


def _first_difference(want: Value, got: Value) -> Difference | None:
    if isinstance(want, dict) and isinstance(got, dict) and want.keys() == got.keys():
        parts = [(f".{name}", want[name], got[name]) for name in want]
    elif is_cell(want) and isinstance(got, list) and want.size == len(got):
        cells = zip(want.ravel(order="F"), got, strict=True)
        parts = [(f"{{{number}}}", *pair) for number, pair in enumerate(cells, 1)]
    elif isinstance(want, dict) and isinstance(got, list) and len(got) == 1:
        parts = [("", want, got[0])]  # a struct array of one element
    elif isinstance(want, str) and isinstance(got, str) and "\ufffd" in want:
        # Octave holds bytes, and these were not UTF-8: only the letters around them are known.
        want, got = (re.sub(r"[^\0-\x7f]+", "?", text) for text in (want, got))
        return difference(want, got)
    elif _is_text_matrix(want) and isinstance(got, list):
        return difference(["".join(row) for row in want], got)
    else:
        return difference(want, got, Tolerance(RTOL, SHARE_OF_LARGEST * _largest(want)))
    for where, wanted_part, actual_part in parts:
        if found := _first_difference(wanted_part, actual_part):
            return replace(found, where=where + found.where)
    return None


def _is_text_matrix(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "U" and value.ndim == 2


def _largest(value: Value) -> float:
    if (
        not isinstance(value, np.ndarray | np.number | float)
        or np.asarray(value).dtype.kind not in "fc"
    ):
        return 0.0
    sizes = np.abs(np.ravel(value))
    return float(sizes[np.isfinite(sizes)].max(initial=0))
