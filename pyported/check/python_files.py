"""Find the functions in a submission's scripts and notebooks."""

import ast
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping

from pyported.check.submission import MAX_CODE_CHARACTERS, Copy, folder_of, is_notebook
from pyported.files.notebooks import read_notebook
from pyported.files.text import decode_text
from pyported.syntax.python import (
    Import,
    TopLevel,
    imported_name,
    loose,
    positional_parameters,
    read_top_level,
)

# Gradient descent, gradient checking and numerical gradients.
_NOT_A_GRADIENT = re.compile("desc|check|numer")


class PythonFiles:
    """The code of each script and notebook by path, and a sentence on each unreadable one."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._handed_in = files
        self.texts: dict[str, str] = {}
        self._sources: dict[str, TopLevel] = {}
        self.problems: list[str] = []
        self.idle_texts: dict[str, str] = {}  # of each notebook's cells that do not run
        self.versions: dict[str, str] = {}  # of the Python that each notebook was last run with
        self.written_data: dict[str, bytes] = {}  # the files other than code that cells write
        self._written: dict[str, str] = {}  # the modules that cells write, each with its notebook
        for path, data in files.items():
            if path.lower().endswith((".py", ".ipynb")) and ".ipynb_checkpoints/" not in path:
                self._read(path, data)

    def _read(self, path: str, data: bytes) -> None:
        if not is_notebook(path):
            self._add(path, decode_text(data))
            return
        try:
            notebook = read_notebook(data)
        except ValueError as error:
            self.problems.append(f"{path} is not a readable notebook: {error}")
            return
        self._add(path, notebook.python_code())
        self.idle_texts[path] = "\n".join(cell.body for cell in notebook.cells if not cell.runs)
        self.versions[path] = notebook.version
        for name, text in notebook.written_files().items():
            written = posixpath.join(folder_of(path), name)
            if written in self._handed_in:
                continue
            if name.endswith(".py"):
                self._written[written] = path
                self._add(written, text)
            else:
                self.written_data[written] = text.encode(errors="replace")

    def _add(self, path: str, text: str) -> None:
        if len(text) > MAX_CODE_CHARACTERS:
            self.problems.append(f"{path} has more than {MAX_CODE_CHARACTERS:,} characters of code")
        else:
            self.texts[path] = text

    def source(self, path: str) -> TopLevel:
        """A file's statements. It is parsed once, and only on demand."""
        if path not in self._sources:
            self._sources[path] = read_top_level(self.texts.get(path, ""), path)
        return self._sources[path]

    def copies(self, wanted: Collection[str]) -> Iterator[Copy]:
        """The definitions of functions in ``wanted`` (loose names)."""
        for path, text in self.texts.items():
            flat = loose(text)
            if any(name in flat for name in wanted):
                # Beside the notebook's own definition, one in a file that it writes is no answer.
                own = self.defined_in(self._written[path]) if path in self._written else ()
                lacking = set(wanted) - {loose(copy.name) for copy in own}
                yield from (copy for copy in self.defined_in(path) if loose(copy.name) in lacking)

    def gradients(self, cost: Copy, count: int) -> Iterator[Copy]:
        """Functions that could be the gradient of one that returns only the cost."""
        texts = self.texts
        scripts = [path for path in texts if path.endswith(".py") and "grad" in loose(texts[path])]
        beside = [path for path in scripts if folder_of(path) == cost.place]
        home = "\n".join(texts[path] for path in (cost.path, *beside))
        modules = {path: ".".join(path[:-3].split("/")[-2:]) for path in scripts}
        imported = [path for path in scripts if f"{modules[path]} import" in home]
        for path in dict.fromkeys([cost.path, *beside, *imported]):
            for copy in self.defined_in(path):
                name = loose(copy.name)
                if "grad" in name and not _NOT_A_GRADIENT.search(name) and copy.takes(count):
                    yield copy

    def imported_by(self, path: str) -> set[str]:
        """The loose names that a file takes from libraries: from no module that was handed in."""
        source = self.source(path)
        own = {posixpath.basename(each).removesuffix(".py") for each in self.texts}
        names = set()
        for node in (statement.node for statement in source.statements):
            if isinstance(node, Import):
                module = getattr(node, "module", None) or node.names[0].name
                if module.rpartition(".")[2] not in own and "util" not in module:
                    names.add(loose(imported_name(node.names[0])))
        return names

    def with_idle_cells(self) -> dict[str, str]:
        """Each file's code, followed by the text of any cells that do not run."""
        return {path: f"{t}\n{self.idle_texts.get(path, '')}" for path, t in self.texts.items()}

    def defined_in(self, path: str) -> Iterator[Copy]:
        text = self.texts.get(path, "")
        source = self.source(path)
        for name in source.bindings:
            if definition := source.definition(name):
                rank = _rank(path, name)
                parameters, required = _parameters(definition)
                # SciPy's optimizers take longer to import than a hundred functions take to grade.
                is_slow = "scipy" in text and source.needs_package(definition, "scipy")
                imports = ("scipy.optimize",) if is_slow else ()
                yield Copy("python", path, name, parameters, text, rank, required, imports)


def _rank(path: str, name: str) -> int:
    """A file named after the function is the likeliest answer, and one of utilities the least."""
    stem = loose(path.rpartition("/")[2].partition(".")[0])
    if stem == loose(name):
        return 0
    return 2 if "util" in stem else 1


def _parameters(definition: ast.stmt | SyntaxError) -> tuple[tuple[str, ...] | None, int]:
    """The parameters, or None if they cannot be told, and how many of them have no default."""
    match definition:
        case ast.FunctionDef(args=args) | ast.Assign(value=ast.Lambda(args=args)) if (
            not args.vararg
        ):
            names = positional_parameters(args)
            return names, len(names) - len(args.defaults)
    return None, 0
