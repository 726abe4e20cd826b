"""The files that hold a draft's cases.

``tests/`` is the instructor's to edit: the drivers, and the drafted calls in the same language.
``cases/`` is made from it, so that grading need not run a driver.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence

from pyported.assignments import Case
from pyported.authoring.definitions import Definition
from pyported.recording.tasks import driver_line
from pyported.runners import Language
from pyported.values import Value
from pyported.values.text import case_literal

TESTS = "tests"
DRAFTED = "drafted"  # the stem of the file of drafted calls
MADE_FROM = "# Made from files with the digest "

_ABOUT_DRAFTED = (
    "Calls that `pyported init` drafted to catch wrong answers. Every student gets all of them.",
    "Delete a line to drop its case. Move it to your own driver to say that the task covers it.",
)


def drafted_path(language: Language) -> str:
    return f"{TESTS}/{DRAFTED}{'.m' if language == 'octave' else '.py'}"


def cases_path(name: str) -> str:
    return f"cases/{name}.py"


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def value_imports(text: str) -> list[str]:
    """The imports that the literals in ``text`` need."""
    imports = {"np.": "import numpy as np", "scipy.sparse.": "import scipy.sparse"}
    return [line for use, line in imports.items() if use in text]


def case_source(case: Case) -> str:
    arguments = list(map(case_literal, case.args))
    if case.edge:
        arguments.append(f"edge={quoted(case.edge)}")
    if case.slack != 1:
        arguments.append(f"slack={case.slack!r}")
    arguments += [f"{flag}=True" for flag in ("drafted", "raises") if getattr(case, flag)]
    return f"Case({', '.join(arguments)})"


def cases_text(cases: Sequence[Case], digest: str, notes: Iterable[str]) -> str:
    """The file in cases/ that ``stored_cases`` reads. ``notes`` say which calls are not in it."""
    body = "".join(["RECORDED = [\n", *(f"    {case_source(case)},\n" for case in cases), "]\n"])
    classes = [name for name in ("Case", "Handle", "Row") if f"{name}(" in body]
    head = [
        f'"""pyported writes this file again whenever {TESTS}/ changes. Make your edits there."""',
        "",
        MADE_FROM + digest,
        *map(as_comment, notes),
        "",
        *value_imports(body),
        f"from pyported.assignments import {', '.join(classes)}",
    ]
    return "\n".join([*head, "", body])


def as_comment(note: str) -> str:
    return f"# {' '.join(note.split())}"


def digest_of(files: Iterable[tuple[str, bytes]], drivers: Iterable[object]) -> str:
    """A digest of files by name, and of the list of drivers. Line endings make no difference."""
    running = hashlib.sha256(" ".join(map(str, drivers)).encode())
    for name, data in sorted(files):
        running.update(name.encode() + hashlib.sha256(data.replace(b"\r\n", b"\n")).digest())
    return running.hexdigest()[:32]


def call_text(definition: Definition, args: Sequence[Value]) -> str:
    """The call as the instructor would write it in a driver."""
    return driver_line(definition.name, definition.task, args, definition.language)


def drafted_text(language: Language, drafted: Mapping[Definition, Sequence[Case]]) -> str:
    """A driver that makes the drafted calls, one on each line."""
    mark = "%" if language == "octave" else "#"
    lines = []
    for definition, cases in drafted.items():
        lines.append("")
        for case in cases:
            remark = f"  {mark} edge case, {case.edge}" if case.edge else ""
            lines.append(_statement(language, call_text(definition, case.args), case) + remark)
    imports = []
    if language == "python":
        functions = (each for each in drafted if not each.kind.script)
        imports = ["", *value_imports("\n".join(lines)), *map(_import, functions)]
        if any(case.raises for cases in drafted.values() for case in cases):
            imports.insert(1, "from contextlib import suppress")
    return "\n".join([*(f"{mark} {line}" for line in _ABOUT_DRAFTED), *imports, *lines, ""])


def _statement(language: Language, call: str, case: Case) -> str:
    if language == "octave":
        return f"try, {call}; end" if case.raises else f"{call};"
    return f"with suppress(Exception): {call}" if case.raises else call


def _import(definition: Definition) -> str:
    module = definition.file.removesuffix(".py")
    if module.isidentifier():
        return f"from {module} import {definition.name}"
    return f"{definition.name} = __import__({module!r}).{definition.name}"
