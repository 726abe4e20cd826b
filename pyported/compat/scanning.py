"""Reading values by a template, as ``sscanf`` and ``fscanf`` do."""

import math
import re
from typing import Any, TextIO

import numpy as np


def _scanned(text: str, template: str, limit: float) -> tuple[list[Any], int]:
    """Return up to limit values that the repeated template reads, and how far it got in text."""
    real = r"[-+]?\s*(inf|nan?|[\d.]+(e[-+]?\d*)?)?"
    patterns = {"d": r"[-+]?\d*", "f": real, "g": real, "e": real, "s": r"\S*", "c": "."}
    values: list[Any] = []
    end = 0
    while True:
        for skip, width, letter, literal in re.findall(r"%(\*?)(\d*)l?(\w)|(?s:(.))", template):
            if letter and len(values) >= limit:
                return values, end
            while letter != "c" and not literal.strip() and text[end : end + 1].isspace():
                end += 1
            if literal.isspace():
                continue
            pattern = re.compile(f"(?ais:{patterns[letter]})" if letter else re.escape(literal))
            found = pattern.match(text, end, end + int(width or len(text)))
            if not (found and found[0]):
                return values, end
            end = found.end()
            if letter and not skip:
                value = found[0] if letter in "sc" else float(found[0])
                values.append(np.clip(value, -(2**31), 2**31 - 1) if letter == "d" else value)


def _arranged(values: list[Any], template: str, size: Any) -> Any:
    """Return scanned values as text, or as numbers that fill the columns of size."""
    if not re.search(r"%\d*l?[dfge]", template):
        return "".join(values)
    parts = [list(value.encode()) if isinstance(value, str) else [value] for value in values]
    numbers = np.array([number for part in parts for number in part], dtype=float)
    if np.size(size) == 1:
        return numbers[0] if size == 1 == len(numbers) else numbers
    if len(numbers) <= size[0]:
        return numbers[:, None]
    return np.pad(numbers, (0, -len(numbers) % int(size[0]))).reshape(-1, int(size[0])).T


def sscanf(text: str, template: str, size: Any = math.inf) -> Any:
    """Return what template reads from text. size is a count, or the rows and columns to fill."""
    return _arranged(_scanned(text, template, np.prod(size))[0], template, size)


def fscanf(file: TextIO, template: str, size: Any = math.inf) -> Any:
    """Return what template reads from file. size is a count, or the rows and columns to fill."""
    start, limit = file.tell(), np.prod(size)
    text = file.read(1000) if limit < 10 else ""  # to read one value, a little may be enough
    values, end = _scanned(text, template, limit)
    if end + 100 > len(text):
        values, end = _scanned(text + file.read(), template, limit)
    file.seek(start)
    file.read(end)
    return _arranged(values, template, size)
