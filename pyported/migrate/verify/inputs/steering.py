"""Search for inputs that reach the statements of the original which its ordinary ones do not."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.branches import MISFIT, branch_candidates, misfit_candidates, mixed_candidates
from pyported.cases.select import Selector
from pyported.migrate.verify.inputs.explorer import Exploration, Explorer
from pyported.syntax import tree
from pyported.values.predicates import is_numeric_array, is_whole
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
    code, rng, selector = explorer.sources[0].tree, np.random.default_rng(0), Selector(models)
    runs = explorer.run(models, nargout)
    covered = {probe for run in runs if run.is_usable for probe in run.hits}
    if any(run.is_slow for run in runs):
        return []
    forms = list(map(_forms, models))
    seen, found = set(covered), list[Steered]()

    pending, barren = list(models[:1]), 0
    opening = [*suggested, *misfit_candidates(pending[0], names)]
    for _ in range(_ROUNDS):
        if not runs or not pending or explorer.statements <= covered or barren == _BARREN_ROUNDS:
            break
        varied = (c for args in pending[:_MODELS] for c in _variations(args, names, code, rng))
        fitting = (case for case in chain(opening, varied) if explorer.can_take(case.args))
        cases = [case for case in fitting if selector.is_new(case.args)]
        opening, barren = [], barren + 1
        strangeness = {id(case): _strangeness(case, forms) for case in cases}
        cases.sort(key=lambda case: strangeness[id(case)])
        del pending[:_MODELS]
        runs = explorer.run([case.args for case in cases], nargout)
        for case, run in zip(cases, runs, strict=False):
            if run.is_usable and (run.hits & explorer.statements) - covered:
                is_ordinary = not strangeness[id(case)] and not run.error and run.is_plain
                found.append(Steered(case, run, is_ordinary))
                covered, barren = covered | run.hits, 0
            if (run.hits & explorer.own) - seen and strangeness[id(case)] < 2:
                pending.insert(0, case.args)
                seen |= run.hits
    return found


def _variations(
    args: Args, names: Sequence[str], code: tree.Node, rng: Generator
) -> Iterator[Case]:
    yield from branch_candidates(as_held(args), names, code)
    yield from mixed_candidates(args, code, rng, _MIXED)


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
