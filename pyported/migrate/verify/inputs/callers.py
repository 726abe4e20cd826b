"""A function handle cannot be passed to Python, so it is written into a caller and translated.

Nor can one that is returned be compared, so the caller calls it. A caller also sets the
global variables that its function needs.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, cycle

from pyported.cases import Args
from pyported.migrate.trace import Source
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.runners import Call
from pyported.runners.matlab.library import as_written
from pyported.syntax import ParseError
from pyported.syntax.unparse import unparse
from pyported.values import Handle, Value
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell
from pyported.values.walk import leaves

# What a function is called with, where nothing else calls it.
SAMPLE_NUMBERS = ("0.7", "1.3", "0.4", "2.1")
_USUAL_POINT = tuple(map(float, SAMPLE_NUMBERS))


class Callers:
    """Octave functions that each build some handles from data, and pass them to a function."""

    def __init__(self, octave: OctaveRunner) -> None:
        self._octave = octave
        self._names: dict[str, str] = {}  # by the caller's text
        self._counts = Counter[str]()  # by the function that they call

    @property
    def names(self) -> list[str]:
        return sorted(self._names.values())

    def without_handles(
        self, function: str, call: Call, applied: Mapping[int, int], point: Sequence[float] = ()
    ) -> tuple[str, Call] | None:
        """A function and a call of it that do what ``call`` does, with only data as arguments.

        ``applied`` gives, for the position of each output that is a handle, how many numbers of
        ``point`` to call it with. The result is None if a handle is in a struct array, or cannot be
        parsed.
        """
        setting = self._octave.global_settings.get(function, "")
        if not (_has_handles(call.args) or applied or setting):
            return function, call
        text, args = _caller(function, call, applied, setting, point or _USUAL_POINT)
        if _has_handles(args):
            return None
        text = self._with_local_functions(as_written(text))
        if text not in self._names:
            self._counts[function] += 1
            name = f"call_{function}_{self._counts[function]}"
            try:
                self._octave.add(Source.parse(f"{name}.m", text.replace("CALLER", name, 1)))
            except ParseError:
                return None
            self._names[text] = name
        return self._names[text], Call(args, call.nargout)

    def _with_local_functions(self, text: str) -> str:
        """A handle may name another file's local function, so the caller gets a copy of that.

        If several files have one of that name, any will do: both languages run this same text.
        """
        sources = self._octave.sources
        called = {*re.findall(r"@ ?(\w+)", text), *re.findall(r"(\w+) ?\(", text)} - {*sources}
        for source in sources.values():
            functions = source.tree.functions[0 if source.tree.is_script else 1 :]
            needed = [each for each in functions if each.name in called]
            if needed and source.name not in self.names:
                for user in needed:
                    words = set(re.findall(r"\w+", unparse(user)))
                    needed += [f for f in functions if f.name in words and f not in needed]
                return "\n".join([text, *map(unparse, needed), ""])
        return text


def _has_handles(args: Args) -> bool:
    return any(isinstance(leaf, Handle) for _, leaf in leaves(args))


def _caller(
    function: str, call: Call, applied: Mapping[int, int], setting: str, point: Sequence[float]
) -> tuple[str, Args]:
    """The text of a function named CALLER that makes the call, and the arguments that it needs."""
    data: dict[str, Value] = {}
    steps = [setting] if setting else []

    def bind(name: str, value: Value) -> None:
        if isinstance(value, Handle):
            for captured_name, captured in value.captured.items():
                bind(captured_name, captured)
            steps.append(f"{name} = {value.octave};")
        elif isinstance(value, Mapping) and _has_handles((value,)):
            handles = {field: item for field, item in value.items() if _has_handles((item,))}
            data[name] = {field: item for field, item in value.items() if field not in handles}
            for field, handle in handles.items():
                bind(f"{name}_{field}", handle)
                steps.append(f"{name}.{field} = {name}_{field};")
        elif _has_handles((value,)) and is_cell(cell := to_octave(value)) and cell.ndim == 2:
            places = [[f"{name}_{r}_{c}" for c in range(len(row))] for r, row in enumerate(cell)]
            for place, item in zip(chain(*places), cell.flat, strict=True):
                bind(place, item)
            steps.append(f"{name} = {{{'; '.join(map(', '.join, places))}}};")
        else:
            data[name] = value

    names = [f"argument{position + 1}" for position in range(len(call.args))]
    for name, value in zip(names, call.args, strict=True):
        bind(name, value)
    coordinates = [f"coordinate{k + 1}" for k in range(max(applied.values(), default=0))]
    data |= dict(zip(coordinates, cycle(point)))
    outputs = [f"output{position + 1}" for position in range(call.nargout)]
    taken = [f"handle{at + 1}" if at in applied else name for at, name in enumerate(outputs)]
    lines = [f"function {_receiving(outputs)}CALLER({', '.join(data)})", *steps]
    lines.append(f"{_receiving(taken)}{function}({', '.join(names)});")
    for at in sorted(applied.keys() & range(call.nargout)):
        lines.append(f"{outputs[at]} = {taken[at]}({', '.join(coordinates[: applied[at]])});")
    return "\n".join([*lines, "end", ""]), tuple(data.values())


def _receiving(names: Sequence[str]) -> str:
    return f"[{', '.join(names)}] = " if names else ""
