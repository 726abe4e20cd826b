"""Draft an assignment from an instructor's solutions and, if there are any, drivers."""

from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyported.assignments import Function, Part
from pyported.authoring import case_files, kinds
from pyported.authoring.definitions import Definition, defined_in, mentioned_in, reachable
from pyported.authoring.dialect import dialect_of
from pyported.authoring.draft_text import DraftedFunction, assignment_text
from pyported.authoring.driver_calls import (
    DriverCalls,
    cases_file,
    fault_notes,
    replayed_calls,
    run_drivers,
    size_notes,
    stop_note,
)
from pyported.authoring.embedded import EmbeddedFiles
from pyported.authoring.materials import Materials, as_m_file, with_drivers
from pyported.authoring.search import chosen_cases
from pyported.cases.own import outputs_given
from pyported.cases.solution import Solution
from pyported.errors import ArgumentError, InputError
from pyported.files.mentions import Mentions, without_comment_lines
from pyported.files.output_folder import write_folder
from pyported.migrate import HELPERS_FILE
from pyported.observe.task import PRINTED
from pyported.recording.driver import SECONDS
from pyported.runners import Language, Runner
from pyported.syntax import ParseError
from pyported.syntax.octave import main_header

# It takes the place of a solution that cannot be read, so that the driver goes on to the others.
_UNREADABLE = (
    "function varargout = {}(varargin)\n  error('pyported:left-out', 'it cannot be read');\n"
)


@dataclass(frozen=True)
class DraftRequest:
    solutions: Path  # a folder or one file
    output: Path
    drivers: Sequence[Path] = ()
    names: Sequence[str] = ()  # the functions to grade; by default all that the drivers call
    seconds: float = SECONDS  # for each driver
    problems: Sequence[str] = ()  # the scripts to grade, each as FILE or FILE:VAR,VAR
    rules: kinds.Rules = field(default_factory=kinds.Rules)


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
    source = request.solutions
    paths = sorted(source.iterdir()) if source.is_dir() else [source]
    paths = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    scripts = [kinds.problem_file(problem) for problem in request.problems]
    embedded = EmbeddedFiles(paths, request.drivers, request.names, scripts)
    request = replace(
        request,
        drivers=[path.with_name(embedded.code_name(path.name)) for path in request.drivers],
        problems=[
            problem.replace(script, embedded.code_name(script))
            for problem, script in zip(request.problems, scripts, strict=True)
        ],
    )
    folder = source if source.is_dir() else source.parent
    paths = sorted({*map(as_m_file, paths), *(folder / name for name in embedded.files)})
    draft = _Drafting(runner, request, _in_one_language(paths, request), embedded.files).run()
    write_folder(request.output, draft.files, journal="drafted")
    return draft


def _in_one_language(paths: Sequence[Path], request: DraftRequest) -> list[Path]:
    suffixes = {driver.suffix for driver in request.drivers}
    if len(suffixes) > 1 or not suffixes <= {".m", ".py"}:
        raise InputError("the drivers must all be .m files, or all .py files")
    suffixes = suffixes or {".py" for each in request.problems[:1] if ".py" in each}
    for suffix in suffixes or (".m", ".py"):
        if found := [path for path in paths if path.suffix == suffix]:
            return found
    raise InputError(f"{request.solutions} holds no {' or '.join(suffixes or ('.m', '.py'))} file")


