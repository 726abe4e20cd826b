"""What a teacher wants to know of a whole class: scores, pass rates and shared mistakes."""

from collections import Counter
from dataclasses import dataclass, field

from pyported.report.class_results import Roll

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
class Group:
    """Some students, by their places in the roll."""

    title: str
    detail: str = ""
    places: list[int] = field(default_factory=list)


def score_bins(roll: Roll) -> list[Group]:
    """Tenths of the maximum, and a last bin for full marks."""
    step = roll.max_score / BINS
    bins = [
        Group(f"{index * step:.3g}", f"from {index * step:g}, under {(index + 1) * step:g}")
        for index in range(BINS)
    ]
    bins.append(Group(f"{roll.max_score:g}", "full marks"))
    for place, row in enumerate(roll.rows):
        if row.score is not None:
            bins[int(round(row.score / step, 9)) if step else BINS].places.append(place)
    return bins


def part_outcomes(roll: Roll) -> list[tuple[Group, Counter[str]]]:
    """For each part, the students who did not pass it, and the count of each outcome."""
    parts = [(Group(name), Counter[str]()) for name, _ in roll.parts]
    for place, row in enumerate(roll.rows):
        if row.result and row.score is not None:
            for (group, counts), part in zip(parts, row.result.parts, strict=True):
                counts[OUTCOMES[part.status]] += 1
                if part.status != "pass":
                    group.places.append(place)
    return parts


def by_mistake(roll: Roll) -> list[Group]:
    groups: dict[tuple[str, str], Group] = {}
    for place, row in enumerate(roll.rows):
        for part in row.result.parts if row.result else ():
            if part.mistake:
                blank = Group(part.function, part.mistake.message)
                group = groups.setdefault((part.function, part.mistake.id), blank)
                if place not in group.places[-1:]:
                    group.places.append(place)
    return _largest_first(list(groups.values()))


def by_behaviour(roll: Roll) -> list[Group]:
    """Students whose wrong answers to a part are the same on every case."""
    groups: dict[tuple[int, str], Group] = {}
    for place, row in enumerate(roll.rows):
        for index, part in enumerate(row.result.parts if row.result else ()):
            if part.behaviour and part.status in ("fail", "error"):
                detail = part.mistake.id.replace("_", " ") if part.mistake else part.message
                groups.setdefault((index, part.behaviour), Group(part.name, detail)).places.append(
                    place
                )
    return _largest_first([group for group in groups.values() if len(group.places) > 1])


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-len(group.places), group.title, group.detail))
