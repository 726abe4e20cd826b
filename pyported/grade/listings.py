"""What the teacher's page shows of a student's files, the most telling first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import PurePosixPath

from pyported.errors import InputError
from pyported.files.mentions import first_name, without_comment_lines
from pyported.files.notebooks import source_text
from pyported.files.tree import is_code
from pyported.grade.class_store import FileStore, Work
from pyported.report.student_page import FilePlace, Listing, StudentFiles
from pyported.results import Verdict

MAX_CHARACTERS = 200_000
_MOST_PLACES = 30


def student_files(work: Work, files: FileStore) -> StudentFiles:
    """Files in doubt, then those of failing parts with their helpers, then the others."""
    texts = _Texts(work, files)
    parts = work.result.parts if work.result else ()
    failing = [part.repair.file for part in parts if part.repair]
    failing += [part.file for part in parts if part.status != "pass"]
    counted = [*(part.file for part in parts), *(work.result.files if work.result else ())]
    known = list(dict.fromkeys([*work.files, *work.ignored, *work.places]))
    rivals = [_copies_of(path, counted) for path in _named_in(" ".join(work.doubts), known)]
    in_doubt = list(dict.fromkeys(chain.from_iterable(rivals)))
    reasons: dict[str, str] = {}
    for reason, paths in (
        ("in doubt", in_doubt),
        ("loses points", failing),
        ("used by a failing part", _helpers(failing, texts)),
        ("", counted if work.complete else work.files),
    ):
        for path in filter(texts.get, paths):
            reasons.setdefault(path, reason)
    listings = [
        Listing(
            path, texts.get(path), language_of(path, work), reason, _suspects(path, texts, parts)
        )
        for path, reason in reasons.items()
    ]
    if not work.doubts:
        return StudentFiles(work.source, listings)
    return StudentFiles(work.source, listings, *_whereabouts(work, in_doubt or known, rivals))


class _Texts:
    """The text of a work's files, read when first asked for. It is empty for any that has none."""

    def __init__(self, work: Work, files: FileStore) -> None:
        self._work, self._files = work, files
        self._read: dict[str, str] = {}
        self.code = list(filter(is_code, work.files))

    def get(self, path: str) -> str:
        if path not in self._read:
            self._read[path] = ""
            if key := self._work.files.get(path) or self._work.unused.get(path):
                with suppress(InputError):
                    self._read[path] = self._text(path, self._files.get(key))
        return self._read[path]

    def _text(self, path: str, contents: bytes) -> str:
        text = source_text(path if self._work.complete else "", contents).rstrip()
        if "\0" in text:
            return ""
        if len(text) > MAX_CHARACTERS:
            return f"{text[:MAX_CHARACTERS]}\n[the rest is not shown]"
        return text


def _named_in(text: str, paths: Iterable[str]) -> list[str]:
    """The paths that a message names in full."""
    return [
        path
        for path in paths
        if path in text and re.search(rf"(?<![\w/.-]){re.escape(path)}(?![\w/-]|\.\w)", text)
    ]


def _copies_of(path: str, counted: Iterable[str]) -> list[str]:
    """A file in doubt, after any graded files that it could stand in for."""
    graded = [other for other in dict.fromkeys(counted) if other and other != path]
    copies = [other for other in graded if first_name(other).lower() == first_name(path).lower()]
    if not copies and path.lower().endswith((".py", ".ipynb")) and path not in counted:
        copies = graded  # one Python file may hold any of the functions
    return [*copies, path]


def _helpers(failing: list[str], texts: _Texts) -> Iterator[str]:
    """The code files that these name, and those that they name in turn."""
    by_name = defaultdict(list)
    for path in texts.code if failing else ():
        by_name[PurePosixPath(first_name(path)).stem].append(path)
    reached = list(dict.fromkeys(failing))
    for path in reached:
        by_name.pop(PurePosixPath(first_name(path)).stem, None)
    for path in reached:
        for word in re.findall(r"\w+", without_comment_lines(texts.get(path))):
            helpers = by_name.pop(word, [])
            reached += helpers
            yield from helpers


