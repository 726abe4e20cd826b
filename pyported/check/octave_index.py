"""Look up a submission's helpers, data and repeated uploads by the names that code uses."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from pyported.check.octave_files import is_octave
from pyported.check.octave_source import OctaveSource, read_source
from pyported.check.submission import MAX_CODE_CHARACTERS, Version, folder_of, stem_of
from pyported.errors import InputError
from pyported.files.mentions import first_name, upload_order
from pyported.files.text import decode_text
from pyported.files.tree import Withheld, is_code
from pyported.runners.plotting import WAITING

_KEYBOARD = frozenset({"input", "kbhit", "keyboard", "stdin"})


class OctaveIndex:
    """One version of an answer among the rest of its submission, indexed by name."""

    def __init__(
        self,
        submitted: Mapping[str, bytes],
        version: Version,
        graded: Collection[str],
        helpers: Mapping[str, bytes],
    ) -> None:
        self.submitted = submitted
        self.version = version
        self.graded = frozenset(graded)
        self.helpers = helpers
        self.graded_paths = {copy.path: copy.code for copy in version.values()}
        self.data = [path for path in submitted if not is_code(path)]
        self._uploads: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in submitted:
            self._uploads[folder_of(path), first_name(path)].append(path)
        # The assignment's name for each function that the student spells, and calls, otherwise.
        self.aliases = {
            own: name
            for name, copy in version.items()
            if (own := stem_of(copy.path)).isidentifier()
            and own not in version
            and f"{own}.m" not in helpers
        }
        self.by_name = self._index()
        given = {name[:-2] for name in helpers if is_octave(name)}
        self.always_there = {*self.graded, *self.aliases, *given}
        self.extra_names = self.by_name.keys() - self.always_there

    def _index(self) -> dict[str, list[str]]:
        """The latest upload of each ungraded ``.m`` file, by its name and by that of its class."""
        by_name = defaultdict(list)
        for (folder, name), paths in self._uploads.items():
            if not is_octave(name):
                continue
            path = max(paths, key=upload_order) if len(paths) > 1 else paths[0]
            # A student's own `pause` that waits for a key would never end.
            if path in self.graded_paths or (
                name[:-2] in WAITING and self.source(path).may_name(_KEYBOARD)
            ):
                continue
            by_name[name[:-2]].append(path)
            if "@" in folder:
                by_name[folder.rpartition("@")[2].partition("/")[0]].append(path)
        return dict(by_name)

    def text(self, path: str) -> str:
        """The code in a file. Raises InputError if it is past the limit."""
        text = self.graded_paths.get(path) or decode_text(self.submitted[path])
        if len(text) > MAX_CODE_CHARACTERS:
            raise InputError(f"{path} is past the limit of {MAX_CODE_CHARACTERS:,} characters")
        return text

    def source(self, path: str) -> OctaveSource:
        return read_source(self.text(path))

    def is_withheld(self, path: str) -> bool:
        return isinstance(self.submitted[path], Withheld)

    def latest_upload(self, path: str) -> str:
        """The path of the file's latest upload, unless this path is itself that of a later one."""
        if posixpath.basename(path) != first_name(path):
            return path
        return max(self._uploads[folder_of(path), first_name(path)], key=upload_order)

    def differing_uploads(self, path: str) -> list[str]:
        """If this is a file's latest upload, the earlier ones with other contents."""
        *earlier, latest = sorted(
            self._uploads[folder_of(path), first_name(path)], key=upload_order
        )
        if latest != path or not any(posixpath.basename(p) == first_name(p) for p in earlier):
            return []
        return [other for other in earlier if self.submitted[other] != self.submitted[path]]

    def data_called(self, quoted: str) -> list[str]:
        """The data files with the name that a path ends in, whatever its letter case."""
        return self._data_by_name.get(quoted.replace("\\", "/").rpartition("/")[2].lower(), [])

    @cached_property
    def _data_by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.data:
            by_name[posixpath.basename(path).lower()].append(path)
        for (_, name), paths in self._uploads.items():
            if name.lower() not in by_name and not is_octave(name):
                by_name[name.lower()].append(max(paths, key=upload_order))
        return dict(by_name)
