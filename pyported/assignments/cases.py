"""Draw a part's cases from a seed."""

import zlib
from itertools import islice

import numpy as np

from pyported.assignments.error_location import located_errors, place_of
from pyported.assignments.model import Case, Function, Part
from pyported.errors import AssignmentError

MAX_CASES = 1000


def draw_cases(function: Function, part: Part, seed: int) -> list[Case]:
    """The part's cases, which depend on the seed and the function's name and on nothing else.

    Raises AssignmentError if the instructor's generator fails or yields unusable cases.
    """
    generate = part.cases or function.cases
    rng = np.random.default_rng([seed, zlib.crc32(function.name.encode())])
    with located_errors(generate):
        cases = list(islice(generate(rng), MAX_CASES + 1))
    if problem := _problem(function, cases):
        raise AssignmentError(f"{place_of(generate)}: the cases for {function.name} {problem}")
    return cases


def _problem(function: Function, cases: list[Case]) -> str:
    inputs = function.task.case_inputs
    wanted = f"Case({', '.join(inputs)})"
    if len(cases) > MAX_CASES:
        return f"number more than {MAX_CASES}: yield fewer"
    for case in cases:
        if not isinstance(case, Case):
            return f"include a {type(case).__name__}: yield {wanted}"
        if len(case.args) > len(inputs) and "varargin" not in function.inputs:
            return f"have {len(case.args)} arguments: yield {wanted}"
    if all(case.edge for case in cases):
        return f"could never cost a point: yield at least one {wanted} that is not an edge case"
    return ""
