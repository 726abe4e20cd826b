"""Run an instructor's solution, and its mutants, on cases."""

import ast
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice

from pyported.assignments import Function
from pyported.cases import Args, Solved, loops
from pyported.cases.forms import in_form_of, with_arrays
from pyported.cases.literals import Literals, octave_literals, python_literals
from pyported.cases.mutants import Mutant, octave_mutants, python_mutants
from pyported.cases.places import distinct_numbers
from pyported.cases.rounding import Exact, nudged, with_nudged_quotients
from pyported.cases.script_code import code_that_runs
from pyported.files.mentions import without_comment_lines
from pyported.files.text import decode_text
from pyported.observe.octave.observer import raises_on_purpose
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.syntax import parse
from pyported.syntax.octave import code_tokens, main_header

NUDGE = 1e-13
CALLS_PER_BATCH = 100
MAX_HANGS = 2  # in one run; the calls after them count as timeouts
# Time limits count computing alone, and these are far apart, so a busy machine gives the same one.
TIME_LIMITS = (0.5, 2.0, 10.0, 50.0, 250.0, 1250.0, 7200.0)
LOOP_LIMITS = (100, 1000, 10**4, 10**6, 10**9)
SLOWDOWN_ALLOWED = 10  # how many times longer than the solution an answer or a mutant may take


