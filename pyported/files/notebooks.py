"""Read a Jupyter notebook: its cells, the files that they write, and the Python that they run."""

import json
import posixpath
import re
import shlex
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pyported.files.live_scripts import is_mlx, mlx_code, without_live_markup
from pyported.files.text import decode_text, printable, with_unix_line_endings

CELL_MARK = "# pyported cell "  # begins each cell in a notebook's code

_CELL_MAGIC = re.compile(r"\s*%%(\S+)(.*)\n?")
_RUN_THEIR_BODY = ("time", "capture", "prun", "debug")  # in the notebook's own namespace
_RUN_AS_OCTAVE = ("octave", "matlab")
_WRITE_THEIR_BODY = ("writefile", "file")

_PYLAB = "import numpy, numpy as np, matplotlib.pyplot as plt; from numpy import *"
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)(?: |$)", re.MULTILINE)
_MAY_HOLD_A_MAGIC = re.compile(r"^[ \t]*[%!?]|=[ \t]*[%!]|\?$", re.MULTILINE)
_MAGIC_LINE = re.compile(
    r"(?P<indent>[ \t]*)"
    r"(?:(?P<target>[\w, ]+=[ \t]*)?(?P<command>[%!](?!=)(?:\\\n|.)*)|\?.*|[\w.]+\?+$)",
    re.MULTILINE,
)
_LEXEME = re.compile(
    r"""#.*|\\\n|[][(){}\n]|('''|\"\"\")(?:\\[\s\S]|[^\\])*?(?:\1|\Z)"""
    r"""|(['"])(?:\\[\s\S]|[^\\\n])*?(?:\2|$)""",
    re.MULTILINE,
)


@dataclass(frozen=True)
class NotebookCell:
    number: int  # from 1, among cells of every kind
    is_code: bool
    body: str  # without the line of a cell magic
    magic: str = ""  # "time" in a code cell that starts with %%time
    arguments: str = ""  # the rest of that line
    first_line: int = 1  # the body's, in the cell

    @property
    def runs(self) -> bool:
        """Whether the kernel runs the body as code of its own language."""
        return self.is_code and (not self.magic or self.magic in _RUN_THEIR_BODY)

    @property
    def written_name(self) -> str:
        """The name of the ``.m`` file that a ``%%file`` cell writes. Empty for any other cell."""
        words = _words(self.arguments) if self.magic in _WRITE_THEIR_BODY else []
        return next((posixpath.basename(word) for word in words if word.endswith(".m")), "")


@dataclass(frozen=True)
class Notebook:
    language: str  # the kernel's, in lower case; "python" if the notebook does not say
    version: str  # of that language, or empty
    cells: tuple[NotebookCell, ...]

    def written_files(self) -> dict[str, str]:
        """What its ``%%writefile`` and ``%%file`` cells leave, by path from its own folder."""
        files: dict[str, str] = {}
        for cell in self.cells:
            words = _words(cell.arguments) if cell.magic in _WRITE_THEIR_BODY else []
            if names := [word for word in words if not word.startswith("-")]:
                path = posixpath.normpath(names[0])
                if path.startswith(("/", "..")):
                    path = posixpath.basename(path)
                before = files.get(path, "") if {"-a", "--append"} & set(words) else ""
                files[path] = before + cell.body.removesuffix("\n") + "\n"
        return {path: text for path, text in files.items() if path.strip(".")}

    @property
    def is_octave(self) -> bool:
        return self.language in ("octave", "matlab")

    def octave_code(self) -> str:
        """The cells of Octave or MATLAB code, each after a comment like ``CELL_MARK``."""
        return "".join(text for _, text in self._octave_pieces())

    def octave_cells(self) -> Iterator[tuple[NotebookCell, int]]:
        """Each of those cells, with the line of ``octave_code`` at which its body starts."""
        line = 1
        for cell, text in self._octave_pieces():
            yield cell, line + cell.first_line
            line += text.count("\n")

    def _octave_pieces(self) -> Iterator[tuple[NotebookCell, str]]:
        for cell in self.cells:
            # In MATLAB's kernel, %%Title is a comment.
            is_plain = self.is_octave and cell.magic not in (*_WRITE_THEIR_BODY, "python", "shell")
            if cell.is_code and (is_plain or cell.written_name or cell.magic in _RUN_AS_OCTAVE):
                before = "\n" * cell.first_line
                yield cell, f"%{CELL_MARK[1:]}{cell.number}{before}{cell.body}\n"

    def python_code(self) -> str:
        """The cells that run, as plain Python, each after a ``CELL_MARK`` line."""
        pieces = []
        for cell in () if self.is_octave else self.cells:
            if cell.runs:
                before = "\n" * cell.first_line  # lines keep their numbers
                pieces.append(f"{CELL_MARK}{cell.number}{before}{_python(cell.body)}\n")
        return "".join(pieces)


