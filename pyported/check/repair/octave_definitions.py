"""The text that defines a version of an Octave function or script, for ``eval`` in the sandbox."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

from pyported.check.octave_answer import OctaveConvention
from pyported.check.repair.edits import Edit
from pyported.check.repair.octave_text import Scope, is_code
from pyported.observe.octave.scripts import without_ending, without_own_inputs
from pyported.runners.matlab.program import for_octave
from pyported.runners.matlab.readings import read_as
from pyported.syntax import tree
from pyported.syntax.dialect import undeclared
from pyported.syntax.splicing import Splice, spliced

MARK = "__pyported_line__"
STEP = "__pyported_step__"
SCRIPT = "__pyported_script__"
_LOOPS = (tree.For, tree.While, tree.DoUntil)


class Definition:
    """One scope, on the lines that it has in its file, with a check on the number of its steps.

    ``adapt`` is what grading does to such a text before it runs. It is slow, so it is called again
    only for an edit of a line that it changed.
    """

    def __init__(self, scope: Scope, adapt: Callable[[str], str]) -> None:
        self._scope = scope
        self._adapt = adapt
        self._text = _alone(scope)
        self._checks = list(_checks(scope))
        self._starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        checked = _stripped(spliced(self._text, self._checks))
        self.text = adapt(checked)
        self._own_lines, self._adapted_lines = checked.split("\n"), self.text.split("\n")

    def marked(self) -> str:
        """With a mark before each statement, which notes that its line runs."""
        places = ((each.span.start, each.line) for each in self._scope.statements)
        marks = [(place, place, f"{MARK}({line}); ") for place, line in places]
        return self._adapt(_stripped(spliced(self._text, [*marks, *self._checks])))

    def edited(self, edit: Edit) -> str:
        first, last = self._lines_of(edit)
        start, end = self._starts[first], self._starts[last] - 1
        checks = (each for each in self._checks if not edit.start < each[0] < edit.end)
        changes = [each for each in checks if start <= each[0] <= end]
        shifted = [(a - start, b - start, new) for a, b, new in (*changes, edit[:3])]
        piece = spliced(self._text[start:end], shifted)
        if self.is_slow(edit):
            return self._adapt(
                "\n".join([*self._own_lines[:first], piece, *self._own_lines[last:]])
            )
        return "\n".join([*self._adapted_lines[:first], piece, *self._adapted_lines[last:]])

    def is_slow(self, edit: Edit) -> bool:
        """Whether the text has to be adapted anew after this edit."""
        lines = slice(*self._lines_of(edit))
        return self._own_lines[lines] != self._adapted_lines[lines]

    def _lines_of(self, edit: Edit) -> tuple[int, int]:
        """The lines that it touches, as the ends of a slice."""
        last = min(bisect_right(self._starts, edit.end), len(self._own_lines))
        return bisect_right(self._starts, edit.start) - 1, last


def adapter(convention: OctaveConvention, scope: Scope, own: Iterable[str]) -> Callable[[str], str]:
    """What grading does to this scope's text. ``own`` names the functions of its file."""
    names = {*(f"{name}.m" for name in own), *convention.program.files}
    others = dict.fromkeys((name for name in names if name.endswith(".m")), b"")
    file, task = f"{SCRIPT}.m", convention.function.task

    def adapt(text: str) -> str:
        if isinstance(scope.node, tree.File):
            text = without_own_inputs(text, task.inputs)
            ended = without_ending(text, task.outputs, ())
            text = text if ended == text else _up_to_the_return(text, ended)
        declared = read_as(convention.dialect, {file: text.encode(errors="replace")})
        return undeclared(for_octave(others | declared)[file].decode(errors="replace"))

    return adapt


def _up_to_the_return(text: str, ended: str) -> str:
    """``text`` with empty lines from where ``ended`` has a ``return`` more."""
    end = next(at for at, (old, new) in enumerate(zip(text, ended, strict=False)) if old != new)
    return text[:end] + "\n" * text.count("\n", end)


def as_function(script: str, scope: Scope, graded: Iterable[int]) -> str:
    """A script's text as a function. It may leave unset the outputs that are not ``graded``."""
    needed = {*scope.parameters, *(scope.outputs[at] for at in graded)}
    spare = "".join(f"{name} = []; " for name in scope.outputs if name not in needed)
    header = f"function [{', '.join(scope.outputs)}] = {SCRIPT} ({', '.join(scope.parameters)})"
    return f"{header}, {spare}{script}\nend\n"


def on_its_lines(function: str) -> str:
    """``eval`` counts lines from the word ``function``, so the empty ones go after that word."""
    before, word, rest = function.partition("function")
    return word + " ...\n" * before.count("\n") + rest.rstrip() + "\n"


def _alone(scope: Scope) -> str:
    """The file with spaces for its comments and other scopes. Most of a starter is comments."""
    node, text = scope.node, scope.text
    if isinstance(node, tree.File):
        hidden = [each.span[:2] for each in node.functions]
    else:
        hidden = [(0, node.span.start), (node.span.end, len(text))]
    inside = (child for parent in (node, *scope.nodes) for child in tree.children(parent))
    hidden += [each.span[:2] for each in inside if isinstance(each, tree.Comment)]
    hidden = sorted(hidden)
    apart = [
        (max(a, before), b) for (_, before), (a, b) in pairwise([(0, 0), *hidden]) if b > before
    ]
    return spliced(text, [(a, b, re.sub(".", " ", text[a:b])) for a, b in apart])


def _stripped(text: str) -> str:
    return "\n".join(line.strip() for line in text.split("\n"))


def _checks(scope: Scope) -> Iterator[Splice]:
    """A step is a call of the function or a pass of a loop."""
    for owner in scope.node, *(each for each in scope.statements if isinstance(each, _LOOPS)):
        for first in [each for each in owner.body if is_code(each)][:1]:
            yield first.span.start, first.span.start, f"{STEP}(); "