class _Drafting:
    def __init__(
        self,
        runner: Runner,
        request: DraftRequest,
        paths: list[Path],
        embedded: Mapping[str, bytes],
    ) -> None:
        self.runner = runner
        self.request = request
        self.draft = DraftedAssignment()
        self.paths = paths
        suffix = self.paths[0].suffix
        self.language: Language = "octave" if suffix == ".m" else "python"
        folders = [self.paths[0].parent, *(driver.parent for driver in request.drivers)]
        self.drivers = [driver.name for driver in request.drivers]
        if case_files.DRAFTED + suffix in (*self.drivers, *(path.name for path in self.paths)):
            raise InputError(f"rename {case_files.DRAFTED}{suffix}: the draft needs that name")
        materials = Materials(list(dict.fromkeys(folders)), suffix, without=[request.output])
        self.files = with_drivers(materials, request.drivers, embedded)
        named = reachable(self.files, self.drivers)
        if unrun := [each for each in request.problems if kinds.problem_file(each) not in named]:
            name, text = kinds.default_driver(unrun)
            if name not in self.drivers:
                self.drivers.append(name)
                self.files = ChainMap({name: text}, self.files)  # type: ignore[arg-type]
        self.unreadable: dict[str, bytes] = {}  # a stand-in for each such solution, by file name
        self.stops: list[str] = []

    def run(self) -> DraftedAssignment:
        definitions = self.definitions()
        if self.drivers:
            self.draft.functions = self.recorded_functions(definitions)
        else:
            self.draft.functions = [
                DraftedFunction(each, rules=self.request.rules) for each in definitions
            ]
        self.place_files()
        drivers = self.place_tests()
        name = self.request.output.resolve().name
        has_helpers = any(path.startswith("helpers/") for path in self.draft.files)
        text = assignment_text(name, self.draft.functions, has_helpers, drivers)
        self.draft.files["assignment.py"] = text.encode()
        return self.draft

    def definitions(self) -> list[Definition]:
        """The scripts to grade, and the functions that could be graded."""
        solutions = [path.name for path in self.paths]
        scripts = [
            kinds.script_definition(problem, self.files, solutions, self.drivers)
            for problem in self.request.problems
        ]
        found = {each.name: each for each in (*self.functions(scripts), *scripts)}
        if missing := set(self.request.names) - found.keys():
            raise InputError(f"{self.request.solutions} has no function {min(missing)}")
        if not found:
            called = "the driver calls" if self.drivers else "returns a value"
            raise InputError(
                f"{self.request.solutions} has no function that {called}. "
                "To grade a script, name it with --problem."
            )
        # Until its calls show its effects, whatever has no outputs is taken to print.
        definitions = (d if d.outputs else d.having(effects=(PRINTED,)) for d in found.values())
        return [kinds.with_typed_answers(each, self.files, self.drivers) for each in definitions]

    def functions(self, scripts: Sequence[Definition]) -> list[Definition]:
        paths = [path for path in self.paths_in_use() if path.name not in (s.file for s in scripts)]
        found: dict[str, Definition] = {}
        for path in paths:
            for definition in self.defined_in(path, is_alone=len(paths) == 1):
                found.setdefault(definition.name, definition)
        if self.request.names:
            return [each for each in found.values() if each.name in self.request.names]
        if not self.drivers:
            return [each for each in found.values() if each.outputs]
        if scripts:  # what only a script calls is the student's to write, or to do without
            words = [mentioned_in(name, self.files[name].decode()) for name in self.drivers]
            found = {name: found[name] for name in found if any(name in each for each in words)}
        return kinds.without_drivers(found.values())

    def defined_in(self, path: Path, is_alone: bool) -> list[Definition]:
        try:
            return defined_in(path.name, self.files[path.name])
        except ParseError as error:
            if is_alone or self.language == "python" or self.request.names:
                raise
            self.draft.notes.append(f"Left out {error}.")
            self.unreadable[path.name] = _UNREADABLE.format(path.stem).encode()
            return []

    def paths_in_use(self) -> list[Path]:
        """The solution files that are wanted or called. The others need not even parse."""
        paths = [path for path in self.paths if path.name != HELPERS_FILE]
        if len(paths) > 1:  # a lone file may be its own driver
            paths = [path for path in paths if path.name not in self.drivers]
        if self.language == "octave" and self.request.names:
            return [path for path in paths if path.stem in self.request.names]
        if not self.drivers:
            return paths
        called = reachable(self.files, self.drivers)
        return [path for path in paths if path.name in called]

    def record(
        self, definitions: Sequence[Definition], changed: Mapping[str, bytes] | None = None
    ) -> DriverCalls:
        starts = [*self.drivers, *(each.file for each in definitions)]
        files = reachable(self.files, starts) | dict(changed or {}) | self.unreadable
        return run_drivers(self.runner, files, self.drivers, definitions, self.request.seconds)

    def settled_recording(self, found: list[Definition]) -> tuple[DriverCalls, list[Definition]]:
        """Record again if the first run shows another dialect, or handles that may be called."""
        ran = self.record(found)
        if choice := dialect_of(ran, lambda changed: self.record(found, changed)):
            self.files = ChainMap(choice.files, self.files)  # type: ignore[arg-type]
            self.draft.notes.append(choice.note)
            ran = self.record(found)
        definitions = [kinds.with_handle_calls(d, ran.calls.get(d.name, ())) for d in found]
        if definitions != found:
            with_handles = self.record(definitions).calls
            definitions = [
                new if new.name in with_handles else old
                for new, old in zip(definitions, found, strict=True)
            ]
            ran.calls |= with_handles
        return ran, definitions

    def recorded_functions(self, found: list[Definition]) -> list[DraftedFunction]:
        ran, definitions = self.settled_recording(found)
        self.draft.notes += [stop_note(*stop) for stop in ran.stops.items()]
        self.stops = [stop_note(*stop, with_line=False) for stop in ran.stops.items()]
        if not any(each.name in ran.calls for each in definitions):
            raise InputError(
                " ".join([*self.draft.notes, "No call to the solutions was recorded."])
                + " Give a driver that calls them, or leave out --script."
            )
        functions = []
        for definition in definitions:
            if definition.name in ran.calls:
                try:
                    functions += self.drafted(ran, definition)
                except (ArgumentError, InputError) as error:
                    functions.append(DraftedFunction(definition, problem=str(error)))
            elif self.request.names or definition.kind.script:
                untried = " or its handle" if definition.kind.handle_calls else ""
                problem = f"the driver never calls it{untried}"
                functions.append(DraftedFunction(definition, problem=problem))
        if not functions:
            raise InputError(" ".join(self.draft.notes))
        kept = {each.definition.name: each.rules for each in functions if each.has_cases}
        self.draft.notes += self.request.rules.notes(kept)
        called = {*ran.calls, *(function.definition.name for function in functions)}
        if left_out := [each.name for each in definitions if each.name not in called]:
            self.draft.notes.append(f"Left out, as no call was recorded: {', '.join(left_out)}.")
        return functions

    def drafted(self, ran: DriverCalls, definition: Definition) -> list[DraftedFunction]:
        """One function of the draft, or none if it has nothing to grade."""
        calls = ran.calls[definition.name]
        definition = kinds.with_one_result(definition, calls)
        if definition.outputs and definition.task.is_plain:
            nargout = max(len(definition.outputs), *(call.nargout for call in calls))
            nargout = outputs_given(self.solution(ran, definition.returning(nargout)), calls)
            definition = definition.returning(nargout)
        effects = kinds.graded_effects(definition, self.solution(ran, definition), calls)
        if not (definition.outputs or effects):
            self.draft.notes.append(
                f"Left out {definition.name}, as it returns, prints, writes and plots nothing."
            )
            return []
        definition = definition.having(effects=effects)
        solution = self.solution(ran, definition)
        own = replayed_calls(solution, calls)
        if all(each.case.raises for each in own.every):
            problem = own.faults[-1][1] if own.faults else "every call raises an error"
            return [DraftedFunction(definition, problem=problem)]
        chosen = chosen_cases(solution, own)
        left_out = [
            *fault_notes(definition, own),
            *size_notes(own, len(chosen.own), ran.unrecorded[definition.name]),
        ]
        problem = "the driver's arguments are too large, and no smaller ones worked"
        rules = self.request.rules.kept_by(solution, [case.args for case in chosen.own])
        return [DraftedFunction(definition, chosen, problem, left_out, rules=rules)]

    def solution(self, ran: DriverCalls, definition: Definition) -> Solution:
        parts = [Part(definition.name, 1)]
        function = Function(definition.signature, lambda rng: (), parts, **definition.settings)
        return Solution(self.runner, ran.program, definition.file, function)

    def place_files(self) -> None:
        """Files that students must call or load go in helpers/, and the rest in solutions/."""
        functions = self.draft.functions
        graded = {function.definition.file for function in functions}
        for_handles = {
            function.definition.name: self.files_for_handles(function) for function in functions
        }
        given = set().union(*for_handles.values(), *map(self.files_named_by, functions))
        given |= {HELPERS_FILE} & reachable(self.files, graded).keys()  # of migrated solutions
        for name, data in self.without_strays(reachable(self.files, graded | given)).items():
            is_data = not name.endswith((".m", ".py"))
            is_given = name in given or (self.language == "octave" and bool(self.request.names))
            folder = "helpers" if is_data or (is_given and name not in graded) else "solutions"
            self.draft.files[f"{folder}/{name}"] = data
        definitions = (function.definition for function in functions)
        needs = {each.name: self.needs(each, for_handles[each.name]) for each in definitions}
        self.draft.functions = _in_dependency_order(functions, needs)

    def without_strays(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Without the data in folders that neither this code nor a case's arguments name."""
        code = (data.decode() for name, data in files.items() if name.endswith((".m", ".py")))
        arguments = (text for function in self.draft.functions for text in function.texts)
        mentions = Mentions([*map(without_comment_lines, code), *arguments])
        return {n: data for n, data in files.items() if all(map(mentions.name, n.split("/")[:-1]))}

    def place_tests(self) -> list[str]:
        """Add the drivers, what they alone need, and the cases. Return the drivers' new paths."""
        files = self.draft.files
        functions = [function for function in self.draft.functions if function.has_cases]
        if not functions:
            return []
        placed = {path.partition("/")[2]: path for path in files}
        needed = reachable(self.files, self.drivers)
        for name, data in needed.items():
            if name not in placed:
                files[f"{case_files.TESTS}/{name}"] = self.unreadable.get(name, data)
        drafted = {function.definition: function.chosen.drafted for function in functions}
        text = case_files.drafted_text(self.language, drafted)
        files[case_files.drafted_path(self.language)] = text.encode()
        drivers = [placed.get(name, f"{case_files.TESTS}/{name}") for name in self.drivers]
        self.keep_back(needed.keys() - placed.keys() - {*self.drivers, *self.unreadable}, placed)
        named = [(path.rpartition("/")[2], data) for path, data in files.items()]
        digest = case_files.digest_of(named, drivers)
        for function in functions:
            path = case_files.cases_path(function.definition.name)
            notes = [*self.stops, *function.left_out]
            files[path] = cases_file(function.definition, function.cases, digest, notes)
        return drivers

    def keep_back(self, for_drivers: Collection[str], placed: Collection[str]) -> None:
        """Name the files that students might need, but that may as well give an answer away.

        Octave functions go among the solutions, so that an answer that calls one is held.
        """
        unused = (path for path in self.paths if path.name not in (*placed, *self.drivers))
        others = {path.name for path in unused if self.is_library(path)} | set(for_drivers)
        others -= self.unreadable.keys()
        for name in others - set(for_drivers) if self.language == "octave" else ():
            self.draft.files[f"solutions/{name}"] = self.files[name]
        if names := ", ".join(sorted(others)):
            self.draft.notes.append(
                f"Not given to students: {names}. If the task lets them use one, copy it to "
                'helpers/, and list helpers=["helpers"] in assignment.py.'
            )

    def is_library(self, path: Path) -> bool:
        """Whether other code can call what the file holds."""
        return self.language == "python" or bool(main_header(self.files[path.name].decode()))

    def files_named_by(self, function: DraftedFunction) -> set[str]:
        """The data files whose names are among the arguments of its cases."""
        texts = {text.rpartition("/")[2] for text in function.texts}
        data = (name for name in self.files if not name.endswith((".m", ".py")))
        return {name for name in data if texts & {Path(name).name, Path(name).stem}}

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
