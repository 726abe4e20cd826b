"""Compare printed text by its words and numbers."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from pyported.values.tolerance import Tolerance

_TOKEN = re.compile(r"(?P<number>-?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]{1,3})?)|[A-Za-z]+|[!-~]")
_NOT_NUMBERS = {"nan": "NaN", "inf": "Inf"}

_NUMBER = re.compile(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
# A hyphen that follows a word or a number is no sign.
_OUTPUT_TOKEN = re.compile(rf"(?<=\w)-|{_NUMBER.pattern}|[^\W\d]+|\S")
_SUM = r"[^()\n]*\w *[-+][^()\n]*\)"  # up to its closing bracket
# Punctuation that changes the meaning. Of a pair of brackets, the first is enough to show that.
_SIGNS = (
    r"[<>!~]=",
    r"\[(?=[^][()\n]*,[^][()\n]*\))|\((?=[^][()\n]*,[^][()\n]*\])",  # a half-open interval
    rf"\((?={_SUM} *[*/^])|[*/^] *\((?={_SUM})",  # a sum that is a factor
)
_PUNCTUATION = re.compile(rf"""({"|".join(_SIGNS)})|[,:;!?'"()\[\]=]|\.(?![0-9])""")
_WORD_OR_SIGN = re.compile(rf"[<>!~]=|{_OUTPUT_TOKEN.pattern}")
_FACTORIAL_EQUALS = re.compile(r"! +=")
# How Octave shows a variable: on one line, as a matrix, or as a cell.
_ECHO = re.compile(
    r"^([A-Za-z_]\w*) =(?: .*\n|\n\n(?:.+\n)++\n?|\n\{\n(?:(?: .*)?\n)*+\}\n)", re.MULTILINE
)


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


def output_difference(expected: str, actual: str, tolerance: Tolerance) -> str:
    """A sentence on where two whole outputs differ in their words and numbers, or "".

    Spacing and mere punctuation do not count, nor does a value that a missing semicolon shows. A
    drawing that has no word or number is compared line by line.
    """
    if expected.strip() and not re.search(r"\w", expected):
        same = _drawing(expected) == _drawing(actual)
        return "" if same else "The lines that it prints are not the expected ones."
    shown = set(re.findall(r"\b(\w+) ?=", expected))
    quiet = _ECHO.sub(lambda echo: echo[0] if echo[1] in shown else "", actual)
    pairs = [(expected, quiet), (expected, actual)]
    # "5!=120" may be "5! = 120" without its spaces.
    squeezed = _FACTORIAL_EQUALS.sub("!=", expected)
    pairs += [(squeezed, _FACTORIAL_EQUALS.sub("!=", text)) for text in (quiet, actual)]
    found = [
        _first_mismatch(_words_and_signs(want), _words_and_signs(got), tolerance)
        for want, got in dict.fromkeys(pairs)
    ]
    return found[0] if all(found) else ""


def _words_and_signs(text: str) -> list[str]:
    return _WORD_OR_SIGN.findall(_PUNCTUATION.sub(r" \1 ", text))


def lines_difference(expected: str, actual: str, tolerance: Tolerance) -> str:
    """The same for a file's text, in which lines and punctuation count too."""
    wanted, got = (
        [token for line in _drawing(text) if line for token in (*_OUTPUT_TOKEN.findall(line), "\n")]
        for text in (expected, actual)
    )
    return _first_mismatch(wanted, got, tolerance)


def _drawing(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().lstrip("\r\n").splitlines()]


def _first_mismatch(wanted: Sequence[str], got: Sequence[str], tolerance: Tolerance) -> str:
    for at, (want, have) in enumerate(zip_longest(wanted, got)):
        if want is None or have is None or not _reads_as(want, have, tolerance):
            before = " ".join(" ".join(got[max(0, at - 4) : at]).split())[-60:]
            place = f"After {before!r}" if before else "At the start"
            had, needed = (repr(each[:60]) if each else "nothing" for each in (have, want))
            return f"{place} it has {had} where {needed} is expected."
    return ""


def _reads_as(want: str, got: str, tolerance: Tolerance) -> bool:
    """Numbers may differ by the rounding of the expected one, if that has decimals.

    They may also differ by the rounding of the other, if that has the five digits of ``disp``.
    """
    if want == got or (want.lower() == got.lower() and want.lower() in _NOT_NUMBERS):
        return True
    if not (_NUMBER.fullmatch(want) and _NUMBER.fullmatch(got)):
        return False
    expected, actual = Decimal(want), Decimal(got)
    if want.lstrip("-").isdigit() and got.lstrip("-").isdigit():
        return expected == actual
    rounded = [expected] if "." in want else []
    if "." in got and (len(actual.as_tuple().digits) >= 5 or int(actual.as_tuple().exponent) <= -4):
        rounded.append(actual)
    unit = max((Decimal(f"1e{number.as_tuple().exponent}") for number in rounded), default=0)
    gap = abs(expected - actual) - Decimal(unit) / 2
    return gap <= 0 or float(gap) <= tolerance.allowance(float(expected)) < math.inf
