"""Record a driver's cases for any kind of task, and write a case as a driver's line.

A driver gives a script its variables by setting them, lists the answers to ``input`` in a variable
named ``typed``, and tests a returned handle by calling it. Stubs turn each of these into the call
of a plain function, whose arguments are the case.
"""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyported.observe.octave.scripts import without_own_inputs
from pyported.observe.octave.task import harness_files
from pyported.observe.task import TYPED, Task
from pyported.recording.calls import DriverLog, RecordedCall, renamed, sandboxed_file
from pyported.recording.driver import SECONDS, record_driver
from pyported.runners import Language, Program, Runner
from pyported.syntax.octave import words_in
from pyported.syntax.python import function_names
from pyported.values import Value
from pyported.values.containers import cell_row
from pyported.values.text import call_literal, case_literal, octave_literal, python_literal

_OCTAVE_CASE = """\
function __case_{name}__(varargin)
  __task_cases__("perform");
end
"""
_OCTAVE_SCRIPT = '__task_cases__("script", {settings}, {{{args}}});\n'
_OCTAVE_FUNCTION = """\
function varargout = {name}(varargin)
  varargout = {{}};
  if any(strcmp({{dbstack().name}}, "__case_{name}__"))
    [varargout{{1:nargout}}] = __task_{name}__(varargin{{:}});
  else
    varargout = __task_cases__("function", {settings}, [varargin, {{{typed}}}], nargout);
  end
end
"""
_FIRST_HANDLE = {
    "octave": "got = {{{}}}; handle = got{{find(cellfun('isclass', got, 'function_handle'), 1)}}",
    "python": "handle = next(filter(callable, [{}]))",
}


def record_tasks(
    runner: Runner,
    program: Program,
    driver: str,
    tasks: Mapping[str, Task],
    seconds: float = SECONDS,
) -> DriverLog:
    """As ``record_driver``, for the functions and scripts that ``tasks`` names.

    Where a case is more than a plain call, its record has the case's arguments and no values.
    """
    stubbed = {name: task for name, task in tasks.items() if task.script or task.extra_inputs}
    stubs = _octave_stubs if program.language == "octave" else _python_stubs
    files = dict(program.files)
    for name, task in stubbed.items():
        files |= stubs(name, task, files)
    names = {f"__case_{name}__" if name in stubbed else name: name for name in tasks}
    program = replace(program, files=files)
    log = record_driver(runner, program, driver, list(names), seconds)
    calls = {names[logged]: made for logged, made in log.calls.items()}
    counts = {names[logged]: count for logged, count in log.counts.items()}
    for name in calls:
        if tasks[name].handle_calls:
            complete = _complete(tasks[name], calls[name])
            counts[name] = counts.get(name, 0) - len(calls[name]) + len(complete)
            calls[name] = complete
    return replace(log, calls={name: made for name, made in calls.items() if made}, counts=counts)


def _octave_stubs(name: str, task: Task, files: Mapping[str, bytes]) -> dict[str, bytes]:
    source, original = files[f"{name}.m"], f"__task_{name}__"
    variables = sorted(word for word in words_in(source.decode()) if word.isidentifier())
    settings: dict[str, Value] = {
        "name": name,
        "original": original,
        "inputs": cell_row(task.inputs),
        "outputs": cell_row(task.outputs),
        "variables": cell_row(variables if task.script else []),
        "typed": task.typed,
        "handle_calls": task.handle_calls,
    }
    if task.script:
        source = without_own_inputs(source.decode(), task.inputs).encode()
        args = ", ".join(task.inputs + (TYPED,) * task.typed)
        stub = _OCTAVE_SCRIPT.format(settings=octave_literal(settings), args=args)
    else:
        typed = f'evalin("caller", "{TYPED}")' if task.typed else ""
        stub = _OCTAVE_FUNCTION.format(name=name, settings=octave_literal(settings), typed=typed)
    return {
        **harness_files(Task()),
        "__task_cases__.m": sandboxed_file("__task_cases__.m"),
        f"__case_{name}__.m": _OCTAVE_CASE.format(name=name).encode(),
        f"{original}.m": renamed(source, original),
        f"{name}.m": stub.encode(),
    }


def _python_stubs(name: str, task: Task, files: Mapping[str, bytes]) -> dict[str, bytes]:
    module = files.get("__task_cases__.py") or sandboxed_file("task_cases.py")
    stubs = {"__task_cases__.py": module + f"\ndef __case_{name}__(*args):\n perform()\n".encode()}
    cases = "__import__('__task_cases__')"
    settings = f"{name!r}, {cases}.{task!r}"
    if task.script:
        original = f"__task_{name}__.py"
        stub = f"{cases}.script({settings}, {original!r}, locals())\n"
        return {**stubs, original: files[f"{name}.py"], f"{name}.py": stub.encode()}
    for path, source in files.items():
        if path.endswith(".py") and name in function_names(source.decode()):
            line = f"\n{name} = {cases}.function({settings}, {name})\n"
            stubs[path] = _after_definition(source.decode(), name, line).encode()
    return stubs


def _after_definition(text: str, name: str, line: str) -> str:
    """A module may go on to call its function, as a file that is its own driver does."""
    lines = text.split("\n")
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef) and node.name == name and node.end_lineno:
            lines[node.end_lineno - 1] += line
    return "\n".join(lines)


def _complete(task: Task, calls: Sequence[RecordedCall]) -> list[RecordedCall]:
    """One case for each handle, with all its calls, and the cases that raise an error."""
    raising = []
    longest: dict[tuple[str, str], RecordedCall] = {}
    for call in calls:
        *_, handle_calls = task.split(call.args)
        if call.ending != "returned":
            raising.append(call)
        elif handle_calls:
            made = case_literal(list(call.args[:-1]))
            longest.pop((made, case_literal(handle_calls[:-1])), None)
            longest[made, case_literal(handle_calls)] = call
    return [*longest.values(), *raising]


def driver_line(name: str, task: Task, args: Sequence[Value], language: Language) -> str:
    """The statements, on one line, with which a driver makes this case."""
    own, typed, handle_calls = task.split(args)
    literal = octave_literal if language == "octave" else python_literal
    statements = []
    if task.typed:
        statements.append(f"{TYPED} = {literal(typed)}")
    if task.script:
        statements += [
            f"{each} = {literal(value)}" for each, value in zip(task.inputs, own, strict=False)
        ]
        statements.append(name if language == "octave" else f'exec(open("{name}.py").read())')
    else:
        call = call_literal(name, own, language)
        statements.append(_assignment(task.outputs, call, language) if handle_calls else call)
    handle = "".join(task.outputs)
    if handle_calls and len(task.outputs) > 1:
        handle = "handle"
        statements.append(_FIRST_HANDLE[language].format(", ".join(task.outputs)))
    statements += [call_literal(handle, call, language) for call in handle_calls]
    return "; ".join(statements)


def _assignment(names: Sequence[str], value: str, language: Language) -> str:
    targets = ", ".join(names)
    if len(names) > 1 and language == "octave":
        targets = f"[{targets}]"
    return f"{targets} = {value}"
