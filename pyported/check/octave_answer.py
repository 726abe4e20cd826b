"""Run a student's Octave functions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pyported.assignments import Function
from pyported.check.caught_packages import caught_packages
from pyported.check.context import Context
from pyported.check.octave_errors import plain_message
from pyported.check.octave_folder import FolderLayout, OctaveFolder
from pyported.check.octave_index import OctaveIndex
from pyported.check.octave_source import read_source
from pyported.check.octave_versions import VERSION_DEPENDENT, agreeing_files, suspect_functions
from pyported.check.portability import (
    SIZE_VECTOR_FILES,
    SIZE_VECTOR_NOTE,
    SLOW_LAYER_NOTE,
    caught_notes,
    portability_note,
    rejects_size_vector,
    silent_difference_notes,
)
from pyported.check.submission import Version
from pyported.files.text import decode_text
from pyported.results import Note, NoteKind
from pyported.runners import Call, Failure, Language, Outcome, Program
from pyported.runners.current_folder import program_in
from pyported.runners.matlab.program import uses_library
from pyported.runners.matlab.readings import (
    ambiguity,
    may_be_matlab,
    may_run_as_matlab,
    read_as,
    readings,
)
from pyported.runners.matlab.string_inputs import argument_text, with_strings
from pyported.syntax.dialect import DIALECT_NAMES, Dialect, undeclared
from pyported.syntax.modernise import modernise
from pyported.values import Value
from pyported.values.text import octave_literal

_MAY_COUNT_OUTPUTS = re.compile(rb"argout|eval|str2func|source|run\b")


class OctaveAnswer:
    """An Answer in Octave. Raises InputError if a file that it needs is past the limit."""

    language: Language = "octave"

    def __init__(self, context: Context, files: Mapping[str, bytes], version: Version) -> None:
        self.context = context
        self._index = OctaveIndex(files, version, context.functions, context.helpers)
        self._paths: dict[str, str] = {}  # where each file of a program was in the submission
        self._modernised: dict[str, Note] = {}  # by path in the submission
        self._code: dict[str, bytes] = {}  # the same
        # By function: its run as MATLAB or, if there was none, its first.
        self._telling: dict[str, OctaveConvention] = {}

    def conventions(
        self, function: Function, lent: Sequence[Function] = ()
    ) -> Iterator["OctaveConvention"]:
        borrowed = self._borrow(lent)
        if lent and not borrowed:
            return
        folder = OctaveFolder(self._index, function.name)
        texts = {path: undeclared(source.text) for path, source in folder.own_sources().items()}
        for layout in folder.layouts():
            dialects = readings(texts.values())
            for dialect in dialects:
                program = self._program(layout, borrowed, dialect)
                convention = OctaveConvention(self, function, program, dialect, texts)
                if not lent and (function.name not in self._telling or dialect == "matlab"):
                    self._telling[function.name] = convention
                yield convention
                if varying := self._varying_functions(folder, convention):
                    files = agreeing_files(varying) | dict(program.files)
                    agreeing = replace(program, files=files, usual_names=False)
                    yield OctaveConvention(self, function, agreeing, dialect, texts)
                if "matlab" not in dialects and may_run_as_matlab(convention.failures):
                    dialects.append("matlab")
            if self.context.passes_strings and all(map(may_be_matlab, texts.values())):
                program = self._program(layout, borrowed, "matlab")
                yield OctaveConvention(self, function, program, "matlab", texts, takes_strings=True)

    def _varying_functions(self, folder: OctaveFolder, tried: "OctaveConvention") -> set[str]:
        """The functions of Octave whose version may be why that run failed."""
        named = folder.core_functions_named(VERSION_DEPENDENT)
        if not named:
            return named
        parts = self.context.cases(tried.function).parts
        expected = (value for part in parts for outputs in part.expected for value in outputs)
        return named & suspect_functions(tried.outcomes, expected, tried.texts.values())

    def doubts(self, function: Function) -> list[Note]:
        folder = OctaveFolder(self._index, function.name)
        notes = [Note(NoteKind.NEEDS_PERSON, doubt) for doubt in folder.doubts()]
        own = {*self._index.always_there, *self._index.by_name}
        named = {*own, *function.inputs, *function.outputs}
        telling = self._telling[function.name]
        for failure in telling.failures:
            source = read_source(self._code_of(failure))
            notes += filter(None, [portability_note(failure, source, named, telling.has_strings)])
        if telling.timed_out and uses_library(telling.program.files):
            notes.append(SLOW_LAYER_NOTE)
        sources = folder.own_sources().values()
        notes += caught_notes(sources, own) + caught_packages(self.context.runner, sources, own)
        notes += silent_difference_notes(sources, own)
        return list(dict.fromkeys(notes))

    def modernised(self, function: Function) -> Note | None:
        """A note on the older syntax in the function's own file, if it has any."""
        return self._modernised.get(self._index.version[function.name].path)

    def places_of(self, function: Function) -> set[str]:
        """The paths that the function's own file has in the programs so far."""
        own = self._index.version[function.name].path
        return {place for place, path in self._paths.items() if path == own}

    def _program(
        self, layout: FolderLayout, borrowed: Mapping[str, bytes], dialect: Dialect | None
    ) -> Program:
        self._paths |= layout.own
        own_files = {place: self._contents(path) for place, path in layout.own.items()}
        files = layout.given | read_as(dialect, own_files)
        for name, contents in borrowed.items():
            files[name] = contents
            files.pop(f"{layout.current}/{name}", None)  # or it would shadow the lent one
        files |= {f"{own}.m": files[f"{ours}.m"] for own, ours in self._index.aliases.items()}
        provided = frozenset(files.keys() - layout.own.keys() | borrowed.keys())
        if layout.current:
            return replace(program_in(layout.current, files, layout.writable), provided=provided)
        usual = not self._index.aliases and borrowed.keys() <= {*layout.given, *layout.own}
        return Program("octave", files, usual, provided=provided)

    def _contents(self, path: str) -> bytes:
        if not path.lower().endswith(".m") and path not in self._index.graded_paths:
            return self._index.submitted[path]
        if path not in self._code:
            self._code[path] = self._prepared(path, self._index.text(path))
        return self._code[path]

    def _prepared(self, path: str, text: str) -> bytes:
        """A student's code as it is run. Its lines keep their numbers."""
        modern = modernise(undeclared(text))  # every dialect is tried, whatever a starter declared
        if modern.changes:
            change = modern.changes[0]
            message = (
                f"{path}, line {change.line}: newer Octave rejects `{change.old}`, so it was read "
                f"as `{change.new}`. This costs nothing."
            )
            self._modernised[path] = Note(NoteKind.MODERNISED, message)
        return modern.text.encode(errors="replace")

    def _borrow(self, lent: Sequence[Function]) -> dict[str, bytes]:
        """The lent functions and the ungraded reference files that they call."""
        borrowed: dict[str, bytes] = {}
        unread = [function.name for function in lent]
        while unread:
            name = f"{unread.pop()}.m"
            if name in self.context.reference.octave.files and name not in borrowed:
                borrowed[name] = self.context.reference.octave.files[name]
                unread += (
                    read_source(decode_text(borrowed[name])).words - self.context.functions.keys()
                )
        return borrowed

    def explain(self, failure: Failure) -> Failure:
        path = self._paths.get(failure.file, "")
        own = replace(failure, file=path, line=failure.line if path else 0)
        return replace(own, message=plain_message(own, self._code_of(failure)))

    def _code_of(self, failure: Failure) -> str:
        """The text of the file that failed, if it is the student's."""
        path = self._paths.get(failure.file)
        return self._contents(path).decode(errors="replace") if path else ""


