"""One folder as its own scripts see it: its files, and all that they reach elsewhere."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyported.assignments import Assignment
from pyported.assignments.solutions import octave_solution
from pyported.errors import InputError
from pyported.files.entries import Entry
from pyported.files.tree import MB
from pyported.migrate.sources.folder import Folder, is_mentioned
from pyported.migrate.sources.listing import CodeFile, Listing
from pyported.migrate.sources.names import (
    free_names,
    functions_passed,
    imports,
    literal_text,
    mentions,
    without_run,
)
from pyported.migrate.sources.octave_names import OctaveNames
from pyported.migrate.sources.path_data import told_apart
from pyported.migrate.sources.search_path import SearchPath
from pyported.migrate.trace import Source
from pyported.syntax import ParseError
from pyported.syntax.dialect import Dialect
from pyported.syntax.octave import quoted_in

MAX_DATA_BYTES = 256 * MB


@dataclass(frozen=True)
class Selection:
    """What the user asks to have migrated, and from which inputs."""

    scripts: Sequence[Path] = ()
    assignment: Assignment | None = None
    functions_only: bool = False
    dialect: Dialect | None = None
    calls: Sequence[str] = ()


class Course:
    """What all views share. ``top`` is the start of every place, which the output leaves off."""

    def __init__(
        self, listing: Listing, selection: Selection, top: str, octave: OctaveNames | None
    ) -> None:
        self.listing, self.selection, self.top = listing, selection, top
        assignment = selection.assignment
        self.supplied = octave_solution(assignment).files if assignment else {}
        self.by_name = defaultdict[str, list[CodeFile]](list)
        for file in (file for files in listing.code.values() for file in files):
            if not file.is_private:
                self.by_name[file.name].append(file)
        self.packages = {name.rpartition(".")[0] for name in self.by_name} - {""}
        self.octave = octave

    def is_octaves_own(self, name: str) -> bool:
        """Whether Octave is known to have a function of the same name as a file of the course."""
        if not self.octave or name not in self.by_name:
            return False
        return name not in self.octave.undefined(self.by_name.keys())


class FolderView:
    """Fills ``folder``, in which every file that is called stands as if it were the folder's own.

    ``place`` is the folder's path in the source.
    """

    def __init__(self, course: Course, place: str) -> None:
        self.place = place
        self.folder = Folder(place.removeprefix(course.top), course.selection.dialect)
        self.folder.octave_names = course.octave
        self.files: dict[str, CodeFile] = {}  # those from the source, by their names in the folder
        self.search_path = SearchPath(course.listing, place)
        self.data_paths: list[str] = []
        self._course = course
        self._setup_path = self.search_path.extended_by([])  # before any file of this folder runs
        self._caller_paths: dict[str, SearchPath] = {}  # searched before ``search_path``
        self._names: dict[CodeFile, str] = {}
        self._guessed: set[CodeFile] = set()
        self._own = [file for file in course.listing.code[place] if not file.is_private]

    def fill(self, home: Path, only: str = "") -> None:
        """``home`` is the folder on disk. With ``only``, that file alone is asked for."""
        selection = self._course.selection
        self._follow_setup_scripts()
        self.search_path = self._setup_path.extended_by([])
        asked = self._asked_for(only)
        own = list(map(self._add, asked))
        for file in [] if selection.assignment else self._with_callers(asked):
            self._add(file)
        drivers = [self._driver(script, home) for script in selection.scripts]
        self._add_calls(selection.calls)
        self._complete()
        self._drop_idle_calls()
        self._choose(own, drivers)
        for name in sorted({*self.folder.wanted, *self.folder.drivers}):
            self._check_path_of(name)
        self._bring_data_from_above()
        self._add_data()

    @property
    def used_paths(self) -> list[str]:
        """Of the source's files that are migrated, run or copied."""
        folder = self.folder
        used = {*folder.wanted, *folder.drivers}
        return [file.path for name, file in self.files.items() if name in used] + self.data_paths

    def _follow_setup_scripts(self) -> None:
        """A script in a folder above, such as startup.m, may set the path for the whole course."""
        for place, files in sorted(self._course.listing.code.items()):
            for file in files if self.place.startswith(place) and place != self.place else ():
                if "addpath" in file.words and not file.declared_name:
                    above = Folder()
                    if source := above.sources.get(above.add(file.file_name, file.read())):
                        self._setup_path.add_from(source, place)

    def _asked_for(self, only: str) -> list[CodeFile]:
        selection = self._course.selection
        files = [file for file in self._own if only in ("", file.file_name)]
        if selection.functions_only and selection.assignment and not selection.scripts:
            graded = {function.name for function in selection.assignment.functions}
            return [file for file in files if file.name in graded] or files
        return files

    def _with_callers(self, files: Sequence[CodeFile]) -> list[CodeFile]:
        """``files``, and those that may call them. The rest of the folder need not be parsed."""
        found = list(files)
        others = [file for file in self._own if file not in files]
        for callee in found:
            callers = [file for file in others if not callee.names.isdisjoint(file.words)]
            found += callers
            others = [file for file in others if file not in callers]
        return found

    def _add(self, file: CodeFile) -> str:
        if file not in self._names:
            shown = file.path.removeprefix(self._course.top)
            name = self.folder.add(file.file_name, file.read(), file.package, shown)
            self._names[file], self.files[name] = name, file
            if source := self.folder.sources.get(name):
                self.search_path.add_from(source, self.place)
                if "addpath" in free_names(source):
                    self._caller_paths[name] = self._setup_path.extended_by([source])
        return self._names[file]

    def _driver(self, script: Path, home: Path) -> str:
        """Add a script that the user named, and check that it can run without arguments."""
        folder = self.folder
        beside = (self._add(file) for file in self._own if file.path == self.place + script.name)
        name = next(beside, "") if script.resolve().parent == home.resolve() else ""
        name = name or folder.add(script.name, script.read_bytes())
        if broken := folder.unreadable.get(name):
            raise InputError(f"{script}, line {broken.line}: {broken.reason}")
        source = folder.sources.get(name)
        if not source or not _needs_no_arguments(source):
            raise InputError(f"{script} needs arguments, so it cannot be a driver: name a script")
        called = [self._add(file) for file in self._own if file.name in free_names(source)]
        for each in filter(None, map(folder.sources.get, [*called, name])):
            self.search_path.add_from(each, self.place)
        return name

    def _add_calls(self, calls: Sequence[str]) -> None:
        for number, call in enumerate(calls, 1):
            name = f"written_call_{number}__"
            try:
                self.folder.sources[name] = Source.parse(f"{name}.m", f"{call};\n")
            except ParseError as error:
                raise InputError(f"the call {call} cannot be read: {error.reason}") from None
            self.folder.calls[name] = call

    def _drop_idle_calls(self) -> None:
        """Keep only those of the user's calls that name a function of this folder."""
        folder = self.folder
        for name in list(folder.calls):
            if all(map(folder.is_script, free_names(folder.sources[name]) & folder.homes.keys())):
                del folder.sources[name], folder.calls[name]

    def _complete(self) -> None:
        """Add what is called but lies elsewhere, and make each call name its file."""
        folder = self.folder
        pending = list(folder.sources)
        for name in pending:
            if (text := without_run(folder.sources[name])) != folder.sources[name].text:
                folder.set_text(name, text)
            source = folder.sources[name]
            imported = [pattern for patterns in imports(source).values() for pattern in patterns]
            called = {}
            for used in sorted({mention.name for mention in mentions(source)}):
                if found := self._resolve(used, name, imported):
                    called[used] = found
            are_ours = {each.rpartition(".")[0] for each in imported} <= self._course.packages
            folder.rename_calls(name, called, without_imports=are_ours)
            # A function may be called by a name that a string holds.
            quoted = set(re.findall(r"\w+", literal_text(source)))
            named = [self._add(file) for file in self._own if file.name in quoted]
            for other in [*called.values(), *named]:
                if other in folder.sources and other not in pending:
                    pending.append(other)

    def _resolve(self, used: str, caller: str, imported: Collection[str]) -> str:
        """The folder's name for the file that ``used`` means in ``caller``. Empty if none."""
        folder, course = self.folder, self._course
        place = self.files[caller].place if caller in self.files else self.place
        qualified = [each.replace("*", used) for each in imported]
        for name in [*(each for each in qualified if each.endswith(f".{used}")), used]:
            if found := self._find_on_path(name, caller, place):
                return found
        if used in folder.originals and used not in self.files:
            return used
        if (file_name := f"{used}.m") in course.supplied:
            folder.borrowed.add(folder.add(file_name, course.supplied[file_name]))
            return used
        if file := self._declaring(used, caller):
            return self._add(file)
        if caller in folder.calls or not (file := self._guess(used)):
            return ""
        self._guessed.add(file)
        return self._add(file)

    def _find_on_path(self, name: str, caller: str, place: str) -> str:
        """The caller's own ``addpath`` comes first, unless one script sets the path for all."""
        path = self._caller_paths.get(caller)
        if path and len(self._course.selection.scripts) != 1 and (file := path.find(name, place)):
            if file not in self._names:  # it runs with its caller's path
                self._caller_paths.setdefault(self._add(file), path)
        else:
            file = self.search_path.find(name, place)
        return self._add(file) if file else ""

    def _check_path_of(self, entry: str) -> None:
        """Refuse if the path that ``entry`` sets leads to other code than it is translated with."""
        folder = self.folder
        reached = [name for name in [*folder.callees(entry), entry] if name in folder.sources]
        sources = [folder.sources[name] for name in reached]
        if not any("addpath" in free_names(source) for source in sources):
            return
        path = self._setup_path.extended_by(sources)
        for caller, source in zip(reached, sources, strict=True):
            place = self.files[caller].place if caller in self.files else self.place
            paths = [path, path.extended_by([source])]
            for used in filter(None, map(self.files.get, sorted(free_names(source)))):
                for meant in filter(None, (each.find(used.name, place) for each in paths)):
                    if meant is not used and meant.read() != used.read():
                        raise InputError(
                            f"{folder.homes[caller].path} calls {used.name}, which is {used.path} "
                            f"after one addpath and {meant.path} after another: "
                            "use --script to name one script that needs only one of them"
                        )

    def _declaring(self, name: str, caller: str) -> CodeFile | None:
        """The file whose function is declared as ``name``, although the file has another name."""
        if caller in self.files and self.files[caller].declared_name == name:
            return self.files[caller]
        declaring = [
            file for file in self._own if name in file.words and file.declared_name == name
        ]
        octave = self._course.octave
        return declaring[0] if len(declaring) == 1 and octave and octave.undefined([name]) else None

    def _guess(self, name: str) -> CodeFile | None:
        """Many courses leave it to the reader to put their library on the path."""
        candidates = self._course.by_name.get(name)
        if not candidates or not self._course.octave or self._course.is_octaves_own(name):
            return None
        file = self.search_path.nearest(candidates)
        if not file or not file.declared_name:
            return None
        self.search_path.places.append(file.place)
        return file

    def _choose(self, own: list[str], drivers: list[str]) -> None:
        """Decide which files to migrate, and which scripts to run for their inputs."""
        folder, selection = self.folder, self._course.selection
        own = [name for name in own if name in folder.originals]
        functions = [name for name in own if not folder.is_script(name)]
        scripts = drivers or [name for name in own if folder.is_script(name)]
        if selection.functions_only:
            scripts = []
        folder.wanted = sorted(folder.with_callees(functions + scripts))
        folder.drivers = drivers or self._drivers(scripts, functions)
        folder.wanted = sorted(folder.with_callees([*folder.wanted, *self._passed_as_inputs()]))
        self._remark_on_guesses()

    def _passed_as_inputs(self) -> list[str]:
        """The functions that drivers pass to the wanted ones, whose Python must be given them."""
        folder = self.folder
        running = folder.with_callees([*folder.drivers, *folder.calls]) & folder.sources.keys()
        passed = (functions_passed(folder.sources[name], folder.wanted) for name in running)
        names = folder.sources.keys() & set[str]().union(*passed)
        return [name for name in names if not folder.is_script(name)]

    def _drivers(self, scripts: list[str], functions: list[str]) -> list[str]:
        """``scripts``, and whatever else runs without arguments and calls one of ``functions``."""
        folder, selection = self.folder, self._course.selection
        driven = set(functions)
        if selection.assignment:  # it gives inputs of its own
            driven = set()
        elif selection.functions_only:
            driven.update(name for name, file in self.files.items() if file.place != self.place)
        return [
            name
            for name, source in folder.sources.items()
            if _needs_no_arguments(source) and name not in folder.calls
            if source.tree.is_script or name not in folder.wanted
            if name in scripts or driven.intersection(folder.callees(name))
        ]

    def _remark_on_guesses(self) -> None:
        folder = self.folder
        off_path = {
            name: folder.homes[name].path
            for name, file in self.files.items()
            if name in folder.homes and any(file.place == each.place for each in self._guessed)
        }
        for name in folder.wanted:
            called = free_names(folder.sources[name]) if name in folder.sources else ()
            paths = [path for other, path in off_path.items() if other in called]
            if paths and name not in off_path:
                remark = f"no addpath leads to {', '.join(paths)}, but nothing nearer has that name"
                folder.homes[name] = replace(folder.homes[name], remark=remark)

    def _bring_data_from_above(self) -> None:
        """Code runs in a folder of its own, so ``../data/x.mat`` is copied to ``data/x.mat``."""
        folder = self.folder
        entries = {entry.path: entry for entry in self._course.listing.data if not entry.obstacle}
        origins: dict[str, Entry] = {}
        for name in sorted({*folder.wanted, *folder.drivers} & folder.sources.keys()):
            text = folder.sources[name].text
            for word in quoted_in(text) if ".." in text else ():
                if not word.startswith(("../", "..\\")):
                    continue
                outside = posixpath.normpath(word.replace("\\", "/"))
                whole, inside = posixpath.normpath(self.place + outside), outside.replace("../", "")
                for suffix in "", ".mat":
                    entry, copy = entries.get(whole + suffix), inside + suffix
                    if not entry or self.place + copy in entries:
                        continue
                    if origins.setdefault(copy, entry) is entry:  # no other file has that name
                        self._add_file(copy, entry)
                        # The word may also be the end of a longer path, which must stay.
                        alone = rf"(?<![\w./\\]){re.escape(word)}"
                        folder.set_text(
                            name, inside.join(re.split(alone, folder.sources[name].text))
                        )

    def _add_file(self, path: str, entry: Entry) -> None:
        if path in self.folder.data:
            return
        if entry.size + sum(map(len, self.folder.data.values())) > MAX_DATA_BYTES:
            limit = f"{MAX_DATA_BYTES // MB} MB of data"
            raise InputError(f"{entry.path} takes its folder past the limit of {limit}")
        self.folder.data[path] = entry.read()
        self.data_paths.append(entry.path)

    def _add_data(self) -> None:
        """Read the data files that the code names: from the path, or else from the assignment."""
        folder = self.folder
        involved = {*folder.wanted, *folder.calls, *folder.with_callees(folder.drivers)}
        texts = (literal_text(folder.sources[name]) for name in involved & folder.sources.keys())
        words = "\n".join(texts)
        named = [e for e in self._course.listing.data if is_mentioned(e.path, words)]
        found = defaultdict[str, dict[str, Entry]](dict)  # by name, and then by place
        for place in self.search_path.places:
            for entry in named:
                path = entry.path.removeprefix(place)
                is_near = entry.path.startswith(place) and _is_named_in_folder(path, words)
                if is_near and not entry.obstacle:
                    found[path][place] = entry
        for path, rivals in found.items():
            copies = {path: next(iter(rivals.values()))}
            if len(rivals) > 1 and self.place not in rivals:
                copies |= told_apart(folder, self._setup_path, path, rivals)
            for copy, entry in copies.items():
                self._add_file(copy, entry)
        _add_supplied_data(folder, self._course.supplied, words)


def _needs_no_arguments(source: Source) -> bool:
    return source.tree.is_script or not source.tree.functions[0].parameters


def _is_named_in_folder(path: str, words: str) -> bool:
    """Whether the code names the file's folder too, if it is inside one."""
    folder, _, _ = path.rpartition("/")
    return folder.rpartition("/")[2].rstrip("0123456789") in words


def _add_supplied_data(folder: Folder, supplied: Mapping[str, bytes], words: str) -> None:
    for path, contents in supplied.items():
        if not path.endswith(".m") and is_mentioned(path, words):
            folder.data.setdefault(path, contents)
