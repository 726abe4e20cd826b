"""The text of a drafted assignment's files."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pyported.assignments.model import FORMAT, Function, Part
from pyported.authoring.definitions import Definition
from pyported.cases.redraw.arguments import TINY
from pyported.cases.vetting import VettedCases
from pyported.values import Handle, Value
from pyported.values.text import case_literal
from pyported.values.walk import leaves

POINTS_PER_PART = 10
SLACK_PER_TOLERANCE = 10
CASES_PER_PART = 14  # at most: the recorded ones, and those that stored_cases draws
SLOWDOWN_ALLOWED = 10  # how many times slower than the solution an answer may be
_STOPPING_TOLERANCE = re.compile(r"tol(erance)?$|^tol", re.IGNORECASE)
_ANY_TOLERANCE = re.compile(r"tol|^eps", re.IGNORECASE)


@dataclass(frozen=True)
class DraftedFunction:
    """One function of a draft: its definition, its cases, and what the instructor is told."""

    definition: Definition
    vetted: VettedCases
    uses: Sequence[str] = ()  # the earlier graded functions that it calls

    @property
    def cases(self) -> list[tuple[Value, ...]]:
        return [*self.vetted.recorded, *self.vetted.fresh]

    @property
    def has_cases(self) -> bool:
        return bool(self.cases)

    @property
    def handles(self) -> list[Handle]:
        return [leaf for args in self.cases for _, leaf in leaves(args) if isinstance(leaf, Handle)]

    @property
    def slack(self) -> float:
        """How far right answers may differ, when each may stop anywhere within its ``tol``."""
        tolerances = [
            value
            for args in self.cases
            for name, value in zip(self.definition.inputs, args, strict=False)
            if _STOPPING_TOLERANCE.search(name) and isinstance(value, float) and 0 < value <= TINY
        ]
        return SLACK_PER_TOLERANCE * max(tolerances, default=0)

    @property
    def cases_file(self) -> str:
        return f"cases/{self.definition.name}.py"

    @property
    def to_do(self) -> str:
        """What the instructor must do before students can be graded on this function, if any."""
        name = self.definition.name
        if not self.has_cases:
            cause = f" ({self.vetted.problem})" if self.vetted.problem else ""
            return f"write {name}_cases in assignment.py{cause}"
        if self.definition.inputs and not self.vetted.fresh:
            return f"add cases to {self.cases_file}: no fresh one behaved like the driver's"
        if self.definition.inputs and len(self.vetted.constant) == self.vetted.nargout:
            return f"add cases to {self.cases_file}: all of these have the same answer"
        return ""

    @property
    def advice(self) -> Iterator[str]:
        for name in filter(_ANY_TOLERANCE.search, self.definition.inputs):
            yield f"The answer depends on how `{name}` is applied: say that in the task."
        if keywords := ", ".join(self.definition.keywords):
            yield f"Keyword-only arguments ({keywords}) keep their defaults in every case."
        for language in ("Octave", "Python"):
            if not all(getattr(handle, language.lower()) for handle in self.handles):
                yield f"For answers in {language}, give each Handle its {language} text."


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def listed(names: Iterable[str]) -> str:
    return f"[{', '.join(map(quoted, names))}]"


def value_imports(text: str) -> list[str]:
    """The imports that the literals in ``text`` need."""
    imports = {"np.": "import numpy as np", "scipy.sparse.": "import scipy.sparse"}
    return [line for use, line in imports.items() if use in text]


def case_text(args: Sequence[Value], edge: str = "", slack: float = 1) -> str:
    arguments = list(map(case_literal, args))
    if edge:
        arguments.append(f"edge={quoted(edge)}")
    if slack != 1:
        arguments.append(f"slack={slack!r}")
    return f"Case({', '.join(arguments)})"


def cases_text(function: DraftedFunction) -> str:
    """The file in cases/ that ``stored_cases`` reads."""

    def table(name: str, cases: Sequence[Sequence[Value]]) -> str:
        return "".join([f"{name} = [\n", *(f"    {case_text(args)},\n" for args in cases), "]\n"])

    body = (
        "# The driver's own calls. Every check uses all of them.\n"
        f"{table('RECORDED', function.vetted.recorded)}\n"
        "# New ones with the same structure. The seed picks some.\n"
        f"{table('FRESH', function.vetted.fresh)}"
    )
    classes = [name for name in ("Case", "Handle", "Row") if f"{name}(" in body]
    head = [
        f'"""Cases for {function.definition.signature}. Add or delete lines freely."""',
        "",
        *value_imports(body),
        f"from pyported.assignments import {', '.join(classes)}",
    ]
    return "\n".join([*head, "", body])


def assignment_text(name: str, functions: Sequence[DraftedFunction], has_helpers: bool) -> str:
    lines = ["assignment = Assignment(", f"    format={FORMAT},", f"    name={quoted(name)},"]
    if has_helpers:
        lines.append('    helpers=["helpers"],  # students get these files')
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
    wanted = f"yield Case({', '.join(definition.inputs)})"
    return [
        f"def {definition.name}_cases(rng):",
        "    # Yield about ten, of several sizes. An argument may be, for example:",
        "    #   rng.uniform(1, 2)   rng.normal(size=(4, 3))   rng.normal(size=4), a column",
        '    #   Row(rng.normal(size=4))   Handle("@(x) x^2 - a", "lambda x: x**2 - a", {"a": 2})',
        f"    raise AssignmentError({quoted(f'replace this line with `{wanted}`')})",
    ]


def _settings(function: DraftedFunction) -> Iterator[str]:
    """The lines between the brackets of its ``Function(...)``."""
    definition, vetted = function.definition, function.vetted
    yield from (f"# {line}" for line in function.advice)
    yield f"{quoted(definition.signature)},"
    if function.has_cases:
        yield f"stored_cases(HERE / {quoted(function.cases_file)}),"
    else:
        yield f"{definition.name}_cases,"
    yield from _parts(function)
    if indices := [name for at, name in enumerate(definition.outputs) if at in vetted.permutations]:
        yield f"indices={listed(indices)},  # Python answers may count these from 0"
    if function.uses:
        yield f"uses={listed(function.uses)},"
    seconds = SLOWDOWN_ALLOWED * CASES_PER_PART * len(definition.outputs) * vetted.seconds_per_call
    if seconds > Function.seconds:
        yield f"seconds={10 * math.ceil(seconds / 10)},"


def _parts(function: DraftedFunction) -> Iterator[str]:
    """A part for each output, unless one never changes: its part would be free points."""
    name, outputs = function.definition.name, function.definition.outputs
    atol = f", atol={function.slack:.3g}" if function.slack > Part.atol else ""
    if len(outputs) == 1 or function.vetted.constant:
        yield f"[Part({quoted(name)}, {POINTS_PER_PART}{atol})],"
        return
    yield "["
    for output in outputs:
        title = quoted(f"{name}: {output}")
        yield f"    Part({title}, {POINTS_PER_PART}, {listed([output])}{atol}),"
        atol = ""  # a later output may be the remaining error, for which 0 would then pass
    yield "],"
