"""Numbers as text, the way Octave writes them."""

import math
import re
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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
            waiting += np.ravel(arg, order="F").tolist() or [""]  # [] fills one conversion
    had_arguments, out = bool(waiting), []
    takes_arguments = any(found["type"] != "%" for found in CONVERSION.finditer(template))
    while True:
        position = 0
        for found in CONVERSION.finditer(template):
            literal, position = template[position : found.start()], found.end()
            if found["type"] == "%":
                out.append(literal + "%")
            elif had_arguments and not waiting:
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
        part.replace("*", str(int(waiting.popleft()))) if "*" in part else part
        for part in (parts["width"], parts["precision"])
    )
    value = waiting.popleft() if waiting else ""
    as_text = f"%{'-' if '-' in flags else ''}{width}"
    if isinstance(value, str):
        if type_ == "s" or not value:
            return f"{as_text}{precision}s" % value
        waiting.extendleft(map(ord, reversed(value[1:])))
        value = ord(value[0])
    if isinstance(value, complex):
        waiting.appendleft(value.imag)
        value = value.real
    if not math.isfinite(value):
        sign = "+" if "+" in flags else ""
        word = "NaN" if math.isnan(value) else "Inf"
        return f"{as_text}s" % (("-" if value < 0 else sign) + word)
    if type_ in "cs" and value == int(value) >= 0:
        return f"{as_text}s" % chr(int(value))
    return _number(value, f"%{flags}{width}{precision}", type_)


def _number(value: float, layout: str, type_: str) -> str:
    """Octave changes to ``%f`` or ``%g`` where the conversion ``type_`` cannot show ``value``."""
    is_whole = value == int(value)
    if type_ in "diuoxX" and is_whole and abs(value) < 2**63:
        value = int(value)
    elif type_ in "csdiuoxX":
        type_ = "f" if is_whole and abs(value) < 1e10 else "g"
    return (layout + type_) % (value,)


def num2str(x: ArrayLike | str, precision: int | str | None = None) -> str:
    """A number or a row of them: whole numbers in full, and others to four decimals or more."""
    if isinstance(x, str):
        return x
    values = np.ravel(x)
    if isinstance(precision, str):
        return sprintf(precision, values).strip()
    if np.iscomplexobj(values):
        digits = precision or _significant_digits(np.concatenate([values.real, values.imag]))
        return "   ".join(sprintf(f"%.{digits}g%+.{digits}gi", value) for value in values)
    values = values.astype(float)
    finite = np.abs(values[np.isfinite(values)])
    if precision is None and np.all(finite == np.trunc(finite)) and finite.max(initial=0) < 1e15:
        width = max(len(f"{finite.max(initial=0):.0f}"), 3 * (len(finite) < len(values))) + 2
        return sprintf(f"%{width}d", values).strip()
    digits = int(precision or _significant_digits(values))
    return sprintf(f"%{digits + 7}.{digits}g", values).strip()


def _significant_digits(values: Any) -> int:
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return min(max(math.floor(math.log10(largest or 1)) + 5, 5), 16)


def mat2str(x: ArrayLike, digits: int = 15) -> str:
    """A matrix as Octave source. A 1-D array is written as a row."""
    matrix = np.atleast_2d(x)

    def written(value: Any) -> str:
        if matrix.dtype == bool:
            return "true" if value else "false"
        is_complex = np.iscomplexobj(matrix)
        return sprintf(f"%.{digits}g%+.{digits}gi" if is_complex else f"%.{digits}g", value)

    if not matrix.size:
        return "zeros({},{})".format(*matrix.shape)
    rows = ";".join(" ".join(map(written, row)) for row in matrix)
    return rows if matrix.size == 1 else f"[{rows}]"
