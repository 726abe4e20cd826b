"""The comment by which a file says whether it is MATLAB or Octave, where the two differ."""

import re
from typing import Literal, TypeAlias, cast

# "octave" has the results of Octave 9 and later, where they differ from those of "octave-7".
Dialect: TypeAlias = Literal["matlab", "octave", "octave-7"]
DIALECT_NAMES: dict[Dialect, str] = {"matlab": "MATLAB", "octave": "Octave", "octave-7": "Octave 7"}

_DECLARATION = re.compile(r"(?mi)^[ \t]*[%#]+ *dialect: *(matlab|octave-7|octave)[ \t\r]*$")

# These take a MATLAB string as they take characters, and return no string because of it.
TAKES_TEXT = frozenset(
    """addpath assert cast cd cellfun csvread csvwrite disp dlmread dlmwrite error eval exist eye
    false fopen fprintf fread fscanf fseek fwrite fzero getfield imread imwrite importdata Inf input
    integral interp1 interp2 intmax intmin isfield isfile isfolder legend load NaN nan
    norm num2str odeset ones optimget optimset rand randi randn rmfield rng save sscanf str2double
    str2func str2num strfind textscan title true validateattributes warning xlabel ylabel zeros
    zlabel""".split()
)


def declared_dialect(text: str) -> Dialect | None:
    """What the first line such as ``% dialect: matlab`` says."""
    found = _DECLARATION.search(text) if "dialect:" in text.lower() else None
    return cast(Dialect, found[1].lower()) if found else None


def declaration(dialect: Dialect) -> str:
    return f"% dialect: {dialect}"


def undeclared(text: str) -> str:
    """``text`` with an empty line for each declaration."""
    return _DECLARATION.sub("", text) if declared_dialect(text) else text


def declaring(text: str, dialect: Dialect | None) -> str:
    """``text`` with a last line that declares ``dialect``, unless it already declares one."""
    if dialect is None or declared_dialect(text):
        return text
    separator = "" if text.endswith("\n") else "\n"
    return f"{text}{separator}{declaration(dialect)}\n"
