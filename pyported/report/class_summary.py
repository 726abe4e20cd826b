"""What a teacher wants to know of a whole class: scores, pass rates and shared mistakes."""

from collections import Counter
from dataclasses import dataclass, field

from pyported.report.class_results import ClassResults

BINS = 10
OUTCOMES = {
    "pass": "pass",
    "fail": "wrong",
    "error": "error",
    "timeout": "error",
    "missing": "absent",
    "not_attempted": "absent",
}


@dataclass
class StudentGroup:
    """Some students, by their places in ``ClassResults.students``."""

    title: str
    detail: str = ""
    places: list[int] = field(default_factory=list)


def score_bins(graded: ClassResults) -> list[StudentGroup]:
    """Tenths of the maximum, and a last bin for full marks."""
    step = graded.max_score / BINS
    bins = [
        StudentGroup(f"{index * step:.3g}", f"from {index * step:g}, under {(index + 1) * step:g}")
        for index in range(BINS)
    ]
    bins.append(StudentGroup(f"{graded.max_score:g}", "full marks"))
    for place, student in enumerate(graded.students):
        if student.score is not None:
            bins[int(round(student.score / step, 9)) if step else BINS].places.append(place)
    return bins


def part_outcomes(graded: ClassResults) -> list[tuple[StudentGroup, Counter[str]]]:
    """For each part, the students who did not pass it, and the count of each outcome."""
    parts = [(StudentGroup(name), Counter[str]()) for name, _ in graded.parts]
    for place, student in enumerate(graded.students):
        if student.result and student.score is not None:
            for (group, counts), part in zip(parts, student.result.parts, strict=True):
                counts[OUTCOMES[part.status]] += 1
                if part.status != "pass":
                    group.places.append(place)
    return parts


def by_mistake(graded: ClassResults) -> list[StudentGroup]:
    groups: dict[tuple[str, str], StudentGroup] = {}
    for place, student in enumerate(graded.students):
        for part in student.result.parts if student.result else ():
            if part.mistake:
                blank = StudentGroup(part.function, part.mistake.message)
                group = groups.setdefault((part.function, part.mistake.id), blank)
                if place not in group.places[-1:]:
                    group.places.append(place)
    return _largest_first(list(groups.values()))


def by_behaviour(graded: ClassResults) -> list[StudentGroup]:
    """Students whose wrong answers to a part are the same on every case."""
    groups: dict[tuple[int, str], StudentGroup] = {}
    for place, student in enumerate(graded.students):
        for index, part in enumerate(student.result.parts if student.result else ()):
            if part.behaviour and part.status in ("fail", "error"):
                detail = part.mistake.id.replace("_", " ") if part.mistake else part.message
                group = groups.setdefault((index, part.behaviour), StudentGroup(part.name, detail))
                group.places.append(place)
    return _largest_first([group for group in groups.values() if len(group.places) > 1])


def _largest_first(groups: list[StudentGroup]) -> list[StudentGroup]:
    return sorted(groups, key=lambda group: (-len(group.places), group.title, group.detail))
