"""Octave's functions whose results differ between versions 7 and 10, made to agree.

Each gets the more useful of its two results. They are methods of the classes concerned, so
``builtin`` still reaches Octave's own function.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from pyported.runners import Outcome
from pyported.values import Value
from pyported.values.compare import plain
from pyported.values.predicates import is_numeric_array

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
# The others raise an error where a version lacks the agreed form, or give nothing instead of NaN.
_QUIETLY_DIFFERENT = frozenset({"corr", "dec2bin", "median"})
_HANDLES_TROUBLE = re.compile(r"try|eval|nan|isempty|isfinite|errorhandler", re.IGNORECASE)

_METHOD = """function varargout = {name} (x, varargin)
  given = class (x);
  {preparation}
  [varargout{{1:max (1, nargout)}}] = builtin ("{name}", x, varargin{{:}});
  if ({keeps_class:d})
    varargout{{1}} = cast (varargout{{1}}, given);
  end
end
"""


def suspect_functions(
    outcomes: Sequence[Outcome], expected: Iterable[Value], texts: Iterable[str]
) -> frozenset[str]:
    """The functions whose version may be why this code gave these outcomes, not ``expected``."""
    if not all(outcome.returned for outcome in outcomes):
        return VERSION_DEPENDENT
    values = [*expected, *(value for outcome in outcomes for value in outcome.values)]
    if any(map(_HANDLES_TROUBLE.search, texts)) or not all(map(_is_ordinary, values)):
        return VERSION_DEPENDENT
    return _QUIETLY_DIFFERENT


def _is_ordinary(value: Value) -> bool:
    """Whether it is numbers, at least one and none of them NaN."""
    array = plain(value)
    return is_numeric_array(array) and array.size > 0 and not np.isnan(array).any()


def agreeing_files(names: Iterable[str]) -> dict[str, bytes]:
    """Files for a program's top folder, with which these functions agree on every version."""
    return {
        f"@{kind}/{name}.m": _METHOD.format(
            name=name, preparation=preparation, keeps_class=name == "median"
        ).encode()
        for name in names
        for kind, preparation in _PREPARATIONS[name].items()
    }
