"""Test your own ports against their ``.m`` originals, in real Octave."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from pyported.assignments import Case
from pyported.assignments.reference import attempt
from pyported.errors import ArgumentError
from pyported.files.own_files import walk
from pyported.files.text import decode_text
from pyported.files.tree import DATA, MAX_DATA_BYTES
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.syntax import parse
from pyported.values import Value
from pyported.values.compare import difference
from pyported.values.text import octave_literal
from pyported.values.tolerance import Tolerance


def assert_parity(
    port: Callable[..., Value],
    m_file: str | os.PathLike[str],
    cases: Iterable[Case | tuple[Value, ...]],
    *,
    rtol: float = 1e-12,
    atol: float = 1e-14,
    nargout: int | None = None,
    seconds: float = 60,
) -> None:
    """Fail unless ``port(*case)`` gives what the function in ``m_file`` gives, for every case.

    Each case is a tuple of arguments. A 1-D array reaches Octave as a column (``Row`` makes a row)
    and whole numbers as doubles. All the outputs in the file's signature are compared, or the
    first ``nargout``. The file runs unsandboxed, with the others in its folder.
    """
    __tracebackhide__ = True
    path = Path(m_file)
    outputs = _outputs(path)[:nargout]
    calls = [Call(_arguments(case), nargout or len(outputs)) for case in cases]
    if not calls or calls[0].nargout < 1:
        raise ArgumentError(f"{path}: nothing to compare. Give at least one case and one output.")
    with Runner(trusted=True) as runner:
        (originals,) = runner.run(_program(path), [Job(path.stem, calls, seconds)])
    for number, (call, original) in enumerate(zip(calls, originals, strict=True), 1):
        if problem := _problem(original, attempt(port, call), outputs, Tolerance(rtol, atol)):
            arguments = ", ".join(map(octave_literal, call.args))
            raise AssertionError(f"case {number}: {problem}\n{path.stem}({arguments[:2000]})")


def _outputs(path: Path) -> list[str]:
    functions = parse(decode_text(path.read_bytes()), str(path)).functions
    if not functions:
        raise ArgumentError(f"{path} is a script, not a function")
    return list(functions[0].outputs)


def _arguments(case: Case | tuple[Value, ...]) -> tuple[Value, ...]:
    if not isinstance(case, Case | tuple):
        raise ArgumentError("each case must be a tuple of arguments; write one argument as (x,)")
    return case.args if isinstance(case, Case) else case


def _program(path: Path) -> Program:
    files = {
        file.name: file.read_bytes()
        for file in walk(path.parent, depth=1)
        if file.suffix in {".m", *DATA} and file.stat().st_size <= MAX_DATA_BYTES
    }
    return Program("octave", files)


def _problem(original: Outcome, ported: Outcome, names: list[str], tolerance: Tolerance) -> str:
    if not original.returned:
        return f"Octave failed: {original.error.message if original.error else 'out of time'}"
    if ported.error:
        return f"the port raised {ported.error.identifier}: {ported.error.message}"
    if len(ported.values) < len(original.values):
        return f"the port returned {len(ported.values)} of {len(original.values)} outputs"
    for at, expected in enumerate(original.values):
        if found := difference(expected, ported.values[at], tolerance):
            return f"{names[min(at, len(names) - 1)]} differs from Octave's: {found}"
    return ""
