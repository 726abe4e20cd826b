"""Find the Octave files to migrate, what they call, and the data that they read."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath

from pyported.assignments import Assignment
from pyported.assignments.model import SUBMIT_SCRIPTS
from pyported.assignments.solutions import octave_solution
from pyported.errors import InputError
from pyported.files.entries import ARCHIVES, Entry, matches, open_entries
from pyported.files.live_scripts import MAX_DOCUMENT_BYTES, octave_code
from pyported.files.own_files import walk
from pyported.files.text import decode_text
from pyported.files.tree import DATA, MAX_FILES, MB
from pyported.migrate.trace import Source
from pyported.optimize.catalog import OPTIMIZERS, REPLACED_FILES
from pyported.syntax import ParseError, tree
from pyported.syntax.dialect import Dialect, declaring
from pyported.syntax.modernise import modernise
from pyported.syntax.octave import main_header, quoted_in, words_in

MAX_SOURCE_BYTES = 1 * MB
MAX_DATA_BYTES = 256 * MB

_CALL_BY_NAME = {"feval", *OPTIMIZERS}  # their first argument may be the name of a function
_CREDENTIALS = re.compile(r"token\.mat|.*login.*\.mat", re.IGNORECASE)
# By custom submit.m uploads coursework to a server, so neither it nor a copy such as submit-1.m is
# ever run. The lib folder beside it and files such as submitWeb.m are parts of it.
_UPLOADER = ("submit.m", "submit[!a-z_]*.m", "submit.mlx")
_UPLOADING_WORDS = frozenset({"submit", "urlread", "webread", "webwrite", "curl"})


@dataclass(frozen=True)
class UnparsedFile:
    """A file that cannot be parsed."""

    text: str
    line: int
    reason: str

    @property
    def is_script(self) -> bool:
        return main_header(self.text) is None


@dataclass
class Folder:
    """Files that can call each other. All are known by the name that Octave calls them by."""

    place: str = ""  # where it goes in the output folder: empty, or a path that ends in a slash
    dialect: Dialect | None = None  # of the files that declare none
    sources: dict[str, Source] = field(default_factory=dict)
    unreadable: dict[str, UnparsedFile] = field(default_factory=dict)
    originals: dict[str, tuple[str, str]] = field(default_factory=dict)  # file name and text
    borrowed: set[str] = field(default_factory=set)  # from the assignment
    untranslated: dict[str, bytes] = field(default_factory=dict)
    data: dict[str, bytes] = field(default_factory=dict)
    wanted: list[str] = field(default_factory=list)  # what to migrate
    drivers: list[str] = field(default_factory=list)  # the scripts to run
    calls: dict[str, str] = field(default_factory=dict)  # the user's, each as a script of its own

    def add(self, file_name: str, contents: bytes) -> str:
        """Parse and keep a file of code. Gives the name by which it is known from now on."""
        name = re.sub(r"\W|^(?=\d)", "_", file_name.rpartition(".")[0], flags=re.ASCII)
        while name in self.originals:
            name += "_"
        try:
            original, is_live = octave_code(file_name, contents)
        except ValueError as error:
            self.originals[name] = file_name, ""
            self.unreadable[name] = UnparsedFile("", 1, str(error))
            return name
        text = declaring(modernise(original).text, "matlab" if is_live else self.dialect)
        if name in REPLACED_FILES:
            self.untranslated[f"{name}.m"] = text.encode()
            return name
        self.originals[name] = file_name, original
        try:
            self.sources[name] = _parsed(f"{name}.m", text)
        except ParseError as error:
            self.unreadable[name] = UnparsedFile(text, error.line, error.reason)
        return name

    def is_script(self, name: str) -> bool:
        return (self.unreadable.get(name) or self.sources[name].tree).is_script

    def callees(self, name: str) -> list[str]:
        """What ``name`` calls, directly or not."""
        found = [name]
        for caller in found:
            if caller in self.sources:
                called = free_names(self.sources[caller]) & self.originals.keys()
                found += sorted(called - set(found))
        return found[1:]

    def with_callees(self, names: Sequence[str]) -> set[str]:
        return {*names, *(other for name in names for other in self.callees(name))}

    def data_for(self, name: str, texts: Iterable[str] = ()) -> list[str]:
        """The data files that ``name`` may read, if its arguments are ``texts``."""
        involved = filter(None, map(self.sources.get, [name, *self.callees(name)]))
        words = "\n".join([*map(_literal_text, involved), *texts])
        return [path for path in self.data if _is_mentioned(path, words)]


def _parsed(path: str, text: str) -> Source:
    """A file that only MATLAB can parse, as with ``"folder\\"``, is read in its dialect."""
    try:
        return Source.parse(path, text)
    except ParseError:
        with suppress(ParseError):
            return Source.parse(path, declaring(text, "matlab"))
        raise


@cache
def free_names(source: Source) -> frozenset[str]:
    """The names that a file uses without defining them."""
    used, defined = set(), {source.name}
    for node in tree.walk(source.tree):
        match node:
            case tree.Name(name) | tree.FunctionHandle(name) | tree.Command(name):
                used.add(name)
            case tree.Index(tree.Name(caller), (tree.String(name), *_)) if caller in _CALL_BY_NAME:
                used.add(name)
            case tree.Assign(targets):
                defined |= {target.id for target in targets if isinstance(target, tree.Name)}
            case tree.For(tree.Name(name)) | tree.Parameter(name) | tree.FunctionDefinition(name):
                defined.add(name)
    return frozenset(used - defined)


def declares_variables(source: Source) -> bool:
    """Whether the file has global or persistent variables."""
    return any(isinstance(node, tree.Declaration) for node in tree.walk(source.tree))


@cache
def _literal_text(source: Source) -> str:
    """The file's strings and command words, one a line."""
    return "\n".join(quoted_in(source.text))


