"""Best-first search for the fewest and smallest edits that make a part pass."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from pyported.check.repair.edits import Code, Edit, Slip, tokens
from pyported.check.repair.trials import Baseline, Probe, Trials
from pyported.values.walk import element_count

MAX_EDITS = 3
MAX_PROOFS = 4  # candidates that pass every probe may still fail the real comparison
_FAILING_PROBES, _PASSING_PROBES = 3, 2  # on which every candidate is run
_FOLLOWED = 5  # of one version's edits, those that may get a further edit
_FIRST_SHARE, _LATER_SHARE = 0.4, 0.09  # of the budget, for the edits of one version
# Code that takes this share of the budget for one call, as an optimiser does, is tried on one probe
# and may take the work of so many calls.
_SLOW_SHARE, _SLOW_RUNS = 0.05, 40
_COST_PENALTY = 0.012  # against a score from 0 to 1

_Key = tuple[str, str, str]  # an edit's line, old text and new text, which outlast other edits


@dataclass(frozen=True)
class Candidate:
    """A version of the student's code, and the edits that led to it."""

    code: Code
    parent: "Candidate | None" = None
    edit: Edit | None = None

    @property
    def steps(self) -> list[tuple[str, Edit]]:
        """Each edit, after the text that it was made to."""
        if not (self.parent and self.edit):
            return []
        return [*self.parent.steps, (self.parent.code.text, self.edit)]

    @property
    def cost(self) -> float:
        return sum(edit.cost for _, edit in self.steps)

    def slips(self) -> list[tuple[int, Slip]]:
        """The line of each edit in the student's own text, with its kind."""
        original = self.steps[0][0]
        return sorted({(_line_in(original, text, e.line), e.slip) for text, e in self.steps})


class Search:
    """One student's function. All its parts share one budget of work."""

    def __init__(self, code: Code, trials: Trials) -> None:
        self._original = code
        self._trials = trials
        self._budget = trials.budget
        self._work = 0.0
        self._proofs = 0
        self._promise: dict[_Key, float] = {}  # below 1 for an edit that has helped before

    def repair(self, probes: Sequence[Probe], proves: Callable[[str], bool]) -> Candidate | None:
        """A version that passes ``probes`` and whose text ``proves`` accepts, if one is found.

        The first probe must be one that fails.
        """
        first = self._trials.baseline(self._original, probes[:1])
        if first and first.work[0] > _SLOW_SHARE * self._trials.budget:
            probes = probes[:1]
            self._budget = min(_SLOW_RUNS * first.work[0], _SLOW_RUNS * self._trials.budget / 4)
            self._budget = max(self._budget, self._trials.budget)
        queue = [(0.0, 0, Candidate(self._original))]
        seen: set[bytes] = set()
        while queue and self._work < self._budget and self._proofs < MAX_PROOFS:
            *_, parent = heapq.heappop(queue)
            found, followed = self._expand(parent, probes, proves)
            if found:
                return found
            for score, behaviour, child in followed:
                if behaviour not in seen:
                    seen.add(behaviour)
                    heapq.heappush(queue, (_COST_PENALTY * child.cost - score, len(seen), child))
        return None

    def _expand(
        self, parent: Candidate, probes: Sequence[Probe], proves: Callable[[str], bool]
    ) -> tuple[Candidate | None, list[tuple[float, bytes, Candidate]]]:
        """Try the edits of one version. Gives a repair, or else the versions to go on from."""
        code, trials = parent.code, self._trials
        known = trials.baseline(code, probes)
        self._work += sum(known.work) + trials.budget / 100 if known else self._budget
        if known is None or known.scores.min() == 1:
            return None, []
        edits = self._ordered(code, known)
        screen = _screen(probes, known)
        before = known.scores[screen].mean()
        share = _LATER_SHARE if parent.parent else _FIRST_SHARE
        stop = min(self._work + share * self._budget, self._budget)
        # Slow code gets small batches, so that it cannot overrun the budget by much.
        affordable = (stop - self._work) / sum(known.work[at] for at in screen)
        batch = int(min(max(affordable / 2, 2), trials.batch))
        distinct: dict[bytes, tuple[float, Edit]] = {}
        for start in range(0, len(edits), batch):
            if self._work >= stop:
                break
            some = edits[start : start + batch]
            tried = trials.run(code, some, [probes[at] for at in screen], _part(known, screen))
            self._work += tried.work
            means = tried.scores.mean(axis=1).tolist()
            for edit, mean, records in zip(some, means, tried.records, strict=True):
                self._promise[_key(code.text, edit)] = _promise(mean - before)
                rank = mean - _COST_PENALTY * edit.cost
                behaviour = records.tobytes() + (repr(edit).encode() if mean == 1 else b"")
                if mean != before and rank > distinct.get(behaviour, (0.0,))[0]:
                    distinct[behaviour] = rank, edit
            passing = [edit for edit, mean in zip(some, means, strict=True) if mean == 1]
            if found := self._proven(parent, passing, probes, known, proves):
                return found, []
        if len(parent.steps) + 1 == MAX_EDITS:
            return None, []
        best = [edit for _, edit in sorted(distinct.values(), reverse=True)[: 2 * _FOLLOWED]]
        return None, self._followed(parent, best, probes, known)

    def _proven(
        self,
        parent: Candidate,
        edits: list[Edit],
        probes: Sequence[Probe],
        known: Baseline,
        proves: Callable[[str], bool],
    ) -> Candidate | None:
        """The smallest of these edits that passes all the probes, and then the proof."""
        if not edits:
            return None
        edits = sorted(edits, key=lambda edit: edit.cost)[: 2 * _FOLLOWED]
        tried = self._trials.run(parent.code, edits, probes, known)
        self._work += tried.work
        for edit, scores in zip(edits, tried.scores, strict=True):
            is_worth_it = scores.min() == 1 and self._proofs < MAX_PROOFS
            if is_worth_it and (child := self._child(parent, edit)):
                if proves(child.code.text):
                    return child
                self._proofs += 1
        return None

    def _followed(
        self, parent: Candidate, edits: list[Edit], probes: Sequence[Probe], known: Baseline
    ) -> list[tuple[float, bytes, Candidate]]:
        if not edits or self._work >= self._budget:
            return []
        # A crash on one probe must not hide how the edit does on the others.
        tried = self._trials.run(
            parent.code, edits, probes, known._replace(crashes=[1] * len(probes))
        )
        self._work += tried.work
        means = tried.scores.mean(axis=1)
        followed = []
        for row in np.argsort(-means, kind="stable")[:_FOLLOWED]:
            if child := self._child(parent, edits[row]):
                followed.append((float(means[row]), tried.records[row].tobytes(), child))
        return followed

    def _child(self, parent: Candidate, edit: Edit) -> Candidate | None:
        """None if it cannot be read, or is no longer the student's own work."""
        code = parent.code.after(edit)
        if code is None:
            return None
        old, new = Counter(tokens(self._original.text)), Counter(tokens(code.text))
        changed = max((old - new).total(), (new - old).total())
        return Candidate(code, parent, edit) if changed <= 0.4 * self._original.size else None

    def _ordered(self, code: Code, known: Baseline) -> list[Edit]:
        """The edits that could matter: small ones, and those on suspect lines, first."""
        suspicion = _suspicion(known)
        ranked: dict[tuple[int, int, str], tuple[float, Edit]] = {}
        for edit in code.edits():
            weight = suspicion(edit.anchor or edit.line)
            if weight and edit.new != code.text[edit.start : edit.end]:
                rank = edit.cost * self._promise.get(_key(code.text, edit), 1) / weight
                place = edit.start, edit.end, edit.new
                ranked[place] = min(ranked.get(place, (rank, edit)), (rank, edit))
        return [edit for _, edit in sorted(ranked.values())]


