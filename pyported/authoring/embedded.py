"""The code inside an instructor's notebooks and scripts, as the files that a draft will hold."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pyported.authoring.definitions import mentioned_in
from pyported.authoring.materials import as_m_file, read_code, ready_octave
from pyported.errors import InputError
from pyported.files.notebooks import CELL_MARK, read_notebook
from pyported.syntax.calls import outside_calls
from pyported.syntax.dialect import declared_dialect, declaring
from pyported.syntax.octave import functions_alone, main_header


class EmbeddedFiles:
    """``files`` has, by name, the code that has no file of its own in the solutions' folder.

    A notebook or a script gives its functions only if a driver or ``names`` asks for one of them,
    or if there is no other solution. The scripts that students write, ``problems``, stay whole.
    Raises InputError for a damaged notebook that is needed.
    """

    def __init__(
        self,
        solutions: Sequence[Path],
        drivers: Sequence[Path],
        names: Collection[str],
        problems: Collection[str],
    ) -> None:
        self._texts: dict[str, str] = {}
        self._scripts: dict[str, str] = {}  # by notebook, the name of the file with its own code
        given = [*solutions, *drivers]
        self._plain = {path.name: path for path in map(as_m_file, given) if _is_code(path.name)}
        notebooks = [path for path in given if path.suffix == ".ipynb"]
        for path in dict.fromkeys(notebooks):
            if path in drivers or path.name in problems or len(solutions) == 1:
                self._add_notebook(path)
        driving = [self.code_name(path.name) for path in drivers]
        self._wanted = set(names).union(*map(self._called_in, driving))
        whole = {self.code_name(name) for name in problems}
        others = sorted(self._plain.keys() - {*driving, *whole})
        for path in notebooks:
            if path.name not in self._scripts:
                with suppress(InputError):
                    self._add_notebook(path, only_if_wanted=bool(others or problems))
        if all(name.endswith(".m") for name in driving):
            self._add_local_functions([name for name in others if name.endswith(".m")], driving)
            for name in self._plain.keys() & set(driving):
                self._add_functions_of_driver(name, names, has_problems=bool(problems))
        self.files = {name: _ready(name, text) for name, text in self._texts.items()}

    def code_name(self, name: str) -> str:
        """The name that the code of a file, a live script or a notebook has in the draft."""
        return self._scripts.get(name, as_m_file(Path(name)).name)

    def _text(self, name: str) -> str:
        return self._texts[name] if name in self._texts else read_code(self._plain[name])

    def _called_in(self, name: str) -> Collection[str]:
        if not _is_code(name):
            return ()
        text = self._text(name)
        return outside_calls(text) if name.endswith(".m") else mentioned_in(name, text)

    def _is_wanted(self, files: Iterable[str]) -> bool:
        return any(Path(name).stem in self._wanted for name in files if name not in self._plain)

    def _add(self, texts: dict[str, str]) -> None:
        for name in texts.keys() - self._plain.keys():
            self._texts.setdefault(name, texts[name])

    def _add_notebook(self, path: Path, only_if_wanted: bool = False) -> None:
        script, texts = _notebook_files(path)
        if not only_if_wanted or self._is_wanted(texts):
            self._add(texts)
            self._scripts[path.name] = script

    def _add_local_functions(self, files: Sequence[str], drivers: Sequence[str]) -> None:
        """Add the functions at the ends of those of the files that are scripts."""
        texts = []
        for name in files:
            with suppress(InputError):  # it is reported if it is needed
                texts.append(self._text(name))
        scripts = [text for text in texts if not main_header(text)]
        takes_all = not (drivers or self._wanted) and len(scripts) == len(texts)
        for functions in map(_function_files, scripts):
            if takes_all or self._is_wanted(functions):
                self._add(functions)

    def _add_functions_of_driver(
        self, name: str, names: Collection[str], has_problems: bool
    ) -> None:
        """They are solutions if they are named, or if the driver has nothing else to test."""
        text = self._text(name)
        functions = {} if main_header(text) else _function_files(text)
        others = {Path(each).stem for each in (*self._plain, *self._texts)}
        is_named = any(Path(each).stem in names for each in functions)
        if functions and (is_named or not (has_problems or others & self._wanted)):
            self._add(functions)
            self._texts[name] = _without_functions(text)


def _is_code(name: str) -> bool:
    return name.endswith((".m", ".py"))


def _ready(name: str, text: str) -> bytes:
    return ready_octave(text) if name.endswith(".m") else text.encode(errors="replace")


def _notebook_files(path: Path) -> tuple[str, dict[str, str]]:
    """The name for the code that the notebook runs, and that code with the files that it defines.

    The last definition of a function counts, as it does when all the cells are run.
    """
    try:
        notebook = read_notebook(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is not a readable notebook: {error}") from None
    written = notebook.written_files().items()
    texts = {posixpath.basename(name): text for name, text in written if _is_code(name)}
    cells = [cell.body for cell, _ in notebook.octave_cells() if not cell.written_name]
    if cells or notebook.is_octave:
        for cell in cells:
            texts |= _function_files(cell)
        suffix, code = ".m", "\n".join(map(_without_functions, cells)) + "\n"
    else:
        suffix, code = ".py", re.sub(f"(?m)^{CELL_MARK}.*", "", notebook.python_code())
    script = path.stem + suffix
    if script in texts:
        script = f"run_{script}"
    texts[script] = code.lstrip("\n")
    if notebook.language == "matlab":
        texts = {name: declaring(text, "matlab") for name, text in texts.items()}
    return script, texts


def _function_files(script: str) -> dict[str, str]:
    functions = functions_alone(script) if "function" in script else {}
    dialect = declared_dialect(script)
    return {f"{name}.m": declaring(text.lstrip("\n"), dialect) for name, text in functions.items()}


def _without_functions(script: str) -> str:
    """The script's own statements, on the same lines."""
    for text in functions_alone(script).values():
        definition = text.strip("\n")
        script = script.replace(definition, "\n" * definition.count("\n"))
    return script
