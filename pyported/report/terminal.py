"""Records as text. A Result's text is safe to hand back to the student, and safe to print."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import click

from pyported.files.text import printable
from pyported.report.wording import shortened
from pyported.results import Counterexample, Result, Verdict, to_json

STATUS_WORDS = {
    "pass": "pass",
    "fail": "WRONG",
    "error": "ERROR",
    "timeout": "TIMEOUT",
    "missing": "missing",
    "not_attempted": "not attempted",
}
_COLOURS = {"pass": "green", "missing": "yellow", "not_attempted": "yellow"}
_LONGEST_PASTE = 1000


class Printed(ABC):
    """A record that ``print`` and a notebook show as its command does."""

    @abstractmethod
    def lines(self) -> Iterator[str]:
        """The text, with a terminal's colour codes."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What the command prints with ``--json``."""

    def __str__(self) -> str:
        return click.unstyle("\n".join(self.lines()))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": "\n".join(self.lines())}  # Jupyter shows the colours


class CheckResult(Result, Printed):
    """What ``check`` returns: a Result that can show itself."""

    @property
    def passed(self) -> bool:
        """Whether every part passes. A part worth no points may be left out."""
        return all(
            part.status == "pass"
            for part in self.parts
            if part.max_score or part.status not in ("missing", "not_attempted")
        )

    def to_json(self) -> dict[str, Any]:
        return dict(to_json(self))

    def lines(self) -> Iterator[str]:
        for line, colour in _lines(self):
            yield click.style(printable(line), fg=colour, reset=bool(colour))


def feedback_text(result: Result) -> str:
    return "".join(f"{printable(line)}\n" for line, _ in _lines(result))


def _lines(result: Result) -> Iterator[tuple[str, str | None]]:
    """Each line, with the colour that a terminal may give it."""
    yield f"{result.assignment}: {result.score:g} of {result.max_score:g} points", None
    yield f"Files: {', '.join(result.files) or 'none that this assignment asks for'}", None
    yield "", None
    width = max(len(part.name) for part in result.parts)
    for part in result.parts:
        points = f"{part.score:g}/{part.max_score:g}"
        line = f"  {part.name:{width}}  {points:>7}  {STATUS_WORDS[part.status]}"
        yield line, _COLOURS.get(part.status, "red")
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
    """Equal for parts that one crash has cost, so that the crash is reported once."""
    return part.function, part.status, part.message, part.line, part.mistake, part.notes


def part_details(part: Verdict, told: set[str] | None = None) -> Iterator[str]:
    """The lines that explain one part. Notes in ``told`` are left out, and new ones added to it."""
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
    yield from (f"  {name} = {shortened(value)}" for name, value in example.inputs.items())
    yield f"Expected {example.output} = {example.expected}"
    if example.actual:
        yield f"   Yours {example.output} = {example.actual}"
    if len(example.reproduce) <= _LONGEST_PASTE:
        yield "To see it, paste:"
        yield f"  {example.reproduce}"
    else:
        yield "The call is too long to show. The result's JSON has it whole, under `reproduce`."
