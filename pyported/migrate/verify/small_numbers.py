"""Find the small results that the tolerances take for rounding errors, and that are none.

An element may be off by a share of the largest in its array, and any two printed numbers below
NEAR_ZERO match. Neither holds for a number that stays as it is when Octave's run is nudged.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from pyported.migrate.harness.displayed import comparable
from pyported.migrate.harness.judge import NEAR_ZERO, compared_values, text_files
from pyported.migrate.harness.model import SAME_NUMBER, Trial
from pyported.migrate.verify.noise import NUMBER, SENSITIVITY_MARGIN, is_steady
from pyported.observe.model import Observation
from pyported.values import Array, Value
from pyported.values.compare import distance, plain
from pyported.values.predicates import is_cell, is_numeric_array
from pyported.values.tolerance import largest_magnitude

# Printed digits are too few to show rounding errors, so errors of these sizes are tried too.
COARSE_ERRORS = (1e-4, 1e-3, 1e-2, 5e-2)
_MODEST_MOVE = 0.25  # a residual moves by more, as it is a few units of rounding or none

_RESIDUE = 1e-13  # the share of an array's largest element that any algorithm may leave
_PLAIN_GAP = 1e-4  # an element that is off by less than this share of itself is left alone
_PLAIN_SIZE = 1e-3  # an element of this size is hardly a residue, however large the others are
_SMALL = 1e-3  # the share of the largest element below which the allowance matters


def with_allowances(
    trial: Trial, python: Observation, nudged_runs: Callable[[], Sequence[Observation]]
) -> Trial:
    """The trial, made strict about each array in which a small and steady element differs."""
    if not any(
        _suspects(*pair).any()
        for what, *values in compared_values(trial, python)
        if what not in trial.left_out
        for pair in _arrays(*values)
    ):
        return trial
    allowances = {}
    runs = (compared_values(trial, run) for run in (python, *nudged_runs()) if not run.error)
    for (what, want, got), *others in zip(*runs, strict=False):
        for arrays in _arrays(want, got, *(value for _, _, value in others)) if others else ():
            if (allowance := _allowance(*arrays)) is not None:
                allowances[what] = allowance
    return replace(trial, allowances=allowances)


def _arrays(*values: Value) -> Iterator[list[Array]]:
    """Each array of floats in the first value, with the same one of all the others."""
    want = values[0]
    if isinstance(want, dict):
        structs = [each for each in values if isinstance(each, dict) and each.keys() == want.keys()]
        for name in want if len(structs) == len(values) else ():
            yield from _arrays(*(each[name] for each in structs))
    elif is_cell(want):
        cells = (each.ravel(order="F") if is_cell(each) else each for each in values)
        lists = [
            each for each in cells if isinstance(each, list | np.ndarray) and np.iterable(each)
        ]
        for items in zip(*lists, strict=False) if len(lists) == len(values) else ():
            yield from _arrays(*items)
    elif is_numeric_array(want) and want.dtype.kind in "fc" and want.size > 1:
        arrays = [each for each in map(_as_array, values) if is_numeric_array(each)]
        if len(arrays) == len(values) and len({each.shape for each in arrays}) == 1:
            yield arrays


def _as_array(value: Value) -> Value:
    """A port may hold an array as lists."""
    if isinstance(value, list):
        with suppress(ValueError):  # their lengths differ
            value = np.array(value)
    return plain(value)


def _suspects(want: Array, got: Array) -> Array:
    """Which elements differ by more than the residue of another algorithm would."""
    with np.errstate(all="ignore"):
        gaps, sizes = np.abs(want - got), np.abs(want)
        is_plain = (gaps > _RESIDUE * largest_magnitude(want)) | (sizes > _PLAIN_SIZE)
        return np.asarray(is_plain & (gaps > _PLAIN_GAP * sizes))


def _allowance(want: Array, got: Array, *nudged: Array) -> float | None:
    """One that shows the steady elements to differ. None if there are no such elements."""
    with np.errstate(all="ignore"):
        gaps, largest = np.abs(want - got), largest_magnitude(want)
        moves = np.max([np.abs(want - each) for each in nudged], axis=0)
        # In a few runs, one residue among many may stay by chance, so all small elements count.
        noise = SENSITIVITY_MARGIN * largest_magnitude(moves[np.abs(want) < _SMALL * largest])
        # One that no nudge reaches may be a residue too, unless it is a round number.
        is_known = (moves > 0) | ((np.abs(want) > _PLAIN_SIZE) & (1024 * want.real % 1 == 0))
        differing = gaps[_suspects(want, got) & is_known & (gaps > 2 * noise)]
    if not differing.size:
        return None
    return max(noise, min(_RESIDUE * largest, float(differing.min()) / 2))


def with_tiny_numbers(
    trial: Trial, fine: Sequence[Observation], coarse: Sequence[Observation]
) -> Trial:
    """The trial, made strict about the tiny numbers that it shows or writes, if they are steady.

    The runs have rounding errors, and then the COARSE_ERRORS.
    """
    if not fine:
        return trial
    first = trial.expected

    def steady(read: Callable[[Observation], str]) -> str:
        return "\n".join(_steady_numbers(read(first), [*map(read, fine)], [*map(read, coarse)]))

    def reader(path: str) -> Callable[[Observation], str]:
        return lambda run: text_files(run).get(path, "")

    runs = [first.displayed, *(run.displayed for run in fine)]
    displayed = [
        value
        for value, *again in (zip(*runs, strict=True) if len({*map(len, runs)}) == 1 else ())
        if comparable([value]) and is_steady(value, max(distance(value, each) for each in again))
    ]
    tiny = Observation(
        printed=[steady(lambda run: "".join(run.printed))],
        displayed=displayed,
        files={path: steady(reader(path)) for path in text_files(first)},
    )
    return replace(trial, tiny=tiny)


def _steady_numbers(text: str, fine: Sequence[str], coarse: Sequence[str]) -> Iterator[str]:
    """The tiny numbers that rounding leaves alone, and that a larger error moves by a little."""
    numbers = NUMBER.findall(text)
    fine_runs, coarse_runs = (
        [
            list(map(float, found))
            for found in map(NUMBER.findall, runs)
            if len(found) == len(numbers)
        ]
        for runs in (fine, coarse)
    )
    if len(fine_runs) < len(fine):
        return
    for at, number in enumerate(map(float, numbers)):
        if not 0 < abs(number) < NEAR_ZERO:
            continue
        rounding = max(abs(run[at] / number - 1) for run in fine_runs)
        moves = (abs(run[at] / number - 1) for run in coarse_runs if run[at] != number)
        if SENSITIVITY_MARGIN * rounding < SAME_NUMBER.rtol and next(moves, 1) < _MODEST_MOVE:
            yield numbers[at]
