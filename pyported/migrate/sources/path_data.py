"""Tell apart data files of one name in several folders of the path.

Code runs with copies of its data in one folder. Where a name means another file than the copy of
that name, the code is changed to read a second copy, such as ``on_path/v1/d.txt``.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pyported.errors import InputError
from pyported.files.entries import Entry
from pyported.migrate.sources.folder import Folder, is_mentioned
from pyported.migrate.sources.search_path import SearchPath
from pyported.migrate.trace.nodes import call_of
from pyported.syntax import tree
from pyported.syntax.splicing import Splice, spliced

_COPIES = "on_path/"
_PATH_SETTERS = (tree.Name("addpath"), tree.Name("rmpath"))

# A file of code, the text in it that names a data file, and the place of that text.
_Use = tuple[str, str, tree.Span]


def told_apart(
    folder: Folder, start: SearchPath, file_name: str, rivals: Mapping[str, Entry]
) -> dict[str, Entry]:
    """The copies that the folder needs of ``rivals``, which are by their places on the path.

    Changes the folder's code to read them. Raises InputError if one line needs two of them.
    """
    meanings = defaultdict[_Use, dict[str, Entry]](dict)
    for entry_point in _entry_points(folder):
        for use, places in _uses(folder, entry_point, start.extended_by([]), file_name, set()):
            for place in [place for place in places if place in rivals][:1]:
                meanings[use][place] = rivals[place]
    # A name that is put together at run time cannot be changed, so it has the plain copy.
    fixed_first = sorted(meanings, key=lambda use: _is_whole_name(use[1], file_name))
    copies: dict[str, Entry] = {}
    splices = defaultdict[str, list[Splice]](list)
    for name, word, span in fixed_first:
        for place, entry in meanings[name, word, span].items():
            if copies.setdefault(file_name, entry).read() == entry.read():
                continue
            others = [each for each in meanings[name, word, span].values() if each is not entry]
            if others or not _is_whole_name(word, file_name):
                raise _ambiguity(folder, name, file_name, [*others, copies[file_name]][0], entry)
            copies[f"{_COPIES}{place}{file_name}"] = entry
            start_of_word = folder.sources[name].text.rindex(word, span.start, span.end)
            splices[name].append((start_of_word, start_of_word, _COPIES + place))
    for name, changes in splices.items():
        folder.set_text(name, spliced(folder.sources[name].text, changes))
    return copies


def _entry_points(folder: Folder) -> list[str]:
    names = dict.fromkeys([*folder.drivers, *folder.calls, *folder.wanted])
    called = {callee for name in names for callee in folder.callees(name)}
    return [name for name in names if name in folder.sources and name not in called]


def _uses(
    folder: Folder, name: str, path: SearchPath, file_name: str, seen: set[tuple[str, ...]]
) -> Iterator[tuple[_Use, Sequence[str]]]:
    """Each text that names the file, with the path at that time, in the order of the code."""
    if (name, *path.places) in seen:
        return
    seen.add((name, *path.places))
    for node in tree.walk(folder.sources[name].tree):
        if (call := call_of(node)) and call.base in _PATH_SETTERS:
            path.follow(call, path.places[0])
        match node:
            case tree.Name(callee) | tree.Command(callee) if callee in folder.sources:
                yield from _uses(folder, callee, path, file_name, seen)
        for word in _words(node):
            if is_mentioned(file_name, word) and word.count("/") <= file_name.count("/"):
                yield (name, word, node.span), list(path.places)


def _words(node: tree.Node) -> Sequence[str]:
    if isinstance(node, tree.String | tree.StringScalar):
        return [node.value]
    return node.words if isinstance(node, tree.Command) else []


def _is_whole_name(word: str, file_name: str) -> bool:
    return file_name in (word, f"{word}.mat")


def _ambiguity(folder: Folder, name: str, file_name: str, one: Entry, other: Entry) -> InputError:
    where = folder.homes[name].path if name in folder.homes else folder.calls[name]
    first, second = sorted([one.path, other.path])
    return InputError(
        f"{where} reads {file_name}, which is {first} after one addpath and {second} after "
        "another: write the folder in the file's name, or use --script to name one script that "
        "needs only one of them"
    )
