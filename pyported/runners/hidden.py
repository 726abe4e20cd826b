"""Find what the sandbox must hide in the folders that it shows: every copy of the answers.

The folders that the interpreters need may hold another installation of pyported, a wheel, a clone
or bytecode. So all that stays visible is searched, and what is not worth searching is hidden too.
"""

import hashlib
import json
import os
import re
import sys
import tarfile
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import pyported

# pip renames a package to ~yported while it removes it, and may leave it so.
_OURS = ("yported", "octave_ref", "/.git/")
_ARCHIVES = (".whl", ".zip", ".egg", ".pyz", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_MEMBERS_READ = 100  # of a tar archive, which has no index: a longer one is hidden
# A folder with all the modules or subfolders of one of these sets is a copy under another name.
_LAYOUTS = (("/recommender", "/anomaly", "/logistic", "/reduction"), ("/mistakes.", "/assignment."))
_PORT_FILES = {f"{name}.m" for name in dir(pyported)} - {
    f"{name}.m" for name in ("load", "fminunc", "optimget", "optimset")
}

# Of the system's other software, only small folders are shown, as a search of all takes seconds.
_SYSTEM_SOFTWARE = ("/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share")
_NEEDED = re.compile(r".*-linux-|octave|python|perl|gcc|fonts|zoneinfo|matplotlib|nltk")
_MOST_ENTRIES = 1000
_WORTH_KEEPING = 100  # folders
_PYTHONS_TESTS = str(Path(os.__file__).resolve().with_name("test"))


@dataclass
class _Search:
    """What a search found, by real paths, and when each place that it read had last changed."""

    hidden: list[str] = field(default_factory=list)
    changed: dict[str, int] = field(default_factory=dict)

    def is_current(self) -> bool:
        return all(_changed(path) == time for path, time in self.changed.items())

    def visit(self, folder: str) -> None:
        self.changed[folder] = _changed(folder)
        try:
            with os.scandir(folder) as found:
                # A link leads either to a place that is searched too, or to one that is not shown.
                entries = {entry.name: entry for entry in found if not entry.is_symlink()}
        except FileNotFoundError:
            return
        except OSError:
            self.hidden.append(folder)
            return
        # Most folders hold nothing of note, which one search of all their names shows quickly.
        names = f"/{'/'.join(entries)}/"
        if any(all(name in names for name in layout) for layout in _LAYOUTS):
            self.hidden.append(folder)
            return
        copies = set(filter(_is_ours, entries)) if _is_ours(names) else set()
        ports = _PORT_FILES.intersection(entries)
        if not all(map(str.islower, ports)):  # Octave's packages have a pca.m of their own
            copies |= ports
        if ".py/" in names:
            entries.pop("__pycache__", None)  # it is of the sources that have just been searched
        for name, entry in entries.items():
            if name in copies or (entry.is_dir() and _is_unneeded(folder, entry.path)):
                self.hidden.append(entry.path)
            elif entry.is_dir():
                self.visit(entry.path)
            elif name.endswith(_ARCHIVES):
                self.changed[entry.path] = _changed(entry.path)
                if _holds_copy(entry.path):
                    self.hidden.append(entry.path)


_searches: dict[str, _Search] = {}


def paths_to_hide(shown: Sequence[Path]) -> set[Path]:
    """The files and folders to hide inside those ``shown``, by the paths where they are shown."""
    hidden = set()
    for folder in filter(Path.is_dir, shown):
        real = os.path.realpath(folder)
        hidden |= {folder / os.path.relpath(path, real) for path in _search(real).hidden}
    return hidden


def _search(folder: str) -> _Search:
    """A search is slow, so it is kept until one of the places that it read changes."""
    packages = [path for path in sys.path if path.endswith("site-packages")]
    key = hashlib.sha256(Path(__file__).read_bytes() + ascii([folder, packages]).encode())
    name = key.hexdigest()[:32]
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    kept = Path(home, "pyported", "searches", name)
    if name not in _searches:
        with suppress(OSError, ValueError, TypeError):
            _searches[name] = _Search(**json.loads(kept.read_bytes()))
    if name not in _searches or not _searches[name].is_current():
        search = _Search()
        search.visit(folder)
        _searches[name] = search
        if len(search.changed) >= _WORTH_KEEPING:
            with suppress(OSError):
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_text(json.dumps(vars(search)))
    return _searches[name]


def _changed(path: str) -> int:
    try:
        return os.lstat(path).st_ctime_ns
    except OSError:
        return 0


def _is_unneeded(parent: str, folder: str) -> bool:
    if parent in _SYSTEM_SOFTWARE:
        return not _NEEDED.match(Path(folder).name) and _is_large(folder)
    if folder.endswith("/site-packages") and not folder.startswith(_SYSTEM_SOFTWARE):
        return folder not in map(os.path.realpath, sys.path)  # another Python's packages
    return folder == _PYTHONS_TESTS


def _is_large(folder: str) -> bool:
    entries, waiting = 0, [folder]
    while waiting and entries < _MOST_ENTRIES:
        with suppress(OSError), os.scandir(waiting.pop()) as found:
            some = list(islice(found, _MOST_ENTRIES))
            entries += len(some)
            waiting += [entry.path for entry in some if entry.is_dir(follow_symlinks=False)]
    return entries >= _MOST_ENTRIES


def _is_ours(path: str) -> bool:
    text = f"/{path.lower()}/"
    return any(name in text for name in _OURS)


def _holds_copy(archive: str) -> bool:
    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                names = zipped.namelist()
        else:
            with tarfile.open(archive) as tar:
                names = [member.name for member in islice(tar, _MEMBERS_READ + 1)]
            if len(names) > _MEMBERS_READ:
                return True
    except Exception:  # each format has errors of its own, and hiding is always safe
        return True
    return _is_ours("/".join(names))
