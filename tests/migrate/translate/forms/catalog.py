"""The forms of call that the built-ins declare, and their variants with other arguments.

Each line of a ``.txt`` file here is one of:

    sum(mat, 2)                   an expression
    [a, b] = max(row)             a call with several outputs
    f = fopen('x'); z = fgetl(f); statements, which may set ``z`` and may print

``<a|b>`` expands to a form for each choice, and an indented line continues the one before.
``either('first', 'last')`` is a variable that is traced with its first value and later holds each.
`arguments` lists the other variables.

A line may end with ``% not empty (versions), large (endless)`` or the like, to leave out draws on
which Octave has no one answer. Each has one of these reasons:

    endless     the call would not end, would fill the memory or would crash Octave
    rounding    the last bit of some step decides the result
    versions    Octave 7.3 and 10.3 disagree, and Python gives what one of them does
"""

import ast
import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from pyported.migrate.translate.builtins import BUILTINS
from pyported.values import Row
from tests.migrate.translate.agreement import lines
from tests.migrate.translate.forms.arguments import DRAWS, VARIABLE, argument

_HERE = Path(__file__).parent
_CHOICE = re.compile(r"<(?![ =])((?:[^<>]| [<>]=? )*\|(?:[^<>]| [<>]=? )*)(?<! )>")
_EITHER = re.compile(r"either\(([^()]*)\)")
_QUOTED = re.compile(r"""(?<![\w)\]}.'])'(?:[^']|'')*'|"(?:[^"\\]|\\.)*\"""")
_REASON = re.compile(r" \((endless|rounding|versions)\)")
_ONE_CALL = re.compile(r"(?:\[([\w, ~]+)\] = )?(\w+)\((.*)\)(;?)")
# One argument of each rank and type. Python holds some of the numbers as integers.
OTHER_ARGUMENTS = """
num9 count9 2 row9 col9 mat9 square9 cube9 (1:count9) [2,1] [] cnum9 crow9 cmat9 flag9 mask9
maskmat9 bytes9 text9 'a' ['ab';'cd'] texts9 items9 record9
""".split()
# Python lays arrays, cells and structs out in its own way.
_LIMITS = re.compile(r"disp\(|display\(")
_EXTRA_ARGUMENTS = ["dim9", "1", "2", "3", "row9", "'rows'", "'stable'", "'native'", "'all'"]


@dataclass(frozen=True)
class CallForm:
    """One way to call a built-in, as the body of an Octave function."""

    text: str
    is_declared: bool = True  # it must be translated; a variant may be refused
    left_out: tuple[str, ...] = ()  # the sorts of draw

    @cached_property
    def name(self):
        return f"form_{zlib.crc32(self.text.encode()):08x}{len(self.text)}"

    @cached_property
    def _options(self):
        listed = _EITHER.findall(self.text)
        return {f"option{k}": _choices(each) for k, each in enumerate(listed)}

    @cached_property
    def _code(self):
        names = iter(self._options)
        return _EITHER.sub(lambda _: next(names), self.text)

    @cached_property
    def _unquoted(self):
        return _QUOTED.sub("''", self._code)

    @cached_property
    def parameters(self):
        called = set(re.findall(r"(\w+)\(", self._unquoted)) & BUILTINS.keys()
        found = [name for name in VARIABLE.findall(self._unquoted) if name not in called]
        return [*dict.fromkeys(found), *self._options]

    @cached_property
    def entries(self):
        """The built-ins that it calls."""
        names = set(re.findall(r"containers\.Map|\w+", self._unquoted))
        return (names & BUILTINS.keys()) - set(self.parameters)

    @cached_property
    def outputs(self):
        if re.search(r"\bz\b", self._unquoted):
            return ["z"]
        if self.text.endswith(";"):
            return []
        several = re.match(r"\[([\w, ~]+)\] = ", self.text)
        return re.findall(r"\w+", several[1]) if several else ["z"]

    @cached_property
    def source(self):
        is_expression = not self.text.endswith(";") and self.outputs == ["z"]
        body = f"z = {self._code}" if is_expression else self._code
        results = f"[{', '.join(self.outputs)}] = " if self.outputs else ""
        header = f"function {results}{self.name}({', '.join(self.parameters)})"
        return f"{header}\n{body.rstrip(';')};\nend\n"

    def leaves_out(self, draw):
        return draw.numbers in self.left_out or ("empty" in self.left_out and not draw.m * draw.n)

    def arguments(self, draw, seed):
        turn = DRAWS.index(draw)
        options = {name: each[turn % len(each)] for name, each in self._options.items()}
        return tuple(
            options[name] if name in options else argument(name, draw, seed)
            for name in self.parameters
        )


