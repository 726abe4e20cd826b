"""A student's code, as text for the teacher's page."""

from collections.abc import Sequence

from pyported.files.notebooks import source_text
from pyported.files.tree import CODE, Tree
from pyported.results import Result

MAX_CHARACTERS = 200_000


def listings(result: Result | None, tree: Tree, doubts: Sequence[str]) -> dict[str, str]:
    """The code by its path: the graded files in the order of the parts, then those in doubt."""
    paths = [*(part.file for part in result.parts), *result.files] if result else []
    told = " ".join(doubts)
    paths += [path for path in tree.files if path in told and path.lower().endswith(tuple(CODE))]
    return {
        path: _code(path, tree.files[path]) for path in dict.fromkeys(paths) if path in tree.files
    }


def _code(path: str, contents: bytes) -> str:
    text = source_text(path, contents).rstrip()
    if len(text) > MAX_CHARACTERS:
        return f"{text[:MAX_CHARACTERS]}\n[the rest is not shown]"
    return text
