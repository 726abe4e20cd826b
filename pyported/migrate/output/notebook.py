"""A script as a Jupyter notebook, with a cell for each ``%%`` section."""

import ast
import re
from itertools import takewhile

import nbformat
from nbformat import v4

from pyported.migrate.model import MigratedFile
from pyported.migrate.output.warnings import warnings
from pyported.observe.python.observer import SECTION
from pyported.syntax.starter_markers import has_marker

# Jupyter would close a figure at the end of its cell, but later sections draw on it too.
_KEEP_FIGURES = "%config InlineBackend.close_figures = False"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook_text(item: MigratedFile) -> str:
    """The ``.ipynb`` file of a migrated script. Each section's first comments become Markdown."""
    cells = [("markdown", f"**{_escaped(text)}**") for text in warnings(item)]
    code = item.python.removesuffix("plt.show()\n")
    module = ast.parse(code)
    if help_text := ast.get_docstring(module):
        title, *prose = help_text.split("\n")
        cells.append(("markdown", _markdown("#", title, prose)))
        code = "\n".join(code.split("\n")[module.body[0].end_lineno :])
    if item.redrawn:
        cells.append(("code", _KEEP_FIGURES))
    for number, section in enumerate(SECTION.split(code)):
        lines = section.split("\n")
        if number:
            title = lines.pop(0)
            prose = [line[1:] for line in takewhile(_is_prose, lines)]
            cells.append(("markdown", _markdown("##", title, prose)))
            del lines[: len(prose)]
        shown = "\nplt.gcf()" if number in item.redrawn else ""
        cells.append(("code", "\n".join(lines).rstrip() + shown))
    notebook = v4.new_notebook(metadata={"kernelspec": _KERNEL})  # type: ignore[no-untyped-call]
    for kind, text in cells:
        if text.strip():
            make = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
            cell = make(text.strip("\n"), id=f"cell-{len(notebook.cells) + 1}")  # type: ignore[no-untyped-call]
            notebook.cells.append(cell)
    return f"{nbformat.writes(notebook)}\n"  # type: ignore[no-untyped-call]


def _markdown(level: str, title: str, prose: list[str]) -> str:
    heading = _escaped(title.strip(" =-*#%"))
    text = "\n".join(_escaped(line.strip()) for line in prose)
    return f"{level} {heading}\n\n{text}" if heading else text


def _is_prose(line: str) -> bool:
    return line.startswith("#") and not has_marker(line)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_$\[\]]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")
