"""Code that works only in MATLAB, with a package or in another version of Octave."""

import re

from pyported.results import Note, NoteKind
from pyported.runners import Failure
from pyported.syntax.octave import code_tokens

# Given a vector as one of several dimensions, Octave 7 takes its first element; Octave 10 refuses.
SIZE_VECTOR_FILES = {
    f"{name}.m": f"""function result = {name} (varargin)
  for k = find (nargin > 1 & cellfun ("isnumeric", varargin) & cellfun ("numel", varargin) > 1)
    varargin{{k}} = varargin{{k}}(1);
  end
  result = builtin ("{name}", varargin{{:}});
end
""".encode()
    for name in ("ones", "zeros", "true", "false", "NaN", "nan", "Inf", "inf")
}
SIZE_VECTOR_NOTE = Note(
    NoteKind.MODERNISED,
    "Newer Octave rejects a whole size as one dimension, as in ones(size(X), 1), so its first "
    "element was used. Write size(X, 1). This costs nothing.",
)

_MATLAB_ONLY = frozenset(
    """array2table dummyvar fitcsvm fitlm ind2vec logsig maxk mink mse onehotencode
    optimoptions readmatrix readtable string sumsqr table tansig vec2ind""".split()
)
_UNDEFINED = re.compile(r"'(\w+)' undefined")
_PACKAGE = re.compile(r"belongs to the (\w+) package|package (\w+) is not installed")
_REJECTED_OPTION = re.compile(r"""Invalid call to|\bDIM\b|['"]all['"]""")
# The errors that only one of Octave 7 and Octave 10 gives.
_ONE_VERSION = re.compile(
    r"'(?:height|width|normalize|ismembertol|pagetranspose|tensorprod|shift)' undefined|"
    r"var: X must be a floating point"
)


def rejects_size_vector(failure: Failure) -> bool:
    """Whether the code may run once SIZE_VECTOR_FILES stand beside it."""
    return "dimensions must be scalars" in failure.message


def _has_all_option(line: str) -> bool:
    """Whether a call on this line has 'all' as its last argument."""
    code = "".join(token.text for token in code_tokens(line))
    return ",'all')" in code or ',"all")' in code


def portability_notes(failure: Failure, line: str) -> list[Note]:
    """A note if the code may work on another installation. ``line`` is the line that failed."""
    if _ONE_VERSION.match(failure.message):
        return [
            Note(
                NoteKind.NEEDS_VERSION, "Another version of Octave accepts this, but not this one."
            )
        ]
    undefined = _UNDEFINED.match(failure.message)
    name = undefined[1] if undefined else ""
    if package := _PACKAGE.search(failure.message):
        message = (
            f"This needs Octave's {package[1] or package[2]} package, which is not loaded here."
        )
        return [Note(NoteKind.NEEDS_PACKAGE, f"{message} Use core Octave only.")]
    if name in _MATLAB_ONLY or "not yet implemented in Octave" in failure.message:
        message = f"{name or 'This function'} exists in MATLAB, but not in this Octave."
        return [Note(NoteKind.NEEDS_MATLAB, message)]
    if _REJECTED_OPTION.search(failure.message) and _has_all_option(line):
        message = "The 'all' option needs MATLAB or a newer Octave. x(:) works everywhere."
        return [Note(NoteKind.NEEDS_MATLAB, message)]
    return []
