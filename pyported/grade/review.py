"""Decide whether a result can stand, or has to wait for a person."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from pyported.files.notebooks import source_text
from pyported.files.tree import Tree
from pyported.report.wording import some
from pyported.results import NoteKind, Result
from pyported.syntax.python import function_names

_LIKENESS = 0.8
_UNANSWERED = ("missing", "not_attempted")
_DOCUMENTS = (".txt", ".pdf", ".docx", ".rtf")
# A file that lost its extension may hold any function.
_OPAQUE = re.compile(r"(?!(readme|licen[cs]e|makefile)$)[^.]+", re.IGNORECASE)


def doubts_about(result: Result, tree: Tree) -> list[str]:
    """Work that we could not read, find or run must never turn into lost points unseen."""
    doubts = [note.message for note in result.notes if note.kind.holds_grade]
    if result.score == result.max_score:
        return doubts
    doubts += [*tree.problems, *_not_runnable_here(result), *_without_code(result, tree)]
    if all(part.status == "missing" for part in result.parts):
        paths = [*tree.files, *tree.ignored]
        return doubts or [f"none of the functions was found in {_some(paths)}"]
    told = " ".join(doubts)
    if paths := [path for path in _overlooked(result, tree) if path not in told]:
        lacking = {part.function: None for part in result.parts if part.status in _UNANSWERED}
        names = " or ".join(lacking)
        doubts.append(f"{_some(paths)} may hold {names}, under a wrong name or file type")
    return doubts


def _not_runnable_here(result: Result) -> list[str]:
    found = {}
    for part in result.parts:
        notes = [note for note in part.notes if note.kind.holds_grade]
        if notes and part.score < part.max_score:
            # The error says which package is missing. Any other note says more than the error.
            if part.status == "error":
                notes = [note for note in notes if note.kind is not NoteKind.NEEDS_PACKAGE]
            reasons = [note.message for note in notes]
            reason = " ".join(reasons) or part.message
            found[part.function] = f"{part.function} may work on another computer: {reason}"
    return list(found.values())


def _without_code(result: Result, tree: Tree) -> Iterator[str]:
    """Answers whose file is empty, as after a failed upload, or was saved as rich text."""
    paths = {part.file for part in result.parts if part.status != "pass"} & tree.files.keys()
    if empty := sorted(path for path in paths if not tree.files[path].strip()):
        yield f"there is nothing in {_some(empty)}"
    if rich := sorted(path for path in paths if tree.files[path].startswith(b"{\\rtf")):
        yield f"{_some(rich)} was saved as rich text, not as plain text"


def _overlooked(result: Result, tree: Tree) -> Iterator[str]:
    """Files, or Python functions, whose names are like that of a function with no answer."""
    asked = {_plain(part.function) for part in result.parts}
    missing = {_plain(part.function) for part in result.parts if part.status == "missing"}
    blank = {_plain(part.function) for part in result.parts if part.status == "not_attempted"}
    for path in (*tree.files, *tree.ignored) if missing or blank else ():
        file = path.rpartition("/")[2]
        stem = _plain(file.partition(".")[0])
        data = tree.files.get(path, b"")
        text = source_text(path, data) if b"def " in data else ""
        defined = function_names(text, in_remarks=True)
        names = {stem, *(_plain(name) for name in defined)} - (asked - missing)
        if (
            any(get_close_matches(name, names, 1, _LIKENESS) for name in missing)
            or (stem in blank and path.lower().endswith(_DOCUMENTS))
            or (missing and _OPAQUE.fullmatch(file))
        ):
            yield path


def _plain(name: str) -> str:
    """The same for ``costFunction``, ``cost_function`` and ``costFunction-1``."""
    return re.sub(r"-\d+$| ?\(\d+\)$|[\W_]", "", name).lower()


def _some(paths: list[str]) -> str:
    return some(paths) or "the submission, which is empty"
