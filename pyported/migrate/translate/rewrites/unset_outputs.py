"""Drop the outputs that a function names in its header and nowhere else.

``function res = greet(name)``, which only prints, fails whenever its result is asked for. So it
means the same as ``function greet(name)``.
"""

import re

from pyported.check.starter import has_empty_blocks
from pyported.migrate.sources import Folder, free_names
from pyported.migrate.translate.rewrites.workspace import SEE_ALL_VARIABLES
from pyported.runners.matlab.edits import Edit, edited
from pyported.runners.plotting import ALL_DRAWING
from pyported.syntax import tree

_OUTPUTS = re.compile(r"function\b[^=]*=")
_PRINTING = frozenset({"disp", "display", "fprintf", "printf", "puts"})


def without_unset_outputs(folder: Folder, name: str) -> str:
    """The file's text. A skeleton keeps its outputs, as they tell the student what to set."""
    source = folder.sources[name]
    called = free_names(source)
    runs_script = any(map(folder.is_script, called & folder.homes.keys()))
    if runs_script or SEE_ALL_VARIABLES & called or has_empty_blocks(source.text):
        return source.text
    edits = []
    for function in source.tree.functions:
        kept = _set_outputs(function)
        header = _OUTPUTS.match(source.text, function.span.start)
        if header and kept != function.outputs and (kept or _shows_something(function, folder)):
            receiving = f" [{', '.join(kept)}] =" if kept else ""
            edits.append(Edit(*header.span(), f"function{receiving} "))
    return edited(source.text, edits, " ...\n")


def _set_outputs(function: tree.FunctionDefinition) -> tuple[str, ...]:
    """Its outputs, as far as the last that it mentions."""
    names = {parameter.name for parameter in function.parameters}
    for node in tree.walk(function):
        if isinstance(node, tree.Name):
            names.add(node.id)
        elif isinstance(node, tree.Declaration):
            names.update(variable.name for variable in node.names)
    places = [place for place, name in enumerate(function.outputs, 1) if name in names]
    return function.outputs[: max(places, default=0)]


def _shows_something(function: tree.FunctionDefinition, folder: Folder) -> bool:
    showing = {*_PRINTING, *ALL_DRAWING, *folder.originals}
    return any(
        getattr(node, "prints", False) or (isinstance(node, tree.Name) and node.id in showing)
        for node in tree.walk(function)
    )
