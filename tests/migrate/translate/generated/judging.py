"""Run generated programs in Octave, many in one job, and their translations beside them."""

import contextlib
import io
import re
import warnings
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache

from pyported.migrate.trace import Source
from pyported.migrate.translate import Refusal, Translator
from pyported.runners import Call, Job, Program
from pyported.values.compare import difference
from pyported.values.convert import from_python
from pyported.values.tolerance import Tolerance
from tests.migrate.trace.scripts import trace_calls
from tests.migrate.translate.generated import inputs
from tests.migrate.translate.generated.grammar import LIBRARY

_TOLERANCE = Tolerance(rtol=1e-8, atol=1e-9)
_SCRIPT_DRAWS = ("traced", "other sizes", "equal sizes", "whole numbers")
_RUN_SCRIPT = b"function z = run_script(name)\neval([name, ';']);\nend\n"


@dataclass
class Finding:
    """How one program's translation did. ``counts`` are of its runs, by their ends."""

    seed: int
    octave: str
    python: str = ""
    refusal: str = ""
    counts: Counter = field(default_factory=Counter)
    notes: dict = field(default_factory=dict)  # the first run with each end

    def add(self, end, draw, detail=""):
        self.counts[end] += 1
        self.notes.setdefault(end, f"{draw}: {detail}")


def _values(program):
    """The given variables in each draw."""
    found = {}
    for draw in _SCRIPT_DRAWS if program.is_script else inputs.DRAWS:
        values = inputs.drawn(program.seed, draw, program.is_script)
        if draw == "another type":
            values = inputs.with_another_type(values, program.given, program.seed)
        found[draw] = {name: values[name] for name in program.given}
    return found


def _text(program, values):
    """The program, followed by its own copy of each function that it calls."""
    called = [text for name, text in LIBRARY.items() if re.search(rf"\b{name}\b", program.body)]
    if program.is_script:
        settings = [f"{k} = {inputs.literal(k, value, 'octave')};" for k, value in values.items()]
        parts = ["1;", *called, *settings, program.body]
    else:
        header = f"function z = p{program.seed}({', '.join(program.given)})"
        parts = [header, program.body, "end", *called]
    return "\n".join(parts) + "\n"


def record(runner, programs):
    """The programs' sources, the trace of their first draws, and Octave's outcomes in all."""
    drawn = {program: _values(program) for program in programs}
    sources = [
        Source.parse(f"p{program.seed}.m", _text(program, drawn[program]["traced"]))
        for program in programs
    ]
    files = {source.path: source.text.encode() for source in sources}
    extra = {"run_script.m": _RUN_SCRIPT}
    calls = {}
    for program in programs:
        for number, (draw, values) in enumerate(drawn[program].items()):
            if program.is_script:
                name = f"p{program.seed}" + f"_{number}" * bool(number)
                files[f"{name}.m"] = _text(program, values).encode()
                calls[program.seed, draw] = Call(("run_script", name))
            else:
                args = map(inputs.for_octave, values, values.values())
                calls[program.seed, draw] = Call((f"p{program.seed}", *args))
    job = Job("feval", list(calls.values()), seconds=30)
    [outcomes] = runner.run(Program("octave", files | extra), [job])
    traced = Job("feval", [calls[program.seed, "traced"] for program in programs], seconds=30)
    trace = trace_calls(runner, sources, [traced], extra)
    return sources, trace, dict(zip(calls, outcomes, strict=True))


def judge(programs, sources, trace, outcomes):
    """A finding for each program that Octave ran to its end while it was traced."""
    translator = Translator(sources, trace)
    for program, source in zip(programs, sources, strict=True):
        if not outcomes[program.seed, "traced"].returned:
            continue
        finding = Finding(program.seed, source.text)
        try:
            finding.python = translator.translate(source).text
        except Refusal as refusal:
            finding.refusal = refusal.construct
        else:
            for draw, values in _values(program).items():
                _compare(finding, program, draw, values, outcomes[program.seed, draw])
        yield finding


def _compare(finding, program, draw, values, outcome):
    if draw == "whole numbers" and not program.is_script:
        values = {name: inputs.as_typed_by_hand(value) for name, value in values.items()}
    before = deepcopy(values)
    try:
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            result = _run(program, finding.python, values)
    except Exception as error:
        end = "raises" if outcome.returned else "equal"
        finding.add(
            "outside" if end == "raises" and draw == "another type" else end, draw, repr(error)
        )
        return
    if not outcome.returned:
        finding.add("lenient", draw, f"{outcome.error}, given {values}")
    elif found := _difference(outcome.values[0], result):
        finding.add("wrong", draw, f"{found}, given {values}")
    elif difference(from_python(before), from_python(values)):
        finding.add("wrong", draw, "an argument was changed")
    else:
        finding.add("equal", draw)


def _difference(cell, items):
    """Item by item, as a list that holds one matrix would be taken for an array."""
    pairs = enumerate(zip(cell.flat, items, strict=True), 1)
    found = ((k, difference(want, from_python(got), _TOLERANCE)) for k, (want, got) in pairs)
    return next((f"in {{{k}}} {each}" for k, each in found if each), None)


@lru_cache(maxsize=1)
def _compiled(python):
    return compile(python, "translation", "exec")


def _run(program, python, values):
    namespace = {}
    if not program.is_script:
        exec(_compiled(python), namespace)
        return namespace[f"p{program.seed}"](*values.values())
    for name, value in values.items():
        written = inputs.literal(name, value, "python")
        start = rf"^({name} = (?:np\.array\(|float\()?)(\[.*\]|[^)\n]*)"
        python = re.sub(start, rf"\g<1>{written}", python, count=1, flags=re.MULTILINE)
    exec(python, namespace)
    return namespace["z"]
