"""Tell when two students' answers are alike enough to share the work of explaining them."""

import ast
import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from pyported.check import feedback
from pyported.check.octave_answer import OctaveConvention
from pyported.check.python_answer import PythonConvention
from pyported.check.repair.candidate import Candidate
from pyported.check.repair.edits import Code, Edit, Slip
from pyported.check.scoring import FunctionRun, Unexplained
from pyported.check.submission import is_notebook
from pyported.syntax.lexer import TRIVIA, scan
from pyported.syntax.python import names_in, read_top_level


def behaviours(run: FunctionRun) -> tuple[str, ...]:
    return tuple(map(feedback.behaviour, run.parts))


def all_that_runs(part: Unexplained) -> bytes:
    """A digest of what the function does, and of all the code and data that it can reach.

    It leaves out comments and the other functions. It holds the number of each line of code, so a
    whole explanation is true of every answer that has the same digest.
    """
    convention = part.own.convention
    if isinstance(convention, OctaveConvention):
        program, code = convention.program, list(_octave_code(convention))
        others = [path for path in program.files if not path.endswith(".m")]
    else:
        assert isinstance(convention, PythonConvention)
        program, code = convention.answer.program, list(_python_code(part))
        others = [path for path in program.files if path != part.copy.path]
    done = behaviours(part.own), behaviours(part.judged), part.own is part.judged
    digest = hashlib.blake2b(ascii((part.copy.path, part.copy.name, code, done)).encode())
    for path in sorted(set(others) - program.provided):
        digest.update(ascii((path, len(program.files[path]))).encode() + program.files[path])
    return digest.digest()


def _octave_code(convention: OctaveConvention) -> Iterator[object]:
    for path, text in convention.texts.items():
        yield path
        # Where a notebook's cells start is in comments, and explanations name the cells.
        is_whole = ".ipynb" in path.lower()
        tokens = (token for token in scan(text) if is_whole or token.kind not in TRIVIA)
        yield [(token.line, token.text) for token in tokens if token.kind != "NEWLINE"]


def _python_code(part: Unexplained) -> Iterator[object]:
    """The file's statements, less the functions that nothing in them names."""
    copy = part.copy
    statements = read_top_level(copy.code, copy.path).statements
    is_broken = any(each.error for each in statements)
    if is_broken or is_notebook(copy.path) or part.run.cases.function.script:
        yield copy.code
        return
    nodes = [each.node for each in statements if not each.parent]
    reached = [node for node in nodes if not _is_idle(node, copy.name)]
    for node in reached:
        yield ast.dump(node, include_attributes=True)
        names = names_in(node)
        named = (each for each in nodes if getattr(each, "name", "") in names)
        reached += [each for each in named if each not in reached]


def _is_idle(node: ast.stmt, graded: str) -> bool:
    """Whether it runs only if other code names it."""
    return isinstance(node, ast.FunctionDef) and node.name != graded and not node.decorator_list


class Step(NamedTuple):
    """An edit, told without its place in any one student's file."""

    slip: Slip
    summary: str  # without spaces
    outline: str  # of the code that it gives


def steps_of(repair: Candidate) -> list[Step]:
    if not (repair.parent and repair.edit):
        return []
    summary = _squeezed(repair.parent.code.text, repair.edit)
    return [*steps_of(repair.parent), Step(repair.edit.slip, summary, repair.code.outline)]


def replayed(steps: list[Step], code: Code) -> Candidate | None:
    """The same edits of code that has the same outline, if its layout allows them."""
    version: Candidate | None = Candidate(code)
    for step in steps:
        version = version and next(_taking(step, version), None)
    return version


def _taking(step: Step, version: Candidate) -> Iterator[Candidate]:
    for edit in version.code.edits():
        if _squeezed(version.code.text, edit) == step.summary:
            child = version.edited(edit._replace(slip=step.slip))
            if child.code.outline == step.outline:
                yield child


def _squeezed(text: str, edit: Edit) -> str:
    return "".join(edit.described(text).split())
