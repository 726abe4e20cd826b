"""A port: Python that somebody else wrote for a folder, and the ways in which it may be called."""

import ast
import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self, TypeAlias

import numpy as np

from pyported.assignments import Function, Part
from pyported.cases.forms import ArgumentForms
from pyported.check.layouts import Layout, layouts
from pyported.check.python_files import PythonFiles
from pyported.check.submission import Copy
from pyported.files.mentions import Mentions
from pyported.migrate.harness.model import RECORDED, PortCall, Trial
from pyported.migrate.sources import Folder
from pyported.migrate.translate.arguments import python_argument
from pyported.migrate.translate.draft import Draft
from pyported.migrate.translate.model import Refusal, Translation
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.port_indices import indices_in_octave, indices_in_python, is_one_less
from pyported.observe.model import Observation
from pyported.observe.python.coverage import module_of
from pyported.recording import RecordedCall
from pyported.runners import Call
from pyported.syntax import tree
from pyported.syntax.python import loose, names_in, read_top_level
from pyported.values import Row, Value
from pyported.values.containers import is_container
from pyported.values.predicates import is_numeric_array, is_sparse, is_whole
from pyported.values.walk import as_held

_LACKS_A_NAME = ("NameError", "ImportError", "ModuleNotFoundError")


@dataclass(frozen=True)
class PortConvention:
    """One way of calling a function of the port."""

    layout: Layout
    skipped: int = 0  # extra outputs before the original's
    gradient: Copy | None = None  # a second function that gives the second output
    integers: bool = False  # arrays of whole numbers have an integer type
    lent: tuple[str, ...] = ()  # the functions that the port lacks, and gets as translations

    def arguments(self, args: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(map(self._argument, self.layout.arguments(args)))

    def _argument(self, value: Value) -> Value:
        if isinstance(value, Row):
            value = np.asarray(value.values)
        if is_numeric_array(value):
            is_count = self.integers and value.dtype.kind == "f" and is_whole(value)
            return value.astype(int) if is_count else value
        if isinstance(value, Mapping):
            return {name: self._argument(item) for name, item in value.items()}
        if isinstance(value, list):
            return list(map(self._argument, value))
        return python_argument(value, None) if is_container(value) or is_sparse(value) else value

    def describe(self) -> list[str]:
        """A phrase for each way in which it is not the original's with 1-D vectors."""
        layout, phrases = self.layout, []
        if layout.two_dimensional:
            phrases.append(f"{', '.join(sorted(layout.two_dimensional))} as 2-D")
        if layout.first_index == 0:
            phrases.append(f"{', '.join(layout.function.indices)} counted from 0")
        if layout.by_rows:
            phrases.append(f"{', '.join(layout.function.unrolled)} unrolled row by row")
        if self.integers:
            phrases.append("whole numbers in integer arrays")
        if self.skipped:
            phrases.append("its last outputs taken for the original's")
        if self.gradient:
            phrases.append(f"the gradient from {self.gradient.name}")
        if self.lent:
            phrases.append(f"pyported's translation of {', '.join(self.lent)}, which it lacks")
        return phrases


class Port:
    """Stands where a Draft does. Every mapping here is keyed by the file's name in Octave.

    ``translate`` gives the folder's draft. That has the functions which pass handles, and the
    helpers that are lent to a port which lacks them.
    """

    def __init__(
        self,
        folder: Folder,
        code: PythonFiles,
        files: Mapping[str, bytes],
        input_set: InputSet,
        translate: Callable[[], Draft],
    ) -> None:
        self.files = dict(files)
        self.renamed: dict[str, dict[str, str]] = {}  # the port's names for each script's results
        self.refusals: dict[str, Refusal] = {}
        self.conventions: dict[str, PortConvention] = {}
        self.counted_from_zero: dict[str, list[str]] = {}  # each script's indices, if they are
        self._folder = folder
        self._code = code
        self._input_set = input_set
        self.copies = {name: found for name in folder.wanted if (found := self._copies(name))}
        self.paths = {name: found[0].path for name, found in self.copies.items()}
        self.texts = {name: code.texts[path] for name, path in self.paths.items()}
        called = {other for name in self.copies for other in folder.callees(name)}
        lacking = called - self.copies.keys()
        draft = translate() if lacking or input_set.callers.names else None
        self._translations = draft.translations if draft else {}
        for name in self._translations.keys() & set(input_set.callers.names):
            self.paths[name] = f"{RECORDED}/{name}.py"
            self.texts[name] = self._translations[name].text
            self.files[self.paths[name]] = self.texts[name].encode()
        self.lendable: dict[str, Translation] = {}  # with all that they import
        for name in sorted(lacking):
            if draft and draft.can_run(name) and not folder.is_script(name):
                self.lendable |= {each: self._translations[each] for each in draft.needs(name)}
        for each in self.lendable.values():
            self.files[f"{RECORDED}/{each.module}.py"] = each.text.encode()
        self.modules = {name: module_of(path) for name, path in self.paths.items()}

    def _copies(self, name: str) -> list[Copy]:
        """Where the file's Python may be, the likeliest first."""
        home = self._folder.homes[name]
        *packages, own = home.name.split(".")
        if self._folder.is_script(name):
            found = [
                Copy("python", path, name, None, text)
                for path, text in self._code.texts.items()
                if loose(PurePosixPath(path).stem.replace("-", "_")) == loose(own)
            ]
        else:
            found = list(self._code.copies({loose(own)}))
        place = home.place + "".join(f"{package}/" for package in packages)
        return sorted(found, key=lambda c: (not c.path.startswith(place), c.rank, len(c.path)))

    def needs(self, name: str) -> list[str]:
        """``name``, then the ports of all that its original calls."""
        return [name, *(other for other in self._folder.callees(name) if other in self.paths)]

    def can_run(self, name: str) -> bool:
        return name in self.paths

    def draws(self, item: Input) -> bool:
        """Whether matplotlib is needed. A function whose original plots nothing gets a stand-in."""
        if self._folder.is_script(item.function):
            return any("matplotlib" in text for text in self._code.texts.values())
        return bool(item.run and item.run.observed.marks)

    def data(self, name: str) -> list[str]:
        """The port's own data files that its code for ``name`` may read."""
        mentions = Mentions([self.texts[other] for other in self.needs(name)])
        others = self.files.keys() - self._code.texts.keys() - set(self.paths.values())
        return [path for path in others if mentions.name(path) and not path.endswith(".py")]

    def with_text(self, name: str, text: str) -> Self:
        """A copy in which one file's Python is replaced."""
        changed = copy.copy(self)
        changed.texts = self.texts | {name: text}
        changed.files = self.files | {self.paths[name]: text.encode(errors="replace")}
        return changed

    def with_files(self, texts: Mapping[str, str]) -> Self:
        """A copy that has these files too, by their paths."""
        changed = copy.copy(self)
        changed.files = self.files | {path: text.encode() for path, text in texts.items()}
        return changed

    def with_renamed(self, script: str, names: dict[str, str]) -> Self:
        changed = copy.copy(self)
        changed.renamed = self.renamed | {script: names}
        return changed

    def with_convention(self, name: str, convention: PortConvention) -> Self:
        changed = copy.copy(self)
        changed.conventions = self.conventions | {name: convention}
        return changed

    def with_indices_of(self, script: str, runs: Iterable[tuple[Observation, Observation]]) -> Self:
        """A copy in which the script's indices count from 0, if they do so in one of its runs.

        Each run is Octave's and the port's. An index must serve as one in both languages, so that
        a wrong one shows in what it selects.
        """
        nodes = (node for each in self.statements(script) for node in ast.walk(each))
        in_port, variables = indices_in_python(nodes), self._shared_variables(script)
        shifted = set()
        for octave, python in runs:
            for wanted, found in zip(octave.sections[-1:], python.sections[-1:], strict=False):
                indices = indices_in_octave(self._folder.sources[script].tree, wanted)
                for name in indices & variables.keys() & wanted.keys() & found.keys():
                    if variables[name][0] in in_port and is_one_less(found[name], wanted[name]):
                        shifted.add(name)
        changed = copy.copy(self)
        changed.counted_from_zero = self.counted_from_zero | {script: sorted(shifted)}
        return changed

    def possible_conventions(self, name: str, inputs: Sequence[Input]) -> Iterator[PortConvention]:
        """Those that ``check`` tries, NumPy's usual one first."""
        function = self._input_set[name].graded or self._as_function(name)
        for layout in layouts(function, [Call(self.arguments(item)) for item in inputs]):
            yield PortConvention(layout)

    def variants(
        self, name: str, tried: PortConvention, runs: Sequence[Observation]
    ) -> list[PortConvention]:
        """Those of a convention that its ``runs`` suggest, by their errors or their outputs."""
        if any(run.error.startswith(_LACKS_A_NAME) for run in runs):
            lent = set(self._folder.callees(name)) & self.lendable.keys() - self.copies.keys()
            return [replace(tried, lent=tuple(sorted(lent)))]
        if any(run.error.startswith(("IndexError", "TypeError")) for run in runs):
            return [replace(tried, integers=True)]
        function, count = tried.layout.function, max(len(run.outputs) for run in runs)
        if count > len(function.outputs):
            return [replace(tried, skipped=count - len(function.outputs))]
        if count == 1 and function.gradient:
            gradients = self._code.gradients(self.copies[name][0], len(function.inputs))
            return [replace(tried, gradient=gradient) for gradient in gradients]
        return []

    def _as_function(self, name: str) -> Function:
        definition = self._folder.sources[name].tree.functions[0]
        inputs = ", ".join(each.name.replace("~", "_") for each in definition.parameters)
        outputs = ", ".join(definition.outputs) or "nothing"
        return Function(f"[{outputs}] = f({inputs})", lambda rng: (), [Part(name, 0)])

    def trial(self, item: Input, trial: Trial) -> Trial:
        """``trial``, completed with how to give this input to the port."""
        path = self.paths[item.entry]
        trial = replace(trial, search_path=list(self._folder.homes[item.function].search_path))
        if self._folder.is_script(item.function):
            # A port's sections need not be the original's, so only their ends are compared.
            expected = replace(trial.expected, sections=trial.expected.sections[-1:])
            variables = self._shared_variables(item.function)
            return replace(trial, expected=expected, variables=variables, port=PortCall(path))
        if item.entry != item.function and (caller := self._translations[item.entry].signature):
            args = caller.arguments(item.call.args)
            called = self._functions_named_in(self.texts[item.entry])
            counts = [k for k, arg in enumerate(self.arguments(item)) if type(arg) is int]
            call = PortCall(path, called, {item.function: counts})
            return replace(trial, function=caller.name, args=args, port=call)
        convention = self.conventions[item.function]
        args = self.arguments(item)
        call = _port_call(path, convention, args, trial.expected.outputs)
        for name in convention.lent:
            if signature := self.lendable[name].signature:
                call.called[name] = f"{RECORDED}/{self.lendable[name].module}.py", signature.name
        return replace(
            trial,
            function=self.copies[item.function][0].name,
            args=convention.arguments(args),
            port=call,
        )

    def arguments(self, item: Input) -> tuple[Value, ...]:
        """An input's arguments, each in the rank that it has in the function's given inputs."""
        inputs = self._input_set[item.function]
        given = [each.case.args for each in inputs.kept if each.origin == "given"]
        forms = ArgumentForms([RecordedCall(args, ()) for args in given])
        return forms.arguments(as_held(item.case.args))

    def _functions_named_in(self, text: str) -> dict[str, tuple[str, str]]:
        names = self.copies.keys() & set(names_in(ast.parse(text)))
        return {name: (self.paths[name], self.copies[name][0].name) for name in sorted(names)}

    def variables_of(self, script: str) -> set[str]:
        """Those that the port's script sets."""
        top_level = read_top_level(self.texts[script], self.paths[script])
        return {
            node.id
            for statement in top_level.statements
            if not isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
            for node in ast.walk(statement.node)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }

    def _shared_variables(self, script: str) -> dict[str, tuple[str, int]]:
        """The variables that both scripts set, but for loop counters, which may count from 0."""
        stored, code = self.variables_of(script), self._folder.sources[script].tree
        used = {node.id for node in tree.walk(code) if isinstance(node, tree.Name)}
        uncompared = uncompared_variables(code)
        respelt = {loose(name): name for name in sorted(stored - used)}
        respelt |= {loose(name): own for name, own in self.renamed.get(script, {}).items()}
        own = {name: name if name in stored else respelt.get(loose(name)) for name in used}
        shifted = self.counted_from_zero.get(script, ())
        return {
            name: (found, int(name in shifted))
            for name in sorted(used - uncompared)
            if (found := own[name])
        }

    def statements(self, name: str) -> list[ast.stmt]:
        """A script's code, or a function's with that of the helpers in its file."""
        top_level = read_top_level(self.texts[name], self.paths[name])
        if self._folder.is_script(name):
            nodes = (statement.node for statement in top_level.statements if not statement.parent)
            found = [node for node in nodes if not isinstance(node, ast.FunctionDef)]
            names = sorted({used for node in found for used in names_in(node)})
        else:
            found, names = [], [self.copies[name][0].name]
        judged_apart = {self.copies[other][0].name for other in self.copies if other != name}
        for used in names:
            definition = top_level.definition(used)
            if isinstance(definition, ast.stmt) and definition not in found:
                found.append(definition)
                names += sorted(set(names_in(definition)) - set(names) - judged_apart)
        return found


# The Python that is compared with a folder's Octave.
PythonCode: TypeAlias = Draft | Port


def uncompared_variables(script: tree.File) -> set[str]:
    """Loop counters, caught errors and open files. Their use shows in the script's other results.

    Python's counters may count from 0 and are unset after a loop of no rounds, Python forgets an
    error at the end of its handler, and its files are not numbers.
    """
    names = set()
    for node in tree.walk(script):
        match node:
            case tree.For(target=tree.Name(name)) | tree.Try(error_name=str(name)):
                names.add(name)
            case tree.Assign((tree.Name(name), *_), "=", tree.Index(tree.Name("fopen"))):
                names.add(name)
    return names


def _port_call(
    path: str, convention: PortConvention, args: tuple[Value, ...], expected: Sequence[Value]
) -> PortCall:
    layout, gradient = convention.layout, convention.gradient
    call = PortCall(path, skipped=convention.skipped)
    for position, (name, value) in enumerate(zip(layout.function.outputs, expected, strict=False)):
        if layout.first_index == 0 and name in layout.function.indices:
            call.counted_from_zero.append(position)
        elif layout.by_rows and name in layout.function.unrolled:
            places = np.arange(np.asarray(value).size)
            call.reordered[position] = np.asarray(layout.from_student(name, places, args))
    return replace(call, gradient=(gradient.path, gradient.name)) if gradient else call
