"""Text that is read by a template, or in columns."""

import re
from typing import Any

import numpy as np

from pyported.compat import scanning

_scanned = scanning._scanned
_arranged = scanning._arranged
_sscanf = scanning.sscanf
_fscanf = scanning.fscanf


def _text_columns(text: str, letters: str, delimiter: str = "", skipped: int = 0) -> list[Any]:
    """Return a column of text's fields for each of letters: s for text, f or d for numbers."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")[skipped:] if text else []
    rows = [line.split(delimiter or None) for line in lines]
    if len(letters) == 1:
        rows = [[field] for row in rows for field in row or [""]]
    is_regular = all(len(row) == len(letters) and row[-1].strip() for row in rows)
    if not is_regular or any(field != field.rstrip() for row in rows for field in row):
        raise ArithmeticError(f"expected {len(letters)} fields in each line, and no end blanks")
    columns = [[row[k].lstrip(" \t") for row in rows] for k in range(len(letters))]
    return list(map(_converted_fields, columns, letters))


def _converted_fields(fields: list[str], letter: str) -> Any:
    """Return fields as the conversion %s, %f or %d reads them."""
    if letter == "s":
        return fields
    if not all(re.fullmatch(r"[-+\d.eE]*|-?Inf|NaN", field) for field in fields):
        raise ArithmeticError("expected a column of numbers")
    if letter == "d":
        return np.array(list(map(int, fields)), dtype=np.int32)
    return np.array([float(field or "nan") for field in fields])


def _import_data(text: str) -> Any:
    """Return the matrix in text or, if lines of words come first, a dict of it and those lines."""
    lines = text.rstrip().splitlines()
    top = next(k for k, line in enumerate(lines) if re.match(r" *[-+]?\.?\d", line))
    delimiter = next((each for each in ",\t" if each in lines[top]), None)
    is_unclear = any(re.search(r"(?i)\b(\d|inf\b|nan?\b)|[,\t] |^\s*$", x) for x in lines[:top])
    if is_unclear or re.search(r"[,\t]([ ,\t]|$)| [,\t]|[IN]", lines[top]):
        raise ArithmeticError("it is not clear where the numbers start, or how they are split")
    data = np.array([_converted_fields(line.split(delimiter), "f") for line in lines[top:]])
    if not top:
        return data
    names = lines[top - 1].split(delimiter)
    headings = {"colheaders": names} if len(names) == data.shape[1] else {}
    return {"data": data, "textdata": lines[:top], **headings}
