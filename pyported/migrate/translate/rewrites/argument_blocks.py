"""An ``arguments`` block as the defaults, conversions and assertions that it stands for.

A block is left as it is, and so refused, if it has name-value, repeating or output arguments, or a
class or a validator that is not listed here.
"""

from pyported.migrate.trace import Source
from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.syntax import tree
from pyported.syntax.unparse import unparse

_CONVERTING = frozenset("double int8 int16 int32 int64 logical uint8 uint16 uint32 uint64".split())
_TESTED = {
    "cell": "iscell",
    "char": "ischar",
    "function_handle": "is_function_handle",
    "struct": "isstruct",
}
# {0} is the argument, and {1} and {2} are the validator's other arguments.
CONDITIONS = {
    "mustBeFinite": "all(isfinite({0}(:)))",
    "mustBeGreaterThan": "all({0}(:) > {1})",
    "mustBeGreaterThanOrEqual": "all({0}(:) >= {1})",
    "mustBeInRange": "all({0}(:) >= {1} & {0}(:) <= {2})",
    "mustBeInteger": "all(isfinite({0}(:)) & {0}(:) == fix({0}(:)))",
    "mustBeLessThan": "all({0}(:) < {1})",
    "mustBeLessThanOrEqual": "all({0}(:) <= {1})",
    "mustBeMember": "all(ismember({0}, {1}))",
    "mustBeNegative": "all({0}(:) < 0)",
    "mustBeNonempty": "~isempty({0})",
    "mustBeNonNan": "~any(isnan({0}(:)))",
    "mustBeNonnegative": "all({0}(:) >= 0)",
    "mustBeNonpositive": "all({0}(:) <= 0)",
    "mustBeNonzero": "all({0}(:) ~= 0)",
    "mustBeNumeric": "isnumeric({0})",
    "mustBePositive": "all({0}(:) > 0)",
    "mustBeReal": "isreal({0})",
    "mustBeVector": "isvector({0})",
}


class _Unlisted(Exception):
    """A rule has no plain form."""


def without_argument_blocks(source: Source) -> str:
    edits = []
    for function in (each for each in source.tree.functions if each.arguments):
        try:
            edits += _edits(function)
        except _Unlisted:
            continue
    return edited(source.text, edits, "\n")


def _edits(function: tree.FunctionDefinition) -> list[Edit]:
    names, edits = [parameter.name for parameter in function.parameters], []
    for block in function.arguments:
        if block.is_output or block.is_repeating or any(r.name not in names for r in block.rules):
            raise _Unlisted
        start, end = block.span.start, block.span.end
        edits += [Edit(start, start + len("arguments"), ""), Edit(end - len("end"), end, "")]
        edits += [replacing(rule, _steps(rule, names.index(rule.name))) for rule in block.rules]
    return edits


def _steps(rule: tree.ArgumentRule, position: int) -> str:
    name, steps = rule.name, []
    if rule.default:
        steps.append(f"if nargin < {position + 1}, {name} = {unparse(rule.default)}; end;")
    if rule.class_name in _CONVERTING:
        steps.append(f"{name} = {rule.class_name}({name});")
    elif rule.class_name in _TESTED:
        steps.append(_assertion(f"{_TESTED[rule.class_name]}({name})", name, rule.class_name))
    elif rule.class_name:
        raise _Unlisted
    steps += _for_size(name, tuple(map(unparse, rule.size)))
    return " ".join([*steps, *(_for_validator(name, each) for each in rule.validators)])


def _for_size(name: str, size: tuple[str, ...]) -> list[str]:
    """MATLAB turns a vector to fit."""
    match size:
        case () | (":", ":"):
            return []
        case ("1", "1"):
            return [_assertion(f"isscalar({name})", name, "a single value")]
        case ("1", ":") | (":", "1"):
            turned = f"{name} = reshape({name}, {', '.join(size).replace(':', '[]')});"
            return [_assertion(f"isvector({name}) || isempty({name})", name, "a vector"), turned]
    tests = (f"size({name}, {k}) == {n}" for k, n in enumerate(size, 1) if n != ":")
    return [_assertion(" && ".join(tests) or "true", name, f"of size {' by '.join(size)}")]


def _for_validator(name: str, validator: tree.Expression) -> str:
    args = validator.args if isinstance(validator, tree.Index) else (tree.Name(name),)
    function = tree.root_name(validator) or ""
    template = CONDITIONS.get(function, "")
    if not args or len(args) != sum(f"{{{k}}}" in template for k in range(3)):
        raise _Unlisted
    condition = template.format(*map(unparse, args))
    return f"assert({condition}, '{name} fails {function}');"


def _assertion(condition: str, name: str, wanted: str) -> str:
    return f"assert({condition}, '{name} must be {wanted}');"
