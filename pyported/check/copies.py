"""Which of several scored copies counts, and what a person should know of the rest."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pyported.assignments import Function
from pyported.check.submission import MAX_CODE_CHARACTERS, Copy, Version
from pyported.files.text import decode_text
from pyported.results import Note, NoteKind, Verdict
from pyported.syntax import octave, python
from pyported.syntax.python import loose


@dataclass(frozen=True)
class ScoredVersion:
    version: Version
    is_intended: bool  # it does not look like a backup
    verdicts: Sequence[Verdict]

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.verdicts), 9)

    @property
    def attempted(self) -> set[str]:
        idle = ("missing", "not_attempted")
        return {verdict.function for verdict in self.verdicts if verdict.status not in idle}


def choose(scored: Sequence[ScoredVersion]) -> tuple[ScoredVersion, list[Note]]:
    """The version that scores most, and a note on each other version with differing work."""
    best = max(scored, key=lambda each: (each.score, len(each.attempted)))
    notes = []
    for other in scored:
        own = [name for name in other.attempted if other.version[name] != best.version.get(name)]
        if own:
            notes.append(_other_copy(best, other, sorted({other.version[n].path for n in own})))
    return best, notes


def _other_copy(best: ScoredVersion, other: ScoredVersion, paths: Sequence[str]) -> Note:
    listed = ", ".join(paths)
    gains = [b.score - a.score for a, b in zip(best.verdicts, other.verdicts, strict=True)]
    if not any(gains):
        return Note(
            NoteKind.COPIES, f"There is another copy, which earns the same points: {listed}."
        )
    if max(gains) <= 0 and best.is_intended and not other.is_intended:
        return Note(NoteKind.COPIES, f"This looks like a draft, and earns less: {listed}.")
    cause = "There are differing copies."
    languages = {copy.language for each in (best, other) for copy in each.version.values()}
    if len(languages) > 1 and other.attempted - best.attempted:
        cause = "Some answers are in Octave and others in Python, but only one language is graded."
    return Note(
        NoteKind.NEEDS_PERSON,
        f"{cause} The files graded earn {best.score:g}; with {listed} it would be {other.score:g}.",
    )


def misplaced(
    names: Sequence[str],
    files: Mapping[str, bytes],
    python_texts: Mapping[str, str],
    copies: Sequence[Copy],
) -> Iterator[Note]:
    """A note on each file that defines one of ``names`` in a place where it cannot be called."""
    wanted = {loose(name): name for name in names}
    seen = {(copy.path, loose(copy.name)) for copy in copies}
    for path, data in files.items() if wanted else ():
        if b"function" not in data and b"def" not in data:
            continue
        text = (python_texts.get(path) or decode_text(data))[:MAX_CODE_CHARACTERS]
        flat = loose(text)
        if not any(name in flat for name in wanted):
            continue
        functions = [*octave.function_names(text), *python.function_names(text)]
        defined = sorted(wanted.keys() & map(loose, functions))
        if hidden := [wanted[name] for name in defined if (path, name) not in seen]:
            yield Note(
                NoteKind.NEEDS_PERSON,
                f"{path} defines {', '.join(hidden)}, but not where it can be called. A function "
                "has to come first in a .m file of its own name, or be at the top level of a .py "
                "file or notebook.",
            )


def misnamed_scripts(scripts: Sequence[Function], texts: Mapping[str, str]) -> Iterator[Note]:
    """A note on each missing script that one of these files, by path, may hold under another name.

    A script that is graded only on what it prints, writes or plots may be in any of them.
    """
    for script in scripts:
        assignments = [rf"\b{name}\b[^=\n;]{{0,80}}=(?!=)" for name in script.task.outputs]
        for path, text in texts.items():
            if all(re.search(pattern, text, re.IGNORECASE) for pattern in assignments):
                yield Note(
                    NoteKind.NEEDS_PERSON,
                    f"{path} may hold the script {script.name}, which is graded only in a file of "
                    "its own name.",
                )
                break
