"""A student's code, as text for the teacher's page."""

from contextlib import suppress

from pyported.errors import InputError
from pyported.files.notebooks import source_text
from pyported.files.tree import is_code
from pyported.grade.class_store import FileStore, Work

MAX_CHARACTERS = 200_000


def listings(work: Work, files: FileStore) -> dict[str, str]:
    """The code by its path: the graded files in the order of the parts, then those in doubt."""
    result = work.result
    paths = [*(part.file for part in result.parts), *result.files] if result else []
    told = " ".join(work.doubts)
    paths += [path for path in work.files if (path in told or not work.complete) and is_code(path)]
    found = {}
    for path in filter(work.files.__contains__, paths):
        with suppress(InputError):
            found[path] = _code(path if work.complete else "", files.get(work.files[path]))
    return found


def _code(path: str, contents: bytes) -> str:
    text = source_text(path, contents).rstrip()
    if len(text) > MAX_CHARACTERS:
        return f"{text[:MAX_CHARACTERS]}\n[the rest is not shown]"
    return text