def _is_mentioned(path: str, words: str) -> bool:
    """Whether a line of ``words`` names ``x1.txt`` in full, or as ``x1``, ``x`` or ``x%d``."""
    file = PurePosixPath(path)
    start = file.stem.rstrip("0123456789")
    endings = rf"{re.escape(file.name)}|{re.escape(file.stem)}$"
    if start and start != file.stem:
        endings += rf"|{re.escape(start)}(?:%|$)"
    return bool(re.search(rf"(?:^|/)(?:{endings})", words, re.MULTILINE))


def find_folders(
    source: Path,
    output: Path,
    scripts: Sequence[Path] = (),
    assignment: Assignment | None = None,
    functions_only: bool = False,
    dialect: Dialect | None = None,
    calls: Sequence[str] = (),
) -> list[Folder]:
    """What to migrate from a file, a folder or a zip: each folder with ``.m`` files on its own."""
    is_single = source.is_file() and source.suffix.lower() not in ARCHIVES
    for path in [source, *scripts] if is_single else scripts:
        _check_named_file(path, assignment)
    root = source.parent if is_single else source
    opened = nullcontext(_around(source)) if is_single else open_entries(root, MAX_FILES, [output])
    with opened as entries:
        listing = _Listing(entries, assignment)
        places = [""] if is_single else _places(source, listing, scripts, assignment)
        top = len(os.path.commonpath(places)) if all(places) else 0
        folders = []
        for place in places:
            folder = Folder(place[top:].lstrip("/"), dialect)
            names = {
                entry.name: folder.add(entry.name, _code(entry)) for entry in listing.code[place]
            }
            drivers = [_driver(folder, names, script, root / place) for script in scripts]
            own = [name for file, name in names.items() if not is_single or file == source.name]
            _add_calls(folder, calls)
            _complete(folder, listing, place, assignment)
            _choose(folder, own, drivers, assignment, functions_only)
            _add_data(folder, listing, place, assignment)
            if folder.wanted:
                folders.append(folder)
    if not folders:
        replaced = " or ".join(f"{name}.m" for name in sorted(REPLACED_FILES))
        raise InputError(f"{source} holds nothing to migrate but scripts or {replaced}")
    for call in calls:
        if not any(call in folder.calls.values() for folder in folders):
            raise InputError(f"the call {call} names no function of {source}")
    return folders


