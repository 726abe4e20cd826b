"""What one call leaves for the next, in global and persistent variables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyported.assignments import Case
from pyported.migrate.sources import Folder, free_names
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import replaced_in, stored_in
from pyported.migrate.verify.inputs import FunctionInputs, Input
from pyported.migrate.verify.inputs.global_values import globals_in
from pyported.migrate.verify.octave_runner import CLOCKS, OctaveRunner
from pyported.syntax import tree
from pyported.syntax.splicing import spliced
from pyported.values.compare import plain
from pyported.values.predicates import is_empty

_LONGEST_SERIES = 4  # of calls


def _involved(name: str, folder: Folder) -> list[Source]:
    return [
        folder.sources[each] for each in [name, *folder.callees(name)] if each in folder.sources
    ]


def assigned_globals(name: str, folder: Folder) -> list[str]:
    """The global variables that a call of the function may set."""
    found: set[str] = set()
    for source in _involved(name, folder):
        found |= globals_in([source]) & (replaced_in(source.tree) | stored_in(source.tree))
    return sorted(found)


def has_persistent(name: str, folder: Folder) -> bool:
    return bool(globals_in(_involved(name, folder), "persistent"))


def later_calls(inputs: FunctionInputs, folder: Folder, octave: OctaveRunner) -> Iterator[Input]:
    """If the function keeps anything, its inputs again: after others, and after themselves."""
    name = inputs.name
    if not (has_persistent(name, folder) or assigned_globals(name, folder)):
        return
    if any(free_names(source) & CLOCKS for source in _involved(name, folder)):
        return
    usable = [item for item in inputs.returning if item.is_ordinary and _needs_no_replay(item)]
    usable = [item for item in usable if item.entry == usable[0].entry][:_LONGEST_SERIES]
    for *earlier, last in _series(usable):
        case = Case(*last.case.args, edge="after other calls")
        item = replace(last, origin="edge", case=case, earlier=tuple(earlier))
        item = item.in_edited_code(octave, {}, inputs.time_limit(_LONGEST_SERIES))
        if item.has_returned and _needs_no_replay(item):
            yield item


def from_zero(inputs: FunctionInputs, folder: Folder, octave: OctaveRunner) -> Iterator[Input]:
    """Some inputs again, with 0 in each global that they leave empty, as ``n = n + 1`` does."""
    usable = [item for item in inputs.returning if item.is_ordinary][:_LONGEST_SERIES]
    left = [item.run.observed.globals for item in usable if item.run]
    names = assigned_globals(inputs.name, folder)
    empty = {name for name in names if all(is_empty(plain(run.get(name, 0))) for run in left)}
    if not empty:
        return
    texts = {each.name: _started_at_zero(each, empty) for each in _involved(inputs.name, folder)}
    for item in usable:
        again = replace(item, origin="edge", case=Case(*item.case.args, edge="globals from 0"))
        again = again.in_edited_code(octave, texts, inputs.time_limit(1))
        if again.has_returned:
            yield again


def _started_at_zero(source: Source, names: set[str]) -> str:
    splices = [
        (node.span.end, node.span.end, f"; if isempty({each.name}), {each.name} = 0; end")
        for node in tree.walk(source.tree)
        if isinstance(node, tree.Declaration) and node.kind == "global"
        for each in node.names
        if each.name in names
    ]
    return spliced(source.text, splices)


def _series(items: Sequence[Input]) -> Iterator[Sequence[Input]]:
    for count in (2, _LONGEST_SERIES) if items else ():
        yield [items[0]] * count
    for count in range(2, len(items) + 1):
        yield items[:count]
        yield items[:count][::-1]


def _needs_no_replay(item: Input) -> bool:
    """Only one call can be given Octave's random numbers and the like, or have its plots noted."""
    assert item.run is not None
    seen = item.run.observed
    replayed = seen.draws.size or seen.searches or seen.solutions or item.answers
    return not (replayed or seen.marks or seen.files)
