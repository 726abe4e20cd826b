"""Lay out the files that one function of an Octave answer runs among.

The program's top folder is on Octave's path. It holds the graded functions and the assignment's
helpers, which is all that most functions need. One that uses more also gets the submission under
``work/``, and starts in its own folder there.
"""

import posixpath
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from pyported.check.octave_files import is_octave
from pyported.check.octave_index import OctaveIndex
from pyported.check.octave_source import OctaveSource, read_source
from pyported.check.submission import MAX_CODE_CHARACTERS, folder_distance, folder_of, stem_of
from pyported.files.mentions import Mentions
from pyported.files.text import decode_text
from pyported.files.tree import Withheld, is_private
from pyported.runners.current_folder import FILE_FUNCTIONS, may_write
from pyported.runners.plotting import GRAPHICS

_WORK = "work"
# With these, code can call a function whose name it never spells.
_COMPUTED_CALLS = frozenset("addpath eval evalc evalin feval run source str2func".split())
_LONGEST_PATH = 200

_helper_text = lru_cache(maxsize=256)(decode_text)


@dataclass
class FolderLayout:
    """Where each file of a program comes from, and where the program starts."""

    given: dict[str, bytes]  # the assignment's files, by path in the program
    own: dict[str, str]  # for each other path in the program, the path in the submission
    current: str = ""  # empty if the function needs no folder of its own
    writable: bool = False


@dataclass
class _Reach:
    """The code that a function names, directly or not."""

    own: dict[str, OctaveSource] = field(default_factory=dict)  # by path in the submission
    given: dict[str, OctaveSource] = field(default_factory=dict)  # by file name

    @property
    def sources(self) -> list[OctaveSource]:
        return [*self.own.values(), *self.given.values()]

    @property
    def quoted(self) -> list[str]:
        return [text for source in self.own.values() for text in source.quoted]

    def names(self, candidates: Collection[str]) -> set[str]:
        return {name for source in self.sources for name in source.names(candidates)}


