"""Find the student whom a person means by an id or a name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from pyported.errors import InputError
from pyported.lms.model import HandIn, name_words, plain_id

_SHOWN = 5


class Directory:
    """Students by their stems. The most exact way of naming one that fits anybody decides."""

    def __init__(self, students: Iterable[tuple[str, HandIn]]) -> None:
        self._ids: defaultdict[object, dict[str, None]] = defaultdict(dict)
        self._keys: defaultdict[object, dict[str, None]] = defaultdict(dict)
        self._names: defaultdict[object, dict[str, None]] = defaultdict(dict)
        for stem, hand_in in students:
            self._ids[hand_in.id][stem] = None
            for key in (stem, hand_in.id, *hand_in.keys):
                self._keys[_loosely(key)][stem] = None
            self._names[name_words(hand_in.name)][stem] = None
            self._names[name_words(f"{hand_in.name} {hand_in.id}")][stem] = None

    def find(self, text: str) -> str:
        """The one student's stem. Raises InputError if there is none, or there are several."""
        ways: list[tuple[dict[object, dict[str, None]], Callable[[str], object]]] = [
            (self._ids, str),
            (self._keys, _loosely),
            (self._names, name_words),
        ]
        for index, fold in ways:
            stems = list(index.get(fold(text), ())) if fold(text) else []
            if len(stems) == 1:
                return stems[0]
            if stems:
                choices = " or ".join(stems[:_SHOWN])
                raise InputError(f"{text!r} fits {len(stems)} students: write {choices}")
        raise InputError(f"no student of this class has the id or name {text!r}")

    def handle(self, stem: str, student_id: str) -> str:
        """What names this student and no other: the id, unless it is shared."""
        return student_id if len(self._ids[student_id]) == 1 and student_id.strip() else stem


def _loosely(key: str) -> str:
    """A spreadsheet drops the zeros that lead a number, and may add ".0"."""
    key = plain_id(key.strip().casefold().removeprefix("#"))
    number = re.fullmatch(r"0*(\d+)", key)
    return number[1] if number else key