@dataclass(frozen=True)
class Solution:
    """The code in ``file``, one of the program's, that does what ``function`` asks."""

    runner: Runner
    program: Program
    file: str
    function: Function
    overrides: Mapping[str, object] = field(default_factory=dict)  # as for a Job
    seconds: float = TIME_LIMITS[1]  # for each batch of calls

    @cached_property
    def text(self) -> str:
        return decode_text(self.program.files[self.file])

    @cached_property
    def literals(self) -> Literals:
        if self.program.language == "octave":
            return _octave_literals(self.text, self.file)
        module = ast.parse(self.text)
        named = (node for node in module.body if getattr(node, "name", "") == self.function.name)
        return python_literals(next(named, module))

    @cached_property
    def steps(self) -> list[int]:
        """The positions of the arguments that the code uses as the spacing of a grid."""
        names = self.function.inputs
        return [at for at, name in enumerate(names) if name in self.literals.roles.steps]

    def mutants(self, limit: int) -> list[Mutant]:
        """At most ``limit`` mutants, by line. A higher limit gives the same ones, and more."""
        in_printing = bool(self.function.effects)
        if self.program.language == "octave":
            found = octave_mutants(self.file, self.text, in_printing)
        else:
            found = python_mutants(self.text, self.function.name, in_printing)
        random.Random(0).shuffle(found)
        return sorted(islice(filter(self._runs, found), limit), key=lambda mutant: mutant.line)

    def _runs(self, mutant: Mutant) -> bool:
        """Whether the change is to code that grading runs."""
        return not self.function.script or self._script_code != code_that_runs(
            mutant.text, self.function.task, self.program
        )

    @cached_property
    def _script_code(self) -> str:
        return code_that_runs(self.text, self.function.task, self.program)

    def raises_at(self, file: str, line: int) -> bool:
        """Whether this line of one of the program's files is there to raise errors."""
        lines = decode_text(self.program.files.get(file, b"")).split("\n")
        text = "".join(lines[line - 1 : line])
        if self.program.language == "octave":
            return raises_on_purpose(text)
        return not {"raise", "assert"}.isdisjoint(text.split())

    def _job(self, calls: Sequence[Args], seconds: float) -> Job:
        name, nargout = self.function.name, len(self.function.outputs)
        target = name if self.program.language == "octave" else f"{self.file}:{name}"
        job = self.function.job(target, [Call(args, nargout) for args in calls], self.overrides)
        return replace(job, seconds=seconds)

    def run(self, calls: Sequence[Args], program: Program | None = None) -> list[Outcome]:
        """An outcome for each call. One that hangs costs only itself, unless many do."""
        job = self._job(calls, self.seconds)
        got = self.runner.run_each(program or self.program, job, CALLS_PER_BATCH, MAX_HANGS)
        return got + [Outcome(timeout=True)] * (len(calls) - len(got))

    def run_within(self, calls: Sequence[Args], seconds: float) -> list[Outcome] | None:
        """An outcome for each call, or None if together they take longer than this."""
        [outcomes] = self.runner.run(self.program, [self._job(calls, seconds)])
        return None if any(outcome.timeout for outcome in outcomes) else outcomes

    def timed(self, calls: Sequence[Args], least: float = 0) -> tuple[float, list[Outcome]]:
        """The first of ``TIME_LIMITS``, from ``least`` up, that the calls keep; their outcomes."""
        for seconds in TIME_LIMITS:
            if seconds >= least and (outcomes := self.run_within(calls, seconds)) is not None:
                return seconds, outcomes
        return TIME_LIMITS[-1], [Outcome(timeout=True)] * len(calls)

    def run_nudged(self, cases: Sequence[Solved], exact: Exact) -> list[list[Outcome]]:
        """For each case, its outcomes with rounding errors in the arguments and the quotients.

        They go up and down, since a tie, as between two pivots, survives a nudge to its winner.
        """
        runs = [
            self.run([self._nudged(each.case.args, size, exact) for each in cases], program)
            for size, program in self._nudged_programs.items()
        ]
        return [list(outcomes) for outcomes in zip(*runs, strict=True)]

    def _nudged(self, args: Args, size: float, exact: Exact) -> Args:
        # A number that is exactly on a boundary is there on purpose.
        scalars = distinct_numbers(arg for arg in args if getattr(arg, "size", 1) == 1)
        unit = 1 / 1024 if self.steps else 1  # steps of 1/4 reach their end with no rounding error
        spared = [*self.literals.compared, *(number for number in scalars if number % unit == 0)]
        held = nudged(tuple(map(with_arrays, args)), size=size, exact=exact, spared=spared)
        return tuple(map(in_form_of, args, held))

    @cached_property
    def _nudged_programs(self) -> dict[float, Program]:
        return {size: with_nudged_quotients(self.program, size) for size in (NUDGE, -NUDGE)}

    def run_mutants(
        self, mutants: Sequence[Mutant], calls: Sequence[Args]
    ) -> dict[Mutant, list[Outcome]]:
        """Each mutant's outcomes. After a hang, the rest of its calls are timeouts too."""
        if not mutants or not calls:
            return {}
        job = self._job(calls, self.seconds)
        steps = SLOWDOWN_ALLOWED * self._loop_limit(job)
        runs = self._run_versions([mutant.text for mutant in mutants], job, steps)
        return dict(zip(mutants, runs, strict=True))

    def _loop_limit(self, job: Job) -> int:
        """A number of steps that none of the solution's loops exceeds in this job."""
        for steps in LOOP_LIMITS if "while" in self.text else ():
            [outcomes] = self._run_versions([self.text], job, steps)
            if not any(each.error and loops.MESSAGE in each.error.message for each in outcomes):
                return steps
        return LOOP_LIMITS[-1]

    def _run_versions(self, texts: Sequence[str], job: Job, steps: int) -> list[list[Outcome]]:
        """Run the job on each version of the file. They share a process, as a fork is slow."""
        files, jobs, name = dict(self.program.files), [], self.function.name
        for number, text in enumerate(texts):
            limited = loops.with_limited_loops(self.file, text, steps, original=self.text)
            stem = f"mutant{number}__"
            if self.program.language == "octave":
                files[f"{stem}.m"] = _renamed_throughout(limited, name, stem).encode()
                jobs.append(replace(job, function=stem))
            else:
                files[f"{stem}.py"] = limited.encode()
                jobs.append(replace(job, function=f"{stem}.py:{name}"))
        with self.runner.one_author():
            return self.runner.run(replace(self.program, files=files), jobs)


@lru_cache(maxsize=16)  # each changed copy of a Solution asks again
def _octave_literals(text: str, file: str) -> Literals:
    return octave_literals(parse(text, file))


def _renamed_throughout(text: str, old: str, new: str) -> str:
    """A function file under another name, by which it also calls itself. A script is unchanged."""
    word = re.compile(rf"\b{old}\b")
    code = without_comment_lines(text)
    if len(word.findall(code)) == 1 and code.lstrip().startswith("function"):
        return word.sub(new, text)  # only its header has the name, and lexing is slow
    if not main_header(text):
        return text
    for token in reversed(list(code_tokens(text))):
        if token.kind == "NAME" and token.text == old and text[token.start - 1] != ".":
            text = text[: token.start] + new + text[token.start + len(old) :]
    return text
