"""Octave's functions whose results differ between versions 7 and 10, made to agree.

Each gets the more useful of its two results. They are methods of the classes concerned, so
``builtin`` still reaches Octave's own function.
"""

from collections.abc import Iterable

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_AS_DOUBLE = "x = double (x);"
_NAN_IF_EMPTY = "if (nargin == 1 && ! rows (x)), x = NaN (2, max (1, columns (x))); end"
_ROWS_AS_COLUMNS = """if (isrow (x))
    x = x(:);
    varargin = cellfun (@vec, varargin, "UniformOutput", false);
  end"""

# For each function: by class, what to do to its first argument x, or to `varargin`.
_PREPARATIONS = {
    "corr": {"double": _ROWS_AS_COLUMNS},
    "dec2bin": {"double": "x = floor (x);"},
    "mean": {"char": _AS_DOUBLE, "double": _NAN_IF_EMPTY},
    "median": {"double": _NAN_IF_EMPTY, **dict.fromkeys(_INTEGERS, _AS_DOUBLE)},
    "mode": {"double": _NAN_IF_EMPTY},
    "std": dict.fromkeys([*_INTEGERS, "logical"], _AS_DOUBLE),
    "var": dict.fromkeys([*_INTEGERS, "logical"], _AS_DOUBLE),
}
VERSION_DEPENDENT = frozenset(_PREPARATIONS)

_METHOD = """function varargout = {name} (x, varargin)
  given = class (x);
  {preparation}
  [varargout{{1:max (1, nargout)}}] = builtin ("{name}", x, varargin{{:}});
  if ({keeps_class:d})
    varargout{{1}} = cast (varargout{{1}}, given);
  end
end
"""


def agreeing_files(names: Iterable[str]) -> dict[str, bytes]:
    """Files for a program's top folder, with which these functions agree on every version."""
    return {
        f"@{kind}/{name}.m": _METHOD.format(
            name=name, preparation=preparation, keeps_class=name == "median"
        ).encode()
        for name in names
        for kind, preparation in _PREPARATIONS[name].items()
    }
