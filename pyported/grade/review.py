"""Decide whether a result can stand, or has to wait for a person."""

from pyported.lms.files import Tree
from pyported.results import Result

_SHOWN = 5


def doubts_about(result: Result, tree: Tree) -> list[str]:
    """A file that we could not read must never turn into lost points unseen."""
    doubts = [note.message for note in result.notes if note.kind == "needs_person"]
    if result.score == result.max_score:
        return doubts
    doubts += tree.problems
    lacking = {p.function.lower() for p in result.parts if p.status in ("missing", "not_attempted")}
    if all(part.status == "missing" for part in result.parts) and not tree.problems:
        doubts.append(f"none of the functions was found in {_some([*tree.files, *tree.ignored])}")
    elif lookalikes := [
        path
        for path in (*tree.files, *tree.ignored)
        if path.rpartition("/")[2].lower().partition(".")[0] in lacking
        and path.lower().endswith((".mlx", ".txt", ".pdf", ".docx", ".rtf"))
    ]:
        doubts.append(f"{_some(lookalikes)} may hold an answer, but is not a code file")
    return doubts


def _some(paths: list[str]) -> str:
    more = f" and {len(paths) - _SHOWN} more" if len(paths) > _SHOWN else ""
    return ", ".join(paths[:_SHOWN]) + more if paths else "the submission, which is empty"
