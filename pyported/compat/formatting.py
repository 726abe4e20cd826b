"""Numbers as text, the way Octave writes them."""

import math
import re
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONVERSION = re.compile(
    r"%(?P<flags>[-+ 0#]*)(?P<width>\d+|\*)?(?P<precision>\.(?:\d+|\*)?)?"
    r"l?(?P<type>[diuoxXfFeEgGcs%])"
)
_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|[abfnrtv\\'\"])")
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def unescape(template: str) -> str:
    r"""A template with ``\n`` and the like resolved, as ``printf`` does even in single quotes."""

    def character(found: re.Match[str]) -> str:
        escape = found[1]
        if escape[0] in "01234567x":
            return chr(int(escape[1:], 16) if escape[0] == "x" else int(escape, 8))
        return _LETTERS.get(escape, escape)

    return _ESCAPE.sub(character, template)


class _Element(NamedTuple):
    """One number of several in an argument. Of those, Octave's ``%s`` may take more than one."""

    number: float


def sprintf(template: str, *args: Any) -> str:
    """Octave's ``sprintf``.

    Arrays are taken apart column by column, and the template repeats until they are used up.
    """
    template = unescape(template)
    waiting: deque[Any] = deque()
    for arg in args:
        if isinstance(arg, str):
            waiting.append(arg)
        else:
            # An imaginary part is left out, and [] fills one conversion.
            numbers = np.real(np.ravel(arg, order="F")).tolist() or [None]
            waiting += map(_Element, numbers) if numbers[1:] and template != "%s" else numbers
    out = []
    takes_arguments = any(found["type"] != "%" for found in CONVERSION.finditer(template))
    while True:
        position = 0
        for found in CONVERSION.finditer(template):
            literal, position = template[position : found.start()], found.end()
            if found["type"] == "%":
                out.append(literal + "%")
            elif not waiting:
                return "".join(out) + literal
            else:
                out.append(literal + _converted(found.groupdict(""), waiting))
        out.append(template[position:])
        if not (waiting and takes_arguments):
            return "".join(out)


def _converted(parts: dict[str, str], waiting: deque[Any]) -> str:
    """One conversion, taking what it needs from ``waiting``."""
    flags, type_ = parts["flags"], parts["type"]
    width, precision = (
        part.replace("*", str(int(np.ravel(waiting.popleft())[0]))) if "*" in part else part
        for part in (parts["width"], parts["precision"])
    )
    value = _next_value(waiting, type_)
    if value is None:
        return ""
    as_text = f"%{'-' if '-' in flags else ''}{width}"
    if isinstance(value, str):
        if type_ == "s" or not value:
            return f"{as_text}{precision}s" % value
        waiting.extendleft(_Element(ord(character)) for character in reversed(value[1:]))
        value = ord(value[0])
    if not math.isfinite(value):
        sign = "+" if "+" in flags else ""
        word = "NaN" if math.isnan(value) else "Inf"
        return f"{as_text}s" % (("-" if value < 0 else sign) + word)
    if type_ in "cs":
        if not (value == int(value) and 0 <= value < 128):
            raise ArithmeticError(f"expected text or an ASCII code for %{type_}; got {value}")
        return f"{as_text}s" % chr(int(value))
    return _number(value, flags, width + precision, type_)


def _next_value(waiting: deque[Any], type_: str) -> Any:
    """A number or text. An empty array is empty text to ``%s`` and ``%c``, and otherwise None."""
    value = waiting.popleft() if waiting else None
    if not isinstance(value, _Element):
        return "" if value is None and type_ in "cs" else value
    if type_ == "s":
        raise ArithmeticError("expected text for %s; got a part of an array")
    return value.number


def _number(value: float, flags: str, size: str, type_: str) -> str:
    """Octave changes to ``%g`` where the conversion ``type_`` cannot show ``value``."""
    if type_ not in "diuoxX":
        return f"%{flags}{size}{type_}" % value
    is_signed = type_ in "di"
    lowest, limit = (-(2**63), 2**63) if is_signed else (0, 2**64)
    if value != int(value) or not lowest <= value <= limit:
        return f"%{flags}{size}g" % value
    if "#" in flags and type_ == "o":
        raise ArithmeticError("the conversion %#o is not supported")
    # Unlike Python, C gives no sign to an unsigned number and no 0x to zero.
    if not is_signed:
        flags = flags.replace("+", "").replace(" ", "")
    if value == 0:
        flags = flags.replace("#", "")
    return f"%{flags}{size}{type_}" % min(int(value), limit - 1)


def num2str(x: ArrayLike | str, precision: int | str | None = None) -> str:
    """A number or a row of them: whole numbers in full, and others to four decimals or more."""
    if isinstance(x, str):
        return x
    if np.ndim(x) > 1 and np.shape(x)[0] > 1:
        raise ArithmeticError("expected one row of numbers")
    values = np.ravel(x)
    if not values.size:
        return ""
    if np.iscomplexobj(values) and not np.any(values.imag):
        values = values.real
    if isinstance(precision, str):
        return sprintf(precision, values).strip()
    if np.iscomplexobj(values):
        parts = np.array([values.real, values.imag])
        if not np.isfinite(parts).all():
            raise ArithmeticError("expected complex numbers with no Inf or NaN")
        digits = precision or _significant_digits(parts)
        return "   ".join(sprintf(f"%.{digits}g%+.{digits}gi", pair) for pair in parts.T)
    return sprintf(_column_format(values.astype(float), precision), values).strip()


def number_rows(matrix: NDArray[Any], precision: int | str | None = None) -> list[str]:
    """``num2str`` of a real matrix: a text for each row, all of one length."""
    if not matrix.size:
        return []
    if not isinstance(precision, str):
        precision = _column_format(matrix.astype(float).ravel(), precision)
    rows = [sprintf(precision, row).rstrip() for row in matrix]
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    return [row[indent:].ljust(max(map(len, rows)) - indent) for row in rows]


def _column_format(values: NDArray[np.float64], precision: int | None = None) -> str:
    if precision is not None:
        return f"%{precision + 7}.{precision}g"
    finite = np.abs(values[np.isfinite(values)])
    largest = finite.max(initial=0)
    if np.all(finite == np.trunc(finite)) and largest < 1e16:
        width = max(len(f"{largest:.0f}"), 3 * (len(finite) < len(values))) + 2
        return f"%{width}.0f"
    digits = _significant_digits(values)
    return f"%{digits + 7}.{digits}g"


def _significant_digits(values: Any) -> int:
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return min(max(math.floor(math.log10(largest or 1)) + 5, 5), 16)


def mat2str(x: ArrayLike, digits: int = 15) -> str:
    """A matrix as Octave source. A 1-D array is written as a row."""
    matrix = np.atleast_2d(x)

    is_complex = np.any(np.imag(matrix))

    def written(value: Any) -> str:
        if matrix.dtype == bool:
            return "true" if value else "false"
        if is_complex:
            return sprintf(f"%.{digits}g%+.{digits}gi", value.real, value.imag)
        return sprintf(f"%.{digits}g", value)

    if not matrix.size:
        return "[]"
    rows = ";".join(" ".join(map(written, row)) for row in matrix)
    return rows if matrix.size == 1 else f"[{rows}]"
