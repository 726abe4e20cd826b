"""Recognise starter code, which any translation would match."""

from collections.abc import Sequence
from functools import partial

from pyported.assignments import Function
from pyported.check.starter import has_empty_blocks, is_starter_result
from pyported.migrate.harness.displayed import comparable
from pyported.migrate.verify.inputs import Input
from pyported.runners import Call
from pyported.values import Value
from pyported.values.compare import difference
from pyported.values.predicates import is_blank
from pyported.values.tolerance import Tolerance

_differs_from_starter = partial(difference, tolerance=Tolerance(rtol=1e-9))

_Arguments = tuple[Value, ...]
_Output = Sequence[Value]  # one output's value on each call


def skeleton_reason(text: str, inputs: Sequence[Input], graded: Function | None) -> str:
    """Why agreement on these inputs would prove nothing about a translation. Empty if it would."""
    runs = [
        (each.case.args, each.run.observed)
        for each in inputs
        if each.run and each.is_ordinary and not each.run.observed.error
    ]
    if not runs:
        return ""
    calls = [args for args, _ in runs]
    outputs = list(zip(*(seen.outputs for _, seen in runs), strict=False))
    prints_or_draws = any(
        seen.marks or seen.printed or seen.files or comparable(seen.displayed) for _, seen in runs
    )
    # The answer may stand outside the block, so an empty block alone does not make a skeleton.
    if has_empty_blocks(text):
        untouched = _is_untouched(calls, outputs, graded) if outputs else not prints_or_draws
        if untouched:
            return "it is an untouched skeleton: its YOUR CODE HERE block is empty"
    if prints_or_draws:
        return ""
    if not outputs:
        return "it returns, prints and draws nothing that can be compared"
    if all(is_blank(value) for output in outputs for value in output):
        return "it returns only zeros or empty values on every input, as a skeleton does"
    return ""


def _is_untouched(
    calls: Sequence[_Arguments], outputs: Sequence[_Output], graded: Function | None
) -> bool:
    if graded and graded.starter:
        return all(
            is_starter_result(graded, Call(args), dict(enumerate(values)), _differs_from_starter)
            for args, *values in zip(calls, *outputs, strict=True)
        )
    if len(calls) > 1 and all(map(_is_constant, outputs)):
        return True
    return any(_is_never_computed(output, calls) for output in outputs)


def _is_constant(output: _Output) -> bool:
    return not any(difference(output[0], value) for value in output)


def _is_never_computed(output: _Output, calls: Sequence[_Arguments]) -> bool:
    """Whether, on every call, it is blank or an argument handed back."""
    return all(
        is_blank(value) or any(not difference(arg, value) for arg in args)
        for value, args in zip(output, calls, strict=True)
    )
