"""Octave's ways with text and text files."""

import math
import re
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray


def character_codes(text: str | int) -> NDArray[np.int64]:
    """Text as numbers, as arithmetic and comparisons see it. The -1 that ends a file stays -1."""
    return np.array([text] if isinstance(text, int) else list(map(ord, text)), dtype=np.int64)


def with_characters(text: str, index: Any, new: str) -> str:
    """``text`` with ``new``, or its one character repeated, at the places that ``index`` picks."""
    characters = np.array(list(text), dtype=object)
    characters[index] = list(new) if len(new) > 1 else new
    return "".join(characters)


def strtok(text: str, delimiters: str = " \t\n\v\f\r\0") -> tuple[str, str]:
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
    if found := re.fullmatch(r"([-+]?) *(inf|[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)", text):
        number = float(found[2])
        if math.isinf(number) and found[2] != "inf":
            return math.nan  # too large for a double
        return -number if found[1] == "-" else number
    if re.fullmatch(r"[-+*. \de]*[ij][-+*. \de]*", text):
        raise ArithmeticError(f"expected a real number; got {text!r}")
    return math.nan


def read_line(file: TextIO, keep_newline: bool = False) -> Any:
    """The next line or, at the end of the file, -1."""
    line = file.readline()
    if not line:
        return -1
    return line if keep_newline else line.removesuffix("\n").removesuffix("\r")
