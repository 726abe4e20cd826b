"""Octave's ways with text and text files."""

import math
import re
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

_WHITESPACE = " \t\n\v\f\r\0"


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
    """The number that ``text`` spells, or else NaN."""
    if "_" in text:  # Python reads 1_000 as a number, and Octave does not
        return math.nan
    try:
        return float(re.sub(r"(?<=[\d.])[dD]", "e", text.replace(",", "")))
    except ValueError:
        return math.nan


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
    words: list[str] = []
    while len(words) < count and (word := _next_word(file)):
        words.append(word)
    if conversion == "%s":
        return "".join(words)
    numbers = np.array([float(word) for word in words])
    return numbers[0] if count == 1 and words else numbers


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
