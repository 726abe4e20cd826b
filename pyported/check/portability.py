"""Code that works only in MATLAB, with a package or in another version of Octave."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from pyported.check.matlab_names import MATLAB_ONLY, may_be_matlab_function
from pyported.check.octave_source import OctaveSource
from pyported.results import Note, NoteKind
from pyported.runners import Failure
from pyported.runners.matlab.library import NEEDS_MATLAB
from pyported.runners.matlab.readings import may_be_matlab
from pyported.runners.model import UNDEFINED
from pyported.runners.octave_packages import package_advice
from pyported.syntax.calls import possible_calls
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

SLOW_LAYER_NOTE = Note(
    NoteKind.NEEDS_MATLAB,
    "It ran out of time, and MATLAB's strings and options are slow in Octave.",
)

_LIKENESS = 0.8
_COMPLAINER = re.compile(r"Invalid call to (\w+)|(\w+): ")
_TOO_MANY = re.compile(r"called with too many (?:inputs|outputs)")
_NOT_IMPLEMENTED = re.compile(r"not (?:yet )?implemented")
_OPTION = re.compile(r"""['"]([A-Za-z][\w-]{2,})['"]""")
# How Octave's functions refuse our string class.
_REFUSED_STRING = re.compile(
    r"wrong type (?:argument )?'(?:class|object)'|must be (?:a )?(?:string|char|cell)|key type"
    r"|not defined for class|because the structure array is empty"
)
# Text that is given to these is data, and not an option.
_NO_OPTIONS = frozenset(
    """assert disp error find fopen fprintf horzcat isequal isfield ismember load sprintf strcat
    strcmp strcmpi strfind strjoin strrep struct vertcat""".split()
)


def rejects_size_vector(failure: Failure) -> bool:
    """Whether the code may run once SIZE_VECTOR_FILES stand beside it."""
    return "dimensions must be scalars" in failure.message


def portability_note(
    failure: Failure, source: OctaveSource, own: Collection[str], has_strings: bool
) -> Note | None:
    """A note, which names the call, if the failure may not happen where the student ran the code.

    ``source`` is the file that failed, and ``own`` names the functions of the answer and the
    variables of the task.
    """
    message = failure.message
    undefined = UNDEFINED.match(message)
    if undefined and _is_own_variable(undefined[1], source, failure.line):
        return None
    if advice := package_advice(message, source.statement_at(failure.line)):
        return Note(NoteKind.NEEDS_PACKAGE, advice)
    if undefined and (undefined[1] in MATLAB_ONLY or "not yet implemented in Octave" in message):
        return _missing(undefined[1])
    if undefined and _is_unknown_function(undefined[1], source, failure.line, own):
        unknown = f"{undefined[1]} is not in this Octave or in the answer, but MATLAB may have it."
        return Note(NoteKind.NEEDS_MATLAB, unknown)
    if failure.identifier == NEEDS_MATLAB:
        return Note(NoteKind.NEEDS_MATLAB, f"{message}, so it could not be checked here.")
    if source.names({"classdef"}):
        return Note(NoteKind.NEEDS_MATLAB, "Octave supports only a part of classdef.")
    if has_strings and _REFUSED_STRING.search(message):
        return Note(NoteKind.NEEDS_MATLAB, f"MATLAB may accept a string here: {message}")
    if call := _refused_call(failure, source, own):
        return Note(NoteKind.NEEDS_MATLAB, f"MATLAB may accept {call}, which Octave does not.")
    return None


def caught_notes(sources: Collection[OctaveSource], own: Collection[str]) -> list[Note]:
    """A note on each function that Octave lacks, where a ``try`` may have hidden the error."""
    if not any(source.names({"try"}) for source in sources):
        return []
    called = {name for source in sources for name in source.results_used(MATLAB_ONLY - set(own))}
    return [_missing(name) for name in sorted(called)]


def silent_difference_notes(sources: Collection[OctaveSource], own: Collection[str]) -> list[Note]:
    """A note on each thing that the code uses and that may go wrong here without an error."""
    messages = []
    if "datetime" not in own and any(source.results_used({"datetime"}) for source in sources):
        messages.append("Only a part of MATLAB's datetime can be run here.")
    for source in sources:
        if "MATLAB:" in source.text and source.names({"identifier"}):
            messages += (
                f"It looks for the error {text}, to which Octave gives another identifier."
                for text in source.quoted
                if text.startswith("MATLAB:")
            )
    return [Note(NoteKind.NEEDS_MATLAB, message) for message in messages]


def _is_own_variable(name: str, source: OctaveSource, line: int) -> bool:
    """Whether an undefined name is a variable that is used too early, or a misspelling of one."""
    is_called = re.search(rf"\b{name} *\(", source.statement_at(line))
    is_alike = not is_called and get_close_matches(name, source.variables, 1, _LIKENESS)
    return name in source.variables or bool(is_alike)


def _is_unknown_function(name: str, source: OctaveSource, line: int, own: Collection[str]) -> bool:
    """Whether code that MATLAB could run calls an undefined name which is no misspelling."""
    statement = source.statement_at(line)
    # A lone colon or an `end` is a subscript, so the name was meant for a variable.
    is_indexed = re.search(rf"\b{name} *\((?:[^()]*,)? *(?:: *[,)]|(?:\w+ *: *)?end\b)", statement)
    if is_indexed or name not in possible_calls(statement) or not may_be_matlab(source.text):
        return False
    return may_be_matlab_function(name, {*own, *source.variables})


def _missing(name: str) -> Note:
    return Note(NoteKind.NEEDS_MATLAB, f"{name} exists in MATLAB, but not in this Octave.")


def _refused_call(failure: Failure, source: OctaveSource, own: Collection[str]) -> str:
    """The call of one of Octave's functions that failed for its options or its many arguments."""
    complainer = _COMPLAINER.match(failure.message)
    blamed = complainer and (complainer[1] or complainer[2])
    if blamed and blamed not in own and _TOO_MANY.search(failure.message):
        return "" if blamed in source.variables else f"this call of {blamed}"
    if blamed and blamed not in own and _NOT_IMPLEMENTED.search(failure.message):
        return f"this call of {blamed}"
    if failure.identifier == "Octave:parse-error" and not blamed:
        return ""  # after a bracket that is not closed, any assignment looks like an option
    for name, option in _options(source.statement_at(failure.line)):
        is_blamed = name == blamed or option.lower() in failure.message.lower()
        if is_blamed and name not in {*own, *_NO_OPTIONS, *source.variables}:
            return f"{name} with '{option}'"
    return ""


def _options(statement: str) -> Iterator[tuple[str, str]]:
    """Each function with each word that it is given after its first argument."""
    calls: list[str] = []  # for each open parenthesis, the token before it
    before = ""
    for token in code_tokens(statement):
        if token.kind == "LPAREN":
            calls.append(before)
        elif token.kind == "RPAREN":
            del calls[-1:]
        elif calls and before == "," and (word := _OPTION.fullmatch(token.text)):
            yield calls[-1], word[1]
        elif calls and token.kind == "ASSIGN":
            yield calls[-1], before
        before = token.text