def _around(file: Path) -> list[Entry]:
    """The code and data near one file. It may lie in a home folder, so the search is shallow."""
    root = file.parent
    nearby = islice(walk(root, depth=2), MAX_FILES)
    return [
        Entry(path.relative_to(root).as_posix(), path.stat().st_size, str(path))
        for path in sorted({root / file.name, *nearby})
        if path.suffix.lower() in {".m", ".mlx", *DATA} and not path.is_symlink()
    ]


def _check_named_file(path: Path, assignment: Assignment | None) -> None:
    if path.suffix not in (".m", ".mlx") or path.name.startswith("."):
        raise InputError(f"{path} is not a .m file or a live script")
    is_part = matches(path.name, SUBMIT_SCRIPTS) and path.with_name("submit.m").exists()
    if is_part or _uploads(Entry(path.name, path.stat().st_size, str(path))):
        raise InputError(f"{path} sends work to a server, so it is never run or migrated")
    if assignment and assignment.ignores(path.name):
        raise InputError(f"{path} is one of the files that the assignment ignores")
    if path.is_symlink():
        raise InputError(f"{path} is a link: name the file itself")


def _places(
    source: Path, listing: "_Listing", scripts: Sequence[Path], assignment: Assignment | None
) -> list[str]:
    """The folders to migrate. If there are several, ``scripts`` pick the one that they are in."""
    places = listing.places(assignment)
    if not places:
        wanted = f"function of {assignment.name}" if assignment else ".m file to migrate"
        raise InputError(f"{source} holds no {wanted}")
    if not scripts or len(places) == 1:
        return places
    homes = {script.resolve().parent for script in scripts}
    chosen = [place for place in places if {(source / place).resolve()} == homes]
    if not chosen:
        raise InputError(
            f"{source} has .m files in several folders: name the one that --script is for"
        )
    return chosen


class _Listing:
    """The ``.m`` files by folder, and the data files, without any that upload or hold a login."""

    def __init__(self, entries: Sequence[Entry], assignment: Assignment | None) -> None:
        uploading = {_place(entry) for entry in entries if _uploads(entry)}
        libraries = tuple(f"{place}lib/" for place in uploading)
        self.code: defaultdict[str, list[Entry]] = defaultdict(list)
        self.data: list[Entry] = []
        paths = {entry.path for entry in entries}
        for entry in entries:
            is_part = _place(entry) in uploading and matches(entry.name, SUBMIT_SCRIPTS)
            is_ignored = assignment and assignment.ignores(entry.name)
            if is_part or is_ignored or entry.path.startswith(libraries):
                continue
            # A pause.m of one's own only waits for a key.
            is_live = entry.suffix == ".mlx" and entry.path[:-2] not in paths  # a .m twin wins
            if is_live or (entry.name.endswith(".m") and entry.name != "pause.m"):
                self.code[_place(entry)].append(entry)
            elif entry.suffix in DATA and not _CREDENTIALS.fullmatch(entry.name):
                self.data.append(entry)

    def places(self, assignment: Assignment | None) -> list[str]:
        """The folders to migrate: all, or those that hold the most graded functions."""
        if not assignment:
            return sorted(place for place in self.code if not place.endswith("private/"))
        graded = {f"{function.name}.m" for function in assignment.functions}
        counts = {place: sum(e.name in graded for e in files) for place, files in self.code.items()}
        most = max(counts.values(), default=0)
        return sorted(place for place, count in counts.items() if count == most > 0)


def _uploads(entry: Entry) -> bool:
    """Whether this is submit.m, or is named like a part of it and calls it or a server."""
    if matches(entry.name, _UPLOADER):
        return True
    is_candidate = matches(entry.name, SUBMIT_SCRIPTS) and not entry.obstacle
    return is_candidate and not _UPLOADING_WORDS.isdisjoint(words_in(decode_text(_code(entry))))


def _place(entry: Entry) -> str:
    return entry.path.removesuffix(entry.name)


def _code(entry: Entry) -> bytes:
    limit = MAX_DOCUMENT_BYTES if entry.suffix == ".mlx" else MAX_SOURCE_BYTES
    if entry.size > limit:
        raise InputError(f"{entry.path} is past the limit of {limit // MB} MB a file")
    return entry.read()


