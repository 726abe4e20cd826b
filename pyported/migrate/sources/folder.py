"""Files that can call each other, under the names by which Octave is to call them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePosixPath

from pyported.migrate.sources.documents import Prose, read_document
from pyported.migrate.sources.names import free_names, literal_text, with_names_replaced
from pyported.migrate.sources.octave_names import OctaveNames
from pyported.migrate.trace import Source
from pyported.optimize.catalog import REPLACED_FILES
from pyported.syntax import ParseError, tree
from pyported.syntax.dialect import Dialect, declaring
from pyported.syntax.modernise import modernise
from pyported.syntax.octave import main_header

# The title of the section that stands for a document's prose, before that prose's number.
CELL_TITLE = "Cell "


@dataclass(frozen=True)
class UnparsedFile:
    """A file that cannot be parsed."""

    text: str
    line: int
    reason: str

    @property
    def is_script(self) -> bool:
        return main_header(self.text) is None


@dataclass(frozen=True)
class Home:
    """Where a file comes from, and where its Python goes."""

    place: str  # in the output folder: empty, or a path that ends in a slash
    name: str  # as the course calls it, such as ``area`` or ``shapes.area``
    path: str  # of the original, as the user sees it
    search_path: tuple[str, ...] = ()  # the other places that it imports from, in order
    remark: str = ""  # how it came by a file of another folder, if that is not plain


@dataclass
class Folder:
    """A folder, with all the folders that it shares files with.

    They have one namespace, in which a file has another name than its ``Home`` gives if it is in a
    package or shares that name.
    """

    place: str = ""  # where it goes in the output folder: empty, or a path that ends in a slash
    dialect: Dialect | None = None  # of the files that declare none
    sources: dict[str, Source] = field(default_factory=dict)
    as_written: dict[str, Source] = field(default_factory=dict)  # of those that were rewritten
    unreadable: dict[str, UnparsedFile] = field(default_factory=dict)
    originals: dict[str, tuple[str, str]] = field(default_factory=dict)  # file name and text
    homes: dict[str, Home] = field(default_factory=dict)
    prose: dict[str, tuple[Prose, ...]] = field(default_factory=dict)  # of each document
    borrowed: set[str] = field(default_factory=set)  # from the assignment
    untranslated: dict[str, bytes] = field(default_factory=dict)
    data: dict[str, bytes] = field(default_factory=dict)
    wanted: list[str] = field(default_factory=list)  # what to migrate
    drivers: list[str] = field(default_factory=list)  # the scripts to run
    calls: dict[str, str] = field(default_factory=dict)  # the user's, each as a script of its own
    octave_names: OctaveNames | None = None

    def add(self, file_name: str, contents: bytes, package: str = "", path: str = "") -> str:
        """Parse and keep a file of code. Gives the name by which it is known from now on."""
        stem = re.sub(r"\W|^(?=\d)", "_", file_name.rpartition(".")[0], flags=re.ASCII)
        suffix = f"__of_{package.replace('.', '_')}" if package else ""
        while stem + suffix in self.originals:
            stem += "_"
        name = stem + suffix
        home = Home(self.place, f"{package}.{stem}".lstrip("."), path or self.place + file_name)
        try:
            document = read_document(file_name, contents)
        except ValueError as error:
            self.originals[name], self.homes[name] = (file_name, ""), home
            self.unreadable[name] = UnparsedFile("", 1, str(error))
            return name
        dialect = "matlab" if document.is_matlab else self.dialect
        text = declaring(modernise(document.code).text, dialect)
        if name in REPLACED_FILES:
            self.untranslated[f"{name}.m"] = text.encode()
            return name
        self.originals[name], self.homes[name] = (file_name, document.code), home
        if document.prose is not None:
            self.prose[name] = document.prose
        self.set_text(name, text)
        return name

    def set_text(self, name: str, text: str) -> None:
        """Make ``text`` the code that is run and translated for ``name``."""
        try:
            self.sources[name] = _parsed(f"{name}.m", text, self.prose.get(name, ()))
        except ParseError as error:
            self.sources.pop(name, None)
            self.unreadable[name] = UnparsedFile(text, error.line, error.reason)

    def rewrite(self, name: str, text: str) -> None:
        """Translate ``text``, which means the same as the file. Text that is no code is ignored."""
        if text != (source := self.sources[name]).text:
            with suppress(ParseError):
                self.sources[name] = _parsed(source.path, text, self.prose.get(name, ()))
                self.as_written.setdefault(name, source)

    def rename_calls(self, name: str, names: Mapping[str, str], without_imports: bool) -> None:
        """Make the file ``name`` call ``names[called]`` wherever it calls ``called``."""
        source = self.sources[name]
        if (text := with_names_replaced(source, names, without_imports)) != source.text:
            self.set_text(name, text)

    def is_script(self, name: str) -> bool:
        return (self.unreadable.get(name) or self.sources[name].tree).is_script

    @property
    def functions(self) -> list[str]:
        """The wanted files that can be parsed, and are not scripts."""
        return [name for name in self.wanted if name in self.sources and not self.is_script(name)]

    def independent_parts(self) -> list["Folder"]:
        """Copies that share out the work, so that no file calls or quotes one of another part."""
        groups: list[set[str]] = []
        for name in dict.fromkeys([*self.calls, *self.drivers, *self.wanted]):
            reach = self.reach(name)
            reach = reach.union(*(group for group in groups if reach & group))
            groups = [*filter(reach.isdisjoint, groups), reach]
        return [
            replace(
                self,
                wanted=[name for name in self.wanted if name in group],
                drivers=[name for name in self.drivers if name in group],
                calls={name: text for name, text in self.calls.items() if name in group},
            )
            for group in groups
        ]

    def reach(self, name: str) -> set[str]:
        """The file and those that it quotes, with all that they call."""
        quoted = literal_text(self.sources[name]) if name in self.sources else ""
        return self.with_callees([name, *(self.sources.keys() & re.findall(r"\w+", quoted))])

    def callees(self, name: str) -> list[str]:
        """What ``name`` calls, directly or not."""
        found = [name]
        for caller in found:
            if caller in self.sources:
                called = free_names(self.sources[caller]) & self.originals.keys()
                found += sorted(called.difference(found))
        return found[1:]

    def with_callees(self, names: Sequence[str]) -> set[str]:
        return {*names, *(other for name in names for other in self.callees(name))}

    def data_for(self, name: str, texts: Iterable[str] = ()) -> list[str]:
        """The data files that ``name`` may read, if its arguments are ``texts``."""
        involved = filter(None, map(self.sources.get, [name, *self.callees(name)]))
        words = "\n".join([*map(literal_text, involved), *texts])
        return [path for path in self.data if is_mentioned(path, words)]


@lru_cache(maxsize=1024)  # many folders may call one file
def _parsed(path: str, text: str, prose: tuple[Prose, ...]) -> Source:
    """A file that only MATLAB can parse, as with ``"folder\\"``, is read in its dialect."""
    try:
        return _with_cells(Source.parse(path, text), prose)
    except ParseError:
        with suppress(ParseError):
            return _with_cells(Source.parse(path, declaring(text, "matlab")), prose)
        raise


def _with_cells(source: Source, prose: Sequence[Prose]) -> Source:
    """The script with a section where each piece of prose stood. Its text does not change."""
    if not prose or not source.tree.is_script:
        return source
    body: list[tree.Statement] = []
    passed = sum(each.line <= 1 for each in prose)  # the first cell needs no mark
    for node in source.tree.body:
        reached = sum(each.line <= node.line for each in prose)
        if reached > passed and not isinstance(node, tree.Blank | tree.FunctionDefinition):
            start = source.text.rfind("\n", 0, node.span.start) + 1
            span = tree.Span(start, start, node.line, node.line)
            if not source.text[start : node.span.start].strip():
                body.append(tree.Comment(f"% {CELL_TITLE}{reached}", span=span))
                passed = reached
        body.append(node)
    return replace(source, tree=replace(source.tree, body=tuple(body)))


def is_mentioned(path: str, words: str) -> bool:
    """Whether a line of ``words`` names ``x1.txt`` in full, or as ``x1``, ``x`` or ``x%d``."""
    file = PurePosixPath(path)
    start = file.stem.rstrip("0123456789")
    if start not in words:
        return False
    endings = rf"{re.escape(file.name)}|{re.escape(file.stem)}$"
    if start and start != file.stem:
        endings += rf"|{re.escape(start)}(?:%|$)"
    return bool(re.search(rf"(?:^|/)(?:{endings})", words, re.MULTILINE))
