"""Search for inputs that reach the statements of the original which its ordinary ones do not."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.branches import MISFIT, branch_candidates, misfit_candidates, mixed_candidates
from pyported.cases.select import Selector
from pyported.migrate.verify.inputs.explorer import Exploration, Explorer
from pyported.syntax import tree
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell, is_numeric_array, is_whole
from pyported.values.walk import Place, as_held, leaves

_ROUNDS = 5
_BARREN_ROUNDS = 2  # in a row, that reach no new statement
_MODELS = 2  # in one round
_MIXED = 40  # for each model

# For each leaf: its type and the pattern of its shape, and whether it is whole.
_Forms: TypeAlias = dict[Place, tuple[object, bool]]


class Steered(NamedTuple):
    case: Case
    run: Exploration
    is_ordinary: bool  # it returns, and its arguments have the ranks and types of a model's


def steer(
    explorer: Explorer,
    models: Sequence[Args],
    names: Sequence[str],
    nargout: int,
    suggested: Iterable[Case] = (),
) -> list[Steered]:
    """Cases that each reach a statement that neither ``models`` nor the cases before it reach.

    ``names`` are the parameters, and ``suggested`` are tried first. Each round varies the cases
    that reached a new statement, or a new part of a condition, in the round before.
    """
    runs = explorer.run(models, nargout)
    if not runs or any(run.is_slow for run in runs):
        return []
    progress = _Progress(explorer, models, runs)
    code, rng, selector = explorer.sources[0].tree, np.random.default_rng(0), Selector(models)
    cases, barren = [*suggested, *misfit_candidates(models[0], names)], 0
    for _ in range(_ROUNDS):
        if progress.is_over or barren == _BARREN_ROUNDS:
            break
        for args in progress.next_models():
            cases += _variations(args, names, code, rng)
        new = (c for c in cases if explorer.can_take(c.args) and selector.is_new(c.args))
        cases, barren = [], 0 if progress.try_cases(new, nargout) else barren + 1
    return progress.found


class _Progress:
    """What the search has reached, and the cases that it has yet to vary."""

    def __init__(
        self, explorer: Explorer, models: Sequence[Args], runs: Sequence[Exploration]
    ) -> None:
        self.found: list[Steered] = []
        self._explorer = explorer
        self._forms = list(map(_forms, models))
        self._covered = {probe for run in runs if run.is_usable for probe in run.hits}
        self._seen = set(self._covered)  # also by runs that then failed
        self._pending = list(models[:1])

    @property
    def is_over(self) -> bool:
        return not self._pending or self._explorer.statements <= self._covered

    def next_models(self) -> list[Args]:
        models, self._pending = self._pending[:_MODELS], self._pending[_MODELS:]
        return models

    def try_cases(self, cases: Iterable[Case], nargout: int) -> bool:
        """Run them, the least strange first. Say if any reached a new statement."""
        explorer, count = self._explorer, len(self.found)
        ranked = sorted(((_strangeness(c, self._forms), c) for c in cases), key=itemgetter(0))
        runs = explorer.run([case.args for _, case in ranked], nargout)
        for (strangeness, case), run in zip(ranked, runs, strict=False):
            if run.is_usable and (run.hits & explorer.statements) - self._covered:
                is_ordinary = not strangeness and not run.error and run.is_plain
                self.found.append(Steered(case, run, is_ordinary))
                self._covered |= run.hits
            if (run.hits & explorer.own) - self._seen and not case.edge.startswith(MISFIT):
                self._pending.insert(0, case.args)
                self._seen |= run.hits
        return len(self.found) > count


def _variations(
    args: Args, names: Sequence[str], code: tree.Node, rng: Generator
) -> Iterator[Case]:
    yield from branch_candidates(as_held(args), names, code)
    yield from mixed_candidates(args, code, rng, _MIXED)
    for at, arg in enumerate(map(to_octave, args)):
        if is_cell(arg) and arg.ndim == 2:
            for cell in arg[:1, :1], np.hstack([arg, arg]):
                yield Case(*args[:at], cell, *args[at + 1 :], edge="a cell of another size")


def _strangeness(case: Case, models: Sequence[_Forms]) -> int:
    """0 for the forms of a model, as far as both go; 1 for other forms; 2 for a misfit."""
    if case.edge.startswith(MISFIT):
        return 2
    own = _forms(case.args)
    for forms in models:
        # A whole number will do for a fraction.
        shared = ((own[place], forms[place]) for place in own.keys() & forms.keys())
        if all(new[0] == old[0] and new[1] >= old[1] for new, old in shared):
            return 0
    return 1


def _forms(args: Args) -> _Forms:
    forms: _Forms = {}
    for place, leaf in leaves(args):
        if is_numeric_array(leaf):
            forms[place] = (leaf.dtype, *(min(size, 2) for size in leaf.shape)), is_whole(leaf)
        else:
            forms[place] = type(leaf), True
    return forms
