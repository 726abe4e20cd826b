"""Forms of built-ins that are judged as `migrate` judges them: by what they draw and solve.

The ``.txt`` files here have the syntax of those in ``forms``.
"""

import io
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from pyported.migrate.harness.judge import judge
from pyported.migrate.harness.model import Trial
from pyported.migrate.harness.run import run_trial
from pyported.migrate.trace import Source, trace_jobs
from pyported.migrate.trace.figures import clearings_for
from pyported.migrate.translate import PROBED_ARGUMENTS, Refusal, Translator
from pyported.migrate.translate.builtins.plotting.display_only import without_display_values
from pyported.migrate.translate.builtins.plotting.windows import with_figures
from pyported.migrate.verify.octave_runner import _watched_text
from pyported.observe.octave.observer import OctaveObserver, stand_ins
from pyported.runners import Call, Job
from tests.migrate.translate.forms.catalog import declared_forms

FORMS = declared_forms(Path(__file__).parent)
_SECONDS = 120


@dataclass
class FormOutcome:
    """How the translation of one form fared."""

    form: object
    python: str = ""
    faults: list = field(default_factory=list)
    equal: int = 0  # the draws on which both did the same
    raised: int = 0  # those on which only Python raised an error

    def __str__(self):
        return "\n  ".join([self.form.text, *self.faults]) + f"\n{self.python}"


def compare(runner, forms, draws, folder, render=False, seed=0):
    """An outcome for each form. Only the first of ``draws`` is traced.

    With ``render``, matplotlib must also be able to draw each figure.
    """
    sources = [Source.parse(f"{form.name}.m", form.source) for form in forms]
    calls = [
        Call((form.name, *form.arguments(draw, seed)), len(form.outputs))
        for form in forms
        for draw in draws
    ]
    files = {source.path: _watched_text(source).encode() for source in sources}
    observer = OctaveObserver(runner, files, {source.name: source.text for source in sources})
    runs = observer.observe(Job("feval", calls, _SECONDS), [0] * len(calls))
    traced = [Job("feval", calls[:: len(draws)], _SECONDS)]
    trace = trace_jobs(runner, sources, traced, stand_ins(), probed=PROBED_ARGUMENTS)
    outcomes = []
    for number, (form, source) in enumerate(zip(forms, sources, strict=True)):
        own = dict(zip(draws, runs[number * len(draws) :], strict=False))
        outcomes.append(_outcome(form, source, trace, own, folder, render, seed))
    return outcomes


def _outcome(form, source, trace, runs, folder, render, seed):
    first = next(iter(runs.values()))
    if first.observed.error:
        faults = [f"Octave: {first.observed.error}"] if form.is_declared else []
        return FormOutcome(form, faults=faults)
    source = without_display_values(with_figures(source, clearings_for(first.figures)), ())
    try:
        translation = Translator([source], trace).translate(source)
    except Refusal as refusal:
        return FormOutcome(
            form, faults=[f"refused: {refusal.construct}"] if form.is_declared else []
        )
    outcome = FormOutcome(form, translation.text)
    (folder / f"{form.name}.py").write_text(translation.text, encoding="utf-8")
    for draw, run in runs.items():
        if run.observed.error:
            continue
        args = translation.signature.arguments(form.arguments(draw, seed))
        trial = Trial(form.name, run.observed, form.name, args, form.outputs, seconds=60)
        python = _run(folder, trial, translation.draws, render).observed
        difference = judge(trial, python).difference
        if python.error and not (draw.is_ordinary and form.is_declared):
            outcome.raised += 1
        elif difference:
            outcome.faults.append(f"{draw.numbers} {draw.m}x{draw.n}: {python.error or difference}")
        else:
            outcome.equal += 1
    return outcome


def _run(folder, trial, draws, render):
    if not (draws and render):
        return run_trial(folder, trial, draws, [])
    import matplotlib.pyplot as plt

    from pyported.observe.python.observer import PythonObserver

    load_and_call = PythonObserver.load_and_call

    def then_render(observer, load, args):
        def call(*given):
            returned = load()(*given)
            for number in plt.get_fignums():
                plt.figure(number).savefig(io.BytesIO(), dpi=20)
            return returned

        return load_and_call(observer, lambda: call, args)

    with patch.object(PythonObserver, "load_and_call", then_render):
        return run_trial(folder, trial, draws, [])
