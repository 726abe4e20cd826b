"""Put each file of a Folder's one namespace back into its own folder, under its own name."""

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from pyported.migrate.harness.model import RECORDED
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.model import FileVerdict, MigratedFile, MigratedFolder
from pyported.migrate.output.starter import STARTER
from pyported.migrate.sources import Folder, Home, free_names
from pyported.migrate.translate.emit.python.naming import function_name, module_name
from pyported.migrate.translate.tidy import tidy
from pyported.report.migration import FileNote

_IN_MODULE = "sys.path.append(str(Path(__file__).parent / {!r}))"
_IN_NOTEBOOK = "sys.path.append({!r})"
_RUN_MODULE = re.compile(r'run_module\(\s*"(\w+)"')


def python_module(home: Home) -> str:
    """The name by which the file's Python is imported."""
    return ".".join(map(module_name, home.name.split(".")))


def notebooks_of(folder: Folder, all_scripts: bool) -> set[str]:
    """The scripts that become notebooks. One that other code runs must stay a module."""
    called = set[str]().union(*map(free_names, folder.sources.values()))
    scripts = (name for name in folder.wanted if folder.is_script(name) and name not in called)
    return {
        name
        for name in scripts
        if (all_scripts or name in folder.prose) and "." not in folder.homes[name].name
    }


def laid_out(folder: Folder, migrated: MigratedFolder, notebook: bool) -> list[MigratedFolder]:
    """A MigratedFolder for each place. With ``notebook``, every script becomes one."""
    layout = _Layout(folder, migrated)
    notebooks = notebooks_of(folder, notebook)
    files = [layout.relocated(item, item.name in notebooks) for item in migrated.files]
    return layout.split(_formatted(migrated.files, files), layout.caller)


def port_laid_out(folder: Folder, verified: MigratedFolder) -> list[MigratedFolder]:
    """The same for a port, whose Python is where its author put it."""
    layout = _Layout(folder, verified)
    return layout.split(list(map(layout.renamed, verified.files)), lambda text, home: text)


