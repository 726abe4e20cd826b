"""What the checker asks of an answer, in either language."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from pyported.assignments import Function
from pyported.results import Note
from pyported.runners import Call, Failure, Language, Outcome
from pyported.values import Value


class CallingConvention(Protocol):
    """One way of calling a student's function, with arguments and outputs in Octave's terms."""

    def run(self, calls: Sequence[Call]) -> list[Outcome]:
        """Make the calls in the sandbox, and give an outcome for each."""

    def revised(self, text: str) -> "CallingConvention":
        """The same way of calling, with this text in the function's file."""

    def call_text(self, call: Call) -> tuple[dict[str, str], str]:
        """The arguments as the function got them, and a line that makes the call again."""

    def output_text(self, call: Call, position: int, value: Value) -> str:
        """An output as the student's function would return it."""

    def notes(self) -> list[Note]:
        """Notes on older syntax or behaviour that had to be accepted to run the function."""

    def accept(self) -> None:
        """Record that the function passed this way: later functions must count indices alike."""


class Answer(Protocol):
    """One version of a student's files, ready to run."""

    language: Language

    def conventions(
        self, function: Function, lent: Sequence[Function] = ()
    ) -> Iterator[CallingConvention]:
        """The ways to call the function, likeliest first.

        The reference replaces the student's own ``lent`` functions. There are no conventions if it
        has none of them in this language.
        """

    def doubts(self, function: Function) -> list[Note]:
        """For a function that lost points, a note on each thing it touches that we changed."""

    def explain(self, failure: Failure) -> Failure:
        """The failure in terms of the student's own files."""
