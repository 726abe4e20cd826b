"""What the checker asks of an answer, in either language."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from pyported.assignments import Function
from pyported.results import Note
from pyported.runners import Call, Failure, Language, Outcome


class CallingConvention(Protocol):
    """One way of calling a student's function, with arguments and outputs in Octave's terms."""

    def run(self, calls: Sequence[Call]) -> list[Outcome]: ...

    def call_text(self, call: Call) -> tuple[dict[str, str], str]:
        """The arguments as the function got them, and a line that makes the call again."""

    def output_text(self, call: Call, position: int, value: object) -> str:
        """An output as the student's function would return it."""

    def notes(self) -> list[Note]:
        """What had to be allowed for, to run it."""

    def accept(self) -> None:
        """This convention passed, so later functions must be consistent with it."""


class Answer(Protocol):
    language: Language

    def conventions(
        self, function: Function, lent: Sequence[Function] = ()
    ) -> Iterator[CallingConvention]:
        """Likeliest first, with the reference in the place of the student's ``lent`` functions."""

    def explain(self, failure: Failure) -> tuple[Failure, list[Note]]:
        """The failure in terms of the student's own files, and what else is known about it."""
