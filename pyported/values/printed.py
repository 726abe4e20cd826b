"""Compare printed text by its words and numbers."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from pyported.values.tolerance import Tolerance

_TOKEN = re.compile(r"(?P<number>-?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]{1,3})?)|[A-Za-z]+|[!-~]")
_NOT_NUMBERS = {"nan": "NaN", "inf": "Inf"}


def missing_text(
    pieces: Sequence[str], printed: str, tolerance: Tolerance, near_zero: float
) -> str | None:
    """The first expected line, or part of one, that ``printed`` lacks; None if it has them all.

    ``pieces`` are what the reference printed, a call at a time. They must appear in order, but
    other text may stand between them and spacing does not count. Numbers match within the
    tolerance, plus one unit of the last decimal if four or more were printed. Any two numbers
    below ``near_zero`` match.
    """
    tokens = _tokens(printed)
    position = 0
    for piece in _whole_words(pieces):
        wanted = _tokens(piece)
        for start in range(position, len(tokens) - len(wanted) + 1):
            if all(
                _same(want, tokens[start + k], tolerance, near_zero)
                for k, want in enumerate(wanted)
            ):
                position = start + len(wanted)
                break
        else:
            return piece
    return None


def _whole_words(pieces: Sequence[str]) -> Iterator[str]:
    """The pieces, split into lines and joined wherever a word or number runs on into the next."""
    run = ""
    for piece in pieces:
        if not re.fullmatch(r"[\w.-]\w|\d\.", run[-1:] + piece[:1]):
            yield from run.splitlines()
            run = ""
        run += piece
    yield from run.splitlines()


def _tokens(text: str) -> list[str | Decimal]:
    return [
        Decimal(found[0]) if found["number"] else _NOT_NUMBERS.get(found[0], found[0])
        for found in _TOKEN.finditer(text)
    ]


def _same(want: str | Decimal, got: str | Decimal, tolerance: Tolerance, near_zero: float) -> bool:
    if want == got:
        return True
    if isinstance(want, str) or isinstance(got, str):
        return False
    exponent = int(want.as_tuple().exponent)
    # Two values that agree may yet be rounded to either side of the last printed decimal.
    rounding = 10.0**exponent if exponent < -3 else 0.0
    gap = float(abs(want - got))
    return (
        gap <= rounding + tolerance.allowance(float(want)) or max(abs(want), abs(got)) < near_zero
    )
