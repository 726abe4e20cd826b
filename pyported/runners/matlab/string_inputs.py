"""Pass text as MATLAB strings. Cases hold only characters, whatever their driver passed."""

from collections.abc import Iterable
from dataclasses import replace

from pyported.runners.model import Call
from pyported.syntax.dialect import declared_dialect, declaring
from pyported.syntax.lexer import scan
from pyported.values import Value
from pyported.values.binary.write import StringArray
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell


def makes_strings(driver: str) -> bool:
    """Whether a driver may pass strings, if it is read as MATLAB."""
    if declared_dialect(driver) not in (None, "matlab") or not (
        '"' in driver or "string" in driver
    ):
        return False
    tokens = scan(declaring(driver, "matlab"))
    return any(token.kind == "STRING_SCALAR" or token.text == "string" for token in tokens)


def with_strings(calls: Iterable[Call], count: int) -> list[Call]:
    """The calls, with a string for any text or cell of text among the first ``count`` arguments."""
    return [
        replace(call, args=(*map(_as_strings, call.args[:count]), *call.args[count:]))
        for call in calls
    ]


def _as_strings(value: Value) -> Value:
    texts = to_octave([value] if isinstance(value, str) else value)
    if is_cell(texts) and texts.size and all(isinstance(item, str) for item in texts.flat):
        return StringArray(texts=texts)
    return value
