"""A student's files, and which of them hold the answer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from pyported.assignments import BUILT_IN, Assignment
from pyported.assignments.loading import assignment_file
from pyported.errors import InputError
from pyported.runners import Language
from pyported.runners.inside.source import loose

MAX_VERSIONS = 8

_SIGNATURE = re.compile(r'"\[?[\w, ]+\]? = (\w+)\(')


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
    rank: int = 0  # lower is more surely meant as the answer
    required: int = 0  # how many parameters have no default

    @property
    def place(self) -> str:
        """A notebook, or the folder of any other file."""
        return self.path if self.path.endswith(".ipynb") else folder_of(self.path)

    def takes(self, count: int) -> bool:
        return self.parameters is None or self.required <= count <= len(self.parameters)


Version = Mapping[str, Copy]  # one copy of each function that the student wrote
_Place = dict[str, list[Copy]]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def versions(assignment: Assignment, copies: Iterable[Copy]) -> list[Version]:
    """The distinct sets of files that could be the answer to this assignment, likeliest first."""
    functions = {loose(function.name): function for function in assignment.functions}
    places: dict[tuple[Language, str], _Place] = defaultdict(dict)
    for (language, place), found in _by_place(copies).items():
        if assignment.name in BUILT_IN and _is_another_exercise(assignment.name, found):
            continue
        for name in filter(found.__contains__, functions):
            count = len(functions[name].inputs)
            best = min((not copy.takes(count), copy.rank) for copy in found[name])
            places[language, place][functions[name].name] = [
                copy for copy in found[name] if (not copy.takes(count), copy.rank) == best
            ]
    distinct: dict[frozenset[tuple[str, str]], Version] = {}
    for key in sorted(places, key=lambda key: (-len(places[key]), len(key[1]), key)):
        if distinct and 2 * len(places[key]) <= max(map(len, places.values())):
            break
        for version in _combinations(_completed(key, places)):
            distinct.setdefault(frozenset((n, c.code) for n, c in version.items()), version)
    if len(distinct) > MAX_VERSIONS:
        raise InputError(
            f"this holds more than {MAX_VERSIONS} different answers to {assignment.name}. "
            "Check one at a time, or use `pyported grade` for a class."
        )
    return list(distinct.values())


def _by_place(copies: Iterable[Copy]) -> dict[tuple[Language, str], _Place]:
    places: dict[tuple[Language, str], _Place] = defaultdict(dict)
    for copy in copies:
        places[copy.language, copy.place].setdefault(loose(copy.name), []).append(copy)
    return places


def _completed(key: tuple[Language, str], places: Mapping[tuple[Language, str], _Place]) -> _Place:
    """What a place lacks is taken from the nearest one in the same language."""

    def distance(other: tuple[Language, str]) -> tuple[int, str]:
        return len(set(key[1].split("/")) ^ set(other[1].split("/"))), other[1]

    completed: _Place = {}
    for other in sorted((other for other in places if other[0] == key[0]), key=distance):
        completed = places[other] | completed
    return completed | places[key]


def _combinations(place: _Place) -> Iterable[Version]:
    """The first copy of each function, then the second of those that have one, and so on."""
    for turn in range(max(map(len, place.values()))):
        yield {name: copies[min(turn, len(copies) - 1)] for name, copies in place.items()}


@cache
def course_functions() -> dict[str, frozenset[str]]:
    """Read from the text, as loading all eight exercises would slow every check."""
    return {
        name: frozenset(map(loose, _SIGNATURE.findall(assignment_file(name).read_text("utf-8"))))
        for name in BUILT_IN
    }


def _is_another_exercise(name: str, place: _Place) -> bool:
    """ex3 also has a ``sigmoid`` and a ``predict``, and they are no answer to ex2."""
    exercises = course_functions()
    own = exercises[name] & place.keys()
    shared = {"sigmoid", "predict", "featurenormalize"}  # given as helpers in other exercises
    others = frozenset().union(*exercises.values()) - exercises[name] - shared
    return own <= shared and not others.isdisjoint(place)


def exercises_in(copies: Iterable[Copy]) -> list[str]:
    """The built-in exercises that these functions could answer."""
    places = _by_place(copies).values()
    counts = {
        name: max(
            (
                len(names & place.keys())
                for place in places
                if not _is_another_exercise(name, place)
            ),
            default=0,
        )
        for name, names in course_functions().items()
    }
    return [name for name, count in counts.items() if count >= min(2, max(counts.values()) or 1)]
