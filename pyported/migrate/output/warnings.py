"""Say in a file itself what its reader must know before trusting it."""

import textwrap

from pyported.files.text import printable
from pyported.migrate.model import MigratedFile

_WARNING_NOTES = ("assumed", "dropped", "edge_case", "rests_on")
_LONGEST_INPUT = 400


def warnings(item: MigratedFile) -> list[str]:
    verdict = item.verdict
    found = []
    if verdict.status != "verified":
        found.append(f"NOT VERIFIED ({verdict.status}): {verdict.reason}")
    if verdict.input:
        found.append(f"Input: {textwrap.shorten(verdict.input, _LONGEST_INPUT)}")
    notes = (note.message for note in verdict.notes if note.kind in _WARNING_NOTES)
    return found + [f"Note on {item.file_name}: {message}" for message in notes]


def with_warnings(item: MigratedFile) -> str:
    """The module, with its warnings as comments at the top."""
    lines = [line for text in warnings(item) for line in textwrap.wrap(printable(text), 86)]
    head = "".join(f"# {line.rstrip()}\n" for line in lines)
    # Python takes "coding: x" in a file's first two lines for the name of its encoding.
    head = head.replace("coding:", "coding :").replace("coding=", "coding =")
    if not head or not item.python:
        return head + item.python
    return head + ("\n\n" if item.python.startswith("def ") else "\n") + item.python
