"""Python's side of a TaskHarness. This runs in the sandbox, in the place of each call."""

import ast
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyported.files.text import decode_text
from pyported.observe import task as terms
from pyported.observe.python.usage import NOTE, Usage
from pyported.observe.python.written_files import files_here, take_written_files
from pyported.observe.series import series_records
from pyported.observe.snapshot import snapshot
from pyported.observe.task import FILES, PLOTS, PRINTED, Task
from pyported.runners.loader import Project
from pyported.syntax.python import loose, names_in
from pyported.values.containers import cell_row


@dataclass(frozen=True)
class PythonTask:
    task: Task
    provided: frozenset[str]  # the paths of the files that are not the author's own

    def __call__(self, project: Project, name: str, args: Sequence[Any]) -> tuple[Any, Any]:
        """What the function returned or the script set, and what it was seen to do."""
        own_args, typed, handle_calls = self.task.split(args)
        seen: dict[str, Any] = {"files": {}}
        printed, figures = io.StringIO(), None
        project.builtins["input"] = Keyboard(typed)
        with ExitStack() as stack:
            with project.own_work():
                usage = self._usage(project)
                if PRINTED in self.task.effects:
                    stack.enter_context(redirect_stdout(printed))
                if FILES in self.task.effects:
                    take = project.own_work()(take_written_files)
                    stack.callback(take, files_here(), seen["files"])
                if PLOTS in self.task.effects:
                    figures = _watch_plots(project, stack)
            if self.task.script:
                returned = self._run_script(project, own_args)
            else:
                returned = project.function(name)(*own_args)
            if self.task.one_result:
                returned = (returned,)
            if handle_calls:
                returned = _with_handles_called(returned, handle_calls)
        if figures:
            with project.own_work():
                seen["series"] = series_records(figures.series, figures.log_axes)
        seen |= {"printed": printed.getvalue(), "used": " ".join(usage.used)}
        return (returned if self.task.outputs else None), seen

    def _usage(self, project: Project) -> Usage:
        """A project loads its code once, so one Usage serves all its calls."""
        if NOTE not in project.builtins:
            usage = Usage(self.task.watched, project.root)
            project.builtins[NOTE] = usage
            provided = {project.root / path for path in self.provided}
            rewritten = project.own_work()(usage.rewritten)
            if self.task.watched:
                project.rewrite = lambda statement, path: (
                    statement if path in provided else rewritten(statement)
                )
        found = project.builtins[NOTE]
        assert isinstance(found, Usage)
        found.used.clear()
        return found

    def _run_script(self, project: Project, args: Sequence[Any]) -> tuple[Any, ...]:
        path = project.main_file
        given = dict(zip(self.task.inputs, args, strict=False))
        statements = ast.parse(decode_text(path.read_bytes()), path).body
        body = [project.rewrite(each, path) for each in without_own_inputs(statements, set(given))]
        variables = run_script(body, path, given, project.builtins)
        with project.own_work():
            found = {loose(name): value for name, value in variables.items()} | variables
            return tuple(
                _abridged(found.get(name, found.get(loose(name), terms.UNSET)))
                for name in self.task.outputs
            )


def run_script(
    body: list[ast.stmt], path: Path, given: dict[str, Any], builtins: dict[str, Any]
) -> dict[str, Any]:
    """Run a script's statements, starting from the ``given`` variables. Returns its variables."""
    variables = {"__name__": "__main__", "__file__": str(path), **given}
    variables["__builtins__"] = builtins | {"exit": sys.exit, "quit": sys.exit}
    try:
        exec(compile(ast.Module(body, []), path, "exec"), variables)
    except SystemExit as ending:
        if ending.code:
            raise
    return variables


def without_own_inputs(statements: list[ast.stmt], given: set[str]) -> Iterator[ast.stmt]:
    """A script without a first line such as ``n = 5`` for each variable that a case gives."""
    return _without_first_settings(statements, given, unread=set(given))


def _without_first_settings(
    statements: list[ast.stmt], given: set[str], unread: set[str]
) -> Iterator[ast.stmt]:
    for statement in statements:
        used = () if isinstance(statement, ast.FunctionDef) else names_in(statement)
        match statement:
            case ast.If(ast.Compare(ast.Name("__name__")), body):
                statement.body = [*_without_first_settings(body, given, unread)] or [
                    _no_op(statement)
                ]
            case ast.Assign(targets, value) if not names_in(value) & given:
                statement = _sparing(statement, targets, unread)
            case ast.AnnAssign(target, _, ast.expr() as value) if not names_in(value) & given:
                statement = _sparing(statement, [target], unread)
        yield statement
        unread.difference_update(used)


def _sparing(assignment: ast.stmt, targets: list[ast.expr], spared: set[str]) -> ast.stmt:
    """The assignment without the ``spared`` names. It is not run at all if it has no other."""
    parts = [part for target in targets for part in getattr(target, "elts", [target])]
    dropped = [part for part in parts if isinstance(part, ast.Name) and part.id in spared]
    for name in dropped:
        name.id = "_"
    return _no_op(assignment) if dropped == parts else assignment


def _no_op(place: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Pass(), place)


def _abridged(value: Any) -> Any:
    is_large = isinstance(value, np.ndarray) and value.size > terms.LARGEST_VARIABLE
    return snapshot(value, abridge=True) if is_large else value


class Keyboard:
    """Stands in for ``input``, and gives a case's typed answers in turn."""

    def __init__(self, typed: Sequence[Any]) -> None:
        self._unread = list(typed)

    def __call__(self, prompt: object = "") -> str:
        if not self._unread:
            raise EOFError(terms.NO_MORE_ANSWERS)
        sys.stdout.write(terms.END_OF_PROMPT)
        answer = self._unread.pop(0)
        if isinstance(answer, str):
            return answer
        return " ".join(str(number).removesuffix(".0") for number in np.ravel(answer).tolist())


def _with_handles_called(returned: Any, calls: Sequence[Sequence[Any]]) -> tuple[Any, ...]:
    values = returned if isinstance(returned, tuple) else (returned,)
    if not any(map(callable, values)):
        raise TypeError(terms.NO_HANDLE)
    return tuple(
        cell_row([value(*call) for call in calls]) if callable(value) else value for value in values
    )


def _watch_plots(project: Project, stack: ExitStack) -> Any:
    """Let the code import matplotlib. Returns the PythonFigures that gathers what it draws."""
    from pyported.observe.python.figures import PythonFigures

    project.draws = True
    figures = PythonFigures(paused=lambda: False, is_graded=True, own_work=project.own_work)
    figures.install(stack)
    return figures
