"""Draft an assignment from an instructor's solutions and, if there are any, drivers."""

from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np

from pyported.authoring.definitions import Definition, defined_in, mentioned_in, reachable
from pyported.authoring.draft_text import Entry, assignment_text, cases_text
from pyported.authoring.materials import Materials, read_material
from pyported.cases.select import Pool, vetted_cases
from pyported.errors import InputError
from pyported.recording import RecordedCall, record_driver
from pyported.runners import Language, Program, Runner
from pyported.syntax import parse
from pyported.syntax.unparse import unparse

# Gives a function's recorded calls back with Python text for the handles among their arguments.
AddPython: TypeAlias = Callable[[Runner, Program, str, Sequence[RecordedCall]], list[RecordedCall]]


@dataclass
class Draft:
    files: dict[str, bytes] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Request:
    solutions: Path  # a folder or one file
    output: Path
    drivers: Sequence[Path] = ()
    names: Sequence[str] = ()  # the functions to grade; by default all that the drivers call
    seconds: float = 20.0


def draft_assignment(
    runner: Runner, request: Request, add_python: AddPython | None = None
) -> Draft:
    return _Drafting(runner, request, add_python).run()


def _solution_paths(request: Request) -> list[Path]:
    source = request.solutions
    paths = sorted(source.iterdir()) if source.is_dir() else [source]
    paths = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    suffixes = {driver.suffix for driver in request.drivers}
    if len(suffixes) > 1 or not suffixes <= {".m", ".py"}:
        raise InputError("the drivers must all be .m files, or all .py files")
    for suffix in suffixes or (".m", ".py"):
        if found := [path for path in paths if path.suffix == suffix]:
            return found
    raise InputError(f"{source} holds no {' or '.join(suffixes or ('.m', '.py'))} file")


