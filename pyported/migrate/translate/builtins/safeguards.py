"""What holds for every entry of the table, whatever its rule does.

An option in a variable is obeyed, no argument is dropped, none is worked out twice, a list such as
``c{:}`` is not taken for one value, and no product of complex numbers is silently NaN where
Octave's is infinite.
"""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from pyported.migrate.kinds import Type, join_all
from pyported.migrate.translate.builtins.common import several
from pyported.migrate.translate.builtins.context import assume
from pyported.migrate.translate.builtins.guards import finite
from pyported.migrate.translate.emit.code import Code, code, constant, node_of, tuple_code
from pyported.migrate.translate.emit.ops.concatenation import is_spread, listed
from pyported.migrate.translate.emit.ops.convert import as_matrix
from pyported.migrate.translate.emit.python.nodes import variables_in
from pyported.migrate.translate.emit.table import BuiltinCall, BuiltinRule, OptionInVariable

_Result = Code | Sequence[Code | ast.stmt]
# These multiply or divide. Beside a complex Inf, NumPy then gives NaN where Octave gives Inf or 0.
_MULTIPLYING = frozenset(
    """conv conv2 cot coth cross csc csch cumprod cumtrapz dot filter filter2 gradient kron mean
    poly polyder polyint prod sec sech sinc trapz vander""".split()
)
# These rules are right for any number of values in the place of one argument.
_TAKE_LISTS = frozenset(
    """append cat char cstrcat deal error fprintf fullfile horzcat MException optimset printf
    sprintf strcat strvcat vertcat warning""".split()
)


def safeguarded(rule: BuiltinRule) -> BuiltinRule:
    """``rule``, made to keep the promises above or else to refuse."""
    return partial(_translate, rule)


def _translate(rule: BuiltinRule, call: BuiltinCall) -> _Result:
    prelude = call.scope.prelude if call.scope.prelude is not None else []
    start = len(prelude)
    try:
        result = rule(call)
    except OptionInVariable as option:
        return _for_each_choice(rule, call, option)
    if (position := _list_argument(call)) is not None:
        prelude[start:] = _needed_by(call.args, prelude[start:])
        return _translate(rule, call.with_argument(position, _only_value(call.args[position])))
    if call.name in _MULTIPLYING and isinstance(result, Code):
        result = _finite_if_complex(result)
    if "args" not in vars(call):  # the rule read the source itself, or drops the whole call
        return result
    written = [*prelude[start:], *_nodes(result, call)]
    if (position := _repeated_argument(call, written)) is not None:
        kept = _kept(call, call.args[position])
        if kept is not call.args[position]:
            # Only the new variable and what the arguments needed stay from this attempt.
            needed = _needed_by(call.args, prelude[start:-1])
            prelude[start:-1] = needed
            return _translate(rule, call.with_argument(position, kept))
    mentioned = set().union(*map(variables_in, written))
    for position, arg in enumerate(call.args[1:], 1):
        variables = variables_in(arg.node)
        if variables and mentioned.isdisjoint(variables) and position not in call.ignored:
            raise call.refuse(f"with `{arg}` as argument {position + 1}")
    return result


def _list_argument(call: BuiltinCall) -> int | None:
    """The position of a list such as ``c{:}``, which the rule took for one value."""
    if "args" not in vars(call) or call.name in _TAKE_LISTS:
        return None
    return next((k for k, arg in enumerate(call.args) if is_spread(arg)), None)


def _only_value(values: Code) -> Code:
    """The one value in such a list. At run time, any other number of them is an error."""
    return code("_only({})", listed([values]), kind=values.kind, shared=True)


def _finite_if_complex(result: Code) -> Code:
    if result.kind.type is Type.OUTPUTS and result.parts:
        return several(*map(_finite_if_complex, result.parts))
    return finite(result) if result.kind.type is Type.COMPLEX else result


def _nodes(result: _Result, call: BuiltinCall) -> list[ast.AST]:
    """The Python that the caller will write, which leaves out the outputs that it does not take."""
    if not isinstance(result, Code):
        return [step.node if isinstance(step, Code) else step for step in result]
    if result.kind.type is Type.OUTPUTS and result.parts:
        return [part.node for part in result.parts[: max(call.nargout, 1)]]
    return [result.node]


