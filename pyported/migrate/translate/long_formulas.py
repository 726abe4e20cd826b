"""Lay out a formula that is too long for its line: a term to a line, and no factor on its own."""

import re

from pyported.migrate.translate.emit.python.printer import INDENT, LINE_WIDTH

_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")
_BEFORE_TERM = re.compile(r" (?=[-+] )")
_BEFORE_FACTOR = re.compile(r" (?=(?:[*/@%]|//) )")
_BRACKETS = re.compile(r"[(\[{]_*[)\]}]")


def statement_lines(head: str, formula: str, indent: str) -> list[str] | None:
    """The lines of ``head`` and ``formula``, as in ``x = a + b``. None if some would not fit."""
    lines = [f"{indent}{head}(", *_lines(formula, indent + INDENT), f"{indent})"]
    is_product = not _BEFORE_TERM.search(_outline(formula))
    # In `0.5 * (a long sum)`, the parentheses that are there serve best.
    if is_product and (len(lines) > 3 or formula.endswith(")")):
        lines = _opened(formula, indent, head) or lines
    return lines if _fit(*lines) else None


def _lines(formula: str, indent: str) -> list[str]:
    if _fit(indent + formula):
        return [indent + formula]
    terms = _split(formula, _BEFORE_TERM)
    if len(terms) > 1:
        return [line for term in terms for line in _lines(term, indent)]
    return _opened(formula, indent) or _filled(_split(formula, _BEFORE_FACTOR), indent)


def _opened(product: str, indent: str, head: str = "") -> list[str] | None:
    """``product`` with the inside of its longest brackets on lines of its own, if that is most."""
    brackets = _BRACKETS.finditer(_outline(product))
    start, end = max((each.span() for each in brackets), key=_length, default=(0, 0))
    inside = product[start + 1 : end - 1]
    first, last = indent + head + product[: start + 1], indent + product[end - 1 :]
    if 2 * len(inside) < len(product) or not _fit(first, last):
        return None
    if "," in _outline(inside):  # arguments, which are not parted at their operators
        return [first, indent + INDENT + inside, last]
    return [first, *_lines(inside, indent + INDENT), last]


def _filled(factors: list[str], indent: str) -> list[str]:
    lines = [indent + factors[0]]
    for factor in factors[1:]:
        if _fit(f"{lines[-1]} {factor}"):
            lines[-1] += f" {factor}"
        else:
            lines.append(indent + factor)
    return lines


def _split(formula: str, separator: re.Pattern[str]) -> list[str]:
    """The pieces between the blanks that ``separator`` finds outside all brackets."""
    blanks = [found.start() for found in separator.finditer(_outline(formula))]
    starts = [0, *(blank + 1 for blank in blanks)]
    return [formula[start:end] for start, end in zip(starts, [*blanks, None], strict=True)]


def _outline(formula: str) -> str:
    """``formula`` with an underscore for each character in a string or between brackets."""
    outline, depth = [], 0
    for character in _STRING.sub(lambda string: "_" * len(string[0]), formula):
        depth -= character in ")]}"
        outline.append("_" if depth else character)
        depth += character in "([{"
    return "".join(outline)


def _length(span: tuple[int, int]) -> int:
    return span[1] - span[0]


def _fit(*lines: str) -> bool:
    return all(len(line) <= LINE_WIDTH for line in lines)
