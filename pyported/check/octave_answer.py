"""Run a student's Octave functions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pyported.assignments import Function
from pyported.check.context import Context
from pyported.check.octave_files import is_octave, stem_of
from pyported.check.portability import (
    SIZE_VECTOR_FILES,
    SIZE_VECTOR_NOTE,
    portability_notes,
    rejects_size_vector,
)
from pyported.check.submission import MAX_CODE_CHARACTERS, Version, folder_of
from pyported.files.text import decode_text
from pyported.results import Note, NoteKind
from pyported.runners import Call, Failure, Language, Outcome, Program
from pyported.runners.languages import REFUSED_FUNCTIONS
from pyported.runners.plotting import IDLE_FUNCTIONS
from pyported.syntax.modernise import modernise
from pyported.syntax.octave import code_tokens, quoted_in, words_in
from pyported.values import Value
from pyported.values.text import octave_literal

_FILE_NAME = re.compile(r"[\w.-]+")


class OctaveAnswer:
    """An Answer in Octave: one folder of the helpers, the graded files and those they name."""

    language: Language = "octave"

    def __init__(self, context: Context, files: Mapping[str, bytes], version: Version) -> None:
        self.context = context
        self._submitted = files
        self._version = version
        self._home = folder_of(next(iter(version.values())).path)
        self._paths: dict[str, str] = {}  # where each staged file was in the submission
        self.modernised: dict[str, Note] = {}
        self._files = dict(context.helpers)
        self._usual_names = True
        for name, copy in version.items():
            self._stage(name, copy.path, copy.code)
        self._stage_extras()
        self._aliases = self._find_aliases()

    def _stage(self, name: str, path: str, text: str) -> None:
        if len(text) > MAX_CODE_CHARACTERS:
            refusal = f"it has more than {MAX_CODE_CHARACTERS:,} characters of code"
            text = f'function varargout = {name} (varargin), error ("{refusal}");'
        modern = modernise(text)
        self._files[f"{name}.m"] = modern.text.encode(errors="replace")
        self._paths[f"{name}.m"] = path
        if modern.changes:
            change = modern.changes[0]
            message = (
                f"{path}, line {change.line}: newer Octave rejects `{change.old}`, so it was read "
                f"as `{change.new}`. This costs nothing."
            )
            self.modernised[name] = Note(NoteKind.MODERNISED, message)

    def _stage_extras(self) -> None:
        """Add the student's other functions and data that the graded code names, at any depth."""
        reserved = {*self.context.functions, *IDLE_FUNCTIONS, *REFUSED_FUNCTIONS}
        others = [path for path in self._submitted if path not in self._paths.values()]
        others.sort(key=lambda path: (folder_of(path) == self._home, -len(path)))
        functions = {stem_of(path): path for path in others if is_octave(path)}
        data = {path.rpartition("/")[2]: path for path in others if not path.endswith(".m")}
        wanted = [name for name in functions.keys() - reserved if f"{name}.m" not in self._files]
        wanted += data
        unread = [copy.code for copy in self._version.values()]
        while unread:
            text = unread.pop()
            # Lexing is slow, so skip a text in which no name occurs at all.
            if len(text) > MAX_CODE_CHARACTERS or not any(name in text for name in wanted):
                continue
            for name in sorted(words_in(text) & functions.keys() - reserved):
                if f"{name}.m" not in self._files:
                    unread.append(decode_text(self._submitted[functions[name]]))
                    self._stage(name, functions[name], unread[-1])
                    self._usual_names = False
            quoted = _FILE_NAME.findall(" ".join(quoted_in(text)))
            for name in set(quoted) & data.keys() - self._files.keys():
                self._files[name] = self._submitted[data[name]]
                self._usual_names = False

    def _find_aliases(self) -> dict[str, str]:
        """The assignment's file name for each that the student spells, and calls, otherwise."""
        stems = {stem_of(copy.path): name for name, copy in self._version.items()}
        return {
            f"{own}.m": f"{ours}.m"
            for own, ours in stems.items()
            if f"{own}.m" not in self._files and own.isidentifier()
        }

    def conventions(
        self, function: Function, lent: Sequence[Function] = ()
    ) -> Iterator["_OctaveConvention"]:
        borrowed = self._borrow(lent)
        if borrowed or not lent:
            files = self._files | borrowed
            files |= {own: files[ours] for own, ours in self._aliases.items()}
            usual = self._usual_names and files.keys() == self._files.keys()
            yield _OctaveConvention(self, function, Program("octave", files, usual))

    def _borrow(self, lent: Sequence[Function]) -> dict[str, bytes]:
        """The lent functions and the ungraded reference files that they call."""
        borrowed: dict[str, bytes] = {}
        unread = [function.name for function in lent]
        while unread:
            name = f"{unread.pop()}.m"
            if name in self.context.reference.octave.files and name not in borrowed:
                borrowed[name] = self.context.reference.octave.files[name]
                unread += words_in(decode_text(borrowed[name])) - self.context.functions.keys()
        return borrowed

    def explain(self, failure: Failure) -> tuple[Failure, list[Note]]:
        file = self._aliases.get(failure.file, failure.file)
        path = self._paths.get(file, "")
        message = failure.message.partition("\n")[0]
        if message.startswith("invalid call to script"):
            message += ": only comments may come before the `function` line"
            if path and not any(code_tokens(self._files[file].decode())):
                message = f"{path} has no code in it"
        own = replace(failure, message=message, file=path, line=failure.line if path else 0)
        line = self._files[file].split(b"\n")[own.line - 1 : own.line] if path else []
        return own, portability_notes(failure, b"".join(line).decode())


@dataclass
class _OctaveConvention:
    answer: OctaveAnswer
    function: Function
    program: Program
    allowed_size_vectors: bool = False

    def run(self, calls: Sequence[Call]) -> list[Outcome]:
        job = self.answer.context.cases(self.function).job
        if calls is not job.calls:
            job = replace(job, calls=calls)
        outcomes = self.answer.context.runner.run(self.program, [job])[0]
        if any(outcome.error and rejects_size_vector(outcome.error) for outcome in outcomes):
            self.program = Program("octave", {**self.program.files, **SIZE_VECTOR_FILES})
            self.allowed_size_vectors = True
            outcomes = self.answer.context.runner.run(self.program, [job])[0]
        return outcomes

    def call_text(self, call: Call) -> tuple[dict[str, str], str]:
        arguments = [octave_literal(argument) for argument in call.args]
        outputs = ", ".join(self.function.outputs[: call.nargout])
        targets = f"[{outputs}]" if call.nargout > 1 else outputs
        line = f"{targets} = {self.function.name}({', '.join(arguments)})"
        return dict(zip(self.function.inputs, arguments, strict=False)), line

    def output_text(self, call: Call, position: int, value: Value) -> str:
        return octave_literal(value, digits=7)

    def notes(self) -> list[Note]:
        modernised = self.answer.modernised.get(self.function.name)
        notes = [modernised] if modernised else []
        return [*notes, SIZE_VECTOR_NOTE] if self.allowed_size_vectors else notes

    def accept(self) -> None:
        """There is nothing to record, as Octave has one convention."""
