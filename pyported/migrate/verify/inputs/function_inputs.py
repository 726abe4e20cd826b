"""Gather one function's inputs, and run the original on them."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, cycle, groupby, islice, product
from operator import attrgetter
from typing import Literal, Self, TypeAlias

import numpy as np

from pyported.assignments import Case, Function, draw_cases
from pyported.cases import Args
from pyported.cases.attacks import attack_cases
from pyported.cases.branches import branch_candidates
from pyported.cases.edges import SIZE_OF_ONE, edge_cases
from pyported.cases.forms import ArgumentForms
from pyported.cases.nearby import mixed_signs, nearby, without_symmetry
from pyported.cases.redraw import fresh
from pyported.cases.select import Selector, representatives, size_variety
from pyported.migrate.verify.inputs.callers import Callers
from pyported.migrate.verify.inputs.explorer import Explorer
from pyported.migrate.verify.inputs.finder import CallFinder
from pyported.migrate.verify.inputs.steering import steer
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.observe.model import FUNCTION
from pyported.observe.octave.observer import OctaveRun
from pyported.recording import RecordedCall
from pyported.runners import Call
from pyported.syntax import tree
from pyported.values import Value
from pyported.values.compare import plain
from pyported.values.predicates import is_blank, is_numeric_array, is_scalar
from pyported.values.walk import Place, as_held, element_count, leaves

# Given inputs are traced, so the translation is made from them. The others test it. On an
# attack, which is outside what was traced, the Python may raise an error but give no other value.
Origin: TypeAlias = Literal["given", "fresh", "edge", "attack"]

FEWER_OUTPUTS = "nargout ="  # the start of such an input's label
SLOW_SECONDS = 0.25  # for one call

_MAX_SECONDS = 20.0  # for one batch of calls
_BATCH_SECONDS = 2.0  # what a batch should take
_FIGURE_SECONDS = 0.2
_MIN_BATCH = 3
# A function is costly if no call takes less. It then gets so many inputs of each origin.
_COSTLY_SECONDS = _BATCH_SECONDS / _MIN_BATCH
_IF_COSTLY: Mapping[Origin, int] = {"given": 1, "fresh": 2, "edge": 1, "attack": 1}
_FRESH_DRAWS = 8
_FRESH_ASSIGNED = 10
_FEWEST_FRESH = 3
_OTHER_POINTS = (-1.3, 0.0, 3.7, -0.4, -12.6, 41.9, 0.03, 1.0)
_MAX_ELEMENTS_REPLAYED = 2_500  # a larger recorded call is only a model for fresh ones


@dataclass(eq=False)
class Input:
    """A case of ``function``, the call that runs it and, once it is made, Octave's run."""

    function: str
    origin: Origin
    case: Case
    entry: str  # what `call` calls: the function or, if the case holds handles, a caller of it
    call: Call
    run: OctaveRun | None = None
    answers: Sequence[str] = ()  # typed at each call of ``input``
    constants: Mapping[str, float] = field(default_factory=dict)  # changed in a script's Python
    edited: Mapping[str, str] = field(default_factory=dict)  # the originals that ran, if changed
    earlier: tuple["Input", ...] = ()  # called first, in the same process

    def in_edited_code(
        self, octave: OctaveRunner, texts: Mapping[str, str], seconds: float
    ) -> Self:
        """This input, run again with ``texts`` in place of the files that have their names."""
        edited, seed = {**self.edited, **texts}, self.run.seed if self.run else 0
        after = [each.call for each in self.earlier]
        [run] = octave.observe(
            self.entry, [self.call], seconds, seed, answers=self.answers, edited=edited, after=after
        )
        return replace(self, run=run, edited=edited)

    @property
    def is_usable(self) -> bool:
        """Whether the original returned, or raised an error of its own."""
        return self.has_returned or (self.run is not None and self.run.observed.deliberate)

    @property
    def is_ordinary(self) -> bool:
        return self.origin in ("given", "fresh")

    @property
    def has_returned(self) -> bool:
        return self.run is not None and not self.run.observed.error


