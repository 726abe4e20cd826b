"""Run a student's Python functions, in whichever calling convention they follow."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy as shallow_copy
from dataclasses import dataclass, replace
from operator import is_

import numpy as np

from pyported.assignments import Function
from pyported.check.context import Context
from pyported.check.layouts import Layout, layouts
from pyported.check.python_doubts import other_settings
from pyported.check.python_files import PythonFiles
from pyported.check.python_folder import PythonFolder
from pyported.check.submission import Copy, Version, folder_of, is_notebook
from pyported.files.mentions import Mentions, without_comment_lines
from pyported.files.notebooks import place_in_notebook
from pyported.results import Note, NoteKind
from pyported.runners import Call, Failure, Job, Language, Outcome, Program, older_numpy
from pyported.runners.loader import NOT_PLOTTED, REAL_PLOTS
from pyported.syntax.python import loose, read_top_level
from pyported.values import Value
from pyported.values.compare import plain
from pyported.values.predicates import is_blank, is_cell, is_scalar
from pyported.values.text import python_literal

_UNDEFINED = re.compile(r"NameError: name '(\w+)'")
_NO_FUNCTION_TAKES = Call((0.0,) * 99)
_OLDER_NUMPY = Note(
    NoteKind.MODERNISED,
    "It was run as NumPy 1 would run it: NumPy 2 has dropped names such as np.float, and no longer "
    "takes an array of one element for a number. This costs nothing.",
)


class PythonAnswer:
    """An Answer in Python: all the student's code, among its data."""

    language: Language = "python"

    def __init__(
        self, context: Context, files: Mapping[str, bytes], code: PythonFiles, version: Version
    ) -> None:
        self.context = context
        self._code = code
        self._version = version
        self.first_indices: dict[str, int] = {}  # 0 or 1, by output of a passing function
        self.errors: dict[str, list[Failure]] = defaultdict(list)  # by function, with nothing lent
        self._folder = PythonFolder(files, code, context.helpers, version.values())
        self.program = Program("python", self._folder.files, provided=frozenset(context.helpers))

    def conventions(
        self, function: Function, lent: Sequence[Function] = ()
    ) -> Iterator["PythonConvention"]:
        solutions = {each.name: self.context.reference.python_function(each) for each in lent}
        borrowed = {name: solution for name, solution in solutions.items() if solution}
        if lent and not borrowed:
            return
        copy = self._version[function.name]
        exact = self.context.assignment.format > 1
        for helpers in self._helper_choices(copy):
            for layout in layouts(function, self.context.cases(function).calls, exact):
                if all(
                    self.first_indices.get(name, layout.first_index) == layout.first_index
                    for name in function.indices
                    if name in function.inputs
                ):
                    overrides = {**helpers, **borrowed}
                    convention = PythonConvention(self, copy, layout, overrides, bool(borrowed))
                    yield convention
                    yield from self._other_outputs(convention)
                    if convention.skips_plots:  # which may be why it failed
                        yield replace(convention, overrides=overrides | {REAL_PLOTS: True})

    def _helper_choices(self, copy: Copy) -> Iterator[Mapping[str, object]]:
        """The assignment's helpers, then those that the student defines or imports."""
        ours = self.context.assignment.python_helpers
        yield ours
        used = {loose(name) for name in ours if loose(name) in loose(copy.code)}
        theirs = {loose(found.name) for found in self._code.copies(used)}
        if used and (theirs := theirs | (used & self._code.imported_by(copy.path))):
            yield {name: helper for name, helper in ours.items() if loose(name) not in theirs}

    def _other_outputs(self, tried: "PythonConvention") -> Iterator["PythonConvention"]:
        """Variants of a convention that has been run, if it gave too many outputs or too few."""
        function = tried.layout.function
        if tried.returned_count > len(function.outputs):
            yield replace(tried, skipped=tried.returned_count - len(function.outputs))
        if tried.returned_count == 1 and function.gradient:
            for gradient in self._code.gradients(tried.copy, len(function.inputs)):
                yield replace(tried, gradient=gradient)

    def doubts(self, function: Function) -> list[Note]:
        copy, errors = self._version[function.name], self.errors[function.name]
        if not copy.takes(len(function.inputs)):
            return []  # it would fail anywhere
        texts = self._code.texts
        beside = (text for path, text in texts.items() if folder_of(path) == folder_of(copy.path))
        program = without_comment_lines("\n".join(beside))
        mentions = Mentions([without_comment_lines(self._with_imports(copy))])
        sentences = [
            f"It may use {path}, which {change}."
            for path, change in self._folder.changed.items()
            if mentions.name(path.removesuffix(".py"))
        ]
        idle = self._code.idle_texts.get(copy.path, "")
        for name in {found[1] for error in errors if (found := _UNDEFINED.match(error.message))}:
            binding = rf"import (.*\b{name}\b|\*)|^[ \t]*({name} *=|(def|class) {name}\b)"
            if re.search(binding, idle, re.MULTILINE):
                sentences.append(f"It needs {name}, which is only in a cell that does not run.")
        source = self._code.source(copy.path)
        version = self._code.versions.get(copy.path, "")
        notes = [Note(NoteKind.NEEDS_PERSON, sentence) for sentence in sentences]
        return notes + other_settings(source, copy.name, errors, program, version)

    def _with_imports(self, copy: Copy) -> str:
        """The code of a function's file, and of the modules that the file names."""
        words = set(re.findall(r"\w+", copy.code))
        modules = self._code.texts.items()
        named = (text for path, text in modules if path.rpartition("/")[2][:-3] in words)
        return "\n".join([copy.code, *named])

    def idle_versions(self, copy: Copy) -> tuple[str, ...]:
        """A sentence if the function is also defined in a cell that does not run."""
        idle = self._code.idle_texts.get(copy.path, "")
        if f"def {copy.name}" not in idle:
            return ()
        if not isinstance(read_top_level(idle, copy.path).definition(copy.name), ast.AST):
            return ()
        return (f"There is another version of {copy.name}, in a cell that does not run.",)

    def explain(self, failure: Failure) -> Failure:
        if failure.file not in self._code.texts:
            return replace(failure, file="", line=0)
        if undefined := _UNDEFINED.match(failure.message):
            source = self._code.source(failure.file)
            if undefined[1] in source.bindings:
                advice = f"The rest of your script does not run, so {undefined[1]} has no value"
                failure = replace(
                    failure, message=f"{failure.message}. {advice}: use the arguments."
                )
        if is_notebook(failure.file):
            place = place_in_notebook(self._code.texts[failure.file], failure.line)
            return replace(failure, message=f"{place}: {failure.message}", line=0)
        return failure


