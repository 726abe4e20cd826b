"""Which files a piece of code may mean, and which files are uploads of one another."""

import re
from collections.abc import Iterable
from posixpath import basename, dirname, splitext

# What an LMS or a browser adds to a name that it has seen before. A UUID is tried first,
# because it may start with digits.
_UPLOAD_MARKS = re.compile(r"(?>(?:-[0-9a-f-]{36}|-\d+| ?\(\d+\)|\.m)+)$")
_LONGEST_NAME = 255
_COMMENT_LINE = re.compile(r"^[ \t]*+[%#].*", re.MULTILINE)
# Digits are left out, since code computes names such as run1.dat and run2.dat.
_WORD = re.compile("[a-z]+")
_ANY_NAME = re.compile(r"""[*'"}](\.\w+)\\?['"]""")  # "*.csv", or a name joined with ".csv"


def first_name(path: str) -> str:
    """The file's name as first uploaded: ``score.m`` for ``work/score-1.m``."""
    stem, suffix = splitext(path.rpartition("/")[2][-_LONGEST_NAME:])
    return _UPLOAD_MARKS.sub("", stem) + suffix


def upload_order(path: str) -> tuple[list[int], int]:
    """Sorts the uploads of one file from the first to the latest."""
    marks = basename(path)[len(splitext(first_name(path))[0]) :]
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
        spelt = first_name(path).lower().removesuffix(".mat")  # Octave's `load` adds that itself
        return self._words.issuperset(_WORD.findall(spelt))

    def include(self, path: str) -> bool:
        """Whether they name the file, or any file with its suffix."""
        return self.name(path) or splitext(path.lower())[1] in self._suffixes

    def name_folder_of(self, path: str) -> bool:
        folder = basename(dirname(path.lower()))
        return folder.isalpha() and folder in self._words
