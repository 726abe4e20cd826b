"""What a teacher wants to know of a whole class: scores, pass rates and shared mistakes."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pyported.report.class_results import ClassResults, StudentResult, behaviour_id, repair_id
from pyported.results import Verdict

BINS = 10
_LONGEST_VALUE = 50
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
    cause: str = ""  # what an override's "mistake" says to mean them
    parts: list[str] = field(default_factory=list)  # in which they share that cause

    @property
    def label(self) -> str:
        """Tells this group from every other of the page."""
        return f"{self.title}: {self.cause}" if self.cause else self.title


def score_bins(graded: ClassResults) -> list[StudentGroup]:
    """Tenths of the maximum, and a last bin for full marks. The detail is the bar's label."""
    step = graded.max_score / BINS
    bins = [
        StudentGroup(f"Score from {at * step:g}, under {(at + 1) * step:g}", f"{at * step:.3g}")
        for at in range(BINS)
    ]
    bins.append(StudentGroup(f"Score of {graded.max_score:g}", f"{graded.max_score:g}"))
    for place, student in enumerate(graded.students):
        if student.score is not None:
            steps = int(round(student.score / step, 9)) if step else BINS
            bins[min(steps, BINS)].places.append(place)
    return bins


def part_outcomes(graded: ClassResults) -> list[tuple[StudentGroup, Counter[str]]]:
    """For each part, the students who did not pass it, and the count of each outcome."""
    parts = [
        (StudentGroup(f"Did not pass {name}", name), Counter[str]()) for name, _ in graded.parts
    ]
    for place, student in enumerate(graded.students):
        if student.result and student.score is not None:
            for (group, counts), part in zip(parts, student.result.parts, strict=True):
                counts[OUTCOMES[part.status]] += 1
                if part.status != "pass":
                    group.places.append(place)
    return parts


def by_standing(graded: ClassResults) -> list[StudentGroup]:
    """The table's own filters."""
    waiting = {item.student.stem for item in graded.attention}
    tests: dict[str, Callable[[StudentResult], bool]] = {
        "Lost points": lambda each: each.score is not None and each.score < graded.max_score,
        "Full marks": lambda each: each.score is not None and each.score >= graded.max_score,
        "Need a person": lambda each: each.stem in waiting,
        "Overridden": lambda each: bool(each.decisions),
        "Late": lambda each: each.late,
    }
    return [
        StudentGroup(title, places=[at for at, each in enumerate(graded.students) if fits(each)])
        for title, fits in tests.items()
    ]


def by_attention(graded: ClassResults) -> list[StudentGroup]:
    """What needs a person, with the students that each message is about."""
    places = {student.stem: place for place, student in enumerate(graded.students)}
    groups = []
    for items in graded.attention_groups():
        student, message = items[0].student, items[0].message
        questions = [each for each in student.questions if each.doubt == message]
        group = StudentGroup(message, message, [places[item.student.stem] for item in items])
        if questions:
            group.title, group.cause = "Question", questions[0].id
            group.parts = [question.part for question in questions]
        groups.append(group)
    return groups


def by_mistake(graded: ClassResults) -> list[StudentGroup]:
    """Everyone who made each mistake, alone or with another. Parts with the same students merge."""
    places, messages = defaultdict(list), defaultdict[tuple[str, str, str], Counter[str]](Counter)
    for place, part in _verdicts(graded):
        for cause in part.mistake.id.split("+") if part.mistake else ():
            places[part.function, part.name, cause].append(place)
            if part.mistake and cause == part.mistake.id:
                messages[part.function, part.name, cause][part.mistake.message] += 1
    groups: dict[object, StudentGroup] = {}
    for (function, name, cause), students in places.items():
        said = messages[function, name, cause].most_common()
        detail = said[0][0] if said else graded.hints.get((function, cause), "")
        detail += " (Or the like.)" if len(said) > 1 else ""
        blank = StudentGroup("", detail, students, cause)
        group = groups.setdefault((function, cause, tuple(students)), blank)
        group.parts.append(name)
        group.title = " and ".join(group.parts)
    return _largest_first(list(groups.values()))


def by_behaviour(graded: ClassResults) -> list[StudentGroup]:
    """Students whose wrong answers to a part are the same on every case."""
    groups: dict[tuple[str, str], StudentGroup] = {}
    for place, part in _verdicts(graded):
        if part.behaviour and part.status in ("fail", "error"):
            key = part.name, behaviour_id(part)
            if key not in groups:
                groups[key] = StudentGroup(part.name, _symptom(part), [], key[1], [part.name])
            groups[key].places.append(place)
    return _largest_first([group for group in groups.values() if len(group.places) > 1])


def by_repair(graded: ClassResults) -> list[StudentGroup]:
    """Students whose answers to a part pass after the same small change."""
    groups: dict[tuple[str, str], StudentGroup] = {}
    for place, part in _verdicts(graded):
        if part.repair and part.repair.summary:
            blank = StudentGroup(
                part.name, part.repair.summary, [], repair_id(part.repair), [part.name]
            )
            groups.setdefault((part.name, blank.cause), blank).places.append(place)
    return _largest_first(list(groups.values()))


def _symptom(part: Verdict) -> str:
    """What they do, in words that tell them from another group with the same mistake."""
    cause = part.mistake.id.replace("_", " ").replace("+", " + ") if part.mistake else part.message
    case = part.counterexample
    if not (case and case.actual):
        return cause
    value = textwrap.shorten(case.actual, _LONGEST_VALUE, placeholder=" ...")
    return f"{cause.rstrip('.')}: {case.output} = {value}"


def _verdicts(graded: ClassResults) -> Iterator[tuple[int, Verdict]]:
    for place, student in enumerate(graded.students):
        for part in student.result.parts if student.result else ():
            yield place, part


def _largest_first(groups: list[StudentGroup]) -> list[StudentGroup]:
    return sorted(groups, key=lambda group: (-len(group.places), group.label))
