"""``nargin``: a parameter that may be left out defaults to ``None``."""

from pyported.migrate.kinds import BOOL, INT
from pyported.migrate.translate.emit.code import Code, code, constant, source_name
from pyported.migrate.translate.emit.ops.operators import COMPARISONS, negation, short_circuit
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree


def named_parameters(function: tree.FunctionDefinition) -> list[str]:
    names = [parameter.name for parameter in function.parameters if parameter.name != "varargin"]
    return [f"_unused{k + 1}" if name == "~" else name for k, name in enumerate(names)]


def was_given(scope: Scope, name: str) -> Code:
    """Whether the parameter ``name`` has a value."""
    scope.decide("optional", name)
    return code("{} is not None", source_name(name), kind=BOOL)


def nargin(scope: Scope) -> Code:
    """The variable that the function then starts by setting."""
    if scope.function is None:
        raise Refusal("nargin outside a function")
    scope.decide("nargin")
    return Code(source_name("nargin"), INT)


def nargin_test(scope: Scope, node: tree.Binary) -> Code | None:
    """``nargin < 3`` as ``c is None``, while ``c`` is still what the caller gave."""
    match node:
        case tree.Binary(
            op, tree.Name("nargin") | tree.Index(tree.Name("nargin"), ()), tree.Number(text)
        ):
            if op not in COMPARISONS or not text.isdigit() or scope.function is None:
                return None
        case _:
            return None
    names, count = named_parameters(scope.function), int(text)
    has_rest = len(names) < len(scope.function.parameters)
    needed = {"<": [count], ">=": [count], "<=": [count + 1], ">": [count + 1]}.get(
        op, [count, count + 1]
    )
    tests = []
    for least in needed:
        if least < 1 or (least > len(names) and not has_rest):
            tests.append(constant(least < 1))
        elif least <= len(names) and scope.bindings[names[least - 1]].given:
            tests.append(was_given(scope, names[least - 1]))
        else:
            if least <= len(names):
                scope.decide("optional", names[least - 1])
            return None
    if op in ("==", "!="):
        tests = [short_circuit("&&", tests[0], negation(tests[1]))]
    return negation(tests[0]) if op in ("<", "<=", "!=") else tests[0]
