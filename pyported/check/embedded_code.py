"""Give ``.m`` files to the Octave code that is inside live scripts, notebooks and scripts."""

import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from pyported.check.octave_files import is_octave, octave_copies
from pyported.check.submission import MAX_CODE_CHARACTERS, is_notebook, stem_of
from pyported.files.live_scripts import is_mlx, mlx_code, without_live_markup
from pyported.files.notebooks import place_in_notebook, read_notebook
from pyported.files.text import decode_text
from pyported.results import Note, Result, Verdict
from pyported.runners.plotting import GRAPHICS, WAITING
from pyported.syntax import ParseError, parse
from pyported.syntax.octave import functions_alone, main_header
from pyported.syntax.python import loose

_HOUSEKEEPING = "addpath cd clear clearvars diary disp echo format help load pkg rng save warning"
_COMMANDS = {*GRAPHICS, *WAITING, *_HOUSEKEEPING.split(), "syms"}


class EmbeddedCode:
    """``files`` is the submission with that code added, each line at its number in the original.

    ``wanted`` holds the loose names of the graded functions. ``problems`` has a sentence on each
    live script that cannot be read.
    """

    def __init__(self, submitted: Mapping[str, bytes], wanted: Collection[str]) -> None:
        self.files = dict(submitted)
        self.problems: list[str] = []
        self._wanted = set(wanted)
        self._origins: dict[str, str] = {}  # for each added path, the file that it came from
        self._notebooks: dict[str, str] = {}  # the Octave code of each, by path
        for path, data in submitted.items():
            if is_mlx(path):
                self._add_live_script(path, data)
            elif is_notebook(path) and ".ipynb_checkpoints/" not in path:
                self._add_notebook(path, data)
            elif is_octave(path) and b"%[" in data:
                self.files[path] = without_live_markup(decode_text(data)).encode()
        self._add_functions_of_scripts()

    def restored(self, result: Result) -> Result:
        """The result in terms of the files that were handed in."""
        if not self._origins:
            return result
        return replace(
            result,
            parts=tuple(map(self._restored_part, result.parts)),
            files=tuple(sorted({self._origins.get(path, path) for path in result.files})),
            notes=self._restored_notes(result.notes),
        )

    def _restored_part(self, part: Verdict) -> Verdict:
        origin = self._origins.get(part.file, part.file)
        part = replace(part, file=origin, notes=self._restored_notes(part.notes))
        if part.repair:
            file = self._origins.get(part.repair.file, part.repair.file)
            part = replace(part, repair=replace(part.repair, file=file))
        if origin in self._notebooks and part.line:
            place = place_in_notebook(self._notebooks[origin], part.line)
            return replace(part, message=f"{part.message} ({place})", line=0)
        return part

    def _restored_notes(self, notes: tuple[Note, ...]) -> tuple[Note, ...]:
        return tuple(replace(note, message=self._restored_text(note.message)) for note in notes)

    def _restored_text(self, text: str) -> str:
        """Only whole paths are replaced: ``hw.m`` is also the start of ``hw.mlx``."""
        paths = "|".join(map(re.escape, sorted(self._origins, key=len, reverse=True)))
        return re.sub(rf"(?<![\w/])(?:{paths})(?!\w)", lambda path: self._origins[path[0]], text)

    def _add(self, origin: str, name: str, text: str, beside: bool = False) -> None:
        """Add a file beside its origin if asked and if the name is free, or else inside it."""
        path = posixpath.join(posixpath.dirname(origin), name)
        if not beside or path in self.files:
            path = f"{origin}/{name}"
        self.files[path] = text.encode(errors="replace")
        self._origins[path] = origin

    def _add_live_script(self, path: str, data: bytes) -> None:
        try:
            code = mlx_code(data)
        except ValueError as error:
            self.problems.append(f"{path} is not a readable live script: {error}")
            return
        defined = {} if main_header(code) else self._add_functions(path, code)
        if (stem := stem_of(path)) not in defined:
            self._add(path, f"{stem}.m", code, beside=True)

    def _add_functions(self, path: str, script: str) -> dict[str, str]:
        """Add a script's functions, if one of them is graded."""
        flat = loose(script)
        if len(script) > MAX_CODE_CHARACTERS or not any(name in flat for name in self._wanted):
            return {}
        functions = functions_alone(script)
        if not any(loose(name) in self._wanted for name in functions):
            return {}
        for name, text in functions.items():
            self._add(path, f"{name}.m", text)
        return functions

    def _add_notebook(self, path: str, data: bytes) -> None:
        try:
            notebook = read_notebook(data)
        except ValueError:
            return  # PythonFiles reports it
        code = notebook.octave_code()
        if not code or len(code) > MAX_CODE_CHARACTERS:
            return
        self._notebooks[path] = code
        latest: dict[str, str] = {}
        for cell, line in notebook.octave_cells():
            body = "\n" * (line - 1) + cell.body
            found = {cell.written_name: body} if cell.written_name else _as_files(body)
            for name, text in found.items():
                if name in latest and latest[name].split() != text.split():
                    # An earlier version is another copy, so a difference in points is held.
                    self._add(path, f"before cell {cell.number}/{name}", latest[name])
                latest[name] = text
        for name, text in latest.items():
            self._add(path, name, text)
        if notebook.is_octave and loose(stem_of(path)) in self._wanted - _loose_stems(latest):
            # The answer is a script, even if its first cell defines a function.
            self._add(path, f"{stem_of(path)}.m", f"1; {code}")

    def _add_functions_of_scripts(self) -> None:
        """Look in scripts for the graded functions that have no function file."""
        scripts = {
            path: text
            for path, data in self.files.items()
            if is_octave(path) and path not in self._origins and b"function" in data
            if not main_header((text := decode_text(data))[:MAX_CODE_CHARACTERS])
        }
        if not scripts:
            return
        copies = octave_copies(self.files, self._wanted)
        absent = self._wanted - {loose(c.name) for c in copies if c.path not in scripts}
        for path, text in scripts.items():
            if any(name in loose(text) for name in absent) and (defined := _defined_in(text)):
                if defined & absent:
                    self._add_functions(path, text)
                if loose(stem_of(path)) in defined & absent:
                    del self.files[path]


def _loose_stems(names: Collection[str]) -> set[str]:
    return {loose(stem_of(name)) for name in names}


def _as_files(code: str) -> dict[str, str]:
    return {f"{name}.m": text for name, text in functions_alone(code).items()}


def _defined_in(script: str) -> set[str]:
    """The loose names of a script's functions. One that could not run defines nothing."""
    from pyported.syntax import tree  # slow to load, and most submissions never need it

    try:
        file = parse(script)
    except ParseError:
        return set()
    # A line of prose parses as a command.
    if any(isinstance(node, tree.Command) and node.name not in _COMMANDS for node in file.body):
        return set()
    return {loose(function.name) for function in file.functions}
