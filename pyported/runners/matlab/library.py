"""The ``.m`` files that go on Octave's path, behind its own functions and the program's."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

NEEDS_MATLAB = "pyported:needs-matlab"  # the identifier of the error that `__unsupported__` raises

REDUCTIONS = frozenset("all any bounds max mean median min mode prod std sum var".split())
THIRD_IS_DIMENSION = frozenset({"max", "min", "std", "var"})  # the others have it second
MOVING = frozenset("movmax movmean movmedian movmin movprod movstd movsum movvar".split())
SOLVERS = frozenset({"ode23", "ode45"})
# Octave's functions that have a MATLAB form here, and the function that gives it.
ROUTED = {
    **dict.fromkeys(REDUCTIONS, "__reduce__"),
    **dict.fromkeys(MOVING, "__moving__"),
    **dict.fromkeys(SOLVERS, "__ode__"),
    **dict.fromkeys(["cummax", "cummin", "cumprod", "cumsum"], "__cumulate__"),
    **dict.fromkeys(["diff", "dot", "mod", "rem"], "__on_codes__"),
    **{name: f"__{name}__" for name in ("cov", "mat2str", "round", "sortrows", "unique")},
}
# Options of the routed functions that some supported Octave lacks.
OPTIONS = frozenset(
    """all ascend descend forward includemissing includenan linear omitmissing omitnan omitrows
    reverse""".split()
)
STRING_MAKERS = frozenset({"string", "strings", "convertCharsToStrings"})
_CLASSES = ("datetime", "string")  # each has a file of its methods

# Methods of the string class that call Octave's function on characters, by what they give.
_METHODS = {
    "array": """circshift ctranspose deblank flip fliplr flipud intersect lower permute regexprep
        repmat reshape setdiff sort strrep strtrim transpose union unique upper""".split(),
    "text": "fileparts fullfile regexp regexpi strjoin strsplit strtok".split(),
    "plain": """assert bin2dec endsWith error eval exist fileread fopen getfield hex2dec isfield
        isfile isletter ismember isspace isstrprop issorted isvarname load mustBeMember rmfield
        sscanf startsWith str2double str2func str2num strcmp strcmpi strfind strncmp strncmpi
        validatestring warning""".split(),
}
_QUERIES = "columns iscolumn isempty isrow isscalar isvector length ndims rows".split()

_FORWARD = "function varargout = {name} (varargin)\n  [varargout{{1:nargout}}] = {call};\nend\n"
_FUNCTION = re.compile(r"^function (?:.* = )?(\w+) \((.*)\)\n(?s:.*?)^end\n", re.MULTILINE)
_ROUTED_NAME = re.compile(r"__matlab_(\w+?)__")
_LOCAL_NAME = re.compile(r"\b(\w+?)__in__(\w+)")


def routed_name(name: str) -> str:
    """What rewritten code calls to get MATLAB's form of ``name``."""
    return f"__matlab_{name}__"


def local_name(name: str, script: str) -> str:
    """What rewritten code calls to reach a function at the end of a script."""
    return f"{name}__in__{script}"


def as_written(text: str) -> str:
    """A message, a function's name or a path, with the names that the author gave."""
    if "__" not in text:
        return text
    text = re.sub(rf"{_LOCAL_NAME.pattern}\.m\b", r"\2.m", text)
    return _ROUTED_NAME.sub(r"\1", _LOCAL_NAME.sub(r"\1", text))


def install(folder: Path) -> None:
    """Write the library into a new folder."""
    for name in _CLASSES:
        (folder / f"@{name}").mkdir(parents=True)
    for path, text in _library().items():
        (folder / path).write_bytes(text)


def function_names() -> set[str]:
    """The MATLAB functions that the library supplies."""
    names = (path.removesuffix(".m") for path in _library() if "/" not in path)
    return {*_CLASSES, *(name for name in names if not name.startswith("__"))}


@cache
def string_functions() -> frozenset[str]:
    """The functions that are given a string as it is. Octave's others need characters."""
    methods = (path.removeprefix("@string/").removesuffix(".m") for path in _library())
    return frozenset(methods) | ROUTED.keys() | {"deal", "feval"}


@cache
def _library() -> dict[str, bytes]:
    texts = {}
    for name, function in ROUTED.items():
        call = f'{function} ("{name}", varargin{{:}})'
        texts[routed_name(name)] = _FORWARD.format(name=routed_name(name), call=call)
    for result, names in _METHODS.items():
        for name in names:
            call = f'__with_characters__ ("{name}", "{result}", varargin)'
            texts[f"@string/{name}"] = _FORWARD.format(name=name, call=call)
    for name in _QUERIES:
        texts[f"@string/{name}"] = _FORWARD.format(name=name, call=f"{name} (varargin{{1}}.texts)")
    for file in files(__package__).joinpath("functions").iterdir():
        for found in _FUNCTION.finditer(file.read_text(encoding="utf-8")):
            if (stem := file.name.removesuffix(".m")) in _CLASSES:
                texts[f"@{stem}/{found[1]}"] = found[0]
            else:
                texts[found[1]] = _guarded(found[0], found[1], found[2])
    return {f"{path}.m": text.encode() for path, text in texts.items()}


def _guarded(text: str, name: str, parameters: str) -> str:
    """A function that checks its inputs first, as ``count`` may be a variable never set."""
    required = len(re.findall(r"\w+", parameters.replace("varargin", "")))
    if name.startswith("__") or not required:
        return text
    header, body = text.split("\n", 1)
    return f'{header}\n  if (nargin < {required}), __too_few__ ("{name}", nargin); end\n{body}'
