"""The text of a drafted assignment's files."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pyported.assignments import Case
from pyported.assignments.model import FORMAT, Function, Part
from pyported.authoring.case_files import cases_path, drafted_path, quoted
from pyported.authoring.definitions import Definition
from pyported.authoring.driver_calls import MAX_SHOWN, shown
from pyported.authoring.kinds import Rules
from pyported.authoring.python_handles import handles_in
from pyported.authoring.search import ChosenCases
from pyported.cases.places import located
from pyported.values import Handle
from pyported.values.tolerance import Tolerance

POINTS_PER_PART = 10
_ANY_TOLERANCE = re.compile(r"tol|^eps", re.IGNORECASE)


@dataclass(frozen=True)
class DraftedFunction:
    """One function of a draft: its definition, its cases, and what the instructor is told."""

    definition: Definition
    chosen: ChosenCases = field(default_factory=ChosenCases)
    problem: str = ""  # why there are no cases
    left_out: Sequence[str] = ()  # sentences on the driver's calls that are no cases
    uses: Sequence[str] = ()  # the earlier graded functions that it calls
    rules: Rules = field(default_factory=Rules)

    @property
    def cases(self) -> list[Case]:
        return [*self.chosen.own, *self.chosen.drafted]

    @property
    def has_cases(self) -> bool:
        return bool(self.cases)

    @property
    def handles(self) -> list[Handle]:
        return [handle for case in self.cases for handle in handles_in(case.args)]

    @property
    def texts(self) -> list[str]:
        """The texts among its cases' arguments. Any of them may name a file."""
        values = (item.value for case in self.cases for item in located(case.args))
        return [value for value in values if isinstance(value, str)]

    @property
    def to_do(self) -> str:
        """What the instructor must do before students can be graded on this function, if any."""
        name, chosen = self.definition.name, self.chosen
        if not self.has_cases:
            cause = f" ({self.problem})" if self.problem else ""
            return f"write {name}_cases in assignment.py{cause}"
        if self.definition.task.case_inputs and len(chosen.constant) == len(chosen.tolerances):
            return f"add calls of {name} to the driver: all of these have the same answer"
        hidden = [case for case in chosen.drafted if not (case.edge or case.raises)]
        if self.definition.task.case_inputs and not hidden:
            return (
                f"add calls of {name} to {drafted_path(self.definition.language)}: no fresh case "
                "behaved like yours, so copying the handout's results would pass"
            )
        return ""

    @property
    def advice(self) -> Iterator[str]:
        if effects := " and ".join(self.definition.kind.effects):
            also = "also " if self.definition.outputs else ""
            yield f"It is {also}graded on its {effects}: say in the task exactly what is wanted."
        if self.chosen.has_classes:
            yield "Its integer results must have their class, such as uint8: say which in the task."
        for name in filter(_ANY_TOLERANCE.search, self.definition.inputs):
            yield f"The answer depends on how `{name}` is applied: say that in the task."
        for name in self.chosen.unvaried if self.chosen.drafted else ():
            yield f"`{name}` is the same in every case: if it may differ, add a call with another."
        if keywords := ", ".join(self.definition.keywords):
            yield f"Keyword-only arguments ({keywords}) keep their defaults in every case."
        for language in ("Octave", "Python"):
            if not all(getattr(handle, language.lower()) for handle in self.handles):
                yield f"Answers in {language} cannot be graded: a handle has no {language} text."
        for args in self.chosen.sensitive[:MAX_SHOWN]:
            call = " ".join(shown(self.definition, args).split())
            yield f"Rounding errors change the result of {call}: other methods may fail it."


def listed(names: Iterable[str]) -> str:
    return f"[{', '.join(map(quoted, names))}]"


def assignment_text(
    name: str, functions: Sequence[DraftedFunction], has_helpers: bool, drivers: Sequence[str]
) -> str:
    lines = ["assignment = Assignment(", f"    format={FORMAT},", f"    name={quoted(name)},"]
    if has_helpers:
        lines.append('    helpers=["helpers"],  # students get these files')
    if drivers:
        lines.append(f"    drivers={listed(drivers)},  # add a call there to add a case")
    lines.append("    functions=[")
    for function in functions:
        settings = (f"            {line}" for line in _settings(function))
        lines += ["        Function(", *settings, "        ),"]
    lines += ["    ],", ")", ""]
    generators = [_generator_to_write(each.definition) for each in functions if not each.has_cases]
    blocks = [_preamble(functions), *generators, lines]
    return ("\n\n\n" if generators else "\n\n").join(map("\n".join, blocks))


