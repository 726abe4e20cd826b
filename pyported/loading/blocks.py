"""A table's text a block at a time, so that the whole of it is never in memory."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TextIO

from pyported.errors import InputError

BLOCK_CHARACTERS = 32_000
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # all that str.strip removes
BLANK = ' ,;|"\x1a' + _SPACES

# A spreadsheet writes an error in the user's language: #DIV/0!, #¡VALOR!, #N/D, #Н/Д, #NV.
# Such a mark must pass for neither a comment nor a column's name.
_CELL_END = r"(?=[\s,;|\"]|$)"
_SPREADSHEET_ERROR = (
    r"#[¡¿]?[\w/.]+[!?]|#[^\W\da-z]+/[^\W\da-z]+|##+(?![ \t]+[^\W\d])"
    r"|#(?:NV|YOK|HIÁNYZIK|NEDOSTUPNÝ|NENÍ_K_DISPOZICI|GETTING_DATA)"
    r"|#[^\W\da-z]{2,}(?=(?:[ \t,;|]+[-+.\d][-+.\deE]*)+[ \t,;|]*$)"  # any other, before numbers
)
MISSING = rf"(?m:{_SPREADSHEET_ERROR}|Err:\d+|(?i:#?n/a|null|none)|[-?]){_CELL_END}"
# A comment starts a line, or follows a space and has words after it. "40 %" is not one,
# and nor is anything in a quoted cell.
_COMMENT = rf"(?=[#%])(?<![^\n \t])(?!{MISSING})[#%](?:(?<![^\n].).*|(?<=[ \t].) *[^\s,;\"].*)"
_QUOTED_OR_COMMENT = re.compile(rf'("[^"\n]*")|{_COMMENT}')
_MOST_LINES_IN_A_CELL = 100


class TextBlock(NamedTuple):
    """Whole lines without their comments, and the number of the first of them."""

    start: int
    text: str

    def lines(self) -> list[str]:
        return self.text.split("\n")

    def filled_lines(self) -> dict[int, str]:
        """By number, the lines that hold more than spaces, separators and quotation marks."""
        numbered = enumerate(self.lines(), self.start)
        return {number: line for number, line in numbered if line.strip(BLANK)}


def read_blocks(stream: TextIO, first_line: int = 1) -> Iterator[TextBlock]:
    """The text from that line on. This rewinds the stream, so use one such iterator at a time."""
    stream.seek(0)
    for _ in range(first_line - 1):
        stream.readline()
    start = first_line
    while text := stream.read(BLOCK_CHARACTERS):
        text += stream.readline()
        for _ in range(_MOST_LINES_IN_A_CELL):
            if '"' not in text or text.count('"') % 2 == 0:
                break
            text += stream.readline()
        if "\0" in text:
            raise InputError("the file is neither text nor in a format that Octave's save writes")
        if "#" in text or "%" in text:
            text = _QUOTED_OR_COMMENT.sub(r"\1", text)
        yield TextBlock(start, text.removesuffix("\n"))
        start += text.count("\n")


class RowLines(Sequence[int]):
    """The line on which each row stands. It takes memory only for the lines that are no rows."""

    def __init__(self) -> None:
        self._rows = 0
        self._rows_before_gaps = array("I")  # an entry for each line that is no row

    def extend(self, lines: Sequence[int]) -> None:
        gaps = self._rows_before_gaps
        if lines[-1] > self._rows + len(gaps) + len(lines):
            for row, line in enumerate(lines, self._rows):
                gaps.extend(row for _ in range(line - 1 - row - len(gaps)))
        self._rows += len(lines)

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, index: Any) -> Any:
        row = range(self._rows)[index]
        if isinstance(row, range):
            return [self[each] for each in row]
        return row + 1 + bisect_right(self._rows_before_gaps, row)
