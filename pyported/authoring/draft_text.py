"""The text of a drafted assignment's files."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pyported.assignments.model import FORMAT, Part
from pyported.authoring.definitions import Definition
from pyported.cases.redraw.arguments import TINY
from pyported.cases.vetting import VettedCases
from pyported.recording.literals import literal
from pyported.values import Handle, Value
from pyported.values.walk import leaves

POINTS_PER_PART = 10
SLACK_PER_TOLERANCE = 10
_STOPPING = re.compile(r"tol(erance)?$|^tol", re.IGNORECASE)
_TOLERANCE = re.compile(r"tol|^eps", re.IGNORECASE)


@dataclass(frozen=True)
class DraftedFunction:
    """One function of the draft."""

    definition: Definition
    vetted: VettedCases
    uses: Sequence[str] = ()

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
            if _STOPPING.search(name) and isinstance(value, float) and 0 < value <= TINY
        ]
        return SLACK_PER_TOLERANCE * max(tolerances, default=0)

    @property
    def cases_file(self) -> str:
        return f"cases/{self.definition.name}.py"

    @property
    def to_do(self) -> str:
        """What the instructor must do before students can be graded on it."""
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
        for name in filter(_TOLERANCE.search, self.definition.inputs):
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


def names_used(text: str, *names: str) -> str:
    return ", ".join(name for name in names if f"{name}(" in text)


def case_text(args: Sequence[Value], edge: str = "") -> str:
    return f"Case({', '.join([*map(literal, args), *([f'edge={quoted(edge)}'] if edge else [])])})"


def cases_text(function: DraftedFunction) -> str:
    def table(name: str, cases: Sequence[Sequence[Value]]) -> str:
        return "".join([f"{name} = [\n", *(f"    {case_text(args)},\n" for args in cases), "]\n"])

    body = (
        "# The driver's own calls. Every check uses all of them.\n"
        f"{table('RECORDED', function.vetted.recorded)}\n"
        "# New ones with the same structure. The seed picks some.\n"
        f"{table('FRESH', function.vetted.fresh)}"
    )
    head = [
        f'"""Cases for {function.definition.signature}. Add or delete lines freely."""',
        "",
        *value_imports(body),
        f"from pyported.assignments import {names_used(body, 'Case', 'Handle', 'Row')}",
    ]
    return "\n".join([*head, "", body])


def assignment_text(name: str, functions: Sequence[DraftedFunction], has_helpers: bool) -> str:
    unwritten = [function for function in functions if not function.has_cases]
    has_stored = len(unwritten) < len(functions)
    lines = [
        '"""Points, parts and cases. Run `pyported validate` on this folder after a change."""',
        "",
    ]
    lines += ["from pathlib import Path", ""] * has_stored
    if unwritten:
        lines += [
            "from pyported.assignments import Assignment, Case, Function, Handle, Part, Row",
            "from pyported.errors import AssignmentError",
        ]
    else:
        lines += ["from pyported.assignments import Assignment, Function, Part"]
    lines += [
        "from pyported.recording import stored_cases",
        "",
        "HERE = Path(__file__).parent",
    ] * has_stored
    for function in unwritten:
        lines += ["", "", *_generator_to_write(function.definition), ""]
    lines += ["", "assignment = Assignment(", f"    format={FORMAT},", f"    name={quoted(name)},"]
    lines += ['    helpers=["helpers"],  # students get these files'] * has_helpers
    lines += ["    functions=["]
    for function in functions:
        lines += [
            "        Function(",
            *(f"            {line}" for line in _settings(function)),
            "        ),",
        ]
    return re.sub("\n{4,}", "\n\n\n", "\n".join([*lines, "    ],", ")", ""]))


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
    name, outputs = function.definition.name, function.definition.outputs
    yield from (f"# {line}" for line in function.advice)
    yield f"{quoted(function.definition.signature)},"
    yield (
        f"stored_cases(HERE / {quoted(function.cases_file)}),"
        if function.has_cases
        else f"{name}_cases,"
    )
    # For the first output only: a later one may be the remaining error, for which 0 would pass.
    slack = f", atol={function.slack:.3g}" if function.slack > Part.atol else ""
    # A part for an output that never changes would be free points.
    if len(outputs) == 1 or function.vetted.constant:
        yield f"[Part({quoted(name)}, {POINTS_PER_PART}{slack})],"
    else:
        yield "["
        for output in outputs:
            graded = listed([output]) + (slack if output == outputs[0] else "")
            yield f"    Part({quoted(f'{name}: {output}')}, {POINTS_PER_PART}, {graded}),"
        yield "],"
    if indices := [
        output for at, output in enumerate(outputs) if at in function.vetted.permutations
    ]:
        yield f"indices={listed(indices)},  # Python answers may count these from 0"
    if function.uses:
        yield f"uses={listed(function.uses)},"
    # Room for an answer ten times slower than the solution, on 14 cases a part.
    seconds = 140 * len(outputs) * function.vetted.seconds_per_call
    if seconds > 5:
        yield f"seconds={10 * math.ceil(seconds / 10)},"
