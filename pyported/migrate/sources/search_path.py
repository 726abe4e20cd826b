"""Which file a name means, to code that runs in one folder."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from pyported.migrate.sources.listing import CodeFile, Listing
from pyported.migrate.sources.names import free_names
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import call_of
from pyported.syntax import tree

_AND_BELOW = "/**"  # what `genpath` adds to a folder here


class SearchPath:
    """Octave's load path: the folder itself, then what ``addpath`` added, the latest first."""

    def __init__(self, listing: Listing, place: str) -> None:
        self.places = [place]
        self._listing = listing

    def extended_by(self, sources: Iterable[Source]) -> "SearchPath":
        """A copy that has also followed these files' calls of ``addpath``."""
        copy = SearchPath(self._listing, self.places[0])
        copy.places = list(self.places)
        for source in sources:
            copy.add_from(source, self.places[0])
        return copy

    def add_from(self, source: Source, start: str) -> None:
        """Follow the file's calls of ``addpath``, made from the place ``start``."""
        for node in tree.walk(source.tree) if "addpath" in free_names(source) else ():
            call = call_of(node)
            if call and call.base == tree.Name("addpath"):
                self.follow(call, start)

    def follow(self, call: tree.Index, start: str) -> None:
        """Follow one call of ``addpath`` or ``rmpath``."""
        named = [place for arg in call.args for place in self._places_named(_path(arg), start)]
        new = [place for place in dict.fromkeys(named) if place != self.places[0]]
        self.places = [place for place in self.places if place not in new]
        if call.base == tree.Name("addpath"):
            position = len(self.places) if tree.String("-end") in call.args else 1
            self.places[position:position] = new

    def find(self, name: str, caller_place: str) -> CodeFile | None:
        """The file that Octave would call from a file of ``caller_place``."""
        code = self._listing.code
        private = (file for file in code.get(caller_place, ()) if file.is_private)
        public = (
            file for place in self.places for file in code.get(place, ()) if not file.is_private
        )
        return next((f for files in (private, public) for f in files if f.name == name), None)

    def nearest(self, candidates: list[CodeFile]) -> CodeFile | None:
        """Of files that are not on the path, the nearest one, unless another is as near."""
        here = self.places[0].split("/")

        def nearness(file: CodeFile) -> int:
            return len(posixpath.commonprefix([here, file.path.split("/")]))

        most = max(map(nearness, candidates))
        best = [file for file in candidates if nearness(file) == most]
        return best[0] if len({file.read() for file in best}) == 1 else None

    def _places_named(self, paths: str, start: str) -> Iterator[str]:
        """Letter case does not count, as on the systems where most courses are written."""
        for path in filter(None, re.split("[:;]", paths.replace("\\", "/"))):
            whole = posixpath.normpath(f"{start}./{path.removesuffix(_AND_BELOW)}")
            wanted = f"{whole}/".removeprefix("./").lower()
            for place in self._listing.folders:
                is_below = path.endswith(_AND_BELOW) and place.lower().startswith(wanted)
                if is_below or place.lower() == wanted:
                    yield place


def _path(node: tree.Expression) -> str:
    """The folder that an expression names. A part that only a run can tell matches no folder."""
    match node:
        case tree.String(text) | tree.StringScalar(text):
            return text
        case tree.Name("filesep"):
            return "/"
        case tree.Name("pwd") | tree.Index(tree.Name("pwd")):
            return "."
        case tree.Index(tree.Name("mfilename" | "which")):
            return "./file"
        case tree.Index(tree.Name("fileparts"), (inner,)):
            return f"{_path(inner)}/.."
        case tree.Index(tree.Name("genpath"), (inner,)):
            return _path(inner) + _AND_BELOW
        case tree.Index(tree.Name("fullfile"), parts):
            return "/".join(map(_path, parts))
        case tree.Matrix((parts,)) | tree.Index(tree.Name("strcat"), parts):
            return "".join(map(_path, parts))
    return "?"
