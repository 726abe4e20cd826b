"""Score on secret cases and give feedback from others, where students can hand in many times.

Feedback shows expected values, and an error message can carry the arguments out. If those were the
graded cases, a few tries would yield a table of answers.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from pyported.assignments import Assignment, Case, Function, Part, draw_cases
from pyported.check import Checker, Submission
from pyported.errors import RunnerError
from pyported.grade.sources import as_data
from pyported.results import Result, Verdict
from pyported.runners import Runner
from pyported.runners.loader import OWN_FAILURE

_SHOWN_SHARE = 3  # of cases that no seed changes, one in so many may be shown
_HIDDEN = {
    "fail": "It gives a wrong result on a hidden case.",
    "error": "It fails on a hidden case.",
}


def check_secretly(
    assignment: Assignment, runner: Runner, submission: Submission, seed: int, strict: bool
) -> Result:
    """The scores on the cases of ``seed``, with feedback from which they cannot all be learned.

    Raises RunnerError if a fault of pyported's may have cost points, as no person will look.
    """
    graded = Checker(assignment, runner, seed, strict).check(submission)
    if any(note.message.startswith(OWN_FAILURE) for part in graded.parts for note in part.notes):
        raise RunnerError(OWN_FAILURE)
    if all(part.status in ("pass", "missing", "not_attempted") for part in graded.parts):
        return graded
    functions, without_example = [], set()
    for function in assignment.functions:
        parts = []
        for part in function.parts:
            if cases := _practice_cases(function, part, seed):
                parts.append(_with_cases(part, cases))
            else:
                parts.append(part)
                without_example.add(part.name)
        functions.append(replace(function, parts=parts))
    practice = Checker(replace(assignment, functions=functions), runner, seed, strict)
    shown = practice.check(submission)
    verdicts = [
        _explained(verdict, tried, verdict.name not in without_example)
        for verdict, tried in zip(graded.parts, shown.parts, strict=True)
    ]
    return replace(graded, parts=tuple(verdicts), notes=shown.notes)


def _with_cases(part: Part, cases: Sequence[Case]) -> Part:
    return replace(part, cases=lambda rng: cases)


def _practice_cases(function: Function, part: Part, seed: int) -> list[Case]:
    """Cases that may be shown: new ones if the part has any, or else a few of those it grades."""
    secret = {_key(case) for each in function.parts for case in draw_cases(function, each, seed)}
    other_seed = int.from_bytes(hashlib.sha256(f"practice {seed}".encode()).digest()[:8])
    new = [case for case in draw_cases(function, part, other_seed) if _key(case) not in secret]
    if not all(case.edge for case in new):
        return new
    if part.partial:  # each case that is known would earn points
        return []
    ordinary = [case for case in draw_cases(function, part, seed) if not case.edge]
    if any(case.drafted for case in ordinary):
        return [case for case in ordinary if not case.drafted]  # as a handout shows them
    return ordinary[: len(ordinary) // _SHOWN_SHARE]


def _key(case: Case) -> str:
    return ascii(as_data(case.args))


def _explained(graded: Verdict, tried: Verdict, has_example: bool) -> Verdict:
    """The graded verdict's score, with the words of the one on the practice cases."""
    if graded.status in ("pass", "missing", "not_attempted"):
        return graded
    mistake = graded.mistake or tried.mistake
    explained = replace(tried, status=graded.status, score=graded.score, mistake=mistake)
    if tried.status in ("error", "timeout") or (tried.status == "fail" and has_example):
        return explained if has_example else replace(explained, counterexample=None)
    message = _HIDDEN.get(graded.status, graded.message)
    notes = () if tried.status == "pass" else tried.notes
    return replace(explained, message=message, counterexample=None, notes=notes)
