"""What a run printed, wrote and plotted, as outputs that can be compared.

Each is plain data, in a class of its own that says how it is compared.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from pyported.errors import InputError
from pyported.loading.matlab import decode_mat
from pyported.observe.model import SCALES
from pyported.observe.task import END_OF_PROMPT, FILES, PRINTED
from pyported.values import Value
from pyported.values.compare import difference, plain
from pyported.values.predicates import is_numeric_array
from pyported.values.printed import lines_difference, output_difference
from pyported.values.tolerance import EXACT, Tolerance

MAX_PRINTED_CHARACTERS = 1_000_000

_SCALES = "scales"  # its key in a picture


class PrintedText(str):
    __slots__ = ()


class WrittenFiles(dict[str, Value]):
    """By path: a file's text, the variables of a .mat file, or else its doubles or bytes.

    ``given`` has the bytes with which the assignment's own files started. Octave's side cannot tell
    an untouched one from one that was written again with the same bytes.
    """

    given: Mapping[str, bytes] = {}

    def as_given(self, path: str) -> Value:
        data = self.given[path]
        if path.endswith(".mat"):
            with suppress(InputError):
                return decode_mat(data)
        return _contents(np.frombuffer(data, np.uint8))


class PlottedData(dict[str, Value]):
    """For each pair of axes, the coordinates of each series on it, and its scales."""


Effect = PrintedText | WrittenFiles | PlottedData


def read(name: str, seen: Any, given: Mapping[str, bytes]) -> Effect:
    """One of the EFFECTS, from the struct that a harness returned and the assignment's files."""
    if name == PRINTED:
        *before_input, rest = str(seen["printed"])[:MAX_PRINTED_CHARACTERS].split(END_OF_PROMPT)
        return PrintedText("".join(text[: text.rfind("\n") + 1] for text in before_input) + rest)
    if name == FILES:
        files = written_files(seen["files"])
        files.given = given
        return files
    pictures: dict[str, Any] = {}
    for series in np.ravel(seen["series"]):
        picture = f"axes {np.asarray(series['picture']).item():.0f}"
        coordinates = [plain(part) for part in np.ravel(series["data"])]
        pictures.setdefault(picture, {_SCALES: SCALES[str(series["log_axes"])]})
        pictures[picture][f"series {len(pictures[picture])}"] = dict(
            zip("xyzw", coordinates, strict=False)
        )
    return PlottedData(pictures)


def written_files(files: Mapping[str, Any]) -> WrittenFiles:
    """From each file's bytes, or its variables."""
    return WrittenFiles({str(path): _contents(data) for path, data in files.items()})


def names_used(seen: Any) -> frozenset[str]:
    return frozenset(seen["used"].split())


def _contents(data: Any) -> Value:
    if isinstance(data, Mapping):
        return data
    raw = np.asarray(data, np.uint8).tobytes()
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = "\0"
    if "".join(text.split()).isprintable():
        return text
    return np.frombuffer(raw, float if _holds_doubles(raw) else np.uint8)


def effect_difference(expected: Any, actual: Effect, tolerance: Tolerance) -> str:
    """A sentence on the first difference, or "" if there is none."""
    if isinstance(actual, PrintedText):
        return output_difference(expected, actual, tolerance)
    if isinstance(actual, PlottedData):
        return _plot_difference(expected, actual, tolerance)
    return _files_difference(expected, actual, tolerance)


def _files_difference(expected: Any, actual: WrittenFiles, tolerance: Tolerance) -> str:
    for path, wanted in expected.items():
        if path in actual:
            if found := file_difference(wanted, actual[path], tolerance):
                return f"In {path}: {found}"
        elif path not in actual.given or file_difference(wanted, actual.as_given(path), tolerance):
            return f"It does not write {path}."
    for path in sorted(actual.keys() - expected.keys()):
        if path in actual.given:
            if file_difference(actual.as_given(path), actual[path], tolerance):
                return f"It changes {path}, which must stay as it is."
        elif not expected:
            return f"It writes {path}, where no file is expected."
    return ""


def file_difference(expected: Value, actual: Value, tolerance: Tolerance) -> str:
    """The same for the contents of one written file."""
    if isinstance(expected, str) and isinstance(actual, str):
        return lines_difference(expected, actual, tolerance)
    if is_numeric_array(expected) and is_numeric_array(actual) and expected.nbytes != actual.nbytes:
        return f"It has {actual.nbytes} bytes, not {expected.nbytes}."
    found = difference(expected, actual, tolerance)
    return f"{found}." if found else ""


def _holds_doubles(data: bytes) -> bool:
    """Whether bytes read as doubles of usual sizes. Other data almost never does."""
    if len(data) % 8:
        return False
    sizes = np.abs(np.frombuffer(data))
    return bool(np.all((sizes == 0) | ((sizes > 1e-30) & (sizes < 1e30))))


def _plot_difference(expected: Any, actual: Any, tolerance: Tolerance) -> str:
    """Each expected picture needs one of its own with its scales and all its series."""
    if actual and not expected:
        return "It plots something, where no plot is expected."
    unused = sorted(actual.values(), key=len)
    for picture in sorted(expected.values(), key=len, reverse=True):
        wanted = _distinct(_series(picture))
        shown = [_count_shown(wanted, _series(drawn), tolerance) for drawn in unused]
        if len(wanted) not in shown:
            if not actual:
                return "It plots nothing."
            best = max(shown, default=0)
            return f"A plot must have {len(wanted)} series, and the closest has {best} right."
        scales = {at: unused[at][_SCALES] for at, count in enumerate(shown) if count == len(wanted)}
        fitting = [at for at in scales if scales[at] == picture[_SCALES]]
        if not fitting:
            return f"A plot must have {picture[_SCALES]}, and it has {min(scales.values())}."
        del unused[fitting[0]]
    return ""


def _series(picture: Mapping[str, Value]) -> list[Value]:
    return [series for name, series in picture.items() if name != _SCALES]


def _distinct(series: Iterable[Value]) -> list[Value]:
    """The very same points drawn again, as a line and then as markers, are only a style."""
    distinct: list[Value] = []
    for each in series:
        if all(difference(each, other, EXACT) for other in distinct):
            distinct.append(each)
    return distinct


def _count_shown(wanted: Sequence[Value], drawn: Sequence[Value], tolerance: Tolerance) -> int:
    """How many wanted series can each have a drawn one of their own: a maximum matching."""
    owners: dict[int, Value] = {}  # the wanted series, by the number of the drawn one

    def match(want: Value, tried: set[int]) -> bool:
        for number in sorted(range(len(drawn)), key=owners.__contains__):  # free ones first
            if number not in tried and not difference(want, drawn[number], tolerance):
                tried.add(number)
                if number not in owners or match(owners[number], tried):
                    owners[number] = want
                    return True
        return False

    return sum(match(want, set()) for want in wanted)