def _choices(text):
    """The values in ``either(...)``, in which a list is a row and a list of lists a matrix."""
    values = []
    for value in ast.literal_eval(f"[{text.replace('NaN', 'None')}]"):
        if not isinstance(value, str):
            array = np.array(value, dtype=complex if "j" in str(value) else float)
            value = Row(array) if array.ndim == 1 else array[()]
        values.append(value)
    return values


def expanded(line):
    """The texts that the ``<a|b>`` in ``line`` stand for."""
    choice = _CHOICE.search(line)
    if choice is None:
        return [line]
    before, after = line[: choice.start()], line[choice.end() :]
    return [text for each in choice[1].split("|") for text in expanded(before + each + after)]


def _forms_of(line):
    code, _, mark = line.partition(" % not ")
    if _REASON.sub("", mark) == mark != "":
        raise ValueError(f"no reason is given for what is left out: {line}")
    left_out = tuple(_REASON.sub("", mark).split(", "))
    return [CallForm(text, left_out=left_out) for text in expanded(code)]


def declared_forms(folder=_HERE):
    """The forms in each file of ``folder``, by its topic."""
    return {
        path.stem: [
            form
            for line in lines(path.read_text(encoding="utf-8"))
            if not line.startswith("#")
            for form in _forms_of(line.strip())
        ]
        for path in sorted(folder.glob("*.txt"))
    }


def variants(forms, each_entry=True):
    """Calls near ``forms`` that no entry promises to translate.

    For each entry and each count of arguments and outputs, the first form gives variants with one
    argument of another rank or type, with one argument more, and with one output more.
    Without ``each_entry``, one entry stands for all that share its rule.
    """
    found, done = {}, set()
    for form in forms:
        call = _ONE_CALL.fullmatch(form.text)
        args = call and _split(call[3])
        if not args or call[2] not in BUILTINS:
            continue
        key = call[2] if each_entry else BUILTINS[call[2]].rule, len(args), len(form.outputs)
        if key in done:
            continue
        done.add(key)
        swapped = [
            [*args[:k], other, *args[k + 1 :]]
            for k in range(len(args))
            for other in OTHER_ARGUMENTS
        ]
        targets = f"[{call[1]}] = " if call[1] else ""
        for changed in [*swapped, *([*args, extra] for extra in _EXTRA_ARGUMENTS)]:
            found[f"{targets}{call[2]}({', '.join(changed)}){call[4]}"] = form
        if form.outputs:
            found[f"[{call[1] or 'first'}, more] = {call[2]}({call[3]})"] = form
    declared = {form.text for form in forms}
    return [
        CallForm(text, False, near.left_out)
        for text, near in found.items()
        if text not in declared and not _LIMITS.match(text)
    ]


def _split(text):
    """The arguments in ``text``, or None if its brackets show that it is not one list of them."""
    masked = _QUOTED.sub(lambda quoted: "x" * len(quoted[0]), text)
    depth, start, args = 0, 0, []
    for place, character in enumerate(masked):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return None
        if character == "," and not depth:
            args.append(text[start:place].strip())
            start = place + 1
    return [*args, text[start:].strip()] if text else None
