"""Run a draft or a port in the sandbox. ``octave_runner`` runs the original."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from pyported.cases.attacks import as_python_holds
from pyported.migrate import HELPERS
from pyported.migrate.harness import codec
from pyported.migrate.harness.model import Trial
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.sources import Folder, free_names
from pyported.migrate.trace import Source
from pyported.migrate.translate.draft import Draft
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.port import Port, PythonCode, uncompared_variables
from pyported.migrate.verify.state import assigned_globals
from pyported.observe.model import SOLVERS, Observation, PythonRun
from pyported.optimize.catalog import OPTIMIZERS
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.runners.plotting import ALL_DRAWING
from pyported.values.expect import expect_text

_ENTRY = b"""\
import importlib, pathlib
def run(request):
    harness = importlib.import_module("pyported.migrate.harness.run")
    return harness.serve(str(pathlib.Path(__file__).with_name("translated")), request)
"""
_SCIPY_MODULE = re.compile(r"^(?:from|import) (scipy(?:\.\w+)*)", re.MULTILINE | re.ASCII)
_JOB_BYTES = 8_000_000  # what comes back is about as large, and the sandbox limits it
_START_SECONDS = 30  # for loading matplotlib and SciPy
_LEAST_SECONDS = 3  # that a test may take
_SLOWDOWN = 10  # how many times longer than Octave it may take besides
_FIGURE_SECONDS = 0.05
_LONG_SECONDS = 3  # longer work is worth starting more workers for
_CANDIDATE_SECONDS = 0.2  # for an input that Octave has not run


class PythonRunner:
    """Runs translations of ``folder``."""

    def __init__(self, runner: Runner, folder: Folder) -> None:
        self._runner = runner
        self._folder = folder
        self._preload = _slow_imports(folder)
        runner.start("python", self._preload)  # while Octave runs the originals

    def test_for(self, draft: PythonCode, item: Input) -> RecordedTest:
        """How to give the input to the Python, and what Octave did with it."""
        expected, seconds = Observation(), _CANDIDATE_SECONDS
        if item.run:
            expected = item.run.observed
            seconds = int(_LEAST_SECONDS + _SLOWDOWN * item.run.seconds + len(expected.marks) / 10)
        answers = list(item.answers)
        trial = Trial(draft.modules[item.entry], expected, answers=answers, seconds=seconds)
        trial = replace(trial, constants=dict(item.constants))
        if not self._folder.is_script(item.function):
            outputs = self._folder.sources[item.function].tree.functions[0].outputs
            earlier = [self.test_for(draft, each).trial.args for each in item.earlier]
            trial = replace(trial, outputs=list(outputs), earlier=earlier)
            if isinstance(draft, Port):
                trial = replace(trial, globals=assigned_globals(item.function, self._folder))
        if isinstance(draft, Port):
            trial, plots, data = draft.trial(item, trial), draft.draws(item), draft.data(item.entry)
        else:
            trial = _translated_trial(draft, item, trial, self._folder.sources[item.function])
            plots, data = draft.draws(item.entry), []
        if item.origin == "attack" and item.entry == item.function and trial.function:
            parameters = self._folder.sources[item.function].tree.functions[0].parameters
            names = [parameter.name for parameter in parameters]
            trial = replace(trial, args=as_python_holds(item.case, trial.args, names))
        texts = [arg for arg in trial.args if isinstance(arg, str)]
        for name in draft.needs(item.entry):
            data += self._folder.data_for(name, texts)
        label = item.case.edge or item.origin
        return RecordedTest(label, trial, plots, sorted(set(data)), renders=not item.edited)

    def run(self, draft: PythonCode, tests: Sequence[RecordedTest]) -> list[PythonRun]:
        """A run for each test. A test that hangs or ends its process costs only itself."""
        program = self._program(draft, {path for test in tests for path in test.data})
        is_long = sum(map(_likely_seconds, tests)) > _LONG_SECONDS
        count = min(self._runner.lanes, len(tests)) if is_long else 1
        shares = [tests[first::count] for first in range(count)]
        runs = self._runner.map(partial(self._run_share, program), shares)
        return [runs[at % count][at // count] for at in range(len(tests))]

    def _run_share(self, program: Program, tests: Sequence[RecordedTest]) -> list[PythonRun]:
        requests = [
            codec.dumps([test.trial, test.plots, test.data, test.renders]) for test in tests
        ]
        outcomes: list[Outcome] = []
        while (start := len(outcomes)) < len(tests):
            sizes = accumulate(map(len, requests[start:]))
            end = start + max(1, sum(size <= _JOB_BYTES for size in sizes))
            calls = [Call((request,)) for request in requests[start:end]]
            seconds = _START_SECONDS + sum(test.trial.seconds for test in tests[start:end])
            outcomes += self._runner.run_each(program, Job("entry.py:run", calls, seconds))
        return [_python_run(outcome) for outcome in outcomes]

    def _program(self, draft: PythonCode, data: set[str]) -> Program:
        own = {path: self._folder.data[path] for path in data & self._folder.data.keys()}
        if isinstance(draft, Port):
            own |= draft.files
        else:
            own |= {f"{draft.modules[n]}.py": text.encode() for n, text in draft.texts.items()}
            own[f"{HELPERS}.py"] = draft.helpers.encode()
        contents = {f"translated/{path}": text for path, text in own.items()}
        code = b"\n".join(text for path, text in own.items() if path.endswith(".py"))
        imported = sorted(set(_SCIPY_MODULE.findall(code.decode(errors="replace"))))
        preload = (*self._preload, *imported)
        return Program("python", contents | {"entry.py": _ENTRY}, preload=preload)


def _likely_seconds(test: RecordedTest) -> float:
    return max(test.trial.seconds - _LEAST_SECONDS, 0) / _SLOWDOWN + _FIGURE_SECONDS * test.plots


def _slow_imports(folder: Folder) -> tuple[str, ...]:
    """What its Python is likely to need. The worker imports these once, and not for each job."""
    involved = folder.with_callees(folder.wanted) & folder.sources.keys()
    names = set[str]().union(*(free_names(folder.sources[name]) for name in involved))
    modules = ["pyported.migrate.harness.run"]
    if not names.isdisjoint(ALL_DRAWING):
        modules.append("pyported.observe.python.figures")
    if not names.isdisjoint([*SOLVERS, *OPTIMIZERS]):
        modules.append("scipy.optimize")
    return tuple(modules)


def _translated_trial(draft: Draft, item: Input, trial: Trial, source: Source) -> Trial:
    translation = draft.translations[item.entry]
    if signature := translation.signature:
        args, nargout = signature.arguments(item.call.args), item.call.nargout
        trial = replace(trial, nargout=nargout) if signature.takes_nargout else trial
        return replace(trial, function=signature.name, args=args)
    skipped = uncompared_variables(source.tree)
    own = translation.variables.items()
    variables = {name: (python, offset) for name, (python, offset) in own if name not in skipped}
    return replace(trial, variables=variables)


def _python_run(outcome: Outcome) -> PythonRun:
    if not outcome.returned:
        error = outcome.error.message if outcome.error else "no end in time"
        return PythonRun(Observation(error=error))
    run: PythonRun = codec.loads(expect_text(outcome.values[0]))
    return run
