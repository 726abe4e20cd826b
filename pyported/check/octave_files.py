"""Find the functions in a submission's ``.m`` files."""

import re
from collections.abc import Collection, Iterator, Mapping

from pyported.check.submission import Copy
from pyported.files.text import decode_text
from pyported.syntax.python import loose

_COMMENT_LINE = re.compile(r"^[ \t]*[%#].*", re.MULTILINE)
_CONTINUATION = re.compile(r"\.\.\..*\n?")
_HEADER = re.compile(r"\s*function\b(?:[^=(\n]*=)?\s*([\w.]+)[ \t]*(?:\(([^)]*)\))?")
# What an LMS or a browser adds to a name that it has seen before.
_UPLOAD_MARK = re.compile(r"(?>(?:-\d+|-[0-9a-f-]{36}| ?\(\d+\)|\.m)+)$")
_WORD = re.compile(r"[A-Za-z_]\w*")


def code_of(text: str) -> str:
    return _COMMENT_LINE.sub("", text)


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(code_of(text)))


def stem_of(path: str) -> str:
    return _UPLOAD_MARK.sub("", path.rpartition("/")[2][:-2][:255])


def is_octave(path: str) -> bool:
    return path[-2:] in (".m", ".M")


def octave_copies(files: Mapping[str, bytes], wanted: Collection[str]) -> Iterator[Copy]:
    """The files named after a function in ``wanted`` (loose names), or else defining one."""
    for path in filter(is_octave, files):
        stem = stem_of(path)
        if not any(name in loose(stem) for name in wanted):
            continue
        text = decode_text(files[path])
        header = _HEADER.match(_CONTINUATION.sub(" ", code_of(text)))
        parameters = None
        if header and "varargin" not in (header[2] or ""):
            parameters = tuple(re.findall(r"(?:^|,)\s*([\w~]+)", header[2] or ""))
        if loose(stem) in wanted:
            yield Copy("octave", path, stem, parameters, text)
        elif header and loose(header[1]) in wanted:  # such as "sigmoid - Copy.m"
            yield Copy("octave", path, header[1], parameters, text, rank=1)
