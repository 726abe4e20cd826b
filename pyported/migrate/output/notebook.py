"""A script as a Jupyter notebook, with a cell for each ``%%`` section."""

import re
import textwrap
from itertools import takewhile

import nbformat
from nbformat import v4

from pyported.migrate.harness.lines import SECTION
from pyported.migrate.model import Migrated
from pyported.migrate.output.marks import warnings

# Jupyter would close a figure at the end of its cell, but later sections draw on it too.
_KEEP_FIGURES = "%config InlineBackend.close_figures = False"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook_text(item: Migrated) -> str:
    cells = [("markdown", f"**{_escaped(text)}**") for text in warnings(item)]
    cells += [("code", _KEEP_FIGURES)] if item.redrawn else []
    for number, section in enumerate(SECTION.split(item.python.removesuffix("plt.show()\n"))):
        lines = section.split("\n")
        if number:
            title = lines.pop(0).strip(" =-*#%")
            prose = list(takewhile(_is_prose, lines))
            del lines[: len(prose)]
            paragraphs = textwrap.dedent("\n".join(_escaped(line[1:]) for line in prose))
            cells.append(
                ("markdown", f"## {_escaped(title)}\n\n{paragraphs}" if title else paragraphs)
            )
        if number in item.redrawn:
            lines.append("plt.gcf()")
        cells.append(("code", "\n".join(lines)))
    notebook = v4.new_notebook(metadata={"kernelspec": _KERNEL})  # type: ignore[no-untyped-call]
    for kind, text in cells:
        if text.strip():
            make = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
            cell = make(text.strip("\n"), id=f"cell-{len(notebook.cells) + 1}")  # type: ignore[no-untyped-call]
            notebook.cells.append(cell)
    return f"{nbformat.writes(notebook)}\n"  # type: ignore[no-untyped-call]


def _is_prose(line: str) -> bool:
    return line.startswith("#") and "YOUR CODE HERE" not in line.upper()


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_$\[\]]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")
