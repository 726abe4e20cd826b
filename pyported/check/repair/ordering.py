"""Which edits of one version to try, in which order, and on which probes."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from pyported.check.repair.candidate import MAX_EDITS, Candidate
from pyported.check.repair.edits import Edit, Need, Slip, own_for_borrowed
from pyported.check.repair.scores import Probe
from pyported.check.repair.trials import Baseline

_FAILING_PROBES, _PASSING_PROBES = 3, 1  # on which every candidate is run
_CHEAP_SHARE = 1 / 5000  # of the budget, for a call that costs less than to define its function
_OF_NAMES = (Slip.VARIABLE, Slip.SPELLING)
_SAME_LINE = 0.7  # of its cost, for an edit of a line in which the text has just shown a fault
HOPELESS = 3  # the promise of an edit that made its own line crash

# What to multiply an edit's cost by, from how it did in earlier versions. The key outlasts edits.
Promises: TypeAlias = Mapping[tuple[str, str, str], float]


def key_of(text: str, edit: Edit) -> tuple[str, str, str]:
    before = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
    return before, text[edit.start : edit.end], edit.new


def ordered_edits(
    version: Candidate, known: Baseline, promises: Promises, is_narrow: bool
) -> list[Edit]:
    """The edits that could matter: small ones, and those on suspect lines, first.

    If ``is_narrow``, only those on a line that crashes or whose text has shown a fault.
    """
    text, added = version.code.text, version.added_lines()
    latest = version.edit.line if version.edit and version.edit.need else 0
    suspicion = _suspicion(known, is_last=len(version.steps) + 1 == MAX_EDITS)
    crashes = set(np.array(known.crashes)[known.scores < 1].tolist()) - {0}
    idle = set(known.idle) - crashes
    lines = {*crashes, latest}
    if not is_narrow:
        lines = set(filter(suspicion, range(1, text.count("\n") + 2))) - idle

    def rank(edit: Edit) -> float:
        is_suspect = suspicion(edit.line) and edit.line not in idle
        if edit.line in added and not edit.anchor and edit.need < Need.SURE:
            return math.inf
        if edit.need:  # it counts even if an earlier crash keeps its line from running
            is_idle = edit.slip in _OF_NAMES and not (crashes or is_suspect)
            return math.inf if is_idle else edit.cost / (1 + edit.need)
        if is_narrow and edit.line not in lines:
            return math.inf
        weight = suspicion(edit.anchor or edit.line)
        promise = 1 if edit.line in crashes else promises.get(key_of(text, edit), 1)
        if not (weight and (is_suspect or edit.anchor)) or promise == HOPELESS:
            return math.inf
        return edit.cost * promise / weight * (_SAME_LINE if edit.line == latest else 1)

    made = own_for_borrowed(text, list(version.code.edits(lines)))
    edits = (_at_a_crash(edit, known) if edit.line in crashes else edit for edit in made)
    distinct: dict[tuple[int, int, str], Edit] = {}
    for value, edit in sorted((rank(edit), edit) for edit in edits):
        if value < math.inf and edit.new != text[edit.start : edit.end]:
            distinct.setdefault(edit[:3], edit)
    return _plain_crash_first(list(distinct.values()), crashes)


def _at_a_crash(edit: Edit, known: Baseline) -> Edit:
    if edit.slip is Slip.STRAY:
        # If deleting the line is enough, any other edit that passes has only made it harmless.
        return edit._replace(slip=Slip.CRASH, cost=0.4 + edit.cost / 20)
    # No more is known of a line that the graded outputs do not need than that it no longer crashes.
    return edit._replace(slip=Slip.CRASH) if edit.line in known.aside else edit


def _plain_crash_first(edits: list[Edit], crashes: set[int]) -> list[Edit]:
    """The order of a repair's edits is free, so a crash with a plain cause is mended first."""
    plain = crashes & {edit.anchor or edit.line for edit in edits if edit.need >= Need.SURE}
    return [edit for edit in edits if edit.need or edit.line in plain] if plain else edits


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


def cheaper_half(known: Baseline) -> list[int]:
    """The places of the failing probes that take least work, and then of the passing ones."""
    by_work = sorted(range(len(known.work)), key=known.work.__getitem__)
    groups = ([at for at in by_work if (known.scores[at] == 1) == each] for each in (False, True))
    return [at for group in groups for at in group[: (len(group) + 1) // 2]]


def is_cheap(known: Baseline, budget: float) -> bool:
    """Whether one more probe adds little to the cost of trying a candidate."""
    return bool(known.lines[0] is None or np.mean(known.work) < _CHEAP_SHARE * budget)


def screening_probes(probes: Sequence[Probe], known: Baseline, budget: float) -> list[int]:
    """A few probes that take different paths: a passing one, and then a typical failing one."""
    alike = _FAILING_PROBES if is_cheap(known, budget) else 1  # how many may take the same path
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
