"""Octave's ways with text and text files."""

import math
import re
from itertools import cycle
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

_WHITESPACE = " \t\n\v\f\r\0"
_REAL = r"[-+]?(?:inf|nan|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
_SCANNED = {"d": r"[-+]?\d+", "f": _REAL, "g": _REAL}


def character_codes(text: str) -> NDArray[np.int64]:
    """Text as numbers, which is what arithmetic and comparisons see of it."""
    return np.array([ord(character) for character in text], dtype=np.int64)


def with_characters(text: str, index: Any, new: str) -> str:
    """``text`` with ``new``, or its one character repeated, at the places that ``index`` picks."""
    characters = np.array(list(text), dtype=object)
    characters[index] = list(new) if len(new) > 1 else new
    return "".join(characters)


def strtok(text: str, delimiters: str = _WHITESPACE) -> tuple[str, str]:
    """The first word, and the rest from the delimiter that ends it."""
    text = text.lstrip(delimiters)
    end = next((k for k, character in enumerate(text) if character in delimiters), len(text))
    return text[:end], text[end:]


def strfind(text: str, pattern: str) -> NDArray[np.int64]:
    """Where ``pattern`` starts in ``text``, counting from 1. Matches may overlap."""
    starts = [k + 1 for k in range(len(text)) if pattern and text.startswith(pattern, k)]
    return np.array(starts, dtype=np.int64)


def str2double(text: str) -> float:
    """The real number that ``text`` spells, or else NaN. A complex one raises an error."""
    text = text.replace(",", "").strip().lower()
    if re.fullmatch(r"[-+]? *(inf|(\d+\.?\d*|\.\d+)([de][-+]?\d+)?)", text):
        return float(text.replace("d", "e").replace(" ", ""))
    if re.fullmatch(r"[-+*. \de]*[ij][-+*. \de]*", text):
        raise ArithmeticError(f"expected a real number; got {text!r}")
    return math.nan


def scan_numbers(text: str, template: str) -> NDArray[np.float64]:
    """``sscanf`` with a template whose conversions are ``%d``, ``%f`` and ``%g``."""
    steps = re.findall(r"%l?[dfg]|\S|\s", template)
    numbers, position = [], 0
    for step in cycle(steps):
        pattern = _SCANNED.get(step[-1], "") if len(step) > 1 else re.escape(step.strip())
        found = re.compile(rf"\s*({pattern})", re.IGNORECASE).match(text, position)
        if found is None:
            break
        position = found.end()
        if len(step) > 1:
            number = float(found[1])
            numbers.append(min(max(number, -(2**31)), 2**31 - 1) if step == "%d" else number)
    return np.array(numbers, dtype=float)


def read_line(file: TextIO, keep_newline: bool = False) -> Any:
    """The next line or, at the end of the file, -1."""
    line = file.readline()
    if not line:
        return -1
    return line if keep_newline else line.removesuffix("\n").removesuffix("\r")


def fscanf(file: TextIO, conversion: str, count: float = math.inf) -> Any:
    """Up to ``count`` words (``%s``) run together, characters (``%c``) or numbers."""
    if conversion == "%c":
        return file.read(-1 if math.isinf(count) else int(count))
    if conversion != "%s":
        return _scan_file(file, conversion, count)
    words: list[str] = []
    while len(words) < count and (word := _next_word(file)):
        words.append(word)
    return "".join(words)


def _scan_file(file: TextIO, conversion: str, count: float) -> Any:
    """Numbers between blanks. Anything else raises an error, where Octave would stop."""
    numbers: list[float] = []
    while len(numbers) < count and (word := _next_word(file)):
        numbers.append(float(int(word) if conversion == "%d" else word))
    return numbers[0] if count == 1 and numbers else np.array(numbers)


def _next_word(file: TextIO) -> str:
    word = ""
    while True:
        position = file.tell()
        character = file.read(1)
        if not character:
            return word
        if character not in _WHITESPACE:
            word += character
        elif word:
            file.seek(position)
            return word
