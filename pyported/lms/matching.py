"""Find the row of a gradebook that a hand-in belongs to, without ever guessing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pyported.lms.model import HandIn, Member, Roster, name_words, ordered_words, plain_id


@dataclass(frozen=True)
class Match:
    members: Sequence[Member]
    sure: bool  # the grade may be written, even if there is a problem to report
    problem: str = ""


class Matcher:
    """Matches by the LMS's own id if both files have it, else by a key, else by name."""

    def __init__(self, roster: Roster, layout: str, hand_ins: Sequence[HandIn]) -> None:
        """``layout`` is the gradebook's LMS, and ``hand_ins`` are all that will be matched."""
        self.layout = layout if any(member.id for member in roster.members) else None
        self.is_class_lms = any(hand_in.layout == self.layout for hand_in in hand_ins)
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
        if hand_in.layout == self.layout:
            return self._by_own_id(hand_in)
        keys = (plain_id(key).casefold() for key in hand_in.keys)
        keyed = [member for key in keys for member in self.by_key.get(key, [])]
        if keyed:
            return _only(_distinct(keyed), "id")
        # Work that came by e-mail joins an LMS's class in a folder named with that LMS's id.
        if self.is_class_lms and hand_in.layout == "folders" and hand_in.id in self.by_id:
            return _only(self.by_id[hand_in.id], "id")
        words = name_words(hand_in.name)
        named = self.by_name.get(words, []) if words else []
        if len(named) == 1 and named[0].keys and set(hand_in.keys) - {hand_in.name}:
            problem = f"{named[0].name} in the gradebook has another id, so nothing was written"
            return Match(named, False, problem)
        return _only(named, "id or name" if hand_in.keys else "name")

    def _by_own_id(self, hand_in: HandIn) -> Match:
        members = self.by_id.get(hand_in.id, [])
        # A group may be named after a student.
        is_own = any(name_words(member.name) == name_words(hand_in.name) for member in members)
        if not is_own and (group := self.by_group.get(ordered_words(hand_in.name))):
            group = [member for member in group if hand_in.name in member.groups] or group
            if len({member.groups for member in group}) > 1:
                return Match(group, False, "several groups have this name, so nothing was written")
            return Match(_distinct(group), sure=True)
        if len(members) == 1 and not _has_name(hand_in, members[0]):
            if self.shared_ids:
                return _only([], "id and name")
            problem = f"it has the id of {members[0].name}, whose row was used"
            return Match(members, True, f"{problem}; if it is a group's, grade the others too")
        return _only(members, "id")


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
    if hand_in.layout == "moodle":
        # A group's id may be a participant's too, so only whole words count.
        is_stand_in = ordered_words(hand_in.name) == ordered_words(member.stand_in)
        own = set(ordered_words(member.name))
        return is_stand_in or (bool(own) and own <= set(ordered_words(hand_in.name)))
    letters = "".join(ordered_words(hand_in.name))
    return bool(member.name) and all(word in letters for word in ordered_words(member.name))
