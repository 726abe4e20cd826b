"""``optimset`` and ``optimget``. An options struct is a ``dict``; an empty field is ``None``."""

import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

from pyported.errors import ArgumentError
from pyported.values.predicates import is_empty

Options: TypeAlias = Mapping[str, Any]

NAMES = (
    "AutoScaling",
    "ComplexEqn",
    "Display",
    "FinDiffType",
    "FunValCheck",
    "GradObj",
    "Jacobian",
    "MaxFunEvals",
    "MaxIter",
    "OutputFcn",
    "TolFun",
    "TolX",
    "TypicalX",
    "Updating",
)

FMINUNC_DEFAULTS: Options = {
    "AutoScaling": "off",
    "FinDiffType": "forward",
    "FunValCheck": "off",
    "GradObj": "off",
    "MaxFunEvals": None,
    "MaxIter": 400,
    "OutputFcn": None,
    "TolFun": 1e-7,
    "TolX": 1e-7,
    "TypicalX": None,
}


def optimset(*args: Any, **named: Any) -> dict[str, Any]:
    """Build options: ``optimset('GradObj', 'on', 'MaxIter', 400)`` or ``optimset(MaxIter=400)``.

    ``optimset(old, name, value, ...)`` and ``optimset(old, new)`` return a changed copy.
    ``optimset('fminunc')`` gives that function's defaults and ``optimset()`` every name, empty.
    Names match in any case and by unique prefix. An unknown one is kept, with a warning.
    """
    if not args and not named:
        return dict.fromkeys(NAMES)

    options: dict[str, Any] = {}
    if len(args) == 1 and isinstance(args[0], str):
        if args[0] != "fminunc":
            raise ArgumentError(
                f"optimset: no defaults for a function named {args[0]!r}; "
                "give 'fminunc', or names and values in pairs"
            )
        args = (FMINUNC_DEFAULTS,)
    if args and isinstance(args[0], Mapping):
        options = {_standard_name("optimset", name): value for name, value in args[0].items()}
        args = args[1:]
        if len(args) == 1 and isinstance(args[0], Mapping):
            named = {name: value for name, value in args[0].items() if not is_unset(value)} | named
            args = ()
    if len(args) % 2:
        raise ArgumentError(f"optimset: names and values come in pairs; {args[-1]!r} is left over")

    for name, value in (*zip(args[::2], args[1::2], strict=True), *named.items()):
        options[_checked_name("optimset", name)] = value
    return options


def optimget(options: Options, name: str, default: Any = None) -> Any:
    """The value of one option, or ``default`` if it is absent or empty."""
    if not isinstance(options, Mapping):
        raise ArgumentError(f"optimget: options must come from optimset, not be {options!r}")
    wanted = _checked_name("optimget", name)
    return standardized("optimget", options).get(wanted, default)


def standardized(caller: str, options: Options) -> dict[str, Any]:
    """The fields that are set, under their standard names, even in a hand-built ``dict``."""
    return {
        _standard_name(caller, name): value
        for name, value in options.items()
        if not is_unset(value)
    }


def is_unset(value: object) -> bool:
    """Whether it stands for Octave's ``[]``, which leaves an option at its default."""
    return value is None or is_empty(value) or (isinstance(value, list | tuple) and not value)


def _standard_name(caller: str, name: object) -> str:
    if not isinstance(name, str):
        raise ArgumentError(f"{caller}: an option's name must be text, not {name!r}")
    if name in NAMES:
        return name
    matches = [known for known in NAMES if known.lower().startswith(name.lower())]
    if len(matches) > 1:
        raise ArgumentError(f"{caller}: option {name!r} could be {' or '.join(matches)}")
    return matches[0] if matches else name


def _checked_name(caller: str, name: object) -> str:
    standard = _standard_name(caller, name)
    if standard not in NAMES:
        warnings.warn(f"{caller}: unrecognized option: {standard!r}", stacklevel=3)
    return standard
