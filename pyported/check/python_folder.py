"""Lay out a Python answer: its modules and its data, at the paths that it uses."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping

from pyported.check.python_files import PythonFiles
from pyported.check.submission import Copy, folder_of
from pyported.files.mentions import Mentions, first_name, upload_order
from pyported.files.tree import CODE, Withheld, is_private


class PythonFolder:
    """The files that one version of an answer runs among.

    ``changed`` says of each file that is not as it was handed in, by its path, what became of it.
    """

    def __init__(
        self,
        handed_in: Mapping[str, bytes],
        code: PythonFiles,
        helpers: Mapping[str, bytes],
        graded: Collection[Copy],
    ) -> None:
        given = {name: data for name, data in helpers.items() if not name.endswith(".m")}
        self.files = given | {path: t.encode(errors="replace") for path, t in code.texts.items()}
        self.changed: dict[str, str] = {}
        homes = {folder_of(copy.path) for copy in graded}
        beside = [text for path, text in code.texts.items() if folder_of(path) in homes]
        mentions, own_mentions = Mentions(beside), Mentions({copy.code for copy in graded})
        for path, data in {**code.written_data, **handed_in}.items():
            if isinstance(data, Withheld):
                self.changed[path] = data.reason
            elif is_private(path) and path not in code.texts and not own_mentions.name(path):
                continue  # a script that submits may name it, but the answer does not
            elif not path.lower().endswith(tuple(CODE)) and _is_used(path, homes, mentions):
                same = (given[name] for name in given if f"/{path}".endswith(f"/{name}"))
                self.files[path] = next(same, data)
                if self.files[path] != data:
                    self.changed[path] = "was replaced by the assignment's own"
        for name, data in given.items():
            for home in () if name.endswith(".py") else homes:
                self.files.setdefault(posixpath.join(home, name), data)
        self._restore_names({copy.path for copy in graded})

    def _restore_names(self, graded: set[str]) -> None:
        """Put a file that was uploaded again, such as ``tools-1.py``, under the name in use."""
        uploads = defaultdict(list)
        for path in self.files:
            uploads[posixpath.join(folder_of(path), first_name(path))].append(path)
        for original, paths in uploads.items():
            latest = max(paths, key=lambda path: (path in graded, upload_order(path)))
            if len({self.files[path] for path in paths}) > 1 and latest not in graded:
                self.changed[original] = "was handed in more than once, with differences"
            # runs-1.csv beside runs.csv may be other data, but no import can name tools-1.py.
            if original not in self.files or (original.endswith(".py") and original not in graded):
                self.files[original] = self.files[latest]


def _is_used(path: str, homes: Collection[str], mentions: Mentions) -> bool:
    """A file near the code may be found under a computed name. One elsewhere has to be named."""
    is_near = any(not home or path.startswith(f"{home}/") for home in homes)
    return is_near or mentions.name(path)
