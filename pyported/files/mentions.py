"""Which files a piece of code may mean, and which files are uploads of one another."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

# What an LMS or a browser adds to a name that it has seen before.
_UPLOAD_MARKS = re.compile(r"(?>(?:-\d+|-[0-9a-f-]{36}| ?\(\d+\)|\.m)+)$")
_LONGEST_NAME = 255
_COMMENT_LINE = re.compile(r"^[ \t]*+[%#].*", re.MULTILINE)
# Digits are left out, since code computes names such as run1.dat and run2.dat.
_WORD = re.compile("[a-z]+")
_ANY_NAME = re.compile(r"""[*'"}](\.\w+)\\?['"]""")  # "*.csv", or a name joined with ".csv"
# Octave's `load` adds the first suffix itself.
_IMPLIED_SUFFIXES = (".mat", "")


def first_name(path: str) -> str:
    """The file's name as first uploaded: ``score.m`` for ``work/score-1.m``."""
    name = PurePosixPath(path.rpartition("/")[2][-_LONGEST_NAME:])
    return _UPLOAD_MARKS.sub("", name.stem) + name.suffix


def upload_order(path: str) -> tuple[list[int], int]:
    """Sorts the uploads of one file from the first to the latest."""
    marks = path.rpartition("/")[2][len(PurePosixPath(first_name(path)).stem) :]
    return [int(number) for number in re.findall(r"\d{1,9}", marks)], len(marks)


def without_comment_lines(code: str) -> str:
    """Octave or Python code, less the lines that are wholly a comment. Far quicker than lexing."""
    return _COMMENT_LINE.sub("", code)


class Mentions:
    """The file names that some texts may spell or compute. It errs towards too many."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._suffixes: set[str] = set()
        for text in map(str.lower, texts):
            self._words.update(_WORD.findall(text))
            self._suffixes.update(_ANY_NAME.findall(text))

    def name(self, path: str) -> bool:
        """Whether they hold every word of the file's name."""
        name = PurePosixPath(first_name(path).lower())
        spelt = name.stem if name.suffix in _IMPLIED_SUFFIXES else name.name
        return self._words.issuperset(_WORD.findall(spelt))

    def include(self, path: str) -> bool:
        """Whether they name the file, or any file with its suffix."""
        return self.name(path) or PurePosixPath(path.lower()).suffix in self._suffixes

    def name_folder_of(self, path: str) -> bool:
        folder = PurePosixPath(path.lower()).parent.name
        return folder.isalpha() and folder in self._words
