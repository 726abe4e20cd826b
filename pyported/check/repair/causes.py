"""True statements about a failing function that point at why it fails.

They come from the student's own text and own runs, so they hold nothing of the reference.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pyported.check import feedback
from pyported.check.answer import CallingConvention
from pyported.check.cases import PartRun
from pyported.check.python_answer import PythonConvention
from pyported.check.repair import octave_faults
from pyported.check.repair.edits import Code, Fault
from pyported.check.repair.octave_edits import OctaveCode
from pyported.check.repair.python_edits import PythonCode
from pyported.check.repair.python_trials import watched
from pyported.check.scoring import Unexplained

_LONGEST = 300  # characters of a sentence that the sandbox wrote


@dataclass(frozen=True)
class Causes:
    """The causes of one part's failure. ``run`` holds the counterexample that is shown."""

    part: Unexplained
    run: PartRun
    code: Code
    matters: Callable[[int], bool]  # whether the argument at this position affects the result
    is_own_fault: bool  # False if it fails otherwise once the functions that it calls are right

    def sentences(self) -> Iterator[str]:
        """The most telling first. Some may come twice."""
        seen: list[str] = []
        ran: set[int] = set()
        if self.is_own_fault:
            seen, ran = self._on_the_counterexample()
        faults = [each for each in self._faults() if each.words]
        reached = [each for each in faults if not (ran and each.line) or each.line in ran]
        outcome = self.run.outcomes[feedback.smallest_failure(self.run)]
        yield from seen if outcome.error else ()
        yield from (each.words for each in reached if each.is_sure)
        if not (outcome.returned and any(not each.line for each in faults)):
            yield from seen  # or it would say again that nothing is returned
        yield from (each.words for each in faults if each.is_sure and each not in reached)
        yield from self._never_used()
        yield from (each.words for each in faults if not each.is_sure)

    def _faults(self) -> list[Fault]:
        if isinstance(self.code, PythonCode):
            task = self.run.cases.function.task
            must_return = task.outputs and not task.one_result
            return [each for own in self.code.faults for each in own if each.line or must_return]
        assert isinstance(self.code, OctaveCode)
        main, positions = self.code.scopes[0], self.run.cases.positions
        graded = [name for at, name in enumerate(main.outputs) if at in positions]
        return list(octave_faults.faults_in(main, graded))

    def _on_the_counterexample(self) -> tuple[list[str], set[int]]:
        """What happens on it, and the lines that run if those are known."""
        number, convention = feedback.smallest_failure(self.run), self.part.own.convention
        if isinstance(convention, PythonConvention):
            if not self.run.cases.function.task.is_plain or number in self.run.cases.raising:
                return [], set()
            call, outcome = self.run.cases.calls[number], self.run.outcomes[number]
            sentences, ran = watched(convention, self.code, call, outcome)
            return [each for each in sentences if len(each) <= _LONGEST], ran
        return [each for each in [self._in_octave(convention, number)] if each], set()

    def _in_octave(self, convention: CallingConvention, number: int) -> str:
        assert isinstance(self.code, OctaveCode)
        call, outcome = self.run.cases.calls[number], self.run.outcomes[number]
        scopes = self.code.scopes
        if outcome.timeout:
            return octave_faults.why_it_hangs(scopes, convention, call)
        if not outcome.error:
            raises = re.search(r"error|assert|validate|throw|mustBe|chk", self.code.text)
            if number in self.run.cases.raising and not raises:
                return "No line of it raises an error, as the task asks for this input."
            return ""
        failure = self.part.answer.explain(outcome.error)
        if failure.file not in ("", self.part.copy.path) or outcome.cut_short:
            return ""
        inside = [s for s in scopes if s.node.line <= failure.line <= s.node.span.end_line]
        return octave_faults.why_it_stops([scopes[0], *inside][-1], outcome.error, convention, call)

    def _never_used(self) -> Iterator[str]:
        for position, name in self.code.unread.items():
            if not self.run.cases.function.script and self.matters(position):
                yield f"It never uses `{name}`, on which the right result depends."