def _preamble(functions: Sequence[DraftedFunction]) -> list[str]:
    imports = ["from pyported.assignments import Assignment, Function, Part"]
    if not all(function.has_cases for function in functions):
        imports = [
            "from pyported.assignments import Assignment, Case, Function, Handle, Part, Row",
            "from pyported.errors import AssignmentError",
        ]
    if any(function.has_cases for function in functions):
        imports = ["from pathlib import Path", "", *imports]
        imports += [
            "from pyported.recording import stored_cases",
            "",
            "HERE = Path(__file__).parent",
        ]
    about = "Points, parts and cases. Run `pyported validate` on this folder after a change."
    return [f'"""{about}"""', "", *imports]


def _generator_to_write(definition: Definition) -> list[str]:
    wanted = f"yield Case({', '.join(definition.task.case_inputs)})"
    return [
        f"def {definition.name}_cases(rng):",
        "    # Yield about ten, of several sizes. An argument may be, for example:",
        "    #   rng.uniform(1, 2)   rng.normal(size=(4, 3))   rng.normal(size=4), a column",
        '    #   Row(rng.normal(size=4))   Handle("@(x) x^2 - a", "lambda x: x**2 - a", {"a": 2})',
        f"    raise AssignmentError({quoted(f'replace this line with `{wanted}`')})",
    ]


def _settings(function: DraftedFunction) -> Iterator[str]:
    """The lines between the brackets of its ``Function(...)``."""
    definition, chosen = function.definition, function.chosen
    yield from (f"# {line}" for line in function.advice)
    yield f"{quoted(definition.signature)},"
    if function.has_cases:
        yield f"stored_cases(HERE / {quoted(cases_path(definition.name))}),"
    else:
        yield f"{definition.name}_cases,"
    yield from _parts(function)
    for name, value in (definition.settings | vars(function.rules)).items():
        if value:
            yield f"{name}={True if value is True else listed(value)},"
    if chosen.indices:
        yield f"indices={listed(chosen.indices)},  # Python answers may count these from 0"
    if function.uses:
        yield f"uses={listed(function.uses)},"
    if chosen.seconds > Function.seconds:
        yield f"seconds={chosen.seconds:g},"


def _parts(function: DraftedFunction) -> Iterator[str]:
    """A part for each output, unless one never changes: its part would be free points."""
    name, outputs, chosen = (
        function.definition.name,
        function.definition.graded_outputs,
        function.chosen,
    )
    allowed = chosen.tolerances or [Tolerance(Part.rtol, Part.atol)] * len(outputs)
    if len(outputs) == 1 or chosen.constant:
        varying = [each for at, each in enumerate(allowed) if at not in chosen.constant] or allowed
        widest = Tolerance(max(each.rtol for each in varying), max(each.atol for each in varying))
        yield f"[Part({quoted(name)}, {POINTS_PER_PART}{_judging(widest, chosen, True)})],"
        return
    yield "["
    for output, tolerance in zip(outputs, allowed, strict=True):
        settings = listed([output]) + _judging(tolerance, chosen, output == outputs[0])
        yield f"    Part({quoted(f'{name}: {output}')}, {POINTS_PER_PART}, {settings}),"
    yield "],"


def _judging(tolerance: Tolerance, chosen: ChosenCases, has_first_output: bool) -> str:
    """The settings of a Part that differ from the defaults, each after a comma."""
    changed = [name for name in ("rtol", "atol") if getattr(tolerance, name) != getattr(Part, name)]
    settings = "".join(f", {name}={getattr(tolerance, name):.3g}" for name in changed)
    if has_first_output and chosen.within:
        settings += f", within={json.dumps(chosen.within)}"
    return settings + (", classes=True" if chosen.has_classes else "")
