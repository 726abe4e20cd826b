"""Recognise starter code, which any translation would match."""

from collections.abc import Sequence

from pyported.assignments import Function
from pyported.migrate.verify.inputs import Input
from pyported.syntax.lexer import TRIVIA, tokenize
from pyported.syntax.starter_markers import blank_marked
from pyported.values import Value
from pyported.values.compare import difference
from pyported.values.convert import to_python
from pyported.values.predicates import is_empty_or_zeros
from pyported.values.tolerance import Tolerance

# How near to what the starter code returns a result must be to count as it.
AS_STARTER = Tolerance(rtol=1e-9)


def skeleton_reason(text: str, inputs: Sequence[Input], graded: Function | None) -> str:
    """Why agreement on these inputs would show nothing, if it would not."""
    runs = [(p.case.args, p.run.observed) for p in inputs if p.run and p.origin != "edge"]
    runs = [(args, seen) for args, seen in runs if not seen.error]
    if not runs:
        return ""
    # For each output, its value and the arguments on each run.
    outputs = list(zip(*([(value, args) for value in s.outputs] for args, s in runs), strict=False))
    acts = any(seen.marks or seen.printed for _, seen in runs)
    if _has_empty_blocks(text):
        if graded and graded.starter:
            untouched = all(_is_starter(graded, args, seen.outputs) for args, seen in runs)
        elif outputs:
            is_constant = len(runs) > 1 and all(map(_is_constant, outputs))
            untouched = is_constant or any(map(_is_idle, outputs))
        else:
            untouched = not acts
        if untouched:
            return "it is an untouched skeleton: its YOUR CODE HERE block is empty"
    if not outputs and not acts:
        return "it returns, prints and draws nothing that can be compared"
    if not acts and all(is_empty_or_zeros(value) for output in outputs for value, _ in output):
        return "it returns only zeros or empty values on every input, as a skeleton does"
    return ""


def _has_empty_blocks(text: str) -> bool:
    def code(source: str) -> list[str]:
        return [t.text for t in tokenize(source) if t.kind not in TRIVIA and t.kind != "NEWLINE"]

    blanked = blank_marked(text)
    return blanked is not None and code(blanked) == code(text)


def _is_starter(graded: Function, args: tuple[Value, ...], outputs: Sequence[Value]) -> bool:
    assert graded.starter
    given = graded.starter(*map(to_python, args))
    pairs = zip(given if isinstance(given, tuple) else [given], outputs, strict=False)
    return not any(difference(want, got, AS_STARTER) for want, got in pairs)


def _is_idle(output: Sequence[tuple[Value, tuple[Value, ...]]]) -> bool:
    """Whether it is always blank, or an argument handed back."""
    return all(
        is_empty_or_zeros(value) or any(not difference(arg, value) for arg in args)
        for value, args in output
    )


def _is_constant(output: Sequence[tuple[Value, tuple[Value, ...]]]) -> bool:
    return not any(difference(output[0][0], value) for value, _ in output)
