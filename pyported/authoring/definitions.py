"""The functions that an instructor's files define, in either language."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from pyported.assignments import Assignment
from pyported.assignments.solutions import solution_files
from pyported.files.text import decode_text
from pyported.files.tree import DATA
from pyported.observe.task import Task
from pyported.runners import Language
from pyported.syntax import parse, tree
from pyported.syntax.octave import words_in
from pyported.syntax.python import output_names, parse_python, positional_parameters


@dataclass(frozen=True)
class Definition:
    name: str
    file: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    mentions: frozenset[str]  # every name in its code
    keywords: tuple[str, ...] = ()  # keyword-only parameters, which no case can set
    kind: Task = field(default_factory=Task)  # its settings, without the inputs and outputs

    @property
    def language(self) -> Language:
        return "octave" if self.file.endswith(".m") else "python"

    @property
    def task(self) -> Task:
        return replace(self.kind, inputs=self.inputs, outputs=self.outputs)

    @property
    def graded_outputs(self) -> tuple[str, ...]:
        return (*self.outputs, *self.kind.effects)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings of its ``Function`` that say what kind of task it is."""
        names = ("script", "typed", "handle_calls", "effects", "one_result")
        return {name: value for name in names if (value := getattr(self.kind, name))}

    def having(self, **settings: Any) -> "Definition":
        """A copy with these settings of its ``kind`` changed."""
        return replace(self, kind=replace(self.kind, **settings))

    def returning(self, count: int) -> "Definition":
        """A copy with ``count`` outputs, which are numbered where the source names none."""
        named = [name for name in self.outputs if name != "varargout"]
        unnamed = (f"result{number + 1}" for number in range(len(named), count))
        return replace(self, outputs=(*named, *unnamed)[:count])

    @property
    def signature(self) -> str:
        outputs = ", ".join(self.outputs)
        call = f"{self.name}({', '.join(self.inputs)})"
        if len(self.outputs) > 1:
            return f"[{outputs}] = {call}"
        return f"{outputs} = {call}" if outputs else call


def defined_in(file: str, data: bytes) -> list[Definition]:
    """The functions that other files can call. A script has none."""
    text = decode_text(data)
    if file.endswith(".m"):
        return _octave_definitions(file, text)
    return _python_definitions(file, text)


def graded_definitions(assignment: Assignment, suffix: str = "") -> dict[str, Definition]:
    """Where the solution files define each graded function. A ``.m`` file wins over a ``.py``.

    Of several ``.py`` files the first wins, as it is the one that runs as the reference.
    With a ``suffix``, only the files that have it count.
    """
    names = [function.name for function in assignment.functions]
    files = solution_files(assignment)
    python = [file for file in reversed(files) if file.endswith(".py")]
    octave = [f"{name}.m" for name in names if f"{name}.m" in files]
    chosen = [file for file in python + octave if file.endswith(suffix)]
    found = {each.name: each for file in chosen for each in defined_in(file, files[file])}
    for function in assignment.functions:
        name, task = function.name, function.task
        if function.script:
            for file in (each for each in chosen if each.rpartition(".")[0] == name):
                found[name] = Definition(name, file, task.inputs, task.outputs, frozenset())
        if name in found:
            found[name] = replace(found[name], kind=task)
    return {name: found[name] for name in names if name in found}


def _octave_definitions(file: str, text: str) -> list[Definition]:
    parsed = parse(text, file)
    name = file.removesuffix(".m")  # Octave goes by this, whatever the header says
    if parsed.is_script or not name.isidentifier():
        return []
    function = parsed.functions[0]
    names = _positional(function)
    inputs = tuple(f"unused{n}" if name == "~" else name for n, name in enumerate(names, 1))
    return [Definition(name, file, inputs, function.outputs, mentioned_in(file, text))]


def _positional(function: tree.FunctionDefinition) -> list[str]:
    """The parameters, with ``varargin`` for the name-value and repeating ones."""
    gathering = {
        rule.name.partition(".")[0]
        for block in function.arguments
        for rule in block.rules
        if not block.is_output and (block.is_repeating or "." in rule.name)
    }
    names = [parameter.name for parameter in function.parameters if parameter.name not in gathering]
    return [*names, "varargin"] if gathering else names


def _python_definitions(file: str, text: str) -> list[Definition]:
    return [
        Definition(
            node.name,
            file,
            positional_parameters(node.args),
            output_names(node),
            mentioned_in(file, ast.unparse(node)),
            tuple(parameter.arg for parameter in node.args.kwonlyargs),
        )
        for node in parse_python(text, file).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
    ]


@lru_cache(maxsize=256)
def mentioned_in(file: str, text: str) -> frozenset[str]:
    """The words of the code, those in strings too: ``feval("f")`` and ``load data`` need files."""
    return words_in(text) if file.endswith(".m") else frozenset(re.findall(r"\w+", text))


def _is_named(file: str, words: frozenset[str]) -> bool:
    """Whether ``words`` hold every word of the file's name. Code and data may lack the suffix."""
    path = PurePosixPath(file)
    stem = path.stem if path.suffix.lower() in {".m", ".py", *DATA} else path.name
    return words.issuperset(re.findall(r"\w+", stem) or [stem])


def reachable(files: Mapping[str, bytes], starts: Iterable[str]) -> dict[str, bytes]:
    """The files ``starts``, and those that they name, directly or not. No other is read."""
    found: dict[str, bytes] = {}
    pending = [name for name in starts if name in files]
    while pending:
        name = pending.pop()
        if name not in found:
            found[name] = files[name]
            if name.endswith((".m", ".py")):
                words = mentioned_in(name, decode_text(found[name]))
                other_language = ".py" if name.endswith(".m") else ".m"
                named = (other for other in files if _is_named(other, words))
                pending += [other for other in named if not other.endswith(other_language)]
    return found
