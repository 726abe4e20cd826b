"""Join the folders that share files, so that each file is traced and translated once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pyported.migrate.sources.folder import Folder
from pyported.migrate.sources.names import free_names, with_names_replaced
from pyported.migrate.sources.view import Course, FolderView


class _Member(NamedTuple):
    """A file, by the view that is to translate it and its name there."""

    view: FolderView
    name: str


def linked(views: Sequence[FolderView], course: Course) -> list[Folder]:
    """A Folder for each group of views that share files."""
    links = _Links(views)
    return [
        _merged(group, links, course) if group[1:] else group[0].folder for group in links.groups()
    ]


class _Links:
    """Which files each view leaves to the folder that holds them. It keeps a copy of any other."""

    def __init__(self, views: Sequence[FolderView]) -> None:
        self._views = views
        self._by_place = {view.place: view for view in views}
        self._groups = {view: [view] for view in views}
        self._owners: dict[_Member, _Member] = {}
        for view in views:
            self._link(view)

    def owner(self, view: FolderView, name: str) -> _Member:
        return self._owners.get(_Member(view, name), _Member(view, name))

    def groups(self) -> list[list[FolderView]]:
        firsts = {id(self._groups[view]): self._groups[view] for view in self._views}
        return [sorted(group, key=lambda view: view.place) for group in firsts.values()]

    def _link(self, view: FolderView) -> None:
        folder = view.folder
        foreign = {
            name: self._by_place[file.place]
            for name, file in view.files.items()
            if name in folder.originals and file.place != view.place
            if file.place in self._by_place
        }
        found = {name: self._same_in(home, view, name) for name, home in foreign.items()}
        copied = {name for name, owner in found.items() if not owner}
        for name, owner in found.items():
            if owner and copied.isdisjoint(folder.callees(name)):
                self._owners[_Member(view, name)] = owner
            else:
                remark = (
                    f"{folder.place or 'the top folder'} has a translation of its own, as a "
                    "function or a data file of the same name differs between the two folders"
                )
                folder.homes[name] = replace(folder.homes[name], remark=remark)

    def _same_in(self, home: FolderView, view: FolderView, name: str) -> _Member | None:
        """The file at home, if all that it calls is the same from both, and the data agree."""
        file = view.files[name]
        there = next((other for other, each in home.files.items() if each is file), None)
        if there is None or there not in home.folder.originals:
            return None
        here_calls = [view.files.get(other) for other in view.folder.callees(name)]
        there_calls = [home.files.get(other) for other in home.folder.callees(there)]
        if set(here_calls) != set(there_calls) or not self._join(view, home):
            return None
        return _Member(home, there)

    def _join(self, view: FolderView, home: FolderView) -> bool:
        """Put both in one group, unless two data files would then have one name."""
        first, second = self._groups[view], self._groups[home]
        if first is not second:
            data = {path: data for each in first for path, data in each.folder.data.items()}
            others = (item for each in second for item in each.folder.data.items())
            if any(data.get(path, contents) != contents for path, contents in others):
                return False
            first += second
            self._groups.update(dict.fromkeys(second, first))
        return True


def _merged(group: Sequence[FolderView], links: _Links, course: Course) -> Folder:
    names = _unique_names(group, links, course)
    merged = Folder(dialect=group[0].folder.dialect, octave_names=course.octave)
    wanted: set[str] = set()
    for view in group:
        folder = view.folder
        known = {name: names[links.owner(view, name)] for name in _names_in(folder)}
        for name in known:
            if links.owner(view, name).view is view:
                _move(view, name, known, links, merged)
        wanted.update(known[name] for name in folder.wanted)
        merged.drivers += [known[n] for n in folder.drivers if known[n] not in merged.drivers]
        merged.untranslated |= folder.untranslated
        merged.data |= folder.data
    merged.wanted = sorted(wanted)
    return merged


def _names_in(folder: Folder) -> list[str]:
    return [*folder.originals, *folder.calls]


def _unique_names(group: Sequence[FolderView], links: _Links, course: Course) -> dict[_Member, str]:
    """A file keeps its name, unless some code in the group means something else by that."""
    members = dict.fromkeys(links.owner(v, name) for v in group for name in _names_in(v.folder))
    counts = Counter(name for _, name in members)
    meanings = defaultdict[str, set[_Member]](set)
    for view in group:
        for name in set[str]().union(*map(free_names, view.folder.sources.values())):
            meanings[name].add(links.owner(view, name))
    names = {}
    for member in members:
        view, name = member
        hides_octaves = course.is_octaves_own(name)
        is_plain = counts[name] == 1 and meanings[name] <= {member} and not hides_octaves
        names[member] = name if is_plain else f"{name}__at{group.index(view) + 1}"
    return names


def _move(
    view: FolderView, name: str, known: dict[str, str], links: _Links, merged: Folder
) -> None:
    """Put one of the view's files into ``merged``, where ``known`` has the names."""
    folder, new = view.folder, known[name]
    if name in folder.calls:
        merged.calls[new] = folder.calls[name]
    else:
        merged.originals[new] = folder.originals[name]
        needed = {links.owner(view, other).view for other in folder.callees(name)} - {view}
        order = [*view.search_path.places, *(each.place for each in needed)]
        ordered = sorted(needed, key=lambda each: order.index(each.place))
        search_path = tuple(each.folder.place for each in ordered)
        merged.homes[new] = replace(folder.homes[name], search_path=search_path)
    if name in folder.prose:
        merged.prose[new] = folder.prose[name]
    if name in folder.unreadable:
        merged.unreadable[new] = folder.unreadable[name]
    else:
        merged.set_text(new, with_names_replaced(folder.sources[name], known, False))
