"""Say in a file itself what its reader must know before trusting it."""

import textwrap

from pyported.files.text import printable
from pyported.migrate.model import MigratedFile
from pyported.migrate.translate.emit.python.printer import LINE_WIDTH
from pyported.migrate.translate.model import ASSERTED

_LONGEST_INPUT = 400


def warnings(item: MigratedFile) -> list[str]:
    """Why the file may be wrong."""
    verdict = item.verdict
    found = []
    if verdict.status != "verified":
        found.append(f"NOT VERIFIED ({verdict.status}): {verdict.reason}")
    if verdict.input:
        found.append(f"Input: {textwrap.shorten(verdict.input, _LONGEST_INPUT)}")
    doubts = (note.message for note in verdict.notes if note.kind == "rests_on")
    return found + [f"Note on {item.file_name}: {message}" for message in doubts]


def notes(item: MigratedFile) -> list[str]:
    """What it assumes and does not assert. The report has the other notes."""
    messages = (note.message for note in item.verdict.notes if note.kind == "assumed")
    return [f"Note on {item.file_name}: {text}" for text in messages if not text.endswith(ASSERTED)]


def with_warnings(item: MigratedFile) -> str:
    """The module, with its warnings as comments at the top and its notes at the end."""
    # Python takes "coding: x" in a file's first two lines for the name of its encoding.
    head = _comments(warnings(item)).replace("coding:", "coding :").replace("coding=", "coding =")
    if head and item.python:
        head += "\n\n" if item.python.startswith("def ") else "\n"
    foot = _comments(notes(item))
    return head + item.python + (f"\n\n{foot}" if foot else "")


def _comments(texts: list[str]) -> str:
    lines = (line for text in texts for line in textwrap.wrap(printable(text), LINE_WIDTH - 2))
    return "".join(f"# {line.rstrip()}\n" for line in lines)
