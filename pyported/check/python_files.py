"""Find the functions in a submission's scripts and notebooks."""

import ast
from collections.abc import Collection, Iterator, Mapping

from pyported.check.submission import MAX_CODE_CHARACTERS, Copy, is_notebook
from pyported.files.notebooks import read_notebook
from pyported.files.text import decode_text
from pyported.syntax.python import loose, positional_parameters, read_top_level


class PythonFiles:
    """The code of each script and notebook by path, and a sentence on each unreadable one."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.texts: dict[str, str] = {}
        self.problems: list[str] = []
        for path, data in files.items():
            if path.lower().endswith((".py", ".ipynb")) and ".ipynb_checkpoints/" not in path:
                self._read(path, data)

    def _read(self, path: str, data: bytes) -> None:
        try:
            text = read_notebook(data).python_code() if is_notebook(path) else decode_text(data)
        except ValueError as error:
            self.problems.append(f"{path} is not a readable notebook: {error}")
            return
        if len(text) > MAX_CODE_CHARACTERS:
            self.problems.append(f"{path} has more than {MAX_CODE_CHARACTERS:,} characters of code")
        else:
            self.texts[path] = text

    def copies(self, wanted: Collection[str]) -> Iterator[Copy]:
        """The definitions of functions in ``wanted`` (loose names)."""
        for path, text in self.texts.items():
            flat = loose(text)
            if any(name in flat for name in wanted):
                yield from (copy for copy in self.defined_in(path) if loose(copy.name) in wanted)

    def defined_in(self, path: str) -> Iterator[Copy]:
        text = self.texts[path]
        source = read_top_level(text, path)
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
