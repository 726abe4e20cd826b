"""Say in a file itself what its reader must know before trusting it."""

import textwrap

from pyported.files.text import printable
from pyported.migrate.model import Migrated

_MARKED_NOTES = ("edge_case", "rests_on")
_LONGEST_INPUT = 400


def warnings(item: Migrated) -> list[str]:
    verdict = item.verdict
    found = []
    if verdict.status != "verified":
        found.append(f"NOT VERIFIED ({verdict.status}): {verdict.reason}")
    if verdict.input:
        found.append(f"Input: {textwrap.shorten(verdict.input, _LONGEST_INPUT)}")
    notes = (note.message for note in verdict.notes if note.kind in _MARKED_NOTES)
    return found + [f"Note on {item.file_name}: {message}" for message in notes]


def marked(item: Migrated) -> str:
    lines = [line for text in warnings(item) for line in textwrap.wrap(printable(text), 86)]
    # Python takes "coding: x" in a file's first two lines for the name of its encoding.
    head = "".join(f"# {line.rstrip()}\n" for line in lines).replace("coding:", "coding :")
    if not head:
        return item.python
    gap = "\n\n" if item.python.startswith("def ") else "\n" if item.python else ""
    return head.replace("coding=", "coding =") + gap + item.python
