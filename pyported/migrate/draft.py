"""One translation of a whole folder, and running it in the sandbox."""

import ast
import keyword
from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import accumulate

from pyported.migrate.harness import codec
from pyported.migrate.harness.model import Attempt, Observation, Trial
from pyported.migrate.harness.recorded import Recording
from pyported.migrate.sources import Folder, free_names
from pyported.migrate.tidy import tidy
from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Refusal, Translation, Translator
from pyported.migrate.translate.builtins.plotting.windows import showing, with_figures
from pyported.migrate.verify.observe.octave_figures import Clearing, Site
from pyported.runners import Call, Job, Program, Runner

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
        texts = (self.translations[n].text for n in self.needs(name) if n in self.translations)
        return any("import matplotlib" in text or "axes3d" in text for text in texts)

    def recording(self, label: str, name: str, trial: Trial) -> Recording:
        texts = [arg for arg in trial.args if isinstance(arg, str)]
        data = {path for n in self.needs(name) for path in self._folder.data_for(n, texts)}
        return Recording(label, trial, self.draws(name), sorted(data))

    def attempt(self, runner: Runner, recordings: Sequence[Recording]) -> list[Attempt]:
        program = self._program({path for recording in recordings for path in recording.data})
        calls = [Call((codec.dumps([r.trial, r.draws, r.data]),)) for r in recordings]
        attempts: list[Attempt] = []
        while len(attempts) < len(calls):
            start = len(attempts)
            sizes = accumulate(len(call.args[0]) for call in calls[start:])
            end = start + max(1, sum(size <= _JOB_BYTES for size in sizes))
            seconds = _START_SECONDS + sum(r.trial.seconds for r in recordings[start:end])
            job = Job("entry.py:run", calls[start:end], seconds)
            for outcome in runner.run(program, [job])[0]:
                if not outcome.returned:
                    error = outcome.error.message if outcome.error else "no end in time"
                    attempts.append(Attempt(Observation(error=error)))
                    break  # the process may have died with it
                attempts.append(codec.loads(outcome.values[0]))
        return attempts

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
            shows = (
                name in self._folder.sources and self._folder.is_script(name) and self.draws(name)
            )
            text = self.translations[name].text
            return showing(text) if shows else text
        _, octave = self._folder.originals.get(name, ("", ""))
        quoted = "".join(f"# {line}\n" for line in octave.replace("\0", "").splitlines())
        stop = f"raise NotImplementedError({f'{name}.m has not been translated'!r})"
        if name in self._folder.originals and self._folder.is_script(name):
            return f"{quoted}\n{stop}\n"
        return f"{quoted}\n\ndef {self.modules[name]}(*args):\n    {stop}\n"