def read_notebook(data: bytes) -> Notebook:
    """A notebook of format 3 or 4. Raises ValueError for a damaged one."""
    # Importing nbformat would take longer than a whole check.
    try:
        document = json.loads(data)
        if "worksheets" in document:
            cells = [cell for sheet in document["worksheets"] for cell in sheet["cells"]]
        else:
            cells = document["cells"]
        metadata = document.get("metadata") or {}
        kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
        language = kernel.get("language") or info.get("name") or metadata.get("language")
        return Notebook(
            printable(str(language or "python")).lower(),
            printable(str(info.get("version", ""))),
            tuple(_cell(number, cell) for number, cell in enumerate(cells, 1)),
        )
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("it has no cells") from error


def _cell(number: int, cell: dict[str, str | list[str]]) -> NotebookCell:
    source = with_unix_line_endings("".join(cell.get("source") or cell.get("input") or ""))
    source = source.encode(errors="replace").decode()  # JSON can hold half of a character
    is_code = cell["cell_type"] == "code"
    if is_code and (magic := _CELL_MAGIC.match(source)):
        body, first_line = source[magic.end() :], 1 + magic[0].count("\n")
        return NotebookCell(number, True, body, magic[1], magic[2].strip(), first_line)
    return NotebookCell(number, is_code, source)


def source_text(path: str, data: bytes) -> str:
    """The code of a notebook or live script, or the text of any other file or of a damaged one."""
    with suppress(ValueError):
        if path.lower().endswith(".ipynb"):
            notebook = read_notebook(data)
            return notebook.python_code() + notebook.octave_code()
        if is_mlx(path):
            return mlx_code(data)
    return without_live_markup(decode_text(data))


def place_in_notebook(code: str, line: int) -> str:
    """Where a line of a notebook's code is in the notebook, such as "cell 3, line 2"."""
    before = code.split("\n")[:line]
    for offset, text in enumerate(reversed(before)):
        if text.startswith(CELL_MARK[1:], 1):  # Octave's comments start otherwise
            return f"cell {text[len(CELL_MARK) :]}, line {offset}"
    return f"line {line}"


def _python(body: str) -> str:
    """A cell's body without IPython's own syntax. Lines keep their numbers."""
    body = textwrap.dedent(body)
    if _PROMPT.match(body.lstrip("\n")):
        body = _PROMPT.sub("", body)
    if indent := re.match(r"\n*([ \t]+)", body):  # older IPython removes it from each line
        body = re.sub(f"(?m)^{indent[1]}", "", body)
    return "".join(_statements(body)) if _MAY_HOLD_A_MAGIC.search(body) else body


def _statements(body: str) -> Iterator[str]:
    """Each logical line. A ``%`` starts a magic only there, not in brackets or a string."""
    start = 0
    while start < len(body):
        if magic := _MAGIC_LINE.match(body, start):
            python = _line_magic(magic["target"] or "", magic["command"] or "")
            yield magic["indent"] + python + "\n" * (magic[0].count("\n") - python.count("\n"))
            start = magic.end()
            continue
        depth, end = 0, len(body)
        for lexeme in _LEXEME.finditer(body, start):
            depth += (lexeme[0] in "([{") - (lexeme[0] in ")]}")
            if lexeme[0] == "\n" and depth <= 0:
                end = lexeme.end()
                break
        yield body[start:end]
        start = end


def _line_magic(target: str, command: str) -> str:
    """The Python that has a magic's effect on the notebook's names."""
    name, _, rest = command.partition(" ")
    if name in ("%time", "%prun") and rest.strip():
        return target + rest.strip()
    if name == "%pylab":
        return _PYLAB
    if name == "%run":
        for word in _words(rest):
            module = re.sub(r"\.(py|ipynb)$", "", posixpath.normpath(word)).replace("/", ".")
            if re.fullmatch(r"[^\W\d]\w*(\.[^\W\d]\w*)*", module):
                return f"from {module} import *"
    return "pass"


def _words(arguments: str) -> list[str]:
    try:
        return shlex.split(arguments.replace("\\", "/"))
    except ValueError:  # a quote is never closed
        return arguments.split()
