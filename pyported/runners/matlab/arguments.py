"""Turn ``arguments`` blocks, which Octave ignores, into statements on the same lines."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.syntax import tree
from pyported.syntax.unparse import unparse


def without_arguments_blocks(source: str, file: tree.File) -> str:
    functions = (node for node in tree.walk(file) if isinstance(node, tree.FunctionDefinition))
    edits = [edit for node in functions if node.arguments for edit in _edits(source, node)]
    return edited(source, edits, "\n")


def _edits(source: str, function: tree.FunctionDefinition) -> Iterator[Edit]:
    binding = _binding(function)
    if binding:
        first, last = function.parameters[0].span, function.parameters[-1].span
        yield from _one_varargin(source, first.start, last.end)
    positions = {parameter.name: at for at, parameter in enumerate(function.parameters, 1)}
    on_return = []
    for block in function.arguments:
        closer = block.span.end - len("end")
        yield Edit(block.span.start, block.rules[0].span.start if block.rules else closer, binding)
        binding = ""
        for rule in block.rules:
            if block.is_output:
                checks = _checks(rule, block.is_repeating)
                on_return.append(f"if exist('{rule.name}', 'var'), {checks} end;")
            is_input = not block.is_output and rule.name != "~"
            yield replacing(rule, _input(rule, block, positions) if is_input else "")
        yield Edit(closer, block.span.end, "")
    yield from _on_return(function, " ".join(on_return))


def _one_varargin(source: str, start: int, end: int) -> Iterator[Edit]:
    """Replace the parameters, which may run over several lines."""
    text = "varargin"
    for line in source[start:end].split("\n"):
        is_last = start + len(line) == end
        yield Edit(start, start + len(line), text if is_last else f"{text} ...")
        start, text = start + len(line) + 1, ""


def _binding(function: tree.FunctionDefinition) -> str:
    """The statement that deals out the arguments, if some are repeating or name-value."""
    inputs = [block for block in function.arguments if not block.is_output]
    rules = [rule for block in inputs if not block.is_repeating for rule in block.rules]
    repeating = sum(len(block.rules) for block in inputs if block.is_repeating)
    options: dict[str, list[str]] = defaultdict(list)
    for rule in rules:
        struct, _, name = rule.name.partition(".")
        if name:
            options[struct].append(f"'{name}'")
    if not function.parameters or not (options or repeating):
        return ""
    positional = [rule for rule in rules if "." not in rule.name]
    required = sum(rule.default is None for rule in positional)
    names = [parameter.name for parameter in function.parameters]
    groups = "".join(f", {{{', '.join(options[name])}}}" for name in names if name in options)
    counts = f"{required}, {len(positional)}, {repeating}"
    return f"[nargin, {', '.join(names)}] = __bind__(varargin, {counts}{groups});"


def _input(rule: tree.ArgumentRule, block: tree.ArgumentsBlock, positions: dict[str, int]) -> str:
    """The statements that give one input its default, and convert and check it."""
    checks = _checks(rule, block.is_repeating)
    struct, _, field = rule.name.partition(".")
    if block.is_repeating:
        return checks
    given = f"isfield({struct}, '{field}')" if field else f"nargin >= {positions.get(struct, 0)}"
    if rule.default:
        return f"if ~({given}), {rule.name} = {unparse(rule.default)}; end; {checks}"
    if field:
        return f"if {given}, {checks} end;"
    return f"if ~({given}), error('MATLAB:minrhs', '{rule.name} was not given'); end; {checks}"


def _checks(rule: tree.ArgumentRule, is_repeating: bool) -> str:
    value = f"{rule.name}{{__each__}}" if is_repeating else rule.name
    steps = []
    if rule.size or rule.class_name:
        size = " ".join("NaN" if isinstance(n, tree.Colon) else unparse(n) for n in rule.size)
        steps.append(
            f"{value} = __argument__('{rule.name}', {value}, [{size}], '{rule.class_name}');"
        )
    for validator in rule.validators:
        if isinstance(validator, tree.Index):
            args = (tree.Name(value) if a == tree.Name(rule.name) else a for a in validator.args)
            steps.append(f"{unparse(replace(validator, args=tuple(args)))};")
        else:
            steps.append(f"{unparse(validator)}({value});")
    if is_repeating:
        steps = [f"for __each__ = 1:numel({rule.name}),", *steps, "end;"]
    return " ".join(steps)


def _on_return(function: tree.FunctionDefinition, checks: str) -> Iterator[Edit]:
    """Run ``checks`` however the function returns."""
    skipped = tree.Comment | tree.Blank | tree.FunctionDefinition
    code = [node.span for node in function.body if not isinstance(node, skipped)]
    if checks and code:
        yield Edit(code[0].start, code[0].start, "unwind_protect, ")
        cleanup = f", unwind_protect_cleanup, {checks} end_unwind_protect;"
        yield Edit(code[-1].end, code[-1].end, cleanup)
