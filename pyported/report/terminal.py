"""A Result as text for the student: safe to hand back, and safe to print."""

from collections.abc import Iterator

from pyported.files.text import printable
from pyported.results import Counterexample, Result, Verdict

STATUS_WORDS = {
    "pass": "pass",
    "fail": "WRONG",
    "error": "ERROR",
    "timeout": "TIMEOUT",
    "missing": "missing",
    "not_attempted": "not attempted",
}


def feedback_text(result: Result) -> str:
    return "".join(f"{line}\n" for line, _ in feedback_lines(result))


def feedback_lines(result: Result) -> Iterator[tuple[str, str | None]]:
    """Each line, with the colour that a terminal may give it."""
    for line, colour in _lines(result):
        yield printable(line), colour


def _lines(result: Result) -> Iterator[tuple[str, str | None]]:
    yield f"{result.assignment}: {result.score:g} of {result.max_score:g} points", None
    yield f"Files: {', '.join(result.files) or 'none that this assignment asks for'}", None
    yield "", None
    width = max(len(part.name) for part in result.parts)
    for part in result.parts:
        points = f"{part.score:g}/{part.max_score:g}"
        colour = {"pass": "green", "missing": "yellow", "not_attempted": "yellow"}
        line = f"  {part.name:{width}}  {points:>7}  {STATUS_WORDS[part.status]}"
        yield line, colour.get(part.status, "red")
    told: set[str] = set()
    for earlier, part in zip((None, *result.parts), result.parts, strict=False):
        if earlier and part.status != "fail" and _gist(earlier) == _gist(part):
            continue
        if details := list(part_details(part, told)):
            place = f"{part.file}, line {part.line}" if part.line else part.file or part.function
            yield "", None
            yield f"{part.name} ({place})", "cyan"
            yield from ((f"  {line}", None) for line in details)
    for note in result.notes:
        yield "", None
        yield f"Note: {note.message}", "yellow"


def _gist(part: Verdict) -> tuple[object, ...]:
    """One crash costs all of a function's parts, and is told once."""
    return part.function, part.status, part.message, part.line, part.mistake, part.notes


def part_details(part: Verdict, told: set[str] | None = None) -> Iterator[str]:
    """Notes already ``told`` are left out."""
    told = set() if told is None else told
    if part.message and part.status != "not_attempted":
        yield part.message
    if part.mistake:
        yield f"Mistake: {part.mistake.message}"
    if part.counterexample:
        yield from _counterexample(part.counterexample)
    for note in part.notes:
        if (key := f"{part.function} {note.message}") not in told:
            told.add(key)
            yield f"Note: {note.message}"


def _counterexample(example: Counterexample) -> Iterator[str]:
    if example.inputs:
        yield "Smallest failing input:"
    yield from (f"  {name} = {value}" for name, value in example.inputs.items())
    yield f"Expected {example.output} = {example.expected}"
    if example.actual:
        yield f"   Yours {example.output} = {example.actual}"
    yield "To see it, paste:"
    yield f"  {example.reproduce}"
