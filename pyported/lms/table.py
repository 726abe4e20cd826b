"""A CSV file in which single cells can be changed while every other byte stays as it is."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyported.errors import InputError
from pyported.files.text import guess_encoding
from pyported.files.tree import MB

MAX_BYTES = 64 * MB
_SEPARATORS = ",;\t"
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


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

    def with_rows(self, rows: Iterable[Sequence[str]], quote_all: bool) -> bytes:
        """Another file with the same separator. It is in UTF-8, unless this one is in UTF-16."""
        text = io.StringIO()
        text.write("\ufeff" if self.text.startswith("\ufeff") else "")
        writer = csv.writer(
            text,
            delimiter=self.separator,
            quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
        )
        writer.writerows(rows)
        encoding = self.encoding if self.encoding.startswith("utf-16") else "utf-8"
        return text.getvalue().encode(encoding, errors="replace")


def read_table_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES // MB} MB for a table")
    return path.read_bytes()


def parse_table(data: bytes, path: str | Path) -> CsvFile:
    """Raises InputError, naming ``path``, unless this is CSV that can be written back exactly."""
    # Blackboard's ".xls" is UTF-16 text.
    telling = (line for line in io.BytesIO(data) if not line.isascii())
    encoding = _UTF16.get(data[:2]) or guess_encoding(telling)
    text = data.decode(encoding, "replace" if data[:2] in _UTF16 else "surrogateescape")
    if "\0" in text or text.encode(encoding, "surrogateescape") != data:
        raise InputError(f"{path} is not a CSV file: save or export it as CSV")
    unquoted = re.sub(r'"[^"]*"', "", text[:MB]).splitlines()[:10]
    separator = max(_SEPARATORS, key=lambda mark: _regularity(mark, unquoted))
    rows, starts = [], []
    for cells in _scan(text, separator, int(text.startswith("\ufeff"))):
        if any(cell["broken"] for cell in cells):
            line = text.count("\n", 0, cells[0].start()) + 1
            raise InputError(f"{path}, line {line}: a quotation mark is not closed")
        rows.append([_value(cell) for cell in cells])
        starts.append(cells[0].start())
    return CsvFile(text, encoding, separator, rows, starts)


def _regularity(mark: str, lines: Sequence[str]) -> tuple[int, int]:
    """How many lines hold the mark equally often, and how often. A comment may hold many commas."""
    counts = Counter(line.count(mark) for line in lines if mark in line)
    return max(((lines, count) for count, lines in counts.items()), default=(0, 0))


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
