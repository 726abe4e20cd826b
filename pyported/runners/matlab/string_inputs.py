"""Pass text as MATLAB strings. Cases hold only characters, whatever their driver passed."""

from collections.abc import Iterable
from dataclasses import replace

from pyported.runners.model import Call
from pyported.syntax import ParseError, parse
from pyported.syntax.dialect import declaring
from pyported.values import Value
from pyported.values.binary.write import StringArray
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell
from pyported.values.text import octave_literal


def makes_strings(driver: str) -> bool:
    """Whether a driver may pass strings, if it is read as MATLAB."""
    if '"' not in driver and "string" not in driver:
        return False
    from pyported.syntax import tree  # slow to load, and plain Octave never needs it

    try:
        nodes = tree.walk(parse(declaring(driver, "matlab")))
    except ParseError:
        return False
    return any(isinstance(node, tree.StringScalar) or node == tree.Name("string") for node in nodes)


def with_strings(calls: Iterable[Call], count: int) -> list[Call]:
    """The calls, with a string for any text or cell of text among the first ``count`` arguments."""
    return [
        replace(call, args=(*map(_as_strings, call.args[:count]), *call.args[count:]))
        for call in calls
    ]


def argument_text(value: Value) -> str:
    """An argument as code that MATLAB takes too. It may be one that ``with_strings`` made."""
    if isinstance(value, StringArray):
        return f"string({octave_literal(value['texts'])})"
    return octave_literal(value)


def _as_strings(value: Value) -> Value:
    texts = to_octave([value] if isinstance(value, str) else value)
    if is_cell(texts) and texts.size and all(isinstance(item, str) for item in texts.flat):
        return StringArray(texts=texts)
    return value
