"""Whether Python did what Octave did."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import zip_longest
from textwrap import shorten

import numpy as np

from pyported.observe.effects import file_difference, written_files
from pyported.observe.model import SCALES, Observation, Search
from pyported.observe.snapshot import is_handle
from pyported.values import Array, Struct, Value
from pyported.values.compare import Difference, difference, distance, plain
from pyported.values.predicates import is_cell, is_empty
from pyported.values.printed import missing_text
from pyported.values.text import octave_literal
from pyported.values.tolerance import Tolerance, largest_magnitude

from .displayed import missing_value
from .model import SAME_NUMBER, Trial

# Elements that cancel may also be off by this share of the largest element of their array.
SHARE_OF_LARGEST = 1e-10
# Two unequal values that are both below this may be rounding errors, or may not.
NEAR_ZERO = 1e-9
BOTH_NEAR_ZERO = Tolerance(atol=2 * NEAR_ZERO)
# Python's optimizer may fall short of Octave's cost by this share of Octave's descent.
SHORTFALL = 1e-3

FALLS_SHORT = "the optimizer reaches a cost of"  # how that difference starts

# Their names among the values that are near zero.
PRINTED_NUMBERS, WRITTEN_NUMBERS = "printed numbers", "written numbers"

_SAME_IN_FILE = replace(SAME_NUMBER, atol=NEAR_ZERO)
_LONGEST_QUOTE = 100
_BINNING = {"bins": "the number of bins", "edges": "the edges", "total": "the total height"}
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


@dataclass(frozen=True)
class Judgement:
    difference: str = ""  # the first one
    near_zero: tuple[str, ...] = ()  # what was unequal, but too near zero to tell


def judge(trial: Trial, actual: Observation) -> Judgement:
    """Compare what Python did with what the trial says that Octave did."""
    near_zero: list[str] = []
    for what, want, got in compared_values(trial, actual):
        allowance = trial.allowances.get(what, np.inf)
        if what in trial.left_out or not _first_difference(want, got, allowance):
            continue
        if found := value_difference(what, want, got, allowance):
            return Judgement(actual.solver_fault or found)  # a solver's is the likely cause
        near_zero.append(what)
    if not _shows_same_numbers(trial.expected, actual):
        near_zero.append(PRINTED_NUMBERS)
    if not _writes_same_numbers(trial.expected, actual):
        near_zero.append(WRITTEN_NUMBERS)
    return Judgement(next(_other_differences(trial, actual), ""), tuple(dict.fromkeys(near_zero)))


def _shows_same_numbers(expected: Observation, actual: Observation) -> bool:
    """Whether all that is printed and displayed is equal, with no allowance near zero."""
    printed = "".join(actual.printed)
    if missing_text(expected.printed, printed, SAME_NUMBER, near_zero=0):
        return False
    if actual.displayed:  # another run of Octave
        return not any(map(gap, expected.displayed, actual.displayed))
    return missing_value(expected.displayed, printed, near_zero=0) is None


def _writes_same_numbers(expected: Observation, actual: Observation) -> bool:
    """The same for the written text."""
    wanted, written = text_files(expected), text_files(actual)
    pairs = ((wanted[path], written[path]) for path in wanted.keys() & written.keys())
    return not any(file_difference(*pair, SAME_NUMBER) for pair in pairs)


def value_difference(what: str, want: Value, got: Value, allowance: float = np.inf) -> str:
    """How one value differs, in words; nothing if it is equal or too near zero to tell.

    ``allowance`` caps what an element may be off by for being beside a larger one.
    """
    found = _first_difference(want, got, allowance)
    if found is None or _are_near_zero(want, got):
        return ""
    name = what + found.where if found.where else what.rstrip()
    return f"{name} is {found.expected} in Octave, {found.actual} in Python"


def gap(want: Value, got: Value) -> float:
    """How far apart two values are: 0 if they count as equal, infinite if they are unlike."""
    return distance(want, got) if _first_difference(want, got) else 0.0


def _first_difference(want: Value, got: Value, allowance: float = np.inf) -> Difference | None:
    """Like ``difference``, but it allows for the forms in which translated code holds values."""
    parts = _translated_parts(want, got)
    if parts is None:
        return _whole_difference(want, got, allowance)
    for where, wanted_part, actual_part in parts:
        if found := _first_difference(wanted_part, actual_part, allowance):
            return replace(found, where=where + found.where)
    return None


def _translated_parts(want: Value, got: Value) -> list[tuple[str, Value, Value]] | None:
    """The place and both values of each part of a struct, or of a cell that became a list."""
    if isinstance(want, dict) and isinstance(got, dict) and want.keys() == got.keys():
        return [(f".{name}", want[name], got[name]) for name in want]
    if isinstance(want, dict) and isinstance(got, list) and len(got) == 1:
        return [("", want, got[0])]  # a struct array of one element
    if is_cell(want) and isinstance(got, list) and want.size == len(got):
        return [(f"{{{at + 1}}}", item, got[at]) for at, item in enumerate(want.ravel(order="F"))]
    return None


def _whole_difference(want: Value, got: Value, allowance: float) -> Difference | None:
    if is_handle(want) and is_handle(np.asarray(got)):
        return None  # Python's list of handles is noted as one
    if isinstance(want, str) and isinstance(got, str) and "\ufffd" in want:
        # Octave holds bytes, and these were not UTF-8: only the letters around them are known.
        return difference(_NOT_ASCII.sub("?", want), _NOT_ASCII.sub("?", got))
    if (
        isinstance(want, np.ndarray)
        and want.dtype.kind == "U"
        and want.ndim == 2
        and isinstance(got, list)
    ):
        return difference(["".join(row) for row in want], got)
    allowance = min(allowance, SHARE_OF_LARGEST * _largest_float(want))
    return difference(want, got, replace(SAME_NUMBER, atol=allowance))


def _are_near_zero(want: Value, got: Value) -> bool:
    are_small = max(_largest_float(want), _largest_float(got)) <= NEAR_ZERO
    return are_small and not difference(want, got, BOTH_NEAR_ZERO)


def _largest_float(value: Value) -> float:
    """The largest magnitude in a float or a full array of floats. For any other value, 0."""
    if isinstance(value, np.ndarray | np.number | float) and np.asarray(value).dtype.kind in "fc":
        return largest_magnitude(np.asarray(value))
    return 0.0


def compared_values(trial: Trial, actual: Observation) -> Iterator[tuple[str, Value, Value]]:
    """Each value to compare: its name for a message, then Octave's, then Python's."""
    expected = trial.expected
    for own, octave in zip(actual.searches, expected.searches, strict=False):
        yield "the optimizer's starting point", octave.start, own.start
        yield "the optimizer's options", octave.options, own.options
        for name, *values in zip(("cost", "gradient"), octave.at_start, own.at_start, strict=False):
            yield f"the {name} at the optimizer's start", values[0], values[1]
        # In one array, so that a final cost near zero is judged on the scale of the first.
        yield "the costs at the start and at Octave's optimum", _costs(octave), _costs(own)
    for wanted, variables in _sections(expected, actual):
        for name, value in wanted.items():
            if name in trial.variables:
                yield name, value, variables.get(name, "<not set>")
    if not actual.error:
        for position, value in enumerate(expected.outputs):
            name = trial.outputs[min(position, len(trial.outputs) - 1)]
            returned = position < len(actual.outputs)
            yield name, value, actual.outputs[position] if returned else "<not returned>"
        for name in comparable_globals(trial, actual):
            yield f"the global {name}", expected.globals[name], actual.globals[name]
    for number, (octave_mark, mark) in enumerate(zip(expected.marks, actual.marks, strict=False)):
        if (mark.kind, len(mark.data)) == (octave_mark.kind, len(octave_mark.data)):
            for want, got in zip(octave_mark.data, mark.data, strict=True):
                yield f"the data of plot {number + 1} ({mark.kind}) ", want, got
            for part, want in octave_mark.binning.items():
                yield f"{_BINNING[part]} of plot {number + 1} ", want, mark.binning.get(part, [])


def comparable_globals(trial: Trial, actual: Observation) -> list[str]:
    """Those that both languages have. An empty one may be unset, where Python needs a value."""
    wanted, found = trial.expected.globals, actual.globals
    shared = (name for name in trial.globals if name in wanted and name in found)
    return [n for n in shared if not is_empty(plain(wanted[n])) or is_empty(plain(found[n]))]


def _sections(expected: Observation, actual: Observation) -> Iterator[tuple[Struct, Struct]]:
    """The variables after each section of a script, or only the last if the counts differ."""
    if expected.error or actual.error or len(expected.sections) == len(actual.sections):
        return zip(expected.sections, actual.sections, strict=False)
    return zip(expected.sections[-1:], actual.sections[-1:], strict=False)


def _costs(search: Search) -> Array:
    return np.append(np.asarray(search.at_start[0]), np.asarray(search.at_optimum))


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
        reached = np.real(np.asarray(own.reached).flat[0])
        allowed = SHORTFALL * abs(start - best) + SAME_NUMBER.allowance(best) + NEAR_ZERO**2
        if reached > best + allowed or (np.isnan(reached) and not np.isnan(best)):
            yield f"{FALLS_SHORT} {best:.6g} in Octave, {reached:.6g} in Python"
    yield from _effect_differences(expected, actual)
    if trial.tiny:
        yield from _tiny_differences(trial.tiny, actual)


def _tiny_differences(tiny: Observation, actual: Observation) -> Iterator[str]:
    yield from _printed_differences(tiny, actual, near_zero=0)
    written = text_files(actual)
    for path, numbers in tiny.files.items():
        if number := missing_text([str(numbers)], written.get(path, ""), SAME_NUMBER, near_zero=0):
            yield f"Octave writes {number} in {path}, and Python does not"


def _effect_differences(expected: Observation, actual: Observation) -> Iterator[str]:
    """In what was plotted, printed and written."""
    for number, marks in enumerate(zip_longest(expected.marks, actual.marks), 1):
        want, got = (f"a {m.kind} in picture {m.picture}" if m else "missing" for m in marks)
        if want != got or len(marks[0].data) != len(marks[1].data):
            yield f"plot {number} is {want} in Octave, {got} in Python"
    for picture, axes in expected.log_axes.items():
        if axes != (own := actual.log_axes.get(picture, "")):
            scales = SCALES[axes], SCALES[own]
            yield f"picture {picture} has {scales[0]} in Octave, {scales[1]} in Python"
    yield from _printed_differences(expected, actual, NEAR_ZERO)
    yield from _file_differences(expected, actual)


def _printed_differences(
    expected: Observation, actual: Observation, near_zero: float
) -> Iterator[str]:
    printed = "".join(actual.printed)
    if text := missing_text(expected.printed, printed, SAME_NUMBER, near_zero):
        wanted = text.strip()[:_LONGEST_QUOTE]
        lines = {line.strip()[:_LONGEST_QUOTE] for line in printed.splitlines()} - {wanted}
        instead = get_close_matches(wanted, sorted(lines), 1, cutoff=0.75)
        yield f"Octave prints {wanted!r}, and Python {repr(instead[0]) if instead else 'does not'}"
    if (value := missing_value(expected.displayed, printed, near_zero)) is not None:
        shown = shorten(octave_literal(value), _LONGEST_QUOTE)
        yield f"Octave displays {shown}, and Python does not"


def _file_differences(expected: Observation, actual: Observation) -> Iterator[str]:
    wanted, written = comparable_files(expected), written_files(actual.files)
    for path in expected.files:
        if path not in written:
            yield f"Octave writes {path}, and Python does not"
        elif path in wanted and (
            found := file_difference(wanted[path], written[path], _SAME_IN_FILE)
        ):
            yield f"Python's {path} is not Octave's. {found.removesuffix('.')}"


def comparable_files(run: Observation) -> dict[str, Value]:
    """The contents of the written files that hold text or the variables of a .mat file.

    Each library encodes a picture in its own way, and Octave's own format holds the date.
    """
    return {
        path: _without_our_variables(contents)
        for path, contents in written_files(run.files).items()
        if isinstance(contents, dict)
        or (isinstance(contents, str) and not contents.startswith("# Created by Octave"))
    }


def text_files(run: Observation) -> dict[str, str]:
    """Those of them that hold text."""
    return {path: text for path, text in comparable_files(run).items() if isinstance(text, str)}


def _without_our_variables(contents: Value) -> Value:
    """A script that saves its whole workspace also saves what the observer keeps there."""
    if not isinstance(contents, dict):
        return contents
    return {name: value for name, value in contents.items() if not name.startswith("__watch_")}
