"""An ``inputParser`` as a struct of defaults, and a loop over the name-value pairs.

A parser is left as it is, and so refused, unless its function only adds arguments to it, parses
once and reads ``Results``. It may have optional arguments or name-value ones, but not both.
"""

from typing import NamedTuple

from pyported.migrate.trace import Source
from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.syntax import parse_expression, tree
from pyported.syntax.strings import quote
from pyported.syntax.unparse import unparse

_NEW_PARSERS = tuple(map(parse_expression, ("inputParser", "inputParser()")))
_ALL_THE_REST = parse_expression("varargin{:}")
_SORTS = {
    "addRequired": "required",
    "addOptional": "optional",
    "addParameter": "named",
    "addParamValue": "named",
}


class _Argument(NamedTuple):
    sort: str
    name: str
    check: tree.Expression | None


class _Unlisted(Exception):
    """A use of the parser has no plain form."""


def without_input_parsers(source: Source) -> str:
    edits = []
    for function in source.tree.functions:
        for step in function.body:
            match step:
                case tree.Assign((tree.Name(parser),), "=", value) if value in _NEW_PARSERS:
                    try:
                        edits += [replacing(value, "struct()"), *_edits(function, parser)]
                    except _Unlisted:
                        continue
    return edited(source.text, edits, line_end=" ...\n")


def _edits(function: tree.FunctionDefinition, parser: str) -> list[Edit]:
    arguments: list[_Argument] = []
    edits, methods = [], []
    for call in (
        step.value for step in function.body if isinstance(step, tree.ExpressionStatement)
    ):
        method, args = _method_call(call, parser)
        if method in _SORTS:
            argument, text = _added(_SORTS[method], args, parser)
            arguments.append(argument)
        elif method == "parse":
            text = _parsing(arguments, args, parser, _unused_counter(function))
        else:
            continue
        edits.append(replacing(call, text))
        methods.append(method)
    nodes = list(tree.walk(function))
    reads = nodes.count(tree.Field(tree.Name(parser), "Results"))
    is_used_otherwise = nodes.count(tree.Name(parser)) > 1 + len(methods) + reads
    if is_used_otherwise or methods.count("parse") != 1 or methods[-1] != "parse":
        raise _Unlisted
    return edits


def _method_call(call: tree.Expression, parser: str) -> tuple[str, tuple[tree.Expression, ...]]:
    """The method and its other arguments, for ``method(parser, ...)`` or ``parser.method(...)``."""
    match call:
        case tree.Index(tree.Name(method), (tree.Name(name), *_)) if name == parser:
            return method, call.args[1:]
        case tree.Index(tree.Field(tree.Name(name), method)) if name == parser:
            return method, call.args
    return "", ()


def _added(sort: str, args: tuple[tree.Expression, ...], parser: str) -> tuple[_Argument, str]:
    """The argument, and the statement that sets its default."""
    match sort, args:
        case "required", (tree.String(name), *checks) if len(checks) <= 1:
            return _Argument(sort, name, next(iter(checks), None)), ""
        case _, (tree.String(name), default, *checks) if sort != "required" and len(checks) <= 1:
            setting = f"{parser}.Results.{name} = {unparse(default)}"
            return _Argument(sort, name, next(iter(checks), None)), setting
    raise _Unlisted


def _parsing(
    arguments: list[_Argument], args: tuple[tree.Expression, ...], parser: str, counter: str
) -> str:
    required, optional, named = (
        [each for each in arguments if each.sort == sort]
        for sort in ("required", "optional", "named")
    )
    if args[len(required) :] != (_ALL_THE_REST,) or (optional and named):
        raise _Unlisted
    steps = [
        _storing(each, unparse(arg), parser) for each, arg in zip(required, args, strict=False)
    ]
    for position, each in enumerate(optional, 1):
        storing = _storing(each, f"varargin{{{position}}}", parser)
        steps.append(f"if numel(varargin) >= {position}, {storing}; end")
    if not named:
        return "; ".join([*steps, f"assert(numel(varargin) <= {len(optional)}, 'too many inputs')"])
    steps += [f"for {counter} = 1:2:numel(varargin)", f"switch lower(varargin{{{counter}}})"]
    for each in named:
        storing = _storing(each, f"varargin{{{counter} + 1}}", parser)
        steps.append(f"case {quote(each.name.lower())}, {storing}")
    return "; ".join(
        [*steps, f"otherwise, error('unknown option %s', varargin{{{counter}}}); end; end"]
    )


def _storing(argument: _Argument, value: str, parser: str) -> str:
    place = f"{parser}.Results.{argument.name}"
    match argument.check:
        case None:
            return f"{place} = {value}"
        case tree.FunctionHandle(name):
            test = f"{name}({place})"
        case check:
            test = f"feval({unparse(check)}, {place})"
    return f"{place} = {value}; assert({test}, '{argument.name} is not valid')"


def _unused_counter(function: tree.FunctionDefinition) -> str:
    counter = "option"
    while tree.Name(counter) in tree.walk(function):
        counter += "_"
    return counter
