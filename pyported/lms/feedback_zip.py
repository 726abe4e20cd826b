"""Pack the students' feedback as Canvas, Moodle or Brightspace takes it back."""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyported.lms import moodle
from pyported.lms.gradebook import Gradebook
from pyported.lms.model import HandIn

# Where each LMS takes the zip.
UPLOAD_PLACES = {
    "canvas": "Re-Upload Submissions, on the assignment's page",
    "moodle": "Upload multiple feedback files in a zip, among the assignment's grading actions",
    "brightspace": "Add Feedback Files, on the assignment's Submissions page",
}
_FILE = "feedback.txt"


@dataclass(frozen=True)
class FeedbackZip:
    contents: bytes
    count: int  # of files
    left_out: list[int]  # the places of hand-ins that have feedback, but no sure address


def pack_feedback(
    layout: str, hand_ins: Sequence[HandIn], texts: Sequence[str], book: Gradebook | None
) -> FeedbackZip:
    """``layout`` is a key of UPLOAD_PLACES. A hand-in whose text is empty gets no file."""
    if layout == "moodle":
        addresses = _moodle_addresses(hand_ins, book)
    else:
        ending = _FILE if layout == "brightspace" else ""
        addresses = [
            [each.reply_to + ending] if each.reply_to and each.layout == layout else []
            for each in hand_ins
        ]
    uses = Counter(name for names in addresses for name in names)
    files: dict[str, bytes] = {}
    left_out = []
    for place, (hand_in, names, text) in enumerate(zip(hand_ins, addresses, texts, strict=True)):
        # A hand-in has doubts of its own when it is not certain whose it is.
        names = [name for name in names if uses[name] == 1 and not hand_in.doubts]
        if text and not names:
            left_out.append(place)
        elif text:
            files |= {name: _in_the_form_of(name, text) for name in names}
    return FeedbackZip(_zipped(files), len(files), left_out)


def _moodle_addresses(hand_ins: Sequence[HandIn], book: Gradebook | None) -> list[list[str]]:
    """A folder for each member. Only the worksheet tells a group's number from a participant's."""
    if book is None or book.system is not moodle:
        return [[] for _ in hand_ins]
    return [
        [
            f"{_folder_name(member.name)}_{member.id}_assignsubmission_file_/{_FILE}"
            for member in match.members
            if match.sure
        ]
        for match in book.match(hand_ins)
    ]


def _folder_name(name: str) -> str:
    """Moodle splits at underscores, and passes over names that start with a dot or a tilde."""
    return re.sub(r'[\x00-\x1f_/\\:*?"<>|]', " ", name).lstrip(" .~") or "Participant"


def _in_the_form_of(name: str, text: str) -> bytes:
    """Canvas shows feedback under the name of the student's own file, so it must open as one."""
    if name.lower().endswith((".zip", ".7z", ".rar")):  # 7-Zip and WinRAR go by the contents
        return _zipped({_FILE: text.encode(errors="replace")})
    if name.lower().endswith(".ipynb"):
        cell = {"cell_type": "raw", "metadata": {}, "source": text}
        text = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    return text.encode(errors="replace")


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """The members have no dates, so the same feedback gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
