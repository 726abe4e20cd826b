"""Decide each file's status from the evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from pyported.migrate.draft import Draft
from pyported.migrate.harness.judge import NEAR_ZERO
from pyported.migrate.model import Verdict
from pyported.migrate.sources import Folder, declares_variables
from pyported.migrate.translate.model import Refusal, UnknownShape
from pyported.migrate.verify.comparison import Comparison, lines_run
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.inputs.function_inputs import is_missing_file
from pyported.migrate.verify.skeleton import skeleton_reason
from pyported.report.migration import FileNote
from pyported.values.text import describe, octave_literal

_REMEDY = "give a driver with --script, or use -a"
_FEWEST_FRESH = 2
_LONGEST_ARGUMENT = 2_000


def verdicts(
    folder: Folder,
    draft: Draft,
    input_set: InputSet,
    results: Sequence[Comparison],
    traced: Collection[Input],
    scripts: Mapping[str, Input],
) -> dict[str, Verdict]:
    found = {}
    for name in folder.wanted:
        own = [result for result in results if result.input.function == name]
        if refusal := draft.refusals.get(name):
            found[name] = _of_refusal(
                refusal, _why_untraced(name, folder, draft, input_set, scripts)
            )
            continue
        if refused := [other for other in draft.needs(name) if other in draft.refusals]:
            reason = f"it calls what could not be translated: {', '.join(refused)}"
            found[name] = Verdict("unchecked", reason)
            continue
        missed = draft.lines_missed(name, lines_run(results, draft.modules[name]))
        if folder.is_script(name):
            verdict = _of_script(scripts.get(name), own, missed)
        else:
            verdict = _of_function(name, folder, input_set, own, traced, missed)
        found[name] = replace(verdict, notes=tuple(_notes(name, folder, draft, own)))
    return {name: _resting(name, folder, draft, found) for name in found}


def _of_refusal(refusal: Refusal, why_untraced: str) -> Verdict:
    # What a missing file would have held is unknown, so the refusal may blame the wrong thing.
    if is_missing_file(why_untraced):
        return Verdict("unchecked", f"not translated, for want of its data: {why_untraced}")
    if why_untraced and isinstance(refusal, UnknownShape):
        return Verdict("unchecked", f"not translated, for want of shapes: {why_untraced}")
    place = f"line {refusal.line}: " if refusal.line else ""
    return Verdict("refused", f"{place}cannot translate {refusal.construct}", line=refusal.line)


def _why_untraced(
    name: str, folder: Folder, draft: Draft, input_set: InputSet, scripts: Mapping[str, Input]
) -> str:
    if name in scripts and (run := scripts[name].run) and run.observed.error:
        return f"the original stops in Octave: {run.observed.error}"
    if not folder.is_script(name) and not input_set[name].returning:
        return _why_not_run(name, input_set)
    refused = [other for other in folder.callees(name) if other in draft.refusals]
    return f"it calls {', '.join(refused)}" if refused else ""


def _of_script(item: Input | None, own: Sequence[Comparison], missed: Sequence[str]) -> Verdict:
    if not item or not item.run:
        return Verdict("unchecked", "it was not run")
    octave = item.run.observed
    if not item.run.ended:
        return Verdict("unchecked", f"Octave did not finish it: {octave.error} (see --seconds)")
    if octave.error:
        return Verdict("unchecked", f"the original stops in Octave: {octave.error}")
    [result] = own
    if result.differs:
        return Verdict("differs", result.judgement.difference)
    variables = {name for part in octave.sections for name in part}
    variables &= result.recording.trial.variables.keys()
    compared = f"{_count(len(variables), 'variable')}, {len(octave.marks)} plotted series"
    reason = f"equal to Octave in {compared} and its printed text"
    if missed:
        return _lines_missed(reason, 1, missed)
    return Verdict("verified", reason, inputs=1)


def _of_function(
    name: str,
    folder: Folder,
    input_set: InputSet,
    own: Sequence[Comparison],
    traced: Collection[Input],
    missed: Sequence[str],
) -> Verdict:
    equal = [result.input for result in own if result.finding == "equal"]
    differing = [result for result in own if result.differs]
    if input_set[name].is_guessed and own:
        agreement = f"equal to Octave on {len(equal)} of {len(equal) + len(differing)} such inputs"
        reason = f"no call of it was recorded, so its shapes were guessed ({agreement}): {_REMEDY}"
        return Verdict("unchecked", reason, len(equal))
    if differing:
        worst = min(differing, key=lambda r: (r.input.origin == "edge", len(_call_text(r.input))))
        edge = f"on an edge case ({worst.input.case.edge}), " if worst.input.case.edge else ""
        return Verdict(
            "differs", edge + worst.judgement.difference, len(equal), _call_text(worst.input)
        )
    if not input_set[name].returning:
        return Verdict("unchecked", _why_not_run(name, input_set))
    if not own:
        return Verdict("unchecked", "the function handles that it is given cannot be translated")
    source = folder.sources[name]
    if reason := skeleton_reason(source.text, input_set[name].kept, input_set[name].graded):
        return Verdict("unchecked", reason, len(equal), is_skeleton=True)

    ordinary = [result for result in own if result.input.origin != "edge"]
    if 2 * sum(result.finding == "unstable" for result in ordinary) > len(ordinary):
        reason = "on most inputs its result is decided by rounding errors, or is too near zero"
        return Verdict("unchecked", reason, len(equal))
    reason = f"equal to Octave on {_count(len(equal), 'input')}"
    if source.tree.functions[0].parameters:
        untraced = [item.origin for item in equal if item not in traced]
        fresh, edges = untraced.count("fresh"), untraced.count("edge")
        if not fresh or fresh + edges < _FEWEST_FRESH:
            reason += ", but too few new ones could be made that the original accepts"
            return Verdict("unchecked", reason, len(equal))
        reason += f" (untraced: {fresh} fresh, {edges} edge)"
    if missed:
        return _lines_missed(reason, len(equal), missed)
    return Verdict("verified", reason, len(equal))


def _why_not_run(name: str, input_set: InputSet) -> str:
    if input_set[name].failure:
        return f"the original fails in Octave: {input_set[name].failure}"
    return f"no call of it was recorded: {_REMEDY}"


def _lines_missed(agreement: str, inputs: int, missed: Sequence[str]) -> Verdict:
    lines = f"{_count(len(missed), 'line')} never ran, first `{missed[0]}`"
    return Verdict("unchecked", f"{agreement}, but {lines}", inputs, only_lines_missed=True)


def _resting(
    name: str,
    folder: Folder,
    draft: Draft,
    found: Mapping[str, Verdict],
) -> Verdict:
    """The verdict, in the light of what the file calls."""
    verdict = found[name]
    weak = {n: found[n] for n in draft.needs(name)[1:] if n in found}
    weak = {other: below for other, below in weak.items() if below.status != "verified"}
    if not weak or draft.refusals.keys() & weak:
        return verdict
    listed = ", ".join(f"{other} ({below.status})" for other, below in weak.items())
    # A script has one input, and that was compared. A function may be given any other.
    is_sound = folder.is_script(name) or all(below.only_lines_missed for below in weak.values())
    if verdict.status == "verified" and not is_sound:
        return replace(
            verdict, status="unchecked", reason=f"{verdict.reason}, but it calls {listed}"
        )
    return replace(verdict, notes=(FileNote("rests_on", f"it calls {listed}"), *verdict.notes))


def _notes(
    name: str, folder: Folder, draft: Draft, own: Sequence[Comparison]
) -> Iterator[FileNote]:
    if name in folder.borrowed:
        yield FileNote("borrowed", f"{name}.m was missing, so the assignment's was migrated")
    if not folder.is_script(name) and declares_variables(folder.sources[name]):
        yield FileNote("state", "each input started with its global and persistent variables unset")
    places = defaultdict(list)
    for note in draft.translations[name].notes:
        places[note.kind, note.message].append(str(note.line))
    for (kind, message), lines in places.items():
        yield FileNote(kind, f"line{'s' if lines[1:] else ''} {', '.join(lines)}: {message}")
    expected = [result.recording.trial.expected for result in own]
    if any(seen.searches for seen in expected):
        yield FileNote(
            "optimizer",
            "optimizers were compared at the optimum, and the rest from Octave's answer; "
            "on its own the Python may stop at another point, of no higher cost",
        )
    if any(seen.draws.size for seen in expected):
        yield FileNote(
            "random", "compared with Octave's random draws replayed; on its own it draws others"
        )
    if rejected := [result for result in own if result.finding == "rejected"]:
        edges = ", ".join(dict.fromkeys(result.input.case.edge for result in rejected))
        error = rejected[0].attempt.observed.error.partition(":")[0]
        yield FileNote(
            "edge_case", f"with {edges}, Python raises {error} where Octave goes on with NaN or Inf"
        )
    if broken := next((result for result in own if result.finding == "broken"), None):
        change = broken.judgement.difference
        yield FileNote(
            "edge_case", f"the original breaks down with {broken.input.case.edge}: {change}"
        )
    if unstable := sum(result.finding == "unstable" for result in own):
        yield FileNote(
            "rounding", f"{_count(unstable, 'input')} left out, as rounding decides Octave's answer"
        )
    equal = (result for result in own if result.finding == "equal")
    if near_zero := dict.fromkeys(what for result in equal for what in result.judgement.near_zero):
        yield FileNote(
            "rounding",
            f"unequal, but below {NEAR_ZERO:g} in both languages: {', '.join(near_zero)}",
        )


def _call_text(item: Input) -> str:
    literals = ((octave_literal(arg), arg) for arg in item.case.args)
    shown = (
        text if len(text) <= _LONGEST_ARGUMENT else f"<{describe(arg)}>" for text, arg in literals
    )
    return f"{item.function}({', '.join(shown)})"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