@dataclass
class PythonConvention:
    answer: PythonAnswer
    copy: Copy
    layout: Layout
    overrides: Mapping[str, object]
    is_helped: bool  # the overrides hold reference code
    skipped: int = 0  # extra outputs before the ones asked for
    gradient: Copy | None = None  # a second function that gives the second output
    returned_count: int = 0  # the most outputs that the last run gave
    skips_plots: bool = False  # whether the last run called a stand-in for a plotting library

    def run(self, calls: Sequence[Call]) -> list[Outcome]:
        outcomes = self._call(self.copy, calls)
        self.returned_count = max((len(outcome.values) for outcome in outcomes), default=0)
        self.skips_plots = any(NOT_PLOTTED in outcome.doubts for outcome in outcomes)
        if self.gradient:
            outcomes = [
                _joined(cost, gradient) if call.nargout > 1 else cost
                for call, cost, gradient in zip(
                    calls, outcomes, self._call(self.gradient, calls), strict=True
                )
            ]
        if all(is_blank(value) for outcome in outcomes for value in outcome.values):
            return outcomes  # a starter's zeros are not indices
        return [self._in_octave_terms(*pair) for pair in zip(calls, outcomes, strict=True)]

    def _call(self, copy: Copy, calls: Sequence[Call]) -> list[Outcome]:
        # Python returns all its outputs at once, so parts with the same cases share their calls.
        distinct = {id(call.args): call.args for call in calls}
        function = self.layout.function
        count = 1 if copy is self.gradient else len(function.outputs)
        converted = [Call(self.layout.arguments(args), count) for args in distinct.values()]
        job = function.job(f"{copy.path}:{copy.name}", converted, self.overrides)
        plotting = ["matplotlib.pyplot"] if REAL_PLOTS in self.overrides else []
        program = replace(self.answer.program, preload=(*copy.slow_imports, *plotting))
        outcomes = self.answer.context.runner.run(program, [job])[0]
        if any(o.error and older_numpy.SYMPTOMS.search(o.error.message) for o in outcomes):
            self.overrides = {**self.overrides, older_numpy.SWITCH: True}
            job = replace(job, overrides=self.overrides)
            outcomes = self.answer.context.runner.run(program, [job])[0]
        if not self.is_helped:
            self.answer.errors[function.name] += [o.error for o in outcomes if o.error]
            doubts = self.answer.idle_versions(copy)
            if outcomes and outcomes[0].cut_short:
                doubts += self._doubts_on_loading(program, job)
            if doubts:
                outcomes = [replace(o, doubts=o.doubts + doubts) for o in outcomes]
        by_arguments = dict(zip(distinct, outcomes, strict=True))
        return [by_arguments[id(call.args)] for call in calls]

    def _doubts_on_loading(self, program: Program, job: Job) -> tuple[str, ...]:
        """Load the function without running it, to tell what cut its first call short."""
        if self.layout.function.script:
            return ()
        loading = Job(job.function, [_NO_FUNCTION_TAKES], job.seconds, job.overrides)
        [[outcome]] = self.answer.context.runner.run(program, [loading])
        if outcome.cut_short:
            return ("The statements that it depends on do not finish, so it was never called.",)
        return outcome.doubts

    def _in_octave_terms(self, call: Call, outcome: Outcome) -> Outcome:
        if not outcome.values:
            return outcome
        values = map(_unboxed, outcome.values[self.skipped :])
        named = zip(self.layout.function.outputs, values, strict=False)
        converted = tuple(self.layout.from_student(*pair, call.args) for pair in named)
        if len(converted) == len(outcome.values) and all(map(is_, converted, outcome.values)):
            return outcome  # which may have been judged for another student
        return replace(outcome, values=converted)

    def revised(self, text: str) -> "PythonConvention":
        answer = shallow_copy(self.answer)
        files = {**answer.program.files, self.copy.path: text.encode(errors="replace")}
        answer.program, answer.errors = replace(answer.program, files=files), defaultdict(list)
        return replace(self, answer=answer)

    def call_text(self, call: Call) -> tuple[dict[str, str], str]:
        arguments = [python_literal(value) for value in self.layout.arguments(call.args)]
        name = (self.gradient if self.gradient and call.nargout > 1 else self.copy).name
        inputs = dict(zip(self.layout.function.inputs, arguments, strict=False))
        return inputs, f"{name}({', '.join(arguments)})"

    def output_text(self, call: Call, position: int, value: Value) -> str:
        name = self.layout.function.outputs[position]
        shown = value if isinstance(value, int | list | tuple | dict) else plain(value)
        return python_literal(self.layout.to_student(name, shown, call.args), digits=7)

    def notes(self) -> list[Note]:
        return [_OLDER_NUMPY] if older_numpy.SWITCH in self.overrides else []

    def accept(self) -> None:
        function = self.layout.function
        for name in set(function.indices) & set(function.outputs):
            self.answer.first_indices[name] = self.layout.first_index


def _unboxed(value: Value) -> Value:
    """A cell of single numbers as an array: a NumPy array of objects arrives as a cell."""
    if not is_cell(value) or not all(map(is_scalar, value.flat)):
        return value
    return np.reshape([item.item() for item in value.flat], value.shape)


def _joined(cost: Outcome, gradient: Outcome) -> Outcome:
    if not gradient.returned:
        return gradient
    if not cost.values:
        return cost
    return Outcome(
        cost.values + gradient.values[-1:],
        doubts=cost.doubts + gradient.doubts,
        used=cost.used | gradient.used,
    )
