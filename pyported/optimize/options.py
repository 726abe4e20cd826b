"""``optimset``, ``optimoptions`` and ``optimget``. Options are a ``dict``; ``None`` is empty."""

import warnings
from collections.abc import Iterable, Mapping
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

# MATLAB's newer name for each of Octave's options.
_MATLAB_SPELLINGS = {
    "FinDiffType": "FiniteDifferenceType",
    "GradObj": "SpecifyObjectiveGradient",
    "MaxFunEvals": "MaxFunctionEvaluations",
    "MaxIter": "MaxIterations",
    "TolFun": "OptimalityTolerance",
    "TolX": "StepTolerance",
}
_MATLAB_ONLY = """Algorithm CheckGradients DerivativeCheck Diagnostics DiffMaxChange DiffMinChange
    FinDiffRelStep FiniteDifferenceStepSize FunctionTolerance Hessian HessianApproximation
    HessianFcn HessianMultiplyFcn HessMult HessPattern HessUpdate LargeScale MaxPCGIter
    ObjectiveLimit PlotFcn PlotFcns PrecondBandWidth SubproblemAlgorithm TolPCG
    UseParallel""".split()
# Every accepted spelling, with the standard name that it stands for.
SPELLINGS = {name: name for name in (*NAMES, *_MATLAB_ONLY)} | {
    spelling: name for name, spelling in _MATLAB_SPELLINGS.items()
}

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
    Octave's and MATLAB's names match in any case and by unique prefix. An unknown one is kept,
    with a warning.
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
        options = _renamed("optimset", args[0])
        args = args[1:]
        if len(args) == 1 and isinstance(args[0], Mapping):
            named = {name: value for name, value in args[0].items() if not is_unset(value)} | named
            args = ()
    for name, value in _pairs("optimset", args, named):
        options[_checked_name("optimset", name)] = value
    return options


def optimoptions(solver: object, *args: Any, **named: Any) -> dict[str, Any]:
    """MATLAB's form: ``optimoptions('fminunc', 'MaxIterations', 400)``, or with keywords.

    ``solver`` is ``fminunc`` or its name. Earlier options may stand in its place or follow it, and
    a changed copy of them is returned. The result has MATLAB's names, and an unknown name raises
    ArgumentError.
    """
    if isinstance(solver, Mapping):
        args = (solver, *args)
    elif str(getattr(solver, "__name__", solver)).lower() != "fminunc":
        raise ArgumentError(f"optimoptions: the solver must be 'fminunc', not {solver!r}")
    options = {}
    if args and isinstance(args[0], Mapping):
        options, args = _renamed("optimoptions", args[0]), args[1:]
    for name, value in _pairs("optimoptions", args, named):
        options[_standard_name("optimoptions", name)] = value
    for name in options:
        if name not in SPELLINGS:
            raise ArgumentError(f"optimoptions: fminunc has no option {name!r}")
    return {_MATLAB_SPELLINGS.get(name, name): value for name, value in options.items()}


def optimget(options: Options, name: str, default: Any = None) -> Any:
    """The value of one option, or ``default`` if it is absent or empty."""
    if not isinstance(options, Mapping):
        raise ArgumentError(f"optimget: options must come from optimset, not be {options!r}")
    wanted = _checked_name("optimget", name)
    return standardized("optimget", options).get(wanted, default)


def standardized(caller: str, options: Options) -> dict[str, Any]:
    """The fields that are set, under their standard names, even in a hand-built ``dict``."""
    return {name: value for name, value in _renamed(caller, options).items() if not is_unset(value)}


def is_unset(value: object) -> bool:
    """Whether it stands for Octave's ``[]``, which leaves an option at its default."""
    return value is None or is_empty(value) or (isinstance(value, list | tuple) and not value)


def _pairs(caller: str, args: tuple[Any, ...], named: Options) -> list[tuple[Any, Any]]:
    if len(args) % 2:
        raise ArgumentError(f"{caller}: names and values come in pairs; {args[-1]!r} is left over")
    return [*zip(args[::2], args[1::2], strict=True), *named.items()]


def _renamed(caller: str, options: Options) -> dict[str, Any]:
    """The fields under their standard names. Raises if two spellings of one option disagree."""
    spellings: dict[str, str] = {}
    for spelling, value in options.items():
        name = _standard_name(caller, spelling)
        other = spellings.setdefault(name, spelling)
        if is_unset(options[other]):
            spellings[name] = spelling
        elif other != spelling and not is_unset(value) and repr(options[other]) != repr(value):
            raise ArgumentError(f"{caller}: {other} and {spelling} are one option; give only one")
    return {name: options[spelling] for name, spelling in spellings.items()}


def _starting_with(prefix: str, spellings: Iterable[str]) -> list[str]:
    return [known for known in spellings if known.lower().startswith(prefix.lower())]


def _standard_name(caller: str, name: object) -> str:
    if not isinstance(name, str):
        raise ArgumentError(f"{caller}: an option's name must be text, not {name!r}")
    if name in SPELLINGS:
        return SPELLINGS[name]
    exact = [known for known in SPELLINGS if known.lower() == name.lower()]
    # Octave's names come first, so that a prefix means here what it means there.
    matches = exact or _starting_with(name, NAMES) or _starting_with(name, SPELLINGS)
    if len(matches) > 1:
        raise ArgumentError(f"{caller}: option {name!r} could be {' or '.join(matches)}")
    return SPELLINGS[matches[0]] if matches else name


def _checked_name(caller: str, name: object) -> str:
    standard = _standard_name(caller, name)
    if standard not in SPELLINGS:
        warnings.warn(f"{caller}: unrecognized option: {standard!r}", stacklevel=3)
    return standard
