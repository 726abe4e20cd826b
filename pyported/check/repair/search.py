"""Best-first search for the fewest and smallest edits that make a part pass."""

import heapq
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pyported.check.repair.candidate import MAX_EDITS, Candidate
from pyported.check.repair.edits import Edit, Slip
from pyported.check.repair.leads import Screened, leads, screened
from pyported.check.repair.ordering import (
    Promises,
    cheaper_half,
    is_cheap,
    key_of,
    ordered_edits,
    screening_probes,
)
from pyported.check.repair.scores import Probe, Tried
from pyported.check.repair.trials import Baseline, Trials

MAX_PROOFS = 4  # candidates that pass every probe may still fail the real comparison
_LAST_PROBES = 2  # a last edit has to pass, so it needs no more probes to rank it
# Of the budget, for the edits of the original, of a later version, and for a last edit.
_SHARES = (0.4, 0.13, 0.08)
_NARROW_SHARE = 0.25  # for a first search, among the edits that a fault or a crash points at
_LEAD_SHARE = 0.08  # with less left, choosing the edits to go on from would use it all up
_LEAST_SHARE = 0.25  # for a part, even if the function's other parts have used the budget up
_COSTLY_SHARE = 1 / 500  # of the budget, for a call of code that gets only the cheaper probes
# Code that takes this share of the budget for one call, as an optimiser does, is tried on one probe
# and may take the work of so many calls.
_SLOW_SHARE, _SLOW_RUNS = 0.05, 40


class Goal(NamedTuple):
    """What a repair of one part has to pass, from the quickest test to the slowest."""

    probes: Sequence[Probe]  # these guide the search, and the first of them fails
    others: Sequence[Probe]
    proves: Callable[[str], bool]  # given the file's text
    ends: bool  # whether the student's own version ended on every case


