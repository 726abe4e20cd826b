"""Read the class out of a folder that release 0.1.0 graded, which kept no record of it.

That release's pages hold who each student is and their code, and its store holds the Results.
"""

import ast
import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pyported.errors import InputError
from pyported.files.output_folder import OutputFolder
from pyported.grade.class_store import FileStore, GradebookChoice, StoredClass, Work
from pyported.grade.store import ResultStore
from pyported.lms.download import SYSTEMS
from pyported.lms.model import HandIn
from pyported.results import Result

_STUDENTS = re.compile(r'<script type="application/json" id="data">(\[.*?)</script>', re.S)
_LAYOUT = re.compile(r'"muted">Layout: (.*?) · seed')
_COLUMN = re.compile(r'"muted">Gradebook: \d+ written to the column (.*), out of ([\d.e+]+)</p>')
_LISTING = re.compile(r'<h2>([^<]*)</h2>\n<pre class="code">.*?<code>([^<]*)</code></pre>', re.S)
_STRAY = re.compile(r'<tr><td><code>([^<]*)</code></td><td><span class="badge warn">unattributed')


def read_released_class(folder: OutputFolder, store: ResultStore, files: FileStore) -> StoredClass:
    """An empty class, unless the folder has a report of that release."""
    index = _text(folder.path / "index.html") if folder.has_made("index.html") else ""
    table, title = _STUDENTS.search(index), _LAYOUT.search(index)
    if not (table and title):
        return StoredClass()
    layout = next(key for key, system in SYSTEMS.items() if title[1] == system.TITLE)
    by_statuses = defaultdict(list)
    for result in reversed(list(store.results())):
        by_statuses[tuple(part.status for part in result.parts)].append(result)
    works = [
        _work(folder.path, row, layout, by_statuses[tuple(row["parts"])], files)
        for row in json.loads(table[1])
    ]
    results = [work.result for work in works if work.result]
    name = html.unescape(index.partition("<title>")[2].partition(": class report")[0])
    return StoredClass(
        name,
        tuple({part.function: None for result in results[:1] for part in result.parts}),
        tuple(works),
        strict=any(result.strict for result in results),
        gradebook=_gradebook(folder, index, files),
        unattributed={"": [html.unescape(path) for path in _STRAY.findall(index)]},
    )


def _work(
    output: Path, row: dict[str, Any], layout: str, candidates: Sequence[Result], files: FileStore
) -> Work:
    path = output / unquote(row["link"])
    if not path.is_file():
        raise InputError(f"{path} is missing: put it back, or grade the class into a new folder")
    page = _text(path)
    head, _, body = page.partition('<div class="columns">')
    result = _own_result(page, row["score"], candidates)
    notes = [note.message for note in result.notes] if result else []
    hand_in = HandIn(
        row["id"],
        row["name"],
        (),
        keys=(row["id"],) if layout in ("blackboard", "gradescope", "folders") else (),
        late=row["late"],
        submitted="".join(_found(r'"muted">handed in ([^<]*)', head)),
        layout=layout,
    )
    doubts = _found(r'<p class="warn">([^<]*)', head)
    if not (result or doubts):
        doubts = ["its result was not kept: grade its download again"]
    code = {html.unescape(name): html.unescape(text) for name, text in _LISTING.findall(body)}
    return Work(
        hand_in,
        path.stem,
        source="",
        files={name: files.put(text.encode()) for name, text in code.items()},
        complete=False,
        result=result,
        doubts=tuple(doubts),
        remarks=tuple(
            text for text in _found(r'<p class="muted">([^<]*)', head) if text not in notes
        ),
    )


def _own_result(page: str, score: float | None, candidates: Sequence[Result]) -> Result | None:
    """The latest Result that explains most of a student's page, and says nothing else."""
    text = html.unescape(page)
    fitting = [
        result
        for result in candidates
        if score in (None, result.score) and all(words in text for words in _shown(result))
    ]
    return max(fitting, key=lambda result: sum(map(len, _shown(result))), default=None)


def _shown(result: Result) -> Iterator[str]:
    """What that release put on the page for a Result."""
    yield from (f"<h2>{path}</h2>" for path in result.files)
    yield from (note.message for note in result.notes)
    for part in result.parts:
        yield part.message
        yield f"{part.file}:{part.line}<" if part.line else ""
        yield part.mistake.message if part.mistake else ""
        yield from (note.message for note in part.notes)
        if case := part.counterexample:
            yield from (*case.inputs.values(), case.expected, case.actual)


def _gradebook(folder: OutputFolder, index: str, files: FileStore) -> GradebookChoice | None:
    """That release's gradebook is a copy of the whole export, so it can serve as the export."""
    found = _COLUMN.search(index)
    copies = [path for path in folder.path.glob("gradebook.*") if folder.has_made(path.name)]
    if not (found and copies):
        return None
    choice = GradebookChoice(copies[0].name, files.put(copies[0].read_bytes()))
    return replace(choice, column=ast.literal_eval(html.unescape(found[1])), out_of=float(found[2]))


def _found(pattern: str, page: str) -> list[str]:
    return [html.unescape(text) for text in re.findall(pattern, page)]


def _text(path: Path) -> str:
    return path.read_bytes().decode(errors="replace") if path.is_file() else ""
