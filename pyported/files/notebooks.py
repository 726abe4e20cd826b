"""A notebook's code cells as one Python text."""

import json
import re
import textwrap
from contextlib import suppress

from pyported.files.text import decode_text, with_unix_line_endings

CELL_MARK = "# pyported cell "  # begins each cell of a notebook

_PYLAB = "import numpy as np, matplotlib.pyplot as plt; from numpy import *"
_MAGIC = re.compile(r"^([ \t]*)(?:%[a-z_]+(?!\S)|![^=]|\?).*", re.MULTILINE)


def notebook_code(data: bytes) -> str:
    """The code cells, each after a ``CELL_MARK`` line. Raises ValueError for a damaged notebook."""
    # Importing nbformat would take longer than a whole check.
    try:
        cells = json.loads(data)["cells"]
        return "".join(
            f"{CELL_MARK}{number}\n{_python(''.join(cell['source']))}\n"
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        )
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("it has no cells") from error


def source_text(path: str, data: bytes) -> str:
    """A notebook's code, or the text of any other file. A damaged notebook is read as text."""
    if path.lower().endswith(".ipynb"):
        with suppress(ValueError):
            return notebook_code(data)
    return decode_text(data)


def _python(cell: str) -> str:
    """A cell without its IPython magics and shell commands. Lines keep their numbers."""
    cell = re.sub(r"\A%%.*", "", with_unix_line_endings(cell))
    cell = re.sub(r"(?m)^%pylab.*", _PYLAB, textwrap.dedent(cell))  # as Jupyter runs it
    return _MAGIC.sub(r"\1pass", cell)


def place_in_notebook(code: str, line: int) -> str:
    """Where a line of ``notebook_code`` is in the notebook, such as "cell 3, line 2"."""
    before = code.split("\n")[:line]
    for offset, text in enumerate(reversed(before)):
        if text.startswith(CELL_MARK):
            return f"cell {text.removeprefix(CELL_MARK)}, line {offset}"
    return f"line {line}"
