"""Best-first search for the fewest and smallest edits that make a part pass."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

import numpy as np

from pyported.check.repair.edits import Code, Edit, Need, Slip, tokens
from pyported.check.repair.scores import RETURNS, Probe, Tried
from pyported.check.repair.sketch import ERROR
from pyported.check.repair.trials import Baseline, Trials

MAX_EDITS = 3
MAX_PROOFS = 4  # candidates that pass every probe may still fail the real comparison
_FAILING_PROBES, _PASSING_PROBES = 3, 1  # on which every candidate is run
_CHEAP_SHARE = 1 / 5000  # of the budget, for a call that costs less than to define its function
_LAST_PROBES = 2
_FOLLOWED = 4  # of one version's edits, those that may get a further edit for their scores
_FOLLOWED_ANYWAY = 2  # of the needed edits, and of those that get past a crash
# Of the budget, for the edits of the original, of a later version, and for a last edit.
_SHARES = (0.4, 0.1, 0.06)
_LEAST_SHARE = 0.25  # for a part, even if the function's other parts have used the budget up
# Code that takes this share of the budget for one call, as an optimiser does, is tried on one probe
# and may take the work of so many calls.
_SLOW_SHARE, _SLOW_RUNS = 0.05, 40
# Against a score from 0 to 1:
_COST_PENALTY = 0.015
_NEEDED_BONUS = 0.12  # for each degree of need
_PAST_A_CRASH = 0.45  # what getting on to another crash counts as
_HOPELESS = 3  # the promise of an edit that made its own line crash
# A repair may change this share of the code's tokens, and a few more if it borrows none.
_OWN_WORK, _SPARE_TOKENS = 0.4, 10

# Other edits, such as `>` to `!=`, often hide a crash without mending anything.
_MENDING = {Slip.BOUND, Slip.BRACKETS, Slip.CALL, Slip.TRANSPOSE, Slip.OPERATOR, Slip.VARIABLE}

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

    def added_lines(self) -> set[int]:
        """The lines that its edits put in. To edit those as well would be to write new code."""
        new = {edit.new.strip() for _, edit in self.steps if edit.start == edit.end} - {""}
        return {n for n, line in enumerate(self.code.text.split("\n"), 1) if line.strip() in new}

    def without_trees(self) -> "Candidate":
        """The same, without what was worked out about each version, to keep for a whole class."""
        parent = self.parent and self.parent.without_trees()
        return Candidate(self.code.with_text(self.code.text), parent, self.edit)

    def slips(self) -> list[tuple[int, Slip, bool]]:
        """The line of each edit in the student's own text, its kind, and whether it recurs."""
        original = self.steps[0][0]
        places = (
            (_line_in(original, text, e.line), e.slip, e.is_repeated) for text, e in self.steps
        )
        return sorted(set(places))


class Goal(NamedTuple):
    """What a repair of one part has to pass, from the quickest test to the slowest."""

    probes: Sequence[Probe]  # these guide the search, and the first of them fails
    others: Sequence[Probe]
    proves: Callable[[str], bool]  # given the file's text
    ends: bool  # whether the student's own version ended on every case


class _Lead(NamedTuple):
    """A version that is worth a further edit."""

    merit: float
    behaviour: bytes
    candidate: Candidate


