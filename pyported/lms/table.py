"""A CSV file in which single cells can be changed while every other byte stays as it is."""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pyported.errors import InputError
from pyported.files.tree import MB

MAX_BYTES = 64 * MB
_SEPARATORS = ",;\t"


@dataclass(frozen=True)
class CsvFile:
    text: str
    encoding: str
    separator: str
    rows: list[list[str]]  # without quotes and surrounding blanks
    starts: list[int]  # where in the text each row begins

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file again, with new values in some rows of one column."""
        pieces, done = [], 0
        for row, value in sorted(values.items()):
            cells = next(_scan(self.text, self.separator, self.starts[row]))
            absent = column + 1 - len(cells)
            start, end = (cells[-1].end("cell"),) * 2 if absent > 0 else cells[column].span("cell")
            if self.text.startswith('"', start) or self.separator in value:
                value = f'"{value}"'
                if absent <= 0 and not self.text.startswith('"', start):
                    start = cells[column].start()  # after a blank, a quotation mark is only text
            pieces += [self.text[done:start], self.separator * absent, value]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self.encoding, "surrogateescape")


def read_table(path: Path) -> CsvFile:
    """Raises InputError unless the file is CSV that can be written back byte for byte."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES // MB} MB for a gradebook")
    data = path.read_bytes()
    # Blackboard's ".xls" is UTF-16 text. Bytes that are not UTF-8 pass through untouched.
    encoding = "utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    text = data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")
    if "\0" in text or text.encode(encoding, "surrogateescape") != data:
        raise InputError(f"{path} is not a CSV file in UTF-8: export the gradebook as CSV")
    unquoted = re.sub(r'"[^"]*"', "", text[:MB]).splitlines()[:10]
    separator = max(_SEPARATORS, key=lambda mark: sum(line.count(mark) for line in unquoted))
    rows, starts = [], []
    for cells in _scan(text, separator, int(text.startswith("\ufeff"))):
        if any(cell["broken"] for cell in cells):
            line = text.count("\n", 0, cells[0].start()) + 1
            raise InputError(f"{path}, line {line}: a quotation mark is not closed")
        rows.append([_value(cell) for cell in cells])
        starts.append(cells[0].start())
    return CsvFile(text, encoding, separator, rows, starts)


def _scan(text: str, separator: str, start: int) -> Iterator[list[re.Match[str]]]:
    """Yield each row's cells, with their places in the text, which the csv module does not give."""
    pattern = re.compile(
        rf' *+(?P<cell>"(?P<quoted>(?:[^"]++|"")*+)" *|(?P<broken>")?[^{separator}\r\n]*)'
        rf"(?:(?P<more>{separator})|\r\n?|\n|\Z)"
    )
    cells = []
    for cell in pattern.finditer(text, start):
        cells.append(cell)
        if not cell["more"]:
            yield cells
            cells = []


def _value(cell: re.Match[str]) -> str:
    return (cell["cell"] if cell["quoted"] is None else cell["quoted"].replace('""', '"')).strip()