class _Drafting:
    def __init__(self, runner: Runner, request: Request, add_python: AddPython | None) -> None:
        self.runner = runner
        self.request = request
        self.add_python = add_python
        self.draft = Draft()
        self.paths = _solution_paths(request)
        suffix = self.paths[0].suffix
        self.language: Language = "octave" if suffix == ".m" else "python"
        folders = [self.paths[0].parent, *(driver.parent for driver in request.drivers)]
        self.drivers = {driver.name: read_material(driver) for driver in request.drivers}
        materials = Materials(list(dict.fromkeys(folders)), suffix, without=request.output)
        self.files = ChainMap(self.drivers, materials, self.functions_inside_drivers())  # type: ignore[arg-type]

    def functions_inside_drivers(self) -> dict[str, bytes]:
        """Each as a file of its own, since a recorded handle may point at one."""
        if self.language == "python":
            return {}
        parsed = (parse(data.decode(), name) for name, data in self.drivers.items())
        return {
            f"{each.name}.m": unparse(each).encode() for file in parsed for each in file.functions
        }

    def run(self) -> Draft:
        definitions = self.definitions()
        if self.drivers:
            self.draft.entries = self.recorded_entries(definitions)
        else:
            self.draft.entries = [Entry(definition, Pool()) for definition in definitions]
        self.place_files()
        name = self.request.output.resolve().name
        has_helpers = any(path.startswith("helpers/") for path in self.draft.files)
        text = assignment_text(name, self.draft.entries, has_helpers)
        self.draft.files["assignment.py"] = text.encode()
        return self.draft

    def definitions(self) -> list[Definition]:
        """The functions that could be graded."""
        in_use = reachable(self.files, self.drivers)
        wanted = set(self.request.names)
        found: dict[str, Definition] = {}
        for path in self.paths:
            # A file that nothing calls need not even parse.
            is_unused = bool(self.drivers) and path.name not in in_use
            if self.language == "octave" and wanted:
                is_unused = path.stem not in wanted
            if is_unused or (path.name in self.drivers and len(self.paths) > 1):
                continue
            for definition in defined_in(path.name, self.files[path.name]):
                if definition.outputs and (definition.name in wanted or not wanted):
                    found.setdefault(definition.name, definition)
        if missing := wanted - found.keys():
            raise InputError(
                f"{self.request.solutions} has no function {min(missing)} that returns a value"
            )
        if not found:
            called = " that the driver calls and" if self.drivers else ""
            raise InputError(
                f"{self.request.solutions} has no function{called} that returns a value"
            )
        return list(found.values())

    def recorded_entries(self, definitions: list[Definition]) -> list[Entry]:
        starts = [*self.drivers, *(definition.file for definition in definitions)]
        program = Program(self.language, reachable(self.files, starts))
        calls = self.record(program, [definition.name for definition in definitions])
        if not calls:
            raise InputError(
                " ".join([*self.draft.notes, "No call to the solutions was recorded."])
                + " Give a driver that calls them, or leave out --script."
            )
        entries = []
        for definition in definitions:
            if definition.name in calls:
                entries.append(self.entry(program, definition, calls[definition.name]))
            elif self.request.names:
                entries.append(Entry(definition, Pool(problem="the driver never calls it")))
        called = {entry.definition.name for entry in entries}
        if left_out := [each.name for each in definitions if each.name not in called]:
            self.draft.notes.append(f"Left out, as no call was recorded: {', '.join(left_out)}.")
        return entries

    def record(self, program: Program, names: list[str]) -> dict[str, list[RecordedCall]]:
        calls: dict[str, list[RecordedCall]] = {}
        for driver in self.drivers:
            recording = record_driver(self.runner, program, driver, names, self.request.seconds)
            for name, made in recording.calls.items():
                calls.setdefault(name, []).extend(made)
            if failure := recording.failure:
                place = f" at line {failure.line}" if failure.line else ""
                cause = failure.message.strip().partition("\n")[0].rstrip(".")
                self.draft.notes.append(f"{driver} stopped{place}: {cause}.")
        return calls

    def entry(self, program: Program, definition: Definition, calls: list[RecordedCall]) -> Entry:
        if self.add_python and self.language == "octave":
            calls = self.add_python(self.runner, program, definition.name, calls)
        nargout = max(len(definition.outputs), *(call.nargout for call in calls))
        rng = np.random.default_rng(0)
        pool = vetted_cases(self.runner, program, definition.target, calls, nargout, rng)
        return Entry(definition.returning(pool.nargout or nargout), pool)

    def place_files(self) -> None:
        """What students must be able to call or load is a helper; the rest stays private."""
        entries = self.draft.entries
        graded = {entry.definition.file for entry in entries}
        for_handles = {entry.definition.name: self.files_for_handles(entry) for entry in entries}
        given = set().union(*for_handles.values())
        for name, data in (reachable(self.files, graded | given)).items():
            is_data = not name.endswith((".m", ".py"))
            is_given = name in given or (self.language == "octave" and bool(self.request.names))
            folder = "helpers" if is_data or (is_given and name not in graded) else "solutions"
            self.draft.files[f"{folder}/{name.rpartition('/')[2]}"] = data
        for entry in entries:
            if entry.has_cases:
                self.draft.files[entry.cases_file] = cases_text(entry).encode()
        definitions = (entry.definition for entry in entries)
        needs = {each.name: self.needs(each, for_handles[each.name]) for each in definitions}
        self.draft.entries = _foundations_first(entries, needs)

    def files_for_handles(self, entry: Entry) -> Collection[str]:
        words = mentioned_in("handles.m", "\n".join({each.octave for each in entry.handles}))
        return reachable(self.files, (f"{word}.m" for word in words)).keys()

    def needs(self, definition: Definition, for_handles: Collection[str]) -> set[str]:
        """The names that running it may involve."""
        if self.language == "python":
            return set(definition.mentions)
        files = [*reachable(self.files, [definition.file]), *for_handles]
        return {name.removesuffix(".m") for name in files}


def _foundations_first(entries: list[Entry], needs: Mapping[str, set[str]]) -> list[Entry]:
    """Each function after those it uses, as far as they do not use each other."""
    ordered: list[Entry] = []
    waiting = {entry.definition.name: entry for entry in entries}
    while waiting:
        name = min(waiting, key=lambda name: len(needs[name] & waiting.keys() - {name}))
        uses = [each.definition.name for each in ordered if each.definition.name in needs[name]]
        entry = waiting.pop(name)
        ordered.append(Entry(entry.definition, entry.pool, uses))
    return ordered