def _driver(folder: Folder, names: Mapping[str, str], script: Path, home: Path) -> str:
    """Add a script that the user named, and check that it can run without arguments."""
    is_beside = script.resolve().parent == home.resolve() and script.name in names
    name = names[script.name] if is_beside else folder.add(script.name, script.read_bytes())
    if broken := folder.unreadable.get(name):
        raise InputError(f"{script}, line {broken.line}: {broken.reason}")
    definitions = folder.sources[name].tree.functions if name in folder.sources else ()
    if name not in folder.sources or (not folder.is_script(name) and definitions[0].parameters):
        raise InputError(f"{script} needs arguments, so it cannot be a driver: name a script")
    return name


def _add_calls(folder: Folder, calls: Sequence[str]) -> None:
    """Add those of the user's calls that name a function of this folder."""
    for number, call in enumerate(calls, 1):
        name = f"written_call_{number}__"
        try:
            source = Source.parse(f"{name}.m", f"{call};\n")
        except ParseError as error:
            raise InputError(f"the call {call} cannot be read: {error.reason}") from None
        if any(not folder.is_script(each) for each in free_names(source) & folder.originals.keys()):
            folder.sources[name], folder.calls[name] = source, call


def _complete(folder: Folder, listing: _Listing, place: str, assignment: Assignment | None) -> None:
    """Add what is called but lies elsewhere: on an added path, or in the assignment."""
    supplied = octave_solution(assignment).files if assignment else {}
    pending = list(folder.sources.values())
    adds_paths = any("addpath" in free_names(source) for source in pending)
    nearby = {
        entry.name: entry
        for other, entries in sorted(listing.code.items(), reverse=True)
        if other == f"{place}private/" or adds_paths
        for entry in entries
    }
    for source in pending:
        for name in sorted(free_names(source) - folder.originals.keys()):
            file_name = f"{name}.m"
            if file_name in folder.untranslated:
                continue
            if file_name in nearby:
                folder.add(file_name, _code(nearby[file_name]))
            elif file_name in supplied:
                folder.borrowed.add(folder.add(file_name, supplied[file_name]))
            if name in folder.sources:
                pending.append(folder.sources[name])


def _choose(
    folder: Folder,
    own: list[str],
    drivers: list[str],
    assignment: Assignment | None,
    functions_only: bool,
) -> None:
    """Decide which files to migrate, and which scripts to run for their inputs."""
    own = [name for name in own if name in folder.originals]
    functions = [name for name in own if not folder.is_script(name)]
    scripts = drivers or [name for name in own if folder.is_script(name)]
    if functions_only:
        scripts = []
        if assignment and not drivers:
            graded = {function.name for function in assignment.functions}
            functions = [name for name in functions if name in graded] or functions
    folder.wanted = sorted(folder.with_callees(functions + scripts))
    # An assignment gives inputs of its own. Without one, any script that calls a function may.
    folder.drivers = drivers or _drivers(folder, scripts, [] if assignment else functions)


def _drivers(folder: Folder, scripts: list[str], functions: list[str]) -> list[str]:
    """Those of ``scripts`` that can be parsed, and every script that calls one of ``functions``."""
    return [
        name
        for name, source in folder.sources.items()
        if name not in folder.calls
        if source.tree.is_script and (name in scripts or {*folder.callees(name)} & {*functions})
    ]


def _add_data(folder: Folder, listing: _Listing, place: str, assignment: Assignment | None) -> None:
    """Read the data files that the code names, from its folder or else from the assignment."""
    involved = {*folder.wanted, *folder.calls, *folder.with_callees(folder.drivers)}
    words = "\n".join(_literal_text(folder.sources[n]) for n in involved & folder.sources.keys())
    size = 0
    for entry in listing.data:
        if entry.path.startswith(place) and not entry.obstacle and _is_mentioned(entry.path, words):
            size += entry.size
            if size > MAX_DATA_BYTES:
                limit = f"{MAX_DATA_BYTES // MB} MB of data"
                raise InputError(f"{entry.path} takes its folder past the limit of {limit}")
            folder.data[entry.path.removeprefix(place)] = entry.read()
    for path, contents in (octave_solution(assignment).files if assignment else {}).items():
        if not path.endswith(".m") and _is_mentioned(path, words):
            folder.data.setdefault(path, contents)
