"""What students get: starter files, helpers, and sample cases with their expected values."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from numpy.random import Generator

from pyported.assignments import Assignment, Case, Function, Mistake, Part, draw_cases
from pyported.assignments.model import FORMAT, Cases
from pyported.assignments.reference import attempt
from pyported.assignments.solutions import helper_files, solution_files
from pyported.authoring import plain_check
from pyported.authoring.case_files import case_source, quoted, value_imports
from pyported.authoring.draft_text import listed
from pyported.authoring.excerpts import Excerpts
from pyported.authoring.samples import form_of, has_one_answer, same_form
from pyported.authoring.starters import solution_language, starter_files
from pyported.check import Checker, Submission
from pyported.check.cases import PartCases
from pyported.check.context import Context
from pyported.errors import AssignmentError, InputError
from pyported.files.output_folder import write_folder
from pyported.files.text import decode_text
from pyported.runners import Language, Runner
from pyported.syntax.python import function_names
from pyported.values import Value
from pyported.values.text import case_literal

FOLDER = "samples"

_README = """\
# {title}

Write your answers in {files}.

{how_to_check}, install pyported and run this here:

    pyported check . -a {folder}

On macOS and Windows, add `--trusted`. Grading uses other cases, so solve the task in general.

| Task | Points | Rules |
|---|---|---|
{rows}
"""
_WITH_PYPORTED = "To check them on sample cases"
_WITHOUT_PYPORTED = """\
To check them on sample cases, run `check_answers` in this folder, in MATLAB or Octave.

For the same check as in grading, with hints"""


def write_handout(
    assignment: Assignment, runner: Runner, output: Path, language: Language | None = None
) -> None:
    """Write the handout, with starter files in ``language`` or else in that of the solutions.

    Raises AssignmentError, and writes nothing, if the handout would give away an answer.
    """
    if assignment.folder.is_relative_to(output.resolve()):
        raise InputError(f"{output} holds the assignment itself: choose another folder")
    files = _handout_files(assignment, runner, language or solution_language(assignment))
    write_folder(output, files, journal="handout")


def _handout_files(assignment: Assignment, runner: Runner, language: Language) -> dict[str, bytes]:
    starters = starter_files(assignment, language)
    helpers = helper_files(assignment)
    seed = _sample_seed(assignment)
    _refuse_leaks(Checker(assignment, runner, seed), starters, helpers)
    context = Context(_with_public_cases(assignment), runner, seed)
    checkers = {}
    if language == "octave":
        cases = map(context.cases, context.assignment.functions)
        checkers[plain_check.FILE_NAME] = plain_check.plain_check(cases, helper_files(assignment))
    readme = _README.format(
        title=assignment.title or assignment.name,
        files=", ".join(f"`{name}`" for name in starters),
        folder=FOLDER,
        how_to_check=_WITHOUT_PYPORTED if checkers else _WITH_PYPORTED,
        rows="\n".join(map(_row, assignment.functions)),
    )
    other_language = ".py" if language == "octave" else ".m"
    return {
        "README.md": readme.encode(),
        **{name: data for name, data in helpers.items() if not name.endswith(other_language)},
        **starters,
        **checkers,
        # The check's own copies, which stay as they are whatever the student edits.
        **{f"{FOLDER}/helpers/{name}": data for name, data in helpers.items()},
        f"{FOLDER}/assignment.py": _assignment_text(context).encode(),
    }


def _row(function: Function) -> str:
    task = f"`{function.signature}`"
    if function.script:
        task = f"The script `{function.name}`"
        if function.inputs:
            task += f", given {', '.join(function.inputs)}"
    if function.script or function.effects:
        task += f", graded on {', '.join(function.outputs)}"
    rules = [f"use `{name}`" for name in function.require]
    rules += [f"no `{name}`" for name in function.forbid]
    return f"| {task} | {sum(part.points for part in function.parts):g} | {', '.join(rules)} |"


def sample_cases(assignment: Assignment, function: Function, part: Part) -> list[Case]:
    """The cases of a part that the handout shows."""
    return _public(draw_cases(function, part, _sample_seed(assignment)))


def _public(drawn: list[Case]) -> list[Case]:
    own = [case for case in drawn if not case.drafted]
    return drawn[:1] if all(case.edge for case in own) else own


def _with_public_cases(assignment: Assignment) -> Assignment:
    """The assignment without the cases that `init` drafted, which only grading uses."""

    def public(cases: Cases, rng: Generator) -> list[Case]:
        return _public(list(cases(rng)))

    functions = [
        replace(
            function,
            cases=partial(public, function.cases),
            parts=[
                replace(part, cases=part.cases and partial(public, part.cases))
                for part in function.parts
            ],
        )
        for function in assignment.functions
    ]
    return replace(assignment, functions=functions)


def _sample_seed(assignment: Assignment) -> int:
    """A seed that reveals neither the assignment's own nor its cases."""
    return int(hashlib.sha256(f"handout {assignment.seed}".encode()).hexdigest()[:12], 16)


def _refuse_leaks(checker: Checker, starters: dict[str, bytes], helpers: dict[str, bytes]) -> None:
    """Raise AssignmentError if a helper holds a graded function, or a starter earns points."""
    assignment = checker.assignment
    place = assignment.folder / "assignment.py"
    solutions = solution_files(assignment)
    for function in assignment.functions:
        for name, data in helpers.items():
            is_copy = data == solutions.get(f"{function.name}.m")
            if is_copy or function.name in _functions_in(name, data):
                raise AssignmentError(
                    f"{place}: the helper {name} holds {function.name}, which students are to "
                    "write: take it out of the helpers"
                )
    for verdict in checker.check(Submission(starters)).parts:
        if verdict.score:
            raise AssignmentError(
                f"{place}: the starter for {verdict.function} already passes {verdict.name!r}: "
                "put all of the answer inside its marked block, or add a case where zero is wrong"
            )


