"""Judge an answer by what it must and must not use."""

from collections.abc import Iterable

from pyported.assignments import Function
from pyported.observe.task import KEYWORDS, OWN, RECURSION
from pyported.runners import Outcome


def broken_rule(function: Function, outcomes: Iterable[Outcome]) -> str:
    """A sentence on the first rule that these runs break, or "" if they break none.

    A function that the student wrote is never forbidden, whatever its name, but may be required.
    """
    if not (function.forbid or function.require):
        return ""
    used = {name for outcome in outcomes for name in outcome.used}
    for name in function.forbid:
        if name in used:
            return f"It uses {_spelt(name)}, which this task forbids."
    for name in function.require:
        if used.isdisjoint([name, OWN + name]):
            return f"It never uses {_spelt(name)}, which this task requires."
    return ""


def _spelt(name: str) -> str:
    if name == RECURSION:
        return name
    return f"`{name}`" if name in KEYWORDS else f"the function {name}"