def language_of(path: str, work: Work) -> str:
    if path.lower().endswith(".py"):
        return "python"
    if path.lower().endswith((".m", ".mlx", ".asv")):
        return "octave"
    return work.result.language if work.result and is_code(path) else ""


def _suspects(path: str, texts: _Texts, parts: Iterable[Verdict]) -> dict[str, tuple[int, str]]:
    """For each part that fails in this file, the line to look at first, and why."""
    found = {}
    for part in parts:
        if part.status == "pass" or path != (part.repair or part).file:
            continue
        if part.repair:
            found[part.name] = part.repair.line, "a change here makes it pass"
        elif part.line:
            found[part.name] = part.line, "stops here"
        elif part.counterexample and (line := _last_setting(texts.get(path), part)):
            found[part.name] = line, f"{part.counterexample.output} gets its last value here"
    return found


def _last_setting(text: str, part: Verdict) -> int:
    """The function's last line that sets the wrong output, else its last return. 0 if none."""
    assert part.counterexample
    spelling = "_?".join(map(re.escape, part.function.replace("_", "")))
    start = re.compile(rf"\s*(def|function)\b[^(%#]*\b{spelling}\b", re.IGNORECASE)
    output = re.escape(part.counterexample.output)
    setting = re.compile(
        rf"\s*(\[?[\w ,~]*[ ,\[])?{output}\b(\([^=]*\)|\[[^=]*\]|[\w ,~]*\]?) *[-+*/]?=(?!=)"
    )
    inside, settings, returns = False, [0], [0]
    for number, line in enumerate((line[:200] for line in text.split("\n")), start=1):
        if re.match(r"def |class |\s*function\b", line) or start.match(line):
            inside = bool(start.match(line))
        elif inside and setting.match(line):
            settings.append(number)
        elif inside and re.match(r"\s+return +[^;%#]", line):
            returns.append(number)
    if returns[-1] and not re.fullmatch(r"\s+return [\w ,()]*", text.split("\n")[returns[-1] - 1]):
        return returns[-1]  # it computes something of its own
    return settings[-1] or returns[-1]


def _whereabouts(
    work: Work, paths: list[str], rivals: list[list[str]]
) -> tuple[list[FilePlace], bool]:
    """Where the files are, and whether there are copies whose order is not known."""
    last = dict(filter(None, (_last(work, copies) for copies in rivals)))
    places = [_place(work, path, last.get(path, "")) for path in paths[:_MOST_PLACES]]
    return places, not last and any(len(copies) > 1 for copies in rivals)


def _place(work: Work, path: str, last: str) -> FilePlace:
    upload = _upload_of(path, work.places)
    inside = path[len(upload) :].lstrip("/") if upload else ""
    # An LMS gives every file the date of the download.
    is_dated = len(set(work.saved.values())) > 1
    saved = work.saved.get(path, "") if is_dated else ""
    return FilePlace(path, work.places.get(upload, path), inside, saved, last)


def _upload_of(path: str, uploads: Iterable[str]) -> str:
    """The upload that is this file, or the archive that holds it."""
    return next((upload for upload in uploads if f"{path}/".startswith(f"{upload}/")), "")


def _last(work: Work, copies: list[str]) -> tuple[str, str] | None:
    """The copy that came after the others, and how that is known."""
    uploads = {upload: f"{at:09}" for at, upload in enumerate(work.hand_in.upload_order)}
    for evidence, times in (
        ("uploaded last", [uploads.get(_upload_of(path, uploads), "") for path in copies]),
        ("saved last", [work.saved.get(path, "") for path in copies]),
    ):
        if len(times) > 1 and all(times) and times.count(max(times)) == 1:
            return copies[times.index(max(times))], evidence
    return None
