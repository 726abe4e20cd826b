"""The students' version of the migrated files."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from pyported.migrate.harness.judge import gap, judge
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.model import FileVerdict, MigratedFile
from pyported.migrate.translate.tidy import tidy
from pyported.observe.model import Observation
from pyported.report.migration import FileNote
from pyported.syntax.python import names_in
from pyported.syntax.starter_markers import PLACEHOLDER, blank_marked_python, has_marker
from pyported.values.predicates import is_blank

STARTER = "starter"

# Runs a file's recorded tests on the given Python, in the place of its translation.
RunInstead = Callable[[str, Sequence[RecordedTest]], list[Observation]]


def with_starter(item: MigratedFile, run: RunInstead, has_assignment: bool) -> MigratedFile:
    """``item`` with its starter, unless the assignment shows that it is no exercise."""
    if item.is_graded or has_marker(item.octave):
        return replace(item, starter=_starter(item, run))
    if has_assignment:
        return item
    # Nothing but a marker tells a solution from a helper, and we may not know this author's.
    note = FileNote(
        "starter",
        f"no block is marked in it, so it may be a solution and {STARTER}/ has only its header. "
        "If students should have it, copy it there or name the assignment with -a",
    )
    verdict = replace(item.verdict, notes=(*item.verdict.notes, note))
    return replace(item, starter=_header_only(item), verdict=verdict)


def starters(items: Sequence[MigratedFile]) -> list[MigratedFile]:
    """The files to hand out: each exercise's starter, and the other files as they are."""
    # ruff sorts imports by which modules lie side by side, so it is given them all.
    texts = tidy({item.module: item.starter or item.python for item in items}, keep_imports=True)
    # Warnings about a solution do not apply to its starter.
    return [
        replace(item, python=texts[item.module], verdict=FileVerdict("verified", ""))
        if item.starter
        else item
        for item in items
    ]


def _starter(item: MigratedFile, run: RunInstead) -> str:
    """Empty the marked blocks. If the solution may then be left, keep only the header."""
    blanked = blank_marked_python(item.python) if item.is_translated else None
    if blanked is None:
        is_unsolved = item.verdict.is_skeleton and not has_marker(item.octave)
        return item.python if is_unsolved else _header_only(item)
    had_no_answer = ast.dump(ast.parse(blanked)) == ast.dump(ast.parse(item.python))
    if had_no_answer:
        return blanked if item.is_script or item.verdict.is_skeleton else _header_only(item)
    blanked = _without_unused_functions(blanked, item.module)
    if not item.is_script and _still_solves(item, blanked, run):
        return _header_only(item)
    return blanked


def _without_unused_functions(text: str, main: str) -> str:
    """A local function that only the answer called is a part of the answer."""
    lines = text.split("\n")
    body = ast.parse(text).body
    spans = {
        node: slice(node.lineno - 1, node.end_lineno)
        for node in body
        if isinstance(node, ast.FunctionDef) and node.name != main
    }
    unused = {node.name: node for node in spans if not has_marker("\n".join(lines[spans[node]]))}
    kept = [node for node in body if node not in unused.values()]
    for node in kept:
        kept += [unused.pop(name) for name in names_in(node) & unused.keys()]
    for function in reversed(unused.values()):
        del lines[spans[function]]
    return "\n".join(lines)


def _still_solves(item: MigratedFile, starter: str, run: RunInstead) -> bool:
    """Whether the starter gets a result right on every test, which shows an unmarked answer."""
    tests = [test for test in item.recordings if not test.trial.expected.error]
    # A starter may loop for ever, so one test goes first, and nearly always settles it.
    return bool(tests) and all(_is_right(some, run(starter, some)) for some in (tests[:1], tests))


def _is_right(tests: Sequence[RecordedTest], observed: Sequence[Observation]) -> bool:
    """Whether all is as in Octave, or at least one output that is not always zero."""
    runs = [(test.trial, actual) for test, actual in zip(tests, observed, strict=True)]
    if not any(judge(trial, actual).difference for trial, actual in runs):
        return True
    pairs = [zip(trial.expected.outputs, actual.outputs, strict=False) for trial, actual in runs]
    return any(
        all(gap(want, got) == 0 for want, got in output)
        and not all(is_blank(want) for want, _ in output)
        for output in zip(*pairs, strict=False)
    )


def _header_only(item: MigratedFile) -> str:
    """The imports, and the main function's signature and docstring."""
    todo = ast.parse(f"raise NotImplementedError({PLACEHOLDER!r})").body
    body = ast.parse(item.python).body
    kept: list[ast.stmt] = [node for node in body if isinstance(node, ast.Import)]
    main = [node for node in body if isinstance(node, ast.FunctionDef) and node.name == item.module]
    for function in main:
        docstring = function.body[:1] if ast.get_docstring(function) else []
        function.body = docstring + todo
    return ast.unparse(ast.Module([*kept, *(main or todo)], []))
