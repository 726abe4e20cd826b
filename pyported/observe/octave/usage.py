"""Which functions and keywords a program's own code used, from Octave's profiler.

The profiler sees every call and its caller. A keyword is seen by a call that is put before it.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from pyported.observe.task import KEYWORDS, OWN, RECURSION
from pyported.runners.matlab.library import as_written
from pyported.syntax.lexer import scan
from pyported.syntax.octave import function_names, words_in
from pyported.syntax.splicing import Splice, spliced

_MARKER = "__watch_keyword_{}__"
_SPELLINGS = {"parfor": "for"}
_BY_TEXT = frozenset({"eval", "evalc", "evalin", "feval", "str2func", "builtin"})
# These make calls on behalf of the code that calls them.
_GO_BETWEENS = _BY_TEXT | {"cellfun", "arrayfun", "structfun", "bsxfun", "accumarray", "spfun"}


def marker_files(watched: Collection[str]) -> dict[str, bytes]:
    names = (_MARKER.format(keyword) for keyword in KEYWORDS if keyword in watched)
    return {f"{name}.m": f"function {name} ()\nend\n".encode() for name in names}


def with_markers(text: str, watched: Collection[str]) -> str:
    """The code with a call before each watched keyword."""
    if not any(keyword in watched for keyword in KEYWORDS):
        return text
    markers: list[Splice] = []
    for token in scan(text):
        keyword = _SPELLINGS.get(token.text, token.text)
        if keyword in KEYWORDS and keyword in watched and token.kind not in ("NAME", "WORD"):
            markers.append((token.start, token.start, f" {_MARKER.format(keyword)} (); "))
    return spliced(text, markers)


class OwnCode:
    """The names in a program's own files, against which a profile is read."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._defined = {PurePosixPath(path).stem for path in texts}
        self._words: set[str] = set()
        for text in texts.values():
            self._defined.update(function_names(text))
            self._words |= words_in(text)

    def used(self, profile: Any) -> Iterator[str]:
        """The names for ``Outcome.used``."""
        entries: Any = np.ravel(profile) if profile.dtype.names else []
        names = [as_written(str(entry["FunctionName"])) for entry in entries]
        for name, entry in zip(names, entries, strict=True):
            callers = [names[int(number) - 1] for number in np.ravel(entry["Parents"])]
            if marker := re.fullmatch(_MARKER.format(r"(\w+)"), name):
                yield marker[1]
            elif self._is_own(name):
                if any(map(self._is_own, callers)):
                    yield OWN + name.rpartition(">")[2]
                # All the anonymous functions of a file have one entry.
                if entry["IsRecursive"].item() and "@" not in name:
                    yield RECURSION
            elif any(self._calls(caller, name) for caller in callers):
                yield name.rpartition("/")[2]

    def _is_own(self, name: str) -> bool:
        """The profiler writes ``file>local``, and ``anonymous@path:line:column``."""
        if name.startswith("anonymous@"):
            name = PurePosixPath(name.partition(":")[0]).stem
        return name.partition(">")[0] in self._defined

    def _calls(self, caller: str, name: str) -> bool:
        """Whether a call by ``caller`` is one that the own code asked for."""
        is_named = name.rpartition("/")[2] in self._words
        if self._is_own(caller):
            return is_named or not _BY_TEXT.isdisjoint(self._words)
        if caller in _GO_BETWEENS and caller in self._words:
            return is_named or caller in _BY_TEXT
        return False
