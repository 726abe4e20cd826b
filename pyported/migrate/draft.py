"""One translation of a whole folder, and running it in the sandbox."""

import ast
import copy
import keyword
from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import accumulate
from typing import Self

from pyported.migrate.harness import codec
from pyported.migrate.harness.model import Trial
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.sources import Folder, free_names
from pyported.migrate.tidy import tidy
from pyported.migrate.trace import Source, Trace
from pyported.migrate.trace.figures import Clearing
from pyported.migrate.translate import Refusal, Translation, Translator
from pyported.migrate.translate.builtins.plotting.windows import with_figures
from pyported.observe.model import Observation, PythonRun
from pyported.observe.octave.figures import Site
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.values.expect import expect_text

_ENTRY = b"""\
import importlib, pathlib
def run(request):
    harness = importlib.import_module("pyported_harness.run")
    return harness.serve(str(pathlib.Path(__file__).with_name("translated")), request)
"""
_JOB_BYTES = 8_000_000  # what comes back is about as large, and the sandbox limits it
_START_SECONDS = 30  # for loading matplotlib and SciPy


class Draft:
    def __init__(
        self,
        folder: Folder,
        sources: Mapping[str, Source],
        names: Sequence[str],
        trace: Trace,
        clearings: Mapping[Site, Clearing],
    ) -> None:
        self.translations: dict[str, Translation] = {}
        self.refusals: dict[str, Refusal] = {}
        self._folder = folder
        cleared = {name: with_figures(source, clearings) for name, source in sources.items()}
        translator = Translator(list(cleared.values()), trace)
        for name in names:
            try:
                if broken := folder.unreadable.get(name):
                    raise Refusal(f"what cannot be parsed: {broken.reason}", name, broken.line)
                self.translations[name] = translator.translate(cleared[name])
            except Refusal as refusal:
                self.refusals[name] = refusal
            except Exception as error:  # a fault with one file must not cost the others
                self.refusals[name] = Refusal(
                    f"it, through a fault of pyported's ({error!r})", name
                )
        self.modules = {name: self._module(name) for name in names}
        self._needs = {name: self._imported(name, sources) for name in names}
        texts = tidy({self.modules[name]: self._text(name) for name in names})
        self.texts = {name: texts[self.modules[name]] for name in names}

    def needs(self, name: str) -> list[str]:
        """``name`` and all that its Python imports."""
        found = [name]
        for importer in found:
            found += [other for other in self._needs.get(importer, ()) if other not in found]
        return found

    def draws(self, name: str) -> bool:
        return any(self.translations[n].draws for n in self.needs(name) if n in self.translations)

    def recording(self, label: str, name: str, trial: Trial) -> RecordedTest:
        texts = [arg for arg in trial.args if isinstance(arg, str)]
        data = {path for n in self.needs(name) for path in self._folder.data_for(n, texts)}
        return RecordedTest(label, trial, self.draws(name), sorted(data))

    def run(self, runner: Runner, tests: Sequence[RecordedTest]) -> list[PythonRun]:
        """Run each test's trial in the sandbox. One that ends its process costs only itself."""
        program = self._program({path for test in tests for path in test.data})
        calls = [Call((codec.dumps([test.trial, test.plots, test.data]),)) for test in tests]
        outcomes: list[Outcome] = []
        while (start := len(outcomes)) < len(calls):
            sizes = accumulate(len(expect_text(call.args[0])) for call in calls[start:])
            end = start + max(1, sum(size <= _JOB_BYTES for size in sizes))
            seconds = _START_SECONDS + sum(test.trial.seconds for test in tests[start:end])
            outcomes += runner.run_each(program, Job("entry.py:run", calls[start:end], seconds))
        return [_python_run(outcome) for outcome in outcomes]

    def with_text(self, name: str, text: str) -> Self:
        """A copy in which one file's Python is replaced."""
        changed = copy.copy(self)
        changed.texts = self.texts | {name: text}
        return changed

    def lines_missed(self, name: str, run: set[int]) -> list[str]:
        """The statements of the Python that are on none of the lines ``run``."""
        lines = self.texts[name].split("\n")
        missed = []
        for node in ast.walk(ast.parse(self.texts[name])):
            match node:
                case ast.Global() | ast.Nonlocal() | ast.Pass() | ast.Expr(ast.Constant()):
                    pass
                case ast.stmt() if run.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1)):
                    missed.append(node.lineno)
        return [lines[number - 1].strip() for number in sorted(missed)]

    def _program(self, data: set[str]) -> Program:
        harness = files("pyported.migrate.harness").iterdir()
        contents = {f"pyported_harness/{f.name}": f.read_bytes() for f in harness if f.is_file()}
        contents |= {f"translated/{path}": self._folder.data[path] for path in data}
        contents |= {f"translated/{self.modules[n]}.py": t.encode() for n, t in self.texts.items()}
        return Program("python", contents | {"entry.py": _ENTRY})

    def _module(self, name: str) -> str:
        if name in self.translations:
            return self.translations[name].module
        return f"{name}_" if keyword.iskeyword(name) else name

    def _imported(self, name: str, sources: Mapping[str, Source]) -> list[str]:
        if name not in self.translations:
            return []
        siblings = {path.removesuffix(".m") for path in self.translations[name].siblings}
        return sorted(siblings | (free_names(sources[name]) & self._folder.unreadable.keys()))

    def _text(self, name: str) -> str:
        if name in self.translations:
            return self.translations[name].text
        _, octave = self._folder.originals.get(name, ("", ""))
        quoted = "".join(f"# {line}\n" for line in octave.replace("\0", "").splitlines())
        stop = f"raise NotImplementedError({f'{name}.m has not been translated'!r})"
        if name in self._folder.originals and self._folder.is_script(name):
            return f"{quoted}\n{stop}\n"
        return f"{quoted}\n\ndef {self.modules[name]}(*args):\n    {stop}\n"


def _python_run(outcome: Outcome) -> PythonRun:
    if not outcome.returned:
        error = outcome.error.message if outcome.error else "no end in time"
        return PythonRun(Observation(error=error))
    run: PythonRun = codec.loads(expect_text(outcome.values[0]))
    return run
