"""Ask a person about a drafted case that fails many who pass all the instructor's own.

Such a case may lie outside the task, which ``init`` cannot read.
"""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyported.report.class_results import OVERRIDES, PartQuestion, StudentResult
from pyported.results import Verdict

# "Many" is this share of those who pass the instructor's own cases, kept between the two numbers.
SHARE, FEWEST, ENOUGH = 0.05, 2, 10


def with_questions(students: Sequence[StudentResult]) -> list[StudentResult]:
    """The students, of whom those who lose a part only through such cases are held."""
    by_part: dict[str, dict[int, Verdict]] = {}
    for place, student in enumerate(students):
        for verdict in student.result.parts if student.result else ():
            if verdict.status == "pass" or verdict.drafted_failures:
                by_part.setdefault(verdict.name, {})[place] = verdict
    asked = list(students)
    for part, verdicts in by_part.items():
        for call, places in _doubted(verdicts).items():
            question = _question(part, call, len(places), len(verdicts))
            for place in places:
                student = asked[place]
                asked[place] = replace(
                    student,
                    doubts=(*student.doubts, question.doubt),
                    questions=(*student.questions, question),
                )
    return asked


def _doubted(verdicts: Mapping[int, Verdict]) -> dict[str, list[int]]:
    """The students who fail only cases that many fail, under the most widely failed of them.

    Several drafted cases may leave the task in one way, so that none of them fails anyone alone.
    """
    many = min(max(FEWEST, SHARE * len(verdicts)), ENOUGH)
    counts = Counter(call for each in verdicts.values() for call in set(each.drafted_failures))
    doubted: dict[str, list[int]] = {}
    for place, verdict in verdicts.items():
        calls = verdict.drafted_failures
        if calls and all(counts[call] >= many for call in calls):
            doubted.setdefault(max(calls, key=counts.__getitem__), []).append(place)
    return doubted


def _question(part: str, call: str, failing: int, passing_own: int) -> PartQuestion:
    name = f"drafted_{zlib.crc32(call.encode()):08x}"
    doubt = (
        f"does the task cover {call}? Of the {passing_own} who pass all your own calls for {part}, "
        f"{failing} lose it through that drafted case. If it does, move the call from "
        "tests/drafted to your driver; if not, delete it there. Then grade again. Or give the "
        f"mistake {name} a score in {OVERRIDES}"
    )
    return PartQuestion(part, name, doubt)
