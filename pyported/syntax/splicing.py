"""Change parts of a text, by their places in the unchanged text."""

from collections.abc import Iterable
from typing import TypeAlias

# A start, an end, and the text that takes the place of what is between them.
Splice: TypeAlias = tuple[int, int, str]


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """``splices`` must not overlap. Insertions at one place keep their order."""
    pieces, copied = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[copied:start], new]
        copied = end
    return "".join(pieces) + text[copied:]
