"""The students' version of the migrated files."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from pyported.assignments import Assignment
from pyported.assignments.solutions import helper_files
from pyported.migrate import HELPERS
from pyported.migrate.harness.judge import gap, judge
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.model import FileVerdict, MigratedFile
from pyported.migrate.output.given_files import GivenFiles
from pyported.migrate.output.plain_headers import with_plain_headers
from pyported.migrate.translate.emit.python.naming import function_name
from pyported.migrate.translate.tidy import tidy
from pyported.observe.model import Observation
from pyported.report.migration import FileNote
from pyported.syntax.python import names_in
from pyported.syntax.starter_markers import PLACEHOLDER, blank_marked_python, has_marker
from pyported.values.predicates import is_blank

STARTER = "starter"

# Runs a file's recorded tests on the given Python, in the place of its translation.
RunInstead = Callable[[str, Sequence[RecordedTest]], list[Observation]]


def with_starter(item: MigratedFile, run: RunInstead) -> MigratedFile:
    """``item`` with its starter, if it is an exercise."""
    if item.is_graded or has_marker(item.octave):
        return replace(item, starter=_starter(item, run))
    return item


def without_solutions(
    items: Sequence[MigratedFile], assignment: Assignment | None
) -> list[MigratedFile]:
    """Hold back each file that is no exercise, unless the assignment shows that it is given."""
    if assignment is None:
        # Nothing but a marker tells a solution from a helper, and we may not know this author's.
        why = (
            f"no block is marked in it, so it may be a solution and {STARTER}/ has only its "
            "header. If students should have it, copy it there or name the assignment with -a"
        )
        return [
            _noted(item, why, starter=_header_only(item)) if item.starter is None else item
            for item in items
        ]
    helpers = [name.removesuffix(".m") for name in helper_files(assignment)]
    given = GivenFiles(items, [*helpers, *assignment.python_helpers])
    return [_held_back(item, given) for item in items]


def _held_back(item: MigratedFile, given: GivenFiles) -> MigratedFile:
    if item.starter is not None or item.module in given.whole:
        return item
    why = (
        f"it may be part of a solution, so {STARTER}/ has {{}}. If students should have it, copy "
        "it there or list it among the assignment's helpers"
    )
    if item.module in given.imported:
        return _noted(item, why.format("only its header"), starter=_header_only(item))
    return _noted(item, why.format("nothing of it"), starter=None)


def _noted(item: MigratedFile, why: str, starter: str | None) -> MigratedFile:
    verdict = replace(item.verdict, notes=(*item.verdict.notes, FileNote("starter", why)))
    return replace(item, verdict=verdict, starter=starter, is_withheld=starter is None)


def starters(items: Sequence[MigratedFile]) -> list[MigratedFile]:
    """The files to hand out: each exercise's starter, and the given files as they are."""
    withheld = {item.module for item in items if item.is_withheld}
    items = [item for item in items if not item.is_withheld]
    texts = {item.module: _without_imports(_for_students(item), withheld) for item in items}
    # ruff sorts imports by which modules lie side by side, so it is given them all.
    texts = tidy(texts, keep_imports=True)
    # Warnings about a solution do not apply to its starter.
    return [
        replace(item, python=texts[item.module], verdict=FileVerdict("verified", ""))
        if item.starter
        else item
        for item in items
    ]


def _for_students(item: MigratedFile) -> str:
    return with_plain_headers(item.starter) if item.starter else item.python


def _without_imports(text: str, modules: set[str]) -> str:
    lines = text.split("\n")
    for node in reversed(ast.parse(text).body):
        match node:
            case ast.ImportFrom(module=name) | ast.Import(names=[ast.alias(name=name)]):
                if name in modules:
                    del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines)


def _starter(item: MigratedFile, run: RunInstead) -> str:
    """Empty the marked blocks. If the solution may then be left, keep only the header."""
    blanked = blank_marked_python(item.python) if item.is_translated else None
    if blanked is None:
        is_unsolved = item.verdict.is_skeleton and not has_marker(item.octave)
        return item.python if is_unsolved else _header_only(item)
    had_no_answer = ast.dump(ast.parse(blanked)) == ast.dump(ast.parse(item.python))
    if had_no_answer:
        return blanked if item.is_script or item.verdict.is_skeleton else _header_only(item)
    blanked = _without_unused_functions(blanked, function_name(item.name))
    if not item.is_script and _still_solves(item, blanked, run):
        return _header_only(item)
    return blanked


def _without_unused_functions(text: str, main: str) -> str:
    """A local function that only the answer called is a part of the answer."""
    lines = text.split("\n")
    body = ast.parse(text).body
    spans = {
        node: slice(node.lineno - len(node.decorator_list) - 1, node.end_lineno)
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
    kept = [node for node in body if isinstance(node, ast.Import) or _is_for_annotations(node)]
    name = function_name(item.name)
    main = [node for node in body if isinstance(node, ast.FunctionDef) and node.name == name]
    for function in main:
        docstring = function.body[:1] if ast.get_docstring(function) else []
        function.body = docstring + todo
    return ast.unparse(ast.Module([*kept, *(main or todo)], []))


def _is_for_annotations(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module in ("collections.abc", HELPERS)
