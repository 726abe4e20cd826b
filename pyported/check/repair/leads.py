"""Choose, among edits that did not repair the code, those that are worth a further edit."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyported.check.repair.candidate import Candidate
from pyported.check.repair.edits import Edit, Slip
from pyported.check.repair.ordering import HOPELESS
from pyported.check.repair.scores import RETURNS, Probe, Tried
from pyported.check.repair.sketch import ERROR
from pyported.check.repair.trials import Baseline

_FOLLOWED = 5  # for their scores
_FOLLOWED_ANYWAY = 2  # of the needed edits, those that get past a crash, and new jumps
# Against a score from 0 to 1:
_COST_PENALTY = 0.015
_FAULT_PENALTY = 0.1  # for each fault that the text still shows
_NEEDED_BONUS = 0.1  # for each degree of need
_PAST_A_CRASH = 0.45  # what getting on to another crash counts as
# Other edits, such as `>` to `!=`, often hide a crash without mending anything.
_MENDING = {Slip.BOUND, Slip.BRACKETS, Slip.CALL, Slip.TRANSPOSE, Slip.OPERATOR, Slip.VARIABLE}


class Lead(NamedTuple):
    """A version that is worth a further edit."""

    merit: float
    behaviour: bytes
    candidate: Candidate


class Screened(NamedTuple):
    """What one edit did on the few probes that every edit is run on."""

    edit: Edit
    score: float
    behaviour: bytes
    is_past_a_crash: bool  # it changes a line that crashed, and now fails elsewhere
    is_broken: bool  # its own line now crashes

    @property
    def mark(self) -> bytes:
        """Tells it from other edits that behave alike, where those may differ later on."""
        is_hidden = (
            self.score == 1
            or self.edit.slip is Slip.FLOW
            or self.is_past_a_crash
            or (self.edit.need and self.score < RETURNS)
        )
        return self.edit.new.encode(errors="replace") if is_hidden else b""

    def may_lead_on(self, before: float) -> bool:
        """Whether it changes the score, or may matter only together with another edit."""
        return self.score != before or bool(self.edit.need or self.mark)

    def promise(self, before: float) -> float:
        """What to multiply its cost by in later versions, given the score that it started from."""
        if self.score > before + 0.01:
            return 0.4
        if self.is_broken:
            return HOPELESS
        return 1.6 if self.score < before - 0.15 else 1


def screened(edits: Sequence[Edit], tried: Tried, known: Baseline) -> Iterator[Screened]:
    crashes = set(known.crashes) - {0}
    errors = np.where(tried.records[..., 0] == ERROR, tried.records[..., 1], 0).tolist()
    means = tried.scores.mean(axis=1).tolist()
    for edit, mean, records, lines in zip(edits, means, tried.records, errors, strict=True):
        is_past = edit.line in crashes and edit.slip in _MENDING and mean < _PAST_A_CRASH
        is_broken = edit.line in lines and edit.line not in crashes
        is_past = is_past and edit.line not in lines and mean > 0
        yield Screened(edit, mean, records.tobytes(), is_past, is_broken)


def _best_distinct(results: Sequence[Screened], count: int) -> list[Screened]:
    distinct: dict[bytes, Screened] = {}
    for each in sorted(results, key=lambda each: _COST_PENALTY * each.edit.cost - each.score):
        distinct.setdefault(each.behaviour + each.mark, each)
    return list(distinct.values())[:count]


def _does_nothing(tried: Tried, probes: Sequence[Probe]) -> list[bool]:
    """For each candidate, whether it returns one value always, or an argument unchanged.

    Such code passes the easy cases, and is no nearer to a repair for that.
    """
    results = tried.records[..., :3]
    is_constant = (results == results[:, :1]).all(axis=(1, 2)) & (results[:, 0, 0] >= 0)
    given = np.array([probe.largest_argument[:3] for probe in probes])
    is_unchanged = (results == given).all(axis=(1, 2))
    return list((is_constant | is_unchanged) & (len(probes) > 2))


def leads(
    parent: Candidate,
    results: Sequence[Screened],
    probes: Sequence[Probe],
    run: Callable[[list[Edit]], Tried],
) -> list[Lead]:
    """The edits that did best, and some that a score does not do justice to.

    ``run`` tries edits on all the ``probes``.
    """
    groups = [
        (results, _FOLLOWED),
        ([each for each in results if each.edit.need], _FOLLOWED_ANYWAY),
        ([each for each in results if each.is_past_a_crash], _FOLLOWED_ANYWAY),
        ([each for each in results if each.edit.slip is Slip.FLOW], _FOLLOWED_ANYWAY),
    ]
    chosen = [_best_distinct(group, 2 * count + 2) for group, count in groups]
    edits = list(dict.fromkeys(each.edit for group in chosen for each in group))
    if not edits:
        return []
    tried, rows = run(edits), {edit: row for row, edit in enumerate(edits)}
    is_idle = _does_nothing(tried, probes)
    needs = sum(edit.need for _, edit in parent.steps)

    def merit(each: Screened) -> float:
        score = float(tried.scores[rows[each.edit]].mean())
        if is_idle[rows[each.edit]] and not each.edit.need:
            score = min(score, RETURNS)
        if each.is_past_a_crash:
            score = max(score, _PAST_A_CRASH + score / 10)
        bonus = _NEEDED_BONUS * (needs + each.edit.need)
        return score + bonus - _COST_PENALTY * (parent.cost + each.edit.cost)

    best = (
        sorted(g, key=merit, reverse=True)[:n] for g, (_, n) in zip(chosen, groups, strict=True)
    )
    found = []
    for each in dict.fromkeys(each for group in best for each in group):
        child = parent.edited(each.edit)
        behaviour = tried.records[rows[each.edit]].tobytes() + each.mark
        found.append(Lead(merit(each) - _FAULT_PENALTY * child.code.fault_count, behaviour, child))
    return sorted(found, key=lambda lead: -lead.merit)
