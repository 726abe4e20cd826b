"""The part of a script that grading runs."""

import ast
import re
from pathlib import PurePosixPath

from pyported.observe.octave import scripts
from pyported.observe.python.task import without_own_inputs
from pyported.observe.task import Task
from pyported.runners import Program

_SKIPPED = re.compile(r"if false, .*?; end", re.DOTALL)


def code_that_runs(text: str, task: Task, program: Program) -> str:
    """The script without its own values for the given variables, or an ending that only shows.

    The result is for comparing two versions of a script, and not for running.
    """
    if program.language == "python":
        statements = without_own_inputs(ast.parse(text).body, set(task.inputs))
        return "\n".join(map(ast.dump, statements))
    text = scripts.without_own_inputs(text, task.inputs)
    if not (task.effects or task.watched):
        others = [PurePosixPath(name).stem for name in program.files]
        ended = scripts.without_ending(text, task.outputs, others)
        if ended != text:
            text = ended.rpartition(" return; ")[0]
    return _SKIPPED.sub("", text)