class Search:
    """One student's function. All its parts share one budget of work.

    ``start`` is the student's code, after any edits that it needed to be read at all.
    """

    def __init__(self, start: Candidate, trials: Trials) -> None:
        self._start = start
        self._trials = trials
        self._budget = trials.budget
        self._work = 0.0
        self._proofs = 0
        self._is_slow = self._has_failed = False
        self._crashing: set[str] = set()  # the text of the lines
        self._probes: list[Probe] = []
        self._baselines: dict[tuple[str, int], Baseline | None] = {}  # by text and count of probes
        self._results: dict[object, dict[Edit, Screened]] = {}  # by text and screening probes

    def repair(self, goal: Goal) -> Candidate | None:
        """A version that reaches the goal, if one is found."""
        self._prepare(goal)
        found = None
        if self._trials.starts_narrow:
            found = self._search(goal, self._work + _NARROW_SHARE * self._budget, is_narrow=True)
        found = found or self._search(goal, self._budget, is_narrow=False)
        self._has_failed |= not found
        if not self._has_failed:  # code that is so near to right is worth another whole search
            self._work = 0
        return found

    def _search(self, goal: Goal, limit: float, is_narrow: bool) -> Candidate | None:
        queue: list[tuple[float, int, Candidate, Promises]] = [(0, 0, self._start, {})]
        seen: set[object] = {self._start.code.text}
        while queue and self._work < limit and self._proofs < MAX_PROOFS:
            _, _, parent, promises = heapq.heappop(queue)
            known = self._baseline(parent, goal) if parent.is_readable else None
            if known is None:
                continue
            edits = ordered_edits(parent, known, promises, is_narrow)
            found, results, before = self._try_edits(parent, known, edits, goal, limit)
            if found:
                return found
            if (
                len(parent.steps) + 1 == MAX_EDITS
                or self._work + _LEAD_SHARE * self._budget >= limit
            ):
                continue
            learnt = {key_of(parent.code.text, each.edit): each.promise(before) for each in results}
            promises = {**promises, **learnt}
            changed = [each for each in results if each.may_lead_on(before)]
            # A crash on one probe must not hide how an edit does on the others.
            anywhere = known._replace(crashes=[1] * len(known.work))
            probes, run = self._probes[: len(known.work)], partial(self._run, parent, anywhere)
            for merit, behaviour, child in leads(parent, changed, probes, run):
                is_new = seen.isdisjoint({behaviour, child.code.text})
                if is_new and child.keeps_the_method_of(self._start.code):
                    seen |= {behaviour, child.code.text}
                    heapq.heappush(queue, (-merit, len(seen), child, promises))
        return None

    def _prepare(self, goal: Goal) -> None:
        """Fit the probes and the budget to the student's own version."""
        self._probes, self._baselines, self._results = list(goal.probes), {}, {}
        first = self._trials.baseline(self._start.code, self._probes[:1], goal.ends)
        self._is_slow = bool(first and first.work[0] > _SLOW_SHARE * self._trials.budget)
        crashed = set(first.crashes).intersection(first.lines[0] or ()) if first else set()
        lines = enumerate(self._start.code.text.split("\n"), 1)
        self._crashing = {line.strip() for n, line in lines if n in crashed}
        if first and self._is_slow:
            del self._probes[1:]
            self._budget = _SLOW_RUNS * min(first.work[0], self._trials.budget / 4)
        self._work, self._proofs = min(self._work, (1 - _LEAST_SHARE) * self._budget), 0
        known = self._baseline(self._start, goal)
        if known and self._needs_few_probes(known):
            cheapest = cheaper_half(known)
            self._probes = [self._probes[at] for at in cheapest]
            self._baselines = {(self._start.code.text, len(cheapest)): known.on(cheapest)}

    def _needs_few_probes(self, known: Baseline) -> bool:
        """Whether calls are costly, or are not cheap and all take one path."""
        is_straight = len(set(known.lines)) == 1 and not is_cheap(known, self._trials.budget)
        return bool(is_straight or np.mean(known.work) > _COSTLY_SHARE * self._trials.budget)

    def _baseline(self, version: Candidate, goal: Goal) -> Baseline | None:
        """None if there is no failure to go on from."""
        is_patient = goal.ends and version is self._start
        key = version.code.text, len(self._probes)
        if key not in self._baselines:
            known = self._trials.baseline(version.code, self._probes, is_patient)
            self._work += sum(known.work) + self._trials.budget / 100 if known else self._budget
            self._baselines[key] = known
        known = self._baselines[key]
        return known if known and known.scores.min() < 1 else None

    def _run(self, parent: Candidate, known: Baseline, edits: list[Edit]) -> Tried:
        """Try these edits on all the probes that ``known`` covers."""
        tried = self._trials.run(parent.code, edits, self._probes[: len(known.work)], known)
        self._work += tried.work
        return tried

    def _try_edits(
        self, parent: Candidate, known: Baseline, edits: list[Edit], goal: Goal, limit: float
    ) -> tuple[Candidate | None, list[Screened], float]:
        """A repair, or else what each edit did and the score that the version itself has."""
        depth = len(parent.steps)
        places = screening_probes(self._probes, known, self._trials.budget)
        if depth + 1 == MAX_EDITS:
            del places[_LAST_PROBES:]
        screen, on_screen = [self._probes[at] for at in places], known.on(places)
        steps = [edit for _, edit in parent.steps[len(self._start.steps) :]]
        # The narrow search has tried the needed edits alone, so they now count as a start.
        share = _SHARES[sum(not (edit.need and self._trials.starts_narrow) for edit in steps)]
        stop = min(self._work + share * self._budget, limit)
        # Slow code gets small batches, so that it cannot overrun the budget by much.
        batch = int(np.clip((stop - self._work) / sum(on_screen.work) / 2, 2, self._trials.batch))
        found = None
        results = self._results.setdefault((parent.code.text, *screen), {})
        edits = [edit for edit in edits if edit not in results]  # from the narrow search
        size = max(batch // 3, 2)  # most repairs are among the first
        while edits and not found:
            if self._work >= stop:
                # The reference has few special cases, and long code would never get to them.
                edits = [e for e in edits if e.is_borrowed and e.slip is Slip.UNHANDLED]
            some, edits, size = edits[:size], edits[size:], batch
            if not some:
                break
            tried = self._trials.run(parent.code, some, screen, on_screen)
            self._work += tried.work
            latest = list(screened(some, tried, on_screen))
            found = self._proven(parent, [e.edit for e in latest if e.score == 1], goal, known)
            results |= {each.edit: each for each in latest}
        return found, list(results.values()), on_screen.scores.mean()

    def _proven(
        self, parent: Candidate, edits: list[Edit], goal: Goal, known: Baseline
    ) -> Candidate | None:
        """The smallest of these edits that passes all the probes, and then the proof."""
        if not edits:
            return None
        edits = sorted(edits, key=lambda edit: edit.cost)[: self._trials.batch // 4 + 1]
        for edit, scores in zip(edits, self._run(parent, known, edits).scores, strict=True):
            if scores.min() < 1 or self._proofs == MAX_PROOFS:
                continue
            child = parent.edited(edit)
            is_fit = child.keeps_the_method_of(self._start.code) and child.is_readable
            if is_fit and self._passes_the_others(child, goal):
                if goal.proves(child.code.text):
                    return child
                self._proofs += 1
        return None

    def _passes_the_others(self, candidate: Candidate, goal: Goal) -> bool:
        """If not, a case that it fails joins the probes.

        A proof has no limit on its steps, so this also keeps endless candidates away from it.
        """
        if self._is_slow or not (self._trials.is_quick and goal.others):
            return True
        left_out = (each for each in goal.probes if each not in self._probes)
        probes = [*goal.others, *left_out, *self._probes[:1]]
        known = self._trials.baseline(candidate.code, probes, is_patient=True)
        if known is None:
            return False
        self._work += sum(known.work) + self._trials.budget / 20 * (known.scores.min() == 0)
        failed = [probes[at] for at in np.flatnonzero(known.scores < 1).tolist()]
        self._probes += [probe for probe in failed[:1] if probe not in self._probes]
        lines = [line.strip() for line in candidate.code.text.split("\n")]
        running = {lines[n - 1] for ran in known.lines for n in ran or () if n <= len(lines)}
        # To keep a line that crashes from ever running is no repair.
        return not failed and not self._crashing.intersection(lines) - running
