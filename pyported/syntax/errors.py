"""The one error that parsing raises."""

from pyported.errors import InputError


class ParseError(InputError):
    def __init__(self, reason: str, line: int, file: str = "") -> None:
        super().__init__(reason, line, file)
        self.reason = reason
        self.line = line
        self.file = file

    def __str__(self) -> str:
        return f"{self.file}{', ' if self.file else ''}line {self.line}: {self.reason}"