class Search:
    """One student's function. All its parts share one budget of work.

    ``start`` is the student's code, after any edits that it needed to be read at all.
    """

    def __init__(self, start: Candidate, trials: Trials) -> None:
        self._start = start
        self._tokens = Counter(tokens(start.code.text))
        self._trials = trials
        self._budget = trials.budget
        self._work = 0.0
        self._proofs = 0
        self._is_slow = False
        self._crashing: set[str] = set()  # the text of the lines
        self._probes: list[Probe] = []
        self._promise: dict[_Key, float] = {}  # below 1 for an edit that has helped before

    def repair(self, goal: Goal) -> Candidate | None:
        """A version that reaches the goal, if one is found."""
        self._probes = list(goal.probes)
        first = self._trials.baseline(self._start.code, self._probes[:1], goal.ends)
        self._is_slow = bool(first and first.work[0] > _SLOW_SHARE * self._trials.budget)
        crashed = set(first.crashes).intersection(first.lines[0] or ()) if first else set()
        lines = enumerate(self._start.code.text.split("\n"), 1)
        self._crashing = {line.strip() for n, line in lines if n in crashed}
        if first and self._is_slow:
            del self._probes[1:]
            self._budget = _SLOW_RUNS * min(first.work[0], self._trials.budget / 4)
        self._work, self._proofs = min(self._work, (1 - _LEAST_SHARE) * self._budget), 0
        queue = [(0.0, 0, self._start)]
        seen: set[object] = {self._start.code.text}
        while queue and self._work < self._budget and self._proofs < MAX_PROOFS:
            *_, parent = heapq.heappop(queue)
            found, leads = self._expand(parent, goal)
            if found:
                return found
            for merit, behaviour, child in leads:
                if seen.isdisjoint({behaviour, child.code.text}):
                    seen |= {behaviour, child.code.text}
                    heapq.heappush(queue, (-merit, len(seen), child))
        return None

    def _expand(self, parent: Candidate, goal: Goal) -> tuple[Candidate | None, list[_Lead]]:
        """Try the edits of one version. Gives a repair, or else the versions to go on from."""
        code, trials, probes = parent.code, self._trials, self._probes[:]
        known = trials.baseline(code, probes, goal.ends and parent is self._start)
        self._work += sum(known.work) + trials.budget / 100 if known else self._budget
        if known is None or known.scores.min() == 1:
            return None, []
        depth = len(parent.steps)
        edits = self._ordered(parent, known)
        places = _screen(probes, known, trials.budget)
        if depth + 1 == MAX_EDITS:
            places = places[:_LAST_PROBES]  # a last edit has to pass, and needs no ranking
        screen, on_screen = [probes[at] for at in places], known.on(places)
        before = on_screen.scores.mean()
        stop = min(
            self._work + _SHARES[depth - len(self._start.steps)] * self._budget, self._budget
        )
        # Slow code gets small batches, so that it cannot overrun the budget by much.
        batch = int(min(max((stop - self._work) / sum(on_screen.work) / 2, 2), trials.batch))
        changed: list[_Screened] = []
        for start in range(0, len(edits), batch):
            if self._work >= stop:
                break
            some = edits[start : start + batch]
            tried = trials.run(code, some, screen, on_screen)
            self._work += tried.work
            results = list(_screened(some, tried, on_screen))
            for each in results:
                self._promise[_key(code.text, each.edit)] = each.promise(before)
            changed += (e for e in results if e.score != before or e.edit.need or e.score == 1)
            passing = [each.edit for each in results if each.score == 1]
            if found := self._proven(parent, passing, goal, known):
                return found, []
        if depth + 1 == MAX_EDITS or self._work >= self._budget:
            return None, []
        return None, self._leads(parent, changed, known)

    def _proven(
        self, parent: Candidate, edits: list[Edit], goal: Goal, known: Baseline
    ) -> Candidate | None:
        """The smallest of these edits that passes all the probes, and then the proof."""
        if not edits:
            return None
        edits = sorted(edits, key=lambda edit: edit.cost)[: self._trials.batch // 4 + 1]
        tried = self._trials.run(parent.code, edits, self._probes[: len(known.work)], known)
        self._work += tried.work
        for edit, scores in zip(edits, tried.scores, strict=True):
            is_worth_it = scores.min() == 1 and self._proofs < MAX_PROOFS
            child = self._child(parent, edit) if is_worth_it else None
            if child and self._passes_the_others(child, goal):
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
        probes = [*goal.others, *goal.probes[:1]]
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

    def _leads(self, parent: Candidate, changed: list["_Screened"], known: Baseline) -> list[_Lead]:
        """The edits that did best, and some that a score does not do justice to."""
        groups = [
            (changed, _FOLLOWED),
            ([each for each in changed if each.edit.need], _FOLLOWED_ANYWAY),
            ([each for each in changed if each.is_past_a_crash], _FOLLOWED_ANYWAY),
        ]
        chosen = [_best_distinct(group, 3 * count) for group, count in groups]
        edits = list(dict.fromkeys(each.edit for group in chosen for each in group))
        if not edits:
            return []
        # A crash on one probe must not hide how the edit does on the others.
        anywhere = known._replace(crashes=[1] * len(known.work))
        tried = self._trials.run(parent.code, edits, self._probes[: len(known.work)], anywhere)
        self._work += tried.work
        rows = {edit: row for row, edit in enumerate(edits)}
        bonus = _NEEDED_BONUS * sum(edit.need for _, edit in parent.steps)

        def merit(each: _Screened) -> float:
            score = float(tried.scores[rows[each.edit]].mean())
            if each.is_past_a_crash:
                score = max(score, _PAST_A_CRASH + score / 10)
            cost = parent.cost + each.edit.cost
            return score + bonus + _NEEDED_BONUS * each.edit.need - _COST_PENALTY * cost

        leads = {}
        for group, (_, count) in zip(chosen, groups, strict=True):
            for each in sorted(group, key=merit, reverse=True)[:count]:
                if each.edit not in leads and (child := self._child(parent, each.edit)):
                    behaviour = tried.records[rows[each.edit]].tobytes() + each.mark
                    leads[each.edit] = _Lead(merit(each), behaviour, child)
        return sorted(leads.values(), key=lambda lead: -lead.merit)

    def _child(self, parent: Candidate, edit: Edit) -> Candidate | None:
        """None if it cannot be read, or is no longer the student's own work."""
        code = parent.code.with_text(edit.applied(parent.code.text))
        if code.error_line or not code.size:
            return None
        child, new = Candidate(code, parent, edit), Counter(tokens(code.text))
        changed = max((self._tokens - new).total(), (new - self._tokens).total())
        spare = 0 if any(each.is_borrowed for _, each in child.steps) else _SPARE_TOKENS
        return child if changed <= _OWN_WORK * self._start.code.size + spare else None

    def _ordered(self, parent: Candidate, known: Baseline) -> list[Edit]:
        """The edits that could matter: small ones, and those on suspect lines, first."""
        code, added = parent.code, parent.added_lines()
        suspicion = _suspicion(known, is_last=len(parent.steps) + 1 == MAX_EDITS)
        crashes = set(np.array(known.crashes)[known.scores < 1].tolist()) - {0}
        ranked: dict[tuple[int, int, str], tuple[float, Edit]] = {}
        for edit in (each for each in code.edits() if each.line not in added or each.anchor):
            # A plain fault counts even if an earlier crash keeps its line from running.
            weight = 1 if edit.need else suspicion(edit.anchor or edit.line)
            promise = 1 if edit.line in crashes else self._promise.get(_key(code.text, edit), 1)
            if (
                weight
                and (promise < _HOPELESS or edit.need)
                and edit.new != code.text[edit.start : edit.end]
            ):
                if edit.slip is Slip.STRAY and edit.line in crashes:
                    # If that is enough, any other edit that passes has only made the line harmless.
                    edit = edit._replace(slip=Slip.CRASH, cost=min(edit.cost, 0.5))
                rank = edit.cost * promise / weight
                rank /= 1 + edit.need
                place = edit.start, edit.end, edit.new
                ranked[place] = min(ranked.get(place, (rank, edit)), (rank, edit))
        edits = [edit for _, edit in sorted(ranked.values())]
        # The order of a repair's edits is free, so a crash with a plain cause can be mended first.
        if plain := crashes & {
            edit.anchor or edit.line for edit in edits if edit.need is Need.SURE
        }:
            return [edit for edit in edits if edit.need or edit.line in plain]
        return edits


class _Screened(NamedTuple):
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
            self.score == 1 or self.is_past_a_crash or (self.edit.need and self.score < RETURNS)
        )
        return self.edit.new.encode(errors="replace") if is_hidden else b""

    def promise(self, before: float) -> float:
        """What to multiply its cost by in later versions, given the score that it started from."""
        if self.score > before + 0.01:
            return 0.4
        if self.is_broken:
            return _HOPELESS
        return 1.6 if self.score < before - 0.15 else 1


