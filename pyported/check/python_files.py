"""Find the functions in a submission's scripts and notebooks."""

import ast
from collections.abc import Collection, Iterator, Mapping

from pyported.check.submission import MAX_CODE_CHARACTERS, Copy, is_notebook
from pyported.files.notebooks import notebook_code
from pyported.files.text import decode_text
from pyported.syntax.python import TopLevel, loose, read_top_level


class PythonFiles:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.texts: dict[str, str] = {}
        self.problems: list[str] = []
        for path, data in files.items():
            if path.lower().endswith((".py", ".ipynb")) and ".ipynb_checkpoints/" not in path:
                self._read(path, data)

    def _read(self, path: str, data: bytes) -> None:
        try:
            text = notebook_code(data) if is_notebook(path) else decode_text(data)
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
        stem = loose(path.rpartition("/")[2].partition(".")[0])
        for name in source.bindings:
            if definition := source.definition(name):
                rank = 0 if stem == loose(name) else 2 if "util" in stem else 1
                parameters, required = _parameters(definition)
                imports = _slow_imports(definition, source) if "scipy" in text else ()
                yield Copy("python", path, name, parameters, text, rank, required, imports)


def _slow_imports(definition: ast.stmt | SyntaxError, source: TopLevel) -> tuple[str, ...]:
    """SciPy's optimizers take longer to import than a hundred functions take to grade."""
    nodes = ast.walk(definition) if isinstance(definition, ast.AST) else ()
    for name in {node.id for node in nodes if isinstance(node, ast.Name)}:
        for statement in source.bindings.get(name, ()):
            if isinstance(statement, ast.Import | ast.ImportFrom) and "scipy" in ast.dump(
                statement
            ):
                return ("scipy.optimize",)
    return ()


def _parameters(definition: ast.stmt | SyntaxError) -> tuple[tuple[str, ...] | None, int]:
    match definition:
        case ast.FunctionDef(args=args) | ast.Assign(value=ast.Lambda(args=args)) if (
            not args.vararg
        ):
            names = tuple(argument.arg for argument in args.posonlyargs + args.args)
            return names, len(names) - len(args.defaults)
    return None, 0
