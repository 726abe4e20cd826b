"""What every LMS module makes of a download and of a gradebook."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from pyported.files.entries import Entry


@dataclass(frozen=True)
class HandIn:
    """What one student handed in. The paths of the entries are the student's own."""

    id: str
    name: str
    attempts: Sequence[Sequence[Entry]]  # oldest first
    keys: tuple[str, ...] = ()  # what other systems may know them by: username, number, e-mail
    late: bool = False
    submitted: str = ""
    remarks: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # why a person must look before the grade counts
    upload_order: tuple[str, ...] = ()  # the paths, first upload first, if the LMS tells
    layout: str = ""  # of the download, as a key of ``download.SYSTEMS``
    reply_to: str = ""  # the name by which that LMS takes feedback back, if it needs one


@dataclass(frozen=True)
class Download:
    """A class's files, sorted by student."""

    hand_ins: Sequence[HandIn]
    unattributed: Sequence[Entry]


@dataclass(frozen=True)
class Member:
    """One student's row of a gradebook."""

    row: int
    name: str
    keys: tuple[str, ...]
    id: str = ""  # the id in the same LMS's download, which means nothing to any other
    groups: tuple[str, ...] = ()
    stand_in: str = ""  # the name in the download under blind marking
    locked: bool = False  # the LMS takes no grade for this student
    status: str = ""  # the LMS's words, if the work is late or only a draft
    late: bool = False
    draft: bool = False

    @property
    def known_as(self) -> str:
        """An id that tells this student from another of the same name."""
        return self.id or next(iter(self.keys), "")


@dataclass(frozen=True)
class Companion:
    """A column that follows the grade in an upload."""

    title: str
    index: int | None  # in the export, if it is there
    default: str = ""
    takes_comments: bool = False


@dataclass(frozen=True)
class Column:
    """A column of a gradebook that takes grades."""

    index: int
    title: str
    maximum: str | None = None  # None in a plain table; empty where an LMS should have given it
    capped: bool = False  # the LMS takes no grade above the maximum
    percentage: bool = False  # its cells are percentages, whatever the maximum
    scale: str = ""  # what it holds in the place of numbers
    companions: Sequence[Companion] = ()


@dataclass(frozen=True)
class Roster:
    """A gradebook's students, and its columns that take grades."""

    members: Sequence[Member]
    columns: Sequence[Column]
    identity: Sequence[int] = ()  # the columns that say who a row is; none for a plain table
    shared_ids: bool = False  # a group may have the same id as a student outside it


class Lms(Protocol):
    """A module for one LMS."""

    TITLE: str

    def collect(self, entries: Sequence[Entry]) -> Download:
        """Attribute the files whose names are this LMS's."""

    def roster(self, header: list[str], rows: list[list[str]]) -> Roster | None:
        """Read a gradebook, if the header is this LMS's. Rows are as long as the header."""


def name_words(name: str) -> tuple[str, ...]:
    """The same for "Doe, Jane" and "jane_doe"."""
    return tuple(sorted(ordered_words(name)))


def ordered_words(name: str) -> tuple[str, ...]:
    """The words of a name, in lower case and without punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    # Not \w, which leaves out the vowel signs of Indic scripts and Thai.
    return tuple(re.findall(r"[^\s!-/:-@\[-`{-~’]+", folded))


def places_of(header: Sequence[str], *titles: str) -> list[int]:
    """Where those of the titles are that the header has, in any letter case."""
    folded = [cell.casefold() for cell in header]
    return [folded.index(title.casefold()) for title in titles if title.casefold() in folded]


def read_number(text: str) -> float | None:
    """Gradebooks give at most two decimals, so a comma before three digits marks thousands."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        return float(text.replace(",", ""))
    is_number = re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text)
    return float(text.replace(",", ".")) if is_number else None


def plain_id(text: str) -> str:
    """An id without the decimals that a spreadsheet gives a number, as in ``4821.0``."""
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)


def cells_under(header: Sequence[str], *titles: str) -> Callable[[Sequence[str]], tuple[str, ...]]:
    """A function that picks a row's filled cells under those titles that the header has."""
    places = places_of(header, *titles)
    return lambda row: tuple(plain_id(row[place]) for place in places if row[place])
