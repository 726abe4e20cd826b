"""Draft an assignment from an instructor's solutions and, if there are any, drivers."""

from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from pyported.authoring.definitions import Definition, defined_in, mentioned_in, reachable
from pyported.authoring.draft_text import DraftedFunction, assignment_text, cases_text
from pyported.authoring.materials import Materials, read_material
from pyported.authoring.python_handles import with_python_handles
from pyported.cases.vetting import VettedCases, vetted_cases
from pyported.errors import InputError
from pyported.files.output_folder import write_folder
from pyported.recording import RecordedCall, record_driver
from pyported.recording.driver import SECONDS
from pyported.runners import Language, Program, Runner
from pyported.syntax import parse
from pyported.syntax.unparse import unparse


@dataclass(frozen=True)
class DraftRequest:
    solutions: Path  # a folder or one file
    output: Path
    drivers: Sequence[Path] = ()
    names: Sequence[str] = ()  # the functions to grade; by default all that the drivers call
    seconds: float = SECONDS  # for each driver


@dataclass
class DraftedAssignment:
    files: dict[str, bytes] = field(default_factory=dict)  # by path inside its folder
    functions: list[DraftedFunction] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # about the drivers and what was left out

    @property
    def is_complete(self) -> bool:
        return not any(function.to_do for function in self.functions)


def draft_assignment(runner: Runner, request: DraftRequest) -> DraftedAssignment:
    """Draft an assignment, and write it to ``request.output``.

    Raises InputError if there is no function to grade, or if the drivers call none.
    """
    draft = _Drafting(runner, request).run()
    write_folder(request.output, draft.files, journal="drafted")
    return draft


def _solution_paths(request: DraftRequest) -> list[Path]:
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
    def __init__(self, runner: Runner, request: DraftRequest) -> None:
        self.runner = runner
        self.request = request
        self.draft = DraftedAssignment()
        self.paths = _solution_paths(request)
        suffix = self.paths[0].suffix
        self.language: Language = "octave" if suffix == ".m" else "python"
        folders = [self.paths[0].parent, *(driver.parent for driver in request.drivers)]
        self.drivers = {driver.name: read_material(driver) for driver in request.drivers}
        materials = Materials(list(dict.fromkeys(folders)), suffix, without=request.output)
        self.files = ChainMap(self.drivers, materials, self.functions_inside_drivers())  # type: ignore[arg-type]

    def functions_inside_drivers(self) -> dict[str, bytes]:
        """A file for each function that a driver defines, since a handle may point at one."""
        if self.language == "python":
            return {}
        parsed = (parse(data.decode(), name) for name, data in self.drivers.items())
        return {
            f"{each.name}.m": unparse(each).encode() for file in parsed for each in file.functions
        }

    def run(self) -> DraftedAssignment:
        definitions = self.definitions()
        if self.drivers:
            self.draft.functions = self.recorded_functions(definitions)
        else:
            self.draft.functions = [
                DraftedFunction(definition, VettedCases()) for definition in definitions
            ]
        self.place_files()
        name = self.request.output.resolve().name
        has_helpers = any(path.startswith("helpers/") for path in self.draft.files)
        text = assignment_text(name, self.draft.functions, has_helpers)
        self.draft.files["assignment.py"] = text.encode()
        return self.draft

    def definitions(self) -> list[Definition]:
        """The functions that could be graded."""
        wanted = set(self.request.names)
        found: dict[str, Definition] = {}
        for path in self.paths_in_use():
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

    def paths_in_use(self) -> list[Path]:
        """The solution files that are wanted or called. The others need not even parse."""
        paths = self.paths
        if len(paths) > 1:  # a lone file may be its own driver
            paths = [path for path in paths if path.name not in self.drivers]
        if self.language == "octave" and self.request.names:
            return [path for path in paths if path.stem in self.request.names]
        if not self.drivers:
            return paths
        called = reachable(self.files, self.drivers)
        return [path for path in paths if path.name in called]

    def recorded_functions(self, definitions: list[Definition]) -> list[DraftedFunction]:
        starts = [*self.drivers, *(definition.file for definition in definitions)]
        program = Program(self.language, reachable(self.files, starts))
        calls = self.record(program, [definition.name for definition in definitions])
        if not calls:
            raise InputError(
                " ".join([*self.draft.notes, "No call to the solutions was recorded."])
                + " Give a driver that calls them, or leave out --script."
            )
        functions = []
        for definition in definitions:
            if definition.name in calls:
                functions.append(self.drafted(program, definition, calls[definition.name]))
            elif self.request.names:
                functions.append(
                    DraftedFunction(definition, VettedCases(problem="the driver never calls it"))
                )
        called = {function.definition.name for function in functions}
        if left_out := [each.name for each in definitions if each.name not in called]:
            self.draft.notes.append(f"Left out, as no call was recorded: {', '.join(left_out)}.")
        return functions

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

    def drafted(
        self, program: Program, definition: Definition, calls: list[RecordedCall]
    ) -> DraftedFunction:
        if self.language == "octave":
            calls = with_python_handles(self.runner, program, definition.name, calls)
        nargout = max(len(definition.outputs), *(call.nargout for call in calls))
        rng = np.random.default_rng(0)
        vetted = vetted_cases(self.runner, program, definition.target, calls, nargout, rng)
        return DraftedFunction(definition.returning(vetted.nargout or nargout), vetted)

    def place_files(self) -> None:
        """Files that students must call or load go in helpers/, and the rest in solutions/."""
        functions = self.draft.functions
        graded = {function.definition.file for function in functions}
        for_handles = {
            function.definition.name: self.files_for_handles(function) for function in functions
        }
        given = set().union(*for_handles.values())
        for name, data in (reachable(self.files, graded | given)).items():
            is_data = not name.endswith((".m", ".py"))
            is_given = name in given or (self.language == "octave" and bool(self.request.names))
            folder = "helpers" if is_data or (is_given and name not in graded) else "solutions"
            self.draft.files[f"{folder}/{name.rpartition('/')[2]}"] = data
        for function in functions:
            if function.has_cases:
                self.draft.files[function.cases_file] = cases_text(function).encode()
        definitions = (function.definition for function in functions)
        needs = {each.name: self.needs(each, for_handles[each.name]) for each in definitions}
        self.draft.functions = _in_dependency_order(functions, needs)

    def files_for_handles(self, function: DraftedFunction) -> Collection[str]:
        words = mentioned_in("handles.m", "\n".join({each.octave for each in function.handles}))
        return reachable(self.files, (f"{word}.m" for word in words)).keys()

    def needs(self, definition: Definition, for_handles: Collection[str]) -> set[str]:
        """The names of the functions that a call of ``definition`` may reach."""
        if self.language == "python":
            return set(definition.mentions)
        files = [*reachable(self.files, [definition.file]), *for_handles]
        return {name.removesuffix(".m") for name in files}


def _in_dependency_order(
    functions: list[DraftedFunction], needs: Mapping[str, set[str]]
) -> list[DraftedFunction]:
    """Each function after those that it uses. Of two that use each other, one comes first."""
    ordered: list[DraftedFunction] = []
    waiting = {function.definition.name: function for function in functions}
    while waiting:
        name = min(waiting, key=lambda name: len(needs[name] & waiting.keys() - {name}))
        uses = [each.definition.name for each in ordered if each.definition.name in needs[name]]
        ordered.append(replace(waiting.pop(name), uses=uses))
    return ordered
