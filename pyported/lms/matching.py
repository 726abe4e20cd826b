"""Find the row of a gradebook that a hand-in belongs to, without ever guessing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pyported.lms.model import HandIn, Member, Roster, name_words, ordered_words


@dataclass(frozen=True)
class Match:
    members: Sequence[Member]
    sure: bool  # the grade may be written, even if there is a problem to report
    problem: str = ""


class Matcher:
    """Matches by the LMS's own id if both files have it, else by a key, else by name."""

    def __init__(self, roster: Roster, *, same_lms: bool) -> None:
        self.by_own_id = same_lms and any(member.id for member in roster.members)
        self.shared_ids = roster.shared_ids
        self.by_id: defaultdict[str, list[Member]] = defaultdict(list)
        self.by_key: defaultdict[str, list[Member]] = defaultdict(list)
        self.by_name: defaultdict[tuple[str, ...], list[Member]] = defaultdict(list)
        self.by_group: defaultdict[tuple[str, ...], list[Member]] = defaultdict(list)
        for member in roster.members:
            self.by_id[member.id].append(member)
            self.by_name[name_words(member.name)].append(member)
            for key in member.keys:
                self.by_key[key.casefold()].append(member)
            for group in member.groups:
                self.by_group[ordered_words(group)].append(member)

    def match(self, hand_in: HandIn) -> Match:
        words = name_words(hand_in.name)
        if self.by_own_id:
            members = self.by_id.get(hand_in.id, [])
            # A group may be named after a student.
            is_own = any(name_words(member.name) == words for member in members)
            if not is_own and (group := self.by_group.get(ordered_words(hand_in.name))):
                return Match(_distinct(group), sure=True)
            if len(members) == 1 and not _has_name(hand_in, members[0]):
                if self.shared_ids:
                    return _only([], "id and name")
                problem = f"it has the id of {members[0].name}, whose row was used"
                return Match(members, True, f"{problem}; if it is a group's, grade the others too")
            return _only(members, "id")
        keyed = [member for key in hand_in.keys for member in self.by_key.get(key.casefold(), [])]
        if keyed:
            return _only(_distinct(keyed), "id")
        named = self.by_name.get(words, []) if words else []
        if len(named) == 1 and named[0].keys and set(hand_in.keys) - {hand_in.name}:
            problem = f"{named[0].name} in the gradebook has another id, so nothing was written"
            return Match(named, False, problem)
        return _only(named, "id or name" if hand_in.keys else "name")


def _only(members: Sequence[Member], what: str) -> Match:
    if len(members) == 1:
        return Match(members, sure=True)
    rows = (
        f"{len(members)} rows of the gradebook have" if members else "no row of the gradebook has"
    )
    return Match(members, False, f"{rows} this {what}, so nothing was written")


def _distinct(members: Sequence[Member]) -> list[Member]:
    return list({member.row: member for member in members}.values())


def _has_name(hand_in: HandIn, member: Member) -> bool:
    """Canvas runs the words of a name together, and one Moodle puts the username before them."""
    letters = "".join(ordered_words(hand_in.name))
    names = [name for name in (member.name, member.stand_in) if name]
    return any(all(word in letters for word in ordered_words(name)) for name in names)