@dataclass
class OctaveConvention:
    answer: OctaveAnswer
    function: Function
    program: Program
    dialect: Dialect | None
    texts: Mapping[str, str]  # the student's code that may run, by path
    failures: list[Failure] = field(default_factory=list)  # the distinct ones so far
    outcomes: Sequence[Outcome] = ()  # of the last run
    timed_out: bool = False
    takes_strings: bool = False  # in the place of characters
    allowed_size_vectors: bool = False

    @property
    def has_strings(self) -> bool:
        return self.dialect == "matlab" or any("string" in text for text in self.texts.values())

    def run(self, calls: Sequence[Call]) -> list[Outcome]:
        if self.takes_strings:
            calls = with_strings(calls, len(self.function.inputs))
        outcomes = self._call(calls)
        if any(outcome.error and rejects_size_vector(outcome.error) for outcome in outcomes):
            files = {**SIZE_VECTOR_FILES, **self.program.files}
            provided = self.program.provided | (files.keys() - self.program.files.keys())
            self.program = Program("octave", files, provided=frozenset(provided))
            self.allowed_size_vectors = True
            outcomes = self._call(calls)
        self.outcomes = outcomes
        errors = (outcome.error for outcome in outcomes if outcome.error)
        self.timed_out |= any(outcome.timeout for outcome in outcomes)
        self.failures = list(dict.fromkeys([*self.failures, *errors]))
        return outcomes

    def _call(self, calls: Sequence[Call]) -> list[Outcome]:
        cases, runner = self.answer.context.cases(self.function), self.answer.context.runner
        if calls is not cases.calls:
            return runner.run(self.program, [replace(cases.job, calls=calls)])[0]
        if len(cases.fullest_job.calls) < len(calls) and self._ignores_output_count:
            [outcomes] = runner.run(self.program, [cases.fullest_job])
            # Any other error may be about an output that a shorter call does not ask for.
            if all(each.returned or each.raised or each.timeout for each in outcomes):
                made = (id(call.args) for call in cases.fullest_job.calls)
                by_arguments = dict(zip(made, outcomes, strict=True))
                return [by_arguments[id(call.args)] for call in calls]
        return runner.run(self.program, [cases.job])[0]

    @property
    def _ignores_output_count(self) -> bool:
        """Whether it does the same work, however many outputs it is asked for."""
        return self.function.task.is_plain and not any(
            _MAY_COUNT_OUTPUTS.search(contents)
            for path, contents in self.program.files.items()
            if path not in self.program.provided
        )

    def revised(self, text: str) -> "OctaveConvention":
        code = modernise(undeclared(text)).text.encode(errors="replace")
        places = self.answer.places_of(self.function).intersection(self.program.files)
        files = {**self.program.files, **read_as(self.dialect, dict.fromkeys(places, code))}
        return replace(self, program=replace(self.program, files=files))

    def call_text(self, call: Call) -> tuple[dict[str, str], str]:
        [passed] = with_strings([call], len(self.function.inputs)) if self.takes_strings else [call]
        arguments = [argument_text(argument) for argument in passed.args]
        outputs = self.function.task.outputs[: call.nargout]
        line = f"{self.function.name}({', '.join(arguments)})"
        if len(outputs) > 1:
            line = f"[{', '.join(outputs)}] = {line}"
        elif outputs:
            line = f"{outputs[0]} = {line}"
        return dict(zip(self.function.inputs, arguments, strict=False)), line

    def output_text(self, call: Call, position: int, value: Value) -> str:
        return octave_literal(value, digits=7)

    def notes(self) -> list[Note]:
        modernised = self.answer.modernised(self.function)
        notes = [modernised] if modernised else []
        if self.allowed_size_vectors:
            notes.append(SIZE_VECTOR_NOTE)
        graded = f"It was graded as {DIALECT_NAMES[self.dialect or 'octave']} reads it."
        if self.takes_strings:
            graded += " Its text inputs were strings."
        for path, text in self.texts.items():
            if found := ambiguity(text):
                line, reason = found
                return [*notes, Note(NoteKind.DIALECT, f"{path}, line {line}: {reason}. {graded}")]
        return [*notes, Note(NoteKind.DIALECT, graded)] if self.dialect else notes

    def accept(self) -> None:
        """There is nothing to record, as each function may have its own dialect."""
