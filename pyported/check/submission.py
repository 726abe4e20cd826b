"""A student's files, and which of them hold the answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress

from pyported.assignments import Assignment, Function
from pyported.check.course_folders import CourseFolders
from pyported.errors import InputError
from pyported.files.mentions import first_name
from pyported.runners import Language
from pyported.syntax.python import loose

MAX_VERSIONS = 16
MAX_CODE_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Submission:
    files: Mapping[str, bytes]  # by relative path, with forward slashes


@dataclass(frozen=True)
class Copy:
    """One definition of a function in a submission."""

    language: Language
    path: str
    name: str  # as the student spelt it
    parameters: tuple[str, ...] | None  # None if they cannot be told
    code: str
    rank: int = 0  # the lower, the likelier that this is the answer and not a backup
    required: int = 0  # how many parameters have no default
    slow_imports: tuple[str, ...] = ()  # modules to load before its time limit starts

    @property
    def place(self) -> str:
        """A notebook, or the folder of any other file."""
        return self.path if is_notebook(self.path) else folder_of(self.path)

    def takes(self, argument_count: int) -> bool:
        return self.parameters is None or self.required <= argument_count <= len(self.parameters)


Version = Mapping[str, Copy]  # one copy of each function that the student wrote
_Place = dict[str, list[Copy]]  # the copies in one folder or notebook, by function
_Places = dict[tuple[Language, str], _Place]  # by language and path


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def stem_of(path: str) -> str:
    """The name of a file, without its folder, suffix or copy number."""
    return first_name(path).rpartition(".")[0]


def folder_distance(first: str, second: str) -> int:
    """How many folder names are in only one of the two paths."""
    return len(set(first.split("/")) ^ set(second.split("/")))


def versions(assignment: Assignment, copies: Iterable[Copy]) -> list[tuple[Version, bool]]:
    """Each distinct set of files that could be the answer, the likeliest first.

    Each comes with whether it looks like the answer. A backup does not, nor does a folder with at
    most half as many of the functions as the fullest. Raises InputError past MAX_VERSIONS.
    """
    everything = by_place(copies)
    if assignment.course:
        folders = [(path, place.keys()) for (_, path), place in everything.items()]
        kept = CourseFolders(assignment.course).answering(assignment.name, folders)
        everything = dict(compress(everything.items(), kept))
    places = {key: found for key in everything if (found := _graded(assignment, everything[key]))}
    most = max(map(len, places.values()), default=0)
    distinct: dict[frozenset[tuple[str, str]], tuple[Version, bool]] = {}
    for key in sorted(places, key=lambda key: (-len(places[key]), len(key[1]), key)):
        for version, is_intended in _combinations(_completed(key, places)):
            code = frozenset((name, copy.code) for name, copy in version.items())
            distinct.setdefault(code, (version, is_intended and 2 * len(places[key]) > most))
            if len(distinct) > MAX_VERSIONS:
                raise InputError(
                    f"this holds more than {MAX_VERSIONS} different answers to {assignment.name}. "
                    "Check one at a time, or use `pyported grade` for a class."
                )
    return list(distinct.values())


def _graded(assignment: Assignment, found: _Place) -> _Place:
    """The copies of each graded function, the likeliest first."""
    place: _Place = {}
    for function in assignment.functions:
        copies = found.get(loose(function.name)) or _redefinitions(assignment, function, found)
        if copies:
            fitting = [copy for copy in copies if copy.takes(len(function.inputs))] or copies
            place[function.name] = sorted(fitting, key=lambda copy: copy.rank)
    return place


def _redefinitions(assignment: Assignment, function: Function, found: _Place) -> list[Copy]:
    """Where ``fit_scaled`` uses ``fit``, a Python ``fit`` with ``fit_scaled``'s parameters."""
    return [
        copy
        for earlier in assignment.functions
        if earlier.name in function.uses and function.name.startswith(earlier.name)
        for copy in found.get(loose(earlier.name), ())
        if copy.language == "python"
        and len(copy.parameters or ()) == len(function.inputs) > len(earlier.inputs)
    ]


def by_place(copies: Iterable[Copy]) -> _Places:
    """Group copies by language and place, and then by their loose name."""
    places: _Places = defaultdict(dict)
    for copy in copies:
        places[copy.language, copy.place].setdefault(loose(copy.name), []).append(copy)
    return places


def _completed(key: tuple[Language, str], places: _Places) -> _Place:
    """A place's copies, with each missing function from the nearest place in that language."""

    def distance(other: tuple[Language, str]) -> tuple[int, str]:
        return folder_distance(key[1], other[1]), other[1]

    completed: _Place = {}
    for other in sorted((other for other in places if other[0] == key[0]), key=distance):
        completed = places[other] | completed
    return completed | places[key]


def _combinations(place: _Place) -> Iterator[tuple[Version, bool]]:
    """Versions, and whether each looks like the answer.

    The first takes the first copy of each function, the next the second of those that have one, and
    so on.
    """
    best = {name: [c for c in each if c.rank == each[0].rank] for name, each in place.items()}
    for turn in range(max(map(len, best.values()))):
        yield {name: copies[min(turn, len(copies) - 1)] for name, copies in best.items()}, True
    # Then each file such as fit_final.m, in the place of the first copy.
    first = {name: copies[0] for name, copies in place.items()}
    spare: dict[str, dict[str, Copy]] = defaultdict(dict)
    for name, copies in place.items():
        for copy in copies[len(best[name]) :]:
            spare[copy.path][name] = copy
    for replaced in spare.values():
        yield first | replaced, False