class FunctionInputs:
    """The inputs of one function. ``graded`` is its entry in the assignment, if it has one."""

    def __init__(
        self, name: str, graded: Function | None, octave: OctaveRunner, callers: Callers, seed: int
    ) -> None:
        self.name = name
        self.graded = graded
        self.kept: list[Input] = []
        self.attacks: list[Input] = []  # those on which the original returns
        self.named: list[RecordedCall] = []  # the calls that the user wrote: all are compared
        self.failure = ""  # why no given input can be used
        self.is_guessed = False  # no call was recorded, so the inputs come from a guess
        self.finder = CallFinder(octave, name)
        self._octave = octave
        self._callers = callers
        self._seed = seed
        self._draws = 0  # each batch has a seed of its own
        self._selector = Selector()
        self._models: list[Args] = []  # what fresh inputs are drawn like
        self._nargout = 0
        self._applied: dict[int, int] = {}  # the outputs that are handles: see ``Callers``
        self._seconds_per_call: float | None = None

    @property
    def needs_recorded_calls(self) -> bool:
        return not self.graded and bool(self._definition.parameters)

    @property
    def returning(self) -> list[Input]:
        """The inputs on which the original returns."""
        return [item for item in self.kept if item.has_returned]

    @property
    def returns_only_zeros(self) -> bool:
        runs = (item.run.observed for item in self.returning if item.run)
        outputs = [value for run in runs for value in run.outputs]
        return bool(outputs) and all(map(is_blank, outputs))

    @property
    def is_costly(self) -> bool:
        runs = (item.run for item in self.returning if item.run and item.is_ordinary)
        return min((run.seconds for run in runs), default=-np.inf) > _COSTLY_SECONDS

    def add_given(self, recorded: Sequence[RecordedCall] = ()) -> None:
        """Run the assignment's cases, or else some recorded calls and a few drawn like them."""
        if self.graded:
            cases = [case for case in self._assigned_cases() if not case.edge]
        elif recorded:
            self._models = representatives(call.args for call in recorded)
            cases = [self._as_case(args) for args in self._models if _is_replayable(args)]
        else:
            cases = [Case()]
        named = [self._as_case(call.args) for call in self.named]
        for nargout in self._output_counts(recorded):
            self._nargout, self._selector = nargout, Selector()
            if self.graded:  # the first shows whether there is time for the others
                self._select([cases[:1]], "given")
            self._select([[*(cases[:1] if self.is_costly else cases), *named]], "given")
            if (
                not cases and not named
            ):  # redrawn inputs are small, so one that takes long may never end
                self._seconds_per_call = _BATCH_SECONDS / _FRESH_DRAWS
            self._select([self._redrawn(max(_MIN_BATCH, len(self._models)))], "given")
            if self.returning:
                self.failure = ""
                self._call_returned_handles()
                return

    def _call_returned_handles(self) -> None:
        """From now on, compare what each returned handle gives, if it accepts some numbers."""
        first, uncalled = self.returning[0], self.kept
        assert first.run is not None
        arities = {
            node.targets[0]: len(node.value.parameters)
            for node in tree.walk(self._definition)
            if isinstance(node, tree.Assign) and isinstance(node.value, tree.AnonymousFunction)
        }
        outputs = zip(self._definition.outputs, first.run.observed.outputs, strict=False)
        for position, (name, value) in enumerate(outputs):
            if is_function(value):
                self._applied[position] = arities.get(tree.Name(name), 1)
        if self._applied:
            self.kept = []
            self.admit(self._inputs((item.case for item in uncalled), "given"))
            if not self.returning:
                self.kept, self._applied, self.failure = uncalled, {}, ""

    def add_untraced(self) -> None:
        """Run new fresh inputs, and edge cases made from one. The first time, run attacks too."""
        assigned = self._assigned_cases() + self._assigned_cases()
        enough = _IF_COSTLY["fresh"] if self.is_costly else _FEWEST_FRESH
        added = self._select(self._fresh_batches(assigned), "fresh", enough)
        edges, attacks = [case for case in assigned if case.edge], list[Case]()
        if usable := [item for item in added if item.has_returned] or self.returning:
            model = max((item.case.args for item in usable), key=size_variety)
            edges += edge_cases(model, self._parameters)
            edges += without_symmetry(model, self._parameters)
            edges += mixed_signs(model, self._parameters) if self.is_guessed else ()
            attacks += attack_cases(model, self._parameters) if not self.attacks else ()
        new = [case for case in self._affordable(edges, "edge") if self._selector.is_new(case.args)]
        inputs = self._inputs(new, "edge")
        inputs += self._inputs(self._affordable(attacks, "attack"), "attack")
        for item in filter(self._changes_a_fixed_size, inputs):
            item.origin = "attack"
        self.admit(self._ending(inputs))
        self._add_other_points(usable)

    def _add_other_points(self, models: Sequence[Input]) -> None:
        """Call each returned handle with numbers of other signs and sizes, and with an argument."""
        if not (count := max(self._applied.values(), default=0)) or not models:
            return
        numbers = [
            float(np.real(x).item()) for x in map(plain, models[0].case.args) if is_scalar(x)
        ]
        numbers = [*numbers[:2], *_OTHER_POINTS]
        inputs = []
        for start, model in zip(range(len(numbers)), cycle(models)):
            point = np.resize(np.roll(numbers, -start), count).tolist()
            edge = f"its function called with {', '.join(f'{x:g}' for x in point)}"
            call = Call(model.case.args, self._nargout)
            if made := self._callers.without_handles(self.name, call, self._applied, point):
                case = Case(*call.args, edge=edge)
                inputs.append(Input(self.name, "edge", case, *made, answers=model.answers))
        inputs = inputs[: _MIN_BATCH if self.is_costly else None]
        self._run(inputs)
        # Where a real function turns complex, the point is outside its domain.
        is_real = not any(map(_returns_complex, models))
        self.kept += [i for i in inputs if i.has_returned and not (is_real and _returns_complex(i))]

    def withhold_drawn(self, recorded: Sequence[RecordedCall]) -> list[Input]:
        """If no fresh input is left, as for a table of a few cases, the drawn ones become fresh.

        Gives those, which must then be left out of the trace.
        """
        if self.graded or not recorded or any(item.origin == "fresh" for item in self.returning):
            return []
        seen = Selector(self._as_case(call.args).args for call in recorded)
        given = [item for item in self.returning if item.origin == "given"]
        drawn = [item for item in given[1:] if seen.is_new(item.case.args)]
        for item in drawn:
            item.origin = "fresh"
        return drawn

    def _changes_a_fixed_size(self, item: Input) -> bool:
        """Whether it cuts a size that all ordinary inputs share, as that of a point in space."""
        if item.case.edge != SIZE_OF_ONE:
            return False
        usual = [_sizes(each.case.args) for each in self.returning if each.is_ordinary]
        return any(
            {sizes.get(axis) for sizes in usual} == {usual[0].get(axis)} != {size}
            for axis, size in _sizes(item.case.args).items()
        )

    def add(self, cases: Iterable[Case], origin: Origin) -> list[Input]:
        """Run as many of the cases as time allows, and give those that are new and usable."""
        return self._select([self._affordable(list(cases), origin)], origin)

    def add_fewer_outputs(self) -> list[Input]:
        """If the code reads ``nargout``, ask it for each smaller number of outputs."""
        if tree.Name("nargout") not in tree.walk(self._definition):
            return []
        inputs = []
        for item, count in product(self.returning[-2:], range(1, self._nargout)):
            case = Case(*item.case.args, edge=f"{FEWER_OUTPUTS} {count}")
            call = Call(case.args, count)
            if made := self._callers.without_handles(self.name, call, self._applied):
                inputs.append(Input(self.name, "edge", case, *made, answers=item.answers))
        return self.admit(inputs)

    def add_steered(self) -> list[Input]:
        """Add inputs that reach statements which the given ones do not. Gives the ordinary ones.

        These are given too, to be traced. The others, such as an empty array, are edge cases.
        """
        models = [as_held(item.case.args) for item in self.returning if item.origin == "given"]
        if not self._parameters or self._octave.asks_for_input(self.name):
            return []
        explorer = Explorer(self._octave, self.name)
        suggested = self.finder.suggestions(models[0])
        found = steer(explorer, models, self._parameters, self._nargout, suggested)
        self.finder.keep_samples(each.case.args for each in found)
        ordinary = (self._as_case(each.case.args) for each in found if each.is_ordinary)
        added = self._select([ordinary], "given")
        # A translation is made from these, so others like them must test it.
        like = (each.case.with_args(fresh(each.case.args, self._rng())) for each in found)
        others = [each.case for each in found if not each.is_ordinary]
        self._select([[*others, *self._affordable(list(like), "edge")]], "edge")
        return added

    def _ending(self, inputs: Sequence[Input]) -> Sequence[Input]:
        """Without those on which a loop seems endless, as each would use up a batch's time."""
        nodes = (node for each in self._octave.involved(self.name) for node in tree.walk(each.tree))
        if not inputs or not any(isinstance(node, tree.While | tree.DoUntil) for node in nodes):
            return inputs
        calls = [item.case.args for item in (self.returning[0], *inputs)]
        runs = Explorer(self._octave, self.name).run(calls, self._nargout)
        if not runs or runs[0].error:
            return inputs
        slow = [item for item, run in zip(inputs, runs[1:], strict=False) if run.is_slow]
        return [item for item in inputs if item not in slow]

    def candidates(self, models: Sequence[Input] = ()) -> list[Input]:
        """Inputs like ``models`` that may reach other lines. Pass the useful ones to ``admit``."""
        code = self._octave.sources[self.name].tree
        models = models or sorted(self.returning, key=lambda item: item.origin != "fresh")
        made = (branch_candidates(item.case.args, self._parameters, code) for item in models[:2])
        return self._inputs((case for cases in made for case in cases), "edge")

    def admit(self, inputs: Sequence[Input]) -> list[Input]:
        """Run ``inputs``, and keep those on which the original returns or calls ``error``."""
        self._run(inputs)
        kept = []
        for item in inputs:
            assert item.run is not None
            if item.origin == "given":
                self.failure = self.failure or item.run.observed.error
                if item.run.ended:
                    self._seconds_per_call = max(self._seconds_per_call or 0, item.run.seconds)
            if item.origin == "attack":
                self.attacks += [item] if item.has_returned else []
            elif item.is_usable:
                kept.append(item)
        self.kept += kept
        return kept

    def _run(self, inputs: Sequence[Input]) -> None:
        for entry, group in groupby(sorted(inputs, key=attrgetter("entry")), attrgetter("entry")):
            batch = list(group)
            calls = [item.call for item in batch]
            # Slow calls run side by side, and one that never ends cannot use the others' time.
            apart = (self._seconds_per_call or 0) > SLOW_SECONDS
            seconds = self.time_limit(1 if self.is_costly else 2 if apart else len(calls))
            runs = self._octave.observe(entry, calls, seconds, apart=apart)
            for item, run in zip(batch, runs, strict=True):
                item.run = run

    def time_limit(self, count: int) -> float:
        """Seconds enough for ``count`` ordinary calls, and few enough to wait out a hang."""
        if self._seconds_per_call is None:
            return _MAX_SECONDS
        return min(1 + 2 * count * self._seconds_per_call, _MAX_SECONDS)

    def _select(
        self, batches: Iterable[Iterable[Case]], origin: Origin, enough: int = 1
    ) -> list[Input]:
        """Keep the usable cases of one batch after another, until there are ``enough``."""
        return self._selector.select(
            batches, lambda new: self.admit(self._inputs(new, origin)), enough
        )

    def _inputs(self, cases: Iterable[Case], origin: Origin) -> list[Input]:
        inputs = []
        for case in cases:
            call = Call(case.args, self._nargout)
            if made := self._callers.without_handles(self.name, call, self._applied):
                answers = self._octave.answers_for(made[0])
                inputs.append(Input(self.name, origin, case, *made, answers=answers))
            elif not self.failure:
                self.failure = "it is given a handle in a struct array, or one that cannot be read"
        return inputs

    def _output_counts(self, recorded: Sequence[RecordedCall]) -> Iterable[int]:
        """Python returns every output, so try all of them, then as many as the callers took."""
        outputs = self._definition.outputs
        taken = max((call.nargout for call in recorded), default=min(len(outputs), 1))
        every = len(outputs) - 1 + taken if "varargout" in outputs else len(outputs)
        return dict.fromkeys([every, taken])

    def _fresh_batches(self, assigned: Sequence[Case]) -> Iterator[Sequence[Case]]:
        """The assignment's cases, then redrawn ones in case it has none that are new."""
        more = (case for _ in range(_FRESH_ASSIGNED) for case in self._assigned_cases())
        seen = Selector(item.case.args for item in self.kept)  # a generator may repeat a case
        ordinary = (c for c in chain(assigned, more) if not c.edge and seen.is_new(c.args))
        yield self._affordable(list(islice(ordinary, _FRESH_ASSIGNED)), "fresh")
        self._models = self._models or [item.case.args for item in self.returning]
        yield self._affordable(self._redrawn(_FRESH_DRAWS), "fresh")
        # The structure of the arguments may be more than a redraw keeps, as in a table of indices.
        rng = self._rng()
        yield [self._as_case(args) for model in self._models[:2] for args in nearby(model, rng)]

    def _affordable(self, cases: Sequence[Case], origin: Origin) -> Sequence[Case]:
        """As many as fit in a batch's time, so that a slow function gets fewer."""
        if self.is_costly:
            return cases[: _IF_COSTLY[origin]]
        seconds = self._seconds_per_call or 0.0
        series = max((len(item.run.observed.marks) for item in self.kept if item.run), default=0)
        if series:
            seconds += _FIGURE_SECONDS * (1 + series / 20)
        return cases[: max(_MIN_BATCH, int(_BATCH_SECONDS / max(seconds, 1e-3)))]

    def _assigned_cases(self) -> list[Case]:
        """A new draw from each of the assignment's case generators for this function."""
        if not (graded := self.graded):
            return []
        self._draws += 1
        seed = 1000 * self._seed + self._draws
        parts = {id(part.cases or graded.cases): part for part in graded.parts}
        return [case for part in parts.values() for case in draw_cases(graded, part, seed)]

    def _redrawn(self, count: int) -> list[Case]:
        rng = self._rng()
        drawn = []
        for number, model in enumerate((self._models * count)[:count]):
            if self.finder.accepted and number % 4 != 3:
                drawn.append(self.finder.accepted.draw(rng))
            else:  # sizes may be part of the task, so every third draw keeps them
                drawn.append(fresh(model, rng, resize=number % 3 != 2 or not _is_replayable(model)))
        return list(map(self._as_case, drawn))

    def _rng(self) -> np.random.Generator:
        self._draws += 1
        return np.random.default_rng([self._seed, self._draws, zlib.crc32(self.name.encode())])

    def _as_case(self, args: Args) -> Case:
        """Each argument in its own lowest rank, so that the translation accepts that rank too.

        An assignment's own Python, such as its starter, may be given it, so there the ranks stay.
        """
        models = [as_held(i.case.args) for i in self.kept if self.graded and i.origin == "given"]
        forms = ArgumentForms([RecordedCall(each, ()) for each in models or [as_held(args)]])
        return Case(*forms.arguments(as_held(args)))

    @property
    def _definition(self) -> tree.FunctionDefinition:
        return self._octave.sources[self.name].tree.functions[0]

    @property
    def _parameters(self) -> list[str]:
        return [parameter.name for parameter in self._definition.parameters]


def _sizes(args: Args) -> dict[tuple[Place, int], int]:
    """The length of each axis of each array."""
    shapes = ((place, getattr(leaf, "shape", ())) for place, leaf in leaves(args))
    return {(place, axis): size for place, shape in shapes for axis, size in enumerate(shape)}


def _returns_complex(item: Input) -> bool:
    outputs = item.run.observed.outputs if item.run else []
    return any(is_numeric_array(value) and value.dtype.kind == "c" for value in outputs)


def _is_replayable(args: Args) -> bool:
    return element_count(args) <= _MAX_ELEMENTS_REPLAYED


def is_function(value: Value) -> bool:
    """Whether an observed value stands for a handle."""
    return isinstance(value, str) and value == FUNCTION


def is_missing_file(error: str) -> bool:
    """Whether an error of Octave's says that a data file is not there."""
    return "unable to find file" in error or "unable to open file" in error
