"""Run a draft on the inputs that Octave has run, and compare the two languages on each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.verify.excuses import Excuse, ExcuseFinder
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.port import Port, PythonCode
from pyported.migrate.verify.python_runner import PythonRunner
from pyported.observe.model import PythonRun


@dataclass(frozen=True)
class Comparison:
    """Both languages on one input. They are equal, or differ, or the input has an excuse."""

    input: Input
    test: RecordedTest
    python: PythonRun
    difference: str  # the first one, if any
    near_zero: tuple[str, ...]  # what was unequal, but too near zero to tell
    excuse: Excuse | None

    @property
    def is_equal(self) -> bool:
        return not self.excuse and not self.difference

    @property
    def differs(self) -> bool:
        return not self.excuse and bool(self.difference)


class Comparer:
    """Remembers each comparison, so that a new draft is run only where its code has changed."""

    def __init__(self, python: PythonRunner, excuses: ExcuseFinder) -> None:
        self._python = python
        self._excuses = excuses
        self._known: dict[tuple[Input, str], Comparison] = {}

    def compare(self, draft: PythonCode, inputs: Sequence[Input]) -> list[Comparison]:
        """A comparison for each of the inputs that the draft can run."""
        runnable = [item for item in inputs if draft.can_run(item.entry)]
        code = {entry: _code(draft, entry) for entry in {item.entry for item in runnable}}
        new = [item for item in runnable if (item, code[item.entry]) not in self._known]
        tests = [self._python.test_for(draft, item) for item in new]
        judged = []
        for item, test, run in zip(new, tests, self._python.run(draft, tests), strict=True):
            trial, judgement = self._excuses.judged(item, test.trial, run.observed)
            judged.append((item, replace(test, trial=trial), run, judgement))
        self._excuses.rerun_nudged(
            [item for item, _, run, found in judged if found.difference and not run.observed.error]
        )
        for item, test, run, judgement in judged:
            excuse = self._excuses.find(item, test.trial, run, judgement)
            self._known[item, code[item.entry]] = Comparison(
                item, test, run, judgement.difference, judgement.near_zero, excuse
            )
        return [self._known[item, code[item.entry]] for item in runnable]


def _code(draft: PythonCode, entry: str) -> str:
    """All that a run of ``entry`` depends on."""
    if isinstance(draft, Port):
        texts = [repr(draft.renamed.get(entry))]
        # One of our callers may call any function of the port.
        texts += [draft.texts[entry]] if entry in draft.copies else draft.texts.values()
        conventions = draft.conventions.get(entry), draft.counted_from_zero.get(entry) or None
        return "\n".join([*texts, repr(conventions)])
    texts = [draft.texts[name] for name in draft.needs(entry)]
    return "\n".join([*texts, repr(draft.translations[entry].signature)])
