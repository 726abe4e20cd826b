"""Find the program's own files that an import names."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path

from pyported.files.text import decode_text
from pyported.syntax.python import TopLevel, read_top_level

_SUFFIXES = (".py", ".ipynb")  # `%run` loads a notebook too


class OwnModules:
    """The modules under ``root``. Each is known by its file, or by its folder if it has none."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._sources: dict[Path, TopLevel] = {}
        self.paths: dict[TopLevel, Path] = {}

    def source(self, path: Path) -> TopLevel:
        if path not in self._sources:
            source = _read(decode_text(path.read_bytes()), path) if path.is_file() else TopLevel()
            self._sources[path], self.paths[source] = source, path
        return self._sources[path]

    def find(self, importer: Path, name: str, items: Sequence[str], level: int) -> list[Path]:
        """For ``from a.b import items``, the paths of ``a`` and ``a.b``. Empty for a library."""
        steps = name.split(".") if name else []
        if level:
            package = importer.parents[min(level, len(importer.parents)) - 1]
            if not package.is_relative_to(self._root):
                return []
            return _chain(package, steps) if steps else [_module(package.parent, package.name)]
        if steps[0] in sys.modules and steps[0].lower() not in self._names:
            return []  # the usual case, which then costs no search
        for folder in self._folders(importer, steps[0]):
            chain = _chain(folder, steps)
            if chain and (chain[-1].is_file() or self.submodules(chain[-1], items)):
                return chain
        return []

    @cached_property
    def _names(self) -> set[str]:
        """Those of all the program's files and folders, without suffixes."""
        listings = (folders + files for _, folders, files in os.walk(self._root))
        return {name.partition(".")[0].lower() for listing in listings for name in listing}

    def submodules(self, package: Path, items: Sequence[str]) -> dict[str, Path]:
        """Those of the items in ``from package import items`` that are modules themselves."""
        folder = package.parent if package.name == "__init__.py" else package
        paths = {item: _module(folder, item) for item in items} if folder.is_dir() else {}
        return {item: path for item, path in paths.items() if path.exists()}

    def _folders(self, importer: Path, name: str) -> Iterator[Path]:
        """Where to look: from the importer's folder upwards and, for no library, anywhere."""
        if name in sys.builtin_module_names:
            return
        yield from (folder for folder in importer.parents if folder.is_relative_to(self._root))
        if name not in sys.modules and not find_spec(name):
            # The code may have added the folder to sys.path, and then it spells the folder's name.
            found = [*self._root.rglob(f"{name}.py"), *self._root.rglob(f"{name}/")]
            text = self.source(importer).text
            yield from sorted((p.parent for p in found), key=lambda p: (p.name not in text, p))


def _chain(folder: Path, steps: Sequence[str]) -> list[Path]:
    chain = [_module(folder.joinpath(*steps[:at]), step) for at, step in enumerate(steps)]
    return chain if all(path.exists() for path in chain) else []


def _module(folder: Path, name: str) -> Path:
    """A package's ``__init__.py``, else a file of that name, else a folder that may not exist."""
    files = (folder / name / "__init__.py", *(folder / f"{name}{end}" for end in _SUFFIXES))
    return next((file for file in files if file.is_file()), folder / name)


# One author's jobs share a process, and would each parse the same code again.
@lru_cache(maxsize=64)
def _read(text: str, path: Path) -> TopLevel:
    return read_top_level(text, str(path))