class _Layout:
    def __init__(self, folder: Folder, migrated: MigratedFolder) -> None:
        self._folder, self._migrated = folder, migrated
        self._homes = {item.module: folder.homes[item.name] for item in migrated.files}
        self._changed = {name: home for name, home in folder.homes.items() if home.name != name}
        self._changed_name = re.compile(rf"\b(?:{'|'.join(self._changed) or '(?!)'})\b")

    def split(
        self, files: Sequence[MigratedFile], caller: Callable[[str, Home], str]
    ) -> list[MigratedFolder]:
        """``files`` are the migration's own, in order, as they are to be written."""
        places = defaultdict[str, list[tuple[str, MigratedFile]]](list)
        for before, after in zip(self._migrated.files, files, strict=True):
            places[self._folder.homes[before.name].place].append((before.name, after))
        if places.keys() <= {self._migrated.place} and not self._changed:
            return [replace(self._migrated, files=files)]
        return [self._one_place(place, dict(own), caller) for place, own in places.items()]

    def _one_place(
        self, place: str, files: Mapping[str, MigratedFile], caller: Callable[[str, Home], str]
    ) -> MigratedFolder:
        folder, data, callers = self._folder, set[str](), {}
        for name, item in files.items():
            data.update(folder.data_for(name), *(test.data for test in item.recordings))
            modules = {test.trial.module.rpartition("/")[2] for test in item.recordings}
            if any(test.trial.port and test.trial.port.called for test in item.recordings):
                modules.update(self._migrated.callers)  # it may have been lent any of them
            for module in modules:
                if text := self._migrated.callers.get(module):
                    callers[module] = caller(text, folder.homes[name])
        needed = (folder.homes[name] for name in folder.with_callees(list(files)))
        return MigratedFolder(
            place,
            list(files.values()),
            {path: contents for path, contents in folder.data.items() if path in data},
            callers,
            shared={python_module(home): home.place for home in needed if home.place != place},
        )

    def renamed(self, item: MigratedFile) -> MigratedFile:
        """With the names that the course has, in all that the user reads."""
        home = self._folder.homes[item.name]
        return replace(
            item,
            name=home.name,
            module=python_module(home),
            source=home.path,
            verdict=self._verdict(item.verdict, home),
            prose=self._folder.prose.get(item.name),
        )

    def relocated(self, item: MigratedFile, is_notebook: bool) -> MigratedFile:
        home = self._folder.homes[item.name]
        inside = "/".join(python_module(home).split(".")[:-1])
        line = _IN_NOTEBOOK if is_notebook else _IN_MODULE

        def moved(text: str, subfolder: str) -> str:
            start = posixpath.join(home.place, subfolder, inside)
            paths = [_way(start, place + subfolder) for place in self._search_path(text, home)]
            return self._with_names(self._with_path(text, paths, line), item.name)

        return replace(
            self.renamed(item),
            python=moved(item.python, ""),
            starter=item.starter and moved(item.starter, STARTER),
            recordings=[self._recording(test, item, home) for test in item.recordings],
            is_notebook=is_notebook,
        )

    def caller(self, text: str, home: Home) -> str:
        """A module that passes handles to the function at ``home``."""
        paths = [_way(home.place + RECORDED, place) for place in self._search_path(text, home)]
        return self._with_names(self._with_path(text, paths, _IN_MODULE), "")

    def _imports(self, text: str) -> list[ast.ImportFrom]:
        imports = (node for node in ast.parse(text).body if isinstance(node, ast.ImportFrom))
        return [node for node in imports if node.module in self._homes]

    def _search_path(self, text: str, home: Home) -> list[str]:
        """The places that the text needs on ``sys.path``, in Octave's order."""
        if len({each.place for each in self._homes.values()}) == 1:
            return []
        modules = [*(node.module for node in self._imports(text)), *_RUN_MODULE.findall(text)]
        imported = [self._homes[module].place for module in modules if module in self._homes]
        direct = [place for place in imported if place != home.place]
        # With several, the order matters even to the files that it imports from its own folder.
        is_needed = direct or (imported and home.search_path[1:])
        return list(dict.fromkeys([*home.search_path, *direct])) if is_needed else []

    def _with_path(self, text: str, paths: Sequence[str], line: str) -> str:
        if not paths:
            return text
        lines, body = text.split("\n"), ast.parse(text).body
        first = next(node for node in body if isinstance(node, ast.Import | ast.ImportFrom))
        own = {node.lineno for node in self._imports(text)}
        # They go after the libraries' imports, and before all that may need them.
        libraries = takewhile(
            lambda node: isinstance(node, ast.Import | ast.ImportFrom) and node.lineno not in own,
            body[body.index(first) :],
        )
        end = max((node.end_lineno or 0 for node in libraries), default=first.lineno - 1)
        lines.insert(end, "\n".join(["", *map(line.format, paths)]))
        lines.insert(first.lineno - 1, "import sys\nfrom pathlib import Path\n")
        return "\n".join(lines)

    def _with_names(self, text: str, own: str) -> str:
        """Each function gets its own name, or one with its package's if that is taken."""
        names: dict[str, str] = {}
        used = dict.fromkeys(self._changed_name.findall(text))
        taken = _identifiers(text) if used else set()
        for name in sorted(used, key=lambda name: name != own):
            home = self._changed[name]
            plain = function_name(home.name.rpartition(".")[2])
            chosen = plain if name == own or plain not in taken else home.name.replace(".", "_")
            while name != own and chosen in taken:
                chosen += "_"
            names[name] = chosen
            taken.add(chosen)
            text = _with_import(text, name, python_module(home), plain, chosen)
        return self._changed_name.sub(lambda found: names[found[0]], text)

    def _recording(self, test: RecordedTest, item: MigratedFile, home: Home) -> RecordedTest:
        trial = replace(test.trial, search_path=[_way(home.place, p) for p in home.search_path])
        if trial.module == item.module and item.name in self._changed:
            module = python_module(home)
            if trial.function:
                function = function_name(home.name.rpartition(".")[2])
                trial = replace(trial, module=module, function=function)
            else:
                trial = replace(trial, module=module.replace(".", "/"))
        return replace(test, trial=trial)

    def _verdict(self, verdict: FileVerdict, home: Home) -> FileVerdict:
        def plain(text: str) -> str:
            return self._changed_name.sub(lambda found: self._changed[found[0]].name, text)

        notes = [FileNote(note.kind, plain(note.message)) for note in verdict.notes]
        verdict = replace(verdict, draft_call=plain(verdict.draft_call))
        notes += [FileNote("shared", home.remark)] if home.remark else []
        return replace(
            verdict, reason=plain(verdict.reason), input=plain(verdict.input), notes=tuple(notes)
        )


def _with_import(text: str, name: str, module: str, function: str, alias: str) -> str:
    """The text, taking from ``module`` what it took from the module ``name``."""
    imported = function if alias == function else f"{function} as {alias}"
    text = re.sub(rf"(?<=from {name} import )(?:{name}\b|\(\s*{name},\s*\))", imported, text)
    return re.sub(rf"(from |run_module\(\s*\"){name}\b", rf"\g<1>{module}", text)


def _way(start: str, end: str) -> str:
    return posixpath.relpath(f"/{end}", f"/{start}")


def _identifiers(text: str) -> set[str]:
    nodes = list(ast.walk(ast.parse(text)))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return names | {node.name for node in nodes if isinstance(node, ast.FunctionDef)}


def _formatted(before: Sequence[MigratedFile], after: Sequence[MigratedFile]) -> list[MigratedFile]:
    """``after``, with each module that has changed formatted again."""
    pairs = list(zip(before, after, strict=True))
    changed = {old.module: new.python for old, new in pairs if new.python != old.python}
    if not changed:
        return list(after)
    # ruff sorts imports by which modules lie side by side.
    texts = tidy({item.module.partition(".")[0]: "" for item in after} | changed)
    return [
        replace(new, python=texts[old.module]) if old.module in changed else new
        for old, new in pairs
    ]
