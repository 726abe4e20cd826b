"""Sort the files of a source into code, data and what is passed over."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from pyported.assignments import Assignment
from pyported.assignments.model import SUBMIT_SCRIPTS
from pyported.errors import InputError
from pyported.files.entries import Entry, matches
from pyported.files.live_scripts import MAX_DOCUMENT_BYTES
from pyported.files.notebooks import read_notebook, source_text
from pyported.files.text import decode_text
from pyported.files.tree import DATA, MB
from pyported.syntax.octave import main_header, words_in

MAX_SOURCE_BYTES = 1 * MB
CODE_SUFFIXES = (".m", ".mlx", ".ipynb")

_CREDENTIALS = re.compile(r"token\.mat|.*login.*\.mat", re.IGNORECASE)
# By custom submit.m uploads coursework to a server, so neither it nor a copy such as submit-1.m is
# ever run. The lib folder beside it and files such as submitWeb.m are parts of it.
_UPLOADER = ("submit.m", "submit[!a-z_]*.m", "submit.mlx")
_UPLOADING_WORDS = frozenset({"submit", "urlread", "webread", "webwrite", "curl"})
_INNER_FOLDERS = re.compile(r"(?:^|(?<=/))((?:\+[A-Za-z]\w*/)*)(private/)?$", re.ASCII)
_OTHER_KINDS = {
    "a document, which may still tell of the Octave code": "pdf doc docx tex md html ppt pptx odt",
    "compiled code, a model or an app, which needs MATLAB": (
        "p mex mexa64 mexw32 mexw64 mexmaci64 mexglx oct slx mdl mlapp fig"
    ),
    "an archive: unpack it to migrate what it holds": "zip 7z rar tar tgz gz",
}
_KIND_OF = {f".{end}": kind for kind, ends in _OTHER_KINDS.items() for end in ends.split()}


@dataclass(frozen=True, eq=False)
class CodeFile:
    """A file of Octave code. It belongs to ``place``, even from a package or ``private/`` there."""

    path: str
    place: str
    read: Callable[[], bytes]
    package: str = ""  # with dots
    is_private: bool = False

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def name(self) -> str:
        """As it is called."""
        return f"{self.package}.{self.file_name.rpartition('.')[0]}".lstrip(".")

    @cached_property
    def _text(self) -> str:
        try:
            return source_text(self.path, self.read())
        except InputError:  # it is reported if the file is needed
            return ""

    @cached_property
    def words(self) -> frozenset[str]:
        """All that may be a name in it. This is far quicker than parsing."""
        return frozenset(re.findall(r"\w+", self._text))

    @cached_property
    def declared_name(self) -> str:
        """That of its function. A script has none."""
        header = main_header(self._text)
        return header.name if header else ""

    @property
    def names(self) -> set[str]:
        """The words by which other code may call it."""
        return {self.name.rpartition(".")[2], self.declared_name}


class Listing:
    """The code by folder and the data, without any file that uploads or holds a login."""

    def __init__(self, entries: Sequence[Entry], assignment: Assignment | None) -> None:
        self.code: defaultdict[str, list[CodeFile]] = defaultdict(list)
        self.data: list[Entry] = []
        self.left_out: dict[str, str] = {}  # the reason for each path
        self._assignment = assignment
        self._uploading = {_folder_of(entry) for entry in entries if uploads(entry)}
        self._paths = {entry.path for entry in entries}
        for entry in entries:
            if entry.name and (reason := self._why_left_out(entry) or self._add(entry)):
                self.left_out[entry.path] = reason

    @cached_property
    def folders(self) -> list[str]:
        """The places that hold code or data."""
        return sorted({*self.code, *map(_folder_of, self.data)})

    def places(self) -> list[str]:
        """The folders to migrate: all, or those that hold the most graded functions."""
        if not self._assignment:
            return sorted(
                place
                for place, files in self.code.items()
                if not all(file.is_private for file in files)
            )
        graded = {function.name for function in self._assignment.functions}
        counts = {place: sum(f.name in graded for f in files) for place, files in self.code.items()}
        most = max(counts.values(), default=0)
        return sorted(place for place, count in counts.items() if count == most > 0)

    def _why_left_out(self, entry: Entry) -> str:
        is_part = _folder_of(entry) in self._uploading and matches(entry.name, SUBMIT_SCRIPTS)
        if is_part or entry.path.startswith(tuple(f"{place}lib/" for place in self._uploading)):
            return "part of the script that uploads coursework"
        if self._assignment and self._assignment.ignores(entry.name):
            return "ignored by the assignment"
        if _CREDENTIALS.fullmatch(entry.name):
            return "it may hold a login"
        if entry.name == "pause.m":
            return "it only waits for a key"
        if entry.suffix == ".mlx" and entry.path[:-2] in self._paths:
            return "the .m file of the same name was migrated"
        return ""

    def _add(self, entry: Entry) -> str:
        """Keep the file, or say why not."""
        if entry.suffix == ".ipynb":
            return self._add_notebook(entry)
        if entry.suffix == ".mlx" or entry.name.endswith(".m"):
            self._add_code(entry.path, partial(_code, entry))
        elif entry.suffix in DATA:
            self.data.append(entry)
        elif entry.suffix == ".m":
            return "Octave runs only files that end in a small .m"
        else:
            return _KIND_OF.get(entry.suffix, "not Octave code, nor a kind of data that is copied")
        return ""

    def _add_notebook(self, entry: Entry) -> str:
        try:
            notebook = read_notebook(_code(entry))
        except (ValueError, InputError) as error:
            return f"a notebook that cannot be read: {error}"
        if not notebook.is_octave:
            return f"a notebook in {notebook.language.capitalize()}"
        for path, text in notebook.written_files().items():
            whole = _folder_of(entry) + path
            if path.endswith(".m") and whole not in self._paths and not matches(path, _UPLOADER):
                self._paths.add(whole)
                self._add_code(whole, partial(text.encode, errors="replace"))
        self._add_code(entry.path, partial(_code, entry))
        return ""

    def _add_code(self, path: str, read: Callable[[], bytes]) -> None:
        folder = path[: path.rfind("/") + 1]
        inner = _INNER_FOLDERS.search(folder)
        assert inner
        package = "" if inner[2] else inner[1].replace("+", "").replace("/", ".").rstrip(".")
        place = folder[: inner.start()]
        self.code[place].append(CodeFile(path, place, read, package, is_private=bool(inner[2])))

    def passed_over(self, used: Collection[str], why_unused: str) -> dict[str, str]:
        """The reason for each file that is not among the paths ``used``."""
        code = {file.path: why_unused for files in self.code.values() for file in files}
        data = {entry.path: entry.obstacle or "no migrated code names it" for entry in self.data}
        reasons = code | data | self.left_out
        return {path: reasons[path] for path in sorted(reasons) if path not in used}


def uploads(entry: Entry) -> bool:
    """Whether this is submit.m, or is named like a part of it and calls it or a server."""
    if matches(entry.name, _UPLOADER):
        return True
    is_candidate = matches(entry.name, SUBMIT_SCRIPTS) and not entry.obstacle
    return is_candidate and not _UPLOADING_WORDS.isdisjoint(words_in(decode_text(_code(entry))))


def _folder_of(entry: Entry) -> str:
    return entry.path.removesuffix(entry.name)


def _code(entry: Entry) -> bytes:
    limit = MAX_SOURCE_BYTES if entry.suffix == ".m" else MAX_DOCUMENT_BYTES
    if entry.size > limit:
        raise InputError(f"{entry.path} is past the limit of {limit // MB} MB a file")
    return entry.read()
