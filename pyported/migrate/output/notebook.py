"""A script as a Jupyter notebook, with a cell for each ``%%`` section or cell of the original."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

import nbformat
from nbformat import v4

from pyported.migrate.model import MigratedFile
from pyported.migrate.output.warnings import notes, warnings
from pyported.migrate.sources.documents import Prose, markdown_text
from pyported.migrate.sources.folder import CELL_TITLE
from pyported.observe.python.observer import SECTION
from pyported.syntax.starter_markers import has_marker

# Jupyter would close a figure at the end of its cell, but later sections draw on it too.
_KEEP_FIGURES = "%config InlineBackend.close_figures = False"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_CELL = re.compile(rf" {CELL_TITLE}(\d+)")


class _Cell(NamedTuple):
    kind: Literal["code", "markdown"]
    text: str


def notebook_text(item: MigratedFile) -> str:
    """The ``.ipynb`` file of a migrated script. Each section's first comments become Markdown."""
    notebook = v4.new_notebook(metadata={"kernelspec": _KERNEL})  # type: ignore[no-untyped-call]
    for kind, text in _cells(item):
        if text.strip():
            make = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
            cell = make(text.strip("\n"), id=f"cell-{len(notebook.cells) + 1}")  # type: ignore[no-untyped-call]
            notebook.cells.append(cell)
    return f"{nbformat.writes(notebook)}\n"  # type: ignore[no-untyped-call]


def _cells(item: MigratedFile) -> Iterator[_Cell]:
    yield from (_Cell("markdown", f"**{markdown_text(text)}**") for text in warnings(item))
    prose = item.prose or ()
    shown = sum(each.line <= 1 for each in prose)
    yield from _prose_cells(prose[:shown])
    help_text, code = _without_docstring(item.python.removesuffix("plt.show()\n"))
    if help_text:
        title, *rest = re.sub(rf"(?m)^{CELL_TITLE}\d+$", "", help_text).split("\n")
        yield _Cell("markdown", _markdown("" if prose else "#", title, rest))
    if item.redrawn:
        yield _Cell("code", _KEEP_FIGURES)
    for number, section in enumerate(SECTION.split(code)):
        lines = section.split("\n")
        title = lines.pop(0) if number else ""
        if prose and (cell := _CELL.fullmatch(title)):
            yield from _prose_cells(prose[shown : int(cell[1])])
            shown = int(cell[1])
        elif number:
            comments = [line[1:] for line in takewhile(_is_prose, lines)]
            yield _Cell("markdown", _markdown("##", title, comments))
            del lines[: len(comments)]
        redraw = "\nplt.gcf()" if number in item.redrawn else ""
        yield _Cell("code", "\n".join(lines).rstrip() + redraw)
    yield from _prose_cells(prose[shown:])
    yield from (_Cell("markdown", markdown_text(text)) for text in notes(item))


def _prose_cells(prose: Sequence[Prose]) -> list[_Cell]:
    return [_Cell("markdown", each.markdown) for each in prose]


def _without_docstring(code: str) -> tuple[str, str]:
    module = ast.parse(code)
    if help_text := ast.get_docstring(module):
        return help_text, "\n".join(code.split("\n")[module.body[0].end_lineno :])
    return "", code


def _markdown(level: str, title: str, prose: list[str]) -> str:
    heading = markdown_text(title.strip(" =-*#%"))
    text = "\n".join(markdown_text(line.strip()) for line in prose)
    return f"{level} {heading}\n\n{text}".lstrip() if heading else text


def _is_prose(line: str) -> bool:
    return line.startswith("#") and not has_marker(line)
