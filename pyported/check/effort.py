"""Whether code that behaves like a starter holds work, whose result must be getting lost."""

import ast
import re

from pyported.check.octave_files import statements_in
from pyported.check.submission import Copy
from pyported.syntax.python import read_top_level

_OPERATOR = re.compile(r"[\w)\]'][ .]*+[-+*/^@<>]")
_SETTING_UP = re.compile(r"\b(?:zeros|ones|empty|reshape|for|range)\b|\[0[.0]*\] \*")
_OPENS_GAP = "YOUR CODE HERE"
_CLOSES_GAP = re.compile(r"\s*[%#]\s*={5,}\s*")


def has_arithmetic(copy: Copy) -> bool:
    lines = copy.code.split("\n")
    if copy.language == "octave":
        gap = _gap(lines, range(len(lines)))
        statements = statements_in("\n".join(lines[gap.start : gap.stop]))
    else:
        statements = _python_statements(copy, lines)
    return any(_OPERATOR.search(code) and not _SETTING_UP.search(code) for code in statements)


def _gap(lines: list[str], function: range) -> range:
    """The lines that a starter left for the student, if it marks them."""
    start = next((at for at in function if _OPENS_GAP in lines[at]), None)
    if start is None:
        return function
    ends = (at for at in range(start, function.stop) if _CLOSES_GAP.fullmatch(lines[at]))
    return range(start, next(ends, function.stop))


def _python_statements(copy: Copy, lines: list[str]) -> list[str]:
    definition = read_top_level(copy.code, copy.path).definition(copy.name)
    if not isinstance(definition, ast.AST):
        return []
    gap = _gap(lines, range(definition.lineno - 1, definition.end_lineno or 0))
    try:
        return [
            ast.unparse(node)
            for node in ast.walk(definition)
            if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.lineno - 1 in gap
        ]
    except RecursionError:
        return []
