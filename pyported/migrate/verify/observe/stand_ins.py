"""The files that let Octave's plots, printing, random draws and optimizers be noted."""

from functools import cache
from importlib.resources import files

from pyported.migrate.harness.model import BLOCKS, GRAPHICS_HANDLE, LARGEST_ARRAY
from pyported.migrate.trace import Source
from pyported.migrate.translate.emit.python.comments import is_section, leading_comments
from pyported.migrate.verify.observe.octave_figures import WATCHED
from pyported.syntax import tree

OPTIMIZERS = ("fminunc", "fmincg")

_CONSTANTS = {"BLOCKS": BLOCKS, "GRAPHICS_HANDLE": GRAPHICS_HANDLE, "LARGEST_ARRAY": LARGEST_ARRAY}
_GRAPHICS = """\
function varargout = {0} (varargin)
  varargout = __watch_graphics__ ("{0}", nargout, varargin);
end
"""
_OPTIMIZER = """\
function varargout = __watch_{0}__ (varargin)
  varargout = __watch_search__ ("{0}", nargout, varargin{{:}});
end
"""


@cache
def stand_ins() -> dict[str, bytes]:
    texts = {f"{name}.m": _GRAPHICS.format(name) for name in WATCHED}
    texts |= {f"__watch_{name}__.m": _OPTIMIZER.format(name) for name in OPTIMIZERS}
    for file in files(__package__).joinpath("octave").iterdir():
        texts[file.name] = file.read_text(encoding="utf-8")
        for constant, value in _CONSTANTS.items():
            texts[file.name] = texts[file.name].replace(constant, str(value))
    return {name: text.encode() for name, text in texts.items()}


def watched_text(source: Source) -> str:
    """The source with its optimizers and the ends of its sections noted. No line moves."""
    edits = [
        (node.span.start, node.span.end, f"__watch_{node.id}__")
        for node in tree.walk(source.tree)
        if isinstance(node, tree.Name) and node.id in OPTIMIZERS
    ]
    if source.tree.is_script:
        edits += [
            (node.span.start, node.span.start, "__watch_section__ (); ")
            for node in leading_comments(source.tree.body)[1]  # those become the docstring
            if isinstance(node, tree.Comment) and is_section(node) and not node.trailing
        ]
    text = source.text
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
