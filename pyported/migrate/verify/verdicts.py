"""Decide each file's status from the evidence."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from textwrap import shorten

from pyported.migrate.harness.displayed import comparable
from pyported.migrate.harness.judge import comparable_files
from pyported.migrate.model import DRAFT_DRIVER, FileVerdict
from pyported.migrate.sources import Folder
from pyported.migrate.translate.model import UnknownShape
from pyported.migrate.verify.comparer import Comparison
from pyported.migrate.verify.coverage import lines_run, missed_statements
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.inputs.function_inputs import is_function, is_missing_file
from pyported.migrate.verify.notes import file_notes
from pyported.migrate.verify.port import Port, PythonCode
from pyported.migrate.verify.port_results import what_was_not_compared
from pyported.migrate.verify.skeleton import skeleton_reason
from pyported.report.migration import FileNote
from pyported.report.wording import counted
from pyported.values.text import describe, octave_literal

_REMEDY = "give one with --call, a driver with --script, or use -a"
_NOT_REPLAYED = (
    "it cannot be given Octave's random numbers or optima: that needs np.random.rand, randn, "
    "randint or permutation, and scipy.optimize.minimize or pyported's optimizers"
)
_FEWEST_UNTRACED = 2
_LONGEST_GUESS = 150
_LONGEST_ARGUMENT = 2_000


@dataclass(frozen=True)
class Evidence:
    """All that is known about the last draft of a folder."""

    folder: Folder
    draft: PythonCode
    input_set: InputSet
    scripts: Mapping[str, Input]  # each script's one run
    traced: Collection[Input]  # the inputs that the draft was made from
    comparisons: Sequence[Comparison]
    forced: Sequence[Comparison]  # equal runs of edited code, for the lines that no input reaches
    # For a port: the lines of each original that no input ran.
    unreached: Mapping[str, Sequence[int]] = field(default_factory=dict)

    def comparisons_of(self, name: str) -> list[Comparison]:
        return [each for each in self.comparisons if each.input.function == name]


def verdicts(evidence: Evidence) -> dict[str, FileVerdict]:
    """Judge each file by its own evidence, and then by the verdicts of the files that it calls."""
    covered = lines_run(each for each in evidence.comparisons if each.is_equal)
    alone = {name: _of_file(name, evidence, covered) for name in evidence.folder.wanted}
    return {
        name: replace(_with_callees(name, evidence, alone), draft_call=_draft_call(name, evidence))
        for name in alone
    }


def _draft_call(name: str, evidence: Evidence) -> str:
    """The guess that got furthest, if the original accepts none."""
    if not (guess := evidence.input_set[name].finder.rejected):
        return ""
    parameters = evidence.folder.sources[name].tree.functions[0].parameters
    names = [each.name for each in parameters if each.name != "varargin"]
    names += [f"extra{number + 1}" for number in range(len(guess.args) - len(names))]
    names = [each.replace("~", "unused") for each in names]
    values = zip(names, map(octave_literal, guess.args), strict=True)
    lines = [f"%% {name}", f"% With these values: {_one_line(guess.run.error)}"]
    lines += [f"{variable} = {value};" for variable, value in values]
    return "\n".join([*lines, f"{name}({', '.join(names)});", ""])


def _one_line(error: str) -> str:
    return shorten(error, _LONGEST_GUESS)


def _of_file(name: str, evidence: Evidence, covered: Mapping[str, set[int]]) -> FileVerdict:
    folder, draft = evidence.folder, evidence.draft
    if isinstance(draft, Port) and (lack := _what_is_lacking(name, folder, draft)):
        return FileVerdict("unchecked", lack)
    if name in draft.refusals:
        return _of_refusal(name, evidence)
    if refused := [other for other in draft.needs(name) if other in draft.refusals]:
        reason = f"it calls what could not be translated: {', '.join(refused)}"
        return FileVerdict("unchecked", reason)
    own = evidence.comparisons_of(name)
    if any(each.excuse == "not_replayed" for each in own) and not any(c.differs for c in own):
        verdict = FileVerdict("unchecked", _NOT_REPLAYED)
    elif folder.is_script(name):
        verdict = _of_script(evidence.scripts.get(name), own)
    else:
        verdict = _of_function(name, evidence, own)
    is_verified_port = isinstance(draft, Port) and verdict.status == "verified"
    if is_verified_port and (uncompared := what_was_not_compared(name, folder, own)):
        verdict = _unchecked(verdict, but=uncompared)
    forcing: list[FileNote] = []
    if verdict.status == "verified":
        verdict, forcing = _with_coverage(verdict, name, evidence, covered[draft.modules[name]])
    if (unreached := evidence.unreached.get(name)) and verdict.status == "verified":
        line = f"line {unreached[0]} of the original never ran"
        verdict = replace(_unchecked(verdict, but=line), only_lines_missed=True)
    notes = (*_about_inputs(name, evidence), *forcing, *file_notes(name, folder, draft, own))
    return replace(verdict, notes=notes)


def _with_coverage(
    verdict: FileVerdict, name: str, evidence: Evidence, ran: set[int]
) -> tuple[FileVerdict, list[FileNote]]:
    """Every line of the Python must have run. A note names those that had to be forced to."""
    draft = evidence.draft

    def described(statements: Sequence[ast.stmt], what: str) -> str:
        first = draft.texts[name].split("\n")[statements[0].lineno - 1].strip()
        return f"{counted(len(statements), 'line')} {what}, first `{first}`"

    if not (unreached := missed_statements(draft, name, ran)):
        return verdict, []
    forced = lines_run(each for each in evidence.forced if each.input.function == name)
    if missed := missed_statements(draft, name, ran | forced[draft.modules[name]]):
        verdict = _unchecked(verdict, but=described(missed, "never ran"))
        return replace(verdict, only_lines_missed=True), []
    return verdict, [FileNote("forced", described(unreached, "ran only when forced to"))]


def _about_inputs(name: str, evidence: Evidence) -> Iterator[FileNote]:
    if answers := evidence.input_set.guessed_answers(name):
        typed = shorten("; ".join(answers), _LONGEST_GUESS)
        yield FileNote("guessed", f"its answers were guessed: {typed}. Give yours with --answer")
    if setting := evidence.input_set.global_setting(name):
        shown = shorten(re.sub(r"global \w+; ", "", setting), _LONGEST_GUESS)
        yield FileNote("state", f"it was compared with these global variables: {shown}")
    inputs = evidence.input_set[name]
    if inputs.is_costly:
        yield FileNote("costly", "each call takes so long in Octave that it was given few inputs")
    if inputs.is_guessed and inputs.returning:
        call = shorten(_call_text(inputs.returning[0]), _LONGEST_GUESS)
        message = f"nothing calls it, so its inputs were guessed, as in {call}. If it takes others"
        yield FileNote("guessed", f"{message}, show one with --call")


def _what_is_lacking(name: str, folder: Folder, port: Port) -> str:
    if unreadable := folder.unreadable.get(name):
        return f"the original cannot be read: line {unreadable.line}: {unreadable.reason}"
    if port.can_run(name):
        return ""
    return f"the Python has no {'script' if folder.is_script(name) else 'function'} named {name}"


def _of_refusal(name: str, evidence: Evidence) -> FileVerdict:
    refusal = evidence.draft.refusals[name]
    cause = _why_untraced(name, evidence)
    # What a missing file would have held is unknown, so the refusal may blame the wrong thing.
    if is_missing_file(cause):
        return FileVerdict("unchecked", f"not wholly translated, for want of its data: {cause}")
    if cause and isinstance(refusal, UnknownShape):
        return FileVerdict("unchecked", f"not wholly translated, for want of shapes: {cause}")
    place = f"line {refusal.line}: " if refusal.line else ""
    return FileVerdict("refused", f"{place}cannot translate {refusal.construct}", line=refusal.line)


def _why_untraced(name: str, evidence: Evidence) -> str:
    script = evidence.scripts.get(name)
    if script and script.run and script.run.observed.error:
        return f"the original stops in Octave: {script.run.observed.error}"
    if not evidence.folder.is_script(name) and not evidence.input_set[name].returning:
        return _why_not_run(name, evidence)
    refused = [other for other in evidence.folder.callees(name) if other in evidence.draft.refusals]
    return f"it calls {', '.join(refused)}" if refused else ""


def _why_not_run(name: str, evidence: Evidence) -> str:
    inputs = evidence.input_set[name]
    guess = inputs.finder.rejected
    if guess and not is_missing_file(guess.run.error):
        cause = f"no call of it was recorded, and no guess ran ({_one_line(guess.run.error)})"
        return f"{cause}: complete {DRAFT_DRIVER}, or give one with --call"
    if failure := guess.run.error if guess else inputs.failure:
        return f"the original fails in Octave: {failure}"
    return f"no call of it was recorded: {_REMEDY}"


def _of_script(item: Input | None, own: Sequence[Comparison]) -> FileVerdict:
    if not item or not item.run:
        return FileVerdict("unchecked", "it was not run")
    octave = item.run.observed
    if not item.run.ended:
        return FileVerdict("unchecked", f"Octave did not finish it: {octave.error} (see --seconds)")
    if octave.error:
        return FileVerdict("unchecked", f"the original stops in Octave: {octave.error}")
    for each in own:
        if each.differs:
            return FileVerdict("differs", _circumstance(each.input, item) + each.difference)
    comparison = own[0]
    octave = comparison.test.trial.expected
    variables = {name for section in octave.sections for name in section}
    variables &= comparison.test.trial.variables.keys()
    if 2 * len(variables.intersection(comparison.test.trial.left_out)) > len(variables):
        return FileVerdict("unchecked", "most of its variables are decided by rounding errors")
    variables.difference_update(comparison.test.trial.left_out)
    is_printed = bool("".join(octave.printed).strip() or comparable(octave.displayed))
    files = comparable_files(octave)
    if not (variables or octave.marks or is_printed or files):
        return FileVerdict("unchecked", "it sets, prints and plots nothing that can be compared")
    parts = [counted(len(variables), "variable")] if variables else []
    parts += [f"{len(octave.marks)} plotted series"] if octave.marks else []
    parts += [counted(len(files), "written file")] if files else []
    *others, last = [*parts, "its printed text"] if is_printed else parts
    compared = f"{', '.join(others)} and {last}" if others else last
    if uncompared := sorted(octave.files.keys() - files.keys()):
        compared += f" (written, but not compared: {', '.join(uncompared)})"
    return FileVerdict("verified", f"equal to Octave in {compared}", sum(c.is_equal for c in own))


def _circumstance(run: Input, first: Input) -> str:
    """How a run of a script is unlike its first."""
    if run.answers != first.answers:
        return f"with the answers {'; '.join(run.answers)}, "
    return f"with {run.case.edge}, " if run.case.edge else ""


def _of_function(name: str, evidence: Evidence, own: Sequence[Comparison]) -> FileVerdict:
    inputs = evidence.input_set[name]
    equal = sum(each.is_equal for each in own)
    differing = [each for each in own if each.differs]
    if differing:
        shown = simplest(differing)
        edge = f"on an edge case ({shown.input.case.edge}), " if shown.input.case.edge else ""
        return FileVerdict("differs", edge + shown.difference, equal, _call_text(shown.input))
    if not inputs.returning:
        return FileVerdict("unchecked", _why_not_run(name, evidence))
    if not own:
        return FileVerdict("unchecked", _why_not_compared(inputs.returning[0], evidence.draft))
    if reason := skeleton_reason(evidence.folder.sources[name].text, inputs.kept, inputs.graded):
        return FileVerdict("unchecked", reason, equal, is_skeleton=True)
    return _of_agreement(name, evidence, own)


def _why_not_compared(item: Input, draft: PythonCode) -> str:
    """For a function whose inputs are passed by a caller that we wrote."""
    refused = next((name for name in draft.needs(item.entry) if name in draft.refusals), None)
    if refused is None:
        return "its inputs cannot be passed to the Python"
    if refused != item.entry:
        return f"a handle that it is given calls what could not be translated: {refused}"
    return f"to pass it its inputs, pyported cannot translate {draft.refusals[refused].construct}"


def simplest(comparisons: Sequence[Comparison]) -> Comparison:
    """The one whose input is shortest to write. An edge case counts only if all are edge cases."""
    return min(comparisons, key=lambda c: (not c.input.is_ordinary, len(_call_text(c.input))))


def _of_agreement(name: str, evidence: Evidence, own: Sequence[Comparison]) -> FileVerdict:
    """For a function that differs on no input: whether the inputs were enough to show anything."""
    equal = [each.input for each in own if each.is_equal]
    ordinary = [each for each in own if each.input.is_ordinary]
    if 2 * sum(each.excuse == "rounding" for each in ordinary) > len(ordinary):
        reason = "on most inputs its result is decided by rounding errors, or is too near zero"
        return FileVerdict("unchecked", reason, len(equal))
    if any(each.excuse == "too_slow" for each in own):
        reason = "rounding moves its result, and it is too slow to tell if that is why it differs"
        return FileVerdict("unchecked", reason, len(equal))
    reason = f"equal to Octave on {counted(len(equal), 'input')}"
    verdict = FileVerdict("verified", reason, len(equal))
    if any(is_function(value) for each in ordinary for value in each.test.trial.expected.outputs):
        return _unchecked(verdict, but="the function that it returns could not be called")
    definition = evidence.folder.sources[name].tree.functions[0]
    if not definition.parameters:
        if definition.outputs and {*definition.outputs} <= {*own[0].test.trial.left_out}:
            return FileVerdict("unchecked", "its result is decided by rounding errors")
        return verdict
    untraced = [item.origin for item in equal if item not in evidence.traced]
    fresh, edges = untraced.count("fresh"), untraced.count("edge") + untraced.count("attack")
    if not fresh or fresh + edges < _FEWEST_UNTRACED:
        return _unchecked(verdict, but="too few new ones could be made that the original accepts")
    if isinstance(evidence.draft, Port):
        return replace(verdict, reason=f"{reason} ({fresh} fresh, {edges} edge)")
    return replace(verdict, reason=f"{reason} (untraced: {fresh} fresh, {edges} edge)")


def _with_callees(name: str, evidence: Evidence, alone: Mapping[str, FileVerdict]) -> FileVerdict:
    verdict = alone[name]
    callees = (other for other in evidence.draft.needs(name)[1:] if other in alone)
    weak = {other: alone[other] for other in callees if alone[other].status != "verified"}
    if not weak or evidence.draft.refusals.keys() & weak:
        return verdict
    calls = "it calls " + ", ".join(f"{other} ({its.status})" for other, its in weak.items())
    # A script has one input, and that was compared. A function may be given any other.
    stands = evidence.folder.is_script(name) or all(its.only_lines_missed for its in weak.values())
    if verdict.status == "verified" and not stands:
        return _unchecked(verdict, but=calls)
    return replace(verdict, notes=(FileNote("rests_on", calls), *verdict.notes))


def _unchecked(verdict: FileVerdict, but: str) -> FileVerdict:
    return replace(verdict, status="unchecked", reason=f"{verdict.reason}, but {but}")


def _call_text(item: Input) -> str:
    literals = ((octave_literal(arg), arg) for arg in item.case.args)
    shown = (
        text if len(text) <= _LONGEST_ARGUMENT else f"<{describe(arg)}>" for text, arg in literals
    )
    return "; ".join([*map(_call_text, item.earlier), f"{item.function}({', '.join(shown)})"])