def _screened(edits: Sequence[Edit], tried: Tried, known: Baseline) -> Iterator[_Screened]:
    crashes = set(known.crashes) - {0}
    errors = np.where(tried.records[..., 0] == ERROR, tried.records[..., 1], 0).tolist()
    means = tried.scores.mean(axis=1).tolist()
    for edit, mean, records, lines in zip(edits, means, tried.records, errors, strict=True):
        is_past = edit.line in crashes and edit.slip in _MENDING and mean < _PAST_A_CRASH
        is_broken = edit.line in lines and edit.line not in crashes
        is_past = is_past and edit.line not in lines and mean > 0
        yield _Screened(edit, mean, records.tobytes(), is_past, is_broken)


def _best_distinct(results: Sequence[_Screened], count: int) -> list[_Screened]:
    distinct: dict[bytes, _Screened] = {}
    for each in sorted(results, key=lambda each: _COST_PENALTY * each.edit.cost - each.score):
        distinct.setdefault(each.behaviour + each.mark, each)
    return list(distinct.values())[:count]


def _suspicion(known: Baseline, is_last: bool) -> Callable[[int], float]:
    """Ochiai's measure of each line, raised where the code crashes. 0 if no failure runs it."""
    failed = known.scores < 1
    crashes = set(np.array(known.crashes)[failed].tolist())
    failing: Counter[int] = Counter()
    running: Counter[int] = Counter()
    for lines, fails in zip(known.lines, failed, strict=True):
        running.update(lines or ())
        failing.update(lines or () if fails else ())

    @cache
    def suspicion(line: int) -> float:
        bonus = 0.7 * (line in crashes)
        if not failing:
            return 1 + bonus
        if not failing[line]:
            return bonus
        if is_last and failing[line] < failed.sum():
            return 0  # one edit has to mend every failure, and some do not run this line
        return 0.3 + bonus + failing[line] / math.sqrt(failed.sum() * running[line])

    return suspicion


def _screen(probes: Sequence[Probe], known: Baseline, budget: float) -> list[int]:
    """A few probes that take different paths: a passing one, and then a typical failing one."""
    is_cheap = known.lines[0] is None or np.mean(known.work) < _CHEAP_SHARE * budget
    alike = _FAILING_PROBES if is_cheap else 1  # how many may take the same path
    by_size = sorted(range(len(probes)), key=lambda at: probes[at].size)
    chosen: list[int] = []
    for passes in False, True:
        group = [at for at in by_size if (known.scores[at] == 1) == passes]
        typical = group[len(group) // 2 :][:1]
        paths = {(known.lines[at], known.crashes[at]): at for at in group + typical}
        spread = list(dict.fromkeys([*typical, *reversed(paths.values()), *group[:-alike:-1]]))
        chosen += spread[: _PASSING_PROBES if passes else _FAILING_PROBES]
    # Most edits crash, and that ends their turn only on a probe which used to pass.
    return chosen[-1:] + chosen[:-1] if known.scores[chosen[-1]] == 1 else chosen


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