def _costly_calls(node: ast.AST) -> Iterator[ast.Call]:
    for inner in ast.walk(node):
        match inner:
            case ast.Call(ast.Name("len" | "int" | "float")):
                pass
            case ast.Call():
                yield inner


def _repeated_argument(call: BuiltinCall, written: list[ast.AST]) -> int | None:
    """The position of an argument that holds a call which the Python makes more than once."""
    # A template takes its operands' nodes as they are, so one that recurs is the same object.
    counts = Counter(id(inner) for node in written for inner in _costly_calls(node))
    for position, arg in enumerate(call.args):
        own = Counter(map(id, _costly_calls(arg.node)))
        if any(counts[key] > count for key, count in own.items()):
            return position
    return None


def _kept(call: BuiltinCall, value: Code) -> Code:
    """``value`` in a new variable or, where none can be made, as it is."""
    if isinstance(value.node, ast.Starred):
        return value
    name = "value" if value.kind.is_scalar else "values"
    kept = call.scope.temporary(value, "text" if value.kind.type is Type.TEXT else name)
    if kept is value and "np.random." in str(value):
        raise call.refuse("of random numbers here, as Python would draw them twice")
    return kept


def _needed_by(args: Sequence[Code], steps: list[ast.stmt]) -> list[ast.stmt]:
    """Those of ``steps`` that came from translating ``args``: all but the ones that use them."""
    calls = {id(inner) for arg in args for inner in _costly_calls(arg.node)}
    calls |= {id(arg.node) for arg in args if is_spread(arg)}
    needed = []
    dropped: set[str] = set()
    for step in steps:
        # An index within an argument has its own check, which holds only a part of the argument.
        inside = set(map(id, ast.walk(step)))
        is_check = isinstance(step, ast.Assert) and not any(id(arg.node) in inside for arg in args)
        if (is_check or calls.isdisjoint(inside)) and not dropped & variables_in(step):
            needed.append(step)
        elif isinstance(step, ast.Assign):
            dropped |= variables_in(step.targets[0])
    return needed


def _for_each_choice(rule: BuiltinRule, call: BuiltinCall, option: OptionInVariable) -> Code:
    """The result for whichever choice is made at run time. Any other raises an error."""
    for position, arg in enumerate(call.args):
        if any(_costly_calls(arg.node)):
            call = call.with_argument(position, _kept(call, arg))
    results = []
    with call.scope.collecting(None):
        for choice in option.choices:
            result = _translate(rule, call.with_argument(option.position, constant(choice)))
            if not isinstance(result, Code):
                raise option
            results.append(result)
    if results[0].kind.type is not Type.OUTPUTS:
        return _picked(call, option, results)
    outputs = zip(*map(_each_output, results), strict=False)
    return several(*(_picked(call, option, each) for each in outputs))


def _each_output(result: Code) -> Sequence[Code]:
    kinds = enumerate(result.kind.items)
    return result.parts or [code("{}[{}]", result, k, kind=kind) for k, kind in kinds]


def _picked(call: BuiltinCall, option: OptionInVariable, results: Sequence[Code]) -> Code:
    if len({result.kind.type for result in results}) > 1:
        raise option
    if len({result.kind.form for result in results}) > 1:
        if not results[0].kind.is_number:
            raise option
        results = list(map(as_matrix, results))  # only a 2-D array keeps its orientation itself
    kind = join_all(result.kind for result in results)
    assert kind is not None
    key, choices = call.args[option.position], option.choices
    message = f"{key} must be {' or '.join(map(str, choices))}"
    if len(choices) == 2 and assume(call, "{} in {}", key, tuple_code(*choices), message=message):
        picked = code("{} if {} == {} else {}", results[0], key, choices[0], results[1])
    else:
        delayed = [code("lambda: {}", result).node for result in results]
        picked = code("{}[{}]()", ast.Dict(list(map(node_of, choices)), delayed), key)
    is_shared, has_floats = any(x.shared for x in results), all(x.has_floats for x in results)
    return Code(picked.node, kind, shared=is_shared, has_floats=has_floats)
