"""Text, numerals and files."""

import math
import re
from typing import Any

import numpy as np

from pyported import compat

_character_codes = compat.character_codes
_read_line = compat.read_line
_str2double = compat.str2double
_strfind = compat.strfind
_strtok = compat.strtok


def _in_full(x: Any) -> str:
    """Return x as Octave's %d writes it: a whole number in full, and any other as %g does."""
    if abs(x) < 2**63 and x == int(x):
        return str(int(x))
    return f"{x:g}".replace("inf", "Inf").replace("nan", "NaN")


def _spelled(value: Any, layout: str = "") -> str:
    """Return format(value, layout), with Octave's spelling of Inf and NaN."""
    return format(value, layout).replace("inf", "Inf").replace("nan", "NaN")


def _char(codes: Any) -> str:
    """Return the text that has these ASCII codes. Above 127, Octave's are bytes and no letters."""
    numbers = np.ravel(codes).tolist()
    if not all(0 <= code < 128 and code % 1 == 0 for code in numbers):
        raise ArithmeticError(f"expected ASCII codes; got {codes}")
    return "".join(chr(int(code)) for code in numbers)


def _num2str(x: Any) -> str:
    """Return x as text: a whole number in full, and any other to at least four decimals."""
    if not math.isfinite(x):
        return str(x).replace("inf", "Inf").replace("nan", "NaN")
    digits = 16 if x == int(x) else min(max(math.floor(math.log10(abs(x))) + 5, 5), 16)
    return f"{x:.{digits}g}"


def _digits(numbers: Any, letter: str, width: int = 0) -> list[str]:
    """Return whole numbers in the format letter. A negative one is in two's complement."""
    if np.any(np.mod(numbers, 1) != 0):
        raise ValueError("expected whole numbers")
    bits = next(bits for bits in (8, 16, 32, 64) if min(numbers) >= -(2 ** (bits - 1)))
    if min(numbers) < 0 and (width or max(numbers) >= 2 ** (bits - 1)):
        raise ArithmeticError("expected no width, and no larger number, with a negative one")
    rows = [format(int(n) + 2**bits * bool(n < 0), letter) for n in numbers]
    return [row.zfill(max(width, *map(len, rows))) for row in rows]


def _from_digits(text: str, base: int) -> float:
    """Return the number that text spells in base, or else NaN. Blanks do not count."""
    digits = [
        "0123456789abcdefghijklmnopqrstuvwxyz"[:base].find(c) for c in text.lower() if c != " "
    ]
    return math.nan if -1 in digits else float(int(text.replace(" ", ""), base))


def _numbers_in(text: str) -> Any:
    """Return the matrix that text spells, such as [1 2; 3 4]."""
    rows = re.split(r"[;\n]", text.strip().removeprefix("[").removesuffix("]"))
    return np.array([row.replace(",", " ").split() for row in rows if row.strip()], dtype=float)


def _row_in(text: str) -> Any:
    """Return the one row of numbers that text spells, such as [1 2 3]."""
    return _numbers_in(text).squeeze(axis=0)


def _column_in(text: str) -> Any:
    """Return the one column of numbers that text spells, such as [1; 2; 3]."""
    return _numbers_in(text).squeeze(axis=1)


def _strrep(text: str, old: str, new: str) -> str:
    """Return text with new for each old, even for two that overlap."""
    result, end = "", 0
    for start in _strfind(text, old) - 1:
        result += text[end:start] + new
        end = start + len(old)
    return result + text[end:]


def _without_escapes(text: str) -> str:
    """Return text. It must hold no backslash, which Octave might take for an escape."""
    if "\\" in text:
        raise ArithmeticError(f"expected text with no backslash; got {text!r}")
    return text


def _split(text: str, delimiter: str) -> list[str]:
    """Return the parts of text. Delimiters next to each other count as one."""
    first, *others = text.split(delimiter)
    return [first, *filter(None, others[:-1]), *others[-1:]]


def _split_at_any(text: str, separators: str, drop_empty: bool = False) -> list[str]:
    """Return the parts of text between any of these characters. Empty text has no parts."""
    parts = re.split(f"[{re.escape(separators)}]", text) if text else []
    return [part for part in parts if part or not drop_empty]


def _only(values: Any) -> Any:
    """Return the one item of values."""
    [value] = values
    return value


def _padded(rows: list[str]) -> list[str]:
    """Return rows, filled with blanks to one length."""
    return [row.ljust(max(map(len, rows))) for row in rows]


def _open_with_message(path: str, mode: str = "r") -> tuple[Any, str]:
    """Return an open text file and no message or, if that fails, None and the reason."""
    try:
        return open(path, mode, encoding="utf-8", errors="surrogateescape", newline=""), ""  # noqa: PTH123
    except OSError as error:
        return None, str(error.strerror)


def _open(path: str, mode: str = "r") -> Any:
    """Open a text file, or return None if that fails."""
    return _open_with_message(path, mode)[0]


def _seek(file: Any, offset: int, origin: int) -> int:
    """Move by offset from the start, here or the end, and return 0. Outside the file, return -1."""
    places = [0, file.tell(), file.seek(0, 2)]
    is_inside = 0 <= places[origin] + offset <= places[2]
    file.seek(places[origin] + offset if is_inside else places[1])
    return 0 if is_inside else -1


def _joined_path(*parts: str) -> str:
    """Return the parts that are not empty, with one slash between them."""
    return re.sub("/+", "/", "/".join(filter(None, parts)))


def _path_parts(path: str) -> tuple[str, str, str]:
    """Return the folder, the name and the extension of path."""
    folder, slash, file = path.rpartition("/")
    name, dot, extension = file.rpartition(".") if "." in file else (file, "", "")
    return folder or slash, name, dot + extension


def _read_numbers(file: Any, dtype: str, count: int) -> Any:
    """Return as floats the next count binary numbers in file, or all of them if count is -1."""
    size = np.dtype(dtype).itemsize
    file.seek(file.tell())  # which gives back the text that was read ahead
    data = file.buffer.read(-1 if count < 0 else count * size)
    return np.frombuffer(data, dtype, len(data) // size).astype(float)


def _tokens(found: re.Match[str]) -> list[str]:
    """Return the groups of a match, or else the match. Octave must count the same groups."""
    spans = [found.span(k + 1) for k in range(found.re.groups)]
    if any(span[1] < 1 or (k and span == spans[k - 1]) for k, span in enumerate(spans)):
        raise ArithmeticError("Octave would leave out a group that is unset, empty or repeated")
    return list(found.groups() or [found[0]])


def _named_tokens(found: re.Match[str] | None) -> dict[str, str]:
    """Return the named groups of a match. Without a match, Octave's struct would be empty."""
    if not (found and _tokens(found)):
        raise ArithmeticError("expected the pattern to match")
    return found.groupdict()


def _expanding(replacement: str) -> Any:
    """Return a replacement for re.sub that checks the groups of each match, as _tokens does."""
    return lambda found: _tokens(found) and found.expand(replacement)


def _completed(start: str, choices: list[str]) -> str:
    """Return the choice that starts so, in any case. Of several, one must begin all the others."""
    found = sorted((x for x in choices if start and x.lower().startswith(start.lower())), key=len)
    if not found or not all(x.lower().startswith(found[0].lower()) for x in found):
        raise ValueError(f"{start!r} does not match exactly one of {choices}")
    return found[0]