class OctaveFolder:
    """A submission, as seen from one graded function."""

    def __init__(self, files: OctaveIndex, function: str) -> None:
        self._files = files
        self._function = function
        self._home = folder_of(files.version[function].path)
        self._current = posixpath.join(_WORK, self._home).rstrip("/")
        self._reaches: dict[bool, _Reach] = {}

    def layouts(self) -> Iterator[FolderLayout]:
        """The distinct ways to run the function, likeliest first.

        First come the assignment's helpers, then the student's own copies of them. Both find a file
        wherever it was handed in. Last comes the folder just as a plain Octave would see it.
        """
        seen = []
        for own_helpers, search in (False, True), (True, True), (True, False):
            layout = self._layout(own_helpers, search)
            if layout not in seen:
                seen.append(layout)
                yield layout

    def core_functions_named(self, functions: Collection[str]) -> set[str]:
        """Those of Octave's own functions that the student's code names, and does not replace."""
        reach = self._reach(own_helpers=False)
        named = {name for source in reach.own.values() for name in source.names(functions)}
        return named - self._files.by_name.keys() - self._files.always_there

    def own_sources(self) -> dict[str, OctaveSource]:
        """The student's code that the function may run, by path, its own file first."""
        return self._reach(own_helpers=True).own

    def doubts(self) -> Iterator[str]:
        """A sentence on each thing that the function touches, and that is not as handed in."""
        files = self._files
        reach = self._reach(own_helpers=True)
        touched = {*reach.own, *self._named_data(reach)}
        for path in sorted(touched):
            contents = files.submitted[path]
            if isinstance(contents, Withheld):
                yield f"It uses {path}, which {contents.reason}."
            elif path not in files.graded_paths and (earlier := files.differing_uploads(path)):
                yield f"It uses {path}, which differs from its earlier upload {earlier[-1]}."
        for quoted in dict.fromkeys(reach.quoted if reach.names(FILE_FUNCTIONS) else ()):
            if files.data_called(quoted) and not self._place_of(quoted):
                yield f"It looks for {quoted[:_LONGEST_PATH]}, which is outside the submission."
        stand_ins = GRAPHICS - {stem_of(path) for path in reach.own} - files.graded
        stand_ins -= {name[:-2] for name in reach.given}
        used = {name for source in reach.own.values() for name in source.results_used(stand_ins)}
        if used:
            yield f"It uses the result of {', '.join(sorted(used))}, and nothing is drawn here."

    def _reach(self, own_helpers: bool) -> _Reach:
        if own_helpers not in self._reaches:
            self._reaches[own_helpers] = self._follow_names(own_helpers)
        return self._reaches[own_helpers]

    def _follow_names(self, own_helpers: bool) -> _Reach:
        files, reach = self._files, _Reach()
        unread, seen = [self._function], {self._function}
        while unread:
            name = unread.pop()
            paths = self._defining(name, own_helpers)
            sources = {path: files.source(path) for path in paths}
            reach.own |= sources
            if not any(map(self._is_in_sight, paths)) and f"{name}.m" in files.helpers:
                sources[name] = read_source(_helper_text(files.helpers[f"{name}.m"]))
                reach.given[f"{name}.m"] = sources[name]
            for source in sources.values():
                # Lexing only to rule out a function that is there anyway would be wasted.
                found = source.may_name(files.always_there) | source.names(files.extra_names)
                unread += sorted(found - seen)
                seen |= found
        return reach

    def _defining(self, name: str, own_helpers: bool) -> list[str]:
        """The student's files that the name may call: all below our folder, or else the nearest."""
        files = self._files
        graded = files.aliases.get(name, name)
        paths = files.by_name.get(name, [])
        if graded in files.graded:
            copy = files.version.get(graded)
            return [*([copy.path] if copy else []), *filter(_is_in_package, paths)]
        if f"{name}.m" in files.helpers and not own_helpers:
            return list(filter(_is_in_package, paths))
        below = [path for path in paths if self._is_below(path)]
        if below or not paths:
            return below
        nearest = min(paths, key=self._distance)
        return [path for path in paths if folder_of(path) == folder_of(nearest)]

    def _layout(self, own_helpers: bool, search: bool) -> FolderLayout:
        files, reach = self._files, self._reach(own_helpers)
        graded = {f"{name}.m": copy.path for name, copy in files.version.items()}
        aliases = {f"{alias}.m": graded[f"{name}.m"] for alias, name in files.aliases.items()}
        layout = FolderLayout(dict(files.helpers), graded | aliases)
        computes = any(source.names(_COMPUTED_CALLS) for source in reach.own.values())
        uses_files = reach.names(FILE_FUNCTIONS)
        named = [path for path in reach.own if path not in files.graded_paths]
        if not (named or computes or uses_files):
            return layout

        if search:
            elsewhere = (path for path in named if not self._is_in_sight(path))
            for path in sorted(elsewhere, key=self._distance, reverse=True):
                layout.own[_name_on_path(path)] = path
        if computes:
            computed = self._callable_by_computed_name(reach, own_helpers)
            reach = _Reach(reach.own | computed, reach.given)
        self._add_code(layout, reach.own.keys() - files.graded_paths.keys())
        if uses_files := reach.names(FILE_FUNCTIONS):
            self._add_data(layout, reach, own_helpers, search)
        layout.own = {at: path for at, path in layout.own.items() if not files.is_withheld(path)}
        layout.current = self._current
        layout.writable = may_write(uses_files, (source.text for source in reach.sources))
        return layout

    def _add_code(self, layout: FolderLayout, ungraded: Collection[str]) -> None:
        for path in sorted(ungraded):
            layout.own[_in_work(folder_of(path), f"{stem_of(path)}.m")] = path
        for name, copy in self._files.version.items():
            layout.own[f"{self._current}/{name}.m"] = copy.path

    def _callable_by_computed_name(
        self, reach: _Reach, own_helpers: bool
    ) -> dict[str, OctaveSource]:
        files = self._files
        climbs = self._climbs(reach)
        return {
            path: files.source(path)
            for name, paths in files.by_name.items()
            if name not in files.graded and (own_helpers or f"{name}.m" not in files.helpers)
            for path in paths
            if (climbs or self._is_below(path))
            and len(files.submitted[path]) <= MAX_CODE_CHARACTERS
        }

    def _add_data(
        self, layout: FolderLayout, reach: _Reach, own_helpers: bool, search: bool
    ) -> None:
        files = self._files
        own_use = any(source.names(FILE_FUNCTIONS) for source in reach.own.values())
        # A file's name may also be an argument, or be passed on to one of the assignment's helpers.
        wants_own = own_use or own_helpers
        named = set(self._named_data(reach)) if wants_own else set()
        climbs = own_use and self._climbs(reach)
        for path in files.data:
            nearby = own_use and (climbs or self._is_below(path)) and not is_private(path)
            if nearby or path in named:
                layout.own[_in_work(path)] = path
        if search and wants_own:
            layout.own |= self._found_elsewhere(reach, layout.own)
        for name, contents in files.helpers.items():
            place = f"{self._current}/{name}"
            if not is_octave(name) and not (own_helpers and place in layout.own):
                layout.own.pop(place, None)
                layout.given[place] = contents

    def _named_data(self, reach: _Reach) -> list[str]:
        if not self._files.data or not reach.names(FILE_FUNCTIONS):
            return []
        mentions = Mentions(f"'{text}'" for text in reach.quoted)
        return [
            path
            for path in self._files.data
            if mentions.name(path)
            or (not is_private(path) and (mentions.include(path) or mentions.name_folder_of(path)))
        ]

    def _found_elsewhere(self, reach: _Reach, staged: Mapping[str, str]) -> dict[str, str]:
        """Data for the paths that the code spells: an LMS flattens folders, and renames uploads."""
        files, quoted = self._files, reach.quoted
        found: dict[str, str] = {}
        folders = {text.strip("./\\") for text in quoted}
        for path in sorted(files.data, key=self._distance, reverse=True):
            folder, name = posixpath.split(path)
            if folder and posixpath.basename(folder) in folders and not is_private(path):
                found[f"{self._current}/{posixpath.basename(folder)}/{name}"] = path
        found = {place: path for place, path in found.items() if place not in staged}
        if reach.names({"fullfile"}):
            quoted += [f"{a}/{b}" for a, b in pairwise(quoted) if a.isidentifier()]
        for text in quoted:
            for spelt in text, f"{text}.mat":
                if (paths := files.data_called(spelt)) and (place := self._place_of(spelt)):
                    there = staged.get(place) or min(paths, key=self._distance)
                    found[place] = files.latest_upload(there)
        taken = {folder_of(place) for place in (*staged, *found)}
        return {
            place: path
            for place, path in found.items()
            if place not in taken and folder_of(place) not in staged
        }

    def _place_of(self, quoted: str) -> str:
        """The path in the program that a relative path means. Empty if it leads outside."""
        place = posixpath.normpath(posixpath.join(self._current, quoted))
        is_foreign = ":" in quoted or quoted.startswith(("~", "\\")) or "\0" in quoted
        if is_foreign or len(quoted.encode()) > _LONGEST_PATH or not place.startswith(f"{_WORK}/"):
            return ""
        return place

    def _climbs(self, reach: _Reach) -> bool:
        return any(".." in text for text in reach.quoted) or bool(reach.names({"fileparts"}))

    def _is_below(self, path: str) -> bool:
        return not self._home or path.startswith(f"{self._home}/")

    def _is_in_sight(self, path: str) -> bool:
        """Whether Octave finds the function from our folder, with nothing added to its path."""
        folders = path[len(self._home) :].strip("/").split("/")[:-1]
        return self._is_below(path) and all(f == "private" or f[0] in "+@" for f in folders)

    def _distance(self, path: str) -> tuple[int, str]:
        return folder_distance(self._home, folder_of(path)), path


def _in_work(*parts: str) -> str:
    return posixpath.join(_WORK, *parts)


def _is_in_package(path: str) -> bool:
    return posixpath.basename(folder_of(path)).startswith(("+", "@"))


def _name_on_path(path: str) -> str:
    """A function's path from the folder that would have to be on Octave's path."""
    folders = path.split("/")[:-1]
    first = next((at for at, name in enumerate(folders) if name[0] in "+@"), len(folders))
    return "/".join([*folders[first:], f"{stem_of(path)}.m"])