def _suspicion(known: Baseline) -> Callable[[int], float]:
    """Ochiai's measure of each line, raised where the code crashes. 0 if no failure runs it."""
    failed = known.scores < 1
    crashes = set(np.array(known.crashes)[failed].tolist())
    failing: Counter[int] = Counter()
    running: Counter[int] = Counter()
    for lines, fails in zip(known.lines, failed, strict=True):
        running.update(lines or ())
        failing.update(lines or () if fails else ())

    def suspicion(line: int) -> float:
        bonus = 0.7 * (line in crashes)
        if not failing:
            return 1 + bonus
        if not failing[line]:
            return bonus
        return 0.3 + bonus + failing[line] / math.sqrt(failed.sum() * running[line])

    return suspicion


def _screen(probes: Sequence[Probe], known: Baseline) -> list[int]:
    """A few probes that take different paths: passing ones first, as most edits crash on them."""
    by_size = sorted(range(len(probes)), key=lambda at: element_count(probes[at].call.args))
    chosen: list[int] = []
    for passes, count in (True, _PASSING_PROBES), (False, _FAILING_PROBES):
        group = [at for at in by_size if (known.scores[at] == 1) == passes]
        middle = len(group) // 2
        paths = {
            (known.lines[at], known.crashes[at]): at for at in group[::-1] + group[middle:][:1]
        }
        spread = [*group[middle:][:1], *paths.values(), *group[::-1]]
        chosen += list(dict.fromkeys(spread))[:count]
    return chosen


def _part(known: Baseline, places: list[int]) -> Baseline:
    return Baseline(
        known.scores[places],
        [known.lines[at] for at in places],
        [known.crashes[at] for at in places],
        [known.work[at] for at in places],
    )


def _promise(gain: float) -> float:
    """What to multiply an edit's cost by in later versions, given what it gained in this one."""
    if gain > 0.01:
        return 0.4
    return 1.8 if gain < -0.15 else 1


def _key(text: str, edit: Edit) -> _Key:
    before = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
    return before, text[edit.start : edit.end], edit.new


def _line_in(original: str, edited: str, line: int) -> int:
    """The line of ``original`` that a line of ``edited`` is, or stands in the place of."""
    old, new = ([each.strip() for each in text.split("\n")] for text in (original, edited))
    if old.count(new[line - 1]) == 1:
        return old.index(new[line - 1]) + 1
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if new_start < line <= new_end:
            return max(min(start + line - new_start, end), 1)
    return line