def _functions_in(file: str, data: bytes) -> list[str]:
    if file.endswith(".py"):
        return function_names(decode_text(data), in_remarks=True)
    return [file.removesuffix(".m")] if file.endswith(".m") else []


def _assignment_text(context: Context) -> str:
    assignment = context.assignment
    excerpts = Excerpts(assignment)
    settings = [
        f"format={FORMAT}",
        f"name={quoted(assignment.name)}",
        f"title={quoted(assignment.title)}",
        "solutions=[]",
    ]
    if context.helpers:
        settings.append('helpers=["helpers"]')
    settings.append(f"ignored={listed(assignment.ignored)}")
    if assignment.course:
        settings.append(f"course={assignment.course!r}")
    if assignment.python_helpers:
        settings.append(f"python_helpers={excerpts.expression(assignment.python_helpers)}")
    tables, functions = [], []
    for number, function in enumerate(assignment.functions, 1):
        samples = f"SAMPLES_{number}"
        parts = [_samples(context, cases) for cases in context.cases(function).parts]
        tables.append(f"{samples} = {_block('Samples(', parts, ')')}")
        functions.append(_block("Function(", list(_settings(function, samples, excerpts)), ")"))
    settings.append(_block("functions=[", functions, "]"))
    body = "\n\n\n".join(
        [*excerpts.definitions, *tables, _block("assignment = Assignment(", settings, ")")]
    )
    imports = value_imports(body)
    if "import_module(" in body:
        imports.insert(0, "from importlib import import_module")
    imports.append(
        "from pyported.assignments import Assignment, Case, Function, Handle, Mistake, Part, Row"
    )
    if assignment.course:
        imports.append("from pyported.assignments import Course")
    imports.append("from pyported.authoring import Sample, Samples")
    about = '"""Sample cases and their expected values, for `pyported check`."""'
    return "\n".join([about, "", *imports, "", "", body, ""])


def _block(opening: str, items: Sequence[str], closing: str) -> str:
    lines = (f"    {line}" for item in items for line in f"{item},".split("\n"))
    return "\n".join([opening, *lines, closing])


def _keyed(mistakes: Sequence[Mistake]) -> dict[str, Mistake]:
    """The mistakes by a unique key, since several forms of one mistake may share its id."""
    return {f"{mistake.id} {number}": mistake for number, mistake in enumerate(mistakes, 1)}


def _samples(context: Context, cases: PartCases) -> str:
    function, calls = cases.function, cases.calls
    mistakes = _keyed(function.mistakes).items()
    wrong = {
        key: context.reference.run_mistake(function, mistake, calls) for key, mistake in mistakes
    }
    lines = []
    for number, case in enumerate(cases.drawn):
        starter = attempt(function.starter, calls[number]).values if function.starter else ()
        mistaken = {name: got[number].values for name, got in wrong.items() if got[number].returned}
        outputs: list[Value] = [cases.expected[number], starter, mistaken]
        if has_one_answer(function):
            outputs = [tuple(map(form_of, cases.expected[number]))]
        texts = [case_source(case), *map(case_literal, outputs)]
        lines.append(f"Sample({', '.join(texts)})")
    return _block("[", lines, "]")


def _settings(function: Function, samples: str, excerpts: Excerpts) -> Iterator[str]:
    """The arguments of a ``Function``. ``uses`` is left out, as it needs the solutions."""
    yield quoted(function.signature)
    yield f"{samples}.cases()"
    if has_one_answer(function):
        only_forms = [
            replace(p, name=f"{p.name} (size only)", rule=same_form) for p in function.parts
        ]
        function = replace(function, parts=only_forms, mistakes=(), starter=None)
    parts = enumerate(function.parts)
    yield _block("[", [_part(part, f"{samples}.cases({n})", excerpts) for n, part in parts], "]")
    yield f"solution={samples}.solution"
    yield f"seconds={function.seconds!r}"
    if function.starter:
        yield f"starter={samples}.starter"
    for setting in ("gradient", "script", "typed", "handle_calls", "one_result"):
        if getattr(function, setting):
            yield f"{setting}=True"
    for setting in ("rows", "indices", "effects", "forbid", "require"):
        if names := getattr(function, setting):
            yield f"{setting}={listed(names)}"
    if function.unrolled:
        yield f"unrolled={excerpts.expression(function.unrolled)}"
    if function.mistakes:
        mistakes = [
            f"Mistake({quoted(each.id)}, {quoted(each.hint)}, {samples}.wrong({quoted(key)}))"
            for key, each in _keyed(function.mistakes).items()
        ]
        yield _block("mistakes=[", mistakes, "]")


def _part(part: Part, cases: str, excerpts: Excerpts) -> str:
    if part.rule:
        judged = f"rule={excerpts.expression(part.rule)}"
    else:
        judged = f"rtol={part.rtol!r}, atol={part.atol!r}"
        if part.within:
            judged += f", within={dict(part.within)!r}"
    judged += "".join(f", {each}=True" for each in ("classes", "partial") if getattr(part, each))
    return f"Part({quoted(part.name)}, {part.points!r}, {listed(part.outputs)}, {cases}, {judged})"
